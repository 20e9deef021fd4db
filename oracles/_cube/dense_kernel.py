"""Branch and bound on a cubic, with one node in each lane of a vector.

A node fixes x_1..x_depth, and is a word whose bit v − 1 says that x_v = +1. What is left is a
polynomial in the free variables. Its linear and quadratic terms can lose at most their absolute
sum, less twice the weight of any frustrated triangles that share no weight. Its cubic terms do not
depend on the node, and their least value is given.
"""

from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import inlined, kernel
from halfspec.oracles._compiled.simd import (
    filled,
    is_empty,
    lanes_at_most,
    least,
    load,
    negatives,
    signs_of,
    store,
    without,
)
from halfspec.oracles._compiled.vectors import LANES


@inlined
def _substitute(
    terms: Array, coefficients: Array, starts: Array, depth: int, x: Array, pairs: Array
) -> Any:
    """The constant that is left. pairs[b, a] gets the coefficient of the free variables a < b.

    Those are numbered from 1, and 0 stands for the constant, so pairs[b, 0] is linear.
    """
    zero = constant = filled(x, 0)
    for k in range(1, len(x)):
        linear = zero
        for place in range(starts[k, 0], starts[k, depth + 1]):
            t = np.uint64(place)  # Unsigned, so that numba adds no test for a negative index.
            linear += filled(x, coefficients[t]) * load(x, terms[t, 0]) * load(x, terms[t, 1])
        if k <= depth:
            constant += linear * load(x, k)
            continue
        row = (k - depth) * (k - depth - 1) // 2
        store(pairs, row, linear)
        for a in range(1, k - depth):
            store(pairs, row + a, zero)
        for place in range(starts[k, depth + 1], starts[k, k]):
            t = np.uint64(place)
            cell = row + terms[t, 1] - depth
            term = filled(x, coefficients[t]) * load(x, terms[t, 0])
            store(pairs, cell, load(pairs, cell) + term)
    return constant


@inlined
def _frustration(a: int, free: int, pairs: Array, signs: Array) -> Any:
    """Pack triangles a < b < c whose three terms cannot all be negative at once."""
    packed = filled(pairs, 0)
    for c in range(a + 2, free + 1):
        row = c * (c - 1) // 2
        ac, ac_sign = load(pairs, row + a), load(signs, row + a)
        if is_empty(ac):
            continue
        packed += ac
        for b in range(a + 1, c):
            cell = b * (b - 1) // 2 + a
            ab, bc = load(pairs, cell), load(pairs, row + b)
            is_content = ac_sign ^ load(signs, cell) ^ load(signs, row + b)
            amount = least(ac, without(least(ab, bc), is_content))
            ac -= amount
            store(pairs, cell, ab - amount)
            store(pairs, row + b, bc - amount)
        packed -= ac
        store(pairs, row + a, ac)
    return packed


@kernel
def explore(
    terms: Array,
    coefficients: Array,
    starts: Array,
    cubic_floor: Array,
    stacks: Array,
    heights: Array,
    x: Array,
    pairs: Array,
    signs: Array,
    most: int,
    budget: int,
) -> tuple[bool, int, int]:
    """Look for a point of value ≤ most below the nodes stacks[depth, : heights[depth]].

    Return whether one was found, the point, and the work done in about nanoseconds.
    """
    n = len(x) - 1
    limit = filled(x, most)
    work = 0
    while work < budget:
        # The deepest full batch keeps the stacks short. Failing that, the shallowest fills them.
        depth = -1
        for level in range(n, -1, -1):
            if heights[level]:
                depth = level
                if heights[level] >= LANES:
                    break
        if depth < 0:
            break
        count = min(LANES, heights[depth])
        heights[depth] -= count
        batch = stacks[depth, heights[depth] :]
        free = n - depth
        work += 500 + len(terms) + free**3 // 2

        store(x, 0, filled(x, 1))
        for v in range(depth):
            word = 0
            for lane in range(LANES):
                word |= (batch[lane] >> v & 1) << lane
            store(x, v + 1, signs_of(x, word))
        for v in range(depth, n):
            store(x, v + 1, filled(x, 0))
        bound = _substitute(terms, coefficients, starts, depth, x, pairs)
        bound += filled(x, cubic_floor[free])
        for cell in range(free * (free + 1) // 2):
            sign = negatives(load(pairs, cell))
            magnitude = (load(pairs, cell) ^ sign) - sign
            store(pairs, cell, magnitude)
            store(signs, cell, sign)
            bound -= magnitude
        alive = lanes_at_most(bound, limit) & ((1 << count) - 1)
        for a in range(free - 1):
            if not alive:
                break
            packed = _frustration(a, free, pairs, signs)
            bound += packed + packed
            alive &= lanes_at_most(bound, limit)

        for lane in range(count):
            if not alive >> lane & 1:
                continue
            if not free:
                heights[depth] += count - 1
                point, batch[lane] = batch[lane], batch[count - 1]
                return True, point, work
            top = heights[depth + 1]
            stacks[depth + 1, top] = batch[lane]
            stacks[depth + 1, top + 1] = batch[lane] | 1 << depth
            heights[depth + 1] = top + 2
    return False, 0, work
