"""Who won a game: by a score, two scores, the winner's name, or a word for a side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from os.path import commonprefix

from halfspec._core.naming import named
from halfspec._read.decimals import Cell, is_missing, value_of
from halfspec._read.options import joined
from halfspec._read.source import InputError, Origin, folded, listed, quoted
from halfspec._read.table import Table, name_words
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
_NAMES_THE_WINNER = re.compile("winn|won|victor|chosen|prefer|better|^w(?:team|$)")
_NAMES_A_RESULT = re.compile(
    r"winn(?:er|ing)|result|outcome|victor|verdict|prefer|choice|chosen|^(?:ft|ftr|res|label)$"
)
_NAMES_A_SCORE = re.compile(r"score|goal|^(?:ft)?[ha]g$")
_NAMES_A_DRAW = re.compile(r"^(?:is[ _]?)?(?:drawn?|tied?)$")


@dataclass(frozen=True)
class Results:
    """A table of games, and the places of its columns, from 0."""

    table: Table
    sides: tuple[int, int]
    scores: tuple[int, ...]
    """The columns that decide between the sides. With none, the first side won."""

    def name(self, place: int) -> str:
        return folded(self.table.name(place))

    def words(self, place: int) -> list[str]:
        cells = self.table.columns[place]
        words = {cell: folded(str(cell)) for cell in set(cells)}
        return list(map(words.__getitem__, cells))


def leads(results: Results, positive: str | None = None) -> list[int]:
    """For each row, 1 if the first side won, −1 if the second did, and 0 if neither."""
    if len(results.scores) == 2:
        return _leads_by_two_scores(results)
    (place,) = results.scores
    table, words = results.table, results.words(place)
    scored = {word: lead for word in set(words) if (lead := _lead_by_score(word)) is not None}
    others = set(words) - set(scored)
    by_name = _leads_by_name(results, place)
    unnamed = {word for word, lead in zip(words, by_name, strict=True) if not lead} & others
    if any(by_name) and not unnamed and positive is None:
        table.origin.note(f"{table.describe(place)} names the winner")
        return [lead or scored[word] for word, lead in zip(words, by_name, strict=True)]
    if any(scored.values()):
        _doubt_the_order(results)

    code = _code(results, others, positive)
    if unread := others - set(code):
        # Blame a cell that neither reading explains, if there is one.
        row = next(i for i, word in enumerate(words) if word in (unread & unnamed or unread))
        cause = "expected a score such as 2-1, the winner's name or side, a draw, or nothing"
        cause += f" if unplayed, found {quoted(str(table.columns[place][row]))}"
        if len(others) == 2:
            cause += f". If it is a code, name the first side's win with {named('positive')}"
        raise table.origin.error(table.lines[row], cause)
    return list(map((code | scored).__getitem__, words))


def _sign(difference: Rational) -> int:
    return (difference > 0) - (difference < 0)


def _points(text: str) -> Rational | None:
    return value_of(re.sub(" ?½|^1/2$", ".5", text))


def _is_unplayed(word: str) -> bool:
    return is_missing(word) or bool(_UNPLAYED.fullmatch(word))


def _lead_by_score(word: str) -> int | None:
    if found := _SCORE.fullmatch(word):
        return _sign((_points(found[1]) or 0) - (_points(found[2]) or 0))
    return 0 if _DRAW.fullmatch(word) or _is_unplayed(word) else None


def _leads_by_name(results: Results, place: int) -> list[int]:
    def lead(winner: Cell, first: Cell, second: Cell) -> int:
        return 1 if winner == first else -1 if winner == second else 0

    places = (place, *results.sides)
    as_typed = map(lead, *(results.table.columns[place] for place in places))
    in_any_case = map(lead, *map(results.words, places))
    return [typed or other for typed, other in zip(as_typed, in_any_case, strict=True)]


def _leads_by_two_scores(results: Results) -> list[int]:
    pairs = list(zip(*map(results.words, results.scores), strict=True))
    by_pair = dict.fromkeys(pairs, 0)
    for pair in by_pair:
        first, second = map(_points, pair)
        if first is not None and second is not None:
            by_pair[pair] = _sign(first - second)
        elif not all(_is_unplayed(word) or word == "+" for word in pair):
            cause = f"expected two scores, or none if unplayed, found {listed(pair)}"
            results.table.origin.fault(results.table.lines[pairs.index(pair)], cause)
    return list(map(by_pair.__getitem__, pairs))


def _words_for_sides(results: Results) -> dict[str, int]:
    """What tells the two columns' names apart, as model_a and a do, or home and h."""
    names = [results.name(place) for place in results.sides]
    parts = [set(name_words(results.table.name(place))) for place in results.sides]
    shared_end = len(commonprefix([name[::-1] for name in names]))  # noqa: RUF071 (no paths)
    words = []
    for name, own, other in zip(names, parts, parts[::-1], strict=True):
        telling = (own - other) | {name[: len(name) - shared_end] or name}
        spelled = {name, name.replace("_", " "), name.replace("_", "").replace(" ", "")}
        initials = {word[0] for word in telling if word.isalpha()}
        wins = {f"{word}{gap}{won}" for word in telling for gap in " _" for won in ("win", "wins")}
        words.append(telling | spelled | initials | wins)
    return dict.fromkeys(words[0] - words[1], 1) | dict.fromkeys(words[1] - words[0], -1)


