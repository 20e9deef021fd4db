"""Steps of the learners that run in floats, each against its textbook form.

An exact fallback or a generous sample can hide a fault here from the checks of the whole learner.
Each test takes its step as a default argument, so that the last one can plant a fault in it.
"""
# ruff: noqa: PT028

import warnings
from dataclasses import replace
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from scipy.linalg import hadamard

from halfspec import impl, spec
from halfspec.impl.learners._linear_program import _least_hinge, _solve_exactly
from halfspec.impl.learners._matrix.learner import _Antisymmetric
from halfspec.impl.learners._matrix.low_rank import (
    _dual_value,
    _uses_every_direction,
    solve_low_rank,
)
from halfspec.impl.learners._matrix.program import Cells
from halfspec.impl.learners._spectral import _top_direction, rank_one_signs
from halfspec.spec.vectors import dot


def test_each_solver_of_the_linear_program_separates_alone(propose=_least_hinge):
    for weights, bias, k in product([(1, -2, 4), (-3, 5, 7, -11, 2)], (2, -3), (2, 3)):
        n, target = len(weights), spec.Halfspace(weights, bias)
        sample = [(x, target(x)) for x in spec.sparse_vectors(n, k)]
        proposed, binding = propose(n, sample, [1] * len(sample))
        for h in (proposed, _solve_exactly(n, sample)):
            assert all(h(x) == y for x, y in sample)
        assert _solve_exactly(n, [*sample, ((), -target(()))]) is None
        assert 0 < len(binding) <= 2 * n + 2
        # Rounding moves a margin of 1 by less than the scale k + 2 that the weights were given.
        for x, y in binding:
            assert abs(y * (dot(proposed.weights, x) + proposed.bias) - (k + 2)) <= (k + 1) / 2


def test_the_dual_is_the_stated_bound_or_a_little_below(dual=_dual_value):
    """It is Σ(multipliers · shares) − γ‖D^−½ Q E^−½‖√(Tr D · Tr E)."""
    for sides in [(5, 7), (8, 5), (1100, 1200)]:
        rng, gamma = np.random.default_rng(0), 3.0
        # Few rows and columns are used, so that the norm is cheap at any size.
        cells = Cells.of(sides, *rng.integers(5, size=(2, 60)), rng.choice((1, -1), 60))
        multipliers, pulls = rng.random((2, len(cells.rows))), 1 + rng.random(sum(sides))
        up, down = cells.plus * multipliers[0], cells.minus * multipliers[1]
        q = np.zeros((5, 5))
        q[cells.rows, cells.columns] = up - down
        d, e = np.split(pulls, [sides[0]])
        norm = np.linalg.norm(q / np.sqrt(np.outer(d[:5], e[:5])), 2)
        found = up.sum() + down.sum() - dual(cells, multipliers, pulls, gamma)
        assert 0.999 <= found / (gamma * norm * np.sqrt(d.sum() * e.sum())) <= 1.002


def test_factors_with_a_direction_to_spare_need_no_more(is_full=_uses_every_direction):
    for rank in (4, 5, 6):
        directions = np.linalg.qr(np.random.default_rng(0).standard_normal((40, 6)))[0]
        factors = directions * [1, 2, 2, 2, 2, 3]
        factors[:, rank:] *= 0.05
        assert is_full(factors) == (rank == 6)


def test_the_low_rank_solver_meets_a_known_optimum(solve=solve_low_rank):
    """A Hadamard matrix has max-norm √side, so its least hinge loss within γ is 1 − γ/√side."""
    for side, tolerance in [(4, 0.01), (16, 0.01), (128, 0.01), (4, -1)]:
        rows, columns = np.indices((side, side)).reshape(2, -1)
        cells, gamma = Cells.of((side, side), rows, columns, hadamard(side).ravel()), side**0.5 / 2
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            fit = solve(cells, gamma, np.random.default_rng(0), tolerance)
        assert (np.vstack([fit.left, fit.right]) ** 2).sum(axis=1).max() <= 1.001 * gamma
        entries = (fit.left @ fit.right.T).ravel()
        assert cells.hinge(entries) == pytest.approx(fit.objective, abs=1e-4)
        assert fit.objective - fit.gap - 1e-4 <= 1 / 2 <= fit.objective + 1e-4
        assert fit.gap <= max(tolerance, 0.001)
        assert bool(caught) == (tolerance < 0)


