"""The PAC guarantee: on every distribution, Pr[Err(h) > OPT + ε] ≤ δ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil, floor, sqrt
from random import Random
from typing import Any

import numpy as np

from halfspec._audit.case import Case, Contest, losses
from halfspec._audit.guarantee import Guarantee, claim_kind
from halfspec._audit.lookup import LookupNote, lookup_note
from halfspec._audit.model import Model, Record, Run
from halfspec._audit.scenarios import Answered, Rows, Saved, Scenario
from halfspec._audit.search import DistributionModel
from halfspec._audit.spaces.families import labelled
from halfspec._audit.terms import REPLAYED, Json, Member, Point, with_decimal, wrap
from halfspec._read.source import counted
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array

_TUNED = "tuned to the sample size"
_MOST_TUNED_POINTS = 20_000
_STEPS = 200
"""Tuned rates and shares are rounded to so many parts, which keeps a counterexample readable."""


@claim_kind
class Pac(Guarantee):
    model = "pac"

    def open_model(self, rng: Random, effort: float) -> Model[Any]:
        return PacModel(self, rng, effort)

    def load(self, fields: Json, witness: Member) -> Saved:
        return Scenario.load(self, fields, witness)

    def statement(self, learner: str) -> str:
        baseline = "OPT + " if self.factor == 1 else f"{self.factor} OPT + "
        if self.labelling.factor is None:
            baseline = f"{self.eta} + "
        elif self.has_target and not self.noise:
            baseline = ""
        claim = f"Claim: {learner} learns {self.audited} from {self.samples_in_words}."
        return self.in_words(claim, f"Pr[Err(h) > {baseline}{self.epsilon}] <= {self.delta}.")

    def lookup_note(self) -> LookupNote | None:
        return lookup_note(self, int(min(self.space.size, self.space.most_points)), is_spread=False)


@dataclass(frozen=True)
class Counterexample(Answered):
    """A distribution on which the learner fails more often than δ allows."""

    failures: int
    figures = ("witness_error", "error", "runs", "failures")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.error <= self.allowed_error:
            raise AssertionError("spec finds that the answers are within the bound")

    @property
    def allowed_error(self) -> Fraction:
        """What the claim allows at most, since the witness's error is at least OPT."""
        return self.guarantee.baseline(self.witness_error) + self.guarantee.epsilon

    @property
    def shows(self) -> str:
        return f"on this distribution it failed in {self.failures} of {self.runs} fresh runs"

    @property
    def evidence(self) -> str:
        points, runs = counted(len(self.answers), "point"), f"{self.failures} of {self.runs} runs"
        return f"error {float(self.error):.3f} on {points}, failing {runs}"

    def parts(self, most_rows: int) -> list[str | Rows]:
        g = self.guarantee
        witness = g.audited.describe(self.witness, [x for x, _ in self.distribution])
        witness = f"The witness is {'the target ' if g.has_target else ''}{witness}."
        excess = f"excess error is {with_decimal(self.error - self.witness_error)}, and {g.epsilon}"
        if g.is_loose:
            excess = f"error is {with_decimal(self.error)}, and {with_decimal(self.allowed_error)}"
        words = f"{wrap(witness)}\nThe learner's {excess} is allowed."
        return [self.side_by_side(self.witness, most_rows), words]


