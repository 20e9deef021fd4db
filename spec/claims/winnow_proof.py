"""Why Winnow errs rarely: the invariant of its run, and the lemmas that carry it over a mistake.

A wrong −1 doubles a weight of the target's, and adds less than N to the total weight. A wrong +1
spares the target's weights, and takes at least N from the total. No weight reaches 2N.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeAlias

from halfspec.spec.claim import lemma
from halfspec.spec.claims.quantified import Count, Positive
from halfspec.spec.distributions import Sample
from halfspec.spec.quantifiers import Size
from halfspec.spec.vectors import Vector

_Weights: TypeAlias = Annotated[tuple[Count, ...], Size("x")]


def marked(items: Iterable[Any], marks: Sequence[bool]) -> list[Any]:
    return [item for item, is_marked in zip(items, marks, strict=True) if is_marked]


def weights_at(x: Vector, if_true: Sequence[int], if_false: Sequence[int]) -> list[int]:
    """Those of x's literals."""
    return [t if i > 0 else f for i, t, f in zip(x, if_true, if_false, strict=True)]


def doublings(weights: Iterable[int]) -> int:
    return sum(w.bit_length() - 1 for w in weights)


def score_is_part_of_the_total(x: tuple[int, ...], if_true: _Weights, if_false: _Weights) -> bool:
    holding, others = weights_at(x, if_true, if_false), weights_at(x, if_false, if_true)
    return (
        sum(holding) + sum(others) == sum(if_true) + sum(if_false)
        and sum(holding) >= 0
        and sum(others) >= 0
        and all(w <= sum(holding) for w in holding)
    )


def doubling_adds_a_bit(w: Positive, most: Positive) -> bool:
    adds_one = (2 * w).bit_length() == w.bit_length() + 1
    return adds_one and (w > 2 * most or w.bit_length() <= (2 * most).bit_length())


@lemma(lemmas=[doubling_adds_a_bit])
def a_promotion_is_counted(changes: list[tuple[Positive, Positive]]) -> bool:
    """Each pair is a weight before a turn, and after it."""
    for old, _ in changes:
        doubling_adds_a_bit(old, 1)
    before, after = doublings(old for old, _ in changes), doublings(new for _, new in changes)
    has_grown = any(new != old for old, new in changes)
    return any(new not in (old, 2 * old) for old, new in changes) or after >= before + has_grown


@lemma(lemmas=[doubling_adds_a_bit])
def doublings_are_few(weights: list[Positive], most: Positive) -> bool:
    """`most` is the largest weight that can still double."""
    for w in (most, *weights):
        doubling_adds_a_bit(w, most)
    room = len(weights) * most.bit_length()
    return any(w > 2 * most for w in weights) or doublings(weights) <= room


LEMMAS = (score_is_part_of_the_total, a_promotion_is_counted, doublings_are_few)


def mistakes_of(learner: Any, sequence: Sample, literals: Vector, occurs: Sequence[bool]) -> int:
    """The wrong predictions along the sequence. Each assertion is a step of the proof."""
    mistakes = 0
    for x, y in sequence:
        mistakes += learner(x) != y
        before, learner = learner, learner.update(x, y)
        old = weights_at(literals, before.if_true, before.if_false)
        new = weights_at(literals, learner.if_true, learner.if_false)
        assert score_is_part_of_the_total(x, before.if_true, before.if_false)
        assert a_promotion_is_counted(marked(zip(old, new, strict=True), occurs))
    weights = marked(weights_at(literals, learner.if_true, learner.if_false), occurs)
    assert score_is_part_of_the_total(literals, learner.if_true, learner.if_false)
    assert doublings_are_few(weights, 2 * len(literals))
    assert mistakes <= 2 * doublings(weights) + 1
    return mistakes


def mistakes_are_paid_for(
    learner: Any, mistakes: int, literals: Vector, occurs: Sequence[bool]
) -> bool:
    """Each mistake costs N, out of the total weight or the 2N that each doubling brings in."""
    features = 2 * len(literals) + 1
    weights = marked(weights_at(literals, learner.if_true, learner.if_false), occurs)
    total = learner.constant + sum(learner.if_true) + sum(learner.if_false)
    return all(
        1 <= w <= 2 * (features - 1) for w in weights
    ) and total + features * mistakes <= features + 2 * features * doublings(weights)
