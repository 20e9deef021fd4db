"""What `gate` returns. Its text is made from its JSON, so the two say the same."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import fill, indent
from typing import Literal

from halfspec._core.junit import JunitCase
from halfspec._core.report import Report
from halfspec._core.text import printable, table
from halfspec._gate.case_result import CaseResult
from halfspec._gate.messages import Json
from halfspec._gate.ops import OPERATIONS, handlers

_JUNIT_KINDS = {"passed": None, "failed": "failure"}
_SHOWN_FAILURES, _SHOWN_IDS, _SHOWN_REASONS = 3, 12, 3
_SHOWN_CHARACTERS = 600
_COLUMNS = {
    "fixed": "Fixed passed",
    "fresh": "Fresh passed",
    "failed": "Failed",
    "known": "Known",
    "unsupported": "Unsupported",
    "skipped": "Skipped",
}
_HANG_ADVICE = 'Raise --timeout, or reply {"unsupported": "why"} to requests that are too large.'


@dataclass(frozen=True, repr=False)
class Gate(Report):
    """What the gate found. It is true if the implementation passed."""

    job = "gate"

    implementation: str
    ops: tuple[str, ...]
    """Those that it offers."""
    seed: int
    outcomes: tuple[CaseResult, ...]
    is_complete: bool
    baseline_updated: bool
    remarks: Mapping[str, int] = field(default_factory=dict)
    """Where a MaxSAT solver strayed from the Evaluation's rules, and how often."""

    @property
    def verdict(self) -> Literal["passed", "failed", "inconclusive"]:
        if self._with("failed"):
            return "failed"
        return "inconclusive" if self._doubt else "passed"

    @property
    def failures(self) -> list[Json]:
        """As in the JSON: by operation, and then the shortest request first."""
        order = ["hello", *OPERATIONS]
        failed = sorted(self._with("failed"), key=lambda o: (order.index(o.case.op), o.size))
        return [outcome.to_json() for outcome in failed]

    def to_json(self) -> Json:
        def reasons(outcomes: list[CaseResult]) -> list[Json]:
            return [{"id": outcome.case.id, "reason": outcome.message} for outcome in outcomes]

        ran = dict.fromkeys(o.case.op for o in self.outcomes if o.case.op in self.ops)
        known = [
            {"id": o.case.id, "kind": o.kind, "message": o.message} for o in self._with("known")
        ]
        return {
            "verdict": self.verdict,
            "reason": self._doubt if self.verdict == "inconclusive" else None,
            "implementation": self.implementation,
            "seed": self.seed,
            "passed": sum(outcome.passed for outcome in self.outcomes),
            "operations": [self._tally(op) for op in ran if op in OPERATIONS],
            "skipped_ops": [op for op in handlers() if op not in self.ops],
            "unknown_ops": [op for op in self.ops if op not in (*handlers(), "hello")],
            "failures": self.failures,
            "known_failures": known,
            "unsupported": reasons([o for o in self._with("unsupported") if o.case.op in ran]),
            "skipped": reasons(self._with("skipped")),
            "remarks": [{"remark": text, "runs": runs} for text, runs in self.remarks.items()],
            "complete": self.is_complete,
            "baseline_updated": self.baseline_updated,
        }

    def junit_cases(self) -> list[JunitCase]:
        cases = list(map(_junit_case, self.outcomes))
        if self.verdict == "inconclusive":
            cases.append(JunitCase("verdict", "error", "inconclusive", self._doubt))
        return cases

    def __str__(self) -> str:
        run = self.to_json()
        parts = [*_failures(run["failures"]), _table(run["operations"]), "\n".join(_notes(run))]
        return printable("\n\n".join([*filter(None, parts), _verdict(run)]), keep_lines=True)

    def __repr__(self) -> str:
        return f"<Gate of {self.implementation}: {self.verdict}>"

    @property
    def _doubt(self) -> str:
        if not self.is_complete:
            return "the run was interrupted"
        return "" if any(o.is_judged for o in self.outcomes) else "nothing was checked"

    def _with(self, status: str) -> list[CaseResult]:
        return [outcome for outcome in self.outcomes if outcome.status == status]

    def _tally(self, op: str) -> Json:
        own = [outcome for outcome in self.outcomes if outcome.case.op == op]
        counts = Counter[str](outcome.status for outcome in own)
        return {
            "op": op,
            "fixed": sum(outcome.passed for outcome in own if not outcome.case.is_fresh),
            "fresh": sum(outcome.passed for outcome in own if outcome.case.is_fresh),
            **{status: counts[status] for status in ("failed", "known", "unsupported", "skipped")},
        }


