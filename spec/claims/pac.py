"""Section 3.2 of the lecture: Facts 2 and 3."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import cycle
from math import prod
from typing import Annotated, Any, NamedTuple, TypeAlias

from annotated_types import Ge, Lt, MinLen

from halfspec.spec.arithmetic import Rational, Real, at_most, ceil, ln, real
from halfspec.spec.bounds import online_sample_size, streak_length
from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.claims.common import RarityTest
from halfspec.spec.claims.quantified import Count, Positive, Probability, Sign
from halfspec.spec.distributions import Distribution, Example, Sample
from halfspec.spec.hypotheses import Conjunction, Hypothesis
from halfspec.spec.models import (
    Law,
    Learner,
    OnlineLearner,
    SequentialLearner,
    failure_probability,
    online_mistakes,
)
from halfspec.spec.quantifiers import Size
from halfspec.spec.vectors import Label, Vector, cube

Occam: TypeAlias = Callable[[Sequence[Hypothesis], Sample], Hypothesis]
SizeFor: TypeAlias = Callable[[int, Fraction, Fraction], int]
"""A number of examples, from |C| or M, and ε and δ."""
LawOracle: TypeAlias = Callable[[Learner, Distribution, int], Law]
StoppingOracle: TypeAlias = Callable[[SequentialLearner, Distribution, int], Law]
"""The answers given within so many examples. Their probabilities may sum to less than 1."""
Adversary: TypeAlias = Callable[[OnlineLearner, Sequence[Example], int], Sample]
"""A sequence of these examples that forces the most mistakes, or else more than the given bound."""


@claim("pac.occam", source=lecture("Fact 2"), prove=False)
def consistent_learner_learns(
    concepts: Sequence[Hypothesis],
    target: Hypothesis,
    points: Mapping[Vector, Rational],
    epsilon: Probability,
    delta: Probability,
    occam: UnderTest[Occam],
    sample_size: UnderTest[SizeFor],
    law: UnderTest[LawOracle],
) -> bool:
    """A member of a finite class C that agrees with (ln|C| + ln(1/δ))/ε examples has error at most
    ε, except with probability δ.

    By our own example, this is nearly tight. Take the target 0, and the hypotheses x_i on
    independent bits that are true with probability just over ε. At |C| = 1001, ε = 0.001 and
    δ = 0.05, the worst consistent choice fails with probability 0.0485, and 0.078 with 5% fewer
    examples.
    """
    d = Distribution.labelled_by(target, points)
    m = sample_size(len(concepts), epsilon, delta)
    return failure_probability(law(partial(occam, concepts), d, m), d, 0, epsilon) <= delta


@step("pac.occam")
def occam_is_consistent(concepts: Sequence[Hypothesis], sample: Sample, occam: Occam) -> bool:
    """The learner returns a member that fits the sample, whatever its order and repetitions."""
    h = occam(concepts, sample)
    fits = all(h(x) == y for x, y in sample)
    return h in concepts and fits and h == occam(concepts, sorted(set(sample)))


@dataclass(frozen=True)
class _Listed:
    """Any function of the points e_1, e_2, …, by its labels."""

    labels: Sequence[Label]

    def __call__(self, x: Vector) -> Label:
        return self.labels[x[0] - 1]


@step("pac.occam")
def answer_fits_the_sample(
    n: Positive,
    members: Annotated[list[Annotated[list[Sign], Size("n")]], MinLen(1)],
    target: Annotated[int, Ge(0), Lt("members")],
    drawn: list[Annotated[int, Ge(0), Lt("n")]],
    occam: Occam,
) -> bool:
    """The learner fits each sample that a member labels, for any class on n points."""
    concepts = [_Listed(labels) for labels in members]
    sample = [((i + 1,), members[target][i]) for i in drawn]
    h = occam(concepts, sample)
    return all(h(x) == y for x, y in sample)


@step("pac.occam")
def union_bound_is_met(
    size: Positive, epsilon: Probability, delta: Probability, sample_size: SizeFor
) -> bool:
    """|C|·(1 − ε)^m ≤ δ, in logarithms: that bounds the chance that some bad member fits."""
    m = sample_size(size, epsilon, delta)
    return at_most(ln(size) + m * ln(1 - epsilon), -ln(1 / delta))


@step("pac.occam")
def occam_size_is_as_stated(
    size: Positive, epsilon: Probability, delta: Probability, sample_size: SizeFor
) -> bool:
    """The shipped sample size is the stated one."""
    return sample_size(size, epsilon, delta) == ceil(ln(size / delta) / epsilon)


def tight_failure(size: int, p: Fraction | Real, m: int) -> Fraction | Real:
    """The chance that one of |C| − 1 independent bits of mass p is false in all m examples."""
    return 1 - (1 - (1 - p) ** m) ** (size - 1)


@step("pac.occam")
def tight_failure_is_the_learners(
    size: Annotated[int, Ge(2)], p: Probability, m: Positive, occam: Occam, law: LawOracle
) -> bool:
    """The tight family's formula is how often the learner picks a bit, if the target is last."""
    bits = [Conjunction(frozenset({i})) for i in range(1, size)]
    never = Conjunction(frozenset({1, -1}))
    points = {x: prod(p if i > 0 else 1 - p for i in x) for x in cube(size - 1)}
    d = Distribution.labelled_by(never, points)
    outcomes = law(partial(occam, [*bits, never]), d, m)
    return failure_probability(outcomes, d, 0, p / 2) == tight_failure(size, p, m)


