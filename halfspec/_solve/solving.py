"""`halfspec.val` and `halfspec.erm`: read a problem, solve it, and perhaps certify the answer."""

import os
from dataclasses import dataclass, field, replace
from typing import Any, cast

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._core.output import OutputError, check_replaceable
from halfspec._core.report import Report
from halfspec._read.games import Games
from halfspec._read.given import formula_from, is_path
from halfspec._read.options import DataReading, FormulaReading
from halfspec._read.source import PathLike
from halfspec._solve.options import ErmOptions, RankOptions, SearchOptions, ValOptions
from halfspec._solve.problems import FOR_EXAMPLES, FOR_FORMULAS, pose
from halfspec._solve.problems.base import BestMember, Problem, labelled
from halfspec.oracles import TooLargeError, ValResult
from halfspec.oracles._search import ErmResult, SearchStatus
from halfspec.oracles._worker import search_clock
from halfspec.spec.formulas import Formula

_MOST_FOR_THE_EVALUATION = 10**8
_STATUSES = {
    "optimal": "optimal",
    "bounded": "bounded (the search was stopped, so a better answer may exist)",
    "infeasible": "infeasible (the hard clauses cannot all hold)",
}


@dataclass(frozen=True, kw_only=True)
class Solution(Report):
    """An oracle's answer. It is true if it is optimal, and certified where that was asked for."""

    job = "solve"

    status: SearchStatus
    cost: Any
    lower: Any
    engine: str
    problem: Problem = field(repr=False, compare=False)
    certified: bool | None = None
    """Whether the certificate proves the answer. None if none was asked for."""
    certificate_note: str | None = None
    """What the certificate lacks, if it does not."""
    certificate_error: str | None = None
    """Why its file could not be written."""

    @property
    def verdict(self) -> str:
        return "inconclusive" if self.status == "bounded" or self.certified is False else "done"

    @property
    def exit_code(self) -> int:
        return 2 if self.certificate_error else super().exit_code

    def __bool__(self) -> bool:
        return self.passed and self.status == "optimal"

    def to_json(self) -> dict[str, Any]:
        fields = {"status": self.status, "cost": self.cost, "lower": self.lower}
        fields |= self.problem.fields(self) | {"engine": self.engine}
        for name in ("certified", "certificate_note", "certificate_error"):
            if getattr(self, name) is not None:
                fields[name] = getattr(self, name)
        return dict(to_json(fields))

    def __str__(self) -> str:
        lack = self.certificate_note or self.certificate_error
        lines = {"status": _STATUSES[self.status], "cost": self.cost, "lower": self.lower}
        lines |= self.problem.lines(self) | {"engine": self.engine}
        if self.certified is not None:
            lines["certified"] = "yes" if self.certified else f"no ({lack})"
        return labelled(lines)


@dataclass(frozen=True)
class ValSolution(ValResult, Solution):
    """The `Solution` for a formula, with the attributes of `oracles.ValResult`."""


@dataclass(frozen=True)
class ErmSolution(ErmResult, Solution):
    """The `Solution` for examples, with the attributes of `oracles.ErmResult`."""


@keywords
def val(
    phi: Formula | PathLike,
    *,
    certificate: PathLike | None = None,
    options: ValOptions,
    reading: FormulaReading,
) -> ValSolution:
    """The best assignment of a formula, or of its DIMACS file.

    `certificate` is a file for the witness and a proof of the bound, which `check` verifies.
    """
    check_destination(certificate, phi)
    return cast(
        ValSolution, solve(pose(phi, reading, options.kind, FOR_FORMULAS), options, certificate)
    )


@keywords
def erm(
    data: Any = None,
    examples: Any = None,
    *,
    certificate: PathLike | None = None,
    options: ErmOptions,
    reading: DataReading,
) -> ErmSolution:
    """The hypothesis with the fewest mistakes.

    `erm(data)` takes what `read_data` does, or with `hypotheses="ranking"` what `rank` does.
    `erm(hypotheses, examples)` takes what `oracles.erm` does. `certificate` is as for `val`.
    """
    check_destination(certificate, data)
    name = options.hypotheses if isinstance(options.hypotheses, str) else None
    if examples is not None:
        pair = options.hypotheses if data is None else data, examples
        problem = pose(pair, reading, name, (*FOR_EXAMPLES, BestMember))
    elif data is None or name is not options.hypotheses or hasattr(data, "has_point"):
        raise OptionError("give either data, or a class together with its examples")
    else:
        problem = pose(data, reading, name, FOR_EXAMPLES)
    return cast(ErmSolution, solve(problem, options, certificate))


@keywords
def val_for_the_evaluation(
    path: str, *, certificate: PathLike | None, options: ValOptions, reading: FormulaReading
) -> Solution:
    """As `val`, under the rules of the MaxSAT Evaluation."""
    kind: Any = options.kind or "cnf"
    phi, how = formula_from(path, reading, kind, is_for_evaluation=True)
    if phi.n > _MOST_FOR_THE_EVALUATION:
        raise TooLargeError(
            f"{named('mse')} prints a digit for each variable, up to "
            f"{_MOST_FOR_THE_EVALUATION:,}, and there are {phi.n:,}. Leave it out"
        )
    problem = replace(pose(phi, FormulaReading(), None, FOR_FORMULAS), how=how)
    return solve(problem, replace(options, jobs=options.jobs or 1), certificate)


def check_destination(certificate: PathLike | None, data: Any) -> None:
    """Refuse before a long search, not after it."""
    if certificate is None:
        return
    check_replaceable(certificate)
    are_files = is_path(data) and os.path.exists(data) and os.path.exists(certificate)
    if are_files and os.path.samefile(data, certificate):
        raise OutputError(f"{certificate}: it is the input, and writing to it would lose that")


def solve(problem: Problem, options: SearchOptions, certificate: PathLike | None) -> Solution:
    """A certificate's failure is a part of the solution, so that it cannot lose the answer."""
    started = search_clock()
    solution: Solution = problem.solve(_Oracles(problem, options))
    if certificate is None:
        return solution
    from halfspec._solve.certificates.writing import write_certificate

    try:
        lack = write_certificate(problem, solution, certificate, options, started)
    except (OSError, ValueError) as error:
        cause = f"{certificate}: {getattr(error, 'strerror', None) or error}"
        return replace(solution, certified=False, certificate_error=cause)
    except options.interrupts:
        lack = f"{certificate} was not written: interrupted"
    return replace(solution, certified=lack is None, certificate_note=lack)


@dataclass(frozen=True)
class _Oracles:
    """What a problem is handed: each oracle, with the options of this search."""

    problem: Problem
    options: SearchOptions

    def val(self, phi: Formula) -> ValSolution:
        result = oracles.val(phi, **vars(SearchOptions.of(self.options)))
        return ValSolution(**vars(result), problem=self.problem)

    def erm(self, hypotheses: Any, examples: Any) -> ErmSolution:
        if RankOptions.of(self.options).places:
            raise OptionError(f"{named('places')} is for {named('hypotheses', 'ranking')}")
        result = oracles.erm(hypotheses, examples, **vars(SearchOptions.of(self.options)))
        return ErmSolution(**vars(result), problem=self.problem)

    def rank(self, games: Games) -> ErmSolution:
        from halfspec._solve.ranking import best_ranking

        return best_ranking(self.problem, games, RankOptions.of(self.options))
