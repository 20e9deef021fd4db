"""A halfspace that is quick on the search's floats."""

from functools import cached_property
from operator import mul

from halfspec._audit.terms import Point
from halfspec.spec.linear import RealHalfspace
from halfspec.spec.vectors import Label


class QuickHalfspace(RealHalfspace):
    """Where rounding could matter, and on the exact points of a verdict, `spec` decides."""

    @cached_property
    def floats(self) -> list[float]:
        """The weights and the bias, scaled so that none is too large for a float."""
        numbers = (*self.weights, self.bias)
        largest = max(abs(t.numerator) // t.denominator for t in numbers) or 1
        return [float(t / largest) for t in numbers]

    def __call__(self, x: Point) -> Label:  # type: ignore[override]
        if type(x[0]) is float:
            terms = list(map(mul, self.floats, (*x, 1)))
            score = sum(terms)
            if abs(score) > 1e-12 * sum(map(abs, terms)) + 1e-290 * (1 + max(map(abs, x))):
                return 1 if score > 0 else -1
        return super().__call__(x)
