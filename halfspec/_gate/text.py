"""The gate's report as text. It is made from the JSON, so the two say the same."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from textwrap import fill, indent

from halfspec._core.text import printable, table
from halfspec._learners.messages import Json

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


def report(run: Json) -> str:
    parts = [*_failures(run["failures"]), _table(run["operations"]), "\n".join(_notes(run))]
    return "\n\n".join([*filter(None, parts), _verdict(run)])


def failure(failed: Json) -> str:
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
        firsts = {failed["kind"]: failed for failed in reversed(own)}
        shown = [
            failed
            for place, failed in enumerate(own)
            if firsts[failed["kind"]] is failed
            or (place < _SHOWN_FAILURES and failed["kind"] == "wrong")
        ]
        yield from (f"FAILED {failure(failed)}" for failed in shown)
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
                yield printable(f"{name.capitalize()}, {counts[key]} of {op}: {key[1]}")
    for note in run.get("remarks", ()):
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
