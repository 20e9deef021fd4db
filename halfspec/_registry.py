"""The one list of claims, behind `claims`, `verify`, `explain`, the tests and the manual."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from urllib.parse import quote

import halfspec.spec.claims  # noqa: F401 (it registers the built-in claims)
from halfspec._core import extensions
from halfspec._core.options import keywords
from halfspec._core.output import OutputError, write_whole
from halfspec._core.running import RunOptions, Seeded
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec._run.shipping import pack
from halfspec._verify.explanation import Explanation, explanation, printed_statement
from halfspec._verify.judge import Hearing
from halfspec._verify.options import VerifyOptions
from halfspec._verify.plan import Plan, Planning, Profile, evidence_of
from halfspec._verify.proofs import Symbolic
from halfspec._verify.report import ClaimList, Verification
from halfspec._verify.results import CheckInfo, ClaimInfo, ClaimResult, kinds_of
from halfspec.spec.claim import CLAIMS, Claim, is_built_in

Patterns = str | PathLike[str] | Iterable[str | PathLike[str]]
"""Globs over the claims' ids. One that ends in `.py` is a file, and stands for its claims."""
_Judged = tuple[ClaimResult, dict[str, str]]
"""With the obligations of its proofs, by name."""


def select(patterns: Patterns) -> list[str]:
    """The ids that match any of these, or all of them if there are none."""
    extensions.load_installed()
    listed = [patterns] if isinstance(patterns, str | PathLike) else patterns
    chosen = {id for pattern in listed for id in _matching(fspath(pattern))}
    return [id for id in CLAIMS if id in chosen or not chosen]


def _matching(pattern: str) -> list[str]:
    if pattern in CLAIMS:
        return [pattern]
    if pattern.endswith(".py"):
        names = vars(extensions.load(pattern))
        if ids := [id for id, claim in CLAIMS.items() if claim.namespace is names]:
            return ids
        raise ValueError(f"{pattern} has no function that is marked with @claim")
    if ids := [id for id in CLAIMS if fnmatchcase(id, pattern)]:
        return ids
    raise ValueError(f"no claim matches {pattern!r}: `halfspec claims` lists their ids")


def _planning(claim_id: str) -> Planning:
    if is_built_in(CLAIMS[claim_id].predicate):
        import_module("halfspec.evidence")  # Only now, since users' claims need none of it.
    return Planning.of(claim_id)


def plan_of(claim_id: str, profile: Profile) -> Plan:
    try:
        return _planning(claim_id).plan(profile)
    except ValueError as error:
        raise ValueError(f"{claim_id}: {error}") from error


def claims(patterns: Patterns = ()) -> ClaimList:
    """The claims whose ids match any of these globs, with their quick checks. Nothing is run."""
    ids = select(patterns)
    return ClaimList(tuple(_info(CLAIMS[id], plan_of(id, Profile("quick"))) for id in ids))


def _info(claim: Claim, plan: Plan) -> ClaimInfo:
    # Only a run can tell whether a proof that is merely tried is found.
    certain = (c for c in plan.checks if not (c.is_optional and isinstance(c, Symbolic)))
    checks = tuple(
        CheckInfo(evidence_of(check, claim, plan), check.scope, sensitivity=check.sensitivity())
        for check in certain
    )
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


@keywords
def explain(claim_id: str, options: Seeded) -> Explanation:
    """Run a claim's quick checks, and lay out its statement, code, one case and evidence."""
    ids = select([claim_id])
    if len(ids) > 1:
        raise ValueError(f"{claim_id!r} matches {len(ids)} claims. Name one: {', '.join(ids)}")
    claim, profile = CLAIMS[ids[0]], Profile("quick")
    explained = explanation(claim, plan_of(claim.id, profile), options.seed)
    return replace(explained, result=_with_repeat(explained.result, profile, options.seed))


@dataclass(frozen=True)
class _ClaimJob:
    planning: Planning
    profile: Profile
    seed: int
    with_obligations: bool


@keywords
def verify(patterns: Patterns = (), *, options: VerifyOptions) -> Verification:
    """Check the claims whose ids match any of these globs, or that these `.py` files state."""
    ids, profile = select(patterns), Profile(options.profile)
    if options.smt is not None:
        _make_folder(Path(options.smt))
    work = [_ClaimJob(_planning(id), profile, options.seed, options.smt is not None) for id in ids]

    results = {}
    with Runner(RunOptions.of(options), most_workers=len(work), trusted=True) as runner:
        for result, obligations in _judged(work, runner):
            results[result.id] = _with_repeat(result, profile, options.seed)
            if options.smt is not None:
                _write_obligations(Path(options.smt) / _file_name(result.id), obligations)
            if options.on_result:
                options.on_result(results[result.id])
    return Verification(tuple(results[id] for id in ids), profile.name, options.seed)


def _judged(work: Sequence[_ClaimJob], runner: Runner) -> Iterator[_Judged]:
    """A claim that cannot reach a worker, as with a lock or a cache in it, is judged here."""
    travelling, staying = [], []
    for job in work:
        try:
            pack(job)
            travelling.append(job)
        except Exception:
            staying.append(job)
    for job, answer in runner.as_completed(_judge, travelling):
        if not isinstance(answer, Fault):
            yield answer
        elif answer.where and answer.is_fatal:  # The worker raised as it unpacked the job.
            staying.append(job)
        else:
            yield ClaimResult.of(job.planning.claim, "error", answer.message), {}
    yield from map(_judge, staying)


def _judge(job: _ClaimJob) -> _Judged:
    try:
        plan = job.planning.plan(job.profile)
    except ValueError as error:
        return ClaimResult.of(job.planning.claim, "error", str(error)), {}
    checks = [
        replace(c, with_obligations=job.with_obligations) if isinstance(c, Symbolic) else c
        for c in plan.checks
    ]
    hearing = Hearing(job.planning.claim, replace(plan, checks=checks), job.seed)
    result = hearing.verdict()
    proofs = [run.attempt for run in hearing.runs if run.attempt and run.is_evidence]
    obligations = {
        f"{number}-{name}": text
        for number, proof in enumerate(proofs, 1)
        for name, text in proof.obligations.items()
    }
    return result, obligations


def _write_obligations(folder: Path, obligations: Mapping[str, str]) -> None:
    for name, text in obligations.items():
        _make_folder(folder)
        write_whole(folder / f"{_file_name(name)}.smt2", text)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{folder}: {error.strerror}") from error


def _file_name(name: str) -> str:
    """Whatever the name, the file stays in its folder."""
    return quote(name, safe=" ") if name.strip(".") else name.replace(".", "%2E")


def _with_repeat(result: ClaimResult, profile: Profile, seed: int) -> ClaimResult:
    if result.passed:
        return result
    claim = CLAIMS[result.id]
    module, file = claim.predicate.__module__, claim.namespace.get("__file__")
    files = [] if is_built_in(claim.predicate) else list(extensions.LOADED_FILES.values())
    if module == "__main__" or file is None:
        call = f"halfspec.verify([{claim.id!r}], profile={profile.name!r}, seed={seed})"
        return replace(result, repeat=call)
    if not files and "." not in module:
        files = [file]
    loads = [word for file in files for word in ("--load", file)]
    options = ["--profile", profile.name, "--seed", str(seed)]
    return replace(result, repeat=shlex.join(["halfspec", "verify", claim.id, *loads, *options]))
