"""`tradeoff`: which cells to measure, and where."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from joblib import Parallel, delayed

from halfspec._adapters.adapter import Adapter
from halfspec._adapters.opening import open_adapter
from halfspec._adapters.targets import Target, as_target
from halfspec._formats.source import PathLike
from halfspec._run import cluster
from halfspec._run.faults import Fault
from halfspec._run.residents import Resident
from halfspec._tradeoff.families import FAMILIES, domain_size
from halfspec._tradeoff.measure import Cell, measure, missed
from halfspec._tradeoff.result import Curve, Tradeoff
from halfspec._tradeoff.store import Store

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
_STANDARD = {
    "erm": "erm",
    "table": "table",
    "matrix": "matrix",
    "spectral": "spectral",
    "logistic": "sklearn.linear_model:LogisticRegression",
}
MOST_N = 10_000


@dataclass(frozen=True)
class _Entrant:
    name: str
    resident: Resident
    sizes: tuple[int, ...]
    trials: int
    hypotheses: str


def tradeoff(
    learners: Iterable[object] = (),
    *,
    standard: bool = True,
    families: Iterable[str] = ("parity", "majority"),
    n: Iterable[int] = (),
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    profile: Literal["quick", "full"] = "quick",
    out: PathLike | None = None,
    fit_timeout: float = 60,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Callable[[str, float], None] | None = None,
) -> Tradeoff:
    """The examples and time with which each learner comes within ε of the best halfspace.

    `learners` are measured beside the five standard ones, or alone if `standard` is false.
    """
    families, sizes = list(dict.fromkeys(families)), tuple(sorted(set(n)))
    if profile not in _SIZES or not families or not set(families) <= set(FAMILIES):
        raise ValueError(
            f"the profile is quick or full, and the families are {', '.join(FAMILIES)}"
        )
    if not all(4 <= size <= MOST_N for size in sizes):
        raise ValueError(f"each n must be from 4 to {MOST_N:,}")
    if seed < 0 or (jobs is not None and jobs < 1) or not fit_timeout > 0:
        raise ValueError("the seed must be at least 0, jobs at least 1, and the timeout above 0")

    def entrant(name: str, target: Target) -> _Entrant:
        own = sizes or _OWN_SIZES.get(name, _SIZES)[profile]
        resident = Resident(partial(open_adapter, target), fit_timeout)
        trials = _TRIALS[profile] * (4 if name in _ON_FEW_EXAMPLES else 1)
        # Real weights are out of reach on parities. The best weights there are ±1 anyway.
        return _Entrant(name, resident, own, trials, "binary" if name == "erm" else "halfspace")

    targets = {name: as_target(t, {}, True) for name, t in _STANDARD.items() if standard}
    for learner in [learners] if isinstance(learners, str) else learners:
        if isinstance(learner, str) and learner in _STANDARD and not params:
            targets[learner] = as_target(_STANDARD[learner], {}, True)
            continue
        target = as_target(learner, params or {}, sparse)
        name = target.name
        while name in targets:
            name += "'"
        targets[name] = target
    if not targets:
        raise ValueError("there is no learner to measure")
    entrants = [entrant(name, target) for name, target in targets.items()]
    client = cluster.active_client()
    try:
        versions = {e.name: _version(e, targets[e.name], e.name in _STANDARD) for e in entrants}
        cells = [
            (e, Cell(f, size, e.hypotheses, e.trials, _cap(size, profile), seed))
            for f in families
            for e in entrants
            for size in e.sizes
        ]
        keys = [{"learner": e.name, "code": versions[e.name], **asdict(c)} for e, c in cells]
        points = _measure_all(cells, keys, Store(Path(out) if out else None), jobs, on_progress)
    finally:
        for e in entrants:
            cluster.end_everywhere(client, e.resident.job)
    curves: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for (e, cell), point in zip(cells, points, strict=True):
        curves.setdefault((e.name, cell.family), []).append(point)
    return Tradeoff(tuple(Curve(*key, found) for key, found in curves.items()), profile, seed)


def _cap(n: int, profile: str) -> int:
    """With each point seen about eight times, even a table has learnt all that it can."""
    return min(max(8 * domain_size(n), 4000), _MOST_SAMPLES[profile])


def _version(entrant: _Entrant, target: Target, is_standard: bool) -> str:
    """What a saved cell depends on: the parameters, and the file that defines the learner."""
    source = b""
    if not is_standard:
        with suppress(Fault):  # Each cell then reports it.
            source = entrant.resident.call(_source)
    # Stored cells know the built-in learners by this name of their module.
    settings = repr(sorted(vars(target).items())).replace(
        "halfspec._adapters.", "halfspec._learners."
    )
    return hashlib.sha256(settings.encode() + source).hexdigest()[:20]


def _source(learner: Adapter) -> bytes:
    with suppress(AttributeError, TypeError, OSError):
        made = vars(learner).get("_source")
        return Path(inspect.getfile(made if callable(made) else type(made))).read_bytes()
    return b""


def _measure_all(
    cells: list[tuple[_Entrant, Cell]],
    keys: list[dict[str, Any]],
    store: Store,
    jobs: int | None,
    on_progress: Callable[[str, float], None] | None,
) -> list[dict[str, Any]]:
    points = {i: point for i, key in enumerate(keys) if (point := store.load(key))}
    # One learner after another, so that its workers stay loaded, and its slowest cells first.
    order = sorted(range(len(cells)), key=lambda i: (cells[i][0].name, -cells[i][1].n))
    tasks = [
        delayed(_point)(i, cells[i][0].resident, cells[i][1]) for i in order if i not in points
    ]
    # Threads will do on one machine, since each learner has a process of its own.
    parallel = Parallel(
        (jobs or cluster.cores()) if cluster.active_client() is None else -1,
        prefer="threads",
        return_as="generator_unordered",
        batch_size=1,
    )
    for i, point in parallel(tasks):
        points[i] = point
        if point["status"] in ("learnt", "never"):
            store.save(keys[i], point)
        if on_progress:
            on_progress(f"{len(points)} of {len(cells)} cells", len(points) / len(cells))
    return [points[i] for i in range(len(cells))]


def _point(i: int, resident: Resident, cell: Cell) -> tuple[int, dict[str, Any]]:
    try:
        return i, resident.call(measure, cell)
    except Fault as fault:
        status = "timeout" if fault.kind == "hang" else "error"
        return i, missed(cell, status, f"in {fault.stage}, {fault.message}")
