import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from halfspec import impl, oracles, spec, strategies
from halfspec.impl._conversion import Streak
from halfspec.oracles._laws import law_of_answer, law_of_stopping, worst_sequence
from halfspec.oracles._pac_test import draw, has_law, is_pac, is_rare, law_margin, rate_margin
from halfspec.oracles._proofs import Theorem, countermodel


def by_every_sequence(learner, d, m):
    law = Counter()
    for sample in product(d, repeat=m):
        law[learner(sample)] += prod(d[example] for example in sample)
    return law


@given(strategies.distributions(2, 1, max_size=3), st.integers(0, 5))
def test_the_law_of_an_answer(d, m):
    assert dict(law_of_answer(frozenset, d, m)) == by_every_sequence(frozenset, d, m)


def test_the_markov_chain_is_the_law_of_the_conversion():
    learner, epsilon, delta = impl.Elimination(1), Fraction(4, 5), Fraction(1, 2)
    d = spec.Distribution({((1,), 1): 1, ((-1,), 1): 4})
    m = spec.online_sample_size(2, epsilon, delta)
    law = law_of_stopping(Streak(learner, spec.streak_length(2, epsilon, delta)), d, m)
    assert len(law) == 3
    assert dict(law) == by_every_sequence(
        lambda s: impl.online_to_pac(learner, 2, s, epsilon, delta), d, m
    )


def test_the_adversary_forces_the_whole_mistake_bound():
    examples = [(x, 1) for x in spec.cube(3)]
    for bound, forced in [(10, 4), (1, 2)]:
        sequence = worst_sequence(impl.Elimination(3), examples, bound)
        assert spec.online_mistakes(impl.Elimination(3), sequence) == forced


def share_that_passes(p, bound, runs, false_alarm):
    coin = random.Random(0).random
    options = {"runs": runs, "false_alarm": false_alarm}
    return sum(is_rare(lambda: coin() < p, bound, **options) for _ in range(400)) / 400


@pytest.mark.parametrize("bound", [Fraction(0), Fraction(1, 100), Fraction(1, 4)])
def test_the_sequential_test_keeps_both_of_its_error_rates(bound):
    assert share_that_passes(bound, bound, 8, Fraction(1, 20)) >= 0.93
    assert share_that_passes(bound + rate_margin(8), bound, 8, Fraction(1, 1000)) <= 0.13


@pytest.mark.parametrize("runs", [1, 8, 45])
def test_an_event_that_never_happens_is_tried_as_often_as_asked(runs):
    tried = []
    assert is_rare(lambda: tried.append(1), Fraction(1, 3), runs=runs, false_alarm=Fraction(1, 9))
    assert len(tried) == runs
    assert is_rare(lambda: True, Fraction(1), runs=runs, false_alarm=Fraction(1, 9))


def test_a_law_is_refuted_at_the_stated_margin():
    options = {"runs": 2000, "false_alarm": Fraction(1, 10**8)}
    law, rng = {0: Fraction(1, 2), 1: Fraction(1, 2)}, np.random.default_rng(0)

    def passes(p):
        return sum(has_law(map(int, rng.random(2000) < p), law, **options) for _ in range(50))

    margin = law_margin(**options)
    assert passes(0.5) == 50
    assert max(passes(0.5 + margin), passes(0.5 - margin)) <= 5
    assert not has_law([0, 1] * 999 + [0, 2], law, **options)
    with pytest.raises(ValueError, match="needs 2000 outcomes"):
        has_law([0, 1], law, **options)
    with pytest.raises(ValueError, match="add up to 1"):
        has_law([0] * 2000, {0: Fraction(1, 2)}, **options)


@pytest.mark.parametrize(("delta", "passes"), [(Fraction(1, 2), True), (Fraction(1, 10), False)])
def test_a_learner_that_fails_half_of_the_time(delta, passes):
    d = spec.Distribution([((1,), -1), ((2,), 1)])
    options = {"runs": 200, "false_alarm": Fraction(1, 10**6), "rng": np.random.default_rng(0)}
    assert is_pac(impl.majority_table, d, 1, 0, Fraction(1, 4), delta, **options) is passes


def test_draws_follow_the_masses():
    d = spec.Distribution({((1,), 1): 9, ((2,), 1): 1})
    assert 850 < draw(d, 10_000, np.random.default_rng(0)).count(((2,), 1)) < 1150


def test_a_proof_needs_premises_that_can_hold():
    x = z3.Int("x")
    assert countermodel(Theorem("true", [x > 1], x > 0)) is None
    assert countermodel(Theorem("false", [x > 0], x > 1)) == {"x": "1"}
    with pytest.raises(oracles.OracleError, match="contradict"):
        countermodel(Theorem("vacuous", [x > 1, x < 1], x > 5))
