"""Section 3.4 of the lecture: DNF under the uniform distribution, by Winnow over short terms."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb
from typing import Annotated, Any, NamedTuple, TypeAlias

from annotated_types import Ge

from halfspec.spec.arithmetic import Real, ceil, ln, real
from halfspec.spec.claim import UnderTest, as_printed, claim, lecture, step
from halfspec.spec.claims import winnow_proof
from halfspec.spec.claims.common import RarityTest
from halfspec.spec.claims.dnf_proof import (
    Cutoff,
    Patterns,
    chance_of_a_difference,
    cutoff_is_as_stated,
    truncated,
)
from halfspec.spec.claims.pac import Adversary
from halfspec.spec.claims.quantified import AnyAssignment, Count, Positive, Probability
from halfspec.spec.claims.uniform import ErrorOracle
from halfspec.spec.concepts import Concept, Disjunction, Dnf
from halfspec.spec.distributions import Sample
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.lecture_bounds import dnf_sample_size, printed_term_length, term_count
from halfspec.spec.logarithms import log2
from halfspec.spec.models import OnlineLearner, online_mistakes
from halfspec.spec.quantifiers import Size, assume
from halfspec.spec.vectors import Vector, cube

Searcher: TypeAlias = Callable[[Any, Concept, int, int], Sample]
"""From a learner, a target, n and a bound: mistakes, until it is exact or past the bound."""


def disjoint_terms(s: int, length: int) -> Dnf:
    """s terms that share no variable, so they hold independently."""
    return Dnf(tuple(frozenset(range(i * length + 1, (i + 1) * length + 1)) for i in range(s)))


@claim("dnf.truncation", source=lecture("Fact 4"), prove=True, lemmas=[cutoff_is_as_stated])
def long_terms_matter_little(
    n: Positive, terms: Patterns, tau: Probability, cutoff: UnderTest[Cutoff]
) -> bool:
    """Dropping the terms longer than log(2s/τ) changes an s-term DNF on at most τ/2 of the cube.

    We read the logarithm as log₂. The proof's τ/2^s is a misprint for τ/(2s). Four disjoint terms
    of length 10 reach 0.9985 of the bound.
    """
    return chance_of_a_difference(n, terms, tau, 1, cutoff) <= tau / 2


@step("dnf.truncation")
def counted_difference_is_small(
    f: Dnf, n: Positive, tau: Probability, cutoff: Cutoff, error: ErrorOracle
) -> bool:
    """The cutoff is the stated one, and the oracle's exact count keeps the bound."""
    s = len(f.terms)
    longest = cutoff(s, tau)
    is_stated = 2**longest <= 2 * s / tau < 2 ** (longest + 1)
    return is_stated and error(truncated(f, longest), f, n) <= tau / 2


@claim(
    "winnow.mistakes",
    source=lecture("Section 3.4"),
    prove=True,
    invariants={winnow_proof.mistakes_of: winnow_proof.mistakes_are_paid_for},
    lemmas=winnow_proof.LEMMAS,
)
def winnow_errs_rarely(
    n: Positive,
    literals: AnyAssignment,
    occurs: Annotated[tuple[bool, ...], Size("n")],
    points: list[AnyAssignment],
    winnow: UnderTest[Callable[[int], OnlineLearner]],
    bound: UnderTest[Callable[[int, int], int]],
) -> bool:
    """Winnow learns a disjunction of k out of n variables with O(k log n) mistakes.

    The constants are ours: over N features, Littlestone's first version, with the threshold N,
    makes at most 2k⌈log₂ N⌉ + 1. Here the features are the 2n literals and the constant, and the
    target has those of n literals, one for each variable, that are marked as occurring.
    """
    target = Disjunction(frozenset(winnow_proof.marked(literals, occurs)))
    sequence = [(x, target(x)) for x in points]
    mistakes = winnow_proof.mistakes_of(winnow(n), sequence, literals, occurs)
    return mistakes <= bound(term_count(n, 1), len(target.literals))


@step("winnow.mistakes")
def winnow_survives_a_search(
    target: Disjunction,
    n: int,
    winnow: Callable[[int], OnlineLearner],
    bound: Callable[[int, int], int],
    searcher: Searcher,
) -> bool:
    """An adversary that searches for mistakes finds no more than the bound."""
    most = bound(term_count(n, 1), len(target.literals))
    return online_mistakes(winnow(n), searcher(winnow(n), target, n, most)) <= most


@step("winnow.mistakes")
def winnow_bound_is_as_stated(
    features: Annotated[int, Ge(2)], k: Count, bound: Callable[[int, int], int]
) -> bool:
    """The shipped bound is the stated one."""
    doublings = next(e for e in range(features) if 2**e >= features)
    return bound(features, k) == 2 * k * doublings + 1


