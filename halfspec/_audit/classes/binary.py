"""H^d_{n,k}: halfspaces with weights ±1 and no bias, over sparse vectors."""

from collections.abc import Sequence

from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.classes.halfspace import SparseHalfspaces
from halfspec._audit.classes.over_sparse import SparseClass
from halfspec._audit.spaces.sparse import Sparse, used_coordinates
from halfspec._audit.terms import Point, Turn
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace


@audit_class("binary")
class Binary(SparseHalfspaces):
    reads = "binary"
    quick_engine = SparseClass.quick_engine

    def __init__(self, n: int, k: int = 2) -> None:
        self.space = Sparse(n, k)
        self.members, self.dimension = BinaryHalfspaces(n, self.space.k), n

    def __str__(self) -> str:
        return super().__str__().replace("halfspaces", "halfspaces with weights ±1")

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Halfspace:
        signs = (1, -1) if turn.rng.random() < 0.8 else (turn.rng.choice((1, -1)),)
        weights = [1] * self.space.width
        for i in used_coordinates(points):
            weights[i - 1] = turn.rng.choice(signs)
        return Halfspace(tuple(weights))

    @classmethod
    def for_data(cls, data: Dataset | Games) -> tuple[type[AuditClass], dict[str, int]]:
        assert isinstance(data, Dataset)
        return cls, {"n": max(1, data.sample.n), "k": max(1, data.k)}
