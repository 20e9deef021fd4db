"""What the functions of Python's own library mean, and those of `spec.arithmetic`."""

import dataclasses
import functools
import math
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import UnionType
from typing import Any

import z3

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.axioms import BITS, COMB, EXP, LN, SQRT
from halfspec.oracles._symbolic.changes import add_to, ahead_of_time, changing, objects_in
from halfspec.oracles._symbolic.classes import is_constant, is_frozen, through_a_cache
from halfspec.oracles._symbolic.comparisons import (
    SETS,
    contains,
    count_distinct,
    equal,
    extreme,
    in_order,
    is_subset,
)
from halfspec.oracles._symbolic.interpreter import (
    MEANINGS,
    Length,
    Spread,
    apply,
    attribute,
    call,
    call_method,
    extend,
    items_of,
    length_of,
    means,
    truth,
)
from halfspec.oracles._symbolic.items import each, every, exists, first, is_nonempty, when
from halfspec.oracles._symbolic.numbers import (
    applied,
    boolean,
    calculate,
    compare,
    integer,
    negated,
    real_number,
    round_down,
    whole,
)
from halfspec.oracles._symbolic.paths import (
    abandon,
    decide,
    fail,
    fresh,
    learn,
    note_size,
    refuse,
    require,
    soon_proves,
    trust,
)
from halfspec.oracles._symbolic.polynomials import factors_of, tidied
from halfspec.oracles._symbolic.scopes import Closure
from halfspec.oracles._symbolic.sequences import at, counted, sliced, zipped
from halfspec.oracles._symbolic.sums import product, size, total
from halfspec.oracles._symbolic.terms import BOOL, all_of, choice, node_of
from halfspec.oracles._symbolic.values import (
    Container,
    Extent,
    Items,
    Kind,
    Number,
    Partial,
    RationalType,
    Record,
    Shuffled,
    Stream,
    container,
    contents,
    describe,
    either,
    is_no_int,
    is_number,
    kind_of,
    kind_of_collection,
    leaves,
    rebuilt,
    term_of,
)
from halfspec.spec import arithmetic

NOTHING = object()
_TYPES = {Kind.BOOL: bool, Kind.INT: int, Kind.FRACTION: Fraction}


def _calculating(operation: Any) -> Callable[..., Any]:
    return lambda a, b, /: calculate(operation, a, b)


def _comparing(relation: Any) -> Callable[..., Any]:
    return lambda a, b, /: boolean(compare(relation, a, b))


MEANINGS.update({f: _calculating(f) for f in (operator.add, operator.sub, operator.mul, pow)})
MEANINGS.update({f: _comparing(f) for f in (operator.le, operator.lt, operator.ge, operator.gt)})
MEANINGS.update(
    {
        all: lambda items, /: boolean(every(items_of(items), _truth_of_an_item)),
        any: lambda items, /: boolean(exists(items_of(items), _truth_of_an_item)),
        bool: lambda value, /: boolean(truth(value)),
        sum: lambda items, /, start=0: total(items_of(items), start),
        math.prod: lambda items, /, *, start=1: product(items_of(items), start),
        tuple: lambda items=(), /: container(tuple, items_of(items)),
        list: lambda items=(), /: Container(list, items_of(items)),
        set: lambda items=(), /: Container(set, _members(items)),
        frozenset: lambda items=(), /: container(frozenset, _members(items)),
        operator.index: lambda value, /: integer(whole(value)),
        math.floor: lambda value, /: round_down(value),
        divmod: lambda a, b, /: tuple(
            calculate(f, a, b) for f in (operator.floordiv, operator.mod)
        ),
    }
)


def _members(iterable: Any) -> Items:
    """A set forgets order and repeats, so it loses nothing by being made from another set."""
    match items := dicts.hashed(items_of(iterable)):
        case [Shuffled(body)]:
            return body
    return items


def _truth_of_an_item(item: Any) -> Any:
    with ahead_of_time():
        return truth(item)


@means(functools.partial)
def _partial(function: Any, /, *given: Any, **named: Any) -> Partial:
    is_callable = is_constant(function) and callable(function)
    if not (is_callable or isinstance(function, Closure | Partial)):
        refuse(f"partial of {describe(function)}")
    return Partial(function, given, named)


