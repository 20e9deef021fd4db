"""Who won a game: by a score, two scores, the winner's name, or a word for a side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from os.path import commonprefix

from halfspec._read.cells import Row, folded
from halfspec._read.decimals import either_plain, exact, is_missing
from halfspec._read.source import InputError, Origin, quoted
from halfspec.spec.arithmetic import Rational

_DASH = "[-:\u2010-\u2015\u2212]"
_POINTS = r"[0-9]{1,9}(?:[.,]5|\.0| ?½)?|½|1/2|\.5"
_SCORE = re.compile(rf"({_POINTS}) ?{_DASH} ?({_POINTS})")
_DRAW = re.compile(r"[dtx=½]|1/2|drawn?|tied?|(?:tie ?\()?both[ _]?(?:bad|good)\)?|equal|neither")
_UNPLAYED = re.compile(
    rf"[p*]|[-p?]? ?{_DASH} ?[-p?]?|vs?\.?|tb[acd]|postponed|cancell?ed|abandoned|no result"
    # A forfeit or a walkover gives points, and says nothing of who plays better.
    rf"|[-+] ?(?:{_DASH}|/)? ?[-+]|[01]f ?{_DASH} ?[01]f|[01]{_DASH}[01] ?\(?(?:ff?|forfeit)\)?"
    r"|forfeit|w/o|walkover|bye"
)

_SIDES = [
    ("home", "away"),
    ("home", "visitor"),
    ("white", "black"),
    ("left", "right"),
    ("first", "second"),
    ("a", "b"),
    ("1", "2"),
]
"""What people call the two sides, in the names of columns and in their cells."""
_FOR_THE_FIRST = [
    {"w": 1, "win": 1, "won": 1, "l": -1, "loss": -1, "lost": -1, "lose": -1},
    {"true": 1, "yes": 1, "false": -1, "no": -1},
]
_NUMBER_CODES: list[dict[Rational, int]] = [
    {1: 1, 0: -1, Fraction(1, 2): 0},
    {1: 1, 2: -1, 0: 0},
    {1: 1, -1: -1, 0: 0},
]
_NAMES_A_RESULT = re.compile(
    r"winn(?:er|ing)|result|outcome|victor|verdict|prefer|choice|chosen|^(?:ft|ftr|res|label)$"
)
_NAMES_A_SCORE = re.compile(r"score|goal|^(?:ft)?[ha]g$")
_NAMES_POINTS = re.compile(r"point|pts|runs|sets|(?<![a-z])w[io]ns?(?![a-z])")
_NAMES_A_DRAW = re.compile(r"(?:is[ _]?)?(?:drawn?|tied?)")


@dataclass(frozen=True)
class Export:
    """A header, and the rows of its width down to the next one."""

    origin: Origin
    header: Row
    rows: list[Row]
    sides: tuple[int, int]
    """The columns of the two players, from 0."""
    scores: tuple[int, ...]
    """The columns that decide between them. With none, the first side won."""

    def spare_columns(self) -> list[int]:
        used = (*self.sides, *self.scores)
        return [place for place in range(len(self.header.cells)) if place not in used]

    def name(self, place: int) -> str:
        return folded(self.header.cells[place])


def leads(export: Export) -> list[int]:
    """For each row, 1 if the first side won, −1 if the second did, and 0 if neither."""
    if not export.scores:
        _doubt_spare_columns(export)
        return [1] * len(export.rows)
    found, guess = _read_scores(export)
    if guess:
        export.origin.warn(export.header.line, guess)
    return found


def _read_scores(export: Export) -> tuple[list[int], str | None]:
    """The leads, and what had to be assumed for them."""
    if len(export.scores) == 2:
        return [_lead_by_two_scores(export, row) for row in export.rows], None
    (place,) = export.scores
    words = [folded(row[place]) for _, row in export.rows]
    scored = {word: lead for word in set(words) if (lead := _lead_by_score(word)) is not None}
    others = set(words) - set(scored)

    named = [_lead_by_name(export, row) for row in export.rows]
    unnamed = {word for word, lead in zip(words, named, strict=True) if not lead} & others
    code, guess = _code(export, others) if others else ({}, _reversed_sides(export, scored))
    if any(named) and not unnamed:
        by_name = [lead or scored[word] for word, lead in zip(words, named, strict=True)]
        is_clear = not others <= set(code) or by_name == [(code | scored)[word] for word in words]
        return by_name, None if is_clear else "the score was read as the winner's name, not a side"
    if others <= set(code):
        return list(map((code | scored).__getitem__, words)), guess
    # Blame a cell that the better of the two readings leaves unexplained.
    is_by_name = sum(map(bool, named)) > sum(word in code for word in words)
    line, row = next(
        row
        for row, word, lead in zip(export.rows, words, named, strict=True)
        if word in others and not (lead if is_by_name else word in code)
    )
    raise export.origin.error(
        line,
        "expected a score such as 2-1, the winner's name or side, a draw, or nothing if unplayed, "
        f"found {quoted(row[place])}",
    )


def _sign(difference: Rational) -> int:
    return (difference > 0) - (difference < 0)


def _points(text: str) -> Rational | None:
    halves = re.sub(" ?½|^1/2$", ".5", text)
    return exact(number) if (number := either_plain(halves)) else None


def _is_unplayed(word: str) -> bool:
    return is_missing(word) or bool(_UNPLAYED.fullmatch(word))


def _lead_by_score(word: str) -> int | None:
    if found := _SCORE.fullmatch(word):
        return _sign((_points(found[1]) or 0) - (_points(found[2]) or 0))
    return 0 if _DRAW.fullmatch(word) or _is_unplayed(word) else None


def _lead_by_name(export: Export, row: Row) -> int:
    winner = row.cells[export.scores[0]]
    first, second = (row.cells[place] for place in export.sides)
    if winner in (first, second):
        return 1 if winner == first else -1
    return (folded(winner) == folded(first)) - (folded(winner) == folded(second))


def _lead_by_two_scores(export: Export, row: Row) -> int:
    texts = [row.cells[place] for place in export.scores]
    first, second = map(_points, texts)
    if first is not None and second is not None:
        return _sign(first - second)
    if all(_is_unplayed(folded(text)) or text == "+" for text in texts):
        return 0
    found = " and ".join(map(quoted, texts))
    raise export.origin.error(row.line, f"expected two scores, or none if unplayed, found {found}")


def _parts(name: str) -> list[str]:
    """HomeTeam has the parts home and team, and player_1 has player and 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def _words_for_sides(export: Export) -> dict[str, int]:
    """What tells the two columns' names apart, as model_a and a do, or home and h."""
    names = [export.name(place) for place in export.sides]
    parts = [set(_parts(export.header.cells[place])) for place in export.sides]
    shared_end = len(commonprefix([name[::-1] for name in names]))  # noqa: RUF071 (no paths)
    words = []
    for name, own, other in zip(names, parts, parts[::-1], strict=True):
        telling = (own - other) | {name[: len(name) - shared_end] or name}
        spelled = {name, name.replace("_", " "), name.replace("_", "").replace(" ", "")}
        initials = {word[0] for word in telling if word.isalpha()}
        wins = {f"{word}{gap}{won}" for word in telling for gap in " _" for won in ("win", "wins")}
        words.append(telling | spelled | initials | wins)
    return dict.fromkeys(words[0] - words[1], 1) | dict.fromkeys(words[1] - words[0], -1)