@step("winnow.mistakes")
def winnow_follows_its_rule(
    n: int, sequence: Sample, winnow: Callable[[int], OnlineLearner]
) -> bool:
    """It says +1 if the features that hold weigh at least N. A wrong −1 doubles their weights, and
    a wrong +1 sets them to 0. The feature 0 is the constant."""
    learner, weights = winnow(n), dict.fromkeys(range(-n, n + 1), 1)
    for x, y in sequence:
        guess = 1 if sum(weights[i] for i in (0, *x)) >= len(weights) else -1
        if learner(x) != guess:
            return False
        learner = learner.update(x, y)
        if guess != y:
            weights |= {i: 2 * weights[i] if y == 1 else 0 for i in (0, *x)}
    return True


class OnlineRun(NamedTuple):
    """A classifier, after `partial_fit`."""

    mistakes: int
    predictions: list[int]
    labels_of_hypothesis: list[int]
    mistake_bound: int


@step("winnow.mistakes")
def classifier_is_the_online_learner(
    model: Callable[[], Any],
    state: OnlineLearner,
    sequence: Sample,
    points: Sequence[Vector],
    most: int,
    run: Callable[[Any, Sample], OnlineRun],
) -> bool:
    """The class that users import makes the same mistakes, ends with the same function, and states
    the same bound."""
    mistakes = online_mistakes(state, sequence)
    for x, y in sequence:
        state = state.update(x, y)
    found, labels = run(model, sequence), list(map(state, points))
    is_same_function = found.predictions == found.labels_of_hypothesis == labels
    return found.mistakes == mistakes and is_same_function and found.mistake_bound == most


@step("winnow.mistakes")
def winnow_survives_every_order(
    target: Disjunction,
    n: int,
    winnow: Callable[[int], OnlineLearner],
    bound: Callable[[int, int], int],
    adversary: Adversary,
) -> bool:
    """No order of the cube's points forces more mistakes than the bound."""
    most = bound(term_count(n, 1), len(target.literals))
    examples = [(x, target(x)) for x in cube(n)]
    return online_mistakes(winnow(n), adversary(winnow(n), examples, most)) <= most


@step("winnow.mistakes")
def no_bound_beats_the_optimum(
    targets: Sequence[Disjunction],
    n: int,
    bound: Callable[[int, int], int],
    optimum: Callable[[Sequence[Hypothesis], Sequence[Vector]], int],
) -> bool:
    """The bound is no less than the Littlestone dimension of the targets."""
    k = max(len(target.literals) for target in targets)
    return optimum(targets, list(cube(n))) <= bound(term_count(n, 1), k)


def length_covers_the_cutoff(s: int, n: int, epsilon: Fraction, r: Real) -> bool:
    """r ≥ log₂(200 s² r log₂ n / ε)."""
    return r >= log2(200 * s**2 * r * log2(n) / epsilon)


@claim("dnf.term-length", source=lecture("Section 3.4"), status="erratum", prove=True)
def printed_length_suffices(
    s: Positive,
    n: Annotated[int, Ge(2)],
    epsilon: Probability,
    length: UnderTest[Callable[[int, Fraction], Real]],
    least_ratio: int = 4,
) -> bool:
    """If s ≥ log₂ n and s/ε ≥ 4, then r = 10 log₂(s/ε) is at least log₂(200 s² r log₂ n / ε).

    The lecture asks only for s ≥ log n, and we read each of its logarithms as log₂. At s = 2, n = 4
    and ε = 3/4, r is 14.15 and needs to be 14.88.
    """
    assume(s >= log2(n) and s / epsilon >= least_ratio)
    return length_covers_the_cutoff(s, n, epsilon, length(s, epsilon))


@as_printed("dnf.term-length")
def length_suffices_as_printed(s: Positive, n: Annotated[int, Ge(2)], epsilon: Probability) -> bool:
    """If s ≥ log n, then r = 10 log(s/ε) is at least log(200 s² r log n / ε)."""
    assume(s >= log2(n))
    return length_covers_the_cutoff(s, n, epsilon, printed_term_length(s, epsilon))


@step("dnf.term-length")
def length_is_as_printed(
    s: Positive, doublings: Positive, length: Callable[[int, Fraction], Real]
) -> bool:
    """The shipped r is 10j where s/ε = 2^j. A longer one would pass every other check."""
    return length(s, Fraction(s, 2**doublings)) == 10 * doublings


