"""Work and results as bytes. Code that a worker could not import travels whole."""

import io
import sys
import threading
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

_lock = threading.RLock()
"""cloudpickle has one list, for all threads, of the modules that travel whole."""


def pack(value: object) -> bytes:
    """`pickle.loads` reads it."""
    with _lock, io.BytesIO() as file:
        pickler = _Pickler(file)
        try:
            pickler.dump(value)
        finally:
            for module in pickler.registered:
                cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, ModuleType):
            self._register_if_stray(value.__name__)
        elif isinstance(value, type | FunctionType):
            self._register_if_stray(value.__module__)
        return super().reducer_override(value)

    def _register_if_stray(self, name: str) -> None:
        """A stray module is one such as a test's, or a file that was run by its path."""
        module = sys.modules.get(name)
        if (
            type(module) is ModuleType
            and module.__name__ == name
            and not _is_importable(name.partition(".")[0], tuple(sys.path))
            and name not in cloudpickle.list_registry_pickle_by_value()
        ):
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)


@lru_cache(maxsize=1024)
def _is_importable(package: str, path: tuple[str, ...]) -> bool:
    """The finders read `sys.path` for themselves. It is an argument for the cache's sake."""
    was_imported = getattr(sys.modules.get(package), "__spec__", None) is not None
    return was_imported and any(finder.find_spec(package, None) for finder in sys.meta_path)
