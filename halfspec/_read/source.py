"""From a path to numbered lines, and how a reader says what it did or why it refuses."""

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
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

from halfspec._core.naming import named, naming_flags
from halfspec._core.text import printable
from halfspec._read.options import Reading
from halfspec.spec.errors import HalfspecError

PathLike: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 256 * 2**20
MOST_DIGITS = 100
MOST_ROWS = 5_000_000
"""Clauses, examples or games."""
MOST_ENTRIES = 50_000_000
"""The cells of a table, or the INDEX:VALUE entries of an svmlight file."""
RULES = 3
"""The version of the rules for reading, which is that of the certificates made under them."""

_MOST_FAULTS = 20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_COMPRESSED = {".gz": rb"\x1f\x8b", ".xz": rb"\xfd7zXZ", ".bz2": rb"BZh[1-9]1AY&SY"}
WORKBOOK, PARQUET = "a zip archive or a workbook", "a Parquet file"
_BINARY = {
    WORKBOOK: rb"PK\x03\x04|PK\x05\x06",
    PARQUET: rb"PAR1[\x00-\x1f]",
    "an old Office file, such as .xls": rb"\xd0\xcf\x11\xe0",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an HDF5 file": rb"\x89HDF",
    "an Arrow or Feather file": rb"ARROW1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a MATLAB file": rb"MATLAB [57]\.[0-9] MAT-file",
    "an R, SPSS or Stata file": rb"RDX[23]\n|X\n\0|\$FL[23]@|<stata_dta>",
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a tar archive": rb"(?s:.{257})ustar *\0",
    "a 7z, rar or zstd archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
}
_BAD_BYTES = re.compile("[\0\udc80-\udcff]")
_QUOTED_BAD_BYTES = re.compile(r"\\x00|\\udc[89a-f]")


class InputError(HalfspecError, ValueError):
    """A file that cannot be read. The message names the file, and each fault's line and cause."""


class InputWarning(UserWarning):
    """Something odd in a file, which cannot change the answer."""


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
    """Where data came from. It gathers the faults, to refuse them all at once, and the notes."""

    def __init__(self, name: str, unit: str = "line", rules: int = RULES) -> None:
        self.name = name
        self.unit = unit
        self.rules = rules
        self._faults: dict[str, None] = {}
        self._notes: dict[str, bool] = {}
        """Whether each is a caveat too."""

    def error(self, line: int | None, cause: str) -> InputError:
        """For a fault that ends the reading. Those found before it come first."""
        return InputError("\n".join([*self._faults, self._at(line, cause)]))

    def fault(self, line: int | None, cause: str) -> None:
        """The data will be refused, but reading goes on, to find the other faults."""
        if len(self._faults) == _MOST_FAULTS:
            raise self.error(None, "there are more faults than these")
        if _QUOTED_BAD_BYTES.search(cause):  # In the wrong encoding, all else is wrong too.
            raise self.error(line, cause)
        self._faults[self._at(line, cause)] = None

    def doubt(self, line: int | None, cause: str, advice: str, is_settled: bool = False) -> None:
        """Another reading would change the answer. The caller goes on, as old rules did."""
        if is_settled:
            self.caveat(f"read as asked, though {cause}")
        elif self.rules < RULES:
            self.caveat(f"by the rules of version {self.rules}, as today's refuse it: {cause}")
        else:
            self.fault(line, f"{cause}. {advice}")

    def keeps_old_rule(self, rule: str, last_version: int = 2) -> bool:
        """Whether the data is read for a certificate that was made under this rule."""
        if self.rules <= last_version:
            self.caveat(f"by the rules of version {self.rules}, and not today's, {rule}")
        return self.rules <= last_version

    def note(self, words: str) -> None:
        self._notes.setdefault(words, False)

    def caveat(self, words: str) -> None:
        self._notes[words] = True

    def left_out(self, columns: Sequence[str], rows_with_gaps: int = 0) -> None:
        if columns:
            self.caveat(f"{counted(len(columns), 'column')} left out: {listed(columns)}")
        if rows_with_gaps:
            self.caveat(f"{counted(rows_with_gaps, 'row')} with a missing cell left out")

    def warn(self, line: int | None, cause: str) -> None:
        warnings.warn(self._at(line, cause), InputWarning, stacklevel=2)

    def check_size(self, line: int | None, rows: int, things: str, entries: int = 0) -> None:
        if rows > MOST_ROWS:
            raise self.error(line, f"it is past the limit of {MOST_ROWS:,} {things}")
        if entries > MOST_ENTRIES:
            raise self.error(line, f"it is past the limit of {MOST_ENTRIES:,} cells")

    def refuse_faults(self) -> None:
        if self._faults:
            raise InputError("\n".join(self._faults))

    def finish(self, reading: Reading, format: str | None = None) -> HowRead:
        """Refuse the data if it has faults, and otherwise say how it was read."""
        self.refuse_faults()
        given = reading.to_json()
        caveats = [words for words, is_caveat in self._notes.items() if is_caveat]
        telling = [name for name in given if name not in ("encoding", "format" if format else None)]
        if telling:
            with naming_flags():
                flags = " ".join(printable(named(name, given[name]))[:80] for name in telling)
            caveats.append(f"read with {flags}")
        options = ({"format": format} if format else {}) | given
        return HowRead(options, tuple(self._notes), tuple(caveats))

    def _at(self, line: int | None, cause: str) -> str:
        place = f", {self.unit} {line}" if line else ""
        if _QUOTED_BAD_BYTES.search(cause):
            examples = f"{named('encoding', 'cp1252')} or {named('encoding', 'utf-16')}"
            cause = cause.partition(". ")[0]
            cause += f". The file is not UTF-8 text: name its encoding, as in {examples}"
        return f"{self.name}{place}: {cause}"


