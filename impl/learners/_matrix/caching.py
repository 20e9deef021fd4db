"""numba's cache on disk, such that a fault in it costs a compile and never an answer."""

from contextlib import suppress
from typing import Any, TypeVar

from numba.core.caching import FunctionCache

_Kernel = TypeVar("_Kernel")


_Cache: Any = FunctionCache  # Only some releases of numba have type annotations.


class _ForgivingCache(_Cache):  # type: ignore[misc]
    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # An empty index, so that the new code can be saved.
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # The disk is full, or the index could not be replaced.
            super().save_overload(*arguments)


def cached(kernel: _Kernel) -> _Kernel:
    """In place of `cache=True`. The functions that the kernel calls are stored inside it."""
    dispatcher: Any = kernel
    with suppress(RuntimeError):  # No folder can be written to.
        dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    return kernel
