"""`halfspec.gap`."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from halfspec import oracles
from halfspec._core.running import Progress, RunOptions
from halfspec._learners.conventions import Conventions
from halfspec._learners.targets import as_target
from halfspec._measure.gap.fitting import Points, fit
from halfspec._measure.gap.result import Gap
from halfspec._read.given import read_data
from halfspec._read.source import InputWarning
from halfspec.spec.linear import RealHalfspaces


def gap(
    data: Any,
    learners: Iterable[object] | Mapping[str, object] | object,
    *,
    time_limit: float | None = None,
    timeout: float = 300,
    sparse: bool = False,
    labels: str = "pm1",
    one_label: str = "ask",
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Progress | None = None,
    stop_on_interrupt: bool = False,
    **reading: Any,
) -> Gap:
    """Fit each learner on the data, and set its training mistakes beside the fewest possible.

    `data` and the further options are those of `read_data`. `learners` is one learner as `audit`
    takes it, a list of them, or a dict of them by name. `time_limit` is the seconds for the search
    for the best halfspace, and `timeout` those for each learner.
    """
    RunOptions(time_limit=time_limit)  # So that a bad one is refused before the learners run.
    options = RunOptions(seed=seed, jobs=jobs, timeout=timeout, on_progress=on_progress)
    conventions = Conventions(labels, one_label)
    targets = [(name, as_target(learner, {}, sparse)) for name, learner in _named(learners)]
    dataset = read_data(data, **reading)
    sample = dataset.sample
    points = Points.of(sample, sparse)
    if sample.weights is not None:
        cause = "the learners are not told the examples' weights, which count in their mistakes"
        warnings.warn(cause, InputWarning, stacklevel=2)

    fits = []
    for done, (name, target) in enumerate(targets):
        options.progress(f"fitting {name or target.name}", done / (len(targets) + 1))
        fits.append(fit(name or target.name, target, points, conventions, options))

    def show(lower: object, cost: object) -> None:
        words = f"the best halfspace makes from {lower} to {cost} mistakes"
        options.progress(words, len(targets) / (len(targets) + 1))

    best = oracles.erm(
        RealHalfspaces(sample.n),
        sample,
        time_limit=time_limit,
        jobs=jobs,
        stop_on_interrupt=stop_on_interrupt,
        on_progress=show,
    )
    return Gap(dataset, best, tuple(fits))


def _named(learners: Any) -> list[tuple[str | None, object]]:
    """None for a learner that goes by its own name."""
    if isinstance(learners, Mapping):
        return [(str(name), learner) for name, learner in learners.items()]
    # A pipeline or an ensemble can be iterated too.
    is_one = isinstance(learners, str) or hasattr(learners, "fit")
    if is_one or not isinstance(learners, Iterable):
        return [(None, learners)]
    return [(None, learner) for learner in learners]
