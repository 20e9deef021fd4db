"""What a learner did wrong apart from its guarantee, each with an input that causes it."""

from dataclasses import dataclass
from typing import Any

from halfspec._audit.scenarios import Saved
from halfspec._audit.terms import Example
from halfspec._run.faults import Fault


@dataclass(frozen=True)
class Finding:
    kind: str
    stage: str
    message: str
    where: str
    output: str
    runs: int
    """How many runs showed it."""
    sample: dict[Example, int] | None = None
    """How often each example occurs in a sample that causes it. None if it came before any fit."""
    seed: int | None = None
    scenario: Saved | None = None
    """Where the sample came from."""

    @classmethod
    def of(
        cls,
        fault: Fault,
        runs: int = 1,
        seed: int | None = None,
        sample: dict[Example, int] | None = None,
        scenario: Saved | None = None,
    ) -> "Finding":
        described = (fault.kind, fault.stage, fault.message, fault.where, fault.output)
        return cls(*described, runs, sample, seed if scenario else None, scenario)

    @classmethod
    def without_input(cls, fault: Fault) -> "Finding":
        """For a fault that came before any fit."""
        return cls.of(fault)

    def to_json(self) -> dict[str, Any]:
        names = ("kind", "stage", "message", "where", "output", "runs")
        fields = {name: getattr(self, name) for name in names}
        if self.scenario is None:
            return {**fields, "input": None}
        sample = self.sample or {}
        examples = zip(self.scenario.examples_json(sample), sample.values(), strict=True)
        given = {
            "n": self.scenario.guarantee.n,
            "seed": self.seed,
            "sample": [{**example, "count": count} for example, count in examples] or None,
            **self.scenario.input_json(),
            "witness": self.scenario.to_json()["witness"],
        }
        return {**fields, "input": given}
