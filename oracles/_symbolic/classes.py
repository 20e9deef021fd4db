"""The classes and the outside values that the executor models in full. It refuses all others.

Python has many hooks that run without being named. So a class is followed only if each special
name that it has is on a list, and each attribute is of a listed kind.
"""

import dataclasses
from abc import ABCMeta
from functools import lru_cache, partial
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    UnionType,
    WrapperDescriptorType,
)
from typing import Any

from halfspec.oracles._symbolic.values import Container, Opaque, Partial, Record, is_number

ABSENT = object()
_CONSTANTS = (
    type(None),
    str,
    ModuleType,
    FunctionType,
    BuiltinFunctionType,
    MethodDescriptorType,
    WrapperDescriptorType,
)
_MODELLED = "init post_init call iter len getitem contains bool"
_INERT = (
    "module qualname doc dict weakref annotations annotate annotate_func annotations_cache "
    "firstlineno static_attributes orig_bases parameters type_params match_args dataclass_fields "
    "dataclass_params abstractmethods class_getitem init_subclass subclasshook abc_tpflags "
    "slotnames replace repr str format hash reversed getstate setstate reduce copy deepcopy"
)
_REFUSED_IN_USE = (
    "eq ne lt le gt ge neg pos abs add radd iadd sub rsub isub mul rmul imul truediv rtruediv "
    "matmul and or setitem next"
)
"""The executor never calls these, and refuses the operations that would."""
_SPECIAL_NAMES = {f"__{name}__" for name in f"{_MODELLED} {_INERT} {_REFUSED_IN_USE}".split()}


def is_constant(value: Any) -> bool:
    """Whether it is a thing of Python's own that holds no unknown: a string or a function, say."""
    if type(value) is UnionType:
        return all(type(part) in (type, ABCMeta) for part in value.__args__)
    return type(value) in (*_CONSTANTS, type, ABCMeta)


def adopt(value: Any, above: tuple[int, ...] = ()) -> Any:
    """A value from outside, such as a constant of a module, in the executor's form."""
    if is_number(value) or is_constant(value):
        return value
    if id(value) in above:
        return Opaque("an object that holds itself")
    inner, kind = partial(adopt, above=(*above, id(value))), type(value)
    if kind is tuple:
        return tuple(map(inner, value))
    if kind in (list, set, frozenset) or (kind is range and not value[10_000:]):
        return Container(kind, tuple(map(inner, value)), home=None)
    if kind is dict:
        return Container(dict, tuple(map(inner, value.items())), home=None)
    if kind is partial:
        keywords = {name: inner(argument) for name, argument in value.keywords.items()}
        return Partial(inner(value.func), tuple(map(inner, value.args)), keywords)
    if _is_our_cache(value):
        return Partial(through_a_cache, (value.__wrapped__,))
    if kind is MethodType:
        return Partial(inner(value.__func__), (inner(value.__self__),))
    if flaw_of(kind) is None:
        return Record(kind, {name: inner(part) for name, part in vars(value).items()}, home=None)
    return Opaque(_description(value))


def _is_our_cache(value: Any) -> bool:
    """A user's may hold what its function gave before a variable changed. Ours never change."""
    if type(value) is not type(lru_cache(len)) or not value.cache_parameters()["typed"]:
        return False
    names = getattr(value.__wrapped__, "__globals__", {})
    return str(names.get("__name__")).startswith("halfspec.impl.")


def through_a_cache(function: FunctionType, /, *arguments: Any) -> Any:
    """It stands for the call of a function that has a cache. `library` gives it its meaning."""
    return function(*arguments)


def _description(value: Any) -> str:
    kind = type(value)
    if kind is float:
        return f"the float {value}"
    if issubclass(kind, type):
        return f"the class {value.__name__}, whose metaclass is {kind.__name__}"
    if kind is type(lru_cache(len)):
        return f"{value.__name__}, which has a cache"
    return f"a value of type {kind.__module__}.{kind.__name__}".replace("builtins.", "")


def of_class(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), ABSENT)


def flaw_of(cls: type) -> str | None:
    """Why its instances are not modelled, if they are not."""
    if type(cls) not in (type, ABCMeta):
        return f"has the metaclass {type(cls).__name__}"
    for base in cls.__mro__[:-1]:
        if "__new__" in vars(base) and not isinstance(vars(base)["__new__"], staticmethod):
            return f"is built on {base.__name__}, which is not written in Python"
        for name, member in vars(base).items():
            is_special = name.startswith("__") and name.endswith("__")
            is_freezing = name in ("__setattr__", "__delattr__") and is_generated(base, name)
            has_no_slots = name == "__slots__" and member == ()
            if is_special and not (name in _SPECIAL_NAMES or is_freezing or has_no_slots):
                return f"has the special method {name}"
    return None if cls.__dictoffset__ and cls is not object else "has no __dict__"


def is_frozen(cls: type) -> bool:
    """For a class without a flaw, whether `dataclass` forbids assignments to its instances."""
    return of_class(cls, "__setattr__") is not object.__setattr__


def is_generated(cls: type, name: str) -> bool:
    """Whether `dataclass` wrote this method, as it would for the same fields today."""
    method = vars(cls).get(name)
    if "__dataclass_fields__" not in vars(cls) or type(method) is not FunctionType:
        return False
    twin = vars(_twin(cls)).get(name)
    parts = ("co_code", "co_names", "co_varnames", "co_freevars", "co_consts")
    return all(
        getattr(method.__code__, part) == getattr(getattr(twin, "__code__", None), part, None)
        for part in parts
    )


@lru_cache(maxsize=256)
def _twin(cls: Any) -> type:
    """A plain dataclass with the same fields."""
    kept = ("default", "default_factory", "init", "compare", "kw_only")
    fields = [
        (field.name, Any, dataclasses.field(**{key: getattr(field, key) for key in kept}))
        for field in dataclasses.fields(cls)
    ]
    hooks = {"__post_init__": len} if hasattr(cls, "__post_init__") else {}
    try:
        frozen = cls.__dataclass_params__.frozen
        return dataclasses.make_dataclass("Twin", fields, namespace=hooks, frozen=frozen)
    except TypeError:
        return object


def has_generated_equality(cls: type) -> bool:
    return is_generated(cls, "__eq__") and of_class(cls, "__ne__") is object.__ne__
