"""Section 3.2 of the lecture: Facts 2 and 3."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import cycle
from math import prod
from typing import Annotated, Any, NamedTuple, TypeAlias

from annotated_types import Ge, Lt, MinLen

from halfspec.spec.arithmetic import Rational, Real, ceil, ln, real
from halfspec.spec.bounds import online_sample_size, streak_length
from halfspec.spec.chance import Masses, Tracking, probability
from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.claims.common import RarityTest
from halfspec.spec.claims.drawing import AnyFunction, error, labelled
from halfspec.spec.claims.quantified import Count, Positive, Probability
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
from halfspec.spec.quantifiers import Built, Size, assume
from halfspec.spec.vectors import Label, Vector, cube

Occam: TypeAlias = Callable[[Sequence[Hypothesis], Sample], Hypothesis]
SizeFor: TypeAlias = Callable[[int, Fraction, Fraction], int]
"""A number of examples, from |C| or M, and ε and δ."""
LawOracle: TypeAlias = Callable[[Learner, Distribution, int], Law]
StoppingOracle: TypeAlias = Callable[[SequentialLearner, Distribution, int], Law]
"""The answers given within so many examples. Their probabilities may sum to less than 1."""
Adversary: TypeAlias = Callable[[OnlineLearner, Sequence[Example], int], Sample]
"""A sequence of these examples that forces the most mistakes, or else more than the given bound."""
Progress: TypeAlias = tuple[int, int, int]
"""A machine's state, the mistakes that it may still make, and the length of its streak."""


@claim("pac.occam", source=lecture("Fact 2"), prove=True)
def consistent_learner_learns(
    n: Positive,
    masses: Masses,
    concepts: Annotated[list[AnyFunction], MinLen(1)],
    target: Annotated[int, Ge(0), Lt("concepts")],
    epsilon: Probability,
    delta: Probability,
    occam: UnderTest[Occam],
    sample_size: UnderTest[SizeFor],
) -> bool:
    """A member of a finite class C that agrees with (ln|C| + ln(1/δ))/ε examples has error at most
    ε, except with probability δ.

    By our own example, this is nearly tight. Take the target 0, and the hypotheses x_i on
    independent bits that are true with probability just over ε. At |C| = 1001, ε = 0.001 and
    δ = 0.05, the worst consistent choice fails with probability 0.0485, and 0.078 with 5% fewer
    examples.
    """
    law = labelled(concepts[target], masses)

    def fails(sample: Sample) -> bool:
        return error(occam(concepts, sample), law) > epsilon

    def survives(h: Hypothesis, drawn: Sample, left: int) -> Rational:
        """A bad concept that fits so far gets each further example right with less than 1 − ε."""
        is_a_threat = error(h, law) > epsilon and all(h(x) == y for x, y in drawn)
        return (1 - epsilon) ** left if is_a_threat else 0

    m = sample_size(len(concepts), epsilon, delta)
    chance = probability(fails, law, m, because=[partial(survives, h) for h in concepts])
    union_bound = len(concepts) * (1 - epsilon) ** m
    return chance <= union_bound and union_bound <= delta


@step("pac.occam")
def occam_keeps_the_bound(
    concepts: Sequence[Hypothesis],
    target: Hypothesis,
    points: Mapping[Vector, Rational],
    epsilon: Probability,
    delta: Probability,
    occam: Occam,
    sample_size: SizeFor,
    law: LawOracle,
) -> bool:
    """The exact probability is at most δ, where the samples are too many to list one by one."""
    d = Distribution.labelled_by(target, points)
    m = sample_size(len(concepts), epsilon, delta)
    return failure_probability(law(partial(occam, concepts), d, m), d, 0, epsilon) <= delta


@step("pac.occam")
def occam_is_consistent(concepts: Sequence[Hypothesis], sample: Sample, occam: Occam) -> bool:
    """The learner returns a member that fits the sample, whatever its order and repetitions."""
    h = occam(concepts, sample)
    fits = all(h(x) == y for x, y in sample)
    return h in concepts and fits and h == occam(concepts, sorted(set(sample)))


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


@dataclass(frozen=True)
class Machine:
    """An online learner, by tables of its states' hypotheses and of where an example leads.

    Once it has made all the mistakes that it may, it is the target. So it keeps that bound, and on
    a finite run, every learner that keeps the bound is such a machine.
    """

    hypotheses: Sequence[Hypothesis]
    moves: Sequence[Sequence[tuple[int, int]]]
    """For a state and a point, the next state after the label +1, and that after −1."""
    target: Hypothesis
    mistakes_left: int
    state: int = 0

    def __call__(self, x: Vector) -> Label:
        return self.hypotheses[self.state](x) if self.mistakes_left > 0 else self.target(x)

    def update(self, x: Vector, y: Label) -> "Machine":
        after_plus, after_minus = self.moves[self.state][x[0] - 1]
        state = after_plus if y > 0 else after_minus
        return replace(self, mistakes_left=self.mistakes_left - (self(x) != y), state=state)


