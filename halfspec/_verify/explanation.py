"""One claim, laid out for a reader who has the source open."""

import ast
import inspect
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from textwrap import dedent
from typing import Any, ClassVar

from halfspec._core.codec import to_json
from halfspec._core.report import Report
from halfspec._verify.checks import Case, Check, CheckRun, Exhaustive, takes_coins
from halfspec._verify.judge import Hearing
from halfspec._verify.plan import Plan, runs_the_statement
from halfspec._verify.proofs import Symbolic
from halfspec._verify.report import extent, sections, wrapped
from halfspec._verify.results import PROOFS, CheckOutcome, ClaimResult
from halfspec._verify.statistical import Statistical
from halfspec._verify.working import WorkedLine, Working, show
from halfspec.oracles._symbolic.axioms import AXIOMS
from halfspec.oracles._symbolic.source import definition_of
from halfspec.spec.claim import Claim, paragraphs_of
from halfspec.spec.quantifiers import SUPPLIED
from halfspec.spec.signatures import signature

_CANDIDATES = 20
_EASY_TO_READ = 80


@dataclass(frozen=True)
class WorkedCase:
    """A predicate on one case."""

    quantified: dict[str, str]
    """The arguments that the statement ranges over, with their values in this case."""
    under_test: dict[str, str]
    """The code and the oracles that the plan supplies."""
    lines: tuple[WorkedLine, ...]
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
    worked: WorkedCase | None
    against_printed: WorkedCase | None
    """For an erratum, the counterexample to the printed statement."""

    @property
    def verdict(self) -> str:
        return "passed" if self.result.passed else self.result.status

    @property
    def proved(self) -> list[CheckOutcome]:
        """The proofs, of the whole claim or of a step."""
        return [check for check in self._passed if check.evidence in PROOFS]

    @property
    def tested(self) -> list[CheckOutcome]:
        return [check for check in self._passed if check.evidence not in PROOFS]

    @property
    def untested(self) -> str:
        """What no check shows."""
        if not self.result.passed:
            general = "The run failed, so nothing is shown."
        elif self.result.status in ("open", "cited"):
            general = "No check can settle this statement."
        elif self.result.proved:
            if not self.result.bounded:
                return self.result.untested or "Nothing: the whole claim is proved."
            general = f"It is proved only for {', '.join(self.result.bounded)}."
        else:
            general = "The whole claim is not proved, and a test speaks only for its own cases."
        return f"{general} {self.result.untested}".strip()

    @property
    def _passed(self) -> tuple[CheckOutcome, ...]:
        """Checks that let a mutant through show nothing, so a failed run has none."""
        return self.result.checks if self.result.passed else ()

    def to_json(self) -> dict[str, Any]:
        of_result = ["id", "source", "status", "statement", "note", "counterexample", "reason"]
        of_result += ["proof", "for_all", "bounded", "axioms", "values", "unproved", "repeat"]
        of_self = ("printed", "corrected", "code", "worked", "against_printed")
        of_checks = ("proved", "tested", "untested", "passed")
        return {
            **{name: to_json(getattr(self.result, name)) for name in of_result},
            **{name: to_json(getattr(self, name)) for name in (*of_self, *of_checks)},
        }

    def page_fields(self) -> dict[str, Any]:
        return {"explanation": self, "axioms": AXIOMS, "headings": self._headings}

    @property
    def _headings(self) -> dict[str, str]:
        source = self.result.source
        is_quoted = bool(self.corrected or source) and not source.startswith("halfspec's own")
        bounded = [size for check in self.proved for size in check.bounded]
        return {
            "printed": "As printed (in our words)" if is_quoted else "The statement",
            "note": "Note (ours, and not the source's)" if is_quoted else "Note",
            "proved": f"Proved, {extent(bounded)}" if self.proved else "Proved",
        }

    def __str__(self) -> str:
        return sections(self._sections())

    def _sections(self) -> Iterator[tuple[str, str]]:
        result, headings = self.result, self._headings
        yield f"{result.id} - {result.status}", result.source or "No source is given."
        yield headings["printed"], wrapped(self.printed or "")
        yield "As corrected", wrapped(self.corrected or "")
        yield headings["note"], wrapped(result.note)
        yield "Why the printed statement is false", str(self.against_printed or "")
        yield "The predicate", (self.code or "").rstrip()
        yield "One case, worked", str(self.worked or "")
        yield "Why the run failed", "" if result.passed else result.details()
        yield headings["proved"], "\n".join(map(_bullet, self.proved)) or "Nothing."
        yield "Taken on trust", "\n".join(_item(f"{a}: {AXIOMS[a]}") for a in result.axioms)
        obstacles = result.unproved.splitlines() if result.unproved and result.passed else []
        yield "Why no proof was found", "\n".join(map(_item, obstacles))
        yield "Tested", "\n".join(map(_bullet, self.tested)) or "Nothing."
        yield "Not shown", wrapped(self.untested)


