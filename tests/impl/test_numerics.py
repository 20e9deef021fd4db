"""The learners' inner steps, each against a plain computation of the same thing.

A learner that is tested only by its error can lose a step, and still pass on easy samples.
"""

from collections import Counter
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.optimize import approx_fprime, minimize
from scipy.stats import chisquare
from sklearn.exceptions import ConvergenceWarning

from halfspec import impl, spec
from halfspec.impl import _confidence, _refuter
from halfspec.impl.learners import (
    LinearProgram,
    MatrixLearner,
    OnlineMatrix,
    SpectralLearner,
    _linear_program,
    _spectral,
)
from halfspec.impl.learners._base import SparseRows
from halfspec.impl.learners._matrix import descent, learner, low_rank, online, parts
from halfspec.impl.learners._matrix.program import Cells, MatrixFit, solve_sdp
from halfspec.spec.bounds import least_triangular_beta

approx = pytest.approx


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cells(rng):
    return Cells.of((7, 5), *rng.integers((7, 5), size=(90, 2)).T, rng.choice((1, -1), 90))


def whole(cells, values):
    matrix = np.zeros(cells.shape)
    matrix[cells.rows, cells.columns] = values
    return matrix


def test_cells_tally_a_sample():
    rows, columns, y = np.array([[2, 2, 2, 0, 1], [1, 1, 1, 4, 0], [1, -1, 1, -1, 1]])
    cells = Cells.of((3, 5), rows, columns, y)
    assert (cells.rows.tolist(), cells.columns.tolist()) == ([0, 1, 2], [4, 0, 1])
    assert (cells.plus.tolist(), cells.minus.tolist()) == ([0, 0.2, 0.4], [0.2, 0, 0.2])
    assert cells.hinge(np.array([-3, 2, 0.25])) == approx(0.4 * 0.75 + 0.2 * 1.25)


def test_the_sdp_finds_a_known_optimum():
    cells = Cells.of((2, 2), *np.array([[0, 0, 1, 1], [0, 1, 0, 1], [1, 1, -1, 1]]))
    assert solve_sdp(cells, 0.5).objective == approx(1 - 0.5 / 2**0.5, abs=1e-3)


def test_rows_are_told_apart():
    points = list(spec.sparse_vectors(3, 3)) * 2
    rows = SparseRows(3, np.array([x + (0,) * (3 - len(x)) for x in points]))
    distinct, position = rows.distinct()
    assert ([distinct[i] for i in position], len(distinct)) == (points, 27)
    tallies = rows.tallies(np.array([1] * 27 + [1] + [-1] * 26))
    assert sorted(tallies) == sorted((x, 1 + (not x), int(bool(x))) for x in points[:27])


def plain_descent(factors, cells, scales, multipliers, gamma, step):
    """Thirty accelerated steps on the smoothed hinge, in whole matrices."""
    shares, labels = np.stack([cells.plus, cells.minus]), np.array([[1], [-1]])

    def at(point):
        u, v = np.split(point, [cells.shape[0]])
        entries = (u @ v.T)[cells.rows, cells.columns]
        a = np.clip(multipliers + 2 * (1 - labels * entries), 0, 1)
        loss = (shares * (a * (1 - labels * entries) - (a - multipliers) ** 2 / 4)).sum()
        q = whole(cells, (shares * labels * a).sum(axis=0))
        return loss, entries, a, np.vstack([q @ v, q.T @ u])

    ahead, last, streak = factors, np.inf, 0
    for _ in range(30):
        loss, _, _, pull = at(ahead)
        step, streak = (0.6 * step, 0) if loss > last + 1e-6 else (min(1.05 * step, 50), streak + 1)
        moved = ahead + step * scales[:, None] * pull
        moved /= np.maximum(1, np.linalg.norm(moved, axis=1, keepdims=True) / gamma**0.5)
        ahead, factors, last = moved + streak / (streak + 3) * (moved - factors), moved, loss
    return step, factors, *at(factors)[1:]


