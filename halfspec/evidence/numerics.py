"""Steps inside the learners that run in floats, each against its textbook form.

An exact fallback or a generous sample can hide a fault here from the checks of the whole learner.
Each function gives a few checks and mutants, which a claim's plan takes in.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np

from halfspec import impl, spec
from halfspec.extend import Exhaustive, Mutant, Plan, grid
from halfspec.spec.vectors import dot


def the_program_alone_separates(target: spec.Halfspace, k: int, proposal: Any, exact: Any) -> bool:
    """Both of `LinearProgram`'s solvers fit small whole weights, without help from the other."""
    n = len(target.weights)
    sample = [(x, target(x)) for x in spec.sparse_vectors(n, k)]
    proposed, binding = proposal(n, sample, [1] * len(sample))
    fits = all(h(x) == y for h in (proposed, exact(n, sample)) for x, y in sample)
    contradicted = exact(n, [*sample, (sample[0][0], -sample[0][1])])
    # Rounding moves a margin of 1 by less than the scale k + 2 that the weights were given.
    margins = [y * (dot(proposed.weights, x) + proposed.bias) for x, y in binding]
    are_binding = all(abs(margin - (k + 2)) <= (k + 1) / 2 for margin in margins)
    return fits and contradicted is None and are_binding and 0 < len(binding) <= 2 * n + 2


def linear_program() -> Plan:
    from halfspec.impl.learners._linear_program import _least_hinge, _solve_exactly

    def without_bias(*problem: Any) -> Any:
        h, binding = _least_hinge(*problem)
        return replace(h, bias=0), binding

    targets = [spec.Halfspace(w, b) for w in [(1, -2, 4), (-3, 5, 7, -11, 2)] for b in (2, -3)]
    return Plan(
        parts={"proposal": _least_hinge, "exact": _solve_exactly},
        checks=[
            Exhaustive(
                the_program_alone_separates,
                "HiGHS's rounded weights and Z3's each fit the sample alone",
                lambda: grid(target=targets, k=(2, 3)),
            )
        ],
        mutants=[Mutant("the proposal loses its bias", proposal=without_bias)],
    )


def the_dual_is_the_stated_bound(sides: tuple[int, int], dual: Callable[..., float]) -> bool:
    """It is Σ(multipliers · shares) − γ‖D^−½ Q E^−½‖√(Tr D · Tr E), or a little below."""
    from halfspec.impl.learners._matrix.program import Cells

    rng, gamma = np.random.default_rng(0), 3.0
    # Few rows and columns are used, so that the norm is cheap at any size.
    rows, columns = rng.integers(5, size=(2, 60))
    cells = Cells.of(sides, rows, columns, rng.choice((1, -1), 60))
    multipliers, pulls = rng.random((2, len(cells.rows))), 1 + rng.random(sum(sides))
    up, down = cells.plus * multipliers[0], cells.minus * multipliers[1]
    q = np.zeros((5, 5))
    q[cells.rows, cells.columns] = up - down
    d, e = pulls[: sides[0]], pulls[sides[0] :]
    loss = (
        gamma * np.linalg.norm(q / np.sqrt(np.outer(d[:5], e[:5])), 2) * (d.sum() * e.sum()) ** 0.5
    )
    found = up.sum() + down.sum() - dual(cells, multipliers, pulls, gamma)
    return bool(0.999 * loss <= found <= 1.002 * loss)


def the_rank_grows_only_when_full(rank: int, is_full: Callable[[Any], bool]) -> bool:
    """Factors with a direction to spare are at the global optimum, and need no more."""
    rng = np.random.default_rng(0)
    factors = np.linalg.qr(rng.standard_normal((40, 6)))[0] * [1, 2, 2, 2, 2, 3]
    factors[:, rank:] *= 0.05
    return is_full(factors) == (rank == 6)


