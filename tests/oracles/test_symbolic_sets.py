"""Sets of any size, a strict rise of a sum, and the logarithm of an assumption."""

from fractions import Fraction
from typing import Annotated

import pytest
from annotated_types import Gt

from halfspec.oracles._symbolic import Budget, Statement
from halfspec.spec.arithmetic import ln
from halfspec.spec.quantifiers import assume, quantifiers_of

SMALL = Budget(work=3_000_000, paths=200, steps=100_000)
Above0 = Annotated[Fraction, Gt(0)]


def disjoint_sets_share_nothing(xs: list[int], ys: list[int]):
    return frozenset(xs).isdisjoint(ys) == all(y not in xs for y in ys)


def a_subset_has_no_other_item(xs: list[int], ys: list[int]):
    return set(xs).issubset(ys) == all(x in ys for x in xs)


def a_copy_of_a_set_is_as_large(marks: list[bool]):
    chosen = frozenset(i for i, is_marked in enumerate(marks) if is_marked)
    return len(set(chosen)) == sum(marks)


def one_larger_term_raises_the_sum(pairs: list[tuple[int, int]]):
    assume(all(a <= b for a, b in pairs) and any(a < b for a, b in pairs))
    return sum(a for a, _ in pairs) < sum(b for _, b in pairs)


def a_large_ratio_has_a_large_logarithm(a: Above0, b: Above0):
    assume(a / b >= 4)
    return ln(a / b) >= 2 * ln(2)


def a_subset_is_never_disjoint(xs: list[int], ys: list[int]):
    return not (set(xs).issubset(ys) and set(xs).isdisjoint(ys))


def a_copy_of_a_set_keeps_repeats(xs: list[int]):
    return len(set(frozenset(xs))) == len(xs)


def reads_an_iterator_in_part(a: int, b: int):
    rest = (item for item in [a, b])
    return {a}.isdisjoint(rest) or list(rest) == [b]


def attempt(predicate):
    return Statement(predicate, quantifiers_of(predicate)).attempt(budget=SMALL)


@pytest.mark.parametrize(
    "predicate",
    [
        disjoint_sets_share_nothing,
        a_subset_has_no_other_item,
        a_copy_of_a_set_is_as_large,
        one_larger_term_raises_the_sum,
        a_large_ratio_has_a_large_logarithm,
    ],
)
def test_a_true_program_is_proved(predicate):
    found = attempt(predicate)
    assert found.is_proved, found.refusals


@pytest.mark.parametrize("predicate", [a_subset_is_never_disjoint, a_copy_of_a_set_keeps_repeats])
def test_a_false_program_is_refuted(predicate):
    assert attempt(predicate).counterexample is not None


def test_a_set_is_not_compared_with_an_iterator():
    refusals = attempt(reads_an_iterator_in_part).refusals
    assert any("a set's comparison" in refusal.cause for refusal in refusals)