@pytest.mark.parametrize("is_dense", [False, True])
@pytest.mark.parametrize(("step", "scale"), [(0.7, 3), (49, 0.01), (9, 5)])
def test_a_round_of_descent(cells, rng, is_dense, step, scale):
    factors, multipliers = rng.normal(size=(12, 3)) / 2, rng.random((2, len(cells.rows)))
    scales = scale * rng.uniform(0.5, 1, 12)
    expected = plain_descent(factors, cells, scales, multipliers, 1.3, step)
    ends = np.stack([cells.rows, 7 + cells.columns, cells.columns]).astype(np.uint32)
    dense, shares = (
        np.zeros(cells.shape if is_dense else (0, 0)),
        np.stack([cells.plus, cells.minus]),
    )
    factors, dense, shares, scales, multipliers = (
        array.astype(np.float32) for array in (factors, dense, shares, scales, multipliers)
    )
    step, entries, pull = descent.descend(
        factors, ends, dense, shares, scales, multipliers, 1.3, float(step)
    )
    for got, plain in zip((step, factors, entries, multipliers, pull), expected, strict=True):
        assert got == approx(plain, abs=5e-4)


@pytest.mark.parametrize(("most_dense", "margin"), [(35, 1), (34, 1.0009)])
def test_the_dual_bound(cells, rng, monkeypatch, most_dense, margin):
    monkeypatch.setattr(low_rank, "_MOST_DENSE", most_dense)
    multipliers, pulls = rng.random((2, len(cells.rows))), rng.random(12)
    up, down = cells.plus * multipliers[0], cells.minus * multipliers[1]
    d, e = np.split(pulls + pulls.mean() / 500, [7])
    norm = np.linalg.norm(whole(cells, up - down) / np.sqrt(np.outer(d, e)), 2) * margin
    expected = (up + down).sum() - 1.3 * norm * np.sqrt(d.sum() * e.sum())
    assert low_rank._dual_value(cells, multipliers, pulls, 1.3) == approx(expected, abs=1e-7)
    assert low_rank._dual_value(cells, 0 * multipliers, 0 * pulls, 1.3) == 0


def test_the_solver_feeds_its_rounds_and_warns_of_a_gap(cells, rng, monkeypatch):
    rounds, duals = [], []

    def descend(factors, ends, dense, shares, scales, multipliers, gamma, step):
        rounds.append((factors.copy(), dense.shape, scales, multipliers.copy(), step))
        multipliers[:] = 1 / len(rounds)
        return step, np.zeros(len(cells.rows)), np.full((12, 4), len(rounds))

    def dual_value(cells, multipliers, pulls, gamma):
        duals.extend([multipliers[0, 0], pulls[0]])
        return 0

    monkeypatch.setattr(low_rank, "descend", descend)
    monkeypatch.setattr(low_rank, "_dual_value", dual_value)
    monkeypatch.setattr(low_rank, "_MOST_ROUNDS", 3)
    gap = 1 - 2 * np.minimum(cells.plus, cells.minus).sum()
    with pytest.warns(ConvergenceWarning, match=f"gap is {gap:.2g},"):
        fit = low_rank.solve_low_rank(cells, 1.3, rng, 0.01)
    assert (fit.objective, fit.gap) == approx((1, gap))
    assert duals == approx([1, 2, 0.625, 3.5, 0.45, 5])
    factors, dense, scales, multipliers, step = rounds[0]
    loads = whole(cells, cells.plus + cells.minus)
    assert scales == approx(1 / np.r_[loads.sum(axis=1), loads.sum(axis=0)])
    assert (factors.shape, dense, set(multipliers.flat), step) == ((12, 6), (7, 5), {0.5}, 0.5)
    assert np.linalg.norm(factors, axis=1).mean() == approx(0.01, rel=0.2)
    assert low_rank.solve_low_rank(cells, 1.3, rng, gap + 0.01).gap == approx(gap)
    assert (len(rounds), len(duals)) == (5, 6)  # The second round shows it to have settled.

    for count, dense in [(7, (0, 0)), (8, (20, 10)), (9, (20, 10))]:
        cells = Cells.of((20, 10), np.arange(count), np.arange(count), np.ones(count))
        fit = low_rank.solve_low_rank(cells, 1.3, rng, 2)
        assert rounds[-1][1] == dense
        assert np.flatnonzero(fit.left.any(axis=1)).tolist() == list(range(count))


