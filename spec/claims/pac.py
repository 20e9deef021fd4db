"""Section 3.2 of the lecture: Facts 2 and 3."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from math import prod
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational, Real, at_most, real
from halfspec.spec.bounds import online_sample_size, streak_length
from halfspec.spec.claim import claim, lecture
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
from halfspec.spec.vectors import Vector, cube

Occam: TypeAlias = Callable[[Sequence[Hypothesis], Sample], Hypothesis]
SampleSize: TypeAlias = Callable[[int, Fraction, Fraction], int]
LawOracle: TypeAlias = Callable[[Learner, Distribution, int], Law]
StoppingOracle: TypeAlias = Callable[[SequentialLearner, Distribution, int], Law]
"""The answers given within so many examples. Their probabilities may sum to less than 1."""
Adversary: TypeAlias = Callable[[OnlineLearner, Sequence[Example], int], Sample]
"""A sequence of these examples that forces the most mistakes, or else more than the given bound."""


@claim("pac.occam", source=lecture("Fact 2"))
def consistent_learner_learns(
    concepts: Sequence[Hypothesis],
    target: Hypothesis,
    points: Mapping[Vector, Rational],
    epsilon: Fraction,
    delta: Fraction,
    occam: Occam,
    sample_size: SampleSize,
    law: LawOracle,
) -> bool:
    """A member of a finite class C that agrees with ⌈(ln|C| + ln(1/δ))/ε⌉ examples has error at
    most ε, except with probability δ.

    This is nearly tight. Take the target 0, and the hypotheses x_i on independent bits that are
    true with probability just over ε. At |C| = 1001, ε = 0.001 and δ = 0.05, the worst consistent
    choice fails with probability 0.0485, and 0.078 with 5% fewer examples.
    """
    d = Distribution.labelled_by(target, points)
    m = sample_size(len(concepts), epsilon, delta)
    return failure_probability(law(partial(occam, concepts), d, m), d, 0, epsilon) <= delta


def occam_is_consistent(concepts: Sequence[Hypothesis], sample: Sample, occam: Occam) -> bool:
    """The learner returns a member that fits the sample, whatever its order and repetitions."""
    h = occam(concepts, sample)
    fits = all(h(x) == y for x, y in sample)
    return h in concepts and fits and h == occam(concepts, sorted(set(sample)))


def tight_failure(size: int, p: Fraction | Real, m: int) -> Fraction | Real:
    """The chance that one of |C| − 1 independent bits of mass p is false in all m examples."""
    return 1 - (1 - (1 - p) ** m) ** (size - 1)


def tight_failure_is_the_learners(
    size: int, p: Fraction, m: int, occam: Occam, law: LawOracle
) -> bool:
    """That is how often the learner picks a bit, when the target 0 comes last in the class."""
    bits = [Conjunction(frozenset({i})) for i in range(1, size)]
    never = Conjunction(frozenset({1, -1}))
    points = {x: prod(p if i > 0 else 1 - p for i in x) for x in cube(size - 1)}
    d = Distribution.labelled_by(never, points)
    outcomes = law(partial(occam, [*bits, never]), d, m)
    return failure_probability(outcomes, d, 0, p / 2) == tight_failure(size, p, m)


def tight_family_is_learnt(
    size: int, epsilon: Fraction, delta: Fraction, sample_size: SampleSize
) -> bool:
    """Fact 2 holds on that family, in the limit where each bit's mass falls to ε."""
    return at_most(tight_failure(size, real(epsilon), sample_size(size, epsilon, delta)), delta)


@claim("pac.online-to-batch", source=lecture("Fact 3"))
def streak_survivor_learns(
    learner: OnlineLearner,
    mistake_bound: int,
    distribution: Distribution,
    epsilon: Fraction,
    delta: Fraction,
    convert: Callable[[OnlineLearner, int], SequentialLearner],
    streak: SampleSize,
    sample_size: SampleSize,
    stopping_law: StoppingOracle,
) -> bool:
    """Run a learner with mistake bound M until one hypothesis is right on ⌈ln((M + 1)/δ)/ε⌉
    examples in a row. That takes at most ⌈M + (M + 1)·ln((M + 1)/δ)/ε⌉ examples, and the survivor
    has error at most ε, except with probability δ.

    The ceiling is needed: M = 1, ε = 0.4 and δ = 0.1 can use 16 examples, and the formula gives
    15.98. The logarithm is natural. The learner is updated on its mistakes only, since one that
    changes its mind without a mistake can have more than M + 1 hypotheses.
    """
    run = convert(learner, streak(mistake_bound, epsilon, delta))
    law = stopping_law(run, distribution, sample_size(mistake_bound, epsilon, delta))
    always_stops = sum(p for _, p in law) == 1
    return always_stops and failure_probability(law, distribution, 0, epsilon) <= delta


def keeps_its_mistake_bound(
    learner: OnlineLearner, mistake_bound: int, examples: Sequence[Example], adversary: Adversary
) -> bool:
    """Fact 3's premise: no sequence of these examples forces more than M mistakes."""
    return online_mistakes(learner, adversary(learner, examples, mistake_bound)) <= mistake_bound


def conversion_returns_the_survivor(
    learner: OnlineLearner,
    mistake_bound: int,
    sample: Sample,
    epsilon: Fraction,
    delta: Fraction,
    online_to_pac: Callable[
        [OnlineLearner, int, Iterable[Example], Fraction, Fraction], Hypothesis
    ],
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
