"""The depth-first search over boxes of directions, compiled.

Each row carries a bound on its largest product with the box's directions. Every rounding raises
it, so a row that is counted as wrong throughout a box is so in exact arithmetic.

A split is cheap: it updates those bounds for all the rows of a sheet, a vector at a time. Only a
box that is likely to take many splits gets a new sheet, without the rows that it has decided.
"""

import numpy as np

from halfspec.oracles._compiled.compiler import inlined, kernel
from halfspec.oracles._compiled.simd import (
    filled,
    first_bit,
    lanes_at_most,
    least,
    load,
    negatives,
    shifted,
    store,
    total,
)
from halfspec.oracles._linear.boxes_layout import (
    CITED,
    COUNT,
    CUBE_BITS,
    ENDS,
    FIRST,
    FLOOR,
    FREE,
    HIGHEST,
    IS_STUCK,
    LANES,
    LEVEL,
    NARROWEST,
    OMITTED,
    PLANNED,
    PUSHED,
    ROW_BITS,
    SHEET,
    STALLS,
    TRIED,
    WRONG,
    Floors,
    Notes,
    RoundedRows,
    Stack,
)

_STALLS_BEFORE_A_RANK_TEST = 3
_DOUBT_FOR_AN_AXIS = 32
"""More than rounding can add to a row's bounds, over all the splits of one axis."""
_WORK_FOR_A_SPLIT, _WORK_FOR_A_SHEET = 25, 200


@kernel
def search(
    rows: RoundedRows,
    floors: Floors,
    stack: Stack,
    notes: Notes,
    size: int,
    ceiling: int,
    budget: int,
) -> tuple[int, int, int, int]:
    """Close the top `size` boxes, in which only a cost below the ceiling is of interest.

    It stops early if the top box is stuck. Return how many boxes are left, the ceiling (which falls
    to the cost of any better centre), the work done, and the length of the trace.
    """
    boxes, states, sheets = stack.boxes, stack.states, stack.sheets
    height, dimension = rows.entries.shape
    is_traced = len(notes.trace) > 0
    work = traced = 0
    while size and work < budget:
        if is_traced and traced + len(floors.weights) >= len(notes.trace):
            break
        top = size - 1
        sheet = states[top, SHEET]
        is_closed = sheet >= 0 and states[top, WRONG] >= ceiling
        if not is_closed and (sheet < 0 or _needs_a_sheet(stack, top, dimension, work)):
            if sheet < 0 or _is_short_of_room(stack, top, dimension):
                states[:size, SHEET] = -1
                _start_afresh(rows, floors, stack, top)
                work += 2 * height * dimension
            at_centre = _make_sheet(floors, stack, notes, top) + rows.rounding * height
            work += _WORK_FOR_A_SHEET + sheets[top, COUNT] * dimension + len(floors.weights)
            if at_centre < ceiling:
                ceiling = at_centre
                for i in range(dimension):
                    both_ends = boxes[top, ENDS + i] + boxes[top, ENDS + dimension + i]
                    notes.centre[i] = both_ends // 2
            is_closed = max(states[top, WRONG], boxes[top, FLOOR]) >= ceiling
            if not is_closed:
                cited = _cite_floors(floors, stack, notes, top, ceiling, traced)
                is_closed = cited > 0
                traced += cited * is_traced
            if not is_closed and _is_stuck(rows, stack, notes, top, ceiling):
                boxes[top, IS_STUCK] = 1
                break
        step = 0
        if is_closed:
            size -= 1
        else:
            work += _WORK_FOR_A_SPLIT + _length(stack, states[top, SHEET])
            step = _split(stack, top, dimension, work)
            size += 1
        if is_traced:
            notes.trace[traced] = step
            traced += 1
    return size, ceiling, work, traced


@inlined
def _length(stack: Stack, sheet: int) -> int:
    """Of each of the sheet's stretches, in vectors."""
    return (stack.sheets[sheet, COUNT] + LANES - 1) // LANES  # type: ignore[no-any-return]


