"""A claim is a predicate, with the sentence that it stands for as its docstring."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias, TypeVar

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

    def register(predicate: _P) -> _P:
        if id in CLAIMS:
            raise ValueError(f"there is already a claim {id}")
        paragraphs = (inspect.getdoc(predicate) or "").split("\n\n")
        statement, *notes = (" ".join(paragraph.split()) for paragraph in paragraphs)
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
