"""What the audit asks of a space."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from halfspec._audit.spaces import families
from halfspec._audit.spaces.families import Family
from halfspec._audit.terms import Example, Json, Member, Point, Weights, field_of
from halfspec._learners.batch import Batch
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Distribution
from halfspec.spec.vectors import vector

Move: TypeAlias = Callable[[Point], Point]
Region: TypeAlias = Literal["uniform", "boundary", "nearby", "mixed"]


class Space(ABC):
    """The domain of a class. Its points are signed indices, unless it is a `RowSpace`."""

    width: int
    """The columns that a learner gets."""
    k: int
    """The most of them that are not 0."""
    size: float
    """The number of points, which may be infinite."""
    form: ClassVar[type[Batch]] = Batch
    most_points: int = 300_000
    """In one distribution."""
    first_family: Family | None = families.WHOLE_DOMAIN
    """It makes the very first distribution, which shows gross faults at once."""
    opening_families: Sequence[Family] = (families.INSEPARABLE,) * 2 + (families.TINY,)
    """These keep to a few examples. What they refute needs little shrinking, which is slow."""
    thin_family: Family = families.THINLY_COVERED
    """It is slow, so the search keeps it for a large space and a few rounds."""
    families: Sequence[Family] = families.ON_ANY_SPACE

    @abstractmethod
    def __contains__(self, x: Point) -> bool: ...

    @abstractmethod
    def points(self, rng: Random, count: int, freedom: int | None = None) -> list[Point]:
        """Distinct points in random order, or all that there are.

        With `freedom`, they come from a part of the space that has about so many dimensions.
        """

    def broad(self, rng: Random, count: int) -> list[Point]:
        """The whole space if it has up to `count` points, and else so many that stand for it."""
        return self.points(rng, count)

    def listed(self, count: int) -> list[Point]:
        """Up to `count` points, which are the same on every call."""
        return self.points(Random(0), count)

    def probe(self, rng: Random, heaviest: Sequence[Point]) -> list[Point]:
        """Where to ask about a hypothesis that was learnt on these points, to check its kind."""
        return list(dict.fromkeys([*heaviest, *self.points(rng, 256)]))

    def by_margin(self, h: Member, points: Sequence[Point]) -> list[Point]:
        """The points, with those first that are nearest to where h changes its label."""
        return list(points)

    def twins(self, example: Example) -> Sequence[Example]:
        """The examples that always come with this one, at the same mass."""
        return ()

    def moves(self, points: Sequence[Point]) -> Iterator[Move]:
        """For shrinking: maps that take these points to plainer ones."""
        return iter(())

    def complexity(self, x: Point) -> int:
        """A move helps only if it lowers this, in the sum over the points."""
        return sum(1000 + abs(i) for i in x)

    @staticmethod
    def sizes_for(data: Any) -> dict[str, int]:
        """The least n, and perhaps k, at which a space of this kind holds the user's data."""
        return {"n": data.sample.n}

    def examples_of(self, data: Any) -> Mapping[Example, Rational]:
        """The user's own data, with a weight for each example."""
        return Distribution(data.signed_examples())

    def distribution(self, weights: Weights) -> Mapping[Example, Fraction]:
        """The masses, in the order in which a report lists them."""
        order = sorted(weights, key=lambda e: (len(e[0]), [(abs(i), -i) for i in e[0]], -e[1]))
        return Distribution({example: weights[example] for example in order})

    def exact(self, x: Point) -> Point:
        """The point as a report has it, if the search keeps it in a quicker form."""
        return x

    def n_with(self, points: float) -> int | None:
        """The least n at which a space of this kind has so many points, if that is known."""
        return None

    def dump(self, x: Point) -> Json:
        return {"x": list(x)}

    def load(self, example: Json) -> Point:
        return vector(field_of(example, "x", list[int]))

    @abstractmethod
    def describe(self, x: Point) -> str: ...


class Explorer(ABC):
    """It draws examples of one target, as an array of rows and one of labels, inside a worker."""

    @abstractmethod
    def draw(self, region: Region, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """From anywhere, the target's boundary, near one fixed point, or all three."""

    @abstractmethod
    def whole(self) -> tuple[Array, Array]:
        """Every example. It is asked only of a small space."""

    def familiarity(self, rows: Array, y: Array, past_rows: Array, past_y: Array) -> Array:
        """How little each example would teach: its nearness to the first one of its label."""
        firsts = past_rows[[np.argmax(past_y == label) for label in y]]
        return np.asarray(-np.abs(rows - firsts).sum(axis=1))


class DenseSpace(Space):
    """Its points fit the rows of an array, which the uniform and online models need."""

    has_uniform: ClassVar[bool] = False
    """Whether its explorers draw from all of it, each point as often as another."""

    @abstractmethod
    def explorer(self, h: Member, rng: Random) -> Explorer: ...

    @abstractmethod
    def to_array(self, points: Sequence[Point]) -> Array: ...

    @abstractmethod
    def from_array(self, rows: Array) -> list[Point]: ...

    @staticmethod
    @abstractmethod
    def batch(rows: Array) -> Batch: ...
