"""What the claims about learners share: their statistical tests, and the reading of a formula."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias, TypeVar

from halfspec.spec.arithmetic import Rational, Real, at_most, real
from halfspec.spec.distributions import Distribution
from halfspec.spec.models import Learner

_T = TypeVar("_T")

RarityTest: TypeAlias = Callable[[Callable[[], bool], Fraction], bool]
"""Whether "this event has at most this probability" survives a test."""
PacTest: TypeAlias = Callable[[Learner, Distribution, int, Rational, Fraction, Fraction], bool]
"""Whether Pr[Err(h) > OPT + ε] ≤ δ survives a test, given the learner, D, m, OPT, ε and δ."""
LawTest: TypeAlias = Callable[[Iterable[Hashable], Mapping[Hashable, Fraction]], bool]
"""Whether "these are independent draws from this law" survives a test."""

_WIDTH = Fraction(1, 10**60)
"""Two intervals around one number differ by less than this share of it."""


def rounds_up(m: int, value: Rational | Real) -> bool:
    """m = ⌈value⌉, for a positive value, as far as intervals can tell."""
    return at_most(real(value) * real(1 - _WIDTH), m) and at_most(
        m - 1, real(value) * real(1 + _WIDTH)
    )


def is_close(computed: float, value: Rational | Real, error: Fraction = Fraction(1, 10**5)) -> bool:
    """For what is computed in floating point."""
    return at_most(abs(real(Fraction(computed)) - real(value)), error)


def repeated(experiment: Callable[[], _T]) -> Iterator[_T]:
    while True:
        yield experiment()


def uniform_over(outcomes: Iterable[Hashable]) -> dict[Hashable, Fraction]:
    listed = list(outcomes)
    return dict.fromkeys(listed, Fraction(1, len(listed)))
