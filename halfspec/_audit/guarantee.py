"""What every kind of audited claim has. Each kind is a subclass, with its file in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil, log
from random import Random
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias, TypeVar

from halfspec._audit.classes.base import AuditClass
from halfspec._audit.options import AuditOptions
from halfspec._audit.spaces.base import Space
from halfspec._audit.terms import REPLAYED, Example, Json, Member, Point, Weights, read_number, wrap
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._learners.adapter import Adapter, Setting, stated_size
from halfspec._learners.opening import open_adapter
from halfspec._run.faults import TargetError
from halfspec.spec.bounds import table_sample_size

if TYPE_CHECKING:
    from halfspec._audit.lookup import LookupNote
    from halfspec._audit.model import Model
    from halfspec._audit.result import GuaranteeReport
    from halfspec._audit.scenarios import Saved
    from halfspec._audit.session import Session

SizeOrigin: TypeAlias = Literal["given", "learner", "table", "dimension"]

KINDS: dict[str, type["Guarantee"]] = {}
_Kind = TypeVar("_Kind", bound=type["Guarantee"])

MOST_MISTAKES = 10**6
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
_LEVELS = 4
"""The search's Massart rates are quarters of η, which keeps a counterexample readable."""


@dataclass(frozen=True)
class Agnostic:
    """The labels may be anything."""

    factor: Fraction = Fraction(1)
    """The multiple of OPT that is allowed."""


@dataclass(frozen=True)
class Realizable:
    """The labels are a member's, so OPT = 0."""

    factor: ClassVar[Fraction] = Fraction(1)


@dataclass(frozen=True)
class Noise:
    """The labels are a member's, each flipped with some probability."""

    kind: str
    """With "random", every rate is η. With "massart", each point has its own, of at most η."""
    eta: Fraction
    factor: Fraction | None
    """The multiple of OPT that is allowed. With None, η is allowed in its place."""

    @classmethod
    def read(cls, text: object, factor: Fraction | None) -> "Noise":
        name = named("noise")
        kind, colon, rate = (part.strip() for part in str(text).lower().partition(":"))
        if kind not in ("random", "massart") or not colon:
            raise OptionError(f"{name} must be random:ETA or massart:ETA, not {brief(text)}")
        eta = read_number(f"the rate in {name}", rate)
        if not 0 <= eta < Fraction(1, 2) or eta.denominator > 10**6:
            allowed = "at least 0 and below 1/2, with up to 6 decimals"
            raise OptionError(f"the rate in {name} must be {allowed}, not {rate}")
        return cls(kind, eta, factor)

    def __str__(self) -> str:
        return f"{self.kind}:{self.eta}"

    def allows(self, rate: Fraction) -> bool:
        return rate == self.eta if self.kind == "random" else rate <= self.eta

    def nearest(self, weights: Weights, h: Member) -> dict[Example, int]:
        """The same marginal, with h's labels flipped at the nearest rates that the model allows."""
        noisy, whole = {}, self.eta.denominator * _LEVELS
        for x, (y, right, wrong) in tallies(weights, h).items():
            mass, level = right + wrong, _LEVELS
            if self.kind == "massart" and self.eta:
                level = min(_LEVELS, round(_LEVELS * wrong / mass / float(self.eta)))
            flipped = self.eta.numerator * level
            noisy[x, y], noisy[x, -y] = mass * (whole - flipped), mass * flipped
        return {example: weight for example, weight in noisy.items() if weight}


def tallies(weights: Mapping[Example, Any], h: Member) -> dict[Point, tuple[int, Any, Any]]:
    """For each point: h's label, the weight that it has, and the weight of the other label."""
    labels = {x: h(x) for x in dict.fromkeys(x for x, _ in weights)}
    return {x: (y, weights.get((x, y), 0), weights.get((x, -y), 0)) for x, y in labels.items()}


def relabelled(weights: Mapping[Example, Any], h: Member) -> dict[Example, Any]:
    """The same marginal, with h's labels."""
    return {(x, y): right + wrong for x, (y, right, wrong) in tallies(weights, h).items()}


class RuledOut(Exception):
    """The learner cannot be given what the claim is about. The message says why."""


def claim_kind(kind: _Kind) -> _Kind:
    KINDS[kind.model] = kind
    return kind


