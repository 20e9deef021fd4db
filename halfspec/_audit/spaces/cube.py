"""The cube {±1}ⁿ. A point is the literals that hold, such as (1, −2, 3)."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil, log2
from random import Random
from typing import TypeAlias

import numpy as np

from halfspec._audit.spaces import families
from halfspec._audit.spaces.base import DenseSpace, Explorer, Move, Region
from halfspec._audit.spaces.families import Draft, Family, Marginal, Planted, label, uniform
from halfspec._audit.spaces.rows import weighted_rows
from halfspec._audit.terms import Example, Member, Point, read_whole
from halfspec._learners.batch import Batch
from halfspec._read.dataset import Dataset
from halfspec._run.faults import TargetError
from halfspec._run.resident import place, summary
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import as_vectors, labels_of, numbered_rows
from halfspec.spec.arithmetic import Rational
from halfspec.spec.concepts import Concept, variables

MOST_N = 1000
_MOST_CORNERS = 16
_BROAD_ENTRIES, _MOST_ENTRIES = 20_000, 4 * 10**6
"""In the points of an ordinary distribution, and of one that is to outnumber the examples."""
_LONGEST_PATTERN = 64

Corner: TypeAlias = Sequence[int]
"""Literals that settle a target's label, and that may be too rare to meet by chance."""


