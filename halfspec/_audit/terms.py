"""The words that every part of the audit uses, and how it reads and writes numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from random import Random
from reprlib import repr as brief
from textwrap import fill
from typing import Any, TypeAlias, TypeVar

from halfspec._core.stored import NUMBER, from_json
from halfspec._core.text import printable
from halfspec.spec.arithmetic import Rational
from halfspec.spec.vectors import Label

Point: TypeAlias = tuple[Any, ...]
"""Signed indices, or a row of rational numbers. Only its space knows which."""
Example: TypeAlias = tuple[Point, Label]
Member: TypeAlias = Callable[[Point], Label]
Weights: TypeAlias = Mapping[Example, int]
Masses: TypeAlias = Mapping[Example, float]
"""In proportion to each other. Whole numbers are kept exactly, and floats are rounded."""
Json: TypeAlias = dict[str, Any]

T = TypeVar("T")

REPLAYED = "the saved distribution"
"""The family of what `replay` runs."""


@dataclass(frozen=True)
class Turn:
    """One request for a member of a class."""

    number: int
    """It counts up, so that a class can step through its kinds of member."""
    rng: Random
    """The only randomness to use, so that a seed fixes the audit."""
    epsilon: float
    """A part of a member with less mass than this need not be learnt."""

    def pick(self, options: Sequence[T]) -> T:
        """Each of the options in turn."""
        return options[self.number % len(options)]


def read_whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {brief(value)}")


def read_number(name: str, value: object) -> Fraction:
    """A float counts as the decimal that it prints as."""
    with suppress(ValueError, ZeroDivisionError):
        if NUMBER.fullmatch(text := str(value)):
            return Fraction(text)
    raise ValueError(f"{name} must be a number such as 0.1 or 1/10, not {brief(value)}")


def linear_sum(terms: Iterable[tuple[Rational, str]]) -> str:
    """Factors and their names in words, such as "2 x1 - x3 + 1"."""
    words = ""
    for factor, name in terms:
        if factor:
            size = "" if abs(factor) == 1 and name else f"{abs(factor)} "
            words += f" {'+' if factor > 0 else '-'} {(size + name).strip()}"
    return ("-" + words[3:] if words.startswith(" -") else words[3:]) or "0"


def field_of(fields: Json, name: str, kind: type[T]) -> T:
    """One field of a saved file, as a `kind`."""
    if name not in fields:
        raise ValueError(f'"{name}" is missing')
    try:
        return from_json(fields[name], kind)
    except ValueError as error:
        raise ValueError(f'"{name}": {error}') from None


def is_label(y: Any) -> bool:
    is_number = type(y) is int or (isinstance(y, Real) and not isinstance(y, bool))
    return is_number and y in (1, -1)


def as_text(x: Point) -> str:
    return f"[{', '.join(map(str, x))}]"


def marked(answer: int, y: int) -> str:
    return f"{answer:+}" if answer == y else f"{answer:+} wrong"


def with_decimal(value: Fraction) -> str:
    return str(value) if value.denominator <= 20 else f"{value} (about {float(value):.4f})"


def wrap(words: str) -> str:
    """A paragraph of a report. What a learner said in it cannot steer the terminal."""
    margin = "    " if words.startswith(" ") else "  "
    text = printable(words)
    return fill(text, 96, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False)
