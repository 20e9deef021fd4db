"""The plan for Theorem A.1."""

import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from math import ceil as round_up
from math import log
from typing import Any

import numpy as np
from numpy.random import Generator

from halfspec import spec
from halfspec.evidence.common import ACCURACIES, DELTA, on_grid
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Statistical, grid, plan_for
from halfspec.spec import guarantees
from halfspec.spec.arithmetic import Real, ceil
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claims import matrix_learning as claim
from halfspec.spec.claims.matrix_learning import CellLabel, MatrixPlayer, Sides
from halfspec.spec.matrices import matrix as matrix_of


@cache
def _staircases(sides: Sides) -> list[spec.Matrix]:
    height, width = sides

    def staircase(steps: Sequence[int], order: Sequence[int]) -> spec.Matrix:
        return matrix_of(height, width, lambda i, j: 1 if order[j] >= steps[i] else -1)

    every_steps, orders = product(range(width + 1), repeat=height), permutations(range(width))
    return [staircase(steps, order) for steps, order in product(every_steps, orders)]


def contradicts(player: MatrixPlayer, sides: Sides, t: int) -> CellLabel:
    """The label that the learner thinks less likely, in each cell in turn."""
    cell = divmod(t % (sides[0] * sides[1]), sides[1])
    return cell, -1 if player.predict(*cell) >= 0 else 1


def finds_the_weakest_cell(player: MatrixPlayer, sides: Sides, t: int) -> CellLabel:
    """T_n's label, where the learner is furthest from it."""
    moves = [((i, j), 1 if i <= j else -1) for i, j in product(*map(range, sides))]
    return min(moves, key=lambda move: move[1] * player.predict(*move[0]))


def changes_its_mind(player: MatrixPlayer, sides: Sides, t: int) -> CellLabel:
    return (0, sides[1] - 1), 1 if t < 40 else -1


def online_matrix(*arguments: Any) -> Any:
    from halfspec.impl.learners import OnlineMatrix

    return OnlineMatrix(*arguments)


def _at_rate(factor: float) -> claim.NewPlayer:
    def make(*arguments: Any) -> Any:
        player = online_matrix(*arguments)
        player.rate *= factor
        return player

    return make


class _Votes:
    """The majority table, online."""

    def __init__(self, sides: Sides, beta: float, rounds: int) -> None:
        self.votes = np.zeros(sides, dtype=int)

    def predict(self, row: int, column: int) -> float:
        return spec.sign(self.votes[row, column])

    def update(self, row: int, column: int, y: spec.Label) -> None:
        self.votes[row, column] += y


def _cells(*arguments: Any) -> Any:
    from halfspec.impl.learners._matrix.program import Cells

    return Cells.of(*arguments)


def _converted(
    sides: Sides, beta: Fraction, labels: Sequence[spec.Label], rng: Any = None
) -> float:
    """The score of the last cell, which all the examples are in."""
    from halfspec.impl.learners._matrix.online import solve_online

    m = len(labels)
    cells = _cells(sides, *(np.full(m, side - 1) for side in sides), np.array(labels))
    fit = solve_online(cells, 2 * float(beta), rng or np.random.default_rng(0), m)
    return float((fit.left @ fit.right.T)[-1, -1])


def _last_prediction(sides: Sides, beta: Fraction, labels: Sequence[spec.Label]) -> float:
    player, cell = online_matrix(sides, float(beta), len(labels)), (sides[0] - 1, sides[1] - 1)
    for y in labels[:-1]:
        player.update(*cell, y)
    return float(player.predict(*cell))


def _threshold(scored: Sequence[tuple[Fraction, spec.Label]]) -> float:
    from halfspec.impl.learners._matrix.learner import best_threshold

    return best_threshold(*np.array(scored, dtype=float).T)


def _noisy_cells(w: Any, noise: float, m: int, rng: Generator) -> tuple[Any, Any, Any]:
    i, j = (rng.integers(side, size=m) for side in w.shape)
    return i, j, w[i, j] * np.where(rng.random(m) < noise, -1, 1)


