"""Ranking ERM by cutting planes: give up the least weight of games that breaks every cycle."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Event, Found, Reporter, Using
from halfspec.oracles._erm import by_subsets, insertion
from halfspec.oracles._erm.hitting import SLACK, Core, Search
from halfspec.oracles._erm.problem import Problem, games

_MOST_SHAKING = 2 * 10**6


def solve(problem: Problem, report: Reporter, most_nodes: int | None = None) -> bool:
    """Return whether it finished."""
    wins = games(problem)
    leads = {(a, b): wins[a, b] - wins[b, a] for a, b in wins if wins[a, b] > wins[b, a]}
    unavoidable = (wins.total() - sum(leads.values())) // 2
    if not leads:
        report(Found(list(range(1, problem.n + 1))))
        report(AtLeast(unavoidable))
        return True

    def report_in_full(event: Event) -> None:
        report(AtLeast(event.cost + unavoidable) if isinstance(event, AtLeast) else event)

    search = Search(list(leads.values()), Orders(problem.n, leads), report_in_full)
    return sum(1 for _ in islice(search.nodes(), most_nodes)) != most_nodes


def solve_or_hand_over(problem: Problem, report: Reporter) -> None:
    """Cuts are quick on real results, and slow on tournaments that are nearly regular."""
    if not solve(problem, report, most_nodes=10 + 2**problem.n // 10**5):
        report(Using("subsets"))
        by_subsets.solve(problem, report)


class Orders:
    """A `Geometry` of games (winner, loser), no two between the same players."""

    patience = 40

    def __init__(self, n: int, leads: Mapping[tuple[int, int], int]) -> None:
        self._n = n
        self._winners, self._losers = np.array(list(leads)).T - 1
        self._game = self._table(np.arange(len(leads)), -1)
        is_small = sum(leads.values()) < 2**62
        wins = self._table(np.array(list(leads.values()), np.int64 if is_small else object), 0)
        self._margins = wins - wins.T
        self._shakes = min(n * n // 20, _MOST_SHAKING // n**2) if is_small else 0

    def _table(self, values: Array, default: float) -> Array:
        table = np.full((self._n, self._n), default, dtype=values.dtype)
        table[self._winners, self._losers] = values
        return table

    def light_cores(self, x: Array) -> list[Core]:
        """Triangles are the quickest to find, and keep the program sparse."""
        triangles = self._light_triangles(x)
        return triangles if len(triangles) > self._n // 2 else triangles + self._light_cycles(x)

    def _light_triangles(self, x: Array) -> list[Core]:
        """The lightest through each game, of which no two share a game."""
        given_up = self._table(x.astype(np.float32), np.inf)
        thirds, sums = np.zeros(len(x), dtype=np.int64), np.zeros(len(x))
        for loser in range(self._n):
            games = np.flatnonzero(self._losers == loser)
            ways = given_up[loser] + given_up[:, self._winners[games]].T
            thirds[games], sums[games] = ways.argmin(axis=1), x[games] + ways.min(axis=1)
        cores, used = [], set[int]()
        for j in np.argsort(sums, kind="stable")[: np.sum(sums < 1 - 10 * SLACK)]:
            onward, back = (
                self._game[self._losers[j], thirds[j]],
                self._game[thirds[j], self._winners[j]],
            )
            members = sorted(map(int, (j, onward, back)))
            if used.isdisjoint(members):
                used.update(members)
                cores.append(tuple((member, 1) for member in members))
        return cores

    def _light_cycles(self, x: Array) -> list[Core]:
        """The lightest cycle through each game, by Floyd and Warshall's method."""
        distance = self._table(x + 0.1 / self._n, np.inf)  # Of two cycles, the shorter cuts more.
        following = np.tile(np.arange(self._n), (self._n, 1))
        for k in range(self._n):
            through = distance[:, k, None] + distance[k]
            np.copyto(following, following[:, k, None].copy(), where=through < distance)
            np.minimum(distance, through, out=distance)
        cores = []
        for game in np.flatnonzero(x + distance[self._losers, self._winners] < 1.1):
            cycle, player, goal = [int(game)], self._losers[game], self._winners[game]
            while player != goal:
                cycle.append(int(self._game[player, following[player, goal]]))
                player = following[player, goal]
            if x[cycle].sum() < 1 - 10 * SLACK:
                cores.append(tuple((j, 1) for j in sorted(cycle)))
        return cores

    def guess(self, x: Array) -> tuple[object, Array]:
        """Follow x, and improve on that. The first guess gets a longer search."""
        start = np.array(self._greedy_order(1 - x))
        order, self._shakes = insertion.shaken(self._margins, start, self._shakes), 0
        places = np.argsort(order)
        return (order + 1).tolist(), places[self._winners] > places[self._losers]

    def decide(self, is_kept: Array) -> Core | object:
        cycles = self._light_cycles(1.0 - is_kept)
        return cycles[0] if cycles else [p + 1 for p in self._greedy_order(1.0 * is_kept)]

    def _greedy_order(self, kept: Array) -> list[int]:
        """Next comes whoever has lost least to the rest. Without a cycle, no game is upset."""
        wins = self._table(kept, 0)
        losses = wins.sum(axis=0)
        order: list[int] = []
        for _ in range(self._n):
            order.append(int(losses.argmin()))
            losses -= wins[order[-1]]
            losses[order[-1]] = np.inf
        return order