@inlined
def _needs_a_sheet(stack: Stack, top: int, dimension: int, work: int) -> bool:
    """A box is likely to take about as much work as its other half, which was searched first."""
    sheet = stack.states[top, SHEET]
    price = _WORK_FOR_A_SHEET + stack.sheets[sheet, COUNT] * dimension
    is_worth_it = work - stack.states[top, PUSHED] > 3 * price
    return is_worth_it or stack.states[top, LEVEL] == stack.sheets[sheet, PLANNED]  # type: ignore[no-any-return]


@inlined
def _is_short_of_room(stack: Stack, top: int, dimension: int) -> bool:
    """For a new sheet, and for the splits of its plan."""
    stretches = dimension + 3 + stack.plans.shape[1]
    needed = stretches * _length(stack, stack.states[top, SHEET])
    return stack.states[top, FREE] + needed > len(stack.vectors)  # type: ignore[no-any-return]


@inlined
def _start_afresh(rows: RoundedRows, floors: Floors, stack: Stack, top: int) -> None:
    """Give the box a sheet of all the rows. No other box may have one."""
    height, dimension = rows.entries.shape
    stack.sheets[top, FIRST], stack.sheets[top, COUNT] = 0, height
    stack.sheets[top, OMITTED] = stack.sheets[top, STALLS] = 0
    for k in range(len(floors.weights)):
        stack.unpaid[top, k] = floors.weights[k]
    length = _length(stack, top)
    cells, span = stack.cells, length * LANES
    _clear_ends(stack, 0, length, dimension)
    for j in range(height):
        highest = 0
        for i in range(dimension):
            entry = rows.entries[j, i]
            low, high = stack.boxes[top, ENDS + i], stack.boxes[top, ENDS + dimension + i]
            highest += max(entry * low, entry * high)
            cells[i * span + j] = entry
        cells[dimension * span + j] = rows.weights[j]
        cells[(dimension + 1) * span + j] = j
        # Each entry of the row was rounded by less than 1, and so is the shift.
        cells[(dimension + 2) * span + j] = (highest >> CUBE_BITS) + dimension + 1
    stack.states[top, SHEET], stack.states[top, LEVEL] = top, 0
    stack.states[top, HIGHEST] = (dimension + 2) * length
    stack.states[top, FREE] = (dimension + 3) * length


@inlined
def _clear_ends(stack: Stack, first: int, length: int, dimension: int) -> None:
    """The lanes past a sheet's last row then hold a row that is wrong, and weighs nothing."""
    if length:
        for stretch in range(1, dimension + 4):
            value = -1 if stretch == dimension + 3 else 0
            store(stack.vectors, first + stretch * length - 1, filled(stack.vectors, value))


