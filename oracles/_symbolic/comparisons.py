"""Equality, membership and order."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import fields
from fractions import Fraction
from itertools import pairwise
from typing import Any

import z3

from halfspec.oracles._symbolic.classes import has_generated_equality
from halfspec.oracles._symbolic.items import each, every, exists, is_nonempty, positions
from halfspec.oracles._symbolic.numbers import compare, integer, unknown_number, whole
from halfspec.oracles._symbolic.paths import (
    current,
    explore,
    fresh,
    learn,
    proves,
    refuse,
    require,
    trust,
)
from halfspec.oracles._symbolic.polynomials import tidied
from halfspec.oracles._symbolic.sequences import at, counted
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.terms import FALSE, TRUE, Term, all_of, any_of, choice, negation
from halfspec.oracles._symbolic.values import (
    Items,
    Kind,
    Loop,
    Number,
    RationalType,
    Record,
    Shuffled,
    When,
    chosen,
    common_kind,
    contents,
    describe,
    is_no_int,
    is_number,
    is_plain,
    kind_of,
    kind_of_collection,
    leaves,
    note_reading,
    rebuilt,
)

SETS = (set, frozenset)


def _family(value: Any) -> Any:
    """Values of different families are never equal."""
    kind = kind_of_collection(value)
    if is_number(value):
        return "number"
    if kind in (tuple, list, range, *SETS):
        return set if kind in SETS else kind
    if isinstance(value, RationalType | type):
        return type
    if value is None or type(value) is str:
        return type(value)
    if isinstance(value, Record) and has_generated_equality(value.cls):
        note_reading(value)
        return value.cls
    refuse(f"a comparison with {describe(value)}")


def equal(a: Any, b: Any) -> Term:
    family = _family(a)
    if family != _family(b):
        return FALSE
    if family == "number":
        return compare(operator.eq, a, b)
    if family is set:
        return all_of([is_subset(contents(a), contents(b)), is_subset(contents(b), contents(a))])
    if family in (tuple, list, range):
        return _have_equal_items(contents(a), contents(b))
    if isinstance(a, Record):
        names = [field.name for field in fields(a.cls) if field.compare]
        return all_of([equal(a.fields[name], b.fields[name]) for name in names])
    if isinstance(a, RationalType) or isinstance(b, RationalType):
        return any_of(all_of([_is_type(a, t), _is_type(b, t)]) for t in (int, Fraction))
    return TRUE if a == b else FALSE


def _is_type(value: Any, cls: type) -> Term:
    if isinstance(value, RationalType):
        return value.is_int if cls is int else z3.Not(value.is_int)
    return TRUE if value is cls else FALSE


def _have_equal_items(a: Items, b: Items) -> Term:
    if is_plain(a + b):
        # Two tuples' items are compared even where their lengths differ.
        return all_of([*map(equal, a, b), z3.BoolVal(len(a) == len(b))])
    if not a or not b:
        return negation(is_nonempty(a + b))
    for item in leaves(a + b):
        _family(item)
    match a, b:
        case [Loop(body=[When()]) as first], [Loop(body=[When()]) as second]:
            return _filters_agree(first, second)
    has_same_size = size(a) == size(b)

    def agree() -> Term:
        return every(positions(size(a)), lambda i: equal(at(a, whole(i)), at(b, whole(i))))

    return all_of([has_same_size, any_of(map(all_of, explore(agree, has_same_size)))])


def _filters_agree(a: Loop, b: Loop) -> Term:
    """They do if they keep equal items from the same places. Otherwise nothing is known."""

    def agree(position: Any) -> Term:
        (s,), (t,) = a.body_at(whole(position)), b.body_at(whole(position))
        alike = every((When(s.condition, (None,)),), lambda _: _have_equal_items(s.body, t.body))
        return z3.And(s.condition == t.condition, alike)

    result = fresh("equal", z3.BoolSort())
    learn(z3.Implies(z3.And(a.length == b.length, every(positions(a.length), agree)), result))
    return result


def is_subset(a: Items, b: Items) -> Term:
    return every(a, lambda item: contains(b, item))


def contains(items: Items, value: Any) -> Term:
    if (position := only_position(items, value)) is not None:
        there = When(items[0].has(position), items[0].body_at(position))
        return exists((there,), lambda item: equal(item, value))
    is_found = exists(items, lambda item: equal(item, value))
    if is_number(value) and kind_of(value) == Kind.INT and _is_permutation(items):
        trust("pigeonhole")
        learn(is_found == z3.And(whole(value) >= 1, whole(value) <= size(items)))
    return is_found


def only_position(items: Items, value: Any) -> Term | None:
    """The one turn of a loop that could hold the value, if a guess at it is proved right."""
    if len(items) != 1 or not isinstance(loop := items[0], Loop) or isinstance(value, type):
        return None
    for guess in _guesses(loop, value):

        def is_elsewhere(pair: Any, guess: Term = guess) -> Term:
            return all_of([whole(pair[0]) != guess, equal(pair[1], value)])

        if _is_never(_with_positions(loop), is_elsewhere):
            return guess
    return None


def _guesses(loop: Loop, value: Any) -> Iterator[Term]:
    """As in an assignment, as in a range, or in step with an enclosing loop."""
    if is_number(value) and kind_of(value) == Kind.INT:
        place = z3.Abs(whole(value)) - 1
        # The facts about every index are stated at each new term, so a plain one is better.
        yield next((index for index in current().indices[-1:] if proves(place == index)), place)
        start = next(leaves(loop.body_at(z3.IntVal(0))), None)
        if is_plain(loop.body) and is_number(start) and kind_of(start) == Kind.INT:
            yield tidied(whole(value) - whole(start))
    yield from reversed(current().indices)


def _with_positions(loop: Loop) -> Items:
    body = rebuilt(loop.body, lambda item: ((integer(loop.index), item),))
    return (Loop(loop.length, loop.index, body),)


def _is_never(items: Items, test: Callable[[Any], Term]) -> bool:
    """Whether it is proved that no item passes. It leaves no question about every index behind."""
    return not each(items, lambda item: () if proves(negation(test(item))) else (None,))


def are_distinct(items: Items) -> bool:
    """Whether it is proved that no two items are equal."""
    match items:
        case [Loop(body=[_]) as loop] if _has_one_item_at_most(loop.body):
            pairs = _with_positions(loop)
            return not each(
                pairs,
                lambda a: (
                    ()
                    if _is_never(
                        pairs, lambda b: all_of([whole(a[0]) < whole(b[0]), equal(a[1], b[1])])
                    )
                    else (None,)
                ),
            )
    if not is_plain(items):
        return False
    return proves(all_of(negation(equal(a, b)) for i, a in enumerate(items) for b in items[:i]))


def _has_one_item_at_most(items: Items) -> bool:
    match items:
        case [When(body=body)]:
            return _has_one_item_at_most(body)
    return len(items) == 1 and is_plain(items)


def count_distinct(items: Items) -> Term:
    if is_plain(items):
        is_new = [negation(contains(items[:i], item)) for i, item in enumerate(items)]
        ones = (choice(new, z3.IntVal(1), z3.IntVal(0)) for new in is_new)
        return tidied(sum(ones, z3.IntVal(0)))
    if are_distinct(items):
        return size(items)
    count = fresh("distinct", z3.IntSort())
    learn(z3.And(count >= 0, (count > 0) == is_nonempty(items)))
    return count


def _is_permutation(items: Items) -> bool:
    """Of 1..n. By the pigeonhole principle, n distinct whole numbers in that range are one."""
    match items:
        case [Loop(length, _, [item])] if is_number(item) and kind_of(item) == Kind.INT:
            is_inside = _is_never(items, lambda i: z3.Or(whole(i) < 1, whole(i) > length))
            return is_inside and are_distinct(items)
    return False


def in_order(items: Items, key: Callable[[Any], Any] | None, reverse: bool) -> Items:
    """sorted(items). Of a long sequence that is out of order, only the members are known."""
    keyed = each(items, lambda item: ((key(item) if key else item, item),))
    for pair in leaves(keyed):
        kind_of(pair[0])
    may_precede = operator.ge if reverse else operator.le
    if is_plain(keyed):
        pairs = list(keyed)
        neighbours = pairwise(pairs)
        if proves(all_of(compare(may_precede, a[0], b[0]) for a, b in neighbours)):
            return items
        for end in range(1, len(pairs)):  # Insertion sort is stable, as Python's is.
            for i in range(end, 0, -1):
                a, b = pairs[i - 1 : i + 1]
                stays = compare(may_precede, a[0], b[0])
                pairs[i - 1 : i + 1] = chosen([(stays, (a, b)), (TRUE, (b, a))])
        return tuple(item for _, item in pairs)
    match keyed:
        case [Loop(length, _, [tuple()]) as loop]:

            def is_descent(position: Any) -> Term:
                (a,), (b,) = loop.body_at(whole(position) - 1), loop.body_at(whole(position))
                return negation(compare(may_precede, a[0], b[0]))

            if _is_never(counted(1, integer(length)), is_descent):
                return items
            if key is None and not reverse and _is_permutation(items):
                trust("pigeonhole")
                return counted(1, integer(length + 1))
    return (Shuffled(items),)


def extreme(relation: Callable[[Any, Any], Term], items: Items) -> Any:
    """The least of some numbers if the relation is ≤, and the greatest if it is ≥."""
    require(is_nonempty(items), "min or max may get no items")
    if is_plain(items):
        best = items[0]
        for item in items[1:]:
            stays = compare(relation, best, item)
            is_settled = stays.eq(TRUE) or stays.eq(FALSE)
            best = (
                (best if stays.eq(TRUE) else item)
                if is_settled
                else chosen([(stays, best), (TRUE, item)])
            )
        return best
    kind = common_kind(set(map(kind_of, leaves(items))))
    if kind is None:
        refuse("min or max of different kinds of number")
    no_int = z3.BoolVal(all(is_no_int(item).eq(TRUE) for item in leaves(items)))
    best = Number(unknown_number("extreme", kind).term, kind, no_int)
    learn(every(items, lambda item: compare(relation, best, item)))
    learn(exists(items, lambda item: equal(best, item)))
    return best