def _codes(export: Export, words: set[str]) -> Iterator[tuple[dict[str, int], bool]]:
    """Each way to read a column of words, and whether the header makes it certain."""
    by_header = _words_for_sides(export)
    yield by_header, True
    # A column such as away_won speaks of the side that it names.
    title = _parts(export.header.cells[export.scores[0]])
    side = next((by_header[part] for part in title if part in by_header), 0)
    for code in _FOR_THE_FIRST:
        yield {word: lead * (side or 1) for word, lead in code.items()}, bool(side)
    for first, second in _SIDES:
        if not first.isdigit():
            turn = -1 if -1 in (by_header.get(first), -by_header.get(second, 0)) else 1
            yield {first: turn, first[0]: turn, second: -turn, second[0]: -turn}, False
    values = {word: value for word in words if (value := _points(word)) is not None}
    if values and set(values.values()) != {2}:  # A lone 2 may as well be one side's goals.
        for numbers in _NUMBER_CODES:
            turn = -1 if 2 in numbers and by_header.get("2") == 1 else side or 1
            code = {word: turn * numbers[v] for word, v in values.items() if v in numbers}
            yield code, False


def _code(export: Export, words: set[str]) -> tuple[dict[str, int], str | None]:
    """The way that reads the most of the words, and what it assumes."""
    code, is_certain = max(_codes(export, words), key=lambda way: len(words & set(way[0])))
    first, second = (quoted(export.header.cells[place]) for place in export.sides)
    meaning = {1: f"a win for {first}", -1: f"a win for {second}", 0: "a draw"}
    read = (f"{quoted(word)} as {meaning[code[word]]}" for word in sorted(words & set(code)))
    return code, None if is_certain else f"read the score {', '.join(read)}"


def _reversed_sides(export: Export, scored: dict[str, int]) -> str | None:
    by_header = _words_for_sides(export)
    if any(scored.values()) and -1 in (by_header.get("home"), by_header.get("white")):
        first = quoted(export.header.cells[export.sides[0]])
        return f"a score's first number was read as that of {first}, which --columns names first"
    return None