@inlined
def _make_sheet(floors: Floors, stack: Stack, notes: Notes, top: int) -> int:
    """Give the box a sheet of its own. Return the weight that may be wrong at its centre."""
    vectors, cells, dimension = stack.vectors, stack.cells, len(notes.centre)
    old = stack.states[top, SHEET]
    first, length = stack.sheets[old, FIRST], _length(stack, old)
    highest_at, weights_at = stack.states[top, HIGHEST], first + dimension * length
    for i in range(dimension):
        side = stack.boxes[top, ENDS + dimension + i] - stack.boxes[top, ENDS + i]
        notes.shifts[i] = CUBE_BITS + 1 - first_bit(side) if side else ROW_BITS + 1
    for k in range(len(floors.weights)):
        stack.unpaid[top, k] = stack.unpaid[old, k]

    # Sort the old sheet's rows into the wrong, the undecided and the right.
    zero, minus_one = filled(vectors, 0), filled(vectors, -1)
    doubt = filled(vectors, _DOUBT_FOR_AN_AXIS * dimension)
    wrong = at_centre = zero
    count = 0
    for v in range(length):
        radius = zero
        for i in range(dimension):
            entries = load(vectors, first + i * length + v)
            radius += shifted(zero - least(entries, zero - entries), notes.shifts[i])
        highest, weights = load(vectors, highest_at + v), load(vectors, weights_at + v)
        wrong += negatives(highest) & weights
        at_centre += negatives(highest - radius - doubt) & weights
        are_wrong = lanes_at_most(highest, minus_one)
        undecided = lanes_at_most(highest - radius - radius, doubt) & ~are_wrong
        while undecided:
            notes.kept[np.uint64(count)] = v * LANES + first_bit(undecided)
            count += 1
            undecided &= undecided - 1
        while are_wrong and len(floors.weights):
            cell = (weights_at + v) * LANES + first_bit(are_wrong)
            weight, j = cells[cell], cells[cell + length * LANES]
            for k in range(len(floors.weights)):
                stack.unpaid[top, k] -= weight * floors.holds[j, k]
            are_wrong &= are_wrong - 1

    omitted, new_first = stack.sheets[old, OMITTED], stack.states[top, FREE]
    stalls = stack.sheets[old, STALLS] + stack.states[top, LEVEL]
    stack.sheets[top, STALLS] = stalls if count == stack.sheets[old, COUNT] else 0
    stack.sheets[top, FIRST], stack.sheets[top, COUNT] = new_first, count
    stack.sheets[top, OMITTED] = stack.states[top, WRONG] = omitted + total(wrong)
    new_length = _length(stack, top)
    _clear_ends(stack, new_first, new_length, dimension)
    for stretch in range(dimension + 3):
        source = highest_at if stretch == dimension + 2 else first + stretch * length
        source, target = source * LANES, (new_first + stretch * new_length) * LANES
        spread = 1
        for k in range(count):
            value = cells[np.uint64(source + notes.kept[np.uint64(k)])]
            cells[np.uint64(target + k)] = value
            spread += abs(value)
        if stretch < dimension:
            notes.spreads[stretch] = spread
    stack.states[top, SHEET], stack.states[top, LEVEL] = top, 0
    stack.states[top, HIGHEST] = new_first + (dimension + 2) * new_length
    stack.states[top, FREE] = new_first + (dimension + 3) * new_length
    _plan(stack, notes, top)
    return omitted + total(at_centre)  # type: ignore[no-any-return]


@inlined
def _plan(stack: Stack, notes: Notes, top: int) -> None:
    """At each level, halve the axis along which the undecided rows' products vary most."""
    shifts, spreads = notes.shifts, notes.spreads
    for i in range(len(spreads)):
        spreads[i] *= 1 << ROW_BITS + 1 - shifts[i]
    level = 0
    # With few rows a new sheet is cheap, and its look at the centre may well find a witness.
    while level < min(stack.plans.shape[1], stack.sheets[top, COUNT]):
        axis, most = -1, 0.0
        for i in range(len(spreads)):
            if spreads[i] > most and 2 << CUBE_BITS >> shifts[i] > NARROWEST:
                axis, most = i, spreads[i]
        if axis < 0:
            break
        stack.plans[top, level, 0], stack.plans[top, level, 1] = axis, shifts[axis]
        shifts[axis] += 1
        spreads[axis] /= 2
        level += 1
    stack.sheets[top, PLANNED] = level


@inlined
def _cite_floors(
    floors: Floors, stack: Stack, notes: Notes, top: int, ceiling: int, traced: int
) -> int:
    """Add disjoint floors to the box's wrong rows. Return how many reach the ceiling, or else 0."""
    gains, bound, cited = notes.gains, stack.states[top, WRONG], 0
    for k in range(len(floors.weights)):
        gains[k] = stack.unpaid[top, k]
    while bound < ceiling:
        best, most = 0, 0
        for k in range(len(floors.weights)):
            if gains[k] > most:
                best, most = k, gains[k]
        if not most:
            return 0
        if len(notes.trace):
            notes.trace[traced + cited] = CITED + best
        bound, cited = bound + most, cited + 1
        for k in range(len(floors.weights)):
            gains[k] = 0 if floors.overlap[best, k] else gains[k]
    return cited


