"""What the gate needs to know about an operation, and the cases that it makes of one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeAlias

from halfspec._core.running import RunOptions
from halfspec._core.stored import StoredFormat
from halfspec._gate.messages import Json, Wrong
from halfspec.spec.arithmetic import Rational

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Handler: TypeAlias = Callable[[Json], Json]
Recipe: TypeAlias = tuple[str, str, Json]
"""The end of a vector's id, the bug that it hunts, and its request."""
Strategies: TypeAlias = Mapping[str, Callable[[], "SearchStrategy[Json]"]]
STORED = Path(__file__).with_name("stored")


@dataclass(frozen=True)
class GateCase:
    """A fixed vector, or a family of fresh requests."""

    id: str
    hunts: str
    request: Json = field(default_factory=dict)
    expected: Json = field(default_factory=dict)

    @property
    def op(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_fresh(self) -> bool:
        return self.id.endswith(".fresh")


@dataclass(frozen=True)
class VectorFile:
    op: str
    rule: str
    vectors: tuple[GateCase, ...]


VECTORS = StoredFormat("halfspec-vectors", "a file of vectors", {1: VectorFile})


def read_vectors(path: Path) -> tuple[GateCase, ...]:
    return VECTORS.read(json.loads(path.read_bytes())).vectors


@cache
def stored_vectors(op: str) -> tuple[GateCase, ...]:
    return read_vectors(STORED / f"{op}.json")


class Respondent(Protocol):
    """What an operation needs of the implementation under test."""

    ops: list[str]
    options: RunOptions

    @property
    def command(self) -> object:
        """What to hand to an audit."""

    def ask(self, request: Json) -> Json:
        """Its reply, unless that is `Unsupported` or there is a `Fault`."""

    def output(self) -> str:
        """The end of its standard error, during the last request."""


class Operation(ABC):
    """Most operations are a `Question`. One that takes a dialogue implements `check` itself."""

    name: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()
    """Further requests that an implementation must list, if it lists this one."""

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """Our own implementation, for each request that belongs to the operation."""

    @abstractmethod
    def cases(self) -> list[GateCase]: ...

    @abstractmethod
    def check(self, subject: Respondent, case: GateCase) -> None:
        """Raise `Wrong`, `Unsupported` or a `Fault`, unless the case passes."""


class Question(Operation):
    """One request and one reply, with stored vectors and fresh cases from Hypothesis."""

    rule: ClassVar[str]
    """When a reply passes, for those who use the vectors without the gate."""
    request_schema: ClassVar[Json]
    expected_schema: ClassVar[Json]
    fresh_requests: ClassVar[int] = 150
    removable: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """Lists in a request that may lose an entry, grouped where they must lose it together."""

    @abstractmethod
    def recipes(self) -> Iterator[Recipe]:
        """Ids are public, so a released recipe keeps its name and its request."""

    @abstractmethod
    def strategies(self) -> Strategies:
        """Fresh requests, by the end of their id, which ends in "fresh"."""

    @abstractmethod
    def expected(self, request: Json) -> Json:
        """What all right replies share. It holds no witness, since there may be many."""

    @abstractmethod
    def judge(self, request: Json, expected: Json, reply: Json) -> None: ...

    @abstractmethod
    def answer(self, request: Json) -> Json: ...

    def handlers(self) -> Mapping[str, Handler]:
        return {self.name: self.answer}

    def cases(self) -> list[GateCase]:
        hunts = "whatever the fixed vectors miss"
        fresh = [GateCase(f"{self.name}.{end}", hunts) for end in self.strategies()]
        return [*stored_vectors(self.name), *fresh]

    def check(self, subject: Respondent, case: GateCase) -> None:
        reply = subject.ask(case.request)
        try:
            self.judge(case.request, case.expected, reply)
        except Wrong as wrong:
            raise Wrong(str(wrong), reply) from None

    def case(self, id: str, hunts: str, fields: Json) -> GateCase:
        request = {"op": self.name, **fields}
        return GateCase(id, hunts, request, self.expected(request))


def check_cost(stated: int, witnessed: Rational | None, least: int) -> None:
    """`witnessed` is the true cost of the reply's witness, if it has one."""
    if witnessed is not None and witnessed != stated:
        raise Wrong(f"it says {stated}, but its witness costs {witnessed}; the optimum is {least}")
    if stated != least:
        raise Wrong(f"it says {stated}, but the optimum is {least}")


class Dice:
    """Random choices for the fixed vectors, which must be the same on every version of Python.

    It uses only `random()`, which is the one method whose sequence Python promises to keep.
    """

    def __init__(self, name: str) -> None:
        self._random = Random(name).random

    def below(self, bound: int) -> int:
        return int(self._random() * bound)

    def sign(self) -> int:
        return 1 - 2 * self.below(2)

    def shuffled(self, items: Iterable[int]) -> list[int]:
        return sorted(items, key=lambda _: self._random())

    def literals(self, n: int, size: int) -> list[int]:
        """Of distinct variables, in any order."""
        return [self.sign() * v for v in self.shuffled(range(1, n + 1))[:size]]
