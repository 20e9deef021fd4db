"""The paper's introduction: how many examples H_{n,k} needs, and three learners that are simple.

`halfspec.spec.guarantees` derives the constants.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import TypeAlias

from halfspec.spec.arithmetic import Real, at_most, ln, real, sqrt
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import LawTest, PacTest, repeated, rounds_up
from halfspec.spec.distributions import Distribution, Example, Sample, err, least_err
from halfspec.spec.hypotheses import (
    BinaryHalfspaces,
    Halfspace,
    Halfspaces,
    HypothesisClass,
    Rankings,
    domain,
)
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Label, Vector

LearnerFor: TypeAlias = Callable[[HypothesisClass], Learner]
SampleSize: TypeAlias = Callable[[HypothesisClass, Fraction, Fraction], int]
ErmOracle: TypeAlias = Callable[[HypothesisClass, Distribution], Fraction]
Vote: TypeAlias = Callable[[int, int, Fraction], Fraction]


def wrong_vote(d: int, m: int, lead: Fraction) -> Fraction:
    """The chance that the majority is wrong at a given one of d equally likely points.

    There are m examples, the commoner label has probability (1 + lead)/2, and a tie counts half.
    """
    right = (1 + lead) / 2

    def wrong_among(seen: int) -> Fraction:
        loses, ties_too = (
            at_most_heads(most, seen, right) for most in ((seen - 1) // 2, seen // 2)
        )
        return (loses + ties_too) / 2

    ways = (comb(m, seen) * (d - 1) ** (m - seen) * wrong_among(seen) for seen in range(m + 1))
    return Fraction(sum(ways), d**m)


@claim("learn.lower-bound", source=paper("Section 1"))
def few_examples_fail(
    n: int, epsilon: Fraction, vote: UnderTest[Vote], constant: UnderTest[int]
) -> bool:
    """Learning H_{n,k} takes Ω(n/ε²) examples. For ε ≤ 1/8, every learner with (n + 1)/(160ε²) of
    them fails with probability over 1/10 on some distribution.

    Put equal mass on n + 1 shattered points, and let a random label lead by 4ε at each. No learner
    finds the leading label more often than a majority vote does. The excess error is 4ε times the
    share of wrong points, so Markov's inequality turns its mean into a chance of failure.
    """
    m, lead = (n + 1) // (constant * epsilon**2), 4 * epsilon
    mean_excess = lead * vote(n + 1, m, lead)
    return (mean_excess - epsilon) / (lead - epsilon) > Fraction(1, 10)


@step("learn.lower-bound")
def no_learner_beats_the_vote(d: int, m: int, lead: Fraction, vote: UnderTest[Vote]) -> bool:
    """After each sample, the best guess at the first point's leading label is the likelier one."""
    joint: dict[tuple[Example, ...], dict[Label, Fraction]] = defaultdict(dict)
    examples = [((i,), y) for i in range(1, d + 1) for y in (1, -1)]
    for sample, leaders in product(product(examples, repeat=m), product((1, -1), repeat=d)):
        chance = prod((1 + lead * y * leaders[i - 1]) / (2 * d) for (i,), y in sample)
        joint[sample][leaders[0]] = joint[sample].get(leaders[0], 0) + Fraction(chance, 2**d)
    return sum(min(chances.values()) for chances in joint.values()) == vote(d, m, lead)


@step("learn.lower-bound")
def axes_are_shattered(
    labels: Sequence[Label], witness: UnderTest[Callable[[Sequence[Label]], Halfspace]]
) -> bool:
    """Some member of H_{n,1} gives these labels to the origin and to e_1, …, e_n."""
    n, h = len(labels) - 1, witness(labels)
    points = [(), *((i,) for i in range(1, n + 1))]
    return h in Halfspaces(n, 1) and list(map(h, points)) == list(labels)


