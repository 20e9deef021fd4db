"""JSON into typed values, and the files that users keep. Nothing in them is taken on trust."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from reprlib import repr as brief
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")
NUMBER = re.compile(r"\s*[-+]?[0-9.]{1,4000}(/[0-9]{1,4000}|[eE][-+]?[0-9]{1,3})?\s*")
"""Its lengths keep a short text from standing for a huge number."""


def from_json(value: object, kind: type[T]) -> T:
    """Parsed JSON as a `kind`, or else a ValueError that names the field."""
    try:
        return msgspec.convert(value, kind, dec_hook=_fraction)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    except RecursionError:
        raise ValueError("the nesting is too deep") from None


def _fraction(kind: type, value: object) -> object:
    """A float counts as the decimal that it prints as."""
    if kind is not Fraction:
        return value
    if type(value) in (int, float, str) and NUMBER.fullmatch(str(value)):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(str(value))
    raise ValueError(f'{brief(value)} is not a number such as 3 or "7/8"')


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
            known = " and ".join(map(str, self.versions))
            raise ValueError(
                f"its format version is {brief(version)}, and this halfspec reads {known}"
            )
        return from_json(document, self.versions[version])

    def document(self, body: T, version: int | None = None) -> dict[str, Any]:
        from halfspec._core.codec import to_json

        fields = msgspec.to_builtins(body, enc_hook=to_json)
        return {"format": self.name, "version": version or self.newest, **fields}