def low_rank(cells: Any, gamma: float, coins: Generator, tolerance: float) -> Any:
    from halfspec.impl.learners._matrix.low_rank import solve_low_rank

    return solve_low_rank(cells, gamma, coins, tolerance)


def _by_cell(cells: Any, gamma: float, coins: Generator, tolerance: float) -> Any:
    from halfspec.impl.learners._matrix.program import MatrixFit

    table = np.ones(cells.shape)
    table[cells.rows, cells.columns] = np.where(cells.plus >= cells.minus, 1, -1)
    return MatrixFit(table, np.identity(cells.shape[1]), 0)


def _scores_from(
    solver: Any, w: spec.Matrix, beta: Real, noise: Fraction, m: int, rng: Generator
) -> Callable[[], Any]:
    signs, bound = np.array(w), float(beta)

    def learn() -> Any:
        cells = _cells(signs.shape, *_noisy_cells(signs, float(noise), m, rng))
        fit = solver(cells, 2 * bound, rng, bound * (max(signs.shape) / m) ** 0.5)
        return np.clip(fit.left @ fit.right.T, -1, 1).tolist()

    return learn


def _staircase_case(height: int, width: int, epsilon: Fraction) -> Case:
    """Its columns repeat those of T_n, so it has the same β."""
    w = matrix_of(height, width, lambda i, j: 1 if i * width <= j * height else -1)
    accuracy = {"epsilon": epsilon, "delta": DELTA}
    return {"w": w, "beta": least_triangular_beta(height), "noise": Fraction(1, 20), **accuracy}


def _observed_size(n: int, beta: Real, epsilon: Fraction, delta: Fraction) -> int:
    return round_up(n * log(n) / (4 * epsilon**2))


_SEEN = 24
"""The most rows or columns in which a sample for the SDP has examples."""


@cache
def _program(sides: Sides, m: int) -> tuple[Any, float, float]:
    """Noisy cells of a triangular matrix, the max-norm, and the SDP's optimum."""
    from halfspec.impl.learners._matrix.program import solve_sdp

    seen = (min(sides[0], _SEEN), min(sides[1], _SEEN))
    signs = np.array(matrix_of(*seen, lambda i, j: 1 if i <= j else -1))
    examples = _noisy_cells(signs, 0.3, m, np.random.default_rng([*sides, m]))
    gamma = 2 * float(least_triangular_beta(4))
    return _cells(sides, *examples), gamma, solve_sdp(_cells(seen, *examples), gamma).objective


def _objectives(sides: Sides, m: int, shrink: float = 1) -> tuple[Fraction, Fraction, Fraction]:
    """The upper bound is worked out again from the factors, cut down to the max-norm."""
    cells, gamma, optimum = _program(sides, m)
    with warnings.catch_warnings(action="ignore"):  # The gap is judged by the predicate.
        fit = low_rank(cells, shrink * gamma, np.random.default_rng(0), 0.005)
    longest = [np.linalg.norm(factor, axis=1).max() for factor in (fit.left, fit.right)]
    entries = (fit.left[cells.rows] * fit.right[cells.columns]).sum(axis=1)
    entries /= max(1, longest[0] * longest[1] / gamma)
    upper = cells.plus @ np.maximum(0, 1 - entries) + cells.minus @ np.maximum(0, 1 + entries)
    return Fraction(fit.objective - fit.gap), Fraction(optimum), Fraction(float(upper))


