"""The dual simplex method with bounds, compiled, on a dense matrix and the inverse of its basis.

Each variable outside the basis sits at the bound that its reduced cost favours. A pivot takes a
basic variable that is out of bounds, and moves the duals until the others can make up for it.
"""

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import inlined, kernel, subroutine
from halfspec.oracles._linear.simplex import Tableau

_TOLERANCE = 1e-9
_LEAST_PIVOT = 1e-7


@kernel
def solve(tableau: Tableau, most_pivots: int) -> tuple[int, int]:
    """Go on from the present basis. Return 1 for an optimum and otherwise 0, and the pivots."""
    _price(tableau)
    _place(tableau)
    for pivots in range(most_pivots):
        leaving, excess = _leaving(tableau)
        if leaving < 0:
            _fill_basis(tableau)
            _price(tableau)
            return 1, pivots
        count = _list_candidates(tableau, leaving, excess)
        passed = _pass_candidates(tableau, count, abs(excess))
        if passed == count:
            return 0, pivots
        _flip(tableau, passed)
        _pivot(tableau, leaving, tableau.candidates[passed], excess > 0)
    return 0, most_pivots


@inlined
def _fill_basis(tableau: Tableau) -> None:
    """Swap the slacks that are left for variables, where that is possible. No value changes.

    The caller can then step to the neighbouring vertices.
    """
    size = len(tableau.values) - len(tableau.basis)
    for leaving in range(len(tableau.basis)):
        count = _list_candidates(tableau, leaving, 1.0) if tableau.basis[leaving] >= size else 0
        if count:
            _pivot(tableau, leaving, tableau.candidates[_least(tableau, count)], False)


@inlined
def _add(target: Array, factor: float, source: Array) -> None:
    for j in range(len(target)):
        target[j] += factor * source[j]


@inlined
def _dot(a: Array, b: Array) -> float:
    product = 0.0
    for j in range(len(a)):
        product += a[j] * b[j]
    return product


@subroutine
def _combine(target: Array, factors: Array, rows: Array) -> None:
    """factors @ rows. Four rows at a time keep the target in registers for longer."""
    target[:] = 0
    rest = len(factors) % 4
    for i in range(rest):
        _add(target, factors[i], rows[i])
    for i in range(rest, len(factors), 4):
        a, b, c, d = factors[i], factors[i + 1], factors[i + 2], factors[i + 3]
        for j in range(len(target)):
            target[j] += (
                a * rows[i, j] + b * rows[i + 1, j] + c * rows[i + 2, j] + d * rows[i + 3, j]
            )


@subroutine
def _price(tableau: Tableau) -> None:
    for i in range(len(tableau.basis)):
        tableau.column[i] = tableau.costs[tableau.basis[i]]
    _combine(tableau.duals, tableau.column, tableau.inverse)
    _combine(tableau.reduced_costs, tableau.duals, tableau.matrix)
    for j in range(len(tableau.costs)):
        tableau.reduced_costs[j] = tableau.costs[j] - tableau.reduced_costs[j]


@inlined
def _place(tableau: Tableau) -> None:
    """Put each variable at its better bound, and solve the equations for the basic ones."""
    values, highs = tableau.values, tableau.highs
    for j in range(len(values)):
        values[j] = highs[j] if tableau.reduced_costs[j] < 0 and highs[j] < np.inf else 0
    for i in range(len(tableau.basis)):
        tableau.residual[i] = tableau.sums[i] - _dot(tableau.matrix[i], values)
    _absorb_residual(tableau)


@inlined
def _absorb_residual(tableau: Tableau) -> None:
    for i in range(len(tableau.basis)):
        tableau.values[tableau.basis[i]] += _dot(tableau.inverse[i], tableau.residual)


