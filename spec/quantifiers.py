"""What a claim ranges over, read from its predicate's annotations.

The tests and the proof both start from these domains, so they speak of the same cases.
"""

import inspect
import math
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Annotated, Any, ForwardRef, Literal, TypeAlias, TypeVar, get_args, get_origin

import annotated_types

from halfspec.spec.arithmetic import rational
from halfspec.spec.errors import HalfspecError
from halfspec.spec.signatures import signature

_T = TypeVar("_T")
_UNDER_TEST = "under test"
_MOST_SHOWN = 12
_USE_THESE = (
    ". Use int, bool, Fraction, float, Literal, list[...] or tuple[...] of these, "
    "or a Hypothesis strategy inside Annotated"
)

UnderTest: TypeAlias = Annotated[_T, _UNDER_TEST]
"""Marks an argument as code or an oracle that the plan supplies. The others are quantified."""

SUPPLIED = ("rng", "false_alarm", "is_rare", "is_pac", "has_law")
"""The arguments that a statistical check gives to its predicate."""

RELATIONS = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}


class Excluded(HalfspecError):
    """These values do not meet an assumption."""


class QuantifierError(HalfspecError, ValueError):
    """An annotation does not say what its argument ranges over."""


def assume(condition: object) -> bool:
    """Leave out the cases in which this is false."""
    if not condition:
        raise Excluded
    return True


@dataclass(frozen=True)
class Size:
    """A list's length: a number, an earlier integer argument, or that of an earlier list."""

    length: int | str


class Built:
    """The values that a function returns, as its own annotations and assumptions allow.

    It gets the earlier arguments that are named here, as in `Built(clause_over, "n")`.
    """

    def __init__(self, function: Callable[..., Any], *shared: str) -> None:
        evaluate_annotations(function)
        self.function = function
        self.shared = shared


@dataclass(frozen=True)
class Limit:
    """One side of a range. A name stands for that earlier argument, or for its length."""

    relation: str
    """A key of `RELATIONS`."""
    end: int | Fraction | float | str

    def end_in(self, earlier: Mapping[str, Any]) -> Any:
        value = earlier[self.end] if isinstance(self.end, str) else self.end
        return len(value) if isinstance(value, list | tuple) else value

    def __str__(self) -> str:
        return f"{self.relation} {str(self.end).removesuffix('.0')}"


@dataclass(frozen=True)
class Span:
    """The numbers of one kind between two ends, once the arguments before them have values."""

    kind: type
    low: Any = -math.inf
    high: Any = math.inf
    left_out: frozenset[Any] = frozenset()
    """The ends of the limits that are strict."""

    @staticmethod
    def of(kind: type, limits: Iterable[Limit], earlier: Mapping[str, Any]) -> "Span":
        """It raises `Excluded` if there is no such number."""
        low: Any = -math.inf
        high: Any = math.inf
        left_out = set()
        for limit in limits:
            end = limit.end_in(earlier)
            if kind is int:
                end = _NEAREST_INTEGER[limit.relation](end)
            elif limit.relation in "<>":
                left_out.add(end)
            low, high = (max(low, end), high) if limit.relation in "≥>" else (low, min(high, end))
        assume(low < high or (low == high and low not in left_out))
        return Span(kind, low, high, frozenset(left_out))

    def contains(self, number: Any) -> bool:
        return self.low <= number <= self.high and number not in self.left_out

    @cached_property
    def origin(self) -> Fraction:
        """The point that is nearest to 0. It may be an end that is left out."""
        return Fraction(min(max(self.low, 0), self.high))

    @cached_property
    def width(self) -> Fraction | float:
        is_endless = self.low == -math.inf or self.high == math.inf
        return math.inf if is_endless else Fraction(self.high) - Fraction(self.low)

    @cached_property
    def unit(self) -> Fraction:
        """The scale on which its numbers are simple."""
        return Fraction(min(self.width, 1) or 1)

    def steps(self, step: Fraction, reach: float) -> tuple[int, int]:
        """The least and most k for which origin + k·step is in the span, and within reach."""
        distance = Fraction(min(reach, self.width))
        low = Fraction(max(self.low, self.origin - distance))
        high = Fraction(min(self.high, self.origin + distance))
        least, most = math.ceil((low - self.origin) / step), math.floor((high - self.origin) / step)
        least += self.origin + least * step in self.left_out
        most -= self.origin + most * step in self.left_out
        assume(least <= most)
        return least, most


