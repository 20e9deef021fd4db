"""What the claims about learners share: their statistical tests, and the types of their parts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias, TypeVar

from halfspec.spec.arithmetic import Rational, Real
from halfspec.spec.distributions import Distribution
from halfspec.spec.hypotheses import HypothesisClass
from halfspec.spec.models import Learner

_T = TypeVar("_T")

RarityTest: TypeAlias = Callable[[Callable[[], bool], Fraction], bool]
"""Whether "this event has at most this probability" survives a test."""
PacTest: TypeAlias = Callable[[Learner, Distribution, int, Rational, Fraction, Fraction], bool]
"""Whether Pr[Err(h) > OPT + ε] ≤ δ survives a test, given the learner, D, m, OPT, ε and δ."""
LawTest: TypeAlias = Callable[[Iterable[Hashable], Mapping[Hashable, Fraction]], bool]
"""Whether "these are independent draws from this law" survives a test."""
ErmOracle: TypeAlias = Callable[[HypothesisClass, Distribution], Fraction]
"""Err_D(H), the least error of any member."""


def is_close(computed: float, value: float | Rational | Real) -> bool:
    """For what is computed in floating point."""
    return abs(computed - float(value)) <= 1e-5


def repeated(experiment: Callable[[], _T]) -> Iterator[_T]:
    while True:
        yield experiment()


def uniform_over(outcomes: Iterable[Hashable]) -> dict[Hashable, Fraction]:
    listed = list(outcomes)
    return dict.fromkeys(listed, Fraction(1, len(listed)))
