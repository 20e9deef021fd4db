"""The user's own file, as a distribution with the oracle's witness."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import repeat
from random import Random
from statistics import median_low

from halfspec._audit.case import Case
from halfspec._audit.classes.base import AuditClass
from halfspec._audit.guarantee import Agnostic, Guarantee, relabelled
from halfspec._audit.model import Record
from halfspec._audit.recorder import Recorder
from halfspec._audit.scenarios import Scenario, whole_weights
from halfspec._audit.terms import Example, Json, Member, Turn, as_text, with_decimal
from halfspec._core.codec import to_json
from halfspec._read import given
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec._read.options import DataReading
from halfspec._read.source import InputError, counted

FAMILY = "your data"
_ORACLE_SECONDS = 30
_RUNS = 5


@dataclass(frozen=True)
class DataReport:
    """How the learner does on the user's file. Its errors are the medians of a few runs."""

    file: str
    error: Fraction | None
    """None if every run broke down."""
    optimum: Fraction | None = None
    """The error of the best member that the oracle found, if the claim is about OPT."""
    lower: Fraction | None = None
    """A proved lower bound on OPT. It equals `optimum` unless the oracle ran out of time."""
    reference_error: Fraction | None = None
    """Of what the learner is compared with, if the claim is not about OPT."""
    is_claimed: bool = True
    """Whether the claim speaks of this distribution."""

    @property
    def is_exact(self) -> bool:
        return self.lower == self.optimum

    @property
    def excess(self) -> Fraction | None:
        """The distance from the optimum, or a lower bound on it, or that from the reference."""
        baseline = self.reference_error if self.optimum is None else self.optimum
        return None if self.error is None or baseline is None else self.error - baseline

    def to_json(self) -> Json:
        return {**to_json(self), "excess": to_json(self.excess), "exact": self.is_exact}

    def in_words(self, g: Guarantee) -> str:
        words = f"On {self.file}, {self._errors_in_words(g)}"
        if self.is_claimed:
            return words
        scope = "its noise model" if g.noise else "OPT = 0"
        relabelled = "so its points were audited with the best member's labels instead"
        return f"{words} The claim speaks only of {scope}, {relabelled}."

    def _errors_in_words(self, g: Guarantee) -> str:
        if self.optimum is None or self.lower is None:
            if self.error is None or self.reference_error is None:
                return "no run could be compared."
            errors = zip((self.error, self.reference_error), g.sides, strict=True)
            both = " and ".join(f"{with_decimal(error)} ({side})" for error, side in errors)
            return f"the median errors are {both}."
        words = f"OPT is {with_decimal(self.optimum)}."
        if not self.is_exact:
            bounds = f"from {with_decimal(self.lower)} to {with_decimal(self.optimum)}"
            words = f"OPT is {bounds}, which the oracle could not narrow."
        if self.error is None:
            return words
        distances = dict.fromkeys((self.error - self.optimum, self.error - self.lower))
        return (
            f"{words} The learner's error is {with_decimal(self.error)} in the median run, "
            f"so its distance from the optimum is {' to '.join(map(with_decimal, distances))}."
        )


@dataclass(frozen=True)
class Data:
    """It is read once, and solved once for each size of the class."""

    name: str
    content: Dataset | Games
    kind: type[AuditClass]
    """The class that audits it."""
    needs: dict[str, int]
    """The least n and k."""
    _solved: dict[int, tuple[Member, Fraction]] = field(default_factory=dict)

    @classmethod
    def read(cls, data: object, kind: type[AuditClass], reading: DataReading) -> "Data":
        content = (given.games_from if kind.reads == "ranking" else given.sample_from)(
            data, reading
        )
        return cls(str(data) if given.is_path(data) else FAMILY, content, *kind.for_data(content))

    @property
    def reading(self) -> str:
        """How it was read, in words."""
        if isinstance(self.content, Games):
            notes = [f"games of {counted(len(self.content.players), 'player')}", self.content.note]
        else:
            notes = [*str(self.content).splitlines()]
        return f"Read from {self.name}: {'; '.join(filter(None, notes))}."

    def weights(self, g: Guarantee) -> dict[Example, int]:
        """It refuses data that lies outside the class's domain."""
        for name, needed in self.needs.items():
            if needed > (size := getattr(g.setting, name)):
                raise InputError(f"{self.name}: it needs {name} = {needed}, and {name} is {size}")
        if not (weights := whole_weights(g.space.examples_of(self.content))):
            raise InputError(f"{self.name}: every count is 0, or no game has a winner")
        for x, _ in weights:
            if x not in g.space:
                cause = f"{as_text(x):.200} is outside the domain of {g.audited}"
                raise InputError(f"{self.name}: {cause}")
        return weights

    def solve(self, guarantees: Sequence[Guarantee], time_limit: float | None) -> None:
        """Find the witnesses, in at most half of the time."""
        by_size = {g.n: g for g in guarantees if g.n not in self._solved}
        seconds = _ORACLE_SECONDS if time_limit is None else min(_ORACLE_SECONDS, time_limit / 2)
        for n, g in by_size.items():
            if g.uses_optimum or g.labelling != Agnostic() or g.audited.margin:
                self._solved[n] = g.audited.optimum(self.weights(g), seconds / len(by_size))
            else:
                self._solved[n] = g.audited.member(Turn(0, Random(0), 0.1)), Fraction(0)

    def measure(self, recorder: Recorder[Case]) -> tuple[DataReport, list[Record[Case]]]:
        """How the learner does on it, and its record if that speaks against the claim."""
        model, g = recorder.model, recorder.model.guarantee
        witness, lower = self._solved[g.n]
        case = Case(g, FAMILY, witness, self.weights(g), is_solved=True)
        is_claimed = _is_claimed(case)
        if not is_claimed:
            # A finding's input must be a scenario of its own claim.
            case = replace(case, guarantee=replace(g, labelling=Agnostic(g.factor)))
        runs = list(recorder.run(repeat(case, _RUNS), thorough=[0]))
        contests = [run.reading for run in runs if run.outcome.is_finished]
        error = _median([case.error(contest.answers) for contest in contests])
        report = DataReport(self.name, error, is_claimed=is_claimed)
        if g.uses_optimum:
            report = replace(report, optimum=case.witness_error, lower=lower / case.total)
        else:
            rivals = [case.error(contest.rival) for contest in contests]
            report = replace(report, reference_error=_median(rivals))
        if not is_claimed:
            # Its points still make a distribution of the claim's, with the witness's labels.
            masses = relabelled(case.weights, witness)
            runs = list(recorder.run(repeat(Case.of(g, FAMILY, masses, witness), _RUNS)))
        record = model.observe(runs[0])
        for run in runs[1:]:
            record.add(model.judge(record.subject, run.job, run.outcome))
        return report, [record] if record.failures else []


def _median(errors: list[Fraction]) -> Fraction | None:
    return median_low(errors) if errors else None


def _is_claimed(case: Case) -> bool:
    g = case.guarantee
    try:
        return not (g.realizable or g.noise) or bool(Scenario.of(g, case.weights, case.witness))
    except ValueError:
        return False
