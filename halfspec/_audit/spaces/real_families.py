"""The distributions over ℝⁿ that break real code, for any class of hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from math import floor, log10
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from halfspec._audit.spaces import families
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.families import Draft, Family, Planted, label, labelled, uniform
from halfspec._audit.spaces.rows import PoolExplorer
from halfspec._audit.terms import Member, Point
from halfspec.oracles._arrays import Array

if TYPE_CHECKING:
    from halfspec._audit.classes.base import AuditClass

_DIGITS = 14
"""A decimal of up to 15 digits survives the trip to a float and back."""
_GAPS = (1e-2, 1e-4, 1e-1, 1e-6, 1e-8, 1e-3, 1e-10)
_MEMBERS_TO_SURVEY, _SEARCHES, _STEPS_FOR_A_POINT, _HALVINGS = 4, 10, 12, 70
_SHARE_PLAIN = 0.15
_POOL = 600
_LARGEST_LANDMARK = 1e100


def generator(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(64))


def rounded(rows: Array, digits: int = _DIGITS) -> list[Point]:
    return [tuple(float(f"{t:.{digits}g}") + 0.0 for t in row) for row in rows.tolist()]


def as_points(rows: Array) -> list[Point]:
    return list(dict.fromkeys(map(tuple, (rows + 0.0).tolist())))


def few(draft: Draft) -> int:
    """So few points that one of them weighs more than ε, if there can be three such."""
    return max(3, min(12, int(0.85 / draft.epsilon)))


def split(draft: Draft, points: Sequence[Point]) -> Any:
    return draft.plant(points, positive=draft.rng.uniform(0.3, 0.7))


def cloud(draft: Draft, turn: int) -> Planted:
    points = draft.broad()
    h = split(draft, points)
    return labelled(uniform(points), h), h


def handful(draft: Draft, turn: int) -> Planted:
    points = draft.points(draft.rng.randint(2, few(draft)), 1 + turn % 3)
    h = split(draft, points)
    return labelled(uniform(points), h), h


def _leverage(draft: Draft, turn: int) -> Planted:
    """Far points with the right label. With noise, a convex loss gives up near ones for them."""
    rng, freedom = draft.rng, 1 + turn % 2
    points = draft.points(rng.randint(3, 5), freedom)
    near, far = points[: max(2, len(points) - rng.randint(1, 2))], points[-2:]
    h, reach = split(draft, near), (30, 10, 1000, 100, 10**6)[turn % 5]
    marginal = uniform(near) | uniform(rounded(reach * np.array(far)), rng.choice((0.3, 0.5, 1)))
    return labelled(marginal, h), h


def _outliers(draft: Draft, turn: int) -> Planted:
    """Far points of little mass with the wrong label, which a member simply gets wrong."""
    masses, h = (handful, cloud)[turn % 2](draft, turn)
    reach, share = (10, 1000, 10**5, 10**9)[turn // 2 % 4], (0.05, 0.005, 0.15)[turn % 3]
    far = rounded(reach * np.array(draft.points(draft.rng.randint(1, 2))))
    return {**masses, **{(x, -h(x)): share / len(far) for x in far}}, h


def _heavy_tails(draft: Draft, turn: int) -> Planted:
    random, shape = generator(draft.rng), (len(draft.broad()), draft.space.width)
    rows = random.standard_cauchy(shape) if turn % 2 else random.lognormal(0, 1 + turn % 5, shape)
    points = list(dict.fromkeys(rounded(rows, 3)))
    h = split(draft, points)
    return labelled(uniform(points), h), h


def _lattice(draft: Draft, turn: int) -> Planted:
    """Small whole numbers, so that points share coordinates and lie on the boundary."""
    low, count = (-1, 0, -3)[turn % 3], (few(draft), 40)[turn % 2]
    points = as_points(
        generator(draft.rng).integers(low, low + 3 + turn % 5, (count, draft.space.width))
    )
    h = draft.plant(points)
    return labelled(uniform(points), h), h


def _dependent(draft: Draft, turn: int) -> Planted:
    """A feature is a copy or a multiple of another, or constant, or 0."""
    rng, n = draft.rng, draft.space.width
    rows: Array = np.array(draft.broad()[: rng.choice((few(draft), 60))])
    j, other = rng.sample(range(n), 2) if n > 1 else (0, 0)
    rows[:, j] = (rows[:, other], 1, -3 * rows[:, other] + 1, 0)[turn % 4]
    points = list(dict.fromkeys(rounded(rows)))
    h = split(draft, points)
    return labelled(uniform(points), h), h


def _thinly_covered(draft: Draft, turn: int) -> Planted:
    """Each point comes up too seldom for a vote among its own labels."""
    count = max(draft.samples // (1, 4)[turn % 2], 2)
    points = draft.points(min(count, draft.space.most_points), freedom=2)
    h = split(draft, points)
    return labelled(uniform(points), h, min(draft.noise_rate(turn), 0.25)), h


class Survey:
    """Points of both labels, and the boundary between them, found from a member's labels alone."""

    def __init__(self, audited: "AuditClass", h: Member, rng: Random) -> None:
        self.h, self._class, self._random = h, audited, generator(rng)
        self._width = audited.space.width
        self._found: dict[int, list[Point]] = {1: [], -1: []}
        landmarks = list(_arrays_in(audited.dump(h)))
        for _ in range(_SEARCHES):
            for x in rounded(self._guesses(landmarks), 12):
                self._found[self._label(x)].append(x)
            if self.has_boundary:
                break

    @property
    def has_boundary(self) -> bool:
        return all(self._found.values())

    def points(self, count: int) -> list[Point]:
        """About as many of each label. A walk adapts its stride to stay among the rarer ones."""
        inside, outside = (self._one_of(y) for y in (1, -1))
        distances = np.abs(np.array(self._found[-1]) - inside).max(axis=1)
        longest = 2 * float(distances.min())
        strides = {1: longest, -1: longest}
        walked: dict[int, dict[Point, None]] = {1: {}, -1: {}}
        at_once = min(200, 4 + count // 10)
        for _ in range(_STEPS_FOR_A_POINT * (count + 10) // at_once):
            wanted = min(walked, key=lambda y: len(walked[y]))
            if 2 * len(walked[wanted]) >= count:
                break
            stayed = 0
            for x in self._steps(wanted, strides[wanted], at_once):
                y = self._label(x)
                walked[y][x] = None
                self._found[y].append(x)
                stayed += y == wanted
            strides[wanted] = min(longest, strides[wanted] * 16 ** (stayed / at_once - 0.7))
        sides = [list(walked[1]) or [inside], list(walked[-1]) or [outside]]
        mixed = [x for pair in zip_longest(*sides) for x in pair if x][:count]
        return [mixed[i] for i in self._random.permutation(len(mixed))]

    def across(self, offsets: Sequence[float]) -> list[Point]:
        """Points along one axis through the boundary, whose own point has the offset 0.

        The offsets are in units of about the extent of the smaller side.
        """
        start, end = self._one_of(1), self._one_of(-1)
        # Change one coordinate after another, until the label changes.
        for j in self._random.permutation(self._width).tolist():
            if self._label(moved := _with(start, j, end[j])) == -1:
                break
            start = moved
        inside, outside = start[j], end[j]
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            if self._label(_with(start, j, middle)) == 1:
                inside = middle
            else:
                outside = middle
        edge = float(f"{inside:.{_DIGITS - 1}g}") if abs(inside) > abs(outside - inside) else 0
        spread = min(np.ptp(found[-_POOL:], axis=0).max() for found in self._found.values())
        unit = 10.0 ** floor(log10(spread or abs(end[j] - start[j])))
        least = 10.0 ** (floor(log10(abs(edge))) + 4 - _DIGITS) if edge else 0
        steps = np.sign(offsets) * np.maximum(np.abs(offsets) * unit, least)
        return rounded(np.array([_with(start, j, edge + step) for step in steps]))

    def explorer(self) -> Explorer:
        points = self._found[1] + self._found[-1]
        if self.has_boundary:
            points = self.points(_POOL)
            for gap in _GAPS * 8:
                points += self.across((-gap, 0, gap))
        return PoolExplorer(np.array(points), np.array(list(map(self._label, points))))

    def _guesses(self, landmarks: Sequence[Array]) -> Array:
        """At several scales, and among the numbers that define the member, such as corners."""
        random, n = self._random, self._width
        guesses = [scale * random.normal(0, 2, (8, n)) for scale in (1, 1, 0.1, 30)]
        if landmarks:
            numbers = np.concatenate([array.ravel() for array in landmarks])
            spread = np.ptp(numbers) or np.abs(numbers).max()
            jitter = spread * random.normal(0, 1, (16, n)) * 10 ** random.uniform(-4, 0, (16, 1))
            guesses += [random.choice(numbers, (16, n)) + jitter]
            guesses += [random.uniform(numbers.min(), numbers.max(), (8, n))]
        corners = [
            row
            for array in landmarks
            for axis in np.flatnonzero(np.array(array.shape) == n)
            for row in np.moveaxis(array, axis, -1).reshape(-1, n)
        ]
        if corners:
            guesses += [random.dirichlet(np.full(len(corners), 0.5), 8) @ np.array(corners)]
        return np.vstack(guesses)

    def _steps(self, y: int, stride: float, count: int) -> list[Point]:
        """From points of this label. Half move few coordinates, which a thin region may need."""
        random, shape = self._random, (count, self._width)
        known = self._found[y]
        starts = np.array([known[i] for i in random.integers(len(known), size=count)])
        moves = random.random(shape) < random.choice([1, 1 / self._width], (count, 1))
        decimals = 3 - floor(log10(max(stride, 1 / _LARGEST_LANDMARK)))
        ends = (starts + stride * random.normal(0, 1, shape)).round(decimals)
        return as_points(np.where(moves, ends, starts))

    def _one_of(self, y: int) -> Point:
        return self._found[y][self._random.integers(len(self._found[y]))]

    def _label(self, x: Point) -> int:
        return label(self.h, x, self._class.name)


def _with(x: Point, j: int, value: float) -> Point:
    return (*x[:j], value, *x[j + 1 :])


def _arrays_in(value: object) -> Iterator[Array]:
    """The numbers in a member's JSON, in the shapes that they have there."""
    if isinstance(value, Mapping):
        value = list(value.values())
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        if isinstance(value, list | tuple):
            yield from chain.from_iterable(map(_arrays_in, value))
    else:
        if array.size and (np.abs(array) < _LARGEST_LANDMARK).all():
            yield array


class _SurveyedDraft(Draft):
    """Its points lie on both sides of one member, however little of the space that covers."""

    def __init__(self, draft: Draft, survey: Survey) -> None:
        super().__init__(draft.guarantee, draft.rng)
        self.survey = survey

    def points(self, count: int, freedom: int | None = None) -> list[Point]:
        return self.survey.points(count)

    def broad(self) -> list[Point]:
        return self.points(len(super().broad()))

    def plant(self, points: Sequence[Point], positive: float | None = None) -> Member:
        return self.survey.h


def _surveyed(family: Family, plain: Family | None = None) -> Family:
    """`plain` stands in now and then, and where no member shows both labels."""

    def make(draft: Draft, turn: int) -> Planted:
        for attempt in range(0 if draft.rng.random() < _SHARE_PLAIN else _MEMBERS_TO_SURVEY):
            h = draft.member(turn + 37 * attempt)
            if (survey := Survey(draft.audited, h, draft.rng)).has_boundary:
                return family.make(_SurveyedDraft(draft, survey), turn)
        return (plain or family).make(draft, turn)

    return replace(family, make=make)


def _at_the_boundary(draft: Draft, turn: int) -> Planted:
    """Points on the boundary, or on both sides and far nearer to it than to each other."""
    assert isinstance(draft, _SurveyedDraft)
    gap = _GAPS[turn % len(_GAPS)]
    offsets = [(-gap, gap), (0, gap, -gap), (-2 * gap, -gap, gap, 3 * gap), (0,)][turn % 4]
    ordinary = draft.points(4)
    crossings = (1, max(1, few(draft) // len(offsets)), 6 * draft.space.width)[turn % 3]
    near = [x for _ in range(min(crossings, 30)) for x in draft.survey.across(offsets)]
    # A few ordinary points keep a learner from simply rescaling.
    marginal = uniform(near) | (uniform(ordinary, 0.25) if turn % 5 < 3 else {})
    return labelled(marginal, draft.survey.h), draft.survey.h


CLOUD = Family("a Gaussian cloud", cloud)
THINLY_COVERED = Family(families.THINLY_COVERED.name, _thinly_covered)
LEVERAGE = Family("leverage points", _leverage)
OPENING: Sequence[Family] = (LEVERAGE, families.TINY, LEVERAGE, families.INSEPARABLE)
AROUND_A_MEMBER = (
    CLOUD,
    families.TINY,
    families.INSEPARABLE,
    families.NEAR_TIES,
    families.SKEWED,
    families.UNEVEN_NOISE,
    families.HEAVY_AND_RARE,
    LEVERAGE,
    Family("outliers", _outliers, needs_noise=True),
)
HEAVY_TAILS = Family("heavy tails", _heavy_tails)
WHOLE_NUMBERS = Family("whole numbers", _lattice)
DEPENDENT = Family("dependent features", _dependent)

SURVEYED_CLOUD = _surveyed(CLOUD)
SURVEYED_THINLY = _surveyed(THINLY_COVERED)
SURVEYED_OPENING = tuple(map(_surveyed, OPENING))
FOR_ANY_CLASS: Sequence[Family] = (
    *map(_surveyed, AROUND_A_MEMBER),
    _surveyed(Family("points at the boundary", _at_the_boundary, per_round=3), families.TINY),
    HEAVY_TAILS,
    WHOLE_NUMBERS,
    DEPENDENT,
)
