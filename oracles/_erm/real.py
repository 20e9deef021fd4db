"""ERM over halfspaces on ℝⁿ."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from halfspec.oracles._engine import Engine, choose
from halfspec.oracles._erm.task import Task
from halfspec.oracles._linear.problem import Problem, simplify
from halfspec.oracles._linear.rounding import shortened
from halfspec.spec.arithmetic import Number
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample, Row
from halfspec.spec.vectors import Label

RealExamples: TypeAlias = (
    RealSample | Iterable[tuple[Sequence[Number], Label]] | Mapping[tuple[Row, Label], Number]
)

ENGINES = {
    "z3": Engine("_linear.by_z3"),
    "cores": Engine("_linear.engines", "by_cores_alone", limit=1000),
    "boxes": Engine("_linear.engines", "by_boxes_alone", limit=23, is_parallel=True),
}
_AUTO = Engine("_linear.engines", "auto", is_parallel=True)
_DESCENT_THEN_Z3 = Engine("_linear.wide")
_MOST_DENSE_ENTRIES = 10**7
"""A sparse sample is written out in full only up to this size."""


def task(
    hypotheses: RealHalfspaces, examples: RealExamples, engine: str, starts: Sequence[RealHalfspace]
) -> Task:
    if any(h not in hypotheses for h in starts):
        raise ValueError(f"each start must be a RealHalfspace with {hypotheses.n} weights")
    sample = _as_sample(hypotheses, examples)
    simplified = simplify(sample)
    constants = [[0] * len(simplified.features) + [bias] for bias in (1, -1)]
    guesses = [*constants, *map(simplified.witness, starts)]
    problem, unit = replace(simplified.problem, guesses=guesses), simplified.unit
    name, chosen = _choose(problem, engine)
    return Task(
        problem=problem,
        engine_name=name,
        engine=chosen,
        unit=unit,
        total=int(sample.total * unit),
        unavoidable=simplified.unavoidable,
        restore=simplified.restore,
        mistakes=lambda h: int(sample.mistakes(h) * unit),
        first_guesses=lambda: guesses,
        simpler=lambda witness: shortened(problem, simplified.denominators, witness),
    )


def _choose(problem: Problem, name: str) -> tuple[str, Engine]:
    features = problem.width - 1
    if name != "auto":
        return name, choose(ENGINES, name, features, "features")
    is_small = len(problem) * problem.width <= max(_MOST_DENSE_ENTRIES, 2 * len(problem.values))
    if is_small and ENGINES["cores"].takes(features):
        return "boxes" if features <= 9 else "cores", _AUTO
    return "z3", _DESCENT_THEN_Z3


def _as_sample(hypotheses: RealHalfspaces, examples: RealExamples) -> RealSample:
    if isinstance(examples, RealSample):
        sample = examples
    else:
        pairs = list(examples)
        weights = examples.values() if isinstance(examples, Mapping) else None
        sample = RealSample.of((x for x, _ in pairs), (y for _, y in pairs), weights)
    if not sample.labels:
        return RealSample(hypotheses.n, {}, [])
    if sample.n != hypotheses.n:
        raise ValueError(f"rows of {sample.n} numbers are outside the domain of {hypotheses}")
    return sample
