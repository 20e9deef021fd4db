"""The sample sizes and the explicit constants behind the sources' O(·)."""

from fractions import Fraction

from halfspec.spec.arithmetic import Number, Rational, Real, ceil, ln, pi, probability, real, sin


def occam_sample_size(class_size: int, epsilon: Number, delta: Number) -> int:
    """Fact 2: ⌈(ln|C| + ln(1/δ)) / ε⌉."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil((ln(class_size) + ln(1 / delta)) / real(epsilon))


def table_sample_size(points: int, epsilon: Number, delta: Number) -> int:
    """⌈2(|X| ln 2 + ln(2/δ)) / ε²⌉, for an ERM over all 2^|X| functions on a domain X.

    By Hoeffding's inequality and a union bound, every function's training error is then within
    ε/2 of its true error, except with probability δ.
    """
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil(2 * (points * ln(2) + ln(2 / delta)) / epsilon**2)


def unrounded_streak(mistake_bound: int, epsilon: Number, delta: Number) -> Real:
    """ln((M + 1)/δ) / ε."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ln((mistake_bound + 1) / delta) / real(epsilon)


def streak_length(mistake_bound: int, epsilon: Number, delta: Number) -> int:
    """Fact 3: the ⌈ln((M + 1)/δ) / ε⌉ examples in a row that a hypothesis must get right."""
    return ceil(unrounded_streak(mistake_bound, epsilon, delta))


def online_sample_size(mistake_bound: int, epsilon: Number, delta: Number) -> int:
    """Fact 3: ⌈M + (M + 1)·ln((M + 1)/δ) / ε⌉, for M mistakes and the streaks around them."""
    streak = unrounded_streak(mistake_bound, epsilon, delta)
    return ceil(mistake_bound + (mistake_bound + 1) * streak)


def glued_sample_size(c: Rational, k: int, d: Rational, epsilon: Number, delta: Number) -> int:
    """Lemma A.4: ⌈2Ck(d + ln(2k/δ)) / ε²⌉."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil(2 * c * k * (d + ln(2 * k / delta)) / epsilon**2)


def least_triangular_beta(n: int) -> Real:
    """β(T_n) = (1/2n) Σ_j 1 / sin((2j − 1)π / 2n)."""
    terms = (1 / sin((2 * j - 1) * pi / (2 * n)) for j in range(1, n + 1))
    return sum(terms, real(0)) / (2 * n)


def triangular_beta(n: int) -> Fraction:
    """(1 + ⌈log₂ n⌉) / 2, which a rational decomposition of T_n attains."""
    return Fraction(1 + (n - 1).bit_length(), 2)


def staircase_beta(n: int) -> Fraction:
    """What an n × n staircase inherits from T_{n+1}."""
    return triangular_beta(n + 1)


def realization_beta(n: int, r: int) -> Fraction:
    """Lemma A.3's β for A_n^r: 3/2 where the matrix is diagonal, and a staircase's elsewhere."""
    return Fraction(3, 2) if abs(r) == 1 else staircase_beta(n)
