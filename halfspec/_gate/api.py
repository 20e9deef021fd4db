"""`gate`."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from halfspec._core.running import Progress, RunOptions
from halfspec._gate.baseline import Baseline, read_baseline
from halfspec._gate.candidate import Candidate, Implementation
from halfspec._gate.case_result import CaseResult
from halfspec._gate.proctor import Proctor
from halfspec._gate.registry import select
from halfspec._gate.result import Gate
from halfspec._read.source import PathLike


def gate(
    implementation: Implementation,
    *,
    baseline: PathLike | None = None,
    update_baseline: bool = False,
    only: Iterable[str] = (),
    timeout: float = 30,
    seed: int = 0,
    effort: float = 1,
    jobs: int | None = None,
    on_progress: Progress | None = None,
    stop_on_interrupt: bool = False,
) -> Gate:
    """Judge an adapter file, a `Command` or a `MaxSat` solver by the spec.

    With `update_baseline`, the failures of fixed cases are recorded, and then count as known.
    """
    if update_baseline and baseline is None:
        raise ValueError("there is no baseline to update: name one with --baseline")
    cases = select(only)
    before = Baseline()
    if baseline is not None and not (update_baseline and _is_blank(Path(baseline))):
        before = read_baseline(baseline)
    options = RunOptions(
        seed=seed,
        jobs=jobs,
        effort=effort,
        timeout=timeout,
        on_progress=on_progress,
        stop_on_interrupt=stop_on_interrupt,
    )
    subject = Candidate(implementation, options)
    outcomes: list[CaseResult] = []
    is_complete = False
    with Proctor(subject, before, update_baseline) as proctor, suppress(*options.interrupts):
        if failure := proctor.greet():
            outcomes.append(failure)
        else:
            for case in cases:
                options.progress(case.id, len(outcomes) / len(cases))
                outcomes.append(proctor.run(case))
            is_complete = True

    is_saved = update_baseline and is_complete and any(outcome.is_judged for outcome in outcomes)
    if is_saved:
        assert baseline is not None
        proctor.baseline.save(baseline)
    return Gate(
        subject.name,
        tuple(subject.ops),
        options.seed,
        tuple(outcomes),
        is_complete,
        is_saved,
        subject.remarks,
    )


def _is_blank(path: Path) -> bool:
    return not path.exists() or path.stat().st_size == 0
