"""`val` and `weighted_val`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.stored import Whole
from halfspec._gate import schema
from halfspec._gate.operation import Question, Recipe, Strategies, check_cost
from halfspec._gate.ops import formula_vectors
from halfspec._learners.messages import (
    Json,
    Wholes,
    Wrong,
    has,
    read,
    read_point,
)
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Assignment, Clause, Formula, Kind, satisfies
from halfspec.spec.vectors import cube

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MOST_TO_ENUMERATE = 8
_CLAUSES = schema.listing(schema.INDICES)


class Val(Question):
    name = "val"
    rule = (
        "The reply's cost is the expected one. If it has an assignment, that falsifies exactly so "
        "much weight, and no hard clause."
    )
    request_schema = schema.record(
        {"kind": {"enum": ["cnf", "maj"]}, "n": schema.COUNT, "clauses": _CLAUSES}
    )
    expected_schema = schema.record({"cost": schema.EXACT})
    removable: ClassVar[tuple[tuple[str, ...], ...]] = (("clauses",),)

    def recipes(self) -> Iterator[Recipe]:
        return formula_vectors.unweighted()

    def strategies(self) -> Strategies:
        return {"cnf.fresh": partial(_requests, "cnf"), "maj.fresh": partial(_requests, "maj")}

    def expected(self, request: Json) -> Json:
        phi = formula(request)
        # The definition itself, where that is quick, so that `serve` is not its own judge.
        if phi.n <= _MOST_TO_ENUMERATE:
            costs = (cost for psi in cube(phi.n) if (cost := phi.cost(psi)) is not None)
            least = min(costs, default=None)
        else:
            least = oracles.val(phi).cost
        return {"infeasible": True} if least is None else {"cost": to_json(least)}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        says_infeasible = reply.get("infeasible") is True
        if "infeasible" in expected:
            if not says_infeasible:
                raise Wrong('the hard clauses cannot all hold, so "infeasible" must be true')
            return
        least = read(expected, "cost", Whole)
        if says_infeasible:
            raise Wrong(f"it says infeasible, but the optimum is {least}")
        witnessed = None
        if has(reply, "assignment"):
            witnessed = _cost(formula(request), read_point(reply, "assignment"))
        check_cost(read(reply, "cost", Whole), witnessed, least)

    def answer(self, request: Json) -> Json:
        best = oracles.val(formula(request))
        if best.cost is None:
            return {"infeasible": True}
        return {"cost": best.cost, "assignment": best.assignment}


class WeightedVal(Val):
    name = "weighted_val"
    rule = f"Where infeasible is expected, the reply says so. Otherwise: {Val.rule}"
    request_schema = schema.record(
        {
            "n": schema.COUNT,
            "clauses": _CLAUSES,
            "weights": schema.listing(schema.EXACT),
            "hard": _CLAUSES,
        }
    )
    expected_schema: ClassVar[Json] = {
        "oneOf": [Val.expected_schema, schema.record({"infeasible": {"const": True}})]
    }
    removable = (("clauses", "weights"), ("hard",))

    def recipes(self) -> Iterator[Recipe]:
        return formula_vectors.weighted()

    def strategies(self) -> Strategies:
        return {"fresh": partial(_requests, "cnf", is_weighted=True)}


def formula(request: Json) -> Formula:
    clauses = tuple[Wholes, ...]
    return Formula(
        read(request, "n", Whole),
        read(request, "clauses", clauses),
        request.get("kind", "cnf"),
        read(request, "weights", Wholes) if has(request, "weights") else (),
        read(request, "hard", clauses) if has(request, "hard") else (),
    )


def _cost(phi: Formula, psi: Assignment) -> Rational:
    """A variable may be left out, but then no clause may count on its value."""
    if psi and abs(psi[-1]) > phi.n:
        raise Wrong(f"its assignment has the variable {abs(psi[-1])}, but n is {phi.n}")
    true = set(psi)

    def holds(clause: Clause) -> bool:
        return satisfies(true, clause, phi.kind) or any(-literal in clause for literal in clause)

    for clause in phi.hard:
        if not holds(clause):
            raise Wrong(f"its assignment does not satisfy the hard clause {list(clause)}")
    return sum(w for clause, w in zip(phi.clauses, phi.weights, strict=True) if not holds(clause))


def _requests(kind: Kind, is_weighted: bool = False) -> "SearchStrategy[Json]":
    from halfspec.strategies import formulas

    def fields(phi: Formula) -> Json:
        if is_weighted:
            weights = [int(weight) for weight in phi.weights]
            return formula_vectors.weighted_fields(phi.n, phi.clauses, weights, phi.hard)
        return formula_vectors.fields(kind, phi.n, phi.clauses)

    sparse = formulas(kind, weighted=is_weighted, hard=is_weighted)
    dense = formulas(kind, min_size=10, max_size=20, weighted=is_weighted)
    return (sparse | dense).map(fields)
