"""What the audit asks of a class of hypotheses, and the classes that it knows by name."""

import inspect
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from pathlib import Path
from random import Random
from reprlib import repr as brief
from traceback import walk_tb
from types import FrameType
from typing import Any, ClassVar, TypeVar

from halfspec import oracles
from halfspec._audit.spaces.base import DenseSpace, Explorer, Space
from halfspec._audit.spaces.families import Planted, label
from halfspec._audit.spaces.real import Reals
from halfspec._audit.spaces.real_families import Survey
from halfspec._audit.terms import Example, Json, Member, Point, Turn, Weights
from halfspec._core.extensions import load_installed
from halfspec._core.naming import named
from halfspec._run.resident import summary
from halfspec.oracles._errors import TooLargeError
from halfspec.spec import signatures
from halfspec.spec.distributions import mistakes

_CANDIDATES, _POINTS_TO_COMPARE = 12, 40
_MOST_MEMBERS_TO_TRY, _MOST_LABELS_TO_TRY = 2000, 10**6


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
    reads: ClassVar[str] = "linear"
    """`--data` is read as `erm` reads it for this class."""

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
        if isinstance(self.space, Reals):
            return Survey(self, h, rng).explorer()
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
        """For `--data`: the best member found in that time, and a lower bound on any one's cost.

        Without `best`, some members are tried, and the bound is that of any function at all.
        """
        if (h := self.best(weights)) is not None:
            return h, Fraction(mistakes(h, weights))
        count = max(1, min(_MOST_MEMBERS_TO_TRY, _MOST_LABELS_TO_TRY // len(weights)))
        members = (self.member(Turn(number, Random(number), 0.1)) for number in range(count))
        unavoidable = sum(
            min(w, weights.get((x, -1), 0)) for (x, y), w in weights.items() if y == 1
        )
        return min(members, key=lambda h: mistakes(h, weights)), Fraction(unavoidable)

    @classmethod
    def for_data(cls, data: Any) -> tuple[type["AuditClass"], dict[str, int]]:
        """The class that audits this data, and the least sizes that the data needs."""
        try:
            sizes = at_size(cls, cls.default_n, {}).space.sizes_for(data)
        except ValueError:  # It may have no use for its default size.
            sizes = {}
        return cls, {name: sizes[name] for name in ("n", *parameters_of(cls)) if name in sizes}

    def simplest(self, h: Member, points: Sequence[Point]) -> Member:
        """A member with no part to spare, which gives these points h's labels."""
        while alike := next(
            (g for g in self.simpler(h) if all(g(x) == h(x) for x in points)), None
        ):
            h = alike
        return h


class SpecClass(AuditClass):
    """One that `spec` defines, and the oracles solve."""

    members: Any

    def __contains__(self, h: object) -> bool:
        return h in self.members

    def optimum(self, weights: Weights, seconds: float) -> tuple[Member, Fraction]:
        try:
            result = oracles.erm(self.members, weights, time_limit=seconds)
        except TooLargeError:
            return super().optimum(weights, seconds)
        return result.hypothesis, Fraction(result.lower)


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
            f"the class must be one of {', '.join(sorted(CLASSES))}, not {brief(name)}: "
            "a class of your own needs --load, or in Python an import"
        )
    return kind


def at_size(kind: type[AuditClass], n: int, parameters: Mapping[str, object]) -> AuditClass:
    """A parameter that the class has no use for is refused."""
    for name in sorted(parameters.keys() - parameters_of(kind)):
        takers = [other.name for other in CLASSES.values() if name in parameters_of(other)]
        whose = f"the class {', '.join(sorted(takers))}" if takers else "a class of your own"
        own = " and ".join(map(named, parameters_of(kind)))
        advice = f": its parameter is {own}" if own else ""
        raise ValueError(f"{named(name)} is for {whose}, and not for {kind.name}{advice}")
    with blaming(kind):
        return _made(kind, n, parameters)


def _made(kind: type[AuditClass], n: int, parameters: Mapping[str, object]) -> AuditClass:
    """A user's class is tried out, so that its flaws show before a long run and not after it."""
    if is_built_in(kind):
        return kind(n, **parameters)  # type: ignore[call-arg]
    _check_signatures(kind, parameters)
    audited = kind(n, **parameters)  # type: ignore[call-arg]
    has_space = isinstance(getattr(audited, "space", None), Space)
    if not (has_space and isinstance(getattr(audited, "dimension", None), Real)):
        raise ValueError(f"the class {kind.name} must set `space` to a Space, and `dimension`")
    h = audited.member(Turn(0, Random(0), 0.1))
    if not callable(h):
        raise ValueError(f"a member of {kind.name} must be a function, not {brief(h)}")
    label(h, audited.space.listed(1)[0], kind.name)
    if not isinstance(audited.dump(h), dict):
        raise ValueError(f"the class {kind.name} must dump a member as a dict")
    return audited


def _check_signatures(kind: type[AuditClass], parameters: Mapping[str, object]) -> None:
    """A call with the wrong arguments fails outside the user's file, where nothing blames it."""
    calls = {"__init__": ["self", "n"]}
    for name, ours in vars(AuditClass).items():
        if inspect.isfunction(ours) and inspect.isfunction(inspect.getattr_static(kind, name)):
            calls[name] = list(signatures.signature(ours).parameters)
    for name, arguments in calls.items():
        try:
            given = parameters if name == "__init__" else {}
            signatures.signature(getattr(kind, name)).bind(*arguments, **given)
        except TypeError:
            wanted = f"{name}({', '.join(arguments)})"
            raise ValueError(f"the class {kind.name} must take the call {wanted}") from None


def load_member(audited: AuditClass, fields: Json) -> Member:
    """A file's decimals are read exactly, but a user's class gets back its own floats."""
    if not is_built_in(type(audited)):
        fields = json.loads(json.dumps(fields, default=float))
    return audited.load(fields)


@contextmanager
def blaming(kind: type[AuditClass]) -> Iterator[None]:
    """An exception from a user's class is bad input, and must not pass for a verdict."""
    try:
        yield
    except (Exception, SystemExit) as error:
        theirs = [step for step in walk_tb(error.__traceback__) if _belongs(step[0], kind)]
        if is_built_in(kind) or not theirs:
            raise
        frame, line = theirs[-1]
        where = f"{Path(frame.f_code.co_filename).name}, line {line}"
        raise ValueError(f"the class {kind.name} broke at {where}: {summary(error)}") from error


def _belongs(frame: FrameType, kind: type[AuditClass]) -> bool:
    """Whether it runs code of the class's own module, or a member that another one defines."""
    module = frame.f_globals.get("__name__", "")
    is_member = frame.f_code.co_name == "__call__" and not module.startswith("halfspec.")
    caller = frame.f_back.f_globals.get("__name__", "") if frame.f_back else ""
    return module == kind.__module__ or (is_member and caller.startswith("halfspec._audit."))


def is_built_in(kind: type[AuditClass]) -> bool:
    return kind.__module__.startswith("halfspec.")


def parameters_of(kind: type[AuditClass]) -> list[str]:
    return list(signatures.signature(kind).parameters)[1:]