def test_the_rank_grows_only_while_every_direction_is_used():
    uses = [low_rank._uses_every_direction(np.diag([t, 2, 2, 9])) for t in (0.28, 0.29, 2)]
    assert uses == [False, True, True]


def test_the_online_learners_first_steps():
    player = OnlineMatrix((2, 3), 0.8, 5000)
    assert player.rate == approx((10 * np.log(10) / 5000) ** 0.5)
    assert OnlineMatrix((2, 3), 0.8, 1).rate == 2
    player.update(1, 2, -1)
    assert player.predict(0, 0) == approx(0, abs=1e-6)
    t = player.rate / 2
    assert player.predict(1, 2) == approx(-1.6 * np.tanh(t), rel=1e-3)


@pytest.mark.parametrize(("beta", "corner"), list(product((0.3, 1.4), (0.2, 3, -3))))
@pytest.mark.parametrize("others", [-3, 2])
def test_the_online_learners_projection_is_the_nearest_feasible_point(beta, corner, others):
    player = OnlineMatrix((2, 3), beta, 10)
    player._logarithm = np.diag([1.0, others, others, 1, others])
    player._logarithm[[0, 3], [3, 0]] = corner
    logarithm, prediction = player._projected(0, 3)
    p, moved = expm(logarithm), player._logarithm - logarithm
    slacks = np.array([2 * beta - p[0, 0] - p[3, 3], 1 - 2 * abs(p[0, 3]), 5 * beta - p.trace()])
    multipliers = np.array([moved[0, 0] - moved[1, 1], moved[0, 3] * np.sign(corner), moved[1, 1]])
    assert min(*slacks, *multipliers) > -1e-4
    assert slacks * multipliers == approx(np.zeros(3), abs=1e-3)
    assert prediction == approx(2 * p[0, 3], abs=1e-4)


def test_the_online_solver_averages_its_rounds(rng, monkeypatch):
    played = []

    class Player:
        def __init__(self, *arguments):
            assert arguments == ((2, 3), 1.5, 5)

        def predict(self, i, j):
            return (len(played) + i - j) / 10

        def update(self, *example):
            played.append(example)

    monkeypatch.setattr(online, "OnlineMatrix", Player)
    examples = [(0, 2, 1), (0, 2, 1), (0, 2, -1), (1, 0, -1), (1, 1, 1)]
    fit = online.solve_online(Cells.of((2, 3), *np.array(examples).T), 3, rng, 5)
    assert Counter(played) == Counter(examples)
    assert fit.left @ fit.right.T == approx(np.array([[0.2, 0.1, 0], [0.3, 0.2, 0.1]]))
    assert fit.objective == approx((3 + 1.3 + 0.8) / 5)


def test_one_matrix_keeps_the_rows_and_columns_that_occur():
    def solve(cells, m):
        assert (cells.shape, m) == ((3, 2), 10)
        assert (cells.plus.tolist(), cells.minus.tolist()) == ([0.1, 0.3], [0, 0.6])
        return MatrixFit(np.array([[0.25], [3], [-3]]), np.array([[0.1], [2]]), 0)

    score = parts.one_matrix(solve, 1, [((3, 7), 1, 0), ((5, 7), 3, 6)])
    assert [score(x) for x in [(1, 7), (3, 7), (5, 7), (2, 7), (3, 6)]] == [0.5, 1, -1, 0, 0]
    assert parts.one_matrix(solve, 1, [])((1, 2)) == 0


def test_the_matrix_learner_hands_each_solver_its_constants(cells, rng, monkeypatch):
    asked = []

    def solve(cells, gamma, rng, tolerance):
        asked.extend([gamma, tolerance])
        return MatrixFit(None, None, 0, gap=tolerance / 2)

    monkeypatch.setattr(low_rank, "solve_low_rank", solve)
    model, gamma = MatrixLearner(), 2 * float(least_triangular_beta(5))
    model.gap_ = None
    model._solve(rng, cells, 100)
    model._solve(rng, cells, 70_000)
    assert (*asked, model.gap_) == approx((gamma, 0.2, gamma, gamma / 200, 0.1))
    for name in ("sdp", "online"):
        monkeypatch.setattr(learner, f"solve_{name}", lambda *_, name=name: name)
        assert MatrixLearner(solver=name)._solve(rng, cells, 100) == name


