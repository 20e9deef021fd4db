"""Check a certificate against its input. Nothing here, or below it, imports a solver or engine."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from textwrap import shorten
from typing import Any, Literal

from msgspec import Struct

from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named, naming_flags
from halfspec._core.options import keywords
from halfspec._core.report import Report
from halfspec._core.running import Watched
from halfspec._core.stored import Exact, from_json
from halfspec._read.dataset import Dataset
from halfspec._read.given import is_path
from halfspec._read.options import AnyReading
from halfspec._read.source import RULES, InputError, PathLike, Source
from halfspec._solve import problems
from halfspec._solve.certificates import Rejected, Statement, digest, require
from halfspec._solve.certificates.boxes import Boxes
from halfspec._solve.certificates.parts import Parts, Pool
from halfspec._solve.certificates.proofs import CaseTree, Enumeration, StoredWitness
from halfspec._solve.problems import Problem
from halfspec._solve.words import labelled
from halfspec.spec.arithmetic import Rational

FORMAT = "halfspec-certificate"
VERSION = RULES
"""A certificate's version says by which rules its input was read."""
_FIRST_OPTIONS = ("problem", "format", "columns", "score")
"""All that version 1 records."""
_MALFORMED = (LookupError, RecursionError, TypeError, ValueError)
_VERDICTS = {"optimal": "done", "infeasible": "done", "bounded": "inconclusive"}
_MEANINGS = {
    "optimal": "the witness and the lower bound are both checked",
    "infeasible": "checked: the hard clauses cannot all hold",
    "bounded": "the certificate does not prove that its answer is the best",
}


class Certificate(Struct):
    version: int
    reading: dict[str, Any]
    """The problem's name, and the options for reading."""
    input: str
    status: str
    cost: Exact | None
    lower: Exact | None
    witness: StoredWitness | None
    proof: Enumeration | CaseTree | Boxes | Pool | Parts | None


@dataclass(frozen=True)
class CheckResult(Report):
    """It is true only if the certificate proves its answer: an optimum, or that there is none."""

    job = "check"

    status: Literal["optimal", "infeasible", "bounded", "rejected"]
    cost: Rational | None = None
    """The witness's cost, computed afresh."""
    lower: Rational | None = None
    """The lower bound that was checked."""
    reason: str | None = None
    """Why it was rejected."""
    reading: dict[str, Any] | None = field(default=None, compare=False)
    """The `problem` that was checked, and the options for reading the input. None if malformed."""
    version: int | None = field(default=None, compare=False)
    """That of the certificate's format."""
    caveats: tuple[str, ...] = field(default=(), compare=False)
    """What the reading leaves out, and where it is not today's default."""

    @property
    def verdict(self) -> str:
        return _VERDICTS.get(self.status, "failed")

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    def __str__(self) -> str:
        status = f"{self.status} ({self.reason or _MEANINGS[self.status]})"
        if self.caveats:
            status += f", but only for this reading: {'; '.join(self.caveats)}"
        reading = None
        if self.reading:
            problem = problems.BY_NAME[self.reading["problem"]]
            reading = f"{problem.in_words}: {_flags(self.reading)}"
        status = status.replace("\n", " ")
        return labelled(
            {"status": status, "reading": reading, "cost": self.cost, "lower": self.lower}
        )


@keywords
def check(
    subject: Any,
    certificate: PathLike,
    *,
    problem: str | None = None,
    reading: AnyReading,
    options: Watched,
) -> CheckResult:
    """Check a certificate's witness and lower bound against the input, without a solver.

    `subject` is anything that `certify` takes. A file, a DataFrame or an array is read as the
    certificate says. To hold the certificate to the problem that you mean, give `problem` ("cnf",
    "maj", "halfspace", "binary" or "ranking"), or any option for reading.
    """
    meant = None if problem is None else problem_named(problem)
    options.progress("reading the certificate and the input", 0)
    document = load(certificate)
    result = CheckResult("rejected", version=document["version"])
    try:
        stored = parse(document)
        used = stored.reading | reading.to_json()
        result = replace(result, reading=dict.fromkeys(_FIRST_OPTIONS) | used)
        stated = _stated_problem(subject, stored, used, meant)
    except Rejected as fault:
        return replace(result, reason=str(fault))
    try:
        status = _judge(stated, stored, options, _other_input(stored, used))
    except (Rejected, *_MALFORMED) as fault:
        return replace(result, reason=_reason(fault))
    caveats = stated.how.caveats
    if not stated.is_default:
        caveats = (f"it is {stated.in_words}, by {_flags({'problem': stated.name})}", *caveats)
    return replace(result, status=status, cost=stored.cost, lower=stored.lower, caveats=caveats)


def problem_named(name: str) -> type[Problem]:
    if name not in problems.BY_NAME:
        raise OptionError(f"the problem must be one of {', '.join(problems.BY_NAME)}")
    return problems.BY_NAME[name]


