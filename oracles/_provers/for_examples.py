"""The tree of the branch and cut, written out. Its leaves are already packings in whole numbers."""

from collections.abc import Callable
from typing import Any

from halfspec.oracles._engine import Found, Reporter
from halfspec.oracles._erm.by_cores import Halfspaces
from halfspec.oracles._erm.by_cuts import Orders
from halfspec.oracles._erm.hitting import SCALE, Geometry, Node, Search
from halfspec.oracles._erm.problem import games, simplify
from halfspec.oracles._errors import OracleError
from halfspec.oracles._provers import Goal

_MOST_NODES = 1000
_MOST_COORDINATES = 500


def prove_for_points(goal: Goal, report: Reporter) -> None:
    _prove(goal, report, Halfspaces)


def prove_for_games(goal: Goal, report: Reporter) -> None:
    _prove(goal, report, lambda problem: Orders(problem.n, games(problem)))


def _prove(goal: Goal, report: Reporter, geometry: Callable[[Any], Geometry]) -> None:
    # No two items are opposite, so this only renumbers the coordinates.
    problem = simplify(dict(zip(goal.items, goal.weights, strict=True))).problem
    if problem.n > _MOST_COORDINATES:
        return
    search = Search(problem.weights, geometry(problem), lambda event: None)
    if tree := written_out(search, goal.bound):
        report(Found(tree))


def written_out(search: Search, bound: int) -> dict[str, Any] | None:
    """Run the search, unless it takes too long."""
    for count, _ in enumerate(search.nodes()):
        if count >= _MOST_NODES:
            return None
    return as_proof(search.root, bound)


def as_proof(root: Node, bound: int) -> dict[str, Any]:
    nodes: list[Any] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.split:
            j, right, wrong = node.split
            nodes.append(j + 1)
            waiting += [wrong, right]
        elif node.lower < bound:
            raise OracleError("the prover found a witness that beats the lower bound")
        else:
            nodes.append(
                [[a, [j + 1 for j, _ in core], [t for _, t in core]] for a, core in node.packing]
            )
    return {"method": "tree", "scale": SCALE, "nodes": nodes}
