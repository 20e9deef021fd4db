"""`realize`: Lemma A.3. A request has several halfspaces, since the cells must serve them all."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from halfspec import impl
from halfspec._core.codec import to_json
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    COUNT,
    EXACT,
    INDICES,
    LABEL,
    Json,
    Wholes,
    Wrong,
    listing,
    read,
    read_exact,
    read_halfspace,
    read_matrix,
    read_points,
    record,
)
from halfspec._gate.operation import Dice, Question, Recipe, Strategies
from halfspec._gate.ops.decompose import SLACK, check_decomposition
from halfspec.spec.bounds import realization_beta
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.matrices import shape
from halfspec.spec.vectors import coordinate_sum, sparse_vectors

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_PARTS = {-2: "minus-2", -1: "minus-1", 0: "zero", 1: "plus-1", 2: "plus-2"}
_HALFSPACE = record({"weights": listing(EXACT), "bias": EXACT})


class RealizeOperation(Question):
    name = "realize"
    rule = (
        "The reply has a cell [row, column], from 1, for each x, and a realization for each "
        "halfspace. Its matrix is n by n with entries +1 and -1, and has the expected labels at "
        "the cells. Its positive and negative decompose the matrix within beta."
    )
    request_schema = record(
        {
            "n": COUNT,
            "r": {"enum": list(_PARTS)},
            "x": listing(INDICES),
            "halfspaces": listing(_HALFSPACE),
            "beta": EXACT,
        }
    )
    expected_schema = record({"labels": listing(listing(LABEL))})
    fresh_requests = 100

    def recipes(self) -> Iterator[Recipe]:
        for r, part in _PARTS.items():
            for name, hunts, halfspaces in _halfspaces():
                yield f"{part}.{name}", hunts, _fields(r, halfspaces)

    def strategies(self) -> Strategies:
        return {"fresh": _requests}

    def expected(self, request: Json) -> Json:
        points = read_points(request, "x")
        return {"labels": [list(map(read_halfspace(h), points)) for h in request["halfspaces"]]}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        n, points = request["n"], request["x"]
        cells = read(reply, "cells", tuple[Wholes, ...])
        if len(cells) != len(points) or any(
            len(cell) != 2 or not 1 <= min(cell) <= max(cell) <= n for cell in cells
        ):
            raise Wrong(f'"cells" must have a row and a column in 1..{n} for each point')
        realizations = read(reply, "realizations", list[Json])
        if len(realizations) != len(expected["labels"]):
            raise Wrong('"realizations" must have one entry for each halfspace')
        for number, realization in enumerate(realizations):
            try:
                w = read_matrix(realization, "matrix")
                if shape(w) != (n, n) or not {entry for row in w for entry in row} <= {1, -1}:
                    raise Wrong(f"the matrix must be {n} by {n}, with entries +1 and -1")
                for x, (i, j), y in zip(points, cells, expected["labels"][number], strict=True):
                    if w[i - 1][j - 1] != y:
                        raise Wrong(f"{x} has the label {y:+}, but its cell {[i, j]} has {-y:+}")
                check_decomposition(realization, w, read_exact(request, "beta"))
            except Wrong as wrong:
                raise Wrong(f"for halfspace {number + 1}, {wrong}") from None

    def answer(self, request: Json) -> Json:
        r = read(request, "r", Whole)
        cells = map(impl.realization_cell, read_points(request, "x"))
        halfspaces = map(read_halfspace, read(request, "halfspaces", list[Json]))
        realized = (impl.realize(h, r) for h in halfspaces)
        return {
            "cells": [[i + 1, j + 1] for i, j in cells],
            "realizations": [{"matrix": w, **vars(d)} for w, d in realized],
        }


def _fields(r: int, halfspaces: Sequence[Halfspace]) -> Json:
    n = len(halfspaces[0].weights)
    points = [x for x in sparse_vectors(n, 2) if coordinate_sum(x) == r]
    beta = SLACK * realization_beta(n, r)
    return dict(to_json({"n": n, "r": r, "x": points, "halfspaces": halfspaces, "beta": beta}))


def _halfspaces() -> Iterator[tuple[str, str, list[Halfspace]]]:
    def with_biases(*weights: int | Fraction) -> list[Halfspace]:
        return [Halfspace(weights, bias) for bias in (0, -1, 1)]

    yield "one-coordinate", "a part that is empty, or only the origin", with_biases(1)
    yield "zero-weights", "sign(0) taken as -1, or a bias that is dropped", with_biases(0, 0)
    yield "ties", "equal weights, and margins of exactly 0", with_biases(1, -1, 1, 0)
    yield "unsorted", "a matrix that is left in sorted order", with_biases(2, -3, 5, -1)
    yield "large-weights", "weights that are rounded", with_biases(2**60 + 1, 2**60, -(2**60) - 2)
    tenths = [Fraction(i, 10) for i in (1, 2, -3)]
    yield "tenths", "sums of floats", [Halfspace((*tenths,), b) for b in (*tenths, -tenths[2])]
    for n in (3, 6, 12):
        dice = Dice(f"halfspaces {n}")
        drawn = [Halfspace(tuple(dice.literals(n, n)), dice.below(5) - 2) for _ in range(3)]
        hunts = "cells that depend on the halfspace, or a beta that grows like n"
        yield f"random-{n}", hunts, drawn


def _requests() -> "SearchStrategy[Json]":
    from hypothesis import strategies as st

    from halfspec.strategies import halfspaces

    several = st.integers(1, 5).flatmap(lambda n: st.lists(halfspaces(n), min_size=1, max_size=3))
    return st.builds(_fields, st.sampled_from(sorted(_PARTS, key=abs)), several)
