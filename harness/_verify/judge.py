"""The rules of evidence: from a claim and its plan to a status."""

import time
import zlib
from dataclasses import replace
from fractions import Fraction
from typing import get_args

import numpy as np

from halfspec._core.codec import to_json
from halfspec._verify.checks import Check, Evidence, Outcome, Parts, Statistical, describe
from halfspec._verify.plan import Mutant, Plan
from halfspec._verify.report import CheckResult, ClaimResult, Status
from halfspec.spec.claim import Claim


def kinds_of(checks: list[Check]) -> tuple[str, ...]:
    """Their kinds of evidence, strongest first."""
    return tuple(kind for kind in get_args(Evidence) if any(c.evidence == kind for c in checks))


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
        for check in plan.checks:
            outcome = self.run(check, plan.parts)
            passed = outcome.failing is None and outcome.crash is None and outcome.cases > 0
            self.results.append(CheckResult(check.evidence, check.scope, outcome.cases, passed))
            if outcome.refutes:
                return self.result("refuted", f"this check failed: {check.scope}", outcome)
            if not passed:
                problem = f"crashed with {outcome.crash}" if outcome.crash else "ran no case"
                return self.result("error", f"the check '{check.scope}' {problem}", outcome)

        if claim.status in ("holds", "erratum") and not (plan.checks and plan.mutants):
            return self.result("error", "a claim needs at least one check and one mutant")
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
        # Seeded by name, so that nothing depends on which other claims or checks run, or where.
        name = f"{self.claim.id} {check.predicate.__name__}"
        seed = np.random.SeedSequence(self.seed, spawn_key=[zlib.crc32(name.encode())])
        try:
            return check.run(parts, seed)
        except Exception as error:
            return Outcome(0, crash=describe(error))

    def result(
        self, status: Status, reason: str | None = None, outcome: Outcome | None = None
    ) -> ClaimResult:
        ran = list(zip(self.plan.checks, self.results, strict=False))
        statistical = (check for check, _ in ran if isinstance(check, Statistical))
        return ClaimResult(
            self.claim.id,
            self.claim.source,
            status,
            self.claim.statement,
            self.claim.note,
            evidence=kinds_of([check for check, result in ran if result.passed]),
            cases=sum(result.cases for result in self.results),
            mutants=len(self.plan.mutants),
            mutants_caught=self.caught,
            counterexample=to_json(outcome.failing) if outcome else None,
            reason=reason,
            false_alarm=sum((check.false_alarm for check in statistical), Fraction(0)),
            checks=tuple(self.results),
        )
