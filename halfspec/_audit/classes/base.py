"""What the audit asks of a class of hypotheses, and the classes that it knows by name."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random
from reprlib import repr as brief
from traceback import walk_tb
from typing import Any, ClassVar, TypeVar

from halfspec._audit.spaces.base import DenseSpace, Explorer, Space
from halfspec._audit.spaces.families import Planted
from halfspec._audit.terms import Example, Json, Member, Point, Turn, Weights
from halfspec._core.extensions import load_installed
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.spec import signatures

_CANDIDATES, _POINTS_TO_COMPARE = 12, 40


class AuditClass(ABC):
    """A class of hypotheses at one size. A member is a function from a point to +1 or −1.

    Its `__init__` takes `n`, and any of `k`, `size`, `term_length` and `margin` that it has a use
    for, each with a default. It sets `space` and `dimension`, and keeps each of the last three as
    an attribute. The abstract methods are enough for an audit, and the others sharpen it.
    """

    name: ClassVar[str]
    space: Space
    dimension: float
    """At least the VC dimension, such as log₂ of the number of members."""
    size: int | None = None
    term_length: int | None = None
    margin: Fraction | None = None

    default_n: ClassVar[int] = 6
    is_realizable: ClassVar[bool] = False
    """Whether its labels come from a member even without `--realizable`."""
    defaults_to_table: ClassVar[bool] = False
    """Whether the default sample size is the majority table's, and not one from `dimension`."""
    reads: ClassVar[str | None] = "linear"
    """`--data` is read as `erm` reads it for this class. None refuses it."""
    file_version: ClassVar[int] = 3
    """The oldest format of a saved counterexample that has this class."""

    @abstractmethod
    def __str__(self) -> str:
        """It ends the sentence "The learner learns ..."."""

    @abstractmethod
    def __contains__(self, h: object) -> bool:
        """Whether h is a member. Every refutation rests on this, and on h's labels."""

    @abstractmethod
    def member(self, turn: Turn) -> Member:
        """A member to try. The first few turns should cover the extreme kinds."""

    @abstractmethod
    def dump(self, h: Any) -> Json:
        """The member as a JSON object, for a saved file."""

    @abstractmethod
    def load(self, fields: Json) -> Member:
        """The reverse of `dump`. Nothing in the fields can be trusted."""

    def describe(self, h: Any, points: Sequence[Point]) -> str:
        """The member in words. What does not bear on these points may be left out."""
        return str(h)

    def simpler(self, h: Any) -> Iterable[Member]:
        """For shrinking: members that each have one part less."""
        return ()

    def best(self, weights: Weights) -> Member | None:
        """A member that gets the least weight wrong, or None if that would not be quick."""
        return None

    def covers(self, h: Any, x: Point) -> bool:
        """Whether the claim speaks of this point when h is the witness, as with a margin."""
        return True

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Member:
        """A member for these points. If it can, it gives +1 to about the share `positive`."""
        if positive is None:
            return self.member(turn)
        some = points[:_POINTS_TO_COMPARE]
        turns = (replace(turn, number=turn.number * _CANDIDATES + i) for i in range(_CANDIDATES))
        return min(
            map(self.member, turns),
            key=lambda h: abs(sum(h(x) == 1 for x in some) - positive * len(some)),
        )

    def fitted(self, planted: Planted) -> Planted:
        """A family's distribution, moved to where `covers` holds."""
        return planted

    def by_margin(self, h: Any, points: Sequence[Point]) -> list[Point]:
        """The points, with those first that are nearest to h's boundary."""
        return self.space.by_margin(h, points)

    def explorer(self, h: Any, rng: Random) -> Explorer:
        """The source of h's examples, for the uniform and online models."""
        assert isinstance(self.space, DenseSpace)
        return self.space.explorer(h, rng)

    def fits(self, examples: Sequence[Example]) -> bool | None:
        """Whether some member gets all the examples right, or None if that is not known."""
        h = self.best(dict.fromkeys(examples, 1))
        return None if h is None else all(h(x) == y for x, y in examples)

    def conflict(self, examples: Sequence[Example]) -> list[Example] | None:
        """A few of the examples that no member fits, none if one fits all, or None if unknown."""
        if (does_fit := self.fits(examples)) is not False:
            return [] if does_fit else None
        kept, block = list(examples), len(examples)
        while block := block // 2:
            for end in range(len(kept), 0, -block):
                rest = kept[: max(0, end - block)] + kept[end:]
                if rest and self.fits(rest) is False:
                    kept = rest
        return kept

    def optimum(self, weights: Weights, seconds: float) -> tuple[Member, Fraction]:
        """For `--data`: the best member found in that time, and a lower bound on its cost."""
        if (h := self.best(weights)) is None:
            raise ValueError(f"--data needs the best member, which --class {self.name} cannot find")
        return h, Fraction(sum(weight for (x, y), weight in weights.items() if h(x) != y))

    @classmethod
    def for_data(cls, data: Dataset | Games) -> tuple[type["AuditClass"], dict[str, int]]:
        """The class that audits this data, and the least sizes that the data needs."""
        return cls, {}

    def simplest(self, h: Member, points: Sequence[Point]) -> Member:
        """A member with no part to spare, which gives these points h's labels."""
        while alike := next((g for g in self.simpler(h) if _agree(g, h, points)), None):
            h = alike
        return h


