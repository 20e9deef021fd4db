"""svmlight files: a label, perhaps with `:WEIGHT`, and then INDEX:VALUE for each nonzero entry."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from halfspec._read.dataset import MOST_ENTRIES, MOST_FEATURES, Dataset
from halfspec._read.decimals import PLAIN, column_of, exact, is_missing
from halfspec._read.labels import read_labels
from halfspec._read.source import PathLike, Source, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Example
from halfspec.spec.linear import RealSample

_SUFFIXES = (".svm", ".svmlight", ".libsvm")
_INDEX = re.compile(r"[0-9]{1,100}")
_ROW_START = re.compile(r"[-+.,0-9eE]+(?::\S+)?(?: [0-9]+)* (?:qid|cost|[0-9]+) ?:", re.I)
_SPACED_COLON = re.compile(r"\s*:\s*")
_LOOKED_AT = 1000
"""Rows, to tell an svmlight file from a table."""


@dataclass(frozen=True)
class SvmlightFile:
    """A sample of {−1, 0, 1} vectors, as signed indices."""

    n: int
    k: int
    """The most nonzero entries in a row."""
    sample: tuple[Example, ...]
    index_base: int
    """The file's index for the first coordinate: 0 if that index appears, and otherwise 1."""


def read_svmlight(
    path: PathLike,
    *,
    positive: str | None = None,
    index_base: int | None = None,
    encoding: str | None = None,
) -> SvmlightFile:
    """Read a sample of −1, 0 and 1, without weights. `read_data` reads any svmlight file.

    The larger of two labels is +1, and a lone label is +1 if it is positive.
    """
    source = Source(path, encoding)
    data = parse_svmlight(source, positive=positive, index_base=index_base, is_ternary=True)
    if data.sample.weights is not None:
        raise source.error(None, "its examples have weights, which halfspec.read_data reads")
    examples = tuple(zip(data.vectors, data.sample.labels, strict=True))
    return SvmlightFile(data.sample.n, data.k, examples, data.index_base or 0)


def is_svmlight(source: Source, prefer_table: bool) -> bool:
    """Whether it is that, and not a table. A file that may well be either is refused."""
    # Rows with only a label say nothing, and any number of them may come first.
    telling = (words for _, words in _rows(source) if words[1:] or not _is_label(words[0]))
    if any(_ROW_START.match(" ".join(words[:100])) for words in islice(telling, _LOOKED_AT)):
        return True
    rows = [words for _, words in islice(_rows(source), _LOOKED_AT)]
    if all(len(words) == 1 and _is_label(words[0]) for words in rows):
        return True
    if prefer_table or not all(map(_may_be_bare_indices, rows)):
        return False
    lengths = Counter(map(len, rows))
    is_named = source.suffix in _SUFFIXES
    if len(lengths) == 1 and not is_named:
        return False
    is_table_with_gaps = not is_named and 2 * lengths[max(lengths)] > len(rows)
    is_rising = all(int(a) < int(b) for words in rows for a, b in pairwise(words[1:]))
    if len(lengths) == 1 or is_table_with_gaps or not (is_named or is_rising):
        raise source.error(
            None,
            "it may be a table with spaces between its cells, or svmlight with bare indices. "
            "Add --format csv or --format svmlight",
        )
    return True


def _is_label(word: str) -> bool:
    return bool(PLAIN.fullmatch(word.partition(":")[0]))


def _may_be_bare_indices(words: list[str]) -> bool:
    label, *indices = words
    are_distinct = len(set(indices)) == len(indices)
    return _is_label(label) and all(map(_INDEX.fullmatch, indices)) and are_distinct


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    for line, text in source.lines():
        entries = text.partition("#")[0]
        if ": " in entries or " :" in entries or ":\t" in entries:
            entries = _SPACED_COLON.sub(":", entries)
        if words := entries.split():
            yield line, words


def parse_svmlight(
    source: Source,
    *,
    positive: str | None = None,
    features: Sequence[str] | None = None,
    drop_missing: bool = False,
    index_base: int | None = None,
    is_ternary: bool = False,
) -> Dataset:
    kept = None if features is None else _chosen_indices(features)
    entries = _Entries(source, kept, index_base, is_ternary)
    dropped = 0
    for line, words in _rows(source):
        if drop_missing and entries.has_missing(words):
            dropped += 1
        else:
            entries.add(line, words)
    if not entries.labels:
        cause = "every row has a missing value" if dropped else "the file is empty"
        raise source.error(1, f"{cause}: it has no examples")
    entries.doubt_layout()

    base = int(0 not in entries.columns) if index_base is None else index_base
    if kept is None:
        n, names = max(entries.columns, default=base - 1) + 1 - base, None
        places = {index: index - base for index in entries.columns}
    else:
        n, names = len(kept), tuple(map(str, kept))
        places = {index: place for place, index in enumerate(kept)}
        if (absent := next((i for i in kept if i not in entries.columns), None)) is not None:
            raise source.error(None, f"--features names the index {absent}, which no row has")
    columns = {}
    for index, place in places.items():
        values, positions = entries.columns.pop(index)
        columns[place] = column_of(values, positions)
    labels, plus = read_labels(source, entries.labels, entries.lines, positive)
    weights = [entries.weights.get(i, 1) for i in range(len(labels))] if entries.weights else None
    sample = RealSample(n, columns, labels, weights)
    return Dataset(sample, "svmlight", names, positive=plus, dropped=dropped, index_base=base)


