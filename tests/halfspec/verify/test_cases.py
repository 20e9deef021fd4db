"""From annotations to cases."""

import math
import sys
from fractions import Fraction
from itertools import islice, product
from typing import Annotated, Literal

import pytest
from annotated_types import Ge, Gt, Interval, Le, Len, Lt, MaxLen, MinLen, MultipleOf
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec._verify.cases import Reach, drawn_cases, smallest_cases
from halfspec.extend import Built, Size, UnderTest, assume
from halfspec.spec.quantifiers import QuantifierError, is_finite, quantifiers_of


def over(annotation):
    def predicate(x): ...

    predicate.__annotations__ = {"x": annotation}
    return quantifiers_of(predicate)


def first(quantifiers, count):
    return list(islice(filter(None, smallest_cases(quantifiers)), count))


@pytest.mark.parametrize(
    ("annotation", "values"),
    [
        (int, [0, 1, -1, 2, -2]),
        (Annotated[int, Gt(2.5)], [3, 4, 5, 6, 7]),
        (Annotated[int, Lt(-3), Ge(-5)], [-4, -5]),
        (Annotated[int, Interval(ge=-1, lt=math.inf)], [0, 1, -1, 2, 3]),
        (Annotated[int, Ge(1), Le(0)], []),
        (Annotated[Fraction, Ge(0)], [0, 1, Fraction(1, 2), 2, Fraction(1, 3)]),
        (Annotated[Fraction, Gt(0), Le(0.1)], [Fraction(1, d) for d in (10, 20, 30, 40, 15)]),
        (Annotated[float, Ge(2), Le(2)], [2.0]),
        (bool, [False, True]),
        (Literal["a", "b"], ["a", "b"]),
        (Annotated[tuple[bool, ...], Len(0, 1)], [(), (False,), (True,)]),
        (list[Annotated[int, Ge(1), Le(0)]], [[]]),
    ],
)
def test_the_smallest_cases_come_first(annotation, values):
    cases = filter(None, islice(smallest_cases(over(annotation)), 50))
    assert [case["x"] for case in cases][:5] == values


def pair_below(n: int, i: Annotated[int, Ge(0), Lt("n")], j: Annotated[int, Ge(0), Lt("n")]):
    assume(i != j)
    return i, j


def test_a_finite_domain_is_listed_whole_and_once():
    def predicate(
        n: Annotated[int, Ge(0), Le(3)],
        bits: Annotated[tuple[bool, ...], Size("n")],
        pair: Annotated[tuple, Built(pair_below, "n")],
    ): ...

    listed = [tuple(case.values()) for case in first(quantifiers_of(predicate), 1000)]
    assert is_finite(quantifiers_of(predicate))
    assert sorted(listed) == [
        (n, bits, (i, j))
        for n in range(4)
        for bits in product((False, True), repeat=n)
        for i, j in product(range(n), repeat=2)
        if i != j
    ]


def mixed(
    n: Annotated[int, Ge(1)],
    rows: Annotated[list[Annotated[list[int], Size("n")]], MinLen(1), MaxLen(3)],
    labels: Annotated[list[Literal[1, -1]], Size("rows")],
    low: Annotated[Fraction, Gt(0), Lt(Fraction(1, 1000))],
    high: Annotated[Fraction, Gt("low")],
    x: Annotated[float, Gt(-1), Lt(0)],
): ...


def assert_within_mixed(n, rows, labels, low, high, x):
    assert 1 <= len(rows) == len(labels) <= 3
    assert {len(row) for row in rows} == {n}
    assert 0 < low < min(high, Fraction(1, 1000))
    assert -1 < x < 0
    assert [type(value) for value in (n, low, high, x)] == [int, Fraction, Fraction, float]


def test_listed_cases_keep_their_bounds():
    for case in first(quantifiers_of(mixed), 300):
        assert_within_mixed(**case)


@settings(max_examples=40)
@given(st.data(), st.sampled_from([Reach(4, 4), Reach(2**20, math.inf)]))
def test_drawn_cases_keep_their_bounds(data, reach):
    assert_within_mixed(**data.draw(drawn_cases(quantifiers_of(mixed), reach).filter(bool)))


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        (str, "has the type str"),
        (list, "has the type list"),
        (int | None, "a Hypothesis strategy inside Annotated"),
        ("Nowhere", "cannot evaluate"),
        (Annotated[int, Ge], "without its value"),
        (Annotated[int, MultipleOf(2)], "A number takes Ge"),
        (Annotated[int, Size(2)], "A number takes Ge"),
        (Annotated[int, Ge(math.nan)], "not a finite number"),
        (Annotated[list[int], Ge(0)], "bounds on its items go inside"),
        (Annotated[list[int], Size("n")], "no earlier quantified argument"),
        (Annotated[list[int], Size(1.5)], "not an integer"),
        (Annotated[bool, Ge(0)], "only numbers and lists"),
        (Annotated[int, st.integers(), Ge(0)], "takes no other bound"),
        (Annotated[tuple, Built(pair_below, "n")], "must be an earlier argument"),
        (UnderTest[int], "is under test"),
    ],
)
def test_an_annotation_that_gives_no_domain_is_refused(annotation, cause):
    with pytest.raises(QuantifierError, match=cause):
        over(annotation)


def test_every_fault_of_a_signature_is_named_at_once():
    def predicate(a, b: str, c: Annotated[int, Ge(0)] = 1, *rest: int): ...

    with pytest.raises(QuantifierError, match=r"a of .* b of .* c of .* default.* rest of"):
        quantifiers_of(predicate)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from 3.14")
def test_a_part_may_have_a_type_that_only_type_checkers_import(checked):
    result = checked("""
        @claim("my.lazy")
        def doubles(n: Small, double: UnderTest[Unknown] = lambda n: 2 * n) -> Unknown:
            return double(n) == n + n
    """)
    assert result.status == "holds"
