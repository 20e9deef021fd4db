"""The rules of evidence: from a claim and its plan to a status."""

import inspect
import sys
import time
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from fractions import Fraction
from types import FrameType

import numpy as np
from hypothesis.internal.entropy import deterministic_PRNG

from halfspec._core.codec import to_json
from halfspec._verify.checks import Case, Check, CheckRun, PlanParts, describe, number_from
from halfspec._verify.plan import Mutant, Plan, Profile, checks_of, evidence_of, runs_the_statement
from halfspec._verify.results import CheckOutcome, ClaimResult, ClaimStatus, Side, kinds_of
from halfspec._verify.statistical import OutcomeRate, Statistical
from halfspec._verify.working import Working
from halfspec.oracles._symbolic import Attempt
from halfspec.spec.claim import Claim, Predicate, is_built_in


def run_check(
    claim: Claim, check: Check, parts: PlanParts, seed: int, cases: Sequence[Case] = ()
) -> CheckRun:
    """On these cases, or else on its own."""
    # Seeded by name, so that nothing depends on which other claims or checks run, or where.
    name = f"{claim.id} {check.predicate.__name__}"
    seeds = np.random.SeedSequence(seed, spawn_key=[zlib.crc32(name.encode())])
    try:
        # A predicate may draw from `random` or `np.random`, and the seed must fix that too.
        with warnings.catch_warnings(), deterministic_PRNG(number_from(seeds)):
            warnings.filterwarnings("ignore", "Using `(assume|reject)` outside a property-based")
            return check.run_on(cases, parts, seeds) if cases else check.run(parts, seeds)
    except (Exception, SystemExit) as error:
        return CheckRun(check, parts, crash=describe(error))


class _Fails(Exception):
    def __init__(self, reason: str, status: ClaimStatus = "error") -> None:
        self.reason, self.status = reason, status


