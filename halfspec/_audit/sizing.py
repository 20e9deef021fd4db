"""A claim about samples, and their size: the one given, the learner's own, or a default."""

from dataclasses import dataclass, replace
from math import ceil, log
from typing import TYPE_CHECKING, Any, Self

from halfspec._audit.guarantee import Guarantee, SizeOrigin
from halfspec._audit.options import AuditOptions
from halfspec._audit.terms import REPLAYED, wrap
from halfspec._core.naming import OptionError, named
from halfspec._learners.adapter import stated_size
from halfspec._run.faults import TargetError
from halfspec.spec.bounds import table_sample_size

if TYPE_CHECKING:
    from halfspec._audit.result import GuaranteeReport
    from halfspec._audit.session import Session

MOST_DEFAULT_SAMPLES = 10**6
"""A sample size that nobody typed must not start a run of many hours."""
_MULTIPLE = 8
"""Of (VC + ln(1/δ))/ε². It is several times what ERM needs on the audit's distributions."""
_WHOSE = {"learner": "the learner's", "table": "the majority table's", "dimension": "the default"}
_ORIGINS = {
    "given": "",
    "learner": " (its own sample_size)",
    "table": " (the majority table's number, since it states none)",
    "dimension": f" ({_MULTIPLE}(VC + ln(1/delta))/epsilon^2, since it states none)",
}


@dataclass(frozen=True, kw_only=True)
class Sampled(Guarantee):
    """The learner gets independent examples."""

    samples: int = 0
    """0 until the learner has been asked."""
    samples_from: SizeOrigin = "learner"
    stated: int | None = None
    """The learner's own sample size, if it has one."""

    @classmethod
    def made(cls, options: AuditOptions, origin: SizeOrigin, **shared: Any) -> list[Guarantee]:
        if options.samples is None:
            return [cls(**shared)]
        return [cls(**shared, samples=options.samples, samples_from=origin)]

    def prepared(self, session: "Session") -> Self:
        asks = self.samples_from == "learner"
        g = replace(self, stated=session.runners[0].call(stated_size, self.setting, asks))
        if asks and g.stated is not None:
            g = g._unless_huge(g.stated, "learner")
        elif not g.samples:
            g = g._unless_huge(*g._default_size(session.has_data))
        elif asks:
            g = replace(g, samples_from="given")
        session.check_entries(g)
        return g

    @property
    def samples_in_words(self) -> str:
        if not self.samples:
            return "its sample size"
        words = f"{self.samples:,} examples{_ORIGINS[self.samples_from]}"
        if self.stated and self.samples < self.stated:
            return f"{words}, which is below the {self.stated:,} that it states"
        return words

    def statement(self, learner: str) -> str:
        """The PAC guarantee."""
        baseline = "OPT + " if self.factor == 1 else f"{self.factor} OPT + "
        if self.labelling.factor is None:
            baseline = f"{self.eta} + "
        elif self.has_target and not self.noise:
            baseline = ""
        claim = wrap(f"Claim: {learner} learns {self.audited} from {self.samples_in_words}.")
        promise = f"Pr[Err(h) > {baseline}{self.epsilon}] <= {self.delta}."
        return f"{claim}\n{self.within_scope(promise)}"

    def tried(self, report: "GuaranteeReport") -> str:
        if REPLAYED in report.families:
            failures = sum(done.failures for done in report.confirmations)
            return f"Tried: {report.runs:,} fresh runs on {REPLAYED}, and {failures} failed."
        words = f"Tried: {report.runs:,} runs on {report.distributions:,} {self.subject}s."
        if report.largest_excess is not None:
            words += f" The largest excess error was {float(report.largest_excess):.4f}."
        if broken := report.broken_runs - report.lost_runs:
            words += f" {broken:,} runs broke down, and count as no failure."
        if report.skipped:
            words += f" {report.skipped} {self.subject}s were left out, as too like ones that hung."
        return words

    def _default_size(self, has_data: bool) -> tuple[int, SizeOrigin]:
        if self.audited.defaults_to_table:
            samples = table_sample_size(int(self.space.size), self.epsilon, self.delta)
            if samples <= MOST_DEFAULT_SAMPLES or not has_data:
                return samples, "table"
        complexity = self.audited.dimension + log(1 / self.delta)
        return ceil(_MULTIPLE * complexity / float(self.epsilon) ** 2), "dimension"

    def _unless_huge(self, samples: int, origin: SizeOrigin) -> Self:
        if samples > MOST_DEFAULT_SAMPLES:
            amount = f"{samples:,}" if samples < 10**15 else "over 10^15"
            error = TargetError if origin == "learner" else OptionError
            raise error(
                f"at n = {self.n}, {_WHOSE[origin]} sample size is {amount}, which is too large to "
                f"run by default (the limit is {MOST_DEFAULT_SAMPLES:,}): give {named('samples')}"
            )
        return replace(self, samples=samples, samples_from=origin)
