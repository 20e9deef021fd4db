"""The proof for real-valued samples in few dimensions: boxes of weights, in which rows are wrong.

An item is the row y·(x, 1), and (w, b) gets it right if their product is positive. A lemma says
that among some rows, those that are wrong always weigh at least its bound. It writes (w, b) in a
basis, and covers the faces of a cube by boxes. Where rows vanish together no box decides them, and
an earlier lemma about just those rows takes over.
"""

from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any, NamedTuple

from halfspec._solve.certificates.statement import Statement, require, whole

REACH = 2**28
"""The cube reaches this far on each axis."""


class _Lemma(NamedTuple):
    members: frozenset[int]
    bound: int


class _Box(NamedTuple):
    sides: list[int]
    wrong: tuple[int, ...]
    """The rows that are wrong throughout."""
    undecided: list[tuple[int, int, int]]
    """Each other row that may be wrong, with its least and greatest product in the box."""


def verify_boxes(statement: Statement, lemmas: Sequence[Any], bound: int) -> None:
    proved: list[_Lemma] = []
    for lemma in lemmas:
        members = frozenset(whole(j) - 1 for j in lemma["members"])
        require(all(0 <= j < len(statement.items) for j in members), "a lemma names no such item")
        stated = _Lemma(members, whole(lemma["bound"]))
        rows = _in_basis({j: statement.items[j][0] for j in members}, lemma["basis"])
        nodes = iter(lemma["nodes"])
        for face in _faces(rows, len(lemma["basis"])):
            _verify_face(face, nodes, rows, statement.weights, stated.bound, proved)
        require(next(nodes, None) is None, "the tree goes on past its end")
        proved.append(stated)
    require(bool(proved) and proved[-1].bound >= bound, "the lemmas fall short of the lower bound")


def _in_basis(rows: dict[int, tuple[int, ...]], basis: Sequence[Any]) -> dict[int, list[int]]:
    vectors = [list(map(whole, vector)) for vector in basis]
    require(all(len(v) == len(row) for v in vectors for row in rows.values()), "a basis is ragged")
    changed = {j: [sum(map(mul, row, v)) for v in vectors] for j, row in rows.items()}
    # With equal ranks, the basis gives the rows all the products that any weights can.
    is_whole = _rank(list(changed.values())) == _rank(list(map(list, rows.values())))
    require(is_whole and bool(vectors), "a basis leaves some weights out")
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


def _faces(rows: dict[int, list[int]], dimension: int) -> Iterator[_Box]:
    for axis in range(dimension):
        sides = [0 if i == axis else 2 * REACH for i in range(dimension)]
        for sign in (1, -1):
            ranges = []
            for j, row in rows.items():
                centre, radius = sign * row[axis], sum(map(abs, row)) - abs(row[axis])
                ranges.append((j, REACH * (centre - radius), REACH * (centre + radius)))
            yield _sorted_out(sides, (), ranges)


def _sorted_out(sides: list[int], wrong: tuple[int, ...], ranges: list[Any]) -> _Box:
    wrong += tuple(j for j, _, most in ranges if most <= 0)
    return _Box(sides, wrong, [row for row in ranges if row[1] <= 0 < row[2]])


def _halves(box: _Box, axis: int, rows: dict[int, list[int]]) -> tuple[_Box, _Box]:
    """The lower and the upper one."""
    require(axis < len(box.sides) and box.sides[axis] >= 2, "the tree has a bad split")
    sides = box.sides.copy()
    sides[axis] //= 2
    lower, upper = [], []
    for j, least, most in box.undecided:
        change = rows[j][axis] * sides[axis]
        if change > 0:
            lower.append((j, least, most - change))
            upper.append((j, least + change, most))
        else:
            lower.append((j, least - change, most))
            upper.append((j, least, most + change))
    return _sorted_out(sides, box.wrong, lower), _sorted_out(sides, box.wrong, upper)


def _verify_face(
    face: _Box,
    nodes: Iterator[Any],
    rows: dict[int, list[int]],
    weights: Sequence[int],
    bound: int,
    lemmas: list[_Lemma],
) -> None:
    """The nodes are in preorder. ±i halves the axis i, with the upper half first if it is +i.

    A leaf is 0, or a list with the place of the lemma that it cites.
    """
    waiting = [face]
    while waiting:
        box, node = waiting.pop(), next(nodes, None)
        require(node is not None, "the tree leaves a case open")
        if type(node) is int and node:
            halves = _halves(box, abs(node) - 1, rows)
            waiting += halves if node > 0 else halves[::-1]
            continue
        reference: Any = node  # Zero, or a list of one lemma's number.
        cited = _Lemma(frozenset(), 0) if node == 0 else lemmas[whole(*reference)]
        require(cited.members <= rows.keys(), "a leaf cites a lemma about other items")
        weight = sum(weights[j] for j in box.wrong if j not in cited.members)
        require(weight + cited.bound >= bound, "a box falls short of the lower bound")
