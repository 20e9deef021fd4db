"""Branch and bound on clauses of up to three literals, with sets of clauses as vectors of bits.

The lower bound is the weight of conflicts that share no weight, found by unit propagation and by
failed literals. Literal 2v is x_v and 2v + 1 is its negation. x_0 is false, and pads short clauses.

A state is three sets of clauses: those that are not yet satisfied, those with at least one false
literal, and those with at least two. A variable is set if its stamp is at least the current one, so
a new stamp undoes a propagation at no cost. marks[0] has the stamps of the variables, and marks[1]
those of the true literals.
"""

from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import inlined, kernel
from halfspec.oracles._compiled.simd import (
    filled,
    first,
    is_empty,
    load,
    only,
    size,
    store,
    without,
)

ALL, ONE_FALSE, TWO_FALSE, EMPTY, WEIGHTY, HARD = range(6)
"""The sets that describe the formula before any variable is set."""
_FOR_GOOD = 2**62
_PROBES_A_CONFLICT = 6
"""Probing stops when fewer variables are left than this for each conflict that is missing."""


@inlined
def _propagate(
    literal: int, state: Any, clauses: Array, holding: Array, why: Array, marks: Array, stamp: int
) -> Any:
    """Set the literal, unless it is 0, and all that follows.

    Return the state, and the clauses of a conflict, which are none if there is no conflict.
    why[v] is all the clauses that were used to set x_v.
    """
    live, once, twice = state
    given = live & twice
    layer = filled(why, 0)
    while True:
        if literal:
            marks[0, np.uint64(literal >> 1)] = stamp
            marks[1, np.uint64(literal)] = stamp
            live = without(live, load(holding, literal))
            hit = load(holding, literal ^ 1) & live
            if not is_empty(hit & twice):
                c = np.uint64(first(hit & twice))
                conflict = only(why, c)
                for place in range(3):
                    conflict |= load(why, clauses[c, place] >> 1)
                return (live, once, twice), conflict
            twice |= hit & once
            once |= hit
        # Breadth first, and from one given unit at a time, which keeps the conflicts small.
        layer &= live
        unit = first(layer)
        if unit < 0:
            layer = without(live & twice, given)
            unit = first(layer)
            if unit < 0:
                unit = first(given & live)
                if unit < 0:
                    return (live, once, twice), layer
        c = np.uint64(unit)
        a, b, d = clauses[c, 0], clauses[c, 1], clauses[c, 2]
        is_a, is_b = marks[0, np.uint64(a >> 1)] < stamp, marks[0, np.uint64(b >> 1)] < stamp
        literal = a * is_a + b * is_b + d * (1 - is_a - is_b)
        other = a + (b - a) * is_a
        reasons = load(why, other >> 1) | load(why, (a + b + d - literal - other) >> 1)
        store(why, literal >> 1, reasons | only(why, unit))


@inlined
def _weigh(members: Any, sets: Array, weights: Array, is_unweighted: bool) -> Any:
    if is_unweighted:
        return size(members)
    total = 0
    while not is_empty(members):
        c = first(members)
        total += weights[c]
        members ^= only(sets, c)
    return total


@inlined
def _spend(conflict: Any, sets: Array, left: Array) -> Any:
    """Take the least weight in a conflict from each member. Return it, and who has none left."""
    amount, members = _FOR_GOOD, conflict
    while not is_empty(members):
        c = first(members)
        amount = min(amount, left[c])
        members ^= only(sets, c)
    members = conflict
    while not is_empty(members):
        c = first(members)
        left[c] -= amount
        members ^= only(sets, c)
        if left[c]:
            conflict ^= only(sets, c)
    return amount, conflict


@inlined
def _gap_after_conflicts(
    gap: int,
    start: Any,
    clauses: Array,
    holding: Array,
    why: Array,
    marks: Array,
    left: Array,
    is_unweighted: bool,
    stamp: int,
) -> Any:
    """Take conflicts out of the state until they weigh `gap`, or no more are worth looking for.

    Return what is left of the gap, the stamp of the literals that the rest implies, and the work.
    """
    usable, once, twice = start
    n = len(why) - 1
    v = work = 0
    amount = 1
    while gap > 0:
        # Probes take the stamps between the two, so they see what the units imply.
        probe, stamp = stamp, stamp + n + 1
        state, conflict = _propagate(
            np.int64(0), (usable, once, twice), clauses, holding, why, marks, stamp
        )
        work += 200
        while is_empty(conflict) and v < n and (gap - 1) // amount * _PROBES_A_CONFLICT <= n - v:
            v += 1
            if marks[0, v] >= stamp:
                continue
            binary = without(state[0] & state[1], state[2])
            plus = size(load(holding, 2 * v) & binary)
            minus = size(load(holding, 2 * v + 1) & binary)
            literal = 2 * v + (plus > minus)
            # A literal that an earlier probe implied is unlikely to fail.
            if not plus or not minus or marks[1, literal] > stamp - n - 1:
                continue
            probe += 1
            work += 700
            store(why, v, filled(why, 0))
            _, conflict = _propagate(literal, state, clauses, holding, why, marks, probe)
            if not is_empty(conflict):
                store(why, v, conflict)
                state, conflict = _propagate(
                    literal ^ 1, state, clauses, holding, why, marks, stamp
                )
        if is_empty(conflict):
            break
        if not is_unweighted:
            spent, conflict = _spend(conflict, why, left)
            gap, amount, work = gap - spent, max(amount, spent), work + 300
        else:
            gap -= 1
        usable = without(usable, conflict)
    return gap, stamp, work


