"""From a distribution on which a learner fails, to simpler ones on which it might."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil, gcd, log10
from random import Random
from typing import TypeAlias

import numpy as np

from halfspec._audit.case import Case
from halfspec._audit.guarantee import tallies
from halfspec._audit.model import Pass, Run
from halfspec._audit.spaces.base import Move
from halfspec._audit.terms import Example, Weights

_Latest: TypeAlias = Callable[[], Run[Case]]

_ROUND_TOTALS = (2, 3, 4, 5, 6, 8, 10, 12, 20, 25, 50, 100, 200, 1000)
_TIDY_PARTS, _MOST_TIDY_TOTAL = 20, 10**6
_FEW = 6
_RESAMPLES = 80
_MOST_POINTS_TO_MOVE = 200


def passes(rng: Random) -> list[Pass[Case]]:
    rounder = Pass(_rounder, remeasures=lambda case: case.total > _ROUND_TOTALS[-1])
    return [
        Pass(_fewer, remeasures=lambda case: True),
        rounder,
        Pass(partial(_resampled, rng)),
        Pass(_fewer),
        rounder,
        Pass(_plainer, runs=240, is_sweep=True),
    ]


def tidied(run: Run[Case]) -> Case:
    """With masses in a power of ten that keeps about two digits of the lightest, if that helps."""
    weights = _by_blame(run)
    total = sum(weights.values()) // gcd(*weights.values())
    needed = _TIDY_PARTS * sum(weights.values()) / min(weights.values())
    round_total = min(10 ** ceil(log10(needed)), _MOST_TIDY_TOTAL)
    if total <= max(round_total, _ROUND_TOTALS[-1]):
        return run.subject
    return _reweighted(run.subject, _apportioned(weights, round_total))


def _fewer(latest: _Latest) -> Iterator[Case]:
    run = latest()
    case, weights = run.subject, _by_blame(run)
    examples = list(weights)

    def only(kept: Iterable[Example]) -> Case:
        return _reweighted(case, {example: weights[example] for example in kept})

    for size in (1, 2, 4, 16):
        yield _merged(run, size)
    size = 1
    while size < len(examples):
        yield only(examples[:size])
        size = size + 1 if size < 4 else size * 2
    yield only(e for e in examples if case.witness(e[0]) == e[1])
    yield only(e for e in examples if e[0] == examples[0][0])
    yield only(sorted(examples, key=weights.__getitem__)[len(examples) // 2 :])
    width = len(examples)
    while width > 1:
        width = max(1, width // 2 if width > 2 * _FEW else 1)
        for end in range(len(examples), 0, -width):
            yield only(examples[: max(0, end - width)] + examples[end:])


def _resampled(rng: Random, latest: _Latest) -> Iterator[Case]:
    """A few examples at random, for a fault that dropping one at a time does not keep."""
    case, weights = latest().subject, _by_blame(latest())
    examples = list(weights)
    for _ in range(_RESAMPLES if len(examples) > _FEW else 0):
        picks = rng.choices(examples, list(weights.values()), k=_FEW - 1)
        yield _reweighted(case, Counter([examples[0], *picks]))


def _rounder(latest: _Latest) -> Iterator[Case]:
    case, weights = latest().subject, _by_blame(latest())
    yield _reweighted(case, dict.fromkeys(weights, 1))
    for total in _ROUND_TOTALS:
        if len(weights) <= total:
            yield _reweighted(case, _apportioned(weights, total))
    typical = sorted(weights.values())[len(weights) // 2]
    for steps in (1, 2, 4, 10, 100):
        yield _reweighted(case, {e: round(w * steps / typical) for e, w in weights.items()})


def _plainer(latest: _Latest) -> Iterator[Case]:
    case = latest().subject
    if len(case.points) > _MOST_POINTS_TO_MOVE:
        return
    for move in case.guarantee.space.moves(case.points):
        if moved := _moved(latest().subject, move):
            yield moved


def _moved(case: Case, move: Move) -> Case | None:
    """Each point keeps its labels if some member follows it, and else takes the witness's."""
    audited, h = case.guarantee.audited, case.witness
    places = {x: move(x) for x in case.points}
    plainness = audited.space.complexity
    is_plainer = sum(map(plainness, places.values())) < sum(map(plainness, places))
    if not (is_plainer and all(x in audited.space for x in places.values())):
        return None
    g = h
    if any(h(new) != h(x) for x, new in places.items()):
        g = audited.best({(new, h(x)): 1 for x, new in places.items()}) or h
    masses: Counter[Example] = Counter()
    for (x, y), weight in case.weights.items():
        masses[places[x], y * h(x) * g(places[x])] += weight
    return Case.of(case.guarantee, case.family, masses, g)


def _by_blame(run: Run[Case]) -> Weights:
    """The examples, with those first on which the learner loses most.

    Twins count as one. So do a point's two labels in a noise model, which ties them together.
    """
    case, twins = run.subject, run.subject.guarantee.space.twins
    regret = dict(zip(case.points, run.reading.regrets.tolist(), strict=True))
    weights = dict(case.weights)
    if case.guarantee.noise:
        counts = tallies(weights, case.witness)
        weights = {(x, y): right + wrong for x, (y, right, wrong) in counts.items()}

    def blame(example: Example) -> tuple[int, int]:
        return max(0, *(regret[x] for x, _ in (example, *twins(example)))), weights[example]

    kept = [example for example in weights if example[1] == 1 or not twins(example)]
    return {example: weights[example] for example in sorted(kept, key=blame, reverse=True)}


def _reweighted(case: Case, weights: Weights) -> Case:
    """The reverse of `_by_blame`, with other weights. In a noise model, a point keeps its rate."""
    if not (noise := case.guarantee.noise):
        return case.with_masses(weights)
    masses, parts = {}, 4 * noise.eta.denominator
    for (x, y), weight in weights.items():
        right, wrong = case.weights[x, y], case.weights.get((x, -y), 0)
        flipped = parts * wrong // (right + wrong)
        masses[x, y], masses[x, -y] = weight * (parts - flipped), weight * flipped
    return case.with_masses(masses)


def _merged(run: Run[Case], size: int) -> Case:
    """Points that the learner and its rival treat alike, merged into the `size` heaviest.

    This keeps the share of each label and the rate of noise, which a fault may hinge on.
    """
    case = run.subject
    kinds = 2 * run.reading.answers + run.reading.rival
    weights: Counter[Example] = Counter()
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        alike = alike[np.argsort(-case.table[alike].sum(axis=1), kind="stable")]
        for start, i in enumerate(alike[:size]):
            plus, minus = case.table[alike[start::size]].sum(axis=0).tolist()
            weights.update({(case.points[i], 1): plus, (case.points[i], -1): minus})
    return case.with_masses(weights)


def _apportioned(weights: Weights, total: int) -> Weights:
    """Whole shares of the total, by largest remainders."""
    whole = sum(weights.values())
    shares = {example: weight * total // whole for example, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda example: -(weights[example] * total % whole))
    for example in by_remainder[: total - sum(shares.values())]:
        shares[example] += 1
    return shares
