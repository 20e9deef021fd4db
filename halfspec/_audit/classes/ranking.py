"""P_n: strict orders of n players."""

from collections.abc import Sequence
from math import lgamma, log

from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.classes.halfspace import MOST_TERMS_IN_WORDS, TOO_LONG
from halfspec._audit.classes.over_sparse import SparseClass
from halfspec._audit.spaces.pairs import Pairs
from halfspec._audit.spaces.sparse import used_coordinates
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.spec.hypotheses import Ranking, Rankings
from halfspec.spec.vectors import dot


@audit_class("ranking")
class Orders(SparseClass):
    reads = "ranking"

    def __init__(self, n: int, k: int = 2) -> None:
        if k != 2:
            raise ValueError(f"rankings are over pairs of players, so k must be 2, not {k}")
        self.space = Pairs(n)
        self.members, self.dimension = Rankings(n), lgamma(n + 1) / log(2)

    def __str__(self) -> str:
        return f"rankings of {self.space.width} players"

    def member(self, turn: Turn) -> Ranking:
        n = self.space.width
        return Ranking(tuple(turn.rng.sample(range(1, n + 1), n)))

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Ranking:
        """Every order gives +1 to half of the games, since each comes in both orientations."""
        return self.member(turn)

    def by_margin(self, h: Ranking, points: Sequence[Point]) -> list[Point]:
        places = sorted(range(len(h.order)), key=h.order.__getitem__)
        return sorted(points, key=lambda x: abs(int(dot(places, x))))

    def dump(self, h: Ranking) -> Json:
        return {"ranking": list(h.order)}

    def load(self, fields: Json) -> Ranking:
        return Ranking(field_of(fields, "ranking", tuple[int, ...]))

    def describe(self, h: Ranking, points: Sequence[Point]) -> str:
        if len(used := set(used_coordinates(points))) > MOST_TERMS_IN_WORDS:
            return TOO_LONG
        return "the ranking " + " > ".join(str(i) for i in h.order if i in used)

    @classmethod
    def for_data(cls, data: Dataset | Games) -> tuple[type[AuditClass], dict[str, int]]:
        assert isinstance(data, Games)
        return cls, {"n": len(data.players)}