@inlined
def _choose(
    node: Array, state: Any, holding: Array, weights: Array, is_unweighted: bool, is_exact: bool
) -> Any:
    """The literal to try first, and whether its negation can do no better."""
    live, once, twice = state
    chosen, best_score = 0, -1.0
    for v in range(1, len(node)):
        plus, minus = load(holding, 2 * v) & live, load(holding, 2 * v + 1) & live
        if node[v] or is_empty(plus | minus):
            continue
        all_plus = _weigh(plus, holding, weights, is_unweighted)
        all_minus = _weigh(minus, holding, weights, is_unweighted)
        units_plus = _weigh(plus & twice, holding, weights, is_unweighted)
        units_minus = _weigh(minus & twice, holding, weights, is_unweighted)
        if is_exact and (units_plus >= all_minus or units_minus >= all_plus):
            return 2 * v + (units_plus < all_minus), True
        # Clauses of two count double: they become the units that the bound feeds on.
        for_plus = all_plus + _weigh(without(plus & once, twice), holding, weights, is_unweighted)
        for_minus = all_minus + _weigh(
            without(minus & once, twice), holding, weights, is_unweighted
        )
        score = (for_plus + 0.5) * (for_minus + 0.5)
        if score > best_score:
            chosen, best_score = 2 * v + (for_plus < for_minus), score
    return chosen, False


@kernel
def explore(
    clauses: Array,
    weights: Array,
    holding: Array,
    sets: Array,
    is_unweighted: bool,
    is_exact: bool,
    stack: Array,
    height: int,
    why: Array,
    marks: Array,
    left: Array,
    ceiling: int,
    budget: int,
) -> tuple[bool, int, int]:
    """Look for an assignment that costs less than the ceiling, below the nodes stack[:height].

    A node is a row of +1, −1 and 0 for unset. Return whether one was found, in which case it is
    stack[height], then the new height, and the work done in about nanoseconds.
    """
    n = stack.shape[1] - 1
    work, stamp = 0, np.int64(0)
    marks[0, 0] = _FOR_GOOD
    while height and work < budget:
        height -= 1
        node = stack[height]
        work += 20 * n + 20
        live, once, twice = load(sets, ALL), load(sets, ONE_FALSE), load(sets, TWO_FALSE)
        failed = load(sets, EMPTY)
        for v in range(1, n + 1):
            marks[0, v] = _FOR_GOOD if node[v] else 0
            if node[v]:
                literal = 2 * v + (node[v] < 0)
                store(why, v, filled(why, 0))
                live = without(live, load(holding, literal))
                hit = load(holding, literal ^ 1)
                failed |= hit & twice
                twice |= hit & once
                once |= hit
        gap = ceiling - _weigh(failed, holding, weights, is_unweighted)
        live = without(live, failed)
        if gap <= 0:
            continue
        if is_empty(live):
            return True, height, work
        hard_unit = first(live & twice & load(sets, HARD))
        if hard_unit >= 0:
            for place in range(3):
                literal = clauses[hard_unit, place]
                if literal and not node[literal >> 1]:
                    node[literal >> 1] = 1 - 2 * (literal & 1)
            height += 1
            continue

        for c in range(0 if is_unweighted else len(weights)):
            left[c] = weights[c]
        start = live & load(sets, WEIGHTY), once, twice
        gap, stamp, spent = _gap_after_conflicts(
            gap, start, clauses, holding, why, marks, left, is_unweighted, stamp
        )
        work += spent
        if gap <= 0:
            continue
        height += 1
        is_changed = False
        # With no more failures to spare, whatever the other clauses imply must hold.
        for v in range(1, n + 1 if gap == 1 else 0):
            if marks[0, v] == stamp:
                node[v], is_changed = 1 if marks[1, 2 * v] == stamp else -1, True
        if is_changed:
            continue

        state = live, once, twice
        literal, is_forced = _choose(node, state, holding, weights, is_unweighted, is_exact)
        work += 0 if is_unweighted else 30 * size(live)
        node[literal >> 1] = 1 - 2 * (literal & 1)
        if not is_forced:
            for v in range(n + 1):
                stack[height, v] = node[v]
            node[literal >> 1] *= -1
            height += 1
    return False, height, work
