"""What the claims about drawing examples range over, on the points e_1, …, e_n."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, TypeAlias

from annotated_types import MinLen

from halfspec.spec.chance import Weighted
from halfspec.spec.claims.quantified import Sign
from halfspec.spec.distributions import Example, Sample
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.quantifiers import Built, Size
from halfspec.spec.vectors import Label, Vector


@dataclass(frozen=True)
class Listed:
    """Any function of the points, by its labels."""

    labels: Sequence[Label]

    def __call__(self, x: Vector) -> Label:
        return self.labels[x[0] - 1]


def function(n: int, labels: Annotated[tuple[Sign, ...], Size("n")]) -> Listed:
    return Listed(labels)


AnyFunction: TypeAlias = Annotated[Listed, Built(function, "n")]


@dataclass(frozen=True)
class Tabled:
    """Any learner, by a table of its answers. Each sample has a number of its own, so a long enough
    table can give any answer to each sample of up to m examples."""

    n: int
    answers: Sequence[Hypothesis]

    def __call__(self, sample: Sample) -> Hypothesis:
        digits = (2 * x[0] - (y > 0) for x, y in sample)
        number = sum(digit * (2 * self.n + 1) ** place for place, digit in enumerate(digits))
        return self.answers[number if 0 <= number < len(self.answers) else 0]


def learner(n: int, answers: Annotated[tuple[AnyFunction, ...], MinLen(1)]) -> Tabled:
    return Tabled(n, answers)


AnyLearner: TypeAlias = Annotated[Tabled, Built(learner, "n")]


def labelled(target: Hypothesis, masses: Sequence[Fraction]) -> Weighted[Example]:
    """The law of an example, whose point has these masses and whose label is the target's."""
    return [(((i,), target((i,))), mass) for i, mass in enumerate(masses, 1)]


def error(h: Hypothesis, law: Weighted[Example]) -> Fraction:
    return Fraction(sum(mass for (x, y), mass in law if h(x) != y))
