"""The type of a value that a loop carries from turn to turn, and an unknown value of that type."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from halfspec.oracles._symbolic.classes import is_constant
from halfspec.oracles._symbolic.items import each, positions
from halfspec.oracles._symbolic.numbers import unknown_number
from halfspec.oracles._symbolic.paths import fresh, learn
from halfspec.oracles._symbolic.terms import FALSE, INT, TRUE, Term
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Kind,
    Number,
    Record,
    common_kind,
    container,
    contents,
    is_no_int,
    is_number,
    kind_of,
    kind_of_collection,
    leaves,
    rebuilt,
)

EACH = "each item"
Route: TypeAlias = tuple[Any, ...]
"""Steps into a value: a position, a field's name, or `EACH`."""


@dataclass(frozen=True)
class NumberShape:
    kind: Kind
    is_never_int: bool


@dataclass(frozen=True)
class SequenceShape:
    """A list, or a tuple of any length. `item` is None until an item has been seen."""

    kind: type
    item: "Shape | None"


@dataclass(frozen=True)
class FieldsShape:
    """A tuple of fixed length, or an object."""

    cls: type
    fields: tuple[tuple[Any, "Shape"], ...]


@dataclass(frozen=True)
class ConstantShape:
    value: Any


Shape: TypeAlias = NumberShape | SequenceShape | FieldsShape | ConstantShape


class Shapeless(Exception):
    """No one shape covers these values."""


def shape_of(value: Any) -> Shape:
    if is_number(value):
        return NumberShape(kind_of(value), is_no_int(value).eq(TRUE))
    if is_constant(value):
        return ConstantShape(value)
    if type(value) is tuple:
        return FieldsShape(tuple, tuple(enumerate(map(shape_of, value))))
    if isinstance(value, Record):
        names = sorted(value.fields)
        return FieldsShape(value.cls, tuple((key, shape_of(value.fields[key])) for key in names))
    if (kind := kind_of_collection(value)) in (list, tuple):
        return _sequence(kind, list(map(shape_of, leaves(value.pieces))))
    raise Shapeless


def _sequence(kind: Any, items: list[Shape | None] | list[Shape]) -> SequenceShape:
    joined: Shape | None = None
    for item in filter(None, items):
        joined = item if joined is None else join(joined, item)
    return SequenceShape(kind, joined)


def join(a: Shape, b: Shape) -> Shape:
    """The least shape that covers both."""
    match a, b:
        case _ if a == b:
            return a
        case NumberShape(), NumberShape() if kind := common_kind({a.kind, b.kind}):
            return NumberShape(kind, a.is_never_int and b.is_never_int)
        case FieldsShape(), FieldsShape() if a.cls is b.cls and _keys(a) == _keys(b):
            pairs = zip(a.fields, b.fields, strict=True)
            return FieldsShape(a.cls, tuple((key, join(s, t)) for (key, s), (_, t) in pairs))
    (cls, items), (other, more) = _as_sequence(a), _as_sequence(b)
    if cls is not other:
        raise Shapeless
    return _sequence(cls, [*items, *more])


def _keys(shape: FieldsShape) -> list[Any]:
    return [key for key, _ in shape.fields]


def _as_sequence(shape: Shape) -> tuple[type, list[Shape | None]]:
    if isinstance(shape, SequenceShape):
        return shape.kind, [shape.item]
    if isinstance(shape, FieldsShape) and shape.cls is tuple:
        return tuple, [part for _, part in shape.fields]
    raise Shapeless


def places_in(shape: Shape, route: Route = ()) -> Iterator[tuple[Route, Shape]]:
    yield route, shape
    if isinstance(shape, FieldsShape):
        for key, part in shape.fields:
            yield from places_in(part, (*route, key))
    elif isinstance(shape, SequenceShape) and shape.item is not None:
        yield from places_in(shape.item, (*route, EACH))


def step_into(value: Any, step: Any) -> Items:
    if step is EACH:
        return contents(value)
    return (value.fields[step] if isinstance(value, Record) else contents(value)[step],)


def values_at(value: Any, route: Route) -> Items:
    items: Items = (value,)
    for step in route:
        items = rebuilt(items, partial(step_into, step=step))
    return items


def any_value(shape: Shape, name: str, kept: Callable[[Route], Any], route: Route = ()) -> Any:
    """`kept` gives a number, a list or a list's length, where that is known not to change."""
    match shape:
        case ConstantShape(value):
            return value
        case NumberShape(kind, is_never_int):
            if (known := kept(route)) is not None:
                return known
            return Number(unknown_number(name, kind).term, kind, TRUE if is_never_int else FALSE)
        case FieldsShape(cls, fields):
            parts = {key: any_value(s, f"{name}.{key}", kept, (*route, key)) for key, s in fields}
            return tuple(parts.values()) if cls is tuple else Record(cls, parts, home=None)
    if isinstance(same := kept(route), Container):
        return same
    item = shape.item
    if item is None:
        return _unowned(shape.kind, ())
    length: Term = kept(route)
    if length is None:
        learn((length := fresh(f"len({name})", INT)) >= 0)
    items = each(positions(length), lambda _: (any_value(item, name, kept, (*route, EACH)),))
    return _unowned(shape.kind, items)


def _unowned(kind: type, items: Items) -> Any:
    return container(tuple, items) if kind is tuple else Container(list, items, home=None)
