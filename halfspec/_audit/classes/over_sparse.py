"""What the paper's three classes share: `spec` defines them, and the oracles solve them."""

from collections.abc import Sequence
from fractions import Fraction

from halfspec import oracles
from halfspec._audit.classes.base import AuditClass
from halfspec._audit.spaces.sparse import used_coordinates
from halfspec._audit.terms import Example, Member, Weights
from halfspec.oracles._consistency import conflict
from halfspec.spec.hypotheses import HypothesisClass

# Where the oracle takes a small part of a second. A time limit would make verdicts vary.
FEW_POINTS = 24
_FEW_COORDINATES, _MOST_POINTS = 14, 1000


class SparseClass(AuditClass):
    members: HypothesisClass
    defaults_to_table = True
    file_version = 1

    def __contains__(self, h: object) -> bool:
        return h in self.members

    def best(self, weights: Weights) -> Member | None:
        points = {x for x, _ in weights}
        engine = self.quick_engine(len(points), len(used_coordinates(points)))
        return oracles.erm(self.members, weights, engine=engine).hypothesis if engine else None

    def quick_engine(self, points: int, coordinates: int) -> str | None:
        can_enumerate = coordinates <= _FEW_COORDINATES and points <= _MOST_POINTS
        return "auto" if can_enumerate or (points <= FEW_POINTS and self.space.k <= 3) else None

    def optimum(self, weights: Weights, seconds: float) -> tuple[Member, Fraction]:
        result = oracles.erm(self.members, weights, time_limit=seconds)
        return result.hypothesis, Fraction(result.lower)

    def conflict(self, examples: Sequence[Example]) -> list[Example]:
        return conflict(self.members, examples)