@pytest.mark.parametrize(
    ("options", "shape", "m"),
    [
        ({}, (1, 1), 80),
        ({"holdout": 0}, (1, 1), 100),
        ({"solver": "sdp", "k": 1}, (1, 1), 80),
        ({"solver": "online", "holdout": 0.5}, (3, 3), 50),
    ],
)
def test_the_matrix_learner_holds_examples_out(monkeypatch, options, shape, m):
    asked = []

    def solve(self, rng, cells, m):
        asked.append((cells.shape, m))
        return MatrixFit(np.full((3, 1), -0.5), np.ones((3, 1)), 0)

    monkeypatch.setattr(MatrixLearner, "_solve", solve)
    model = MatrixLearner(**options).fit([[0, 1, 0]] * 100, [1] * 100)
    assert (asked, model.hypothesis_.k) == ([(shape, m)], 2)
    assert model.hypothesis_.threshold == (-1 if m < 100 else 0)


@pytest.mark.parametrize("options", [{"holdout": 1}, {"holdout": -0.1}, {"solver": "x"}, {"k": 4}])
def test_the_matrix_learner_refuses_other_options(options):
    with pytest.raises(ValueError, match=r"holdout must|solver is|up to 3"):
        MatrixLearner(**options).fit([[1]], [1])


def test_scores_are_rounded_once():
    assert learner._Antisymmetric({(1, -2): 0.9, (-1, 2): 0.4}.get)((1, -2)) == approx(0.25)
    points = [(), (1,), (1, 2), (1, 2, 3)]
    for threshold, labels in [(0.5, [-1, 1, 1, -1]), (0, [1] * 4), (1, [-1, 1, 1, -1])]:
        assert list(map(learner.Rounded(len, threshold, 2), points)) == labels
    assert learner.Rounded(len, -0.5, 2)((1, 2, 3)) == 1


@pytest.mark.parametrize(
    ("scores", "y", "threshold"),
    [
        ([-0.5, 0.2], [-1, 1], 0),
        ([-0.5, 0], [-1, 1], 0),
        ([0, 0.4], [-1, 1], 0.2),
        ([-0.6, -0.2], [-1, 1], -0.4),
        ([-0.7, 0.3], [1, 1], -1.1),
        ([-0.7, 0.3], [-1, -1], 0.9),
        ([-0.9, -0.5, 0.1, 0.3], [-1, 1, -1, 1], 0.2),
    ],
)
def test_the_best_threshold(scores, y, threshold):
    assert learner.best_threshold(np.array(scores), np.array(y)) == approx(threshold)


def test_the_hinge_program_proposes_whole_weights_and_the_examples_that_bind():
    examples = [((), -1), ((2,), 1), ((2, -3), -1), ((-2, 3), -1), ((2, 3), 1), ((), 1)]
    h, tight = _linear_program._least_hinge(3, examples, [5, 5, 5, 5, 5, 1])
    assert (h, tight) == (spec.Halfspace((0, 8, 8), -4), examples[:4])


def test_the_program_is_exact_where_floats_fail(monkeypatch):
    points = [(1,), (2,), *((2 - i, 1 - i, i) for i in range(3, 9))]
    examples = [(tuple(b * i for i in x), b) for x in points for b in (1, -1)] + [((), -1)]
    X = [[(i in x) - (-i in x) for i in range(1, 9)] for x, _ in examples]
    y = [label for _, label in examples]
    guess = spec.Halfspace((0,) * 8)
    monkeypatch.setattr(_linear_program, "_least_hinge", lambda *_: (guess, []))
    assert LinearProgram().fit(X, y).predict(X).tolist() == y
    with pytest.warns(UserWarning, match="no halfspace fits"):
        model = LinearProgram().fit([*X, [1, 1, 0, 0, 0, 0, 0, 0]], [*y, -1])
    assert (model.separable_, model.hypothesis_) == (False, guess)


