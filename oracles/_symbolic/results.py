"""What an attempt at a proof may spend, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any


@dataclass(frozen=True)
class Budget:
    """Work is counted, and not timed, so that a busy machine gives the same verdict."""

    work: int = 200_000_000
    """Z3's own count, over all the questions of a proof. One question gets a fortieth at most."""
    paths: int = 20_000
    steps: int = 20_000_000
    """The lines of Python that may run to confirm the solver's counterexamples."""

    def scaled(self, factor: float) -> "Budget":
        return Budget(*(max(1, round(factor * n)) for n in (self.work, self.paths, self.steps)))


@dataclass(frozen=True)
class Refusal:
    """One reason why there is no proof."""

    file: str
    line: int
    function: str
    cause: str
    advice: str
    is_unsupported: bool = True
    """False if the code was followed, and something about it was then not proved."""

    def __str__(self) -> str:
        place = f"{self.function}, {PurePath(self.file).name}:{self.line}"
        return f"{place}: {self.cause}. {self.advice}"


@dataclass(frozen=True)
class Attempt:
    """A proof, or a counterexample, or the reasons why there is neither."""

    is_proved: bool = False
    for_all: tuple[str, ...] = ()
    """Each unknown with its bounds, and each assumption."""
    bounded: tuple[str, ...] = ()
    """The whole numbers and lengths that cannot be as large as one likes."""
    axioms: tuple[str, ...] = ()
    """Keys of `AXIOMS`."""
    lemmas: tuple[str, ...] = ()
    obligations: Mapping[str, str] = field(default_factory=dict)
    """Each question that the solver answered with `unsat`, in SMT-LIB, by a name for its file."""
    paths: int = 0
    runs: int = 0
    """The inputs on which Python agreed."""
    counterexample: Mapping[str, Any] | None = None
    """Arguments on which Python found the predicate false, or crashed."""
    crash: str | None = None
    refusals: tuple[Refusal, ...] = ()
    followed: tuple[str, ...] = ()
    """The functions that the proof ran."""
