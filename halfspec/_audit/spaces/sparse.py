"""C_{n,k}: the vectors of {−1, 0, 1}ⁿ with at most k nonzeros, and games as such vectors.

A large space is never listed. The families here are those that need coordinates and an origin.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, permutations
from math import comb, prod
from random import Random
from typing import Any, cast

from halfspec import impl
from halfspec._audit.spaces import families
from halfspec._audit.spaces.base import Move, Space
from halfspec._audit.spaces.families import Draft, Family, Planted, either_label, labelled, uniform
from halfspec._audit.terms import Example, Member, Point, linear_sum, read_whole
from halfspec._read.games import Games
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import Halfspace, Rankings
from halfspec.spec.vectors import domain_size, is_sparse, scale, sign, sparse_vectors, vector

MOST_N, MOST_K = 100_000, 100
_FEW_POINTS = 12
_COORDINATES_TO_PROBE, _LISTED_TO_PROBE, _OTHERS_TO_PROBE = 16, 600, 100


def _shape(draft: Draft) -> tuple["Sparse", int, int]:
    """The space, its n, and its k."""
    space = cast("Sparse", draft.space)
    return space, space.width, min(space.k, space.width)


def _first_member(draft: Draft, points: Sequence[Point], *halfspaces: Halfspace) -> Member:
    """One of the halfspaces, if the class has any."""
    return next((h for h in halfspaces if h in draft.audited), None) or draft.plant(points)


def _from_either_end(turn: int, n: int) -> int:
    """n, 1, n − 1, 2, and so on inwards."""
    step = turn % n
    return n - step // 2 if step % 2 == 0 else 1 + step // 2


def _assignment(draft: Draft) -> Halfspace:
    return Halfspace(tuple(draft.rng.choices((1, -1), k=draft.space.width)))


def _coordinates(draft: Draft, turn: int) -> Planted:
    """One coordinate decides the label, from either end inwards. Or all the axes at once."""
    rng, (space, n, k) = draft.rng, _shape(draft)
    if turn % 3 == 2:
        width = min(n, max(150, draft.samples // 20), 2000)
        start = turn // 6 * width
        axes = [(s * ((start + i) % n + 1),) for i in range(width) for s in (1, -1)]
        h = draft.plant(axes)
        return labelled(uniform([(), *axes]), h), h
    i = _from_either_end(turn - turn // 3, n)
    others = [j for j in space.coordinates(rng, k + 1) if j != i]
    around = [x for x in space.points_over(rng, 40, [i, *others]) if i in x or -i in x]
    around = [(i,), (-i,), *([()] if turn % 2 else around[:4])]
    weights = [0] * n
    weights[i - 1] = rng.choice((2, -2))
    h = _first_member(draft, around, Halfspace(tuple(weights), rng.choice((1, -1))))
    return labelled(uniform(around), h), h


def _heavy_against_the_rest(draft: Draft, turn: int) -> Planted:
    """One heavy point, often the origin, and light ones that all have the other label."""
    size = 1 + turn // 2 % min(_shape(draft)[2], 3)
    points = draft.broad()
    heavy = () if turn % 4 < 3 and () in draft.space else points[0]
    h = draft.plant([heavy, *points], positive=0.5)
    rest = [x for x in points if h(x) != h(heavy)]
    rest = [x for x in rest if len(x) <= size] or rest
    share = draft.past_epsilon(turn, 0.5)
    return labelled({heavy: 1 - share, **uniform(rest, share)}, h), h


def _sparsity(draft: Draft, turn: int) -> Planted:
    """Points with one number of nonzeros, or one sign throughout, and the origin beside them."""
    rng, (space, _, k) = draft.rng, _shape(draft)
    size, side = k - turn // 3 % min(k, 4), turn % 3 - 1
    supports = [space.coordinates(rng, size) for _ in range(rng.choice((6, 40, draft.broad_size)))]
    points = [vector(side * i for i in s) if side else space.signed(rng, s) for s in supports]
    marginal = uniform(points) | {(): rng.choice((0, 0.3, 1))}
    h = draft.plant(list(marginal))
    return labelled(marginal, h, rng.choice((0, 0, draft.noise_rate(turn)))), h


def _formula(draft: Draft, turn: int) -> Planted:
    """D_φ, for φ planted or random. Below k = 3, its analogue with shorter clauses."""
    rng, (space, n, k) = draft.rng, _shape(draft)
    width = min(k, 3)
    variables = space.coordinates(rng, rng.randint(width, 12))
    count = rng.choice((4, 12, 6 * len(variables)))
    clauses = [space.signed(rng, rng.sample(variables, width)) for _ in range(count)]
    h = _first_member(draft, clauses, _assignment(draft))
    fidelity = (1, 0.5, 0.9, 0.75)[turn % 4]
    clauses = [scale(h(x) if rng.random() < fidelity else -h(x), x) for x in clauses]
    if width < 3:
        return Counter((scale(b, x), b) for x in clauses for b in (1, -1)), h
    d = impl.formula_distribution(Formula(n, tuple(clauses), "maj"))
    return {example: float(mass) for example, mass in d.items()}, h


def _parity(draft: Draft, turn: int) -> Planted:
    """y = ∓∏ ψ_i x_i. Linear statistics show nothing, yet a halfspace errs on only a quarter."""
    rng, (space, _, k) = draft.rng, _shape(draft)
    width = min(k, 3)
    variables = space.coordinates(rng, (width, width + 1, 6, 12)[turn % 4])
    supports = [rng.sample(variables, width) for _ in range(draft.broad_size)]
    psi, side = _assignment(draft), -1 if width == 3 else either_label(turn // 4)
    rate = rng.choice((0, 0.05, 0.2))
    points = list(dict.fromkeys(space.signed(rng, support) for support in supports))
    masses: defaultdict[Example, float] = defaultdict(float)
    for x in points:
        y = side * prod(psi((i,)) for i in x)
        masses[x, y], masses[x, -y] = 1 - rate, rate
    shifted = Halfspace(psi.weights, -side if width == 2 else 0)
    return masses, _first_member(draft, points, shifted, psi)


def _each_player(draft: Draft, turn: int) -> Planted:
    """One player's games, from either end inwards."""
    n = draft.space.width
    i = _from_either_end(turn, n)
    rivals = [j for j in draft.rng.sample(range(1, n + 1), min(n, 3)) if j != i]
    games = [vector((i, -j)) for j in rivals]
    h = draft.plant(games)
    return labelled(uniform(games), h), h


