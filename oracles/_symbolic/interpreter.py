"""Calls, attributes and iteration: the parts of Python that run other code."""

import collections
import dataclasses
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.changes import (
    add_to,
    ahead_of_time,
    changing,
    extents_read,
    freeze,
    objects_in,
    watching,
)
from halfspec.oracles._symbolic.classes import (
    ABSENT,
    adopt,
    flaw_of,
    is_constant,
    is_frozen,
    is_generated,
    of_class,
)
from halfspec.oracles._symbolic.comparisons import SETS
from halfspec.oracles._symbolic.items import is_nonempty
from halfspec.oracles._symbolic.numbers import is_nonzero, whole
from halfspec.oracles._symbolic.paths import current, fail, fresh, refuse, require
from halfspec.oracles._symbolic.scopes import UNSET, Closure, Scope
from halfspec.oracles._symbolic.source import definition_of
from halfspec.oracles._symbolic.terms import BOOL, FALSE, TRUE, Term
from halfspec.oracles._symbolic.values import (
    LOST,
    Container,
    Extent,
    Items,
    Kind,
    Number,
    Partial,
    Record,
    Shuffled,
    Stream,
    contents,
    describe,
    is_number,
    is_plain,
    kind_of,
    kind_of_collection,
    leaves,
    note_reading,
)

_F = TypeVar("_F", bound=Callable[..., Any])
DICTS = (dict, collections.defaultdict)
MEANINGS: dict[Any, Callable[..., Any]] = {}
"""What the executor does in place of a function whose text it does not run."""


@dataclasses.dataclass(frozen=True)
class Spread:
    """The arguments of f(*items), when there may be any number of them."""

    items: Items


@dataclasses.dataclass(frozen=True, eq=False)
class Length(Number):
    """The length of a collection, which fits in a machine word since the collection exists."""


def means(*functions: Any) -> Callable[[_F], _F]:
    """The meaning must take just the arguments that the function does, or fewer."""

    def register(meaning: _F) -> _F:
        MEANINGS.update(dict.fromkeys(functions, meaning))
        return meaning

    return register


def call(
    function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any], on_conjunct: Any = None
) -> Any:
    if isinstance(function, Partial):
        named = {**function.keywords, **keywords}
        return call(function.function, (*function.arguments, *arguments), named, on_conjunct)
    if is_constant(function) and function in MEANINGS:
        meaning = MEANINGS[function]
        _bound(_signature(meaning), describe(function), arguments, keywords, refuse)
        return meaning(*arguments, **keywords)
    if isinstance(function, Record):
        return call_method(function, "__call__", *arguments, **keywords)
    if isinstance(function, type):
        return _construct(function, arguments, keywords)
    closure = closure_of(function) if isinstance(function, FunctionType) else function
    if not isinstance(closure, Closure):
        refuse(f"a call of {describe(function)}")

    # Statements call functions, and functions run statements.
    from halfspec.oracles._symbolic.functions import run_function

    name = getattr(closure.definition, "name", "a lambda")
    given = _bound(closure.signature, name, arguments, keywords, fail)
    if on_conjunct is not None:
        return run_function(closure, given, on_conjunct)
    notebook = current().proof.notebook
    return notebook.call_with_lemmas(function, given, lambda: run_function(closure, given, None))


def apply(function: Any, *arguments: Any) -> Any:
    return call(function, arguments, {})


@lru_cache(maxsize=1024)
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function)


def _bound(
    signature: inspect.Signature,
    callee: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    stop: Callable[[str], Any],
) -> dict[str, Any]:
    try:
        binding = signature.bind(*arguments, **keywords)
    except TypeError as error:
        stop(f"these arguments to {callee}: {error}")
    binding.apply_defaults()
    return dict(binding.arguments)


def _adopted_signature(function: FunctionType) -> inspect.Signature:
    """From its code and defaults alone, since its attributes may tell another story."""
    bare = FunctionType(function.__code__, {}, closure=function.__closure__)
    bare.__defaults__ = tuple(map(adopt, function.__defaults__ or ()))
    bare.__kwdefaults__ = {key: adopt(v) for key, v in (function.__kwdefaults__ or {}).items()}
    return inspect.signature(bare)


def _is_from_a_library(function: FunctionType) -> bool:
    """Its text could be followed, but a refusal deep inside it would help nobody."""
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    folder = os.path.dirname(os.__file__)
    is_standard = function.__code__.co_filename.startswith((folder, "<frozen"))
    return package in ("numpy", "scipy") or (is_standard and package in sys.stdlib_module_names)


