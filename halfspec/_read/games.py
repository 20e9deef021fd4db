"""Games between named players, from tables of results or from a LOLIB matrix."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from halfspec._core.naming import OptionError, named
from halfspec._read import outcomes
from halfspec._read.decimals import PLAIN, exact, is_number, value_of
from halfspec._read.options import GamesReading, name_list
from halfspec._read.source import MOST_DIGITS, HowRead, Origin, Source, folded, listed, quoted
from halfspec._read.table import Numbers, Table, first_spellings, is_count
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.distributions import Example
from halfspec.spec.vectors import vector

MOST_PLAYERS = 2000
"""Of a LOLIB matrix."""
_WHOLE = re.compile(rf"[-+]?[0-9]{{1,{MOST_DIGITS}}}")

_COUNT_COLUMNS = ("count", "weight", "sample_weight")
# These are for `Table.spaced_name`.
_NAMES_A_COUNT = re.compile(
    r"(?:.+ )?(?:counts?|weights?|votes?|voters|ballots|freq|frequency|times|tally|total)"
    r"|n|num|number|wins|games|matches|(?:n|num|no|number) ?(?:of )?(?:wins|games|votes|matches)"
)
_NAMES_A_CIRCUMSTANCE = re.compile(
    r"\b(?:date|datetime|time|timestamp|year|season|month|week|day|matchday|round|stage|period|id"
    r"|index|unnamed|no|nr|game|match|board|table|court|venue|city|event|tournament|league|division"
    r"|group|referee|judge|attendance|duration|minutes|margin|age|rank|rating|elo|seed|notes?"
    r"|sets|moves)\b"
)


@dataclass(frozen=True)
class Games:
    """Who beat whom, and how often."""

    players: tuple[str, ...]
    """Their names as typed. The first is player 1."""
    counts: dict[Example, Rational]
    """How often each game e_winner − e_loser, labelled +1, was played."""
    appearance: tuple[int, ...] = field(default=(), compare=False)
    """The players' numbers, in the order in which the file first names them."""
    format: str = field(default="csv", compare=False)
    """That of the file."""
    note: str | None = field(default=None, compare=False)
    """How the file was counted, where a row was not simply one game."""
    how: HowRead = field(default_factory=HowRead, compare=False)
    """The options that it was read with, and all that was noted on the way."""


def game(winner: int, loser: int) -> Example:
    return vector((winner, -loser)), 1


def numbered_games(
    players: Sequence[str],
    wins: Mapping[tuple[int, int], Rational],
    how: HowRead,
    appearance: Sequence[int] = (),
) -> Games:
    """`wins` is by the numbers of the winner and the loser."""
    counts = {game(winner, loser): rational(count) for (winner, loser), count in wins.items()}
    order = tuple(appearance or range(1, len(players) + 1))
    note = "; ".join(how.notes) or None
    return Games(tuple(players), counts, order, how.options["format"], note, how)


def sides_of(reading: GamesReading) -> tuple[str, ...]:
    return reading.columns or ("winner", "loser")


def used_columns(origin: Origin, reading: GamesReading, header: Sequence[str]) -> list[str]:
    """The two sides and the scores, which the header must have."""
    names = list(map(folded, header))
    scores = [] if reading.score is None else [reading.score]
    if scores and folded(scores[0]) not in names:  # A comma may be part of one column's name.
        scores = list(name_list(scores[0]))
    used = [folded(name) for name in (*sides_of(reading), *scores)]
    if len(set(used)) < len(used) or "" in used or len(used) > 4:
        raise OptionError("the two players, and one or two scores, need columns of different names")
    if not set(used) <= set(names):
        wanted = f"{', '.join(used[:-1])} and {used[-1]}"
        cause = f"expected a header with the columns {wanted}, found {quoted(','.join(header))}"
        if all(map(is_number, header)):
            cause += f". For a matrix, add {named('format', 'lolib')}"
        elif reading.columns is None:
            cause += f". {outcomes.advice(header)}"
        raise origin.error(None, cause)
    if twice := next((name for name in used if names.count(name) > 1), None):
        raise origin.error(None, f"there are two {twice} columns")
    return used


