"""Samples, finite distributions with rational masses, and Err."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.vectors import Label, Vector, vector

Example: TypeAlias = tuple[Vector, Label]
Sample: TypeAlias = Sequence[Example]
Examples: TypeAlias = Iterable[Example] | Mapping[Example, Rational]
"""A sample, where each example counts once, or a weight for each example."""


def weighted(examples: Examples) -> dict[Example, Rational]:
    """The total weight of each distinct example, leaving out those of weight 0."""
    pairs = examples.items() if isinstance(examples, Mapping) else ((e, 1) for e in examples)
    totals: dict[Example, Rational] = {}
    for (x, y), given in pairs:
        weight = rational(given)
        if y not in (1, -1):
            raise ValueError(f"the label of {list(x)} is {y!r}, not +1 or -1")
        if weight < 0:
            raise ValueError(f"the weight of {list(x)} is negative")
        example = (vector(x), int(y))
        totals[example] = totals.get(example, 0) + weight
    return {example: weight for example, weight in totals.items() if weight}


class Distribution(Mapping[Example, Fraction]):
    """The mass of each example, in proportion to the given weights or counts."""

    def __init__(self, examples: Examples) -> None:
        weights = weighted(examples)
        if not weights:
            raise ValueError("a distribution needs an example of positive weight")
        total = sum(weights.values())
        self._masses = {example: Fraction(w, total) for example, w in weights.items()}

    @classmethod
    def labelled_by(cls, target: Hypothesis, points: Mapping[Vector, Rational]) -> "Distribution":
        """Draw x by its weight, and give it the label target(x)."""
        return cls({(x, target(x)): weight for x, weight in points.items()})

    def probability(self, event: Callable[[Vector], bool]) -> Fraction:
        return sum((p for (x, _), p in self.items() if event(x)), Fraction(0))

    def given(self, event: Callable[[Vector], bool]) -> "Distribution":
        return Distribution({(x, y): p for (x, y), p in self.items() if event(x)})

    def __getitem__(self, example: Example) -> Fraction:
        return self._masses[example]

    def __iter__(self) -> Iterator[Example]:
        return iter(self._masses)

    def __len__(self) -> int:
        return len(self._masses)

    def __repr__(self) -> str:
        return f"Distribution({self._masses})"


def mistakes(h: Hypothesis, weights: Mapping[Example, Rational]) -> Rational:
    """The weight of the examples that h labels wrongly."""
    return sum(weight for (x, y), weight in weights.items() if h(x) != y)


def err(h: Hypothesis, distribution: Distribution) -> Fraction:
    """Err_D(h) = Pr[h(x) ≠ y]. For Err_S, pass Distribution(S)."""
    return Fraction(mistakes(h, distribution))


def least_err(hypotheses: Iterable[Hypothesis], distribution: Distribution) -> Fraction:
    """Err_D(H) for a finite class, by trying every member."""
    return min(err(h, distribution) for h in hypotheses)
