"""`example`: the reduction's example b·(x, 1) for a majority clause."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import TYPE_CHECKING

from halfspec import impl
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    COUNT,
    INDICES,
    LABEL,
    Json,
    Wholes,
    Wrong,
    read,
    read_point,
    record,
)
from halfspec._gate.operation import Question, Recipe, Strategies
from halfspec.spec.vectors import scale, vector, with_support

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class ExampleOperation(Question):
    name = "example"
    rule = "The reply's x has the expected indices, each once and in any order, and y is the same."
    request_schema = record({"n": COUNT, "clause": INDICES, "b": LABEL})
    expected_schema = record({"x": INDICES, "y": LABEL})

    def recipes(self) -> Iterator[Recipe]:
        for (name, hunts, n, clause), b in product(_clauses(), (1, -1)):
            yield f"{name}.{'plus' if b > 0 else 'minus'}", hunts, _fields(n, clause, b)

    def strategies(self) -> Strategies:
        return {"fresh": _requests}

    def expected(self, request: Json) -> Json:
        return {"x": list(scale(request["b"], vector(request["clause"]))), "y": request["b"]}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        for name, given in (("x", list(read_point(reply, "x"))), ("y", read(reply, "y", Whole))):
            if given != expected[name]:
                raise Wrong(f"its {name} is {given}, not {expected[name]}")

    def answer(self, request: Json) -> Json:
        clause, b = read(request, "clause", Wholes), read(request, "b", Whole)
        x, y = impl.clause_example(clause, b)
        return {"x": x, "y": y}


def _fields(n: int, clause: tuple[int, ...], b: int) -> Json:
    return {"n": n, "clause": list(clause), "b": b}


def _clauses() -> Iterator[tuple[str, str, int, tuple[int, ...]]]:
    yield "paper", "the paper's own example", 6, (-2, 3, 6)
    yield "third-sign", "the paper's typo, which gives the third literal j1's sign", 4, (1, 2, -4)
    for clause in with_support((1, 2, 3)):
        signs = "".join("p" if literal > 0 else "n" for literal in clause)
        yield f"signs-{signs}", "a sign that is lost, or b left off x or y", 3, clause
    for clause in permutations((1, -2, 3)):
        order = "".join(str(abs(literal)) for literal in clause)
        yield f"order-{order}", "indices that are sorted without their signs", 5, clause
    for n in (10, 33, 65, 129, 257, 32769, 65537):
        yield f"variable-{n}", "an index that is cut short, or read as text", n, (n - 1, -n, 2)


def _requests() -> "SearchStrategy[Json]":
    from hypothesis import strategies as st

    from halfspec.strategies import clauses

    return st.integers(3, 99).flatmap(
        lambda n: st.builds(_fields, st.just(n), clauses(n), st.sampled_from((1, -1)))
    )
