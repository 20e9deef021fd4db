"""When an object may change.

Each path is run from the start, so an object that one path makes and changes behaves as in Python,
under all of its names. But some code is run once to stand for many runs, or sooner than Python
would run it. That code may not change older objects, and what it read may not change under it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.paths import current, in_mode, refuse
from halfspec.oracles._symbolic.terms import Term
from halfspec.oracles._symbolic.values import (
    Container,
    Extent,
    Items,
    Loop,
    Mutable,
    Partial,
    Reading,
    Record,
    Shuffled,
    When,
    describe,
    note_reading,
    rebuilt,
)

EVERYTHING = "whatever the turns of a loop read"
ASSUMPTION = "an assumption, which is noted as if it were read"
FREEZING = "the position that guards are given when an object is frozen"
_ADDITIONS: dict[str, Callable[[Items, Items], Items]] = {
    "append": lambda items, more: items + more,
    "add": lambda items, more: items + dicts.hashed(more),
    "put": lambda pairs, more: dicts.from_pairs(pairs + more),
    "append at a key": dicts.with_appended,
    "add at a key": dicts.with_added,
}


@dataclass
class Turn:
    """One turn of a loop, on the supposition that no turn reads what another changes."""

    give_up: Callable[[], NoReturn]
    """To be called if the supposition fails."""
    position: Term | None
    effects: list[Any] = field(default_factory=list)
    """Pieces, each a triple of what is added to, how, and what is added."""
    written: dict[Container, Any] = field(default_factory=dict)
    """The new item at the turn's own position, in each older list."""


@contextmanager
def guarded(guard: Callable[[Any, Any], None]) -> Iterator[None]:
    """`guard` is asked before each change, with the position if only one item changes."""
    guards = current().guards
    guards.append(guard)
    try:
        yield
    finally:
        guards.pop()


def ask_guards(target: Any, position: Any = None) -> None:
    for guard in reversed(current().guards):
        guard(target, position)


def changing(target: Mutable, position: Any = None) -> None:
    """Refuse, unless the object may change here."""
    if target.is_retired:
        note_reading(target)
    if not target.is_alive:
        refuse(
            f"a change to {describe(target)} that is a constant, a default, an item of a list of "
            "any length, or the result of a conditional expression",
            "Change a copy of it, or build a new one.",
        )
    if target.frozen is not None:
        if target.thaw is not None:
            target.thaw()
        refuse(f"a change to {describe(target)} {target.frozen}", "Change a copy of it.")
    ask_guards(target, position)
    for path in current().ancestry():
        if path is target.home:
            break
        if path.turn is not None:
            path.turn.give_up()
    if target.home is not current():
        refuse(
            f"a change to {describe(target)} in the middle of a condition or a comprehension",
            "Make it a statement of its own.",
        )


def turn_outside(target: Mutable) -> Turn | None:
    """The turn that is running, if the object is older and could change but for that."""
    path = current()
    if path.turn is None or target.home is path or not target.is_alive or target.frozen:
        return None
    ask_guards(target)
    turn: Turn = path.turn
    return turn


def add_to(target: Container, how: str, entries: Items) -> None:
    """In a turn of a loop, this is put off until what all the turns add is known."""
    if turn := turn_outside(target):
        turn.effects += rebuilt(entries, lambda entry: ((target, how, entry),))
        return
    changing(target)
    if how == "append at a key" and not target.owns_its_lists:
        refuse("a change to a list in a dict that has been read")
    target.owns_its_lists = how == "append at a key"
    target.pieces = _ADDITIONS[how](target.pieces, entries)


@contextmanager
def ahead_of_time() -> Iterator[None]:
    """For code that Python runs only when an iterator is asked, if it ever is."""
    start = next(current().proof.clock)

    def guard(target: Any, position: Any) -> None:
        if isinstance(target, Mutable) and target.born < start and position is not FREEZING:
            refuse(f"an iterator that changes or uses up {describe(target)}", "Use a for loop.")

    with guarded(guard), in_mode(is_certain=False, is_watched=False):
        yield


@contextmanager
def watching() -> Iterator[list[Reading]]:
    """All that is read inside the block."""
    readings: list[Reading] = []
    with in_mode(readers=(*current().mode.readers, readings)):
        yield readings


def extents_read(readings: Sequence[Reading], target: Any) -> list[Any]:
    return [extent for read, extent in readings if read is EVERYTHING or _is_same(read, target)]


def is_in_step(extents: Sequence[Any]) -> bool:
    return all(extent is Extent.IN_STEP or extent is Extent.LENGTH for extent in extents)


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) is tuple and a == b)


@contextmanager
def locked(readings: Sequence[Reading], done: int = -1) -> Iterator[None]:
    """An iterator read these ahead of time. Only items that it has passed may change."""

    def guard(target: Any, position: Any) -> None:
        extents = [] if position is FREEZING else extents_read(readings, target)
        is_passed = type(position) is int and 0 <= position <= done
        if extents and not (is_passed and is_in_step(extents)):
            what = describe(target) if isinstance(target, Mutable) else target[1]
            refuse(f"a change to {what} while an iterator reads it", "Loop over a copy, in a list.")

    with guarded(guard):
        yield


def objects_in(value: Any) -> Iterator[Mutable]:
    """Those that can be reached from the value, once for each way, but for ways round a cycle."""

    def reach(part: Any, above: tuple[Mutable, ...]) -> Iterator[Mutable]:
        if isinstance(part, Mutable):
            if part in above:
                return
            yield part
            above += (part,)
        for inner in parts_of(part):
            yield from reach(inner, above)

    return reach(value, ())


def parts_of(value: Any) -> Items:
    match value:
        case tuple():
            return value
        case Container():
            return value.pieces
        case Record():
            return tuple(value.fields.values())
        case Loop() | When() | Shuffled():
            return value.body
        case Partial():
            return (value.function, *value.arguments, *value.keywords.values())
    return ()


def freeze(value: Any, reason: str, since: int = 0) -> None:
    """From now on, refuse changes to all that the value holds, if it was born since then."""
    for target in objects_in(value):
        if not isinstance(target, Container | Record):
            refuse(f"{describe(target)} {reason}")
        if target.can_change and target.born >= since:
            for guard in (guard for path in current().ancestry() for guard in path.guards):
                guard(target, FREEZING)
            target.frozen, target.thaw = reason, None
