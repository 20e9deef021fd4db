"""Standard streams that are closed or full. They never stop a command from writing its files."""

import errno
import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO

import click

_BAD_OUTPUT, _CLOSED_PIPE = 2, 141
"""The second is what a shell reports for any program whose reader went away."""


class ForgivingGroup(click.Group):
    """If its output was lost, a command ends with a code that is no verdict."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        _replace_closed_streams()
        output = _forgiving(sys.stdout)
        with redirect_stdout(output), redirect_stderr(_forgiving(sys.stderr)):
            try:
                return super().main(*arguments, **options)
            finally:
                _exit_if_lost(output)


class _ForgivingFile(io.FileIO):
    """It remembers the first error, and drops all that comes after."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        if self.error is None:
            try:
                return super().write(data)
            except OSError as error:
                self.error = error
        return len(data)


class _ClosedInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise OSError(errno.EBADF, "it is closed")


def _replace_closed_streams() -> None:
    """Each takes the lowest free descriptor, which is its own, before some file can."""
    if sys.stdin is None:
        os.open(os.devnull, os.O_RDONLY)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_ClosedInput()))
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def _forgiving(stream: TextIO) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    if stream not in (sys.__stdout__, sys.__stderr__) or stream.isatty():
        return stream
    file = io.BufferedWriter(_ForgivingFile(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(file, stream.encoding, "replace", line_buffering=True)


def _exit_if_lost(output: TextIO) -> None:
    output.flush()
    file = getattr(getattr(output, "buffer", None), "raw", None)
    if isinstance(file, _ForgivingFile) and file.error:
        if isinstance(file.error, BrokenPipeError):
            sys.exit(_CLOSED_PIPE)
        click.echo(f"Error: standard output: {file.error.strerror}", err=True)
        sys.exit(_BAD_OUTPUT)