def _codes(results: Results, words: set[str]) -> Iterator[tuple[dict[str, int], bool]]:
    """Each way to read a column of words, and whether it is plain which side they mean."""
    by_header = _words_for_sides(results)
    yield by_header, True
    # A column such as away_won speaks of the side that it names.
    title = name_words(results.table.name(results.scores[0]))
    side = next((by_header[part] for part in title if part in by_header), 0)
    for code in _FOR_THE_FIRST:
        yield {word: lead * (side or 1) for word, lead in code.items()}, True
    for first, second in _SIDES:
        if not first.isdigit():
            is_reversed = by_header.get(first) == -1 or by_header.get(second) == 1
            turn = -1 if is_reversed else 1
            yield {first: turn, first[0]: turn, second: -turn, second[0]: -turn}, True
    values = {word: value for word in words if (value := _points(word)) is not None}
    if values and set(values.values()) != {2}:  # A lone 2 may as well be one side's goals.
        # 0 and 1 alone may as well number the sides.
        is_plain = bool(side or {2, Fraction(1, 2)} & set(values.values()))
        for numbers in _NUMBER_CODES:
            turn = -1 if 2 in numbers and by_header.get("2") == 1 else side or 1
            yield {word: turn * numbers[v] for word, v in values.items() if v in numbers}, is_plain


def _code(results: Results, words: set[str], positive: str | None) -> dict[str, int]:
    """The way that reads the most of the words. `positive` is the first side's win."""
    origin = results.table.origin
    code, is_plain = max(_codes(results, words), key=lambda way: len(words & set(way[0])))
    if positive is not None:
        value = _points(positive)
        win = next(
            (w for w in words if value is not None and _points(w) == value), folded(positive)
        )
        if words <= set(code) and code.get(win):
            code = {word: lead * code[win] for word, lead in code.items()}
        else:
            code = {win: 1} | dict.fromkeys(sorted(words - {win})[:1], -1)
    if not words or not words <= set(code):
        return code
    first, second = (quoted(results.table.name(place)) for place in results.sides)
    meaning = {1: f"a win for {first}", -1: f"a win for {second}", 0: "a draw"}
    if is_plain or positive is not None:
        origin.note(", ".join(f"{quoted(word)} is {meaning[code[word]]}" for word in sorted(words)))
    else:
        cause = f"the scores {listed(sorted(words))} do not say which side won"
        origin.doubt(
            None, cause, f"Name the one that is {meaning[1]}, as in {named('positive', 1)}"
        )
    return code


def _doubt_the_order(results: Results) -> None:
    """Scores are written with the home side first, and mostly in the file's order of sides."""
    by_header, (first, second) = _words_for_sides(results), results.sides
    if first > second and -1 in (by_header.get("home"), by_header.get("white")):
        cause = f"a score's first number counts for {quoted(results.table.name(first))}"
        advice = (
            f"Name the sides in the file's order: {results.table.flag('columns', second, first)}"
        )
        results.table.origin.doubt(None, cause, advice)