def games_of(tables: Sequence[Table], reading: GamesReading) -> Games:
    """Tables that were joined in one file may differ in their other columns."""
    origin = tables[0].origin
    for name in (*(reading.ignore or ()), *filter(None, [reading.weight])):
        if all(table.lookup(name) is None for table in tables):
            tables[0].find(name)
    if reading.positive is not None and reading.score is None:
        raise OptionError(f"for games, {named('positive')} needs {named('score')}")
    results = [_results(table, reading) for table in tables if table.lines]
    if not results:
        raise origin.error(None, "there are no games below the header")
    pairs = [list(zip(*map(each.table.texts, each.sides), strict=True)) for each in results]
    player = first_spellings(origin, dict.fromkeys(chain.from_iterable(chain(*pairs))))
    sides = set(map(folded, sides_of(reading)))
    like_headers = [name for name in player if folded(name) in sides]
    if like_headers and (len(tables) > 1 or origin.rules == 1):
        cause = f"a game of {listed(like_headers)} cannot be told from a later header"
        origin.doubt(None, cause, "Rename the columns")

    wins: defaultdict[tuple[str, str], Rational] = defaultdict(int)
    left_out: Counter[str] = Counter()
    for each, typed in zip(results, pairs, strict=True):
        named_pairs = [(player[first], player[second]) for first, second in typed]
        for pair, count in _wins(each, named_pairs, reading, left_out):
            wins[pair] += count
    if left_out:
        rows = ", ".join(f"{count:,} {why}" for why, count in left_out.items())
        origin.caveat(f"rows left out: {rows}")
    origin.left_out(reading.ignore or ())
    how = origin.finish(reading, "csv")
    if not wins:
        origin.warn(None, "no game has a winner")

    number = {name: i for i, name in enumerate(sorted(set(player.values())), 1)}
    by_number = {(number[a], number[b]): count for (a, b), count in wins.items()}
    appearance = [number[name] for name in dict.fromkeys(player.values())]
    return numbered_games(list(number), by_number, how, appearance)


def _results(table: Table, reading: GamesReading) -> outcomes.Results:
    header = table.header or []
    used = used_columns(table.origin, reading, header)
    first, second, *scores = map([folded(name) for name in header].index, used)
    for place in (first, second):
        if "" in table.columns[place]:
            line = table.lines[table.columns[place].index("")]
            table.origin.fault(line, f"the {table.name(place)}'s name is missing")
    return outcomes.Results(table, (first, second), tuple(scores))


def _wins(
    results: outcomes.Results,
    pairs: list[tuple[str, str]],
    reading: GamesReading,
    left_out: Counter[str],
) -> list[tuple[tuple[str, str], Rational]]:
    """The winner and the loser of each row that has them, and its count."""
    table = results.table
    taken = {*results.sides, *results.scores, *map(table.lookup, reading.ignore or ())}
    spare = [place for place in range(len(table.columns)) if place not in taken]
    usual = (place for name in _COUNT_COLUMNS for place in spare if results.name(place) == name)
    weight = table.lookup(reading.weight) if reading.weight else next(usual, None)
    spare = [place for place in spare if place != weight and set(table.columns[place]) != {""}]
    unexplained = [place for place in spare if not _is_circumstance(table, place)]
    if results.scores:
        leads = outcomes.leads(results, reading.positive)
    else:
        leads = outcomes.leads_without_score(results, spare, unexplained)

    won: list[tuple[str, str] | None] = []
    for (first, second), lead in zip(pairs, leads, strict=True):
        if first == second or not lead:
            left_out["against themselves" if first == second else "drawn or unplayed"] += 1
            won.append(None)
        else:
            won.append((first, second) if lead > 0 else (second, first))
    decided = table if all(won) else table.keeping(won)
    if reading.weight is None:
        is_alone = weight is None and len(unexplained) == 1 and not results.scores
        for place in spare:
            _doubt_counts(decided, place, is_alone)
    counts: Sequence[Rational] = [1] * len(decided.lines)
    if weight is not None and (reading.weight or _does_count(decided, weight)):
        table.origin.note(f"a row counts as its {quoted(table.name(weight))}")
        counts = Numbers(decided, [weight], reading.decimal).counts(weight)
    return list(zip(filter(None, won), counts, strict=True))


