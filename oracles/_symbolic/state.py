"""What a loop changes, made unknown, so that one turn can stand for them all.

The executor starts from the hope that little changes. Each time that a turn shows otherwise, it
notes that in the loop's plan, and the proof starts again. It also guesses plain facts, such as that
a length stays the same, and keeps those that every turn is proved to keep.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NoReturn

from halfspec.oracles._symbolic.changes import FREEZING, changing, freeze
from halfspec.oracles._symbolic.items import every
from halfspec.oracles._symbolic.numbers import compare
from halfspec.oracles._symbolic.paths import (
    Restart,
    current,
    decide,
    fresh,
    learn,
    refuse,
    soon_proves,
)
from halfspec.oracles._symbolic.scopes import Scope, Unusable
from halfspec.oracles._symbolic.shapes import (
    EACH,
    NumberShape,
    Route,
    SequenceShape,
    Shape,
    Shapeless,
    any_value,
    join,
    places_in,
    shape_of,
    values_at,
)
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.terms import BOOL, FALSE, TRUE, Term
from halfspec.oracles._symbolic.values import (
    LOST,
    Container,
    Kind,
    Loop,
    Mutable,
    Record,
    contents,
    describe,
    is_plain,
    kind_of_collection,
    leaves,
)

_SHARED = "that a loop may have given another name"
_SIGNS = ((operator.ge, 0), (operator.gt, 0))
_RANGES = ((operator.le, 1), (operator.ge, -1), (operator.ne, 0))


@dataclass
class Plan:
    """A slot is a variable, a field or a list's contents. Each is known by its route."""

    in_place: list[Route] = field(default_factory=list)
    """The older objects that turns change."""
    shapes: dict[Route, Shape] = field(default_factory=dict)
    optional: set[Route] = field(default_factory=set)
    """The slots that sometimes hold None."""
    shapeless: set[Route] = field(default_factory=set)
    moving: set[Route] = field(default_factory=set)
    """The fields that turns set."""
    owned: set[Route] = field(default_factory=set)
    """The slots whose list is both replaced and changed, and so must have no other name."""
    refuted: set[Any] = field(default_factory=set)
    """The guesses that a turn was not proved to keep."""


@dataclass(frozen=True)
class _Guess:
    key: Any
    route: Route
    test: Callable[[Any], Term]
    kept: Any = None
    """The number, the length or the list, if the guess is that it stays the same."""

    def of(self, value: Any) -> Term:
        return every(values_at(value, self.route), self.test)


@dataclass
class _Slot:
    route: Route
    owner: Scope | Record | Container
    guesses: list[_Guess] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ".".join(str(step) for step in self.route if step is not EACH)

    def get(self) -> Any:
        if isinstance(self.owner, Container):
            return Container(self.owner.kind, contents(self.owner), home=None)
        values = self.owner.names if isinstance(self.owner, Scope) else self.owner.fields
        return values[self.route[-1]]

    def set(self, value: Any) -> None:
        if isinstance(self.owner, Container):
            self.owner.pieces = value.pieces
        elif isinstance(self.owner, Scope):
            self.owner.set(self.route[-1], value)
        else:
            self.owner.fields[self.route[-1]] = value


