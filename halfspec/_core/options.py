"""How an option is declared: once, as a field with its default, its help and its check.

`keywords` makes a function's keywords from the fields, and `_cli.flags` makes a command's flags.
Since `--help` imports each class of options, the file of one must import nothing heavy.
"""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

from halfspec._core.naming import OptionError, named
from halfspec.spec.signatures import signature

T = TypeVar("T")
ValueCheck: TypeAlias = Callable[[Any], Any]
"""It returns the value to use, or raises `Unfit`."""


class Unfit(Exception):
    """A check says what the value must be, as in `Unfit("a whole number")`."""


@dataclass(frozen=True)
class Declaration:
    help: str
    check: ValueCheck | None
    choices: Sequence[str] | None
    metavar: str | None
    parse: Callable[[Any], Any]
    is_repeated: bool
    has_flag: bool


def option(
    default: Any,
    help: str,
    *,
    check: ValueCheck | None = None,
    choices: Sequence[str] | None = None,
    metavar: str | None = None,
    parse: Callable[[Any], Any] = str,
    is_repeated: bool = False,
    has_flag: bool = True,
) -> Any:
    """A field of `Options`.

    `parse` reads the flag's text, or the tuple of its texts if it `is_repeated`. A flag takes no
    text if its default is False, and with `parse=bool` it is a pair such as --header/--no-header.
    """
    declared = Declaration(help, check, choices, metavar, parse, is_repeated, has_flag)
    return field(default=default, metadata={"declaration": declared})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Some options that belong together. A job's own inherit those that it shares with others."""

    heading: ClassVar[str] = "Options"
    """In a command's help, it stands above the flags that this class declares."""

    def __post_init__(self) -> None:
        for each, declared in self.declarations():
            value = getattr(self, each.name)
            if value is not None or each.default is not None:
                object.__setattr__(self, each.name, _checked(each.name, value, declared))

    @classmethod
    def declarations(cls) -> Iterator[tuple["Field[Any]", Declaration]]:
        return ((each, each.metadata["declaration"]) for each in fields(cls))

    @classmethod
    def of(cls, other: "Options", **changes: Any) -> Self:
        """With the values of `other`, for the options that both have."""
        shared = {each.name for each in fields(cls)} & {each.name for each in fields(other)}
        return cls(**{name: getattr(other, name) for name in shared} | changes)

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults, by keyword."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if not _is_default(each, value)}


def _is_default(declared: "Field[Any]", value: object) -> bool:
    # A value may be an array, which cannot be compared with None.
    return value is None if declared.default is None else bool(value == declared.default)


def _checked(keyword: str, value: object, declared: Declaration) -> object:
    try:
        if declared.choices and not declared.is_repeated and value not in declared.choices:
            raise Unfit(f"{', '.join(declared.choices[:-1])} or {declared.choices[-1]}")
        return declared.check(value) if declared.check else value
    except Unfit as unfit:
        raise OptionError(f"{named(keyword)} must be {unfit}, not {brief(value)}") from None


def keywords(function: Callable[..., T]) -> Callable[..., T]:
    """In place of each parameter that is annotated with `Options`, take its fields as keywords.

    `help()` shows them all. The function as it was written stays at `__wrapped__`.
    """
    written = signature(function)
    groups = {
        name: parameter.annotation
        for name, parameter in written.parameters.items()
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Options)
    }
    declared = {
        each.name: (each, how) for group in groups.values() for each, how in group.declarations()
    }

    @wraps(function)
    def with_keywords(*arguments: Any, **given: Any) -> T:
        shown.bind(*arguments, **given)  # An unknown keyword is a TypeError, as in any call.
        others = {name: value for name, value in given.items() if name not in declared}
        built = {
            name: group(**{f.name: given[f.name] for f in fields(group) if f.name in given})
            for name, group in groups.items()
        }
        return function(*arguments, **others, **built)

    own = [parameter for name, parameter in written.parameters.items() if name not in groups]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=each.default)
        for name, (each, _) in declared.items()
    ]
    shown = written.replace(parameters=[*own, *added])
    entries = [f"    {name}: {how.help}" for name, (_, how) in declared.items()]
    with_keywords.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *entries])
    vars(with_keywords)["__signature__"] = shown
    return with_keywords


def whole(least: int, most: float = math.inf) -> ValueCheck:
    """NumPy's integers become Python's, which JSON can hold."""

    def check(value: object) -> int:
        if not isinstance(value, Integral) or not least <= int(value) <= most:
            bounds = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
            raise Unfit(f"a whole number, {bounds}")
        return int(value)

    return check


def seconds(value: Any) -> Any:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise Unfit("at least 0 seconds")
    return value


def positive_seconds(value: Any) -> Any:
    if not (isinstance(value, Real) and float(value) > 0):
        raise Unfit("above 0 seconds")
    return value


def listed(texts: Sequence[str]) -> list[str]:
    """For `parse`: a list is written with commas or spaces, or by giving its flag again."""
    return [word for text in texts for word in text.replace(",", " ").split() or [text]]


def listed_integers(texts: Sequence[str]) -> list[int]:
    try:
        return [int(word) for word in listed(texts)]
    except ValueError:
        raise ValueError(f"{' '.join(texts)!r} is not a list of whole numbers") from None