@step("dnf.term-length")
def learner_keeps_the_printed_length(
    n: Positive, doublings: Positive, term_length: Callable[[int, int, Fraction, Fraction], int]
) -> bool:
    """The learner's r is at least the printed one, unless that is more than n."""
    r = term_length(n, 2, Fraction(2, 2**doublings), Fraction(1, 10))
    return min(n, 10 * doublings) <= r <= n


def uncoupled(s: int, length: int, m: int, error: ErrorOracle) -> Real:
    """The chance that one of m examples shows a dropped term, when all s are just too long."""
    f = disjoint_terms(s, length + 1)
    return 1 - real(1 - error(truncated(f, length), f, s * (length + 1))) ** m


@claim("dnf.coupling", source=lecture("Section 3.4"), prove=True, lemmas=[cutoff_is_as_stated])
def samples_coincide(
    n: Positive,
    terms: Patterns,
    m: Positive,
    cutoff: UnderTest[Cutoff],
    share: Fraction = Fraction(1, 100),
) -> bool:
    """With τ = ε/(100 s r log n), f and f′ label M = s r log n / ε uniform examples alike, with
    probability at least 99/100.

    That τ is 1/(100M), and the predicate says this for every whole M, whatever r and ε are. The
    printed M leaves out Fact 3's factor of ln(M/δ). So our learner takes τ = δ/M for the M that it
    really draws, and its r is never below what that needs.
    """
    return chance_of_a_difference(n, terms, share / m, m, cutoff) <= Fraction(1, 100)


@step("dnf.coupling")
def disjoint_terms_are_coupled(
    s: Positive,
    n: Annotated[int, Ge(2)],
    epsilon: Probability,
    cutoff: Cutoff,
    error: ErrorOracle,
    share: Fraction = Fraction(1, 100),
) -> bool:
    """The exact chance keeps the bound at the printed M, for s disjoint terms just too long."""
    m = ceil(s * printed_term_length(s, epsilon) * log2(n) / epsilon)
    return uncoupled(s, cutoff(s, share / m), m, error) <= Fraction(1, 100)


@step("dnf.coupling")
def learners_sample_is_coupled(
    s: Positive,
    n: Positive,
    epsilon: Probability,
    delta: Probability,
    term_length: Callable[[int, int, Fraction, Fraction], int],
    error: ErrorOracle,
) -> bool:
    """At the learner's own r and sample size, the labels differ with at most δ/2. And r is no
    longer than the printed one, unless Fact 4 needs it."""
    r = term_length(n, s, epsilon, delta)
    m = dnf_sample_size(n, s, r, epsilon, delta)
    longest = max(ceil(printed_term_length(s, epsilon)), ceil(log2(2 * s * m / delta)))
    is_coupled = r >= n or uncoupled(s, r, m, error) <= delta / 2
    return is_coupled and r <= longest


@claim("dnf.learner", source=lecture("Theorem 1"), prove=False)
def dnf_is_learnt(
    f: Dnf,
    n: int,
    r: int | None,
    epsilon: Probability,
    delta: Probability,
    learn: UnderTest[Callable[[Dnf, int, int | None, Fraction, Fraction], Any]],
    error: UnderTest[ErrorOracle],
    is_rare: RarityTest,
) -> bool:
    """For s ≥ log n, Winnow over the terms of length r = 10 log(s/ε) learns s-term DNF under the
    uniform distribution, in time n^O(log(s/ε)).

    The sample size is ours: it is Fact 3's, at ε/2 and δ/2. At each size that can be run, the
    theorem's r is n itself. So the checks also take a shorter r, with targets whose terms are that
    short.
    """
    return is_rare(lambda: error(learn(f, n, r, epsilon, delta), f, n) > epsilon, delta)


@step("dnf.learner")
def dnf_size_is_as_stated(
    n: Positive,
    s: Positive,
    r: Positive,
    epsilon: Probability,
    delta: Probability,
    sample_size: Callable[..., int],
) -> bool:
    """The sample size is Fact 3's at ε/2 and δ/2, for Winnow's bound over the short terms."""
    terms = sum(comb(n, length) * 2**length for length in range(r + 1))
    most = 2 * s * (terms - 1).bit_length() + 1
    stated = most + (most + 1) * ln(2 * (most + 1) / delta) * 2 / epsilon
    return sample_size(n, s, r, epsilon, delta) == ceil(stated)


@step("dnf.learner")
def expansion_is_quasipolynomial(
    s: Positive, epsilon: Probability, term_length: Callable[[int, int, Fraction, Fraction], int]
) -> bool:
    """At n = 2^s and δ = 1/50, r is at most 10 log₂(s/ε) + 1, so there are n^O(r) terms."""
    r = term_length(2**s, s, epsilon, Fraction(1, 50))
    return r <= printed_term_length(s, epsilon) + 1
