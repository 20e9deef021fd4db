"""Theorem A.1: learning β-decomposable matrices, online and from a sample."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Protocol, TypeAlias

from halfspec.spec import guarantees
from halfspec.spec.arithmetic import Rational, Real, ceil, exp, ln, pi, real, sqrt
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import LawTest, RarityTest, is_close, repeated, uniform_over
from halfspec.spec.claims.quantified import Positive, Probability, Share, Sign
from halfspec.spec.matrices import Matrix, shape
from halfspec.spec.vectors import Label

Sides: TypeAlias = tuple[int, int]
"""A matrix's height and width."""
CellLabel: TypeAlias = tuple[tuple[int, int], Label]
"""A row and a column, and the label there."""
MatrixSize: TypeAlias = Callable[[int, Rational | Real, Fraction, Fraction], int]


class MatrixPlayer(Protocol):
    def predict(self, row: int, column: int) -> float: ...

    def update(self, row: int, column: int, y: Label) -> None: ...


NewPlayer: TypeAlias = Callable[[Sides, float, int], MatrixPlayer]
"""From the sides, β and the number of rounds."""
MatrixAdversary: TypeAlias = Callable[[MatrixPlayer, Sides, int], CellLabel]
"""From the learner, the sides and the round's number."""


@claim("learn.matrix", source=paper("Theorem A.1 and Corollary A.2"), prove=False)
def matrices_are_learnt(
    w: Matrix,
    beta: Real,
    noise: Share,
    epsilon: Probability,
    delta: Probability,
    sample_size: UnderTest[MatrixSize],
    scores_from: UnderTest[Callable[..., Callable[[], Sequence[Sequence[float]]]]],
    solver: UnderTest[Callable[..., object]],
    is_rare: RarityTest,
) -> bool:
    """The β-decomposable sign matrices with at most n rows and columns, and any class that they
    realize efficiently, are learnt efficiently from O((β²n log n + log(1/δ))/ε²) examples.

    The constants are ours: the size is 8(β²n·max(13, ⌈ln 4n⌉) + ln(1/δ))/ε². That is for scores in
    [−1, 1] that are rounded at random. Their signs are only within 2·OPT + ε. One threshold, chosen
    on held-out examples, does as well as random rounding. The predicate draws cells uniformly, and
    flips W's label with the probability `noise`, which is OPT.
    """
    height, width = shape(w)
    m = sample_size(max(height, width), beta, epsilon, delta)
    learn = scores_from(solver, w, beta, noise, m)

    def fails() -> bool:
        scores = learn()
        agreement = sum(w[i][j] * scores[i][j] for i in range(height) for j in range(width))
        error = (1 - (1 - 2 * noise) * Fraction(agreement) / (height * width)) / 2
        return error > noise + epsilon

    return is_rare(fails, delta)


@step("learn.matrix")
def regret_is_bounded(
    sides: Sides,
    rounds: Positive,
    adversary: MatrixAdversary,
    player: NewPlayer,
    staircases: Callable[[Sides], Sequence[Matrix]],
) -> bool:
    """Over T rounds, the online learner expects at most 2β√(nT ln 4n) more mistakes than any
    staircase makes, where n is the mean of its sides."""
    n, beta = (sum(sides) + 1) // 2, least_triangular_beta(min(sides))
    learner, loss = player(sides, float(beta), rounds), Fraction(0)
    played: Counter[CellLabel] = Counter()
    for t in range(rounds):
        cell, y = adversary(learner, sides, t)
        loss += abs(Fraction(learner.predict(*cell)) - y) / 2
        learner.update(*cell, y)
        played[cell, y] += 1

    def mistakes(w: Matrix) -> int:
        return sum(count for ((i, j), y), count in played.items() if w[i][j] != y)

    regret = loss - min(map(mistakes, staircases(sides)))
    return regret <= guarantees.regret_bound(n, beta, rounds)


def exponential_weights(sides: Sides, beta: Fraction, rounds: int, lead: int) -> float:
    """The prediction in a cell whose labels add up to `lead`, while no other has been played.

    It is 2β·tanh(η·lead/2), cut off at ±1, where η = min(2, √(2p ln(2p)/T)) for p rows and columns.
    """
    p = sum(sides)
    rate = min(real(2), sqrt(2 * p * ln(2 * p) / rounds))
    odds = exp(rate * lead)
    return max(-1, min(1, float(2 * beta * (odds - 1) / (odds + 1))))


