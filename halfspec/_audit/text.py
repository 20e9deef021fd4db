"""An audit in words, with a table that can be checked by hand."""

from collections.abc import Sequence
from fractions import Fraction
from textwrap import fill, indent

from halfspec._audit.data import DataReport
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.lookup import LookupNote
from halfspec._audit.report import POWER, Control, GuaranteeReport
from halfspec._audit.scenarios import Counterexample, SequenceCounterexample, UniformCounterexample
from halfspec._audit.sizing import MULTIPLE
from halfspec._audit.terms import REPLAYED
from halfspec._core.text import printable, table

_MOST_ROWS = 20
_ORIGINS = {
    "given": "",
    "learner": " (its own sample_size)",
    "table": " (the majority table's number, since it states none)",
    "dimension": f" ({MULTIPLE}(VC + ln(1/delta))/epsilon^2, since it states none)",
}


def claim(learner: str, g: Guarantee) -> str:
    if g.is_online:
        most = "its own number of" if g.mistakes is None else f"{g.mistakes:,}"
        promise = f"  On every sequence that a member labels, it makes at most {most} mistakes."
        return wrap(f"Claim: {learner} learns {g.audited} online.") + "\n" + promise
    size = f"{g.samples:,} examples{_ORIGINS[g.samples_from]}" if g.samples else "its sample size"
    if g.stated and g.samples < g.stated:
        size += f", which is below the {g.stated:,} that it states"
    return wrap(f"Claim: {learner} learns {g.audited} from {size}.") + "\n" + promise_of(g)


def promise_of(g: Guarantee) -> str:
    scope = "the uniform distribution" if g.uniform else "every distribution"
    multiple = "" if g.factor == 1 else f"{g.factor} "
    baseline = f"{g.noise.eta} + " if g.noise and g.bound == "eta" else f"{multiple}OPT + "
    if g.noise:
        rate = (
            g.noise.eta if g.noise.kind == "random" else f"at most {g.noise.eta}, each point's own"
        )
        scope = (
            f"For every target, on {scope}, with each label flipped with probability {rate} "
            f"({g.noise.kind} noise), and with errors counted on those labels"
        )
    elif g.uniform or g.audited.is_realizable:
        scope, baseline = f"For every target, on {scope}", ""
    else:
        scope = f"On {scope} with OPT = 0" if g.realizable else f"On {scope}"
    promise = f"Pr[Err(h) > {baseline}{g.epsilon}] <= {g.delta}."
    return wrap(f"  {scope},") + f"\n    {promise}" if g.noise else f"  {scope}, {promise}"


def describe(learner: str, report: GuaranteeReport, alpha: Fraction) -> str:
    parts = [claim(learner, report.guarantee), wrap(_verdict(report, alpha))]
    match report.counterexample:
        case Counterexample() as found:
            parts.append(_counterexample(found))
        case UniformCounterexample() as target:
            parts.append(_hard_target(target))
        case SequenceCounterexample() as sequence:
            parts.append(_sequence(sequence))
        case None if report.runs:
            parts.append(wrap(_played(report) if report.guarantee.is_online else _tried(report)))
    if report.without_noise:
        parts.append(wrap(_control(report.without_noise)))
    if report.tested and report.allowed_error:
        parts.append(
            wrap(
                f"Each error was measured on {report.tested:,} random points. A run failed if that "
                f"gave over {float(report.allowed_error):.4f}, and the test allows for the chance."
            )
        )
    if report.detectable is not None:
        parts.append(wrap(_missed(report)))
    if report.lookup:
        parts.append(wrap(_lookup(report.lookup, report.guarantee)))
    if report.hypotheses is not None and report.verdict == "passed":
        parts.append(wrap(_properness(report.hypotheses)))
    if report.data:
        parts.append(wrap(_data(report.data, report.guarantee)))
    parts += map(_finding, report.findings)
    return "\n\n".join(parts)


def summary(reports: Sequence[GuaranteeReport]) -> str:
    if reports[0].guarantee.is_online:
        bounds = [
            (r.guarantee.n, r.guarantee.mistakes, r.most_mistakes, r.verdict) for r in reports
        ]
        return table([("n", "bound", "most mistakes", "verdict"), *bounds])
    rows = [
        (r.guarantee.n, r.guarantee.epsilon, f"{r.guarantee.samples or '?'}", r.verdict)
        for r in reports
    ]
    return table([("n", "epsilon", "samples", "verdict"), *rows])


