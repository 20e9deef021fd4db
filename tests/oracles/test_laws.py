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
from halfspec.oracles._pac_test import draw, has_law, law_margin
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


def in_pairs_have_the_product_law(draw):
    d = spec.Distribution({((), 1): 1, ((1,), 1): 2, ((1,), -1): 7})
    rng = np.random.default_rng(0)
    samples = (draw(d, 200, rng) for _ in range(200))
    pairs = (pair for s in samples for pair in zip(s[::2], s[1::2], strict=True))
    law = {(a, b): d[a] * d[b] for a, b in product(d, d)}
    return has_law(pairs, law, runs=20_000, false_alarm=Fraction(1, 10**8))


def test_drawn_examples_are_independent():
    assert in_pairs_have_the_product_law(draw)


def test_it_shows_if_equal_examples_are_drawn_together():
    assert not in_pairs_have_the_product_law(lambda *given: sorted(draw(*given)))


def test_a_proof_needs_premises_that_can_hold():
    x = z3.Int("x")
    assert countermodel(Theorem("true", [x > 1], x > 0)) is None
    assert countermodel(Theorem("false", [x > 0], x > 1)) == {"x": "1"}
    with pytest.raises(oracles.OracleError, match="contradict"):
        countermodel(Theorem("vacuous", [x > 1, x < 1], x > 5))
