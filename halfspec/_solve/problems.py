"""The problems that the oracles solve: how each is read, and what a certificate says about it.

A new one is a `Problem`, listed at the end. The checker imports this, so it imports no oracle.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import TYPE_CHECKING, Any, ClassVar

from halfspec._core.codec import to_json
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec._read.given import formula_from, games_from, sample_from
from halfspec._read.options import Reading
from halfspec._read.source import RULES, HowRead
from halfspec._solve.certificates import Item, ItemKind, Statement, digest
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import mistakes, weighted
from halfspec.spec.formulas import Formula, Kind
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace, Halfspaces, Ranking, Rankings
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample
from halfspec.spec.vectors import scale

if TYPE_CHECKING:
    from halfspec._solve.certificates.proofs import StoredWitness

_MOST_ENTRIES = 10**7


@dataclass(frozen=True)
class Problem(ABC):
    """One input, and the question about it."""

    name: ClassVar[str]
    """A certificate records it."""
    asked_by: ClassVar[tuple[str, str]]
    """The option that asks for it, with its value. Problems that share this are one to a user."""
    in_words: ClassVar[str]
    is_default: ClassVar[bool] = True
    """Whether a file that states it could not as well state a more usual one."""
    hypothesis_type: ClassVar[type] = type(None)

    how: HowRead = field(default_factory=HowRead, kw_only=True)

    @classmethod
    @abstractmethod
    def is_stated_by(cls, data: Any) -> bool:
        """Whether this is an oracle's own input for it, which needs no reading."""

    @classmethod
    @abstractmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> "Problem": ...

    def statement(self) -> Statement:
        raise ValueError("a certificate is for a formula, a halfspace or a ranking")

    @abstractmethod
    def witness(self, solution: Any) -> dict[str, Any] | None:
        """As a certificate and the JSON hold it."""

    def cost(self, witness: "StoredWitness") -> Rational | None:
        """According to spec. None if it is not a witness at all."""
        raise NotImplementedError


@dataclass(frozen=True)
class BestMember(Problem):
    """The member of a class with the fewest mistakes, for any class that `oracles.erm` takes."""

    name = "a class"
    asked_by = "hypotheses", "any"
    class_type: ClassVar[type] = object

    hypotheses: Any
    examples: Any
    data: Dataset | None = field(default=None, kw_only=True)
    """What the examples were read from, if anything."""

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, tuple) and len(data) == 2 and isinstance(data[0], cls.class_type)

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        if reading.given():
            raise ValueError("a class and its examples take no options for reading")
        hypotheses, examples = data
        return cls(hypotheses, list(examples) if isinstance(examples, Iterator) else examples)

    def witness(self, solution: Any) -> dict[str, Any]:
        return {"hypothesis": solution.hypothesis}

    def signed_statement(self, kind: ItemKind, names: object = None) -> Statement:
        """For examples whose points are signed indices. `items` turns them into items."""
        given = dict(sorted(weighted(self.examples).items()))
        if not all(self.hypotheses.has_point(x) for x, _ in given):
            raise ValueError(f"an example is outside the domain of {self.hypotheses}")
        unit = lcm(*(weight.denominator for weight in given.values()))
        weights = Counter({example: int(weight * unit) for example, weight in given.items()})
        items = self.items(weights)
        fingerprint = digest([self.name, self.hypotheses.n, names, to_json(list(given.items()))])
        unavoidable = (weights.total() - items.total()) // 2
        return Statement(fingerprint, kind, list(items), list(items.values()), unit, unavoidable)

    def items(self, weights: Counter[Item]) -> Counter[Item]:
        """Of two opposite examples, one is wrong. Keep the heavier, with its lead as its weight."""
        return weights - Counter({(x, -y): weight for (x, y), weight in weights.items()})