_NEAREST_INTEGER: dict[str, Callable[[Any], int]] = {
    "≥": math.ceil,
    ">": lambda end: math.floor(end) + 1,
    "≤": math.floor,
    "<": lambda end: math.ceil(end) - 1,
}


@dataclass(frozen=True)
class NumberDomain:
    kind: type
    """`int`, `Fraction` or `float`. Floats are finite."""
    limits: tuple[Limit, ...] = ()

    def __str__(self) -> str:
        noun = {int: "an integer", Fraction: "a fraction", float: "a float"}[self.kind]
        return f"{noun} {' and '.join(map(str, self.limits))}".strip()


@dataclass(frozen=True)
class ChoiceDomain:
    """A `Literal`, or `bool`."""

    values: tuple[Any, ...]

    def __str__(self) -> str:
        words = [_plain(value) for value in self.values[:_MOST_SHOWN]]
        if len(self.values) > _MOST_SHOWN or any(len(w) > 20 or " at 0x" in w for w in words):
            return f"one of {len(self.values):,} listed values"
        return " or ".join(words)


@dataclass(frozen=True)
class TupleDomain:
    items: tuple["Domain", ...]

    def __str__(self) -> str:
        return f"({'; '.join(map(str, self.items))})"


@dataclass(frozen=True)
class ListDomain:
    kind: type
    """`list`, or `tuple` for `tuple[T, ...]`."""
    item: "Domain"
    limits: tuple[Limit, ...] = ()
    """On its length. A `Size` gives two, with the same end."""

    @property
    def size(self) -> Limit | None:
        """The limit whose end is the length, if that is fixed."""
        floors = (limit for limit in self.limits if limit.relation == "≥")
        return next((floor for floor in floors if Limit("≤", floor.end) in self.limits), None)

    def lengths(self, earlier: Mapping[str, Any]) -> Span:
        return Span.of(int, (Limit("≥", 0), *self.limits), earlier)

    def __str__(self) -> str:
        fixed = self.size
        sides = [str(limit) for limit in self.limits if not fixed or limit.end != fixed.end]
        lengths = " and ".join([str(fixed.end), *sides] if fixed else sides)
        length = f"length {lengths}" if lengths else "any length"
        return f"a {self.kind.__name__} of {length}, each item {self.item}"


@dataclass(frozen=True)
class BuiltDomain:
    """What `function` returns for the `shared` earlier arguments and its own `quantifiers`."""

    function: Callable[..., Any]
    shared: tuple[str, ...]
    quantifiers: "Quantifiers"

    def __str__(self) -> str:
        own = [f"{name}: {domain}" for name, domain in self.quantifiers.items()]
        return f"{self.function.__name__}({'; '.join([*self.shared, *own])})"


@dataclass(frozen=True)
class StrategyDomain:
    """What a Hypothesis strategy draws. It can be tested, but not listed or proved."""

    strategy: Any

    def __str__(self) -> str:
        return "what its strategy draws"


Domain: TypeAlias = (
    NumberDomain | ChoiceDomain | TupleDomain | ListDomain | BuiltDomain | StrategyDomain
)
Quantifiers: TypeAlias = Mapping[str, Domain]
"""Each quantified argument, in order. A domain may depend on the arguments before it."""


def domains_in(domains: Iterable[Domain]) -> Iterator[Domain]:
    """These, and all those that they are made of."""
    for domain in domains:
        yield domain
        match domain:
            case TupleDomain():
                yield from domains_in(domain.items)
            case ListDomain():
                yield from domains_in([domain.item])
            case BuiltDomain():
                yield from domains_in(domain.quantifiers.values())


def is_listable(quantifiers: Quantifiers) -> bool:
    return not any(isinstance(each, StrategyDomain) for each in domains_in(quantifiers.values()))


def is_finite(quantifiers: Quantifiers) -> bool:
    def has_ends(domain: Domain) -> bool:
        if not isinstance(domain, NumberDomain | ListDomain):
            return True
        is_upper = {limit.relation in "≤<" for limit in domain.limits}
        if isinstance(domain, ListDomain):
            return True in is_upper
        return domain.kind is int and len(is_upper) == 2

    return is_listable(quantifiers) and all(map(has_ends, domains_in(quantifiers.values())))


