"""From a table to a sample: the role of each column, and the columns that would mislead."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, count, pairwise
from operator import sub
from typing import NamedTuple

from halfspec._core.naming import named
from halfspec._read import outcomes
from halfspec._read.dataset import Dataset, Labels, read_labels
from halfspec._read.decimals import CURRENCY, Cell, is_missing, is_number, missing_among, value_of
from halfspec._read.options import SampleReading, joined
from halfspec._read.source import as_seen, counted, folded, listed, quoted
from halfspec._read.table import Numbers, Table, first_spellings, gist
from halfspec.spec.linear import Column, RealSample

_NEARLY_A_NUMBER = re.compile(
    rf"[-+\u2212(]?\s?{CURRENCY}?\s?[-+\u2212]?[.,]?[0-9][0-9.,'\u2019\s]*(?:e[-+]?[0-9]+)?"
    rf"\s?(?:[%)]|{CURRENCY})?|[-+]?inf(?:inity)?",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d\d|\d\d?:\d\d|\d\d?[- ][^\W\d]{3,9}[- ]\d\d|[^\W\d]{3} \d\d?,? \d{4}"
)
_MISSING_CODE = re.compile(r"[\W_]+|#.*|n\W?[ad]\W?|none|nil|missing|unknown", re.IGNORECASE)

# These are for `Table.spaced_name`.
_NAMES_AN_ID = re.compile(
    r"(?:.* )?(?:[cpstu]?id|uuid)|id .*|index(?: level 0)?|idx|unnamed.*|no|nr|key|.+ (?:no|nr)"
    r"|(?:row|line|case|record|obs|observation|sample|serial|subject|patient|participant|person"
    r"|respondent|passenger|customer|client|user|student|pupil|employee|account|invoice|ticket)"
    r" ?(?:id|no|nr|num|number|code|code number|key|index|)"
)
_NAMES_A_QUANTITY = re.compile(
    r"\b(?:age|dose|dosage|year|month|week|day|hour|minute|second|time|weight|height|length|size"
    r"|temp|temperature|income|salary|price|amount|score|level|distance|speed|[xt])s?\b"
)
_NAMES_WEIGHTS = re.compile(
    r"(?:sample|sampling|instance|example|case|row|obs|observation|survey|freq|frequency)"
    r" ?(?:weights?|wt|wgt)"
)
_NAMES_THE_LABEL = {"label", "target"}
_MAY_NAME_THE_LABEL = {*_NAMES_THE_LABEL, "class", "y", "outcome", "result", "survived"}
"""Such a name tells only at either end of a row."""

_FEWEST_IDS = 5
_FEW_WORDS = 10


class _Roles(NamedTuple):
    """The places of the columns, from 0."""

    label: int
    weight: int | None
    features: list[int]
    left_out: list[int]


def dataset_of(tables: Sequence[Table], reading: SampleReading, has_y: bool = False) -> Dataset:
    """With `has_y`, the last column was given apart, as the labels."""
    whole = _as_one(tables)
    origin = whole.origin
    if not (reading.label or reading.features or reading.words):
        _refuse_games(whole)
    roles = _roles(whole, reading)
    words = {whole.find(name) for name in reading.words or ()}
    is_label_named = has_y or reading.label is not None
    table = _complete(whole, roles, reading, is_label_named)

    names: list[str] = []
    columns: list[Column] = []
    of_words = []
    numbers = Numbers(table, roles.features, reading.decimal)
    for place in roles.features:
        is_declared = place in words or place in table.nominal
        if not is_declared and (column := numbers.column(place)):
            if reading.features is None:
                _doubt_numbers(table, place, column, roles)
            names.append(table.name(place))
            columns.append(column)
            continue
        if not is_declared and not _doubt_mixture(table, place):
            _doubt_words(table, place)
        of_words.append(table.name(place))
        for word, rows in _rows_by_word(table, place, is_declared):
            names.append(f"{table.name(place)}={word}")
            columns.append(Column([1] * len(rows), 1, rows))

    if not is_label_named and reading.positive is None:
        _doubt_last_column(table, roles)
    labels = _labels(table, roles.label, reading, roles.label in words | table.nominal)
    weights = weight_name = None
    if roles.weight is not None:
        weight_name = table.name(roles.weight)
        with_weight = Numbers(table, [*roles.features, roles.weight], reading.decimal)
        weights = with_weight.counts(roles.weight)
        origin.note(f"each example counts as its {quoted(weight_name)}")
    ignored, dropped = tuple(map(table.name, roles.left_out)), len(whole.lines) - len(table.lines)
    origin.left_out(ignored, dropped)
    return Dataset(
        RealSample(len(columns), dict(enumerate(columns)), labels.signs, weights),
        "csv",
        tuple(names),
        label=table.name(roles.label),
        positive=labels.positive,
        header=table.header is not None,
        words=tuple(of_words),
        dropped=dropped,
        negative=labels.negative,
        ignored=ignored,
        weight=weight_name,
        how=origin.finish(reading, "csv"),
    )


def _as_one(tables: Sequence[Table]) -> Table:
    """A header that comes again may put the columns in a new order."""
    first, *others = tables
    names = [folded(name) for name in first.header or ()]
    for table in others:
        again = [folded(name) for name in table.header or ()]
        if again != names and sorted(again) != sorted(set(names)):
            cause = f"a later header has other columns: {listed(table.header or [], 20)}"
            raise first.origin.error(min(table.lines, default=None), cause)
        order = range(len(names)) if again == names else map(again.index, names)
        for column, place in zip(first.columns, order, strict=True):
            column += table.columns[place]
        first.lines.extend(table.lines)
    if not first.lines:
        raise first.origin.error(None, "there are no examples below the header")
    return first


def _roles(table: Table, reading: SampleReading) -> _Roles:
    ignored = {table.find(name) for name in reading.ignore or ()}
    features = [table.find(name) for name in reading.features or ()]
    label = None if reading.label is None else table.find(reading.label)
    weight = None if reading.weight is None else table.find(reading.weight)
    by_name = table.lookup("sample_weight") if weight is None else None
    if by_name not in (None, label, *ignored, *features):
        is_old = table.origin.keeps_old_rule("the column 'sample_weight' is not the weights")
        weight = None if is_old else by_name

    # Separators at the ends of the rows make columns with neither a name nor a cell.
    filled = [
        place
        for place, column in enumerate(table.columns)
        if column.count("") < len(column) or table.spaced_name(place) or not table.is_from_file
    ]
    free = [place for place in filled if place != weight and place not in ignored]
    if label is None:
        if not free:
            raise table.origin.error(None, "no column is left for the label")
        label = free[-1]
    taken = [label, *features, *ignored, *([] if weight is None else [weight])]
    if len(set(taken)) < len(taken):
        twice = next(place for place in taken if taken.count(place) > 1)
        cause = f"{table.describe(twice)} is named twice"
        if twice == label:
            cause = f"{table.describe(label)} is the label. Name another with {named('label')}"
        raise table.origin.error(None, cause)
    if reading.features is None:
        features = [place for place in free if place != label and not _is_row_names(table, place)]
    used = {label, weight, *features}
    return _Roles(label, weight, features, [place for place in filled if place not in used])


def _is_row_names(table: Table, place: int) -> bool:
    """pandas and R write the rows' names first, in a column without a name."""
    if place or table.header is None or folded(table.header[0]) not in ("", "unnamed: 0"):
        return False
    column = table.columns[0]
    return len(set(column)) == len(column) or all(str(cell).isdigit() for cell in column)


