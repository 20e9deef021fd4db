"""What an audit hands back, and the file that it is saved as."""

import json
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from halfspec._audit.case import Case, Witness
from halfspec._audit.cube.notation import concept_json
from halfspec._audit.guarantee import Guarantee
from halfspec._core.codec import to_json
from halfspec._formats.output import write_whole
from halfspec._formats.source import PathLike
from halfspec.spec.distributions import Distribution, err
from halfspec.spec.hypotheses import Ranking
from halfspec.spec.vectors import Label, Vector

FORMAT = "halfspec-counterexample"
VERSIONS = (1, 2)
"""The second has the classes over the cube. The others are still written in the first."""


@dataclass(frozen=True)
class Saved:
    """A witness in the audited class, with an input that `replay` can run again.

    spec checks both here, so no verdict rests on the search or on what a file says.
    """

    guarantee: Guarantee
    if TYPE_CHECKING:

        @property
        def witness(self) -> Witness: ...

    def __post_init__(self) -> None:
        if self.witness not in self.guarantee.members:
            raise ValueError(f"the witness is not a member of {self.guarantee.members}")

    def input_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        h = self.witness
        return {
            "format": FORMAT,
            "version": VERSIONS[self.guarantee.is_cube],
            **self.guarantee.to_json(),
            **self.input_json(),
            "witness": {"ranking": list(h.order)} if isinstance(h, Ranking) else concept_json(h),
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

    def _check_point(self, x: Vector) -> None:
        if not self.guarantee.members.has_point(x):
            raise ValueError(
                f"the point {list(x)} is outside the domain of {self.guarantee.members}"
            )


@dataclass(frozen=True)
class Scenario(Saved):
    """A distribution that the guarantee speaks of, and a witness that bounds OPT on it."""

    distribution: Distribution
    witness: Witness

    def __post_init__(self) -> None:
        for x, _ in self.distribution:
            self._check_point(x)
        super().__post_init__()
        if self.guarantee.realizable and self.witness_error:
            raise ValueError("the claim is for realizable distributions, but the witness errs")

    @classmethod
    def of(cls, case: Case) -> "Scenario":
        order = sorted(case.weights, key=lambda e: (len(e[0]), [(abs(i), -i) for i in e[0]], -e[1]))
        distribution = Distribution({example: case.weights[example] for example in order})
        return cls(case.guarantee, distribution, case.witness)

    @property
    def witness_error(self) -> Fraction:
        return err(self.witness, self.distribution)

    def input_json(self) -> dict[str, Any]:
        return {"distribution": to_json(self.distribution)}

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "witness_error": to_json(self.witness_error)}


@dataclass(frozen=True)
class Counterexample(Scenario):
    """A scenario on which the learner fails more often than δ allows."""

    runs: int
    failures: int
    answers: dict[Vector, Label]
    """The learner's, in the last run that failed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.error <= self.witness_error + self.guarantee.epsilon:
            raise AssertionError("spec finds that the answers are within epsilon of the witness")

    @property
    def error(self) -> Fraction:
        return err(self.answers.__getitem__, self.distribution)

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "answers": [self.answers[x] for x, _ in self.distribution],
            "error": to_json(self.error),
            "runs": self.runs,
            "failures": self.failures,
        }
