"""The PTF degree of a truth table. HiGHS proposes each certificate, and whole numbers decide."""

from itertools import count

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._degree.simplex import Cancellation, Separator, Simplex, reduced
from halfspec.oracles._errors import OracleError, TooLargeError
from halfspec.oracles._truth_tables import characters, values
from halfspec.spec.concepts import Monomial
from halfspec.spec.degree import monomial_count, monomials

MOST_MONOMIALS = 1024
_MOST_MONOMIALS_WITHOUT_FLOATS = 200
_FIRST_POINTS = 1024
_TOLERANCE = 1e-9


def table_degree(table: Array) -> tuple[int, dict[Monomial, int], dict[int, int]]:
    """The degree, a polynomial, and the masses of a dual witness by the number of the point."""
    n = len(table).bit_length() - 1
    dual: dict[int, int] = {}
    for degree in count():
        if (size := monomial_count(n, degree)) > MOST_MONOMIALS:
            raise TooLargeError(
                f"its degree is at least {degree}, and that degree has {size:,} monomials on "
                f"{n} variables, past the limit of {MOST_MONOMIALS:,}"
            )
        listed = list(monomials(n, degree))
        outcome = _Program(table, np.array([sum(1 << (i - 1) for i in s) for s in listed])).solve()
        if isinstance(outcome, Separator):
            return degree, dict(zip(listed, outcome.values, strict=True)), dual
        dual = outcome.values
    raise AssertionError


class _Program:
    def __init__(self, table: Array, sets: Array) -> None:
        self._table, self._sets = table, sets

    def solve(self) -> Separator | Cancellation:
        size = len(self._table)
        points = np.random.default_rng(0).permutation(size)[:_FIRST_POINTS]
        while True:
            margin, weights, masses = self._widest_margin(points)
            if margin < _TOLERANCE:
                return self._exact_masses(points[masses > _TOLERANCE]) or self._without_floats()
            margins = self._margins(weights)
            wrong = np.setdiff1d(np.flatnonzero(margins < margin / 100), points)
            if not len(wrong):
                return self._whole_weights(weights) or self._without_floats()
            points = np.append(points, wrong[np.argsort(margins[wrong])[: _FIRST_POINTS // 2]])

    def _signed(self, points: Array) -> Array:
        return np.asarray(characters(self._sets, points) * self._table[points])

    def _margins(self, weights: Array) -> Array:
        coefficients = np.zeros(len(self._table), dtype=weights.dtype)
        coefficients[self._sets] = weights
        return np.asarray(self._table * values(coefficients))

    def _widest_margin(self, points: Array) -> tuple[float, Array, Array]:
        from scipy.optimize import linprog

        # Products of bits are mostly 0, so the program is several times quicker than with χ_S.
        size, products = len(self._sets), (self._sets & ~points[:, None]) == 0
        solution = linprog(
            np.r_[np.zeros(size), -1],
            A_ub=np.c_[-self._table[points, None] * products, np.ones(len(points))],
            b_ub=np.zeros(len(points)),
            bounds=[(-1, 1)] * size + [(None, None)],
            method="highs-ipm",
            options={"presolve": False},
        )
        if not solution.success:
            return 0, np.zeros(size), np.zeros(len(points))
        is_subset = (self._sets[:, None] & ~self._sets) == 0
        weights = is_subset @ (solution.x[:-1] / 2.0 ** np.bitwise_count(self._sets))
        return -solution.fun, weights, -solution.ineqlin.marginals

    def _whole_weights(self, weights: Array) -> Separator | None:
        for bits in range(53 - len(weights).bit_length()):
            whole = np.round(weights / np.abs(weights).max() * 2**bits)
            if self._margins(whole).min() > 0:
                return Separator(reduced(whole))
        return None

    def _exact_masses(self, support: Array) -> Cancellation | None:
        """At a vertex of the dual program, the support has one linear dependence."""
        from flint import fmpz_mat

        kernel, dimension = fmpz_mat(self._signed(support).tolist()).nullspace()
        masses = reduced(int(kernel[row, 0]) for row in range(len(support)))
        if not dimension or min(masses) < 0 < max(masses):
            return None
        return Cancellation({j: abs(m) for j, m in zip(support.tolist(), masses, strict=True) if m})

    def _without_floats(self) -> Separator | Cancellation:
        if len(self._sets) > _MOST_MONOMIALS_WITHOUT_FLOATS:
            raise OracleError("the linear program's answer could not be made exact")
        simplex = Simplex(len(self._sets))
        simplex.add(self._signed(np.arange(len(self._table))).T.tolist())
        return simplex.solve()
