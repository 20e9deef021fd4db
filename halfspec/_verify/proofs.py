"""Checks that speak for every case at once."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar

from halfspec._verify.checks import Check, CheckRun, Evidence, PlanParts, Seed, number_from
from halfspec.oracles import _proofs
from halfspec.oracles._symbolic import Attempt, Inputs, Statement
from halfspec.spec.claim import Hints, Predicate, hints_of
from halfspec.spec.quantifiers import Quantifiers, described, quantifiers_of


@dataclass(frozen=True)
class Proved(Check):
    """Theorems for Z3, which `predicate` builds from the parts. They give a `lemma`."""

    evidence: ClassVar[Evidence] = "lemma"
    predicate: Callable[..., Iterable[_proofs.Theorem]]

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        theorems = list(self.call(parts, {}))
        for theorem in theorems:
            if (model := _proofs.countermodel(theorem)) is not None:
                return CheckRun(self, parts, failing={"theorem": theorem.name, "model": model})
        attempt = Attempt(
            is_proved=True,
            paths=len(theorems),
            for_all=tuple(line for theorem in theorems for line in _proofs.for_all(theorem)),
            obligations={f"{i}-{t.name}": _proofs.obligation(t) for i, t in enumerate(theorems, 1)},
        )
        return CheckRun(self, parts, attempt=attempt if theorems else None)


@dataclass(frozen=True)
class Symbolic(Check):
    """A proof that the predicate is true on all inputs, by running it and the parts on symbols.

    It gives `proved` for the claim's own predicate, and `lemma` for a step. A proof that fails is a
    refutation if Python confirms a counterexample, and otherwise an error.
    """

    evidence: ClassVar[Evidence] = "proved"
    inputs: Inputs | Quantifiers | None = None
    """A function that builds a case from the unknowns of a `Some`. By default, the annotations."""
    _: KW_ONLY
    induction: str | None = None
    """The name of an integer of the inputs. The predicate is assumed for the one before."""
    invariants: Mapping[Any, Any] = field(default_factory=dict)
    """For a function with a loop, what holds of its variables after any number of `turns`."""
    lemmas: Sequence["Symbolic | Predicate"] = ()
    """They are proved first, and are then known wherever the code calls their predicates."""
    skipping: Collection[Any] = ()
    """Functions whose calls are passed over, arguments and all. That leaves only a `lemma`."""
    with_obligations: bool = False

    @property
    def hints(self) -> Hints:
        """Its own, or else those of the predicate's decorator."""
        given = hints_of(self.predicate)
        lemmas = (
            x if isinstance(x, Symbolic) else Symbolic(x) for x in self.lemmas or given.lemmas
        )
        return Hints(
            self.invariants or given.invariants, self.induction or given.induction, tuple(lemmas)
        )

    def completed(self, parts: PlanParts) -> "Symbolic":
        """With whatever it leaves to the annotations."""
        if self.inputs is not None:
            return self
        quantifiers = quantifiers_of(self.predicate, parts)
        scope = self.scope or f"every case of {described(self.predicate, quantifiers)}"
        return replace(self, scope=scope, inputs=quantifiers)

    def uses(self, name: str) -> bool:
        return super().uses(name) or any(lemma.uses(name) for lemma in self.hints.lemmas)

    def statement(self, parts: PlanParts) -> Statement:
        predicate, hints = self.predicate_among(parts), self.hints
        inputs = quantifiers_of(self.predicate, parts) if self.inputs is None else self.inputs
        lemmas = tuple(lemma.statement(parts) for lemma in hints.lemmas)
        return Statement(
            predicate, inputs, parts, hints.induction, hints.invariants, self.skipping, lemmas
        )

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        statement = self.statement(parts)
        found = statement.attempt(number_from(seed), with_obligations=self.with_obligations)
        return CheckRun(self, parts, failing=found.counterexample, crash=found.crash, attempt=found)
