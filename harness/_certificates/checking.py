"""Check a certificate against its input. Nothing here, or below it, imports a solver or engine."""

import json
import os
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, Literal

from halfspec._certificates.proofs import verify
from halfspec._certificates.statement import Rejected, Statement, digest, require, state, whole
from halfspec._core.codec import to_json
from halfspec._formats.reading import Reading, Subject
from halfspec._formats.source import PathLike, Source
from halfspec.spec.arithmetic import Rational, rational

FORMAT = "halfspec-certificate"
VERSION = 1
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError, RecursionError)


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

    def __bool__(self) -> bool:
        return self.status in ("optimal", "infeasible")

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))


def check(subject: PathLike | Subject, certificate: PathLike) -> CheckResult:
    """`subject` is a file, which is read as the certificate says, or what `certify` was given."""
    document = _load(certificate)
    try:
        body = {name: value for name, value in document.items() if name != "sha256"}
        require(document["sha256"] == digest(body), "it was altered after it was written")
        reading = Reading.of(**document["reading"])
        require(isinstance(reading.score, str | None), "it is malformed")
    except (Rejected, *_MALFORMED) as fault:
        return _rejection(fault)
    if isinstance(subject, str | os.PathLike):
        subject = reading.subject(reading.read(subject))
    statement = state(subject)
    try:
        is_same = (reading.problem, document["input"]) == (statement.problem, statement.fingerprint)
        require(is_same, "it was made for another input")
        return _judge(statement, document)
    except (Rejected, *_MALFORMED) as fault:
        return _rejection(fault)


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
    if document.get("version") != VERSION:
        raise source.error(None, f"this halfspec reads only version {VERSION} of the format")
    return document
