"""Claims that are known to be false, and the check that the executor does not prove one."""

from dataclasses import dataclass, field

import pytest

from halfspec.oracles._symbolic import Budget, Statement
from halfspec.spec.quantifiers import Excluded, quantifiers_of

from .random_programs.differential import no_witness


@dataclass
class FalseClaim:
    statement: Statement
    counterexample: tuple

    def is_true_in_python(self):
        try:
            return self.statement.predicate(*self.counterexample)
        except Excluded:
            raise
        except Exception:
            return False

    def check(self):
        assert not self.is_true_in_python()
        with no_witness():
            attempt = self.statement.attempt(budget=Budget().scaled(1 / 100))
        assert not attempt.is_proved
        assert not any("broke down" in refusal.cause for refusal in attempt.refusals)


@dataclass
class FalseClaims:
    """A decorator, which takes arguments on which Python finds the predicate false."""

    claims: list = field(default_factory=list)

    def __call__(self, *counterexample, inputs=None, lemmas=(), is_slow=False, **hints):
        def register(predicate):
            steps = [Statement(lemma, quantifiers_of(lemma)) for lemma in lemmas]
            given = inputs or quantifiers_of(predicate)
            claim = FalseClaim(Statement(predicate, given, lemmas=steps, **hints), counterexample)
            marks = [pytest.mark.slow] if is_slow else []
            self.claims.append(pytest.param(claim, id=predicate.__name__, marks=marks))
            return predicate

        return register
