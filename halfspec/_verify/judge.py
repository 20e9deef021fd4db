"""The rules of evidence: from a claim and its plan to a status."""

import inspect
import sys
import time
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from types import FrameType
from typing import Any, get_args

import numpy as np

from halfspec._core.codec import to_json
from halfspec._verify.checks import Case, Check, CheckRun, Evidence, Exhaustive, Parts, describe
from halfspec._verify.plan import Mutant, Plan, Profile, checks_of
from halfspec._verify.proofs import Proved
from halfspec._verify.results import CheckInfo, CheckOutcome, ClaimResult, ClaimStatus, Side
from halfspec._verify.statistical import Statistical
from halfspec._verify.working import Notebook
from halfspec.spec.claim import Claim, Predicate, is_built_in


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


def run_check(claim: Claim, check: Check, parts: Parts, seed: int) -> CheckRun:
    # Seeded by name, so that nothing depends on which other claims or checks run, or where.
    name = f"{claim.id} {check.predicate.__name__}"
    seeds = np.random.SeedSequence(seed, spawn_key=[zlib.crc32(name.encode())])
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using `(assume|reject)` outside a property-based")
            return check.run(parts, seeds)
    except (Exception, SystemExit) as error:
        return CheckRun(crash=describe(error))


def judge(claim: Claim, plan: Plan, seed: int) -> ClaimResult:
    return Hearing(claim, plan, seed).verdict()