class CubeExplorer(Explorer):
    def __init__(self, f: Member, n: int, rng: Random, corners: Sequence[Corner] = ()) -> None:
        """Without corners, it looks for some among random points."""
        self._f, self._n = f, n
        generator = np.random.default_rng(rng.getrandbits(64))
        self._corners = corners or self._sampled_corners(generator) or [[]]
        anchors = (self.biased(1, generator)[0], *np.outer((1, -1), np.ones(n, np.int8)))
        self._anchor = generator.choice(anchors).astype(np.int8)

    def draw(self, region: Region, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        return self._with_labels(self.rows(region, count, rng))

    def whole(self) -> tuple[Array, Array]:
        return self._with_labels(numbered_rows(np.arange(2**self._n), self._n))

    def rows(self, region: Region, count: int, rng: np.random.Generator) -> Array:
        if region == "uniform":
            return 2 * rng.integers(2, size=(count, self._n), dtype=np.int8) - 1
        if region == "boundary":
            return self._cornered(self.rows("uniform", count, rng), rng)
        if region == "nearby":
            return self._cornered(self._near_anchor(count, rng), rng)
        third = count // 3
        lopsided = self.biased(count - 2 * third, rng, rng.choice((0.5, 0.1, 0.9)))
        nearby = self.rows("nearby", max(third, 1), rng)
        return np.vstack([self.rows("boundary", third, rng), nearby, lopsided])

    def biased(self, count: int, rng: np.random.Generator, p: float = 0.5) -> Array:
        """Each variable is true with probability p."""
        return np.where(rng.random((count, self._n)) < p, 1, -1).astype(np.int8)

    def _near_anchor(self, count: int, rng: np.random.Generator) -> Array:
        """One flip away, and once those are used up, a few flips."""
        rows = np.tile(self._anchor, (count, 1))
        rows[np.arange(1, count), np.resize(rng.permutation(self._n), count - 1)] *= -1
        later = rows[2 * self._n * len(self._corners) :]
        later *= self.biased(len(later), rng, 1 - 0.5 / self._n)
        return rows

    def _cornered(self, rows: Array, rng: np.random.Generator) -> Array:
        """Put each row in a corner, and half of them one literal outside it."""
        chosen = rng.integers(len(self._corners), size=len(rows))
        for j, corner in enumerate(self._corners):
            inside, columns = np.flatnonzero(chosen == j), np.abs(corner).astype(int) - 1
            rows[np.ix_(inside, columns)] = np.sign(corner)
            if corner:
                outside = inside[rng.random(len(inside)) < 0.5]
                rows[outside, rng.choice(columns, len(outside))] *= -1
        return rows

    def _sampled_corners(self, rng: np.random.Generator) -> list[Corner]:
        if not isinstance(self._f, Concept):
            return []
        rows, y = self._with_labels(self.biased(256, rng))
        used = np.array(variables(self._f), dtype=int)
        return list((rows[y == 1][:_MOST_CORNERS, used - 1] * used).tolist())

    def _with_labels(self, rows: Array) -> tuple[Array, Array]:
        if isinstance(self._f, Concept):
            return rows, labels_of(self._f, rows)
        try:
            return rows, np.array([label(self._f, x, "your class") for x in as_vectors(rows)])
        except (Exception, SystemExit) as error:  # In a worker, it would pass for the learner's.
            cause = f"{summary(error)} ({place(error)})"
            raise TargetError(f"a member of your class broke: {cause}") from None


class _Target:
    """A member, and what a family needs to weigh points for it."""

    def __init__(self, draft: Draft, turn: int, f: Member) -> None:
        self.draft, self.turn, self.f, self.n = draft, turn, f, draft.space.width
        explorer = draft.audited.explorer(f, draft.rng)
        assert isinstance(explorer, CubeExplorer)
        self.explorer, self.generator = explorer, np.random.default_rng(draft.rng.getrandbits(64))
        self.count = min(draft.broad_size, max(100, _BROAD_ENTRIES // self.n))
        self.share = draft.past_epsilon(turn, 0.5)

    def points(self, region: Region, count: int) -> list[Point]:
        return _distinct(self.explorer.rows(region, count, self.generator))

    def broad(self) -> list[Point]:
        is_small = self.draft.space.size <= self.count
        found = self.draft.points(self.count) if is_small else self.points("mixed", self.count)
        return self.draft.rng.sample(found, len(found))


def _distinct(rows: Array) -> list[Point]:
    return list(dict.fromkeys(as_vectors(rows)))


def _uniform(target: _Target) -> Marginal:
    return uniform(target.draft.points(max(target.count, 1024 if target.n <= 10 else 0)))


def _product(target: _Target) -> Marginal:
    p = (0.2, 0.8, 1 / (target.n + 1), target.n / (target.n + 1))[target.turn % 4]
    return Counter(as_vectors(target.explorer.biased(target.count, target.generator, p)))


def _tiny(target: _Target) -> Marginal:
    rng, points = target.draft.rng, target.points("mixed", 24)
    chosen = rng.sample(points, min(len(points), 1 + target.turn % 8))
    return {x: rng.randint(1, 4) for x in chosen}


def _boundary(target: _Target) -> Marginal:
    count = round(8 * (target.count / 8) ** target.draft.rng.random())
    return uniform(target.points("nearby" if target.turn % 2 else "boundary", count))


def _heavy_and_rare(target: _Target) -> Marginal:
    """Each rare point shows one variable's part, so that a sample must meet most of them."""
    heavy, *rare = target.points("nearby", 3 * target.n + 1)
    alike = [x for x in rare if target.f(x) == (1, -1, 0)[target.turn // 2 % 3]]
    return {heavy: 1 - target.share, **uniform(alike or rare, target.share)}


def _skewed(target: _Target) -> Marginal:
    points = target.broad()[: (target.count, 40, 8)[target.turn % 3]]
    rare = -families.either_label(target.turn)
    marginal = uniform([x for x in points if target.f(x) == rare], target.share)
    return marginal | uniform([x for x in points if target.f(x) != rare], 1 - target.share)


def _few_heavy(target: _Target) -> Marginal:
    """Each point weighs more than ε, so that none may be wrong."""
    return uniform(target.broad()[: max(1, min(20, int(0.8 / target.draft.epsilon)))])


def _thinly_covered(target: _Target) -> Marginal:
    count = ceil(target.draft.samples * (2, 0.5)[target.turn % 2])
    return uniform(target.points("boundary", min(count, target.draft.space.most_points // 2)))


def _family(name: str, weigh: Callable[[_Target], Marginal], offset: int, each: int = 1) -> Family:
    """The offset gives each family other targets."""

    def make(draft: Draft, turn: int) -> Planted:
        f = draft.member(turn + offset)
        return {(x, f(x)): float(p) for x, p in weigh(_Target(draft, turn, f)).items()}, f

    return Family(name, make, each)


_TINY = _family("tiny supports", _tiny, 0)


class Cube(DenseSpace):
    """Points such as (1, −2, 3), which a learner gets as the row [1, −1, 1]."""

    has_uniform = True
    first_family = None
    opening_families = (_TINY,) * 3
    thin_family = _family(families.THINLY_COVERED.name, _thinly_covered, 0)
    families = (
        _family("the uniform distribution", _uniform, 0, each=2),
        _TINY,
        _family("product distributions", _product, 37),
        _family("points near the boundary", _boundary, 74, each=2),
        _family("heavy and rare points", _heavy_and_rare, 111, each=2),
        _family("skewed labels", _skewed, 148),
        _family("a few heavy points", _few_heavy, 185),
        families.NEAR_TIES,
        families.UNIFORM_NOISE,
        families.UNEVEN_NOISE,
    )

    def __init__(self, n: int) -> None:
        self.width = self.k = read_whole("n", n, 1, MOST_N)
        self.size = 2**self.width
        self.most_points = min(self.most_points, _MOST_ENTRIES // self.width)

    def __contains__(self, x: Point) -> bool:
        return list(map(abs, x)) == list(range(1, self.width + 1))

    def points(self, rng: Random, count: int, freedom: int | None = None) -> list[Point]:
        if self.size <= 4 * count:
            numbers = rng.sample(range(2**self.width), min(count, 2**self.width))
            return as_vectors(numbered_rows(np.array(numbers), self.width))
        generator = np.random.default_rng(rng.getrandbits(64))
        return _distinct(2 * generator.integers(2, size=(count, self.width), dtype=np.int8) - 1)

    def moves(self, points: Sequence[Point]) -> Iterator[Move]:
        """Make a block of variables false: all of them, then each half, and so on."""
        block = self.width
        while block:
            yield from (partial(_falsified, i, i + block) for i in range(0, self.width, block))
            block //= 2

    def examples_of(self, data: Dataset) -> Mapping[Example, Rational]:
        """1 is true. False is −1 throughout the data, or else 0 throughout."""
        weights = weighted_rows(data)
        values = {value for x, _ in weights for value in x}
        if not (values <= {1, -1} or values <= {1, 0}):
            found = ", ".join(map(str, sorted(values)[:5])) + (", ..." if len(values) > 5 else "")
            raise ValueError(
                f"a point of the cube has only 1 and -1, or only 1 and 0, and the data has {found}"
            )
        return {
            (tuple(i if value == 1 else -i for i, value in enumerate(x, 1)), y): weight
            for (x, y), weight in weights.items()
        }

    def n_with(self, points: float) -> int | None:
        return ceil(log2(points))

    def complexity(self, x: Point) -> int:
        return sum(i > 0 for i in x)

    def describe(self, x: Point) -> str:
        signs = "".join("+" if i > 0 else "-" for i in x)
        return signs if len(signs) <= _LONGEST_PATTERN else f"{signs[:30]}...{signs[-30:]}"

    def explorer(self, h: Member, rng: Random) -> Explorer:
        return CubeExplorer(h, self.width, rng)

    def to_array(self, points: Sequence[Point]) -> Array:
        return np.sign(np.array(points)).astype(np.int8)

    def from_array(self, rows: Array) -> list[Point]:
        return as_vectors(rows)

    @staticmethod
    def batch(rows: Array) -> Batch:
        return Batch.of(rows.shape[1], rows * np.arange(1, rows.shape[1] + 1, dtype=np.int16))


def _falsified(start: int, end: int, x: Point) -> Point:
    return (*x[:start], *(-abs(i) for i in x[start:end]), *x[end:])
