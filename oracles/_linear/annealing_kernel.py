"""Annealing by line searches, compiled. It works in floats, so it only proposes.

Along a line of directions, each row changes sides at one point. Counting those points into bins
gives the cost all along the line, with no sorting. The bins are those of a float's leading bits,
so they are fine near the present direction and still reach far from it.
"""

import numpy as np

from halfspec.oracles._compiled.compiler import inlined, kernel
from halfspec.oracles._linear.annealing_layout import BINS, FIRST_BIN, MEMORIES, SHIFT, Moves, Walk

_STEPS_BETWEEN_MEMORIES = 8
_RESOLUTION = 1e-10
_ALL_BUT_THE_SIGN = 2**31 - 1


@kernel
def anneal(walk: Walk, moves: Moves) -> float:
    """Walk on from `walk.here`. Write the best direction visited, and return its cost."""
    here, line, lines, height = walk.here, walk.line, walk.lines, len(walk.shares)
    least = np.inf
    for step in range(len(moves.heats)):
        if step % _STEPS_BETWEEN_MEMORIES == 0:
            memory = lines[step // _STEPS_BETWEEN_MEMORIES % MEMORIES]
            for j in range(len(here)):
                memory[j] = here[j]
        first, second, mix = (
            lines[moves.firsts[step]],
            lines[moves.seconds[step]],
            moves.mixes[step],
        )
        for j in range(len(line)):
            line[j] = first[j] + mix * second[j]

        cost_here = _count_crossings(walk)
        distance, cost = _choose(walk, cost_here, moves.heats[step], moves.lots[step])
        _move(walk, distance)
        if cost < least - _RESOLUTION:
            cost = _recount(walk)
            if cost < least:
                least = cost
                for i in range(len(walk.best)):
                    walk.best[i] = here[height + i]
    return least


@inlined
def _move(walk: Walk, distance: float) -> None:
    """To the direction of length 1 that lies so far along the line, unless that is the origin."""
    here, line = walk.here, walk.line
    square = 0.0
    for j in range(len(walk.shares), len(here)):
        square += (here[j] + distance * line[j]) * (here[j] + distance * line[j])
    if square > _RESOLUTION:
        scale = 1 / np.sqrt(square)
        for j in range(len(here)):
            here[j] = (here[j] + distance * line[j]) * scale


@inlined
def _count_crossings(walk: Walk) -> float:
    """Note in each bin how the cost changes across it, going outwards. Return the cost here."""
    here, line, shares = walk.here, walk.line, walk.shares
    for j in range(len(shares)):
        walk.crossings[j] = -here[j] / line[j]
    for j in range(len(shares)):
        bits = walk.crossing_bits[j]
        size = min(max(((bits & _ALL_BUT_THE_SIGN) >> SHIFT) - FIRST_BIN, 0), BINS - 1)
        walk.crossing_bits[j] = size + BINS * (bits < 0)
    walk.changes[:] = 0
    cost = 0.0
    for j in range(len(shares)):
        is_wrong = here[j] <= 0
        cost += shares[j] * is_wrong
        walk.changes[np.uint32(walk.crossing_bits[j])] += -shares[j] if is_wrong else shares[j]
    return cost


@inlined
def _choose(walk: Walk, cost_here: float, heat: float, first_lot: int) -> tuple[float, float]:
    """A distance along the line, and the cost there. Each edge of a bin draws a lot."""
    lots = walk.lots[first_lot:]
    chosen, chosen_cost, lowest = 0, cost_here, np.inf
    for start in (0, BINS):
        cost = cost_here
        for place in range(start, start + BINS - 1):
            cost += walk.changes[place]
            score = cost + heat * lots[place]
            if score < lowest:
                chosen, chosen_cost, lowest = place, cost, score
    return walk.edges[chosen], chosen_cost


@inlined
def _recount(walk: Walk) -> float:
    """Compute the products afresh, since they drift. Return the cost, with doubtful rows wrong."""
    height, dimension = walk.rows.shape
    cost = 0.0
    for j in range(height):
        product = 0.0
        for i in range(dimension):
            product += walk.rows[j, i] * walk.here[height + i]
        walk.here[j] = product
        cost += walk.shares[j] * (product <= _RESOLUTION)
    return cost
