"""JSON into typed values, and the files that users keep. Nothing in them is taken on trust."""

import numbers
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import msgspec

from halfspec.spec.arithmetic import Rational, rational

# The protocol's numbers are integers or strings. Only a `Fraction` takes a float too.
if TYPE_CHECKING:
    Whole: TypeAlias = int
    Exact: TypeAlias = Rational
else:
    Whole, Exact = numbers.Integral, numbers.Rational

T = TypeVar("T")
NUMBER = re.compile(r"\s*[-+]?[0-9.]{1,4000}(/[0-9]{1,4000}|[eE][-+]?[0-9]{1,3})?\s*")
"""Its lengths keep a short text from standing for a huge number."""


def from_json(value: object, kind: type[T]) -> T:
    """Parsed JSON as a `kind`, or else a ValueError that names the field."""
    try:
        return msgspec.convert(value, kind, dec_hook=_number)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    except RecursionError:
        raise ValueError("the nesting is too deep") from None


def _number(kind: type, value: object) -> object:
    """The library calls this for the types that it does not know."""
    if kind is Fraction:
        return _fraction(value, "a number")
    if kind not in (Exact, Whole) or type(value) is int:
        return value
    if not isinstance(value, str):
        raise ValueError(f'{brief(value)} is not an integer or a string such as "7/8"')
    number = rational(_fraction(value, "an integer"))
    if kind is Whole and not isinstance(number, int):
        raise ValueError(f"{brief(value)} is not a whole number")
    return number


def _fraction(value: object, wanted: str) -> Fraction:
    """A float counts as the decimal that it prints as."""
    if type(value) in (int, float, Decimal, str) and NUMBER.fullmatch(str(value)):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(str(value))
    raise ValueError(f'{brief(value)} is not {wanted} or a string such as "7/8"')


@dataclass(frozen=True)
class StoredFormat(Generic[T]):
    name: str
    """The file's "format"."""
    in_words: str
    """Such as "a baseline"."""
    versions: Mapping[int, type[T]]
    """Each version that was ever released, with the dataclass or Struct that holds its fields."""

    @property
    def newest(self) -> int:
        return max(self.versions)

    def read(self, document: object) -> T:
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise ValueError(f'this is not {self.in_words}: it has no "format": "{self.name}"')
        version = document.get("version")
        if type(version) is not int or version not in self.versions:
            known = f"1 to {self.newest}" if self.newest > 1 else "1"
            raise ValueError(
                f"its format version is {brief(version)}, and this halfspec reads {known}"
            )
        return from_json(document, self.versions[version])

    def document(self, body: T, version: int | None = None) -> dict[str, Any]:
        from halfspec._core.codec import to_json

        fields = msgspec.to_builtins(body, enc_hook=to_json)
        return {"format": self.name, "version": version or self.newest, **fields}
