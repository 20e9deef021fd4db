"""Check a certificate against its input. Nothing here, or below it, imports a solver or engine."""

import json
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil
from typing import Any, Literal

from halfspec._core.codec import to_json
from halfspec._read.given import is_path
from halfspec._read.reading import Reading, Subject
from halfspec._read.source import PathLike, Source
from halfspec._read.version_1 import read_version_1
from halfspec._solve.certificates import inputs
from halfspec._solve.certificates.proofs import verify
from halfspec._solve.certificates.statement import Rejected, Statement, digest, require, whole
from halfspec.spec.arithmetic import Rational, rational

FORMAT = "halfspec-certificate"
VERSION = 2
_FIRST_OPTIONS = ("problem", "format", "columns", "score")
"""All that version 1 records."""
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class CheckResult:
    """It is true only if the certificate proves its answer to be the best."""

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

    def __bool__(self) -> bool:
        return self.status in ("optimal", "infeasible")

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))


def check(subject: Any, certificate: PathLike, **reading: Any) -> CheckResult:
    """Check a certificate's witness and lower bound against the input, without a solver.

    `subject` is anything that `certify` takes. A file, a DataFrame or an array is read as the
    certificate says. To hold the certificate to the problem that you mean, give `problem` ("cnf",
    "maj", "halfspace", "binary" or "ranking"), or any option of `read_data` or `read_games`.
    """
    asked = inputs.given_options(reading)
    document = _load(certificate)
    used = None
    try:
        used = _recorded_reading(document)
        body = {name: value for name, value in document.items() if name != "sha256"}
        require(document["sha256"] == digest(body), "it was altered after it was written")
        recorded, used = used, inputs.as_asked(used, asked)
    except (Rejected, *_MALFORMED) as fault:
        result = _rejection(fault)
    else:
        result = _check_against(subject, document, recorded, used)
    described = None if used is None else dict.fromkeys(_FIRST_OPTIONS) | used.to_json()
    return replace(result, reading=described, version=document["version"])


def _recorded_reading(document: dict[str, Any]) -> Reading:
    options = document["reading"]
    require(document["version"] > 1 or set(options) <= set(_FIRST_OPTIONS), "it is malformed")
    return Reading.of(**options)


def _check_against(
    data: Any, document: dict[str, Any], recorded: Reading, used: Reading
) -> CheckResult:
    other_input = "it was made for another input"
    if used != recorded:
        other_input += f", or for another reading: {inputs.flags(recorded.to_json())}"
        # The options of version 1 were compared as they stand. The others need the input reread.
        first = {name: getattr(recorded, name) for name in _FIRST_OPTIONS}
        if inputs.is_read(data) and replace(used, **first) != recorded:
            return CheckResult("rejected", reason=other_input)
    try:
        subject = _read(data, used, document["version"])
    except ValueError as refusal:
        if used == recorded or not inputs.exists(data):
            raise
        return CheckResult("rejected", reason=f"{other_input} ({refusal})")
    statement = inputs.state(subject)
    try:
        require(inputs.same_problem(used.problem, statement.problem), other_input)
        require(document["input"] == statement.fingerprint, other_input)
        return _judge(statement, document)
    except (Rejected, *_MALFORMED) as fault:
        return _rejection(fault)


def _read(data: Any, reading: Reading, version: int) -> Subject:
    if version == 1 and is_path(data):
        return read_version_1(reading, data)
    return inputs.read(data, reading)[0]


def _judge(statement: Statement, document: dict[str, Any]) -> CheckResult:
    cost = None
    if document["witness"] is not None:
        cost = statement.cost(document["witness"])
        require(cost is not None, "the witness breaks a hard clause, or is outside the class")
    require(cost == _number(document["cost"]), "the witness does not have the stated cost")

    lower = _number(document["lower"])
    if lower is None:
        require(document["status"] == "infeasible" and cost is None, "it states no lower bound")
        require(statement.forbidden is not None, "only a formula can be infeasible")
        verify(statement, document["proof"], statement.forbidden or 0)
        return CheckResult("infeasible")
    require(lower >= 0 and (cost is None or lower <= cost), "the lower bound is out of range")
    verify(statement, document["proof"], ceil(lower * statement.unit) - statement.unavoidable)
    result = CheckResult(
        "optimal" if lower == cost else "bounded", _number(document["cost"]), lower
    )
    require(document["status"] == result.status, "the stated status does not fit the bounds")
    return result


def _number(value: object) -> Rational | None:
    if isinstance(value, str):
        return rational(Fraction(*map(whole, value.split("/"))))
    return None if value is None else whole(value)


def _rejection(fault: Exception) -> CheckResult:
    is_explained = isinstance(fault, Rejected)
    return CheckResult("rejected", reason=str(fault) if is_explained else "it is malformed")


def _load(path: PathLike) -> dict[str, Any]:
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
