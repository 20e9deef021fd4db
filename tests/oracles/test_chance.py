"""Probabilities: the three trusted rules, and the executor's use of them."""

from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import comb, prod
from typing import Annotated

import pytest
from annotated_types import Ge, Gt, Lt
from hypothesis import given
from hypothesis import strategies as st

from halfspec.oracles._symbolic import Budget, Statement
from halfspec.spec.chance import (
    Masses,
    Part,
    Tracking,
    probability,
    restricted,
    weight,
)
from halfspec.spec.quantifiers import Size, assume, quantifiers_of

FAR = 987_654
COIN = [(True, 1), (False, 1)]
laws = st.lists(st.integers(0, 5), min_size=1, max_size=3).filter(any).map(enumerate).map(list)
lengths = st.integers(0, 4)
coins = st.randoms(use_true_random=False)


def any_event(rng, rate=0.3):
    """Each sample gets an answer of its own, so the order of the draws matters."""
    answer = cache(lambda sample: rng.random() < rate)
    return lambda sample: answer(tuple(sample))


@given(laws, lengths, coins)
def test_axiom_probability(law, m, rng):
    first, second, chosen = any_event(rng), any_event(rng), any_event(rng, 0.8)
    total = sum(w for _, w in law)
    listed = sum(
        prod(Fraction(law[x][1], total) for x in sample)
        for sample in product(range(len(law)), repeat=m)
        if first(sample)
    )
    covered = probability(lambda s: chosen(s) and (first(s) or second(s)), law, m)
    assert probability(first, law, m) == listed
    assert 0 <= covered <= min(1, listed + probability(second, law, m))


@given(laws, lengths, coins)
def test_axiom_potential(law, m, rng):
    @cache
    def potential(drawn):
        """Any values at the end, and before that the mean or a little more."""
        if len(drawn) == m:
            return rng.choice([0, 0, 0, Fraction(1, 2), 1, 2])
        mean = Fraction(sum(w * potential((*drawn, x)) for x, w in law), sum(w for _, w in law))
        return mean + rng.choice([0, 0, Fraction(1, 9)])

    def reaches_one(sample):
        return any(potential(tuple(sample[:t])) >= 1 for t in range(m + 1))

    assert probability(reaches_one, law, m) <= potential(())


@given(laws, lengths, st.sets(st.integers(0, 2)), coins)
def test_axiom_conditioning(law, m, part, rng):
    event, inside = any_event(rng), part.__contains__
    alpha = weight(inside, law) / sum(w for _, w in law)
    given_j = [
        probability(event, restricted(law, inside), j) if alpha else event([]) for j in range(m + 1)
    ]
    mixture = sum(comb(m, j) * alpha**j * (1 - alpha) ** (m - j) * p for j, p in enumerate(given_j))
    assert probability(lambda s: event([x for x in s if inside(x)]), law, m) == mixture
    assert Part(inside, event, max(given_j)).keeps_its_bound(law, m)
    assert not Part(inside, event, mixture - Fraction(1, 10**9)).keeps_its_bound(law, m)


Draws = Annotated[int, Ge(0)]


def heads_so_far(drawn, left):
    return Fraction(1, 2) ** left if all(drawn) else 0


def all_heads(m: Draws):
    return probability(all, COIN, m, because=[heads_so_far]) <= Fraction(1, 2) ** m


def the_same_event_twice(m: Draws):
    return probability(all, COIN, m) == probability(lambda s: all(x for x in s), COIN, m)


def all_heads_in_a_part(m: Draws, bound: Annotated[Fraction, Gt(0), Lt(1)]):
    law = [(0, 1), (1, 1), (2, 1)]
    part = Part(lambda x: x > 0, lambda s: len(s) >= 2 and all(x == 1 for x in s), bound)
    assume(part.keeps_its_bound(law, m))
    return (
        probability(lambda s: part.event([x for x in s if x > 0]), law, m, because=[part]) <= bound
    )


# Each of these is false, but only where Python cannot list the samples.


def the_mean_rises(m: Draws):
    def potential(drawn, left):
        return 0 if left == FAR else heads_so_far(drawn, left)

    return m != FAR or probability(all, COIN, m, because=[potential]) <= 0