def _verdict(report: GuaranteeReport, alpha: Fraction) -> str:
    if found := report.counterexample:
        cut = "" if report.is_complete else " The audit was stopped before it had shrunk this."
        if isinstance(found, SequenceCounterexample):
            return f"Refuted: on this sequence it makes {found.mistakes:,} mistakes.{cut}"
        subject = "target" if report.guarantee.uniform else "distribution"
        return (
            f"Refuted: on this {subject} it failed in {found.failures} of {found.runs} fresh "
            f"runs. A sound learner is refuted with probability at most {float(alpha):g}.{cut}"
        )
    if report.findings:
        if report.broken_runs == report.runs:
            return "Error: it never answered, so the claim could not be tested."
        cut = "" if report.is_complete else " The audit was stopped before the end."
        return f"Error: the claim was not refuted, but see the findings below.{cut}"
    if not report.is_complete:
        return "Inconclusive: the audit was stopped before the end, with nothing found so far."
    return "Passed: nothing was found. This is evidence, not proof."


def _tried(report: GuaranteeReport) -> str:
    if REPLAYED in report.families:
        failures = "".join(f", and {done.failures} failed" for done in report.confirmations)
        return f"Tried: {report.runs:,} fresh runs on {REPLAYED}{failures}."
    kinds = ", ".join(f"{name} ({count})" for name, count in report.families.items())
    words = (
        f"Tried: {report.runs:,} runs on {report.distributions:,} distributions, "
        f"{report.steered:,} of them steered by the errors seen{kinds and ': '}{kinds}."
    )
    if report.guarantee.uniform:
        words = f"Tried: {report.runs:,} runs on {report.distributions:,} targets."
    if report.largest_excess is not None:
        words += f" The largest excess error in the search was {float(report.largest_excess):.4f}."
    if report.broken_runs:
        words += f" {report.broken_runs:,} runs broke down, and count as no failure."
    if report.skipped:
        words += f" {report.skipped} distributions were left out, as too like ones that hung."
    return words


def _played(report: GuaranteeReport) -> str:
    most = f"The most mistakes were {report.most_mistakes:,}."
    if REPLAYED in report.families:
        return f"Tried: the saved sequence, with {report.runs:,} seeds. {most}"
    kinds = ", ".join(f"{name} ({count})" for name, count in report.families.items())
    broken = f" {report.broken_runs:,} games broke down." if report.broken_runs else ""
    return (
        f"Tried: {report.runs:,} games, each until no error was found: {kinds}. {most}{broken} "
        "A target or an order that was not tried may force more."
    )


def _hard_target(found: UniformCounterexample) -> str:
    rows = [
        ("x", "y", "learner"),
        *((found.guarantee.space.describe(x), f"{y:+}", f"{-y:+} wrong") for x, y in found.missed),
    ]
    error = f"about {float(found.error):.4f}" if found.tested else _number(found.error)
    g = found.guarantee
    allowed = g.baseline(g.noise.eta if g.noise else Fraction(0)) + g.epsilon
    return (
        f"{wrap(f'The target is {found.guarantee.audited.describe(found.witness, ())}.')}\n"
        f"The learner's error was {error} in the last run, and {allowed} is "
        f"allowed. For example:\n\n{indent(table(rows), '  ')}"
    )


def _sequence(found: SequenceCounterexample) -> str:
    rows: list[Sequence[object]] = [("step", "x", "y", "learner")]
    for step, ((x, y), answer) in enumerate(zip(found.sequence, found.answers, strict=True), 1):
        said = "no answer yet" if answer is None else _marked(answer, y)
        rows.append((step, found.guarantee.space.describe(x), f"{y:+}", said))
    if len(rows) > _MOST_ROWS + 2:
        rows[_MOST_ROWS:-1] = [("...", f"{len(rows) - _MOST_ROWS - 1:,} more", "", "")]
    witness = found.guarantee.audited.describe(found.witness, ())
    target = f"The target is {witness}, and the learner's seed is {found.seed}."
    return f"{indent(table(rows), '  ')}\n\n{wrap(target)}"


def _missed(report: GuaranteeReport) -> str:
    start = f"Could have missed: a failure rate below {report.detectable}"
    power = f"That rate would have been refuted with probability {POWER} or more."
    if REPLAYED in report.families:
        return f"{start}. {power} No other distribution was tried."
    failures = sum(done.failures for done in report.confirmations)
    runs = sum(done.runs for done in report.confirmations)
    return (
        f"{start} on the {len(report.confirmations)} closest calls, where {failures} of {runs} "
        f"fresh runs failed. {power} Most other distributions had one run, so a fault that shows "
        "on only one of them, in a share p of its samples, slips by with probability 1 - p or "
        "more. So does any fault on a distribution that was not tried."
    )


