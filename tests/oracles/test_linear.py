"""ERM over halfspaces on ℝⁿ, on the samples that floats get wrong."""

import csv
import os
import shlex
from fractions import Fraction
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import halfspec
from halfspec import oracles
from halfspec.oracles._erm.highs import Program
from halfspec.oracles._linear import annealing, by_boxes, engines, parts, simplex
from halfspec.oracles._linear.few_mistakes import FewMistakes
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.problem import simplify
from halfspec.oracles._linear.rows import Progress, Rows
from halfspec.spec import RealHalfspace, RealHalfspaces, RealSample

ENGINES = ["auto", "boxes", "cores"]
UNITS = [1, -3, Fraction(1, 10), 10**30, Fraction(1, 10**25)]
FILL_VALUE = 9.96921e36
OFFSETS = [0, 7, 10**9, -(10**40)]
WEIGHTS = [
    st.just(1),
    st.integers(0, 5),
    st.sampled_from([Fraction(1, 3), 0.7142857142857143, 1234.5678901234567, 1e-9]),
    st.sampled_from([1, 2, 10**30, 10**30 + 1]),
]


@st.composite
def awkward_samples(draw, most_features=4, most_rows=14):
    """Points of a small grid, so with ties and coplanar ones, moved to where floats lose them."""
    n, reach = draw(st.integers(1, most_features)), draw(st.sampled_from([1, 2, 50]))
    size = draw(st.integers(1, most_rows))

    def each(values):
        return np.array(draw(st.lists(values, min_size=size, max_size=size)), dtype=object)

    columns = [each(st.integers(-reach, reach)) for _ in range(n)]
    if draw(st.booleans()):
        columns.append(columns[0] * 2 - columns[-1] + 1)
    if draw(st.booleans()):  # Nearly coplanar, or nearly dependent.
        columns[-1] = columns[-1] + each(st.integers(-1, 1)) * Fraction(1, 10**17)
    if draw(st.booleans()):
        columns[0][0] += 10**20
    columns = [
        column * draw(st.sampled_from(UNITS)) + draw(st.sampled_from(OFFSETS)) for column in columns
    ]
    labels, weights = each(st.sampled_from([1, -1])), each(draw(st.sampled_from(WEIGHTS)))
    return RealSample.of(zip(*columns, strict=True), labels, weights)


def solve(sample, **options):
    result = oracles.erm(RealHalfspaces(sample.n), sample, **options)
    assert sample.mistakes(result.hypothesis) == result.cost
    return result


def gaussians(size, n, seed=0, grid=None):
    rng = np.random.default_rng(seed)
    labels = rng.choice([-1, 1], size)
    points = rng.normal(size=(size, n)) + labels[:, None] / n**0.5
    return points if grid is None else np.rint(points * grid).astype(int), labels.tolist()


def check_against_z3(sample):
    least = solve(sample, engine="z3").cost
    for engine in ENGINES:
        result = solve(sample, engine=engine)
        assert (result.status, result.cost, result.lower) == ("optimal", least, least)


@settings(max_examples=40)
@given(awkward_samples())
def test_every_engine_agrees_with_z3(sample):
    check_against_z3(sample)


@pytest.mark.slow
@settings(max_examples=300)
@given(awkward_samples(most_rows=22))
def test_every_engine_agrees_with_z3_on_larger_samples(sample):
    check_against_z3(sample)


@pytest.mark.parametrize("engine", [*ENGINES, "z3"])
@pytest.mark.parametrize(
    ("rows", "labels", "least"),
    [
        ([], [], 0),
        ([(0, 0)] * 3, [1, 1, -1], 1),
        ([(5, 5), (6, 1)], [-1, -1], 0),
        # A point on the line would count as right for either label, if that were allowed.
        ([(0, 0), (1, 1), (2, 2), (3, 3)], [1, -1, 1, -1], 1),
        ([(0, 0), (1, 1), (0, 1), (1, 0)], [1, 1, -1, -1], 1),
        ([(0.1, 0.1), (0.2, 0.2), (0.3, 0.3)], [1, -1, 1], 1),
        ([(0.1, 0.1), (0.2, 0.2), (0.3, 0.1 + 0.2)], [1, -1, 1], 0),
        ([(1e-300, 1e300), (2e-300, 1e300), (1e300, 1e300)], [1, -1, -1], 0),
    ],
)
def test_small_samples_with_known_answers(engine, rows, labels, least):
    result = oracles.erm(RealHalfspaces(2), list(zip(rows, labels, strict=True)), engine=engine)
    assert (result.status, result.cost) == ("optimal", least)


