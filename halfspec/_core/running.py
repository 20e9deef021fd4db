"""The options that say how a job is run, whatever it is about."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

from halfspec._core.options import Options, Unfit, option, positive_seconds, seconds, whole

Progress: TypeAlias = Callable[[str, float], None]
"""It gets a few words on what is going on, and the share of the work that is done."""

RUNNING = "Running"
_MOST_EFFORT = 100


@dataclass(frozen=True, kw_only=True)
class Seeded(Options):
    heading = RUNNING
    seed: int = option(0, "Fixes every random choice.", check=whole(0), metavar="N", parse=int)


@dataclass(frozen=True, kw_only=True)
class Parallel(Options):
    heading = RUNNING
    jobs: int | None = option(
        None, "Cores to use. Default: all.", check=whole(1), metavar="N", parse=int
    )


@dataclass(frozen=True, kw_only=True)
class Watched(Options):
    on_progress: Progress | None = option(
        None, "It gets a few words on what is going on, and the share done.", has_flag=False
    )

    def progress(self, words: str, share: float) -> None:
        if self.on_progress:
            self.on_progress(words, share)


@dataclass(frozen=True, kw_only=True)
class Interruptible(Options):
    stop_on_interrupt: bool = option(
        False, "Whether Ctrl-C ends the job with what it has found so far.", has_flag=False
    )

    @property
    def interrupts(self) -> tuple[type[BaseException], ...]:
        """For `suppress`."""
        return (KeyboardInterrupt,) if self.stop_on_interrupt else ()


@dataclass(frozen=True, kw_only=True)
class Limited(Interruptible):
    heading = RUNNING
    time_limit: float | None = option(
        None,
        "Stop then, and report what is known. So do Ctrl-C and SIGTERM.",
        check=seconds,
        metavar="SECONDS",
        parse=float,
    )

    def deadline(self) -> float:
        """The `time.monotonic()` at which a job that starts now must stop."""
        return time.monotonic() + (math.inf if self.time_limit is None else self.time_limit)


def _effort(value: Any) -> Any:
    if not (isinstance(value, Real) and 0 < float(value) <= _MOST_EFFORT):
        raise Unfit(f"above 0 and at most {_MOST_EFFORT}")
    return value


@dataclass(frozen=True, kw_only=True)
class Effortful(Options):
    heading = RUNNING
    effort: float = option(
        1, "Scales the number of runs and cases.", check=_effort, metavar="X", parse=float
    )


def timeout_option(default: float, help: str) -> Any:
    """Each job has its own patience with the code under test."""
    return option(default, help, check=positive_seconds, metavar="SECONDS", parse=float)


@dataclass(frozen=True, kw_only=True)
class RunOptions(Seeded, Parallel, Effortful, Limited, Watched):
    """All of them, for the `Runner`. A job makes these from its own with `RunOptions.of`."""

    timeout: float = timeout_option(math.inf, "For each call to the code under test.")
