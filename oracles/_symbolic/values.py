"""The values that the executor holds, beside plain tuples, strings, functions and classes.

The items of a collection are a tuple of pieces. A piece is one item, or else a `Loop`, a `When` or
a `Shuffled`, each of which has items in turn. So a collection has the shape of the comprehension
that would build it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import z3

from halfspec.oracles._symbolic.paths import (
    Path,
    Stuck,
    abandon,
    current,
    decide,
    fresh_index,
    refuse,
)
from halfspec.oracles._symbolic.terms import FALSE, TRUE, Term, choice

Items: TypeAlias = tuple[Any, ...]


class Kind(IntEnum):
    """The Python type of a number. Arithmetic gives the later of its operands' kinds."""

    BOOL = 0
    INT = 1
    RATIONAL = 2
    """An int or a Fraction."""
    FRACTION = 3
    REAL = 4
    """An int, a Fraction or one of spec's real numbers."""


@dataclass(frozen=True, eq=False)
class Number:
    term: Term
    kind: Kind
    is_no_int: Term = field(default_factory=lambda: FALSE)
    """Where this holds, it is not an int, and so dividing by it gives no float."""

    def __bool__(self) -> bool:
        raise TypeError("an unknown number has no truth value")


KINDS = {bool: Kind.BOOL, int: Kind.INT, Fraction: Kind.FRACTION}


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


@dataclass(eq=False, kw_only=True)
class Mutable:
    """An object with an identity. Only the path that made it may change it, as `changes` says."""

    home: Path | None = field(default_factory=current)
    """None for a copy, or for something from outside."""
    born: int = field(default_factory=lambda: next(current().proof.clock))
    frozen: str | None = None
    """Why it may not change."""
    thaw: Callable[[], None] | None = None
    """What to do, in place of a refusal, if it is frozen and changes."""
    is_retired: bool = False
    """Whether a loop has taken it over, so that it may not even be read."""

    @property
    def is_alive(self) -> bool:
        return self.home is not None and self.home in current().ancestry()

    @property
    def can_change(self) -> bool:
        return self.is_alive and (self.frozen is None or self.thaw is not None)


@dataclass(eq=False)
class Container(Mutable):
    """A tuple, list, range, set, dict or view. A set's items may repeat, and a dict's are pairs."""

    kind: type
    pieces: Items
    """Read them by `contents`."""
    owns_its_lists: bool = False
    """Whether it is a dict whose values are distinct lists, to which nothing else refers."""


@dataclass(eq=False)
class Record(Mutable):
    """An instance of a class that is written in Python."""

    cls: type
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Stream(Mutable):
    """An iterator. Its items are worked out when they are asked for, which they can be once."""

    produce: Callable[[], Items] | None
    is_view: bool = False
    """Whether it only stands for something that can be iterated."""
    keeps_step: bool = False
    """Whether it passes each item on as it reads it, and in its own position."""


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


LOST = Opaque("the result of code that was refused")


class Unmergeable(Exception):
    """No one value stands for both of these."""


class Extent(Enum):
    WHOLE = "all of it"
    LENGTH = "its length"
    IN_STEP = "each item, just before the turn that it is for"


class Reading(NamedTuple):
    target: Any
    """An object, or a scope and a variable's name."""
    extent: Any
    """An `Extent`, or the position of one item."""


def note_reading(target: Any, extent: Any = Extent.WHOLE) -> None:
    if isinstance(target, Mutable) and target.is_retired:
        refuse("a second name for a list that a loop both rebuilds and changes", "Copy the list.")
    for reader in current().mode.readers:
        reader.append(Reading(target, extent))


def contents(value: tuple[Any, ...] | Container, extent: Any = Extent.WHOLE) -> Items:
    if not isinstance(value, Container):
        return value
    note_reading(value, extent)
    value.owns_its_lists = False
    return value.pieces


def describe(value: Any) -> str:
    """For a refusal. There is none where the value comes from an earlier one."""
    if value is LOST:
        raise Stuck
    if isinstance(value, Opaque):
        return value.description
    if is_number(value):
        return "a number"
    if isinstance(value, Container | Record):
        return f"a {(value.kind if isinstance(value, Container) else value.cls).__name__}"
    if isinstance(value, Stream):
        return "an iterator"
    if hasattr(value, "__qualname__"):
        module = getattr(value, "__module__", None)
        return f"{module}.{value.__qualname__}".removeprefix("builtins.").removeprefix("None.")
    return "None" if value is None else f"a {type(value).__name__.lower()}"


def is_number(value: object) -> bool:
    return isinstance(value, Number) or type(value) in KINDS


def kind_of(value: Any) -> Kind:
    if not is_number(value):
        refuse(f"arithmetic on {describe(value)}")
    return value.kind if isinstance(value, Number) else KINDS[type(value)]


