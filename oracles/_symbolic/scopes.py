"""Variables, and the functions that close over them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import Signature
from typing import Any

from halfspec.oracles._symbolic.changes import ask_guards
from halfspec.oracles._symbolic.classes import adopt
from halfspec.oracles._symbolic.paths import Path, Place, current, refuse
from halfspec.oracles._symbolic.source import Definition
from halfspec.oracles._symbolic.values import Mutable, note_reading


@dataclass(frozen=True, eq=False)
class Unusable:
    """What a variable holds when its value must not be read."""

    reason: str
    remedy: Callable[[], None] | None = None
    """What to do in place of a refusal."""


UNSET = Unusable("before it is set")


@dataclass(eq=False)
class Scope:
    """The variables of a call, or of one turn of a loop in it."""

    names: dict[str, Any]
    function: Any
    """The Python function whose text is being run."""
    parent: "Scope | None" = None
    closure: "Closure | None" = None
    """The function of this call, which may be one that that text defines."""
    accumulators: frozenset[str] = frozenset()
    """In a turn of a loop, the variables that it only adds to, or only multiplies."""
    on_conjunct: Callable[[Any, Any, "Scope"], None] | None = None
    """If the call returns `a and b and c`, it is given each of these, with its syntax."""
    path: Path = field(default_factory=current)

    def child(self, names: dict[str, Any], **more: Any) -> "Scope":
        more.setdefault("closure", self.closure)
        return Scope(names, self.function, self, **more)

    def place(self, line: int) -> Place:
        name = getattr(self.closure and self.closure.definition, "name", self.function.__name__)
        return Place(self.function.__code__.co_filename, line, name)

    def holder_of(self, name: str) -> "Scope | None":
        """The scope that has this variable, unless it is a global one."""
        return self if name in self.names else self.parent and self.parent.holder_of(name)

    def get(self, name: str) -> Any:
        if holder := self.holder_of(name):
            note_reading((holder, name))
            if isinstance(value := holder.names[name], Unusable):
                if value.remedy is not None:
                    value.remedy()
                refuse(f"the use of {name} {value.reason}", "Set it before the loop or the use.")
            return value
        for namespace in (self.function.__globals__, self.function.__builtins__):
            if type(namespace) is not dict:
                refuse("a function whose globals are not a plain dict")
            if name in namespace:
                return adopt(namespace[name])
        refuse(f"the unknown name {name}", "Define it, or import it.")

    def set(self, name: str, value: Any) -> None:
        if self.path is not current():
            refuse(f"an assignment to {name} in the middle of a condition")
        ask_guards((self, name))
        self.names[name] = value

    def close(self) -> None:
        """Python would show a later reader the variables' last values, which may be other ones."""
        self.names = dict.fromkeys(self.names, Unusable("after its loop or generator has moved on"))


@dataclass(eq=False)
class Closure(Mutable):
    """A function. It counts as mutable since the variables that it reads are."""

    definition: Definition
    signature: Signature
    scope: Scope
    code: Any = None
    """Python's code object, unless the function is defined by code that is being followed."""
