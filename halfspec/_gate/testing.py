"""The gate and the audit, for other people's pytest suites."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Any

from halfspec._core.running import RunOptions
from halfspec._gate import text
from halfspec._gate.baseline import Baseline, read_baseline
from halfspec._gate.candidate import Candidate, Implementation
from halfspec._gate.case_result import CaseResult
from halfspec._gate.cases import Case
from halfspec._gate.proctor import Proctor
from halfspec._gate.registry import select
from halfspec._read.source import PathLike

if TYPE_CHECKING:
    from halfspec._audit.result import Audit


def assert_learns(learner: object, **options: Any) -> "Audit":
    """Raise an AssertionError with the report, unless `audit(learner, **options)` passes."""
    from halfspec._audit.api import audit

    __tracebackhide__ = True
    if not (result := audit(learner, **options)):
        raise AssertionError(str(result))
    return result


def gate_tests(
    implementation: Implementation,
    *,
    baseline: PathLike | None = None,
    only: Iterable[str] = (),
    timeout: float = 30,
    seed: int = 0,
    effort: float = 1,
    jobs: int | None = None,
) -> Callable[..., None]:
    """A test for each case of the gate. Give the result a name that starts with `test_`."""
    import pytest

    cases = select(only)
    known = Baseline() if baseline is None else read_baseline(baseline)
    options = RunOptions(seed=seed, jobs=jobs, effort=effort, timeout=timeout)
    proctor = Proctor(Candidate(implementation, options), known)
    outcomes: dict[str, CaseResult] = {}

    @cache
    def greet(cleanup: ExitStack) -> CaseResult | None:
        outcomes.clear()
        return cleanup.enter_context(proctor).greet()

    def run(case: Case) -> CaseResult:
        if case.id not in outcomes:
            outcomes[case.id] = proctor.run(case)
        return outcomes[case.id]

    ids = [*(case.id for case in cases), "something-was-checked"]

    @pytest.mark.parametrize("case", [*cases, None], ids=ids)
    def test(case: Case | None, _halfspec_cleanup: ExitStack) -> None:
        outcome = greet(_halfspec_cleanup) or (run(case) if case else None)
        if outcome is None:
            # It asks for itself, since the other tests may have run in other processes.
            if not any(run(each).is_judged for each in cases):
                pytest.fail("nothing was checked", pytrace=False)
        elif outcome.status == "failed":
            pytest.fail(text.failure(outcome.to_json()), pytrace=False)
        elif outcome.status == "known":
            pytest.xfail(outcome.message.partition("\n")[0])
        elif outcome.status == "skipped" and not outcome.case.is_fresh:
            pytest.fail(f"it was not run, since {outcome.message}", pytrace=False)
        elif outcome.status != "passed":
            pytest.skip(outcome.message)

    return test
