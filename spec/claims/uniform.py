"""Sections 3.1 and 3.3 of the lecture: the uniform distribution, and conjunctions under it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil as round_up
from math import comb
from typing import Annotated, Any, Literal, TypeAlias

from annotated_types import Ge, Le

from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.chance import probability
from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.claims.quantified import Positive, Probability
from halfspec.spec.concepts import Concept
from halfspec.spec.distributions import Example, Sample
from halfspec.spec.hypotheses import Conjunction, Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.logarithms import ceil_log2
from halfspec.spec.quantifiers import Size
from halfspec.spec.uniform import uniform_error
from halfspec.spec.vectors import Vector, cube

ErrorOracle: TypeAlias = Callable[[Concept, Concept, int], Fraction]
_MOST_EXAMPLES = 200
"""With more, a bogus variable survives with a probability that is bounded and not computed."""


@claim("uniform.error", source=lecture("Definitions 1 to 3"), prove=False)
def errors_agree(
    h: Concept,
    f: Concept,
    n: Positive,
    enumerated: UnderTest[ErrorOracle],
    counted: UnderTest[ErrorOracle],
) -> bool:
    """EX(f) gives independent, uniform points with f's labels, and error(h, f) is the share of the
    cube on which h and f differ.

    These are definitions. The checks hold our example oracle to them, and our two ways to find the
    error: by enumeration, and by counting in a decision diagram.
    """
    return enumerated(h, f, n) == counted(h, f, n) == uniform_error(h, f, n)


@step("uniform.error")
def oracle_is_uniform(
    f: Hypothesis,
    n: Positive,
    draws: Positive,
    oracle: Callable[[Hypothesis, int, Iterable[int]], Iterator[Example]],
) -> bool:
    """Over all tosses of the coins, each sequence of labelled points comes up exactly once."""
    seen = Counter(tuple(oracle(f, n, coins)) for coins in product((0, 1), repeat=n * draws))
    return seen == Counter(product([(x, f(x)) for x in cube(n)], repeat=draws))


@step("uniform.error")
def count_is_the_known_one(
    h: Concept, f: Concept, n: int, known: Fraction, counted: ErrorOracle
) -> bool:
    """The decision diagram gives the error that a closed form does."""
    return counted(h, f, n) == known


@step("uniform.error")
def solver_finds_a_difference(
    h: Concept, f: Concept, n: int, counterexample: Callable[..., Vector | None]
) -> bool:
    """SAT finds a point on which h and f differ, unless there is none."""
    x = counterexample(h, f, n)
    return uniform_error(h, f, n) == 0 if x is None else h(x) != f(x)


@step("uniform.error")
def large_tables_agree(
    h: Concept,
    f: Concept,
    n: int,
    wrap: Callable[[Concept], Any],
    enumerated: ErrorOracle,
    counted: ErrorOracle,
) -> bool:
    """The two agree past one block of the truth table, with h as a concept or as a classifier."""
    return enumerated(wrap(h), f, n) == counted(h, f, n)


def bogus_survives(bogus: int, k: int) -> Fraction:
    """The chance that one of so many fair bits has the same value in all k examples."""
    return 1 - (1 - Fraction(2, 2**k)) ** bogus


def survival(
    target: Conjunction, n: int, k: int, common: Callable[[list[Vector]], Conjunction]
) -> Fraction:
    """The share of all samples of k positive examples that have more in common than the target."""
    positives = [x for x in cube(n) if target(x) == 1]
    samples = product(positives, repeat=k)
    return Fraction(sum(common(list(sample)) != target for sample in samples), len(positives) ** k)


@claim("conjunction.bogus", source=lecture("Section 3.3"), prove=True)
def bogus_variables_rarely_survive(
    n: Positive,
    signs: Annotated[list[Literal[0, 1, -1]], Size("n")],
    k: Positive,
    common: UnderTest[Callable[[list[Vector]], Conjunction]],
    bound: UnderTest[Callable[[int, int], Fraction]],
) -> bool:
    """A variable is bogus if it is not in the target conjunction. Among k independent, uniform
    positive examples, some bogus variable keeps one value with probability at most n/2^(k − 1).

    The target gives each variable a sign, which is 0 if it is bogus. Each variable has k fair
    coins, and a bogus one takes its values from those. By our own count, the probability is
    1 − (1 − 2^(1 − k))^b for b bogus variables. At n = 10 and k = 9 it reaches 0.0384, and the
    bound is 0.0391.
    """
    target = Conjunction(frozenset(i + 1 if signs[i] > 0 else -i - 1 for i in range(n) if signs[i]))

    def positive(coins: list[bool], t: int) -> Vector:
        values = (signs[i] > 0 if signs[i] else coins[i * k + t] for i in range(n))
        return tuple(i if is_true else -i for i, is_true in enumerate(values, 1))

    def is_misled(coins: list[bool]) -> bool:
        return common([positive(coins, t) for t in range(k)]) != target

    def keeps(i: int, value: bool, coins: list[bool], left: int) -> Fraction:
        tossed = max(0, min(k, len(coins) - i * k))
        is_kept = all(coins[i * k + t] == value for t in range(tossed))
        return Fraction(1, 2) ** (k - tossed) if is_kept else Fraction(0)

    reasons = [partial(keeps, i, value) for i in range(n) for value in (True, False)]
    each = Fraction(1, 2) ** k
    chance = probability(
        is_misled, [(True, 1), (False, 1)], n * k, because=reasons, each_at_most=each
    )
    return chance <= 2 * n * each and 2 * n * each <= bound(n, k)


@step("conjunction.bogus")
def survival_is_as_counted(
    n: Positive, target: Conjunction, k: Positive, common: Callable[[list[Vector]], Conjunction]
) -> bool:
    """The probability is exactly 1 − (1 − 2^(1 − k))^b."""
    return survival(target, n, k, common) == bogus_survives(n - len(target.literals), k)


@step("conjunction.bogus")
def count_is_below_the_bound(
    n: Positive, k: Positive, bound: Callable[[int, int], Fraction]
) -> bool:
    """1 − (1 − 2^(1 − k))^b ≤ n/2^(k − 1), for each b ≤ n."""
    return all(bogus_survives(bogus, k) <= bound(n, k) for bogus in range(n + 1))


@step("conjunction.bogus")
def enough_positives(
    n: Positive, delta: Probability, positives: Callable[[int, Fraction], int]
) -> bool:
    """k = 1 + ⌈log₂(n/δ)⌉ brings the probability below δ."""
    k = positives(n, delta)
    return bogus_survives(n, k) <= delta and 2 * n <= delta * 2**k < 4 * n


def conjunction_failure(n: int, literals: int, m: int, epsilon: Fraction) -> Fraction:
    """The chance that h is neither the target, nor 0 for a target of mass at most ε.

    It is exact up to 200 examples, and an upper bound beyond.
    """
    p, least, bogus = Fraction(1, 2**literals), round_up(m * epsilon / 2), n - literals
    gives_up = at_most_heads(least - 1, m, p)
    wrongly_gives_up = gives_up if p > epsilon else Fraction(0)
    if m > _MOST_EXAMPLES:
        return wrongly_gives_up + (1 - gives_up) * min(Fraction(1), Fraction(2 * bogus, 2**least))
    chances = {k: comb(m, k) * p**k * (1 - p) ** (m - k) for k in range(least, m + 1)}
    return wrongly_gives_up + sum(
        chance * bogus_survives(bogus, k) for k, chance in chances.items()
    )


@claim("conjunction.learner", source=lecture("Section 3.3"), prove=False)
def conjunctions_are_learnt(
    n: Positive,
    literals: Annotated[int, Ge(0), Le("n")],
    epsilon: Probability,
    delta: Probability,
    sample_size: UnderTest[Callable[[int, Fraction, Fraction], int]],
) -> bool:
    """Answer h ≡ 0 if under ε/2 of the examples are positive, and else keep the literals that the
    positive ones share. This learns conjunctions under the uniform distribution, from
    poly(1/ε, log(1/δ)) + O(log(n/δ)/ε) examples.

    The constants are ours: the size is the larger of 8 ln(4/δ)/ε² and 4·max(2k, 8 ln(4/δ))/ε, for
    k = ⌈log₂(8n/δ)⌉. Except with probability δ, the answer is then the target itself, or 0 for a
    target of mass at most ε.
    """
    return conjunction_failure(n, literals, sample_size(n, epsilon, delta), epsilon) <= delta


@step("conjunction.learner")
def conjunction_size_is_as_stated(
    n: Positive,
    epsilon: Probability,
    delta: Probability,
    sample_size: Callable[[int, Fraction, Fraction], int],
) -> bool:
    """`ConjunctionLearner`'s sample size is the stated one."""
    k, tail = ceil_log2(8 * n / delta), 8 * ln(4 / delta)
    estimating = ceil(tail / epsilon**2)
    collecting = round_up(4 * max(2 * k, ceil(tail)) / epsilon)
    return sample_size(n, epsilon, delta) == max(estimating, collecting)