@dataclass(frozen=True, kw_only=True)
class Guarantee(ABC):
    """A claim about a learner, for one class at one size. Most are about independent examples."""

    model: ClassVar[str]
    """The kind's name in a report and in a saved file."""
    keyword: ClassVar[str] = ""
    """The option that asks for this kind."""
    own_fields: ClassVar[Sequence[str]] = ()
    """Those that it adds to the JSON. The first has the value of its option."""
    refuses: ClassVar[Sequence[str]] = ()
    """The options that it has no use for."""
    subject: ClassVar[str] = "distribution"
    """What its adversary chooses."""
    scope: ClassVar[str] = "every distribution"
    is_realizable: ClassVar[bool] = False
    """Whether it speaks only of a member's own labels."""
    uses_optimum: ClassVar[bool] = True
    """Whether a better witness makes it stricter."""
    is_terse: ClassVar[bool] = False
    """Whether its row says enough of a pass, among several claims."""
    opener: ClassVar[Callable[..., Adapter]] = staticmethod(open_adapter)

    audited: AuditClass = field(compare=False, repr=False)
    n: int
    epsilon: Fraction
    delta: Fraction
    labelling: Agnostic | Realizable | Noise
    proper: bool
    """Whether each hypothesis is claimed to be in the class too."""
    erm: bool
    """Whether no member is claimed to have a lower training error, too."""
    samples: int
    """0 until the learner has been asked."""
    samples_from: SizeOrigin
    stated: int | None = None
    """The learner's own sample size, if it has one."""

    @classmethod
    def made(cls, options: AuditOptions, **shared: Any) -> list["Guarantee"]:
        """Those that the options ask for. `shared` has the fields that every kind has."""
        return [cls(**shared)]

    @abstractmethod
    def open_model(self, rng: Random, effort: float) -> "Model[Any]": ...

    @abstractmethod
    def load(self, fields: Json, witness: Member) -> "Saved":
        """The input in a saved file. Nothing in the fields can be trusted."""

    @abstractmethod
    def statement(self, learner: str) -> str:
        """The claim in words."""

    def prepared(self, session: "Session") -> Self:
        """With what only the learner can say. It may raise a `Fault`, or `RuledOut`."""
        asks = self.samples_from == "learner"
        g = replace(self, stated=session.runners[0].call(stated_size, self.setting, asks))
        if asks and g.stated is not None:
            g = g._unless_huge(g.stated, "learner")
        elif not g.samples:
            g = g._unless_huge(*g._default_size(session.data is not None))
        elif asks:
            g = replace(g, samples_from="given")
        session.check_entries(g)
        return g

    def tried(self, report: "GuaranteeReport") -> str:
        """What an audit did that found no counterexample, in words."""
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

    def remarks(self, report: "GuaranteeReport") -> list[str]:
        """More paragraphs for the report, whatever its verdict."""
        return []

    def lookup_note(self) -> "LookupNote | None":
        """None unless a lookup table would pass."""
        return None

    def script(self, saved: "Saved", runs: int) -> str | None:
        """Python that shows without halfspec what so many runs showed, if the kind has any."""
        return None

    def summary(self, report: "GuaranteeReport") -> dict[str, object]:
        """The audit's row in a table of several."""
        return {"n": self.n, "epsilon": self.epsilon, "samples": self.samples or "?"}

    @property
    def sides(self) -> tuple[str, str]:
        """Who is judged, and whose errors it is held to."""
        return "learner", "witness"

    @property
    def title(self) -> str:
        """It tells the claim from the others of one audit."""
        return f"n = {self.n}, epsilon = {self.epsilon}"

    @property
    def space(self) -> Space:
        return self.audited.space

    @property
    def setting(self) -> Setting:
        """What goes to a worker, which needs no class."""
        sizes = {name: getattr(self.audited, name) for name in ("size", "term_length", "margin")}
        return Setting(self.audited.name, self.n, self.space.k, self.epsilon, self.delta, **sizes)

    @property
    def realizable(self) -> bool:
        return isinstance(self.labelling, Realizable)

    @property
    def noise(self) -> Noise | None:
        return self.labelling if isinstance(self.labelling, Noise) else None

    @property
    def eta(self) -> Fraction:
        return self.noise.eta if self.noise else Fraction(0)

    @property
    def factor(self) -> Fraction:
        return self.labelling.factor or Fraction(1)

    @property
    def is_loose(self) -> bool:
        """Whether it allows more than OPT + ε."""
        return self.labelling.factor != 1

    def baseline(self, optimum: Fraction) -> Fraction:
        """The error that is allowed before ε is added, given an upper bound on OPT."""
        return self.eta if self.labelling.factor is None else self.factor * optimum

    @property
    def tolerance(self) -> Fraction:
        """The mass on which a learner may differ from the target, at the full rate of noise."""
        return (self.baseline(self.eta) + self.epsilon - self.eta) / (1 - 2 * self.eta)

    def can_fail_at(self, bayes_error: Fraction) -> bool:
        """Whether any answers could break the claim, where no function errs less than this."""
        return 1 - bayes_error > self.baseline(bayes_error) + self.epsilon

    @property
    def samples_in_words(self) -> str:
        if not self.samples:
            return "its sample size"
        words = f"{self.samples:,} examples{_ORIGINS[self.samples_from]}"
        if self.stated and self.samples < self.stated:
            return f"{words}, which is below the {self.stated:,} that it states"
        return words

    def in_words(self, claim: str, promise: str) -> str:
        """The claim, then where it holds, and then its promise."""
        if noise := self.noise:
            rate = noise.eta if noise.kind == "random" else f"at most {noise.eta}, each point's own"
            scope = (
                f"  For every target, on {self.scope}, with each label flipped with probability "
                f"{rate} ({noise.kind} noise), and with errors counted on those labels,"
            )
            return f"{wrap(claim)}\n{wrap(scope)}\n    {promise}"
        scope = f"  On {self.scope}{' with OPT = 0' if self.realizable else ''}"
        if self.has_target:
            scope = f"  For every target, on {self.scope}"
        return wrap(claim) + "\n" + wrap(f"{scope}, {promise}")

    @property
    def has_target(self) -> bool:
        """Whether it is stated for the labels of a member, with no word of OPT."""
        return self.audited.is_realizable

    def to_json(self) -> Json:
        """Every kind has the same fields, and fills in those that are its own."""
        return {
            "class": self.audited.name,
            "n": self.n,
            "k": self.space.k,
            "samples": self.samples or None,
            "samples_from": self.samples_from,
            "epsilon": to_json(self.epsilon),
            "delta": to_json(self.delta),
            "realizable": self.realizable,
            "model": self.model,
            **self.setting.sizes,
            "margin": to_json(self.audited.margin),
            "noise": self.noise and str(self.noise),
            "factor": to_json(self.factor),
            "bound": "eta" if self.labelling.factor is None else "opt",
            **{name: None for kind in KINDS.values() for name in kind.own_fields},
            **{name: to_json(getattr(self, name)) for name in self.own_fields},
        }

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
