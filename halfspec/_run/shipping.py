"""Work and results as bytes. Code that a worker could not import travels whole."""

import dataclasses
import io
import linecache
import marshal
import sys
import threading
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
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
        if value is dataclasses.MISSING:  # A copy would give each field a default.
            return getattr, (dataclasses, "MISSING")
        if isinstance(value, CodeType):
            # cloudpickle would drop the file's name, which errors show and proofs need.
            return _code_with_source, (marshal.dumps(value), _sources_of(value))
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


def _sources_of(code: CodeType) -> dict[str, list[str]]:
    """The lines of the file or the notebook's cell, which a worker may not have."""
    if lines := linecache.getlines(code.co_filename):
        return {code.co_filename: lines}
    # Under a magic such as %%time, the code has no file, and its text is inside some cell.
    entries = (entry for entry in list(linecache.cache.values()) if len(entry) == 4)
    cells = {name: lines for _, changed, lines, name in entries if changed is None}
    return {
        name: lines for name, lines in cells.items() if code.co_name.strip("<>") in "".join(lines)
    }


def _code_with_source(code: bytes, sources: dict[str, list[str]]) -> Any:
    for name, lines in sources.items():
        linecache.cache[name] = (sum(map(len, lines)), None, lines, name)
    return marshal.loads(code)


@lru_cache(maxsize=1024)
def _is_importable(package: str, path: tuple[str, ...]) -> bool:
    """The finders read `sys.path` for themselves. It is an argument for the cache's sake."""
    was_imported = getattr(sys.modules.get(package), "__spec__", None) is not None
    return was_imported and any(finder.find_spec(package, None) for finder in sys.meta_path)
