"""Dicts, whose items are pairs with distinct keys, and what may be a key."""

import operator
from collections.abc import Iterator
from typing import Any

import z3

from halfspec.oracles._symbolic.comparisons import are_distinct, contains, equal, only_position
from halfspec.oracles._symbolic.items import each, every, exists, first, is_nonempty, when
from halfspec.oracles._symbolic.numbers import calculate, compare, unknown_number, whole
from halfspec.oracles._symbolic.paths import (
    abandon,
    current,
    decide,
    explore,
    fresh,
    fresh_function,
    fresh_index,
    learn,
    proves,
    refuse,
    require,
    trust,
)
from halfspec.oracles._symbolic.sums import Tally
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Kind,
    Loop,
    RationalType,
    common_kind,
    contents,
    describe,
    is_number,
    is_plain,
    kind_of,
    kind_of_collection,
    leaves,
    rebuilt,
)

_MISSING = object()


def numbers_in_key(key: Any) -> Iterator[Any]:
    """It refuses what may be unhashable."""
    if is_number(key) and kind_of(key) != Kind.REAL:
        yield key
    elif kind_of_collection(key) in (tuple, frozenset):
        for part in leaves(contents(key)):
            yield from numbers_in_key(part)
    elif not (key is None or isinstance(key, str | type | RationalType)):
        refuse(f"{describe(key)} in a set, or as a key")


def hashed(items: Items) -> Items:
    for item in leaves(items):
        list(numbers_in_key(item))
    return items


def keys(pairs: Items) -> Items:
    return rebuilt(pairs, lambda pair: pair[:1])


def from_pairs(pairs: Items) -> Items:
    if are_distinct(hashed(keys(pairs))):
        return pairs
    if not is_plain(pairs):
        refuse("a dict of any size whose keys may repeat")
    result: list[Any] = []
    for key, value in pairs:
        place = _place(result, key)
        result[place : place + 1] = [(result[place][0] if place < len(result) else key, value)]
    return tuple(result)


def _place(pairs: list[Any], key: Any) -> int:
    return next((i for i, pair in enumerate(pairs) if decide(equal(pair[0], key))), len(pairs))


def look_up(pairs: Items, key: Any) -> Any:
    hashed((key,))
    require(contains(keys(pairs), key), "a key may be missing")
    if (position := only_position(keys(pairs), key)) is not None:
        pairs = pairs[0].body_at(position)
    value = first(each(pairs, lambda p: when(equal(p[0], key), lambda: p[1:])), _MISSING)
    return abandon() if value is _MISSING else value


def with_appended(pairs: Items, entries: Items) -> Items:
    """After d[key].append(item) for each entry (key, item), where no two lists are the same one."""
    hashed(keys(entries))
    require(every(entries, lambda entry: contains(keys(pairs), entry[0])), "a key may be missing")

    def longer(pair: Any) -> Items:
        key, items = pair
        more = each(entries, lambda entry: when(equal(entry[0], key), lambda: entry[1:]))
        return ((key, Container(list, items.pieces + more, home=None)),)

    return each(pairs, longer)


def with_added(pairs: Items, entries: Items) -> Items:
    """After d[key] += amount for each entry (key, amount), where a missing key counts as 0."""
    hashed(keys(entries))
    if not is_plain(pairs + entries):
        return _tally(pairs + entries)
    result = list(pairs)
    for key, amount in entries:
        place = _place(result, key)
        old_key, old = result[place] if place < len(result) else (key, 0)
        result[place : place + 1] = [(old_key, calculate(operator.add, old, amount))]
    return tuple(result)


def _tally(entries: Items) -> Items:
    """An unknown number of distinct keys, each from some entry. `sums` knows their total."""
    shapes = {_shape(key) for key, _ in leaves(entries)}
    kind = common_kind({kind_of(amount) for _, amount in leaves(entries)})
    if current().indices or len(shapes) > 1 or kind in (None, Kind.BOOL, Kind.REAL):
        refuse("this way of adding up amounts by their keys")
    trust("tally")
    index, count = fresh_index(), fresh("keys", z3.IntSort())
    key, amount = _unknown_key(shapes.pop(), index), unknown_number("amount", kind, index)
    loop = Loop(count, index, ((key, amount),))
    learn(z3.And(count >= 0, (count > 0) == is_nonempty(entries)))
    numbers = [whole(number) for number in numbers_in_key(key)]
    place_of = fresh_function("place", *[z3.IntSort()] * (len(numbers) + 1))
    is_never_negative = proves(every(entries, lambda entry: compare(operator.ge, entry[1], 0)))

    def describe_one() -> None:
        learn(z3.And(place_of(*numbers) == index, _is_key_of_some(entries, key)))
        if is_never_negative:
            learn(amount.term >= 0)

    explore(describe_one, loop.has(index), (index, count))
    if is_never_negative:
        position = fresh("positive", z3.IntSort())
        is_positive = z3.And(loop.has(position), amount.term.decl()(position) > 0)
        learn(is_positive == exists(entries, lambda entry: compare(operator.gt, entry[1], 0)))
    flat = rebuilt(entries, lambda entry: ((tuple(numbers_in_key(entry[0])), entry[1]),))
    current().notes.append(Tally(count, tuple(n.decl() for n in numbers), amount.term.decl(), flat))
    return (loop,)


def _is_key_of_some(entries: Items, key: Any) -> Any:
    """With an unknown for each loop's position, so that Z3 has no index to search for."""
    options = []
    for piece in entries:
        if isinstance(piece, Loop):
            origin = fresh("origin", z3.IntSort())
            options.append(z3.And(piece.has(origin), _is_key_of_some(piece.body_at(origin), key)))
        else:
            options.append(exists((piece,), lambda entry: equal(entry[0], key)))
    return z3.Or(options)


def _shape(key: Any) -> Any:
    if type(key) is tuple:
        return tuple(map(_shape, key))
    if not is_number(key) or kind_of(key) != Kind.INT:
        refuse("totals whose keys are not made of a fixed number of whole numbers")
    return None


def _unknown_key(shape: Any, index: Any) -> Any:
    if shape is None:
        return unknown_number("key", Kind.INT, index)
    return tuple(_unknown_key(part, index) for part in shape)