def test_random_clauses_are_uniform(rng):
    counts = Counter(impl.random_formula(5, 8000, "cnf", rng).clauses)
    assert set(counts) == {x for x in spec.sparse_vectors(5, 3) if len(x) == 3}
    assert chisquare(list(counts.values())).pvalue > 1e-6
    assert impl.random_formula(3, 0, "maj", rng).clauses == ()
    for n, m in [(2, 1), (3, -1)]:
        with pytest.raises(ValueError, match="at least 3 variables"):
            impl.random_formula(n, m, "cnf", rng)


@pytest.mark.parametrize("kind", ["cnf", "maj"])
def test_a_planted_formula_has_its_value_and_every_clause(kind, rng):
    for value, cost in [(0, 2001), (Fraction(2, 5), 1200), (1, 0)]:
        phi, psi = impl.planted_formula(5, 2001, kind, rng, value)
        assert ([abs(i) for i in psi], phi.cost(psi)) == ([1, 2, 3, 4, 5], cost)
        assert value in (0, 1) or len(set(phi.clauses)) == 80
    assert len({impl.planted_formula(3, 1, kind, rng)[1] for _ in range(200)}) == 8
    for value in (-0.1, 1.1):
        with pytest.raises(ValueError, match="from 0 to 1"):
            impl.planted_formula(5, 9, kind, rng, value)


def test_the_refuters_coins_and_the_boosters_blocks(rng):
    coins = _refuter.toss(250, rng)
    assert (set(coins.signs), len(coins.signs), len(coins.picks)) == ({1, -1}, 250, 3)
    clauses = [(1, 2, 3)]
    for more in [("cnf",), ("maj", [2]), ("maj", [0]), ("maj", [1], clauses)]:
        with pytest.raises(ValueError, match="none weighted or hard"):
            impl.refuter_error(spec.Formula(3, clauses, *more), impl.majority_table, rng)
    assert _confidence.blocks(14, 3) == [slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 14)]
    assert _confidence.blocks(2, 1) == [slice(0, 1), slice(1, 2)]
    for m, rounds in [(3, 3), (5, 0)]:
        with pytest.raises(ValueError, match=f"at least {rounds + 1} examples"):
            _confidence.blocks(m, rounds)


def test_the_online_learners_dual_has_the_value_and_slope_of_its_formula(monkeypatch):
    """It is Tr exp(log P − Σ α_i A_i) + Σ α_i b_i, over α ≥ 0."""
    asked = []

    def spy(dual, start, **options):
        asked.append((dual, start, options))
        return minimize(dual, start, **options)

    monkeypatch.setattr(online, "minimize", spy)
    player = OnlineMatrix((1, 2), 0.7, 10)
    player.update(0, 1, 1)
    player.predict(0, 1)
    dual, start, options = asked[-1]
    corner = np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]])

    def formula(alpha):
        moved = (
            alpha[0] * np.diag([1, 0, 1]) + (alpha[1] - alpha[2]) * corner + alpha[3] * np.eye(3)
        )
        return expm(player._logarithm - moved).trace() + alpha @ [1.4, 1, 1, 2.1]

    alpha = np.array([0.3, 0.7, 0.2, 0.45])
    value, slope = dual(alpha)
    assert value == approx(formula(alpha))
    assert slope == approx(approx_fprime(alpha, formula), abs=1e-5)
    assert (start.tolist(), options["bounds"]) == ([0] * 4, [(0, None)] * 4)
    assert 0 < options["tol"] < 1e-9


@pytest.mark.parametrize(("slope", "prediction"), [(-0.3, 1), (0.25, 0.75), (2.3, -1)])
def test_the_online_learners_prediction_is_cut_off_at_one(monkeypatch, slope, prediction):
    found = SimpleNamespace(x=np.zeros(4), jac=[9, slope, 9, 9])
    monkeypatch.setattr(online, "minimize", lambda *_, **__: found)
    assert OnlineMatrix((1, 1), 1, 10).predict(0, 0) == prediction