@step("conjunction.learner")
def classifier_is_the_learner(
    sample: Sample,
    epsilon: Probability,
    learner: Callable[[Sample, Fraction], Conjunction],
    predictions: Callable[[Sample, Fraction], list[int]],
) -> bool:
    """`ConjunctionLearner` predicts as `learn_conjunction` does, on the whole cube."""
    h = learner(sample, epsilon)
    return predictions(sample, epsilon) == [h(x) for x in cube(len(sample[0][0]))]


@step("conjunction.learner")
def failure_is_the_learners(
    target: Conjunction,
    n: int,
    m: int,
    epsilon: Probability,
    learner: Callable[[Sample, Fraction], Conjunction],
) -> bool:
    """Over all samples, the learner fails as often as the formula says."""
    examples = [(x, target(x)) for x in cube(n)]
    answers = Counter(learner(sample, epsilon) for sample in product(examples, repeat=m))

    def succeeds(h: Conjunction) -> bool:
        is_zero = all(h(x) == -1 for x in cube(n))
        return uniform_error(h, target, n) <= (epsilon if is_zero else 0)

    failure = Fraction(sum(c for h, c in answers.items() if not succeeds(h)), len(examples) ** m)
    return failure == conjunction_failure(n, len(target.literals), m, epsilon)