def _complete(table: Table, roles: _Roles, reading: SampleReading, is_label_named: bool) -> Table:
    """The table without the rows that lack a cell which is needed."""
    is_whole = [True] * len(table.lines)
    gaps_by_column = {}
    for place in (*roles.features, roles.label, *([] if roles.weight is None else [roles.weight])):
        column = table.columns[place]
        if not (gaps := missing_among(column, reading.missing)):
            continue
        rows = [row for row, cell in enumerate(column) if cell in gaps]
        for row in rows:
            is_whole[row] = False
        gaps_by_column[place] = len(rows)
        if not reading.drop_missing and len(rows) < len(column):
            found = f" ({quoted(str(column[rows[0]]))})" if column[rows[0]] != "" else ""
            cause = f"{table.describe(place)} is missing{found} in {counted(len(rows), 'row')}"
            advice = f"{named('drop_missing', True)} leaves such rows out"
            if 2 * len(rows) > len(column) and not (place == roles.label and is_label_named):
                advice = f"Leave it out with {table.flag('ignore', place)}, or else {advice}"
            table.origin.fault(table.lines[rows[0]], f"{cause}. {advice}")
    if not any(is_whole):
        worst = max(gaps_by_column, key=gaps_by_column.__getitem__)
        cause = f"every row has a missing cell, most often in {table.describe(worst)}"
        raise table.origin.error(None, f"{cause}. Leave it out with {table.flag('ignore', worst)}")
    return table if all(is_whole) else table.keeping(is_whole)