def _item(text: str, indent: str = "") -> str:
    return indent + wrapped(f"- {text}", hanging=f"{indent}  ")


def _bullet(check: CheckOutcome) -> str:
    return "\n".join([_item(str(check)), *(_item(line, "  ") for line in check.details)])


def printed_statement(plan: Plan) -> str | None:
    """An erratum's false statement, if its predicate has a docstring."""
    return (paragraphs_of(plan.printed.predicate)[0] or None) if plan.printed else None


def explanation(claim: Claim, plan: Plan, seed: int) -> Explanation:
    hearing = Hearing(claim, plan, seed)
    result = hearing.verdict()
    is_erratum = claim.status == "erratum"
    failure = hearing.work_failure()
    against = _worked(plan, *failure) if failure else None
    return Explanation(
        result,
        printed=printed_statement(plan) if is_erratum else claim.statement,
        corrected=claim.statement if is_erratum else None,
        code=_source_of(inspect.unwrap(claim.predicate)) if plan.checks else None,
        worked=against if result.status == "refuted" else _instructive_case(hearing),
        against_printed=against if result.status == "erratum" else None,
    )


def _source_of(function: Any) -> str | None:
    try:
        return dedent(inspect.getsource(function))
    except OSError:  # Under a notebook's %%time there is only the syntax, and at a prompt not that.
        definition = definition_of(function)
        return ast.unparse(definition) if definition else None


def _instructive_case(hearing: Hearing) -> WorkedCase | None:
    """The plan's case, or else a short one that is not degenerate, of those that were tested."""
    worked = []
    for check, case in sorted(_candidates(hearing), key=lambda p: _burden(p[1]))[:_CANDIDATES]:
        working, run = hearing.work(check, case)
        if run.met and not run.crash:
            worked.append(_worked(hearing.plan, working, run))
        if any(rate.runs for rate in run.rates):  # Each costs many runs.
            break
    return max(worked, key=_variety, default=None)


def _candidates(hearing: Hearing) -> list[tuple[Check, Case]]:
    claim, plan = hearing.claim, hearing.plan
    if plan.worked is not None:
        # A statistical check gives its predicate the coins, and any other can stand in.
        is_random = takes_coins(claim.predicate)
        coins = [check for check in plan.checks if is_random and isinstance(check, Statistical)]
        check = [*coins, Exhaustive(claim.predicate)][0]
        return [(replace(check, predicate=claim.predicate), plan.worked)]
    own = [run for run in hearing.runs if runs_the_statement(run.check, claim, plan)]
    if tested := [(run.check, case) for run in own for case in run.met]:
        return tested
    proofs = [run.check for run in own if run.is_evidence and isinstance(run.check, Symbolic)]
    return [(p, case) for p in proofs for case in p.statement(plan.parts).examples(_CANDIDATES)]


def _burden(case: Case) -> tuple[float, int]:
    texts = [show(value) for value in case.values()]
    too_long = sum(len(text) // _EASY_TO_READ + 2 * ("..." in text) for text in texts)
    return round(too_long + sum(map(_dullness, case.values()))), sum(map(len, texts))


def _dullness(value: object) -> float:
    """How little a value would teach in a worked case, as 0, an empty list or [1, 1] do."""
    if isinstance(value, int | Fraction | float):
        return 2 if value == 0 else value in (1, -1)
    if is_dataclass(value):
        items = [getattr(value, field.name) for field in fields(value)]
        return min(map(_dullness, items), default=0)
    if not isinstance(value, Mapping | list | tuple | Set):
        return 0
    items = list(value.items() if isinstance(value, Mapping) else value)
    if not items:
        return 10
    lacking = max(0, 3 - len(items)) + (len({show(item) for item in items}) < 2)
    return lacking + sum(map(_dullness, items)) / (2 * len(items))


def _variety(worked: WorkedCase) -> int:
    """A case in which the sides are 0, or all alike, shows little of the statement."""
    return len({line.value for line in worked.lines} - {"0", "0.0", "1", "1.0"})


def _worked(plan: Plan, working: Working, run: CheckRun) -> WorkedCase:
    shown = {
        name: working.arguments.get(name) or show(parameter.default)
        for name, parameter in signature(run.check.predicate).parameters.items()
        if name not in SUPPLIED
    }
    rates = (WorkedLine("measured", str(rate), 0) for rate in run.rates[-1:] if rate.runs)
    return WorkedCase(
        quantified={name: value for name, value in shown.items() if name not in plan.parts},
        under_test={name: value for name, value in shown.items() if name in plan.parts},
        lines=(*working.lines, *rates),
        holds=not run.refutes,
    )
