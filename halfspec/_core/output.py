"""Output files, which are replaced only by complete ones."""

import os
import shutil
from importlib.machinery import all_suffixes
from pathlib import Path

from halfspec.spec.errors import HalfspecError


class OutputError(HalfspecError, ValueError):
    """Writing a file there would lose something."""


def check_replaceable(path: str | os.PathLike[str]) -> None:
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OutputError(f"{path}: it is not a regular file")
    suffixes = {Path(path).suffix.lower(), target.suffix.lower()}
    if target.exists() and suffixes & {*all_suffixes(), ".pyw", ".pyi", ".ipynb"}:
        raise OutputError(f"{path}: it is Python code, and writing to it would lose that")


def write_whole(path: str | os.PathLike[str], text: str | bytes) -> None:
    """A file that is replaced keeps its mode."""
    check_replaceable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".halfspec-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():  # First, so that a private file is never open to others.
                shutil.copymode(target, draft)
            file.write(text if isinstance(text, bytes) else text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
