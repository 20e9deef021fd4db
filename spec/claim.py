"""A claim is a predicate, with the sentence that it stands for as its docstring."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from halfspec.spec.quantifiers import UnderTest as UnderTest
from halfspec.spec.quantifiers import evaluate_annotations

Predicate: TypeAlias = Callable[..., bool]
Standing: TypeAlias = Literal["holds", "erratum", "open", "cited"]
_P = TypeVar("_P", bound=Predicate)


@dataclass(frozen=True)
class Claim:
    id: str
    source: str
    status: Standing
    """What a run is expected to find. For an erratum, the predicate is the corrected statement."""
    statement: str
    note: str
    predicate: Predicate
    prove: bool | None = None

    @property
    def is_asserted(self) -> bool:
        """Whether it needs checks, as a conjecture or a cited theorem does not."""
        return self.status in ("holds", "erratum")

    @property
    def namespace(self) -> Mapping[str, Any]:
        """The variables of the module that states it."""
        return getattr(inspect.unwrap(self.predicate), "__globals__", {})


CLAIMS: dict[str, Claim] = {}
STEPS: dict[str, dict[str, Predicate]] = {}
"""For a claim's id, its steps by name."""
MISPRINTS: dict[str, Predicate] = {}
"""For an erratum's id, the predicate of its false statement."""


def paper(place: str) -> str:
    return f"Daniely, Linial and Shalev-Shwartz (2013), {place}"


def lecture(place: str) -> str:
    return f"Servedio's lecture 6 (2007), {place}"


def claim(
    id: str,
    *,
    source: str = "",
    status: Standing = "holds",
    prove: bool | None = None,
    invariants: Mapping[Any, Any] | None = None,
    induction: str | None = None,
    lemmas: Sequence[Predicate] = (),
) -> Callable[[_P], _P]:
    """Register a predicate. Its docstring is the statement, and then any notes on it.

    Its annotations and assumptions say what it ranges over, for the tests and the proof alike.

    Args:
        id: The name by which `verify` and `explain` know it.
        source: Where the statement is printed.
        status: What a run is expected to find.
        prove: True makes a missing proof an error, and False tries none.
        invariants: For a function with a loop, what holds after any number of `turns`.
        induction: An integer argument. The proof assumes the predicate for the one before.
        lemmas: Annotated predicates that are proved first, and then known where they are called.
    """
    check_id(id, "claim")
    if status not in get_args(Standing):
        raise ValueError(f"a claim's status is one of {get_args(Standing)}, not {status!r}")
    if prove is not None and not isinstance(prove, bool):
        raise ValueError(f"prove is True, False or None, not {prove!r}")
    if prove is False and (invariants or induction or lemmas):
        raise ValueError("prove=False tries no proof, so it takes no invariant, induction or lemma")
    with_hints = lemma(invariants=invariants, induction=induction, lemmas=lemmas)

    def register(predicate: _P) -> _P:
        if not inspect.isfunction(inspect.unwrap(predicate)):
            raise ValueError(f"the claim {id} must be a function, not {predicate!r}")
        if id in CLAIMS and not is_redefinition(CLAIMS[id].predicate, predicate):
            raise ValueError(f"there is already a claim {id}")
        statement, *notes = paragraphs_of(predicate)
        CLAIMS[id] = Claim(id, source, status, statement, "\n\n".join(notes), predicate, prove)
        return with_hints(predicate)

    return register


@dataclass(frozen=True)
class Hints:
    """What a predicate's proof needs. Each is as in `claim`."""

    invariants: Mapping[Any, Any] = field(default_factory=dict)
    induction: str | None = None
    lemmas: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.invariants or self.induction or self.lemmas)


def hints_of(predicate: Callable[..., Any]) -> Hints:
    return getattr(predicate, "hints", Hints())


def lemma(
    *,
    invariants: Mapping[Any, Any] | None = None,
    induction: str | None = None,
    lemmas: Sequence[Predicate] = (),
) -> Callable[[_P], _P]:
    """Give a lemma or a step its own invariants, induction or lemmas."""
    if not isinstance(lemmas, Sequence) or not all(map(callable, lemmas)):
        raise ValueError("lemmas is a list of predicates")
    loops = {} if invariants is None else invariants
    if not isinstance(loops, Mapping) or not all(map(_is_invariant, loops.values())):
        raise ValueError("invariants maps each function with a loop to a predicate")

    def mark(predicate: _P) -> _P:
        evaluate_annotations(predicate)
        for inner in lemmas:
            evaluate_annotations(inner)
        vars(predicate)["hints"] = Hints(loops, induction, tuple(lemmas)) or hints_of(predicate)
        return predicate

    return mark


def _is_invariant(given: object) -> bool:
    """A function with several loops takes a list, with one for each."""
    return isinstance(given, list | tuple) or callable(given)


def step(claim_id: str) -> Callable[[_P], _P]:
    """Mark a predicate as a step of a claim, or a fact that backs it."""
    check_id(claim_id, "step")

    def register(predicate: _P) -> _P:
        STEPS.setdefault(claim_id, {})[predicate.__name__] = predicate
        return _marked(predicate, "step_of", claim_id)

    return register


def as_printed(claim_id: str) -> Callable[[_P], _P]:
    """Mark the predicate of an erratum's false statement. Its docstring is that statement."""
    check_id(claim_id, "as_printed")

    def register(predicate: _P) -> _P:
        MISPRINTS[claim_id] = predicate
        return _marked(predicate, "printed_form_of", claim_id)

    return register


def check_id(claim_id: object, decorator: str) -> None:
    if not isinstance(claim_id, str) or not claim_id.strip():
        raise ValueError(f'@{decorator} takes the id of a claim, as in @{decorator}("my.bound")')


def _marked(predicate: _P, attribute: str, claim_id: str) -> _P:
    evaluate_annotations(predicate)
    setattr(predicate, attribute, claim_id)
    return predicate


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
    names = old.__globals__
    if names is not new.__globals__:
        return True
    # A script or a loaded file gets fresh names each time, so there this is a second copy.
    runs_once = "__file__" in names and names.get("__spec__") is None
    return old.__name__ == new.__name__ and (old.__code__ == new.__code__ or not runs_once)
