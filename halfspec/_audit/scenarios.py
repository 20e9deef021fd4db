"""What an audit hands back, and the file that it is saved as."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import lcm
from textwrap import indent
from typing import Literal, TypeAlias

from msgspec import Struct

from halfspec._audit.classes.base import blaming
from halfspec._audit.guarantee import Guarantee, tallies
from halfspec._audit.terms import Example, Json, Member, Point, Weights, as_text, field_of, marked
from halfspec._core.codec import to_json
from halfspec._core.output import write_whole
from halfspec._core.stored import StoredFormat, from_json
from halfspec._core.text import table
from halfspec._read.source import PathLike
from halfspec.spec.distributions import mistakes

STORED = StoredFormat(
    "halfspec-counterexample", "a saved counterexample", dict.fromkeys((1, 2, 3, 4), Json)
)
MOST_ROWS = 20
"""Of a table in a terminal."""
MOST_TOTAL = 2**62

Rows: TypeAlias = list[Sequence[object]]
Spot: TypeAlias = tuple[Point, int, float, bool]
"""For a picture: a point, its label, its mass, and whether the learner gave the other label."""


class _StoredLabel(Struct):
    y: Literal[1, -1]


class _StoredMass(Struct):
    p: Fraction


@dataclass(frozen=True)
class Saved(ABC):
    """A witness in the audited class, with an input that `replay` can run again.

    Both are checked here, exactly, so no verdict rests on the search or on what a file says.
    """

    guarantee: Guarantee
    witness: Member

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
            examples.append((g.space.load(row), from_json(row, _StoredLabel).y))
        except ValueError as error:
            raise ValueError(f"example {number}: {error}") from error
    if not examples:
        raise ValueError(f'"{name}" is empty')
    return examples


class Refuting(Saved):
    """A counterexample to any kind of claim."""

    @abstractmethod
    def headline(self, alpha: Fraction) -> str:
        """What it shows, and how surely."""

    @property
    @abstractmethod
    def evidence(self) -> str:
        """The same in a few words."""

    @abstractmethod
    def parts(self, most_rows: int) -> list[str | Rows]:
        """Its tables and paragraphs, from which it can be checked by hand."""

    def spots(self) -> list[Spot]:
        return []

    def __str__(self) -> str:
        parts = self.parts(MOST_ROWS)
        return "\n\n".join(p if isinstance(p, str) else indent(table(p), "  ") for p in parts)


def surely(alpha: Fraction) -> str:
    return f"A sound learner is refuted with probability at most {float(alpha):g}."


@dataclass(frozen=True)
class Scenario(Saved):
    """A distribution that the guarantee speaks of, and a witness that bounds OPT on it."""

    distribution: Mapping[Example, Fraction]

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
        stored = field_of(fields, "distribution", list[_StoredMass])
        masses, unit = dict.fromkeys(examples, Fraction(0)), 1
        for number, (example, row) in enumerate(zip(examples, stored, strict=True), 1):
            if row.p < 0:
                raise ValueError(f'example {number}: "p" must be at least 0')
            masses[example] += row.p
            if (unit := lcm(unit, row.p.denominator)) > MOST_TOTAL:
                raise ValueError("the masses' common denominator is past the limit of 2^62")
        if (total := sum(masses.values())) != 1:
            raise ValueError(f"the masses add up to {total}, not 1")
        weights = {example: int(mass * unit) for example, mass in masses.items() if mass}
        return cls.of(guarantee, weights, witness)

    def error_of(self, h: Member) -> Fraction:
        return Fraction(mistakes(h, self.distribution))

    @property
    def witness_error(self) -> Fraction:
        return self.error_of(self.witness)

    def input_json(self) -> Json:
        rows = zip(self.examples_json(self.distribution), self.distribution.values(), strict=True)
        return {"distribution": [{**example, "p": to_json(mass)} for example, mass in rows]}

    def to_json(self) -> Json:
        return {**super().to_json(), "witness_error": to_json(self.witness_error)}

    def input_in_words(self, sample: Mapping[Example, int]) -> str:
        describe, first = self.guarantee.space.describe, islice(sample.items(), 6)
        shown = [f"{count} of ({describe(x)}, {y:+})" for (x, y), count in first]
        if more := len(sample) - len(shown):
            shown.append(f"and {more} more kinds")
        return f"and a sample with {', '.join(shown)}"

    def side_by_side(self, columns: Mapping[str, Member], most_rows: int) -> Rows:
        """The distribution, with the labels that each of these gives."""
        rows: Rows = [("x", "y", "mass", *columns)]
        for (x, y), mass in islice(self.distribution.items(), most_rows):
            answers = (marked(h(x), y) for h in columns.values())
            rows.append((self.guarantee.space.describe(x), f"{y:+}", mass, *answers))
        if (more := len(self.distribution) - most_rows) > 0:
            rows.append((f"{more:,} more", "", "", *("" for _ in columns)))
        return [*rows, ("error", "", "", *map(self.error_of, columns.values()))]

    def spots_of(self, answers: Mapping[Point, int]) -> Iterator[Spot]:
        """Each point has its commoner label."""
        for x, answer in answers.items():
            plus, minus = (float(self.distribution.get((x, y), 0)) for y in (1, -1))
            y = self.witness(x) if plus == minus else 1 if plus > minus else -1
            yield x, y, plus + minus, answer != y