def _is_circumstance(table: Table, place: int) -> bool:
    """Whether it says when or where a game was played, which has no bearing on the ranking."""
    name, values = table.spaced_name(place), map(value_of, set(table.columns[place]))
    if not name or all(value is not None and 1850 <= value <= 2100 for value in values):
        return True
    return bool(_NAMES_A_CIRCUMSTANCE.search(name)) and not outcomes.names_an_outcome(name)


def _doubt_counts(table: Table, place: int, is_alone: bool) -> None:
    """A lone spare column of whole numbers may be meant as the counts, under any name."""
    name, cells = table.spaced_name(place), set(table.columns[place])
    is_told = _is_circumstance(table, place) or outcomes.names_an_outcome(name) or "point" in name
    may_be_meant = is_alone and not is_told and all(str(cell).isdigit() for cell in cells)
    is_named = _NAMES_A_COUNT.fullmatch(name) and 2 * sum(map(is_count, cells)) >= len(cells)
    if (may_be_meant or is_named) and cells - {"1", 1}:
        as_weight, as_nothing = table.flag("weight", place), table.flag("ignore", place)
        advice = f"If it does, add {as_weight}, and if not, {as_nothing}"
        table.origin.doubt(None, f"{table.describe(place)} may count the games", advice)


def _does_count(table: Table, place: int) -> bool:
    """For a column that has one of the usual names."""
    name, cells = folded(table.name(place)), set(table.columns[place])
    rule = f"{table.describe(place)} does not count the games"
    if name != "count" and not any(map(is_number, cells)):
        table.origin.note(f"{rule}, as it has no numbers")
        return False
    was_read = name == "weight" and all(map(is_count, cells))
    return name == "count" or not table.origin.keeps_old_rule(rule, 1 if was_read else 2)


def parse_lolib(source: Source, reading: GamesReading) -> Games:
    """The size n, and n rows of n numbers in any layout, perhaps between titles."""
    lines = ((line, words) for line, text in source.lines() if (words := text.split()))
    size_line, first = next((row for row in lines if all(map(_WHOLE.fullmatch, row[1]))), (1, []))
    if not first:
        raise source.error(1, "expected the size of the matrix, and found no line of numbers")
    n = int(first[0])
    if not 1 <= n <= MOST_PLAYERS:
        raise source.error(size_line, f"the size must be from 1 to {MOST_PLAYERS}, found {n}")

    wins: dict[tuple[int, int], Rational] = {}
    seen = 0
    for line, words in chain([(size_line, first[1:])], lines):
        if odd := next((word for word in words if not PLAIN.fullmatch(word)), None):
            if seen == n * n:  # LOLIB's own files may end with their title.
                continue
            raise source.error(line, f"expected a number, found {quoted(odd)}")
        for word in words:
            row, column = divmod(seen, n)
            seen += 1
            if row == n:
                raise source.error(line, f"there are more than the {n * n} entries of size {n}")
            if row != column and word != "0" and (entry := exact(word)):
                if entry < 0:
                    source.fault(line, f"the entry {word} is negative")
                wins[row + 1, column + 1] = entry
    if seen < n * n:
        cause = f"size {n} needs {n * n} entries, found {seen}: it is probably cut short"
        raise source.error(size_line, cause)
    return numbered_games([str(i + 1) for i in range(n)], wins, source.finish(reading, "lolib"))
