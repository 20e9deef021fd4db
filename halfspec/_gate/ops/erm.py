"""`erm`, for halfspaces, binary weights and rankings, with its fixed samples."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from halfspec import oracles
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    COUNT,
    INDICES,
    LABEL,
    Json,
    Wholes,
    Wrong,
    has,
    listing,
    read,
    read_halfspace,
    read_into,
    read_points,
    record,
)
from halfspec._gate.operation import Dice, Question, Recipe, Strategies, check_cost
from halfspec._gate.ops.val import REAL_WEIGHTS, STALLS, parities, random_clauses
from halfspec.spec.distributions import Example, Sample, mistakes, weighted
from halfspec.spec.hypotheses import (
    Halfspace,
    Halfspaces,
    HypothesisClass,
    Ranking,
    Rankings,
    class_named,
)
from halfspec.spec.vectors import scale, sparse_vectors, vector

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_Samples: TypeAlias = Iterator[tuple[str, str, int, Sample]]

_INEXACT = "a surrogate loss, or a search that is not exact"
_TIES = "sign(0) taken as -1, or as right for both labels"
_CLASSES = ("halfspace", "binary", "ranking")
_MOST_FRESH_N = 6


class ErmOperation(Question):
    name = "erm"
    rule = (
        "The reply's cost is the expected one. If it has weights and a bias, or a ranking, those "
        "are in the class and make exactly so many mistakes, with sign(0) = +1."
    )
    request_schema = record(
        {
            "class": {"enum": list(_CLASSES)},
            "n": COUNT,
            "x": listing(INDICES),
            "y": listing(LABEL),
        }
    )
    expected_schema = record({"cost": COUNT})
    fresh_requests = 100
    removable = (("x", "y"),)

    def recipes(self) -> Iterator[Recipe]:
        classes = {"halfspace": _halfspaces(), "binary": _binary(), "ranking": _rankings()}
        for name, samples in classes.items():
            for end, hunts, n, sample in (*_corners(name), *samples):
                yield f"{name}.{end}", hunts, _fields(name, n, sample)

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


def _read_sample(request: Json) -> Sample:
    x, y = read_points(request, "x"), read(request, "y", Wholes)
    if len(x) != len(y):
        raise Wrong(f"there are {len(x)} points and {len(y)} labels")
    return list(zip(x, y, strict=True))


def _problem(request: Json) -> tuple[HypothesisClass, Sample]:
    sample = _read_sample(request)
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
        return sample.map(partial(_fields, name, n))

    return st.integers(2 if name == "ranking" else 1, _MOST_FRESH_N).flatmap(over)


def _fields(name: str, n: int, sample: Sample) -> Json:
    points = [sorted(x, reverse=True) if name == "ranking" else list(vector(x)) for x, _ in sample]
    return {"class": name, "n": n, "x": points, "y": [y for _, y in sample]}


def _corners(name: str) -> _Samples:
    x = (1, -2) if name == "ranking" else (2,)
    plus, minus = (x, 1), (x, -1)
    yield "no-examples", "a sample without examples", 2, []
    yield "one-positive", "a sample with one label", 2, [plus]
    yield "one-negative", "a sample with one label", 2, [minus]
    yield "both-labels", "a point that keeps only one of its labels", 2, [plus, minus]
    yield "repeated", "repeated examples that count once", 2, [plus, minus, minus, plus, minus]
    yield "unused-coordinates", "a witness that is too short", 5, [minus, (scale(-1, x), 1)]
    for count in (130, 260):
        yield f"cost-{count}", "a cost that overflows 8 bits", 2, [plus, minus] * count + [minus]
    yield "count-past-8-bits", "a count that overflows 8 bits", 2, [minus] * 257 + [plus] * 2


def _halfspaces() -> _Samples:
    yield "origin-negative", "a missing bias, or a dropped origin", 1, [((), -1)]
    yield "origin-both", "a dropped origin", 1, [((), 1), ((), -1), ((), -1)]
    yield "needs-bias", "a halfspace through the origin", 1, [((1,), -1), ((-1,), -1)]
    yield "threshold", "a bias that is too coarse", 1, [((1,), 1), ((), -1), ((-1,), -1)]
    yield "origin-between", _TIES, 1, [((1,), 1), ((), -1), ((-1,), 1)]
    yield "origin-alone", _TIES, 1, [((1,), -1), ((), 1), ((-1,), -1)]
    xor = [((1, 2), 1), ((-1, -2), 1), ((1, -2), -1), ((-1, 2), -1)]
    yield "xor", "a table in place of a halfspace", 2, xor
    balanced = [((), -1)] * 5 + [((1,), 1), ((2,), 1), ((-1, -2), 1)] * 2
    yield "equal-means", "a convex surrogate in place of the number of mistakes", 2, balanced
    yield "real-weights", "binary weights: reduction.real-weights", 4, _both_ways(REAL_WEIGHTS)
    last = [(x, 1 if x in [(3,), (3, 4), (4,)] else -1) for x in sparse_vectors(4, 2)]
    yield "last-coordinates", "the points that the erratum domain.slices misses", 4, last
    for n in (5, 8, 12, 18, 32, 48, 80):
        hunts = "a bound on the weights, as in big-M, or a floating-point LP"
        yield f"fibonacci-{n}", hunts, n, _both_ways(_fibonacci(n))
    for n in (12, 32):
        # e_1 > e_n closes a cycle, of a margin that vanishes beside the weights.
        sample = _both_ways([*_fibonacci(n), (1, -n)])
        yield f"fibonacci-cycle-{n}", "an infeasibility that is lost in rounding", n, sample
    for n, k, m in [(2, 2, 12), (3, 2, 16), (3, 3, 18), (4, 2, 20), (4, 3, 22), (5, 3, 24)]:
        yield f"random-{n}-{k}", _INEXACT, n, _random_sample(n, k, m)


def _binary() -> _Samples:
    yield "origin-negative", "a bias, which this class has not", 1, [((), -1)]
    yield "origin-positive", _TIES, 1, [((), 1)]
    yield "tie-is-positive", _TIES, 2, [((1, 2), 1), ((-1, -2), 1)]
    yield "tie-is-not-negative", _TIES, 2, [((1, 2), -1), ((-1, -2), -1)]
    yield "no-zero-weight", "a weight of 0", 1, [((1,), 1), ((-1,), 1)]
    yield "all-plus", "a loop that stops one short", 5, [((v,), 1) for v in range(1, 6)]
    yield "all-minus", "a loop that starts one late", 5, [((v,), -1) for v in range(1, 6)]
    yield "real-weights", "real weights: reduction.real-weights", 4, _both_ways(REAL_WEIGHTS)
    for n in (10, 14, 18):
        yield f"parity-{n}", STALLS, n, [(vector(x), 1) for x in parities(n, "maj")]
    for n in (5, 8):
        yield f"formula-{n}", _INEXACT, n, _both_ways(random_clauses(n, 3 * n, 3))
    for n, k, m in [(3, 2, 12), (4, 3, 20), (6, 2, 24), (7, 3, 30), (9, 3, 36), (11, 3, 40)]:
        yield f"random-{n}-{k}", _INEXACT, n, _random_sample(n, k, m)


def _rankings() -> _Samples:
    yield "chain", "a ranking that is worst first", 4, _games(pairwise((3, 1, 4, 2)))
    yield "places", "places in place of players", 3, _games(pairwise((2, 3, 1)))
    yield "both-orientations", "a game that is counted once", 2, _both_ways([(1, -2), (2, -1)])
    yield "draw", "players that may tie", 2, _games([(1, 2), (2, 1)])
    yield "all-negative", "labels that are ignored", 3, [((1, -2), -1), ((2, -3), -1), ((3, -1), 1)]
    for n in (3, 4, 7):
        hunts = "a cycle that goes unseen: n games are not shattered, by the erratum vc.rankings"
        yield f"cycle-{n}", hunts, n, _games(pairwise([*range(1, n + 1), 1]))
    yield "most-wins", "a ranking by wins", 3, _games([(1, 2), *[(2, 3)] * 3])
    heavy = [(1, 2)] * 3 + [(2, 3)] * 2 + [(3, 1)] * 4
    hunts = "pairs that are decided by majority, without their margins"
    yield "heavy-cycle", hunts, 3, _games(heavy)
    shared = [(1, 2), (1, 2), (2, 3), (3, 1), (2, 4), (4, 1), (2, 5), (5, 1)]
    yield "shared-game", "cycles that are broken one by one", 5, _games(shared)
    for n, m in [(4, 12), (5, 16), (5, 30), (6, 20), (6, 36), (7, 24), (7, 40), (8, 30), (10, 36)]:
        dice = Dice(f"games {n} {m}")
        pairs = [dice.shuffled(range(1, n + 1))[:2] for _ in range(m)]
        yield f"random-{n}-{m}", STALLS, n, [((i, -j), dice.sign()) for i, j in pairs]


def _fibonacci(n: int) -> list[tuple[int, ...]]:
    """Each weight must exceed the sum of the two before it."""
    return [(1,), (2,), *((i, 1 - i, 2 - i) for i in range(3, n + 1))]


def _both_ways(points: Iterable[Sequence[int]]) -> list[Example]:
    return [(scale(b, vector(x)), b) for x in points for b in (1, -1)]


def _games(pairs: Iterable[tuple[int, int]]) -> list[Example]:
    return [((winner, -loser), 1) for winner, loser in pairs]


def _random_sample(n: int, k: int, m: int) -> list[Example]:
    dice = Dice(f"sample {n} {k} {m}")
    return [(vector(dice.literals(n, k - dice.below(3) // 2)), dice.sign()) for _ in range(m)]