def the_potential_misses_the_event(m: Draws):
    chance = probability(lambda s: all(s) or len(s) == FAR, COIN, m, because=[heads_so_far])
    return chance <= Fraction(1, 2) ** m


def the_potential_is_negative(m: Draws):
    def potential(drawn, left):
        return (1 if drawn[0] else -1) if drawn else 0

    return m < FAR or probability(lambda s: s[0], COIN, m, because=[potential]) <= 0


def the_potential_assumes_too_much(m: Draws):
    def potential(drawn, left):
        assume(left > 0)
        return 0

    return m < FAR or probability(all, COIN, m, because=[potential]) <= 0


def the_event_assumes_itself_away(m: Draws):
    def event(sample):
        assume(not all(sample))
        return all(sample)

    return m < FAR or probability(event, COIN, m, because=[lambda drawn, left: 0]) <= 0


def a_step_is_false(m: Draws):
    nothing = [lambda drawn, left: 0]
    return m < FAR or probability(all, COIN, m, because=nothing, steps=lambda s: not all(s)) <= 0


def the_bound_on_each_is_too_low(m: Draws):
    return m < FAR or probability(all, COIN, m, because=[heads_so_far], each_at_most=0) <= 0


def the_part_has_no_bound(m: Draws):
    return m < FAR or probability(any, COIN, m, because=[Part(lambda x: x, any, 0)]) <= 0


def the_state_drifts(m: Draws):
    def potential(heads, left):
        assume(heads >= 0)
        return heads

    counting = Tracking(0, lambda heads, x: heads + x, potential)
    return m < FAR or probability(any, COIN, m, because=counting) <= 0


def the_laws_differ(m: Draws):
    return m < FAR or probability(all, COIN, m) == probability(all, [(True, 2), (False, 1)], m)


def the_numbers_of_draws_differ(m: Draws):
    return m < FAR or probability(any, COIN, m) == probability(any, COIN, m + 1)


def the_set_is_too_light(
    n: Annotated[int, Ge(1)], masses: Masses, s: Annotated[list[bool], Size("n")], m: Draws
):
    def missed(drawn, left):
        return 0 if any(s[x] for x in drawn) else Fraction(1, 2) ** left

    event = partial(lambda s, sample: not any(s[x] for x in sample), s)
    law = list(enumerate(masses))
    return m < FAR or probability(event, law, m, because=[missed]) <= Fraction(1, 2) ** m


def attempt(predicate):
    budget = Budget(work=20_000_000, steps=400_000)
    return Statement(predicate, quantifiers_of(predicate)).attempt(budget=budget)


@pytest.mark.parametrize(
    ("predicate", "rules"),
    [
        (all_heads, ["probability", "potential"]),
        (the_same_event_twice, ["probability"]),
        pytest.param(all_heads_in_a_part, ["probability", "conditioning"], marks=pytest.mark.slow),
    ],
)
def test_a_true_bound_is_proved_and_names_its_rules(predicate, rules):
    found = attempt(predicate)
    assert found.is_proved, found.refusals
    assert [a for a in found.axioms if a in ("probability", "potential", "conditioning")] == rules


@pytest.mark.slow
@pytest.mark.parametrize(
    ("predicate", "cause"),
    [
        (the_mean_rises, "a draw may raise a potential's mean"),
        (the_potential_misses_the_event, "the event may happen though no potential reaches 1"),
        (the_potential_is_negative, "a potential may be negative"),
        (the_potential_assumes_too_much, "a potential's assumption may be false"),
        (the_event_assumes_itself_away, "an assumption may be false of some sample"),
        (a_step_is_false, "the step `not all(s)` may be false"),
        (the_bound_on_each_is_too_low, "may be more than `each_at_most`"),
        (the_part_has_no_bound, "a part's event may be likelier than its bound"),
        (the_state_drifts, "a draw may raise a potential's mean"),
        (the_laws_differ, "may be false"),
        (the_numbers_of_draws_differ, "may be false"),
        (the_set_is_too_light, "a draw may raise a potential's mean"),
    ],
)
def test_a_false_bound_is_not_proved_and_the_cause_is_named(predicate, cause):
    found = attempt(predicate)
    assert not found.is_proved
    assert any(cause in refusal.cause for refusal in found.refusals), found.refusals
