"""The inputs that a proof speaks of.

They are built by an ordinary function, from the unknowns that it asks `some` for. The executor runs
that function on symbols, and Python runs it on numbers to find or confirm a counterexample.
"""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from halfspec.oracles._symbolic.interpreter import MEANINGS, truth
from halfspec.oracles._symbolic.numbers import Kind, Number, compare, sort_of, whole
from halfspec.oracles._symbolic.paths import current, decide, learn, refuse
from halfspec.oracles._symbolic.solver import Term, all_of
from halfspec.oracles._symbolic.values import Record
from halfspec.spec.arithmetic import Rational
from halfspec.spec.quantifiers import Excluded as Excluded
from halfspec.spec.quantifiers import assume

_Pick: TypeAlias = Callable[[Kind, str, tuple[int, ...], Any, Any], Any]


@dataclass(frozen=True)
class Some:
    """The unknowns of a proof. One name with the same indices always gives the same value."""

    _pick: _Pick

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
        if not condition:
            raise Excluded

    def _within(self, kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        value = self._pick(kind, name, at, least, most)
        self.assume((least is None or least <= value) and (most is None or value <= most))
        return value


def _symbol(kind: Kind, name: str, at: list[Term]) -> Term:
    return z3.Function(name, *[z3.IntSort()] * len(at), sort_of(kind))(*at)


def _remembering(pick: _Pick) -> Some:
    picked: dict[Any, Any] = {}

    def once(kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        if (kind, name, at) not in picked:
            picked[kind, name, at] = pick(kind, name, at, least, most)
        return picked[kind, name, at]

    return Some(once)


def from_model(model: z3.ModelRef) -> Some:
    """The model's values. It may have overlooked the bounds at some indices, so they are kept."""

    def pick(kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        term = model.eval(_symbol(kind, name, list(map(z3.IntVal, at))), model_completion=True)
        if kind == Kind.BOOL:
            return z3.is_true(term)
        value = Fraction((term.approx(9) if z3.is_algebraic_value(term) else term).as_string())
        value = value if least is None else max(least, value)
        return value if most is None else min(most, value)

    return _remembering(pick)


def small_at_random(rng: random.Random) -> Some:
    def pick(kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        if kind == Kind.BOOL:
            return rng.random() < 1 / 2
        low = least if least is not None else -3 if most is None else most - 3
        high = most if most is not None else 3 if least is None else least + 3
        if kind == Kind.INT:
            return rng.randint(low, max(low, high))
        return low + (high - low) * Fraction(rng.randint(0, 12), 12)

    return _remembering(pick)


def symbolic(lowered: str | None = None) -> Record:
    """`some` for the executor. For an induction hypothesis, one integer is lowered by 1."""
    return Record(Some, {"lowered": lowered})


def _assume(some: Record, condition: Term) -> None:
    if some.fields["lowered"] is None:
        learn(condition)
    elif current().indices:
        refuse("an induction over inputs that have bounds at every index")
    elif not decide(condition):
        raise Excluded


def _unknown(kind: Kind) -> Callable[..., Number]:
    def ask(some: Record, name: str, *at: Any, least: Any = None, most: Any = None) -> Number:
        if type(name) is not str or "!" in name:
            refuse("this name for an unknown")
        value = Number(_symbol(kind, name, list(map(whole, at))), kind)
        if kind == Kind.INT and not at:
            current().proof.integers[name] = value.term
            if name == some.fields["lowered"]:
                if type(least) is not int:
                    refuse(f"an induction on {name}, which has no fixed least value")
                value = Number(value.term - 1, kind)
        bounds = ((least, operator.ge), (most, operator.le))
        _assume(some, all_of(compare(side, value, end) for end, side in bounds if end is not None))
        return value

    return ask


def _assume_of_inputs(some: Record, condition: Any) -> None:
    _assume(some, truth(condition))


MEANINGS.update(
    {
        Some.integer: _unknown(Kind.INT),
        Some.fraction: _unknown(Kind.FRACTION),
        Some.boolean: _unknown(Kind.BOOL),
        assume: lambda condition: learn(truth(condition)),
        Some.assume: _assume_of_inputs,
    }
)
