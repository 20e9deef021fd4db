"""What the uniform and online audits hand back. spec checks each, as it does a distribution."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec._audit.counterexample import Saved
from halfspec._core.codec import to_json
from halfspec.spec.concepts import Concept
from halfspec.spec.distributions import Example
from halfspec.spec.vectors import Label, cube

_MOST_N_TO_LIST = 10


def _examples(examples: tuple[Example, ...]) -> list[dict[str, Any]]:
    return [{"x": list(x), "y": y} for x, y in examples]


@dataclass(frozen=True)
class UniformScenario(Saved):
    """A target, under the uniform distribution."""

    witness: Concept

    def input_json(self) -> dict[str, Any]:
        n, mass = self.guarantee.n, to_json(Fraction(1, 2**self.guarantee.n))
        listed = ({"x": list(x), "y": self.witness(x), "p": mass} for x in cube(n))
        return {"distribution": list(listed) if n <= _MOST_N_TO_LIST else None}


@dataclass(frozen=True)
class UniformCounterexample(UniformScenario):
    """A target on which the learner fails more often than δ allows."""

    runs: int
    failures: int
    error: Fraction
    """In the last run that failed."""
    tested: int | None
    """The random points that `error` is over, or None if it is over the whole cube."""
    missed: tuple[Example, ...]
    """A few of the examples that the learner then got wrong."""

    def to_json(self) -> dict[str, Any]:
        counts = {name: to_json(getattr(self, name)) for name in ("error", "tested", "runs")}
        evidence = {**counts, "failures": self.failures, "missed": _examples(self.missed)}
        return {**super().to_json(), **evidence}


@dataclass(frozen=True)
class SequenceScenario(Saved):
    """Examples in order, which the witness labels."""

    witness: Concept
    sequence: tuple[Example, ...]
    seed: int
    """The learner's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for x, y in self.sequence:
            self._check_point(x)
            if self.witness(x) != y:
                raise ValueError(f"the witness does not give {list(x)} the label {y:+}")

    def input_json(self) -> dict[str, Any]:
        return {"sequence": _examples(self.sequence), "seed": self.seed}


@dataclass(frozen=True)
class SequenceCounterexample(SequenceScenario):
    """A sequence on which the learner made more mistakes than it may."""

    answers: tuple[Label | None, ...]
    """Its prediction before each label. The first is None if it had no hypothesis yet."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.guarantee.mistakes is None or self.mistakes <= self.guarantee.mistakes:
            raise AssertionError("the answers are within the mistake bound")

    @property
    def mistakes(self) -> int:
        return sum(a == -y for a, (_, y) in zip(self.answers, self.sequence, strict=True))

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "answers": list(self.answers), "mistakes_made": self.mistakes}
