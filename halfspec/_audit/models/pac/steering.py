"""From a distribution and the learner's answers on it, to one that may hurt it more."""

from collections.abc import Callable
from random import Random

import numpy as np

from halfspec._audit.models.pac.case import Case
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import Masses, Point
from halfspec.oracles._arrays import Array

_STANDARD_DEVIATIONS = 2.5


def blamed(case: Case, answers: Array) -> set[Point]:
    """Where the learner did worse than the witness, though the sample should have told it."""
    expected = case.guarantee.samples / case.total
    lead = case.regrets(answers) * np.sqrt(expected / case.table.sum(axis=1))
    return {case.points[i] for i in np.flatnonzero(lead >= _STANDARD_DEVIATIONS)}


def boost(case: Case, points: set[Point], rng: Random) -> Case:
    """Move mass onto these points. Repeated, this is multiplicative weights against the learner.

    A fault of one point then stands alone. If the learner can mend one point only by breaking
    another, the mass ends up shared between them.
    """
    share = sum(weight for (x, _), weight in case.weights.items() if x in points) / case.total
    wanted = min(float(case.guarantee.tolerance) * rng.uniform(2, 4.5), 0.95)
    factor = max(1.5, wanted / (1 - wanted) * (1 - share) / share)
    return case.with_masses(_scaled(case, lambda x, y: factor if x in points else 1.0))


def mutate(case: Case, answers: Array, draft: Draft) -> Case:
    """One random change of the masses, the noise or the support."""
    rng, h = draft.rng, case.witness
    regret = dict(zip(case.points, case.regrets(answers).tolist(), strict=True))
    mass = dict(zip(case.points, case.table.sum(axis=1).tolist(), strict=True))
    factor = 2 ** rng.uniform(-1.5, 1.5)
    growth = max(factor, 1 / factor)
    label, typical = rng.choice((1, -1)), case.total / len(case.points)
    one = rng.choice(list(case.weights))
    scalings: list[Callable[[Point, int], float]] = [
        lambda x, y: growth if regret[x] > 0 else 1.0,
        lambda x, y: growth if regret[x] > 0 and y == h(x) else 1.0,
        lambda x, y: 1 / growth if regret[x] < 0 else 1.0,
        lambda x, y: factor if y != h(x) else 1.0,
        lambda x, y: factor if y == label else 1.0,
        lambda x, y: factor if h(x) == label else 1.0,
        lambda x, y: factor if mass[x] > typical else 1.0,
        lambda x, y: factor if (x, y) == one else 1.0,
        lambda x, y: rng.lognormvariate(0, 0.3),
        lambda x, y: 1 / mass[x],
        lambda x, y: float(regret[x] > 0 or rng.random() < 0.7),
    ]
    if rng.random() < 0.85:
        return case.with_masses(_scaled(case, rng.choice(scalings)))
    masses: dict[tuple[Point, int], float] = dict(case.weights)
    if rng.random() < 0.5:
        for x in draft.points(1 + len(case.points) // 3):
            masses.setdefault((x, h(x)), typical)
    else:
        rate = rng.uniform(0.05, 0.5)
        for x in case.points:
            masses[x, -h(x)] = masses.get((x, -h(x)), 0) + rate * masses.get((x, h(x)), 0)
    return case.with_masses(masses)


def _scaled(case: Case, factor: Callable[[Point, int], float]) -> Masses:
    return {(x, y): weight * factor(x, y) for (x, y), weight in case.weights.items()}