class PacModel(DistributionModel):
    def contest(self, case: Case, evidence: Array) -> tuple[Contest, Fraction]:
        excess = case.error(evidence) - case.guarantee.baseline(case.witness_error)
        return Contest.of(case, evidence, case.witness_answers), excess

    def sharpest(self, run: Run[Case]) -> Run[Case]:
        """The oracle can only help if the learner is well above the Bayes error."""
        case, g = run.subject, self.guarantee
        if case.error(run.outcome.evidence) - g.baseline(case.bayes_error) > g.epsilon / 4:
            return self.judge(case.sharpened(), run.job, run.outcome)
        return run

    def breaches(self, run: Run[Case]) -> list[Fault]:
        if not (self.guarantee.erm and run.outcome.is_finished):
            return []
        case = run.subject
        counts = np.bincount(run.job.cells(), minlength=case.table.size).reshape(case.table.shape)
        mistakes = int(losses(counts, run.outcome.evidence).sum())
        if mistakes == counts.min(axis=1).sum():
            return []
        sample = Case(case.guarantee, case.family, case.witness, run.job.counts()).sharpened()
        best = sample.witness_error * sample.total
        words = (
            f"it makes {mistakes} mistakes on its sample, and a member of the class makes {best}"
        )
        return [Fault("not-erm", "fit", words)] if mistakes > best else []

    def counterexample(self, record: Record[Case]) -> Counterexample:
        case, witness = record.subject, record.subject.witness
        if case.family != REPLAYED:
            witness = self.audited.simplest(witness, case.points)
        distribution = Scenario.of(self.guarantee, case.weights, witness).distribution
        answers = self.by_point(case, record.last.outcome.evidence)
        evidence = (record.runs, answers, record.failures)
        return Counterexample(self.guarantee, witness, distribution, *evidence)

    def tuned(self) -> list[Case]:
        """With λ examples for each point, a vote among its labels goes wrong most expensively when
        they lean one way by about 1/√λ. Without noise, the unseen mass peaks at about λ = 1.
        """
        g, space = self.guarantee, self.space
        top = int(min(space.size, 2 * g.samples, space.most_points, _MOST_TUNED_POINTS))
        supports = {top, ceil(top / 3), ceil(top / 10), ceil(g.audited.dimension), 2}
        counts = sorted({min(top, count) for count in supports}, reverse=True)
        cases: list[Case] = []
        for count, positive in product(counts, (0, 1, 0.5)):
            points = self._draft.points(count)
            h = self._draft.plant(points, positive)
            cases += self._tuned_on(points, h, self._shares_and_flips(len(points)))
        return cases

    def retuned(self, subject: Case) -> list[Case]:
        points = sorted(
            subject.points, key=lambda x: -subject.weights.get((x, subject.witness(x)), 0)
        )
        pairs = {
            self._sharpened(*pair, len(points)) for pair in self._shares_and_flips(len(points))
        }
        return [*super().retuned(subject), *self._tuned_on(points, subject.witness, sorted(pairs))]

    def _tuned_on(
        self, points: Sequence[Point], h: Member, pairs: Sequence[tuple[int, int]]
    ) -> Iterator[Case]:
        """The first point takes the mass that is not spread."""
        for share, flips in pairs:
            marginal = dict.fromkeys(points, share)
            marginal[points[0]] += (_STEPS - share) * len(points)
            masses = labelled(marginal, h, flips / _STEPS)
            whole = {example: round(mass * _STEPS) for example, mass in masses.items()}
            if (case := Case.of(self.guarantee, _TUNED, *self.audited.fitted((whole, h)))).weights:
                yield case

    def _shares_and_flips(self, points: int) -> list[tuple[int, int]]:
        """The mass that is spread over the points, and the rate of noise, each in `_STEPS`."""
        g, epsilon, seen = self.guarantee, self._draft.epsilon, self.guarantee.samples / points
        pairs = []
        if g.realizable or g.noise:
            shares = [*(factor / seen for factor in (0.5, 1, 2)), 2 * epsilon, 4 * epsilon]
            pairs += [(min(1, max(share, 1.2 * epsilon)), 0.0) for share in shares]
        if not g.realizable and not (g.noise and g.noise.kind == "random"):
            leads = [factor / sqrt(seen) for factor in (0.6, 0.8, 1, 1.25, 1.7)]
            pairs += [(1, (1 - min(1, max(lead, 1.2 * epsilon))) / 2) for lead in leads]
            pairs.append((min(1, max(1 / seen, 2 * epsilon)), 0))
        return sorted({(ceil(share * _STEPS), round(rate * _STEPS)) for share, rate in pairs})

    def _sharpened(self, share: int, flips: int, points: int) -> tuple[int, int]:
        """The least share, or the most noise, at which no more wrong points make a failure."""
        to_fail = self.guarantee.tolerance * points * _STEPS
        wrong_points = to_fail // (_STEPS - 2 * flips if flips else share) + 1
        least_worth = floor(to_fail / wrong_points) + 1
        return (share, (_STEPS - least_worth) // 2) if flips else (least_worth, 0)
