"""Val: the least weight that an assignment falsifies.

An engine gets a formula with positive whole weights and without gaps in its variables. Its
witness is the set of variables that are true.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress

from halfspec.oracles._engine import Engine, Found, choose
from halfspec.oracles._errors import TooLargeError
from halfspec.oracles._search import Bounds, Cutoff, SearchStatus, search
from halfspec.oracles._val import shape
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.formulas import Assignment, Clause, Formula

ENGINES = {
    "rc2": Engine("_val.by_rc2"),
    "z3": Engine("_val.by_z3"),
    "enumeration": Engine("_val.by_enumeration", limit=shape.MOST_TO_ENUMERATE),
    "polynomial": Engine("_val.by_polynomial", limit=shape.MOST_IN_POLYNOMIAL, is_parallel=True),
    "propagation": Engine("_val.by_propagation", is_parallel=True),
    "semidefinite": Engine(
        "_val.by_semidefinite", limit=shape.MOST_IN_SEMIDEFINITE, is_parallel=True
    ),
}
_AUTO = Engine("_val.auto", is_parallel=True)
_WARM_START = Engine("_val.descent")
_MOST_IDLE_VARIABLES = 100_000


@dataclass(frozen=True)
class ValResult:
    status: SearchStatus
    cost: Rational | None
    """The soft weight that the assignment falsifies."""
    lower: Rational | None
    """A proved lower bound on the cost, unless the formula is infeasible."""
    value: Fraction | None
    """The share of the soft weight that the assignment satisfies."""
    assignment: Assignment | None
    engine: str


def val(
    phi: Formula,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    stop_on_interrupt: bool = False,
    jobs: int | None = None,
    on_progress: Callable[[Rational, Rational | None], None] | None = None,
) -> ValResult:
    """The best assignment of φ.

    At `time_limit` seconds, or at Ctrl-C with `stop_on_interrupt`, the result is what is known.
    `on_progress` gets the lower bound and the best cost whenever either moves.
    """
    cutoff = Cutoff(time_limit, stop_on_interrupt)
    variables = phi.variables
    compact = _renumbered(phi)
    chosen = _AUTO if engine == "auto" else choose(ENGINES, engine, compact.n, "variables")
    if engine == "propagation" and (count := shape.short_clauses(compact)) > shape.MOST_CLAUSES:
        raise TooLargeError(
            f"the propagation engine takes up to {shape.MOST_CLAUSES} disjunctions of three "
            f"literals, and this formula makes {count}"
        )
    engines = [chosen.on(jobs)]
    listed = range(1, phi.n + 1) if phi.n - compact.n <= _MOST_IDLE_VARIABLES else variables

    def assignment(witness: Collection[int]) -> Assignment:
        true = {variables[v - 1] for v in witness}
        return tuple(v if v in true else -v for v in listed)

    def whole_cost(witness: Collection[int]) -> int | None:
        cost = phi.cost(assignment(witness))
        return None if cost is None else int(cost * phi.unit)

    def as_given(cost: int) -> Rational:
        return rational(Fraction(cost, phi.unit))

    def show(lower: int, cost: int | None) -> None:
        if on_progress:
            on_progress(as_given(lower), None if cost is None else as_given(cost))

    bounds = Bounds(whole_cost, "rc2" if engine == "auto" else engine, show)
    only_interrupt_stops = stop_on_interrupt and time_limit is None
    brief = only_interrupt_stops and engine == "auto" and shape.is_enumerated_at_once(compact)
    if cutoff.is_possible and not phi.hard:
        bounds.record(Found(()))
    if cutoff.is_possible and not brief:
        engines.insert(0, _WARM_START)
    search(engines, compact, bounds, cutoff, brief)

    lower = None if bounds.infeasible else as_given(bounds.lower)
    if bounds.cost is None:
        return ValResult(bounds.status, None, lower, None, None, bounds.engine)
    cost = as_given(bounds.cost)
    return ValResult(
        bounds.status, cost, lower, phi.value(cost), assignment(bounds.witness), bounds.engine
    )


def _renumbered(phi: Formula) -> Formula:
    variables = phi.variables
    if len(variables) == phi.n and all(phi.weights) and phi.unit == 1:
        return phi
    number = {s * v: s * i for i, v in enumerate(variables, 1) for s in (1, -1)}

    def rename(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
        return tuple(tuple(map(number.__getitem__, clause)) for clause in clauses)

    soft = rename(compress(phi.clauses, phi.weights))
    weights = tuple(filter(None, phi.whole_weights))
    return Formula(len(variables), soft, phi.kind, weights, rename(phi.hard))
