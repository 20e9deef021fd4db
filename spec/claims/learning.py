"""The paper's introduction: how many examples H_{n,k} needs, and three learners that are simple.

`halfspec.spec.guarantees` derives the constants.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Annotated, TypeAlias

from annotated_types import Gt, Le, MinLen

from halfspec.spec.arithmetic import Real, ceil, ln, real, sqrt
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import ErmOracle, PacTest
from halfspec.spec.claims.quantified import Count, Positive, Probability, Sign
from halfspec.spec.distributions import Distribution, Example, Sample, err, least_err
from halfspec.spec.hypotheses import (
    BinaryHalfspaces,
    Halfspace,
    Halfspaces,
    Hypothesis,
    HypothesisClass,
    Rankings,
    domain,
)
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Label, Vector

LearnerFor: TypeAlias = Callable[[HypothesisClass, Sequence[Vector]], Learner]
"""A classifier for this class: `fit` on the sample, and then `predict` on these points."""
ClassSize: TypeAlias = Callable[[HypothesisClass, Fraction, Fraction], int]
"""The sample size for a class, ε and δ."""
VoteError: TypeAlias = Callable[[int, int, Fraction], Fraction]


def points_of(distribution: Distribution) -> list[Vector]:
    return list(dict.fromkeys(x for x, _ in distribution))


def wrong_vote(d: int, m: int, lead: Fraction) -> Fraction:
    """The chance that the majority is wrong at a given one of d equally likely points.

    There are m examples, the commoner label has probability (1 + lead)/2, and a tie counts half.
    """
    right = (1 + lead) / 2

    def wrong_among(seen: int) -> Fraction:
        loses = at_most_heads((seen - 1) // 2, seen, right)
        loses_or_ties = at_most_heads(seen // 2, seen, right)
        return (loses + loses_or_ties) / 2

    ways = (comb(m, seen) * (d - 1) ** (m - seen) * wrong_among(seen) for seen in range(m + 1))
    return Fraction(sum(ways), d**m)


@claim("learn.lower-bound", source=paper("Section 1"), prove=False)
def few_examples_fail(
    n: Positive,
    epsilon: Annotated[Fraction, Gt(0), Le(Fraction(1, 8))],
    vote: UnderTest[VoteError],
    constant: int = 160,
) -> bool:
    """Whatever the running time, learning H_{n,k} takes Ω(n/ε²) examples.

    The constant and the argument are ours: every learner with (n + 1)/(160ε²) examples fails with
    probability over 1/10 on some distribution. Put equal mass on n + 1 shattered points, and let a
    random label lead by 4ε at each. No learner finds the leading label more often than a majority
    vote does. The excess error is 4ε times the share of wrong points, so Markov's inequality turns
    its mean into a chance of failure.
    """
    m, lead = (n + 1) // (constant * epsilon**2), 4 * epsilon
    mean_excess = lead * vote(n + 1, m, lead)
    return (mean_excess - epsilon) / (lead - epsilon) > Fraction(1, 10)


@step("learn.lower-bound")
def no_learner_beats_the_vote(d: Positive, m: Count, lead: Probability, vote: VoteError) -> bool:
    """Over all samples, the best guess at a point's leading label errs as often as the vote."""
    joint: dict[tuple[Example, ...], Counter[Label]] = defaultdict(Counter)
    examples = [((i,), y) for i in range(1, d + 1) for y in (1, -1)]
    for sample, leaders in product(product(examples, repeat=m), product((1, -1), repeat=d)):
        chance = prod((1 + lead * y * leaders[i - 1]) / (2 * d) for (i,), y in sample)
        joint[sample].update({leaders[0]: Fraction(chance, 2**d)})
    return sum(min(chances.values()) for chances in joint.values()) == vote(d, m, lead)


