"""`erm`, for halfspaces, binary weights and rankings."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from halfspec import oracles
from halfspec._core.stored import Whole
from halfspec._gate import schema
from halfspec._gate.operation import Question, Recipe, Strategies, check_cost
from halfspec._gate.ops import sample_vectors
from halfspec._learners.messages import (
    Json,
    Wholes,
    Wrong,
    has,
    read,
    read_halfspace,
    read_into,
    read_points,
)
from halfspec.spec.distributions import Sample, mistakes, weighted
from halfspec.spec.hypotheses import (
    Halfspace,
    Halfspaces,
    HypothesisClass,
    Ranking,
    Rankings,
    class_named,
)

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_CLASSES = ("halfspace", "binary", "ranking")
_MOST_FRESH_N = 6


class Erm(Question):
    name = "erm"
    rule = (
        "The reply's cost is the expected one. If it has weights and a bias, or a ranking, those "
        "are in the class and make exactly so many mistakes, with sign(0) = +1."
    )
    request_schema = schema.record(
        {
            "class": {"enum": list(_CLASSES)},
            "n": schema.COUNT,
            "x": schema.listing(schema.INDICES),
            "y": schema.listing(schema.LABEL),
        }
    )
    expected_schema = schema.record({"cost": schema.COUNT})
    fresh_requests = 100
    removable = (("x", "y"),)

    def recipes(self) -> Iterator[Recipe]:
        return sample_vectors.recipes()

    def strategies(self) -> Strategies:
        return {f"{name}.fresh": partial(_requests, name) for name in _CLASSES}

    def expected(self, request: Json) -> Json:
        members, sample = _problem(request)
        # Not the route that `serve` takes, where another is quick, so that it is not its own judge.
        if members.n > _MOST_FRESH_N:
            return {"cost": oracles.erm(members, sample).cost}
        if isinstance(members, Halfspaces):
            return {"cost": oracles.erm(members, sample, engine="z3").cost}
        counts = weighted(sample)
        return {"cost": min(mistakes(h, counts) for h in members)}

    def judge(self, request: Json, expected: Json, reply: Json) -> None:
        members, sample = _problem(request)
        h = _witness(members, reply)
        if h is not None and h not in members:
            raise Wrong(f"its witness is not in the class {request['class']} with n = {members.n}")
        witnessed = None if h is None else mistakes(h, weighted(sample))
        check_cost(read(reply, "cost", Whole), witnessed, expected["cost"])

    def answer(self, request: Json) -> Json:
        best = oracles.erm(*_problem(request))
        h = best.hypothesis
        if isinstance(h, Ranking):
            return {"cost": best.cost, "ranking": h.order}
        return {"cost": best.cost, "weights": h.weights, "bias": h.bias}


def read_sample(request: Json) -> Sample:
    x, y = read_points(request, "x"), read(request, "y", Wholes)
    if len(x) != len(y):
        raise Wrong(f"there are {len(x)} points and {len(y)} labels")
    return list(zip(x, y, strict=True))


def _problem(request: Json) -> tuple[HypothesisClass, Sample]:
    sample = read_sample(request)
    k = max((len(x) for x, _ in sample), default=1)
    return class_named(request.get("class", "halfspace"), read(request, "n", Whole), k), sample


def _witness(members: HypothesisClass, reply: Json) -> Halfspace | Ranking | None:
    if not isinstance(members, Rankings):
        return read_halfspace(reply) if has(reply, "weights") or has(reply, "bias") else None
    if has(reply, "ranking"):
        return read_into(reply, "ranking", Wholes, Ranking)
    return None


def _requests(name: str) -> "SearchStrategy[Json]":
    from hypothesis import strategies as st

    from halfspec.strategies import games, samples

    def over(n: int) -> "SearchStrategy[Json]":
        draw = partial(games, n) if name == "ranking" else partial(samples, n, 3)
        sample = draw() | draw(min_size=8, max_size=16)
        return sample.map(partial(sample_vectors.fields, name, n))

    return st.integers(2 if name == "ranking" else 1, _MOST_FRESH_N).flatmap(over)