class State:
    """On creation, it gives each slot an unknown value."""

    def __init__(self, plan: Plan, scope: Scope, carried: set[str]) -> None:
        self._plan, self._scope, self._carried = plan, scope, carried
        self._open = {route: self._object_at(route) for route in plan.in_place}
        self._open = {route: target for route, target in self._open.items() if target is not None}
        self.slots = [slot for slot in self._all_slots() if self._has_a_shape(slot)]
        for slot in self.slots:
            slot.guesses = self._true_guesses(slot)
        for slot in self.slots:
            self._give_up_names(slot)
        for target in self._open.values():
            changing(target)
        self._start = next(current().proof.clock)
        for slot in self.slots:
            slot.set(self._unknown(slot))
        records = (target for target in self._open.values() if isinstance(target, Record))
        self._fields = {record: dict(record.fields) for record in records}

    def guard(self, target: Any, position: Any) -> None:
        if not isinstance(target, Mutable) or target.born > self._start:
            return
        if position is FREEZING:
            refuse(f"a loop that keeps another name for {describe(target)}", "Keep a copy of it.")
        if target not in self._open.values():
            route = next((r for r, found in self._reachable() if found is target), None)
            if route is None or route in self._plan.in_place:
                refuse(f"a loop that changes or uses up {describe(target)} from outside it")
            self._plan.in_place.append(route)
            raise Restart

    def check(self) -> None:
        """After a turn, that the new values are among those that the unknown ones stood for."""
        self._check_fields()
        for slot in self.slots:
            self._widen(slot)
        for slot in self.slots:
            value = slot.get()
            is_owned = slot.route in self._plan.owned and isinstance(value, Container)
            freeze(value.pieces if is_owned else value, _SHARED)
        owned = [slot.get() for slot in self.slots if slot.route in self._plan.owned]
        for value in filter(None, owned):
            is_new = value.can_change and value.frozen is None and value.born > self._start
            if not is_new or owned.count(value) > 1:
                refuse("a loop that changes a list which may have another name", "Copy the list.")
        guesses = [(guess, slot.get()) for slot in self.slots for guess in slot.guesses]
        purpose = "a turn keeps a plain fact"
        refuted = {g.key for g, value in guesses if not soon_proves(g.of(value), purpose)}
        if refuted:
            self._plan.refuted |= refuted
            raise Restart
        for guess, value in guesses:
            learn(guess.of(value))

    def _check_fields(self) -> None:
        for route, record in self._open.items():
            if not isinstance(record, Record):
                continue
            before = self._fields[record]
            if record.fields.keys() != before.keys():
                refuse(f"a loop that gives {describe(record)} a new attribute", "Set it earlier.")
            changed = {(*route, key) for key in before if record.fields[key] is not before[key]}
            if moved := changed - self._plan.moving:
                self._plan.moving |= moved
                self._plan.in_place[:] = [
                    kept
                    for kept in self._plan.in_place
                    if not any(kept[: len(slot)] == slot for slot in moved)
                ]
                raise Restart

    def _all_slots(self) -> Iterator[_Slot]:
        yield from (_Slot((name,), self._scope) for name in sorted(self._carried))
        for route, target in self._open.items():
            if isinstance(target, Record):
                moving = (key for key in target.fields if (*route, key) in self._plan.moving)
                yield from (_Slot((*route, key), target) for key in moving)
            else:
                yield _Slot((*route, EACH), target)

    def _has_a_shape(self, slot: _Slot) -> bool:
        if isinstance(slot.get(), Unusable) or slot.get() is LOST:
            return False
        if slot.route not in self._plan.shapeless:
            self._widen(slot, is_first=slot.route not in self._plan.shapes)
            return True
        reason = "whose type changes from turn to turn, or is not made of numbers, lists and tuples"
        if not isinstance(slot.owner, Scope):
            refuse(f"a loop that changes {slot.name}, {reason}", "Use a list.")
        slot.set(Unusable(f"in a loop, {reason}"))
        return False

    def _widen(self, slot: _Slot, is_first: bool = False) -> None:
        plan, value = self._plan, slot.get()
        if value is LOST or (value is None and slot.route in plan.optional):
            return
        if value is None:
            plan.optional.add(slot.route)
            raise Restart
        with suppress(Shapeless):
            old = plan.shapes.get(slot.route)
            plan.shapes[slot.route] = join(old or shape_of(value), shape_of(value))
            if plan.shapes[slot.route] == old or (is_first and slot.route not in plan.optional):
                return
            raise Restart
        plan.shapeless.add(slot.route)
        raise Restart

    def _true_guesses(self, slot: _Slot) -> list[_Guess]:
        if slot.route in self._plan.optional:
            return []
        value, places = slot.get(), places_in(self._plan.shapes[slot.route])
        guesses = [guess for place in places for guess in _guesses(slot.route, value, *place)]
        open_ones = [guess for guess in guesses if guess.key not in self._plan.refuted]
        for same in [guess for guess in open_ones if isinstance(guess.kept, Container)]:
            open_ones = [
                g for g in open_ones if g is same or g.route[: len(same.route)] != same.route
            ]
        return [g for g in open_ones if soon_proves(g.of(value), "a plain fact holds at first")]

    def _give_up_names(self, slot: _Slot) -> None:
        """The unknown value may be this one, so no change to either may go unseen by the other."""
        value = slot.get()
        if slot.route in self._plan.owned and isinstance(value, Container):
            changing(value)
            freeze(value.pieces, _SHARED)
            value.is_retired = True
        else:
            freeze(value, _SHARED)

    def _unknown(self, slot: _Slot) -> Any:
        plan = self._plan
        is_optional = slot.route in plan.optional
        if is_optional and (slot.route not in plan.shapes or decide(fresh("is_none", BOOL))):
            return None
        kept = {guess.route: guess.kept for guess in slot.guesses if guess.kept is not None}
        value = any_value(plan.shapes[slot.route], slot.name, kept.get)
        for guess in slot.guesses:
            if guess.kept is None:
                learn(guess.of(value))
        if kind_of_collection(value) is not list:
            return value

        def thaw() -> NoReturn:
            plan.owned.add(slot.route)
            raise Restart

        if slot.route in plan.owned:
            return Container(list, value.pieces)
        return Container(list, value.pieces, frozen=_SHARED, thaw=thaw)

    def _reachable(self) -> Iterator[tuple[Route, Any]]:
        """The objects that can be named without a slot that the loop sets, nearest first."""
        scopes, scope = [], self._scope
        while scope is not None:
            scopes.append(scope)
            scope = scope.parent  # type: ignore[assignment]
        variables = {name: v for scope in reversed(scopes) for name, v in scope.names.items()}
        waiting = [((name,), v) for name, v in variables.items() if name not in self._carried]
        for route, value in waiting:
            if isinstance(value, Record | Container):
                yield route, value
            if len(route) < 5 and (*route, EACH) not in self._plan.shapes:
                inner = (((*route, step), part) for step, part in _steps_from(value))
                waiting += [entry for entry in inner if entry[0] not in self._plan.moving]

    def _object_at(self, route: Route) -> Any:
        return next((value for found, value in self._reachable() if found == route), None)


