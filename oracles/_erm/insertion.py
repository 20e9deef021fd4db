"""Good rankings, by moving one player at a time to their best place.

`margins[a, b]` is by how much a beat b more often than b beat a. Players are numbered from 0.
"""

import numpy as np

from halfspec.oracles._arrays import Array

_MOVED_AT_A_SHAKE = 4


def settled(margins: Array, order: Array) -> Array:
    """An order that no single move improves."""
    order = order.copy()
    while True:
        # passed[i, j] is what player i pays for standing behind the first j.
        passed = np.insert(margins[np.ix_(order, order)], 0, 0, axis=1).cumsum(axis=1)
        movers = order[passed.min(axis=1) < passed.diagonal()]
        if not len(movers):
            return order
        for player in movers:
            others = order[order != player]
            paid = np.append(0, margins[player, others].cumsum())
            if paid.min() < paid[np.flatnonzero(order == player)[0]]:
                order = np.insert(others, paid.argmin(), player)


def shaken(margins: Array, order: Array, rounds: int) -> Array:
    """Move a few players at random, let the order settle, and keep it unless it is worse."""
    rng, best = np.random.default_rng(0), settled(margins, order)
    most = _agreement(margins, best)
    for _ in range(rounds):
        places = np.arange(len(best), dtype=float)
        places[rng.integers(len(best), size=_MOVED_AT_A_SHAKE)] = rng.uniform(
            -1, len(best), _MOVED_AT_A_SHAKE
        )
        trial = settled(margins, best[np.argsort(places, kind="stable")])
        if (agreement := _agreement(margins, trial)) >= most:
            best, most = trial, agreement
    return best


def _agreement(margins: Array, order: Array) -> int:
    return int(np.triu(margins[np.ix_(order, order)]).sum())
