"""The fast engines at sizes where their bounds matter.

The tabu search would hide a bound that prunes too much, by finding the optimum first. So here it
finds nothing.
"""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config

from halfspec import oracles, spec
from halfspec.oracles._cube import branching, split, tabu
from halfspec.oracles._erm import highs
from halfspec.oracles._val import auto

seeds = st.integers(0, 2**32)
heaviest = st.sampled_from([1, 1, 9, 2**11, 2**27, 2**45, 2**80])


@pytest.fixture(autouse=True, scope="module")
def blind_search_in_small_waves():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tabu, "low_point", lambda cubic, steps, seed: [])
        patch.setattr(branching, "_FIRST_WAVE", 10**5)
        patch.setattr(split, "_WORK_FOR_A_POINT", 10**4)
        yield


def points(rng, n, m, sizes):
    supports = (rng.sample(range(1, n + 1), rng.choice(sizes)) for _ in range(m))
    return [spec.vector(v * rng.choice((1, -1)) for v in support) for support in supports]


def formula(seed, kind, n, m, heaviest=1, hard=0, sizes=(1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 5)):
    rng = random.Random(seed)
    sizes = [3] if kind == "maj" else sizes
    weights = [rng.randint(1, heaviest) for _ in range(m)]
    return spec.Formula(n, points(rng, n, m, sizes), kind, weights, points(rng, n, hard, sizes))


@pytest.mark.parametrize("engine", ["polynomial", "propagation"])
@settings(max_examples=60)
@given(seeds, st.sampled_from(["cnf", "maj"]), st.integers(40, 250), heaviest, st.integers(0, 6))
def test_the_searches_agree_with_enumeration(engine, seed, kind, m, heaviest, hard):
    phi = formula(seed, kind, 17, m, heaviest, hard)
    assert oracles.val(phi, engine=engine).cost == oracles.val(phi, engine="enumeration").cost


@pytest.mark.parametrize("judge", ["rc2", "z3"])
@settings(max_examples=15)
@given(seeds, heaviest, st.integers(0, 12))
def test_the_searches_agree_with_the_judges(judge, seed, heaviest, hard):
    phi = formula(seed, "cnf", 28, 90, heaviest, hard, sizes=(1, 2, 3, 3))
    engines = (judge, "polynomial", "propagation", "auto")
    assert len({oracles.val(phi, engine=engine).cost for engine in engines}) == 1


@settings(max_examples=12)
@given(seeds, st.sampled_from([("cnf", 450), ("maj", 150)]))
def test_the_searches_agree_with_each_other_on_larger_formulas(seed, shape):
    phi = formula(seed, shape[0], 36, shape[1], sizes=[3])
    assert oracles.val(phi, engine="polynomial").cost == oracles.val(phi, engine="propagation").cost