@pytest.mark.parametrize(("size", "n", "grid"), [(70, 2, 1), (90, 3, 1), (60, 3, None), (45, 4, 1)])
def test_boxes_and_cores_agree_in_any_units(size, n, grid):
    points, labels = gaussians(size, n, grid=grid)
    sample = RealSample.of(points.tolist(), labels)
    least = solve(sample, engine="cores").cost
    assert solve(sample, engine="boxes").cost == least
    moved = [(x[0] * 10**25 + 10**50, *x[1:], x[0] - x[1] / Fraction(7)) for x, _ in sample]
    assert solve(RealSample.of(moved, labels), engine="boxes").cost == least


def test_rows_that_share_a_plane_are_searched_in_fewer_dimensions():
    """The last feature settles half of the sample, so the other half vanishes near the optimum."""
    points, labels = gaussians(300, 2)
    flat = RealSample.of(points.tolist(), labels)
    rows = [(*x, 0) for x in points.tolist()] + [(*x, 1) for x in points.tolist()]
    assert solve(RealSample.of(rows, labels + [1] * 300)).cost == solve(flat).cost


def test_the_order_of_the_examples_does_not_change_the_witness():
    points, labels = gaussians(200, 3)
    forwards = solve(RealSample.of(points.tolist(), labels))
    assert solve(RealSample.of(points.tolist()[::-1], labels[::-1])) == forwards


@settings(max_examples=25)
@given(awkward_samples(), st.data())
def test_no_start_beats_the_result_even_with_no_time(sample, data):
    """The boundary goes through a point, which then counts as +1."""
    weights = data.draw(st.tuples(*[st.sampled_from([0, 1, -2, Fraction(1, 3)])] * sample.n))
    point, _ = data.draw(st.sampled_from(list(sample)))
    start = RealHalfspace(weights, -sum(w * t for w, t in zip(weights, point, strict=True)))
    assert solve(sample, starts=[start], time_limit=0).cost <= sample.mistakes(start)
    assert solve(sample, starts=[start]).cost == solve(sample).cost


def test_a_start_must_be_in_the_class():
    with pytest.raises(ValueError, match="with 2 weights"):
        solve(RealSample.of([(1, 2)], [1]), starts=[RealHalfspace((1,))])


def test_the_weights_are_short():
    result = solve(RealSample.of([(0.5, 10.25), (1.5, 30.5), (9.5, 12.0)], [1, 1, -1]))
    assert max(map(abs, result.hypothesis.weights)) <= 2


@pytest.mark.slow
def test_any_number_of_jobs_gives_one_witness():
    points, labels = gaussians(3000, 4)
    sample = RealSample.of(points.tolist(), labels)
    assert solve(sample, jobs=1) == solve(sample, jobs=2)


@pytest.mark.slow
@pytest.mark.parametrize("n", [6, 20])
def test_a_stopped_run_has_a_good_witness_and_some_bound(n):
    def stop_at_the_first_bound(lower, cost):
        if lower:
            raise KeyboardInterrupt

    points, labels = gaussians(2000, n)
    sample = RealSample.of(points.tolist(), labels)
    result = solve(sample, on_progress=stop_at_the_first_bound, stop_on_interrupt=True)
    planted = np.sum(np.sign(points.sum(axis=1)) != labels)
    assert result.status == "bounded"
    assert 0 < result.lower < result.cost < planted


def test_every_bound_on_the_way_is_true():
    points, labels = gaussians(1500, 5)
    seen = []
    result = solve(RealSample.of(points.tolist(), labels), on_progress=lambda *b: seen.append(b))
    assert all(lower <= result.cost <= cost for lower, cost in seen)
    assert any(0 < lower < result.cost for lower, _ in seen)


@pytest.mark.parametrize(("size", "width"), [(30, 80), (40, 3000)])
def test_more_features_than_examples(size, width):
    points, labels = gaussians(size, width, grid=100)
    assert solve(RealSample.of(points.tolist(), labels)).cost == 0


def test_an_engine_refuses_what_it_cannot_take():
    with pytest.raises(oracles.TooLargeError, match="up to 23 features"):
        solve(RealSample.of(*gaussians(5, 30)), engine="boxes")


def published_samples():
    folder = os.environ.get("HALFSPEC_DATA")
    if not folder:
        return [pytest.param(None, {}, None, marks=pytest.mark.skip("HALFSPEC_DATA is not set"))]
    with open(Path(folder, "answers.tsv"), encoding="utf-8") as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t") if r["file"].startswith("samples/")]
    cases = []
    for row in rows:
        flag, *value = shlex.split(row["flags"]) or [""]
        options = {flag[2:].replace("-", "_"): value[0] if value else True} if flag else {}
        cases.append(
            pytest.param(Path(folder, row["file"]), options, int(row["cost"]), id=row["file"])
        )
    return cases


