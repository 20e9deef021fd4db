"""Sparse samples, and svmlight files: a label, perhaps with `:WEIGHT`, and then INDEX:VALUE."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, filterfalse, islice, pairwise

from halfspec._core.naming import OptionError, named
from halfspec._read.dataset import Dataset, read_labels
from halfspec._read.decimals import PLAIN, Cell, column_of, exact, missing_among
from halfspec._read.options import SampleReading
from halfspec._read.source import Origin, Source, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import RealSample

MOST_FEATURES = 10_000_000
"""A halfspace lists a weight for each."""
SPARSE_OPTIONS = {"positive", "features", "ignore", "missing", "drop_missing", "index_base"}
_SUFFIXES = (".svm", ".svmlight", ".libsvm")
_INDEX = re.compile(r"[0-9]{1,100}")
_ROW_START = re.compile(r"[-+.,0-9eE]+(?::\S+)?(?: [0-9]+)* (?:qid|cost|[0-9]+) ?:", re.I)
_SPACED_COLON = re.compile(r"\s*:\s*")
_LOOKED_AT = 1000
"""Rows, to tell an svmlight file from a table."""
_Columns = dict[int, tuple[list[Cell], list[int]]]
"""Each index's values, and the rows, from 0, that they belong to."""


@dataclass
class SparseRows:
    labels: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    columns: _Columns = field(default_factory=dict)
    weights: dict[int, Rational] = field(default_factory=dict)
    """By row. The others count once."""
    width: int = 0
    """The least number of features."""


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
        cause = "it may be a table with spaces between its cells, or svmlight with bare indices"
        advice = f"Add {named('format', 'csv')} or {named('format', 'svmlight')}"
        raise source.error(None, f"{cause}. {advice}")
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


def parse_svmlight(source: Source, reading: SampleReading) -> Dataset:
    reading.allow(SPARSE_OPTIONS, "an svmlight file")
    rows = SparseRows()
    by_name: dict[str, tuple[list[Cell], list[int]]] = {}
    entries = 0
    bare_lines, lines_like_entries = [], []
    for row, (line, words) in enumerate(_rows(source)):
        label, colon, weight = words[0].partition(":")
        rows.labels.append(label)
        rows.lines.append(line)
        if colon:
            _add_weight(source, rows, weight)
            lines_like_entries += [line] if _may_lack_a_label(words) else []
        for word in islice(words, 1, None):
            name, colon, value = word.partition(":")
            if not (column := by_name.get(name)):
                if not _is_entry(source, rows, word):
                    continue
                column = by_name[name] = rows.columns.setdefault(int(name), ([], []))
            values, holders = column
            if holders and holders[-1] == row:
                source.fault(line, f"index {int(name)} is repeated")
            if not colon:
                bare_lines.append(line)
            values.append(value if colon else "1")
            holders.append(row)
            entries += 1
        source.check_size(line, row + 1, "examples", entries)
    if not rows.lines:
        raise source.error(1, "the file is empty")

    advice, is_settled = (
        f"If that is meant, add {named('format', 'svmlight')}",
        bool(reading.format),
    )
    if 0 < len(bare_lines) < entries:
        cause = "only some indices have no value, and count as INDEX:1"
        source.doubt(bare_lines[0], cause, advice, is_settled)
    if rows.weights and len(lines_like_entries) == len(rows.weights):
        cause = "what counts as LABEL:WEIGHT may be INDEX:VALUE, in a row without a label"
        source.doubt(lines_like_entries[0], cause, advice, is_settled)
    return sparse_dataset(source, rows, reading, reading.index_base)


def _may_lack_a_label(words: list[str]) -> bool:
    """Whether its first word could be an entry, with an index below the next one's."""
    label, *following = (word.partition(":")[0] for word in words[:2])
    indices = [int(index) for index in following if _INDEX.fullmatch(index)]
    return bool(_INDEX.fullmatch(label)) and int(label) > 0 and all(int(label) < i for i in indices)


def _add_weight(source: Source, rows: SparseRows, text: str) -> None:
    row = len(rows.lines) - 1
    if PLAIN.fullmatch(text) and exact(text) >= 0:
        rows.weights[row] = rows.weights.get(row, 1) * exact(text)
    else:
        source.fault(rows.lines[row], f"expected a weight of at least 0, found {quoted(text)}")


