"""ERM over the lecture's classes, by Z3, and over a list of functions, by trying each."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from math import lcm
from typing import Any

from halfspec.oracles._engine import AtLeast, Engine, Found, Reporter, choose
from halfspec.oracles._erm.examples import FOR_ROWS, on_the_domain
from halfspec.oracles._erm.task import Task
from halfspec.oracles._errors import TooLargeError
from halfspec.spec.arithmetic import rational
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.distributions import Example, mistakes
from halfspec.spec.vectors import Label

_MOST_MEMBERS = 10**6


def concept_task(members: ConceptClass, examples: Any, engine: str) -> Task:
    unit, weights = _whole(on_the_domain(members, examples))
    engines = {"z3": Engine("_erm.finite", "solve_concept")}

    def any_member() -> list[Any]:
        found: list[Any] = []
        solve_concept((members, {}), found.append)
        return [found[0].witness]

    return Task(
        problem=(members, weights),
        engine_name="z3",
        engine=choose(engines, "z3" if engine == "auto" else engine, members.n, "variables"),
        unit=unit,
        total=sum(weights.values()),
        unavoidable=0,
        restore=lambda f: f,
        mistakes=lambda f: int(mistakes(f, weights)),
        first_guesses=any_member,
    )


def solve_concept(problem: tuple[ConceptClass, Mapping[Example, int]], report: Reporter) -> None:
    import z3

    from halfspec.oracles._concepts import unknown_member
    from halfspec.oracles._z3 import minimize

    (members, weights), context = problem, z3.Context()
    unknown = unknown_member(members, context)
    soft = [(unknown.gives(x, y), weight) for (x, y), weight in weights.items()]
    minimize(context, unknown.constraints, soft, unknown.decode, report)


def listed(functions: Iterable[Any]) -> list[Callable[[Any], Label]]:
    members = list(islice(functions, _MOST_MEMBERS + 1))
    if not (members and all(map(callable, members))):
        raise ValueError(f"a class is one of spec's, or lists one or more functions. {FOR_ROWS}")
    if len(members) > _MOST_MEMBERS:
        raise TooLargeError(f"the class lists over {_MOST_MEMBERS:,} members")
    return members


def listed_task(members: list[Callable[[Any], Label]], examples: Any, engine: str) -> Task:
    """The functions are the caller's, so they run in this process, and before any time limit."""
    given: Counter[Any] = Counter()
    pairs = examples.items() if isinstance(examples, Mapping) else ((e, 1) for e in examples)
    for (x, y), weight in pairs:
        if y not in (1, -1) or weight < 0:
            raise ValueError(f"the example at {x} needs the label +1 or -1, and a weight from 0")
        given[tuple(x), y] += rational(weight)  # type: ignore[assignment]
    unit, weights = _whole(given)
    engines = {"enumeration": Engine("_erm.finite", "report_least")}
    return Task(
        problem=[mistakes(h, weights) for h in members],
        engine_name="enumeration",
        engine=choose(engines, "enumeration" if engine == "auto" else engine, 0, "members"),
        unit=unit,
        total=sum(weights.values()),
        unavoidable=0,
        restore=members.__getitem__,
        mistakes=lambda h: int(mistakes(h, weights)),
        first_guesses=lambda: [0],
    )


def report_least(costs: list[int], report: Reporter) -> None:
    report(Found(costs.index(min(costs))))
    report(AtLeast(min(costs)))


def _whole(weights: Mapping[Example, Any]) -> tuple[int, dict[Example, int]]:
    unit = lcm(*(weight.denominator for weight in weights.values()))
    return unit, {example: int(weight * unit) for example, weight in weights.items()}
