"""From a predicate's annotations to a function that builds its inputs from unknowns.

The builders are plain Python that the executor can follow. So one piece of code makes the symbols
of the proof, and the numbers of Python's runs.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from halfspec.oracles._symbolic.inputs import Some
from halfspec.oracles._symbolic.interpreter import apply, closure_of, means
from halfspec.oracles._symbolic.numbers import boolean
from halfspec.oracles._symbolic.values import Kind, is_no_int, is_number, kind_of
from halfspec.spec.quantifiers import (
    RELATIONS,
    BuiltDomain,
    ChoiceDomain,
    Domain,
    Limit,
    ListDomain,
    NumberDomain,
    Quantifiers,
    StrategyDomain,
    TupleDomain,
)

_Builder: TypeAlias = Callable[[Some, tuple[int, ...], dict[str, Any]], Any]
"""It takes the unknowns, the indices of the lists around the value, and the earlier arguments."""
_Test: TypeAlias = Callable[[Any, dict[str, Any]], bool]


def inputs_of(quantifiers: Quantifiers) -> Callable[[Some], dict[str, Any]]:
    builders = tuple((name, _builder(domain, name)) for name, domain in quantifiers.items())
    return lambda some: _arguments(builders, some, (), {})


def length_name(name: str) -> str:
    """The unknown that is this list's length."""
    return f"len({name})"


def parts_of(domain: Domain, name: str) -> Iterator[tuple[str, Domain]]:
    """The domain and those inside it, each with the name of its unknown."""
    yield name, domain
    for inner_name, inner in _inside(domain, name):
        yield from parts_of(inner, inner_name)


def _inside(domain: Domain, name: str) -> list[tuple[str, Domain]]:
    match domain:
        case TupleDomain(items):
            return [(f"{name}[{place}]", item) for place, item in enumerate(items)]
        case ListDomain(_, item):
            return [(f"{name}[·]", item)]
        case BuiltDomain(_, _, quantifiers):
            return [(f"{name}.{own}", inner) for own, inner in quantifiers.items()]
    return []


def obstacles(quantifiers: Quantifiers) -> Iterator[tuple[str, str]]:
    """Each domain that no proof can range over, with what would help."""
    for argument, whole in quantifiers.items():
        for name, domain in parts_of(whole, argument):
            if isinstance(domain, StrategyDomain):
                advice = "Annotate it with a type and bounds, and use assume for the rest."
                yield f"{name} comes from a Hypothesis strategy, which can only be tested", advice
            elif isinstance(domain, NumberDomain) and domain.kind is float:
                yield f"{name} is a float, whose rounding is not modelled", "Use Fraction."


def _arguments(
    builders: Sequence[tuple[str, _Builder]], some: Some, at: tuple[int, ...], known: dict[str, Any]
) -> dict[str, Any]:
    for name, build in builders:
        known = known | {name: build(some, at, known)}
    return known


def _builder(domain: Domain, name: str) -> _Builder:
    inner = tuple(_builder(part, part_name) for part_name, part in _inside(domain, name))
    match domain:
        case NumberDomain(kind, limits):
            return _number(name, kind is int, limits)
        case ChoiceDomain(values):
            return _choice(name, values)
        case TupleDomain():
            return lambda some, at, known: tuple([build(some, at, known) for build in inner])
        case ListDomain():
            return _list(name, domain, inner[0])
        case BuiltDomain(function, shared, quantifiers):
            own = tuple(zip(quantifiers, inner, strict=True))
            return lambda some, at, known: function(
                **_arguments(own, some, at, {argument: known[argument] for argument in shared})
            )
    raise ValueError(f"no proof ranges over {domain}")


def _end(end: Any, known: dict[str, Any]) -> Any:
    value = known[end] if isinstance(end, str) else end
    return len(value) if isinstance(value, list | tuple) else value


def _within(limits: Sequence[Limit]) -> _Test:
    sides = tuple((RELATIONS[limit.relation], limit.end) for limit in limits)
    return lambda value, known: all(holds(value, _end(end, known)) for holds, end in sides)


def _number(name: str, is_whole: bool, limits: Sequence[Limit]) -> _Builder:
    """The first limit on each side guides the draws, and all of them are then assumed."""
    floor = next((limit.end for limit in limits if limit.relation in "≥>"), None)
    ceiling = next((limit.end for limit in limits if limit.relation in "≤<"), None)
    is_within = _within(limits)

    def build(some: Some, at: tuple[int, ...], known: dict[str, Any]) -> int | Fraction:
        ask = some.integer if is_whole else some.fraction
        value = ask(name, *at, least=_end(floor, known), most=_end(ceiling, known))
        some.assume(is_within(value, known))
        return value

    return build


def _choice(name: str, values: tuple[Any, ...]) -> _Builder:
    if len(values) == 2:
        return lambda some, at, known: values[1] if some.boolean(name, *at) else values[0]
    return lambda some, at, known: values[some.integer(name, *at, least=0, most=len(values) - 1)]


def _list(name: str, domain: ListDomain, item: _Builder) -> _Builder:
    kind, size = domain.kind, domain.size and domain.size.end
    limits = (*domain.limits, Limit("≥", 0))
    any_length, is_within = _number(length_name(name), True, limits), _within(limits)

    def build(some: Some, at: tuple[int, ...], known: dict[str, Any]) -> Any:
        length = any_length(some, at, known) if size is None else _end(size, known)
        some.assume(is_within(length, known))
        return kind([item(some, (*at, index), known) for index in range(length)])

    return build


def membership(quantifiers: Quantifiers) -> Callable[[dict[str, Any]], bool]:
    """A test that arguments lie in their domains. The executor can follow it too."""
    tests = tuple((name, _test(domain)) for name, domain in quantifiers.items())
    return lambda known: all(test(known[name], known) for name, test in tests)


def _is_of_kind(value: Any, kind: type) -> bool:
    return type(value) is kind


@means(_is_of_kind)
def _may_stand_for(value: Any, kind: type) -> Any:
    """The solver reads a fraction as any real number, so a lemma about fractions covers those."""
    if is_number(value) and kind_of(value) == Kind.REAL:
        return boolean(is_no_int(value)) if kind is Fraction else False
    return apply(closure_of(_is_of_kind), value, kind)


def _test(domain: Domain) -> _Test:
    inner = tuple(_test(part) for _, part in _inside(domain, ""))
    match domain:
        case NumberDomain(number, limits):
            is_within = _within(limits)
            return lambda value, known: _is_of_kind(value, number) and is_within(value, known)
        case ChoiceDomain(values):
            return lambda value, known: any(type(value) is type(v) and value == v for v in values)
        case TupleDomain():
            return lambda value, known: (
                type(value) is tuple
                and len(value) == len(inner)
                and all(test(item, known) for test, item in zip(inner, value, strict=True))
            )
        case ListDomain():
            kind: Any = domain.kind
            fits = _within(domain.limits)
            return lambda value, known: (
                isinstance(value, kind)
                and fits(len(value), known)
                and all(inner[0](item, known) for item in value)
            )
    return lambda value, known: False