_AGAINST_THE_REST = Family("one point against the rest", _heavy_against_the_rest)
_FORMULAS = Family("formulas", _formula)
_PARITIES = Family("parity labels", _parity, needs_noise=True)
_FAMILIES: Sequence[Family] = (
    families.WHOLE_DOMAIN,
    families.TINY,
    families.INSEPARABLE,
    Family("each coordinate and the origin", _coordinates),
    families.EACH_POINT,
    families.NEAR_TIES,
    families.SKEWED,
    families.UNIFORM_NOISE,
    families.UNEVEN_NOISE,
    families.HEAVY_AND_RARE,
    _AGAINST_THE_REST,
    families.BOUNDARY,
    Family("one sparsity or sign", _sparsity),
    families.MIDDLING,
    _FORMULAS,
    _PARITIES,
)


class Sparse(Space):
    """Points such as (2, −3), which is e₂ − e₃."""

    families = _FAMILIES
    _least_coordinates = 1

    def __init__(self, n: int, k: int) -> None:
        self.width = read_whole("n", n, self._least_coordinates, MOST_N)
        self.k = read_whole("k", k, 1, MOST_K)
        self.size = self.size_over(self.width)

    def __contains__(self, x: Point) -> bool:
        return is_sparse(x, self.width, self.k)

    @staticmethod
    def sizes_for(data: Any) -> dict[str, int]:
        return {"n": max(1, data.sample.n), "k": max(1, data.k)}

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
        droppable = used if len(points) <= _FEW_POINTS else []
        for dropped in reversed(droppable):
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


class Pairs(Sparse):
    """Points such as (2, −3), which has the label +1 if player 2 beats player 3."""

    families = (
        *families.ON_ANY_SPACE,
        Family("each player", _each_player),
        _AGAINST_THE_REST,
        _FORMULAS,
        _PARITIES,
    )
    _least_coordinates = 2

    def __init__(self, n: int) -> None:
        super().__init__(n, 2)

    def __contains__(self, x: Point) -> bool:
        return Rankings(self.width).has_point(x)

    @staticmethod
    def sizes_for(data: Games) -> dict[str, int]:
        return {"n": len(data.players)}

    def size_over(self, coordinates: int) -> int:
        return coordinates * (coordinates - 1)

    def twins(self, example: Example) -> Sequence[Example]:
        x, y = example
        return [(scale(-1, x), -y)]

    def examples_of(self, data: Games) -> Mapping[Example, Rational]:
        return {(scale(b, x), b): count for (x, _), count in data.counts.items() for b in (1, -1)}

    def signed(self, rng: Random, support: Sequence[int]) -> Point:
        return vector((support[0], -support[1]))

    def _all_over(self, coordinates: Sequence[int]) -> Iterator[Point]:
        return (vector((i, -j)) for i, j in permutations(coordinates, 2))

    def _stream(self, rng: Random, coordinates: Sequence[int]) -> Iterator[Point]:
        while True:
            yield self.signed(rng, rng.sample(coordinates, 2))
