"""A claim is a predicate, with the sentence that it stands for as its docstring."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

Predicate: TypeAlias = Callable[..., bool]
Standing: TypeAlias = Literal["holds", "erratum", "open", "cited"]
_P = TypeVar("_P", bound=Predicate)
_T = TypeVar("_T")

UnderTest: TypeAlias = Annotated[_T, "under test"]
"""Marks an argument as code or an oracle that the plan supplies. The others are quantified."""


@dataclass(frozen=True)
class Claim:
    id: str
    source: str
    status: Standing
    """What a run is expected to find. For an erratum, the predicate is the corrected statement."""
    statement: str
    note: str
    predicate: Predicate


CLAIMS: dict[str, Claim] = {}


def paper(place: str) -> str:
    return f"Daniely, Linial and Shalev-Shwartz (2013), {place}"


def lecture(place: str) -> str:
    return f"Servedio's lecture 6 (2007), {place}"


def claim(id: str, *, source: str, status: Standing = "holds") -> Callable[[_P], _P]:
    """Register a predicate. Its docstring is the statement, and then any notes on it."""
    if status not in get_args(Standing):
        raise ValueError(f"a claim's status is one of {get_args(Standing)}, not {status!r}")

    def register(predicate: _P) -> _P:
        if id in CLAIMS and not is_redefinition(CLAIMS[id].predicate, predicate):
            raise ValueError(f"there is already a claim {id}")
        statement, *notes = paragraphs_of(predicate)
        CLAIMS[id] = Claim(id, source, status, statement, "\n\n".join(notes), predicate)
        return predicate

    return register


def step(claim_id: str) -> Callable[[_P], _P]:
    """Mark a predicate as a step of a claim, or a fact that backs it."""
    return _marker("step_of", claim_id)


def as_printed(claim_id: str) -> Callable[[_P], _P]:
    """Mark the predicate of an erratum's false statement. Its docstring is that statement."""
    return _marker("printed_form_of", claim_id)


def _marker(attribute: str, claim_id: str) -> Callable[[_P], _P]:
    def mark(predicate: _P) -> _P:
        setattr(predicate, attribute, claim_id)
        return predicate

    return mark


def paragraphs_of(predicate: Callable[..., Any]) -> list[str]:
    """Those of its docstring, each on one line."""
    paragraphs = (inspect.getdoc(predicate) or "").split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs]


def is_built_in(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").startswith("halfspec.")


def is_redefinition(old: Callable[..., Any], new: Callable[..., Any]) -> bool:
    """Whether a user's notebook cell or file has run again. Anything else is a clash of names."""
    old, new = inspect.unwrap(old), inspect.unwrap(new)
    if is_built_in(old) or not (inspect.isfunction(old) and inspect.isfunction(new)):
        return False
    if old.__code__.co_filename != new.__code__.co_filename:
        return old.__module__ == new.__module__  # Each version of a cell has its own file name.
    return old.__name__ == new.__name__ or old.__globals__ is not new.__globals__
