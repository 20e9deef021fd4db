"""A tree whose nodes are bounded by a semidefinite relaxation. It is made for quadratics.

A cubic term counts as its least until one of its variables is set.
"""

from dataclasses import dataclass
from math import ceil, gcd

import numpy as np

from halfspec.oracles._arrays import Array, sign_patterns
from halfspec.oracles._cube.cubic import SCALE, Cubic
from halfspec.oracles._cube.relaxation import Relaxation, RelaxedPoint
from halfspec.oracles._cube.split import Step

HEADROOM = 64
"""The weights must fit a `Cubic` so many times over, which leaves room for the multipliers."""
_MOST_TO_ENUMERATE = 9
_ROUNDS_AT_THE_ROOT = 10
_WORK_FOR_A_NODE = 300_000


@dataclass(frozen=True)
class _Subcube:
    signs: Array
    """For x_0..x_n, with 0 where the variable is free."""
    start: RelaxedPoint
    """The parent's relaxation."""
    start_variables: Array
    """Those that the parent's relaxation is over."""


@dataclass(frozen=True)
class SemidefiniteTree:
    cubic: Cubic
    gentle: Cubic
    """It is nowhere above the cubic, and is relaxed in its place."""
    is_exact: bool
    """Whether the cubic is the cost itself, so that a point may stand in for one that ties it."""
    root: Array
    floor: int

    @classmethod
    def of(cls, cubic: Cubic, gentle: Cubic, is_exact: bool) -> "SemidefiniteTree":
        start, floor = RelaxedPoint.scattered(cubic.n + 1), cubic.floor
        if cubic.n > _MOST_TO_ENUMERATE:
            matrix, rest = _split(gentle)
            relaxation = Relaxation(matrix, start)
            if (bound := relaxation.bound(_ROUNDS_AT_THE_ROOT)) is not None:
                floor = max(floor, ceil((rest + bound / 2) / SCALE))
            start = relaxation.solution
        signs = np.zeros(cubic.n + 1, dtype=np.int8)
        signs[0] = 1
        root = np.array([_Subcube(signs, start, np.arange(cubic.n + 1))])
        return cls(cubic, gentle, is_exact, root, floor)

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        most = _greatest_value_under(self.cubic, ceiling)
        stack, point, work = list(nodes), None, 0
        while stack and point is None and work < budget:
            node = stack.pop()
            work += _WORK_FOR_A_NODE + 100 * len(self.cubic.terms)
            if not node.signs.all():
                children, spent = self._children(node, most)
                stack += children
                work += spent
            elif self.cubic.given(node.signs).constant <= most:
                point = np.flatnonzero(node.signs > 0)[1:].tolist()
        return Step(point, np.array(stack, dtype=object), work)

    def _children(self, node: _Subcube, most: int) -> tuple[list[_Subcube], int]:
        """Those that may hold a value of at most `most`, the likeliest last, and the work."""
        cubic = self.cubic.given(node.signs)
        variables = np.append(0, np.flatnonzero(node.signs == 0))

        def child(
            places: Array | int, signs: Array | int, start: RelaxedPoint | None = None
        ) -> _Subcube:
            more = node.signs.copy()
            more[variables[places]] = signs
            if start is None:
                return _Subcube(more, node.start, node.start_variables)
            return _Subcube(more, start, variables)

        if SCALE * cubic.floor > most:
            return [], 0
        if cubic.n <= _MOST_TO_ENUMERATE:
            points = _points_up_to(cubic, most)
            if self.is_exact:  # Then the lowest is the only one that matters.
                points = points[-1:]
            return [child(np.arange(cubic.n + 1), x) for x in points], 0
        if self.is_exact and (harmless := _harmless_signs(cubic)).any():
            return [child(np.flatnonzero(harmless), harmless[harmless != 0])], 0

        gentle = cubic if self.gentle is self.cubic else self.gentle.given(node.signs)
        matrix, rest = _split(gentle)
        relaxation = Relaxation(matrix, node.start.given(node.signs[node.start_variables]))
        if relaxation.exceeds(2 * (most - rest)):
            return [], relaxation.work
        doubts = relaxation.doubts() + 4 * _mass_at_each_variable(gentle, gentle.terms[:, 0] > 0)
        place = 1 + int(doubts[1:].argmax())
        solution, likely = relaxation.solution, relaxation.leanings()[place]
        return [child(place, sign, solution) for sign in (-likely, likely)], relaxation.work


def _split(cubic: Cubic) -> tuple[Array, int]:
    """Q and a number, such that SCALE times the cubic is at least the number + xᵀQx / 2."""
    is_cubic = cubic.terms[:, 0] > 0
    _, j, k = cubic.terms[~is_cubic].T
    matrix = np.zeros((cubic.n + 1, cubic.n + 1), dtype=np.int64)
    matrix[j, k] = matrix[k, j] = cubic.coefficients[~is_cubic]
    return matrix, cubic.constant - int(np.abs(cubic.coefficients[is_cubic]).sum())


def _mass_at_each_variable(cubic: Cubic, chosen: Array) -> Array:
    """The absolute sum of the chosen terms that hold the variable."""
    return _sums_by_variable(cubic, np.abs(cubic.coefficients) * chosen)


def _sums_by_variable(cubic: Cubic, numbers: Array) -> Array:
    sums = np.zeros(cubic.n + 1, dtype=np.int64)
    np.add.at(sums, cubic.terms.ravel(), np.repeat(numbers, 3))
    sums[0] = 0
    return sums


def _harmless_signs(cubic: Cubic) -> Array:
    """Signs that some best point has, and 0 for the other variables."""
    is_linear = cubic.terms[:, 1] == 0
    slopes = _sums_by_variable(cubic, cubic.coefficients * is_linear)
    is_decided = np.abs(slopes) >= _mass_at_each_variable(cubic, ~is_linear)
    is_decided[0] = False
    signs = np.where(slopes > 0, -1, 1) * is_decided
    if not (is_linear.any() or cubic.terms[:, 0].any()):
        # As in Max-Cut, x and −x tie.
        signs[1 + _mass_at_each_variable(cubic, ~is_linear)[1:].argmax()] = 1
    return np.asarray(signs)


def _points_up_to(cubic: Cubic, most: int) -> Array:
    """The rows x_0..x_n at which SCALE times the cubic is at most `most`, the lowest last."""
    points = np.insert(sign_patterns(cubic.n), 0, 1, axis=1)
    i, j, k = cubic.terms.T
    values = cubic.constant + (points[:, i] * points[:, j] * points[:, k]) @ cubic.coefficients
    order = np.argsort(-values, kind="stable")
    return np.asarray(points[order[values[order] <= most]])


def _greatest_value_under(cubic: Cubic, ceiling: int) -> int:
    """Times SCALE. The values may be far apart, as when every degree in a graph is even."""
    first_flips = 2 * _sums_by_variable(cubic, cubic.coefficients)
    later_flips = 4 * cubic.coefficients[cubic.terms[:, 1] > 0]
    spacing = gcd(int(np.gcd.reduce(first_flips)), int(np.gcd.reduce(later_flips))) or 1
    at_all_ones = cubic.constant + int(cubic.coefficients.sum())
    most = SCALE * (ceiling - 1)
    return most - (most - at_all_ones) % spacing