@step("learn.lower-bound")
def axes_are_shattered(
    labels: Annotated[list[Sign], MinLen(2)], witness: Callable[[Sequence[Label]], Halfspace]
) -> bool:
    """Some member of H_{n,1} gives these labels to the origin and to e_1, …, e_n."""
    n, h = len(labels) - 1, witness(labels)
    on_the_axes = all(h((i,)) == labels[i] for i in range(1, n + 1))
    return h in Halfspaces(n, 1) and h(()) == labels[0] and on_the_axes


@step("learn.lower-bound")
def size_is_above_the_barrier(
    members: HypothesisClass, epsilon: Probability, sample_size: ClassSize
) -> bool:
    """The sample size is over the lower bound d/(160ε²), for a VC dimension d ≥ n − 1."""
    return sample_size(members, epsilon, Fraction(1, 10)) > (members.n - 1) / (160 * epsilon**2)


@step("learn.lower-bound")
def a_coin_is_learnt(
    members: HypothesisClass, epsilon: Probability, delta: Probability, sample_size: ClassSize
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


@claim("learn.erm", source=paper("Section 1, item 1, and footnote 1"), prove=False)
def erm_learns(
    members: HypothesisClass,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[ClassSize],
    opt: UnderTest[ErmOracle],
    is_pac: PacTest,
) -> bool:
    """If the running time does not matter, H_{n,k} can be learnt from O(n/ε²) examples, for every
    k.

    The learner returns a member with the least training error. The constants are ours: the size is
    (c + √(2 ln(1/δ)))²/ε², where c is the smaller of 56√(n + 1) and √(ln|H|/2).
    """
    m, best = sample_size(members, epsilon, delta), opt(members, distribution)
    return is_pac(learner(members, points_of(distribution)), distribution, m, best, epsilon, delta)


@step("learn.erm")
def erm_minimizes(
    members: HypothesisClass, sample: Sample, learner: LearnerFor, opt: ErmOracle
) -> bool:
    """It errs on its sample as often as the best member does."""
    h, d = learner(members, domain(members))(sample), Distribution(sample)
    return err(h, d) == opt(members, d)


@step("learn.erm")
def erm_size_is_as_stated(
    members: HypothesisClass, epsilon: Probability, delta: Probability, sample_size: ClassSize
) -> bool:
    """The sample size is the stated one, and 56 covers chaining's integral.

    That is 24∫₀¹√(2 + 2 ln 2 + 2 ln(1/r)) dr, which Jensen's inequality bounds.
    """
    c = min(sqrt(stated_log_size(members) / 2), 56 * sqrt(members.n + 1))
    stated = (c + sqrt(2 * ln(1 / delta))) ** 2 / epsilon**2
    covers_chaining = 24 * sqrt(4 + 2 * ln(2)) <= 56
    return covers_chaining and sample_size(members, epsilon, delta) == ceil(stated)


@step("learn.erm")
def predictions_are_the_hypothesis(
    members: HypothesisClass,
    sample: Sample,
    names: tuple[object, object],
    is_proper: bool,
    predict: Callable[..., tuple[list[object], Hypothesis]],
) -> bool:
    """Under any names for −1 and +1, `predict` gives the labels of `hypothesis_` on the whole
    domain. A proper learner's is a member of the class."""
    predictions, h = predict(members, sample, names)
    no, yes = names
    if is_proper and h not in members:
        return False
    return predictions == [yes if h(x) == 1 else no for x in domain(members)]


@claim("learn.realizable", source=paper("Section 1"), prove=False)
def program_learns(
    members: Halfspaces,
    target: Halfspace,
    points: Sequence[Vector],
    epsilon: Probability,
    delta: Probability,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[ClassSize],
    is_pac: PacTest,
) -> bool:
    """Where some halfspace makes no error, halfspaces are easy to learn.

    The method and the size are ours: a linear program learns H_{n,k} from (ln|H| + ln(1/δ))/ε
    examples, where ln|H| = O(kn log n). The paper says it of all of ℝⁿ, which is not checked.
    """
    d = Distribution.labelled_by(target, dict.fromkeys(points, 1))
    m = sample_size(members, epsilon, delta)
    return is_pac(learner(members, points), d, m, 0, epsilon, delta)


@step("learn.realizable")
def program_is_consistent(target: Halfspace, points: Sequence[Vector], learner: LearnerFor) -> bool:
    """It is right on each point of its sample."""
    members = Halfspaces(len(target.weights), max(map(len, points)))
    h = learner(members, points)([(x, target(x)) for x in points])
    return all(h(x) == target(x) for x in points)


@step("learn.realizable")
def a_rare_point_is_seen(
    members: HypothesisClass, epsilon: Probability, delta: Probability, sample_size: ClassSize
) -> bool:
    """A point of mass ε is missed with probability at most δ."""
    return (1 - epsilon) ** sample_size(members, epsilon, delta) <= delta


@step("learn.realizable")
def rare_axes_are_seen(
    members: HypothesisClass, epsilon: Probability, sample_size: ClassSize
) -> bool:
    """The sample size is above the Ω(n/ε) that rare axes force on every learner.

    Spread a mass of 4ε over the n axes. Any learner errs on half of those that it has not seen,
    and one that fails with at most 1/10 has a mean error of at most ε + 3ε/10.
    """
    m = sample_size(members, epsilon, Fraction(1, 10))
    unseen = 4 * epsilon * real(1 - 4 * epsilon / members.n) ** m
    return unseen / 2 <= 13 * epsilon / 10


@step("learn.realizable")
def realizable_size_is_as_stated(
    members: HypothesisClass, epsilon: Probability, delta: Probability, sample_size: ClassSize
) -> bool:
    """The sample size is the stated one."""
    stated = (stated_log_size(members) + ln(1 / delta)) / epsilon
    return sample_size(members, epsilon, delta) == ceil(stated)


@claim("learn.table", source=paper("Section 1, and footnote 1"), prove=False)
def table_learns(
    members: Halfspaces,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[ClassSize],
    is_pac: PacTest,
) -> bool:
    """Giving each point its commoner label in the sample, and +1 if it is unseen, has the least
    training error of all functions. It learns H_{n,k} efficiently from about n^k/ε² examples.

    The constants are ours: from 2(|C_{n,k}| ln 2 + ln(2/δ))/ε² examples, its error is within ε of
    the best function's, except with probability δ.
    """
    m, best = sample_size(members, epsilon, delta), least_err_of_all(distribution)
    return is_pac(learner(members, points_of(distribution)), distribution, m, best, epsilon, delta)


def least_err_of_all(d: Distribution) -> Fraction:
    """The error of the function that gives each point its likelier label."""
    return Fraction(sum(min(d.get((x, 1), 0), d.get((x, -1), 0)) for x in points_of(d)))


@step("learn.table")
def table_minimizes(members: HypothesisClass, sample: Sample, learner: LearnerFor) -> bool:
    """It has the least training error of all functions, and says +1 where it has seen nothing."""
    d = Distribution(sample)
    seen, h = points_of(d), learner(members, domain(members))(sample)
    tables = (dict(zip(seen, ys, strict=True)) for ys in product((1, -1), repeat=len(seen)))
    least = least_err((table.__getitem__ for table in tables), d)
    return err(h, d) == least and all(h(x) == 1 for x in domain(members) if x not in seen)


@step("learn.table")
def both_tables_agree(
    members: HypothesisClass, sample: Sample, learner: LearnerFor, table: Learner
) -> bool:
    """`MajorityTable` and `majority_table` give the same function."""
    classifier, plain = learner(members, domain(members))(sample), table(sample)
    return all(classifier(x) == plain(x) for x in domain(members))


@step("learn.table")
def table_size_is_as_stated(
    members: Halfspaces, epsilon: Probability, delta: Probability, sample_size: ClassSize
) -> bool:
    """The sample size is the stated one, and above the lower bound for all functions."""
    m, points = sample_size(members, epsilon, delta), points_in(members)
    stated = 2 * (points * ln(2) + ln(2 / delta)) / epsilon**2
    return m > points / (160 * epsilon**2) and m == ceil(stated)
