"""The user's own file, as a distribution with the oracle's witness."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import repeat
from statistics import median_low
from typing import Any

from halfspec._audit.classes.base import AuditClass
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.models.base import Record
from halfspec._audit.models.pac.case import Case, whole_weights
from halfspec._audit.recorder import Recorder
from halfspec._audit.scenarios import Scenario
from halfspec._audit.terms import as_text
from halfspec._core.codec import to_json
from halfspec._read import given
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec._read.source import InputError

FAMILY = "your data"
ORACLE_SECONDS = 30
_RUNS = 5


@dataclass(frozen=True)
class Data:
    name: str
    content: Dataset | Games
    kind: type[AuditClass]
    """The class that audits it."""
    needs: dict[str, int]
    """The least n and k."""

    @classmethod
    def read(cls, data: object, kind: type[AuditClass], **reading: Any) -> "Data":
        if kind.reads is None:
            raise ValueError(f"--class {kind.name} takes no --data")
        content = given.load(data, kind.reads, **reading)
        name = str(data) if given.is_path(data) else "your data"
        return cls(name, content, *kind.for_data(content))

    def weights(self, g: Guarantee) -> dict[Any, int]:
        """It refuses data that the claim does not speak of."""
        if g.model != "pac":
            raise ValueError("--data is a distribution, so it takes no --uniform or --mistakes")
        for name, needed in self.needs.items():
            if needed > getattr(g, name):
                raise InputError(
                    f"{self.name}: it needs {name} = {needed}, and {name} is {getattr(g, name)}"
                )
        if not (weights := whole_weights(g.space.examples_of(self.content))):
            raise InputError(f"{self.name}: every count is 0, or no game has a winner")
        for x, _ in weights:
            if x not in g.space:
                raise InputError(
                    f"{self.name}: {as_text(x):.200} is outside the domain of {g.audited}"
                )
        return weights

    def measure(
        self, recorder: Recorder[Case], seconds: float
    ) -> tuple["DataReport", list[Record[Case]]]:
        """How the learner does on it, and its record if that speaks against the claim."""
        g = recorder.model.guarantee
        weights = self.weights(g)
        best, lower = g.audited.optimum(weights, seconds)
        case = Case(g, FAMILY, weights, best, is_solved=True)
        is_claimed = _is_claimed(case)
        if not is_claimed:
            # A finding's input must be a scenario of its own claim.
            case = replace(case, guarantee=replace(g, realizable=False, noise=None, bound="opt"))
        runs = list(recorder.run(repeat(case, _RUNS), thorough=[0]))
        errors = [case.error(run.outcome.evidence) for run in runs if run.outcome.is_finished]
        median = median_low(errors) if errors else None
        report = DataReport(self.name, median, case.witness_error, lower / case.total, is_claimed)
        if not is_claimed:
            return report, []
        record = recorder.model.observe(runs[0])
        for run in runs[1:]:
            record.add(run)
        return report, [record] if record.failures else []


def _is_claimed(case: Case) -> bool:
    g = case.guarantee
    try:
        return not (g.realizable or g.noise) or bool(Scenario.of(g, case.weights, case.witness))
    except ValueError:
        return False


@dataclass(frozen=True)
class DataReport:
    """How far the learner is from the optimum on the user's file."""

    file: str
    error: Fraction | None
    """The median of a few runs. None if they all broke down."""
    optimum: Fraction
    """The error of the best member that the oracle found."""
    lower: Fraction
    """A proved lower bound on OPT. It equals `optimum` unless the oracle ran out of time."""
    is_claimed: bool = True
    """Whether the claim speaks of this distribution."""

    @property
    def is_exact(self) -> bool:
        return self.lower == self.optimum

    @property
    def excess(self) -> Fraction | None:
        """The distance from the optimum, or a lower bound on it if that is not exact."""
        return None if self.error is None else self.error - self.optimum

    def to_json(self) -> dict[str, Any]:
        return {**to_json(self), "excess": to_json(self.excess), "exact": self.is_exact}
