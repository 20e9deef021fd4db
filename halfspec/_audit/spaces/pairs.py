"""Games between n players: the points e_i − e_j. Each game comes in both orientations."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from random import Random

from halfspec._audit.spaces import families
from halfspec._audit.spaces.families import Draft, Family, Planted, labelled, uniform
from halfspec._audit.spaces.sparse import Sparse
from halfspec._audit.spaces.sparse_families import AGAINST_THE_REST, FORMULAS, PARITIES
from halfspec._audit.terms import Example, Point
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.spec.arithmetic import Rational
from halfspec.spec.hypotheses import Rankings
from halfspec.spec.vectors import scale, vector


def _each_player(draft: Draft, turn: int) -> Planted:
    """One player's games, from either end inwards."""
    n, step = draft.space.width, turn % draft.space.width
    i = n - step // 2 if step % 2 == 0 else 1 + step // 2
    rivals = [j for j in draft.rng.sample(range(1, n + 1), min(n, 3)) if j != i]
    games = [vector((i, -j)) for j in rivals]
    h = draft.plant(games)
    return labelled(uniform(games), h), h


class Pairs(Sparse):
    """Points such as (2, −3), which has the label +1 if player 2 beats player 3."""

    families = (
        *families.ON_ANY_SPACE,
        Family("each player", _each_player),
        AGAINST_THE_REST,
        FORMULAS,
        PARITIES,
    )
    _least_coordinates = 2

    def __init__(self, n: int) -> None:
        super().__init__(n, 2)

    def __contains__(self, x: Point) -> bool:
        return Rankings(self.width).has_point(x)

    def size_over(self, coordinates: int) -> int:
        return coordinates * (coordinates - 1)

    def twins(self, example: Example) -> Sequence[Example]:
        x, y = example
        return [(scale(-1, x), -y)]

    def examples_of(self, data: Dataset | Games) -> Mapping[Example, Rational]:
        assert isinstance(data, Games)
        return {(scale(b, x), b): count for (x, _), count in data.counts.items() for b in (1, -1)}

    def signed(self, rng: Random, support: Sequence[int]) -> Point:
        return vector((support[0], -support[1]))

    def _all_over(self, coordinates: Sequence[int]) -> Iterator[Point]:
        return (vector((i, -j)) for i, j in permutations(coordinates, 2))

    def _stream(self, rng: Random, coordinates: Sequence[int]) -> Iterator[Point]:
        while True:
            yield self.signed(rng, rng.sample(coordinates, 2))