def _is_entry(source: Source, rows: SparseRows, word: str) -> bool:
    name, _, value = word.partition(":")
    if _INDEX.fullmatch(name):
        return True
    if name.lower() == "cost":  # This is how SVMlight itself weighs an example.
        _add_weight(source, rows, value)
    elif not (name.lower() == "qid" and _INDEX.fullmatch(value)):
        source.fault(rows.lines[-1], f"expected INDEX:VALUE, found {quoted(word)}")
    return False


def sparse_dataset(
    origin: Origin, rows: SparseRows, reading: SampleReading, base: int | None
) -> Dataset:
    """`base` is the index of the first feature, if that is known."""
    chosen, ignored = indices(reading.features), set(indices(reading.ignore))
    kept = (set(chosen) or rows.columns.keys()) - ignored
    if absent := [i for i in chosen if i not in rows.columns and not 1 <= i <= rows.width]:
        raise origin.error(None, f"{named('features')} names {absent[0]}, which no row has")
    left_out = tuple(map(str, sorted(rows.columns.keys() - kept)))
    columns = {index: column for index, column in rows.columns.items() if index in kept}
    gaps = _rows_with_gaps(origin, rows, columns, reading)
    whole = [row for row in range(len(rows.lines)) if row not in gaps]
    if not whole:
        raise origin.error(None, "every row has a missing value")
    if gaps:
        columns = _without_gaps(columns, {row: place for place, row in enumerate(whole)})
    lines = [rows.lines[row] for row in whole]
    labels = read_labels(origin, [rows.labels[row] for row in whole], lines, reading.positive)

    if base is None:
        base = int(0 not in columns and 0 not in ignored)
    if min(columns, default=base) < base:
        origin.fault(None, f"there is an index 0, and {named('index_base')} is 1")
    largest = max([rows.width + base - 1, *columns])
    if largest > MOST_FEATURES:
        origin.fault(None, f"index {largest} is past the limit of {MOST_FEATURES:,}")
    places = {i: place for place, i in enumerate(chosen)} or {i: i - base for i in columns}
    weights = [rows.weights.get(row, 1) for row in whole] if rows.weights.keys() - gaps else None
    if weights:
        origin.note("each example counts as its weight")
    origin.left_out(left_out, len(gaps))
    how = origin.finish(reading, "svmlight")
    by_place = {places[index]: column_of(*column) for index, column in columns.items()}
    return Dataset(
        RealSample(len(chosen) or largest + 1 - base, by_place, labels.signs, weights),
        "svmlight",
        tuple(map(str, chosen)) or None,
        positive=labels.positive,
        dropped=len(gaps),
        index_base=base,
        negative=labels.negative,
        ignored=left_out,
        how=how,
    )


def indices(names: Sequence[str] | None) -> list[int]:
    if not all(map(_INDEX.fullmatch, names or ())):
        raise OptionError("sparse features go by their indices, as in 1,4,7")
    return list(dict.fromkeys(map(int, names or ())))


def _rows_with_gaps(
    origin: Origin, rows: SparseRows, columns: _Columns, reading: SampleReading
) -> set[int]:
    """Any other value that is no number is a fault."""

    def gaps(name: str, values: Sequence[Cell], holders: Sequence[int]) -> list[int]:
        texts = (value for value in values if isinstance(value, str) and value not in ("1", "-1"))
        others = list(filterfalse(PLAIN.fullmatch, texts))
        missing = missing_among(values if reading.missing else others, reading.missing)
        may_be_words = name == "the label" and not isinstance(origin, Source)
        if not may_be_words and (odd := next((t for t in others if t not in missing), None)):
            cause = f"{name} has the value {quoted(odd)}, which is not a number within the limits"
            origin.fault(rows.lines[holders[values.index(odd)]], cause)
        found = list(compress(holders, map(missing.__contains__, values))) if missing else []
        if found and not reading.drop_missing:
            advice = f"{named('drop_missing', True)} leaves such rows out"
            origin.fault(rows.lines[found[0]], f"{name} is missing. {advice}")
        return found

    in_columns = (gaps(f"index {index}", *column) for index, column in columns.items())
    return set(gaps("the label", rows.labels, range(len(rows.lines)))).union(*in_columns)


def _without_gaps(columns: _Columns, places: dict[int, int]) -> _Columns:
    """`places` has the new place of each row that stays."""
    found: _Columns = {}
    for index, (values, holders) in columns.items():
        kept = [value for value, row in zip(values, holders, strict=True) if row in places]
        if kept:
            found[index] = kept, [places[row] for row in holders if row in places]
    return found
