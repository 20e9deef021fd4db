"""The paper's upper bounds. `halfspec.spec.guarantees` derives their constants."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Protocol, TypeAlias

from halfspec.spec import guarantees
from halfspec.spec.arithmetic import Rational, Real, at_most, ln, real, sqrt
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claim import claim, paper
from halfspec.spec.claims.glue import PacTest
from halfspec.spec.distributions import Distribution, Sample, err, least_err, mistakes
from halfspec.spec.hypotheses import Halfspace, Halfspaces, HypothesisClass, domain
from halfspec.spec.laws import at_most_heads
from halfspec.spec.matrices import Matrix
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Label, Vector

LearnerFor: TypeAlias = Callable[[HypothesisClass], Learner]
SampleSize: TypeAlias = Callable[[HypothesisClass, Fraction, Fraction], int]
ErmOracle: TypeAlias = Callable[[HypothesisClass, Distribution], Fraction]
Cell: TypeAlias = tuple[int, int]


def learns(
    members: HypothesisClass,
    distribution: Distribution,
    epsilon: Fraction,
    delta: Fraction,
    learner: LearnerFor,
    sample_size: SampleSize,
    opt: ErmOracle,
    is_pac: PacTest,
) -> bool:
    """Pr[Err_D(L(S)) > Err_D(H) + ε] ≤ δ, for S of the stated size."""
    m, best = sample_size(members, epsilon, delta), opt(members, distribution)
    return is_pac(learner(members), distribution, m, best, epsilon, delta)


def a_coin_is_learnt(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: SampleSize
) -> bool:
    """On one point whose commoner label leads by ε, a majority vote is wrong with at most δ."""
    m = sample_size(members, epsilon, delta)
    return at_most_heads(m // 2, m, (1 + epsilon) / 2) <= delta


@claim("learn.erm", source=paper("Section 1, item 1"))
def erm_minimizes(
    members: HypothesisClass, sample: Sample, learner: LearnerFor, opt: ErmOracle
) -> bool:
    """A member with the least training error learns H_{n,k} from O(n/ε²) examples: from
    (c + √(2 ln(1/δ)))²/ε², where c is the smaller of 56√(n + 1) and √(ln|H|/2)."""
    h, d = learner(members)(sample), Distribution(sample)
    return h in members and err(h, d) == opt(members, d)


@claim("learn.realizable", source=paper("Section 1"))
def program_is_consistent(target: Halfspace, points: Sequence[Vector], learner: LearnerFor) -> bool:
    """Without noise, a linear program finds a halfspace that fits the sample, and that learns
    H_{n,k} from (ln|H| + ln(1/δ))/ε examples, where ln|H| = O(kn log n)."""
    members = Halfspaces(len(target.weights), max(map(len, points)))
    h = learner(members)([(x, target(x)) for x in points])
    return h in members and all(h(x) == target(x) for x in points)


def a_rare_point_is_seen(
    members: HypothesisClass, epsilon: Fraction, delta: Fraction, sample_size: SampleSize
) -> bool:
    """A point of mass ε is missed with probability at most δ."""
    return (1 - epsilon) ** sample_size(members, epsilon, delta) <= delta


@claim("learn.table", source=paper("Section 1"))
def table_minimizes(members: HypothesisClass, sample: Sample, learner: LearnerFor) -> bool:
    """The majority table has the least training error of all functions, and so learns H_{n,k} from
    2(|C_{n,k}| ln 2 + ln(2/δ))/ε² examples, which is O(n^k/ε²)."""
    points, d = sorted({x for x, _ in sample}), Distribution(sample)
    tables = (dict(zip(points, ys, strict=True)) for ys in product((1, -1), repeat=len(points)))
    return err(learner(members)(sample), d) == least_err((t.__getitem__ for t in tables), d)


class MatrixPlayer(Protocol):
    def predict(self, row: int, column: int) -> float: ...

    def update(self, row: int, column: int, y: Label) -> None: ...


Adversary: TypeAlias = Callable[[MatrixPlayer, int, int], tuple[Cell, Label]]
"""From the learner, n and the round's number, to a cell and its label."""