def described(predicate: Callable[..., Any], quantifiers: Quantifiers) -> str:
    words = "; ".join(f"{name}, {domain}" for name, domain in quantifiers.items())
    return words or f"{predicate.__name__}, which has no quantifier"


def narrowed(predicate: Callable[..., Any], within: Mapping[str, Any]) -> Quantifiers:
    """A domain for each of these arguments, from its strategy or its list of values."""
    if unknown := within.keys() - signature(predicate).parameters.keys():
        raise QuantifierError(f"{predicate.__name__} has no argument {', '.join(sorted(unknown))}")
    return {
        name: StrategyDomain(values) if is_strategy(values) else ChoiceDomain(tuple(values))
        for name, values in within.items()
    }


def is_strategy(value: object) -> bool:
    return hasattr(value, "flatmap") and not isinstance(value, type)


def evaluate_annotations(function: Callable[..., Any]) -> None:
    """Evaluate postponed annotations now: a worker gets the function without its module's names."""
    written = inspect.unwrap(function)
    if not inspect.isfunction(written):
        return
    found = signature(written)
    annotations = {name: each.annotation for name, each in found.parameters.items()}
    written.__annotations__ = {
        name: _evaluated(annotation, written)
        for name, annotation in (annotations | {"return": found.return_annotation}).items()
        if annotation is not found.empty
    }


def _evaluated(annotation: Any, function: Callable[..., Any]) -> Any:
    """One that cannot be evaluated stays text. A part's may be for type checkers alone."""
    text = annotation.__forward_arg__ if isinstance(annotation, ForwardRef) else annotation
    if isinstance(text, str):
        with suppress(Exception):
            return eval(text, inspect.unwrap(function).__globals__)
    return text


def quantifiers_of(
    predicate: Callable[..., Any],
    given: Collection[str] = (),
    known: Quantifiers | None = None,
) -> dict[str, Domain]:
    """The domain of each argument, or an error that lists every annotation that gives none.

    An argument is not quantified if it is `given`, has a default, or is in `SUPPLIED`.
    The `known` domains stand in for those arguments' annotations.
    """
    domains: dict[str, Domain] = {}
    problems = []
    for name, parameter in signature(predicate).parameters.items():
        try:
            if known and name in known:
                domains[name] = known[name]
            elif name not in (*given, *SUPPLIED) and _is_quantified(parameter):
                domains[name] = _domain(_evaluated(parameter.annotation, predicate), domains)
        except QuantifierError as error:
            problems.append(f"the argument {name} of {predicate.__name__} {error}")
            domains[name] = NumberDomain(int)  # So that later arguments are not blamed for it.
    if problems:
        message = "; ".join(problems)
        repeats = max(message.count(_USE_THESE) - 1, 0)
        raise QuantifierError(message.replace(_USE_THESE, "", repeats))
    return domains


def _is_quantified(parameter: inspect.Parameter) -> bool:
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise QuantifierError("cannot be given by name, as each argument of a claim is")
    marks = getattr(parameter.annotation, "__metadata__", ())
    if parameter.default is not parameter.empty:
        if not all(isinstance(mark, str) for mark in marks):
            raise QuantifierError("has a domain and a default, which would fix it: drop one")
        return False
    if _UNDER_TEST in marks:
        raise QuantifierError("is under test, so give it a default or put it in a plan's parts")
    if parameter.annotation is parameter.empty:
        raise QuantifierError("has no annotation, such as int, to say what it ranges over")
    return True


