"""The plans for Lemma A.4, and for the steps of its proof."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec.evidence.common import ACCURACIES, DELTA, on_grid
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Quantified,
    Randomized,
    Statistical,
    grid,
    plan_for,
)
from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.claims import glue as claim
from halfspec.spec.claims.drawing import Listed, Tabled

_POINTS = 50
"""In each part, so that excess errors come in steps of 1/50."""
_C, _D = 8, 50


@dataclass(frozen=True)
class _TightLearner:
    """As bad as the premise allows, on the uniform distribution over its examples.

    Pr[√(C(d + E)/m) > ε] is exactly δ at m = C(d + ln(1/δ))/ε². The premise says nothing about
    examples from elsewhere, or points outside the part, so there it is as wrong as it can be.
    """

    examples: Sequence[spec.Example]

    def __call__(self, sample: spec.Sample) -> spec.Hypothesis:
        excess = 1.0
        if sample and set(sample) <= set(self.examples):
            coins = np.random.default_rng([x[0] for x, _ in sample[:20]])  # They are random.
            excess = min(1, math.sqrt(_C * (_D + coins.exponential()) / len(sample)))
        known = {x for x, _ in self.examples[math.floor(excess * len(self.examples)) :]}
        return lambda x: _target(x) if x in known else -_target(x)


def _target(x: spec.Vector) -> spec.Label:
    return 1 if x[0] % 2 else -1


def _part(x: spec.Vector) -> int:
    return (x[0] - 1) // _POINTS


def _tight_case(shares: Sequence[int]) -> Case:
    """Parts whose masses are in proportion to `shares`."""
    points = [(i,) for i in range(1, len(shares) * _POINTS + 1)]
    learners = {
        i: _TightLearner([(x, _target(x)) for x in points if _part(x) == i])
        for i in range(len(shares))
    }
    d = spec.Distribution.labelled_by(_target, {x: shares[_part(x)] for x in points})
    constants = {"c": _C, "d": _D, "opt": 0, "epsilon": Fraction(1, 5), "delta": DELTA}
    return {"part": _part, "learners": learners, "distribution": d, **constants}


def _without_routing(
    part: claim.Partition, learners: Mapping[Hashable, spec.Learner]
) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        hypotheses = {i: learner(sample) for i, learner in learners.items()}
        return lambda x: hypotheses[part(x)](x)

    return learn


def first_part_answers(
    part: claim.Partition, learners: Mapping[Hashable, spec.Learner]
) -> spec.Learner:
    first, learner = next(iter(learners.items()))
    return lambda sample: learner([(x, y) for x, y in sample if part(x) == first])


def without_repeats(
    part: claim.Partition, learners: Mapping[Hashable, spec.Learner]
) -> spec.Learner:
    return lambda sample: impl.glue(part, learners)(list(dict.fromkeys(sample)))


def last_label_table(sample: spec.Sample) -> spec.Hypothesis:
    return impl.majority_table(list(dict(sample).items()))


def _sample_size(factor: Fraction | int, inner: int = 2) -> claim.GluedSize:
    """The lemma's sample size, with other numbers in place of its two 2s."""
    return lambda c, k, d, e, delta: ceil(factor * c * k * (d + ln(inner * k / delta)) / e**2)


@plan_for("glue.bound")
def bound(profile: Profile) -> Plan:
    runs, examples = profile.pick(quick=(16, 100), full=(200, 1000))
    shares = [(1, 1, 1, 1), (900, 90, 9, 1), *profile.pick(quick=[], full=[(1,), (1,) * 8])]
    points = list(spec.sparse_vectors(1, 1))
    labelled = list(product(points, (1, -1)))
    samples = [sample for size in range(4) for sample in product(labelled, repeat=size)]
    return Plan(
        parts={
            "glue": impl.glue,
            "sample_size": spec.glued_sample_size,
            "table": impl.majority_table,
        },
        checks=[
            on_grid(claim.glued_tables_take_majorities, sample=samples, x=points),
            on_grid(claim.glued_size_is_as_stated, c=(8, 11), k=(1, 7), d=(0, 50), **ACCURACIES),
            Statistical(
                claim.tight_learners_are_glued,
                f"tight learners at C = {_C}, d = {_D}, ε = 1/5 and δ = {DELTA}, on parts with "
                f"masses as {shares}",
                lambda: map(_tight_case, shares),
                runs=runs,
            ),
            Randomized(
                claim.glued_tables_take_majorities,
                "glued majority tables, on samples of C_{2,2}",
                st.fixed_dictionaries(
                    {"sample": strategies.samples(2, 2), "x": strategies.vectors(2, 2)}
                ),
                examples,
            ),
        ],
        mutants=[
            Mutant(
                "the factor k is dropped",
                sample_size=lambda c, k, *rest: _sample_size(Fraction(2, k))(c, k, *rest),
            ),
            Mutant(
                "ε stands for ε²",
                sample_size=lambda c, k, d, e, delta: _sample_size(2 * e)(c, k, d, e, delta),
            ),
            Mutant("1/2 stands for 2", sample_size=_sample_size(Fraction(1, 2))),
            Mutant("every learner gets the whole sample", glue=_without_routing),
            Mutant("the first part answers for every point", glue=first_part_answers),
            Mutant("a repeated example is passed on once", glue=without_repeats),
            Mutant("a table keeps each point's last label", table=last_label_table),
        ],
        worked={
            **{"n": 1, "masses": [Fraction(1)], "examples": [(1, -1)], "k": 1, "parts": [0]},
            "learners": [Tabled(1, [Listed((-1,)), Listed((1,))])],
            "best": Listed((-1,)),
            **{"c": 8, "d": Fraction(1, 100), "m": 16},
            **{"epsilon": Fraction(9, 10), "delta": Fraction(9, 10)},
        },
    )


