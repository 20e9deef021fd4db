"""How a job is run, whatever it is about."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from reprlib import repr as brief
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""It gets a few words on what is going on, and the share of the work that is done."""

_MOST_EFFORT = 100


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    seed: int = 0
    jobs: int | None = None
    """None is one for each core, of this machine or of the cluster."""
    effort: float = 1
    timeout: float = math.inf
    """Seconds for each call to the code under test."""
    time_limit: float | None = None
    """Seconds for the whole job."""
    on_progress: Progress | None = None
    stop_on_interrupt: bool = False
    """Whether Ctrl-C ends the job with what it has found so far."""

    def __post_init__(self) -> None:
        self._settle("seed", "the seed", least=0)
        if self.jobs is not None:
            self._settle("jobs", "jobs", least=1)
        if not 0 < self.effort <= _MOST_EFFORT:
            raise ValueError(
                f"the effort must be above 0 and at most {_MOST_EFFORT}, not {self.effort}"
            )
        if not self.timeout > 0:
            raise ValueError(f"the timeout must be above 0 seconds, not {self.timeout}")
        if self.time_limit is not None and not self.time_limit >= 0:
            raise ValueError(f"the time limit must be at least 0 seconds, not {self.time_limit}")

    def deadline(self) -> float:
        """The `time.monotonic()` at which a job that starts now must stop."""
        return time.monotonic() + (math.inf if self.time_limit is None else self.time_limit)

    def progress(self, words: str, share: float) -> None:
        if self.on_progress:
            self.on_progress(words, share)

    @property
    def interrupts(self) -> tuple[type[BaseException], ...]:
        """For `suppress`."""
        return (KeyboardInterrupt,) if self.stop_on_interrupt else ()

    def _settle(self, field: str, name: str, least: int) -> None:
        """NumPy's integers become Python's, which JSON can hold."""
        value = getattr(self, field)
        if not isinstance(value, Integral) or int(value) < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {brief(value)}")
        object.__setattr__(self, field, int(value))
