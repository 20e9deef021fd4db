"""Theorem 3.1's refuter, over a learner in a worker process."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from halfspec import impl
from halfspec._core.codec import to_json
from halfspec._core.running import RunOptions
from halfspec._learners.adapter import Adapter, Setting, stated_size
from halfspec._learners.batch import MOST_ENTRIES, Batch, answers_for, seed_globals
from halfspec._learners.opening import open_adapter
from halfspec._learners.targets import PythonTarget, as_target
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec.impl._refuter import check_refutable
from halfspec.spec import refutation
from halfspec.spec.distributions import Sample
from halfspec.spec.errors import HalfspecError
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import Hypothesis, Table
from halfspec.spec.vectors import Vector, scale, vector

_MOST_REPETITIONS = 10_000
_RESOLUTION = 10**9
_MOST_CLAUSES_TO_SUM = 2000
"""Past this, the false-alarm rate is below the resolution."""


class LearnerError(HalfspecError, RuntimeError):
    """The learner crashed, hung, quit or gave something other than labels."""


@dataclass(frozen=True)
class Refutation:
    answer: refutation.Answer
    error: Fraction
    """Err_S(h), and the least of them if there were several runs."""
    guaranteed: bool
    """Whether the subsample reached the learner's sample size."""
    learner: str
    clauses: int
    subsample: int
    sample_size: int | None
    """What the learner states for ε = 1/100 and δ = 1/4, if anything."""
    repetitions: int
    false_alarm: Fraction
    """At least the chance that a random formula is called exceptional."""

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))


def refute(
    phi: Formula,
    learner: object = "matrix",
    *,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    repetitions: int = 1,
    fit_timeout: float = 600,
    seed: int = 0,
) -> Refutation:
    """Tell a random 3MAJ formula from one of value at least 3/4 − 1/100."""
    check_refutable(phi)
    if not 1 <= repetitions <= _MOST_REPETITIONS:
        raise ValueError(f"the repetitions are from 1 to {_MOST_REPETITIONS:,}")
    options = RunOptions(seed=seed, jobs=1, timeout=fit_timeout)
    target = as_target(learner, params or {}, sparse)
    # Numbered without gaps, so that one huge variable number costs nothing.
    number = {s * v: s * i for i, v in enumerate(phi.variables, 1) for s in (1, -1)}
    clauses = tuple(vector(number[i] for i in clause) for clause in phi.clauses)
    phi, m = Formula(len(phi.variables), clauses, "maj"), len(clauses)
    subsample = refutation.subsample_size(m)
    if isinstance(target, PythonTarget) and not target.sparse and subsample * phi.n > MOST_ENTRIES:
        raise ValueError("the subsample is too large for a dense array: give --sparse")
    points = list(dict.fromkeys(scale(b, x) for x in clauses for b in (1, -1)))
    setting = Setting("halfspace", phi.n, 3, refutation.ACCURACY, refutation.CONFIDENCE)
    rng = np.random.default_rng(seed)
    errors: list[Fraction] = []

    with Runner(options, partial(open_adapter, target)) as runner:

        def learn(sample: Sample) -> Hypothesis:
            fit_seed = int(rng.integers(2**31))
            return Table(runner.call(_negatives, setting, sample, points, fit_seed))

        def run() -> refutation.Answer:
            errors.append(impl.refuter_error(phi, learn, rng))
            return refutation.refuter_answer(errors[-1])

        try:
            needed = runner.call(stated_size, setting, False)
            answer = impl.amplify(run, repetitions)
        except Fault as fault:
            raise LearnerError(f"{target.name} failed in {fault.stage}: {fault.message}") from fault

    chance = repetitions * refutation.refuter_false_alarm(min(m, _MOST_CLAUSES_TO_SUM))
    rounded = Fraction(min(_RESOLUTION, math.ceil(chance * _RESOLUTION)), _RESOLUTION)
    return Refutation(
        answer=answer,
        error=min(errors),
        guaranteed=needed is not None and subsample >= needed,
        learner=target.name,
        clauses=m,
        subsample=subsample,
        sample_size=needed,
        repetitions=repetitions,
        false_alarm=rounded,
    )


def _negatives(
    learner: Adapter, setting: Setting, sample: Sample, points: list[Vector], seed: int
) -> frozenset[Vector]:
    seed_globals(seed)
    x, y = zip(*sample, strict=True)
    learner.fit(setting, Batch.of(setting.n, x), np.array(y), seed)
    answers = answers_for(learner.predict, setting.n, points)
    return frozenset(points[i] for i in np.flatnonzero(answers < 0))
