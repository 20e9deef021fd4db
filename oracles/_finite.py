"""A finite class as a list: of the functions that it has, and of the points that they take."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from halfspec.oracles._errors import OracleError, TooLargeError
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.hypotheses import BinaryHalfspaces, Hypothesis, Rankings, domain
from halfspec.spec.vectors import cube

FiniteClass: TypeAlias = ConceptClass | Iterable[Hypothesis]

MOST_LABELS = 2 * 10**6
_MOST_SOLVED_LABELS = 300_000


class ListedClass(list[Any]):
    """Members that know their domain."""

    def __init__(self, members: Iterable[Any], points: Iterable[Any]) -> None:
        super().__init__(members)
        self.points = [tuple(x) for x in points]


def labellings_of(members: FiniteClass, points: Iterable[Any] | None) -> set[tuple[int, ...]]:
    """The distinct ways in which the members label the points, or else the whole domain."""
    listed = list(islice(_domain(members) if points is None else points, MOST_LABELS + 1))
    if isinstance(members, ConceptClass):
        return _solved_labellings(members, listed)
    functions = list(islice(members, MOST_LABELS // (len(listed) or 1) + 1))
    if not functions:
        raise ValueError("the class has no member")
    if len(functions) * len(listed) > MOST_LABELS:
        raise TooLargeError(f"the class has over {MOST_LABELS:,} labels: members times points")
    return {tuple(map(h, listed)) for h in functions}


def _domain(members: FiniteClass) -> Iterable[Any]:
    if isinstance(members, ConceptClass):
        if members.n > 10:
            raise TooLargeError(f"{members} has too many points to list: n may be up to 10")
        return cube(members.n)
    if isinstance(members, BinaryHalfspaces | Rankings):
        return domain(members)
    if isinstance(members, ListedClass):
        return members.points
    raise ValueError("a list of functions needs its points too, as the second argument")


def _solved_labellings(members: ConceptClass, points: list[Any]) -> set[tuple[int, ...]]:
    """Ask for a member that differs from all those found, until there is none."""
    import z3

    from halfspec.oracles._concepts import unknown_member
    from halfspec.oracles._z3 import is_satisfiable, new_solver

    context = z3.Context()
    unknown, solver = unknown_member(members, context), new_solver(context)
    solver.add(*unknown.constraints)
    differs = [{y: unknown.gives(x, -y) for y in (1, -1)} for x in points]
    found: set[tuple[int, ...]] = set()
    while is_satisfiable(solver, []):
        if len(found) * len(points) > _MOST_SOLVED_LABELS:
            raise TooLargeError(f"{members} has over {len(found):,} functions, too many to list")
        f = unknown.decode(partial(solver.model().eval, model_completion=True))
        if f not in members or (labels := tuple(map(f, points))) in found:
            raise OracleError(f"the solver's member of {members} is not what it claims")
        found.add(labels)
        solver.add(z3.Or([at[y] for at, y in zip(differs, labels, strict=True)], context))
    return found
