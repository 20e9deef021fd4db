"""No worse than a reference: on every distribution, E[Err(learner)] ≤ E[Err(reference)] + ε.

Both sides learn from the same samples, and each run gives a difference d of two exact errors.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice, tee
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from halfspec._audit.case import Case, Contest
from halfspec._audit.guarantee import Guarantee, claim_kind
from halfspec._audit.model import Pass, Record, Run
from halfspec._audit.options import AuditOptions
from halfspec._audit.result import GuaranteeReport
from halfspec._audit.scenarios import Answered, Rows, Scenario
from halfspec._audit.search import DistributionModel
from halfspec._audit.spaces.base import DenseSpace
from halfspec._audit.spaces.families import Draft, Family, Planted
from halfspec._audit.terms import REPLAYED, Json, Member, Point
from halfspec._audit.trial import Outcome, TableTrial, performed
from halfspec._core.naming import OptionError, named
from halfspec._learners.adapter import stated_size
from halfspec._learners.options import LearnerOptions
from halfspec._learners.targets import Command, TrainPredict
from halfspec._read.source import counted
from halfspec._run.faults import Fault, TargetError
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array

if TYPE_CHECKING:
    from halfspec._audit.session import Session

_STAKES = (Fraction(1), Fraction(1, 2), Fraction(1, 4), Fraction(1, 16))
_FAINT, _MANY_EXAMPLES, _LARGE_CANDIDATES = 1.25, 100, 40
_LEAST_RUNS_ALLOWED = 400
"""However low the effort, a test that is going well may take so many."""


class Paired(Guarantee):
    """A claim that the first of two `sides` is no worse than the second."""

    refuses = ("factor", "bound", "proper", "erm")
    uses_optimum = False

    def load(self, fields: Json, witness: Member) -> Scenario:
        return Scenario.load(self, fields, witness)

    def remarks(self, report: GuaranteeReport) -> list[str]:
        remarks = []
        if report.excuses:
            lost, cause = counted(report.lost_runs, "run"), report.excuses.most_common(1)[0][0]
            remarks.append(f"Counted apart: {lost}, in which {cause:.300}")
        if report.verdict == "passed" and REPLAYED in report.families:
            remarks.append("No other distribution was tried.")
        return remarks


@claim_kind
@dataclass(frozen=True, kw_only=True)
class Against(Paired):
    model = keyword = "against"
    own_fields = ("against",)
    sides = ("learner", "reference")

    against: str
    """The reference in words, which are never run."""
    setup: str = ""
    """What follows the learner's name."""

    @classmethod
    def made(cls, options: AuditOptions, **shared: Any) -> list[Guarantee]:
        name = options.against if isinstance(options.against, str) else "its reference"
        return [cls(against=name, **shared)]

    def prepared(self, session: "Session") -> "Against":
        """A reference that does not load is bad usage, and must not count against the learner."""
        reference, handling = self._reference(session)
        try:
            target = handling.target(reference, self.space.form)
            if len(session.runners) == 1:
                session.add(target)
            session.runners[1].call(stated_size, self.setting, False)
        except TargetError as error:
            raise OptionError(f"the reference: {error}") from error
        except Fault as fault:
            raise OptionError(
                f"the reference broke down in {fault.stage}: {fault.message}"
            ) from None
        against, setup = target.name + _setup(handling), _setup(session.handling)
        return replace(super().prepared(session), against=against, setup=setup)

    def open_model(self, rng: Random, effort: float) -> "PairedModel":
        return PairedModel(self, rng, effort)

    def statement(self, learner: str) -> str:
        task = f"at learning {self.audited} from {self.samples_in_words}"
        claim = f"Claim: {learner}{self.setup} is no worse than {self.against} {task}."
        return self.in_words(claim, f"E[Err(learner)] <= E[Err(reference)] + {self.epsilon}.")

    def _reference(self, session: "Session") -> tuple[object, LearnerOptions]:
        own, reference = session.handling, session.asked.against
        params, python = session.asked.against_params, session.asked.against_python
        if reference is None:
            raise OptionError(
                f"the claim is against {self.against}, and nothing that a file names is run: "
                f"give {named('against')} again"
            )
        is_same_target = isinstance(reference, str) and reference == session.learner
        if params is None and is_same_target and python != own.python:
            params = own.params  # Two releases of one library.
        sparse = own.sparse and not isinstance(reference, Command | TrainPredict)
        return reference, replace(own, params=params, python=python, sparse=sparse)