class Source(Origin):
    """A file, perhaps compressed. The path "-" is standard input."""

    def __init__(self, path: PathLike, encoding: str | None = None, rules: int = RULES) -> None:
        is_stdin = path == "-"
        super().__init__("standard input" if is_stdin else os.fspath(path), rules=rules)
        self._encoding = encoding or "utf-8-sig"
        suffixes = Path(self.name.lower()).suffixes
        compression = suffixes.pop() if suffixes and suffixes[-1] in _OPENERS else None
        self.suffix = "".join(suffixes[-1:])
        if is_stdin and (sys.stdin is None or sys.stdin.closed):
            raise self.error(None, "it is closed")
        try:
            with nullcontext(sys.stdin.buffer) if is_stdin else open(path, "rb") as file:
                self.content: bytes = file.read(MOST_BYTES + 1)
            compression = compression or self._starts_as(_COMPRESSED)
            if compression and len(self.content) <= MOST_BYTES:
                with _OPENERS[compression](io.BytesIO(self.content)) as file:
                    self.content = file.read(MOST_BYTES + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise self.error(None, getattr(error, "strerror", None) or str(error)) from error
        if len(self.content) > MOST_BYTES:
            raise self.error(None, f"the text is past the limit of {MOST_BYTES >> 20} MiB")
        self.binary_kind = self._starts_as(_BINARY)

    def _starts_as(self, kinds: dict[str, bytes]) -> str | None:
        return next((kind for kind, start in kinds.items() if re.match(start, self.content)), None)

    def lines(self, mark: str = "\ufeff") -> Iterator[tuple[int, str]]:
        """Files that were joined bring a byte-order mark each, so any line may start with one.

        Bytes that the encoding lacks pass through, since they do no harm in a comment.
        """
        if self.binary_kind:
            raise self.error(None, f"this is {self.binary_kind}: unpack it, or save it as text")
        texts = io.TextIOWrapper(io.BytesIO(self.content), self._encoding, "surrogateescape")
        try:
            for line, text in enumerate(texts, 1):
                yield line, text.removeprefix(mark)
        except UnicodeError as error:
            raise self.error(None, f"it is not {self._encoding} text") from error

    def json(self) -> Any:
        """A number with a point is read exactly, as a `Decimal`."""
        text = "".join(text for _, text in self.lines())
        try:
            return json.loads(text, parse_float=Decimal)
        except json.JSONDecodeError as error:
            raise self.error(error.lineno, f"this is not JSON ({error.msg})") from error
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise self.error(None, "a number is too long, or the nesting too deep") from error


def has_bad_bytes(text: str) -> bool:
    return _BAD_BYTES.search(text) is not None


def quoted(text: str) -> str:
    """A piece of a file, made short and safe to print. Any bad bytes in it are shown."""
    bad = _BAD_BYTES.search(text)
    start = max(bad.start() - 30, 0) if bad else 0
    return repr(text[start : start + 40]) + ("..." if len(text) > start + 40 else "")


def listed(names: Sequence[str], most: int = 8) -> str:
    """Some pieces of a file, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def as_seen(name: str) -> str:
    """The same for names that differ only in spacing, or in how an accent is encoded."""
    return " ".join(normalize("NFC", name).split())


def folded(name: str) -> str:
    """Names of columns are compared without regard to case, either."""
    return as_seen(name).casefold()