def _steps_from(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Record):
        return list(value.fields.items())
    items = value.pieces if isinstance(value, Container) else value
    is_listed = kind_of_collection(value) in (list, tuple) and is_plain(items)
    return list(enumerate(items)) if is_listed else []


def _guesses(slot: Route, value: Any, route: Route, shape: Shape) -> Iterator[_Guess]:
    def bound(relation: Any, end: Any, kept: Any = None) -> _Guess:
        key = (slot, route, relation, end if kept is None else "the same")
        return _Guess(key, route, lambda number: compare(relation, number, end), kept)

    example = next(leaves(values_at(value, route)), None)
    if isinstance(shape, NumberShape) and shape.kind != Kind.BOOL:
        ranges = _RANGES[: 3 if shape.kind == Kind.INT else 1] if EACH in route else ()
        yield from (bound(relation, end) for relation, end in (*_SIGNS, *ranges))
        if (
            route
            and EACH not in route
            and shape_of(example) == shape == NumberShape(Kind.INT, False)
        ):
            yield bound(operator.eq, example, example)
    elif isinstance(shape, SequenceShape) and example is not None:
        items = contents(example)
        if all(not isinstance(piece, Loop) or len(piece.body) == 1 for piece in items):
            length = size(items)
            key = (slot, route, "the same length")
            yield _Guess(key, route, lambda inner: size(contents(inner)) == length, length)
        if route and EACH not in route and isinstance(example, Container):
            key = (slot, route, "the same object")
            yield _Guess(key, route, lambda inner: TRUE if inner is example else FALSE, example)
