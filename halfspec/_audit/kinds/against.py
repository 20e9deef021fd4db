"""No worse than a reference: on every distribution, E[Err(learner)] ≤ E[Err(reference)] + ε.

Both sides learn from the same samples, and each run gives a difference d of two exact errors.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import tee
from random import Random
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from halfspec._audit.case import Case, Contest
from halfspec._audit.guarantee import Guarantee, SizeOrigin
from halfspec._audit.model import Pass, Record, Run
from halfspec._audit.options import AuditOptions
from halfspec._audit.scenarios import Refuting, Rows, Scenario, Spot, surely
from halfspec._audit.search import DistributionModel
from halfspec._audit.sizing import Sampled
from halfspec._audit.spaces.base import DenseSpace
from halfspec._audit.spaces.families import Draft, Family, Planted
from halfspec._audit.terms import REPLAYED, Json, Member, Point, counted, wrap
from halfspec._audit.trial import Outcome, TableTrial, performed
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

if TYPE_CHECKING:
    from halfspec._audit.result import GuaranteeReport
    from halfspec._audit.session import Session

_STAKES = (Fraction(1), Fraction(1, 2), Fraction(1, 4), Fraction(1, 16))
_FAINT, _MANY_EXAMPLES = 1.25, 100
_LEAST_RUNS_ALLOWED = 400
"""However low the effort, a test that is going well may take so many."""


@dataclass(frozen=True, kw_only=True)
class Paired(Sampled):
    """A claim that the first of two `sides` is no worse than the second."""

    uses_optimum = False

    def load(self, fields: Json, witness: Member) -> Scenario:
        return Scenario.load(self, fields, witness)

    def readings(self) -> Sequence[Self]:
        """The claims that one run speaks to."""
        return [self]

    def remarks(self, report: "GuaranteeReport") -> list[str]:
        remarks = []
        if report.excuses:
            lost, cause = counted(report.lost_runs, "run"), next(iter(report.excuses))
            remarks.append(f"Counted apart: {lost}, in which {cause:.300}")
        if report.verdict == "passed" and REPLAYED in report.families:
            remarks.append("No other distribution was tried.")
        return remarks


@dataclass(frozen=True, kw_only=True)
class Against(Paired):
    model = keyword = "against"
    refuses = ("laws", "factor", "bound", "proper", "erm")

    reference: str
    """Only words. It is never run."""

    @classmethod
    def made(cls, options: AuditOptions, origin: SizeOrigin, **shared: Any) -> list[Guarantee]:
        name = options.against if isinstance(options.against, str) else "its reference"
        return super().made(options, origin, reference=name, **shared)

    def prepared(self, session: "Session") -> "Against":
        if session.reference is None:
            raise OptionError(
                f"the claim is against {self.reference}, and nothing that a file names is run: "
                f"give {named('against')} again"
            )
        session.load_reference(self)
        return replace(super().prepared(session), reference=session.reference)

    def open_model(self, rng: Random, effort: float) -> "PairedModel":
        return PairedModel(self, rng, effort)

    @property
    def sides(self) -> tuple[str, str]:
        return "learner", "reference"

    def statement(self, learner: str) -> str:
        task = f"at learning {self.audited} from {self.samples_in_words}"
        claim = wrap(f"Claim: {learner} is no worse than {self.reference} {task}.")
        promise = f"E[Err(learner)] <= E[Err(reference)] + {self.epsilon}."
        return f"{claim}\n{self.within_scope(promise)}"

    def to_json(self) -> Json:
        return super().to_json() | {"against": self.reference}


@dataclass(frozen=True)
class PairedCounterexample(Scenario, Refuting):
    """A distribution on which one side's mean error is more than ε above the other's."""

    guarantee: Paired
    runs: int
    excess: Fraction
    """The mean difference in those runs."""
    answers: dict[Point, int]
    reference_answers: dict[Point, int]
    """The labels of the worse side and of the better, in the last run."""

    @property
    def error(self) -> Fraction:
        return self.error_of(self.answers.__getitem__)

    @property
    def reference_error(self) -> Fraction:
        return self.error_of(self.reference_answers.__getitem__)

    @property
    def script(self) -> str | None:
        return self.guarantee.script(self, self.runs)

    def to_json(self) -> Json:
        figures = ("error", "reference_error", "excess", "runs", "script")
        return {
            **super().to_json(),
            "sides": list(self.guarantee.sides),
            "answers": [self.answers[x] for x, _ in self.distribution],
            "reference_answers": [self.reference_answers[x] for x, _ in self.distribution],
            **{name: to_json(getattr(self, name)) for name in figures},
        }

    def headline(self, alpha: Fraction) -> str:
        worse, better = self.guarantee.sides
        return (
            f"on this distribution, over {self.runs} fresh runs, Err({worse}) was on average "
            f"{float(self.excess):.4f} above Err({better}). {surely(alpha)}"
        )

    @property
    def evidence(self) -> str:
        (worse, better), points = self.guarantee.sides, counted(len(self.answers), "point")
        return f"Err({worse}) - Err({better}) = {float(self.excess):.3f} on {points}"

    def parts(self, most_rows: int) -> list[str | Rows]:
        worse, better = self.guarantee.sides
        columns = {worse: self.answers.__getitem__, better: self.reference_answers.__getitem__}
        return [self.side_by_side(columns, most_rows), "The labels are those of the last run."]

    def spots(self) -> list[Spot]:
        return list(self.spots_of(self.answers))


class BettingTest:
    """A test of E[d] ≤ ε that may stop whenever it likes, for differences d of at least −reach.

    A gambler who stakes the share s of her wealth on each run has it multiplied by
    1 + s·(d − ε)/(reach + ε), which is never negative. If E[d] ≤ ε, the mean wealth of a few such
    gamblers is a supermartingale that starts at 1. By Ville's inequality it ever reaches 1/α with
    probability at most α. Giving up early only lowers that, so floats may decide when to.
    """

    def __init__(
        self, epsilon: Fraction, reach: Fraction, alpha: Fraction, most_runs: int, patience: int
    ) -> None:
        self.alpha, self._epsilon, self._reach = alpha, epsilon, reach
        self._most_runs, self._patience = most_runs, patience
        self._wealths = [Fraction(1)] * len(_STAKES)
        needed = math.log(len(_STAKES) / alpha)
        self._faintest = float(epsilon) + float(reach + epsilon) * needed / most_runs
        """About the least mean that it could refute."""
        self._doubts = np.zeros(len(_STAKES))
        """The logarithms of the wealths of gamblers who bet that the mean is below that."""

    def decide(self, record: Record[Any]) -> bool | None:
        """A run that broke down is no bet."""
        if self._reach <= self._epsilon:
            return False
        if record.last.outcome.is_finished:
            self._bet(record.last.excess)
        if sum(self._wealths) * self.alpha >= len(_STAKES):
            return True
        is_hopeless = self._doubts.max() >= math.log(self._patience)
        return False if is_hopeless or record.runs >= self._most_runs else None

    def detectable_rate(self, power: float) -> None:
        return None

    def _bet(self, difference: Fraction) -> None:
        gain = (difference - self._epsilon) / (self._reach + self._epsilon)
        pairs = zip(self._wealths, _STAKES, strict=True)
        self._wealths = [wealth * (1 + stake * gain) for wealth, stake in pairs]
        loss = (self._faintest - float(difference)) / max(self._reach - self._faintest, 1e-9)
        self._doubts += np.log1p(0.9 * loss * np.array(_STAKES, dtype=float))


def _any_labels(draft: Draft, turn: int) -> Planted:
    """From a handful of points to about one for each example, where flexible learners differ."""
    most = min(max(draft.samples, 4), draft.space.most_points)
    count = round(4 * (most / 4) ** (0, 0.1, 0.9, 0.2, 0.5, 0.05, 0.7, 0.3)[turn % 8])
    points = draft.points(count, freedom=(1, 2, None)[turn % 3])
    return {(x, draft.rng.choice((1, -1))): 1 for x in points}, draft.plant(points)


def _parities(draft: Draft, turn: int) -> Planted:
    """The corners of a box, with labels of which no one coordinate says anything."""
    points = draft.points(2)
    corners = {points[0]: 1}
    if isinstance(draft.space, DenseSpace):
        differing = [j for j, value in enumerate(points[-1]) if value != points[0][j]]
        for j in differing[: 2 + turn % 2]:
            corners |= {(*x[:j], points[-1][j], *x[j + 1 :]): -y for x, y in corners.items()}
    return {(x, y): 1 for x, y in corners.items() if x in draft.space}, draft.plant(points)


class PairedModel(DistributionModel):
    """A run's evidence has the answers of each side, by its name."""

    guarantee: Paired
    more_families = (
        Family("any labels", _any_labels, per_round=2, needs_noise=True),
        Family("corners of a box", _parities, needs_noise=True),
    )

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> TableTrial:
        """The rest of the learner's contract is no part of the claim."""
        return super().job(subject, seeds, is_thorough=False)

    def on_side(self, job: Any, side: str) -> Any:
        return job

    def perform(self, runners: Sequence[Runner], jobs: Iterable[Any]) -> Iterator[Outcome]:
        one, other = self.guarantee.sides
        jobs, copies = tee(jobs)
        firsts = performed(runners[0], (self.on_side(job, one) for job in jobs))
        seconds = performed(runners[-1], (self.on_side(job, other) for job in copies))
        for first, second in zip(firsts, seconds, strict=True):
            outcome = self.blamed(first, second)
            outcome.evidence = {one: first.evidence, other: second.evidence}
            outcome.is_finished = first.is_finished and second.is_finished
            yield outcome

    def blamed(self, first: Outcome, second: Outcome) -> Outcome:
        """The faults of a pair of runs that count against the claim, or else their excuse."""
        if not second.is_finished:
            return Outcome(excuse=prefixed("the reference broke down", second.faults[-1]))
        return Outcome(faults=faults_of_one(first, second))

    def judge(self, subject: Case, job: Any, outcome: Outcome) -> Run[Case]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        answers, rival = (outcome.evidence[side] for side in subject.guarantee.sides)
        excess = subject.error(answers) - subject.error(rival)
        contest = Contest.of(subject, answers, rival)
        return Run(subject, job, outcome, excess, excess > self.guarantee.epsilon, contest)

    def sharpest(self, run: Run[Case]) -> Run[Case]:
        runs = (self.judge(case, run.job, run.outcome) for case in self.readings_of(run.subject))
        return max(runs, key=lambda each: each.excess)

    def readings_of(self, case: Case) -> list[Case]:
        assert isinstance(case.guarantee, Paired)
        readings = case.guarantee.readings()
        return [case if g == case.guarantee else replace(case, guarantee=g) for g in readings]

    def closest_calls(self) -> list[Record[Case]]:
        """Where the two sides do equally well, there is nothing to follow up."""
        return [record for record in super().closest_calls() if record.mean_excess > 0]

    def test(self, subject: Case, alpha: Fraction, most: int, patience: int) -> BettingTest:
        reach = 1 - 2 * subject.bayes_error  # The worst error, less the best.
        most = max(most, _LEAST_RUNS_ALLOWED)
        return BettingTest(self.guarantee.epsilon, reach, alpha, most, patience)

    def is_faint(self, suspect: Record[Case]) -> bool:
        return suspect.mean_excess < _FAINT * self.guarantee.epsilon

    def excess_to_keep(self, confirmed: Record[Case]) -> Fraction:
        """A difference that is barely above ε would take long to confirm again."""
        epsilon, mean = self.guarantee.epsilon, confirmed.total_excess / confirmed.finished
        return min((epsilon + 3 * mean) / 4, 2 * epsilon)

    def passes(self) -> Sequence[Pass[Case]]:
        """A large distribution is worth confirming again only at half its size."""

        def worthwhile(way: Pass[Case], latest: Callable[[], Run[Case]]) -> Iterator[Case]:
            most = max(_MANY_EXAMPLES, latest().subject.size // 2)
            return (case for case in way.candidates(latest) if case.size <= most)

        return [replace(way, candidates=partial(worthwhile, way)) for way in super().passes()]

    def counterexample(self, record: Record[Case]) -> PairedCounterexample:
        case, g, contest = record.subject, record.subject.guarantee, record.last.reading
        assert isinstance(g, Paired)
        distribution = Scenario.of(g, case.weights, case.witness).distribution
        answers = (self.by_point(case, each) for each in (contest.answers, contest.rival))
        excess = record.total_excess / record.finished
        return PairedCounterexample(
            g, case.witness, distribution, record.finished, excess, *answers
        )


def faults_of_one(outcome: Outcome, other: Outcome) -> list[Fault]:
    """Those of the first that the other has no like of."""
    shared = {fault.kind for fault in other.faults}
    return [fault for fault in outcome.faults if fault.kind not in shared]


def prefixed(words: str, fault: Fault) -> Fault:
    return replace(fault, message=f"{words}: {fault.message}")
