"""The one list of claims, behind `claims`, `verify`, the tests and the manual."""

import shlex
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal

from joblib import Parallel, delayed

import halfspec.evidence  # noqa: F401 (it registers the claims and their plans)
from halfspec._run import cluster
from halfspec._verify.checks import describe
from halfspec._verify.judge import judge, kinds_of
from halfspec._verify.plan import PLANNERS, Plan, Profile
from halfspec._verify.report import CheckInfo, ClaimInfo, ClaimResult, Verification
from halfspec.spec.claim import CLAIMS


def select(patterns: Iterable[str]) -> list[str]:
    """The ids that match any of these globs, or all of them if there are none."""
    globs = [patterns] if isinstance(patterns, str) else list(patterns)
    for glob in globs:
        if not any(fnmatchcase(claim_id, glob) for claim_id in CLAIMS):
            raise ValueError(f"no claim matches {glob!r}: `halfspec claims` lists their ids")
    return [id for id in CLAIMS if not globs or any(fnmatchcase(id, glob) for glob in globs)]


def plan_of(claim_id: str, profile: Profile) -> Plan:
    return PLANNERS[claim_id](profile) if claim_id in PLANNERS else Plan()


def claims(patterns: Iterable[str] = ()) -> list[ClaimInfo]:
    """The claims and their quick checks, without running any."""
    listed = []
    for claim in map(CLAIMS.__getitem__, select(patterns)):
        plan = plan_of(claim.id, Profile("quick"))
        listed.append(
            ClaimInfo(
                claim.id,
                claim.source,
                claim.status,
                claim.statement,
                claim.note,
                kinds_of(list(plan.checks)),
                tuple(CheckInfo(check.evidence, check.scope) for check in plan.checks),
                len(plan.mutants),
                tuple(mutant.fault for mutant in plan.mutants),
            )
        )
    return listed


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
    if seed < 0 or (jobs is not None and jobs < 1):
        raise ValueError("the seed must be at least 0, and jobs at least 1")
    ids = select(patterns)
    results = {}
    for result in _run(ids, Profile(profile), seed, min(jobs or cluster.cores(), len(ids))):
        repeat = ["halfspec", "verify", result.id, "--profile", profile, "--seed", str(seed)]
        results[result.id] = result if result.passed else replace(result, repeat=shlex.join(repeat))
        if on_result:
            on_result(results[result.id])
    return Verification(tuple(results[id] for id in ids), profile, seed)


def _run(ids: list[str], profile: Profile, seed: int, jobs: int) -> Iterator[ClaimResult]:
    pending = list(ids)
    # Ctrl-C is for this process to handle, which then ends the workers.
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    local = deaf if cluster.active_client() is None else {}
    parallel = Parallel(
        jobs if local else -1, return_as="generator_unordered", batch_size=1, **local
    )
    try:
        for result in parallel(delayed(cluster.alone)(_judge_one, id, profile, seed) for id in ids):
            pending.remove(result.id)
            yield result
    except BrokenExecutor:
        yield from (
            _error(id, "a worker process died before this claim was done") for id in pending
        )


def _judge_one(claim_id: str, profile: Profile, seed: int) -> ClaimResult:
    try:
        return judge(CLAIMS[claim_id], plan_of(claim_id, profile), seed)
    except Exception as error:
        return _error(claim_id, f"its plan crashed with {describe(error)}")


def _error(claim_id: str, reason: str) -> ClaimResult:
    claim = CLAIMS[claim_id]
    return ClaimResult(claim.id, claim.source, "error", claim.statement, reason=reason)
