"""The halfspace with the fewest mistakes: on signed indices, with weights of ±1, or on ℝⁿ."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import TYPE_CHECKING, Any, ClassVar

from halfspec._read.dataset import Dataset
from halfspec._read.given import sample_from
from halfspec._read.options import Reading
from halfspec._solve.certificates import Item, Statement, digest
from halfspec._solve.problems.base import BestMember, Problem
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import mistakes, weighted
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace, Halfspaces
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample
from halfspec.spec.vectors import scale

if TYPE_CHECKING:
    from halfspec._solve.certificates.proofs import StoredWitness

_MOST_ENTRIES = 10**7
_WIDTH = 80


@dataclass(frozen=True)
class BestHalfspace(BestMember):
    """On the paper's sparse vectors."""

    name = "halfspace"
    asked_by = "hypotheses", "halfspace"
    in_words = "the best halfspace"
    class_type: ClassVar[type] = Halfspaces
    hypothesis_type: ClassVar[type] = Halfspace

    data: Dataset | None = None
    """What the examples were read from, if anything."""

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        """A file of any other numbers than −1, 0 and 1 gives the problem on ℝⁿ."""
        if cls.is_stated_by(data):
            return super().read(data, reading, rules)
        dataset = sample_from(data, reading, rules=rules)
        pair = dataset.subject(cls.name)
        problem = cls if cls.is_stated_by(pair) else BestRealHalfspace
        return problem(*pair, dataset, how=dataset.how)

    def fields(self, solution: Any) -> dict[str, Any]:
        description = {} if self.data is None else self.data.description()
        return {"error": solution.error, **self.witness(solution), **description}

    def lines(self, solution: Any) -> dict[str, object]:
        rule = rule_in_words(solution.hypothesis, self.data)
        return {"error": self.error_in_words(solution), "rule": rule, "data": self.data}

    def statement(self) -> Statement:
        return self.signed_statement("points")

    def witness(self, solution: Any) -> dict[str, Any]:
        return {"weights": solution.hypothesis.weights, "bias": solution.hypothesis.bias}

    def cost(self, witness: "StoredWitness") -> Rational | None:
        h = Halfspace(witness.weights, witness.bias)
        return mistakes(h, weighted(self.examples)) if h in self.hypotheses else None


class BestSigns(BestHalfspace):
    name = "binary"
    asked_by = "hypotheses", "binary"
    in_words = "the best weights of +1 or -1"
    is_default = False
    class_type = BinaryHalfspaces

    def statement(self) -> Statement:
        return self.signed_statement("demands")

    def items(self, weights: Counter[Item]) -> Counter[Item]:
        """⟨w, x⟩ ≥ 0 takes half of its terms to be +1, and ⟨w, x⟩ < 0 takes over half to be −1."""
        demands: Counter[Item] = Counter()
        for (x, y), weight in weights.items():
            needed = (len(x) + 1) // 2 if y > 0 else len(x) // 2 + 1
            demands[scale(y, x), needed] += weight
        return demands


class BestRealHalfspace(BestHalfspace):
    name = "linear"
    class_type = RealHalfspaces
    hypothesis_type = RealHalfspace

    @cached_property
    def sample(self) -> RealSample:
        if isinstance(self.examples, RealSample):
            return self.examples
        weights = self.examples.values() if isinstance(self.examples, Mapping) else None
        return RealSample.of((x for x, _ in self.examples), (y for _, y in self.examples), weights)

    def statement(self) -> Statement:
        sample = self.sample
        given = [1] * len(sample) if sample.weights is None else sample.weights
        unit = lcm(*{weight.denominator for weight in given})

        # A point lists each feature where it is not 0, followed by its numerator there.
        points: list[list[int]] = [[] for _ in sample.labels]
        denominators = []
        for i, column in sorted(sample.columns.items()):
            common = gcd(column.denominator, *column.numerators)
            if any(column.numerators):
                denominators.append((i, column.denominator // common))
            for j, numerator in column.entries():
                if numerator:
                    points[j] += i, int(numerator) // common
        weights: Counter[Item] = Counter()
        for x, y, weight in zip(points, sample.labels, given, strict=True):
            weights[tuple(x), int(y)] += int(weight * unit)

        content = [(x, y, str(Fraction(w, unit))) for (x, y), w in sorted(weights.items()) if w]
        leads = self.items(weights)
        places = {i: place for place, (i, _) in enumerate(denominators)}
        # Any lower bound for some of the examples holds for all, and that for none is 0.
        kept = sorted(leads) if len(leads) * len(places) <= _MOST_ENTRIES else []
        return Statement(
            digest([self.name, self.hypotheses.n, denominators, content]),
            "rows",
            [(_row(x, y, places), 1) for x, y in kept],
            [leads[example] for example in kept],
            unit,
            unavoidable=(weights.total() - leads.total()) // 2,
        )

    def cost(self, witness: "StoredWitness") -> Rational | None:
        h = RealHalfspace(witness.weights, witness.bias)
        return self.sample.mistakes(h) if h in self.hypotheses else None


def _row(x: tuple[int, ...], y: int, places: Mapping[int, int]) -> tuple[int, ...]:
    row = [0] * len(places) + [y]
    for i, numerator in zip(x[::2], x[1::2], strict=True):
        row[places[i]] = y * numerator
    return tuple(row)


def rule_in_words(h: Halfspace | RealHalfspace, data: Dataset | None = None) -> str:
    """As in "+1 where 3*hours - attendance >= 150". A long rule takes several lines."""
    used = [(i, weight) for i, weight in enumerate(h.weights) if weight]
    if not used:
        return "+1 everywhere" if h.bias >= 0 else "-1 everywhere"
    lines = ["+1 where"]
    for place, (i, weight) in enumerate(used):
        term = _variable(data.feature(i) if data is not None else str(i + 1))
        if abs(weight) != 1:
            term = f"{abs(weight)}*{term}"
        if place > 0:
            term = f"+ {term}" if weight > 0 else f"- {term}"
        elif weight < 0:
            term = f"-{term}"
        if place > 0 and len(lines[-1]) + len(term) >= _WIDTH:
            lines.append(" ")
        lines[-1] += f" {term}"
    return "\n".join(lines) + f" >= {-h.bias}"


def _variable(name: str) -> str:
    """Quotes keep a name apart from the arithmetic, and escape what could steer a terminal."""
    if name.isdecimal():
        return f"x{name}"
    return name if name.isidentifier() and name.isprintable() else repr(name)
