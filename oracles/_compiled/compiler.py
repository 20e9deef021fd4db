"""From a kernel's Python to machine code that needs nothing of numba's to run.

So a kernel allocates nothing: its caller gives it arrays to work in. It may use `math`. It returns
nothing, a number, or a tuple of two or more numbers. Its module takes our own names only by
`from halfspec.x import name`, which is how the cache finds the sources that it depends on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from halfspec.oracles._compiled.cache import MachineCode
from halfspec.oracles._compiled.calling import scalar_type

numba = import_module("numba")  # It is only partly typed.
types = numba.types

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}
_C_LIBRARY = frozenset(
    name + precision
    for name in ("sqrt", "exp", "expm1", "log", "log1p", "log2", "pow", "sin", "cos", "tanh")
    for precision in ("", "f")
)


@dataclass(frozen=True)
class _Declared:
    """Not callable, since numba makes no way in from Python: that is `Kernel`'s job."""

    dispatcher: Any


def kernel(function: Callable[..., Any]) -> _Declared:
    return _Declared(numba.njit(**_OPTIONS)(function))


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel. Only compiled code may call it."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)  # type: ignore[no-any-return]


def subroutine(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `inlined`, for a large part that is called from several places."""
    return numba.njit(**_OPTIONS)(function)  # type: ignore[no-any-return]


def compile_kernel(module: str, function: str, arguments: Sequence[Any]) -> MachineCode:
    """NUMBA_DISABLE_JIT is for the user's own code: a kernel cannot run as Python."""
    users_choice, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        return _compile(module, function, arguments)
    finally:
        numba.config.DISABLE_JIT = users_choice


def _compile(module: str, function: str, arguments: Sequence[Any]) -> MachineCode:
    dispatcher = getattr(import_module(module), function).dispatcher
    signature = tuple(map(_numba_type, arguments))
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]
    if needed := _needed_from_numba(compiled.library):
        raise TypeError(f"the kernel {function} needs numba's runtime, for {', '.join(needed)}")
    _, _, (object_file, _) = compiled.library.serialize_using_object_code()
    result_format = _struct_format(compiled.signature.return_type)
    return MachineCode(compiled.fndesc.llvm_func_name, result_format, object_file)


def _numba_type(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        layout = "C" if argument.flags.c_contiguous else "A"
        return types.Array(numba.from_dtype(argument.dtype), argument.ndim, layout)
    if isinstance(argument, tuple):
        return types.BaseTuple.from_types(list(map(_numba_type, argument)), type(argument))
    return _SCALARS[scalar_type(argument)]


def _needed_from_numba(library: Any) -> list[str]:
    """LLVM would end the process on loading code with a name that it cannot resolve."""
    module = library._final_module
    outside = (v.name for v in (*module.functions, *module.global_variables) if v.is_declaration)
    return [name for name in outside if not name.startswith("llvm.") and name not in _C_LIBRARY]


def _struct_format(result: Any) -> str:
    members = () if result == types.none else result
    members = members if isinstance(members, tuple | types.BaseTuple) else (members,)
    return "".join(np.dtype(str(types.unliteral(member))).char for member in members)
