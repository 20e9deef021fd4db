"""The kinds of distribution that the search starts from, on any space.

A family makes its `turn`-th distribution, with a witness. What a fault may hinge on, such as a
label, a coordinate or a rate just past ε, is stepped through by the turn and not left to chance.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, log
from random import Random
from typing import TYPE_CHECKING, TypeAlias

from halfspec._audit.terms import Example, Masses, Member, Point, Turn, as_text, is_label

if TYPE_CHECKING:
    from halfspec._audit.guarantee import Guarantee

Planted: TypeAlias = tuple[Masses, Member]
Marginal: TypeAlias = Mapping[Point, float]

_MULTIPLES_OF_EPSILON = (2, 1.1, 3, 1.5, 5, 1.25, 8)


class Draft:
    """What a family draws on: the claim, its class and its space, and randomness."""

    def __init__(self, guarantee: "Guarantee", rng: Random) -> None:
        self.guarantee, self.rng, self.samples = guarantee, rng, guarantee.samples
        self.audited, self.space = guarantee.audited, guarantee.space
        self.epsilon = min(float(guarantee.tolerance), 0.999)
        """The mass on which a learner must differ from the target, in order to fail."""
        self.broad_size = min(max(300, self.samples // 30), 3000)
        """How many points a sample covers well, within what is quick to handle."""
        self.may_flip_labels = not guarantee.realizable
        self._planted = 0

    def points(self, count: int, freedom: int | None = None) -> list[Point]:
        return self.space.points(self.rng, count, freedom)

    def broad(self) -> list[Point]:
        return self.space.broad(self.rng, self.broad_size)

    def member(self, turn: int) -> Member:
        return self._checked(self.audited.member(Turn(turn, self.rng, self.epsilon)))

    def plant(self, points: Sequence[Point], positive: float | None = None) -> Member:
        """A member that gives +1 to about the share `positive` of the points, if there is one."""
        self._planted += 1
        return self.audited.plant(Turn(self._planted, self.rng, self.epsilon), points, positive)

    def _checked(self, h: Member) -> Member:
        if h not in self.audited:
            raise ValueError(
                f"the class {self.audited.name} made a member that it does not contain"
            )
        return h

    def past_epsilon(self, turn: int, most: float) -> float:
        """A share that is worth more than ε to get right, by much or by little."""
        multiple = _MULTIPLES_OF_EPSILON[turn % len(_MULTIPLES_OF_EPSILON)]
        return min(multiple * self.epsilon, max(most, (1 + self.epsilon) / 2))

    def noise_rate(self, turn: int) -> float:
        """A rate of flipped labels at which the wrong answer is still a failure."""
        return (1 - self.past_epsilon(turn, 0.95)) / float(1 + self.guarantee.factor)


@dataclass(frozen=True)
class Family:
    name: str
    make: Callable[[Draft, int], Planted]
    per_round: int = 1
    needs_noise: bool = False
    """Whether it has nothing to offer when OPT must be 0."""


def label(h: Member, x: Point, of_class: str) -> int:
    """h(x), from a member that a user may have written."""
    if not is_label(y := h(x)):
        place = f"{as_text(x):.200}"
        raise ValueError(f"a member of {of_class} gives {place} the label {y!r}, not +1 or -1")
    return int(y)


def labelled(marginal: Marginal, h: Member, flip: Callable[[Point], float] | float = 0) -> Masses:
    masses: dict[Example, float] = {}
    for x, mass in marginal.items():
        y, rate = h(x), flip(x) if callable(flip) else flip
        masses[x, y], masses[x, -y] = mass * (1 - rate), mass * rate
    return masses


def uniform(points: Sequence[Point], mass: float = 1) -> dict[Point, float]:
    return {x: mass / len(points) for x in points}


def _uneven(rng: Random, points: Sequence[Point]) -> Marginal:
    power = rng.choice((0, 0.5, 1, 1.5))
    return {x: rng.uniform(0.5, 1.5) / place**power for place, x in enumerate(points, 1)}


def either_label(turn: int) -> int:
    return -1 if turn % 2 == 0 else 1


def _tiny(draft: Draft, turn: int) -> Planted:
    rng = draft.rng
    points = draft.points(1 + turn % 6, rng.randint(1, min(draft.space.k, draft.space.width) + 1))
    h = draft.plant(points)
    if turn % 3 == 2 and draft.may_flip_labels:
        return {(x, y): rng.randint(1, 9) for x in points[:3] for y in (1, -1)}, h
    return {(x, h(x)): rng.randint(1, 4) for x in points}, h


def _inseparable(draft: Draft, turn: int) -> Planted:
    """Every member must give up one of these examples. Convex losses pick the wrong one."""
    rng = draft.rng
    examples: list[Example] = []
    for attempt in range(20):
        points = draft.points(12, 1 + (turn + attempt) % 3)
        drawn = [(x, rng.choice((1, -1))) for x in points]
        examples = draft.audited.conflict(drawn) or []
        if len(examples) > 2:
            break
    examples = examples or drawn
    masses = {example: rng.randint(3, 8) for example in examples}
    masses[rng.choice(examples)] *= rng.choice((1, 2))
    return masses, draft.plant([x for x, _ in examples])


def _near_ties(draft: Draft, turn: int) -> Planted:
    points = draft.points(1 + turn // 14 % 3)
    h = draft.plant(points, positive=turn % 2 if len(points) < 3 else None)
    return labelled(uniform(points), h, draft.noise_rate(turn)), h


def _each_point(draft: Draft, turn: int) -> Planted:
    """The domain in blocks, so that each point in turn weighs more than ε, with either label."""
    width = max(1, min(20, int(0.8 / draft.epsilon)))
    listed = draft.space.listed(draft.broad_size)
    blocks = ceil(len(listed) / width)
    points = listed[turn // 2 % blocks :: blocks]
    h = draft.plant(points, positive=turn % 2 if turn < 2 * blocks else None)
    return labelled(uniform(points), h), h


def _whole_domain(draft: Draft, turn: int) -> Planted:
    points = draft.broad()
    h = draft.plant(points, positive={1: 0, 2: 1}.get(turn % 16))
    return labelled(uniform(points) if turn % 4 < 3 else _uneven(draft.rng, points), h), h


def _uniform_noise(draft: Draft, turn: int) -> Planted:
    points = draft.broad()
    h = draft.plant(points, positive=(None, 0, None, 1)[turn % 4])
    return labelled(uniform(points), h, draft.noise_rate(turn)), h


def _uneven_noise(draft: Draft, turn: int) -> Planted:
    """On one label only, at a rate of each point's own, near the boundary, or far from it."""
    rng, points = draft.rng, draft.broad()
    points = points[: rng.choice((10, 24, len(points), len(points)))]
    h, rate = draft.plant(points), draft.noise_rate(turn)
    by_margin = draft.audited.by_margin(h, points)
    part = ceil(len(points) * rng.uniform(0.05, 0.3))
    kinds: list[Mapping[Point, float]] = [
        {x: rate for x in points if h(x) == either_label(turn // 5)},
        {x: rng.uniform(0, 0.5) for x in points},
        dict.fromkeys(by_margin[: 2 * part], rate),
        dict.fromkeys(by_margin[-part:], 1),
        dict.fromkeys(points[:part], 1),
    ]
    rates = kinds[turn % len(kinds)]
    return labelled(uniform(points), h, lambda x: rates.get(x, 0)), h


def _skewed(draft: Draft, turn: int) -> Planted:
    rng, points = draft.rng, draft.broad()
    points = points[: rng.choice((2, 8, len(points)))]
    h, rare = draft.plant(points, positive=0.5), either_label(turn)
    share = draft.past_epsilon(turn, 0.5)
    marginal = uniform([x for x in points if h(x) == rare], share)
    marginal |= uniform([x for x in points if h(x) != rare], 1 - share)
    rate = rng.choice((0, 0, 0.05, 0.2, 0.35)) if turn >= 14 else 0
    return labelled(marginal, h, lambda x: rate if h(x) != rare else 0), h


def _heavy_and_rare(draft: Draft, turn: int) -> Planted:
    """Most rare points have one label, and the heavy ones the other if they can."""
    rng, points, rare = draft.rng, draft.broad(), either_label(turn)
    h = draft.plant(points, positive=0.5 + rare * rng.choice((0.48, 0.48, 0)))
    points.sort(key=lambda x: h(x) == rare)
    heavy, share = rng.randint(1, 3), draft.past_epsilon(turn, 0.5)
    marginal = uniform(points[:heavy], 1 - share) | uniform(points[heavy:], share)
    rates = [rng.choice((0, 0, 0.3, 0.5)), rng.choice((0, 0, 0.1))] if turn >= 14 else [0, 0]
    return labelled(marginal, h, lambda x: rates[x not in points[:heavy]]), h


def _boundary(draft: Draft, turn: int) -> Planted:
    """The points that pin the weights down, so that rounded or bounded ones go wrong."""
    freedom = 2 + turn % 7
    points = draft.points(600, freedom)
    h = draft.plant(points)
    count = min(freedom, draft.space.width) * draft.rng.randint(1, 4) + 1
    return labelled(uniform(draft.audited.by_margin(h, points)[:count]), h), h


def _mixed(draft: Draft, turn: int) -> Planted:
    """Supports of every middling size. The small ones may have any labels, for the oracle."""
    rng = draft.rng
    count = round(6 * (draft.broad_size / 6) ** rng.random())
    points = draft.points(count, rng.randint(2, 12))
    h = draft.plant(points)
    flips = rng.choice([(0,), (0, 0, 0, 1), (0, 0.1, 0.3), (0, 0.3, 0.7, 1)])
    return labelled(_uneven(rng, points), h, lambda x: rng.choice(flips)), h


def _thinly_covered(draft: Draft, turn: int) -> Planted:
    """Each point comes up too seldom for a vote among its own labels."""
    count = ceil(draft.samples * (1, 0.25, 0.05)[turn % 3])
    points = draft.points(min(count, draft.space.most_points))
    h = draft.plant(points, positive=(0.5, 0, 1)[(turn + turn // 3) % 3])
    return labelled(uniform(points), h, (0, 0.25, 0.35)[turn % 3]), h


def unseen_share(epsilon: float) -> float:
    """How much mass must go unseen for a table to fail clearly.

    A guess is right half of the time. Past ε = 1/2, only a fixed answer can fail.
    """
    needed = 2 * epsilon if epsilon < 0.5 else epsilon
    return min(1.5 * needed, (1 + needed) / 2)


def _outnumbering(draft: Draft, turn: int) -> Planted:
    """So much mass goes unseen that only a learner that generalizes survives.

    Of N points that share the mass p, a sample of m misses about exp(−mp/N). If the space is too
    small for p = 1, the most goes unseen at p = N/m, and one point takes the rest.
    """
    count = ceil(draft.samples * max(1.25, -1 / log(unseen_share(draft.epsilon))))
    points = draft.points(min(count, draft.space.most_points))
    h = draft.plant(points, positive=(0, 1, 0.5)[turn % 3])
    share = min(1, len(points) / draft.samples)
    marginal = uniform(points, share)
    marginal[points[0]] += 1 - share
    return labelled(marginal, h), h


WHOLE_DOMAIN = Family("the whole domain", _whole_domain, per_round=2)
TINY = Family("tiny supports", _tiny)
INSEPARABLE = Family("inseparable examples", _inseparable, needs_noise=True)
EACH_POINT = Family("each point", _each_point)
NEAR_TIES = Family("near ties", _near_ties, needs_noise=True)
SKEWED = Family("skewed labels", _skewed)
UNIFORM_NOISE = Family("uniform noise", _uniform_noise, needs_noise=True)
UNEVEN_NOISE = Family("uneven noise", _uneven_noise, needs_noise=True)
HEAVY_AND_RARE = Family("heavy and rare points", _heavy_and_rare)
BOUNDARY = Family("points near the boundary", _boundary)
MIDDLING = Family("middling supports", _mixed)
ON_ANY_SPACE = (
    WHOLE_DOMAIN,
    TINY,
    INSEPARABLE,
    EACH_POINT,
    NEAR_TIES,
    SKEWED,
    UNIFORM_NOISE,
    UNEVEN_NOISE,
    HEAVY_AND_RARE,
    BOUNDARY,
    MIDDLING,
)

# These are slow, so the search keeps them for a large space and a few rounds.
THINLY_COVERED = Family("thinly covered points", _thinly_covered)
OUTNUMBERING = Family("more points than examples", _outnumbering, per_round=3)
