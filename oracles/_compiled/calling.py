"""Load a kernel's machine code, and call it as numba would.

By numba's convention, a function gets a place for its result, a place for an exception, and then
each field of each argument. It returns 0 unless it raised.
"""

import ctypes
import struct
from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any

import numpy as np

from halfspec.oracles._compiled import cache
from halfspec.oracles._errors import OracleError

_LOADING = Lock()
"""LLVM and numba are each used by one thread at a time."""


class Kernel:
    """A function under `@kernel`, named so that its module is imported only to compile it.

    It takes arrays, booleans, 64-bit integers, floats and named tuples of those, and is compiled
    apart for each combination of their types. It runs without the GIL.
    """

    def __init__(self, module: str, function: str) -> None:
        self._module, self._function = module, function
        self._loaded: dict[object, _Loaded] = {}

    def __call__(self, *arguments: Any) -> Any:
        types = tuple(map(_type_of, arguments))
        if types not in self._loaded:
            with _LOADING:
                if types not in self._loaded:
                    self._loaded[types] = _Loaded(self._code(types, arguments))
        return self._loaded[types].call(arguments)

    def _code(self, types: object, arguments: Sequence[Any]) -> cache.MachineCode:
        key = cache.key(self._module, self._function, types)
        code = cache.read(key)
        if code is None:
            from halfspec.oracles._worker import compiling

            with compiling():
                from halfspec.oracles._compiled.compiler import compile_kernel

                code = compile_kernel(self._module, self._function, arguments)
                cache.write(key, code)
        return code


class _Loaded:
    def __init__(self, code: cache.MachineCode) -> None:
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        # The code lives as long as this does.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        self._engine.finalize_object()
        self._function = ctypes.CFUNCTYPE(ctypes.c_int32)(
            self._engine.get_function_address(code.symbol)
        )
        self._result = struct.Struct(code.result_format)

    def call(self, arguments: Sequence[Any]) -> Any:
        result = (ctypes.c_int64 * (self._result.size // 8 + 1))()
        exception = ctypes.c_void_p()
        fields = (field for argument in arguments for field in _fields(argument))
        if self._function(result, ctypes.byref(exception), *fields) not in _RETURNED:
            raise OracleError("a compiled kernel raised an exception")
        values = self._result.unpack_from(result)
        return values if len(values) > 1 else values[0] if values else None


_RETURNED = (0, -2)
"""numba's codes for returning a value, and for returning None."""


def _type_of(argument: Any) -> object:
    """All that the machine code assumes about an argument."""
    if isinstance(argument, np.ndarray):
        if not argument.flags.aligned:
            raise TypeError("a kernel takes only aligned arrays")
        return argument.dtype, argument.ndim, argument.flags.c_contiguous
    if isinstance(argument, tuple):
        return getattr(argument, "_fields", ()), tuple(map(_type_of, argument))
    return scalar_type(argument)


def scalar_type(argument: Any) -> type:
    if isinstance(argument, bool | np.bool_):
        return bool
    if isinstance(argument, int | np.integer):
        return int
    if isinstance(argument, float | np.floating):
        return float
    raise TypeError(f"a kernel cannot take {type(argument).__name__}")


def _fields(argument: Any) -> Iterator[object]:
    if isinstance(argument, np.ndarray):
        yield from (None, None)  # Its owners, for the reference counting that kernels do without.
        yield from map(ctypes.c_ssize_t, (argument.size, argument.itemsize))
        yield ctypes.c_void_p(argument.ctypes.data)
        yield from map(ctypes.c_ssize_t, argument.shape + argument.strides)
    elif isinstance(argument, tuple):
        for member in argument:
            yield from _fields(member)
    elif scalar_type(argument) is bool:
        yield ctypes.c_uint8(bool(argument))
    elif scalar_type(argument) is float:
        yield ctypes.c_double(argument)
    elif -(2**63) <= argument < 2**63:
        yield ctypes.c_int64(int(argument))
    else:
        raise OverflowError(f"a kernel takes integers of 64 bits, and not {argument}")
