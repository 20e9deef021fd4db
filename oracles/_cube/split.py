"""One tree search, as waves of tasks that any joblib back end can run.

A task holds all that it needs, and its budget counts work and not time. The tasks of a wave depend
only on the waves before, so the result is the same on any number of cores.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from halfspec.oracles._arrays import Array

_TASKS_IN_A_WAVE = 32
_WORK_FOR_A_POINT = 10**6
_WORK_FOR_THREADS = 10**8
"""A shorter wave is not worth importing joblib for."""


class Step(NamedTuple):
    point: list[int] | None
    """The variables that are +1."""
    nodes: Array
    """What is still to be searched, a node in each row."""
    work: int
    """In about nanoseconds."""


class Tree(Protocol):
    @property
    def root(self) -> Array: ...

    @property
    def floor(self) -> int:
        """The root's bound: no point is valued lower."""

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        """Search below the nodes, up to the first point that is valued under the ceiling."""


@dataclass(frozen=True)
class Goal:
    """The least cost of a point. The tree's values, shifted left, may fall short of the costs."""

    tree: Tree
    shift: int
    cost: Callable[[Sequence[int]], int]


def run_task(goal: Goal, nodes: Array, ceiling: int, budget: int) -> tuple[int, Step]:
    """The best point that costs less than the ceiling, and its cost."""
    best, spent = None, 0
    while len(nodes) and spent < budget:
        point, nodes, work = goal.tree.explore(nodes, -(-ceiling >> goal.shift), budget - spent)
        spent += work
        if point is not None:
            spent += _WORK_FOR_A_POINT
            if (cost := goal.cost(point)) < ceiling:
                best, ceiling = point, cost
    return ceiling, Step(best, nodes, spent)


class Waves(ExitStack):
    """Runs waves on `jobs` threads, or on the back end that `joblib.parallel_config` names."""

    def __init__(self, goal: Goal, jobs: int | None) -> None:
        super().__init__()
        self._goal, self._jobs = goal, jobs
        self._parallel: Any = None

    def run(self, nodes: Array, ceiling: int, budget: int) -> tuple[int, Step]:
        """Deal the nodes out to tasks that share the budget, and merge what they return."""
        count = min(_TASKS_IN_A_WAVE, len(nodes), 1 + budget // (4 * _WORK_FOR_A_POINT))
        tasks = [(self._goal, nodes[i::count], ceiling, budget // count) for i in range(count)]
        results = self._map(tasks, is_long=budget > _WORK_FOR_THREADS)
        cost, best = min(results, key=lambda result: result[0])
        steps = [step for _, step in results]
        # Interleaved, so that the deep nodes stay on top and the next deal is fair.
        places = np.concatenate([np.linspace(0, 1, len(step.nodes)) for step in steps])
        left = np.concatenate([step.nodes for step in steps])[np.argsort(places, kind="stable")]
        return cost, Step(best.point, left, sum(step.work for step in steps))

    def _map(self, tasks: Sequence[Any], is_long: bool) -> list[tuple[int, Step]]:
        if not is_long or len(tasks) == 1:
            return [run_task(*task) for task in tasks]
        from joblib import Parallel, delayed

        if self._parallel is None:
            self._parallel = self.enter_context(Parallel(self._jobs or -1, prefer="threads"))
        results: list[tuple[int, Step]] = self._parallel(delayed(run_task)(*task) for task in tasks)
        return results
