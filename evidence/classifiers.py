"""What the checks of the learners share: classifiers as functions, and hard distributions."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from halfspec import oracles, spec
from halfspec._adapters.batch import Batch
from halfspec.extend import Case
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass

NAMES = {spec.Halfspaces: "halfspace", spec.BinaryHalfspaces: "binary", spec.Rankings: "ranking"}
DELTA = Fraction(1, 100)


def as_learner(make: Callable[[HypothesisClass], Any]) -> claim.LearnerFor:
    def learn(members: HypothesisClass, sample: spec.Sample) -> spec.Hypothesis:
        places: dict[spec.Vector, int] = {}
        rows = np.array([places.setdefault(x, len(places)) for x, _ in sample])
        x = Batch(members.n, list(places), rows).matrix(sparse=True)
        h: spec.Hypothesis = make(members).fit(x, np.array([y for _, y in sample])).hypothesis_
        return h

    return lambda members: partial(learn, members)


def on_changed_sample(
    learner: claim.LearnerFor, change: Callable[[spec.Sample], spec.Sample]
) -> claim.LearnerFor:
    return lambda members: lambda sample: learner(members)(change(sample))


def without_repeats(sample: spec.Sample) -> spec.Sample:
    return list(dict.fromkeys(sample))


def least_squares(members: HypothesisClass) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        x = Batch.of(members.n, [x for x, _ in sample]).matrix(sparse=False)
        solution = np.linalg.lstsq(np.c_[x, np.ones(len(x))], [y for _, y in sample])[0]
        *weights, bias = np.round(solution, 6).tolist()
        return spec.Halfspace(tuple(weights), bias)

    return learn


def scaled(
    sample_size: claim.SampleSize, factor: Callable[[Fraction], Fraction]
) -> claim.SampleSize:
    """Times a function of ε."""
    return lambda members, e, d: int(sample_size(members, e, d) * factor(e)) + 1


def opt(members: HypothesisClass, d: spec.Distribution) -> Fraction:
    return _opt(members, tuple(d.items()))


@cache
def _opt(members: HypothesisClass, masses: tuple[tuple[spec.Example, Fraction], ...]) -> Fraction:
    return oracles.erm(members, dict(masses)).error


def case(members: HypothesisClass, distribution: spec.Distribution, epsilon: Fraction) -> Case:
    return {
        "members": members,
        "distribution": distribution,
        "epsilon": epsilon,
        "delta": DELTA,
        "opt": opt,
    }


def four_points() -> Case:
    """Both class means are 0, so a convex loss gives a constant, 3/11 from the optimum."""
    masses = {((), -1): 5, ((1,), 1): 2, ((2,), 1): 2, ((-1, -2), 1): 2}
    return case(spec.Halfspaces(2, 2), spec.Distribution(masses), Fraction(1, 10))


def noisy(
    members: HypothesisClass,
    h: spec.Hypothesis,
    points: Sequence[spec.Vector],
    rate: Fraction,
    epsilon: Fraction,
) -> Case:
    masses = {(x, b * h(x)): p for x in points for b, p in ((1, 1 - rate), (-1, rate))}
    return case(members, spec.Distribution(masses), epsilon)


def many_axes(n: int) -> Case:
    """No point tells anything about another, so the sample must grow with n."""
    h = spec.Halfspace(tuple((-1) ** i for i in range(n)))
    axes = [(i,) for i in range(1, n + 1)]
    return noisy(spec.Halfspaces(n, 1), h, axes, Fraction(0), Fraction(1, 4))
