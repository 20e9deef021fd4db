"""`decompose`: Propositions A.5 to A.8."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from halfspec import impl, spec
from halfspec._core.codec import to_json
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    COUNT,
    EXACT,
    MATRIX,
    Json,
    Unsupported,
    Wholes,
    Wrong,
    listing,
    read,
    read_exact,
    read_matrix,
    record,
)
from halfspec._gate.operation import Dice, Question, Recipe, Strategies
from halfspec.spec.arithmetic import Rational
from halfspec.spec.bounds import staircase_beta, triangular_beta
from halfspec.spec.decomposability import Decomposition
from halfspec.spec.matrices import Matrix, diagonal, difference, shape

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SLACK = 2
"""The paper says only O(log n), so a construction may need twice the β that ours does."""
_COUNTS = listing(COUNT)


class DecomposeOperation(Question):
    name = "decompose"
    rule = (
        "The reply's positive and negative are symmetric and positive semidefinite, their "
        "diagonals are at most beta, and their difference is [[0, W], [W^T, 0]] for the matrix W."
    )
    request_schema = record(
        {
            "kind": {"enum": ["triangular", "staircase", "tensor", "submatrix"]},
            "matrix": MATRIX,
            "beta": EXACT,
        },
        n=COUNT,
        steps=_COUNTS,
        given=record(dict.fromkeys(("matrix", "positive", "negative"), MATRIX)),
        factor=MATRIX,
        rows=_COUNTS,
        columns=_COUNTS,
    )
    expected_schema = record({"beta": EXACT})
    fresh_requests = 100

    def recipes(self) -> Iterator[Recipe]:
        for n in (1, 2, 3, 4, 5, 7, 8, 9, 16, 17):
            hunts = "a size that is no power of 2, or a beta that grows like n"
            yield f"triangular.size-{n}", hunts, _triangular(n)
        for name, hunts, steps in _staircases():
            yield f"staircase.{name}", hunts, _staircase(steps)
        for name, given in _examples():
            for end, factor in _FACTORS.items():
                hunts = "a product in the wrong order, or a factor that is left off P or N"
                yield f"tensor.{name}-{end}", hunts, _tensor(given, factor)
            height, width = shape(given[0])
            hunts = "columns that are not shifted by the height, or that count from 0"
            yield f"submatrix.{name}-whole", hunts, _submatrix(given, range(height), range(width))
            yield f"submatrix.{name}-corner", hunts, _submatrix(given, [height - 1], [width - 1])
            yield f"submatrix.{name}-row", hunts, _submatrix(given, [0], range(1, width))

    def strategies(self) -> Strategies:
        return {"fresh": _requests}

    def expected(self, request: Json) -> Json:
        return {"beta": request["beta"]}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        check_decomposition(reply, read_matrix(request, "matrix"), read_exact(expected, "beta"))

    def answer(self, request: Json) -> Json:
        match read(request, "kind", str):
            case "triangular":
                d = impl.decompose_triangular(read(request, "n", Whole))
            case "staircase":
                d = impl.decompose_staircase(read(request, "steps", Wholes))
            case "tensor":
                given = _decomposition(read(request, "given", Json))
                d = impl.decompose_tensor(given, read_matrix(request, "factor"))
            case "submatrix":
                given = _decomposition(read(request, "given", Json))
                height = len(read_matrix(request["given"], "matrix"))
                kept = (read(request, side, Wholes) for side in ("rows", "columns"))
                rows, columns = ([i - 1 for i in side] for side in kept)
                d = impl.decompose_submatrix(given, height, rows, columns)
            case kind:
                raise Unsupported(f"there is no kind {kind!r}")
        return {"positive": d.positive, "negative": d.negative}


def check_decomposition(reply: Json, w: Matrix, beta: Rational) -> None:
    """`spec` decides. The rest only finds words for what is wrong."""
    d, size = _decomposition(reply), sum(shape(w))
    halves = {"positive": d.positive, "negative": d.negative}
    for name, half in halves.items():
        if shape(half) != (size, size):
            raise Wrong(f'"{name}" is not {size} by {size}')
    if spec.is_decomposition(d, w, beta):
        return
    if difference(d.positive, d.negative) != spec.sym(w):
        raise Wrong("positive - negative is not sym(W)")
    for name, half in halves.items():
        if not spec.is_psd(half):
            raise Wrong(f'"{name}" is not symmetric and positive semidefinite')
    raise Wrong(f"a diagonal entry is {d.beta}, which is above beta = {beta}")


def _decomposition(message: Json) -> Decomposition:
    return Decomposition(read_matrix(message, "positive"), read_matrix(message, "negative"))


def _fields(kind: str, w: Matrix, beta: Rational, **more: object) -> Json:
    return {"kind": kind, **to_json(more), "matrix": to_json(w), "beta": to_json(beta)}


def _triangular(n: int) -> Json:
    return _fields("triangular", spec.triangular(n), SLACK * triangular_beta(n), n=n)


def _staircase(steps: Sequence[int]) -> Json:
    beta = SLACK * staircase_beta(len(steps))
    return _fields("staircase", spec.staircase(steps), beta, steps=steps)


def _tensor(given: tuple[Matrix, Decomposition], a: Matrix) -> Json:
    w, d = given
    beta = d.beta * max(diagonal(a))
    return _fields("tensor", spec.tensor(w, a), beta, given={"matrix": w, **vars(d)}, factor=a)


def _submatrix(
    given: tuple[Matrix, Decomposition], rows: Sequence[int], columns: Sequence[int]
) -> Json:
    w, d = given
    return _fields(
        "submatrix",
        spec.submatrix(w, rows, columns),
        d.beta,
        given={"matrix": w, **vars(d)},
        rows=[i + 1 for i in rows],
        columns=[j + 1 for j in columns],
    )


def _staircases() -> Iterator[tuple[str, str, Sequence[int]]]:
    yield "all-plus", "a step of 0", [0, 0, 0]
    yield "all-minus", "a row with no +1", [3, 3, 3]
    yield "repeated-steps", "rows that are merged", [1, 1, 3]
    yield "falling", "rows that are left sorted", [3, 2, 1, 0]
    for n in (1, 2, 3, 4, 8):
        hunts = "the erratum matrix.staircase-submatrix: j(i) = i is not in T_n (x) J"
        yield f"diagonal-{n}", hunts, range(1, n + 1)
    for n in (5, 7, 15):
        steps = Dice(f"steps {n}").shuffled(range(n + 1))[:n]
        yield f"unsorted-{n}", "a permutation in place of its inverse", steps


_FACTORS: dict[str, Matrix] = {
    "ones": spec.ones(2),
    "scalar": ((Fraction(1, 3),),),
    "uneven": ((1, -1), (-1, 4)),
}


def _examples() -> Iterator[tuple[str, tuple[Matrix, Decomposition]]]:
    """With P, N = (cI ± sym W)/2, where c is at least W's norm."""
    shapes: dict[str, Matrix] = {"square": ((1, 1), (-1, 1)), "wide": ((1, -1, 1), (1, 1, -1))}
    for name, w in shapes.items():
        positive, negative = (
            tuple(
                tuple(Fraction(2 * (i == j) + side * entry, 2) for j, entry in enumerate(row))
                for i, row in enumerate(spec.sym(w))
            )
            for side in (1, -1)
        )
        yield name, (w, Decomposition(positive, negative))


def _requests() -> "SearchStrategy[Json]":
    from hypothesis import strategies as st

    from halfspec.strategies import decomposed_matrices, psd_matrices, staircases

    def cut(given: tuple[Matrix, Decomposition]) -> "SearchStrategy[Json]":
        sides = (st.sets(st.integers(0, n - 1), min_size=1).map(sorted) for n in shape(given[0]))
        return st.builds(_submatrix, st.just(given), *sides)

    return st.one_of(
        st.integers(1, 12).map(_triangular),
        staircases().map(_staircase),
        st.builds(_tensor, decomposed_matrices(), psd_matrices()),
        decomposed_matrices().flatmap(cut),
    )