def leads_without_score(results: Results, spare: list[int], unexplained: list[int]) -> list[int]:
    """The first side won, unless a spare column marks a draw or may say otherwise."""
    table, first = results.table, results.table.name(results.sides[0])
    is_winner = bool(_NAMES_THE_WINNER.search(folded(first)))
    if is_winner:  # Then a column such as winner_rank describes the player.
        spare = [
            place
            for place in spare
            if not re.fullmatch("winner.(?!score|goal).*", results.name(place))
        ]
    deciding = next(_deciding_columns(results, spare, [] if is_winner else unexplained), None)
    if deciding or (unexplained and not is_winner):
        flag = table.flag("score", *deciding) if deciding else named("score")
        ignored = deciding if deciding and is_winner else sorted({*unexplained, *(deciding or ())})
        advice = (
            f"Name what decides with {flag}. If nothing does, add {table.flag('ignore', *ignored)}"
        )
        table.origin.doubt(None, f"every row would count as a win for {quoted(first)}", advice)
    elif not is_winner:
        table.origin.note(f"every row is a win for {quoted(first)}")
    for place in spare:
        marks = {"draw", "drawn", "tie", "tied"}
        if _NAMES_A_DRAW.fullmatch(results.name(place)):
            marks |= {"1", "1.0", "true", "t", "yes", "y", "x"}
        elif not _NAMES_A_RESULT.search(results.name(place)):
            continue
        found = [int(word not in marks) for word in results.words(place)]
        if not all(found) and not table.origin.keeps_old_rule("a row marked as a draw is a win"):
            return found
    return [1] * len(table.lines)


def _deciding_columns(
    results: Results, spare: list[int], others: list[int]
) -> Iterator[tuple[int, ...]]:
    """Those that read as results, and are not all wins for the first side. The likeliest first."""
    named_results = [place for place in spare if _NAMES_A_RESULT.search(results.name(place))]
    scores = [place for place in spare if _NAMES_A_SCORE.search(results.name(place))]
    pairs = [tuple(group[:2]) for group in (scores, named_results) if len(group) > 1]
    singles = [(place,) for place in (*named_results, *([] if scores[1:] else scores), *others)]
    for columns in (*pairs, *([tuple(others)] if len(others) == 2 else []), *singles):
        # What a trial finds amiss is no fault of the file's.
        trial = replace(results.table, origin=Origin("", rules=2))
        try:
            found = leads(Results(trial, results.sides, columns))
            trial.origin.refuse_faults()
        except InputError:
            continue
        cells = results.table.columns[columns[0]]
        if any(lead != 1 and cell != "" for lead, cell in zip(found, cells, strict=True)):
            yield columns


def names_an_outcome(name: str) -> bool:
    return any(names.search(name) for names in (_NAMES_A_RESULT, _NAMES_A_SCORE, _NAMES_A_DRAW))


def side_columns(header: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs of names that differ as two sides do, such as HomeTeam and AwayTeam."""
    by_parts = {tuple(name_words(name)): name for name in header}
    for first, second in _SIDES:
        for parts, name in by_parts.items():
            other = tuple(second if part == first else part for part in parts)
            if other != parts and other in by_parts and not _NAMES_A_SCORE.search(name.casefold()):
                yield name, by_parts[other]


def advice(header: Sequence[str]) -> str:
    """The options that a file with this header probably needs."""
    sides = next(side_columns(header), ("A", "B"))
    spare = [name for name in header if name not in sides]
    results = [name for name in spare if _NAMES_A_RESULT.search(folded(name))]
    scores = [name for name in spare if _NAMES_A_SCORE.search(folded(name))]
    deciding = results[:2] if len(results) > 2 else results[:1] or scores[:2] or ["COLUMN"]
    flags = f"{named('columns', joined(sides)[:80])} {named('score', joined(deciding)[:80])}"
    return f"Name the two sides, and what decides unless the first always won, as in {flags}"
