"""Users' own claims and classes, from a file or from an installed package.

They register themselves as their module runs. A job sends them to its workers by value, so a
worker needs neither the file nor the registry.
"""

import linecache
import sys
import sysconfig
import traceback
import zlib
from functools import cache
from os import PathLike, fspath, sep
from pathlib import Path
from types import ModuleType

from halfspec.spec.errors import HalfspecError


class LoadError(HalfspecError, ValueError):
    """A file or a package of claims or classes does not load."""


LOADED_FILES: dict[Path, str] = {}
"""Each file that has loaded, and its name as it was given."""


def load(path: str | PathLike[str]) -> ModuleType:
    """Run a Python file, so that its claims and classes are registered."""
    import cloudpickle

    file = Path(path).resolve()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise LoadError(f"{path}: {error.strerror}") from error

    linecache.cache.pop(str(file), None)  # The file may have changed since it last ran.
    # Under a name of its own, so that a file called `random.py` shadows nothing.
    module = ModuleType(f"halfspec_extension_{zlib.crc32(bytes(file)):08x}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    imported_before = set(sys.modules)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise LoadError(f"{path}{_line_and_cause(error, file)}") from error

    LOADED_FILES[file] = fspath(path)
    cloudpickle.register_pickle_by_value(module)
    for name in set(sys.modules) - imported_before:
        if _is_beside(file, name):
            cloudpickle.register_pickle_by_value(sys.modules[name])
    return module


@cache
def is_library(file: str) -> bool:
    """Whether the file is Python's, halfspec's or an installed package's, and so not the user's."""
    folders = [sysconfig.get_path("stdlib"), Path(__file__).parent.parent]
    is_installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return bool(is_installed) or file.startswith(("<frozen", *(f"{f}{sep}" for f in folders)))


@cache
def load_installed() -> None:
    """Import each module of the entry-point group `halfspec`."""
    from importlib.metadata import entry_points

    for entry in entry_points(group="halfspec"):
        try:
            entry.load()
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise LoadError(f"the extension {entry.value} does not load: {cause}") from error


def _line_and_cause(error: BaseException, file: Path) -> str:
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == str(file):
        return f", line {error.lineno}: {kind}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f", line {lines[-1]}: {kind}: {error}" if lines else f": {kind}: {error}"


def _is_beside(file: Path, module_name: str) -> bool:
    """Whether the module is the user's own, found in the file's folder."""
    package = module_name.partition(".")[0]
    found = Path(getattr(sys.modules[module_name], "__file__", None) or "")
    return found == file.with_name(f"{package}.py") or found.is_relative_to(file.parent / package)