def _counterexample(found: Counterexample) -> str:
    rows: list[Sequence[object]] = [("x", "y", "mass", "learner", "witness")]
    examples = list(found.distribution.items())
    for (x, y), mass in examples[:_MOST_ROWS]:
        answers = (found.answers[x], found.witness(x))
        marked = [_marked(answer, y) for answer in answers]
        rows.append((found.guarantee.space.describe(x), f"{y:+}", mass, *marked))
    if len(examples) > _MOST_ROWS:
        rows.append((f"{len(examples) - _MOST_ROWS:,} more", "", "", "", ""))
    rows.append(("error", "", "", found.error, found.witness_error))
    g, excess = found.guarantee, found.error - found.witness_error
    verdict = f"The learner's excess error is {_number(excess)}, and {g.epsilon} is allowed."
    if g.factor != 1 or g.bound == "eta":
        error, allowed = _number(found.error), _number(found.allowed_error)
        verdict = f"The learner's error is {error}, and {allowed} is allowed."
    return (
        f"{indent(table(rows), '  ')}\n\n{wrap(f'The witness is {witness_in_words(found)}.')}\n"
        f"{verdict}"
    )


def witness_in_words(found: Counterexample) -> str:
    g, points = found.guarantee, [x for x, _ in found.distribution]
    words = g.audited.describe(found.witness, points)
    return f"the target {words}" if g.audited.is_realizable else words


def _control(control: Control) -> str:
    runs = f"{control.failures} of {control.runs} runs"
    counts = f"Without the noise, it failed on the same points in {runs}"
    return f"{counts}." if control.failures else f"{counts}, so the noise is the cause."


def _lookup(note: LookupNote, g: Guarantee) -> str:
    where = f"on a domain of {note.points:,} points"
    if note.points < g.space.size:
        where = f"as the audit's distributions have at most {note.points:,} points"
    sizes = [f"--samples {note.fails_at_samples}"] if note.fails_at_samples else []
    if note.fails_at_n and g.samples:
        sizes.append(f"--n {note.fails_at_n} --samples {g.samples}")
    return (
        f"Note: a lookup table would pass too, {where}, so this does not show that the learner "
        "generalizes." + (f" A table would fail at {', or at '.join(sizes)}." if sizes else "")
    )


def _properness(counts: dict[str, int]) -> str:
    words = f"Proper: {counts.get('checked', 0):,} hypotheses were held against the class"
    if undecided := counts.get("undecided"):
        return f"{words}. For {undecided:,} more that was too hard to settle."
    return f"{words}, each on a few hundred points at most."


def _data(data: DataReport, guarantee: Guarantee) -> str:
    optimum = _number(data.optimum)
    if not data.is_exact:
        optimum = f"from {_number(data.lower)} to {optimum}, as the oracle ran out of time"
    words = f"On {data.file}, OPT is {optimum}."
    if data.error is not None and data.excess is not None:
        most = "" if data.is_exact else f" to {_number(data.error - data.lower)}"
        words += (
            f" The learner's error is {_number(data.error)} in the median run, "
            f"so its distance from the optimum is {_number(data.excess)}{most}."
        )
    if not data.is_claimed:
        scope = "its noise model" if guarantee.noise else "OPT = 0"
        words += f" The claim speaks only of {scope}, so this does not count against it."
    return words


def _finding(finding: Finding) -> str:
    runs = "1 run" if finding.runs == 1 else f"{finding.runs} runs"
    lines = [wrap(f"Finding: {finding.kind} in {finding.stage}, in {runs}: {finding.message}")]
    if finding.where:
        lines.append(wrap(f"  Where: {finding.where}"))
    g = finding.scenario and finding.scenario.guarantee
    if finding.scenario and g and g.model != "pac":
        target = g.audited.describe(finding.scenario.witness, ())
        steps = f", and a sequence of {sum(finding.sample.values())}" if finding.sample else ""
        lines.append(wrap(f"  Input: seed {finding.seed}, the target {target}{steps}"))
    elif finding.sample and g:
        counts = list(finding.sample.items())
        shown = [f"{count} of ({g.space.describe(x)}, {y:+})" for (x, y), count in counts[:6]]
        if len(counts) > 6:
            shown.append(f"and {len(counts) - 6} more kinds")
        lines.append(wrap(f"  Input: seed {finding.seed}, and a sample with {', '.join(shown)}"))
    if finding.output:
        lines.append("  It printed:")
        lines += (f"    {printable(line)[:200]}" for line in finding.output.splitlines()[-8:])
    return "\n".join(lines)


def _marked(answer: int, y: int) -> str:
    return f"{answer:+}" if answer == y else f"{answer:+} wrong"


def _number(value: Fraction) -> str:
    return str(value) if value.denominator <= 20 else f"{value} (about {float(value):.4f})"


def wrap(words: str) -> str:
    margin = "    " if words.startswith(" ") else "  "
    return fill(
        printable(words),
        96,
        subsequent_indent=margin,
        break_long_words=False,
        break_on_hyphens=False,
    )
