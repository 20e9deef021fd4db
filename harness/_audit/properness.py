"""`--proper` and `--erm`: what a learner's answers say about its place in the class."""

from random import Random

import numpy as np

from halfspec._audit.case import Case, losses
from halfspec._audit.cube.families import CubeDomain
from halfspec._audit.domain import Domain
from halfspec._audit.trial import Trial
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array
from halfspec.oracles._consistency import conflict
from halfspec.spec.vectors import Vector

_MOST_COORDINATES = 16
_LISTED_POINTS = 600
_OTHER_POINTS = 100


def probe(case: Case, rng: Random) -> list[Vector]:
    """The whole domain if it is small. Otherwise a part, over coordinates that the case uses."""
    if case.guarantee.is_cube:
        return CubeDomain(case.guarantee, rng).points(_OTHER_POINTS)
    domain = Domain(case.guarantee, rng)
    heaviest = (case.points[i] for i in np.argsort(-case.table.sum(axis=1))[:_OTHER_POINTS])
    used = [abs(i) for x in heaviest for i in x]
    few = list(dict.fromkeys(used + domain.coordinates(_MOST_COORDINATES)))[:_MOST_COORDINATES]
    within = [x for x in case.points if all(abs(i) in few for i in x)][:_OTHER_POINTS]
    listed = domain.listed(few[: domain.coordinates_for(_LISTED_POINTS)])
    return list(dict.fromkeys([*listed, *within, *domain.points(_OTHER_POINTS, few)]))


def improper(case: Case, trial: Trial, probe_answers: Array) -> list[Fault]:
    labelled = list(zip(trial.probe, probe_answers.tolist(), strict=True))
    examples = conflict(case.guarantee.sparse_members, labelled)
    shown = ", ".join(f"{list(x)} with {y:+}" for x, y in examples)
    message = f"no member of the class labels {shown}"
    return [Fault("improper", "predict", message)] if examples else []


def not_erm(case: Case, trial: Trial, answers: Array) -> list[Fault]:
    counts: Array = np.bincount(trial.draw(), minlength=case.table.size).reshape(case.table.shape)
    mistakes = int(losses(counts, answers).sum())
    if mistakes == counts.min(axis=1).sum():
        return []
    cells = zip(case.points, counts.tolist(), strict=True)
    drawn = {(x, y): c for x, row in cells for y, c in zip((1, -1), row, strict=True) if c}
    sample = Case(case.guarantee, case.family, drawn, case.witness).solved
    best = sample.witness_error * sample.total
    message = f"it makes {mistakes} mistakes on its sample, and a member of the class makes {best}"
    return [Fault("not-erm", "fit", message)] if mistakes > best else []