@step("learn.matrix")
def one_cell_follows_exponential_weights(
    sides: Sides, beta: Fraction, rounds: Positive, y: Sign, player: NewPlayer
) -> bool:
    """`OnlineMatrix` follows the closed form for one cell, and leaves another at 0."""
    learner, cell = player(sides, float(beta), rounds), (sides[0] - 1, sides[1] - 1)
    for seen in range(5):
        if not is_close(exponential_weights(sides, beta, rounds, y * seen), learner.predict(*cell)):
            return False
        learner.update(*cell, y)
    return is_close(learner.predict(0, 0), 0)


@step("learn.matrix")
def conversion_averages_the_rounds(
    sides: Sides, beta: Fraction, m: Positive, y: Sign, convert: Callable[..., float]
) -> bool:
    """From m examples of one cell with one label, the batch learner's score is the mean of all the
    online predictions."""
    mean = sum(exponential_weights(sides, beta, m, y * seen) for seen in range(m)) / m
    return is_close(convert(sides, beta, [y] * m), mean)


@step("learn.matrix")
def conversion_shuffles(convert: Callable[..., float], has_law: LawTest) -> bool:
    """Of two opposite labels, the score leans to the first that is played. That is a fair coin."""
    leans_up = repeated(lambda: convert((1, 1), Fraction(1, 2), [1, -1]) > 0)
    return has_law(leans_up, uniform_over((True, False)))


@step("learn.matrix")
def threshold_beats_random_rounding(
    scored: Sequence[tuple[Fraction, Label]], threshold: Callable[..., float]
) -> bool:
    """No threshold errs less than the chosen one, nor does random rounding. 0 wins a tie."""

    def wrong(theta: Rational | float) -> int:
        return sum((score >= theta) != (y == 1) for score, y in scored)

    theta = threshold(scored)
    least = min([wrong(2), *(wrong(score) for score, _ in scored)])
    at_random = sum(abs(score - y) / 2 for score, y in scored)
    return wrong(theta) == least <= at_random and (theta == 0 or wrong(0) > least)


def stated_dimension(n: int, beta: Rational | Real) -> int:
    return ceil(real(beta) ** 2 * n * max(13, ceil(ln(4 * n))))


@step("learn.matrix")
def matrix_size_is_as_stated(
    n: Positive, beta: Fraction, epsilon: Probability, delta: Probability, sample_size: MatrixSize
) -> bool:
    """The sample size is the stated one, and above the lower bound for a shattered diagonal."""
    m = sample_size(n, beta, epsilon, delta)
    stated = 8 * (stated_dimension(n, beta) + ln(1 / delta)) / epsilon**2
    return m > n / (160 * epsilon**2) and m == ceil(stated)


@step("learn.matrix")
def capacities_are_as_derived(
    n: Positive,
    beta: Fraction,
    rounds: Positive,
    regret: Callable[[int, Fraction, int], Real],
    capacity: Callable[[int, Fraction], Real],
) -> bool:
    """The regret is 2G√(τβ ln(2p) T), for G = 1/2, p = 2n and τ = 2pβ. The batch capacity has
    Krivine's bound on Grothendieck's constant, rounded up by less than 1/1000."""
    p, krivine = 2 * n, pi / (2 * ln(1 + sqrt(2)))
    derived = sqrt(2 * p * beta * beta * ln(2 * p) * rounds)
    hull = capacity(n, beta) - beta * sqrt(n) / 2
    grothendieck = hull / (2 * beta * sqrt(2 * ln(4) * n))
    is_krivines = 0 <= grothendieck - krivine <= Fraction(1, 1000)
    return is_krivines and is_close(1, regret(n, beta, rounds) / derived)


@step("learn.matrix")
def dimension_covers_both_solvers(
    n: Positive, delta: Probability, dimension: Callable[[int, Real], int]
) -> bool:
    """8(d + ln(1/δ)) ≥ (c + √(2 ln(1/δ)))², for the batch program's c and the online one's."""
    beta = least_triangular_beta(n)
    capacities = (guarantees.matrix_capacity(n, beta), guarantees.regret_bound(n, beta, 1))
    allowed = 8 * (dimension(n, beta) + ln(1 / delta))
    return all((c + sqrt(2 * ln(1 / delta))) ** 2 <= allowed for c in capacities)


@step("learn.matrix")
def objectives_agree(
    sides: Sides, m: Positive, objectives: Callable[[Sides, int], Sequence[Rational]]
) -> bool:
    """The SDP's optimum lies between the low-rank solver's two bounds, which are within 1/100."""
    lower, sdp, upper = objectives(sides, m)
    slack = Fraction(1, 1000)
    return lower - slack <= sdp <= upper + slack and upper - lower <= Fraction(1, 100)
