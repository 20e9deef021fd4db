"""The values that the executor holds, beside numbers, plain tuples, strings, functions and classes.

The items of a collection are a tuple of pieces. A piece is one item, or else a `Loop`, a `When` or
a `Shuffled`, each of which has items in turn. So a collection has the shape of the comprehension
that would build it, and it never changes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import partial, reduce
from types import MethodType, ModuleType, UnionType
from typing import Any, TypeAlias

import z3

from halfspec.oracles._symbolic.numbers import (
    Kind,
    Number,
    common_kind,
    is_nonzero,
    is_number,
    term_of,
)
from halfspec.oracles._symbolic.paths import abandon, current, decide, fresh_index, refuse
from halfspec.oracles._symbolic.solver import Term

Items: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Loop:
    """The body's items, at each index from 0 up to the length, which is never negative."""

    length: Term
    index: Term
    body: Items

    def has(self, position: Term) -> Term:
        return z3.And(position >= 0, position < self.length)

    def body_at(self, position: Term) -> Items:
        items: Items = substitute(self.body, (self.index, position))
        return items

    def renamed(self) -> "Loop":
        index = fresh_index()
        return Loop(self.length, index, self.body_at(index))


@dataclass(frozen=True, eq=False)
class When:
    """The body's items if the condition holds, and else none."""

    condition: Term
    body: Items


@dataclass(frozen=True, eq=False)
class Shuffled:
    """The body's items in an unknown order, where equal ones may or may not have been merged."""

    body: Items


@dataclass(frozen=True, eq=False)
class Container:
    """A tuple, list, range, set, dict or view. A set's items may repeat, and a dict's are pairs."""

    kind: type
    items: Items


@dataclass(eq=False)
class Stream:
    """An iterator. Its items are worked out when they are asked for, which they can be once."""

    produce: Callable[[], Items] | None
    stretch: object = field(default_factory=lambda: current().stretch)


@dataclass(eq=False)
class Record:
    """An instance of a class that is written in Python."""

    cls: type
    fields: dict[str, Any] = field(default_factory=dict)
    builder: object = None
    """The stretch of code that may set its fields, until its constructor returns."""


@dataclass(frozen=True, eq=False)
class Partial:
    """A function with its first arguments, such as a bound method."""

    function: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class RationalType:
    """The type of a number that is an int where the term holds, and else a Fraction."""

    is_int: Term


@dataclass(frozen=True)
class Opaque:
    """A value that can be passed around, and nothing else."""

    description: str


class Unmergeable(Exception):
    """No one value stands for both of these."""


def adopt(value: Any) -> Any:
    """A value from outside, such as a constant of a module, in the executor's form."""
    if type(value) is tuple:
        return tuple(map(adopt, value))
    if type(value) in (list, range, set, frozenset):
        return Container(type(value), tuple(map(adopt, value)))
    if type(value) is dict:
        return Container(dict, adopt(tuple(value.items())))
    if type(value) is partial:
        keywords = {name: adopt(argument) for name, argument in value.keywords.items()}
        return Partial(adopt(value.func), adopt(value.args), keywords)
    if type(value) is MethodType:
        return Partial(value.__func__, (adopt(value.__self__),))
    if is_number(value) or is_constant(value):
        return value
    if is_dataclass(value) and hasattr(value, "__dict__"):
        return Record(type(value), {name: adopt(part) for name, part in vars(value).items()})
    return Opaque(f"a value of type {type(value).__name__}")


def is_constant(value: Any) -> bool:
    """Whether it is a thing of Python's own that holds no unknown: a string or a function, say."""
    if value is None or type(value) in (str, ModuleType, UnionType) or isinstance(value, type):
        return True
    return callable(value) and hasattr(value, "__qualname__")


def describe(value: Any) -> str:
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, Container | Record):
        return f"a {(value.kind if isinstance(value, Container) else value.cls).__name__}"
    return "an iterator" if isinstance(value, Stream) else f"a {type(value).__name__}"


