"""What the functions of Python's own library mean. The proofs trust these."""

import dataclasses
import functools
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import UnionType
from typing import Any, TypeVar

import z3

from halfspec.oracles._symbolic import dicts, reals
from halfspec.oracles._symbolic.comparisons import SETS, count_distinct, equal, extreme, in_order
from halfspec.oracles._symbolic.interpreter import (
    DICTS,
    MEANINGS,
    Spread,
    attribute,
    call,
    call_method,
    items_of,
    later,
    set_field,
    truth,
)
from halfspec.oracles._symbolic.items import each, every, exists, first, positions, when
from halfspec.oracles._symbolic.numbers import (
    Kind,
    Number,
    boolean,
    calculate,
    compare,
    integer,
    is_number,
    kind_of,
    term_of,
    whole,
)
from halfspec.oracles._symbolic.paths import (
    fail,
    fresh,
    fresh_index,
    learn,
    refuse,
    require,
)
from halfspec.oracles._symbolic.sequences import at, backwards, counted, sliced, zipped
from halfspec.oracles._symbolic.sums import size, total
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Loop,
    Partial,
    RationalType,
    Record,
    Stream,
    container,
    contents,
    describe,
    is_plain,
    kind_of_collection,
    rebuilt,
)

_F = TypeVar("_F", bound=Callable[..., Any])
_NOTHING = object()
_TYPES = {Kind.BOOL: bool, Kind.INT: int, Kind.FRACTION: Fraction}
_DIGIT = z3.Function("digit", *[z3.IntSort()] * 5)
"""digit(base, places, number, place), of which only the range is known."""


def _means(*functions: Any) -> Callable[[_F], _F]:
    def register(meaning: _F) -> _F:
        MEANINGS.update(dict.fromkeys(functions, meaning))
        return meaning

    return register


def _apply(function: Any, *arguments: Any) -> Any:
    return call(function, arguments, {})


MEANINGS.update(reals.MEANINGS)
MEANINGS.update(
    {
        all: lambda items, /: boolean(every(items_of(items), truth)),
        any: lambda items, /: boolean(exists(items_of(items), truth)),
        bool: lambda value, /: boolean(truth(value)),
        sum: lambda items, /, start=0: total(items_of(items), start),
        tuple: lambda items=(), /: container(tuple, items_of(items)),
        list: lambda items=(), /: Container(list, items_of(items)),
        set: lambda items=(), /: Container(set, dicts.hashed(items_of(items))),
        frozenset: lambda items=(), /: Container(frozenset, dicts.hashed(items_of(items))),
        iter: lambda items, /: Stream(later(items)),
        getattr: lambda value, name, /: attribute(value, name),
        object.__setattr__: set_field,
        operator.index: lambda value, /: integer(whole(value)),
        functools.partial: lambda function, /, *given, **named: Partial(function, given, named),
    }
)
for _side in (operator.ge, operator.gt, operator.le, operator.lt):
    MEANINGS[_side] = functools.partial(lambda side, a, b: boolean(compare(side, a, b)), _side)


# Numbers and types


@_means(abs)
def _abs(value: Any, /) -> Any:
    if not isinstance(value, Number):
        return abs(value) if is_number(value) else refuse(f"abs of {describe(value)}")
    return Number(z3.Abs(term_of(value)), max(value.kind, Kind.INT))


@_means(int)
def _int(value: Any, /) -> Any:
    return integer(whole(value))


@_means(Fraction)
def _fraction(top: Any, bottom: Any = 1) -> Any:
    if Kind.REAL in (kind_of(top), kind_of(bottom)):
        refuse("an interval read as a fraction")
    exact = (
        Number(term_of(top, Kind.FRACTION), Kind.FRACTION)
        if isinstance(top, Number)
        else Fraction(top)
    )
    return (
        exact if type(bottom) is int and bottom == 1 else calculate(operator.truediv, exact, bottom)
    )


@_means(math.ceil)
def _ceil(value: Any, /) -> Any:
    if kind_of(value) == Kind.REAL:
        refuse("math.ceil of an interval")
    return reals.round_up(value) if isinstance(value, Number) else math.ceil(value)


@_means(math.comb)
def _comb(n: Any, k: Any, /) -> Any:
    if type(k) is not int or k < 0:
        refuse("a binomial coefficient with an unknown lower index")
    require(compare(operator.ge, n, 0), "comb may get a negative number")
    if not isinstance(n, Number) or k == 0:
        return math.comb(n, k) if k else 1
    count = fresh("choices", z3.IntSort())
    learn(z3.And(count >= 0, (count > 0) == (whole(n) >= k)))
    learn(math.factorial(k) * count == z3.Product([whole(n) - i for i in range(k)]))
    return integer(count)


