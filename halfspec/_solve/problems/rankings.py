"""The order of the players with the fewest upsets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from halfspec._read.games import Games
from halfspec._read.given import games_from
from halfspec._read.options import Reading
from halfspec._solve.certificates import Item, Statement
from halfspec._solve.problems.base import BestMember, Oracles, Problem
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import mistakes, weighted
from halfspec.spec.hypotheses import Ranking, Rankings
from halfspec.spec.vectors import scale

if TYPE_CHECKING:
    from halfspec._solve.certificates.proofs import StoredWitness

_UNIQUENESS = {
    True: "yes",
    False: "no (other rankings are as good, and --places gives each player's range)",
    None: "unknown (it could not be settled in time)",
}


class BestOrder(BestMember):
    """Of players who have only numbers."""

    name = "ranking"
    asked_by = "hypotheses", "ranking"
    in_words = "the best ranking"
    class_type = Rankings
    hypothesis_type = Ranking

    @property
    def players(self) -> Sequence[int | str]:
        return range(1, self.hypotheses.n + 1)

    def fields(self, solution: Any) -> dict[str, Any]:
        return {"error": solution.error, **self.witness(solution)}

    def statement(self) -> Statement:
        return self.signed_statement("games")

    def items(self, weights: Counter[Item]) -> Counter[Item]:
        """Each is a win, less the opposite wins."""
        lead: Counter[Item] = Counter()
        for (x, y), weight in weights.items():
            lead[scale(y, x), 1] += weight
        return lead - Counter({(scale(-1, x), 1): weight for (x, _), weight in lead.items()})

    def witness(self, solution: Any) -> dict[str, Any]:
        return {"ranking": [self.players[i - 1] for i in solution.hypothesis.order]}

    def cost(self, witness: "StoredWitness") -> Rational | None:
        number = {player: i for i, player in enumerate(self.players, 1)}
        h = Ranking(tuple(number[player] for player in witness.ranking))
        return mistakes(h, weighted(self.examples)) if h in self.hypotheses else None


@dataclass(frozen=True)
class BestRanking(BestOrder):
    """Of players who have names."""

    games: Games

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, Games)

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        games = games_from(data, reading, rules=rules)
        return cls(Rankings(len(games.players)), games.counts, games, how=games.how)

    @property
    def players(self) -> Sequence[str]:
        return self.games.players

    def solve(self, oracles: Oracles) -> Any:
        return oracles.rank(self.games)

    def fields(self, solution: Any) -> dict[str, Any]:
        ties = {"unique": solution.unique, "places": solution.places}
        return super().fields(solution) | ties | {"note": self.games.note}

    def lines(self, solution: Any) -> dict[str, object]:
        rows = []
        for place, player in enumerate(solution.ranking, 1):
            best, worst = solution.places[player] if solution.places else (place, place)
            name = player if player.isprintable() else repr(player)
            rows.append(f"{place}. {name}" + (f" (from {best} to {worst})" if best < worst else ""))
        unique, places = _UNIQUENESS[solution.unique], None
        if solution.are_places_asked and solution.unique is False:
            unique = "no"
        if solution.are_places_asked and solution.places is None:
            places = "unknown (the search was stopped)"
        return {
            "error": self.error_in_words(solution),
            "ranking": "\n".join(rows),
            "unique": unique,
            "places": places,
            "note": self.games.note,
        }

    def statement(self) -> Statement:
        return self.signed_statement("games", self.players)