class Hearing:
    """One claim's checks, then its mutants, and then the printed form of an erratum."""

    def __init__(self, claim: Claim, plan: Plan, seed: int) -> None:
        self.claim, self.plan, self.seed = claim, plan, seed
        self.runs: list[CheckRun] = []
        self.against: CheckRun | None = None
        """What refuted the claim or its printed form, or crashed."""
        self.caught = 0

    def verdict(self) -> ClaimResult:
        claim, plan, started = self.claim, self.plan, time.perf_counter()
        printed = checks_of(plan.printed, claim, plan, Profile("quick")) if plan.printed else []
        try:
            self._run_checks()
            self._run_mutants(printed)
            self._refute(printed)
        except _Fails as failure:
            result = self._result(failure.status, failure.reason)
        else:
            result = self._result(claim.status, None)
        return replace(result, seconds=time.perf_counter() - started)

    def _run_checks(self) -> None:
        claim, plan, name = self.claim, self.plan, self.claim.predicate.__name__
        # If no check names the claim's predicate, one must be seen to call it.
        is_named = any(runs_the_statement(check, claim, plan) for check in plan.checks)
        is_watched = claim.is_asserted and not is_named
        own: list[CheckRun] = []
        for check in plan.checks:
            with _answers_of(claim.predicate) if is_watched else nullcontext(()) as answers:
                run = self._run(check, plan.parts)
            self._admit(run)
            if False in answers:
                raise _Fails(f"the checks passed, though {name} did not return True")
            if answers or runs_the_statement(check, claim, plan):
                own.append(run)

        if claim.is_asserted and not own:
            raise _Fails(f"the claim's predicate, {name}, never ran")
        if own and not any(run.is_evidence for run in own):
            raise _Fails(_why_no_evidence(own), "inconclusive")
        reached = {run.check.predicate for run in self.runs if run.is_evidence or run.too_rare}
        if unreached := [c.predicate.__name__ for c in plan.checks if c.predicate not in reached]:
            raise _Fails(f"no case meets the assumptions of {unreached[0]}", "inconclusive")

    def _admit(self, run: CheckRun) -> None:
        self.runs.append(run)
        check = run.check
        # The scope of a check that the annotations gave would only repeat them.
        has_own_scope = check.scope and not check.is_optional
        name = check.predicate.__name__
        who = f"the check '{check.scope}'" if has_own_scope else f"the predicate {name}"
        if run.has_failed:
            self.against = run
        if run.refutes:
            raise _Fails(f"{who} failed", "refuted")
        if run.crash:
            raise _Fails(f"{who} crashed with {run.crash}")
        if not (run.is_evidence or run.too_rare or check.is_optional):
            raise _Fails(f"{who} found no proof" if run.attempt else f"{who} ran no case")

    def _run_mutants(self, printed: Sequence[Check]) -> None:
        claim, plan = self.claim, self.plan
        checks = [*plan.checks, *printed]
        unused = [name for name in plan.parts if not any(check.uses(name) for check in checks)]
        if unused and checks:
            raise _Fails(f"no check uses the part {', '.join(unused)}")
        if claim.is_asserted and is_built_in(claim.predicate) and not plan.mutants:
            raise _Fails("a built-in claim needs at least one mutant")
        escapes = [escape for mutant in plan.mutants if (escape := self._escape(mutant))]
        self.caught = len(plan.mutants) - len(escapes)
        if escapes:
            raise _Fails("; ".join(escapes))

    def _escape(self, mutant: Mutant) -> str | None:
        """How the mutant got away, if it did."""
        uncaught = f"no check caught the mutant '{mutant.fault}'"
        for name in mutant.changes:
            if not any(check.uses(name) for check in self.plan.checks):
                return f"{uncaught} whole, since none uses {name}"
        for passed in self.runs:
            if mutant.reaches(passed.check) and passed.is_evidence:
                run = self._run(passed.check, {**self.plan.parts, **mutant.changes})
                if run.catches:
                    return None
                if run.crash:
                    return f"the mutant '{mutant.fault}' crashed with {run.crash}"
        return uncaught

    def _refute(self, printed: Sequence[Check]) -> None:
        if self.claim.status != "erratum":
            if printed:
                raise _Fails("it has a printed form, but is no erratum")
            return
        runs = (self._run(check, self.plan.parts) for check in printed)
        self.against = next((run for run in runs if run.has_failed), None)
        if self.against is None:
            raise _Fails("the printed statement was not refuted")
        if self.against.crash:
            raise _Fails(f"the printed statement crashed with {self.against.crash}")

    def _run(self, check: Check, parts: PlanParts) -> CheckRun:
        return run_check(self.claim, check, parts, self.seed)

    def work(self, check: Check, *cases: Case) -> tuple[Working, CheckRun]:
        """Run the check again, on these cases or else on its own, with notes of the last."""
        working = Working()
        parts = {**self.plan.parts, check.predicate.__name__: working.watching(check.predicate)}
        return working, run_check(self.claim, check, parts, self.seed, cases)

    def work_failure(self) -> tuple[Working, CheckRun] | None:
        if self.against is None or self.against.failing is None or self.against.crash:
            return None
        check = self.against.check
        # A random failure comes again only after the same draws.
        cases = [] if isinstance(check, Statistical) else [self.against.failing]
        working, again = self.work(check, *cases)
        return (working, again) if again.refutes else None

    def _sides(self) -> tuple[Side, ...] | None:
        rates = self.against.rates if self.against else []
        if not rates or rates[-1].verdict != "refuted":
            worked = self.work_failure()
            return worked[0].sides() if worked else None
        last = rates[-1]
        claimed = f"the law of {last.outcome}" if isinstance(last, OutcomeRate) else "the bound"
        rate, bound = (float(f"{number:.4g}") for number in (last.rate, last.bound))
        return Side(f"the rate in {last.runs:,} runs", rate), Side(claimed, bound)

    def _outcome(self, run: CheckRun) -> CheckOutcome:
        proof = run.attempt if run.attempt and run.is_evidence else Attempt()
        return CheckOutcome(
            evidence_of(run.check, self.claim, self.plan),
            run.check.scope + run.scope_ending,
            sensitivity=run.check.sensitivity(),
            cases=run.cases,
            passed=run.is_evidence,
            rates=tuple(run.rates),
            left_out=dict(+run.left_out),
            for_all=proof.for_all,
            bounded=proof.bounded,
            axioms=proof.axioms,
        )

    def _result(self, status: ClaimStatus, reason: str | None) -> ClaimResult:
        outcomes = [
            self._outcome(run)
            for run in self.runs
            if run.is_evidence or run.has_failed or +run.left_out or not run.check.is_optional
        ]
        refusals = [str(r) for run in self.runs if run.attempt for r in run.attempt.refusals]
        statistical = (run.check for run in self.runs if isinstance(run.check, Statistical))
        return replace(
            ClaimResult.of(self.claim, status, reason),
            evidence=kinds_of([outcome for outcome in outcomes if outcome.passed]),
            cases=sum(outcome.cases for outcome in outcomes),
            mutants=len(self.plan.mutants),
            mutants_caught=self.caught,
            counterexample=to_json(self.against.failing) if self.against else None,
            false_alarm=sum((check.false_alarm for check in statistical), Fraction(0)),
            checks=tuple(outcomes),
            untested=self.plan.untested,
            values=self._sides(),
            unproved="\n".join(dict.fromkeys(refusals)) or None,
        )


def _why_no_evidence(runs: Sequence[CheckRun]) -> str:
    if reasons := dict.fromkeys(reason for run in runs for reason in +run.left_out):
        rates = [f" ({rate})" for run in runs for rate in run.rates if rate.runs]
        return f"each case had {' or '.join(reasons)}{rates[-1] if rates else ''}"
    return "no case was found that meets the bounds and the assumptions"


@contextmanager
def _answers_of(predicate: Predicate) -> Iterator[set[bool]]:
    """For the calls inside the block, whether each returned True."""
    code = getattr(inspect.unwrap(predicate), "__code__", None)
    answers: set[bool] = set()

    def watch(frame: FrameType, event: str, returned: object) -> None:
        # An assumption that is not met ends the call with None.
        if event == "return" and frame.f_code is code and returned is not None:
            answers.add(returned is True or returned is np.True_)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield answers
    finally:
        sys.setprofile(before if callable(before) else None)  # cProfile's cannot be put back.
