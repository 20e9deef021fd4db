"""`real_erm`: the halfspace with the fewest mistakes on rows of rational numbers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, TypeAlias

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.stored import Exact, Whole
from halfspec._gate.messages import (
    COUNT,
    EXACT,
    LABEL,
    Json,
    Wholes,
    Wrong,
    has,
    listing,
    read,
    read_halfspace,
    record,
)
from halfspec._gate.operation import Dice, Question, Recipe, Strategies, check_cost
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import RealHalfspace, RealHalfspaces

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_Row: TypeAlias = tuple[Rational, ...]
_Rows: TypeAlias = list[tuple[_Row, int]]
_NamedRows: TypeAlias = Iterator[tuple[str, str, _Rows]]

_MOST_ROWS_FOR_Z3 = 14
_TIES = "a cut between equal values"
_COPLANAR = "points on the boundary that all count as right, or all get one label"


class RealErmOperation(Question):
    name = "real_erm"
    rule = (
        "The reply's cost is the expected one. If it has n weights and a bias, those make exactly "
        "so many mistakes in exact arithmetic, with sign(0) = +1."
    )
    request_schema = record({"n": COUNT, "rows": listing(listing(EXACT)), "y": listing(LABEL)})
    expected_schema = record({"cost": COUNT})
    fresh_requests = 100
    removable = (("rows", "y"),)

    def recipes(self) -> Iterator[Recipe]:
        yield "no-examples", "a sample without examples", _fields(2, [])
        for end, hunts, rows in (*_ties(), *_coplanar(), *_numerics(), *_random()):
            yield end, hunts, _fields(len(rows[0][0]), rows)

    def strategies(self) -> Strategies:
        return {"fresh": _requests}

    def expected(self, request: Json) -> Json:
        members, rows = _problem(request)
        # Not the route that `serve` takes, where another is quick, so that it is not its own judge.
        engine = "z3" if len(set(rows)) <= _MOST_ROWS_FOR_Z3 else "auto"
        return {"cost": oracles.erm(members, rows, engine=engine).cost}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        members, rows = _problem(request)
        witnessed = None
        if has(reply, "weights") or has(reply, "bias"):
            given = read_halfspace(reply)
            if (h := RealHalfspace(given.weights, given.bias)) not in members:
                raise Wrong(f"its witness has {len(h.weights)} weights, but n is {members.n}")
            witnessed = sum(h(x) != y for x, y in rows)
        check_cost(read(reply, "cost", Whole), witnessed, expected["cost"])

    def answer(self, request: Json) -> Json:
        best = oracles.erm(*_problem(request))
        return {"cost": best.cost, "weights": best.hypothesis.weights, "bias": best.hypothesis.bias}


def _problem(request: Json) -> tuple[RealHalfspaces, _Rows]:
    n, y = read(request, "n", Whole), read(request, "y", Wholes)
    rows = read(request, "rows", list[tuple[Exact, ...]])
    if len(rows) != len(y) or any(len(row) != n for row in rows):
        raise Wrong(f"each row needs {n} numbers and one label")
    return RealHalfspaces(n), list(zip(rows, y, strict=True))


def _fields(n: int, rows: _Rows) -> Json:
    return {"n": n, "rows": to_json([x for x, _ in rows]), "y": [y for _, y in rows]}


def _labelled(signs: str, *points: _Row) -> _Rows:
    return [(x, 1 if sign == "+" else -1) for x, sign in zip(points, signs, strict=True)]


def _on_a_line(signs: str, *values: Rational) -> _Rows:
    return _labelled(signs, *((value,) for value in values))


def _moved(rows: _Rows, scales: Sequence[Rational], offset: Rational = 0) -> _Rows:
    """In other units and from another origin, neither of which changes the optimum."""
    return [(tuple(t * s + offset for t, s in zip(x, scales, strict=False)), y) for x, y in rows]


def _ties() -> _NamedRows:
    yield "one-positive", "a sample with one label", _on_a_line("+", 0)
    yield "all-negative", "a search that misses the constants", _on_a_line("---", -1, 0, 1)
    yield "both-labels", "a point that keeps only one of its labels", _on_a_line("+-", 1, 1)
    yield "repeated", "repeated examples that count once", _on_a_line("++---", 1, 1, 1, 1, 1)
    yield "needs-bias", "a halfspace through the origin", _on_a_line("-+", 1, 2)
    yield "falling", "a boundary that is tried one way round only", _on_a_line("+-", 1, 2)
    yield "alternating", "a table in place of a halfspace", _on_a_line("+-+-", 1, 2, 3, 4)
    yield "tie-rising", _TIES, _on_a_line("--++", 0, 1, 1, 2)
    yield "tie-falling", _TIES, _on_a_line("++--", 0, 1, 1, 2)
    yield "tie-everywhere", _TIES, _labelled("--++", *[(3, 3)] * 4)
    yield "cost-130", "a cost that overflows 8 bits", _on_a_line("+-", 1, 1) * 130
    far = _on_a_line("---++++-", -3, -2, -1, 1, 2, 3, 4, 1000)
    yield "outlier", "a convex surrogate in place of the number of mistakes", far


def _coplanar() -> _NamedRows:
    square = [(0, 0), (2, 2), (0, 2), (2, 0)]
    yield "xor", "a table in place of a halfspace", _labelled("++--", *square)
    yield "centre", "the inside of a hull", _labelled("++++-", *square, (1, 1))
    line = [(t, 2 * t + 1) for t in range(4)]
    yield "collinear-between", _COPLANAR, _labelled("+-+", *line[:3])
    yield "collinear-apart", _COPLANAR, _labelled("++--", *line)
    # The heavy points beside the line leave it as the only boundary, up to a slight tilt.
    beside = _labelled("++--", (-9, -16), (12, 26), (-9, -18), (12, 24)) * 3
    yield "collinear-tilted", _COPLANAR, _labelled("++--", *line) + beside
    yield "collinear-pinned", _COPLANAR, _labelled("+-+-", *line) + beside
    plane = [(a, b, a + b) for a, b in square]
    beside = _labelled("+-", (1, 1, 3), (1, 1, 1)) * 3
    yield "coplanar-xor", _COPLANAR, _labelled("++--", *plane) + beside
    yield "coplanar-apart", _COPLANAR, _labelled("+-+-", *plane) + beside
    corners = _labelled("+-+-", (0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0))
    yield "tetrahedron", _COPLANAR, corners
    for n, side in [(2, 3), (3, 2)]:
        board: _Rows = [(x, (-1) ** sum(x)) for x in product(range(side), repeat=n)]
        yield f"chequered-{n}", _COPLANAR, board
    hunts = "a singular system that is skipped, or solved all the same"
    yield "few-rows", hunts, _labelled("+-", (1, 2, 3, 4), (2, 2, 3, 4))
    yield "constant-column", hunts, _labelled("-++-", (7, 0), (7, 1), (7, 2), (7, 3))
    yield "copied-column", hunts, _labelled("++--+", *((a, b, a) for a, b in [*square, (1, 1)]))


def _numerics() -> _NamedRows:
    """Each has a sample that just separates, and one that just does not."""
    apart = _labelled("++-", (0, 0), (2, 2), (1, 0)) + _labelled("+-", (0, 1), (2, 1))
    between = _labelled("++-", (0, 0), (2, 6), (1, 3))
    for name, rows in {"apart": apart, "between": between}.items():
        for bits in (10, 24, 30, 40, 53, 70):
            hunts = "an offset, as of years or timestamps, that swallows the differences"
            yield f"offset-{bits}-{name}", hunts, _moved(rows, (1, 1), 2**bits)
        for bits in (20, 40, 200):
            hunts, large = "an absolute tolerance, or a bound on the weights as in big-M", 2**bits
            yield f"tiny-{bits}-{name}", hunts, _moved(rows, [Fraction(1, large)] * 2)
            yield f"units-{bits}-{name}", hunts, _moved(rows, (large, Fraction(1, large)))
        tenths = _moved(rows, [Fraction(1, 10)] * 2, Fraction(7, 10))
        yield f"tenths-{name}", "decimals that are collinear, where their floats are not", tenths
    for bits, side in product((10, 22, 35, 50, 80), (1, -1)):
        hunts = "a margin that is taken for 0"
        thin = _labelled("++-", (0, 0), (2, 2), (1, 1 + Fraction(side, 2**bits)))
        yield f"margin-{bits}-{'above' if side > 0 else 'below'}", hunts, thin


def _random() -> _NamedRows:
    hunts = "a surrogate loss, or a search that is not exact"
    for (n, m), span in product([(1, 12), (2, 10), (2, 24), (3, 12), (3, 20), (4, 14)], (3, 999)):
        dice = Dice(f"rows {n} {m} {span}")
        rows: _Rows = [(tuple(dice.below(span) for _ in range(n)), dice.sign()) for _ in range(m)]
        yield f"random-{n}-{m}-below-{span}", hunts, rows


def _requests() -> "SearchStrategy[Json]":
    """Points of a small grid, so that many are tied or coplanar. Floats can hold each number."""
    from hypothesis import strategies as st

    def over(n: int) -> "SearchStrategy[Json]":
        example = st.tuples(st.tuples(*[st.integers(-3, 3)] * n), st.sampled_from((1, -1)))
        rows = st.lists(example, max_size=4) | st.lists(example, min_size=5, max_size=10)
        scales = st.tuples(*[st.sampled_from((1, 1, Fraction(1, 1024), 1000))] * n)
        moved = st.builds(_moved, rows, scales, st.sampled_from((0, 0, 2000, 10**9)))
        return st.builds(_fields, st.just(n), moved)

    return st.integers(1, 3).flatmap(over)
