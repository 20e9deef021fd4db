"""Proper ERM: the member of a class that gets the least weight of examples wrong.

Nothing here knows about formulas, so `reduction.err-val` compares two separate derivations.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import cast

from halfspec.oracles._engine import Engine, Found, choose
from halfspec.oracles._erm import finite, real
from halfspec.oracles._erm.examples import on_the_domain
from halfspec.oracles._erm.problem import Problem, first_guesses, simplify
from halfspec.oracles._erm.task import Task
from halfspec.oracles._finite import FiniteClass
from halfspec.oracles._search import Bounds, Cutoff, search
from halfspec.oracles._search import ErmResult as ErmResult
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.distributions import Examples, mistakes
from halfspec.spec.hypotheses import (
    BinaryHalfspaces,
    Halfspaces,
    HypothesisClass,
    Rankings,
)
from halfspec.spec.linear import RealHalfspace, RealHalfspaces

ENGINES: dict[type, dict[str, Engine]] = {
    Halfspaces: {
        "z3": Engine("_erm.by_z3", "solve_halfspace"),
        "cores": Engine("_erm.by_cores", limit=200),
    },
    BinaryHalfspaces: {
        "z3": Engine("_erm.by_z3", "solve_binary"),
        "enumeration": Engine("_erm.by_enumeration", limit=36),
        "polynomial": Engine("_erm.by_polynomial", limit=63, is_parallel=True),
        "semidefinite": Engine("_erm.by_polynomial", "solve_relaxed", 1000, is_parallel=True),
    },
    Rankings: {
        "z3": Engine("_erm.by_z3", "solve_ranking"),
        "subsets": Engine("_erm.by_subsets", limit=25),
        "cuts": Engine("_erm.by_cuts", limit=500),
    },
}
_CUTS_THEN_SUBSETS = Engine("_erm.by_cuts", "solve_or_hand_over")


def erm(
    hypotheses: HypothesisClass | RealHalfspaces | FiniteClass,
    examples: Examples | real.RealExamples,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    stop_on_interrupt: bool = False,
    jobs: int | None = None,
    on_progress: Callable[[Rational, Rational | None], None] | None = None,
    starts: Iterable[RealHalfspace] = (),
) -> ErmResult:
    """The best member of the class on a sample, a weighted sample or a distribution.

    The class is one of `spec`'s, or any list of functions.
    At `time_limit` seconds, or at Ctrl-C with `stop_on_interrupt`, the result is what is known.
    `on_progress` gets the lower bound and the best cost whenever either moves.
    For `RealHalfspaces`, `starts` offers halfspaces to search from. The result is no worse than any
    of them, however soon the search is stopped.
    """
    cutoff = Cutoff(time_limit, stop_on_interrupt)
    starts = list(starts)
    if isinstance(hypotheses, RealHalfspaces):
        task = real.task(hypotheses, examples, engine, starts)
    elif starts:
        raise ValueError("only the search over RealHalfspaces takes starts")
    elif isinstance(hypotheses, HypothesisClass):
        task = _sparse_task(hypotheses, cast(Examples, examples), engine)
    elif isinstance(hypotheses, ConceptClass):
        task = finite.concept_task(hypotheses, examples, engine)
    else:
        hypotheses = finite.listed(hypotheses)
        task = finite.listed_task(hypotheses, examples, engine)

    def in_full(cost: int) -> Rational:
        return rational(Fraction(cost + task.unavoidable, task.unit))

    def show(lower: int, cost: int | None) -> None:
        if on_progress:
            on_progress(in_full(lower), None if cost is None else in_full(cost))

    def avoidable_cost(witness: object) -> int | None:
        h = task.restore(witness)
        return task.mistakes(h) - task.unavoidable if h in hypotheses else None

    bounds = Bounds(avoidable_cost, task.engine_name, show)
    if cutoff.is_possible:
        for guess in task.first_guesses():
            bounds.record(Found(guess))
    search([task.engine.on(jobs)], task.problem, bounds, cutoff)
    if task.simpler:
        bounds.record(Found(task.simpler(bounds.witness)))

    assert bounds.cost is not None
    return ErmResult(
        bounds.status,
        in_full(bounds.cost),
        in_full(bounds.lower),
        Fraction(bounds.cost + task.unavoidable, task.total or 1),
        task.restore(bounds.witness),
        bounds.engine,
    )


def _sparse_task(hypotheses: HypothesisClass, examples: Examples, engine: str) -> Task:
    given = on_the_domain(hypotheses, examples)
    unit = lcm(*(weight.denominator for weight in given.values()))
    weights = {example: int(weight * unit) for example, weight in given.items()}
    simplified = simplify(weights)
    problem = simplified.problem
    name = _best_engine(hypotheses, problem) if engine == "auto" else engine
    chosen = choose(ENGINES[type(hypotheses)], name, problem.n, "coordinates or players")
    if engine == "auto" and name == "cuts" and ENGINES[Rankings]["subsets"].takes(problem.n):
        chosen = _CUTS_THEN_SUBSETS
    return Task(
        problem=problem,
        engine_name=name,
        engine=chosen,
        unit=unit,
        total=sum(weights.values()),
        unavoidable=simplified.unavoidable,
        restore=lambda witness: simplified.restore(hypotheses, witness),
        mistakes=lambda h: int(mistakes(h, weights)),
        first_guesses=lambda: first_guesses(hypotheses, problem),
    )


def _best_engine(hypotheses: HypothesisClass, problem: Problem) -> str:
    """Small problems stay with the engines that do not need numba."""
    engines = ENGINES[type(hypotheses)]
    n, m = problem.n, len(problem.examples)
    if isinstance(hypotheses, Rankings):
        return "subsets" if n <= 17 else "cuts" if engines["cuts"].takes(n) else "z3"
    if isinstance(hypotheses, BinaryHalfspaces):
        if n <= 20 or (n <= 25 and m > n):
            return "enumeration"
        is_quadratic = all(len(x) <= 2 for x, _ in problem.examples)
        if is_quadratic and n > 35 and m > 3 * n and engines["semidefinite"].takes(n):
            return "semidefinite"
        is_cubic = all(len(x) <= 3 for x, _ in problem.examples)
        if m > n and is_cubic and engines["polynomial"].takes(n):
            return "polynomial"
        return "enumeration" if m > 3 * n and engines["enumeration"].takes(n) else "z3"
    return "cores" if engines["cores"].takes(n) else "z3"