def closure_of(function: Any) -> Closure:
    if _is_from_a_library(function):
        refuse(f"a call of {describe(function)}")
    sources = current().proof.notebook.sources
    if function not in sources:
        sources[function] = definition_of(function)
    if sources[function] is None:
        refuse(f"{function.__qualname__}, whose source is missing or differs from its code")
    names: dict[str, Any] = dict.fromkeys(function.__code__.co_freevars, UNSET)
    for name, cell in zip(names, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell may be empty.
            names[name] = adopt(cell.cell_contents)
    signature, scope = _adopted_signature(function), Scope(names, function)
    return Closure(sources[function], signature, scope, function.__code__)


def _construct(cls: type, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Record:
    if flaw := "is abstract" if inspect.isabstract(cls) else flaw_of(cls):
        is_built_in = cls.__module__ == "builtins" or flaw.startswith(
            f"is built on {cls.__name__},"
        )
        refuse(
            f"a call of {describe(cls)}"
            if is_built_in
            else f"the class {cls.__name__}, which {flaw}"
        )
    record = Record(cls)
    owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
    if owner is object and not (arguments or keywords):
        return record
    if is_generated(owner, "__init__"):
        _set_fields(record, owner, arguments, keywords)
    elif (result := call_method(record, "__init__", *arguments, **keywords)) is not None:
        fail(f"__init__ may return {describe(result)}")
    if is_frozen(cls):
        record.frozen = "whose class is frozen"
    return record


def _set_fields(
    record: Record, owner: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> None:
    """What the __init__ of a dataclass does."""
    signature = _adopted_signature(owner.__init__)
    given = _bound(signature, owner.__name__, (record, *arguments), keywords, fail)
    for field in dataclasses.fields(owner):
        if not field.init:
            refuse(f"the attribute {field.name}, which is left out of __init__")
        value = given[field.name]
        is_left_out = value is signature.parameters[field.name].default
        if is_left_out and field.default_factory is not dataclasses.MISSING:
            value = apply(adopt(field.default_factory))
        (set_field if is_frozen(owner) else assign_attribute)(record, field.name, value)
    if "__post_init__" in owner.__init__.__code__.co_names:
        apply(attribute(record, "__post_init__"))


@means(object.__setattr__)
def set_field(record: Any, name: Any, value: Any, /) -> None:
    if not isinstance(record, Record) or type(name) is not str:
        refuse(f"setting an attribute of {describe(record)}")
    if _takes_precedence(of_class(record.cls, name)):
        refuse(f"setting the attribute {name}, which its class manages")
    changing(record)
    record.fields[name] = value


def assign_attribute(record: Any, name: str, value: Any) -> None:
    if isinstance(record, Record) and is_frozen(record.cls):
        refuse(f"setting an attribute of {describe(record)}, whose class is frozen")
    set_field(record, name, value)


def _takes_precedence(member: Any) -> bool:
    return any(of_class(type(member), hook) is not ABSENT for hook in ("__set__", "__delete__"))


@means(getattr)
def attribute(value: Any, name: Any, /) -> Any:
    if type(name) is not str:
        refuse(f"an attribute that is named by {describe(name)}")
    if type(value) is ModuleType and not name.startswith("__"):
        # halfspec's own packages load their names when they are first asked for.
        is_lazy = value.__name__.startswith("halfspec") and hasattr(value, name)
        if name in vars(value) or is_lazy:
            return adopt(getattr(value, name))
    if isinstance(value, type):
        if value is object and name == "__setattr__":
            return object.__setattr__
        if flaw_of(value) is None and not _takes_precedence(of_class(type(value), name)):
            return _member(value, name, ())
    if isinstance(value, Record):
        return _attribute_of_record(value, name)
    kind = int if is_number(value) and kind_of(value) == Kind.INT else kind_of_collection(value)
    if kind and is_constant(method := of_class(kind, name)) and method in MEANINGS:
        return Partial(method, (value,))
    refuse(f"the attribute {name} of {describe(value)}")


def _member(cls: type, name: str, instance: tuple[Record, ...]) -> Any:
    member = of_class(cls, name)
    if type(member) is FunctionType:
        return Partial(member, instance) if instance else member
    if type(member) in (classmethod, staticmethod) and type(member.__func__) is FunctionType:
        return Partial(member.__func__, (cls,) if type(member) is classmethod else ())
    if member is ABSENT or of_class(type(member), "__get__") is not ABSENT:
        refuse(f"the attribute {name} of the class {cls.__name__}")
    return adopt(member)


def _attribute_of_record(record: Record, name: str) -> Any:
    note_reading(record)
    member = of_class(record.cls, name)
    if type(member) is property:
        return apply(adopt(member.fget), record)
    if name in record.fields and not _takes_precedence(member):
        return record.fields[name]
    if type(member) is cached_property and member.attrname == name:
        return _cached(record, name, adopt(member.func))
    return _member(record.cls, name, (record,))


def _cached(record: Record, name: str, compute: Any) -> Any:
    """Where nothing that it reads can change, it does not matter when it was first worked out."""
    if record.can_change:
        result = apply(compute, record)
        changing(record)
        record.fields[name] = result
        return result
    if not is_frozen(record.cls) or any(
        part.can_change or not isinstance(part, Container | Record) for part in objects_in(record)
    ):
        refuse(f"the cached property {name} of an object that can change")
    with ahead_of_time():
        result = apply(compute, record)
    freeze(result, "that is cached")
    return result


def has_method(value: Any, name: str) -> bool:
    return isinstance(value, Record) and of_class(value.cls, name) is not ABSENT


def call_method(record: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    """A special method, which Python looks up in the class alone."""
    method = of_class(record.cls, name) if isinstance(record, Record) else None
    if not isinstance(method, FunctionType):
        refuse(f"the special method {name} of {describe(record)}")
    return call(method, (record, *arguments), keywords)


def length_of(record: Any) -> Any:
    """len of an object."""
    length = call_method(record, "__len__")
    if not isinstance(length, Length):
        fits = (whole(length) >= 0) & (whole(length) <= sys.maxsize)
        require(fits, "__len__ may return a number that is negative, or too large")
    return length


def items_of(value: Any) -> Items:
    """What iterating over the value to its end gives."""
    return later(value)()


def later(iterable: Any, is_in_step: bool = False) -> Callable[[], Items]:
    """iter(iterable): Python checks at once that it can be iterated, and does so when asked.

    `is_in_step` says that each item is passed on as it is read, and in its own position.
    """
    if iterable is LOST:
        return lambda: (LOST,)
    if isinstance(iterable, Record):
        iterator = call_method(iterable, "__iter__")
        if not isinstance(iterator, Stream) or iterator.is_view:
            refuse(f"an __iter__ that returns {describe(iterator)}")
        return later(iterator)
    if isinstance(iterable, Stream):
        produce = taken_over(iterable)
        return produce if is_in_step and iterable.keeps_step else lambda: _read_wholly(produce)
    kind = kind_of_collection(iterable)
    if kind is None:
        refuse(f"a loop over {describe(iterable)}")
    pieces = contents(iterable, Extent.LENGTH)

    def items() -> Items:
        if contents(iterable, Extent.IN_STEP if is_in_step else Extent.WHOLE) is not pieces:
            refuse(f"an iterator over {describe(iterable)} that has changed since")
        return _in_order_of_iteration(kind, pieces)

    return items


def extend(target: Container, items: Any) -> None:
    """Python appends each item before it asks for the next."""
    with watching() as readings:
        more = items_of(items)
    if isinstance(items, Stream | Record) and extents_read(readings, target):
        refuse("a list that is extended by an iterator which reads it")
    add_to(target, "append", more)


def taken_over(stream: Stream) -> Callable[[], Items]:
    if stream.produce is None or stream.home is not current():
        refuse("an iterator that may be used more than once")
    changing(stream)
    produce, stream.produce = stream.produce, None
    return produce


def _read_wholly(produce: Callable[[], Items]) -> Items:
    with watching() as readings:
        items = produce()
    for reading in readings:
        if reading.extent is Extent.IN_STEP:
            note_reading(reading.target)
    return items


def _in_order_of_iteration(kind: type, items: Items) -> Items:
    if kind in DICTS:
        return dicts.keys(items)
    if kind in SETS and not (is_plain(items) and len(items) <= 1):
        # Of 1 and Fraction(1), a set keeps only one.
        if len({kind_of(n) for item in leaves(items) for n in dicts.numbers_in_key(item)}) > 1:
            refuse("a loop over a set with different types of number")
        return (Shuffled(items),)
    return items


def truth(value: Any) -> Term:
    if is_number(value):
        return is_nonzero(value)
    if isinstance(value, tuple | Container):
        return is_nonempty(contents(value, Extent.LENGTH))
    if value is None or type(value) is str:
        return TRUE if value else FALSE
    if value is LOST:
        return fresh("lost", BOOL)
    if has_method(value, "__bool__"):
        result = call_method(value, "__bool__")
        if not is_number(result) or kind_of(result) != Kind.BOOL:
            fail(f"__bool__ may return {describe(result)}")
        return truth(result)
    if has_method(value, "__len__"):
        return truth(length_of(value))
    if not isinstance(value, Record | Closure | FunctionType):
        refuse(f"the truth of {describe(value)}")
    return TRUE