@step("learn.lower-bound")
def size_is_above_the_barrier(
    members: HypothesisClass, epsilon: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """The size is over d/(160ε²), where each of the classes has VC dimension d ≥ n − 1."""
    return sample_size(members, epsilon, Fraction(1, 10)) > (members.n - 1) / (160 * epsilon**2)


@step("learn.lower-bound")
def a_coin_is_learnt(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """On one point whose commoner label leads by ε, a majority vote is wrong with at most δ."""
    m = sample_size(members, epsilon, delta)
    return at_most_heads(m // 2, m, (1 + epsilon) / 2) <= delta


def points_in(members: Halfspaces) -> int:
    """|C_{n,k}|."""
    return sum(comb(members.n, size) * 2**size for size in range(members.k + 1))


def stated_log_size(members: HypothesisClass) -> Real:
    """ln|H|, by n! ≤ nⁿ, by counting signs, or by Sauer's lemma with d = n + 1."""
    n = members.n
    if isinstance(members, Rankings):
        return n * ln(n)
    if isinstance(members, BinaryHalfspaces):
        return n * ln(2)
    return (n + 1) * (1 + ln(points_in(members)) - ln(n + 1)) if members.k else ln(2)


@claim("learn.erm", source=paper("Section 1, item 1, and footnote 1"))
def erm_learns(
    members: HypothesisClass,
    distribution: Distribution,
    epsilon: Fraction,
    delta: Fraction,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[SampleSize],
    opt: UnderTest[ErmOracle],
    is_pac: PacTest,
) -> bool:
    """A member with the least training error learns H_{n,k} from O(n/ε²) examples, for every k:
    its error is within ε of the best member's, except with probability δ.

    The size is (c + √(2 ln(1/δ)))²/ε², where c is the smaller of 56√(n + 1) and √(ln|H|/2).
    """
    m, best = sample_size(members, epsilon, delta), opt(members, distribution)
    return is_pac(learner(members), distribution, m, best, epsilon, delta)


@step("learn.erm")
def erm_minimizes(
    members: HypothesisClass,
    sample: Sample,
    learner: UnderTest[LearnerFor],
    opt: UnderTest[ErmOracle],
) -> bool:
    h, d = learner(members)(sample), Distribution(sample)
    return h in members and err(h, d) == opt(members, d)


@step("learn.erm")
def erm_size_is_as_stated(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """56 covers chaining's 24∫₀¹√(2 + 2 ln 2 + 2 ln(1/r)) dr, by Jensen's inequality."""
    finite, chained = sqrt(stated_log_size(members) / 2), 56 * sqrt(members.n + 1)
    c = finite if at_most(finite, chained) else chained
    stated = (c + sqrt(2 * ln(1 / delta))) ** 2 / real(epsilon**2)
    covers_chaining = at_most(24 * sqrt(4 + 2 * ln(2)), 56)
    return covers_chaining and rounds_up(sample_size(members, epsilon, delta), stated)


@step("learn.erm")
def accuracy_is_as_defined(
    wrong: Fraction, opt: Fraction, epsilon: Fraction, accurate: UnderTest[Callable[..., bool]]
) -> bool:
    """For a hypothesis whose error is `wrong`."""
    d = Distribution({((), -1): wrong, ((), 1): 1 - wrong})
    return accurate(lambda x: 1, d, opt, epsilon) == (wrong - opt <= epsilon)


@step("learn.erm")
def examples_are_independent(
    distribution: Distribution,
    draw: UnderTest[Callable[[Distribution, int], Sample]],
    has_law: LawTest,
) -> bool:
    """The examples that the tests draw, two at a time, have the law D × D."""
    samples = repeated(lambda: draw(distribution, 200))
    pairs = (pair for s in samples for pair in zip(s[::2], s[1::2], strict=True))
    masses = distribution.items()
    return has_law(pairs, {(a, b): p * q for (a, p), (b, q) in product(masses, masses)})


@step("learn.erm")
def predictions_are_the_hypothesis(
    members: HypothesisClass,
    sample: Sample,
    names: tuple[object, object],
    predict: UnderTest[Callable[..., list[object]]],
    learner: UnderTest[LearnerFor],
) -> bool:
    """With these names for −1 and +1, the classifier's `predict` is the learner's hypothesis."""
    h, no, yes = learner(members)(sample), *names
    expected = [yes if h(x) == 1 else no for x in domain(members)]
    return predict(members, sample, names) == expected


@claim("learn.realizable", source=paper("Section 1"))
def program_learns(
    members: Halfspaces,
    target: Halfspace,
    points: Sequence[Vector],
    epsilon: Fraction,
    delta: Fraction,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[SampleSize],
    is_pac: PacTest,
) -> bool:
    """Without noise, a linear program learns H_{n,k} from (ln|H| + ln(1/δ))/ε examples, where
    ln|H| = O(kn log n): its error is at most ε, except with probability δ."""
    d = Distribution.labelled_by(target, dict.fromkeys(points, 1))
    m = sample_size(members, epsilon, delta)
    return is_pac(learner(members), d, m, 0, epsilon, delta)


@step("learn.realizable")
def program_is_consistent(
    target: Halfspace, points: Sequence[Vector], learner: UnderTest[LearnerFor]
) -> bool:
    members = Halfspaces(len(target.weights), max(map(len, points)))
    h = learner(members)([(x, target(x)) for x in points])
    return h in members and all(h(x) == target(x) for x in points)


@step("learn.realizable")
def a_rare_point_is_seen(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """A point of mass ε is missed with probability at most δ."""
    return (1 - epsilon) ** sample_size(members, epsilon, delta) <= delta


@step("learn.realizable")
def rare_axes_are_seen(
    members: HypothesisClass, epsilon: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """Spread a mass of 4ε over the n axes. Any learner errs on half of those that it has not seen,
    and one that fails with at most 1/10 has a mean error of at most ε + 3ε/10."""
    m = sample_size(members, epsilon, Fraction(1, 10))
    unseen = real(4 * epsilon) * real(1 - 4 * epsilon / members.n) ** m
    return at_most(unseen / 2, 13 * epsilon / 10)


@step("learn.realizable")
def realizable_size_is_as_stated(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    stated = (stated_log_size(members) + ln(1 / delta)) / real(epsilon)
    return rounds_up(sample_size(members, epsilon, delta), stated)


@claim("learn.table", source=paper("Section 1, and footnote 1"))
def table_learns(
    members: Halfspaces,
    distribution: Distribution,
    epsilon: Fraction,
    delta: Fraction,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[SampleSize],
    is_pac: PacTest,
) -> bool:
    """The majority table learns H_{n,k} from 2(|C_{n,k}| ln 2 + ln(2/δ))/ε² examples, which is
    O(n^k/ε²): its error is within ε of the best function's, except with probability δ."""
    m, best = sample_size(members, epsilon, delta), least_err_of_all(distribution)
    return is_pac(learner(members), distribution, m, best, epsilon, delta)


def least_err_of_all(d: Distribution) -> Fraction:
    """The error of the function that gives each point its likelier label."""
    return sum(
        (min(p, d.get((x, -1), Fraction(0))) for (x, y), p in d.items() if y == 1), Fraction(0)
    )


@step("learn.table")
def table_minimizes(
    members: HypothesisClass, sample: Sample, learner: UnderTest[LearnerFor]
) -> bool:
    """It has the least training error of all functions, and says +1 where it has seen nothing."""
    points, d = sorted({x for x, _ in sample}), Distribution(sample)
    tables = (dict(zip(points, ys, strict=True)) for ys in product((1, -1), repeat=len(points)))
    h, least = learner(members)(sample), least_err((t.__getitem__ for t in tables), d)
    return err(h, d) == least and all(h(x) == 1 for x in domain(members) if x not in points)


@step("learn.table")
def both_tables_agree(
    members: HypothesisClass,
    sample: Sample,
    learner: UnderTest[LearnerFor],
    table: UnderTest[Learner],
) -> bool:
    classifier, plain = learner(members)(sample), table(sample)
    return all(classifier(x) == plain(x) for x in domain(members))


@step("learn.table")
def table_size_is_as_stated(
    members: Halfspaces, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """All functions have the VC dimension |C_{n,k}|, so that sets the lower bound."""
    m, points = sample_size(members, epsilon, delta), points_in(members)
    stated = 2 * (points * ln(2) + ln(2 / delta)) / real(epsilon**2)
    return m > points / (160 * epsilon**2) and rounds_up(m, stated)
