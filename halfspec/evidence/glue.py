"""The plan for Lemma A.4's bound."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec.evidence import unknowns
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Randomized,
    Some,
    Statistical,
    Symbolic,
    grid,
    plan_for,
)
from halfspec.spec.claims import glue as claim

_POINTS = 50
"""In each part, so that excess errors come in steps of 1/50."""


@dataclass(frozen=True)
class TightLearner:
    """As bad as the premise allows, on the uniform distribution over its examples.

    Pr[√(C(d + E)/m) > ε] is exactly δ at m = C(d + ln(1/δ))/ε². The premise says nothing about
    examples from elsewhere, or points outside the part, so there it is as wrong as it can be.
    """

    examples: Sequence[spec.Example]
    c: int
    d: int
    rng: np.random.Generator

    def __call__(self, sample: spec.Sample) -> spec.Hypothesis:
        excess = 1.0
        if sample and set(sample) <= set(self.examples):
            excess = min(1, math.sqrt(self.c * (self.d + self.rng.exponential()) / len(sample)))
        known = {x for x, _ in self.examples[math.floor(excess * len(self.examples)) :]}
        return lambda x: _target(x) if x in known else -_target(x)


def _target(x: spec.Vector) -> spec.Label:
    return 1 if x[0] % 2 else -1


def _part(x: spec.Vector) -> int:
    return (x[0] - 1) // _POINTS


def tight_learners_learn(
    shares: Sequence[int],
    c: int,
    d: int,
    epsilon: Fraction,
    delta: Fraction,
    glue: claim.Glue,
    sample_size: claim.SampleSize,
    rng: np.random.Generator,
    is_pac: claim.PacTest,
) -> bool:
    """The claim, on parts whose masses are in proportion to `shares`."""
    points = [(i,) for i in range(1, len(shares) * _POINTS + 1)]
    distribution = spec.Distribution.labelled_by(_target, {x: shares[_part(x)] for x in points})
    learners: dict[Hashable, spec.Learner] = {
        i: TightLearner([(x, _target(x)) for x in points if _part(x) == i], c, d, rng)
        for i in range(len(shares))
    }
    return claim.glued_learner_learns(
        _part, learners, c, d, distribution, 0, epsilon, delta, glue, sample_size, is_pac
    )


def _without_routing(part: claim.Part, learners: Mapping[Hashable, spec.Learner]) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        hypotheses = {i: learner(sample) for i, learner in learners.items()}
        return lambda x: hypotheses[part(x)](x)

    return learn


def first_part_answers(part: claim.Part, learners: Mapping[Hashable, spec.Learner]) -> spec.Learner:
    first, learner = next(iter(learners.items()))
    return lambda sample: learner([(x, y) for x, y in sample if part(x) == first])


def without_repeats(part: claim.Part, learners: Mapping[Hashable, spec.Learner]) -> spec.Learner:
    return lambda sample: impl.glue(part, learners)(list(dict.fromkeys(sample)))


def last_label_table(sample: spec.Sample) -> spec.Hypothesis:
    return impl.majority_table(list(dict(sample).items()))


def _any_constants(some: Some) -> Case:
    c, k, d = some.fraction("c", least=8), some.integer("k", least=1), some.fraction("d", least=0)
    return {"c": c, "k": k, "d": d} | unknowns.accuracy(some)


def _any_parts(some: Some) -> Case:
    """Gluing looks at a point only through its part, so points may as well be numbered."""
    k, m = some.integer("k", least=1), some.integer("m", least=0)
    points = [(some.integer("point", t, least=1),) for t in range(m)]
    return {
        "k": k,
        "sample": [(x, unknowns.label(some, "y", t)) for t, x in enumerate(points)],
        "x": (some.integer("x", least=1),),
        "part": lambda x: some.integer("part", x[0], least=0, most=k - 1),
    }


@plan_for("glue.bound")
def bound(profile: Profile) -> Plan:
    runs = profile.pick(quick=16, full=200)
    shares = [(1, 1, 1, 1), (900, 90, 9, 1), *profile.pick(quick=[], full=[(1,), (1,) * 8])]
    delta = Fraction(1, 20)
    examples = [(x, y) for x in [(), (1,), (-1,)] for y in (1, -1)]

    def small_samples() -> list[Case]:
        samples = [[], *([e] for e in examples), *([e, e, f] for e in examples for f in examples)]
        samples += [[e, f] for e in examples for f in examples]
        return list(grid(sample=sorted(samples, key=len), x=[(), (1,), (-1,)]))

    def scaled(factor: Fraction) -> claim.SampleSize:
        return lambda *arguments: math.ceil(factor * spec.glued_sample_size(*arguments))

    return Plan(
        parts={
            "glue": impl.glue,
            "sample_size": spec.glued_sample_size,
            "table": impl.majority_table,
            "part": impl.realization_part,
            "parts": range(-2, 3),
        },
        checks=[
            Exhaustive(
                claim.glued_tables_take_majorities,
                "glued majority tables, on samples of C_{1,1} with two distinct examples at most",
                small_samples,
            ),
            Symbolic(
                claim.size_is_the_lemmas,
                "the size is the lemma's, for all constants",
                _any_constants,
            ),
            Statistical(
                tight_learners_learn,
                f"up to {runs} runs of tight learners at C = 8, d = 50, ε = 1/5 and δ = {delta}, "
                f"on parts with masses as {shares}",
                lambda: grid(shares=shares, c=[8], d=[50], epsilon=[Fraction(1, 5)], delta=[delta]),
                runs=runs,
            ),
            Randomized(
                claim.glued_tables_take_majorities,
                "glued majority tables, on samples of C_{2,2}",
                st.fixed_dictionaries(
                    {"sample": strategies.samples(2, 2), "x": strategies.vectors(2, 2)}
                ),
                profile.pick(quick=100, full=1000),
            ),
            Symbolic(
                claim.each_part_gets_its_own,
                "each learner gets just its part's examples and points, for every sample and k",
                _any_parts,
            ),
        ],
        mutants=[
            Mutant(
                "the factor k is dropped",
                sample_size=lambda c, k, *rest: scaled(Fraction(1, k))(c, k, *rest),
            ),
            Mutant(
                "ε stands for ε²",
                sample_size=lambda c, k, d, epsilon, delta: scaled(epsilon)(
                    c, k, d, epsilon, delta
                ),
            ),
            Mutant("1/2 stands for 2", sample_size=scaled(Fraction(1, 4))),
            Mutant("every learner gets the whole sample", glue=_without_routing),
            Mutant("the first part answers for every point", glue=first_part_answers),
            Mutant("a repeated example is passed on once", glue=without_repeats),
            Mutant("a table keeps each point's last label", table=last_label_table),
        ],
        worked={
            "learners": dict.fromkeys(range(-2, 3), impl.majority_table),
            "c": 8,
            "d": 1,
            "distribution": spec.Distribution({((1,), 1): 2, ((1,), -1): 1, ((-1,), -1): 1}),
            "opt": Fraction(1, 4),
            "epsilon": Fraction(1, 5),
            "delta": delta,
        },
        untested="The probability itself is tested only on the listed parts and constants.",
    )
