"""The files that a command will write. None may replace anything that it reads."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import click

from halfspec._core.extensions import LOADED_FILES
from halfspec._core.output import OutputError, check_replaceable

OUTPUT = click.Path(dir_okay=False, path_type=Path)
"""The type of each flag that names a file to write."""


def check_outputs(context: click.Context) -> None:
    """Refuse before a long run, not after it."""
    outputs: list[Path] = []
    read: list[Path | int] = [*LOADED_FILES, 0]
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        if parameter.type is OUTPUT:
            outputs += [value] if value else []
        elif not isinstance(parameter.type, click.Choice):
            read += _files_named_in(value)

    for place, path in enumerate(outputs):
        if path.resolve() in [other.resolve() for other in outputs[:place]]:
            raise OutputError(f"{path}: it is named twice, and writing to it would lose the other")
        if any(_is_same(path, other) for other in read):
            raise OutputError(f"{path}: it is the input, and writing to it would lose that")
        check_writable(path)


def check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise OutputError(f"{path}: its folder does not exist or cannot be written to")
    check_replaceable(path)


def _files_named_in(value: object) -> Iterator[Path]:
    """Whatever might be a file, in a path, a TARGET, a parameter or a program's command line."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _files_named_in(item)
    elif isinstance(value, str | Path):
        words = [str(value)]
        with suppress(ValueError):  # An open quote: it is no command line.
            words += shlex.split(str(value))
        # A program may be quoted inside another's, as in sh -c './learn model.txt'.
        parts = [part for word in words for part in re.split(r"[\s=:<;|&'\"]+", word)]
        for word in filter(None, {*words, *parts}):
            yield Path(word)
            if program := shutil.which(word):
                yield Path(program)


def _is_same(path: Path, other: Path | int) -> bool:
    """`other` may be the descriptor of standard input."""
    try:
        return os.path.samestat(os.stat(path), os.stat(other))
    except (OSError, ValueError):
        # A file to update, such as a baseline, may be yet to come.
        return isinstance(other, Path) and other.suffix != "" and path.resolve() == other.resolve()
