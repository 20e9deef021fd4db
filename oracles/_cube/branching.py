"""Branch and bound from start to finish: a good point, the proof, and a rising lower bound."""

from collections.abc import Generator

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube import tabu
from halfspec.oracles._cube.cubic import Cubic
from halfspec.oracles._cube.split import Objective, Waves
from halfspec.oracles._engine import AtLeast, Found, Infeasible, Reporter

_FIRST_WAVE, _LONGEST_WAVE = 3 * 10**7, 2 * 10**9
_LADDER_SHARE = 12
_TABU_SHARE = 30


def minimize(
    objective: Objective, cubic: Cubic, forbidden: int, report: Reporter, jobs: int | None
) -> Generator[int, None, None]:
    """Yield the work of each wave. `cubic` guides the tabu search, and no point costs `forbidden`.

    A depth-first search proves nothing until it ends. So a share of the work goes to a ladder of
    easier searches, each of which shows that no point costs less than its rung.
    """
    best = forbidden
    step_work = 100 + cubic.n + 5 * len(cubic.terms) // (cubic.n + 1)

    def offer(point: list[int] | None) -> None:
        nonlocal best
        if point is not None and (cost := objective.cost(point)) < best:
            best = cost
            report(Found(point))

    floor = min(max(0, objective.tree.floor, cubic.floor) << objective.shift, forbidden)
    report(AtLeast(floor))
    waves = Waves(objective, jobs)

    def advance(nodes: Array, ceiling: int, budget: int) -> tuple[Array, int]:
        _, step = waves.run(nodes, min(ceiling, best), budget)
        offer(step.point)
        return step.nodes, step.work

    offer(tabu.low_point(cubic, min(cubic.n**2, _FIRST_WAVE // step_work), seed=0))
    ladder = Ladder(objective.tree.root, floor, best)
    nodes, budget, waves_run = objective.tree.root, _FIRST_WAVE, 0
    while ladder.proved < best:
        nodes, work = advance(nodes, best, budget)
        if not len(nodes):
            break
        waves_run += 1
        if waves_run < 10:
            offer(tabu.low_point(cubic, budget // _TABU_SHARE // step_work, waves_run))
        allowance = work // _LADDER_SHARE
        while allowance > 0 and ladder.proved < best:
            ladder.nodes, spent = advance(ladder.nodes, ladder.rung, allowance)
            allowance -= spent + 10**5
            if ladder.climb(spent, best):
                report(AtLeast(ladder.proved))
        yield work
        budget = min(2 * budget, _LONGEST_WAVE)
    report(AtLeast(best) if best < forbidden else Infeasible())


class Ladder:
    """Rungs so far apart that each takes a few times the work of the last."""

    def __init__(self, root: Array, proved: int, best: int) -> None:
        self.nodes = self._root = root
        self.proved = proved
        self._stride = 1 + (best - proved) // 8
        self.rung = proved + self._stride
        self._work = self._last_work = 0

    def climb(self, work: int, best: int) -> bool:
        """Count the work, and move up if the rung is proved."""
        self._work += work
        if len(self.nodes):
            return False
        self.proved = min(self.rung, best)
        if self._work > max(3 * self._last_work, 10**5):
            self._stride //= 2
        elif self._work < 1.5 * self._last_work:
            self._stride *= 2
        self._stride = max(1, min(self._stride, (best - self.proved) // 6))
        self.nodes, self.rung = self._root, self.proved + self._stride
        self._work, self._last_work = 0, self._work
        return True
