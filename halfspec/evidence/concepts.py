"""Small finite classes, for the lecture's facts."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import TypeVar

from hypothesis import strategies as st

from halfspec import spec, strategies
from halfspec.extend import Case

_T = TypeVar("_T")


def subsets(items: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    """Smallest first, from the empty one."""
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def points(count: int) -> list[spec.Vector]:
    return [(i,) for i in range(1, count + 1)]


def all_functions(count: int) -> list[spec.Table]:
    return [spec.Table(frozenset(negatives)) for negatives in subsets(points(count))]


def every_class(count: int) -> Iterator[tuple[tuple[spec.Table, ...], spec.Table]]:
    """Every class on so many points, with each member as the target. The target comes last."""
    for concepts in subsets(all_functions(count)):
        for target in concepts:
            yield (*(h for h in concepts if h != target), target), target


@st.composite
def learning_problems(draw: st.DrawFn, count: int) -> Case:
    """A class with its target, masses for the points, a sample, and ε and δ."""
    concepts = draw(
        st.lists(st.sampled_from(all_functions(count)), min_size=1, max_size=8, unique=True)
    )
    target = draw(st.sampled_from(concepts))
    sample = draw(st.lists(st.sampled_from(points(count)), min_size=1, max_size=8))
    return {
        "concepts": concepts,
        "target": target,
        "points": dict(zip(points(count), draw(strategies.masses(count)), strict=True)),
        "sample": [(x, target(x)) for x in sample],
        "epsilon": Fraction(draw(st.integers(3, 19)), 20),
        "delta": Fraction(draw(st.integers(1, 19)), 20),
    }
