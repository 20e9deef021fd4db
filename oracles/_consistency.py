"""Whether a member of a class gets every example right, and if not, a small reason why."""

from collections.abc import Callable, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from halfspec.oracles._arrays import sign_patterns
from halfspec.oracles._erm.separation import Core, separate
from halfspec.oracles._errors import TooLargeError
from halfspec.spec.arithmetic import rational
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.distributions import Example
from halfspec.spec.hypotheses import Halfspaces, HypothesisClass, Rankings
from halfspec.spec.linear import RealHalfspace
from halfspec.spec.vectors import sign

_EFFORT = 5 * 10**6


def conflict(hypotheses: HypothesisClass, examples: Sequence[Example]) -> list[Example]:
    """A few of the examples that no member gets all right, or none if a member fits them all.

    Binary weights are enumerated, so there only about 20 coordinates may occur.
    """
    coordinates = sorted({abs(i) for x, _ in examples for i in x})
    number = {s * v: s * i for i, v in enumerate(coordinates, 1) for s in (1, -1)}
    compact = [(tuple(number[i] for i in x), y) for x, y in examples]
    if isinstance(hypotheses, Halfspaces):
        outcome = separate(len(coordinates), compact)
        members = outcome.members if isinstance(outcome, Core) else []
    elif isinstance(hypotheses, Rankings):
        members = _cycle(compact)
    else:
        members = _binary_core(len(coordinates), compact)
    return [examples[j] for j in sorted(members)]


def _cycle(examples: Sequence[Example]) -> list[int]:
    order: TopologicalSorter[int] = TopologicalSorter()
    games = {}
    for j, (x, y) in enumerate(examples):
        minus_loser, winner = sorted(y * i for i in x)
        order.add(-minus_loser, winner)
        games[winner, -minus_loser] = j
    try:
        order.prepare()
    except CycleError as error:
        return [games[game] for game in pairwise(error.args[1])]
    return []


def _binary_core(n: int, examples: Sequence[Example]) -> list[int]:
    everything = sign_patterns(n)

    def cutting(positions: Sequence[int]) -> list[int]:
        """Those that rule out some weights, if together they rule out all."""
        left, used = everything, []
        for j in positions:
            x, y = examples[j]
            signs = np.array([sign(i) for i in x], dtype=np.int8)
            fits = (left[:, [abs(i) - 1 for i in x]] @ signs >= 0) == (y == 1)
            if not fits.all():
                left = left[fits]
                used.append(j)
            if not len(left):
                return used
        return []

    core = cutting(range(len(examples)))
    for j in core:
        core = cutting([other for other in core if other != j]) or core
    return core


def concept_conflict(members: ConceptClass, examples: Sequence[Example]) -> list[Example] | None:
    """As `conflict`, over the cube. None if that is too hard to settle."""
    from halfspec.oracles._concepts import unknown_member

    try:
        return _solved_conflict(partial(unknown_member, members), examples)
    except TooLargeError:
        return None


def real_conflict(n: int, examples: Sequence[Any], has_bias: bool = True) -> list[Example] | None:
    """As `conflict`, for halfspaces over rows of n numbers. None if that is too hard to settle."""
    import z3

    from halfspec.oracles._concepts import Unknown

    def unknown_halfspace(context: z3.Context) -> Unknown:
        *w, b = (z3.FreshReal(ctx=context) for _ in range(n + 1))

        def holds(x: Any) -> z3.BoolRef:
            row = (z3.RealVal(rational(t), context) for t in x)
            return z3.Sum(b, *(t * weight for t, weight in zip(row, w, strict=True))) >= 0

        def decode(value: Any) -> Any:
            return RealHalfspace(tuple(value(t).as_fraction() for t in w), value(b).as_fraction())

        return Unknown([] if has_bias else [b == 0], holds, decode)

    return _solved_conflict(unknown_halfspace, examples)


def _solved_conflict(encode: Callable[[Any], Any], examples: Sequence[Any]) -> list[Example] | None:
    """Fit a few examples, add one that the fit gets wrong, and so on. Few are ever needed."""
    import z3

    from halfspec.oracles._z3 import new_solver

    context = z3.Context()
    unknown, solver = encode(context), new_solver(context, _EFFORT)
    solver.add(*unknown.constraints)
    chosen: dict[z3.BoolRef, Example] = {}
    while (verdict := solver.check(list(chosen))) == z3.sat:
        h = unknown.decode(partial(solver.model().eval, model_completion=True))
        if (wrong := next(((x, y) for x, y in examples if h(x) != y), None)) is None:
            return []
        chosen[name := z3.FreshBool(ctx=context)] = wrong
        solver.add(z3.Implies(name, unknown.gives(*wrong)))
    return [chosen[name] for name in solver.unsat_core()] if verdict == z3.unsat else None
