"""Sections 3.1 and 3.3 of the lecture: the uniform distribution, and conjunctions under it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import ceil, comb
from typing import Any, TypeAlias

from halfspec.spec import arithmetic
from halfspec.spec.arithmetic import ln
from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.concepts import Concept
from halfspec.spec.distributions import Example, Sample
from halfspec.spec.hypotheses import Conjunction, Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.logarithms import ceil_log2
from halfspec.spec.uniform import uniform_error
from halfspec.spec.vectors import Vector, cube

ErrorOracle: TypeAlias = Callable[[Concept, Concept, int], Fraction]
_MOST_POSITIVES = 200
"""With more, a bogus variable survives with a probability that is bounded and not computed."""


@claim("uniform.error", source=lecture("Definitions 1 to 3"))
def errors_agree(
    h: Concept,
    f: Concept,
    n: int,
    enumerated: UnderTest[ErrorOracle],
    counted: UnderTest[ErrorOracle],
) -> bool:
    """EX(f) gives independent, uniform points with f's labels, and error(h, f) is the share of the
    cube on which h and f differ. Counting with a decision diagram agrees with enumeration."""
    return enumerated(h, f, n) == counted(h, f, n) == uniform_error(h, f, n)


@step("uniform.error")
def oracle_is_uniform(
    f: Hypothesis,
    n: int,
    draws: int,
    oracle: Callable[[Hypothesis, int, Iterable[int]], Iterator[Example]],
) -> bool:
    """Over all tosses of the coins, each sequence of labelled points comes up exactly once."""
    seen = Counter(tuple(oracle(f, n, coins)) for coins in product((0, 1), repeat=n * draws))
    return seen == Counter(product([(x, f(x)) for x in cube(n)], repeat=draws))


@step("uniform.error")
def count_is_the_known_one(
    h: Concept, f: Concept, n: int, known: Fraction, counted: ErrorOracle
) -> bool:
    return counted(h, f, n) == known


@step("uniform.error")
def solver_finds_a_difference(
    h: Concept, f: Concept, n: int, counterexample: Callable[..., Vector | None]
) -> bool:
    x = counterexample(h, f, n)
    return uniform_error(h, f, n) == 0 if x is None else h(x) != f(x)


def bogus_survives(bogus: int, k: int) -> Fraction:
    """The chance that one of so many fair bits has the same value in all k examples."""
    return 1 - (1 - Fraction(2, 2**k)) ** bogus


@claim("conjunction.bogus", source=lecture("Section 3.3"))
def bogus_variables_rarely_survive(
    n: int, k: int, bound: UnderTest[Callable[[int, int], Fraction]]
) -> bool:
    """For b ≤ n, the chance 1 − (1 − 2^(1 − k))^b that one of b fair bits has the same value in k
    examples is at most n/2^(k − 1).

    In positive examples, the variables outside the target are such bits. At n = 10 and k = 9 the
    chance reaches 0.0384, and the bound is 0.0391.
    """
    return all(bogus_survives(bogus, k) <= bound(n, k) for bogus in range(n + 1))


@step("conjunction.bogus")
def survival_is_the_learners(
    target: Conjunction, n: int, k: int, common: Callable[[list[Vector]], Conjunction]
) -> bool:
    samples = list(product([x for x in cube(n) if target(x) == 1], repeat=k))
    wrong = sum(common(list(sample)) != target for sample in samples)
    return Fraction(wrong, len(samples)) == bogus_survives(n - len(target.literals), k)


@step("conjunction.bogus")
def enough_positives(n: int, delta: Fraction, positives: Callable[[int, Fraction], int]) -> bool:
    k = positives(n, delta)
    return bogus_survives(n, k) <= delta and 2 * n <= delta * 2**k < 4 * n


def conjunction_failure(n: int, literals: int, m: int, epsilon: Fraction) -> Fraction:
    """The chance that h is neither the target, nor 0 for a target of mass at most ε.

    It is exact up to 200 examples, and an upper bound beyond.
    """
    p, least = Fraction(1, 2**literals), ceil(m * epsilon / 2)
    gives_up = at_most_heads(least - 1, m, p)
    keeps_bogus = sum(
        comb(m, k) * p**k * (1 - p) ** (m - k) * bogus_survives(n - literals, k)
        for k in range(least, m + 1 if m <= _MOST_POSITIVES else 0)
    )
    beyond = min(Fraction(1), Fraction(2 * (n - literals), 2**least)) * (1 - gives_up)
    return (p > epsilon) * gives_up + (keeps_bogus if m <= _MOST_POSITIVES else beyond)


@claim("conjunction.learner", source=lecture("Section 3.3"))
def conjunctions_are_learnt(
    n: int,
    literals: int,
    epsilon: Fraction,
    delta: Fraction,
    sample_size: UnderTest[Callable[[int, Fraction, Fraction], int]],
) -> bool:
    """Answer h ≡ 0 if under ε/2 of the examples are positive, and else keep the literals that the
    positive ones share. From O(log(1/δ)/ε² + log(n/δ)/ε) uniform examples this gives the target
    itself, or 0 for a target of mass at most ε, except with probability δ."""
    return conjunction_failure(n, literals, sample_size(n, epsilon, delta), epsilon) <= delta


@step("conjunction.learner")
def conjunction_size_is_as_stated(
    n: int,
    epsilon: Fraction,
    delta: Fraction,
    sample_size: Callable[[int, Fraction, Fraction], int],
) -> bool:
    """The larger of 8 ln(4/δ)/ε² and 4·max(2k, 8 ln(4/δ))/ε, for k = ⌈log₂(8n/δ)⌉."""
    k, tail = ceil_log2(8 * n / delta), 8 * ln(4 / delta)
    estimating = arithmetic.ceil(tail / arithmetic.real(epsilon**2))
    collecting = ceil(4 * max(2 * k, arithmetic.ceil(tail)) / epsilon)
    return sample_size(n, epsilon, delta) == max(estimating, collecting)


@step("conjunction.learner")
def classifier_is_the_learner(
    sample: Sample,
    epsilon: Fraction,
    learner: Callable[[Sample, Fraction], Conjunction],
    predictions: Callable[[Sample, Fraction], list[int]],
) -> bool:
    h = learner(sample, epsilon)
    return predictions(sample, epsilon) == [h(x) for x in cube(len(sample[0][0]))]


@step("uniform.error")
def large_tables_agree(
    h: Concept,
    f: Concept,
    n: int,
    wrap: Callable[[Concept], Any],
    enumerated: ErrorOracle,
    counted: ErrorOracle,
) -> bool:
    """Past one block of the truth table, and with h as a concept or as a classifier."""
    return enumerated(wrap(h), f, n) == counted(h, f, n)


@step("conjunction.learner")
def failure_is_the_learners(
    target: Conjunction,
    n: int,
    m: int,
    epsilon: Fraction,
    learner: Callable[[Sample, Fraction], Conjunction],
) -> bool:
    examples = [(x, target(x)) for x in cube(n)]
    answers = Counter(learner(sample, epsilon) for sample in product(examples, repeat=m))

    def succeeds(h: Conjunction) -> bool:
        is_zero = all(h(x) == -1 for x in cube(n))
        return uniform_error(h, target, n) <= (epsilon if is_zero else 0)

    failure = Fraction(sum(c for h, c in answers.items() if not succeeds(h)), len(examples) ** m)
    return failure == conjunction_failure(n, len(target.literals), m, epsilon)
