"""Signs of polynomials over the cube, of degree up to `size`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import CubeClass
from halfspec._audit.terms import Json, Point, Turn, field_of, linear_sum
from halfspec._core.codec import to_json
from halfspec.spec.concept_classes import PolynomialThresholds
from halfspec.spec.concepts import PolynomialThreshold

_MOST_DEGREE = 16


@audit_class("ptf")
class Polynomials(CubeClass):
    file_version = 3
    defaults_to_table = False

    def __init__(self, n: int, size: int = 2) -> None:
        super().__init__(n, size, _MOST_DEGREE)
        self.members = PolynomialThresholds(n, self.size)
        self.dimension = sum(comb(n, r) for r in range(self.size + 1))

    def __str__(self) -> str:
        return f"polynomial thresholds of degree up to {self.size} over {self.n} variables"

    def member(self, turn: Turn) -> PolynomialThreshold:
        """One parity, a vote among a few, or many with small or doubling coefficients."""
        rng, degree = turn.rng, min(self.n, self.some_size(turn))
        variables = [abs(i) for i in self.literals(turn)]
        pool = variables[: rng.choice((degree + 1, 2 * degree + 1, self.n))]
        coefficients = {tuple(sorted(variables[:degree])): rng.choice((1, -1))}
        for j in range(turn.pick([0, 2, 6, 16])):
            monomial = tuple(sorted(rng.sample(pool, rng.choice((degree, rng.randint(0, degree))))))
            size = (1, rng.randint(1, 5), 2**j)[turn.number // 4 % 3]
            coefficients.setdefault(monomial, rng.choice((size, -size)))
        return PolynomialThreshold(tuple(coefficients.items()))

    def simpler(self, h: PolynomialThreshold) -> Iterator[PolynomialThreshold]:
        for j in range(len(h.coefficients)):
            yield PolynomialThreshold(h.coefficients[:j] + h.coefficients[j + 1 :])

    def dump(self, h: PolynomialThreshold) -> Json:
        return {"polynomial": to_json(h.coefficients)}

    def load(self, fields: Json) -> PolynomialThreshold:
        kind = tuple[tuple[tuple[int, ...], Fraction], ...]
        return PolynomialThreshold(field_of(fields, "polynomial", kind))

    def describe(self, h: PolynomialThreshold, points: Sequence[Point]) -> str:
        terms = [(c, " ".join(f"x{i}" for i in monomial)) for monomial, c in h.coefficients]
        return f"{linear_sum(terms)} >= 0"
