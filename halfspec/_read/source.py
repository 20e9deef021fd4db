"""From a path to numbered lines, and how a reader complains."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

from halfspec.spec.errors import HalfspecError

PathLike: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 256 * 2**20
MOST_DIGITS = 100
MOST_ROWS = 5_000_000
"""Clauses, examples or games."""

RULES = 3
"""The version of the rules for reading, which is that of the certificates made under them."""

NOT_TEXT = "not UTF-8 text (name its encoding, as in --encoding cp1252 or --encoding utf-16)"

_GARBLED = re.compile("[\0\udc80-\udcff]")
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_MAGIC = {b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz", b"BZh": ".bz2"}


class InputError(HalfspecError, ValueError):
    """A file that cannot be read. The message names the file, the line and the cause."""


class InputWarning(UserWarning):
    """Something odd in a file that could be read all the same."""


@dataclass(frozen=True)
class HowRead:
    """How some data was read, in words that are the same for a command and for Python."""

    options: dict[str, Any] = field(default_factory=dict)
    """As JSON, for a certificate: those that were given, and the format that a table had."""
    notes: tuple[str, ...] = ()
    """For a report: all that a reader of the result should know of the reading."""
    caveats: tuple[str, ...] = ()
    """For a verdict: what was left out, and where the reading is not today's default."""


class Origin:
    """Where data came from, so that a message can point there."""

    def __init__(self, name: str, unit: str = "line") -> None:
        self.name = name
        self._unit = unit

    def check_count(self, line: int, count: int, things: str) -> None:
        if count > MOST_ROWS:
            raise self.error(line, f"it is past the limit of {MOST_ROWS:,} {things}")

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self._at(line, cause))

    def warn(self, line: int | None, cause: str) -> None:
        warnings.warn(self._at(line, cause), InputWarning, stacklevel=2)

    def _at(self, line: int | None, cause: str) -> str:
        place = f", {self._unit} {line}" if line else ""
        return f"{self.name}{place}: {cause}"


class Source(Origin):
    """A text file, perhaps compressed. The path "-" is standard input."""

    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        is_stdin = path == "-"
        super().__init__("standard input" if is_stdin else os.fspath(path))
        self._encoding = encoding or "utf-8-sig"
        check_encoding(self._encoding)
        suffixes = Path(self.name.lower()).suffixes
        opener = _OPENERS.get(suffixes[-1]) if suffixes else None
        self.suffix = "".join(suffixes[-2:-1] if opener else suffixes[-1:])
        if is_stdin and (sys.stdin is None or sys.stdin.closed):
            raise self.error(None, "it is closed")
        try:
            with nullcontext(sys.stdin.buffer) if is_stdin else open(path, "rb") as file:
                self._bytes: bytes = file.read(MOST_BYTES + 1)
            opener = opener or _opener_for(self._bytes)
            if opener and len(self._bytes) <= MOST_BYTES:
                with opener(io.BytesIO(self._bytes)) as file:
                    self._bytes = file.read(MOST_BYTES + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise self.error(None, getattr(error, "strerror", None) or str(error)) from error
        if len(self._bytes) > MOST_BYTES:
            raise self.error(None, f"the text is past the limit of {MOST_BYTES >> 20} MiB")

    def text(self) -> io.TextIOWrapper:
        """Bytes that the encoding lacks pass through, since they do no harm in a comment."""
        return io.TextIOWrapper(io.BytesIO(self._bytes), self._encoding, "surrogateescape")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Files that were joined bring a byte-order mark each, so any line may start with one."""
        try:
            for line, text in enumerate(self.text(), 1):
                yield line, text.removeprefix("\ufeff")
        except UnicodeError as error:
            raise self.error(None, f"it is not {self._encoding} text") from error

    def json(self) -> Any:
        """A number with a point is read exactly, as a `Decimal`."""
        try:
            return json.loads("".join(text for _, text in self.lines()), parse_float=Decimal)
        except json.JSONDecodeError as error:
            raise self.error(error.lineno, f"this is not JSON ({error.msg})") from error
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise self.error(None, "a number is too long, or the nesting too deep") from error


def check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise ValueError(f"there is no text encoding {quoted(name)}") from None


def _opener_for(content: bytes) -> Callable[..., Any] | None:
    """Standard input has no name to tell its compression by."""
    found = re.match(rb"\x1f\x8b|\xfd7zXZ|BZh(?=[1-9]1AY&SY)", content)
    return _OPENERS[_MAGIC[found[0]]] if found else None


def is_garbled(text: str) -> bool:
    return _GARBLED.search(text) is not None


def quoted(text: str) -> str:
    """A piece of a file, made short and safe to print."""
    start = text[:40]
    if is_garbled(start):
        return f"data that is {NOT_TEXT}"
    return repr(start) + ("..." if len(text) > len(start) else "")


def as_seen(name: str) -> str:
    """The same for names that differ only in spacing, or in how an accent is encoded."""
    return " ".join(normalize("NFC", name).split())


def folded(name: str) -> str:
    """Names of columns are compared without regard to case, either."""
    return as_seen(name).casefold()
