"""More checks of Fact 3: proofs about the conversion, and the classifiers' own `fit`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from halfspec import impl, spec
from halfspec.evidence import unknowns
from halfspec.extend import Case, Check, Exhaustive, Mutant, Some, Statistical, Symbolic, grid
from halfspec.impl._conversion import Streak
from halfspec.spec.claims import pac as claim


@dataclass(frozen=True)
class _AnyLearner:
    """It may be wrong anywhere, until it has been updated as often as its mistake bound."""

    some: Some
    bound: int
    updates: int = 0

    def __call__(self, x: spec.Vector) -> spec.Label:
        errs = self.updates < self.bound and self.some.boolean("errs", self.updates, x[0])
        y = unknowns.label(self.some, "target", x[0])
        return -y if errs else y

    def update(self, x: spec.Vector, y: spec.Label) -> "_AnyLearner":
        return _AnyLearner(self.some, self.bound, self.updates + 1)


def _any_bound(some: Some) -> dict[str, Any]:
    bound: dict[str, Any] = {"mistake_bound": some.integer("M", least=0)}
    return bound | unknowns.accuracy(some)


def _any_run(some: Some) -> Case:
    case = _any_bound(some)
    m = spec.online_sample_size(case["mistake_bound"], case["epsilon"], case["delta"])
    points = [some.integer("point", t, least=1) for t in range(m)]
    sample = [((i,), unknowns.label(some, "target", i)) for i in points]
    return case | {"learner": _AnyLearner(some, case["mistake_bound"]), "sample": sample}


def _is_on_course(
    turns: int, run: Streak, mistake_bound: int, epsilon: Fraction, delta: Fraction
) -> bool:
    """Each earlier hypothesis took at most one streak of the examples."""
    learner: Any = run.learner
    return bool(
        run.needed == spec.streak_length(mistake_bound, epsilon, delta)
        and 0 <= learner.updates <= learner.bound == mistake_bound
        and 0 <= run.length < run.needed
        and turns <= learner.updates * run.needed + run.length
    )


_N, _EPSILON, _DELTA = 3, Fraction(1, 7), Fraction(1, 30)
_FIRST_GUESSES = {
    "EliminationLearner": -1,
    "WinnowLearner": -1,
    "DnfLearner": -1,
    "TreeLearner": 1,
    "PolynomialLearner": 1,
}


def _classifier(name: str, epsilon: Fraction, delta: Fraction, haste: int) -> Any:
    from halfspec.impl import learners

    model = getattr(learners, name)(epsilon=epsilon, delta=delta)
    accuracy = model._accuracy()
    if haste > 1:
        model._accuracy = lambda: (min(haste * accuracy[0], Fraction(99, 100)), accuracy[1])
    return model


def _fit(name: str, short: int, haste: int = 1) -> claim.Fit:
    model = _classifier(name, _EPSILON, _DELTA, haste)
    share = 2 if name == "DnfLearner" else 1  # Half of ε and δ pays for its long terms.
    streak = spec.streak_length(model.mistake_bound(_N), _EPSILON / share, _DELTA / share)
    model.fit(np.ones((streak - short, _N)), np.full(streak - short, _FIRST_GUESSES[name]))
    return claim.Fit(model.mistakes_, model.examples_, model.guaranteed_, streak)


def _misses(epsilon: Fraction, delta: Fraction, rng: np.random.Generator, haste: int = 1) -> bool:
    model = _classifier("EliminationLearner", epsilon, delta, haste)
    m = model.sample_size(1, 1, epsilon, delta)
    y = np.where(rng.random(m) < 1.01 * epsilon, 1, -1)
    return bool(model.fit(y[:, None], y).predict([[1]])[0] == -1)


PARTS = {"fit": _fit, "misses": _misses}

CHECKS: list[Check] = [
    Exhaustive(
        claim.fit_waits_for_a_streak,
        "each of the five online classifiers waits for exactly one streak in `fit`",
        lambda: grid(name=_FIRST_GUESSES, short=(-9, 0, 1)),
    ),
    Statistical(
        claim.classifier_rarely_misses,
        "`EliminationLearner` at its own sample size, where δ is within a factor 2 of the truth",
        lambda: grid(epsilon=[Fraction(1, 10)], delta=[Fraction(1, 20)]),
        runs=45,
    ),
    Symbolic(
        claim.streaks_fit_the_budget,
        "M + 1 streaks fit the rounded-up sample size, for every M, ε and δ",
        _any_bound,
    ),
    Symbolic(
        claim.bad_hypotheses_rarely_survive,
        "(1 − ε)^streak ≤ δ/(M + 1), for every M, ε and δ",
        _any_bound,
    ),
    Symbolic(
        claim.conversion_answers,
        "the conversion answers within its sample size, for every learner and sample, by induction "
        "on the examples",
        _any_run,
        invariants={impl.online_to_pac: _is_on_course},
    ),
]

MUTANTS = [
    Mutant(
        "`fit` stops at a tenth of the streak",
        fit=lambda name, short: _fit(name, short, haste=10),
        misses=lambda epsilon, delta, rng: _misses(epsilon, delta, rng, haste=10),
    ),
    Mutant(
        "the conversion updates the learner once more before it answers",
        online_to_pac=lambda *given: impl.online_to_pac(*given).update((1,), 1),  # type: ignore[attr-defined]
    ),
]