def _setup(handling: LearnerOptions) -> str:
    arguments = ", ".join(f"{key}={value!r}" for key, value in (handling.params or {}).items())
    words = f" with {arguments}" if arguments else ""
    return f"{words} in {handling.python}" if handling.python else words


@dataclass(frozen=True)
class PairedCounterexample(Answered):
    """A distribution on which one side's mean error is more than ε above the other's."""

    reference_answers: dict[Point, int]
    """The labels of the better side, as `answers` are those of the worse."""
    excess: Fraction
    """The mean difference over the runs."""
    figures = ("witness_error", "error", "reference_error", "excess", "runs", "script")

    @property
    def reference_error(self) -> Fraction:
        return self.error_of(self.reference_answers.__getitem__)

    @property
    def script(self) -> str | None:
        return self.guarantee.script(self, self.runs)

    def to_json(self) -> Json:
        answers = [self.reference_answers[x] for x, _ in self.distribution]
        return {**super().to_json(), "sides": [*self.guarantee.sides], "reference_answers": answers}

    @property
    def shows(self) -> str:
        worse, better = self.guarantee.sides
        return (
            f"on this distribution, over {self.runs} fresh runs, Err({worse}) was on average "
            f"{float(self.excess):.4f} above Err({better})"
        )

    @property
    def evidence(self) -> str:
        (worse, better), points = self.guarantee.sides, counted(len(self.answers), "point")
        return f"Err({worse}) - Err({better}) = {float(self.excess):.3f} on {points}"

    def parts(self, most_rows: int) -> list[str | Rows]:
        rows = self.side_by_side(self.reference_answers.__getitem__, most_rows)
        return [rows, "The labels are those of the last run."]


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

    def contest(self, case: Case, evidence: Mapping[str, Array]) -> tuple[Contest, Fraction]:
        answers, rival = (evidence[side] for side in case.guarantee.sides)
        return Contest.of(case, answers, rival), case.error(answers) - case.error(rival)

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
        return [replace(way, candidates=partial(_worthwhile, way)) for way in super().passes()]

    def counterexample(self, record: Record[Case]) -> PairedCounterexample:
        case, contest, runs = record.subject, record.last.reading, record.finished
        scenario = Scenario.of(case.guarantee, case.weights, case.witness)
        answers, rival = (self.by_point(case, each) for each in (contest.answers, contest.rival))
        evidence = (runs, answers, rival, record.total_excess / runs)
        return PairedCounterexample(case.guarantee, case.witness, scenario.distribution, *evidence)


def _worthwhile(way: Pass[Case], latest: Callable[[], Run[Case]]) -> Iterable[Case]:
    """A large distribution is worth confirming again only at half its size, which comes early."""
    if (size := latest().subject.size) <= _MANY_EXAMPLES:
        return way.candidates(latest)
    first = islice(way.candidates(latest), _LARGE_CANDIDATES)
    return (case for case in first if case.size <= max(_MANY_EXAMPLES, size // 2))


def faults_of_one(outcome: Outcome, other: Outcome) -> list[Fault]:
    """Those of the first that the other has no like of."""
    shared = {fault.kind for fault in other.faults}
    return [fault for fault in outcome.faults if fault.kind not in shared]


def prefixed(words: str, fault: Fault) -> Fault:
    return replace(fault, message=f"{words}: {fault.message}")
