"""The gate and the audit, for other people's pytest suites."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import Any

from halfspec._audit.result import Audit
from halfspec._audit.session import audit
from halfspec._core.options import keywords
from halfspec._core.running import RunOptions
from halfspec._core.text import printable
from halfspec._gate.api import Proctor
from halfspec._gate.baseline import read_baseline
from halfspec._gate.candidate import Candidate, Implementation
from halfspec._gate.case_result import CaseResult
from halfspec._gate.operation import GateCase
from halfspec._gate.ops import select
from halfspec._gate.options import CaseOptions
from halfspec._gate.result import failure_text
from halfspec.spec.signatures import signature


def assert_learns(learner: object, **options: Any) -> Audit:
    """Raise an AssertionError with the report, unless `audit` passes with these arguments."""
    __tracebackhide__ = True
    if not (result := audit(learner, **options)):
        raise AssertionError(printable(str(result), keep_lines=True))
    return result


# It has each keyword of `audit`, and `help()` is to show them.
vars(assert_learns)["__signature__"] = signature(audit)
assert_learns.__doc__ = f"{assert_learns.__doc__}\n\n{audit.__doc__}"


@keywords
def gate_tests(implementation: Implementation, *, options: CaseOptions) -> Callable[..., None]:
    """A test for each case of the gate. Give the result a name that starts with `test_`."""
    import pytest

    cases = select(options.only)
    subject = Candidate(implementation, RunOptions.of(options))
    proctor = Proctor(subject, read_baseline(options.baseline))
    outcomes: dict[str, CaseResult] = {}

    @cache
    def greet(cleanup: ExitStack) -> CaseResult | None:
        outcomes.clear()
        return cleanup.enter_context(proctor).greet()

    def run(case: GateCase) -> CaseResult:
        if case.id not in outcomes:
            outcomes[case.id] = proctor.run(case)
        return outcomes[case.id]

    ids = [*(case.id for case in cases), "something-was-checked"]

    @pytest.mark.parametrize("case", [*cases, None], ids=ids)
    def test(case: GateCase | None, _halfspec_cleanup: ExitStack) -> None:
        outcome = greet(_halfspec_cleanup) or (run(case) if case else None)
        if outcome is None:
            # It asks for itself, since the other tests may have run in other processes.
            if not any(run(each).is_judged for each in cases):
                pytest.fail("nothing was checked", pytrace=False)
        elif outcome.status == "failed":
            pytest.fail(failure_text(outcome.to_json()), pytrace=False)
        elif outcome.status == "known":
            pytest.xfail(outcome.message.partition("\n")[0])
        elif outcome.status == "skipped" and not outcome.case.is_fresh:
            pytest.fail(f"it was not run, since {outcome.message}", pytrace=False)
        elif outcome.status != "passed":
            pytest.skip(outcome.message)

    return test
