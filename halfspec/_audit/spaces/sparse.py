"""C_{n,k}: the vectors of {−1, 0, 1}ⁿ with at most k nonzeros. A large one is never listed."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import comb
from random import Random

from halfspec._audit.spaces import sparse_families
from halfspec._audit.spaces.base import Move, Space
from halfspec._audit.terms import Point, linear_sum, read_whole
from halfspec.spec.vectors import domain_size, is_sparse, sign, sparse_vectors, vector

MOST_N, MOST_K = 100_000, 100
_FEW_POINTS = 12
_COORDINATES_TO_PROBE, _LISTED_TO_PROBE, _OTHERS_TO_PROBE = 16, 600, 100


class Sparse(Space):
    """Points such as (2, −3), which is e₂ − e₃."""

    families = sparse_families.FAMILIES
    _least_coordinates = 1

    def __init__(self, n: int, k: int) -> None:
        self.width = read_whole("n", n, self._least_coordinates, MOST_N)
        self.k = read_whole("k", k, 1, MOST_K)
        self.size = self.size_over(self.width)

    def __contains__(self, x: Point) -> bool:
        return is_sparse(x, self.width, self.k)

    def size_over(self, coordinates: int) -> int:
        return domain_size(coordinates, self.k)

    def coordinates(self, rng: Random, count: int) -> list[int]:
        count = min(self.width, max(count, self._least_coordinates))
        return rng.sample(range(1, self.width + 1), count)

    def points(self, rng: Random, count: int, freedom: int | None = None) -> list[Point]:
        chosen = range(1, self.width + 1) if freedom is None else self.coordinates(rng, freedom)
        return self.points_over(rng, count, chosen)

    def points_over(self, rng: Random, count: int, coordinates: Sequence[int]) -> list[Point]:
        size = self.size_over(len(coordinates))
        if size <= 4 * count:
            return rng.sample(list(self._all_over(coordinates)), min(count, size))
        found: dict[Point, None] = {}
        stream = self._stream(rng, coordinates)
        while len(found) < count:
            found[next(stream)] = None
        return list(found)

    def broad(self, rng: Random, count: int) -> list[Point]:
        """Of a large space: all the points over a few coordinates, or some over all."""
        is_narrowed = self.size > count and rng.random() < 0.5
        return self.points(rng, count, self._coordinates_for(count) if is_narrowed else None)

    def listed(self, count: int) -> list[Point]:
        return list(self._all_over(range(1, self._coordinates_for(count) + 1)))

    def probe(self, rng: Random, heaviest: Sequence[Point]) -> list[Point]:
        """The whole space if it is small. Otherwise a part, over coordinates that were in use."""
        used = [abs(i) for x in heaviest for i in x] + self.coordinates(rng, _COORDINATES_TO_PROBE)
        few = list(dict.fromkeys(used))[:_COORDINATES_TO_PROBE]
        listed = self._all_over(few[: self._coordinates_for(_LISTED_TO_PROBE)])
        within = [x for x in heaviest if all(abs(i) in few for i in x)]
        others = self.points_over(rng, _OTHERS_TO_PROBE, few)
        return list(dict.fromkeys([*listed, *within, *others]))

    def moves(self, points: Sequence[Point]) -> Iterator[Move]:
        """Leave a coordinate out, or number those in use from 1."""
        used = used_coordinates(points)
        for dropped in reversed(used) if len(points) <= _FEW_POINTS else ():
            kept = {i: i for i in used if i != dropped}
            if all(_renumbered(kept, x) in self for x in points):
                yield partial(_renumbered, kept)
        yield partial(_renumbered, {old: new for new, old in enumerate(used, 1)})

    def n_with(self, points: float) -> int | None:
        n = 1 + bisect(range(1, MOST_N + 1), points, key=self.size_over)
        return n if n <= MOST_N else None

    def describe(self, x: Point) -> str:
        return linear_sum((sign(i), f"e{abs(i)}") for i in x)

    def signed(self, rng: Random, support: Sequence[int]) -> Point:
        """A point with these nonzero coordinates."""
        return tuple(i if rng.random() < 0.5 else -i for i in sorted(support))

    def _coordinates_for(self, points: int) -> int:
        """The most coordinates that carry no more than this many points."""
        return bisect(range(1, self.width + 1), points, key=self.size_over)

    def _all_over(self, coordinates: Sequence[int]) -> Iterator[Point]:
        named = [0, *sorted(coordinates)]
        named += [-i for i in reversed(named[1:])]
        return (tuple(named[i] for i in x) for x in sparse_vectors(len(coordinates), self.k))

    def _stream(self, rng: Random, coordinates: Sequence[int]) -> Iterator[Point]:
        """Mostly uniform, but with sparser points too, which are rare in a large space."""
        sizes = range(min(self.k, len(coordinates)) + 1)
        counts = [comb(len(coordinates), size) << size for size in sizes]
        total = sum(counts)
        shares = list(accumulate(0.85 * (count / total) + 0.15 / len(sizes) for count in counts))
        while True:
            for size in rng.choices(sizes, cum_weights=shares, k=16):
                yield self.signed(rng, rng.sample(coordinates, size))


def used_coordinates(points: Iterable[Point]) -> list[int]:
    return sorted({abs(i) for x in points for i in x})


def _renumbered(places: dict[int, int], x: Point) -> Point:
    return vector(sign(i) * places[abs(i)] for i in x if abs(i) in places)