def common_kind(kinds: set[Kind]) -> Kind | None:
    """A kind that covers all of these, if there is one."""
    if len(kinds) == 1:
        return min(kinds)
    return None if Kind.BOOL in kinds else Kind.REAL if Kind.REAL in kinds else Kind.RATIONAL


def term_of(value: Any, least: Kind = Kind.INT) -> Term:
    """The number as a term, of the sort that arithmetic with the kind `least` needs."""
    kind = kind_of(value)
    is_whole = max(kind, least) <= Kind.INT
    if not isinstance(value, Number):
        current().proof.constants[Fraction(value)] = None
        return z3.IntVal(int(value)) if is_whole else z3.RealVal(str(Fraction(value)))
    term = z3.If(value.term, 1, 0) if kind == Kind.BOOL else value.term
    return z3.ToReal(term) if kind <= Kind.INT and not is_whole else term


def is_no_int(value: Any) -> Term:
    if kind_of(value) == Kind.FRACTION:
        return TRUE
    return value.is_no_int if isinstance(value, Number) else FALSE


def is_plain(items: Items) -> bool:
    """Whether each piece is one item."""
    return not any(isinstance(piece, Loop | When | Shuffled) for piece in items)


def container(kind: type, items: Items) -> Any:
    if kind is tuple and is_plain(items):
        return items
    can_change = kind not in (tuple, range, frozenset)
    return Container(kind, items, home=current() if can_change else None)


def kind_of_collection(value: Any) -> type | None:
    return tuple if type(value) is tuple else value.kind if isinstance(value, Container) else None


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
    """The value at another index of a loop that has ended. What is older than it stays itself."""
    if isinstance(value, Mutable) and value.is_alive:
        return value
    match value:
        case Number(term, kind, no_int):
            is_fixed = no_int.eq(TRUE) or no_int.eq(FALSE)
            condition = no_int if is_fixed else z3.substitute(no_int, *pairs)
            return Number(z3.substitute(term, *pairs), kind, condition)
        case tuple():
            return tuple(substitute(part, *pairs) for part in value)
        case Loop(length, index, body):
            return Loop(z3.substitute(length, *pairs), index, substitute(body, *pairs))
        case When(condition, body):
            return When(z3.substitute(condition, *pairs), substitute(body, *pairs))
        case Shuffled(body):
            return Shuffled(substitute(body, *pairs))
        case Container(kind, pieces):
            return replace(value, pieces=substitute(pieces, *pairs), home=None)
        case Record(_, fields):
            changed = {name: substitute(part, *pairs) for name, part in fields.items()}
            return replace(value, fields=changed, home=None)
        case Partial(function, arguments, keywords):
            named = {name: substitute(part, *pairs) for name, part in keywords.items()}
            return Partial(substitute(function, *pairs), substitute(arguments, *pairs), named)
        case RationalType(is_int):
            return RationalType(z3.substitute(is_int, *pairs))
        case Mutable() if isinstance(value, Stream) or (value.home and value.home.indices):
            refuse(f"{describe(value)} among any number of items")
    return value


def either(condition: Term, a: Any, b: Any) -> Any:
    """`a if condition else b`, without branching."""
    if a is b or (type(a) is type(b) and type(a) in (str, int) and a == b):
        return a
    if a is LOST or b is LOST:
        return LOST
    if is_number(a) and is_number(b):
        kind = common_kind({kind_of(a), kind_of(b)})
        if kind == Kind.BOOL:
            x, y = (v.term if isinstance(v, Number) else z3.BoolVal(v) for v in (a, b))
            return Number(choice(condition, x, y), kind)
        if kind is not None:
            term = choice(condition, term_of(a, kind), term_of(b, kind))
            return Number(term, kind, choice(condition, is_no_int(a), is_no_int(b)))
    match a, b:
        case tuple(), tuple() if len(a) == len(b) and is_plain(a + b):
            return tuple(either(condition, s, t) for s, t in zip(a, b, strict=True))
        case Record(), Record() if a.cls is b.cls and a.fields.keys() == b.fields.keys():
            if not (a.can_change or b.can_change):
                fields = {key: either(condition, v, b.fields[key]) for key, v in a.fields.items()}
                return Record(a.cls, fields, home=None)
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


def snapshot(value: Any, depth: int = 3) -> Any:
    """The numbers in it as they are now, without the parts that are not compared."""
    if is_number(value) or value is None:
        return value
    kind = kind_of_collection(value)
    if depth and kind in (tuple, list):
        items = value if type(value) is tuple else value.pieces
        return Container(kind, rebuilt(items, lambda v: (snapshot(v, depth - 1),)), home=None)
    if depth and isinstance(value, Record):
        fields = {name: snapshot(part, depth - 1) for name, part in value.fields.items()}
        return Record(value.cls, fields, home=None)
    return Opaque("a value that was not kept")
