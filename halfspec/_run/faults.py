"""How other people's code goes wrong."""

import signal
from dataclasses import dataclass

from halfspec._core.text import printable
from halfspec.spec.errors import HalfspecError


@dataclass
class Fault(Exception):
    """Something that the code under test did wrong."""

    kind: str
    stage: str
    """What it had been asked to do, such as "fit"."""
    message: str
    where: str = ""
    """The exception and line, if there is one. Faults that differ here count as different."""
    output: str = ""
    """The end of what it printed."""
    is_fatal: bool = False
    """Whether its process must be replaced."""

    def __post_init__(self) -> None:
        self.message = printable(self.message, keep_lines=True)
        self.where = printable(self.where)

    def __reduce__(self) -> tuple[type["Fault"], tuple[object, ...]]:
        return Fault, tuple(vars(self).values())

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.stage, self.where


class TargetError(HalfspecError, ValueError):
    """The code to test cannot be found, loaded or called in the way that was asked."""


class InternalError(HalfspecError, RuntimeError):
    """halfspec's own code broke in a worker."""


class PlatformError(HalfspecError, ValueError):
    """The job cannot run on this operating system."""


def ended(stage: str, status: int) -> Fault:
    """A process ended in the middle of its work. A negative status is a signal."""
    if status < 0:
        message = f"it was killed by signal {-status} ({signal.strsignal(-status)})"
    else:
        message = f"it exited with status {status}"
    return Fault("crash" if status else "quit", stage, message, is_fatal=True)
