"""The best ranking of named players, and how much of it the games really decide."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from math import inf, lcm
from typing import Any, cast

import numpy as np

from halfspec._core.options import keywords
from halfspec._read.games import Games, game
from halfspec._read.options import GamesReading
from halfspec._read.source import RULES, PathLike
from halfspec._solve.options import RankOptions, SearchOptions
from halfspec._solve.problems import BestRanking
from halfspec._solve.solving import ErmSolution, check_destination, solve
from halfspec.oracles import erm
from halfspec.oracles._erm.insertion import settled
from halfspec.oracles._worker import search_clock
from halfspec.spec.hypotheses import Ranking, Rankings

_SECONDS_FOR_UNIQUENESS = 3
_MOST_FOR_THE_NEAREST = 14
_MOST_FOR_A_TABLE = 1000
_STRENGTH_ROUNDS = 200
_UNIQUENESS = {
    True: "yes",
    False: "no (other rankings are as good, and --places gives each player's range)",
    None: "unknown (it could not be settled in time)",
}


@dataclass(frozen=True)
class RankResult(ErmSolution):
    """A `Solution` with the players' names."""

    ranking: tuple[str, ...]
    unique: bool | None
    """Whether no other ranking is as good. It is None if that could not be settled in time."""
    places: dict[str, tuple[int, int]] | None
    """Each player's best and worst place over all the best rankings, if asked for and found."""
    are_places_asked: bool = field(default=False, repr=False)
    problem: BestRanking = field(repr=False, compare=False, kw_only=True)

    def _fields(self) -> dict[str, Any]:
        ties = {"unique": self.unique, "places": self.places}
        return super()._fields() | ties | {"note": self.problem.games.note}

    def _lines(self) -> dict[str, object]:
        rows = []
        for place, player in enumerate(self.ranking, 1):
            best, worst = self.places[player] if self.places else (place, place)
            name = player if player.isprintable() else repr(player)
            rows.append(f"{place}. {name}" + (f" (from {best} to {worst})" if best < worst else ""))
        unique, places = _UNIQUENESS[self.unique], None
        if self.are_places_asked and self.unique is False:
            unique = "no"
        if self.are_places_asked and self.places is None:
            places = "unknown (the search was stopped)"
        return {
            "error": self._error_in_words(),
            "ranking": "\n".join(rows),
            "unique": unique,
            "places": places,
            "note": self.problem.games.note,
        }


@keywords
def rank(
    games: Any, *, certificate: PathLike | None = None, options: RankOptions, reading: GamesReading
) -> RankResult:
    """The ranking with the fewest upsets, as `halfspec erm --class ranking` gives it.

    `games` is `Games`, a file or a DataFrame. Ties between rankings go by Bradley–Terry strength,
    then by first appearance, and never by names.
    """
    check_destination(certificate, games)
    return cast(RankResult, solve(BestRanking.read(games, reading, RULES), options, certificate))


def best_ranking(problem: BestRanking, options: RankOptions) -> RankResult:
    started, games, n = search_clock(), problem.games, len(problem.players)
    deadline = started + (inf if options.time_limit is None else options.time_limit)
    # The search sees the players numbered by strength, so their names cannot sway it.
    seeding = _by_strength(games)
    number = {player: i for i, player in enumerate(seeding, 1)}
    wins = {(number[a], number[b]): count for (a, b), count in _pairs(games).items()}
    counts = dict(sorted((game(*pair), count) for pair, count in wins.items()))
    found = erm(Rankings(n), counts, **vars(SearchOptions.of(options)))
    order, unique, ranges = list(found.hypothesis.order), None, None
    if found.status == "optimal":
        optima = _Optima(wins, order, options.stop_on_interrupt)
        order = optima.nearest_to_the_seeding()
        if not options.places:
            spare = max(_SECONDS_FOR_UNIQUENESS, search_clock() - started)
            deadline = min(deadline, search_clock() + spare)
        unique = optima.is_unique(deadline)
        if options.places and unique is not None:
            ranges = optima.places(deadline, unique)
    names = {i: games.players[player - 1] for player, i in number.items()}
    result = replace(found, hypothesis=Ranking(tuple(seeding[i - 1] for i in order)))
    return RankResult(
        **vars(result),
        ranking=tuple(names[i] for i in order),
        unique=unique,
        places=None if ranges is None else {names[i]: ranges[i] for i in order},
        are_places_asked=options.places,
        problem=problem,
    )


def _pairs(games: Games) -> Counter[tuple[int, int]]:
    pairs: Counter[Any] = Counter()
    for (x, y), count in games.counts.items():
        minus_loser, winner = sorted(y * i for i in x)
        pairs[winner, -minus_loser] += count  # type: ignore[assignment]
    return +pairs