@inlined
def _is_stuck(rows: RoundedRows, stack: Stack, notes: Notes, top: int, ceiling: int) -> bool:
    count = stack.sheets[top, COUNT]
    if not stack.sheets[top, PLANNED]:
        return True
    if count >= stack.boxes[top, TRIED]:
        return False
    if stack.states[top, WRONG] + rows.rounding * len(rows.weights) >= ceiling:
        return True  # Only the weights in full can tell.
    is_due = stack.sheets[top, STALLS] >= _STALLS_BEFORE_A_RANK_TEST
    return is_due and _vanish_together(stack, notes, top)  # type: ignore[no-any-return]


@inlined
def _vanish_together(stack: Stack, notes: Notes, top: int) -> bool:
    """Whether the undecided rows seem to be dependent, and all to be 0 in some direction.

    No split can decide them there. Their rank is found by elimination on their Gram matrix.
    """
    gram, dimension = notes.gram, len(notes.gram)
    count, span = stack.sheets[top, COUNT], _length(stack, top) * LANES
    entries = stack.cells[stack.sheets[top, FIRST] * LANES :]
    for a in range(dimension):
        for b in range(a + 1):
            product = 0.0
            for k in range(count):
                product += float(entries[a * span + k]) * entries[b * span + k]
            gram[a, b] = gram[b, a] = product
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
def _split(stack: Stack, top: int, dimension: int, work: int) -> int:
    """Replace the top box by its halves, the less wrong one on top. Return the trace's entry."""
    boxes, states, vectors = stack.boxes, stack.states, stack.vectors
    sheet, level = states[top, SHEET], states[top, LEVEL]
    axis, shift = stack.plans[sheet, level, 0], stack.plans[sheet, level, 1]
    first, length = stack.sheets[sheet, FIRST], _length(stack, sheet)

    # The lower half's bounds overwrite the box's own, and the upper half's go to the unused room.
    lower_at, upper_at = states[top, HIGHEST], states[top, FREE]
    zero = lower_wrong = upper_wrong = filled(vectors, 0)
    for v in range(length):
        entries = load(vectors, first + axis * length + v)
        weights = load(vectors, first + dimension * length + v)
        highest, negative_part = load(vectors, lower_at + v), least(entries, zero)
        lower = highest - shifted(entries - negative_part, shift)
        upper = highest - shifted(zero - negative_part, shift)
        store(vectors, lower_at + v, lower)
        store(vectors, upper_at + v, upper)
        lower_wrong += negatives(lower) & weights
        upper_wrong += negatives(upper) & weights
    in_lower, in_upper = total(lower_wrong), total(upper_wrong)

    is_upper_first = in_upper < in_lower
    lower_box, upper_box = top + 1 - is_upper_first, top + is_upper_first
    middle = boxes[top, ENDS + axis] + (1 << CUBE_BITS >> shift)
    for field in range(boxes.shape[1]):
        boxes[top + 1, field] = boxes[top, field]
    boxes[lower_box, ENDS + dimension + axis] = boxes[upper_box, ENDS + axis] = middle
    for box in (top, top + 1):
        states[box, SHEET], states[box, LEVEL] = sheet, level + 1
        states[box, FREE], states[box, PUSHED] = upper_at + length, work
    states[lower_box, HIGHEST], states[upper_box, HIGHEST] = lower_at, upper_at
    states[lower_box, WRONG] = stack.sheets[sheet, OMITTED] + in_lower
    states[upper_box, WRONG] = stack.sheets[sheet, OMITTED] + in_upper
    return axis + 1 if is_upper_first else -axis - 1  # type: ignore[no-any-return]