_State: TypeAlias = Annotated[int, Ge(0), Lt("hypotheses")]


def machine(
    n: int,
    target: Hypothesis,
    mistake_bound: int,
    hypotheses: Annotated[tuple[AnyFunction, ...], MinLen(1)],
    moves: Annotated[
        tuple[Annotated[tuple[tuple[_State, _State], ...], Size("n")], ...], Size("hypotheses")
    ],
) -> Machine:
    return Machine(hypotheses, moves, target, mistake_bound)


def is_on_course(turns: int, run: Any, states: Sequence[Any], mistake_bound: int) -> bool:
    """The conversion is in the potential's state, and no earlier hypothesis had a whole streak."""
    dropped = mistake_bound - run.learner.mistakes_left
    return bool(
        states[turns] == (run.learner.state, run.learner.mistakes_left, run.length)
        and run.length < run.needed
        and turns <= dropped * run.needed + run.length
    )


@claim(
    "pac.online-to-batch",
    source=lecture("Fact 3"),
    prove=True,
    invariants={"online_to_pac": is_on_course},
)
def streak_survivor_learns(
    n: Positive,
    masses: Masses,
    target: AnyFunction,
    mistake_bound: Count,
    learner: Annotated[Machine, Built(machine, "n", "target", "mistake_bound")],
    epsilon: Probability,
    delta: Probability,
    online_to_pac: UnderTest[Callable[..., Hypothesis]],
    sample_size: UnderTest[SizeFor],
) -> bool:
    """Run a learner with mistake bound M until it is right on ln((M + 1)/δ)/ε examples in a row.
    That takes at most M + (M + 1)·log((M + 1)/δ)/ε examples, and its hypothesis then has error at
    most ε, except with probability δ.

    Three details are ours. Both numbers are rounded up: M = 1, ε = 0.4 and δ = 0.1 can use 16
    examples, and the formula gives 15.98. The logarithm is natural. The learner is updated on its
    mistakes only, since one that changes its mind without a mistake can have more than M + 1
    hypotheses. The lecture's bound on the running time is left out.
    """
    law, needed = labelled(target, masses), streak_length(mistake_bound, epsilon, delta)

    def fails(sample: Sample) -> bool:
        return error(online_to_pac(learner, mistake_bound, sample, epsilon, delta), law) > epsilon

    def advance(progress: Progress, example: Example) -> Progress:
        (state, mistakes_left, length), (x, y) = progress, example
        h = replace(learner, state=state, mistakes_left=mistakes_left)
        if length == needed:
            return progress
        if h(x) == y:
            return state, mistakes_left, length + 1
        return h.update(x, y).state, mistakes_left - 1, 0

    def survives(progress: Progress, left: int) -> Rational:
        """Each later hypothesis may be bad and last a streak, and this one the rest of its own."""
        state, mistakes_left, length = progress
        assume(0 <= state < len(learner.hypotheses) and mistakes_left >= 0)
        assume(0 <= length <= needed)
        h = replace(learner, state=state, mistakes_left=mistakes_left)
        this_one = (
            (1 - epsilon) ** (needed - length) if length == 0 or error(h, law) > epsilon else 0
        )
        return mistakes_left * (1 - epsilon) ** needed + this_one

    m = sample_size(mistake_bound, epsilon, delta)
    streaks = Tracking((0, mistake_bound, 0), advance, survives)
    chance = probability(fails, law, m, because=streaks)
    union_bound = (mistake_bound + 1) * (1 - epsilon) ** needed
    return chance <= union_bound and union_bound <= delta


@step("pac.online-to-batch")
def chain_keeps_the_bound(
    learner: OnlineLearner,
    mistake_bound: Count,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    convert: Callable[[OnlineLearner, int], SequentialLearner],
    streak: SizeFor,
    sample_size: SizeFor,
    stopping_law: StoppingOracle,
) -> bool:
    """By its exact Markov chain, the conversion always answers, and fails with at most δ."""
    run = convert(learner, streak(mistake_bound, epsilon, delta))
    law = stopping_law(run, distribution, sample_size(mistake_bound, epsilon, delta))
    always_stops = sum(p for _, p in law) == 1
    return always_stops and failure_probability(law, distribution, 0, epsilon) <= delta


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
