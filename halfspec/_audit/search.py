"""Which distributions to try next: fresh ones from each family, and variants of the worst."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle
from math import inf
from random import Random
from typing import Any

import numpy as np

from halfspec._audit import shrink
from halfspec._audit.case import Case, Contest
from halfspec._audit.guarantee import Guarantee, relabelled
from halfspec._audit.model import Model, Pass, Record, Round, Run, by_promise
from halfspec._audit.scenarios import Scenario, whole_weights
from halfspec._audit.spaces.families import OUTNUMBERING, Draft, Family, labelled
from halfspec._audit.terms import REPLAYED, Example, Masses, Member, Point
from halfspec._audit.trial import Outcome, TableTrial

_OPENING_ROUNDS = 3
"""These keep to a few examples. What they refute needs little shrinking, which is slow."""
_FEW_EXAMPLES = 12
_HEAVIEST_TO_PROBE = 100
_STANDARD_DEVIATIONS = 2.5
_CHAINS, _MOST_CHAIN_STEPS = 6, 24
_MUTATIONS = 6
_SHORT_SAMPLES = (1, 2, 4, 8, 32)
_THIN_PERIOD, _OUTNUMBERING_PERIOD = 6, 18


@dataclass(frozen=True)
class _Link:
    """In a chain of boosts."""

    record: Record[Case]
    steps: int


class DistributionModel(Model[Case]):
    """The adversary chooses a distribution. The reading of a run is a `Contest`."""

    later_rounds = 36
    more_families: Sequence[Family] = ()
    """Beside those of the space."""

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._draft = Draft(guarantee, rng)
        self._forms = cycle(self.forms())
        self._turns: Counter[str] = Counter()
        self._to_boost: list[_Link] = []
        self._variants: dict[Case, int] = {}
        """Those of the latest round, each with the number of boosts that led to it."""

    @abstractmethod
    def contest(self, case: Case, evidence: Any) -> tuple[Contest, Fraction]:
        """Whom the answers had to match, and by how much they fell short."""

    def forms(self) -> Sequence[Guarantee]:
        """The forms of the claim that fresh cases take in turn."""
        return [self.guarantee]

    def sharpest(self, run: Run[Case]) -> Run[Case]:
        """A first run, judged in the way that speaks most against the claim."""
        return run

    def rounds(self) -> Iterator[Round[Case]]:
        count = _OPENING_ROUNDS + self.scaled(self.later_rounds)
        for number in range(count):
            fresh = [self._fresh(family) for family in self._families(number)]
            variants = self._mutations(number)
            if number >= _OPENING_ROUNDS:
                variants |= self._boosts()
            self._variants = variants
            cases = [case for case in (*variants, *fresh) if case.weights]
            thorough = range(3) if number == 0 else range(number % 7, len(cases), 7)
            most = _FEW_EXAMPLES if number < _OPENING_ROUNDS else inf
            yield Round(cases, thorough, number / count, most)

    def observe(self, run: Run[Case]) -> Record[Case]:
        is_finished = run.outcome.is_finished
        record = super().observe(self.sharpest(run) if is_finished else run)
        self.report.steered += run.subject in self._variants
        steps = self._variants.get(run.subject, 0)
        can_go_on = is_finished and self._is_steerable(record) and steps < _MOST_CHAIN_STEPS
        if can_go_on and _blamed(record.worst):
            self._to_boost.append(_Link(record, steps))
        return record

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> TableTrial:
        g, space, probe = self.guarantee, self.space, []
        if is_thorough:
            heaviest = np.argsort(-subject.table.sum(axis=1))[:_HEAVIEST_TO_PROBE]
            rng = Random(seeds.generate_state(1).item())
            probe = space.probe(rng, [subject.points[i] for i in heaviest])
        points, table = subject.points, subject.table
        return TableTrial(
            g.setting, space.form, space.width, g.samples, seeds, probe, points, table
        )

    def judge(self, subject: Case, job: Any, outcome: Outcome) -> Run[Case]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        contest, excess = self.contest(subject, outcome.evidence)
        allowed = 0 if self.is_certain else self.guarantee.epsilon
        return Run(subject, job, outcome, excess, excess > allowed, contest)

    def shorter(self, job: TableTrial) -> list[TableTrial]:
        return [replace(job, samples=size) for size in _SHORT_SAMPLES if size < job.samples]

    def passes(self) -> Sequence[Pass[Case]]:
        return shrink.passes(self.rng)

    def tidied(self, run: Run[Case]) -> Case:
        return shrink.tidied(run)

    def replayed(self, saved: Scenario) -> list[Case]:
        Scenario(self.guarantee, saved.witness, saved.distribution)  # The claim may have changed.
        weights = whole_weights(saved.distribution)
        return [Case(g, REPLAYED, saved.witness, weights) for g in self.forms()]

    def input_of(self, run: Run[Case]) -> tuple[dict[Example, int], Scenario]:
        case = run.subject
        sample = {(self.space.exact(x), y): count for (x, y), count in run.job.counts().items()}
        return sample, Scenario.of(case.guarantee, case.weights, case.witness)

    def by_point(self, case: Case, answers: Any) -> dict[Point, int]:
        return dict(zip(map(self.space.exact, case.points), answers.tolist(), strict=True))

    def _families(self, number: int) -> list[Family]:
        g, space, later = self.guarantee, self.space, number - _OPENING_ROUNDS
        if later < 0:
            chosen = [*space.opening_families] * 3
            if number == 0 and space.first_family:
                chosen.insert(0, space.first_family)
        else:
            due = [*space.families, *self.more_families]
            if space.size > self._draft.broad_size and later % _THIN_PERIOD == 0:
                due.append(space.thin_family)
            # At most size/(e·samples) of the mass can go unseen.
            if space.size > g.tolerance * g.samples and later % _OUTNUMBERING_PERIOD == 0:
                due.append(OUTNUMBERING)
            chosen = [family for family in due for _ in range(family.per_round)]
        is_noise_fixed = g.realizable or (g.noise is not None and g.noise.kind == "random")
        return [family for family in chosen if not (family.needs_noise and is_noise_fixed)]

    def _fresh(self, family: Family) -> Case:
        g, turn = self.guarantee, self._turns[family.name]
        self._turns[family.name] += 1
        masses, witness = g.audited.fitted(family.make(self._draft, turn))
        if g.noise and g.noise.kind == "massart" and not family.needs_noise:
            masses = self._with_uneven_noise(masses, witness, turn)
        return Case.of(next(self._forms), family.name, masses, witness)

    def _with_uneven_noise(self, masses: Masses, h: Member, turn: int) -> Masses:
        """Noise everywhere, at random, far from the boundary, near it, on one label, or nowhere."""
        marginal = {x: mass for (x, _), mass in relabelled(masses, h).items()}
        points, rng = list(marginal), self.rng
        pattern = (turn + turn // 6) % 6
        if pattern in (2, 3):
            points = self.guarantee.audited.by_margin(h, points)
        half, label = len(points) // 2, rng.choice((1, -1))
        choices = [
            points,
            rng.sample(points, half),
            points[half:],
            points[:half],
            [x for x in points if h(x) == label] if pattern == 4 else [],
            [],
        ]
        noisy = set(choices[pattern])
        return labelled(marginal, h, noisy.__contains__)  # The case lowers each rate to η.

    def _boosts(self) -> dict[Case, int]:
        """Half go on with the longest chains, and half start from the largest excess."""
        waiting = sorted(self._to_boost, key=lambda link: link.steps, reverse=True)
        chosen = [link for link in waiting[: _CHAINS // 2] if link.steps]
        rest = sorted(waiting[len(chosen) :], key=lambda link: link.record.promise, reverse=True)
        self._to_boost = rest[_CHAINS - len(chosen) :][: 4 * _CHAINS]
        variants = {}
        for link in (chosen + rest)[:_CHAINS]:
            if points := _blamed(link.record.worst):
                variants[_boost(link.record.subject, points, self.rng)] = link.steps + 1
        return variants

    def _mutations(self, number: int) -> dict[Case, int]:
        """Of the best record in each family, so that one family cannot take every turn."""
        best = {record.subject.family: record for record in reversed(self.closest_calls())}
        if number < _OPENING_ROUNDS and (first := self.space.first_family):
            best.pop(first.name, None)
        # Under a loose bound every excess can be negative, and the least so is still a lead.
        leads = (each for each in best.values() if self.guarantee.is_loose or each.mean_excess > 0)
        if not (parents := by_promise(filter(self._is_steerable, leads))):
            return {}
        odds = [1 / place for place in range(1, len(parents) + 1)]
        chosen = self.rng.choices(parents, odds, k=_MUTATIONS)
        return {_mutate(parent.worst, self._draft): 0 for parent in chosen}

    def _is_steerable(self, record: Record[Case]) -> bool:
        return len(record.subject.points) <= max(3 * self._draft.broad_size, 5000)


def _blamed(run: Run[Case]) -> set[Point]:
    """Where the learner did worse than its rival, though the sample should have told it."""
    case = run.subject
    expected = case.guarantee.samples / case.total
    lead = run.reading.regrets * np.sqrt(expected / case.table.sum(axis=1))
    return {case.points[i] for i in np.flatnonzero(lead >= _STANDARD_DEVIATIONS)}


def _boost(case: Case, points: set[Point], rng: Random) -> Case:
    """Move mass onto these points. Repeated, this is multiplicative weights against the learner.

    A fault of one point then stands alone. If the learner can mend one point only by breaking
    another, the mass ends up shared between them.
    """
    share = sum(weight for (x, _), weight in case.weights.items() if x in points) / case.total
    wanted = min(float(case.guarantee.tolerance) * rng.uniform(2, 4.5), 0.95)
    factor = max(1.5, wanted / (1 - wanted) * (1 - share) / share)
    return case.with_masses(_scaled(case, lambda x, y: factor if x in points else 1.0))


def _mutate(run: Run[Case], draft: Draft) -> Case:
    """One random change of the masses, the noise or the support."""
    case, rng, h = run.subject, draft.rng, run.subject.witness
    regret = dict(zip(case.points, run.reading.regrets.tolist(), strict=True))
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