_HALF = Fraction(1, 2)
_DELTAS = (_HALF, Fraction(1, 10), Fraction(1, 1000))
_PARTS = (1, 2, 3, 5, 16)


def _unlucky(k: int) -> tuple[tuple[Fraction, ...], tuple[Fraction, ...]]:
    """Equal masses, where all parts but one get half of their expected examples."""
    return (Fraction(1, k),) * k, (*[_HALF] * (k - 1), Fraction(k + 1, 2))


def _unlucky_draws() -> Iterator[Case]:
    for masses, luck in map(_unlucky, _PARTS):
        epsilons = (_HALF, Fraction(1, 20))
        yield from grid(
            masses=[masses], luck=[luck], c=(8, 20), d=(0, 1, 50), epsilon=epsilons, delta=_DELTAS
        )


@st.composite
def _random_draws(draw: st.DrawFn) -> Case:
    k = draw(st.integers(1, 8))
    luck = st.sampled_from((_HALF, Fraction(3, 4), Fraction(1), Fraction(2)))
    return {
        "masses": draw(strategies.masses(k)),
        "luck": draw(st.tuples(*[luck] * k)),
        "c": draw(st.integers(8, 20)),
        "d": draw(st.integers(0, 99)),
        "epsilon": Fraction(draw(st.integers(1, 99)), 100),
        "delta": Fraction(draw(st.integers(1, 99)), 100),
    }


@plan_for("glue.proof-steps")
def proof_steps(profile: Profile) -> Plan:
    most, examples = profile.pick(quick=(200, 60), full=(800, 1000))
    lopsided = spec.Distribution({((), -1): 3, ((1,), 1): 1})
    halfspaces = [spec.Halfspace((w,), b) for w, b in product((1, -1), (0, -1))]
    small: dict[str, Any] = {"largest": 4, "smallest": 1000, "examples": 0}
    return Plan(
        parts={"sample_size": spec.glued_sample_size},
        checks=[
            on_grid(claim.parts_succeed_together, k=range(1, 33), delta=_DELTAS),
            on_grid(claim.error_splits_over_parts, h=halfspaces, distribution=[lopsided]),
            on_grid(
                claim.chernoff, m=range(1, most + 1), alpha=[Fraction(i, 16) for i in (1, 4, 8, 15)]
            ),
            on_grid(
                claim.heavy_part_rarely_starves,
                c=range(1, 13),
                d=(0, 1, 50),
                k=_PARTS,
                delta=_DELTAS,
            ),
            Exhaustive(
                claim.excess_errors_add_up,
                "the steps add up to ε, on a grid with up to 16 parts, all but one at half",
                _unlucky_draws,
            ),
            Quantified(claim.padding_keeps_the_guarantee, prove=True, **small),
            Quantified(claim.light_part_is_harmless, prove=True, **small),
            Quantified(claim.load_is_bounded, prove=False, **small),
            Quantified(claim.cauchy_schwarz, prove=False, **small),
            Randomized(
                claim.error_splits_over_parts,
                "the error splits over the parts, for distributions on C_{3,3}",
                st.fixed_dictionaries(
                    {"h": strategies.halfspaces(3), "distribution": strategies.distributions(3, 3)}
                ),
                examples,
            ),
            Randomized(
                claim.excess_errors_add_up,
                "the steps add up to ε, for up to 8 parts of any mass",
                _random_draws(),
                examples,
            ),
        ],
        mutants=[
            Mutant("each part may fail with the whole δ", share=lambda delta, k: delta),
            Mutant("m_i is L + m̂_i", pad=lambda need, count: need + count),
            Mutant("m_i is min(L, m̂_i + 1)", pad=lambda need, count: min(need, count + 1)),
            Mutant("two parts always weigh half each", mass=lambda distribution, event: _HALF),
            Mutant("Cauchy–Schwarz squares α_i too", power=2),
            Mutant("Chernoff's exponent has 4 for 8", rate=Fraction(1, 4)),
            Mutant("C ≥ 4 is enough", least_c=4),
            Mutant("the sum is at most k", factor=1),
            Mutant("the leading 2 is dropped", sample_size=_sample_size(1)),
            Mutant("the 2 in the logarithm is dropped", sample_size=_sample_size(2, 1)),
        ],
        worked={
            "masses": (Fraction(1, 4), Fraction(3, 4)),
            "luck": (_HALF, Fraction(7, 6)),
            "c": 8,
            "d": 1,
            "epsilon": Fraction(1, 5),
            "delta": DELTA,
        },
        untested="Chernoff's bound, and the sum of all the steps, are checked only on grids.",
    )