@claim("learn.matrix", source=paper("Theorem A.1 and Corollary A.2"))
def regret_is_bounded(
    n: int,
    rounds: int,
    adversary: Adversary,
    player: Callable[[Cell, float, int], MatrixPlayer],
    staircases: Callable[[int], Sequence[Matrix]],
) -> bool:
    """Over T rounds, the online learner expects at most 2β√(nT ln 4n) more mistakes than any
    β-decomposable n × n sign matrix makes. So such matrices, and any class that they realize, are
    learnt efficiently from 8(β²n·max(13, ⌈ln 4n⌉) + ln(1/δ))/ε² examples.

    That is for predictions rounded at random. Their signs are only within 2·OPT + ε. One threshold,
    chosen on held-out examples, does as well as random rounding.
    """
    beta = least_triangular_beta(n)
    learner, loss = player((n, n), float(beta.b), rounds), Fraction(0)
    played: Counter[tuple[Cell, Label]] = Counter()
    for t in range(rounds):
        cell, y = adversary(learner, n, t)
        loss += abs(Fraction(learner.predict(*cell)) - y) / 2
        learner.update(*cell, y)
        played[cell, y] += 1
    best = min(sum(c for ((i, j), y), c in played.items() if w[i][j] != y) for w in staircases(n))
    return at_most(loss - best, guarantees.regret_bound(n, beta, rounds))


def threshold_beats_random_rounding(
    scored: Sequence[tuple[Fraction, Label]], threshold: Callable[..., float]
) -> bool:
    theta = threshold(scored)
    wrong = sum((score >= theta) != (y == 1) for score, y in scored)
    return wrong <= sum(abs(score - y) / 2 for score, y in scored)


def dimension_covers_both_solvers(
    n: int, delta: Fraction, dimension: Callable[[int, Real], int]
) -> bool:
    """8(d + ln(1/δ)) ≥ (c + √(2 ln(1/δ)))², for the batch program's c and the online one's."""
    beta = least_triangular_beta(n)
    capacities = (guarantees.matrix_capacity(n, beta), guarantees.regret_bound(n, beta, 1))
    allowed = 8 * (dimension(n, beta) + ln(1 / delta))
    return all(at_most((c + sqrt(2 * ln(1 / delta))) ** 2, allowed) for c in capacities)


@claim("learn.sparse", source=paper("Theorem 4.1"))
def parts_can_hold_a_halfspace(h: Halfspace, k: int, learner: LearnerFor, copies: int = 40) -> bool:
    """Matrix learners, glued over the five parts, learn H_{n,2} efficiently from O(n log³ n/ε²)
    examples. Glued again over the slices, they learn H_{n,3} from O(n² log³ n/ε²).

    The proved sample sizes run to millions, so the checks on random samples use far smaller ones.
    The paper's introduction swaps the numbers of Theorems 3.1 and 4.1.
    """
    members = Halfspaces(len(h.weights), k)
    sample = [(x, h(x)) for x in domain(members)]
    return mistakes(learner(members)(sample * copies), Counter(sample)) <= Fraction(len(sample), 40)


def size_grows_as_stated(n: int, k: int, epsilon: Fraction, proved_size: SampleSize) -> bool:
    """ε²·m lies between 30·n^(k−1) ln² n and 20,000·n^(k−1) ln³ n, at δ = 1/10."""
    scaled = proved_size(Halfspaces(n, k), epsilon, Fraction(1, 10)) * epsilon**2 / n ** (k - 1)
    return at_most(30 * ln(n) ** 2, scaled) and at_most(real(scaled), 20_000 * ln(n) ** 3)


def objectives_agree(
    n: int, m: int, objectives: Callable[[int, int], tuple[Rational, Rational, Rational]]
) -> bool:
    """The SDP's optimum lies between the low-rank solver's two bounds, which are within 1/100."""
    lower, sdp, upper = objectives(n, m)
    slack = Fraction(1, 1000)
    return lower - slack <= sdp <= upper + slack and upper - lower <= Fraction(1, 100)


@claim("tradeoff.conjecture", source=paper("Section 5"), status="open")
def size_is_near_three_halves(
    n: int, epsilon: Fraction, sample_size: SampleSize, constant: int, logarithms: int
) -> bool:
    """Some efficient algorithm learns H_{n,3} from Õ(n^1.5/ε²) examples.

    `halfspec tradeoff` measures learners on a few families of distributions. The spectral learner
    needs about n^1.5 examples on parities, but it is not agnostic, so it settles nothing.
    """
    allowed = constant * n * sqrt(n) * ln(n) ** logarithms / real(epsilon**2)
    return at_most(sample_size(Halfspaces(n, 3), epsilon, Fraction(1, 10)), allowed)
