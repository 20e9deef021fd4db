"""`val` and `weighted_val`, with their fixed formulas."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product
from math import prod
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    COUNT,
    EXACT,
    INDICES,
    Json,
    Wholes,
    Wrong,
    has,
    listing,
    read,
    read_point,
    record,
)
from halfspec._gate.operation import Dice, Question, Recipe, Strategies, check_cost
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Assignment, Clause, Formula, Kind, satisfies
from halfspec.spec.vectors import cube

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Clauses: TypeAlias = Sequence[Sequence[int]]

REAL_WEIGHTS = [[1, 2, 3], [1, 2, -3], [-1, -2, 4]]
"""Its Val is 2/3, yet a halfspace with real weights is right on all of D_φ."""
STALLS = "a local search that stalls short of the optimum"
_INEXACT = "a bound that prunes too much, or a search that is not exact"
_MOST_TO_ENUMERATE = 8
_CLAUSES = listing(INDICES)


class ValOperation(Question):
    name = "val"
    rule = (
        "The reply's cost is the expected one. If it has an assignment, that falsifies exactly so "
        "much weight, and no hard clause."
    )
    request_schema = record({"kind": {"enum": ["cnf", "maj"]}, "n": COUNT, "clauses": _CLAUSES})
    expected_schema = record({"cost": EXACT})
    removable: ClassVar[tuple[tuple[str, ...], ...]] = (("clauses",),)

    def recipes(self) -> Iterator[Recipe]:
        return _unweighted()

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


class WeightedValOperation(ValOperation):
    name = "weighted_val"
    rule = f"Where infeasible is expected, the reply says so. Otherwise: {ValOperation.rule}"
    request_schema = record(
        {
            "n": COUNT,
            "clauses": _CLAUSES,
            "weights": listing(EXACT),
            "hard": _CLAUSES,
        }
    )
    expected_schema: ClassVar[Json] = {
        "oneOf": [ValOperation.expected_schema, record({"infeasible": {"const": True}})]
    }
    removable = (("clauses", "weights"), ("hard",))

    def recipes(self) -> Iterator[Recipe]:
        return _weighted()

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

    def request(phi: Formula) -> Json:
        if is_weighted:
            weights = [int(weight) for weight in phi.weights]
            return _weighted_fields(phi.n, phi.clauses, weights, phi.hard)
        return _fields(kind, phi.n, phi.clauses)

    sparse = formulas(kind, weighted=is_weighted, hard=is_weighted)
    dense = formulas(kind, min_size=10, max_size=20, weighted=is_weighted)
    return (sparse | dense).map(request)


def _fields(kind: str, n: int, clauses: Clauses) -> Json:
    return {"kind": kind, "n": n, "clauses": to_json(clauses)}


def _weighted_fields(n: int, clauses: Clauses, weights: Sequence[int], hard: Clauses = ()) -> Json:
    return {"n": n, "clauses": to_json(clauses), "weights": to_json(weights), "hard": to_json(hard)}


def _unweighted() -> Iterator[Recipe]:
    for kind, formulas in (("cnf", _cnf()), ("maj", _majorities())):
        for name, hunts, n, clauses in formulas:
            yield f"{kind}.{name}", hunts, _fields(kind, n, clauses)


def _cnf() -> Iterator[tuple[str, str, int, Clauses]]:
    yield "no-variables", "a formula without variables", 0, []
    yield "no-clauses", "a formula without clauses", 2, []
    yield "empty-clause", "an empty clause that is skipped or counted as true", 1, [[], [1]]
    yield "only-empty-clauses", "empty clauses that are merged", 0, [[], []]
    yield "positive-unit", "a search that misses the all-true assignment", 1, [[1]]
    yield "negative-unit", "a search that misses the all-false assignment", 1, [[-1]]
    yield "tie", "a tie that is broken against the witness", 1, [[1], [-1]]
    yield "tautology", "a tautology that is read as one literal", 1, [[1, -1], [-1, 1]]
    yield "tautology-and-units", "a tautology that can fail", 2, [[1, -1, 2], [-2], [1], [-1]]
    yield "repeated-literal", "a repeated literal that cancels", 2, [[2, 2], [-1, -1, -1], [1, 2]]
    yield "repeated-literal-fails", "a clause that fails once a literal", 1, [[1, 1], [-1, -1]]
    yield "repeated-clause", "repeated clauses that count once", 1, [[1], [-1]] * 2 + [[1]]
    twice = [[1, 2], [2, 1], *[[-1], [-2]] * 3]
    yield "reordered-clause", "clauses that are merged as sets", 2, twice
    subsumed = [[1], [1, 2], *[[-1], [-2]] * 3]
    yield "subsumed-clause", "subsumption, which is unsound for MaxSAT", 2, subsumed
    chain = [[1], [-1, 2], [-1, 3], [-1, -2], [-1, -3]]
    yield "unit-is-false", "unit propagation, which is unsound for MaxSAT", 3, chain
    yield "unused-variables", "variables that are renumbered", 6, [[5], [-2], [2, -5], [5, 2]]
    yield "all-true", "a loop that stops one short", 6, [[v] for v in range(1, 7)]
    yield "all-false", "a loop that starts one late", 6, [[-v] for v in range(1, 7)]
    yield "seven-eighths", "the erratum random.value: Val is at least 7/8", 3, list(cube(3))
    for n in (4, 5, 9):
        units = [[-v] for v in range(1, n)]
        yield f"clause-of-{n}", "a long clause that is cut short", n, [range(1, n + 1), *units]
    holes = [[-a, -b] for h in (1, 2, 3) for a, b in combinations(range(h, 13, 3), 2)]
    pigeons = [range(first, first + 3) for first in (1, 4, 7, 10)]
    yield "pigeonhole", "a conflict that propagation alone misses", 12, [*pigeons, *holes]
    for count in (130, 260):
        yield f"cost-{count}", "a cost that overflows 8 bits", 1, [[1], [-1]] * count + [[1]]
    many = [[1]] * (2**16 + 1) + [[-1]] * 2
    yield "count-past-16-bits", "a count that overflows 16 bits, or a short line buffer", 1, many
    for v in (33, 65):
        yield f"variable-{v}", "a bit mask that wraps round", v, [[1], [-v], [v - 1], [1 - v, -v]]
    for n in (8, 12, 14, 20):
        clauses, weights = _trap(n)
        repeated = [c for c, w in zip(clauses, weights, strict=True) for _ in range(w)]
        yield f"trap-{n}", STALLS, n, repeated
    for n in (12, 18, 30):
        yield f"parity-{n}", STALLS, n, parities(n, "cnf")
    for n, m in [(4, 20), (5, 30), (6, 36), (7, 40), (8, 45), (9, 50), (10, 50), (12, 60)]:
        for width in (2, 3):
            size = m if width == 3 else 2 * m // 3
            yield f"random-{width}cnf-{n}", _INEXACT, n, random_clauses(n, size, width)


def _majorities() -> Iterator[tuple[str, str, int, Clauses]]:
    up, down = [1, 2, 3], [-1, -2, -3]
    yield "no-clauses", "a formula without clauses", 3, []
    yield "paper", "the paper's own clause", 6, [[-2, 3, 6]]
    yield "opposites", "a majority that is read as a disjunction", 3, [up, down]
    yield "two-of-three", "a majority that needs all three, or exactly two", 3, [up, *_near(up)]
    yield "one-dissenter", "a majority that needs all three", 3, [up, [1, 2, -3]]
    yield "all-false", "a search that misses the all-false assignment", 3, _near(down)
    yield "repeated-clause", "repeated clauses that count once", 3, [up, down] * 2 + [up]
    yield "reordered-clause", "clauses that are merged as sets", 3, [up, [3, 1, 2], *[down] * 3]
    yield "every-sign", "a clause with no true literal that counts thrice", 3, list(cube(3))
    yield "real-weights", "Val taken from real weights: reduction.real-weights", 4, REAL_WEIGHTS
    yield "unused-variables", "variables that are renumbered", 8, _near([7, -2, 4])
    for count in (130, 260):
        yield f"cost-{count}", "a cost that overflows 8 bits", 3, [up, down] * count + [up]
    yield "count-past-8-bits", "a coefficient that overflows 8 bits", 3, [up] * 257 + [down] * 2
    for v in (33, 65):
        yield f"variable-{v}", "a bit mask that wraps round", v, _near([1, 2, -v])
    for n in (10, 14, 18):
        yield f"parity-{n}", STALLS, n, parities(n, "maj")
    for n, m in [(4, 12), (5, 20), (6, 24), (7, 30), (8, 32), (9, 36), (10, 40), (12, 44)]:
        yield f"random-{n}", _INEXACT, n, random_clauses(n, m, 3)


def _weighted() -> Iterator[Recipe]:
    def recipe(
        name: str, hunts: str, n: int, soft: Clauses, weights: Sequence[int], hard: Clauses = ()
    ) -> Recipe:
        return name, hunts, _weighted_fields(n, soft, weights, hard)

    both = [[1], [-1]]
    yield recipe("no-clauses", "a formula without clauses", 1, [], [])
    yield recipe("lighter-fails", "weights that are ignored", 2, both, [3, 5], [[2]])
    yield recipe("tie", "a tie that is broken against the witness", 1, both, [4, 4])
    yield recipe("zero-weight", "a weight of 0 that is read as 1 or as hard", 1, both, [0, 2])
    yield recipe("all-zero", "a total weight of 0", 1, both, [0, 0])
    yield recipe("empty-soft", "an empty soft clause that is skipped", 1, [[], [1]], [7, 1])
    yield recipe("tautology", "a tautology that can fail", 1, [[1, -1], [-1]], [9, 2], [[-1, 1]])
    yield recipe("repeated-literal", "a weight for each literal", 1, [[1, 1], [-1]], [3, 4])
    yield recipe("repeated-clause", "a repeat that replaces a weight", 1, [*both, [1]], [2, 4, 3])
    yield recipe("many-light", "heavy clauses that always win", 1, [*both, [1], [1]], [2, 5, 2, 2])
    yield recipe("common-factor", "weights that stay divided by their gcd", 1, both, [6, 9])
    yield recipe("only-hard", "a formula without soft clauses", 2, [], [], [[1], [-1, -2]])
    yield recipe("hard-wins", "a hard clause that is ignored", 1, [[-1]], [5], [[1]])
    yield recipe("hard-and-soft", "a clause that is both", 1, both, [2, 3], [[1]])
    yield recipe(
        "all-soft-fail", "a cost that reaches the top", 2, [[1], [2]], [2, 3], [[-1], [-2]]
    )
    yield recipe("infeasible", "hard clauses that are only heavy", 1, [[1]], [1], both)
    yield recipe("infeasible-alone", "an early exit without soft clauses", 1, [], [], both)
    yield recipe("infeasible-deep", "a conflict past propagation", 3, [[1]], [2], list(cube(3)))
    yield recipe("empty-hard", "an empty hard clause that is skipped", 1, [[1]], [1], [[]])
    for bits in (7, 8, 15, 16, 24, 31, 32, 53, 61, 63, 64, 80):
        top, limit = 2**bits, f"{bits} bits"
        yield recipe(f"weight-{bits}", f"a weight cut to {limit}", 1, both, [top + 1, 2])
        for name, weights in (("up", [top + 1, top]), ("down", [top + 1, top + 2])):
            yield recipe(f"close-{name}-{bits}", f"weights rounded to {limit}", 1, both, weights)
        thirds = [top // 2 - 1, top // 2 - 1, 3]
        units, against = [[1], [2], [3]], [[-1], [-2], [-3]]
        yield recipe(f"sum-{bits}", f"a sum that overflows {limit}", 3, units, thirds, against)
    for digits in (3, 6, 9, 12, 18):
        hunts = "a hard clause that is only a large weight"
        yield recipe(f"top-1e{digits}", hunts, 1, [[-1]], [10**digits + 1], [[1]])
    for n in (8, 12, 14, 22):
        yield recipe(f"trap-{n}", STALLS, n, *_trap(n))
    for n, heaviest in product((4, 6, 8, 10, 12), (9, 10**6)):
        dice = Dice(f"weighted {n} {heaviest}")
        soft = [dice.literals(n, 1 + dice.below(3)) for _ in range(3 * n)]
        weights = [1 + dice.below(heaviest) for _ in soft]
        hard = [dice.literals(n, 2 + dice.below(2)) for _ in range(n)]
        yield recipe(f"random-{n}-to-{heaviest}", _INEXACT, n, soft, weights, hard)


def random_clauses(n: int, m: int, width: int) -> Clauses:
    dice = Dice(f"random {n} {m} {width}")
    return [dice.literals(n, width) for _ in range(m)]


def parities(n: int, kind: str) -> Clauses:
    """Four clauses for each of n + 2 parities that a hidden assignment meets.

    Each literal is as common as its negation, so no single flip points towards the optimum.
    """
    dice = Dice(f"parities {n}")
    hidden = dice.literals(n, n)
    triples = [[hidden[i] for i in dice.shuffled(range(n))[:3]] for _ in range(n + 2)]
    # The hidden assignment then has 1 or 3 true literals in a disjunction, or 0 or 2 in a majority.
    patterns = [s for s in product((1, -1), repeat=3) if prod(s) == (1 if kind == "cnf" else -1)]
    return [[s * i for s, i in zip(p, t, strict=True)] for t in triples for p in patterns]


def _trap(n: int) -> tuple[Clauses, list[int]]:
    """All but one assignment fail exactly one heavy clause, and light units lead away from it."""
    hidden = Dice(f"trap {n}").literals(n, n)
    heavy = [[*(-earlier for earlier in hidden[:i]), hidden[i]] for i in range(n)]
    return [*heavy, *([-literal] for literal in hidden)], [n + 1] * n + [1] * n


def _near(clause: Sequence[int]) -> list[list[int]]:
    """The three majorities that all hold only if each literal of the clause is true."""
    return [[-i if i == flipped else i for i in clause] for flipped in clause]
