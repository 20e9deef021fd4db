"""A check is a way to feed cases to a predicate.

A predicate gets each argument by name, from the case or else from the plan's parts, which are the
code and oracles under test. A mutant replaces parts, or a predicate itself by its name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from halfspec.spec import signatures
from halfspec.spec.claim import Claim

Evidence: TypeAlias = Literal[
    "proved", "lemma", "certified", "exhaustive", "randomized", "statistical"
]
Case: TypeAlias = Mapping[str, Any]
Parts: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    cases: int
    failing: Case | None = None
    """The case on which the predicate was false, or crashed."""
    crash: str | None = None

    @property
    def refutes(self) -> bool:
        return self.failing is not None and self.crash is None


def grid(**axes: Iterable[Any]) -> Iterator[Case]:
    """Every combination of these arguments. The last varies fastest."""
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


@cache
def parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(signatures.signature(function).parameters)


@dataclass(frozen=True)
class Check(ABC):
    evidence: ClassVar[Evidence]
    predicate: Callable[..., Any]
    scope: str
    """What is checked, and on which cases."""

    @abstractmethod
    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome: ...

    def evidence_for(self, claim: Claim) -> Evidence:
        """What a pass says about this claim. It is `proved` only for the whole of it."""
        is_a_step = self.predicate is not claim.predicate
        return "lemma" if self.evidence == "proved" and is_a_step else self.evidence

    def sensitivity(self) -> str | None:
        """The smallest fault that it catches nine times in ten, if that is left to chance."""
        return None

    def uses(self, name: str) -> bool:
        return name == self.predicate.__name__ or name in parameters_of(self.predicate)

    def _call(self, parts: Parts, case: Case) -> Any:
        predicate = parts.get(self.predicate.__name__, self.predicate)
        known = {**parts, **case}
        return predicate(
            **{name: known[name] for name in parameters_of(predicate) if name in known}
        )

    def _try(self, parts: Parts, case: Case, count: int) -> Outcome:
        try:
            holds = self._call(parts, case)
        except Exception as error:
            return Outcome(count, case, describe(error))
        if not isinstance(holds, bool):
            return Outcome(count, case, f"the predicate returned {holds!r}, not True or False")
        return Outcome(count, None if holds else case)

    def _try_each(self, parts: Parts, cases: Iterable[Case]) -> Outcome:
        outcome = Outcome(0)
        for count, case in enumerate(cases, 1):
            outcome = self._try(parts, case, count)
            if outcome.failing is not None:
                break
        return outcome