def _junit_case(result: CaseResult) -> JunitCase:
    message = result.message.partition("\n")[0]
    return JunitCase(
        name=result.case.id,
        kind=_JUNIT_KINDS.get(result.status, "skipped"),
        message=f"a known failure: {message}" if result.status == "known" else message,
        details=failure_text(result.to_json()) if result.kind else result.case.hunts,
        seconds=result.seconds,
    )


def failure_text(failed: Json) -> str:
    rows = {"hunts": failed["hunts"]}
    # The audit's message is a whole report, which has its evidence already.
    if "verdict" not in failed["got"]:
        rows |= {
            name: _short(failed[name]) for name in ("request", "expected", "got") if failed[name]
        }
    if failed["stderr"]:
        rows["stderr"] = failed["stderr"].replace("\n", "\n" + " " * 10)
    head, _, rest = failed["message"].partition("\n")
    lines = [*rest.splitlines(), *(f"{name:<10}{value}" for name, value in rows.items())]
    return printable(f"{failed['id']}: {head}\n" + indent("\n".join(lines), "  "), keep_lines=True)


def _failures(failures: list[Json]) -> Iterator[str]:
    for op, group in groupby(failures, lambda failed: failed["op"]):
        own = list(group)
        shown: list[Json] = []
        for place, failed in enumerate(own):
            is_new_kind = all(failed["kind"] != earlier["kind"] for earlier in shown)
            if is_new_kind or (place < _SHOWN_FAILURES and failed["kind"] == "wrong"):
                shown.append(failed)
        yield from (f"FAILED {failure_text(failed)}" for failed in shown)
        if rest := [failed["id"] for failed in own if failed not in shown]:
            ids = ", ".join(rest if len(rest) <= _SHOWN_IDS else [*rest[:_SHOWN_IDS], "..."])
            yield fill(f"And {len(rest)} more of {op}: {ids}", 100, break_on_hyphens=False)


def _table(tallies: list[Json]) -> str:
    rows = [[tally["op"], *(tally[name] for name in _COLUMNS)] for tally in tallies]
    heading = ["Operation", *_COLUMNS.values()]
    return table([heading, *rows], right=range(1, len(heading))) if rows else ""


def _notes(run: Json) -> Iterator[str]:
    for name in ("unsupported", "skipped"):
        counts = Counter((case["id"].partition(".")[0], case["reason"]) for case in run[name])
        for op, group in groupby(counts, lambda key: key[0]):
            for key in list(group)[:_SHOWN_REASONS]:
                yield f"{name.capitalize()}, {counts[key]} of {op}: {printable(key[1])}"
    for note in run["remarks"]:
        yield f"Note, in {note['runs']:,} of its runs: {note['remark']}"
    if run["skipped_ops"] and run["complete"]:
        yield f"Not offered: {', '.join(run['skipped_ops'])}"
    if run["unknown_ops"]:
        yield printable(f"Offered, but not in the protocol: {', '.join(run['unknown_ops'])}")
    if any(failed["kind"] == "hang" for failed in run["failures"]):
        yield _HANG_ADVICE
    if any(failed["id"].endswith(".fresh") for failed in run["failures"]):
        yield f"Fresh cases come again with --seed {run['seed']}. No baseline records them."
    if run["baseline_updated"]:
        yield "The baseline is updated."


def _verdict(run: Json) -> str:
    counts = f"{run['passed']:,} passed, {len(run['failures']):,} failed"
    if run["known_failures"]:
        counts += f", {len(run['known_failures']):,} known to fail"
    return f"{run['verdict'].upper()}: {run['implementation']}: {run['reason'] or counts}"


def _short(value: Json) -> str:
    line = json.dumps(value, separators=(",", ":"))
    if len(line) <= _SHOWN_CHARACTERS:
        return line
    return f"{line[:_SHOWN_CHARACTERS]}... (--json has all {len(line):,} characters)"