@pytest.mark.slow
@pytest.mark.parametrize(("path", "options", "least"), published_samples())
def test_published_samples(path, options, least):
    sample = halfspec.read_data(path, **options).sample
    if sample.n > 30:
        result = solve(sample, time_limit=10)
        assert result.lower <= least <= result.cost <= least + 2
    else:
        assert solve(sample).cost == least


@pytest.mark.slow
@pytest.mark.skipif("HALFSPEC_HARD" not in os.environ, reason="HALFSPEC_HARD is not set")
@pytest.mark.parametrize(
    ("name", "lower", "cost"),
    [
        ("titanic", 118, 118),
        ("ecoli", 24, 24),
        ("pima", 85, 148),
        ("abalone", 390, 737),
        ("glass", 18, 31),
        ("breast-cancer", 28, 34),
        ("german", 14, 144),
    ],
)
def test_hard_samples_reach_an_interval(name, lower, cost):
    """Each takes a few seconds. The limit only keeps a failure from running on."""

    def stop_once_there(lower_so_far, cost_so_far):
        if lower <= lower_so_far < cost_so_far <= cost:
            raise KeyboardInterrupt

    sample = halfspec.read_data(Path(os.environ["HALFSPEC_HARD"], f"{name}.csv")).sample
    result = solve(sample, on_progress=stop_once_there, stop_on_interrupt=True, time_limit=200)
    assert lower <= result.lower <= result.cost <= cost


# Each search on its own: its bounds against Z3, and its counted work.


def rows_of(sample):
    return Rows.of(simplify(sample).problem)


def least_by_z3(sample):
    """In the units of the rows."""
    simplified = simplify(sample)
    cost = oracles.erm(RealHalfspaces(sample.n), sample, engine="z3").cost
    return cost * simplified.unit - simplified.unavoidable


@st.composite
def samples_with_flats(draw):
    """Features of few values, some of them mostly 0 or with fill values, and random labels."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size = draw(st.integers(8, 22))
    pools = [[0, 1], [0, 0, 0, 1, 2], [1, 2, 3], range(40), [*range(6), FILL_VALUE, FILL_VALUE]]
    chosen = draw(st.lists(st.sampled_from(pools), min_size=2, max_size=4))
    columns = [[pool[i] for i in rng.integers(len(pool), size=size)] for pool in chosen]
    weights = rng.integers(1, draw(st.sampled_from([2, 5, 10**12])), size).tolist()
    return RealSample.of(zip(*columns, strict=True), rng.choice([1, -1], size).tolist(), weights)


SAMPLES = (samples_with_flats() | awkward_samples()).filter(lambda sample: len(rows_of(sample)))


def check_boxes(sample):
    """With these settings, a small sample gets the ladder, and searches of its flats and cells."""
    progress = Progress(rows_of(sample))
    with patch.multiple(by_boxes, MANY_ROWS=3, _WORK_BEFORE_THE_LADDER=0, _FIRST_WAVE=10**5):
        for _ in islice(by_boxes.steps(Frame.for_boxes(progress.rows), progress, 1), 3000):
            pass
    assert progress.lower <= least_by_z3(sample) <= progress.cost
    return progress


def check_few_mistakes(sample):
    progress, least = Progress(rows_of(sample)), least_by_z3(sample)
    search = FewMistakes(Frame.centred(progress.rows).isotropic(), progress)
    for rung in (least // 2, least, least + 1):
        for _ in search.prove(rung):
            pass
        assert progress.lower == min(rung, least)
    assert progress.cost == least


def check_parts(sample):
    rows, least = rows_of(sample), least_by_z3(sample)
    with patch.object(parts, "_FIRST_ROWS_FOR_A_DIMENSION", 3):
        for _, best in parts.rounds(rows, 1, np.zeros(len(rows), bool), engines._search_part, 1):
            members = [j for stretch in best for j in stretch.members]
            assert len(set(members)) == len(members)
            assert sum(stretch.outcome.lower for stretch in best) <= least


def check_the_compiled_simplex(sample):
    with patch.object(simplex, "_FEWEST_ENTRIES", 0):
        check_few_mistakes(sample)
        assert solve(sample, engine="cores").cost == solve(sample, engine="z3").cost


CHECKS = pytest.mark.parametrize(
    "check", [check_boxes, check_few_mistakes, check_parts, check_the_compiled_simplex]
)


@CHECKS
@settings(max_examples=12)
@given(sample=SAMPLES)
def test_each_bound_agrees_with_z3(check, sample):
    check(sample)


@pytest.mark.slow
@CHECKS
@settings(max_examples=120)
@given(sample=SAMPLES)
def test_each_bound_agrees_with_z3_on_many_samples(check, sample):
    check(sample)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 60), st.booleans(), st.booleans())
def test_the_compiled_simplex_agrees_with_highs(seed, height, width, is_bounded, is_degenerate):
    """Also from the last basis, on infeasible programs, and with dependent equations."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(height, width))
    if is_degenerate:
        matrix = np.vstack([matrix, matrix[:1]]).round()
    costs = -np.ones(width) if is_bounded else rng.random(width)
    ours, theirs = simplex.Simplex(matrix, lambda work: None), Program.of_equations(matrix)
    for program in (ours, theirs):
        program.set_costs(costs)
    for _ in range(4):
        highs = rng.choice([0, 1, 2] if is_bounded else [0, np.inf, np.inf], width)
        sums = -matrix[:, rng.integers(width)] * rng.integers(2)
        for program in (ours, theirs):
            program.set_highs(highs.astype(float))
            program.set_sums(np.arange(len(matrix)), sums)
        is_solved = theirs.solve()
        assert ours.solve() == is_solved
        if is_solved:
            assert matrix @ ours.values == pytest.approx(sums, abs=1e-6)
            assert costs @ ours.values == pytest.approx(costs @ theirs.values, rel=1e-5, abs=1e-5)
            gains = (ours.duals @ matrix - costs).clip(0)
            by_the_duals = ours.duals @ sums - gains @ highs.clip(max=10)
            assert by_the_duals == pytest.approx(costs @ theirs.values, rel=1e-3, abs=1e-3)


