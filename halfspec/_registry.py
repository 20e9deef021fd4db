"""The one list of claims, behind `claims`, `verify`, `explain`, the tests and the manual."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

import halfspec.evidence  # noqa: F401 (it registers the claims and their plans)
from halfspec._core.extensions import LOADED_FILES, load_installed
from halfspec._core.running import RunOptions
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec._verify.checks import describe
from halfspec._verify.explanation import Explanation, explanation
from halfspec._verify.judge import check_info, judge, kinds_of, printed_statement
from halfspec._verify.plan import PLANNERS, Plan, Planner, Profile
from halfspec._verify.report import Verification
from halfspec._verify.results import ClaimInfo, ClaimResult
from halfspec.spec.claim import CLAIMS, Claim, is_built_in


def select(patterns: Iterable[str]) -> list[str]:
    """The ids that match any of these globs, or all of them if there are none."""
    load_installed()
    globs = [patterns] if isinstance(patterns, str) else list(patterns)
    for glob in globs:
        if not any(_matches(claim_id, glob) for claim_id in CLAIMS):
            raise ValueError(f"no claim matches {glob!r}: `halfspec claims` lists their ids")
    return [id for id in CLAIMS if not globs or any(_matches(id, glob) for glob in globs)]


def _matches(claim_id: str, glob: str) -> bool:
    return claim_id == glob or fnmatchcase(claim_id, glob)


def plan_of(claim_id: str, profile: Profile) -> Plan:
    return _plan(PLANNERS.get(claim_id), profile)


def _plan(planner: Planner | None, profile: Profile) -> Plan:
    try:
        plan = planner(profile) if planner else Plan()
    except Exception as error:
        raise ValueError(f"its plan crashed with {describe(error)}") from error
    if not isinstance(plan, Plan):
        raise ValueError(f"its planner returned {plan!r}, and not a Plan")
    return plan


def _quick_plan(claim_id: str) -> Plan:
    try:
        return plan_of(claim_id, Profile("quick"))
    except ValueError as error:
        raise ValueError(f"{claim_id}: {error}") from error


def claims(patterns: Iterable[str] = ()) -> list[ClaimInfo]:
    """The claims whose ids match any of these globs, with their quick checks. Nothing is run."""
    return [_info(CLAIMS[id], _quick_plan(id)) for id in select(patterns)]


def _info(claim: Claim, plan: Plan) -> ClaimInfo:
    checks = tuple(check_info(check, claim, plan) for check in plan.checks)
    return ClaimInfo(
        id=claim.id,
        source=claim.source,
        status=claim.status,
        statement=claim.statement,
        note=claim.note,
        evidence=kinds_of(checks),
        checks=checks,
        mutants=len(plan.mutants),
        faults=tuple(mutant.fault for mutant in plan.mutants),
        untested=plan.untested,
        printed=printed_statement(plan),
    )


def explain(claim_id: str, *, seed: int = 0) -> Explanation:
    """Run a claim's quick checks, and lay out its statement, code, one case and evidence."""
    ids = select([claim_id])
    if len(ids) > 1:
        raise ValueError(f"{claim_id!r} matches {len(ids)} claims. Name one: {', '.join(ids)}")
    return explanation(CLAIMS[ids[0]], _quick_plan(ids[0]), RunOptions(seed=seed).seed)


class _Job(NamedTuple):
    """It carries the claim and the planner, since a worker knows only the built-in ones."""

    claim: Claim
    planner: Planner | None
    profile: Profile
    seed: int


def verify(
    patterns: Iterable[str] = (),
    *,
    profile: Literal["quick", "full"] = "quick",
    seed: int = 0,
    jobs: int | None = None,
    on_result: Callable[[ClaimResult], object] | None = None,
) -> Verification:
    """Check the claims whose ids match, in `jobs` processes: by default, one for each core."""
    if profile not in ("quick", "full"):
        raise ValueError(f"the profile is 'quick' or 'full', not {profile!r}")
    options = RunOptions(seed=seed, jobs=jobs)
    ids = select(patterns)
    work = [_Job(CLAIMS[id], PLANNERS.get(id), Profile(profile), options.seed) for id in ids]
    results = {}
    with Runner(options, most_workers=len(work), trusted=True) as runner:
        for job, answer in runner.as_completed(_judge, work):
            result = _error(job.claim, answer.message) if isinstance(answer, Fault) else answer
            results[result.id] = result if result.passed else replace(result, repeat=_command(job))
            if on_result:
                on_result(results[result.id])
    return Verification(tuple(results[id] for id in ids), profile, options.seed)


def _judge(job: _Job) -> ClaimResult:
    try:
        plan = _plan(job.planner, job.profile)
    except ValueError as error:
        return _error(job.claim, str(error))
    return judge(job.claim, plan, job.seed)


def _error(claim: Claim, reason: str) -> ClaimResult:
    return ClaimResult(claim.id, claim.source, "error", claim.statement, claim.note, reason=reason)


def _command(job: _Job) -> str:
    files = () if is_built_in(job.claim.predicate) else LOADED_FILES.values()
    loads = [word for file in files for word in ("--load", file)]
    options = ["--profile", job.profile.name, "--seed", str(job.seed)]
    return shlex.join(["halfspec", "verify", job.claim.id, *loads, *options])
