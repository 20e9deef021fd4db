"""Theorem 4.1: learning H_{n,2} and H_{n,3} efficiently, and the gap that it leaves."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from halfspec.spec.arithmetic import at_most, ceil, ln, real, sqrt
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import (
    LawTest,
    PacTest,
    RarityTest,
    is_close,
    repeated,
    rounds_up,
    uniform_over,
)
from halfspec.spec.claims.learning import ErmOracle, LearnerFor, SampleSize, points_in
from halfspec.spec.claims.matrix_learning import stated_dimension
from halfspec.spec.distributions import Distribution, Sample, mistakes
from halfspec.spec.hypotheses import (
    Halfspace,
    Halfspaces,
    Hypothesis,
    HypothesisClass,
    Rankings,
    domain,
)
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Label


@claim("learn.sparse", source=paper("Theorem 4.1"))
def glued_matrices_learn(
    members: HypothesisClass,
    distribution: Distribution,
    epsilon: Fraction,
    delta: Fraction,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[SampleSize],
    opt: UnderTest[ErmOracle],
    is_pac: PacTest,
) -> bool:
    """Matrix learners, glued over the five parts, learn H_{n,2} efficiently from O(n log³ n/ε²)
    examples. Glued again over the slices, they learn H_{n,3} from O(n² log³ n/ε²).

    The paper's introduction swaps the numbers of Theorems 3.1 and 4.1.
    """
    m, best = sample_size(members, epsilon, delta), opt(members, distribution)
    return is_pac(learner(members), distribution, m, best, epsilon, delta)


@step("learn.sparse")
def parts_can_hold_a_halfspace(
    h: Halfspace, k: int, learner: UnderTest[LearnerFor], copies: int = 40
) -> bool:
    """Shown the whole domain, it errs on no more than the 1/40 that its duality gap allows."""
    members = Halfspaces(len(h.weights), k)
    sample = [(x, h(x)) for x in domain(members)]
    return mistakes(learner(members)(sample * copies), Counter(sample)) <= Fraction(len(sample), 40)


@step("learn.sparse")
def size_grows_as_stated(
    n: int, k: int, epsilon: Fraction, sample_size: UnderTest[SampleSize]
) -> bool:
    """ε²·m lies between 30·n^(k−1) ln² n and 20,000·n^(k−1) ln³ n, at δ = 1/10."""
    scaled = sample_size(Halfspaces(n, k), epsilon, Fraction(1, 10)) * epsilon**2 / n ** (k - 1)
    return at_most(30 * ln(n) ** 2, scaled) and at_most(real(scaled), 20_000 * ln(n) ** 3)


@step("learn.sparse")
def size_pays_for_both_shares(
    members: HypothesisClass,
    epsilon: Fraction,
    delta: Fraction,
    holdout: Fraction,
    size_with_holdout: UnderTest[Callable[[HypothesisClass, Fraction, Fraction, Fraction], int]],
) -> bool:
    """Lemma A.4 gets 3ε/4 and δ/2, with C = 8, and the choice of a threshold gets ε/4 and δ/2."""
    n = members.n
    slices = 2 * (n - 2) + 1 if not isinstance(members, Rankings) and members.k == 3 else 1
    parts = 1 if isinstance(members, Rankings) else 5 * slices
    d = stated_dimension(n, least_triangular_beta(n))
    training = ceil(16 * parts * (d + ln(4 * parts / delta)) / real((3 * epsilon / 4) ** 2))
    capacity = sqrt(ln(points_in(Halfspaces(n, 3)) + 1) / 2)
    choosing = ceil((capacity + sqrt(2 * ln(2 / delta))) ** 2 / real((epsilon / 4) ** 2))
    m = size_with_holdout(members, epsilon, delta, holdout)
    return rounds_up(m, max(training / (1 - holdout), choosing / holdout))


class Program(NamedTuple):
    """What the learner asks of its solver, for one matrix."""

    side: int
    examples: int
    max_norm: float
    tolerance: float


@step("learn.sparse")
def solver_gets_the_proofs_program(
    n: int, copies: int, program: UnderTest[Callable[[int, int], Program]]
) -> bool:
    """For so many copies of each game, in both orientations, the max-norm is 2β(T_n). The duality
    gap is the β√(n/m) that the sample size pays for, or 1/5 if that is less."""
    asked, beta, m = program(n, copies), least_triangular_beta(n), 2 * copies * n * (n - 1)
    gap = beta * sqrt(Fraction(n, m))
    return (
        (asked.side, asked.examples) == (n, m)
        and is_close(asked.max_norm, 2 * beta)
        and is_close(asked.tolerance, gap if at_most(gap, Fraction(1, 5)) else Fraction(1, 5))
    )


@step("learn.sparse")
def holdout_is_a_random_fifth(
    held_out: UnderTest[Callable[[int], frozenset[int]]], has_law: LawTest
) -> bool:
    """Of 5 examples, the solver misses one, and each alike."""
    return has_law(repeated(lambda: held_out(5)), uniform_over(frozenset({i}) for i in range(5)))


@step("learn.sparse")
def threshold_mends_the_scores(
    members: HypothesisClass,
    score: Fraction,
    y: Label,
    rounded: UnderTest[Callable[[HypothesisClass, Fraction, Label], Label]],
) -> bool:
    """Whatever score the solver gives it, a point that always has the label y ends up with y."""
    return rounded(members, score, y) == y


@claim("learn.parities", source=paper("Section 5, on the conjecture's n^1.5"))
def parities_are_recovered(
    n: int,
    noise: Fraction,
    m: int,
    errors: UnderTest[Callable[..., Sequence[bool]]],
    learner: UnderTest[Callable[[], object]],
    is_rare: RarityTest,
) -> bool:
    """On the noisy parities y = ∏ψ_i x_i of three uniform coordinates, the spectral learner needs
    only about n^1.5 examples to predict 19 fresh labels in 20.

    This is halfspec's own observation, and not the paper's. The learner is not agnostic, so it
    says nothing of the conjecture.
    """

    def fails() -> bool:
        wrong = errors(learner(), n, noise, m)
        return 20 * sum(wrong) > len(wrong)

    return is_rare(fails, Fraction(1, 10))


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


@claim("hardness.proper", source=paper("Section 3, the idea of the proof"), status="cited")
def learns_properly(
    members: HypothesisClass,
    distribution: Distribution,
    m: int,
    epsilon: Fraction,
    learner: Learner,
    opt: ErmOracle,
    is_pac: PacTest,
) -> bool:
    """Unless NP = RP, no efficient algorithm learns H^d_{n,3} properly, which is to answer
    with a member of the class.

    The predicate decides whether one learner does so, on one distribution.
    """

    def proper(sample: Sample) -> Hypothesis:
        h = learner(sample)
        if h not in members:
            raise ValueError("the hypothesis is not a member of the class")
        return h

    return is_pac(proper, distribution, m, opt(members, distribution), epsilon, Fraction(1, 10))
