"""PrefLib ballots: .soc, .soi, .toc and .toi, in today's layout and in the one before 2022.

A ballot is a win for each name over each name that it ranks lower. Names that it ties, or leaves
out, give no game.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from halfspec._core.naming import named
from halfspec._read.games import Games, numbered_games
from halfspec._read.options import GamesReading
from halfspec._read.source import PathLike, Source, has_bad_bytes, quoted

MOST_PAIRS = 100_000_000
"""Over all the lines of a file, since a line of m names gives about m²/2."""

_TYPES = ("soc", "soi", "toc", "toi")
_FIELD = re.compile(r"#\s*(data type|number alternatives|number voters)\s*:\s*(\w{1,30})\s*", re.I)
_NAME = re.compile(r"#\s*alternative\s+name\s+([0-9]{1,9})\s*:(.*)", re.I)
_OLD_NAME = re.compile(r"([0-9]{1,9})\s*,(.*)")
_OLD_TOTALS = re.compile(r"[0-9]+\s*,\s*([0-9]{1,30})\s*,\s*[0-9]+")
_BALLOT = re.compile(r"([0-9]{1,30})\s*[:,](.*)")
_RANK = r"\s*+(?:[0-9]{1,9}|\{\s*+(?:[0-9]{1,9}\s*+(?:,\s*+[0-9]{1,9}\s*+)*+)?\})\s*+"
_ORDER = re.compile(rf"(?:{_RANK}(?:,{_RANK})*+)?")

_Lines = Iterator[tuple[int, str]]


def read_preflib(path: PathLike, *, encoding: str | None = None) -> Games:
    """Read ballots as games, so that the best ranking is Kemeny's.

    A ballot is a win for each name over each that it ranks lower. Names that it ties, or leaves
    out, give no game.
    """
    return parse_preflib(Source(path, encoding), GamesReading(encoding=encoding))


def is_preflib(source: Source) -> bool:
    start = (text.strip() for _, text in islice(source.lines(), 30))
    return source.suffix[1:] in _TYPES or any(map(_NAME.fullmatch, start))


@dataclass
class _Election:
    """What the file says of itself."""

    type: str
    names: dict[int, str] = field(default_factory=dict)
    alternatives: int | None = None
    voters: int | None = None


def parse_preflib(source: Source, reading: GamesReading) -> Games:
    election = _Election(source.suffix[1:])
    wins: defaultdict[int, Counter[int]] = defaultdict(Counter)
    voters = pairs = 0
    doubts: dict[str, int | None] = {}
    for line, text in _ballot_lines(source, election):
        count, ranks = _read_ballot(source, line, text, election)
        ranked = sum(map(len, ranks))
        voters += count
        pairs += ranked * (ranked - 1) // 2
        if pairs > MOST_PAIRS:
            raise source.error(line, f"the ballots are past the limit of {MOST_PAIRS:,} pairs")
        source.check_size(line, ranked * (ranked - 1) // 2, "pairs in one ballot")
        if election.type in ("soc", "toc") and ranked < len(election.names):
            doubts.setdefault(f"a {election.type} ballot does not rank all the names", line)
        above: list[int] = []
        for tied in ranks:
            for winner in above:
                beaten = wins[winner]
                for loser in tied:
                    beaten[loser] += count
            above += tied
    if not voters:
        raise source.error(None, "there are no ballots")
    if election.voters not in (None, voters):
        doubts[f"the header announces {election.voters} voters, and the file has {voters}"] = None
    advice = (
        f"It may be cut short. To read the ballots that are there, add {named('format', 'preflib')}"
    )
    for cause, first_line in doubts.items():
        source.doubt(first_line, cause, advice, is_settled=reading.format is not None)
    if election.alternatives not in (None, found := len(election.names)):
        source.warn(None, f"the header announces {election.alternatives} names, and has {found}")

    number = {alternative: i for i, alternative in enumerate(sorted(election.names), 1)}
    by_number = {
        (number[winner], number[loser]): count
        for winner, beaten in wins.items()
        for loser, count in beaten.items()
    }
    source.note(
        f"{voters:,} ballots, as a game for each pair; a tie or an unranked name gives no game"
    )
    players = _players(source, election)
    return numbered_games(players, by_number, source.finish(reading, "preflib"))


def _ballot_lines(source: Source, election: _Election) -> _Lines:
    """The other lines go into `election` as they pass."""
    lines = ((line, text.strip()) for line, text in source.lines() if text.strip())
    for line, text in lines:
        if found := _NAME.fullmatch(text):
            _add_name(source, line, election, int(found[1]), found[2])
        elif found := _FIELD.fullmatch(text):
            _add_field(source, line, election, found[1].lower(), found[2].lower())
        elif text.isdecimal() and len(text) < 9 and not election.names:
            _read_old_header(source, line, election, int(text), lines)
        elif not text.startswith("#") and (election.names or _BALLOT.fullmatch(text)):
            yield line, text


def _add_name(source: Source, line: int, election: _Election, number: int, text: str) -> None:
    name = text.strip() or str(number)
    if has_bad_bytes(name):
        raise source.error(line, f"the name is {quoted(name)}")
    if (earlier := election.names.setdefault(number, name)) != name:
        raise source.error(line, f"{number} is both {quoted(earlier)} and {quoted(name)}")


def _add_field(source: Source, line: int, election: _Election, name: str, value: str) -> None:
    if name == "data type":
        if value not in _TYPES:
            raise source.error(line, f"expected soc, soi, toc or toi, found {quoted(value)}")
        election.type = value
    elif not value.isdecimal():
        raise source.error(line, f"expected a whole number, found {quoted(value)}")
    elif name == "number voters":
        election.voters = (election.voters or 0) + int(value)  # Files may have been joined.
    else:
        election.alternatives = int(value)


def _read_old_header(
    source: Source, line: int, election: _Election, alternatives: int, lines: _Lines
) -> None:
    """After their number come the names, and then the voters, their weight and their orders."""
    election.alternatives = alternatives
    for name_line, text in islice(lines, alternatives):
        if not (found := _OLD_NAME.fullmatch(text)):
            raise source.error(name_line, f"expected NUMBER,NAME, found {quoted(text)}")
        _add_name(source, name_line, election, int(found[1]), found[2])
    line, text = next(lines, (line, ""))
    if not (found := _OLD_TOTALS.fullmatch(text)):
        raise source.error(line, f"expected the three totals below the names, found {quoted(text)}")
    election.voters = int(found[1])


def _read_ballot(
    source: Source, line: int, text: str, election: _Election
) -> tuple[int, list[list[int]]]:
    """How many voters cast it, and its groups of tied alternatives, the best first."""
    found = _BALLOT.fullmatch(text)
    if not (found and _ORDER.fullmatch(found[2])):
        raise source.error(line, f"expected a ballot such as 3: 1,{{2,4}},3, found {quoted(text)}")
    groups = re.findall(r"\{[^}]*\}|[0-9]+", found[2])
    ranks = [list(map(int, re.findall("[0-9]+", group))) for group in groups]
    if not election.names:
        source.check_size(line, election.alternatives or 0, "alternatives")
        election.names = {i: str(i) for i in range(1, (election.alternatives or 0) + 1)}
    seen = set()
    for alternative in (alternative for tied in ranks for alternative in tied):
        if alternative not in election.names:
            raise source.error(line, f"no line above names the alternative {alternative}")
        if alternative in seen:
            raise source.error(line, f"the ballot ranks {alternative} twice")
        seen.add(alternative)
    return int(found[1]), ranks


def _players(source: Source, election: _Election) -> tuple[str, ...]:
    """Alternatives that share a name are told apart by their numbers."""
    uses = Counter(election.names.values())
    players = tuple(
        name if uses[name] == 1 else f"{name} ({number})"
        for number, name in sorted(election.names.items())
    )
    if len(set(players)) < len(players):
        raise source.error(None, "two alternatives have the same name")
    return players