def _agree(g: Member, h: Member, points: Sequence[Point]) -> bool:
    return all(g(x) == h(x) for x in points)


CLASSES: dict[str, type[AuditClass]] = {}
_Kind = TypeVar("_Kind", bound=type[AuditClass])


def audit_class(name: str) -> Callable[[_Kind], _Kind]:
    """Register a subclass of `AuditClass` under the name that `--class` takes."""
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w.+-]*", name)):
        raise ValueError(f"a class needs a name of letters, digits and dashes, not {brief(name)}")

    def register(kind: _Kind) -> _Kind:
        if inspect.isabstract(kind):
            raise ValueError(
                f"the class {name} lacks {', '.join(sorted(kind.__abstractmethods__))}"
            )
        # A module that runs again, as in a notebook, replaces its own class.
        if CLASSES.get(name.lower(), kind).__module__ != kind.__module__:
            raise ValueError(f"there is a class called {name} already")
        kind.name = name
        CLASSES[name.lower()] = kind
        return kind

    return register


def class_named(name: str) -> type[AuditClass]:
    load_installed()
    if (kind := CLASSES.get(str(name).strip().lower())) is None:
        raise ValueError(
            f"the class must be one of {', '.join(CLASSES)}, not {brief(name)}: "
            "a class of your own needs --load"
        )
    return kind


def at_size(kind: type[AuditClass], n: int, parameters: Mapping[str, object]) -> AuditClass:
    """A parameter that the class has no use for is refused."""
    for name in parameters.keys() - parameters_of(kind):
        takers = ", ".join(other.name for other in CLASSES.values() if name in parameters_of(other))
        own = " and ".join(_flag(taken) for taken in parameters_of(kind))
        raise ValueError(
            f"{_flag(name)} is for --class {takers or 'of your own'}, and not for {kind.name}"
            + (f": its parameter is {own}" if own else "")
        )
    with blaming(kind):
        audited = kind(n, **parameters)  # type: ignore[call-arg]
    if not (isinstance(getattr(audited, "space", None), Space) and hasattr(audited, "dimension")):
        raise ValueError(f"the class {kind.name} must set `space` to a Space, and `dimension`")
    return audited


@contextmanager
def blaming(kind: type[AuditClass]) -> Iterator[None]:
    """An exception from a user's class is bad input, and must not pass for a verdict."""
    try:
        yield
    except Exception as error:
        for frame, line in reversed(list(walk_tb(error.__traceback__))):
            if frame.f_globals.get("__name__") == kind.__module__ and not is_built_in(kind):
                where = f"{Path(frame.f_code.co_filename).name}, line {line}"
                cause = f"{type(error).__name__}: {error}"
                raise ValueError(f"the class {kind.name} broke at {where}: {cause}") from error
        raise


def is_built_in(kind: type[AuditClass]) -> bool:
    return kind.__module__.startswith("halfspec.")


def parameters_of(kind: type[AuditClass]) -> list[str]:
    return list(signatures.signature(kind).parameters)[1:]


def _flag(parameter: str) -> str:
    return "--" + parameter.replace("_", "-")
