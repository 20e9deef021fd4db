"""What an engine is: a function that reports what it learns about a problem, as it learns it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, TypeAlias

from halfspec.oracles._errors import TooLargeError


@dataclass(frozen=True)
class Found:
    """A witness. Its cost is not taken on trust, so the engine does not give one."""

    witness: Any


@dataclass(frozen=True)
class AtLeast:
    """No witness costs less than this."""

    cost: int


@dataclass(frozen=True)
class Infeasible:
    """There is no witness."""


@dataclass(frozen=True)
class Using:
    """From an engine that picks among others: this one takes over."""

    engine: str


Event: TypeAlias = Found | AtLeast | Infeasible | Using
Reporter: TypeAlias = Callable[[Event], None]
Report: TypeAlias = Reporter


@dataclass(frozen=True)
class Engine:
    """A function `solve(problem, report)`, named so that its solver is imported only when used."""

    module: str
    function: str = "solve"
    limit: int | None = None
    """The most variables that it takes."""
    is_parallel: bool = False
    """Whether the function has a third parameter, `jobs`."""
    jobs: int | None = None

    def takes(self, size: int) -> bool:
        return self.limit is None or size <= self.limit

    def __call__(self, problem: object, report: Reporter) -> None:
        solve = getattr(import_module(f"halfspec.oracles.{self.module}"), self.function)
        if self.is_parallel:
            solve(problem, report, self.jobs)
        else:
            solve(problem, report)

    def on(self, jobs: int | None) -> "Engine":
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be at least 1, not {jobs}")
        return replace(self, jobs=jobs)


def choose(engines: Mapping[str, Engine], name: str, size: int, unit: str) -> Engine:
    if name not in engines:
        raise ValueError(
            f"there is no engine {name!r} here: choose from auto, {', '.join(engines)}"
        )
    limit = engines[name].limit
    if not engines[name].takes(size):
        raise TooLargeError(f"the {name} engine takes up to {limit} {unit}, and there are {size}")
    return engines[name]
