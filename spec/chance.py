"""The probability of an event on independent draws, and the reasons why it is small.

Python adds it up exactly, over every sample. A proof bounds it for every size, from the reasons.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Annotated, Any, TypeAlias, TypeVar

from annotated_types import Gt, MinLen

from halfspec.spec.arithmetic import Rational, Real, exp
from halfspec.spec.quantifiers import Built, Excluded, Size

__all__ = [
    "Few",
    "Masses",
    "Part",
    "TooManySamples",
    "Tracking",
    "probability",
    "restricted",
    "weight",
]

_T = TypeVar("_T")
Weighted: TypeAlias = Sequence[tuple[_T, Rational]]
"""Outcomes, each with a weight. One is drawn with a probability in proportion to its weight."""
Event: TypeAlias = Callable[[list[Any]], bool]
Potential: TypeAlias = Callable[[Any, int], Rational | Real]
"""From the draws so far and the number left, a bound on the chance that the event will happen."""

MOST_DRAWS = 1000
"""In all the samples together, so that a test does not wait for a sum that is out of reach."""


class TooManySamples(Excluded):
    """There are too many to list. A test leaves such a case out."""


@dataclass(frozen=True)
class Tracking:
    """A potential of a state in place of the draws. `step` takes the state and one more draw."""

    start: Any
    step: Callable[[Any, Any], Any]
    potential: Potential


@dataclass(frozen=True)
class Few:
    """Chernoff's potential, which reaches 1 if at most so many draws pass a test.

    Each must pass with probability at least p. For m draws, and any t ≥ 0, the potential starts at
    exp(t·most − (t − t²/2)·p·m). That is least at t = 1 − most/(p·m).
    """

    test: Callable[[Any], bool]
    p: Rational
    most: Rational
    t: Fraction

    def __call__(self, drawn: list[Any], left: int) -> Real:
        rate = self.t - self.t * self.t / 2
        assert exp(-self.t) <= 1 - rate
        assert exp(-rate * self.p) >= 1 - rate * self.p
        passed = sum(1 for outcome in drawn if self.test(outcome))
        return exp(self.t * (self.most - passed) - rate * self.p * left)


@dataclass(frozen=True)
class Part:
    """An event on the draws that fall inside a part, whose probability is at most the bound."""

    inside: Callable[[Any], bool]
    event: Event
    bound: Rational

    def keeps_its_bound(self, law: Weighted[Any], m: int) -> bool:
        """On any number of draws from the part alone, up to m."""
        if weight(self.inside, law) == 0:
            return self.bound >= (1 if self.event([]) else 0)
        within = restricted(law, self.inside)
        return all(probability(self.event, within, j) <= self.bound for j in range(m + 1))


def probability(
    event: Event,
    law: Weighted[Any],
    m: int,
    *,
    because: Sequence[Potential | Part] | Tracking = (),
    each_at_most: Rational | Real | None = None,
    steps: Event | None = None,
    most_draws: int = MOST_DRAWS,
) -> Fraction:
    """The chance that the event is true of a list of m independent draws from the law.

    Args:
        event: A function of that list.
        law: Pairs of an outcome and its weight. No weight is negative, and some is positive.
        m: The number of draws.
        because: For a proof. The event happens only if one of these potentials reaches 1, or the
            event of one of these parts happens.
        each_at_most: For a proof. A bound on each reason's chance, which is easier to add up.
        steps: For a proof. What holds of a sample on which none does, on the way to `not event`.
        most_draws: It raises `TooManySamples` if all the samples together have more draws.
    """
    possible = [(outcome, w) for outcome, w in law if w != 0]
    if not possible or any(w < 0 for _, w in possible):
        raise ValueError("a law needs a positive weight, and no negative one")
    if m < 0:
        raise ValueError(f"the number of draws cannot be {m}")
    if m > most_draws or m * len(possible) ** m > most_draws:
        raise TooManySamples(f"the samples have more than most_draws={most_draws} draws in all")
    happened = sum(
        prod(w for _, w in sample)
        for sample in product(possible, repeat=m)
        if event([outcome for outcome, _ in sample])
    )
    return Fraction(happened, sum(w for _, w in possible) ** m)


def weight(test: Callable[[_T], bool], law: Weighted[_T]) -> Fraction:
    """That of the outcomes that pass the test."""
    return Fraction(sum(w for outcome, w in law if test(outcome)))


def restricted(law: Weighted[_T], inside: Callable[[_T], bool]) -> Weighted[_T]:
    """The law of a draw, given that it falls inside."""
    return [(outcome, w if inside(outcome) else 0) for outcome, w in law]


def in_proportion(
    n: int, weights: Annotated[list[Annotated[Fraction, Gt(0)]], Size("n"), MinLen(1)]
) -> list[Fraction]:
    total = sum(weights)
    return [w / total for w in weights]


Masses: TypeAlias = Annotated[list[Fraction], Built(in_proportion, "n")]
"""Any n positive numbers that add up to 1."""
