"""What an audit hands back, and the file that it is saved as."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.noise import tallies
from halfspec._audit.terms import Example, Json, Member, Point, Weights, as_text
from halfspec._core.codec import to_json
from halfspec._core.output import write_whole
from halfspec._read.source import PathLike
from halfspec.spec.distributions import mistakes
from halfspec.spec.vectors import Label

FORMAT = "halfspec-counterexample"

_MOST_POINTS_TO_LIST = 1024


@dataclass(frozen=True)
class Saved:
    """A witness in the audited class, with an input that `replay` can run again.

    Both are checked here, exactly, so no verdict rests on the search or on what a file says.
    """

    guarantee: Guarantee

    if TYPE_CHECKING:

        @property
        def witness(self) -> Member: ...

    def __post_init__(self) -> None:
        if self.witness not in self.guarantee.audited:
            raise ValueError(f"the witness is not a member of {self.guarantee.audited}")

    def input_json(self) -> Json:
        raise NotImplementedError

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "version": self.guarantee.file_version,
            **self.guarantee.to_json(),
            **self.input_json(),
            "witness": self.guarantee.audited.dump(self.witness),
        }

    def save(self, path: PathLike) -> None:
        """Write a file for `replay`, with a field or an example on each line."""
        lines = []
        for name, value in self.to_json().items():
            text = json.dumps(value)
            if value and name in ("distribution", "sequence", "missed"):
                text = "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
            lines.append(f'  "{name}": {text}')
        write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")

    def examples_json(self, examples: Iterable[Example]) -> list[Json]:
        return [{**self.guarantee.space.dump(x), "y": y} for x, y in examples]

    def _check_points(self, examples: Iterable[Example]) -> None:
        audited = self.guarantee.audited
        for x, _ in examples:
            if x not in audited.space:
                raise ValueError(f"the point {as_text(x)} is outside the domain of {audited}")
            if not audited.covers(self.witness, x):
                raise ValueError(f"the point {as_text(x)} is within the witness's margin")


@dataclass(frozen=True)
class Scenario(Saved):
    """A distribution that the guarantee speaks of, and a witness that bounds OPT on it."""

    distribution: Mapping[Example, Fraction]
    witness: Member

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_points(self.distribution)
        if self.guarantee.realizable and self.witness_error:
            raise ValueError("the claim is for realizable distributions, but the witness errs")
        if noise := self.guarantee.noise:
            for x, (_, right, wrong) in tallies(self.distribution, self.witness).items():
                if not noise.allows(rate := Fraction(wrong, right + wrong)):
                    raise ValueError(
                        f"the witness's label at {as_text(x)} is flipped at the rate {rate}, "
                        f"which is outside the noise model {noise}"
                    )

    @staticmethod
    def of(guarantee: Guarantee, weights: Weights, witness: Member) -> "Scenario":
        space = guarantee.space
        exact = {(space.exact(x), y): weight for (x, y), weight in weights.items()}
        return Scenario(guarantee, space.distribution(exact), witness)

    @property
    def witness_error(self) -> Fraction:
        return Fraction(mistakes(self.witness, self.distribution))

    def input_json(self) -> Json:
        examples = zip(
            self.examples_json(self.distribution), self.distribution.values(), strict=True
        )
        return {"distribution": [{**example, "p": to_json(mass)} for example, mass in examples]}

    def to_json(self) -> Json:
        return {**super().to_json(), "witness_error": to_json(self.witness_error)}


@dataclass(frozen=True)
class Counterexample(Scenario):
    """A scenario on which the learner fails more often than δ allows."""

    runs: int
    failures: int
    answers: dict[Point, Label]
    """The learner's, in the last run that failed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.error <= self.allowed_error:
            raise AssertionError("spec finds that the answers are within the bound")

    @property
    def error(self) -> Fraction:
        return Fraction(mistakes(self.answers.__getitem__, self.distribution))

    @property
    def allowed_error(self) -> Fraction:
        """What the claim allows at most, since the witness's error is at least OPT."""
        return self.guarantee.baseline(self.witness_error) + self.guarantee.epsilon

    def to_json(self) -> Json:
        return {
            **super().to_json(),
            "answers": [self.answers[x] for x, _ in self.distribution],
            "error": to_json(self.error),
            "runs": self.runs,
            "failures": self.failures,
        }


@dataclass(frozen=True)
class UniformScenario(Saved):
    """A target, under the uniform distribution."""

    witness: Member

    def input_json(self) -> Json:
        """A small distribution is written out, for the reader."""
        g, h = self.guarantee, self.witness
        if g.space.size > _MOST_POINTS_TO_LIST:
            return {"distribution": None}
        weights = {(x, h(x)): 1 for x in g.space.points(Random(0), _MOST_POINTS_TO_LIST)}
        return Scenario.of(g, g.noise.nearest(weights, h) if g.noise else weights, h).input_json()


@dataclass(frozen=True)
class UniformCounterexample(UniformScenario):
    """A target on which the learner fails more often than δ allows."""

    runs: int
    failures: int
    error: Fraction
    """In the last run that failed."""
    tested: int | None
    """The random points that `error` is over, or None if it is over the whole domain."""
    missed: tuple[Example, ...]
    """A few of the examples that the learner then got wrong."""

    def to_json(self) -> Json:
        counts = {name: to_json(getattr(self, name)) for name in ("error", "tested", "runs")}
        evidence = {**counts, "failures": self.failures, "missed": self.examples_json(self.missed)}
        return {**super().to_json(), **evidence}


@dataclass(frozen=True)
class SequenceScenario(Saved):
    """Examples in order, which the witness labels."""

    witness: Member
    sequence: tuple[Example, ...]
    seed: int
    """The learner's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_points(self.sequence)
        for x, y in self.sequence:
            if self.witness(x) != y:
                raise ValueError(f"the witness does not give {as_text(x)} the label {y:+}")

    def input_json(self) -> Json:
        return {"sequence": self.examples_json(self.sequence), "seed": self.seed}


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

    def to_json(self) -> Json:
        return {**super().to_json(), "answers": list(self.answers), "mistakes_made": self.mistakes}


Refuting = Counterexample | UniformCounterexample | SequenceCounterexample
