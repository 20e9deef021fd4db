"""An error names an option as its reader gave it: a keyword in Python, a flag in a command."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from halfspec.spec.errors import HalfspecError

_IS_COMMAND = ContextVar("is_command", default=False)
_RENAMED = {
    "against_params": "--against-param",
    "families": "--family",
    "hypotheses": "--class",
    "params": "--param",
}
"""The flags that are not just their keywords with dashes."""


class OptionError(HalfspecError, ValueError):
    """An option has a value that it cannot take, or does not go with another."""


def flag_for(keyword: str) -> str:
    return _RENAMED.get(keyword, "--" + keyword.replace("_", "-"))


def named(keyword: str, value: object = None) -> str:
    """`named("label", "y")` is `--label y` for a command, and `label='y'` for Python.

    It is for errors. A report is the same for both, so it must not depend on this.
    """
    if not _IS_COMMAND.get():
        return keyword if value is None else f"{keyword}={value!r}"
    if value is None or value is True:
        return flag_for(keyword)
    if value is False:
        return flag_for(f"no_{keyword}")
    words = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{flag_for(keyword)} {shlex.quote(words)}"


@contextmanager
def naming_flags() -> Iterator[None]:
    """A command runs inside this."""
    token = _IS_COMMAND.set(True)
    try:
        yield
    finally:
        _IS_COMMAND.reset(token)
