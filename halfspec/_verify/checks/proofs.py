"""Checks that speak for every size."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from halfspec._verify.checks.base import Check, Evidence, Outcome, Parts
from halfspec.oracles._proofs import Theorem, countermodel
from halfspec.oracles._symbolic import Inputs, Statement, Unfinished
from halfspec.spec.claim import Claim

_REAL_RUNS = 3
_SEARCHED = 100


@dataclass(frozen=True)
class Proved(Check):
    """Theorems for Z3, which `predicate` builds from the parts. They give a `lemma`."""

    evidence: ClassVar[Evidence] = "lemma"
    predicate: Callable[..., Iterable[Theorem]]

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        count = 0
        for count, theorem in enumerate(self._call(parts, {}), 1):
            if (model := countermodel(theorem)) is not None:
                return Outcome(count, {"theorem": theorem.name, "model": model})
        return Outcome(count)


@dataclass(frozen=True)
class Symbolic(Check):
    """A proof that the predicate is true on all inputs, by running it and the parts on symbols.

    It gives `proved` for the claim's own predicate, and `lemma` for a step. A proof that fails is a
    refutation if Python confirms a counterexample, and otherwise an error.
    """

    evidence: ClassVar[Evidence] = "proved"
    inputs: Inputs
    """A function that builds a case from the unknowns of a `Some`."""
    _: KW_ONLY
    induction: str | None = None
    """The name of an integer of the inputs. The predicate is assumed for the one before."""
    invariants: Mapping[Any, Callable[..., bool]] = field(default_factory=dict)
    """For a function with a loop, what holds of its variables after any number of `turns`."""
    skipping: Collection[Any] = ()
    """Functions whose calls are passed over, arguments and all. That leaves only a `lemma`."""
    largest: int = 12
    """The bound on the integers of a counterexample that Python is asked to confirm."""

    def evidence_for(self, claim: Claim) -> Evidence:
        return "lemma" if self.skipping else super().evidence_for(claim)

    def statement(self, parts: Parts) -> Statement:
        predicate = parts.get(self.predicate.__name__, self.predicate)
        return Statement(
            predicate, self.inputs, parts, self.induction, self.invariants, self.skipping
        )

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        statement = self.statement(parts)
        try:
            paths = statement.prove()
        except Unfinished as error:
            outcome = self._try_each(parts, islice(statement.cases(self.largest), _SEARCHED))
            return (
                outcome if outcome.failing is not None else Outcome(0, crash=f"no proof: {error}")
            )
        # Assumptions that nothing meets would prove anything.
        outcome = self._try_each(parts, islice(statement.cases(self.largest), _REAL_RUNS))
        if not outcome.cases:
            return Outcome(0, crash="no proof: no small input meets the assumptions")
        return replace(outcome, cases=paths) if outcome.failing is None else outcome
