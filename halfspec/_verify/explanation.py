"""One claim, laid out for a reader who has the source open."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, ClassVar

from halfspec._core.codec import to_json
from halfspec._core.report import Report
from halfspec._verify.checks import Case, Check, Exhaustive, Randomized, Statistical
from halfspec._verify.judge import judge, printed_statement, run_check, runs_the_statement
from halfspec._verify.plan import Plan
from halfspec._verify.results import FOR_EVERY_SIZE, CheckResult, ClaimResult
from halfspec._verify.text import sections, wrapped
from halfspec._verify.values import show
from halfspec._verify.working import Line, Notebook, source_of
from halfspec.spec import signatures
from halfspec.spec.claim import Claim

_FROM_THE_CHECK = ("rng", "false_alarm", "is_rare", "is_pac")


@dataclass(frozen=True)
class Worked:
    """A predicate on one case."""

    quantified: dict[str, str]
    """The arguments that the statement ranges over, with their values in this case."""
    under_test: dict[str, str]
    """The code and the oracles that the plan supplies."""
    lines: tuple[Line, ...]
    holds: bool

    def __str__(self) -> str:
        lines = [f"Take {name} = {value}" for name, value in self.quantified.items()]
        lines += [f"Under test: {name} = {value}" for name, value in self.under_test.items()]
        for line in self.lines:
            is_condition = line.value in ("True", "False") and not line.expression.isidentifier()
            joint = "  is  " if is_condition else " = "
            lines.append(f"{'    ' * line.depth}{line.expression}{joint}{line.value}")
        lines.append(f"So the statement {'holds' if self.holds else 'is false'} in this case.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Explanation(Report):
    """What `halfspec explain` prints. It is true if the claim's quick checks passed."""

    job: ClassVar[str] = "explain"
    result: ClaimResult
    """The run of the quick profile on which the rest is based."""
    printed: str | None
    """The source's statement, in our words. An erratum's is its `printed` check's docstring."""
    corrected: str | None
    """For an erratum, the statement that holds."""
    code: str | None
    """The predicate. It is None if Python kept no source for it."""
    worked: Worked | None
    against_printed: Worked | None
    """For an erratum, the counterexample to the printed statement."""

    @property
    def verdict(self) -> str:
        return "passed" if self.result.passed else self.result.status

    @property
    def proved(self) -> list[CheckResult]:
        """The proofs, of the whole claim or of a step."""
        return [check for check in self._passed if check.evidence in FOR_EVERY_SIZE]

    @property
    def tested(self) -> list[CheckResult]:
        return [check for check in self._passed if check.evidence not in FOR_EVERY_SIZE]

    @property
    def untested(self) -> str:
        """What no check shows."""
        if not self.result.passed:
            general = "The run failed, so nothing is shown."
        elif self.result.status in ("open", "cited"):
            general = "No check can settle this statement."
        elif self.result.proved:
            return self.result.untested or "Nothing: the whole claim is proved."
        else:
            general = "The whole claim is not proved, and a test speaks only for its own cases."
        return f"{general} {self.result.untested}".strip()

    @property
    def _passed(self) -> tuple[CheckResult, ...]:
        """Checks that let a mutant through show nothing, so a failed run has none."""
        return self.result.checks if self.result.passed else ()

    def to_json(self) -> dict[str, Any]:
        of_result = ("id", "source", "status", "statement", "note", "counterexample", "reason")
        of_self = ("printed", "corrected", "code", "worked", "against_printed")
        of_checks = ("proved", "tested", "untested", "passed")
        return {
            **{name: getattr(self.result, name) for name in of_result},
            **{name: to_json(getattr(self, name)) for name in (*of_self, *of_checks)},
        }

    def __str__(self) -> str:
        return sections(self._sections())

    def _sections(self) -> Iterator[tuple[str, str]]:
        yield f"{self.result.id} - {self.result.status}", self.result.source
        yield "As printed (in our words)", wrapped(self.printed or "")
        yield "As corrected", wrapped(self.corrected or "")
        yield "Note", wrapped(self.result.note)
        yield "Why the printed statement is false", str(self.against_printed or "")
        yield "The predicate", (self.code or "").rstrip()
        yield "One case, worked", str(self.worked or "")
        yield "Why the run failed", "" if self.result.passed else self.result.details()
        yield "Proved, for every size", "\n".join(map(_bullet, self.proved)) or "Nothing."
        yield "Tested", "\n".join(map(_bullet, self.tested)) or "Nothing."
        yield "Not shown", wrapped(self.untested)


def _bullet(check: CheckResult) -> str:
    kinds = {"proved": "The whole claim", "lemma": "A step"}
    kind = kinds.get(check.evidence, f"{check.evidence.capitalize()}, {_cases(check.cases)}")
    sensitivity = f" Sensitivity: {check.sensitivity}." if check.sensitivity else ""
    return wrapped(f"- {kind}: {check.scope}.{sensitivity}", hanging="  ")


def _cases(count: int) -> str:
    return "1 case" if count == 1 else f"{count:,} cases"


def explanation(claim: Claim, plan: Plan, seed: int) -> Explanation:
    result = judge(claim, plan, seed)
    is_erratum = claim.status == "erratum"
    small = _on_one_case(claim, plan)
    return Explanation(
        result,
        printed=printed_statement(plan) if is_erratum else claim.statement,
        corrected=claim.statement if is_erratum else None,
        code=source_of(claim.predicate) if plan.checks else None,
        worked=_work(claim, small, plan, seed) if small else None,
        against_printed=_work(claim, plan.printed, plan, seed) if plan.printed else None,
    )


def _on_one_case(claim: Claim, plan: Plan) -> Check | None:
    """A check of the claim's own predicate, cut down to the plan's case or else to its first."""
    own = [check for check in plan.checks if runs_the_statement(check, claim, plan)]
    listed = [check for check in own if isinstance(check, Exhaustive | Statistical)]
    if plan.worked is not None:
        cases: list[Case] = [plan.worked]
        # A statistical check gives its predicate the coins, and any other can stand in.
        coins = [check for check in plan.checks if isinstance(check, Statistical)]
        check = [*listed, *coins, Exhaustive(claim.predicate, "one case", list)][0]
        return replace(check, predicate=claim.predicate, cases=lambda: cases)
    if listed:
        return replace(listed[0], cases=lambda: islice(listed[0].cases(), 1))
    return next((replace(c, examples=1) for c in own if isinstance(c, Randomized)), None)


def _work(claim: Claim, check: Check, plan: Plan, seed: int) -> Worked | None:
    """The last case that the check tries. If one fails, it is that."""
    notebook = Notebook()
    watched = {check.predicate.__name__: notebook.watching(check.predicate)}
    outcome = run_check(claim, check, {**plan.parts, **watched}, seed)
    if outcome.crash or not outcome.cases:
        return None
    call = signatures.signature(check.predicate).bind(**notebook.arguments)
    call.apply_defaults()
    shown = {name: show(v) for name, v in call.arguments.items() if name not in _FROM_THE_CHECK}
    return Worked(
        quantified={name: value for name, value in shown.items() if name not in plan.parts},
        under_test={name: value for name, value in shown.items() if name in plan.parts},
        lines=notebook.lines(),
        holds=not outcome.refutes,
    )