def _domain(annotation: Any, earlier: Quantifiers) -> Domain:
    base, marks = _base_and_marks(annotation)
    for mark in marks:
        if is_strategy(mark) or isinstance(mark, Built):
            if len(marks) > 1:
                raise QuantifierError("has a strategy or Built, which takes no other bound")
            return _built(mark, earlier) if isinstance(mark, Built) else StrategyDomain(mark)

    origin, arguments = get_origin(base), get_args(base)
    if base in (int, Fraction, float):
        return NumberDomain(base, tuple(_limits_on_number(marks, base, earlier)))
    is_list = origin in (list, Sequence) and len(arguments) == 1
    if is_list or (origin is tuple and arguments[1:] == (...,)):
        limits = tuple(_limits_on_length(marks, earlier))
        return ListDomain(list if is_list else tuple, _domain(arguments[0], earlier), limits)

    domain: Domain
    if base is bool or origin is Literal:
        domain = ChoiceDomain((False, True) if base is bool else arguments)
    elif origin is tuple and arguments:
        domain = TupleDomain(tuple(_domain(item, earlier) for item in arguments))
    elif isinstance(base, str | ForwardRef):
        raise QuantifierError(f"has the annotation {base!r}, which its module cannot evaluate")
    else:
        raise QuantifierError(f"has the type {inspect.formatannotation(base)}{_USE_THESE}")
    if marks:
        raise QuantifierError(f"has {marks[0]!r}, but only numbers and lists take bounds")
    return domain


def _base_and_marks(annotation: Any) -> tuple[Any, list[Any]]:
    """A type, and what `Annotated` says of it. Text is a comment."""
    if type(annotation).__name__ == "TypeAliasType":
        return _base_and_marks(annotation.__value__)
    if is_strategy(annotation):
        return object, [annotation]
    if get_origin(annotation) is not Annotated:
        return annotation, []
    base, marks = _base_and_marks(annotation.__origin__)
    for mark in annotation.__metadata__:
        if isinstance(mark, type):
            raise QuantifierError(f"has {mark.__name__} without its value, as in Ge(0)")
        if isinstance(mark, annotated_types.GroupedMetadata):
            marks += mark
        elif not isinstance(mark, str):
            marks.append(mark)
    return base, marks


def _built(built: Built, earlier: Quantifiers) -> BuiltDomain:
    for name in built.shared:
        if name not in earlier or name not in signature(built.function).parameters:
            raise QuantifierError(f"shares {name!r}, which must be an earlier argument of both")
    try:
        found = quantifiers_of(built.function, known={name: earlier[name] for name in built.shared})
    except QuantifierError as error:
        raise QuantifierError(f"cannot be built: {error}") from None
    own = {name: domain for name, domain in found.items() if name not in built.shared}
    return BuiltDomain(built.function, built.shared, own)


def _limits_on_number(marks: Sequence[Any], kind: type, earlier: Quantifiers) -> Iterator[Limit]:
    for mark in marks:
        match mark:
            case annotated_types.Ge(ge=end):
                relation: str = "≥"
            case annotated_types.Gt(gt=end):
                relation = ">"
            case annotated_types.Le(le=end):
                relation = "≤"
            case annotated_types.Lt(lt=end):
                relation = "<"
            case _:
                raise QuantifierError(f"has {mark!r}. A number takes Ge, Gt, Le and Lt, or assume")
        if end != (-math.inf if relation in "≥>" else math.inf):
            yield Limit(relation, _end(end, kind, earlier))


def _end(end: Any, kind: type, earlier: Quantifiers) -> int | Fraction | float | str:
    if isinstance(end, str):
        if end not in earlier:
            raise QuantifierError(f"is bounded by {end!r}, which is no earlier quantified argument")
        return end
    if not isinstance(end, Real) or end != end or end in (math.inf, -math.inf):
        raise QuantifierError(f"is bounded by {end!r}, which is not a finite number")
    exact: Any = end
    return float(end) if kind is float else rational(exact)


def _limits_on_length(marks: Sequence[Any], earlier: Quantifiers) -> Iterator[Limit]:
    for mark in marks:
        match mark:
            case Size(length=end):
                relations = "≥≤"
            case annotated_types.MinLen(min_length=end):
                relations = "≥"
            case annotated_types.MaxLen(max_length=end):
                relations = "≤"
            case _:
                raise QuantifierError(
                    f"has {mark!r}. A list takes Size, MinLen and MaxLen, and bounds on its items "
                    "go inside, as in list[Annotated[int, Ge(0)]]"
                )
        length = _end(end, int, earlier)
        source = earlier[length] if isinstance(length, str) else NumberDomain(type(length))
        if isinstance(source, NumberDomain) and source.kind is not int:
            raise QuantifierError(f"has the length {end!r}, which is not an integer")
        yield from (Limit(relation, length) for relation in relations)


def _plain(value: object) -> str:
    return repr(value) if isinstance(value, str) else str(value)
