"""Sets of demands that cannot all hold, each with the clauses that a SAT solver learnt from it.

That suits a formula of low cost whose conflicts are deep.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from pysat.solvers import Glucose3

from halfspec.oracles._provers import Goal

_MOST_CONFLICTS = 20_000
_MOST_CORES = 10

_Demand = tuple[tuple[int, ...], int]


def leaf(goal: Goal) -> list[Any] | None:
    """Amounts and cores that reach the bound without a split, if they are easily found."""
    left, gap = list(goal.weights), goal.bound
    cores: list[Any] = []
    while gap > 0:
        members = _core(goal.items, [c for c, weight in enumerate(left) if weight])
        if members is None or len(cores) == _MOST_CORES:
            return None
        learnt = _refutation([goal.items[c] for c in members])
        if learnt is None:
            return None
        amount = min(left[c] for c in members)
        for c in members:
            left[c] -= amount
        gap -= amount
        cores.append([amount, [c + 1 for c in members], learnt])
    return cores


def _clauses(demand: _Demand) -> list[list[int]]:
    literals, needed = demand
    return list(map(list, combinations(literals, max(0, len(literals) - needed + 1))))


def _core(demands: Sequence[_Demand], usable: list[int]) -> list[int] | None:
    first = 1 + max((abs(i) for literals, _ in demands for i in literals), default=0)
    switched = [[*clause, -first - c] for c in usable for clause in _clauses(demands[c])]
    with Glucose3(switched) as solver:
        solver.conf_budget(_MOST_CONFLICTS)
        if solver.solve_limited([first + c for c in usable]) is not False:
            return None
        return sorted(switch - first for switch in solver.get_core())


def _refutation(demands: Sequence[_Demand]) -> list[list[int]] | None:
    with Glucose3([c for demand in demands for c in _clauses(demand)], with_proof=True) as solver:
        solver.conf_budget(_MOST_CONFLICTS)
        if solver.solve_limited() is not False:
            return None
        lines = [line.split() for line in solver.get_proof() or []]
    return [list(map(int, words[:-1])) for words in lines if len(words) > 1 and words[0] != "d"]
