"""Halfspaces over all of ℝⁿ, or with a margin, those through the origin on the unit ball."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, hypot, sqrt
from operator import mul
from random import Random
from typing import Any, ClassVar

import numpy as np

from halfspec import oracles
from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.families import Planted
from halfspec._audit.spaces.halfspaces import Ball, QuickHalfspace, RealsForHalfspaces, is_in_ball
from halfspec._audit.spaces.real import Reals
from halfspec._audit.spaces.real_families import as_points, generator, rounded
from halfspec._audit.spaces.rows import PoolExplorer
from halfspec._audit.terms import (
    Example,
    Json,
    Member,
    Point,
    Turn,
    Weights,
    field_of,
    linear_sum,
    read_number,
)
from halfspec._core.codec import to_json
from halfspec._core.naming import named
from halfspec.oracles._arrays import Array
from halfspec.oracles._consistency import real_conflict
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.linear import RealHalfspace, RealHalfspaces

MOST_TERMS_IN_WORDS = 40
TOO_LONG = "too long to show here: --json and --save have it"
_FEW_POINTS = 16
_POOL = 600


class OfHalfspaces(AuditClass):
    """What the classes of halfspaces share, over whichever space."""

    halfspace: ClassVar[Any] = Halfspace

    def dump(self, h: Any) -> Json:
        return dict(to_json(h))

    def load(self, fields: Json) -> Any:
        weights = field_of(fields, "weights", tuple[Fraction, ...])
        return self.halfspace(weights, field_of({"bias": 0} | fields, "bias", Fraction))


def halfspace_in_words(weights: Iterable[tuple[int, Rational]], bias: Rational) -> str:
    """Each weight comes after the number of its coordinate."""
    terms = [(weight, f"x{i}") for i, weight in weights if weight]
    if len(terms) > MOST_TERMS_IN_WORDS:
        return TOO_LONG
    return f"sign({linear_sum([*terms, (bias, '')])}), where sign(0) = +1"


@audit_class("linear")
class Linear(OfHalfspaces):
    space: Reals
    halfspace = QuickHalfspace
    default_n = 2

    def __init__(self, n: int, margin: object = None) -> None:
        self.space = RealsForHalfspaces(n) if margin is None else Ball(n)
        self.n, self.members, self.dimension = n, RealHalfspaces(n), n + 1
        if margin is not None:
            self.margin = read_number("the margin", margin)
            if not Fraction(1, 10**6) <= self.margin <= 1:
                raise ValueError(f"the margin must be from 0.000001 to 1, not {margin}")
            self.dimension = min(n, floor(1 / self.margin**2))

    def __str__(self) -> str:
        if self.margin is None:
            return f"halfspaces over R^{self.n}"
        return f"halfspaces through 0 with margin {self.margin} on the unit ball of R^{self.n}"

    def __contains__(self, h: object) -> bool:
        if not (isinstance(h, RealHalfspace) and h in self.members):
            return False
        return self.margin is None or (h.bias == 0 and any(h.weights))

    def member(self, turn: Turn) -> QuickHalfspace:
        """With a margin, every third has equal weights on as many axes as the margin allows."""
        if self.margin is None:
            return self.plant(turn, self.space.points(turn.rng, 50), None)
        weights = self._direction(turn.rng, range(self.n))
        if turn.number % 3 == 0:
            signs = (-1, 1, 0)[turn.number // 3 % 3]
            weights = [0] * self.n
            for j in turn.rng.sample(range(self.n), int(self.dimension)):
                weights[j] = signs or turn.rng.choice((1, -1))
        return QuickHalfspace(tuple(weights))

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> QuickHalfspace:
        """The boundary falls midway between two of the points, or beyond them all."""
        rng, rows = turn.rng, np.array(points[:500], dtype=float)
        weights = self._direction(rng, np.flatnonzero(np.ptp(rows, axis=0)).tolist() or [0])
        scores = np.unique(np.array(rounded((rows @ weights)[:, None]))).tolist()
        share = rng.uniform(0.1, 0.9) if positive is None else positive
        cut = round(len(scores) * (1 - share))
        if 0 < share < 1 and len(scores) > 1:
            cut = min(max(cut, 1), len(scores) - 1)
        beyond = 2 * max(abs(scores[0]), abs(scores[-1])) + 2
        below, above = [-beyond, *scores, beyond][cut : cut + 2]
        return QuickHalfspace(tuple(weights), -Fraction(rational(below) + rational(above), 2))

    def _direction(self, rng: Random, used: Sequence[int]) -> list[int]:
        weights, most = [0] * self.n, rng.choice((1, 3, 9, 99))
        for j in used:
            weights[j] = rng.choice((1, -1)) * rng.randint(1, most)
        return weights

    def fitted(self, planted: Planted) -> Planted:
        """With a margin: move the points into the ball, and away from the boundary."""
        masses, h = planted
        assert isinstance(h, RealHalfspace)
        if self.margin is None or (h in self and all(self.covers(h, x) for x, _ in masses)):
            return planted
        rows = np.array([x for x, _ in masses], dtype=float)
        g, sides = QuickHalfspace(h.weights), np.array([h(x) for x, _ in masses])
        depths = np.abs(rows @ np.array(h.weights, dtype=float) + float(h.bias))
        places = self._placed(g, rows, sides, depths)
        moved: dict[Example, float] = {}
        for x, ((_, y), mass) in zip(places, masses.items(), strict=True):
            moved[x, y] = moved.get((x, y), 0) + mass
        return moved, g

    def _placed(self, h: QuickHalfspace, rows: Array, sides: Array, depths: Array) -> list[Point]:
        """The least depth goes to the margin, and the rows' spread across h fills the ball."""
        assert self.margin is not None
        decimals = 3 + len(str(floor(sqrt(self.n) / self.margin)))
        slack, normal = 10.0**-decimals * sqrt(self.n), np.array(h.floats[:-1]) / hypot(*h.floats)
        least = min(1.0, float(self.margin) + slack)
        depths = depths - depths.min()
        along = least + max(0, 1 - slack - least) * depths / (depths.max() or 1)
        across = rows - np.outer(rows @ normal, normal)
        lengths = np.linalg.norm(across, axis=1)
        room = np.sqrt(np.maximum(0, (1 - slack) ** 2 - along**2))
        across *= (room / np.maximum(lengths, max(np.median(lengths), 1e-9)))[:, None]
        placed = (np.outer(sides * along, normal) + across).round(decimals) + 0.0
        return list(map(tuple, placed.tolist()))

    def covers(self, h: RealHalfspace, x: Point) -> bool:
        if self.margin is None:
            return True
        if isinstance(h, QuickHalfspace) and type(x[0]) is float:
            lead = abs(sum(map(mul, h.floats, x))) / hypot(*h.floats) - self.margin
            if abs(lead) > 1e-9:
                return lead > 0 and is_in_ball(x)
        score = sum(w * rational(t) for w, t in zip(h.weights, x, strict=True) if t)
        return is_in_ball(x) and score**2 >= self.margin**2 * sum(w * w for w in h.weights)

    def explorer(self, h: QuickHalfspace, rng: Random) -> Explorer:
        """Orthogonal points if h allows, and else points at many depths, down to tiny ones."""
        random, normal = generator(rng), np.array(h.floats[:-1])
        axes = np.eye(self.n)[np.flatnonzero(normal)]
        points = as_points(np.vstack([axes, -axes]))
        if self.margin is None or not all(self.covers(h, x) for x in points):
            rows, sides = random.normal(0, 2, (_POOL, self.n)), random.choice([1, -1], _POOL)
            if self.margin is None:
                depths = 10 ** random.uniform(-11, 1, _POOL)
                off = rows @ normal + h.floats[-1] - sides * depths
                points = rounded(rows - np.outer(off, normal) / (normal @ normal))
            else:
                depths = random.random(_POOL) * (random.random(_POOL) < rng.choice((0, 0.2)))
                points = self._placed(h, rows, sides, depths)
        points = [x for x in points if self.covers(h, x)]
        return PoolExplorer(self.space.to_array(points), np.array([h(x) for x in points]))

    def by_margin(self, h: QuickHalfspace, points: Sequence[Point]) -> list[Point]:
        return sorted(points, key=lambda x: abs(sum(map(mul, h.floats, (*x, 1)))))

    def best(self, weights: Weights) -> Member | None:
        if self.margin is not None or len({x for x, _ in weights}) > _FEW_POINTS:
            return None
        h = oracles.erm(self.members, weights, engine="z3").hypothesis
        return QuickHalfspace(h.weights, h.bias)

    def simplest(self, h: Member, points: Sequence[Point]) -> Member:
        return self.best({(x, h(x)): 1 for x in points}) or h

    def optimum(self, weights: Weights, seconds: float) -> tuple[Member, Fraction]:
        if self.margin is not None:
            cause = "since your points need not have one"
            raise ValueError(f"{named('data')} takes no {named('margin')}, {cause}")
        result = oracles.erm(self.members, weights, time_limit=seconds)
        h = result.hypothesis
        return QuickHalfspace(h.weights, h.bias), Fraction(result.lower)

    def conflict(self, examples: Sequence[Example]) -> list[Example] | None:
        return real_conflict(self.n, examples, has_bias=self.margin is None)

    def describe(self, h: RealHalfspace, points: Sequence[Point]) -> str:
        return halfspace_in_words(enumerate(h.weights, 1), h.bias)