def test_the_rank_doubles_up_to_the_shorter_side(rng, monkeypatch):
    ranks = []

    def descend(factors, ends, dense, shares, scales, multipliers, gamma, step):
        ranks.append(factors.shape[1])
        return step, np.zeros(1), factors

    monkeypatch.setattr(low_rank, "descend", descend)
    monkeypatch.setattr(low_rank, "_uses_every_direction", lambda factors: len(ranks) > 1)
    monkeypatch.setattr(low_rank, "_dual_value", lambda *_: 0)
    monkeypatch.setattr(low_rank, "_MOST_ROUNDS", 6)
    monkeypatch.setattr(low_rank, "_FIRST_RANK", 3)
    with pytest.warns(ConvergenceWarning):
        low_rank.solve_low_rank(Cells.of((13, 20), *np.ones((3, 1), dtype=int)), 1.3, rng, 0.01)
    assert ranks == [3, 3, 6, 12, 13, 13]


@pytest.mark.parametrize(
    ("objectives", "rounds"),
    [([0.4, 0.3, 0.289, 0.28, 0.1], 4), ([0.4, 0.009, 0.001], 2), ([0.7, 0.7, 0.45, 0.45, 0], 4)],
)
def test_the_solver_stops_once_it_is_close_and_has_settled(rng, monkeypatch, objectives, rounds):
    """The tolerance is 1/2, so a step or a gap of 1/100 counts as settled."""
    script = iter(objectives)

    def descend(factors, ends, dense, shares, scales, multipliers, gamma, step):
        return step, np.array([1 - next(script)]), factors

    monkeypatch.setattr(low_rank, "descend", descend)
    monkeypatch.setattr(low_rank, "_dual_value", lambda *_: 0)
    fit = low_rank.solve_low_rank(Cells.of((2, 2), *np.ones((3, 1), dtype=int)), 1.3, rng, 0.5)
    assert (fit.objective, fit.gap) == approx((objectives[rounds - 1],) * 2)


def test_a_rankings_threshold_is_chosen_on_both_sides_of_each_game(monkeypatch):
    asked = []
    monkeypatch.setattr(learner, "best_threshold", lambda *pair: asked.extend(pair) or 0.0)
    MatrixLearner(hypotheses="ranking", random_state=0).fit([[1, -1]] * 10, [1] * 10)
    assert (np.sign(asked[0]).tolist(), asked[1].tolist()) == ([1, 1, -1, -1], [1, 1, -1, -1])


def test_the_power_method_takes_damped_steps(rng, monkeypatch):
    """From no useful start, so that the signs show each detail of the steps."""
    n, m = 200, 500
    triples = np.array([np.sort(rng.choice(n, 3, replace=False)) for _ in range(m)])
    entries, start = rng.choice((1, -1), m), rng.uniform(-1, 1, n)
    monkeypatch.setattr(_spectral, "_POWER_STEPS", 3)
    v = start * np.sign(entries @ start[triples].prod(axis=1))
    for _ in range(3):
        field = np.zeros(n)
        for triple, entry in zip(triples, entries, strict=True):
            field[triple] += entry * v[triple].prod() / v[triple]
        v = (v + np.tanh(field / field.std())) / 2
    for side in (1, -1):
        monkeypatch.setattr(_spectral, "_top_direction", lambda *_, side=side: side * start)
        assert _spectral.rank_one_signs(n, triples, entries).tolist() == np.sign(v).tolist()


def test_the_spectral_learner_reads_only_the_triples():
    X = [[1, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1], [1, -1, 0, 0], [0, -1, 0, 0]]
    unaware = SpectralLearner().fit(X, [-1] * 5)
    assert (unaware.signs_, unaware.predict(X).tolist()) == ([1] * 4, [1, 1, 1, -1, -1])
    for label in (1, -1):
        model = SpectralLearner().fit([*X, [1, 0, -1, 1]], [-1] * 5 + [label])
        assert model.predict([[1, 0, -1, 1], [1, 0, 1, 1]]).tolist() == [label, -label]