def the_solver_meets_a_known_optimum(side: int, tolerance: float, solve: Any) -> bool:
    """A Hadamard matrix has max-norm √side, so its least hinge loss within γ is 1 − γ/√side.

    The solver's two bounds enclose that, and it warns exactly when they stay too far apart.
    """
    from scipy.linalg import hadamard

    from halfspec.impl.learners._matrix.program import Cells

    rows, columns = np.indices((side, side)).reshape(2, -1)
    cells = Cells.of((side, side), rows, columns, hadamard(side).ravel())
    gamma, optimum = side**0.5 / 2, 1 / 2
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = solve(cells, gamma, np.random.default_rng(0), tolerance)
    entries = (fit.left @ fit.right.T).ravel()
    longest = max((factor**2).sum(axis=1).max() for factor in (fit.left, fit.right))
    is_feasible = longest <= 1.001 * gamma and abs(cells.hinge(entries) - fit.objective) < 1e-4
    encloses = fit.objective - fit.gap - 1e-4 <= optimum <= fit.objective + 1e-4
    is_close = fit.gap <= max(tolerance, 0.001)
    return bool(is_feasible and encloses and is_close and bool(caught) == (tolerance < 0))


def low_rank_solver() -> Plan:
    from halfspec.impl.learners._matrix.low_rank import (
        _dual_value,
        _uses_every_direction,
        solve_low_rank,
    )

    def too_wide(cells: Any, gamma: float, *rest: Any) -> Any:
        return solve_low_rank(cells, 20 * gamma, *rest)

    def half_the_norm(cells: Any, multipliers: Any, pulls: Any, gamma: float) -> float:
        return _dual_value(cells, multipliers, pulls, gamma / 2)

    return Plan(
        parts={"dual": _dual_value, "is_full": _uses_every_direction, "solve": solve_low_rank},
        checks=[
            Exhaustive(
                the_dual_is_the_stated_bound,
                "the solver's lower bound is the stated dual, for dense and for sparse matrices",
                lambda: grid(sides=[(5, 7), (8, 5), (1100, 1200)]),
            ),
            Exhaustive(
                the_rank_grows_only_when_full,
                "the rank grows only when every direction is in use",
                lambda: grid(rank=(4, 5, 6)),
            ),
            Exhaustive(
                the_solver_meets_a_known_optimum,
                "the solver meets the optimum for Hadamard matrices, past its first rank too",
                lambda: [*grid(side=(4, 16, 128), tolerance=[0.01]), {"side": 4, "tolerance": -1}],
            ),
        ],
        mutants=[
            Mutant("the dual has β for 2β", dual=half_the_norm),
            Mutant("the factors may be too long", solve=too_wide),
            Mutant("the rank never grows", is_full=lambda factors: False),
        ],
    )


def a_games_two_sides_get_opposite_scores(i: int, j: int, antisymmetric: Any) -> bool:
    """For rankings, the score of e_i − e_j is half the difference of the matrix's two cells."""
    score = antisymmetric(lambda x: 7.0 * x[0] + x[1] + 0.25 * (x[0] > 0) + 2)
    return bool(score((i, -j)) == -score((-i, j)) == 7 * i - j + 0.125)


def ranking_scores() -> Plan:
    from halfspec.impl.learners._matrix.learner import _Antisymmetric

    return Plan(
        parts={"antisymmetric": _Antisymmetric},
        checks=[
            Exhaustive(
                a_games_two_sides_get_opposite_scores,
                "the two sides of a game get opposite scores",
                lambda: grid(i=(1, 2), j=(3, 4)),
            )
        ],
        mutants=[Mutant("each side keeps its own score", antisymmetric=lambda score: score)],
    )


