"""From a fixed confidence to any: the paper's footnote 2, and the lecture's Fact 1."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeAlias

from annotated_types import Gt, Le

from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.claim import UnderTest, claim, lecture, paper, step
from halfspec.spec.claims.common import LawTest, repeated, uniform_over
from halfspec.spec.claims.quantified import Positive, Probability
from halfspec.spec.distributions import Distribution, Sample, err, least_err
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner

RoundsFor: TypeAlias = Callable[[Fraction, Fraction], int]
"""T, from the learner's chance of failure and δ."""
VotersFor: TypeAlias = Callable[[int, Fraction, Fraction], int]
"""The examples for the vote, from T, ε and δ."""


@claim("learn.confidence", source=paper("footnote 2"), prove=False)
def booster_fails_rarely(
    epsilon: Probability,
    delta: Probability,
    rounds: UnderTest[RoundsFor],
    validation: UnderTest[VotersFor],
    failure: UnderTest[Fraction] = Fraction(1, 10),
) -> bool:
    """An agnostic learner that succeeds with probability 9/10 can be made to succeed with 1 − δ,
    for a factor of log(1/δ) in examples.

    The method and the constants are ours: run it T = ⌈log₁₀(2/δ)⌉ times at ε/2, and keep the
    hypothesis that is best on 8 ln(2T/δ)/ε² more examples. The check's learner fails exactly as
    often as it may. Its good and bad hypotheses differ on every point, and in error by only ε/2.
    Each bad one gets its own chance to win the vote.
    """
    t = rounds(failure, delta)
    m = validation(t, epsilon, delta)
    all_fail = failure**t
    one_bad_wins = at_most_heads(m // 2, m, (1 + epsilon / 2) / 2)
    return all_fail + t * one_bad_wins <= delta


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

    training = [example for block in blocks for example in block]
    h = boost(learner, len(hypotheses))([*training, *fresh])
    d = Distribution(fresh)
    return seen == blocks and err(h, d) == least_err(hypotheses, d)


class Boosting(NamedTuple):
    """One `fit` of the classifier, on examples that are numbered from 0."""

    blocks: Sequence[Sequence[int]]
    seeds: Sequence[int]
    voters: Sequence[Sequence[int]]
    """The examples that each round's hypothesis was asked about."""
    winner: int
    """The round that then answers `predict`."""


@step("learn.confidence")
def classifier_keeps_the_best(
    wrong: Sequence[int], m: Positive, boosting: Callable[[Sequence[int], int], Boosting]
) -> bool:
    """`ConfidenceBooster` predicts by the round that errs least in the vote, where round t errs
    wrong[t] times. The rounds share neither examples nor coins."""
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
    """Of two examples, each is as likely to be the one that votes."""
    voter = repeated(lambda: boosting((0,), 2).voters[0][0])
    return has_law(voter, uniform_over(range(2)))


@step("learn.confidence")
def booster_size_is_as_stated(
    each: Positive,
    epsilon: Probability,
    delta: Probability,
    is_lean: bool,
    failure: Fraction,
    boosted_size: Callable[..., int],
) -> bool:
    """The sample size is the stated one, for a learner that needs each/ε examples. Unless the
    booster is lean, all its blocks are of one size."""
    rounds = next(t for t in count(1) if failure**t <= delta / 2)
    one_run, vote = int(2 * each / epsilon), ceil(8 * ln(2 * rounds / delta) / epsilon**2)
    stated = rounds * one_run + vote if is_lean else (rounds + 1) * max(one_run, vote)
    return boosted_size(each, epsilon, delta, failure, is_lean) == stated


@claim("pac.confidence", source=lecture("Fact 1"), prove=False)
def any_confidence_is_reached(
    epsilon: Probability,
    delta: Probability,
    rounds: UnderTest[RoundsFor],
    validation: UnderTest[VotersFor],
) -> bool:
    """A PAC learner's running time need grow only as log(1/δ). Run it T = O(log(1/δ)) times, at
    ε/2 and a confidence of 3/4, and keep the hypothesis that is best on enough fresh examples.

    The constants are ours: T = ⌈log₄(2/δ)⌉, and 8 ln(2T/δ)/ε² fresh examples. What is checked is
    that the examples grow as log(1/δ). The printed procedure tries each of the T hypotheses on each
    fresh example, so its evaluations grow as log²(1/δ).
    """
    return booster_fails_rarely(epsilon, delta, rounds, validation, Fraction(1, 4))


@step("pac.confidence")
def examples_grow_as_log(
    each: Positive,
    epsilon: Probability,
    delta: Annotated[Fraction, Gt(0), Le(Fraction(1, 20))],
    boosted_size: Callable[..., int],
) -> bool:
    """The total is at most (2m + 20/ε²)·ln(1/δ), where one run takes m = 2·each/ε."""
    allowed = (4 * each / epsilon + 20 / epsilon**2) * ln(1 / delta)
    return boosted_size(each, epsilon, delta, Fraction(1, 4), True) <= allowed