@means(through_a_cache)
def _cached_call(function: Any, /, *arguments: Any) -> Any:
    if not all(is_number(argument) and kind_of(argument) == Kind.INT for argument in arguments):
        refuse(f"{describe(function)}, which has a cache, on anything but ints")
    with ahead_of_time():
        result = apply(function, *arguments)
    for part in objects_in(result):
        is_record = isinstance(part, Record) and is_frozen(part.cls)
        if not is_record and kind_of_collection(part) is not tuple:
            refuse(f"a cache that holds {describe(part)}")
    trust("cache")
    return result


# Numbers and types


@means(abs)
def _abs(value: Any, /) -> Any:
    if not isinstance(value, Number):
        return abs(value) if is_number(value) else refuse(f"abs of {describe(value)}")
    return Number(z3.Abs(term_of(value)), max(value.kind, Kind.INT), is_no_int(value))


@means(math.ceil)
def _ceil(value: Any, /) -> Any:
    return negated(round_down(negated(value)))


@means(int)
def _int(value: Any, /) -> Any:
    if kind_of(value) == Kind.REAL:
        refuse("int of a real number", "Use math.floor.")
    if kind_of(value) <= Kind.INT or not isinstance(value, Number):
        return integer(whole(value)) if isinstance(value, Number) else int(value)
    return either(value.term >= 0, round_down(value), _ceil(value))


@means(int.bit_length)
def _bit_length(value: Any, /) -> Any:
    if not isinstance(value, Number):
        return value.bit_length()
    return integer(applied(BITS, choice(value.term >= 0, value.term, -value.term)))


@means(Fraction)
def _fraction(numerator: Any = 0, denominator: Any = NOTHING) -> Any:
    if type(numerator) is str and denominator is NOTHING:
        try:
            return Fraction(numerator)
        except (ValueError, ZeroDivisionError):
            fail("Fraction may not read its text")
    bottom = 1 if denominator is NOTHING else denominator
    if Kind.REAL in (kind_of(numerator), kind_of(bottom)):
        refuse("a real number read as a Fraction", "Leave it as it is.")
    if isinstance(numerator, Number):
        exact: Any = Number(term_of(numerator, Kind.FRACTION), Kind.FRACTION)
    else:
        exact = Fraction(numerator)
    return exact if denominator is NOTHING else calculate(operator.truediv, exact, bottom)


@means(math.comb)
def binomial(n: Any, k: Any, /) -> Any:
    require(z3.And(whole(n) >= 0, whole(k) >= 0), "comb may get a negative number")
    if not isinstance(n, Number) and not isinstance(k, Number):
        return math.comb(n, k) if min(n, k) >= 0 else abandon()
    if isinstance(k, Number):
        note_size(whole(k))
    return integer(applied(COMB, whole(n), whole(k)))


