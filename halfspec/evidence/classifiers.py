"""What the checks of the sparse learners share: classifiers as functions, and hard cases."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from halfspec import impl, oracles, spec
from halfspec._learners.batch import Batch
from halfspec.extend import Case, Exhaustive, Mutant, grid
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass, domain

NAMES = {spec.Halfspaces: "halfspace", spec.BinaryHalfspaces: "binary", spec.Rankings: "ranking"}
DELTA = Fraction(1, 100)
ACCURACIES: Case = {
    "epsilon": (Fraction(2, 7), Fraction(3, 1000)),
    "delta": (Fraction(3, 10), Fraction(7, 10**9)),
}
"""For a formula. They are far apart, and no slip in it is likely to leave them all alone."""

Make: TypeAlias = Callable[[HypothesisClass], Any]
"""A new classifier for this class."""


def rows_of(n: int, points: Sequence[spec.Vector]) -> Any:
    places: dict[spec.Vector, int] = {}
    rows = np.array([places.setdefault(x, len(places)) for x in points])
    return Batch(n, list(places), rows).matrix(sparse=True)


def fitted(model: Any, n: int, sample: spec.Sample) -> Any:
    return model.fit(rows_of(n, [x for x, _ in sample]), np.array([y for _, y in sample]))


def as_learner(make: Make) -> claim.LearnerFor:
    def fit(members: HypothesisClass, sample: spec.Sample) -> spec.Hypothesis:
        h: spec.Hypothesis = fitted(make(members), members.n, sample).hypothesis_
        return h

    def classifier(members: HypothesisClass) -> spec.Learner:
        return partial(fit, members)

    return classifier


def parts_of(make: Make) -> dict[str, Any]:
    """The classifier's `fit`, `predict` and `sample_size`, as the predicates take them."""

    def predict(members: HypothesisClass, sample: spec.Sample, names: Sequence[Any]) -> Any:
        model = fitted(make(members), members.n, [(x, names[y == 1]) for x, y in sample])
        return model.predict(rows_of(members.n, domain(members))).tolist()

    def sample_size(members: HypothesisClass, epsilon: Fraction, delta: Fraction) -> Any:
        return make(members).sample_size(members.n, getattr(members, "k", 2), epsilon, delta)

    return {"learner": as_learner(make), "predict": predict, "sample_size": sample_size}


def predictions(*classes: HypothesisClass) -> Exhaustive:
    def labelled(members: HypothesisClass, bias: int) -> spec.Sample:
        h = spec.Halfspace(tuple((-2) ** i for i in range(members.n)), bias)
        return [(x, h(x)) for x in domain(members)] * 5

    return Exhaustive(
        claim.predictions_are_the_hypothesis,
        "`predict` gives the hypothesis's labels on a whole domain, whatever their names",
        lambda: (
            {"members": members, "sample": labelled(members, bias), "names": names}
            for members, bias, names in product(classes, (0, -2), [(-1, 1), (0, 1), ("no", "yes")])
        ),
    )


def barrier(*classes: HypothesisClass) -> Exhaustive:
    return Exhaustive(
        claim.size_is_above_the_barrier,
        "the sample size is above the lower bound of learn.lower-bound, down to ε = 10⁻¹²",
        lambda: grid(members=classes, epsilon=(Fraction(1, 8), Fraction(1, 10**12))),
    )


def the_table(members: HypothesisClass) -> spec.Learner:
    return impl.majority_table


def the_commoner_label(members: HypothesisClass) -> spec.Learner:
    return lambda sample: spec.Halfspace((0,) * members.n, sum(y for _, y in sample))


TABLE = Mutant("the majority table stands for it", learner=the_table)
CONSTANT = Mutant("a constant stands for it", learner=the_commoner_label)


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


def exact_opt(members: HypothesisClass, d: spec.Distribution) -> Fraction:
    return oracles.erm(members, d).error


def case(members: HypothesisClass, distribution: spec.Distribution, epsilon: Fraction) -> Case:
    return {"members": members, "distribution": distribution, "epsilon": epsilon, "delta": DELTA}


def four_points(epsilon: Fraction = Fraction(1, 10)) -> Case:
    """Both class means are 0, so a convex loss gives a constant, 3/11 from the optimum."""
    masses = {((), -1): 5, ((1,), 1): 2, ((2,), 1): 2, ((-1, -2), 1): 2}
    return {**case(spec.Halfspaces(2, 2), spec.Distribution(masses), epsilon), "opt": exact_opt}


def noisy(
    members: HypothesisClass,
    h: spec.Hypothesis,
    points: Sequence[spec.Vector],
    rate: Fraction,
    epsilon: Fraction,
) -> Case:
    """Uniform points, with a member's labels flipped at a rate, which is then the least error."""
    right, wrong = rate.denominator - rate.numerator, rate.numerator
    masses = {(x, b * y): p for x in points for y in [h(x)] for b, p in ((1, right), (-1, wrong))}
    return {**case(members, spec.Distribution(masses), epsilon), "opt": lambda *_: rate}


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