def _doubt_numbers(table: Table, place: int, column: Column, roles: _Roles) -> None:
    """As a feature, a column of ids could give the labels away."""
    as_feature = f"If it is a feature, list all the features with {named('features')}"
    if _NAMES_WEIGHTS.fullmatch(table.spaced_name(place)) and roles.weight is None:
        advice = f"If so, add {table.flag('weight', place)}. {as_feature}"
        table.origin.doubt(None, f"{table.describe(place)} seems to hold weights", advice)
    elif column.denominator == 1 and _are_ids(table, place, column.numerators, roles):
        advice = f"Leave it out with {table.flag('ignore', place)}. {as_feature}"
        table.origin.doubt(None, f"{table.describe(place)} seems to number the rows", advice)


def _are_ids(table: Table, place: int, values: Sequence[int], roles: _Roles) -> bool:
    name, rows, distinct = table.spaced_name(place), len(values), len(set(values))
    if _NAMES_AN_ID.fullmatch(name):
        return distinct == rows > 2 or distinct > max(_FEW_WORDS, rows // 2)
    is_array = table.header is None and not table.is_from_file
    if is_array or len(roles.features) == 1 or _NAMES_A_QUANTITY.search(name):
        return False
    if distinct < max(rows, _FEWEST_IDS):
        return False
    if any(len(set(map(sub, values, steps))) == 1 for steps in (count(), table.lines)):
        return True
    span = max(values) - min(values) + 1
    if place != roles.features[0] and span > rows:
        return False
    # Measurements that lie so close together would all but surely have repeated a value.
    if math.prod(1 - taken / span for taken in range(rows)) < 1e-4:
        return True
    if rows < 2 * _FEWEST_IDS or not all(a < b for a, b in pairwise(values)):
        return False
    # A table may well be sorted by a measurement, but hardly by its label at the same time.
    labels = table.columns[roles.label]
    is_sorted_by_label = sum(a != b for a, b in pairwise(labels)) < len(set(labels))
    return not name or span <= (10 if is_sorted_by_label else 3) * rows


def _is_numeric(cell: Cell) -> bool:
    return is_number(cell) or bool(_NEARLY_A_NUMBER.fullmatch(str(cell)))


def _doubt_mixture(table: Table, place: int) -> bool:
    """Whether it has numbers, or what nearly are, and yet is no column of numbers."""
    cells = table.columns[place]
    distinct = list(dict.fromkeys(cells))
    others = [cell for cell in distinct if isinstance(cell, str) and not is_number(cell)]
    nearly = list(filter(_NEARLY_A_NUMBER.fullmatch, others))
    if not others or (len(others) == len(distinct) and 2 * len(nearly) < len(others)):
        return False
    words = [cell for cell in others if not _NEARLY_A_NUMBER.fullmatch(cell)]
    codes = words or others
    cause = f"has {quoted(codes[0])} among numbers"
    if not words:
        cause = f"has {quoted(codes[0])}, which is not a plain number within the limits"
    advice = f"Write numbers, in one unit, or leave it out with {table.flag('ignore', place)}"
    is_missing_code = all(map(_MISSING_CODE.fullmatch, codes))
    has_digits = any(character.isdigit() for code in codes for character in code)
    if is_missing_code or (len(codes) <= 3 and not has_digits):
        flags = f"{named('missing', joined(codes[:10]))} {named('drop_missing', True)}"
        advice = f"If that marks a missing cell, add {flags}. If it is a slip, correct it"
    if words and not is_missing_code and len(distinct) <= min(_FEW_WORDS, len(cells) // 2):
        advice += f". If the numbers are words too, add {table.flag('words', place)}"
    if codes[0] == cells[0] and table.header is None and table.is_from_file:
        advice += f". If this row is the header, add {named('header', True)}"
    table.origin.doubt(*table.about(place, codes[0], cause), advice)
    return True


def _doubt_words(table: Table, place: int) -> None:
    """With a feature for nearly every row, a halfspace fits any labels."""
    words, rows = set(table.texts(place)), len(table.lines)
    are_dates = len(words) > 2 and all(map(_DATE_OR_TIME.search, words))
    if are_dates or len(words) > max(_FEW_WORDS, rows // 2) or len(words) == rows >= _FEWEST_IDS:
        things = counted(len(words), "date" if are_dates else "word")
        cause = f"{table.describe(place)} has {things} in {rows:,} rows, and each is a feature"
        advice = f"Leave it out with {table.flag('ignore', place)}"
        if 4 * len(words) <= 3 * rows:
            advice += f". If they are categories, add {table.flag('words', place)}"
        table.origin.doubt(None, cause, advice)


def _rows_by_word(table: Table, place: int, is_declared: bool) -> list[tuple[str, list[int]]]:
    """Words that were declared count as they were typed."""
    texts = table.texts(place)
    firsts = {text: text for text in dict.fromkeys(texts)}
    if not is_declared:
        firsts = first_spellings(table.origin, firsts)
    for text, first in firsts.items():
        # Letter case may well tell short codes apart, as it does the genotypes AA, Aa and aa.
        if as_seen(text) != as_seen(first) and len(text) <= 2 and gist(text) != "no":
            advice = f"Spell them alike, or keep them apart with {table.flag('words', place)}"
            cause = f"has {quoted(first)} and {quoted(text)}, which may be one word. {advice}"
            table.origin.fault(*table.about(place, text, cause))
            break
    words = {text: as_seen(first) for text, first in firsts.items()}
    rows = defaultdict(list)
    for row, text in enumerate(texts):
        rows[words[text]].append(row)
    return sorted(rows.items())


def _doubt_last_column(table: Table, roles: _Roles) -> None:
    """It is the label by default, but may hold remarks."""
    if table.spaced_name(roles.label) in _MAY_NAME_THE_LABEL or len(table.lines) == 1:
        return
    labels = set(table.columns[roles.label])
    two_valued = [place for place in roles.features if len(set(table.columns[place])) == 2]
    likelier = [
        place
        for place in two_valued
        if table.spaced_name(place) in (_NAMES_THE_LABEL if place else _MAY_NAME_THE_LABEL)
    ]
    candidates = likelier or two_valued
    flag = table.flag("label", candidates[-1]) if candidates else named("label")
    advice, label = f"Name the column of labels with {flag}", table.describe(roles.label)
    may_be_bias = two_valued and table.is_from_file
    if len(labels) > max(_FEWEST_IDS, len(table.lines) // 2):
        raise table.origin.error(None, f"the label, {label}, has {len(labels):,} values. {advice}")
    if len(labels) == 1 and (value_of(min(labels)) not in (-1, 0, 1) or may_be_bias):
        table.origin.doubt(None, f"the label, {label}, is the same in every row", advice)
    elif likelier:
        cause = f"the label is the last column, and not {table.describe(likelier[0])}"
        table.origin.doubt(None, cause, advice)


def _labels(table: Table, place: int, reading: SampleReading, is_declared: bool) -> Labels:
    cells = table.texts(place)
    distinct = set(cells)
    advice = "" if reading.label else f", or name another column with {named('label')}"
    if len(distinct) > 2 and not is_declared:
        if any(map(is_number, distinct)):
            _doubt_mixture(table, place)
        elif codes := sorted(filter(_MISSING_CODE.fullmatch, distinct)):
            flags = f"{named('missing', joined(codes[:10]))} {named('drop_missing', True)}"
            advice += f". If {quoted(codes[0])} marks a missing label, add {flags} instead"
        may_be_header = table.header is None and reading.header is None and table.separator
        if may_be_header and gist(cells[0]) not in map(gist, set(cells[1:])):
            cause = f"only the first row has the label {quoted(cells[0])}"
            flags = f"{named('header', True)} or {named('header', False)}"
            table.origin.doubt(table.lines[0], cause, f"Say whether it is a header, with {flags}")
    return read_labels(table.origin, cells, table.lines, reading.positive, advice)


def _refuse_games(table: Table) -> None:
    """Two columns of players would otherwise become a sample of words."""
    if {"winner", "loser"} <= {folded(name) for name in table.header or ()}:
        flags = ""
    elif _has_players(table):
        flags = f". {outcomes.advice(table.header)}" if table.header else ", and a header"
    else:
        return
    cause = f"this looks like a file of games: add {named('hypotheses', 'ranking')}{flags}"
    raise table.origin.error(None, f"{cause}. If it is a sample, name its {named('label')}")


def _has_players(table: Table) -> bool:
    """Whether two columns of words are named as sides, or pair off the same names."""
    words: dict[int, list[Cell]] = {
        place: column[:1000]
        for place, column in enumerate(table.columns)
        if not any(is_missing(cell) or _is_numeric(cell) for cell in column[:10])
    }

    def rarely_meet(a: int, b: int) -> bool:
        return 20 * sum(x == y for x, y in zip(words[a], words[b], strict=True)) <= len(words[a])

    header = table.header or []
    for sides in outcomes.side_columns(header):
        a, b = map(header.index, sides)
        if a in words and b in words and (len(table.lines) < 20 or rarely_meet(a, b)):
            return True
    if len(table.lines) < 10 and len(table.columns) > 2:
        return False
    names = {place: set(start) for place, start in list(words.items())[:50]}
    return any(
        len(names[a] | names[b]) > 2
        and 2 * len(names[a] & names[b]) >= min(len(names[a]), len(names[b]))
        and rarely_meet(a, b)
        for a, b in combinations(names, 2)
    )