@pytest.mark.parametrize("limit", [2**15, 2**31])
def test_weights_at_the_edge_of_each_width(limit):
    phi = formula(0, "maj", 12, 30)
    for weight in range(limit // 260, limit // 100, limit // 4000):
        heavy = replace(phi, weights=[weight + c % 2 for c in range(30)])
        costs = {oracles.val(heavy, engine=e).cost for e in ("polynomial", "enumeration")}
        assert len(costs) == 1


@pytest.mark.parametrize(("engine", "kind"), [("polynomial", "maj"), ("propagation", "cnf")])
def test_jobs_change_nothing_and_each_bound_on_the_way_is_true(monkeypatch, engine, kind):
    monkeypatch.setattr(split, "_WORK_FOR_THREADS", 0)
    phi = formula(1, kind, 38, 600, sizes=[3])

    def run(jobs):
        bounds = []
        result = oracles.val(phi, engine=engine, jobs=jobs, on_progress=lambda *b: bounds.append(b))
        return result, bounds

    result, bounds = run(1)
    assert run(3) == (result, bounds)
    assert all(lower <= result.cost for lower, _ in bounds)
    assert all(result.cost <= cost for _, cost in bounds if cost is not None)
    assert len({lower for lower, _ in bounds}) > 2
    if engine == "polynomial":
        with parallel_config(backend="loky"):
            assert run(2)[0].cost == result.cost


@pytest.mark.parametrize(("share", "winner"), [(10**6, "rc2"), (10**-6, "propagation")])
def test_either_side_of_the_race_may_win(monkeypatch, share, winner):
    phi = formula(0, "cnf", 60, 330, sizes=[3])
    cost, race = oracles.val(phi, engine="propagation").cost, auto._race
    monkeypatch.setattr(
        auto, "_race", lambda phi, report, waves, _: race(phi, report, waves, share)
    )
    result = oracles.val(phi)
    assert (result.cost, result.engine) == (cost, winner)


@settings(max_examples=25)
@given(seeds, heaviest)
def test_binary_weights(seed, heaviest):
    rng = random.Random(seed)
    xs = points(rng, 15, 120, (0, 1, 2, 3, 3, 3, 3, 3, 3, 4))
    sample = {(x, rng.choice((1, -1))): rng.randint(1, heaviest) for x in xs}
    results = [
        oracles.erm(spec.BinaryHalfspaces(15, 4), sample, engine=engine)
        for engine in ("polynomial", "enumeration")
    ]
    assert results[0].cost == results[1].cost


@settings(max_examples=25)
@given(seeds, heaviest, st.sampled_from([(2,), (1, 2, 2), (1, 2, 2, 2, 2, 3, 4)]))
def test_the_semidefinite_engine_against_enumeration(seed, heaviest, sizes):
    phi = formula(seed, "cnf", 18, 150, heaviest, sizes=sizes)
    relaxed, listed = (oracles.val(phi, engine=e) for e in ("semidefinite", "enumeration"))
    assert (relaxed.status, relaxed.cost) == ("optimal", listed.cost)


@settings(max_examples=10)
@given(seeds, heaviest)
def test_binary_weights_by_the_semidefinite_engine(seed, heaviest):
    rng = random.Random(seed)
    sample = {(x, rng.choice((1, -1))): rng.randint(1, heaviest) for x in points(rng, 16, 99, [2])}
    relaxed, listed = (
        oracles.erm(spec.BinaryHalfspaces(16, 2), sample, engine=engine)
        for engine in ("semidefinite", "enumeration")
    )
    assert (relaxed.status, relaxed.cost) == ("optimal", listed.cost)


@settings(max_examples=20)
@given(seeds, heaviest)
def test_cuts_against_subsets(seed, heaviest):
    rng = random.Random(seed)
    games = (rng.sample(range(1, 13), 2) for _ in range(150))
    sample = {(spec.vector((a, -b)), 1): rng.randint(1, heaviest) for a, b in games}
    cuts, subsets = (oracles.erm(spec.Rankings(12), sample, engine=e) for e in ("cuts", "subsets"))
    assert cuts.cost == subsets.cost


def noise(seed, n, m, heaviest=1):
    rng = random.Random(seed)
    return {(x, rng.choice((1, -1))): rng.randint(1, heaviest) for x in points(rng, n, m, (2, 3))}


@settings(max_examples=12)
@given(seeds, heaviest)
def test_the_core_loop_against_z3(seed, heaviest):
    sample = noise(seed, 4, 22, heaviest)
    cores, z3 = (oracles.erm(spec.Halfspaces(4, 3), sample, engine=e) for e in ("cores", "z3"))
    assert cores.cost == z3.cost


@pytest.mark.parametrize("fault", ["values", "duals", "solve"])
def test_a_wrong_linear_program_cannot_change_the_answer(monkeypatch, fault):
    sample, rng = noise(3, 3, 14), np.random.default_rng(0)
    cost = oracles.erm(spec.Halfspaces(3, 3), sample, engine="z3").cost
    true = getattr(highs.Program, fault)

    def blurred(program):
        numbers = true.fget(program)
        return numbers * rng.uniform(0.5, 3, len(numbers))

    wrong = (lambda program: False) if fault == "solve" else property(blurred)
    monkeypatch.setattr(highs.Program, fault, wrong)
    assert oracles.erm(spec.Halfspaces(3, 3), sample, engine="cores").cost == cost > 1


def test_small_inputs_never_load_numba():
    code = f"""
import sys
from halfspec.spec import BinaryHalfspaces, Formula, Halfspaces
from halfspec import erm, val
val({formula(0, "maj", 20, 200)}), val({formula(0, "cnf", 20, 150, 9, 5)})
val({formula(0, "cnf", 50, 200, sizes=[3])})
erm(BinaryHalfspaces(20), {noise(0, 20, 100)}), erm(Halfspaces(4, 3), {noise(0, 4, 20)})
print("numba" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
