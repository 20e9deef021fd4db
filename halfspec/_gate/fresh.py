"""Fresh requests from Hypothesis, which shrinks a failure by asking the implementation."""

import json
import math
import zlib
from contextlib import suppress

import hypothesis

from halfspec._gate.case_result import CaseResult, attempt
from halfspec._gate.messages import Json
from halfspec._gate.operation import GateCase, Question, Respondent

# Shrinking has a budget of requests and not of seconds, so that a seed fixes its result.
_BUDGET, _TRIMMING_BUDGET = 500, 200
_PRICES = {"hang": 250, "crash": 5, "quit": 5, "protocol": 5}


class _RequestFails(Exception):
    """Tells Hypothesis to shrink this request."""


class _Stop(BaseException):
    """Hypothesis lets this through, as it does Ctrl-C."""


def explore(question: Question, subject: Respondent, family: GateCase) -> CaseResult:
    hunt = _Hunt(question, subject, family)
    try:
        hunt.draw()
    except _Stop as stop:
        if stop.__cause__:
            raise stop.__cause__ from None
    if hunt.failures:
        return hunt.trimmed()
    outcomes = list(hunt.seen.values())
    if passed := sum(outcome.passed for outcome in outcomes):
        return CaseResult(family, "passed", passed=passed)
    return CaseResult(family, "unsupported", message=outcomes[0].message)


class _Hunt:
    def __init__(self, question: Question, subject: Respondent, family: GateCase) -> None:
        self._question, self._subject, self._family = question, subject, family
        self._budget = _BUDGET
        self.seen: dict[str, CaseResult] = {}
        self.failures: list[CaseResult] = []

    def draw(self) -> None:
        options, id = self._subject.options, self._family.id

        @hypothesis.seed(options.seed << 32 | zlib.crc32(id.encode()))
        @hypothesis.settings(
            # Built on the defaults, so that neither the caller's profile nor CI changes a verdict.
            hypothesis.settings.get_profile("default"),
            max_examples=math.ceil(self._question.fresh_requests * options.effort),
            database=None,
            deadline=None,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(self._question.strategies()[id.partition(".")[2]]())
        def test(fields: Json) -> None:
            if self._budget <= 0:
                raise _Stop
            try:
                fails = self._fails({"op": self._question.name, **fields})
            except Exception as error:  # Ours, and so nothing to shrink.
                raise _Stop from error
            if fails:
                raise _RequestFails

        with suppress(_RequestFails):
            test()

    def trimmed(self) -> CaseResult:
        """Hypothesis cannot cut a list below its strategy's least size, so we drop entries."""
        self._budget = _TRIMMING_BUDGET
        request = self._shortest().case.request
        for names in self._question.removable:
            for i in reversed(range(len(request[names[0]]))):
                shorter = request | {
                    name: request[name][:i] + request[name][i + 1 :] for name in names
                }
                if self._budget > 0 and self._fails(shorter):
                    request = shorter
        return self._shortest()

    def _shortest(self) -> CaseResult:
        return min(reversed(self.failures), key=lambda failure: failure.size)

    def _fails(self, request: Json) -> bool:
        # No request is asked twice, so Hypothesis never sees an implementation change its mind.
        if (key := json.dumps(request)) not in self.seen:
            case = self._question.case(self._family.id, self._family.hunts, request)
            self.seen[key] = outcome = attempt(self._question, self._subject, case)
            if outcome.status == "failed":
                self.failures.append(outcome)
            self._budget -= _PRICES.get(outcome.kind, 1) if self.failures else 0
        return self.seen[key].status == "failed"
