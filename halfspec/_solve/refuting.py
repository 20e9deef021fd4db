"""Theorem 3.1's refuter, over a learner in a worker process, and formulas to try it on."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from textwrap import fill
from typing import Any

import numpy as np

from halfspec import impl
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._core.report import Report
from halfspec._core.running import RunOptions
from halfspec._core.text import printable
from halfspec._learners.adapter import Adapter, Setting, stated_size
from halfspec._learners.batch import MOST_ENTRIES, Batch, answers_for, seed_globals
from halfspec._learners.opening import open_adapter
from halfspec._learners.targets import PythonTarget, as_target
from halfspec._read.dimacs import dimacs_text
from halfspec._read.given import formula_from
from halfspec._read.options import FormulaReading
from halfspec._read.source import PathLike
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec._solve.options import GenerateOptions, RefuteOptions
from halfspec.impl._refuter import check_refutable
from halfspec.spec import refutation
from halfspec.spec.distributions import Sample
from halfspec.spec.errors import HalfspecError
from halfspec.spec.formulas import Assignment, Formula
from halfspec.spec.hypotheses import Hypothesis, Table
from halfspec.spec.vectors import Vector, scale, vector

_MOST_REPETITIONS = 10_000
_RESOLUTION = 10**9
_MOST_CLAUSES_TO_SUM = 2000
"""Past this, the false-alarm rate is below the resolution."""


class LearnerError(HalfspecError, RuntimeError):
    """The learner crashed, hung, quit or gave something other than labels."""


@dataclass(frozen=True)
class Refutation(Report):
    """What the refuter said. Either answer is a result, so it is always true."""

    job = "refute"
    verdict = "done"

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

    def __str__(self) -> str:
        side = "at most" if self.answer == "exceptional" else "above"
        answer = (
            f"{self.answer}: {printable(self.learner)} learnt from {self.subsample:,} of the "
            f"{self.clauses:,} clauses, and its error on all of them is {self.error} "
            f"(about {float(self.error):.4f}), which is {side} 3/8."
        )
        chance = f"{float(self.false_alarm):.2g}"
        alarm = (
            f"A random formula this long is exceptional with probability at most about {chance}."
        )
        return "\n\n".join(fill(paragraph, 96) for paragraph in (answer, self._soundness(), alarm))

    def _soundness(self) -> str:
        if self.guaranteed:
            miss = "1/4" if self.repetitions == 1 else f"4^-{self.repetitions}"
            return (
                "Guaranteed: a formula of value 0.74 or more is called typical with probability at "
                f"most {miss}, if the learner meets its sample size."
            )
        cause = "the learner states no sample size."
        if self.sample_size is not None:
            cause = (
                f"the formula is too small. The learner needs {self.sample_size:,} "
                f"examples, which takes {100 * self.sample_size - 99:,} clauses."
            )
        if self.answer == "typical":
            cause += ' So "typical" does not show that the value is low.'
        return f"Not guaranteed: {cause}"


@keywords
def refute(
    phi: Formula | PathLike,
    learner: object = "matrix",
    *,
    options: RefuteOptions,
    reading: FormulaReading,
) -> Refutation:
    """Tell a random 3MAJ formula, or its file, from one of value at least 3/4 − 1/100."""
    phi, _ = formula_from(phi, reading, "maj")
    check_refutable(phi)
    runs = refutation.repetitions(len(phi.variables)) if options.amplify else options.repetitions
    if runs > _MOST_REPETITIONS:
        raise ValueError(f"the repetitions are from 1 to {_MOST_REPETITIONS:,}")
    running = RunOptions(seed=options.seed, jobs=1, timeout=options.fit_timeout)
    target = as_target(learner, options.params, options.sparse)
    # Numbered without gaps, so that one huge variable number costs nothing.
    number = {s * v: s * i for i, v in enumerate(phi.variables, 1) for s in (1, -1)}
    clauses = tuple(vector(number[i] for i in clause) for clause in phi.clauses)
    phi, m = Formula(len(phi.variables), clauses, "maj"), len(clauses)
    subsample = refutation.subsample_size(m)
    if isinstance(target, PythonTarget) and not target.sparse and subsample * phi.n > MOST_ENTRIES:
        raise ValueError(f"the subsample is too large for an array: give {named('sparse', True)}")
    points = list(dict.fromkeys(scale(b, x) for x in clauses for b in (1, -1)))
    setting = Setting("halfspace", phi.n, 3, refutation.ACCURACY, refutation.CONFIDENCE)
    rng = np.random.default_rng(options.seed)
    errors: list[Fraction] = []

    with Runner(running, partial(open_adapter, target)) as runner:

        def learn(sample: Sample) -> Hypothesis:
            fit_seed = int(rng.integers(2**31))
            return Table(runner.call(_negatives, setting, sample, points, fit_seed))

        def run() -> refutation.Answer:
            errors.append(impl.refuter_error(phi, learn, rng))
            return refutation.refuter_answer(errors[-1])

        try:
            needed = runner.call(stated_size, setting, False)
            answer = impl.amplify(run, runs)
        except Fault as fault:
            raise LearnerError(f"{target.name} failed in {fault.stage}: {fault.message}") from fault

    chance = runs * refutation.refuter_false_alarm(min(m, _MOST_CLAUSES_TO_SUM))
    rounded = Fraction(min(_RESOLUTION, math.ceil(chance * _RESOLUTION)), _RESOLUTION)
    return Refutation(
        answer=answer,
        error=min(errors),
        guaranteed=needed is not None and subsample >= needed,
        learner=target.name,
        clauses=m,
        subsample=subsample,
        sample_size=needed,
        repetitions=runs,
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


@dataclass(frozen=True)
class GeneratedFormula(Report):
    """Its text is DIMACS."""

    job = "generate"
    verdict = "done"

    formula: Formula
    planted: Assignment | None
    seed: int

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    def __str__(self) -> str:
        comments = [f"3{self.formula.kind.upper()} from halfspec generate, seed {self.seed}"]
        if self.planted:
            literals = " ".join(map(str, self.planted))
            comments.append(f"planted, at cost {self.formula.cost(self.planted)}: {literals}")
        return dimacs_text(self.formula, comments)


@keywords
def generate(*, options: GenerateOptions) -> GeneratedFormula:
    """A random or planted 3CNF or 3MAJ formula."""
    n, m, rng = options.n, options.m, np.random.default_rng(options.seed)
    if n is None or m is None:
        raise OptionError(f"give {named('n')} and {named('m')}, for the variables and clauses")
    if not options.planted and options.value is None:
        return GeneratedFormula(impl.random_formula(n, m, options.kind, rng), None, options.seed)
    value = 1 if options.value is None else options.value
    return GeneratedFormula(*impl.planted_formula(n, m, options.kind, rng, value), options.seed)
