"""Numbers as people type them, read exactly."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import gcd
from operator import mul
from typing import Any, TypeAlias

from halfspec._read.options import Mark
from halfspec._read.source import MOST_DIGITS
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.linear import Column

Cell: TypeAlias = str | int | float | Fraction
"""Text as it was typed, or a finite number from an array or a workbook."""

_DIGITS = rf"[0-9]{{1,{MOST_DIGITS}}}"
_EXPONENT = r"(?:[eE][-+]?0{0,3}[0-3]?[0-9]{1,2})?"
PLAIN = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS}){_EXPONENT}")
"""A number as programs write it, within the limits."""

_SPACES = " \u00a0\u202f\u2009'\u2019"
_GROUPED = {
    "point": re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[,{_SPACES}][0-9]{{3}})+(?:\.[0-9]*)?"),
    "comma": re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[.{_SPACES}][0-9]{{3}})+(?:,[0-9]*)?"),
}
_UNGROUP = {
    "point": str.maketrans("", "", "," + _SPACES),
    "comma": str.maketrans("", "", "." + _SPACES),
}
_MISSING: set[Cell] = {
    "".join(spelling)
    for word in ("", "?", "na", "n/a", "nan", "null", "#n/a")
    for spelling in product(*zip(word, word.upper(), strict=True))
}
"""In every letter case, so that a long column needs no folding."""
CURRENCY = "[$\u00a2-\u00a5\u0e3f\u20a0-\u20c0\uffe5]"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+\u2212]?)(?P<before>[A-Z]{{0,3}}{CURRENCY}|[A-Z]{{3}}\s|(?:Rs|Rp|Fr|kr)\.?|)\s?"
    rf"(?P<number>[-+\u2212]?[0-9.,{_SPACES}]{{0,200}}[0-9])\s?(?P<after>[^-+.,:/\d\s]\D{{0,11}}|)"
)


def is_missing(cell: Cell) -> bool:
    return cell in _MISSING


def missing_among(cells: Sequence[Cell], codes: Sequence[str] | None) -> set[Cell]:
    """A code of the user's may be in any letter case, or be a number in any spelling."""

    def meaning(cell: Cell) -> object:
        return str(cell).lower() if (value := value_of(cell)) is None else value

    coded = set(map(meaning, codes or ()))
    by_code = {cell for cell in set(cells) if meaning(cell) in coded} if coded else set()
    return _MISSING.intersection(cells) | by_code


def plain(cell: str, mark: Mark) -> str | None:
    """The cell as programs write numbers, or None if it is no number with this decimal mark."""
    text = cell.replace("\u2212", "-")
    if _GROUPED[mark].fullmatch(text):
        text = text.translate(_UNGROUP[mark])
    if mark == "comma":
        if "." in text:
            return None
        text = text.replace(",", ".")
    return text if PLAIN.fullmatch(text) else None


def either_plain(cell: str, mark: Mark = "point") -> str | None:
    """As `plain`, but a cell that needs the other mark gets it."""
    return plain(cell, mark) or plain(cell, "comma" if mark == "point" else "point")


def is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(PLAIN.fullmatch(cell) or either_plain(cell))


def value_of(cell: Cell) -> Rational | None:
    """For a number that stands alone, such as a label."""
    if not isinstance(cell, str):
        return rational(cell)
    return exact(text) if (text := either_plain(cell)) else None


def is_ambiguous(cell: str) -> bool:
    """Whether it is like 1,234 or 1.234, which are a thousand times more with the other mark."""
    with_point, with_comma = plain(cell, "point"), plain(cell, "comma")
    if not (with_point and with_comma):
        return False
    return ("." in with_point) != ("." in with_comma)


def evident_mark(cells: Iterable[str]) -> Mark | None:
    """The one decimal mark that some of the cells need, as 1,5 needs the comma."""
    needed: set[Mark] = set()
    for cell in cells:
        with_point, with_comma = plain(cell, "point"), plain(cell, "comma")
        if bool(with_point) != bool(with_comma):
            needed.add("point" if with_point else "comma")
    return needed.pop() if len(needed) == 1 else None


def without_unit(cells: Iterable[str]) -> tuple[str, dict[str, str]] | None:
    """The unit that all the cells share, such as $ or kg, and each cell's number."""
    units, numbers = set(), {}
    for cell in cells:
        if not (found := _AMOUNT.fullmatch(cell)):
            return None
        units.add(found["before"].strip() + found["after"])
        numbers[cell] = found["sign"] + found["number"]
    return (units.pop(), numbers) if len(units) == 1 else None


def exact(text: str) -> Rational:
    """The value of a plain number."""
    digits, places = _digits_and_places(text)
    if places <= 0:
        return int(digits * 10**-places)
    value = Fraction(digits, 10**places)
    return value.numerator if value.denominator == 1 else value


def column_of(cells: Sequence[Any], positions: Sequence[int] | None = None) -> Column:
    """Numbers or their plain texts, over one denominator. A float counts as it prints."""
    kinds = set(map(type, cells))
    if Fraction in kinds:
        return Column.of(cells, positions)
    if float not in kinds:
        with suppress(ValueError):
            return Column(list(map(int, cells)), 1, positions)
    texts = list(map(str, cells))
    if "e" in "".join(texts).lower():
        digits, places = zip(*map(_digits_and_places, texts), strict=True)
    else:  # This is the same, but quicker.
        digits = tuple(int(text.replace(".", "")) for text in texts)
        places = tuple(len(text.partition(".")[2]) for text in texts)
    most = max(0, *set(places))
    factor = {count: 10 ** (most - count) for count in set(places)}
    numerators = list(map(mul, digits, map(factor.__getitem__, places)))
    if (common := gcd(10**most, *numerators)) > 1:
        numerators = [numerator // common for numerator in numerators]
    return Column(numerators, 10**most // common, positions)


def _digits_and_places(text: str) -> tuple[int, int]:
    """The number is digits / 10^places."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction), len(fraction) - (int(exponent) if exponent else 0)
