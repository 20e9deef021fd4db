"""ERM over halfspaces on ℝⁿ."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from halfspec.oracles._engine import Engine, choose
from halfspec.oracles._erm.task import Task
from halfspec.oracles._linear.problem import simplify
from halfspec.spec.arithmetic import Number
from halfspec.spec.linear import RealHalfspaces, RealSample, Row
from halfspec.spec.vectors import Label

RealExamples: TypeAlias = (
    RealSample | Iterable[tuple[Sequence[Number], Label]] | Mapping[tuple[Row, Label], Number]
)

ENGINES = {"z3": Engine("_linear.by_z3")}


def task(hypotheses: RealHalfspaces, examples: RealExamples, engine: str) -> Task:
    sample = _as_sample(hypotheses, examples)
    simplified = simplify(sample)
    problem, unit = simplified.problem, simplified.unit
    name = "z3" if engine == "auto" else engine
    return Task(
        problem=problem,
        engine_name=name,
        engine=choose(ENGINES, name, problem.width - 1, "features"),
        unit=unit,
        total=int(sample.total * unit),
        unavoidable=simplified.unavoidable,
        restore=simplified.restore,
        mistakes=lambda h: int(sample.mistakes(h) * unit),
        first_guesses=lambda: [[0] * (problem.width - 1) + [b] for b in (1, -1)],
    )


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
