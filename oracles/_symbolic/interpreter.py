"""Calls, attributes and iteration: the parts of Python that run other code."""

import collections.abc
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from types import FunctionType, ModuleType
from typing import Any

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.comparisons import SETS, is_generated
from halfspec.oracles._symbolic.items import is_nonempty
from halfspec.oracles._symbolic.numbers import is_nonzero, is_number, kind_of
from halfspec.oracles._symbolic.paths import current, fail, refuse
from halfspec.oracles._symbolic.scopes import UNSET, Closure, Scope
from halfspec.oracles._symbolic.solver import FALSE, TRUE, Term
from halfspec.oracles._symbolic.source import definition_of
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Partial,
    Record,
    Shuffled,
    Stream,
    adopt,
    contents,
    describe,
    is_constant,
    is_plain,
    kind_of_collection,
    leaves,
)

DICTS = (dict, collections.defaultdict)
MEANINGS: dict[Any, Callable[..., Any]] = {}
"""What the executor does in place of a function whose text it does not run."""
_CACHED = type(lru_cache(len))
_ABSENT = object()


@dataclass(frozen=True)
class Spread:
    """The arguments of f(*items), when there may be any number of them."""

    items: Items


def call(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    if isinstance(function, Partial):
        named = {**function.keywords, **keywords}
        return call(function.function, (*function.arguments, *arguments), named)
    if is_constant(function) and function in MEANINGS:
        _bound(_signature(MEANINGS[function]), function, arguments, keywords, refuse)
        return MEANINGS[function](*arguments, **keywords)
    if isinstance(function, Record):
        return call_method(function, "__call__", *arguments, **keywords)
    if isinstance(function, type):
        return _construct(function, arguments, keywords)
    if isinstance(function, _CACHED):
        dicts.hashed((*arguments, *keywords.values()))
        return call(function.__wrapped__, arguments, keywords)
    if isinstance(function, FunctionType):
        function = _closure_of(function)
    if not isinstance(function, Closure):
        refuse(f"a call of {getattr(function, '__qualname__', describe(function))}")

    # Statements call functions, and functions run statements.
    from halfspec.oracles._symbolic.statements import run_function

    name = getattr(function.definition, "name", "a lambda")
    return run_function(function, _bound(function.signature, name, arguments, keywords, fail))


@lru_cache(maxsize=1024)
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def _bound(
    signature: inspect.Signature,
    callee: Any,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    stop: Callable[[str], Any],
) -> dict[str, Any]:
    try:
        binding = signature.bind(*arguments, **keywords)
    except TypeError as error:
        stop(f"these arguments to {getattr(callee, '__name__', callee)}: {error}")
    binding.apply_defaults()
    return dict(binding.arguments)


def _adopted_signature(function: FunctionType) -> inspect.Signature:
    signature = inspect.signature(function, follow_wrapped=False)
    return signature.replace(
        parameters=[
            p if p.default is p.empty else p.replace(default=adopt(p.default))
            for p in signature.parameters.values()
        ]
    )


def _closure_of(function: FunctionType) -> Closure:
    definition = definition_of(function)
    if definition is None or hasattr(function, "__signature__"):
        refuse(f"{function.__qualname__}, whose source is missing or differs from its code")
    current().proof.followed.add(function)
    names = dict.fromkeys(function.__code__.co_freevars, UNSET)
    for name, cell in zip(names, function.__closure__ or (), strict=True):
        names[name] = adopt(cell.cell_contents)
    scope = Scope(names, module=function.__globals__, function=function)
    return Closure(definition, _adopted_signature(function), scope)


def _of_class(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)


def _is_ordinary(cls: type) -> bool:
    hooks = ("__new__", "__getattribute__", "__getattr__")
    return _of_class(type(cls), "__call__") is vars(type)["__call__"] and all(
        _of_class(cls, hook) is _of_class(object, hook) for hook in hooks
    )


def _construct(cls: type, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Record:
    initializer = _of_class(cls, "__init__")
    if (
        not _is_ordinary(cls)
        or inspect.isabstract(cls)
        or not isinstance(initializer, FunctionType)
    ):
        refuse(f"a call of {cls.__name__}")
    record = Record(cls, builder=current().stretch)
    if is_generated(initializer):
        given = _bound(_adopted_signature(initializer), cls, (record, *arguments), keywords, fail)
        _, *names = given
        if set(names) != {field.name for field in fields(cls)}:
            refuse(f"the fields of {cls.__name__}")
        record.fields = {name: given[name] for name in names}
        if "__post_init__" in initializer.__code__.co_names:
            call_method(record, "__post_init__")
    else:
        call(initializer, (record, *arguments), keywords)
    record.builder = None
    return record


def set_field(record: Any, name: Any, value: Any) -> None:
    if not isinstance(record, Record) or record.builder is not current().stretch:
        refuse("a change to an object, outside the plain course of its constructor")
    if type(name) is not str or hasattr(_of_class(record.cls, name), "__set__"):
        refuse(f"setting the attribute {name}")
    record.fields[name] = value


def assign_attribute(record: Any, name: str, value: Any) -> None:
    if (
        isinstance(record, Record)
        and _of_class(record.cls, "__setattr__") is not object.__setattr__
    ):
        refuse(f"setting an attribute of {describe(record)}")
    set_field(record, name, value)


def attribute(value: Any, name: Any) -> Any:
    if isinstance(value, ModuleType) and hasattr(value, name):
        return adopt(getattr(value, name))
    if isinstance(value, type) and hasattr(value, name):
        return adopt(getattr(value, name))
    if isinstance(value, Record) and _is_ordinary(value.cls):
        return _attribute_of_record(value, name)
    if (kind := kind_of_collection(value)) and (method := getattr(kind, name, None)) in MEANINGS:
        return Partial(method, (value,))
    refuse(f"the attribute {name} of {describe(value)}")


def _attribute_of_record(record: Record, name: str) -> Any:
    member = _of_class(record.cls, name)
    if type(member) is property:
        return call(member.fget, (record,), {})
    if name in record.fields and not hasattr(member, "__set__"):
        return record.fields[name]
    if type(member) is cached_property:
        result = call(member.func, (record,), {})
        if record.builder is current().stretch:
            record.fields[name] = result
        elif record.builder is not None or isinstance(result, Stream):
            refuse(f"the cached property {name} here")
        return result
    if isinstance(member, FunctionType):
        return Partial(member, (record,))
    if type(member) in (classmethod, staticmethod):
        return adopt(getattr(record.cls, name))
    if member is _ABSENT or hasattr(member, "__get__"):
        refuse(f"the attribute {name} of {describe(record)}")
    return adopt(member)


def has_method(value: Any, name: str) -> bool:
    return isinstance(value, Record) and _of_class(value.cls, name) is not _ABSENT


def call_method(record: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    """A special method, which Python looks up in the class alone."""
    method = _of_class(record.cls, name) if isinstance(record, Record) else None
    if not isinstance(method, FunctionType):
        refuse(f"{name} of {describe(record)}")
    return call(method, (record, *arguments), keywords)


def items_of(value: Any) -> Items:
    """What iterating over the value gives."""
    if isinstance(value, Record):
        iterator = call_method(value, "__iter__")
        return items_of(iterator) if isinstance(iterator, Stream) else fail("no iterator is given")
    if isinstance(value, Stream):
        if value.produce is None or value.stretch is not current().stretch:
            refuse("an iterator that may be used more than once")
        produce, value.produce = value.produce, None
        return produce()
    kind = kind_of_collection(value)
    if kind is None:
        refuse(f"a loop over {describe(value)}")
    items = contents(value)
    if kind in DICTS:
        return dicts.keys(items)
    if kind in SETS and not (is_plain(items) and len(items) <= 1):
        # Of 1 and Fraction(1), a set keeps only one.
        if len({kind_of(n) for item in leaves(items) for n in dicts.numbers_in_key(item)}) > 1:
            refuse("a loop over a set with different types of number")
        return (Shuffled(items),)
    return items


def later(iterable: Any) -> Callable[[], Items]:
    """iter(iterable): Python checks at once that it can be iterated, and does so when asked."""
    if isinstance(iterable, Stream):
        return lambda: items_of(iterable)
    items = items_of(iterable)
    return lambda: items


def truth(value: Any) -> Term:
    if is_number(value):
        return is_nonzero(value)
    if isinstance(value, tuple | Container):
        return is_nonempty(contents(value))
    if value is None or type(value) is str:
        return TRUE if value else FALSE
    if has_method(value, "__bool__"):
        return truth(call_method(value, "__bool__"))
    if has_method(value, "__len__"):
        return truth(call_method(value, "__len__"))
    if not isinstance(value, Record | Closure | FunctionType | Stream):
        refuse(f"the truth of {describe(value)}")
    return TRUE
