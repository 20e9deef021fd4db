"""`tradeoff`: which cells to measure, and where."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from halfspec._core.options import keywords
from halfspec._core.running import RunOptions
from halfspec._learners.adapter import Adapter
from halfspec._measure.curves import Curve, Tradeoff
from halfspec._measure.entrants import Entrant, entrants_for
from halfspec._measure.families import domain_size
from halfspec._measure.options import TradeoffOptions
from halfspec._measure.store import Store
from halfspec._measure.trials import Cell, Point, measure, missed_by
from halfspec._read.source import PathLike
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_SIZES = {"quick": (10, 14, 20, 28, 40), "full": (10, 14, 20, 28, 40, 56, 80)}
_OWN_SIZES = {
    "erm": {"quick": (14, 20, 28, 40, 56), "full": (14, 20, 28, 40, 48, 56, 62)},
    "matrix": {"quick": (14, 20, 28, 40, 56), "full": (14, 20, 28, 40, 56, 80, 112)},
    "spectral": {"quick": (10, 20, 40, 100, 300, 1000), "full": (10, 20, 40, 100, 300, 1000, 8000)},
}
_TRIALS = {"quick": 3, "full": 10}
_ON_FEW_EXAMPLES = ("erm", "spectral", "logistic")
"""Their sample sizes vary the most and cost the least, so they get four times the trials."""
_MOST_SAMPLES = {"quick": 250_000, "full": 2_000_000}


@dataclass(frozen=True)
class _Task:
    entrant: Entrant
    version: str
    cell: Cell

    @property
    def key(self) -> dict[str, Any]:
        """All that a stored cell depends on."""
        return {"learner": self.entrant.name, "code": self.version, **asdict(self.cell)}


@keywords
def tradeoff(
    learners: Iterable[object] = (), *, out: PathLike | None = None, options: TradeoffOptions
) -> Tradeoff:
    """The examples and time with which each learner comes within ε of the best halfspace.

    `learners` are measured beside the five standard ones, or alone if `standard` is false. The
    finished cells are kept in the folder `out`, so that an interrupted run resumes.
    """
    profile, entrants = options.profile, entrants_for(learners, options)
    store = Store(Path(out) if out else None)
    with Runner(RunOptions.of(options, timeout=options.fit_timeout)) as runner:
        versions = {entrant: entrant.version(runner) for entrant in entrants}
        tasks = [
            _Task(entrant, versions[entrant], _cell(entrant, family, size, profile, options.seed))
            for family in options.families
            for entrant in entrants
            for size in options.n or _OWN_SIZES.get(entrant.name, _SIZES)[profile]
        ]
        points = _measure_all(runner, tasks, store, options)
    curves: dict[tuple[str, str], list[Point]] = {}
    for task in tasks:
        curves.setdefault((task.entrant.name, task.cell.family), []).append(points[task])
    return Tradeoff(tuple(Curve(*key, each) for key, each in curves.items()), profile, options.seed)


def _cell(entrant: Entrant, family: str, n: int, profile: str, seed: int) -> Cell:
    trials = _TRIALS[profile] * (4 if entrant.name in _ON_FEW_EXAMPLES else 1)
    # With each point seen about eight times, even a table has learnt all that it can.
    most_samples = min(max(8 * domain_size(n), 4000), _MOST_SAMPLES[profile])
    return Cell(family, n, entrant.hypotheses, trials, most_samples, seed)


def _measure_all(
    runner: Runner, tasks: list[_Task], store: Store, options: TradeoffOptions
) -> dict[_Task, Point]:
    points = {task: stored for task in tasks if (stored := store.load(task.key))}
    # One learner after another, so that its workers stay loaded, and its slowest cells first.
    missing = [task for task in tasks if task not in points]
    missing.sort(key=lambda task: (task.entrant.name, -task.cell.n))
    for task, point in runner.as_completed(_measure, missing, lambda task: task.entrant.open):
        points[task] = missed_by(task.cell, point) if isinstance(point, Fault) else point
        if points[task]["status"] in ("learnt", "never"):
            store.save(task.key, points[task])
        options.progress(f"{len(points)} of {len(tasks)} cells", len(points) / len(tasks))
    return points


def _measure(learner: Adapter, task: _Task) -> Point:
    return measure(learner, task.cell)
