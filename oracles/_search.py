"""Run engines, and keep only what spec confirms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from halfspec.oracles._engine import AtLeast, Engine, Event, Found, Using
from halfspec.oracles._errors import LostWorkError, OracleError
from halfspec.oracles._worker import run_in_worker, search_clock
from halfspec.spec.arithmetic import Rational

SearchStatus: TypeAlias = Literal["optimal", "bounded", "infeasible"]


@dataclass(frozen=True)
class ErmResult:
    status: SearchStatus
    cost: Rational
    """The weight of the examples that the hypothesis gets wrong."""
    lower: Rational
    """A proved lower bound on the cost of every member of the class."""
    error: Fraction
    """The cost as a share of all the weight, and 0 when there is none."""
    hypothesis: Any
    """A member of the class."""
    engine: str


@dataclass
class Bounds:
    """The best witness and the best lower bound so far."""

    evaluate: Callable[[Any], int | None]
    """A witness's cost according to spec, or None if it is not a witness at all."""
    engine: str
    on_change: Callable[[int, int | None], None] | None = None
    """Gets the lower bound and the cost."""
    lower: int = 0
    cost: int | None = None
    witness: Any = None
    infeasible: bool = False

    @property
    def status(self) -> SearchStatus:
        if self.infeasible:
            return "infeasible"
        return "optimal" if self.cost == self.lower else "bounded"

    def record(self, event: Event) -> None:
        before = self.lower, self.cost
        if isinstance(event, Found):
            cost = self.evaluate(event.witness)
            if cost is None:
                raise OracleError("the engine's witness does not meet the constraints")
            if self.cost is None or cost <= self.cost:
                self.cost, self.witness = cost, event.witness
        elif isinstance(event, AtLeast):
            self.lower = max(self.lower, event.cost)
        elif isinstance(event, Using):
            self.engine = event.engine
        else:
            self.infeasible = True
        if self.cost is not None and (self.infeasible or self.cost < self.lower):
            raise OracleError(f"the engine ruled out cost {self.cost}, which a witness attains")
        if self.on_change and (self.lower, self.cost) != before:
            self.on_change(self.lower, self.cost)


class Cutoff:
    """What may end a search early: a time limit that runs from now, and Ctrl-C."""

    def __init__(self, time_limit: float | None, on_interrupt: bool) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise ValueError(f"the time limit must be at least 0 seconds, not {time_limit}")
        self.deadline = math.inf if time_limit is None else search_clock() + time_limit
        self.on_interrupt = on_interrupt
        self.is_possible = time_limit is not None or on_interrupt


def search(
    engines: Sequence[Engine], problem: object, bounds: Bounds, cutoff: Cutoff, brief: bool = False
) -> None:
    """Tighten the bounds with each engine in turn. The last must close them, if it finishes.

    A `brief` search takes less time than a worker needs to start, and is safe to interrupt.
    """
    try:
        if brief or not cutoff.is_possible:
            for engine in engines:
                engine(problem, bounds.record)
        elif not run_in_worker(engines, problem, bounds.record, cutoff.deadline):
            return
    except KeyboardInterrupt:
        if cutoff.on_interrupt:
            return
        raise
    except LostWorkError as error:
        if not cutoff.is_possible:  # This caller counts on an optimum.
            raise
        import logging

        logging.getLogger(__name__).warning("Warning: the search ends here, since %s", error)
        return
    if bounds.status == "bounded":
        raise OracleError(
            f"the engine finished with a lower bound of {bounds.lower}, "
            f"but its best witness costs {bounds.cost}"
        )