class Hearing:
    """One claim's checks, then its mutants, and then the printed form of an erratum."""

    def __init__(self, claim: Claim, plan: Plan, seed: int) -> None:
        self.claim, self.plan, self.seed = claim, plan, seed
        self.runs: list[tuple[Check, CheckRun]] = []
        self.against: tuple[Check, CheckRun] | None = None
        """What refuted the claim or its printed form, or crashed."""
        self.caught = 0

    def verdict(self) -> ClaimResult:
        started = time.perf_counter()
        status, reason = self._fault_in_checks() or self._fault_in_plan() or (None, None)
        result = self._result(status or self.claim.status, reason)
        return replace(result, seconds=time.perf_counter() - started)

    def _fault_in_checks(self) -> tuple[ClaimStatus, str] | None:
        claim, plan, name = self.claim, self.plan, self.claim.predicate.__name__
        # If no check names the claim's predicate, one must be seen to call it.
        is_watched = claim.is_asserted and not any(
            runs_the_statement(c, claim, plan) for c in plan.checks
        )
        own: list[CheckRun] = []
        for check in plan.checks:
            with ExitStack() as stack:
                answers = stack.enter_context(_answers_of(claim.predicate)) if is_watched else ()
                run = self._run(check, plan.parts)
            self.runs.append((check, run))
            if run.has_failed:
                self.against = check, run
                if run.refutes:
                    return "refuted", f"{_named(check)} failed"
                return "error", f"{_named(check)} crashed with {run.crash}"
            if not (run.is_evidence or run.too_rare or check.is_optional):
                problem = "found no proof" if run.attempt else "ran no case"
                return "error", f"{_named(check)} {problem}"
            if False in answers:
                return "error", f"the checks passed, though {name} did not return True"
            if answers or runs_the_statement(check, claim, plan):
                own.append(run)

        if not claim.is_asserted or any(run.is_evidence for run in own):
            return self._unreached_step()
        if not own:
            never_ran = f"the claim's predicate, {name}, never ran"
            return "error", never_ran if plan.checks else "a claim needs at least one check"
        if any(run.too_rare for run in own):
            return (
                "inconclusive",
                "each case needs more runs than it may have, for so small a bound",
            )
        return "inconclusive", "no case was found that meets the bounds and the assumptions"

    def _unreached_step(self) -> tuple[ClaimStatus, str] | None:
        reached = {check.predicate for check, run in self.runs if run.is_evidence or run.too_rare}
        for check, _ in self.runs:
            if check.predicate not in reached:
                return (
                    "inconclusive",
                    f"no case meets the assumptions of {check.predicate.__name__}",
                )
        return None

    def _fault_in_plan(self) -> tuple[ClaimStatus, str] | None:
        claim, plan = self.claim, self.plan
        printed = checks_of(plan.printed, claim, plan, Profile("quick")) if plan.printed else []
        checks = [*plan.checks, *printed]
        unused = [name for name in plan.parts if not any(check.uses(name) for check in checks)]
        if unused and checks:
            return "error", f"no check uses the part {', '.join(unused)}"
        if claim.is_asserted and is_built_in(claim.predicate) and not plan.mutants:
            return "error", "a built-in claim needs at least one mutant"
        escapes = [escape for mutant in plan.mutants if (escape := self._escape(mutant))]
        self.caught = len(plan.mutants) - len(escapes)
        if escapes:
            return "error", "; ".join(escapes)

        if claim.status != "erratum":
            return ("error", "it has a printed form, but is no erratum") if printed else None
        for check in printed:
            if (run := self._run(check, plan.parts)).has_failed:
                self.against = check, run
                return ("error", run.crash) if run.crash else None
        return "error", "the printed statement was not refuted"

    def _escape(self, mutant: Mutant) -> str | None:
        """How the mutant got away, if it did."""
        uncaught = f"no check caught the mutant '{mutant.fault}'"
        for name in mutant.changes:
            if not any(check.uses(name) for check in self.plan.checks):
                return f"{uncaught} whole, since none uses {name}"
        for check, passed in self.runs:
            if mutant.reaches(check) and passed.is_evidence:
                run = self._run(check, {**self.plan.parts, **mutant.changes})
                if run.catches:
                    return None
                if run.crash:
                    return f"the mutant '{mutant.fault}' crashed with {run.crash}"
        return uncaught

    def _run(self, check: Check, parts: Parts) -> CheckRun:
        return run_check(self.claim, check, parts, self.seed)

    def watch(self, check: Check, case: Case | None) -> tuple[Notebook, CheckRun]:
        """Run the check's predicate on this case, with notes. With none, run the check again."""
        cases = [case]
        if not isinstance(check, Statistical):
            check = Exhaustive(check.predicate, cases=lambda: cases)
        elif case is not None:
            check = check.on([case])
        notebook = Notebook()
        watched = {check.predicate.__name__: notebook.watching(check.predicate)}
        return notebook, self._run(check, {**self.plan.parts, **watched})

    def watch_failure(self) -> tuple[Notebook, CheckRun] | None:
        if self.against is None or isinstance(self.against[0], Proved):
            return None
        check, run = self.against
        if not run.refutes:
            return None
        # A random failure comes again only after the same draws.
        notebook, again = self.watch(check, None if isinstance(check, Statistical) else run.failing)
        return (notebook, again) if again.refutes else None

    def _sides(self) -> tuple[Side, ...] | None:
        rates = self.against[1].rates if self.against else []
        if rates and rates[-1].verdict == "refuted":
            rate, bound = (float(f"{number:.4g}") for number in (rates[-1].rate, rates[-1].bound))
            return Side(f"the rate in {rates[-1].runs:,} runs", rate), Side("the bound", bound)
        watched = self.watch_failure()
        return watched[0].sides() if watched else None

    def _outcome(self, check: Check, run: CheckRun) -> CheckOutcome:
        info = check_info(check, self.claim, self.plan)
        ties = f", but for {run.ties} with a tie that no precision settles" if run.ties else ""
        proof: dict[str, Any] = {}
        if run.attempt and run.is_evidence:
            proof = {name: getattr(run.attempt, name) for name in ("for_all", "bounded", "axioms")}
        return CheckOutcome(
            info.evidence,
            (run.scope or info.scope) + ties,
            sensitivity=info.sensitivity,
            cases=run.cases,
            passed=run.is_evidence,
            rates=tuple(run.rates),
            too_rare=run.too_rare,
            **proof,
        )

    def _result(self, status: ClaimStatus, reason: str | None) -> ClaimResult:
        outcomes = [
            self._outcome(check, run)
            for check, run in self.runs
            if run.is_evidence or run.has_failed or run.too_rare or not check.is_optional
        ]
        refusals = [str(r) for _, run in self.runs if run.attempt for r in run.attempt.refusals]
        statistical = (check for check, _ in self.runs if isinstance(check, Statistical))
        return replace(
            ClaimResult.of(self.claim, status, reason),
            evidence=kinds_of([outcome for outcome in outcomes if outcome.passed]),
            cases=sum(outcome.cases for outcome in outcomes),
            mutants=len(self.plan.mutants),
            mutants_caught=self.caught,
            counterexample=to_json(self.against[1].failing) if self.against else None,
            false_alarm=sum((check.false_alarm for check in statistical), Fraction(0)),
            checks=tuple(outcomes),
            untested=self.plan.untested,
            values=self._sides(),
            unproved="\n".join(dict.fromkeys(refusals)) or None,
        )


def _named(check: Check) -> str:
    """The scope of a check that the annotations gave would only repeat them."""
    if check.is_optional or not check.scope:
        return f"the predicate {check.predicate.__name__}"
    return f"the check '{check.scope}'"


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
