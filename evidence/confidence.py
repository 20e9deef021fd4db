"""The plans for confidence boosting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from halfspec import impl, spec
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, grid, plan_for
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


def booster_plan(profile: Profile, predicate: Predicate, failure: Fraction) -> Plan:
    least = profile.pick(quick=Fraction(1, 5), full=Fraction(1, 10))
    return Plan(
        parts={
            "boost": impl.boost_confidence,
            "rounds": guarantees.boosting_rounds,
            "validation": guarantees.validation_size,
            "failure": failure,
        },
        checks=[
            Exhaustive(
                claim.booster_keeps_the_best,
                "up to 3 rounds, with every choice of 3 hypotheses and of 2 fresh examples",
                _votes,
            ),
            Exhaustive(
                predicate,
                f"the exact failure bound of a tight learner, down to ε = {least} and δ = 10⁻⁶",
                lambda: grid(
                    epsilon=(Fraction(1, 2), least),
                    delta=(Fraction(1, 20), Fraction(1, 1000), Fraction(1, 10**6)),
                ),
            ),
        ],
        mutants=[
            Mutant("every round gets the same examples", boost=_on_one_block),
            Mutant("the training examples vote too", boost=_judged_on_all),
            Mutant("the last hypothesis is kept", boost=_keeps_the_last),
            Mutant("three rounds will do for any δ", rounds=lambda failure, delta: 3),
            Mutant(
                "ε stands for ε²",
                validation=lambda t, e, d: int(guarantees.validation_size(t, e, d) * e),
            ),
        ],
    )


@plan_for("learn.confidence")
def agnostic(profile: Profile) -> Plan:
    return booster_plan(profile, claim.booster_fails_rarely, Fraction(1, 10))


@dataclass(frozen=True)
class _Needing:
    each: int

    def sample_size(self, *_: object) -> int:
        return self.each


def _boosted_size(each: int, epsilon: Fraction, delta: Fraction, is_lean: bool = True) -> int:
    from halfspec.impl.learners import ConfidenceBooster

    booster = ConfidenceBooster(_Needing(each), delta, None, "1/4", epsilon if is_lean else None)
    return booster.sample_size(1, 1, epsilon, delta)


@plan_for("pac.confidence")
def realizable(profile: Profile) -> Plan:
    plan = booster_plan(profile, claim.any_confidence_is_reached, Fraction(1, 4))
    growth = Exhaustive(
        claim.examples_grow_as_log,
        "the booster's sample size grows as log(1/δ), down to δ = 10⁻³⁰",
        lambda: grid(
            each=(1, 10**6),
            epsilon=(Fraction(1, 2), Fraction(1, 100)),
            delta=(Fraction(1, 20), Fraction(1, 10**6), Fraction(1, 10**30)),
        ),
    )
    wasteful = Mutant(
        "each round gets as many examples as the vote",
        boosted_size=lambda each, e, d: _boosted_size(each, e, d, is_lean=False),
    )
    return replace(
        plan,
        parts={**plan.parts, "boosted_size": _boosted_size},
        checks=[*plan.checks, growth],
        mutants=[*plan.mutants, wasteful],
    )