def _extremum(relation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def best(one: Any, /, *more: Any, key: Any = None, default: Any = NOTHING) -> Any:
        items = (one, *more) if more else items_of(one)
        if default is not NOTHING:
            if more:
                fail("min or max may get a default and several arguments")
            if not decide(is_nonempty(items)):
                return default
        if key is None:
            return extreme(relation, items)
        keyed = each(items, lambda item: ((_key_of(key, item), item),))
        score = extreme(relation, rebuilt(keyed, lambda pair: pair[:1]))
        ties = each(keyed, lambda pair: when(equal(pair[0], score), lambda: pair[1:]))
        item = first(ties, NOTHING)
        return abandon() if item is NOTHING else item

    return best


def _key_of(key: Any, item: Any) -> Any:
    with ahead_of_time():
        score = apply(key, item)
    kind_of(score)
    return score


MEANINGS.update({min: _extremum(operator.le), max: _extremum(operator.ge)})


@means(type)
def _type(value: Any, /) -> Any:
    if is_number(value) and kind_of(value) == Kind.RATIONAL:
        is_int = fresh("is_int", BOOL)
        learn(z3.Not(z3.And(is_int, is_no_int(value))))
        return RationalType(is_int)
    if is_number(value) and kind_of(value) in _TYPES:
        return _TYPES[kind_of(value)]
    if isinstance(value, Record):
        return value.cls
    if value is None or type(value) is str:
        return type(value)
    return kind_of_collection(value) or refuse(f"the type of {describe(value)}")


@means(isinstance)
def _isinstance(value: Any, classes: Any, /) -> Any:
    for cls in classes if type(classes) is tuple else (classes,):
        if not isinstance(cls, type | UnionType):
            refuse(f"isinstance of {describe(cls)}")
    if isinstance(value, Stream) and classes is Mapping:
        return False
    cls = _type(value)
    if isinstance(cls, RationalType):
        return boolean(z3.If(cls.is_int, issubclass(int, classes), issubclass(Fraction, classes)))
    return issubclass(cls, classes)


@means(dataclasses.replace)
def _replace(record: Any, /, **changes: Any) -> Any:
    if not (isinstance(record, Record) and dataclasses.is_dataclass(record.cls)):
        refuse(f"replace on {describe(record)}")
    fields = dataclasses.fields(record.cls)
    if len(fields) < len(vars(record.cls).get("__dataclass_fields__", fields)) or not all(
        field.init for field in fields
    ):
        refuse(f"replace on {describe(record)}, which has attributes other than plain fields")
    old = {f.name: attribute(record, f.name) for f in fields if f.name not in changes}
    return call(record.cls, (), old | changes)


# spec.arithmetic


@means(arithmetic.rational)
def _rational(value: Any) -> Any:
    kind = kind_of(value)
    if kind == Kind.REAL:
        refuse("a real number read as a rational", "Leave it as it is.")
    if not isinstance(value, Number):
        return arithmetic.rational(value)
    return Number(term_of(value), Kind.INT if kind <= Kind.INT else Kind.RATIONAL)


@means(arithmetic.real)
def _real(value: Any) -> Number:
    return real_number(term_of(value, Kind.REAL))


@means(arithmetic.sqrt)
def _sqrt(value: Any) -> Number:
    require(compare(operator.ge, value, 0), "a negative number may be under a root")
    return real_number(applied(SQRT, _real(value).term))


@means(arithmetic.ln)
def _ln(value: Any) -> Number:
    require(compare(operator.gt, value, 0), "a logarithm's argument may not be positive")
    factors = factors_of(node_of(term := _real(value).term))
    if not soon_proves(all_of(factor > 0 for factor, _ in factors), "the factors are positive"):
        factors = [(term, 1)]
    elif len(factors) > 1 or not factors[0][0].eq(term):
        trust("ln-of-product")
    return real_number(functools.reduce(operator.add, (k * applied(LN, x) for x, k in factors)))


@means(arithmetic.exp)
def _exp(value: Any) -> Number:
    note_size(z3.Abs(_real(value).term))
    return real_number(applied(EXP, _real(value).term))


@means(arithmetic.at_most)
def _at_most(left: Any, right: Any) -> Any:
    return boolean(compare(operator.le, left, right))


# Collections


@means(len)
def _len(value: Any, /) -> Any:
    kind = kind_of_collection(value)
    if kind is None:
        length = length_of(value)
        return length if isinstance(length, Length) else _int(length)
    items = contents(value, Extent.LENGTH)
    count = count_distinct(items) if kind in SETS else size(items)
    if kind is range:
        require(count <= sys.maxsize, "a range may be too long for len", "Subtract its ends.")
    return integer(count) if z3.is_int_value(count) else Length(count, Kind.INT)


@means(range)
def _range(start: Any, stop: Any = NOTHING, step: Any = 1, /) -> Any:
    if stop is NOTHING:
        return container(range, counted(0, start))
    if type(step) is not int or step == 0:
        refuse("a range whose step is not a constant")
    if step == 1:
        return container(range, counted(start, stop))
    span = whole(stop) - whole(start) if step > 0 else whole(start) - whole(stop)
    padded = integer(tidied(span + abs(step) - 1))
    turns = counted(0, padded if step == -1 else calculate(operator.floordiv, padded, abs(step)))
    base = integer(whole(start))
    values = each(
        turns, lambda i: (calculate(operator.add, base, calculate(operator.mul, i, step)),)
    )
    return container(range, values)


@means(sorted)
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Container:
    if type(reverse) is not bool:
        refuse("sorting in an unknown direction")
    by = None if key is None else functools.partial(_key_of, key)
    return Container(list, in_order(items_of(items), by, reverse))


@means(tuple.count, list.count)
def _count(items: Any, value: Any, /) -> Any:
    return total(each(items_of(items), lambda item: (boolean(equal(item, value)),)))


@means(tuple.index, list.index)
def _index(items: Any, value: Any, /) -> Any:
    listed = items_of(items)
    require(contains(listed, value), "index may not find its item")
    numbered = zipped([counted(0, integer(size(listed))), listed], strict=False)
    found = each(numbered, lambda pair: when(equal(pair[1], value), lambda: pair[:1]))
    position = first(found, None)
    return abandon() if position is None else position


MEANINGS.update(
    {
        list.append: lambda target, item, /: add_to(target, "append", (item,)),
        list.extend: lambda target, items, /: extend(target, items),
        list.copy: lambda items, /: Container(list, contents(items)),
        set.add: lambda target, item, /: add_to(target, "add", (item,)),
        dict.keys: lambda mapping, /: _view(mapping, {}.keys(), lambda pair: pair[:1]),
        dict.values: lambda mapping, /: _view(mapping, {}.values(), lambda pair: pair[1:]),
        dict.items: lambda mapping, /: _view(mapping, {}.items(), lambda pair: (pair,)),
        Mapping.values: lambda mapping, /: _view_of_an_object(mapping, lambda pair: pair[1:]),
        Mapping.items: lambda mapping, /: _view_of_an_object(mapping, lambda pair: (pair,)),
    }
)


@means(frozenset.issubset, set.issubset)
def _issubset(items: Any, others: Any, /) -> Any:
    return boolean(is_subset(contents(items), _compared_with_a_set(others)))


@means(frozenset.isdisjoint, set.isdisjoint)
def _isdisjoint(items: Any, others: Any, /) -> Any:
    listed = _compared_with_a_set(others)
    return boolean(z3.Not(exists(contents(items), lambda item: contains(listed, item))))


def _compared_with_a_set(others: Any) -> Items:
    """Python may stop early, which would leave an iterator partly read."""
    if kind_of_collection(others) is None:
        refuse(f"a set's comparison with {describe(others)}", "Make a list of it first.")
    return _members(others)


@means(frozenset.intersection)
def _intersection(own: Container, /, *given: Any) -> Any:
    listed = given[0].items if given and isinstance(given[0], Spread) else given
    others = each(listed, lambda other: (container(tuple, dicts.hashed(items_of(other))),))
    members = (*contents(own), *rebuilt(others, contents))
    if len({kind_of(n) for member in leaves(members) for n in dicts.numbers_in_key(member)}) > 1:
        refuse("an intersection with different types of number")  # Either side's may be kept.

    def kept(item: Any) -> Items:
        return when(every(others, lambda other: contains(contents(other), item)), lambda: (item,))

    return container(frozenset, each(contents(own), kept))


@means(list.pop)
def _pop(target: Container, /) -> Any:
    items = contents(target)
    require(is_nonempty(items), "pop may find the list empty")
    last = at(items, tidied(size(items) - 1))
    changing(target)
    target.pieces = sliced(items, None, -1)
    return last


@means(defaultdict)
def _defaultdict(factory: Any, /) -> Container:
    return Container(defaultdict, ()) if factory is int else refuse("a defaultdict, but of int")


@means(dict.get)
def _get(mapping: Any, key: Any, default: Any = None, /) -> Any:
    pairs = contents(mapping)
    is_there = contains(dicts.keys(pairs), *dicts.hashed((key,)))
    return dicts.look_up(pairs, key) if decide(is_there) else default


def _view(mapping: Container, example: Any, part: Callable[[Any], Items]) -> Container:
    """A view would show later changes to its dict, so there may be none."""
    pairs = contents(mapping)
    mapping.frozen = "after a view of it was made"
    return Container(type(example), rebuilt(pairs, part), home=None)


def _view_of_an_object(mapping: Any, part: Callable[[Any], Items]) -> Stream:
    def entry(key: Any) -> Items:
        with ahead_of_time():
            return part((key, call_method(mapping, "__getitem__", key)))

    def produce() -> Items:
        with ahead_of_time():
            keys = items_of(mapping)
        return each(keys, entry)

    if not isinstance(mapping, Record):
        refuse(f"a view of {describe(mapping)}")
    return Stream(produce, is_view=True)