def work_of_boxes(sample):
    progress = Progress(rows_of(sample))
    frame = Frame.for_boxes(progress.rows)
    by_boxes.offer_descent(frame, progress)
    work = sum(by_boxes.steps(frame, progress, 1))
    assert progress.is_settled
    return work


@pytest.mark.parametrize(("n", "filled"), [(2, [1]), (3, [0]), (4, [3]), (5, [3])])
def test_fill_values_cost_little_work(n, filled):
    """A tenth of a second, where the core search of each stuck box took minutes."""
    points, labels = gaussians(400, n)
    rng = np.random.default_rng(1)
    for feature in filled:
        points[rng.random(len(points)) < 0.1, feature] = FILL_VALUE
    assert work_of_boxes(RealSample.of(points.round(3).tolist(), labels)) < 2 * 10**8


def test_rows_with_the_same_fill_values_make_a_part():
    points, labels = gaussians(300, 3)
    is_missing = np.random.default_rng(1).random(points.shape) < [0, 0.3, 0.6]
    filled = np.where(is_missing, FILL_VALUE, points.round(3))
    rows = rows_of(RealSample.of(filled.tolist(), labels))
    _, best = next(parts.rounds(rows, 4, np.zeros(len(rows), bool), engines._search_part, 1))
    optima = 0
    for pattern in np.unique(is_missing, axis=0):
        alike = (is_missing == pattern).all(axis=1)
        optima += solve(
            RealSample.of(filled[alike].tolist(), np.array(labels)[alike].tolist())
        ).cost
    assert sum(stretch.outcome.lower for stretch in best) == optima > 0


def passengers(size):
    """Labels that go by two features of few values, but for one pair of groups that goes by age."""
    rng = np.random.default_rng(0)
    deck, sex = rng.integers(3, size=size), rng.integers(2, size=size)
    age, children = rng.integers(1, 70, size), rng.poisson(0.3, size)
    scores = 1.5 * (2 - deck - 2 * sex) + (30 - age) / 20 + rng.logistic(size=size)
    points = np.column_stack([deck, sex, age, children, rng.integers(500, size=size)])
    return RealSample.of(points.tolist(), np.where(scores > 0, 1, -1).tolist())


def test_features_of_few_values_cost_little_work():
    assert work_of_boxes(passengers(400)) < 10**9


def test_annealing_finds_the_optimum_that_the_descent_misses():
    sample = passengers(400)
    progress = Progress(rows_of(sample))
    by_boxes.offer_descent(Frame.for_boxes(progress.rows), progress)
    least = oracles.erm(RealHalfspaces(5), sample).cost - simplify(sample).unavoidable
    assert progress.cost > least
    for _ in islice(annealing.rounds(progress), 60):
        pass
    assert progress.cost == least


def test_an_easy_problem_loads_no_other_search():
    with patch.object(annealing, "rounds", side_effect=AssertionError):
        for n in (2, 4, 20):
            assert oracles.erm(RealHalfspaces(n), RealSample.of(*gaussians(40, n))).status


@pytest.mark.slow
def test_the_bound_of_parts_rises_and_is_the_same_for_any_jobs():
    rows = rows_of(RealSample.of(*gaussians(700, 12)))

    def bounds(jobs):
        rounds = parts.rounds(rows, 13, np.zeros(len(rows), bool), engines._search_part, jobs)
        return [(work, sum(s.outcome.lower for s in best)) for work, best in islice(rounds, 3)]

    alone = bounds(1)
    assert alone == bounds(2)
    assert 0 < alone[0][1] < alone[-1][1]
