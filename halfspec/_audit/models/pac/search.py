"""Which distributions to try next: fresh ones from each family, and variants of the worst."""

from collections import Counter
from dataclasses import dataclass

from halfspec._audit.models.base import Record, by_promise
from halfspec._audit.models.pac import steering
from halfspec._audit.models.pac.case import Case
from halfspec._audit.noise import tallies
from halfspec._audit.spaces.families import OUTNUMBERING, Draft, Family, labelled
from halfspec._audit.terms import Masses, Member

OPENING_ROUNDS = 3
"""These keep to a few examples. What they refute needs little shrinking, which is slow."""
ROUNDS = 36
_CHAINS, _MOST_CHAIN_STEPS = 6, 24
_MUTATIONS = 6
_THIN_PERIOD, _OUTNUMBERING_PERIOD = 6, 18


@dataclass(frozen=True)
class _Link:
    """In a chain of boosts."""

    record: Record[Case]
    steps: int


class Search:
    def __init__(self, draft: Draft) -> None:
        self.steered = 0
        self._draft, self._guarantee = draft, draft.guarantee
        self._turns: Counter[str] = Counter()
        self._to_boost: list[_Link] = []
        self._variants: dict[Case, int] = {}
        """Those of the latest round, each with the number of boosts that led to it."""

    def propose(self, number: int, closest_calls: list[Record[Case]]) -> list[Case]:
        fresh = [self._fresh(family) for family in self._families(number)]
        variants = self._mutations(number, closest_calls)
        if number >= OPENING_ROUNDS:
            variants |= self._boosts()
        self._variants = {case: steps for case, steps in variants.items() if case.weights}
        return [*self._variants, *(case for case in fresh if case.weights)]

    def observe(self, proposed: Case, record: Record[Case]) -> None:
        self.steered += proposed in self._variants
        steps, outcome = self._variants.get(proposed, 0), record.worst.outcome
        can_go_on = outcome.is_finished and self._is_steerable(record) and steps < _MOST_CHAIN_STEPS
        if can_go_on and steering.blamed(record.subject, outcome.evidence):
            self._to_boost.append(_Link(record, steps))

    def _families(self, number: int) -> list[Family]:
        g, space, later = self._guarantee, self._draft.space, number - OPENING_ROUNDS
        if later < 0:
            chosen = [*space.opening_families] * 3
            if number == 0 and space.first_family:
                chosen.insert(0, space.first_family)
        else:
            due = list(space.families)
            if space.size > self._draft.broad_size and later % _THIN_PERIOD == 0:
                due.append(space.thin_family)
            # At most size/(e·samples) of the mass can go unseen.
            if space.size > g.tolerance * g.samples and later % _OUTNUMBERING_PERIOD == 0:
                due.append(OUTNUMBERING)
            chosen = [family for family in due for _ in range(family.per_round)]
        is_noise_fixed = g.realizable or (g.noise is not None and g.noise.kind == "random")
        return [family for family in chosen if not (family.needs_noise and is_noise_fixed)]

    def _fresh(self, family: Family) -> Case:
        g, turn = self._guarantee, self._turns[family.name]
        self._turns[family.name] += 1
        masses, witness = g.audited.fitted(family.make(self._draft, turn))
        if g.noise and g.noise.kind == "massart" and not family.needs_noise:
            masses = self._with_uneven_noise(masses, witness, turn)
        return Case.of(g, family.name, masses, witness)

    def _with_uneven_noise(self, masses: Masses, h: Member, turn: int) -> Masses:
        """Noise everywhere, at random, far from the boundary, near it, on one label, or nowhere."""
        marginal = {x: right + wrong for x, (_, right, wrong) in tallies(masses, h).items()}
        points, rng = list(marginal), self._draft.rng
        pattern = (turn + turn // 6) % 6
        if pattern in (2, 3):
            points = self._guarantee.audited.by_margin(h, points)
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
            case, answers = link.record.subject, link.record.worst.outcome.evidence
            if points := steering.blamed(case, answers):
                variants[steering.boost(case, points, self._draft.rng)] = link.steps + 1
        return variants

    def _mutations(self, number: int, closest_calls: list[Record[Case]]) -> dict[Case, int]:
        """Of the best record in each family, so that one family cannot take every turn."""
        best = {record.subject.family: record for record in reversed(closest_calls)}
        if number < OPENING_ROUNDS and (first := self._draft.space.first_family):
            best.pop(first.name, None)
        # Under a loose bound every excess can be negative, and the least so is still a lead.
        is_loose = self._guarantee.factor > 1 or self._guarantee.bound == "eta"
        leads = (record for record in best.values() if is_loose or record.promise[1] > 0)
        parents = by_promise(filter(self._is_steerable, leads))
        odds = [1 / place for place in range(1, len(parents) + 1)]
        return {
            steering.mutate(parent.subject, parent.worst.outcome.evidence, self._draft): 0
            for parent in (self._draft.rng.choices(parents, odds, k=_MUTATIONS) if parents else ())
        }

    def _is_steerable(self, record: Record[Case]) -> bool:
        return len(record.subject.points) <= max(3 * self._draft.broad_size, 5000)
