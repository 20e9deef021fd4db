"""What `erm` needs to know to search one class on one sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from halfspec.oracles._engine import Engine


@dataclass(frozen=True)
class Task:
    """Weights and costs are whole here: the sample's own, times `unit`."""

    problem: object
    engine_name: str
    engine: Engine
    unit: int
    total: int
    unavoidable: int
    """What every hypothesis loses, and the problem therefore leaves out."""
    restore: Callable[[Any], Any]
    """The hypothesis that an engine's witness stands for."""
    mistakes: Callable[[Any], int]
    """The cost of a hypothesis, according to spec."""
    first_guesses: Callable[[], Sequence[object]]
    """Witnesses that cost nothing to find, for a search that is cut short."""
    simpler: Callable[[Any], object] | None = None
    """From the best witness, one that is easier to read and no worse."""