def _doubt_spare_columns(export: Export) -> None:
    """Without --score the first side always wins, so say if another column seems to decide."""
    first = export.header.cells[export.sides[0]]
    is_winner = bool(re.search("winn|won|victor|chosen|prefer|better", first.casefold()))
    doubt = f"every row was read as a win for {quoted(first)}"
    for scores in _deciding_columns(export, is_winner):
        names = ",".join(export.header.cells[place] for place in scores)
        flag = f"--score {_as_typed(names)}"
        export.origin.warn(export.header.line, f"{doubt}. If {quoted(names)} decides, add {flag}")
        return
    for place in export.spare_columns():
        for line, row in export.rows if _may_mark_draws(export, place) else ():
            if _marks_a_draw(export.name(place), folded(row[place])):
                name = quoted(export.header.cells[place])
                export.origin.warn(line, f"{doubt}, though {name} seems to mark this one as drawn")
                return
    unread = {export.name(place) for place in export.spare_columns()} - {"", "count", "weight"}
    if unread and _side_columns([export.header.cells[place] for place in export.sides]):
        export.origin.warn(export.header.line, f"{doubt}. If a column decides, add --score")


def _may_mark_draws(export: Export, place: int) -> bool:
    name = export.name(place)
    return bool(_NAMES_A_DRAW.fullmatch(name) or _NAMES_A_RESULT.search(name))


def _marks_a_draw(name: str, word: str) -> bool:
    if _NAMES_A_DRAW.fullmatch(name):
        return word in ("1", "1.0", "true", "t", "yes", "y", "x")
    return word in ("draw", "drawn", "tie", "tied")


def _deciding_columns(export: Export, is_winner: bool) -> Iterator[tuple[int, ...]]:
    """The likeliest first. Beside a column of winners, only those that contradict it."""
    spare = export.spare_columns()
    results = [place for place in spare if _NAMES_A_RESULT.search(export.name(place))]
    scores = [place for place in spare if _NAMES_A_SCORE.search(export.name(place))]
    points = [place for place in spare if _NAMES_POINTS.search(export.name(place))]
    groups = (results, scores) if is_winner else (results, scores, points)
    by_name = [place for group in groups for place in group]
    pairs = [tuple(group[:2]) for group in groups if len(group) > 1]
    by_content = [place for place in spare if _holds_results(export, place)]
    for columns in (*pairs, *((place,) for place in (*by_name, *by_content))):
        try:
            found, _ = _read_scores(replace(export, scores=columns))
        except InputError:
            continue
        filled = (any(row[place] for place in columns) for _, row in export.rows)
        if any(lead != 1 and is_filled for lead, is_filled in zip(found, filled, strict=True)):
            yield columns
    if not is_winner:
        yield from ((place,) for place in by_name if export.name(place) != "wins")


def _holds_results(export: Export, place: int) -> bool:
    """Whether its first cells are scores, sides or players, and not times, seasons or numbers."""
    by_header = _words_for_sides(export)
    as_score = replace(export, scores=(place,))
    telling = 0
    for row in export.rows[:100]:
        word = folded(row.cells[place])
        is_score = _SCORE.fullmatch(word) and not re.search(r"[0-9]{4}|:[0-9]{2}|\b0[0-9]", word)
        is_side = word in by_header or _lead_by_name(as_score, row)
        if is_score or (is_side and not word.isdigit()):
            telling += 1
        elif not (_DRAW.fullmatch(word) or _is_unplayed(word)):
            return False
    return telling > 0


def _side_columns(header: Sequence[str]) -> tuple[str, str] | None:
    return next(side_columns(header), None)


def side_columns(header: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs of names that differ as two sides do, such as HomeTeam and AwayTeam."""
    by_parts = {tuple(_parts(name)): name for name in header}
    for first, second in _SIDES:
        for parts, name in by_parts.items():
            other = tuple(second if part == first else part for part in parts)
            if other != parts and other in by_parts and not _NAMES_A_SCORE.search(name.casefold()):
                yield name, by_parts[other]


def advice(header: Sequence[str]) -> str:
    """The flags that a file with this header probably needs."""
    sides = _side_columns(header) or ("A", "B")
    spare = [name for name in header if name not in sides]
    results = [name for name in spare if _NAMES_A_RESULT.search(folded(name))]
    scores = [name for name in spare if _NAMES_A_SCORE.search(folded(name))]
    deciding = results[:2] if len(results) > 2 else results[:1] or scores[:2]
    columns, score = (_as_typed(",".join(names)) for names in (sides, deciding or ["COLUMN"]))
    flags = f"--columns {columns} --score {score}"
    return f"Name the two sides, and what decides unless the first always won, as in {flags}"


def _as_typed(value: str) -> str:
    """A flag's value, as a shell needs it."""
    return value if re.fullmatch(r"[\w,]{1,60}", value) else quoted(value)
