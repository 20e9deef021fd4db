"""Ranking ERM by dynamic programming over the set of players at the top."""

import numpy as np

from halfspec.oracles._arrays import Array, sign_patterns
from halfspec.oracles._engine import AtLeast, Found, Reporter
from halfspec.oracles._erm.problem import Problem, games


def solve(problem: Problem, report: Reporter) -> None:
    n, total = problem.n, sum(problem.weights)
    dtype = np.min_scalar_type(total)  # Python's own integers, if no machine word is enough.
    wins = np.zeros((n, n), dtype=dtype)
    for (winner, loser), weight in games(problem).items():
        wins[winner - 1, loser - 1] = weight

    # A player's wins over a set, tabulated for each half of the set's bits.
    half = n // 2
    low = wins[:, :half] @ (sign_patterns(half) < 0).astype(dtype).T
    high = wins[:, half:] @ (sign_patterns(n - half) < 0).astype(dtype).T
    least = np.full(2**n, total, dtype=dtype)
    least[0] = 0

    def cost_with_last(player: int, above: Array) -> Array:
        upsets = low[player, above % 2**half] + high[player, above >> half]
        return np.asarray(least[above] + upsets)

    sizes = np.bitwise_count(np.arange(2**n, dtype=np.uint32))
    for size in range(n):
        layer = np.flatnonzero(sizes == size)
        for player in range(n):
            above = layer[layer >> player & 1 == 0]
            grown = above | 1 << player
            least[grown] = np.minimum(least[grown], cost_with_last(player, above))

    order: list[int] = []
    top = 2**n - 1
    while top:
        members = (p for p in range(n) if top >> p & 1)
        last = next(p for p in members if cost_with_last(p, np.array([top ^ 1 << p])) == least[top])
        order.insert(0, last + 1)
        top ^= 1 << last
    report(Found(order))
    report(AtLeast(int(least[-1])))
