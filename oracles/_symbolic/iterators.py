"""What the iterators of Python's own library mean."""

import itertools
import operator
import sys
from collections.abc import Callable
from typing import Any

import z3

from halfspec.oracles._symbolic.changes import ahead_of_time
from halfspec.oracles._symbolic.interpreter import Spread, apply, items_of, later, means, truth
from halfspec.oracles._symbolic.items import each, every, first, positions, when
from halfspec.oracles._symbolic.library import NOTHING, binomial
from halfspec.oracles._symbolic.numbers import calculate, compare, integer, whole
from halfspec.oracles._symbolic.paths import (
    decide,
    fail,
    fresh,
    fresh_index,
    learn,
    note_size,
    refuse,
    require,
    trust,
)
from halfspec.oracles._symbolic.sequences import at, backwards, counted, sliced, tabulated, zipped
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.terms import INT, Term
from halfspec.oracles._symbolic.values import (
    Extent,
    Items,
    Loop,
    Stream,
    When,
    container,
    contents,
    describe,
    is_plain,
    kind_of_collection,
    leaves,
    rebuilt,
)

_DIGIT = z3.Function("digit!", *[INT] * 5)
"""digit(base, places, number, place), of which nothing is known."""


def _lazily(items: Items, work: Callable[[Any], Items]) -> Items:
    def turn(item: Any) -> Items:
        with ahead_of_time():
            return work(item)

    return each(items, turn)


@means(iter)
def _iter(items: Any, /) -> Stream:
    return Stream(later(items, is_in_step=True), keeps_step=True)


@means(map)
def _map(function: Any, items: Any, /, *more: Any) -> Stream:
    columns = [later(column) for column in (items, *more)]

    def produce() -> Items:
        if not more:
            return _lazily(columns[0](), lambda item: (apply(function, item),))
        rows = zipped([column() for column in columns], strict=False)
        return _lazily(rows, lambda row: (apply(function, *row),))

    return Stream(produce)


@means(filter)
def _filter(test: Any, items: Any, /) -> Stream:
    produce = later(items)

    def kept(item: Any) -> Items:
        return when(truth(item if test is None else apply(test, item)), lambda: (item,))

    return Stream(lambda: _lazily(produce(), kept))


@means(next)
def _next(iterator: Any, default: Any = NOTHING, /) -> Any:
    if not isinstance(iterator, Stream) or iterator.is_view:
        refuse(f"next of {describe(iterator)}")
    item = first(items_of(iterator), NOTHING)
    if item is NOTHING and default is NOTHING:
        fail("next may find no item")
    return default if item is NOTHING else item


@means(zip)
def _zip(*columns: Any, strict: Any = False) -> Stream:
    if type(strict) is not bool:
        refuse("a zip that may or may not be strict")
    if columns and isinstance(columns[0], Spread):
        for row in leaves(columns[0].items):
            if kind_of_collection(row) not in (tuple, list):
                refuse(f"zip of any number of rows, of which one is {describe(row)}")
        producers = [(row, contents(row, Extent.LENGTH)) for row in leaves(columns[0].items)]
        return Stream(lambda: _transposed(columns[0].items, producers))
    readers = [later(column, is_in_step=True) for column in columns]
    return Stream(lambda: zipped([read() for read in readers], strict), keeps_step=True)


def _transposed(rows: Items, as_they_were: list[tuple[Any, Items]]) -> Items:
    if any(contents(row) is not items for row, items in as_they_were):
        refuse("an iterator over a list that has changed since")
    if not decide(size(rows) > 0):
        return ()
    width = size(contents(at(rows, z3.IntVal(0))))
    require(every(rows, lambda row: size(contents(row)) == width), "zip's lengths may differ")
    return tabulated(width, lambda j: container(tuple, each(rows, lambda r: (at(contents(r), j),))))