def _by_strength(games: Games) -> list[int]:
    """Zermelo's iteration. Each player also wins and loses half a game against an average one."""
    n, pairs = len(games.players), _pairs(games)
    first_seen = list(dict.fromkeys([*games.appearance, *range(1, n + 1)]))
    if not pairs:
        return first_seen
    place, usual = {player: i for i, player in enumerate(first_seen)}, min(pairs.values())
    listed = sorted(
        (place[a], place[b], min(count / usual, 10**100)) for (a, b), count in pairs.items()
    )
    winners, losers, counts = (np.array(column) for column in zip(*listed, strict=True))
    counts = counts.astype(float)
    strengths, won = np.ones(n), np.bincount(winners, counts, n) + 0.5
    for _ in range(_STRENGTH_ROUNDS):
        shares = counts / (strengths[winners] + strengths[losers])
        played = np.bincount(winners, shares, n) + np.bincount(losers, shares, n)
        strengths = won / (played + 1 / (strengths + 1))
    return [first_seen[i] for i in np.argsort(-np.log(strengths).round(8), kind="stable")]


class _Optima:
    """Questions about all the best rankings. Each adds games too light to outweigh one upset."""

    def __init__(self, wins: Mapping[Any, int], order: list[int], stop_on_interrupt: bool) -> None:
        unit = lcm(*(count.denominator for count in wins.values()))
        self._wins = {pair: int(count * unit) for pair, count in wins.items()}
        self._order, self._n, self._stop_on_interrupt = order, len(order), stop_on_interrupt

    def nearest_to_the_seeding(self) -> list[int]:
        """Exactly for few players. For more, no single move brings it nearer."""
        n = self._n
        if 1 < n <= _MOST_FOR_THE_NEAREST:
            wished = self._with(list(combinations(range(1, n + 1), 2)))
            self._order = list(erm(Rankings(n), wished, engine="subsets").hypothesis.order)
        elif 1 < n <= _MOST_FOR_A_TABLE:
            wishes = np.triu(np.ones((n, n), dtype=np.int64), 1)
            margins = self._margins() * n + wishes - wishes.T
            self._order = (settled(margins, np.array(self._order) - 1) + 1).tolist()
        return self._order

    def is_unique(self, deadline: float) -> bool | None:
        """Any other ranking reverses two neighbours of this one."""
        neighbours = list(pairwise(self._order))
        if any(self._wins.get((a, b), 0) == self._wins.get((b, a), 0) for a, b in neighbours):
            return False
        if not neighbours:
            return True
        other, is_proved = self._best_with([(b, a) for a, b in neighbours], deadline)
        if other != self._order and self._upsets(other) == self._upsets(self._order):
            return False
        return True if is_proved else None

    def places(self, deadline: float, is_unique: bool) -> dict[int, tuple[int, int]] | None:
        seen = {player: {place} for place, player in enumerate(self._order, 1)}
        unsettled = [] if is_unique else self._order
        for player in unsettled:
            others = [other for other in self._order if other != player]
            ahead, behind = [(player, p) for p in others], [(p, player) for p in others]
            for end, wishes in ((1, ahead), (self._n, behind)):
                if end not in seen[player]:
                    order, is_proved = self._best_with(wishes, deadline)
                    if not is_proved:
                        return None
                    for place, each in enumerate(order, 1):
                        seen[each].add(place)
        return {player: (min(places), max(places)) for player, places in seen.items()}

    def _best_with(
        self, wishes: Sequence[tuple[int, int]], deadline: float
    ) -> tuple[list[int], bool]:
        """A best ranking that grants the most wishes, and whether that is proved."""
        is_brief = self._n <= _MOST_FOR_THE_NEAREST or deadline == inf
        left = None if is_brief else max(0, deadline - search_clock())
        try:
            found = erm(Rankings(self._n), self._with(wishes), time_limit=left)
        except KeyboardInterrupt:
            if not self._stop_on_interrupt:
                raise
            return self._order, False
        return list(found.hypothesis.order), found.status == "optimal"

    def _with(self, wishes: Sequence[tuple[int, int]]) -> dict[Any, int]:
        weights = Counter({pair: count * (len(wishes) + 1) for pair, count in self._wins.items()})
        weights.update(wishes)
        return {game(*pair): weight for pair, weight in sorted(weights.items())}

    def _margins(self) -> Any:
        is_small = sum(self._wins.values()) * self._n**2 < 2**62
        wins = np.zeros((self._n, self._n), dtype=np.int64 if is_small else object)
        for (a, b), count in self._wins.items():
            wins[a - 1, b - 1] = count
        return wins - wins.T

    def _upsets(self, order: Sequence[int]) -> int:
        place = {player: i for i, player in enumerate(order)}
        return sum(count for (a, b), count in self._wins.items() if place[a] > place[b])
