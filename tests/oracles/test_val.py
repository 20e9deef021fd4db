import random
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec import oracles, spec, strategies
from halfspec.oracles._cube import blocks
from halfspec.oracles._val import ENGINES, descent

every_engine = pytest.mark.parametrize("engine", ENGINES)
any_formula = st.sampled_from(["cnf", "maj"]).flatmap(
    lambda kind: (
        strategies.formulas(kind, weighted=True, hard=True)
        | strategies.formulas(kind, weighted=True, min_size=8, max_size=30)
    )
)


def random_formula(kind, n, m, seed=0):
    rng = random.Random(seed)
    clauses = [[v * rng.choice((1, -1)) for v in rng.sample(range(1, n + 1), 3)] for _ in range(m)]
    return spec.Formula(n, clauses, kind)


@settings(max_examples=200)
@given(phi=any_formula)
def test_each_engine_agrees_with_the_definition(phi):
    value = spec.val(phi)
    for engine in ENGINES:
        result = oracles.val(phi, engine=engine)
        assert result.value == value
        if value is None:
            assert result == oracles.ValResult("infeasible", None, None, None, None, engine)
        else:
            assert result.status == "optimal"
            assert result.lower == result.cost == phi.cost(result.assignment)
            assert [abs(literal) for literal in result.assignment] == list(range(1, phi.n + 1))


@pytest.mark.parametrize(("kind", "m"), [("cnf", 140), ("maj", 40)])
@pytest.mark.parametrize("seed", range(3))
def test_the_engines_agree_past_one_block_of_enumeration(kind, m, seed):
    phi = random_formula(kind, 23, m, seed)
    assert len({oracles.val(phi, engine=engine).cost for engine in ENGINES}) == 1


@given(phi=any_formula)
def test_enumeration_is_right_with_the_small_blocks_of_a_long_formula(phi):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_MOST_CELLS", 32)
        assert oracles.val(phi, engine="enumeration").value == spec.val(phi)


@every_engine
def test_weights_that_floats_cannot_tell_apart(engine):
    for weights in ([2**70, 2**70 + 1], [2**53 + 1, 2**53], [10**400, 10**400 + 1]):
        result = oracles.val(spec.Formula(1, [[1], [-1]], weights=weights), engine=engine)
        assert result.cost == min(weights)


@every_engine
def test_a_formula_that_z3s_own_optimizer_gets_wrong(engine):
    soft = {(3, 2): 3, (-1, -3): 1, (-3,): 1, (1, -3): 3, (-2, -1): 2, (-1,): 2}
    phi = spec.Formula(3, list(soft), weights=list(soft.values()), hard=[(1, 3)])
    assert oracles.val(phi, engine=engine).cost == 4


@every_engine
def test_a_huge_variable_number_costs_nothing(engine):
    result = oracles.val(spec.Formula(10**18, [[10**18], [-7]]), engine=engine)
    assert result.assignment == (-7, 10**18)


@given(phi=any_formula)
def test_the_warm_start_offers_a_feasible_assignment_if_there_is_one(phi):
    found = []
    descent.solve(phi, found.append)
    costs = [phi.cost([v if v in f.witness else -v for v in range(1, phi.n + 1)]) for f in found]
    assert [cost is not None for cost in costs] == ([] if spec.val(phi) is None else [True])


def test_auto_picks_the_engine_that_suits_the_formula():
    assert oracles.val(random_formula("maj", 30, 400)).engine == "polynomial"
    assert oracles.val(random_formula("cnf", 50, 400)).engine == "propagation"
    assert oracles.val(random_formula("maj", 20, 400)).engine == "enumeration"
    assert oracles.val(random_formula("cnf", 30, 130)).engine == "rc2"


@pytest.mark.parametrize("engine", ["rc2", "z3"])
def test_a_time_limit_leaves_true_bounds(engine):
    phi = random_formula("maj", 22, 2000)
    result = oracles.val(phi, engine=engine, time_limit=1)
    assert result.status == "bounded"
    assert result.lower <= oracles.val(phi).cost <= result.cost == phi.cost(result.assignment)
    assert result.value == 1 - Fraction(result.cost, 2000)


def test_no_time_and_hard_clauses_leave_no_witness():
    result = oracles.val(spec.Formula(1, [[1]], hard=[[1]]), time_limit=0)
    assert (result.status, result.cost, result.lower, result.assignment) == (
        "bounded",
        None,
        0,
        None,
    )


def test_refusals():
    with pytest.raises(oracles.TooLargeError, match="up to 36 variables"):
        oracles.val(random_formula("cnf", 40, 400), engine="enumeration")
    with pytest.raises(oracles.TooLargeError, match="up to 4096 disjunctions"):
        oracles.val(random_formula("maj", 40, 1400), engine="propagation")
    with pytest.raises(ValueError, match="jobs"):
        oracles.val(spec.Formula(0, []), jobs=0)
    with pytest.raises(ValueError, match="rc2, z3, enumeration"):
        oracles.val(spec.Formula(0, []), engine="nope")
    with pytest.raises(ValueError, match="time limit"):
        oracles.val(spec.Formula(0, []), time_limit=float("nan"))


def test_an_interrupted_enumeration_leaves_true_bounds(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    phi = random_formula("maj", 20, 400)
    least = oracles.val(phi, stop_on_interrupt=True).cost
    monkeypatch.setattr(blocks, "sign_patterns", interrupted)
    result = oracles.val(phi, stop_on_interrupt=True)
    assert result.status == "bounded"
    assert result.lower <= least <= result.cost == phi.cost(result.assignment)


@given(phi=any_formula, denominators=st.lists(st.integers(1, 12), min_size=30, max_size=30))
@settings(max_examples=25)
def test_rational_weights(phi, denominators):
    phi = replace(phi, weights=list(map(Fraction, phi.weights, denominators)))
    shown = []
    result = oracles.val(phi, on_progress=lambda *bounds: shown.append(bounds))
    assert result.value == spec.val(phi)
    if result.value is not None:
        assert shown[-1] == (result.lower, result.cost) == (phi.cost(result.assignment),) * 2
