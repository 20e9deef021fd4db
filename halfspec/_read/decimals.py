"""Numbers as people type them, read exactly."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd
from typing import Literal, TypeAlias

from halfspec._read.source import MOST_DIGITS
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import Column

Mark: TypeAlias = Literal["point", "comma"]
"""The decimal mark. The other sign may group thousands."""

MOST_EXPONENT = 399
"""Past that of any float."""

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
_MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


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


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell) or plain(cell, "point") or plain(cell, "comma"))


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


def either_plain(cell: str, mark: Mark = "point") -> str | None:
    """As `plain`, but a cell that needs the other mark gets it."""
    return plain(cell, mark) or plain(cell, "comma" if mark == "point" else "point")


def exact(text: str) -> Rational:
    """The value of a plain number."""
    digits, places = _digits_and_places(text)
    if places <= 0:
        return int(digits * 10**-places)
    value = Fraction(digits, 10**places)
    return value.numerator if value.denominator == 1 else value


def column_of(texts: Sequence[str], positions: Sequence[int] | None = None) -> Column:
    """Plain numbers over their least common denominator."""
    try:
        return Column(list(map(int, texts)), 1, positions)
    except ValueError:
        parts = list(map(_digits_and_places, texts))
    lengths = {places for _, places in parts}
    most = max(0, *lengths)
    factor = {places: 10 ** (most - places) for places in lengths}
    numerators = [digits * factor[places] for digits, places in parts]
    if (common := gcd(10**most, *numerators)) > 1:
        numerators = [numerator // common for numerator in numerators]
    return Column(numerators, 10**most // common, positions)


def _digits_and_places(text: str) -> tuple[int, int]:
    """The number is digits / 10^places."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction), len(fraction) - (int(exponent) if exponent else 0)
