"""From a subject on which a learner fails, to a simpler one on which it seems to.

Nothing here is trusted: the result is confirmed afresh.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat, takewhile
from math import ceil, gcd, log10
from random import Random
from typing import Generic, TypeAlias

import numpy as np

from halfspec._audit.case import Case
from halfspec._audit.guarantee import relabelled
from halfspec._audit.model import Pass, Record, Run, Subject
from halfspec._audit.recorder import Recorder
from halfspec._audit.spaces.base import Move
from halfspec._audit.terms import Example, Weights

_ODDS_TO_ACCEPT, _ODDS_TO_REJECT = 8, 5
_MOST_RUNS_TO_DECIDE = 60
_RUNS_TO_MEASURE = 24
_AT_ONCE = 4
"""So many candidates run side by side."""
_Latest: TypeAlias = Callable[[], Run[Case]]

_ROUND_TOTALS = (2, 3, 4, 5, 6, 8, 10, 12, 20, 25, 50, 100, 200, 1000)
_TIDY_PARTS, _MOST_TIDY_TOTAL = 20, 10**6
_FEW = 6
_RESAMPLES = 80
_MOST_POINTS_TO_MOVE = 200


class Shrinker(Generic[Subject]):
    def __init__(
        self, recorder: Recorder[Subject], found: Record[Subject], keeps: Callable[[Subject], bool]
    ) -> None:
        """Each step must satisfy `keeps` too."""
        self.steps = [found.last]
        self._recorder, self._model, self._keeps = recorder, recorder.model, keeps
        self._rate = found.failures / found.runs
        self._least_excess = self._model.excess_to_keep(found)
        self._seen: set[Hashable] = set()

    def shrink(self) -> None:
        for way in self._model.passes():
            if self._rate < 1 and way.remeasures(self.steps[-1].subject):
                self._measure_rate()
            # A candidate is kept if its runs fit the rate so far better than they fit half of it.
            delta = float(self._model.allowed_rate)
            high = max(min(self._rate, 0.95), (1 + 9 * delta) / 10)
            low = max(high / 2, min(delta, high * 0.9))
            self._evidence = {True: math.log(high / low), False: math.log((1 - high) / (1 - low))}
            self._budget = way.runs * min(3, 1 / high)
            while self._improve(way):
                pass

    def _measure_rate(self) -> None:
        """The rate at which a test stopped is too high, and each step can lower the true one."""
        runs = self._recorder.run(repeat(self.steps[-1].subject, _RUNS_TO_MEASURE))
        failures = sum(map(self._fails, takewhile(lambda run: not run.outcome.hung, runs)))
        self._rate = min(self._rate, failures / _RUNS_TO_MEASURE)

    def _improve(self, way: Pass[Subject]) -> bool:
        before = len(self.steps)
        worthwhile = filter(self._is_worth_a_run, way.candidates(lambda: self.steps[-1]))
        at_once = 1 if way.is_sweep else _AT_ONCE
        while self._budget > 0 and (some := list(islice(worthwhile, at_once))):
            for run in self._recorder.run(subject.sharpened() for subject in some):
                self._seen.add(run.subject.key)
                if (failing := self._still_fails(run)) and self._keeps(failing.subject):
                    self.steps.append(failing)
                    if not way.is_sweep:
                        return True
        return len(self.steps) > before

    def _is_worth_a_run(self, subject: Subject) -> bool:
        return (
            subject.is_simpler(self.steps[-1].subject)
            and subject.key not in self._seen
            and not self._recorder.would_hang(subject)
        )

    def _fails(self, run: Run[Subject]) -> bool:
        return run.failed and run.excess >= self._least_excess

    def _still_fails(self, first: Run[Subject]) -> Run[Subject] | None:
        self._budget -= first.subject.cost
        more = self._recorder.run(repeat(first.subject, _MOST_RUNS_TO_DECIDE))
        odds = 0.0
        for run in takewhile(lambda run: not run.outcome.hung, chain([first], more)):
            self._budget -= 1
            if self._model.is_certain:
                return run if run.failed else None
            odds += self._evidence[self._fails(run)]
            if odds >= math.log(_ODDS_TO_ACCEPT) - 1e-9:
                return run
            if odds <= -math.log(_ODDS_TO_REJECT):
                break
        return None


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
    # The examples keep their order, since a fault may hinge on a point's place in a batch.
    shares = _apportioned(weights, round_total)
    return _reweighted(run.subject, {e: shares[e] for e in run.subject.weights if e in shares})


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
    weights = relabelled(case.weights, case.witness) if case.guarantee.noise else case.weights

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
