"""The sample sizes of the paper's learners, each with the reason for its constants.

An ERM's excess error is at most sup_h (Err_D(h) − Err_S(h)) + (Err_S(h*) − Err_D(h*)). One example
moves that by at most 2/m. So if its mean is at most c/√m, McDiarmid's inequality keeps it below
(c + √(2 ln(1/δ)))/√m, except with probability δ. We call c the class's capacity.
"""

from fractions import Fraction
from math import ceil as round_up

from halfspec.spec.arithmetic import Number, Rational, Real, Undecided, ceil, ln, probability, sqrt
from halfspec.spec.bounds import glued_sample_size, least_triangular_beta
from halfspec.spec.hypotheses import BinaryHalfspaces, HypothesisClass, Rankings
from halfspec.spec.vectors import domain_size

GROTHENDIECK = Fraction(1783, 1000)
"""An upper bound on Grothendieck's constant."""


def size_for_capacity(capacity: Real, epsilon: Number, delta: Number) -> int:
    """⌈(c + √(2 ln(1/δ)))² / ε²⌉."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil((capacity + sqrt(2 * ln(1 / delta))) ** 2 / epsilon**2)


def log_size(hypotheses: HypothesisClass) -> Real:
    """At least ln|H|. By Sauer's lemma, |H_{n,k}| ≤ (e·|C_{n,k}|/d)^d for d = n + 1.

    That needs |C_{n,k}| ≥ d. At k = 0 there is only the origin, with its two labels.
    """
    n = hypotheses.n
    if isinstance(hypotheses, Rankings):
        return n * ln(n)
    if isinstance(hypotheses, BinaryHalfspaces):
        return n * ln(2)
    if hypotheses.k == 0:
        return ln(2)
    return (n + 1) * (1 + ln(Fraction(domain_size(n, hypotheses.k), n + 1)))


def erm_sample_size(hypotheses: HypothesisClass, epsilon: Number, delta: Number) -> int:
    """O(n/ε²), from the smaller of two capacities.

    A finite class has √(ln|H|/2), by the maximal inequality. A class of VC dimension d has 56√d:
    Haussler's covers have ln N(r) ≤ d(2 + 2 ln 2 + 2 ln(1/r)), and c ≤ 24 ∫₀¹ √(ln N) by chaining.
    """
    finite, chained = sqrt(log_size(hypotheses) / 2), 56 * sqrt(hypotheses.n + 1)
    return size_for_capacity(min(finite, chained), epsilon, delta)


def realizable_sample_size(hypotheses: HypothesisClass, epsilon: Number, delta: Number) -> int:
    """⌈(ln|H| + ln(1/δ))/ε⌉, for a learner that returns a consistent member."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil((log_size(hypotheses) + ln(1 / delta)) / epsilon)


def regret_bound(n: int, beta: Rational | Real, rounds: int) -> Real:
    """2G√(τβ ln(2p) T), with G = 1/2 for the loss |ŷ − y|/2, p = 2n and τ = 2pβ."""
    return 2 * beta * sqrt(n * ln(4 * n) * rounds)


def matrix_capacity(n: int, beta: Rational | Real) -> Real:
    """Of the n × n matrices of max-norm 2β, for half the hinge loss, cut off at 1.

    They lie in 2β·K_G times the convex hull of the 2^2n sign matrices of rank one. The last term
    pays for a duality gap of β√(n/m).
    """
    return 2 * beta * GROTHENDIECK * sqrt(4 * n * ln(2)) + beta * sqrt(n) / 2


def matrix_dimension(n: int, beta: Rational | Real) -> int:
    """A d for which 8(d + ln(1/δ)) ≥ (c + √(2 ln(1/δ)))², for each solver of Theorem A.1.

    For the online one, c is the regret over √T, and Azuma's inequality stands for McDiarmid's.
    """
    d = beta**2 * n * max(13, ceil(ln(4 * n)))
    try:
        return ceil(d)
    except Undecided:  # For T₂ it is 13 exactly, which no precision shows. One more is safe.
        return ceil(d + Fraction(1, 2))


def matrix_sample_size(n: int, beta: Rational | Real, epsilon: Number, delta: Number) -> int:
    """Theorem A.1, for random rounding: ⌈8(β²n·max(13, ⌈ln 4n⌉) + ln(1/δ))/ε²⌉."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil(8 * (matrix_dimension(n, beta) + ln(1 / delta)) / epsilon**2)


def matrix_parts(hypotheses: HypothesisClass) -> int:
    """Games fill one matrix, C_{n,2} five, and C_{n,3} five for each slice and the remainder."""
    if isinstance(hypotheses, Rankings):
        return 1
    if hypotheses.k > 3:
        raise ValueError(f"Theorem 4.1 is for k up to 3, not {hypotheses.k}")
    slices = 2 * max(0, hypotheses.n - 2) if hypotheses.k == 3 else 0
    return 5 * (slices + 1)


def sparse_sample_size(
    hypotheses: HypothesisClass, epsilon: Number, delta: Number, holdout: Number = "1/5"
) -> int:
    """Theorem 4.1. Lemma A.4 gets 3ε/4 and δ/2, and the choice of a threshold gets the rest.

    A threshold is one of at most |C_{n,3}| + 1 hypotheses, and the best is no worse than a random
    one. The share `holdout` of the examples, rounded down, is kept for it.
    """
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    share, n = probability("holdout", holdout), hypotheses.n
    d = matrix_dimension(n, least_triangular_beta(n))
    training = glued_sample_size(8, matrix_parts(hypotheses), d, 3 * epsilon / 4, delta / 2)
    choosing = size_for_capacity(sqrt(ln(domain_size(n, 3) + 1) / 2), epsilon / 4, delta / 2)
    return round_up(max(training / (1 - share), choosing / share))


def boosting_rounds(failure: Fraction, delta: Number) -> int:
    """The least T with failure^T ≤ δ/2."""
    rounds = 1
    while failure**rounds > probability("delta", delta) / 2:
        rounds += 1
    return rounds


def validation_size(rounds: int, epsilon: Number, delta: Number) -> int:
    """⌈8 ln(2T/δ)/ε²⌉ examples tell a hypothesis from T others that are ε/2 worse.

    By Hoeffding's inequality for the difference of two losses, each of those ties or wins with
    probability at most δ/2T.
    """
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil(8 * ln(2 * rounds / delta) / epsilon**2)