def _chosen_indices(features: Sequence[str]) -> dict[int, None]:
    if not all(map(_INDEX.fullmatch, features)):
        raise ValueError("an svmlight file's features are chosen by their indices, as in 1,4,7")
    return dict.fromkeys(map(int, features))


class _Entries:
    """The rows so far, by column."""

    def __init__(
        self, source: Source, kept: dict[int, None] | None, index_base: int | None, is_ternary: bool
    ) -> None:
        self._source = source
        self._kept = kept
        self._index_base = index_base
        self._is_ternary = is_ternary
        self.columns: dict[int, tuple[list[str], list[int]]] = {}
        """Each index's values, and the examples that they belong to."""
        self.labels: list[str] = []
        self.lines: list[int] = []
        self.weights: dict[int, Rational] = {}
        self._by_name: dict[str, tuple[list[str], list[int]]] = {}
        self._count = 0
        self._lengths: set[int] = set()
        self._bare = 0
        self._bare_line: int | None = None
        self._lines_like_entries: list[int] = []

    def has_missing(self, words: list[str]) -> bool:
        entries = (word.partition(":") for word in words[1:])
        return is_missing(words[0]) or any(
            colon and is_missing(value) and self._is_kept(name) for name, colon, value in entries
        )

    def _is_kept(self, name: str) -> bool:
        return self._kept is None or (bool(_INDEX.fullmatch(name)) and int(name) in self._kept)

    def add(self, line: int, words: list[str]) -> None:
        example = len(self.labels)
        self._add_label(line, words)
        for word in islice(words, 1, None):
            name, colon, value = word.partition(":")
            column = self._by_name.get(name) or self._new_column(line, word)
            if column is None:
                continue
            if not colon:
                value, self._bare_line = "1", self._bare_line or line
                self._bare += 1
            elif value not in ("1", "-1") and (self._is_ternary or not PLAIN.fullmatch(value)):
                self._check_value(line, name, value)
            values, examples = column
            if examples and examples[-1] == example:
                raise self._source.error(line, f"index {int(name)} is repeated")
            values.append(value)
            examples.append(example)
        self._count += len(words) - 1
        self._lengths.add(len(words))
        self._source.check_count(line, example + 1, "examples")
        if self._count > MOST_ENTRIES:
            raise self._source.error(line, f"it is past the limit of {MOST_ENTRIES:,} entries")

    def _add_label(self, line: int, words: list[str]) -> None:
        label, colon, weight = words[0].partition(":")
        if not PLAIN.fullmatch(label):
            cause = f"expected a number as the label, found {quoted(words[0])}"
            raise self._source.error(line, cause)
        self.labels.append(label)
        self.lines.append(line)
        if colon:
            self._add_weight(line, weight)
            following = words[1].partition(":")[0] if words[1:] else ""
            is_index = _INDEX.fullmatch(label) and int(label) > 0
            if is_index and (not _INDEX.fullmatch(following) or int(label) < int(following)):
                self._lines_like_entries.append(line)

    def _add_weight(self, line: int, text: str) -> None:
        if not PLAIN.fullmatch(text) or exact(text) < 0:
            raise self._source.error(line, f"expected a weight of at least 0, found {quoted(text)}")
        example = len(self.labels) - 1
        self.weights[example] = self.weights.get(example, 1) * exact(text)

    def _new_column(self, line: int, word: str) -> tuple[list[str], list[int]] | None:
        """None for a word that is no feature, or not a chosen one."""
        name, _, value = word.partition(":")
        if name.lower() == "qid" and _INDEX.fullmatch(value):
            return None
        if name.lower() == "cost":  # This is how SVMlight itself weighs an example.
            self._add_weight(line, value)
            return None
        if not _INDEX.fullmatch(name):
            raise self._source.error(line, f"expected INDEX:VALUE, found {quoted(word)}")
        index = int(name)
        if index > MOST_FEATURES:
            raise self._source.error(line, f"index {index} is past the limit of {MOST_FEATURES:,}")
        if index == 0 and self._index_base == 1:
            raise self._source.error(line, "there is an index 0, and --index-base is 1")
        if not self._is_kept(name):
            return None
        self._by_name[name] = self.columns.setdefault(index, ([], []))
        return self._by_name[name]

    def _check_value(self, line: int, name: str, value: str) -> None:
        if is_missing(value):
            fault = "which is missing. --drop-missing leaves such rows out"
        elif not PLAIN.fullmatch(value):
            fault = "which is not a number within the limits"
        elif exact(value) not in (-1, 0, 1):
            fault = "not -1, 0 or 1. halfspec.read_data reads any numbers"
        else:
            return
        raise self._source.error(line, f"index {int(name)} has the value {quoted(value)}, {fault}")

    def doubt_layout(self) -> None:
        """Say so where the rows could be read in another way."""
        if self._bare == self._count > 0 and len(self._lengths) == 1 and len(self.labels) > 1:
            cause = "the numbers were read as bare indices. If it is a table, add --format csv"
            self._source.warn(None, cause)
        elif 0 < self._bare < sum(len(values) for values, _ in self.columns.values()):
            self._source.warn(self._bare_line, "an index without a value was read as INDEX:1")
        if self.weights and len(self._lines_like_entries) == len(self.weights):
            line = self._lines_like_entries[0]
            if len(self.weights) < len(self.labels):
                raise self._source.error(line, "expected a number as the label, found INDEX:VALUE")
            self._source.warn(line, "each row's first entry was read as LABEL:WEIGHT")