@plan_for("learn.matrix")
def matrix(profile: Profile) -> Plan:
    shapes, rounds, runs = profile.pick(
        quick=([(1, 3)], 200, 11), full=([(1, 3), (2, 2), (3, 3), (2, 4)], 600, 90)
    )
    scores = list(product((Fraction(-1), Fraction(-1, 4), Fraction(0), Fraction(1)), (1, -1)))
    triples = list(combinations_with_replacement(scores, 3))
    betas, deltas = (Fraction(1, 2), Fraction(7, 5)), (Fraction(1, 2), Fraction(1, 10**9))
    programs = [((4, 4), 200), ((13, 9), 200), ((90, 70), 150), ((24, 42_000), 150)]
    adversaries = [changes_its_mind, finds_the_weakest_cell]
    return Plan(
        parts={
            "player": online_matrix,
            "staircases": _staircases,
            "convert": _converted,
            "threshold": _threshold,
            "objectives": _objectives,
            "dimension": guarantees.matrix_dimension,
            "regret": spec.regret_bound,
            "capacity": guarantees.matrix_capacity,
            "sample_size": spec.matrix_sample_size,
            "scores_from": _scores_from,
            "solver": low_rank,
        },
        checks=[
            on_grid(claim.matrix_size_is_as_stated, n=(3, 10**7 + 1), beta=betas, **ACCURACIES),
            on_grid(claim.capacities_are_as_derived, n=(3, 1000), beta=betas, rounds=(7, 10**6)),
            on_grid(claim.dimension_covers_both_solvers, n=(1, 2, 10, 300), delta=deltas),
            on_grid(claim.threshold_beats_random_rounding, scored=triples),
            on_grid(
                claim.one_cell_follows_exponential_weights,
                sides=[(2, 3), (5, 2)],
                beta=betas,
                rounds=(2, 300),
                y=(1, -1),
            ),
            Exhaustive(
                claim.regret_is_bounded,
                f"its regret over {rounds} rounds, against three adaptive adversaries",
                lambda: [
                    *grid(sides=[(2, 2)], rounds=[rounds], adversary=[contradicts]),
                    *grid(sides=shapes, rounds=[rounds], adversary=adversaries),
                ],
            ),
            on_grid(
                claim.conversion_averages_the_rounds, sides=[(2, 3)], beta=betas, m=[7], y=(1, -1)
            ),
            Statistical(
                claim.conversion_shuffles,
                "the conversion plays the examples in a random order",
                lambda: [{}],
                runs=profile.pick(quick=200, full=5000),
            ),
            Exhaustive(
                claim.objectives_agree,
                "the low-rank solver against the SDP, on noisy samples of matrices that are dense, "
                "sparse, and past a million cells",
                lambda: ({"sides": sides, "m": m} for sides, m in programs),
            ),
            Statistical(
                claim.matrices_are_learnt,
                f"the low-rank solver at δ = {DELTA}, with exact errors on noisy "
                "staircases: at the proved size on 4 × 8, and from n ln n/4ε² examples on "
                "60 × 120, where the table fails",
                lambda: [
                    {**_staircase_case(60, 120, Fraction(1, 5)), "sample_size": _observed_size},
                    _staircase_case(4, 8, Fraction(1, 10)),
                ],
                runs=runs,
            ),
        ],
        mutants=[
            Mutant("the majority table stands for it", solver=_by_cell, player=_Votes),
            Mutant("η has 1/T for 1/√T", player=_at_rate(rounds**-0.5)),
            Mutant("η is twice as large", player=_at_rate(2)),
            Mutant("the last hypothesis stands for the mean", convert=_last_prediction),
            Mutant("the threshold is always 0", threshold=lambda scored: 0),
            Mutant("d is β²n", dimension=lambda n, beta: ceil(beta**2 * n)),
            Mutant(
                "ε stands for ε²",
                sample_size=lambda n, b, e, d: int(spec.matrix_sample_size(n, b, e, d) * e),
            ),
            Mutant(
                "the regret has p = n", regret=lambda n, b, t: spec.regret_bound(n, b, t) * 3 / 4
            ),
            Mutant(
                "the max-norm is kept to β, not 2β",
                objectives=lambda sides, m: _objectives(sides, m, 0.5),
            ),
        ],
        worked=_staircase_case(2, 4, Fraction(1, 5)),
        untested="At the proved size a table would pass too, for every n that can be run. So the "
        "learner's lead over it is shown at a far smaller size, whose constant is measured. The "
        "online learner runs only on a few cells, and no check measures the running time.",
    )
