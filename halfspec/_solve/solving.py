"""`halfspec.val` and `halfspec.erm`: read a problem, solve it, and perhaps certify the answer."""

import os
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._core.output import OutputError, check_replaceable
from halfspec._core.report import Report
from halfspec._read.given import formula_from, is_path
from halfspec._read.options import DataReading, FormulaReading
from halfspec._read.source import PathLike
from halfspec._solve.options import ErmOptions, RankOptions, SearchOptions, ValOptions
from halfspec._solve.problems import (
    FOR_EXAMPLES,
    FOR_FORMULAS,
    BestAssignment,
    BestHalfspace,
    BestMember,
    BestRanking,
    Problem,
    pose,
)
from halfspec._solve.words import labelled, rule_in_words, share_in_words
from halfspec.oracles import TooLargeError, ValResult
from halfspec.oracles._search import ErmResult, SearchStatus
from halfspec.oracles._worker import search_clock
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.formulas import Formula
from halfspec.spec.linear import RealSample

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
        fields |= self._fields() | {"engine": self.engine}
        for name in ("certified", "certificate_note", "certificate_error"):
            if getattr(self, name) is not None:
                fields[name] = getattr(self, name)
        return dict(to_json(fields))

    def __str__(self) -> str:
        lack = self.certificate_note or self.certificate_error
        lines = {"status": _STATUSES[self.status], "cost": self.cost, "lower": self.lower}
        lines |= self._lines() | {"engine": self.engine}
        if self.certified is not None:
            lines["certified"] = "yes" if self.certified else f"no ({lack})"
        return labelled(lines)

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """What the JSON has beside the bounds."""

    @abstractmethod
    def _lines(self) -> dict[str, object]:
        """The same for the text, by heading. A line that is None is left out."""


@dataclass(frozen=True)
class ValSolution(ValResult, Solution):
    """The `Solution` for a formula, with the attributes of `oracles.ValResult`."""

    def _fields(self) -> dict[str, Any]:
        notes = {"notes": self.problem.how.notes} if self.problem.how.notes else {}
        return {"value": self.value, "assignment": self.assignment, **notes}

    def _lines(self) -> dict[str, object]:
        value, literals = self.value, self.assignment
        return {
            "value": f"{value} (about {float(value):.4f})" if value and value < 1 else value,
            "assignment": None if literals is None else " ".join(map(str, literals)),
            "note": "\n".join(self.problem.how.notes) or None,
        }


@dataclass(frozen=True)
class ErmSolution(ErmResult, Solution):
    """The `Solution` for examples, with the attributes of `oracles.ErmResult`."""

    problem: BestMember = field(repr=False, compare=False, kw_only=True)

    def _fields(self) -> dict[str, Any]:
        description = {} if self.problem.data is None else self.problem.data.description()
        return {"error": self.error, **self.problem.witness(self), **description}

    def _lines(self) -> dict[str, object]:
        error, data = self._error_in_words(), self.problem.data
        if isinstance(self.problem, BestHalfspace):
            return {"error": error, "rule": rule_in_words(self.hypothesis, data), "data": data}
        return {"error": error, "hypothesis": repr(self.hypothesis)}

    def _error_in_words(self) -> str:
        examples = self.problem.examples
        total: Rational = examples.total if isinstance(examples, RealSample) else len(examples)
        if isinstance(examples, Mapping):
            total = sum(map(rational, examples.values()))
        return f"{share_in_words(self.cost, total)} ({float(self.error):.1%})"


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
    solution = _search(problem, options)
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


def _search(problem: Problem, options: SearchOptions) -> Solution:
    if isinstance(problem, BestRanking):
        from halfspec._solve.ranking import best_ranking

        return best_ranking(problem, RankOptions.of(options))
    how = vars(SearchOptions.of(options))
    if isinstance(problem, BestAssignment):
        return ValSolution(**vars(oracles.val(problem.phi, **how)), problem=problem)
    assert isinstance(problem, BestMember)
    if RankOptions.of(options).places:
        raise OptionError(f"{named('places')} is for {named('hypotheses', 'ranking')}")
    result = oracles.erm(problem.hypotheses, problem.examples, **how)
    return ErmSolution(**vars(result), problem=problem)
