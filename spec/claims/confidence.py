"""From a fixed confidence to any: the paper's footnote 2, and the lecture's Fact 1."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from halfspec.spec.arithmetic import at_most, ceil, ln, real
from halfspec.spec.claim import UnderTest, claim, lecture, paper, step
from halfspec.spec.claims.common import LawTest, repeated, uniform_over
from halfspec.spec.distributions import Distribution, Sample, err, least_err
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner


@claim("learn.confidence", source=paper("footnote 2"))
def booster_fails_rarely(
    epsilon: Fraction,
    delta: Fraction,
    rounds: UnderTest[Callable[[Fraction, Fraction], int]],
    validation: UnderTest[Callable[[int, Fraction, Fraction], int]],
    failure: UnderTest[Fraction] = Fraction(1, 10),
) -> bool:
    """A learner that succeeds with probability 9/10 can be made to fail with at most δ: run it
    T = ⌈log₁₀(2/δ)⌉ times at ε/2, and keep the hypothesis that is best on 8 ln(2T/δ)/ε² more
    examples.

    The check's learner fails exactly as often as it may. Its good and bad hypotheses differ on
    every point, and in error by only ε/2. Each bad one gets its own chance to win the vote.
    """
    t = rounds(failure, delta)
    m = validation(t, epsilon, delta)
    return failure**t + t * at_most_heads(m // 2, m, (1 + epsilon / 2) / 2) <= delta


@step("learn.confidence")
def booster_keeps_the_best(
    hypotheses: Sequence[Hypothesis], fresh: Sample, boost: Callable[[Learner, int], Learner]
) -> bool:
    """Each run gets examples of its own, and the winner is the best on those that none saw."""
    size = len(fresh)
    blocks = [[((100 + t * size + j,), 1) for j in range(size)] for t in range(len(hypotheses))]
    answers: Mapping[Any, Hypothesis] = dict(zip(map(tuple, blocks), hypotheses, strict=True))
    seen: list[Sample] = []

    def learner(sample: Sample) -> Hypothesis:
        seen.append(list(sample))
        return answers.get(tuple(sample), hypotheses[0])

    h = boost(learner, len(hypotheses))([*(e for block in blocks for e in block), *fresh])
    d = Distribution(fresh)
    return seen == blocks and err(h, d) == least_err(hypotheses, d)


@claim("pac.confidence", source=lecture("Fact 1"))
def any_confidence_is_reached(
    epsilon: Fraction,
    delta: Fraction,
    rounds: UnderTest[Callable[[Fraction, Fraction], int]],
    validation: UnderTest[Callable[[int, Fraction, Fraction], int]],
) -> bool:
    """A learner that fails with probability 1/4 can be made to fail with at most δ, at a cost in
    examples of O(log(1/δ)): run it T = ⌈log₄(2/δ)⌉ times at ε/2, and keep the hypothesis that is
    best on 8 ln(2T/δ)/ε² fresh examples.

    The lecture says this of the running time. Its procedure tries each of the T hypotheses on each
    fresh example, so the evaluations grow as log²(1/δ).
    """
    return booster_fails_rarely(epsilon, delta, rounds, validation, Fraction(1, 4))


@step("pac.confidence")
def examples_grow_as_log(
    each: int, epsilon: Fraction, delta: Fraction, boosted_size: Callable[..., int]
) -> bool:
    """For δ ≤ 1/20 the total is at most (2m + 20/ε²)·ln(1/δ). One run takes m = 2·each/ε."""
    allowed = real(4 * each / epsilon + 20 / epsilon**2) * ln(1 / delta)
    return at_most(boosted_size(each, epsilon, delta, Fraction(1, 4), True), allowed)


class Boosting(NamedTuple):
    """One `fit` of the classifier, on examples that are numbered from 0."""

    blocks: Sequence[Sequence[int]]
    seeds: Sequence[int]
    voters: Sequence[Sequence[int]]
    """The examples that each round's hypothesis was asked about."""
    winner: int


@step("learn.confidence")
def classifier_keeps_the_best(
    wrong: Sequence[int], m: int, boosting: Callable[[Sequence[int], int], Boosting]
) -> bool:
    """Round t errs on wrong[t] voters. The rounds share neither examples nor coins."""
    run, size = boosting(wrong, m), m // (len(wrong) + 1)
    used = [i for block in (*run.blocks, run.voters[0]) for i in block]
    return (
        [len(block) for block in run.blocks] == [size] * len(wrong)
        and sorted(used) == list(range(m))
        and all(voters == run.voters[0] for voters in run.voters)
        and len(set(run.seeds)) == len(wrong)
        and wrong[run.winner] == min(wrong)
    )


@step("learn.confidence")
def voters_are_random(boosting: Callable[..., Boosting], has_law: LawTest) -> bool:
    voter = repeated(lambda: boosting((0,), 2).voters[0][0])
    return has_law(voter, uniform_over(range(2)))


@step("learn.confidence")
def booster_size_is_as_stated(
    each: int,
    epsilon: Fraction,
    delta: Fraction,
    failure: Fraction,
    is_lean: bool,
    boosted_size: Callable[..., int],
) -> bool:
    """One run needs each/ε examples. Unless the booster is lean, all its blocks are of one size."""
    rounds = ceil(ln(2 / delta) / ln(1 / failure))
    one_run, vote = int(2 * each / epsilon), ceil(8 * ln(2 * rounds / delta) / real(epsilon**2))
    stated = rounds * one_run + vote if is_lean else (rounds + 1) * max(one_run, vote)
    return boosted_size(each, epsilon, delta, failure, is_lean) == stated