@step("pac.occam")
def tight_family_is_learnt(
    size: Positive, epsilon: Probability, delta: Probability, sample_size: SizeFor
) -> bool:
    """Fact 2 holds on the tight family, in the limit where each bit's mass falls to ε."""
    return tight_failure(size, real(epsilon), sample_size(size, epsilon, delta)) <= delta


@claim("pac.online-to-batch", source=lecture("Fact 3"), prove=False)
def streak_survivor_learns(
    learner: OnlineLearner,
    mistake_bound: Count,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    convert: UnderTest[Callable[[OnlineLearner, int], SequentialLearner]],
    streak: UnderTest[SizeFor],
    sample_size: UnderTest[SizeFor],
    stopping_law: UnderTest[StoppingOracle],
) -> bool:
    """Run a learner with mistake bound M until it is right on ln((M + 1)/δ)/ε examples in a row.
    That takes at most M + (M + 1)·log((M + 1)/δ)/ε examples, and its hypothesis then has error at
    most ε, except with probability δ.

    Three details are ours. Both numbers are rounded up: M = 1, ε = 0.4 and δ = 0.1 can use 16
    examples, and the formula gives 15.98. The logarithm is natural. The learner is updated on its
    mistakes only, since one that changes its mind without a mistake can have more than M + 1
    hypotheses.
    """
    run = convert(learner, streak(mistake_bound, epsilon, delta))
    law = stopping_law(run, distribution, sample_size(mistake_bound, epsilon, delta))
    always_stops = sum(p for _, p in law) == 1
    return always_stops and failure_probability(law, distribution, 0, epsilon) <= delta


@step("pac.online-to-batch")
def streaks_fit_the_budget(
    mistake_bound: Count,
    epsilon: Probability,
    delta: Probability,
    streak: SizeFor,
    sample_size: SizeFor,
) -> bool:
    """Each of the M + 1 hypotheses is dropped or returned within one streak."""
    drawn = (mistake_bound + 1) * streak(mistake_bound, epsilon, delta)
    return drawn <= sample_size(mistake_bound, epsilon, delta)


@step("pac.online-to-batch")
def bad_hypotheses_rarely_survive(
    mistake_bound: Count, epsilon: Probability, delta: Probability, streak: SizeFor
) -> bool:
    """(1 − ε)^streak ≤ δ/(M + 1), in logarithms."""
    length = streak(mistake_bound, epsilon, delta)
    return at_most(length * ln(1 - epsilon), -ln((mistake_bound + 1) / delta))


