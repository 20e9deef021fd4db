"""Learners whose hypothesis is the sign of a polynomial."""

import numpy as np

from halfspec.impl._ellipsoid import Ellipsoid, as_polynomial
from halfspec.impl._features import Array, batches, check_monomials_fit, monomials, parities
from halfspec.impl.learners._cube import CubeClassifier, OnlineClassifier, State, whole
from halfspec.spec.arithmetic import Number, Rational, rational
from halfspec.spec.concepts import PolynomialThreshold
from halfspec.spec.degree import dnf_degree, intersection_degree, monomial_count
from halfspec.spec.lecture_bounds import (
    ellipsoid_mistake_bound,
    fourier_degree,
    low_degree_sample_size,
)


class PolynomialLearner(OnlineClassifier):
    """The ellipsoid method over monomials, for `hypotheses` "dnf" or "intersection" of this size.

    By default the degree is one that is proved to be enough for the class. With `degree`, the
    guarantee is for the targets of that PTF degree. `norm` narrows it to those with a polynomial
    p whose coefficients have that Euclidean length, where f·p ≥ 1.
    """

    def __init__(
        self,
        hypotheses: str = "dnf",
        size: int = 2,
        degree: int | None = None,
        norm: Number | None = None,
        epsilon: Number = 0.1,
        delta: Number = 0.1,
    ) -> None:
        self.hypotheses, self.size, self.degree, self.norm = hypotheses, size, degree, norm
        self.epsilon, self.delta = epsilon, delta

    def mistake_bound(self, n: int) -> int:
        return ellipsoid_mistake_bound(monomial_count(n, self._degree(n)), self._norm(n))

    def _degree(self, n: int) -> int:
        if self.degree is not None:
            degree = whole("degree", self.degree)
        elif self.hypotheses in ("dnf", "intersection"):
            enough = dnf_degree if self.hypotheses == "dnf" else intersection_degree
            degree = enough(n, whole("size", self.size))
        else:
            raise ValueError(f"the class must be dnf or intersection, not {self.hypotheses!r}")
        check_monomials_fit(n, degree, matrices=4)
        return degree

    def _norm(self, n: int) -> Rational | None:
        """By Parseval, it is at most the largest |p(x)|."""
        if self.norm is not None:
            if rational(self.norm) < 1:
                raise ValueError(f"norm must be at least 1, not {self.norm}")
            return rational(self.norm)
        degree, size = self._degree(n), self.size
        if degree >= n:
            return 1  # f itself.
        if self.degree is None and self.hypotheses == "dnf" and degree == size:
            return int(2 * n**size)  # 1 − 2∏(a term's number of false literals).
        is_junta = self.degree is None and self.hypotheses == "intersection" and degree == 2 * size
        return 1 if is_junta else None

    def _start(self, n: int) -> State:
        return Ellipsoid(n, self._degree(n))


class LowDegreeLearner(CubeClassifier):
    """Linial, Mansour and Nisan: the sign of the estimated Fourier expansion, up to a degree.

    Under the uniform distribution it learns each f whose Fourier weight above the degree is at
    most ε/2. The default is enough for two halfspaces, of weight `size` if that is given.
    """

    def __init__(
        self, size: int | None = None, degree: int | None = None, epsilon: Number = 0.1
    ) -> None:
        self.size, self.degree, self.epsilon = size, degree, epsilon

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        self._check_built_for(epsilon=epsilon)
        return low_degree_sample_size(monomial_count(n, self._degree(n)), self.epsilon, delta)

    @property
    def hypothesis_(self) -> PolynomialThreshold:
        """Its coefficients are the estimates, times the number of examples."""
        return as_polynomial(self.monomials_, self.sums_)

    def _degree(self, n: int) -> int:
        if self.degree is not None:
            degree = whole("degree", self.degree, least=0)
        else:
            relevant = n if self.size is None else 2 * whole("size", self.size)
            degree = min(relevant, fourier_degree(n, self.epsilon))
        check_monomials_fit(n, degree)
        return degree

    def _learn(self, points: Array, y: Array) -> None:
        features = self.monomials_ = monomials(points.shape[1], self._degree(points.shape[1]))
        self.sums_: Array = np.zeros(len(features))
        for part in batches(len(y), features):
            self.sums_ += parities(features, points[part]) @ y[part]

    def _label(self, points: Array) -> Array:
        parts = batches(len(points), self.monomials_)
        values = [self.sums_ @ parities(self.monomials_, points[part]) for part in parts]
        return np.where(np.concatenate(values) >= 0, 1, -1)
