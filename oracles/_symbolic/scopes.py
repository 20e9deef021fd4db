"""Variables, and the functions that close over them."""

import builtins
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import Signature
from typing import Any

from halfspec.oracles._symbolic.paths import Path, current, refuse
from halfspec.oracles._symbolic.source import Definition
from halfspec.oracles._symbolic.values import adopt


@dataclass(frozen=True)
class Unusable:
    """What a variable holds when its value must not be read."""

    reason: str


UNSET = Unusable("before it is set")


@dataclass(eq=False)
class Scope:
    """The variables of a call, or of one turn of a loop in it."""

    names: dict[str, Any]
    parent: "Scope | None" = None
    module: Mapping[str, Any] = field(default_factory=dict)
    function: Any = None
    """The Python function whose text is being run."""
    unshared: set[str] = field(default_factory=set)
    """The variables whose list or dict has not been read, so that nothing else can hold it."""
    additions: list[Any] | None = None
    """In a loop of unknown length, what this turn adds to the lists and dicts around it."""
    path: Path = field(default_factory=current)

    def child(self, names: dict[str, Any], additions: list[Any] | None = None) -> "Scope":
        return Scope(names, self, self.module, self.function, additions=additions)

    def get(self, name: str) -> Any:
        if name in self.names:
            if isinstance(value := self.names[name], Unusable):
                refuse(f"the use of {name} {value.reason}")
            self.unshared.discard(name)
            return value
        if self.parent is not None:
            return self.parent.get(name)
        for namespace in (self.module, vars(builtins)):
            if name in namespace:
                return adopt(namespace[name])
        refuse(f"the unknown name {name}")

    def set(self, name: str, value: Any) -> None:
        if self.path is not current():
            refuse(f"an assignment to {name} in the middle of a condition")
        self.unshared.discard(name)
        self.names[name] = value

    def close(self) -> None:
        """Python would show a later reader the variables' last values, which may be other ones."""
        self.names = dict.fromkeys(self.names, Unusable("after its loop or generator has moved on"))

    @contextmanager
    def hiding(self, names: Iterable[str]) -> Iterator[None]:
        hidden = {name: self.names[name] for name in names if name in self.names}
        self.names |= dict.fromkeys(hidden, Unusable("by an iterator whose loop changes it"))
        yield
        self.names |= hidden


@dataclass(frozen=True, eq=False)
class Closure:
    definition: Definition
    signature: Signature
    scope: Scope
    is_outside_loops: bool = field(default_factory=lambda: not current().indices)
    """If so, it does not depend on any loop's index."""