@step("pac.online-to-batch")
def conversion_answers(
    learner: Any,
    mistake_bound: Count,
    sample: Sample,
    epsilon: Probability,
    delta: Probability,
    online_to_pac: Callable[..., Any],
) -> bool:
    """Given its sample size, it returns one of the learner's M + 1 hypotheses.

    The learner counts its `updates`.
    """
    h = online_to_pac(learner, mistake_bound, sample, epsilon, delta)
    return bool(0 <= h.updates <= mistake_bound)


@step("pac.online-to-batch")
def sizes_are_as_stated(
    mistake_bound: Count,
    epsilon: Probability,
    delta: Probability,
    streak: SizeFor,
    sample_size: SizeFor,
) -> bool:
    """The shipped streak and sample size are the stated ones."""
    length = (ln(mistake_bound + 1) - ln(delta)) / epsilon
    total = mistake_bound + (mistake_bound + 1) * length
    given = (mistake_bound, epsilon, delta)
    return streak(*given) == ceil(length) and sample_size(*given) == ceil(total)


class StreakRun(NamedTuple):
    """What a classifier's `fit` did with a sample."""

    mistakes: int
    examples: int
    is_guaranteed: bool
    streak: int
    """What Fact 3 asks, for the classifier's own mistake bound, ε and δ."""


@step("pac.online-to-batch")
def fit_waits_for_a_streak(name: str, short: int, fit: Callable[[str, int], StreakRun]) -> bool:
    """On copies of one example that it gets right, a classifier reads exactly one streak.

    With `short` examples too few for that, it says that it has no guarantee.
    """
    run = fit(name, short)
    read_enough = run.examples == min(run.streak, run.streak - short)
    return run.mistakes == 0 and read_enough and run.is_guaranteed == (short <= 0)


@step("pac.online-to-batch")
def classifier_rarely_misses(
    epsilon: Probability, delta: Probability, misses: Callable[..., bool], is_rare: RarityTest
) -> bool:
    """Where the bound is tight: only a point of mass just over ε shows the first guess wrong."""
    return is_rare(lambda: misses(epsilon, delta), delta)


def keeps_its_mistake_bound(learner: Any, examples: Sample, adversary: Adversary) -> bool:
    """Fact 3's premise: no sequence of these examples forces more mistakes than it states."""
    most: int = learner.mistake_bound
    return online_mistakes(learner, adversary(learner, examples, most)) <= most


@step("pac.online-to-batch")
def halving_keeps_its_bound(
    concepts: Sequence[Hypothesis],
    target: Hypothesis,
    points: Sequence[Vector],
    halving: Callable[[Sequence[Hypothesis]], OnlineLearner],
    adversary: Adversary,
) -> bool:
    """Halving errs at most log₂|C| times, in any order."""
    return keeps_its_mistake_bound(halving(concepts), [(x, target(x)) for x in points], adversary)


@step("pac.online-to-batch")
def elimination_keeps_its_bound(
    n: Positive,
    target: Conjunction,
    elimination: Callable[[int], OnlineLearner],
    adversary: Adversary,
) -> bool:
    """Elimination errs at most n + 1 times, in any order."""
    return keeps_its_mistake_bound(elimination(n), [(x, target(x)) for x in cube(n)], adversary)


@step("pac.online-to-batch")
def conversion_returns_the_survivor(
    learner: OnlineLearner,
    mistake_bound: Count,
    sample: Sample,
    epsilon: Probability,
    delta: Probability,
    online_to_pac: Callable[..., Hypothesis],
) -> bool:
    """Fed a sample over and over, it stays in budget, and its answer fits the final streak."""
    drawn: list[Example] = []

    def draw() -> Iterator[Example]:
        for example in cycle(sample):
            drawn.append(example)
            yield example

    h = online_to_pac(learner, mistake_bound, draw(), epsilon, delta)
    streak = streak_length(mistake_bound, epsilon, delta)
    in_budget = streak <= len(drawn) <= online_sample_size(mistake_bound, epsilon, delta)
    return in_budget and all(h(x) == y for x, y in drawn[-streak:])
