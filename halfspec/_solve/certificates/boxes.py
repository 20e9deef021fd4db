"""The proof for real-valued samples in few dimensions: boxes of weights, in which rows are wrong.

An item is the row y·(x, 1), and (w, b) gets it right if their product is positive. A lemma says
that among some rows, those that are wrong always weigh at least its bound. It writes (w, b) in a
basis, and covers the faces of a cube by boxes. Where rows vanish together no box decides them, and
an earlier lemma about just those rows takes over.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import gt, mul
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from halfspec._core.stored import Whole
from halfspec._solve.certificates import Statement, require
from halfspec._solve.certificates.proofs import Proof, Watcher, watched

REACH = 2**28
"""The cube reaches this far on each axis."""
_LARGE_SUBTREE = 64
_MOST_CITED_PACKS = 1000

_Node: TypeAlias = int | tuple[int, ...]
"""±i halves the axis i, and + takes the upper half first. A leaf is 0, or cites lemmas."""


class Lemma(Struct):
    members: frozenset[int]
    """The items, from 1."""
    bound: Whole
    basis: list[list[Whole]]
    nodes: list[_Node]
    """A tree for each face, in preorder."""


class Boxes(Proof, tag="boxes"):
    lemmas: list[Lemma]

    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        require(statement.has_rows, "the method of proof is unknown")
        total, done = sum(len(lemma.nodes) for lemma in self.lemmas), 0
        for place, lemma in enumerate(self.lemmas):
            nodes = watched(lemma.nodes, watcher, done, total)
            _verify_lemma(statement, lemma, nodes, self.lemmas[:place])
            done += len(lemma.nodes)
        is_enough = bool(self.lemmas) and self.lemmas[-1].bound >= bound
        require(is_enough, "the lemmas fall short of the lower bound")


def _verify_lemma(
    statement: Statement, lemma: Lemma, nodes: Iterator[_Node], earlier: list[Lemma]
) -> None:
    require(
        all(1 <= j <= len(statement.items) for j in lemma.members), "a lemma names no such item"
    )
    rows = _in_basis({j: statement.items[j - 1][0] for j in lemma.members}, lemma.basis)

    def packed(members: frozenset[int]) -> _Pack:
        require(members <= lemma.members, "a leaf cites a lemma about other items")
        weights = [statement.weights[j - 1] for j in members]
        return _Pack.of([rows[j] for j in members], weights, len(lemma.basis))

    cited_pack = lru_cache(_MOST_CITED_PACKS)(lambda place: packed(earlier[place].members))

    @lru_cache(_MOST_CITED_PACKS)
    def are_disjoint(places: tuple[int, ...]) -> bool:
        members = [j for place in places for j in earlier[place].members]
        return len(set(members)) == len(members)

    for box, least_cost, cited in _leaves(packed(lemma.members), nodes, _tree_sizes(lemma.nodes)):
        for place in cited:  # Its bound stands in for its members.
            require(0 <= place < len(earlier), "a leaf cites no earlier lemma")
            pack = cited_pack(place)
            least_cost += earlier[place].bound - pack.wrong_weight(pack.greatest(box))
        require(len(cited) < 2 or are_disjoint(cited), "a leaf cites lemmas that share an item")
        require(least_cost >= lemma.bound, "a box falls short of the lower bound")
    require(next(nodes, None) is None, "the tree goes on past its end")


def _in_basis(rows: dict[int, tuple[int, ...]], basis: list[list[int]]) -> dict[int, list[int]]:
    require(all(len(v) == len(row) for v in basis for row in rows.values()), "a basis is ragged")
    changed = {j: [sum(map(mul, row, v)) for v in basis] for j, row in rows.items()}
    # With equal ranks, the basis gives the rows all the products that any weights can.
    is_whole = _rank(list(changed.values())) == _rank(list(map(list, rows.values())))
    require(is_whole and bool(basis), "a basis leaves some weights out")
    return changed


def _rank(rows: list[list[int]]) -> int:
    """By fraction-free elimination."""
    rank, previous = 0, 1
    while rows := [row for row in rows if any(row)]:
        first = rows.pop()
        place, pivot = next((i, entry) for i, entry in enumerate(first) if entry)
        rows = [
            [(pivot * a - row[place] * b) // previous for a, b in zip(row, first, strict=True)]
            for row in rows
        ]
        rank, previous = rank + 1, pivot
    return rank


class _Box(NamedTuple):
    low: list[int]
    high: list[int]


class _Pack:
    """Some rows, side by side in long integers, so that one addition serves them all.

    Each row has a lane of `width` bytes, whose top byte is more than any product needs.
    """

    def __init__(self, parts: list[list[bytes]], weights: list[int], width: int) -> None:
        self._parts, self.weights, self._width = parts, weights, width
        joined = [int.from_bytes(b"".join(lanes), "little") for lanes in parts]
        self.positive, self.negative = joined[::2], joined[1::2]
        """For each axis, the rows' entries are the first less the second. Neither is below 0."""
        self._top_ones = int.from_bytes((bytes(width - 1) + b"\1") * len(weights), "little")

    @classmethod
    def of(cls, rows: list[list[int]], weights: list[int], dimension: int) -> "_Pack":
        largest_product = REACH * max((sum(map(abs, row)) for row in rows), default=0)
        width = largest_product.bit_length() // 8 + 2
        parts = [
            [max(0, sign * row[axis]).to_bytes(width, "little") for row in rows]
            for axis in range(dimension)
            for sign in (1, -1)
        ]
        return cls(parts, weights, width)

    def greatest(self, box: _Box) -> int:
        """Each row's greatest product in the box."""
        return sum(map(mul, self.positive, box.high)) - sum(map(mul, self.negative, box.low))

    def wrong_weight(self, products: int) -> int:
        return sum(compress(self.weights, self._are_at_most_zero(products)))

    def undecided(self, box: _Box, greatest: int) -> "_Pack":
        """The rows that are wrong in a part of the box, and not in all of it."""
        least = self.greatest(_Box(box.high, box.low))
        kept = list(map(gt, self._are_at_most_zero(least), self._are_at_most_zero(greatest)))
        parts = [list(compress(lanes, kept)) for lanes in self._parts]
        return _Pack(parts, list(compress(self.weights, kept)), self._width)

    def _are_at_most_zero(self, products: int) -> bytes:
        """A positive product borrows the 1 from its lane's top byte."""
        lanes = (self._top_ones - products).to_bytes(self._width * len(self.weights), "little")
        return lanes[self._width - 1 :: self._width]


