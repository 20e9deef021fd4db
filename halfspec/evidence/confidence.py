"""The plans for confidence boosting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations, product
from typing import Any

import numpy as np

from halfspec import impl, spec
from halfspec.evidence.common import ACCURACIES, on_grid
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Statistical, grid, plan_for
from halfspec.impl._confidence import blocks
from halfspec.spec import guarantees
from halfspec.spec.claim import Predicate
from halfspec.spec.claims import confidence as claim


def _on_one_block(learner: spec.Learner, rounds: int) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        first, *_, last = blocks(len(sample), rounds)
        return impl.boost_confidence(learner, rounds)([*sample[first]] * rounds + [*sample[last]])

    return learn


def _judged_on_all(learner: spec.Learner, rounds: int) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        found = [learner(sample[block]) for block in blocks(len(sample), rounds)[:-1]]
        return min(found, key=lambda h: spec.err(h, spec.Distribution(sample)))

    return learn


def _keeps_the_last(learner: spec.Learner, rounds: int) -> spec.Learner:
    return lambda sample: [learner(sample[b]) for b in blocks(len(sample), rounds)[:-1]][-1]


def _votes() -> Iterator[Case]:
    members = [lambda x: 1, lambda x: -1, lambda x: spec.sign(x[0])]
    examples = list(product([(1,), (-1,)], (1, -1)))
    for count in (1, 2, 3):
        yield from grid(
            hypotheses=product(members, repeat=count), fresh=product(examples, repeat=2)
        )


@dataclass(frozen=True)
class _Needing:
    each: int

    def sample_size(self, n: int, k: int, epsilon: Fraction, delta: Fraction) -> int:
        return int(self.each / epsilon)


def _boosted_size(
    each: int, epsilon: Fraction, delta: Fraction, failure: Fraction, is_lean: bool
) -> int:
    from halfspec.impl.learners import ConfidenceBooster

    booster = ConfidenceBooster(_Needing(each), delta, None, failure, epsilon if is_lean else None)
    return booster.sample_size(1, 1, epsilon, delta)


def _boosting(wrong: Sequence[int], m: int, rng: Any = None) -> claim.Boosting:
    """Run `ConfidenceBooster` over a classifier that keeps a record of what it is shown."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    from halfspec.impl.learners import ConfidenceBooster

    blocks: list[Any] = []
    seeds, voters, answering = [], [], []

    class Recorded(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
        def __init__(self, random_state: int = 0) -> None:
            self.random_state = random_state

        def fit(self, X: Any, y: Any) -> "Recorded":
            self.round_ = len(blocks)
            blocks.append(X[:, 0].tolist())
            seeds.append(self.random_state)
            return self

        def predict(self, X: Any) -> Any:
            voters.append(X[:, 0].tolist())
            answering.append(self.round_)
            right, errs = X[:, 0] % 2, np.arange(len(X)) < wrong[self.round_]
            return np.where(errs, 1 - right, right)

    delta, seed = Fraction(2, 10 ** len(wrong)), rng.integers(2**31) if rng else 0
    numbers = np.arange(m)
    booster = ConfidenceBooster(Recorded(), delta, seed).fit(numbers[:, None], numbers % 2)
    booster.predict([[0]])
    return claim.Boosting(blocks, seeds, voters[:-1], answering[-1])


def _keeps_the_worst(wrong: Sequence[int], m: int) -> claim.Boosting:
    return _boosting([max(wrong) - count for count in wrong], m)


def _booster_plan(profile: Profile, predicate: Predicate, failure: Fraction) -> Plan:
    least = profile.pick(quick=Fraction(1, 5), full=Fraction(1, 10))
    mistakes = [(1,), (0, 1), (2, 1), *permutations((0, 1, 3))]
    deltas = (Fraction(1, 20), Fraction(1, 1000), Fraction(1, 10**6))
    return Plan(
        parts={
            "boost": impl.boost_confidence,
            "rounds": guarantees.boosting_rounds,
            "validation": guarantees.validation_size,
            "failure": failure,
            "boosting": _boosting,
            "boosted_size": _boosted_size,
        },
        checks=[
            on_grid(claim.classifier_keeps_the_best, wrong=mistakes, m=(12, 19)),
            Statistical(
                claim.voters_are_random, "it picks the voters at random", lambda: [{}], runs=150
            ),
            on_grid(
                claim.booster_size_is_as_stated,
                each=(2, 6 * 10**7),
                is_lean=(True, False),
                **ACCURACIES,
            ),
            Exhaustive(
                claim.booster_keeps_the_best,
                "up to 3 rounds, with every choice of 3 hypotheses and of 2 fresh examples",
                _votes,
            ),
            on_grid(predicate, epsilon=(Fraction(1, 2), least), delta=deltas),
        ],
        mutants=[
            Mutant("every round gets the same examples", boost=_on_one_block),
            Mutant("the training examples vote too", boost=_judged_on_all),
            Mutant("the last hypothesis is kept", boost=_keeps_the_last),
            Mutant("the classifier keeps the worst round", boosting=_keeps_the_worst),
            Mutant("the classifier does not shuffle", boosting=lambda *case: _boosting(*case)),
            Mutant(
                "each round gets as many examples as the vote",
                boosted_size=lambda each, e, d, p, is_lean: _boosted_size(each, e, d, p, False),
            ),
            Mutant("three rounds will do for any δ", rounds=lambda failure, delta: 3),
            Mutant(
                "ε stands for ε²",
                validation=lambda t, e, d: int(guarantees.validation_size(t, e, d) * e),
            ),
        ],
        worked={"epsilon": Fraction(1, 2), "delta": Fraction(1, 20)},
        untested="The failure bound is computed for one learner, which is built to be the worst.",
    )


@plan_for("learn.confidence")
def agnostic(profile: Profile) -> Plan:
    return _booster_plan(profile, claim.booster_fails_rarely, Fraction(1, 10))


@plan_for("pac.confidence")
def realizable(profile: Profile) -> Plan:
    plan = _booster_plan(profile, claim.any_confidence_is_reached, Fraction(1, 4))
    growth = on_grid(
        claim.examples_grow_as_log,
        each=(1, 10**6),
        epsilon=(Fraction(1, 2), Fraction(1, 100)),
        delta=(Fraction(1, 20), Fraction(1, 10**6), Fraction(1, 10**30)),
    )
    return replace(plan, checks=[*plan.checks, growth])
