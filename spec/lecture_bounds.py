"""The mistake bounds and sample sizes of the lecture's learners, with reasons for the constants."""

from fractions import Fraction
from math import ceil as round_up

from halfspec.spec.arithmetic import Number, Rational, Real, ceil, ln, probability, sqrt
from halfspec.spec.bounds import online_sample_size
from halfspec.spec.logarithms import ceil_log2, log2
from halfspec.spec.vectors import domain_size


def term_count(n: int, term_length: int) -> int:
    """The terms of at most this length, with the empty one. They are the points of C_{n,r}."""
    return domain_size(n, term_length)


def winnow_mistake_bound(features: int, k: int) -> int:
    """2k⌈log₂ N⌉ + 1, for a disjunction of k out of N features, at the threshold N.

    Each promotion doubles a weight of the target's that is below N, and adds less than N to the
    total. Each elimination takes at least N from the total, which starts at N.
    """
    return 2 * k * ceil_log2(features) + 1


def list_mistake_bound(terms: int, rules: int) -> int:
    """2NL, for a list of L rules over N terms, where the default counts as a rule.

    The target's i-th rule never falls past level i, so none of the 2N rules falls more than L
    times. Each mistake makes one fall.
    """
    return 2 * terms * rules


def tree_rank(size: int) -> int:
    """⌊log₂ s⌋, since a tree of rank r has at least 2^r leaves."""
    return size.bit_length() - 1


def tree_mistake_bound(n: int, size: int) -> int:
    """A tree of s leaves is a list of s rules, with terms no longer than its rank (Blum)."""
    return list_mistake_bound(term_count(n, tree_rank(size)), size)


def ellipsoid_mistake_bound(features: int, norm: Rational | Real | None = None) -> int:
    """⌈2N(N + 1) ln(1 + R√N)⌉, if weights of length R give y⟨w, x⟩ ≥ 1 on N features ±1.

    All weights within 1/√N of those are right too, and each mistake divides the ellipsoid's volume
    by e^(1/2(N + 1)). By Cramer's rule and Hadamard's, R = N^((N + 1)/2) covers every halfspace.
    """
    length = sqrt(features) ** (features + 1) if norm is None else norm
    return ceil(2 * features * (features + 1) * ln(1 + length * sqrt(features)))


def positives_needed(n: int, delta: Fraction) -> int:
    """The least k with n/2^(k − 1) ≤ δ."""
    return 1 + ceil_log2(n / delta)


def conjunction_sample_size(n: int, epsilon: Number, delta: Number) -> int:
    """Section 3.3: the larger of 8 ln(4/δ)/ε² and 4·max(2k, 8 ln(4/δ))/ε, for k = ⌈log₂(8n/δ)⌉.

    The first puts the estimate within ε/4, except with δ/2 (Hoeffding). The second then brings k
    positive examples, except with δ/4 (Chernoff). A bogus variable survives those with δ/4.
    """
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    tail = ceil(8 * ln(4 / delta))
    positives = max(2 * positives_needed(n, delta / 4), tail)
    return max(ceil(8 * ln(4 / delta) / epsilon**2), round_up(4 * positives / epsilon))


def truncation_length(s: int, tau: Fraction) -> int:
    """Fact 4: ⌊log₂(2s/τ)⌋."""
    return int(2 * s / tau).bit_length() - 1


def printed_term_length(s: int, epsilon: Fraction) -> Real:
    """r = 10 log₂(s/ε)."""
    return 10 * log2(s / epsilon)


def dnf_sample_size(n: int, s: int, term_length: int, epsilon: Number, delta: Number) -> int:
    """Fact 3 for Winnow over the short terms, at ε/2 and δ/2. The rest pays for the long terms."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    mistakes = winnow_mistake_bound(term_count(n, term_length), s)
    return online_sample_size(mistakes, epsilon / 2, delta / 2)


def coupled_term_length(n: int, s: int, epsilon: Fraction, delta: Fraction) -> int:
    """The least r at which Fact 4 gives τ ≤ δ/M, for the M examples that Winnow then needs."""
    for r in range(1, n):
        if r >= truncation_length(s, delta / dnf_sample_size(n, s, r, epsilon, delta)):
            return r
    return n


def dnf_term_length(n: int, s: int, epsilon: Number, delta: Number) -> int:
    """Theorem 1's r: the printed one, or more where the coupling needs it, and at most n."""
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    printed = ceil_log2((s / epsilon) ** 10)
    return n if printed >= n else max(printed, coupled_term_length(n, s, epsilon, delta))


def fourier_degree(n: int, epsilon: Number) -> int:
    """⌈86/ε²⌉, above which two halfspaces' intersection has Fourier weight at most ε/2.

    For whole d, a halfspace's noise sensitivity at the rate 1/d is at most 1/√d. That comes from
    Peres's argument, which splits the variables into d random parts, and not from his headline
    bound for every rate, whose constant is larger. So the intersection's weight from degree d on
    is at most 4/((1 − e⁻²)√d).
    """
    return min(n, round_up(86 / probability("epsilon", epsilon) ** 2))


def low_degree_sample_size(coefficients: int, epsilon: Number, delta: Number) -> int:
    """⌈2N(1 + √(2 ln(1/δ)))²/ε⌉ examples estimate N coefficients to a squared distance of ε/2.

    The distance has a mean of at most √(N/m), and one example moves it by at most 2√N/m, so
    McDiarmid's inequality applies.
    """
    epsilon, delta = probability("epsilon", epsilon), probability("delta", delta)
    return ceil(2 * coefficients * (1 + sqrt(2 * ln(1 / delta))) ** 2 / epsilon)
