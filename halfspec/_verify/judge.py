"""The rules of evidence: from a claim and its plan to a status."""

import time
import zlib
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import get_args

import numpy as np

from halfspec._core.codec import to_json
from halfspec._verify.checks import Check, Evidence, Outcome, Parts, Statistical, describe
from halfspec._verify.plan import Mutant, Plan
from halfspec._verify.results import CheckInfo, CheckResult, ClaimResult, Status
from halfspec._verify.watching import answers_of
from halfspec.spec.claim import Claim, paragraphs_of

_TOO_FEW = "a claim needs at least one check and one mutant"


def kinds_of(checks: Sequence[CheckInfo]) -> tuple[str, ...]:
    """Their kinds of evidence, strongest first."""
    return tuple(kind for kind in get_args(Evidence) if any(c.evidence == kind for c in checks))


def runs_the_statement(check: Check, claim: Claim, plan: Plan) -> bool:
    """Whether the check's predicate is the claim's own, and no part stands in for it."""
    return plan.parts.get(check.predicate.__name__, check.predicate) is claim.predicate


def check_info(check: Check, claim: Claim, plan: Plan) -> CheckInfo:
    evidence = check.evidence_for(claim)
    if evidence == "proved" and not runs_the_statement(check, claim, plan):
        evidence = "lemma"
    return CheckInfo(evidence, check.scope, sensitivity=check.sensitivity())


def printed_statement(plan: Plan) -> str | None:
    """An erratum's false statement, if its predicate has a docstring."""
    return (paragraphs_of(plan.printed.predicate)[0] or None) if plan.printed else None


def run_check(claim: Claim, check: Check, parts: Parts, seed: int) -> Outcome:
    # Seeded by name, so that nothing depends on which other claims or checks run, or where.
    name = f"{claim.id} {check.predicate.__name__}"
    seeds = np.random.SeedSequence(seed, spawn_key=[zlib.crc32(name.encode())])
    try:
        return check.run(parts, seeds)
    except (Exception, SystemExit) as error:
        return Outcome(0, crash=describe(error))


def judge(claim: Claim, plan: Plan, seed: int) -> ClaimResult:
    started = time.perf_counter()
    return replace(_Trial(claim, plan, seed).verdict(), seconds=time.perf_counter() - started)


class _Trial:
    def __init__(self, claim: Claim, plan: Plan, seed: int) -> None:
        self.claim, self.plan, self.seed = claim, plan, seed
        self.results: list[CheckResult] = []
        self.caught = 0

    def verdict(self) -> ClaimResult:
        claim, plan = self.claim, self.plan
        is_asserted = claim.status in ("holds", "erratum")
        if not is_asserted or any(runs_the_statement(c, claim, plan) for c in plan.checks):
            failure = self.first_failure()
        else:
            failure = self.first_failure_or_neglect()
        if failure is not None:
            return failure

        if is_asserted and not plan.mutants:
            return self.result("error", _TOO_FEW)
        escapes = [escape for mutant in plan.mutants if (escape := self.escape(mutant))]
        self.caught = len(plan.mutants) - len(escapes)
        if escapes:
            return self.result("error", "; ".join(escapes))

        if claim.status != "erratum":
            return self.result(claim.status)
        outcome = self.run(plan.printed, plan.parts) if plan.printed else Outcome(0)
        if not outcome.refutes:
            return self.result("error", outcome.crash or "the printed statement was not refuted")
        return self.result("erratum", outcome=outcome)

    def first_failure(self) -> ClaimResult | None:
        for check in self.plan.checks:
            outcome = self.run(check, self.plan.parts)
            passed = outcome.failing is None and outcome.crash is None and outcome.cases > 0
            info = check_info(check, self.claim, self.plan)
            self.results.append(CheckResult(**vars(info), cases=outcome.cases, passed=passed))
            if outcome.refutes:
                return self.result("refuted", f"this check failed: {check.scope}", outcome)
            if not passed:
                problem = f"crashed with {outcome.crash}" if outcome.crash else "ran no case"
                return self.result("error", f"the check '{check.scope}' {problem}", outcome)
        return None

    def first_failure_or_neglect(self) -> ClaimResult | None:
        """No check names the claim's predicate, so one must be seen to call it."""
        if not self.plan.checks:
            return self.result("error", _TOO_FEW)
        with answers_of(self.claim.predicate) as answers:
            failure = self.first_failure()
        if failure is not None or answers == {True}:
            return failure
        name = self.claim.predicate.__name__
        if answers:
            return self.result("error", f"the checks passed, though {name} did not return True")
        return self.result("error", f"the claim's predicate, {name}, never ran")

    def escape(self, mutant: Mutant) -> str | None:
        """How the mutant got away, if it did. A crash shows nothing about the checks' teeth."""
        for check in filter(mutant.reaches, self.plan.checks):
            outcome = self.run(check, {**self.plan.parts, **mutant.changes})
            if outcome.refutes:
                return None
            if outcome.crash:
                return f"the mutant '{mutant.fault}' crashed with {outcome.crash}"
        return f"no check caught the mutant '{mutant.fault}'"

    def run(self, check: Check, parts: Parts) -> Outcome:
        return run_check(self.claim, check, parts, self.seed)

    def result(
        self, status: Status, reason: str | None = None, outcome: Outcome | None = None
    ) -> ClaimResult:
        ran = self.plan.checks[: len(self.results)]
        statistical = (check for check in ran if isinstance(check, Statistical))
        return ClaimResult(
            self.claim.id,
            self.claim.source,
            status,
            self.claim.statement,
            self.claim.note,
            evidence=kinds_of([result for result in self.results if result.passed]),
            cases=sum(result.cases for result in self.results),
            mutants=len(self.plan.mutants),
            mutants_caught=self.caught,
            counterexample=to_json(outcome.failing) if outcome else None,
            reason=reason,
            false_alarm=sum((check.false_alarm for check in statistical), Fraction(0)),
            checks=tuple(self.results),
            untested=self.plan.untested,
        )