def _leaves(
    rows: _Pack, nodes: Iterator[_Node], sizes: Iterator[int]
) -> Iterator[tuple[_Box, int, tuple[int, ...]]]:
    """Boxes that cover the faces, each with the weight that is wrong throughout, and what it cites.

    Above a large subtree, the rows that are decided are set aside, and only their weight is kept.
    """
    dimension = len(rows.positive)
    waiting = []
    for axis in reversed(range(dimension)):
        for end in (-REACH, REACH):
            face = _Box([-REACH] * dimension, [REACH] * dimension)
            face.low[axis] = face.high[axis] = end
            waiting.append((face, rows, rows.greatest(face), 0, 0))
    while waiting:
        box, pack, greatest, set_aside, splits = waiting.pop()
        node, size = next(nodes, None), next(sizes, 0)
        require(node is not None, "the tree leaves a case open")
        if isinstance(node, tuple) or not node:
            yield box, set_aside + pack.wrong_weight(greatest), node or ()
            continue
        if size >= _LARGE_SUBTREE and splits >= dimension:
            set_aside += pack.wrong_weight(greatest)
            pack = pack.undecided(box, greatest)
            greatest, splits = pack.greatest(box), 0
        axis = abs(node) - 1
        require(
            axis < dimension and box.high[axis] - box.low[axis] >= 2, "the tree has a bad split"
        )
        half = (box.high[axis] - box.low[axis]) // 2
        lower, upper = _Box(box.low, box.high.copy()), _Box(box.low.copy(), box.high)
        lower.high[axis] = upper.low[axis] = box.low[axis] + half
        halves = [
            (lower, pack, greatest - pack.positive[axis] * half, set_aside, splits + 1),
            (upper, pack, greatest - pack.negative[axis] * half, set_aside, splits + 1),
        ]
        waiting += halves if node > 0 else halves[::-1]


def _tree_sizes(nodes: list[_Node]) -> Iterator[int]:
    """The size of each node's subtree. It steers only the speed."""
    sizes: list[int] = []
    below: list[int] = []
    for node in reversed(nodes):
        size = 1
        if isinstance(node, int) and node and len(below) >= 2:
            size += below.pop() + below.pop()
        below.append(size)
        sizes.append(size)
    return reversed(sizes)
