"""A plan: the checks and mutants of one claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, TypeVar

from halfspec._verify.checks import Case, Check, Evidence, PlanParts, describe
from halfspec._verify.proofs import Symbolic
from halfspec._verify.quantified import Quantified
from halfspec.spec.claim import (
    CLAIMS,
    MISPRINTS,
    STEPS,
    Claim,
    Predicate,
    check_id,
    hints_of,
    is_built_in,
    is_redefinition,
    paragraphs_of,
)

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
        self.changes: PlanParts = changes

    def reaches(self, check: Check) -> bool:
        return any(map(check.uses, self.changes))


@dataclass(frozen=True)
class Plan:
    parts: PlanParts = field(default_factory=dict)
    checks: Sequence[Any] = ()
    """Each is a `Check`, or `Quantified`, as the claim's predicate and steps are by default."""
    mutants: Sequence[Mutant] = ()
    printed: Check | Quantified | None = None
    """For an erratum: the statement as printed, to which this must find a counterexample."""
    worked: Case | None = None
    """A small case of the claim's predicate for `explain`, which otherwise picks one."""
    untested: str = ""
    """What the claim says that these checks do not reach."""


Planner: TypeAlias = Callable[[Profile], Plan]
PLANNERS: dict[str, Planner] = {}


def plan_for(claim_id: str) -> Callable[[Planner], Planner]:
    check_id(claim_id, "plan_for")

    def register(planner: Planner) -> Planner:
        replaces_another = claim_id in PLANNERS and not is_redefinition(PLANNERS[claim_id], planner)
        # The built-in plans are imported late, and their places are kept for them.
        is_reserved = claim_id in CLAIMS and is_built_in(CLAIMS[claim_id].predicate)
        if replaces_another or (is_reserved and not is_built_in(planner)):
            raise ValueError(f"there is already a plan for {claim_id}")
        PLANNERS[claim_id] = planner
        return planner

    return register


@dataclass(frozen=True)
class Planning:
    """All that is registered for one claim. It travels whole, since a worker has no registry."""

    claim: Claim
    planner: Planner | None = None
    steps: tuple[Predicate, ...] = ()
    misprint: Predicate | None = None
    strays: tuple[str, ...] = ()
    """The ids that plans and steps beside it name, and that no claim has."""

    @staticmethod
    def of(claim_id: str) -> "Planning":
        claim, steps = CLAIMS[claim_id], STEPS.get(claim_id, {}).values()
        marked = [(id, step) for id, named in STEPS.items() for step in named.values()]
        strays = (
            id
            for id, function in (*PLANNERS.items(), *MISPRINTS.items(), *marked)
            if id not in CLAIMS and claim.namespace.get(function.__name__) is function
        )
        planner, misprint = PLANNERS.get(claim_id), MISPRINTS.get(claim_id)
        return Planning(claim, planner, tuple(steps), misprint, tuple(strays))

    def plan(self, profile: Profile) -> Plan:
        """With nothing left to the annotations, so that each of its checks is a `Check`."""
        if self.strays:
            raise ValueError(f"a plan or step beside it is for {self.strays[0]}, which is no claim")
        try:
            plan = self.planner(profile) if self.planner else Plan()
        except Exception as error:
            raise ValueError(f"its plan crashed with {describe(error)}") from error
        if not isinstance(plan, Plan):
            raise ValueError(f"its planner returned {plan!r}, and not a Plan")

        claim, wanted = self.claim, list(plan.checks)
        if not wanted and claim.is_asserted:
            wanted = [Quantified(predicate) for predicate in (claim.predicate, *self.steps)]
        checks = [check for each in wanted for check in checks_of(each, claim, plan, profile)]
        wants_proof = claim.prove or hints_of(claim.predicate)
        if wants_proof and not any(evidence_of(c, claim, plan) == "proved" for c in checks):
            proof = Symbolic(claim.predicate, is_optional=not claim.prove)
            checks.append(proof.completed(plan.parts))
        printed = plan.printed or (Quantified(self.misprint) if self.misprint else None)
        return replace(plan, checks=checks, printed=printed)


def checks_of(
    wanted: Check | Quantified, claim: Claim, plan: Plan, profile: Profile
) -> list[Check]:
    if isinstance(wanted, Quantified):
        checks = wanted.checks(claim, plan.parts, profile.pick(quick=1, full=10))
    elif isinstance(wanted, Symbolic):
        checks = [wanted.completed(plan.parts)]
    elif isinstance(wanted, Check):
        checks = [wanted]
    else:
        raise ValueError(f"its plan has {wanted!r} among its checks, and that is no check")
    if wanted.predicate is claim.predicate or (isinstance(wanted, Check) and wanted.scope):
        return checks
    step = paragraphs_of(wanted.predicate)[0].removesuffix(".") or wanted.predicate.__name__
    return [replace(check, scope=f"{step}: {check.scope}") for check in checks]


def runs_the_statement(check: Check, claim: Claim, plan: Plan) -> bool:
    """Whether the check's predicate is the claim's own, and no part stands in for it."""
    return check.predicate is claim.predicate is check.predicate_among(plan.parts)


def evidence_of(check: Check, claim: Claim, plan: Plan) -> Evidence:
    """What a pass says about the claim. It is `proved` only for the whole of it."""
    if not isinstance(check, Symbolic):
        return check.evidence
    return "proved" if runs_the_statement(check, claim, plan) and not check.skipping else "lemma"