@inlined
def _leaving(tableau: Tableau) -> tuple[int, float]:
    """By the steepest edge: a place in the basis or −1, and how far its value is out of bounds."""
    chosen, chosen_excess, steepest = -1, 0.0, 0.0
    for i in range(len(tableau.basis)):
        value = tableau.values[tableau.basis[i]]
        excess = value - min(max(value, 0), tableau.highs[tableau.basis[i]])
        if abs(excess) > _TOLERANCE:
            steepness = excess * excess / _dot(tableau.inverse[i], tableau.inverse[i])
            if steepness > steepest:
                chosen, chosen_excess, steepest = i, excess, steepness
    return chosen, chosen_excess


@inlined
def _list_candidates(tableau: Tableau, leaving: int, excess: float) -> int:
    """The variables that lessen the excess by leaving their bounds. Return how many there are."""
    row, values = tableau.row, tableau.values
    _combine(row, tableau.inverse[leaving], tableau.matrix)
    for i in range(len(tableau.basis)):
        row[tableau.basis[i]] = 0
    sign, count = 1.0 if excess > 0 else -1.0, 0
    for j in range(len(row)):
        slope = -sign * row[j] if values[j] > 0 else sign * row[j]
        tableau.ratios[j] = abs(tableau.reduced_costs[j] / slope)
        tableau.candidates[np.uint64(count)] = j
        count += (slope > _LEAST_PIVOT) & (tableau.highs[j] > 0)
    return count


@inlined
def _pass_candidates(tableau: Tableau, count: int, excess: float) -> int:
    """How many, by rising ratio, can go to their other bounds and still leave some excess.

    Quickselect moves those to the front, and the next one after them.
    """
    candidates, ratios = tableau.candidates, tableau.ratios
    start, end = 0, count
    while start < end:
        # Mostly the least ratio ends the search at once.
        place = _least(tableau, count) if end - start == count else (start + end) // 2
        middle, candidates[place] = candidates[place], candidates[end - 1]
        split, removed = start, 0.0
        for k in range(start, end - 1):
            j = candidates[k]
            if ratios[j] < ratios[middle]:
                candidates[k], candidates[split] = candidates[split], j
                split += 1
                removed += abs(tableau.row[j]) * tableau.highs[j]
        candidates[end - 1], candidates[split] = candidates[split], middle
        if removed >= excess:
            end = split
            continue
        excess -= removed + abs(tableau.row[middle]) * tableau.highs[middle]
        if excess <= _TOLERANCE:
            return split
        start = split + 1
    return start


@inlined
def _least(tableau: Tableau, count: int) -> int:
    place, least = 0, np.inf
    for k in range(count):
        ratio = tableau.ratios[np.uint64(tableau.candidates[k])]
        if ratio < least:
            place, least = k, ratio
    return place


@inlined
def _flip(tableau: Tableau, count: int) -> None:
    """Move the first candidates to their other bounds."""
    if count:
        tableau.residual[:] = 0
        for k in range(count):
            j = tableau.candidates[k]
            change = -tableau.highs[j] if tableau.values[j] > 0 else tableau.highs[j]
            tableau.values[j] += change
            _add(tableau.residual, -change, tableau.matrix[:, j])
        _absorb_residual(tableau)


@inlined
def _pivot(tableau: Tableau, leaving: int, entering: int, is_too_high: bool) -> None:
    basis, inverse, column, values = tableau.basis, tableau.inverse, tableau.column, tableau.values
    left, pivot = basis[leaving], tableau.row[entering]
    tableau.row[left] = 1
    _add(tableau.reduced_costs, -tableau.reduced_costs[entering] / pivot, tableau.row)

    bound = tableau.highs[left] if is_too_high else 0.0
    step = (values[left] - bound) / pivot
    for i in range(len(basis)):
        tableau.residual[i] = tableau.matrix[i, entering]
    for i in range(len(basis)):
        column[i] = _dot(inverse[i], tableau.residual)
        values[basis[i]] -= step * column[i]
    values[left] = bound
    values[entering] += step

    for i in range(len(basis)):
        tableau.residual[i] = inverse[leaving, i] / pivot
    column[leaving] -= 1
    for i in range(len(basis)):
        _add(inverse[i], -column[i], tableau.residual)
    basis[leaving] = entering
