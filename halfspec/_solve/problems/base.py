"""What every problem has, and what the problems about examples share.

The checker imports the problems, so none imports an oracle. It is handed them instead.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import lcm
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from halfspec._core.codec import to_json
from halfspec._core.text import printable
from halfspec._read.games import Games
from halfspec._read.options import Reading
from halfspec._read.source import HowRead
from halfspec._solve.certificates import Item, ItemKind, Statement, digest
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.distributions import weighted
from halfspec.spec.formulas import Formula
from halfspec.spec.linear import RealSample

if TYPE_CHECKING:
    from halfspec._solve.certificates.proofs import StoredWitness


class Oracles(Protocol):
    def val(self, phi: Formula) -> Any: ...
    def erm(self, hypotheses: Any, examples: Any) -> Any: ...
    def rank(self, games: Games) -> Any: ...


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

    @abstractmethod
    def solve(self, oracles: Oracles) -> Any: ...

    @abstractmethod
    def fields(self, solution: Any) -> dict[str, Any]:
        """What a solution's JSON has beside the bounds."""

    @abstractmethod
    def lines(self, solution: Any) -> dict[str, object]:
        """The same for its text, by heading. A line that is None is left out."""

    def statement(self) -> Statement:
        raise ValueError("a certificate is for a formula, a halfspace or a ranking")

    def witness(self, solution: Any) -> dict[str, Any] | None:
        """As a certificate holds it."""
        raise NotImplementedError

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

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, tuple) and len(data) == 2 and isinstance(data[0], cls.class_type)

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        if reading.given():
            raise ValueError("a class and its examples take no options for reading")
        hypotheses, examples = data
        return cls(hypotheses, list(examples) if isinstance(examples, Iterator) else examples)

    def solve(self, oracles: Oracles) -> Any:
        return oracles.erm(self.hypotheses, self.examples)

    def fields(self, solution: Any) -> dict[str, Any]:
        return {"error": solution.error, "hypothesis": solution.hypothesis}

    def lines(self, solution: Any) -> dict[str, object]:
        return {"error": self.error_in_words(solution), "hypothesis": repr(solution.hypothesis)}

    def error_in_words(self, solution: Any) -> str:
        total: Rational = len(self.examples)
        if isinstance(self.examples, RealSample):
            total = self.examples.total
        elif isinstance(self.examples, Mapping):
            total = sum(map(rational, self.examples.values()))
        return f"{share_in_words(solution.cost, total)} ({float(solution.error):.1%})"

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


def share_in_words(part: Rational, total: Rational) -> str:
    """As in "7 of 1,372"."""
    return " of ".join(f"{int(n):,}" if n.denominator == 1 else str(n) for n in (part, total))


def labelled(lines: Mapping[str, object]) -> str:
    """Each value beside its heading, unless it is None. Nothing in it can steer a terminal."""
    texts = ((heading, str(value)) for heading, value in lines.items() if value is not None)
    rows = (f"{heading:<12}" + text.replace("\n", "\n" + " " * 12) for heading, text in texts)
    return printable("\n".join(rows), keep_lines=True)