@means(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Stream:
    produce, lowest = later(iterable, is_in_step=True), whole(start)

    def numbered() -> Items:
        column = produce()
        match column:
            case [Loop(body=[When(body=kept)]) as loop] if len(kept) == 1 and is_plain(kept):
                return _numbered_after_a_filter(loop, lowest)
        return zipped([counted(start, integer(lowest + size(column))), column], strict=False)

    return Stream(numbered, keeps_step=True)


def _numbered_after_a_filter(loop: Loop, lowest: Term) -> Items:
    """An item's number is the count of those that were kept before it."""

    def numbered(turn: Any) -> Items:
        number = integer(lowest + size((Loop(whole(turn), loop.index, loop.body),)))
        return rebuilt(loop.body_at(whole(turn)), lambda item: ((number, item),))

    return each(positions(loop.length), numbered)


@means(reversed)
def _reversed(items: Any, /) -> Stream:
    if kind_of_collection(items) not in (tuple, list, range):
        refuse(f"reversing {describe(items)}")
    produce = later(items)
    return Stream(lambda: backwards(produce()))


@means(itertools.islice)
def _islice(items: Any, stop: Any, /) -> Stream:
    # It raises past sys.maxsize, but no list is as long as that.
    is_stored = kind_of_collection(items) in (tuple, list)
    longest = size(contents(items, Extent.LENGTH)) if is_stored else 0
    fits = z3.And(whole(stop) >= 0, z3.Or(whole(stop) <= sys.maxsize, whole(stop) <= longest))
    require(fits, "islice may get a negative or a huge number", "Use zip(range(stop), items).")
    produce = later(items)
    return Stream(lambda: sliced(produce(), None, stop))


@means(itertools.chain)
def _chain(*parts: Any) -> Stream:
    if any(kind_of_collection(part) is None for part in parts):
        refuse("a chain of iterators")
    return Stream(lambda: tuple(piece for part in parts for piece in items_of(part)))


@means(itertools.pairwise)
def _pairwise(items: Any, /) -> Stream:
    produce = later(items)

    def neighbours() -> Items:
        column = produce()
        later_ones = counted(1, integer(size(column)))
        return each(later_ones, lambda i: ((at(column, whole(i) - 1), at(column, whole(i))),))

    return Stream(neighbours)


@means(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Stream:
    """So many rising choices of positions. Which comes when is left unknown."""
    pool = items_of(iterable)
    if type(r) is not int or r < 0:
        refuse("combinations of an unknown size")
    if is_plain(pool) or r == 0:
        return Stream(lambda: tuple(itertools.combinations(pool, r)))
    trust("enumeration")
    length = size(pool)

    def choose(_: Any) -> Items:
        places = [fresh("chosen", INT) for _ in range(r)]
        learn(z3.And([a < b for a, b in itertools.pairwise([-1, *places, length])]))
        return (tuple(at(pool, place) for place in places),)

    turns = Loop(whole(binomial(integer(length), r)), fresh_index(), (None,))
    note_size(turns.length)
    return Stream(lambda: each((turns,), choose))


@means(itertools.product)
def _product(*factors: Any, repeat: Any = 1) -> Stream:
    listed = factors[0].items if factors and isinstance(factors[0], Spread) else factors
    columns = each(listed, lambda factor: (container(tuple, items_of(factor)),))
    require(compare(operator.ge, repeat, 0), "product may get a negative repeat")
    columns = each(positions(whole(repeat)), lambda _: columns)
    return Stream(lambda: _nested(columns) if is_plain(columns) else _every_choice(columns))


def _nested(columns: Items, before: tuple[Any, ...] = ()) -> Items:
    if not columns:
        return (before,)
    return each(contents(columns[0]), lambda item: _nested(columns[1:], (*before, item)))


def _every_choice(columns: Items) -> Items:
    """One item from each of any number of columns. Choice t goes by the digits of t."""
    match columns:
        case [Loop(places, _, [tuple() as column])] if column:
            base = len(column)
        case _:
            refuse("a product of any number of factors, unless they have one fixed length")

    def choice(number: Any) -> Items:
        def pick(place: Any) -> Items:
            digit = _DIGIT(base, places, whole(number), whole(place))
            return (at(at(columns, whole(place)), digit),)

        return (container(tuple, each(positions(places), pick)),)

    trust("enumeration")
    count, index = whole(calculate(operator.pow, base, integer(places))), fresh_index()
    note_size(count)
    return each((Loop(count, index, (integer(index),)),), choice)
