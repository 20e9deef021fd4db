"""What the checks of the sparse learners share: classifiers as functions, and hard cases."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from halfspec import impl, oracles, spec
from halfspec._learners.batch import Batch
from halfspec.evidence.common import DELTA, on_grid
from halfspec.extend import Case, Exhaustive, Mutant
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass, domain

NAMES = {spec.Halfspaces: "halfspace", spec.BinaryHalfspaces: "binary", spec.Rankings: "ranking"}

NewClassifier: TypeAlias = Callable[[HypothesisClass], Any]
"""A new classifier for this class."""


def rows_of(n: int, points: Sequence[spec.Vector]) -> Any:
    places: dict[spec.Vector, int] = {}
    rows = np.array([places.setdefault(x, len(places)) for x in points])
    return Batch(n, list(places), rows).matrix(sparse=True)


def fitted(model: Any, n: int, sample: spec.Sample) -> Any:
    return model.fit(rows_of(n, [x for x, _ in sample]), np.array([y for _, y in sample]))


def as_learner(make: NewClassifier) -> claim.LearnerFor:
    """It goes through `fit` and `predict` alone, as a user does."""

    def classifier(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
        asked = rows_of(members.n, points)

        def learn(sample: spec.Sample) -> spec.Hypothesis:
            labels = fitted(make(members), members.n, sample).predict(asked).tolist()
            return dict(zip(points, labels, strict=True)).__getitem__

        return learn

    return classifier


def parts_of(make: NewClassifier) -> dict[str, Any]:
    """The classifier's `fit`, `predict` and `sample_size`, as the predicates take them."""

    def predict(members: HypothesisClass, sample: spec.Sample, names: Sequence[Any]) -> Any:
        named = fitted(make(members), members.n, [(x, names[y == 1]) for x, y in sample])
        labels = named.predict(rows_of(members.n, domain(members))).tolist()
        return labels, fitted(make(members), members.n, sample).hypothesis_

    def sample_size(members: HypothesisClass, epsilon: Fraction, delta: Fraction) -> Any:
        return make(members).sample_size(members.n, getattr(members, "k", 2), epsilon, delta)

    return {"learner": as_learner(make), "predict": predict, "sample_size": sample_size}


def predictions(*classes: HypothesisClass, is_proper: bool = False) -> Exhaustive:
    def cases() -> Iterator[Case]:
        for members, bias, names in product(classes, (0, -2), [(-1, 1), (0, 1), ("no", "yes")]):
            h = spec.Halfspace(tuple((-2) ** i for i in range(members.n)), bias)
            sample = [(x, h(x)) for x in domain(members)] * 5
            yield {"members": members, "sample": sample, "names": names, "is_proper": is_proper}

    scope = "`predict` gives the hypothesis's labels on a whole domain, whatever their names"
    return Exhaustive(claim.predictions_are_the_hypothesis, scope, cases)


def swapped_names(parts: dict[str, Any]) -> Mutant:
    def predict(members: HypothesisClass, sample: spec.Sample, names: tuple[Any, Any]) -> Any:
        return parts["predict"](members, sample, names if names[0] == -1 else names[::-1])

    return Mutant("of two names, the first is taken for +1", predict=predict)


def barrier(*classes: HypothesisClass) -> Exhaustive:
    accuracies = (Fraction(1, 8), Fraction(1, 10**12))
    return on_grid(claim.size_is_above_the_barrier, members=classes, epsilon=accuracies)


TABLE = Mutant("the majority table stands for it", learner=lambda *_: impl.majority_table)


def least_squares(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        x = Batch.of(members.n, [x for x, _ in sample]).matrix(sparse=False)
        solution = np.linalg.lstsq(np.c_[x, np.ones(len(x))], [y for _, y in sample])[0]
        *weights, bias = np.round(solution, 6).tolist()
        return spec.Halfspace(tuple(weights), bias)

    return learn


def times_epsilon(sample_size: claim.ClassSize) -> claim.ClassSize:
    return lambda members, e, d: int(sample_size(members, e, d) * e) + 1


def exact_opt(members: HypothesisClass, d: spec.Distribution) -> Fraction:
    return oracles.erm(members, d).error


def _case(members: HypothesisClass, distribution: spec.Distribution, epsilon: Fraction) -> Case:
    return {"members": members, "distribution": distribution, "epsilon": epsilon, "delta": DELTA}


def four_points(epsilon: Fraction = Fraction(1, 10)) -> Case:
    """Both class means are 0, so a convex loss gives a constant, 3/11 from the optimum."""
    masses = {((), -1): 5, ((1,), 1): 2, ((2,), 1): 2, ((-1, -2), 1): 2}
    return {**_case(spec.Halfspaces(2, 2), spec.Distribution(masses), epsilon), "opt": exact_opt}


def noisy(
    members: HypothesisClass,
    h: spec.Hypothesis,
    points: Sequence[spec.Vector],
    rate: Fraction,
    epsilon: Fraction,
) -> Case:
    """Uniform points, with a member's labels flipped at a rate, which is then the least error."""
    right, wrong = rate.denominator - rate.numerator, rate.numerator
    masses = {(x, h(x)): right for x in points} | {(x, -h(x)): wrong for x in points}
    return {**_case(members, spec.Distribution(masses), epsilon), "opt": lambda *_: rate}


@cache
def gaussian(n: int) -> spec.Halfspace:
    """A fixed halfspace with weights of all sizes."""
    weights = 1000 * np.random.default_rng(n).standard_normal(n)
    return spec.Halfspace(tuple(weights.astype(int).tolist()))


def many_axes(n: int) -> Case:
    """No point tells anything about another, so the sample must grow with n."""
    h = spec.Halfspace(tuple((-1) ** i for i in range(n)))
    axes = [(i,) for i in range(1, n + 1)]
    return noisy(spec.Halfspaces(n, 1), h, axes, Fraction(0), Fraction(1, 4))