def test_a_games_two_sides_get_opposite_scores(antisymmetric=_Antisymmetric):
    score = antisymmetric(lambda x: 7.0 * x[0] + x[1] + 0.25 * (x[0] > 0) + 2)
    for i, j in product((1, 2), (3, 4)):
        assert score((i, -j)) == -score((-i, j)) == 7 * i - j + 0.125


def test_the_power_method_starts_from_the_top_eigenvector(start=_top_direction):
    """Of the unfolded tensor's Gram matrix, without its diagonal and scaled by the degrees."""
    for n in (12, 320):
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
        assert any(np.allclose(found, b * expected, atol=0.01) for b in (1, -1))


def test_the_power_steps_find_every_sign(signs_of=rank_one_signs):
    """From so few noisy entries, the eigenvector alone does not always."""
    n, m = 60, 500
    for rng in map(np.random.default_rng, range(8)):
        psi = rng.choice((1, -1), n)
        triples = np.array([np.sort(rng.choice(n, 3, replace=False)) for _ in range(m)])
        entries = psi[triples].prod(axis=1) * np.where(np.arange(m) % 10, 1, -1)
        assert signs_of(n, triples, entries).tolist() == psi.tolist()


def test_each_cut_gives_the_least_ellipsoid(ellipsoid=impl.Ellipsoid):
    """The centre follows Shor's update of {c : (c − centre)ᵀA⁻¹(c − centre) ≤ 1}, up to scale."""
    for n, degree in product((3, 4), (1, 2)):
        learner, points = ellipsoid(n, degree), list(spec.cube(n))
        subsets = [s for size in range(degree + 1) for s in combinations(range(n), size)]
        features = np.array([[prod(spec.sign(x[i]) for i in s) for s in subsets] for x in points])
        size = len(subsets)
        centre, a = np.zeros(size), np.identity(size)
        for j in np.random.default_rng(0).integers(len(points), size=8):
            y = -learner(points[j])
            learner, step = learner.update(points[j], y), a @ (y * features[j])
            step /= np.sqrt(y * features[j] @ step)
            centre = centre + step / (size + 1)
            a = size**2 / (size**2 - 1) * (a - 2 / (size + 1) * np.outer(step, step))
        assert np.allclose(
            learner.centre / np.abs(learner.centre).max(), centre / abs(centre).max()
        )
        assert np.abs(learner.axes).max() == pytest.approx(1)


class Shallow(impl.Ellipsoid):
    def _correct(self, point, y):
        super()._correct(point, y)
        self.centre = 0.9 * self.centre


def without_bias(*problem):
    h, binding = _least_hinge(*problem)
    return replace(h, bias=0), binding


FAULTS = {
    "the proposal loses its bias": (
        test_each_solver_of_the_linear_program_separates_alone,
        without_bias,
    ),
    "the dual has β for 2β": (
        test_the_dual_is_the_stated_bound_or_a_little_below,
        lambda cells, multipliers, pulls, gamma: _dual_value(cells, multipliers, pulls, gamma / 2),
    ),
    "the rank never grows": (
        test_factors_with_a_direction_to_spare_need_no_more,
        lambda factors: False,
    ),
    "the factors may be too long": (
        test_the_low_rank_solver_meets_a_known_optimum,
        lambda cells, gamma, *rest: solve_low_rank(cells, 20 * gamma, *rest),
    ),
    "each side keeps its own score": (
        test_a_games_two_sides_get_opposite_scores,
        lambda score: score,
    ),
    "the start ignores the labels": (
        test_the_power_method_starts_from_the_top_eigenvector,
        lambda own, pairs, values, n: _top_direction(own, pairs, np.abs(values), n),
    ),
    "only a quarter of the entries is read": (
        test_the_power_steps_find_every_sign,
        lambda n, triples, entries: rank_one_signs(n, triples[::4], entries[::4]),
    ),
    "the centre moves too little": (test_each_cut_gives_the_least_ellipsoid, Shallow),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    test, faulty = FAULTS[fault]
    with pytest.raises(AssertionError):
        test(faulty)