def load(path: PathLike) -> dict[str, Any]:
    source = Source(path)
    try:
        document = json.loads("".join(text for _, text in source.lines()))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise source.error(line, "it is not a certificate: it is not whole, valid JSON") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise source.error(None, "it is not a certificate from halfspec val or erm")
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise source.error(None, f"this halfspec reads versions 1 to {VERSION} of the format")
    return document


def parse(document: dict[str, Any]) -> Certificate:
    body = {name: value for name, value in document.items() if name != "sha256"}
    try:
        require(document["sha256"] == digest(body), "it was altered after it was written")
        stored = from_json(body, Certificate)
        require(stored.version > 1 or set(stored.reading) <= set(_FIRST_OPTIONS), "it is malformed")
        problem_named(stored.reading["problem"])
        _options(stored.reading)
    except _MALFORMED as fault:
        raise Rejected(_reason(fault)) from fault
    return stored


def pose_as_recorded(data: Any, recorded: Mapping[str, Any], rules: int = RULES) -> Problem:
    """For data that is no file, the options that are for a file describe the one behind it."""
    reading = _options(recorded)
    if _is_read(data):
        reading = AnyReading()
    elif not is_path(data):
        reading = replace(reading, encoding=None, header=None, decimal=None)
    return problems.pose(data, reading, recorded["problem"], problems.ALL, rules)


def _options(recorded: Mapping[str, Any]) -> AnyReading:
    return AnyReading.recorded({k: value for k, value in recorded.items() if k != "problem"})


def _is_read(data: Any) -> bool:
    return isinstance(data, Dataset) or any(p.is_stated_by(data) for p in problems.ALL)


def _stated_problem(
    data: Any, stored: Certificate, used: dict[str, Any], meant: type[Problem] | None
) -> Problem:
    """The input, under the certificate's options with the user's in their place.

    Options can say one thing in several ways, as a column's name and its number do. So what must
    agree with the certificate is what they read, which the fingerprint settles.
    """
    if meant and meant.asked_by != problem_named(used["problem"]).asked_by:
        asked = _flags({"problem": meant.name})
        raise Rejected(f"it was made with {_flags(stored.reading)}, not {asked}")
    is_as_recorded = _options(used) == _options(stored.reading)
    require(is_as_recorded or not _is_read(data), _other_input(stored, used))
    try:
        return pose_as_recorded(data, used, stored.version)
    except ValueError as refusal:
        is_absent = is_path(data) and data != "-" and not os.path.exists(data)
        is_inputs_fault = is_as_recorded and isinstance(refusal, InputError)
        if is_absent or is_inputs_fault:
            raise
        raise Rejected(f"{_other_input(stored, used)} ({refusal})") from refusal


def _other_input(stored: Certificate, used: dict[str, Any]) -> str:
    other_reading = f", or for another reading: {_flags(stored.reading)}"
    return "it was made for another input" + ("" if used == stored.reading else other_reading)


def _judge(
    problem: Problem, stored: Certificate, options: Watched, other_input: str
) -> Literal["optimal", "infeasible", "bounded"]:
    statement = problem.statement()
    require(stored.input == statement.fingerprint, other_input)
    cost, lower = None, stored.lower
    if stored.witness is not None:
        cost = problem.cost(stored.witness)
        require(cost is not None, "the witness breaks a hard clause, or is outside the class")
    require(cost == stored.cost, "the witness does not have the stated cost")

    if lower is None:
        require(stored.status == "infeasible" and cost is None, "it states no lower bound")
        require(statement.forbidden is not None, "only a formula can be infeasible")
        _verify(stored, statement, statement.forbidden or 0, options)
        return "infeasible"
    require(lower >= 0 and (cost is None or lower <= cost), "the lower bound is out of range")
    _verify(stored, statement, ceil(lower * statement.unit) - statement.unavoidable, options)
    status: Literal["optimal", "bounded"] = "optimal" if lower == cost else "bounded"
    require(stored.status == status, "the stated status does not fit the bounds")
    return status


def _verify(stored: Certificate, statement: Statement, bound: int, options: Watched) -> None:
    if bound <= 0:
        return
    if stored.proof is None:
        raise Rejected("the lower bound has no proof")
    stored.proof.verify(statement, bound, lambda done: options.progress("checking the proof", done))


def _reason(fault: Exception) -> str:
    if isinstance(fault, Rejected):
        return str(fault)
    return shorten(f"it is malformed: {fault}", 200, placeholder=" ...")


def _flags(recorded: Mapping[str, Any]) -> str:
    """As they would be typed after a command."""
    given = dict([problems.BY_NAME[recorded["problem"]].asked_by]) | dict(recorded)
    given = {k: v for k, v in given.items() if k != "problem" and v not in (None, "dimacs")}
    with naming_flags():
        return " ".join(shorten(named(*pair), 120, placeholder=" ...") for pair in given.items())
