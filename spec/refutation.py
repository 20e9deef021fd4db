"""The numbers of Theorem 3.1's refuter."""

from fractions import Fraction
from math import ceil
from typing import Literal, TypeAlias

from halfspec.spec.arithmetic import Rational
from halfspec.spec.laws import at_most_heads

Answer: TypeAlias = Literal["typical", "exceptional"]

ACCURACY, CONFIDENCE = Fraction(1, 100), Fraction(1, 4)
"""The ε and δ that the refuter asks of its learner."""
HIGH_VALUE = Fraction(3, 4) - Fraction(1, 100)
THRESHOLD = Fraction(3, 8)


def subsample_size(m: int) -> int:
    """⌈m/100⌉."""
    return ceil(Fraction(m, 100))


def refuter_answer(error: Rational) -> Answer:
    return "exceptional" if error <= THRESHOLD else "typical"


def refuter_false_alarm(m: int) -> Fraction:
    """Pr[Bin(m − ⌈m/100⌉, 1/2) ≤ 3m/8]: the unseen clauses' labels are fair coins."""
    return at_most_heads(int(THRESHOLD * m), m - subsample_size(m), Fraction(1, 2))


def repetitions(n: int) -> int:
    """⌈n/2⌉ runs all miss with probability at most (1/4)^(n/2) = 2⁻ⁿ."""
    return max(1, ceil(Fraction(n, 2)))
