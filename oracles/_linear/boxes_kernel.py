"""The depth-first search over boxes of directions, compiled.

Each undecided row carries bounds on its product with the box's directions. Every rounding widens
them, so a row that is counted as wrong throughout a box is so in exact arithmetic.
"""

import numpy as np

from halfspec.oracles._compiled.compiler import inlined, kernel
from halfspec.oracles._linear.boxes_layout import (
    AT_CENTRE,
    COUNT,
    CUBE_BITS,
    ENDS,
    FLOOR,
    FREE,
    NARROWEST,
    ROW_BITS,
    STALLS,
    START,
    TRIED,
    WRONG,
    Notes,
    Stack,
    Table,
)

_ROWS_TO_CHOOSE_AN_AXIS = 12
_STALLS_BEFORE_A_RANK_TEST = 3
_DOUBT = 2**10
"""More than rounding can add to a row's bounds, over all the splits of up to 32 axes."""
_WORK_FOR_A_BOX = 120
_WORK_FOR_A_ROW = 3


@kernel
def search(
    table: Table, stack: Stack, notes: Notes, size: int, ceiling: int, budget: int
) -> tuple[int, int, int, int, int]:
    """Close the top `size` boxes, in which only a cost below the ceiling is of interest.

    Return whether the top box is handed over to the caller, how many boxes are left, the ceiling
    (which falls to the cost of any better centre), the work done, and the length of the trace.
    """
    boxes, states = stack.boxes, stack.states
    dimension, rows = table.by_axis.shape
    work = traced = 0
    while size and work < budget and (traced < len(notes.trace) or not len(notes.trace)):
        top = size - 1
        if states[top, START] >= 0 and states[top, FREE] + states[top, COUNT] > len(stack.members):
            for waiting in range(size):
                states[waiting, START] = -1
        if states[top, START] < 0:
            _measure(table, stack, top)
            work += _WORK_FOR_A_ROW * rows * dimension
        if states[top, AT_CENTRE] + table.rounding * rows < ceiling:
            ceiling = states[top, AT_CENTRE] + table.rounding * rows
            for i in range(dimension):
                notes.centre[i] = (boxes[top, ENDS + i] + boxes[top, ENDS + dimension + i]) // 2
        step = 0
        if max(states[top, WRONG], boxes[top, FLOOR]) >= ceiling:
            size -= 1
        else:
            axis = _most_spread(table, stack, notes, top)
            if axis < 0 or _is_stuck(table, stack, notes, top, ceiling):
                return 1, size, ceiling, work, traced
            work += _WORK_FOR_A_BOX + _WORK_FOR_A_ROW * states[top, COUNT]
            step = _split(table, stack, top, axis)
            size += 1
        if len(notes.trace):
            notes.trace[traced] = step
            traced += 1
    return 0, size, ceiling, work, traced


@inlined
def _measure(table: Table, stack: Stack, top: int) -> None:
    """Go through all the rows, for a box below which no other has a stretch."""
    dimension, rows = table.by_axis.shape
    count = wrong = at_centre = 0
    for j in range(rows):
        highest = lowest = 0
        for i in range(dimension):
            at_low = table.by_row[j, i] * stack.boxes[top, ENDS + i]
            at_high = table.by_row[j, i] * stack.boxes[top, ENDS + dimension + i]
            highest += max(at_low, at_high)
            lowest += min(at_low, at_high)
        # Each entry of the row was rounded by less than 1, and so is the shift.
        highest = (highest >> CUBE_BITS) + dimension + 1
        lowest = (lowest >> CUBE_BITS) - dimension
        stack.members[count], stack.highest[count], stack.lowest[count] = j, highest, lowest
        wrong += table.weights[j] if highest <= 0 else 0
        at_centre += table.weights[j] if lowest < 0 and highest + lowest <= _DOUBT else 0
        count += (highest > 0) & (lowest < 0)
    _set_stretch(stack, top, 0, count, count, 0)
    stack.states[top, WRONG], stack.states[top, AT_CENTRE] = wrong, at_centre


@inlined
def _set_stretch(stack: Stack, box: int, start: int, count: int, free: int, stalls: int) -> None:
    state = stack.states[box]
    state[START], state[COUNT], state[FREE], state[STALLS] = start, count, free, stalls


