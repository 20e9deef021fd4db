"""The inputs that a proof speaks of, and its assumptions.

They are built by an ordinary function, from the unknowns that it asks `some` for. The executor runs
that function on symbols, and Python runs it on numbers.
"""

import ast
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from halfspec.oracles._symbolic.changes import ASSUMPTION
from halfspec.oracles._symbolic.interpreter import MEANINGS, means, truth
from halfspec.oracles._symbolic.numbers import compare, sort_of, whole
from halfspec.oracles._symbolic.paths import current, learn, refuse, soon_proves
from halfspec.oracles._symbolic.terms import INT, Term, all_of, node_of, written
from halfspec.oracles._symbolic.values import (
    LOST,
    Kind,
    Number,
    Record,
    note_reading,
    term_of,
)
from halfspec.spec.arithmetic import Rational
from halfspec.spec.quantifiers import assume

Pick: TypeAlias = Callable[[Kind, str, tuple[int, ...], Any, Any], Any]
"""It gives an unknown's value, from its kind, name, indices and bounds."""
_NOUNS = {Kind.INT: "an integer", Kind.FRACTION: "a fraction", Kind.BOOL: "True or False"}


@dataclass(frozen=True)
class Some:
    """The unknowns of a proof. One name with the same indices always gives the same value."""

    _pick: Pick

    def integer(
        self, name: str, *at: int, least: int | None = None, most: int | None = None
    ) -> int:
        """Any whole number within these bounds."""
        return int(self._within(Kind.INT, name, at, least, most))

    def fraction(
        self, name: str, *at: int, least: Rational | None = None, most: Rational | None = None
    ) -> Fraction:
        """Any rational number within these bounds."""
        return Fraction(self._within(Kind.FRACTION, name, at, least, most))

    def boolean(self, name: str, *at: int) -> bool:
        """True or False."""
        return bool(self._within(Kind.BOOL, name, at, None, None))

    def assume(self, condition: bool) -> None:
        """Leave out the inputs for which this is false."""
        assume(condition)

    def _within(self, kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        value = self._pick(kind, name, at, least, most)
        assume((least is None or least <= value) and (most is None or value <= most))
        return value


@dataclass(frozen=True)
class Unknown:
    kind: Kind
    name: str
    term: Term
    """As it was first asked for."""
    given: Term
    """The condition for that, such as that its index is in range."""


def symbolic(is_described: bool, lowered: str | None = None) -> Record:
    """`some` for the executor. For an induction hypothesis, one integer is lowered by 1.

    Inputs that come from annotations are described by those, and not unknown by unknown.
    """
    return Record(
        Some, {"described": "yes" if is_described else None, "lowered": lowered}, home=None
    )


LOWERED = "the induction's variable, which is noted as if it were read"


def _unknown(kind: Kind) -> Callable[..., Any]:
    def ask(some: Record, name: str, *at: Any, least: Any = None, most: Any = None) -> Number:
        if "lowered" not in some.fields or type(name) is not str or {"!", "#"} & set(name):
            refuse("this name for an unknown", "Use a plain string, without ! or #.")
        path, symbol = current(), f"{name}#{kind.name.lower()}{len(at)}"
        term = z3.Function(symbol, *[INT] * len(at), sort_of(kind))(*map(whole, at))
        given = all_of(inner.given for inner in path.ancestry())
        path.proof.unknowns.setdefault(symbol, Unknown(kind, name, term, given))
        if kind == Kind.INT and not at and name == some.fields["lowered"]:
            if type(least) is not int:
                refuse(f"an induction on {name}, which has no fixed least value", "Give it one.")
            if path.mode.is_certain:
                note_reading(LOWERED, path)
            term -= 1
        value = Number(term, kind)
        sides = [(operator.ge, "≥", least), (operator.le, "≤", most)]
        sides = [side for side in sides if side[2] is not None]
        if some.fields["described"] and path.mode.assume is None:
            bounds = " and ".join(f"{sign} {_text(term_of(end))}" for _, sign, end in sides)
            _check_lazy_bounds(term, symbol, bounds, least, most)
            indices = "".join(f"[{i}]" if type(i) is int else "[·]" for i in at)
            path.proof.quantifiers[f"{name}{indices}: {_NOUNS[kind]} {bounds}".strip()] = None
        (path.mode.assume or learn)(all_of(compare(r, value, end) for r, _, end in sides))
        return value

    return ask


def _check_lazy_bounds(term: Term, symbol: str, bounds: str, least: Any, most: Any) -> None:
    """An iterator may never ask for its unknown, so the bounds there must rule nothing else out."""
    path = current()
    is_fixed = not isinstance(least, Number) and not isinstance(most, Number)
    is_certain = path.mode.is_certain or not bounds
    seen = path.proof.bounds.setdefault(symbol, set())
    seen.add((bounds if is_fixed else f"{_text(term)} {bounds}", is_certain))
    is_uniform = len(dict(seen)) == 1 or all(was_certain for _, was_certain in seen)
    has_two_ends = not is_certain and least is not None and most is not None
    if not is_uniform or (
        has_two_ends and not soon_proves(compare(operator.le, least, most), "the bounds are met")
    ):
        refuse("these bounds on an unknown inside an iterator", "Ask for it in a list.")


def _text(term: Term) -> str:
    return written(node_of(term))


def _take_as_given(condition: Any, is_described: bool, is_about_unknowns: bool) -> None:
    path, syntax = current(), current().proof.last_call
    holds = truth(condition)
    if path.mode.assume is not None:
        path.mode.assume(holds)
        return
    if not path.mode.is_certain and is_described:
        refuse("an assumption inside an iterator", "Put all(...) inside the assumption.")
    note_reading(ASSUMPTION)
    learn(holds)
    if is_described and condition is not LOST:
        text = ast.unparse(syntax.args[0] if len(syntax.args) == 1 else syntax)
        if is_about_unknowns and all("#" in symbol for symbol in node_of(holds).symbols):
            text = _text(holds)
        elif len(path.proof.calls) > 1:
            text += f", in {path.proof.place.function}"
        path.proof.quantifiers[f"assuming {text}"] = None


@means(assume)
def _assume(condition: Any) -> bool:
    _take_as_given(condition, is_described=True, is_about_unknowns=False)
    return True


@means(Some.assume)
def _assume_of_unknowns(some: Record, condition: Any) -> None:
    _take_as_given(condition, bool(some.fields.get("described")), is_about_unknowns=True)


def _any_boolean(some: Record, name: str, *at: Any) -> Any:
    return _unknown(Kind.BOOL)(some, name, *at)


MEANINGS.update(
    {
        Some.integer: _unknown(Kind.INT),
        Some.fraction: _unknown(Kind.FRACTION),
        Some.boolean: _any_boolean,
    }
)


def learn_of_hypothesis() -> None:
    """Its `assume` is like ours. No code can call that unless it has been imported."""
    if hypothesis := sys.modules.get("hypothesis"):
        MEANINGS[hypothesis.assume] = _assume
