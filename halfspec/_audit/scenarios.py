"""What an audit hands back, and the file that it is saved as."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import gcd, lcm
from textwrap import indent
from typing import Any, ClassVar, Literal, TypeAlias

from halfspec._audit.classes.base import blaming
from halfspec._audit.guarantee import Guarantee, tallies
from halfspec._audit.terms import Example, Json, Member, Point, Weights, as_text, field_of, marked
from halfspec._core.codec import to_json
from halfspec._core.output import write_whole
from halfspec._core.stored import StoredFormat
from halfspec._core.text import table
from halfspec._read.source import PathLike
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import mistakes

STORED = StoredFormat(
    "halfspec-counterexample", "a saved counterexample", dict.fromkeys((1, 2, 3, 4), Json)
)
MOST_ROWS = 20
"""Of a table in a terminal."""
_MOST_TOTAL, _LONGEST_UNIT = 2**62, 10**5000
_TOO_FINE = "the masses' common denominator is past the limit of 2^62"
_LABEL: Any = Literal[1, -1]

Rows: TypeAlias = list[Sequence[object]]
Spot: TypeAlias = tuple[Point, int, float, bool]
"""For a picture: a point, its label, its mass, and whether the learner gave the other label."""


@dataclass(frozen=True)
class Saved(ABC):
    """A witness in the audited class, with an input that `replay` can run again.

    Both are checked here, exactly, so no verdict rests on the search or on what a file says.
    """

    guarantee: Guarantee
    witness: Member
    figures: ClassVar[Sequence[str]] = ()
    """The attributes that go into its JSON as they are."""

    def __post_init__(self) -> None:
        if self.witness not in self.guarantee.audited:
            raise ValueError(f"the witness is not a member of {self.guarantee.audited}")

    @abstractmethod
    def input_json(self) -> Json: ...

    @property
    def script(self) -> str | None:
        """Python that shows the fault without halfspec, if there is any."""
        return self.guarantee.script(self, runs=40)

    def input_in_words(self, sample: Mapping[Example, int]) -> str:
        """For a finding that this sample of it caused."""
        steps = f", and a sequence of {sum(sample.values())}" if sample else ""
        return f"the target {self.guarantee.audited.describe(self.witness, ())}{steps}"

    def to_json(self) -> Json:
        # A class of the user's may dump NumPy's numbers, or fractions.
        with blaming(type(self.guarantee.audited)):
            witness = json.dumps(self.guarantee.audited.dump(self.witness), default=to_json)
        return {
            "format": STORED.name,
            "version": STORED.newest,
            **self.guarantee.to_json(),
            **self.input_json(),
            "witness": json.loads(witness),
            **{name: to_json(getattr(self, name)) for name in self.figures},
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


def load_examples(g: Guarantee, fields: Json, name: str) -> list[Example]:
    examples: list[Example] = []
    for number, row in enumerate(field_of(fields, name, list[Json]), 1):
        try:
            examples.append((g.space.load(row), field_of(row, "y", _LABEL)))
        except ValueError as error:
            raise ValueError(f"example {number}: {error}") from error
    if not examples:
        raise ValueError(f'"{name}" is empty')
    return examples


def whole_weights(masses: Mapping[Example, Rational]) -> dict[Example, int]:
    unit = 1
    for denominator in {mass.denominator for mass in masses.values()}:
        if (unit := lcm(unit, denominator)) > _LONGEST_UNIT:
            raise ValueError(_TOO_FINE)
    weights = {example: int(mass * unit) for example, mass in masses.items() if mass}
    common = gcd(*weights.values())
    if sum(weights.values()) > _MOST_TOTAL * common:
        raise ValueError(_TOO_FINE)
    return {example: weight // common for example, weight in weights.items()}


class Refuting(Saved):
    """A counterexample to any kind of claim."""

    is_certain: ClassVar[bool] = False

    @property
    @abstractmethod
    def shows(self) -> str:
        """What it shows."""

    def headline(self, alpha: Fraction) -> str:
        surely = f"A sound learner is refuted with probability at most {float(alpha):g}."
        return f"{self.shows}." if self.is_certain else f"{self.shows}. {surely}"

    @property
    @abstractmethod
    def evidence(self) -> str:
        """The same in a few words."""

    @abstractmethod
    def parts(self, most_rows: int) -> list[str | Rows]:
        """Its tables and paragraphs, from which it can be checked by hand."""

    def spots(self) -> Iterator[Spot]:
        return iter(())

    def __str__(self) -> str:
        parts = self.parts(MOST_ROWS)
        return "\n\n".join(p if isinstance(p, str) else indent(table(p), "  ") for p in parts)


@dataclass(frozen=True)
class Scenario(Saved):
    """A distribution that the guarantee speaks of, and a witness that bounds OPT on it."""

    distribution: Mapping[Example, Fraction]
    figures: ClassVar[Sequence[str]] = ("witness_error",)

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

    @classmethod
    def of(cls, guarantee: Guarantee, weights: Weights, witness: Member) -> "Scenario":
        space = guarantee.space
        exact = {(space.exact(x), y): weight for (x, y), weight in weights.items()}
        return cls(guarantee, witness, space.distribution(exact))

    @classmethod
    def load(cls, guarantee: Guarantee, fields: Json, witness: Member) -> "Scenario":
        examples = load_examples(guarantee, fields, "distribution")
        masses: dict[Example, Rational] = dict.fromkeys(examples, 0)
        for example, row in zip(examples, fields["distribution"], strict=True):
            if (mass := field_of(row, "p", Fraction)) < 0:
                raise ValueError(f"the mass of {as_text(example[0])} must be at least 0")
            masses[example] += mass
        weights = whole_weights(masses)
        if (total := sum(masses.values())) != 1:
            raise ValueError(f"the masses add up to {total}, not 1")
        return cls.of(guarantee, weights, witness)

    def error_of(self, h: Member) -> Fraction:
        return Fraction(mistakes(h, self.distribution))

    @property
    def witness_error(self) -> Fraction:
        return self.error_of(self.witness)

    def input_json(self) -> Json:
        rows = zip(self.examples_json(self.distribution), self.distribution.values(), strict=True)
        return {"distribution": [{**example, "p": to_json(mass)} for example, mass in rows]}

    def input_in_words(self, sample: Mapping[Example, int]) -> str:
        describe, first = self.guarantee.space.describe, islice(sample.items(), 6)
        shown = [f"{count} of ({describe(x)}, {y:+})" for (x, y), count in first]
        if more := len(sample) - len(shown):
            shown.append(f"and {more} more kinds")
        return f"and a sample with {', '.join(shown)}"


@dataclass(frozen=True)
class Answered(Scenario, Refuting):
    """A distribution that refutes a claim, with the labels that the learner gave."""

    runs: int
    answers: dict[Point, int]
    """In the last run."""

    @property
    def error(self) -> Fraction:
        return self.error_of(self.answers.__getitem__)

    def to_json(self) -> Json:
        return {**super().to_json(), "answers": [self.answers[x] for x, _ in self.distribution]}

    def spots(self) -> Iterator[Spot]:
        """Each point has its commoner label."""
        for x, answer in self.answers.items():
            plus, minus = (float(self.distribution.get((x, y), 0)) for y in (1, -1))
            y = self.witness(x) if plus == minus else 1 if plus > minus else -1
            yield x, y, plus + minus, answer != y

    def side_by_side(self, rival: Member, most_rows: int) -> Rows:
        """The distribution, with the labels of the learner and of its rival."""
        both = (self.answers.__getitem__, rival)
        rows: Rows = [("x", "y", "mass", *self.guarantee.sides)]
        for (x, y), mass in islice(self.distribution.items(), most_rows):
            answers = (marked(h(x), y) for h in both)
            rows.append((self.guarantee.space.describe(x), f"{y:+}", mass, *answers))
        if (more := len(self.distribution) - most_rows) > 0:
            rows.append((f"{more:,} more", "", "", "", ""))
        return [*rows, ("error", "", "", *map(self.error_of, both))]
