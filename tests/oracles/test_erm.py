import random
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings

from halfspec import oracles, spec, strategies
from halfspec.oracles._erm import ENGINES
from halfspec.oracles._erm.separation import Core, separate


def engines(hypotheses):
    return pytest.mark.parametrize("engine", ENGINES[hypotheses])


def check_against(members, hypotheses, weights):
    least = min(spec.mistakes(h, weights) for h in members)
    for engine in ENGINES[type(hypotheses)]:
        result = oracles.erm(hypotheses, weights, engine=engine)
        assert (result.status, result.cost, result.lower) == ("optimal", least, least), engine
        assert result.hypothesis in hypotheses
        assert spec.mistakes(result.hypothesis, weights) == least


@settings(max_examples=200)
@given(weights=strategies.weighted_samples(strategies.samples(5, 4, max_size=20)))
def test_binary_weights_against_the_definition(weights):
    check_against(spec.BinaryHalfspaces(5, 4), spec.BinaryHalfspaces(5, 4), weights)


@settings(max_examples=200)
@given(weights=strategies.weighted_samples(strategies.games(5, max_size=20)))
def test_rankings_against_the_definition(weights):
    check_against(spec.Rankings(5), spec.Rankings(5), weights)


PLANE = [spec.Halfspace((a, b), c) for a, b, c in product(range(-2, 3), range(-2, 3), range(-5, 6))]


@given(weights=strategies.weighted_samples(strategies.samples(2, 2, min_size=4)))
def test_real_weights_against_every_halfspace_of_the_plane(weights):
    check_against(PLANE, spec.Halfspaces(2, 2), weights)


@settings(max_examples=60)
@given(strategies.weighted_samples(strategies.samples(4, 3, min_size=10, max_size=30)))
def test_the_real_weight_engines_agree(weights):
    z3, cores = (oracles.erm(spec.Halfspaces(4, 3), weights, engine=e) for e in ("z3", "cores"))
    assert z3.cost == cores.cost


@given(strategies.samples(4, 3, max_size=20))
def test_the_simplex_method_separates_or_finds_a_small_core(sample):
    outcome = separate(4, sample)
    if isinstance(outcome, Core):
        core = [sample[j] for j in outcome.members]
        assert len(core) <= 6
        assert oracles.erm(spec.Halfspaces(4, 3), core, engine="z3").cost == 1
    else:
        h = spec.Halfspace(outcome.weights, outcome.bias)
        assert all(h(x) == y for x, y in sample)


@engines(spec.Halfspaces)
def test_a_sample_that_needs_fibonacci_weights_is_realizable(engine):
    chain = [(1,), (2,), *((2 - i, 1 - i, i) for i in range(3, 101))]
    sample = [(tuple(b * i for i in x), b) for x in chain for b in (1, -1)]
    result = oracles.erm(spec.Halfspaces(100, 3), sample, engine=engine)
    assert result.cost == 0
    assert max(result.hypothesis.weights) > 2**64


@engines(spec.Halfspaces)
def test_a_distribution_gives_an_exact_error(engine):
    d = spec.Distribution({((), -1): 5, ((1,), 1): 2, ((2,), 1): 2, ((-1, -2), 1): 2})
    result = oracles.erm(spec.Halfspaces(2, 2), d, engine=engine)
    assert result.error == result.cost == result.lower == Fraction(2, 11)


@pytest.mark.parametrize(
    "hypotheses", [spec.Halfspaces(3, 2), spec.BinaryHalfspaces(3), spec.Rankings(3)]
)
def test_an_empty_sample_and_a_point_outside_the_domain(hypotheses):
    for engine in ENGINES[type(hypotheses)]:
        result = oracles.erm(hypotheses, [], engine=engine)
        assert (result.status, result.error, result.hypothesis in hypotheses) == (
            "optimal",
            0,
            True,
        )
    with pytest.raises(ValueError, match=r"\[1, -4\] is outside"):
        oracles.erm(hypotheses, [((1, -4), 1)])


def noise(hypotheses, m):
    rng = random.Random(0)
    domain = [x for x in spec.sparse_vectors(hypotheses.n, 3) if hypotheses.has_point(x)]
    return [(rng.choice(domain), rng.choice((1, -1))) for _ in range(m)]


@pytest.mark.parametrize(
    ("hypotheses", "m"), [(spec.BinaryHalfspaces(16), 40), (spec.Rankings(12), 40)]
)
def test_the_engines_agree_on_larger_samples(hypotheses, m):
    sample = noise(hypotheses, m)
    assert (
        len({oracles.erm(hypotheses, sample, engine=e).cost for e in ENGINES[type(hypotheses)]})
        == 1
    )


@pytest.mark.parametrize(
    "hypotheses", [spec.Halfspaces(16, 3), spec.BinaryHalfspaces(16), spec.Rankings(16)]
)
@pytest.mark.parametrize("seconds", [0, 1])
def test_a_time_limit_leaves_a_member_and_true_bounds(hypotheses, seconds):
    sample = noise(hypotheses, 3000)
    result = oracles.erm(hypotheses, sample, engine="z3", time_limit=seconds)
    assert result.hypothesis in hypotheses
    assert result.cost == sum(result.hypothesis(x) != y for x, y in sample)
    assert (result.status == "bounded") == (result.lower < result.cost)
    if not isinstance(hypotheses, spec.Halfspaces):
        assert 0 < result.lower <= oracles.erm(hypotheses, sample).cost


def test_rows_of_numbers_are_never_read_as_signed_indices_in_silence():
    plane, advice = spec.Halfspaces(2, 2), "ExactLinearClassifier"
    with pytest.raises(ValueError, match=rf"{advice}.*spec.vector does: \[1, 2\]"):
        oracles.erm(plane, [((2, 1), 1), ((1, 2), -1)])
    assert oracles.erm(plane, [(spec.vector((2, 1)), 1), ((1, 2), -1)]).cost == 1
    for row in [(0, 1), (1, 1), (3, 1), (0.5, 1.5)]:
        with pytest.raises((TypeError, ValueError), match=advice):
            oracles.erm(plane, [(row, 1)])
    with pytest.raises(ValueError, match=advice):
        oracles.erm([[2, 1], [1, 2]], [1, -1])
