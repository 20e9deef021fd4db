"""What the gate needs to know about an operation, and the cases that it makes of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeAlias

from halfspec._core.running import RunOptions
from halfspec._gate.cases import Case, stored_vectors
from halfspec._learners.messages import Json, Wrong
from halfspec.spec.arithmetic import Rational

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Handler: TypeAlias = Callable[[Json], Json]
Recipe: TypeAlias = tuple[str, str, Json]
"""The end of a vector's id, the bug that it hunts, and its request."""
Strategies: TypeAlias = Mapping[str, Callable[[], "SearchStrategy[Json]"]]


class Subject(Protocol):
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
    def cases(self) -> list[Case]: ...

    @abstractmethod
    def check(self, subject: Subject, case: Case) -> None:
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

    def cases(self) -> list[Case]:
        hunts = "whatever the fixed vectors miss"
        fresh = [Case(f"{self.name}.{end}", hunts) for end in self.strategies()]
        return [*stored_vectors(self.name), *fresh]

    def check(self, subject: Subject, case: Case) -> None:
        reply = subject.ask(case.request)
        try:
            self.judge(case.request, case.expected, reply)
        except Wrong as wrong:
            raise Wrong(str(wrong), reply) from None

    def case(self, id: str, hunts: str, fields: Json) -> Case:
        request = {"op": self.name, **fields}
        return Case(id, hunts, request, self.expected(request))


def check_cost(stated: int, witnessed: Rational | None, least: int) -> None:
    """`witnessed` is the true cost of the reply's witness, if it has one."""
    if witnessed is not None and witnessed != stated:
        raise Wrong(f"it says {stated}, but its witness costs {witnessed}; the optimum is {least}")
    if stated != least:
        raise Wrong(f"it says {stated}, but the optimum is {least}")