def _extremum(relation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda one, /, *more: extreme(relation, (one, *more) if more else items_of(one))


MEANINGS.update({min: _extremum(operator.le), max: _extremum(operator.ge)})


@_means(type)
def _type(value: Any, /) -> Any:
    if is_number(value) and kind_of(value) == Kind.RATIONAL:
        return RationalType(fresh("is_int", z3.BoolSort()))
    if is_number(value) and kind_of(value) in _TYPES:
        return _TYPES[kind_of(value)]
    if isinstance(value, Record):
        return value.cls
    if value is None or type(value) is str:
        return type(value)
    return kind_of_collection(value) or refuse(f"the type of {describe(value)}")


@_means(isinstance)
def _isinstance(value: Any, classes: Any, /) -> Any:
    listed = classes if type(classes) is tuple else (classes,)
    if not all(isinstance(cls, type | UnionType) for cls in listed):
        refuse("isinstance of something other than classes")
    if isinstance(value, Stream) and classes is Mapping:
        return False
    cls = _type(value)
    if isinstance(cls, RationalType):
        return boolean(z3.If(cls.is_int, issubclass(int, classes), issubclass(Fraction, classes)))
    return issubclass(cls, classes)


@_means(dataclasses.replace)
def _replace(record: Any, /, **changes: Any) -> Any:
    if not (isinstance(record, Record) and dataclasses.is_dataclass(record.cls)):
        refuse(f"replace on {describe(record)}")
    old = {field.name: record.fields[field.name] for field in dataclasses.fields(record.cls)}
    return call(record.cls, (), old | changes)


# Collections


@_means(len)
def _len(value: Any, /) -> Any:
    kind = kind_of_collection(value)
    if kind is None:
        return call_method(value, "__len__")
    return integer(count_distinct(value.items) if kind in SETS else size(contents(value)))


@_means(range)
def _range(start: Any, stop: Any = _NOTHING, /) -> Container:
    return Container(range, counted(0, start) if stop is _NOTHING else counted(start, stop))


@_means(sorted)
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Container:
    if type(reverse) is not bool:
        refuse("sorting in an unknown direction")
    by = None if key is None else functools.partial(_apply, key)
    return Container(list, in_order(items_of(items), by, reverse))


@_means(tuple.count, list.count)
def _count(items: Any, value: Any, /) -> Any:
    return total(each(items_of(items), lambda item: (boolean(equal(item, value)),)))


@_means(defaultdict)
def _defaultdict(factory: Any, /) -> Container:
    return Container(defaultdict, ()) if factory is int else refuse("a defaultdict, but of int")


def _pairs(mapping: Any) -> Items:
    if kind_of_collection(mapping) in DICTS:
        return contents(mapping)
    return each(items_of(mapping), lambda key: ((key, call_method(mapping, "__getitem__", key)),))


@_means(dict.items, Mapping.items)
def _items(mapping: Any, /) -> Container:
    return Container(type({}.items()), _pairs(mapping))


@_means(dict.values, Mapping.values)
def _values(mapping: Any, /) -> Container:
    return Container(type({}.values()), rebuilt(_pairs(mapping), lambda pair: pair[1:]))


# Iterators


@_means(map)
def _map(function: Any, items: Any, /) -> Stream:
    produce = later(items)
    return Stream(lambda: each(produce(), lambda item: (_apply(function, item),)))


@_means(filter)
def _filter(test: Any, items: Any, /) -> Stream:
    produce = later(items)
    return Stream(lambda: each(produce(), lambda v: when(truth(_apply(test, v)), lambda: (v,))))


@_means(next)
def _next(iterator: Any, default: Any = _NOTHING, /) -> Any:
    if not isinstance(iterator, Stream):
        fail("next is given no iterator")
    item = first(items_of(iterator), _NOTHING)
    if item is _NOTHING and default is _NOTHING:
        fail("next may find no item")
    return default if item is _NOTHING else item


@_means(zip)
def _zip(*columns: Any, strict: Any = False) -> Stream:
    producers = list(map(later, columns))
    return Stream(lambda: zipped([produce() for produce in producers], strict is not False))


@_means(enumerate)
def _enumerate(items: Any, start: Any = 0) -> Stream:
    produce = later(items)

    def numbered() -> Items:
        column = produce()
        return zipped([counted(start, integer(whole(start) + size(column))), column], strict=False)

    return Stream(numbered)


@_means(reversed)
def _reversed(items: Any, /) -> Stream:
    if kind_of_collection(items) not in (tuple, list, range):
        refuse(f"reversing {describe(items)}")
    return Stream(lambda: backwards(contents(items)))


@_means(itertools.islice)
def _islice(items: Any, stop: Any, /) -> Stream:
    require(whole(stop) >= 0, "islice may get a negative number")
    produce = later(items)
    return Stream(lambda: sliced(produce(), None, stop))


@_means(itertools.pairwise)
def _pairwise(items: Any, /) -> Stream:
    produce = later(items)

    def neighbours() -> Items:
        column = produce()
        later_ones = counted(1, integer(size(column)))
        return each(later_ones, lambda i: ((at(column, whole(i) - 1), at(column, whole(i))),))

    return Stream(neighbours)


@_means(itertools.combinations)
def _combinations(items: Any, r: Any) -> Stream:
    """So many rising choices of positions. Which comes when is left unknown."""
    pool = items_of(items)
    if type(r) is not int or r < 0:
        refuse("combinations of an unknown size")
    if is_plain(pool) or r == 0:
        return Stream(lambda: tuple(itertools.combinations(pool, r)))
    length = size(pool)

    def choose(_: Any) -> Items:
        places = [fresh("chosen", z3.IntSort()) for _ in range(r)]
        learn(z3.And([a < b for a, b in itertools.pairwise([-1, *places, length])]))
        return (tuple(at(pool, place) for place in places),)

    turns = Loop(whole(_comb(integer(length), r)), fresh_index(), (None,))
    return Stream(lambda: each((turns,), choose))


@_means(itertools.product)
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

    count, index = fresh("choices", z3.IntSort()), fresh_index()
    learn(count == whole(calculate(operator.pow, base, integer(places))))
    return each((Loop(count, index, (integer(index),)),), choice)