def the_start_is_the_top_eigenvector(n: int, start: Callable[..., Any]) -> bool:
    """Of the unfolded tensor's Gram matrix, without its diagonal and scaled by the degrees."""
    rng = np.random.default_rng(n)
    own, pairs = rng.integers(n, size=8 * n), rng.integers(n, size=8 * n)
    values = rng.choice((1.0, -1.0), n)[own] * rng.choice((1, -1), n)[pairs]
    unfolded = np.zeros((n, n))
    np.add.at(unfolded, (own, pairs), values)
    gram = unfolded @ unfolded.T
    np.fill_diagonal(gram, 0)
    degrees = np.abs(gram).sum(axis=1)
    roots = np.sqrt(degrees + degrees.mean())
    top = np.linalg.eigh(gram / np.outer(roots, roots))[1][:, -1]
    expected, found = np.clip(top * np.sqrt(n), -1, 1), start(own, pairs, values, n)
    return any(np.allclose(found, b * expected, atol=0.01) for b in (1, -1))


def the_power_steps_finish_the_job(seed: int, signs_of: Callable[..., Any]) -> bool:
    """From few noisy entries ψ is exact, which the eigenvector alone does not always give."""
    n, m, rng = 60, 500, np.random.default_rng(seed)
    psi = rng.choice((1, -1), n)
    triples = np.array([np.sort(rng.choice(n, 3, replace=False)) for _ in range(m)])
    entries = psi[triples].prod(axis=1) * np.where(np.arange(m) % 10, 1, -1)
    return bool((signs_of(n, triples, entries) == psi).all())


def spectral_steps() -> Plan:
    from halfspec.impl.learners._spectral import _top_direction, rank_one_signs

    def from_a_quarter(n: int, triples: Any, entries: Any) -> Any:
        return rank_one_signs(n, triples[::4], entries[::4])

    def unsigned(own: Any, pairs: Any, values: Any, n: int) -> Any:
        return _top_direction(own, pairs, np.abs(values), n)

    return Plan(
        parts={"start": _top_direction, "signs_of": rank_one_signs},
        checks=[
            Exhaustive(
                the_start_is_the_top_eigenvector,
                "the power method starts from the top eigenvector, by either eigensolver",
                lambda: grid(n=(12, 320)),
            ),
            Exhaustive(
                the_power_steps_finish_the_job,
                "the power method finds every sign, on eight fixed tensors with noise",
                lambda: grid(seed=range(8)),
            ),
        ],
        mutants=[
            Mutant("the start ignores the labels", start=unsigned),
            Mutant("only a quarter of the entries is read", signs_of=from_a_quarter),
        ],
    )


def each_cut_gives_the_least_ellipsoid(n: int, degree: int, ellipsoid: Any) -> bool:
    """The centre follows Shor's update of {c : (c − centre)ᵀA⁻¹(c − centre) ≤ 1}, up to scale."""
    learner = ellipsoid(n, degree)
    subsets = [s for size in range(degree + 1) for s in combinations(range(n), size)]
    size, rng = len(subsets), np.random.default_rng(0)
    points = list(spec.cube(n))
    features = np.array([[prod(spec.sign(x[i]) for i in s) for s in subsets] for x in points])
    centre, a = np.zeros(size), np.identity(size)
    for j in rng.integers(len(points), size=8):
        y = -learner(points[j])
        learner, step = learner.update(points[j], y), a @ (y * features[j])
        step /= np.sqrt(y * features[j] @ step)
        centre = centre + step / (size + 1)
        a = size**2 / (size**2 - 1) * (a - 2 / (size + 1) * np.outer(step, step))
    # The two list their monomials in any order.
    expected, found = (np.sort(c) / np.abs(c).max() for c in (centre, learner.centre))
    return bool(np.allclose(found, expected))


def ellipsoid_cuts() -> Plan:
    class Shallow(impl.Ellipsoid):
        def _correct(self, point: Any, y: spec.Label) -> None:
            super()._correct(point, y)
            self.centre = 0.9 * self.centre

    return Plan(
        parts={"ellipsoid": impl.Ellipsoid},
        checks=[
            Exhaustive(
                each_cut_gives_the_least_ellipsoid,
                "eight cuts move the centre as the ellipsoid method's formula does",
                lambda: [{"n": n, "degree": d} for n, d in product((3, 4), (1, 2))],
            )
        ],
        mutants=[Mutant("the centre moves too little", ellipsoid=Shallow)],
    )
