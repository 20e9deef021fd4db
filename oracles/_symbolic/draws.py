"""Numbers for the unknowns, on which Python can run: seeded ones, and those of a model."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3

from halfspec.oracles._symbolic.evaluation import Undefined
from halfspec.oracles._symbolic.inputs import Pick
from halfspec.oracles._symbolic.models import plain_value, value_in
from halfspec.oracles._symbolic.numbers import sort_of
from halfspec.oracles._symbolic.terms import INT
from halfspec.oracles._symbolic.values import Kind

Style: TypeAlias = Literal["tiny", "beside", "huge"]
Table: TypeAlias = dict[tuple[Kind, str, tuple[int, ...]], Any]
_LONGEST = 200
"""A drawn length or exponent is at most this far from its bound."""
_HAIR = Fraction(1, 10**9)


@dataclass
class Picks:
    """Values for the unknowns: those `given`, or else `pick`'s, or else the nearest to 0."""

    pick: Pick | None = None
    given: Table = field(default_factory=dict)
    table: Table = field(default_factory=dict, init=False)
    """Those that have been asked for."""

    def __call__(self, kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        key = (kind, name, at)
        if key in self.given:
            return self.table.setdefault(key, self.given[key])
        if key not in self.table:
            value = self.pick(kind, name, at, least, most) if self.pick else 0
            self.table[key] = _fitted(kind, value, least, most)
        return self.table[key]


def _fitted(kind: Kind, value: Any, least: Any, most: Any) -> Any:
    if kind == Kind.BOOL:
        return bool(value)
    if least is not None and value < least:
        value = math.ceil(least) if kind == Kind.INT else least
    if most is not None and value > most:
        value = math.floor(most) if kind == Kind.INT else most
    return int(value) if kind == Kind.INT else Fraction(value)


def at_random(
    rng: random.Random,
    style: Style = "tiny",
    constants: Sequence[Fraction] = (),
    sizes: Collection[str] = (),
) -> Pick:
    """Half of the values are in this style, and the rest are tiny. Sizes are never huge."""

    def pick(kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        if kind == Kind.BOOL:
            return rng.random() < 1 / 2
        if style == "tiny" or rng.random() < 1 / 2:
            return _tiny(rng, kind, least, most)
        if style == "beside" and constants:
            value = rng.choice(beside(rng.choice(constants), kind)) * rng.choice([1, 1, -1])
        else:
            value = _huge(rng, kind, least, most)
        is_outside = (least is not None and value < least) or (most is not None and value > most)
        is_costly = name in sizes and (kind != Kind.INT or abs(value - (least or 0)) > _LONGEST)
        return _tiny(rng, kind, least, most, reach=8) if is_outside or is_costly else value

    return pick


def beside(constant: Fraction, kind: Kind) -> list[Any]:
    if kind == Kind.INT:
        return [math.floor(constant) + step for step in (0, -1, 1)]
    return [constant + step for step in (0, -_HAIR, _HAIR)]


def _tiny(rng: random.Random, kind: Kind, least: Any, most: Any, reach: int = 3) -> Any:
    low = least if least is not None else -reach if most is None else min(-reach, most - reach)
    high = most if most is not None else max(reach, low + reach)
    if high - low > 4 * reach:
        low, high = rng.choice([(low, low + reach), (max(low, -reach), min(high, reach))])
    if kind == Kind.INT:
        return rng.randint(math.ceil(low), max(math.ceil(low), math.floor(high)))
    return low + (high - low) * Fraction(rng.randint(0, 12), 12)


def _huge(rng: random.Random, kind: Kind, least: Any, most: Any) -> Any:
    """Far from a bound, or very near it."""
    distance: Any = rng.randint(1, 10 ** rng.choice([3, 9, 19, 40]))
    if kind != Kind.INT:
        distance = Fraction(distance, rng.randint(1, 9)) ** rng.choice([1, -1])
    ends = [(end, sign) for end, sign in ((least, 1), (most, -1)) if end is not None]
    end, sign = rng.choice(ends or [(0, 1), (0, -1)])
    return end + sign * distance


def from_model(model: z3.ModelRef) -> Pick:
    tables: dict[Any, Any] = {}

    def pick(kind: Kind, name: str, at: tuple[int, ...], least: Any, most: Any) -> Any:
        key = (kind, name, len(at))
        if key not in tables:
            symbol = f"{name}#{kind.name.lower()}{len(at)}"
            function = z3.Function(symbol, *[INT] * len(at), sort_of(kind))
            tables[key] = function, *_tabulated(model, function)
        function, listed, otherwise = tables[key]
        if at in listed or otherwise is not None:
            return listed.get(at, otherwise)
        try:
            return value_in(model, function(*map(z3.IntVal, at)))
        except Undefined:
            return 0

    return pick


def _tabulated(model: z3.ModelRef, function: Any) -> tuple[dict[Any, Any], Any]:
    """A function's listed values and its value elsewhere, since a list may have a million items."""
    if not function.arity():
        return {}, None
    if not any(function.eq(known) for known in model.decls()):
        return {}, 0
    try:
        *entries, otherwise = model[function].as_list()
        listed = {tuple(map(plain_value, entry[:-1])): plain_value(entry[-1]) for entry in entries}
        is_a_formula = z3.is_app(otherwise) and otherwise.num_args()
        return listed, None if is_a_formula else plain_value(otherwise)
    except (Undefined, AttributeError):
        return {}, None
