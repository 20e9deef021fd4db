"""The input that a certificate is about, and the reading that it is held to."""

import os
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from halfspec._read.cells import folded, name_list
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games, two_columns
from halfspec._read.given import is_path, load_as
from halfspec._read.reading import Reading, Subject
from halfspec._read.source import quoted
from halfspec._solve.certificates.real import state_real
from halfspec._solve.certificates.statement import (
    Rejected,
    Statement,
    require,
    state_formula,
    state_sample,
)
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import HypothesisClass
from halfspec.spec.linear import RealHalfspaces

_PROBLEMS = {
    "cnf": "a formula of ordinary clauses",
    "maj": "a formula of majorities",
    "halfspace": "the best halfspace",
    "linear": "the best halfspace",
    "binary": "the best weights of +1 or -1",
    "ranking": "the best ranking",
}


def is_subject(data: Any) -> bool:
    """Whether it is what an oracle takes, and so needs no reading."""
    if isinstance(data, tuple) and len(data) == 2:
        return isinstance(data[0], HypothesisClass | RealHalfspaces)
    return isinstance(data, Formula | Games)


def read(data: Any, reading: Reading) -> tuple[Subject, Reading]:
    """What an oracle is asked about, and the reading with the format that the file has.

    Data that was read already stays as it is. The reading then describes the file behind it.
    """
    if is_path(data):
        content = reading.read(data)
        return reading.subject(content), reading.as_used(content)
    if isinstance(data, Games):
        return data, reading if reading.format else reading.as_used(data)
    if is_subject(data):
        return data, reading
    if reading.problem in ("cnf", "maj"):
        raise ValueError("a formula is given as a Formula, or as the path of its file")
    if isinstance(data, Dataset):
        return reading.subject(load_as(data, Reading(reading.problem))), reading
    content = load_as(data, replace(reading, encoding=None, header=None, decimal=None))
    return reading.subject(content), reading


def state(subject: Subject) -> Statement:
    if isinstance(subject, Formula):
        return state_formula(subject)
    if isinstance(subject, tuple) and isinstance(subject[0], RealHalfspaces):
        return state_real(subject[0], subject[1])
    return state_sample(subject)


def same_problem(one: str, other: str) -> bool:
    return _PROBLEMS[one] == _PROBLEMS[other]


def is_read(data: Any) -> bool:
    return is_subject(data) or isinstance(data, Dataset)


def exists(data: Any) -> bool:
    return not is_path(data) or data == "-" or os.path.isfile(data)


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not None. A name or a problem that does not exist is the caller's error."""
    for name in options.keys() - {option.name for option in fields(Reading)}:
        raise TypeError(f"there is no option {name!r} for reading")
    given = {name: value for name, value in options.items() if value is not None}
    if given.get("problem", "cnf") not in _PROBLEMS:
        raise ValueError(f"the problem must be one of {', '.join(_PROBLEMS)}")
    if "columns" in given:
        given["columns"] = two_columns(given["columns"])
    return given


def as_asked(recorded: Reading, asked: Mapping[str, Any]) -> Reading:
    """The certificate's reading, with the options that the user gave in place of its own.

    Most options can say one thing in several ways, as a column's name and its number do. Whether
    those agree is settled by reading the input, and comparing what was read.
    """
    mismatch = f"it was made with {flags(recorded.to_json())}, not {flags(asked)}"
    require(same_problem(asked.get("problem", recorded.problem), recorded.problem), mismatch)
    try:
        wanted = Reading.of(**{**recorded.to_json(), **asked, "problem": recorded.problem})
    except ValueError as error:
        raise Rejected(f"{mismatch}: {error}") from error
    require(_outcome_columns(wanted) == _outcome_columns(recorded), mismatch)
    for name in ("format", "index_base", "header", "decimal"):
        require(getattr(recorded, name) in (None, getattr(wanted, name)), mismatch)
    return wanted


def _outcome_columns(reading: Reading) -> list[str]:
    sides = reading.columns or ("winner", "loser")
    return list(map(folded, (*sides, *name_list(reading.score or ()))))


def in_words(reading: Reading) -> str:
    return f"{_PROBLEMS[reading.problem]}: {flags(reading.to_json())}"


def flags(options: Mapping[str, Any]) -> str:
    """The options as they would be typed after a command."""
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if name == "problem":
            flag = "kind" if value in ("cnf", "maj") else "class"
            value = "halfspace" if value == "linear" else value
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            is_plain = len(text) <= 100 and all(c.isalnum() or c in ",._+-" for c in text)
            words.append(f"--{flag} {text if is_plain else quoted(text)}")
    return " ".join(words)