@inlined
def _most_spread(table: Table, stack: Stack, notes: Notes, top: int) -> int:
    """The axis along which the undecided rows' products vary most, or −1 if it is too short."""
    dimension = len(table.by_axis)
    start, count = stack.states[top, START], stack.states[top, COUNT]
    for i in range(dimension):
        notes.spreads[i] = 1
    for k in range(start, start + count, 1 + count // _ROWS_TO_CHOOSE_AN_AXIS):
        j = stack.members[np.uint64(k)]
        for i in range(dimension):
            notes.spreads[i] += abs(table.by_row[j, i])
    axis, most = -1, 0
    for i in range(dimension):
        side = stack.boxes[top, ENDS + dimension + i] - stack.boxes[top, ENDS + i]
        if side > NARROWEST and side * notes.spreads[i] > most:
            axis, most = i, side * notes.spreads[i]
    return axis


@inlined
def _is_stuck(table: Table, stack: Stack, notes: Notes, top: int, ceiling: int) -> bool:
    state = stack.states[top]
    if state[COUNT] >= stack.boxes[top, TRIED]:
        return state[COUNT] == 0  # type: ignore[no-any-return]
    if state[WRONG] + table.rounding * len(table.weights) >= ceiling:
        return True  # Only the weights in full can tell.
    is_due = state[STALLS] == _STALLS_BEFORE_A_RANK_TEST
    return is_due and _vanish_together(table, stack, notes, top)  # type: ignore[no-any-return]


@inlined
def _vanish_together(table: Table, stack: Stack, notes: Notes, top: int) -> bool:
    """Whether the undecided rows seem to be dependent, and all to be 0 in some direction.

    No split can decide them there. Their rank is found by elimination on their Gram matrix.
    """
    start, count = stack.states[top, START], stack.states[top, COUNT]
    gram, dimension = notes.gram, len(notes.gram)
    for a in range(dimension):
        for b in range(dimension):
            gram[a, b] = 0
    for k in range(start, start + count):
        j = stack.members[k]
        for a in range(dimension):
            for b in range(dimension):
                gram[a, b] += float(table.by_row[j, a]) * table.by_row[j, b]
    for rank in range(dimension):
        pivot = 0
        for a in range(dimension):
            pivot = a if gram[a, a] > gram[pivot, pivot] else pivot
        if gram[pivot, pivot] < 1e-14 * count * 4.0**ROW_BITS:
            return count > rank  # type: ignore[no-any-return]
        for a in range(dimension):
            if a != pivot:
                factor = gram[a, pivot] / gram[pivot, pivot]
                for b in range(dimension):
                    gram[a, b] -= factor * gram[pivot, b]
        for b in range(dimension):
            gram[pivot, b] = 0
    return False


@inlined
def _split(table: Table, stack: Stack, top: int, axis: int) -> int:
    """Replace the top box by its halves, the better one on top. Return the trace's entry."""
    boxes, states = stack.boxes, stack.states
    members, highest, lowest = stack.members, stack.highest, stack.lowest
    dimension = len(table.by_axis)
    start, count, free = states[top, START], states[top, COUNT], states[top, FREE]
    low_end, high_end = ENDS + axis, ENDS + dimension + axis
    half = (boxes[top, high_end] - boxes[top, low_end]) // 2
    entries, one = table.by_axis[axis], np.uint64(1)

    # The lower half's rows overwrite the box's own, and the upper half's go to the unused room.
    lower, upper = np.uint64(start), np.uint64(free)
    lower_wrong = upper_wrong = lower_centre = upper_centre = states[top, WRONG]
    for k in range(np.uint64(start), np.uint64(start + count)):
        j, most, least = members[k], highest[k], lowest[k]
        entry, weight = entries[j], table.weights[j]
        change = abs(entry) * half >> CUBE_BITS
        rise = change & -np.int64(entry > 0)
        fall = change - rise

        members[lower], highest[lower], lowest[lower] = j, most - rise, least + fall
        lower_wrong += weight & -np.int64(most <= rise)
        lower_centre += weight & -np.int64(most + least - rise + fall <= _DOUBT)
        lower += one * np.uint64((most > rise) & (least < -fall))

        members[upper], highest[upper], lowest[upper] = j, most - fall, least + rise
        upper_wrong += weight & -np.int64(most <= fall)
        upper_centre += weight & -np.int64(most + least + rise - fall <= _DOUBT)
        upper += one * np.uint64((most > fall) & (least < -rise))
    lower_count, upper_count = np.int64(lower) - start, np.int64(upper) - free

    is_upper_first = upper_centre + upper_wrong < lower_centre + lower_wrong
    lower_box, upper_box = (top, top + 1) if is_upper_first else (top + 1, top)
    middle, stalls = boxes[top, low_end] + half, states[top, STALLS] + 1
    for field in range(boxes.shape[1]):
        boxes[top + 1, field] = boxes[top, field]
    boxes[lower_box, high_end] = boxes[upper_box, low_end] = middle
    lower_stalls, upper_stalls = stalls * (lower_count == count), stalls * (upper_count == count)
    lower_free = free if is_upper_first else free + upper_count
    _set_stretch(stack, lower_box, start, lower_count, lower_free, lower_stalls)
    _set_stretch(stack, upper_box, free, upper_count, free + upper_count, upper_stalls)
    states[lower_box, WRONG], states[lower_box, AT_CENTRE] = lower_wrong, lower_centre
    states[upper_box, WRONG], states[upper_box, AT_CENTRE] = upper_wrong, upper_centre
    return axis + 1 if is_upper_first else -axis - 1
