"""A plan: the checks and mutants of one claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

from halfspec._verify.checks import Case, Check, Parts
from halfspec.spec.claim import CLAIMS, is_built_in, is_redefinition

_T = TypeVar("_T")


@dataclass(frozen=True)
class Profile:
    name: Literal["quick", "full"]

    def pick(self, *, quick: _T, full: _T) -> _T:
        return quick if self.name == "quick" else full


class Mutant:
    """A plausible fault: other values for some parts, or another version of a predicate."""

    def __init__(self, fault: str, **changes: Any) -> None:
        self.fault = fault
        self.changes: Parts = changes

    def reaches(self, check: Check) -> bool:
        return any(map(check.uses, self.changes))


@dataclass(frozen=True)
class Plan:
    parts: Parts = field(default_factory=dict)
    checks: Sequence[Check] = ()
    mutants: Sequence[Mutant] = ()
    printed: Check | None = None
    """For an erratum: the statement as printed, to which this must find a counterexample."""
    worked: Case | None = None
    """A small case of the claim's predicate for `explain`, which otherwise takes the first."""
    untested: str = ""
    """What the claim says that these checks do not reach."""


Planner: TypeAlias = Callable[[Profile], Plan]
PLANNERS: dict[str, Planner] = {}


def plan_for(claim_id: str) -> Callable[[Planner], Planner]:
    def register(planner: Planner) -> Planner:
        replaces_another = claim_id in PLANNERS and not is_redefinition(PLANNERS[claim_id], planner)
        # The built-in plans are imported late, and their places are kept for them.
        is_reserved = claim_id in CLAIMS and is_built_in(CLAIMS[claim_id].predicate)
        if replaces_another or (is_reserved and not is_built_in(planner)):
            raise ValueError(f"there is already a plan for {claim_id}")
        PLANNERS[claim_id] = planner
        return planner

    return register
