"""The user's own file, as a distribution with the oracle's witness."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec import oracles
from halfspec._audit.case import Case
from halfspec._audit.guarantee import Guarantee
from halfspec._core.codec import to_json
from halfspec._formats.reading import Reading
from halfspec._formats.source import InputError, PathLike
from halfspec._formats.svmlight import SvmlightFile
from halfspec.spec.distributions import Distribution
from halfspec.spec.vectors import scale

FAMILY = "your data"
ORACLE_SECONDS = 30


@dataclass(frozen=True)
class Data:
    name: str
    n: int
    k: int
    distribution: Distribution

    @classmethod
    def read(
        cls,
        path: PathLike,
        hypotheses: str,
        *,
        format: str | None = None,
        columns: Sequence[str] | str | None = None,
        score: str | None = None,
    ) -> "Data":
        file = Reading.of(hypotheses, format, columns, score).read_examples(path)
        if isinstance(file, SvmlightFile):
            return cls(str(path), max(1, file.n), max(1, file.k), Distribution(file.sample))
        both = {(scale(b, x), b): c for (x, _), c in file.counts.items() for b in (1, -1)}
        if not any(both.values()):
            raise InputError(f"{path}: every count is 0, or no game has a winner")
        return cls(str(path), len(file.players), 2, Distribution(both))

    def check_fits(self, guarantee: Guarantee) -> None:
        for name, needed, given in (("n", self.n, guarantee.n), ("k", self.k, guarantee.k)):
            if needed > given:
                raise InputError(f"{self.name}: it needs {name} = {needed}, and {name} is {given}")

    def solve(self, guarantee: Guarantee, seconds: float) -> tuple[Case, Fraction]:
        """The case, and a lower bound on OPT that its witness meets unless time ran out."""
        best = oracles.erm(guarantee.sparse_members, self.distribution, time_limit=seconds)
        case = Case.exactly(guarantee, FAMILY, self.distribution, best.hypothesis)
        return case, Fraction(best.lower)


@dataclass(frozen=True)
class DataReport:
    """How far the learner is from the optimum on the user's file."""

    file: str
    error: Fraction | None
    """The median of a few runs. None if they all broke down."""
    optimum: Fraction
    """The error of the best member that the oracle found."""
    lower: Fraction
    """A proved lower bound on OPT. It equals `optimum` unless the oracle ran out of time."""

    @property
    def is_exact(self) -> bool:
        return self.lower == self.optimum

    @property
    def excess(self) -> Fraction | None:
        """The distance from the optimum, or a lower bound on it if that is not exact."""
        return None if self.error is None else self.error - self.optimum

    def to_json(self) -> dict[str, Any]:
        return {**to_json(self), "excess": to_json(self.excess), "exact": self.is_exact}
