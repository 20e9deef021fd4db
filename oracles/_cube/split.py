"""One tree search, as waves of tasks for threads or a cluster.

A task holds all that it needs, and its budget counts work and not time. The tasks of a wave depend
only on the waves before, so the result is the same on any number of cores.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._errors import LostWorkError
from halfspec.oracles._worker import dask_client

T = TypeVar("T")

_TASKS_IN_A_WAVE = 32
_WORK_FOR_A_POINT = 10**6
_WORK_FOR_THREADS = 10**8
"""A shorter wave is not worth importing joblib for."""
_SECONDS_WITHOUT_WORKERS = 30


class Step(NamedTuple):
    point: list[int] | None
    """The variables that are +1."""
    nodes: Array
    """What is still to be searched, a node in each row."""
    work: int
    """In about nanoseconds."""


class SearchTree(Protocol):
    @property
    def root(self) -> Array: ...

    @property
    def floor(self) -> int:
        """The root's bound: no point is valued lower."""

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        """Search below the nodes, up to the first point that is valued under the ceiling."""


@dataclass(frozen=True)
class Objective:
    """The least cost of a point. The tree's values, shifted left, may fall short of the costs."""

    tree: SearchTree
    shift: int
    cost: Callable[[Sequence[int]], int]


def run_task(objective: Objective, nodes: Array, ceiling: int, budget: int) -> tuple[int, Step]:
    """The best point that costs less than the ceiling, and its cost."""
    best, spent = None, 0
    while len(nodes) and spent < budget:
        tree_ceiling = -(-ceiling >> objective.shift)  # It is rounded up.
        point, nodes, work = objective.tree.explore(nodes, tree_ceiling, budget - spent)
        if not work and point is None:  # The tree can do no more without its caller.
            break
        spent += work
        if point is not None:
            spent += _WORK_FOR_A_POINT
            if (cost := objective.cost(point)) < ceiling:
                best, ceiling = point, cost
    return ceiling, Step(best, nodes, spent)


class Waves:
    """Runs waves on `jobs` threads, or on the cluster."""

    def __init__(self, objective: Objective, jobs: int | None) -> None:
        self._objective, self._jobs = objective, jobs

    def run(self, nodes: Array, ceiling: int, budget: int) -> tuple[int, Step]:
        """Deal the nodes out to tasks that share the budget, and merge what they return."""
        count = min(_TASKS_IN_A_WAVE, len(nodes), 1 + budget // (4 * _WORK_FOR_A_POINT))
        tasks = [(self._objective, nodes[i::count], ceiling, budget // count) for i in range(count)]
        if budget > _WORK_FOR_THREADS and count > 1:
            results = run_all(run_task, tasks, self._jobs)
        else:
            results = [run_task(*task) for task in tasks]
        cost, best = min(results, key=lambda result: result[0])
        steps = [step for _, step in results]
        # Interleaved, so that the deep nodes stay on top and the next deal is fair.
        places = np.concatenate([np.linspace(0, 1, len(step.nodes)) for step in steps])
        left = np.concatenate([step.nodes for step in steps])[np.argsort(places, kind="stable")]
        return cost, Step(best.point, left, sum(step.work for step in steps))


def run_all(
    function: Callable[..., T], tasks: Sequence[Sequence[Any]], jobs: int | None
) -> list[T]:
    """The function of each task's arguments, on threads or on the back end that joblib is given."""
    if client := dask_client():
        return _run_on_cluster(client, function, tasks)
    from joblib import Parallel, delayed

    run = Parallel(jobs or -1, prefer="threads")
    return list(run(delayed(function)(*task) for task in tasks))


def _run_on_cluster(
    client: Any, function: Callable[..., T], tasks: Sequence[Sequence[Any]]
) -> list[T]:
    """Not through joblib, which leaves a task's arrays on one worker, so that they die with it.

    Here the scheduler holds each task whole, and so can run it again.
    """
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        futures = [client.submit(partial(function, *task), pure=False) for task in tasks]
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < _SECONDS_WITHOUT_WORKERS:
            with suppress(TimeoutError):
                return [future.result(timeout=5) for future in futures]
            if client.nthreads():
                last_seen = time.monotonic()
    except (KilledWorker, CancelledError, OSError) as error:
        raise LostWorkError(f"the cluster lost the work: {error}") from error
    raise LostWorkError("the cluster lost the work: it has no worker left")


Goal = Objective