@dataclass(frozen=True)
class BestAssignment(Problem):
    """The one that meets the hard clauses, and falsifies the least soft weight."""

    name: ClassVar[Kind] = "cnf"
    asked_by = "kind", "cnf"
    in_words = "a formula of ordinary clauses"
    literals_needed: ClassVar[int] = 1

    phi: Formula

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, Formula) and data.kind == cls.name

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        phi, how = formula_from(data, reading, cls.name, rules=rules)
        return cls(phi, how=how)

    def statement(self) -> Statement:
        phi = self.phi
        weights = [weight if isinstance(weight, int) else str(weight) for weight in phi.weights]
        forbidden = sum(phi.whole_weights) + 1
        return Statement(
            digest([phi.kind, phi.n, phi.clauses, weights, phi.hard]),
            "demands",
            [(tuple(dict.fromkeys(c)), self.literals_needed) for c in phi.clauses + phi.hard],
            list(phi.whole_weights) + [forbidden] * len(phi.hard),
            phi.unit,
            forbidden=forbidden,
        )

    def witness(self, solution: Any) -> dict[str, Any] | None:
        return None if solution.assignment is None else {"assignment": solution.assignment}

    def cost(self, witness: "StoredWitness") -> Rational | None:
        return self.phi.cost(witness.assignment)


class BestForMajorities(BestAssignment):
    name = "maj"
    asked_by = "kind", "maj"
    in_words = "a formula of majorities"
    is_default = False
    literals_needed = 2


class BestHalfspace(BestMember):
    """On the paper's sparse vectors."""

    name = "halfspace"
    asked_by = "hypotheses", "halfspace"
    in_words = "the best halfspace"
    class_type: ClassVar[type] = Halfspaces
    hypothesis_type: ClassVar[type] = Halfspace

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        """A file of any other numbers than −1, 0 and 1 gives the problem on ℝⁿ."""
        if cls.is_stated_by(data):
            return super().read(data, reading, rules)
        dataset = sample_from(data, reading, rules=rules)
        pair = dataset.subject(cls.name)
        problem = cls if cls.is_stated_by(pair) else BestRealHalfspace
        return problem(*pair, data=dataset, how=dataset.how)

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


class BestOrder(BestMember):
    """Of players who have only numbers."""

    name = "ranking"
    asked_by = "hypotheses", "ranking"
    in_words = "the best ranking"
    class_type = Rankings
    hypothesis_type = Ranking

    @property
    def players(self) -> Sequence[int | str]:
        return range(1, self.hypotheses.n + 1)

    def statement(self) -> Statement:
        return self.signed_statement("games")

    def items(self, weights: Counter[Item]) -> Counter[Item]:
        """Each is a win, less the opposite wins."""
        lead: Counter[Item] = Counter()
        for (x, y), weight in weights.items():
            lead[scale(y, x), 1] += weight
        return lead - Counter({(scale(-1, x), 1): weight for (x, _), weight in lead.items()})

    def witness(self, solution: Any) -> dict[str, Any]:
        return {"ranking": [self.players[i - 1] for i in solution.hypothesis.order]}

    def cost(self, witness: "StoredWitness") -> Rational | None:
        number = {player: i for i, player in enumerate(self.players, 1)}
        h = Ranking(tuple(number[player] for player in witness.ranking))
        return mistakes(h, weighted(self.examples)) if h in self.hypotheses else None


@dataclass(frozen=True)
class BestRanking(BestOrder):
    """Of players who have names."""

    games: Games

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, Games)

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        games = games_from(data, reading, rules=rules)
        return cls(Rankings(len(games.players)), games.counts, games, how=games.how)

    @property
    def players(self) -> Sequence[str]:
        return self.games.players

    def statement(self) -> Statement:
        return self.signed_statement("games", self.players)


FOR_FORMULAS = (BestAssignment, BestForMajorities)
FOR_EXAMPLES = (BestHalfspace, BestRealHalfspace, BestSigns, BestOrder, BestRanking)
ALL: Sequence[type[Problem]] = (*FOR_FORMULAS, *FOR_EXAMPLES)
BY_NAME = {problem.name: problem for problem in ALL}


def pose(
    data: Any,
    reading: Reading,
    name: str | None,
    among: Sequence[type[Problem]],
    rules: int = RULES,
) -> Problem:
    """The problem that the data states by itself, or else the named one, or else the first."""
    asked = among[0] if name is None else BY_NAME[name]
    stated = next((problem for problem in among if problem.is_stated_by(data)), asked)
    if name is not None and stated.asked_by != asked.asked_by:
        raise ValueError(f"this is an input for {stated.name}, not for {name}")
    return stated.read(data, reading, rules)
