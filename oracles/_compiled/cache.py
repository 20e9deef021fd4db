"""Machine code on disk, under a hash of all that went into it.

No path or date is in the hash, so every installation of the same sources shares one compile. An
entry that is missing, damaged or cannot be written costs only a compile. So does one that another
user could have written, since loading it would run that user's code.
"""

import os
import re
import stat
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

_OWN_IMPORT = re.compile(rb"^from (halfspec\.[\w.]+) import ", re.MULTILINE)
_SETTINGS_WITHOUT_EFFECT = ("NUMBA_CACHE_DIR", "NUMBA_DISABLE_JIT", "NUMBA_NUM_THREADS")
_CHECKSUM_BYTES = 32


class MachineCode(NamedTuple):
    symbol: str
    result_format: str
    """For `struct`."""
    object_file: bytes


def folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("HALFSPEC_CACHE") or user_cache_path("halfspec")) / "kernels"


def key(module: str, function: str, types: object) -> str:
    import llvmlite
    import llvmlite.binding as llvm

    settings = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name not in _SETTINGS_WITHOUT_EFFECT
    )
    # Asking numba or its metadata for the version would take longer than the rest of a load.
    numba_version = _path("numba").with_name("_version.py").read_bytes()
    ingredients = (
        (function, types, sorted(_sources(module).items())),
        (llvm.get_process_triple(), llvm.get_host_cpu_name(), _cpu_features()),
        (sys.version_info[:2], llvmlite.__version__, numba_version, settings),
    )
    return f"{module.rpartition('.')[2]}-{sha256(repr(ingredients).encode()).hexdigest()[:32]}"


def read(key: str) -> MachineCode | None:
    try:
        if _open_folder():
            return None
        with (folder() / key).open("rb") as file:
            # Asked of the open file, so that nobody can swap it, or a folder above it, meanwhile.
            if _others_can_write(os.fstat(file.fileno())):
                return None
            entry = file.read()
    except OSError:
        return None
    checksum, content = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
    if checksum != _checksum(key, content):
        return None
    symbol, result_format, object_file = content.split(b"\n", 2)
    return MachineCode(symbol.decode(), result_format.decode(), object_file)


def write(key: str, code: MachineCode) -> None:
    content = f"{code.symbol}\n{code.result_format}\n".encode() + code.object_file
    with suppress(OSError):
        folder().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder().mkdir(mode=0o700, exist_ok=True)
        if path := _open_folder():
            _warn_once(path)
            return
        with TemporaryDirectory(dir=folder()) as drafts:
            draft = Path(drafts, key)
            draft.touch(mode=0o644)
            draft.write_bytes(_checksum(key, content) + content)
            draft.replace(folder() / key)


def _open_folder() -> Path | None:
    """The entries' folder, or the one that holds it, if others can change what is in it."""
    if _others_can_write(folder().stat()):
        return folder()
    above = folder().parent.stat()
    is_sticky = above.st_mode & stat.S_ISVTX  # As /tmp is: others cannot move what is ours.
    return folder().parent if _others_can_write(above) and not is_sticky else None


def _others_can_write(status: os.stat_result) -> bool:
    """Root does not count. Windows has no such owners and modes."""
    if not hasattr(os, "geteuid"):
        return False
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid not in (os.geteuid(), 0) or bool(is_shared)


@cache
def _warn_once(path: Path) -> None:
    import logging

    logging.getLogger(__name__).warning(
        "Warning: other users can write to %r, so no machine code is kept there, and each run "
        "compiles anew. Make it yours alone, or name another folder in HALFSPEC_CACHE.",
        str(path),
    )


def _checksum(key: str, content: bytes) -> bytes:
    return sha256(key.encode() + content).digest()


def _cpu_features() -> str:
    import llvmlite.binding as llvm

    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot list them here, so numba goes by the processor's name.
        return ""


def _sources(module: str) -> dict[str, bytes]:
    """The module's text, and that of each of ours that it imports names from, at any remove."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name] = _text(name)
            waiting += map(bytes.decode, _OWN_IMPORT.findall(sources[name]))
    return sources


@cache
def _text(module: str) -> bytes:
    """Read once, as it is imported once, so that a later edit cannot name the old code."""
    return _path(module).read_bytes()


def _path(module: str) -> Path:
    found = find_spec(module)
    if found is None or found.origin is None:
        raise ModuleNotFoundError(f"No module named {module!r}")
    return Path(found.origin)
