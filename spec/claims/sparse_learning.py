"""Theorem 4.1: learning H_{n,2} and H_{n,3} efficiently, and the gap that it leaves."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil as round_up
from typing import Literal, NamedTuple

from halfspec.spec.arithmetic import ceil, ln, sqrt
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import (
    ErmOracle,
    LawTest,
    PacTest,
    RarityTest,
    is_close,
    repeated,
    uniform_over,
)
from halfspec.spec.claims.learning import ClassSize, LearnerFor, points_in, points_of
from halfspec.spec.claims.matrix_learning import stated_dimension
from halfspec.spec.claims.quantified import Positive, Probability, Share, Sign
from halfspec.spec.distributions import Distribution, Sample, mistakes
from halfspec.spec.hypotheses import Halfspace, Halfspaces, Hypothesis, HypothesisClass, Rankings
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Label, Vector


@claim("learn.sparse", source=paper("Theorem 4.1"), prove=False)
def glued_matrices_learn(
    members: HypothesisClass,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    learner: UnderTest[LearnerFor],
    sample_size: UnderTest[ClassSize],
    opt: UnderTest[ErmOracle],
    is_pac: PacTest,
) -> bool:
    """An efficient algorithm learns H_{n,2} from O(n log³ n/ε²) examples, and one learns H_{n,3}
    from O(n² log³ n/ε²).

    They are matrix learners, glued over the five parts and then over the slices. The constants are
    ours, and so is the threshold that is chosen on held-out examples. The paper's introduction
    swaps the numbers of Theorems 3.1 and 4.1.
    """
    m, best = sample_size(members, epsilon, delta), opt(members, distribution)
    return is_pac(learner(members, points_of(distribution)), distribution, m, best, epsilon, delta)


@step("learn.sparse")
def parts_can_hold_a_halfspace(
    members: HypothesisClass,
    h: Halfspace,
    points: Sequence[Vector],
    copies: Positive,
    learner: LearnerFor,
) -> bool:
    """Shown a halfspace's labels on these points, it then errs on at most 1 in 40 of them."""
    sample = [(x, h(x)) for x in points]
    return 40 * mistakes(learner(members, points)(sample * copies), Counter(sample)) <= len(sample)


@step("learn.sparse")
def size_grows_as_stated(
    n: Positive, k: Literal[2, 3], epsilon: Probability, sample_size: ClassSize
) -> bool:
    """ε²·m lies between 30·n^(k−1) ln² n and 20,000·n^(k−1) ln³ n, at δ = 1/10."""
    scaled = sample_size(Halfspaces(n, k), epsilon, Fraction(1, 10)) * epsilon**2 / n ** (k - 1)
    return bool(30 * ln(n) ** 2 <= scaled <= 20_000 * ln(n) ** 3)


@step("learn.sparse")
def size_pays_for_both_shares(
    members: HypothesisClass,
    epsilon: Probability,
    delta: Probability,
    holdout: Probability,
    size_with_holdout: Callable[[HypothesisClass, Fraction, Fraction, Fraction], int],
) -> bool:
    """Lemma A.4 gets 3ε/4 and δ/2, with C = 8, and the choice of a threshold gets ε/4 and δ/2."""
    n = members.n
    if isinstance(members, Rankings):
        parts = 1
    else:
        slices = 2 * (n - 2) + 1 if members.k == 3 else 1
        parts = 5 * slices
    d = stated_dimension(n, least_triangular_beta(n))
    training = ceil(16 * parts * (d + ln(4 * parts / delta)) / (3 * epsilon / 4) ** 2)
    capacity = sqrt(ln(points_in(Halfspaces(n, 3)) + 1) / 2)
    choosing = ceil((capacity + sqrt(2 * ln(2 / delta))) ** 2 / (epsilon / 4) ** 2)
    stated = max(training / (1 - holdout), choosing / holdout)
    return size_with_holdout(members, epsilon, delta, holdout) == round_up(stated)


class SolverRequest(NamedTuple):
    """What the learner asks of its solver, for one matrix."""

    side: int
    examples: int
    max_norm: float
    tolerance: float


@step("learn.sparse")
def solver_gets_the_proofs_program(
    n: Positive, copies: Positive, request: Callable[[int, int], SolverRequest]
) -> bool:
    """For so many copies of each game, in both orientations, the max-norm is 2β(T_n). The duality
    gap is the β√(n/m) that the sample size pays for, or 1/5 if that is less."""
    asked, beta, m = request(n, copies), least_triangular_beta(n), 2 * copies * n * (n - 1)
    gap = min(float(beta * sqrt(Fraction(n, m))), 1 / 5)
    return (
        (asked.side, asked.examples) == (n, m)
        and is_close(asked.max_norm, 2 * beta)
        and is_close(asked.tolerance, gap)
    )


@step("learn.sparse")
def holdout_is_a_random_fifth(held_out: Callable[[int], frozenset[int]], has_law: LawTest) -> bool:
    """Of 5 examples, the solver misses one, and each alike."""
    return has_law(repeated(lambda: held_out(5)), uniform_over(frozenset({i}) for i in range(5)))


@step("learn.sparse")
def threshold_mends_the_scores(
    score: Fraction, y: Sign, rounded: Callable[[Fraction, Label], Label]
) -> bool:
    """Whatever score the solver gives it, a point that always has the label y ends up with y."""
    return rounded(score, y) == y


@claim("learn.parities", source="halfspec's own observation", prove=False)
def parities_are_recovered(
    n: Positive,
    noise: Share,
    m: Positive,
    errors: UnderTest[Callable[..., Sequence[bool]]],
    learner: UnderTest[Callable[[], object]],
    is_rare: RarityTest,
) -> bool:
    """On the noisy parities y = ∏ψ_i x_i of three uniform coordinates, the spectral learner needs
    only about n^1.5 examples to predict 19 fresh labels in 20.

    That is the rate which Section 5 of the paper conjectures for H_{n,3}. The learner is not
    agnostic, so this says nothing of the conjecture.
    """

    def fails() -> bool:
        wrong = errors(learner(), n, noise, m)
        return 20 * sum(wrong) > len(wrong)

    return is_rare(fails, Fraction(1, 10))


@claim("tradeoff.conjecture", source=paper("Section 5"), status="open")
def size_is_near_three_halves(
    n: int, epsilon: Fraction, sample_size: ClassSize, constant: int, logarithms: int
) -> bool:
    """Some efficient algorithm learns H_{n,3} from Õ(n^1.5/ε²) examples.

    `halfspec tradeoff` measures learners on a few families of distributions. The spectral learner
    needs about n^1.5 examples on parities, but it is not agnostic, so it settles nothing.
    """
    allowed = constant * n * sqrt(n) * ln(n) ** logarithms / epsilon**2
    return sample_size(Halfspaces(n, 3), epsilon, Fraction(1, 10)) <= allowed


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