def is_plain(items: Items) -> bool:
    """Whether each piece is one item."""
    return not any(isinstance(piece, Loop | When | Shuffled) for piece in items)


def container(kind: type, items: Items) -> Any:
    return items if kind is tuple and is_plain(items) else Container(kind, items)


def kind_of_collection(value: Any) -> type | None:
    return tuple if type(value) is tuple else value.kind if isinstance(value, Container) else None


def contents(value: tuple[Any, ...] | Container) -> Items:
    return value.items if isinstance(value, Container) else value


def leaves(items: Items) -> Iterator[Any]:
    """Each item as it is written, with the indices of its loops left in."""
    for piece in items:
        yield from leaves(piece.body) if isinstance(piece, Loop | When | Shuffled) else (piece,)


def rebuilt(items: Items, change: Callable[[Any], Items]) -> Items:
    """The same loops around other items. `change` may only take an item apart or wrap it."""
    pieces: list[Any] = []
    for piece in items:
        if not isinstance(piece, Loop | When | Shuffled):
            pieces += change(piece)
        elif body := rebuilt(piece.body, change):
            pieces.append(replace(piece, body=body))
    return tuple(pieces)


def substitute(value: Any, *pairs: tuple[Term, Term]) -> Any:
    match value:
        case Number(term, kind):
            return Number(z3.substitute(term, *pairs), kind)
        case tuple():
            return tuple(substitute(part, *pairs) for part in value)
        case Loop(length, index, body):
            return Loop(z3.substitute(length, *pairs), index, substitute(body, *pairs))
        case When(condition, body):
            return When(z3.substitute(condition, *pairs), substitute(body, *pairs))
        case Shuffled(body):
            return Shuffled(substitute(body, *pairs))
        case Container(kind, items):
            return Container(kind, substitute(items, *pairs))
        case Record(cls, fields, builder=None):
            return Record(cls, {name: substitute(part, *pairs) for name, part in fields.items()})
        case Partial(function, arguments, keywords):
            named = {name: substitute(part, *pairs) for name, part in keywords.items()}
            return Partial(substitute(function, *pairs), substitute(arguments, *pairs), named)
        case RationalType(is_int):
            return RationalType(z3.substitute(is_int, *pairs))
        case Opaque():
            return value
    if not (is_number(value) or is_constant(value) or getattr(value, "is_outside_loops", False)):
        refuse(f"{describe(value)} among any number of items")
    return value


def either(condition: Term, a: Any, b: Any) -> Any:
    """`a if condition else b`, without branching."""
    if a is b or (type(a) is type(b) and type(a) in (str, int) and a == b):
        return a
    if is_number(a) and is_number(b) and (kind := common_kind((a, b))) is not None:
        if kind == Kind.BOOL:
            return Number(z3.If(condition, is_nonzero(a), is_nonzero(b)), kind)
        return Number(z3.If(condition, term_of(a, kind), term_of(b, kind)), kind)
    match a, b:
        case tuple(), tuple() if len(a) == len(b) and is_plain(a + b):
            return tuple(either(condition, s, t) for s, t in zip(a, b, strict=True))
        case Record(builder=None), Record(builder=None) if a.cls is b.cls:
            if a.fields.keys() == b.fields.keys():
                fields = {
                    name: either(condition, v, b.fields[name]) for name, v in a.fields.items()
                }
                return Record(a.cls, fields)
    raise Unmergeable


def merged(outcomes: Sequence[tuple[Term, Any]]) -> Any:
    """One value for the results of paths whose conditions cover all cases. The first true wins."""
    *others, (_, last) = outcomes
    return reduce(lambda rest, case: either(case[0], case[1], rest), reversed(others), last)


def chosen(outcomes: Sequence[tuple[Term, Any]]) -> Any:
    """The same, by branching if the values cannot be merged."""
    if not outcomes:
        abandon()
    try:
        return merged(outcomes)
    except Unmergeable:
        return next((v for condition, v in outcomes[:-1] if decide(condition)), outcomes[-1][1])
