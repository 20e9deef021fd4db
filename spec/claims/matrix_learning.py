"""Theorem A.1: learning β-decomposable matrices, online and from a sample."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Protocol, TypeAlias

from halfspec.spec import guarantees
from halfspec.spec.arithmetic import Rational, Real, at_most, ceil, exp, ln, pi, real, sqrt
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import (
    LawTest,
    RarityTest,
    is_close,
    repeated,
    rounds_up,
    uniform_over,
)
from halfspec.spec.matrices import Matrix, shape
from halfspec.spec.vectors import Label

Cell: TypeAlias = tuple[int, int]
MatrixSize: TypeAlias = Callable[[int, Real, Fraction, Fraction], int]


class MatrixPlayer(Protocol):
    def predict(self, row: int, column: int) -> float: ...

    def update(self, row: int, column: int, y: Label) -> None: ...


Player: TypeAlias = Callable[[Cell, float, int], MatrixPlayer]
"""From the shape, β and the number of rounds."""
Adversary: TypeAlias = Callable[[MatrixPlayer, Cell, int], tuple[Cell, Label]]
"""From the learner, the shape and the round's number, to a cell and its label."""


@claim("learn.matrix", source=paper("Theorem A.1 and Corollary A.2"))
def matrices_are_learnt(
    w: Matrix,
    beta: Real,
    noise: Fraction,
    epsilon: Fraction,
    delta: Fraction,
    sample_size: UnderTest[MatrixSize],
    scores_from: UnderTest[Callable[..., Callable[[], Sequence[Sequence[float]]]]],
    solver: UnderTest[Callable[..., object]],
    is_rare: RarityTest,
) -> bool:
    """The β-decomposable sign matrices with at most n rows and columns, and any class that they
    realize, are learnt efficiently from 8(β²n·max(13, ⌈ln 4n⌉) + ln(1/δ))/ε² examples.

    That is for scores in [−1, 1] that are rounded at random. Their signs are only within
    2·OPT + ε. One threshold, chosen on held-out examples, does as well as random rounding. The
    predicate draws cells uniformly, and flips W's label with the probability `noise`, which is OPT.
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
    sides: Cell,
    rounds: int,
    adversary: Adversary,
    player: UnderTest[Player],
    staircases: UnderTest[Callable[[Cell], Sequence[Matrix]]],
) -> bool:
    """Over T rounds, the online learner expects at most 2β√(nT ln 4n) more mistakes than any
    β-decomposable sign matrix makes, where n is the mean of its sides."""
    beta = least_triangular_beta(min(sides))
    learner, loss = player(sides, float(beta.b), rounds), Fraction(0)
    played: Counter[tuple[Cell, Label]] = Counter()
    for t in range(rounds):
        cell, y = adversary(learner, sides, t)
        loss += abs(Fraction(learner.predict(*cell)) - y) / 2
        learner.update(*cell, y)
        played[cell, y] += 1
    wrong = (sum(c for ((i, j), y), c in played.items() if w[i][j] != y) for w in staircases(sides))
    return at_most(loss - min(wrong), guarantees.regret_bound(-(-sum(sides) // 2), beta, rounds))


def exponential_weights(sides: Cell, beta: Fraction, rounds: int, lead: int) -> Real:
    """The prediction in a cell whose labels add up to `lead`, while no other has been played.

    It is 2β·tanh(η·lead/2), cut off at ±1, where η = min(2, √(2p ln(2p)/T)) for p rows and columns.
    """
    rate = sqrt(2 * sum(sides) * ln(2 * sum(sides)) / rounds)
    odds = exp(abs(lead) * (rate if at_most(rate, 2) else real(2)))
    size = real(2 * beta) * (odds - 1) / (odds + 1)
    return (1 if lead >= 0 else -1) * (size if at_most(size, 1) else real(1))


@step("learn.matrix")
def one_cell_follows_exponential_weights(
    sides: Cell, beta: Fraction, rounds: int, y: Label, player: UnderTest[Player]
) -> bool:
    learner, cell = player(sides, float(beta), rounds), (sides[0] - 1, sides[1] - 1)
    for lead in range(0, 5 * y, y):
        if not is_close(learner.predict(*cell), exponential_weights(sides, beta, rounds, lead)):
            return False
        learner.update(*cell, y)
    return is_close(learner.predict(0, 0), 0)


@step("learn.matrix")
def conversion_averages_the_rounds(
    sides: Cell, beta: Fraction, m: int, y: Label, convert: UnderTest[Callable[..., float]]
) -> bool:
    """From m examples of one cell with one label, the batch learner's score is the mean of all the
    online predictions."""
    mean = sum(exponential_weights(sides, beta, m, y * t) for t in range(m)) / m
    return is_close(convert(sides, beta, [y] * m), mean)


@step("learn.matrix")
def conversion_shuffles(convert: UnderTest[Callable[..., float]], has_law: LawTest) -> bool:
    """Of two opposite labels, the score leans to the first that is played. That is a fair coin."""
    leans_up = repeated(lambda: convert((1, 1), Fraction(1, 2), [1, -1]) > 0)
    return has_law(leans_up, uniform_over((True, False)))


@step("learn.matrix")
def threshold_beats_random_rounding(
    scored: Sequence[tuple[Fraction, Label]], threshold: UnderTest[Callable[..., float]]
) -> bool:
    """No threshold errs less, and 0 is taken if it is as good."""

    def wrong(theta: Rational | float) -> int:
        return sum((score >= theta) != (y == 1) for score, y in scored)

    theta, least = threshold(scored), min([wrong(2), *(wrong(score) for score, _ in scored)])
    is_best = wrong(theta) == least and (theta == 0 or wrong(0) > least)
    return is_best and wrong(theta) <= sum(abs(score - y) / 2 for score, y in scored)


def stated_dimension(n: int, beta: Real) -> int:
    return ceil(real(beta) ** 2 * n * max(13, ceil(ln(4 * n))))


@step("learn.matrix")
def matrix_size_is_as_stated(
    n: int, beta: Real, epsilon: Fraction, delta: Fraction, sample_size: UnderTest[MatrixSize]
) -> bool:
    """Staircases shatter a diagonal of n cells, which sets the lower bound."""
    m = sample_size(n, beta, epsilon, delta)
    stated = 8 * (stated_dimension(n, beta) + ln(1 / delta)) / real(epsilon**2)
    return m > n / (160 * epsilon**2) and rounds_up(m, stated)


@step("learn.matrix")
def capacities_are_as_derived(
    n: int,
    beta: Fraction,
    rounds: int,
    regret: UnderTest[Callable[[int, Real, int], Real]],
    capacity: UnderTest[Callable[[int, Real], Real]],
) -> bool:
    """The regret is 2G√(τβ ln(2p) T), for G = 1/2, p = 2n and τ = 2pβ. The batch capacity has
    Krivine's bound on Grothendieck's constant, rounded up by less than 1/1000."""
    p, krivine = 2 * n, pi / (2 * ln(1 + sqrt(2)))
    derived = sqrt(real(2 * p * beta * beta) * ln(2 * p) * rounds)
    hull = capacity(n, beta) - real(beta) * sqrt(n) / 2
    grothendieck = hull / (real(2 * beta) * sqrt(2 * ln(4) * n))
    is_krivines = at_most(krivine, grothendieck) and at_most(1000 * (grothendieck - krivine), 1)
    return is_krivines and is_close(1, regret(n, beta, rounds) / derived)


@step("learn.matrix")
def dimension_covers_both_solvers(
    n: int, delta: Fraction, dimension: UnderTest[Callable[[int, Real], int]]
) -> bool:
    """8(d + ln(1/δ)) ≥ (c + √(2 ln(1/δ)))², for the batch program's c and the online one's."""
    beta = least_triangular_beta(n)
    capacities = (guarantees.matrix_capacity(n, beta), guarantees.regret_bound(n, beta, 1))
    allowed = 8 * (dimension(n, beta) + ln(1 / delta))
    return all(at_most((c + sqrt(2 * ln(1 / delta))) ** 2, allowed) for c in capacities)


@step("learn.matrix")
def objectives_agree(
    sides: Cell,
    m: int,
    objectives: UnderTest[Callable[[Cell, int], tuple[Rational, Rational, Rational]]],
) -> bool:
    """The SDP's optimum lies between the low-rank solver's two bounds, which are within 1/100."""
    lower, sdp, upper = objectives(sides, m)
    slack = Fraction(1, 1000)
    return lower - slack <= sdp <= upper + slack and upper - lower <= Fraction(1, 100)
