"""The paper's own figure: at one n, each learner's seconds against the examples that it gets."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from halfspec._core.options import keywords
from halfspec._core.report import Report
from halfspec._core.running import RunOptions
from halfspec._core.text import table
from halfspec._learners.adapter import Adapter
from halfspec._measure.entrants import Entrant, entrants_for
from halfspec._measure.families import FAMILIES, NOISE, domain_size
from halfspec._measure.options import MOST_N, TimingOptions
from halfspec._measure.trials import EPSILON, Cell, Trial
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_MOST_SAMPLES = 2_000_000
_ENOUGH = 3
"""A learner stops after so many fits in a row that all learnt, or that all ran out of time."""
_WARM_UP = 16
"""Examples in a first fit that is not timed, since it may load and compile."""


@dataclass(frozen=True)
class TimedFit:
    samples: int
    status: Literal["learnt", "missed", "timeout", "error"]
    seconds: float | None = None
    excess: float | None = None
    """Its error less OPT."""
    reason: str | None = None


@dataclass(frozen=True)
class Race(Report):
    """The fits that `race` timed. A fit that ran out of time is a result, and no fault."""

    job = "race"

    n: int
    family: str
    fit_timeout: float
    seed: int
    fits: dict[str, list[TimedFit]]
    """For each learner, on ever more examples."""

    @property
    def verdict(self) -> str:
        return "error" if any(fits[-1].status == "error" for fits in self.fits.values()) else "done"

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("n", "family", "fit_timeout", "seed")},
            "epsilon": str(EPSILON),
            "noise": str(NOISE),
            "learners": [
                {"learner": name, "fits": list(map(asdict, fits))}
                for name, fits in self.fits.items()
            ],
        }

    def save(self, folder: Path) -> Path:
        """Write the JSON and the picture into this folder. It returns the path of the PNG."""
        from halfspec._measure.tradeoff_plot import race_picture, save

        return save(self, race_picture, folder)

    def page_fields(self) -> dict[str, Any]:
        from halfspec._core.figures import for_page
        from halfspec._measure.tradeoff_plot import race_picture

        return {"image": for_page(race_picture(self.to_json(), "svg"))}

    def __str__(self) -> str:
        rows = [(name, self._summary(fits)) for name, fits in self.fits.items()]
        return table([("learner", f"on {self.family} labels at n = {self.n}"), *rows])

    def _summary(self, fits: list[TimedFit]) -> str:
        if first := next((fit for fit in fits if fit.status == "learnt"), None):
            return f"within ε of OPT with {first.samples:,} examples, in {first.seconds:.3f} s"
        if late := next((fit for fit in fits if fit.status == "timeout"), None):
            return f"ran out of its {self.fit_timeout:g} s on {late.samples:,} examples"
        return fits[-1].reason or f"not within ε of OPT after {fits[-1].samples:,} examples"


@keywords
def race(
    n: int, learners: Iterable[object] = (), *, family: str = "parity", options: TimingOptions
) -> Race:
    """Time each learner on samples that double in size, as `halfspec tradeoff --at N` does.

    `learners` are measured beside the five standard ones, or alone if `standard` is false.
    """
    if family not in FAMILIES or not 4 <= n <= MOST_N:
        raise ValueError(f"n is from 4 to {MOST_N:,}, and the families are {', '.join(FAMILIES)}")
    entrants = entrants_for(learners, options)
    fits: dict[str, list[TimedFit]] = {entrant.name: [] for entrant in entrants}
    samples, most_samples = max(n // 2, 4), min(2 * domain_size(n), _MOST_SAMPLES)
    with Runner(RunOptions.of(options, timeout=options.fit_timeout)) as runner:
        while entrants and samples <= most_samples:
            options.progress(f"{samples:,} examples", samples / most_samples)
            tasks = [(e, Cell(family, n, e.hypotheses, 1, samples, options.seed)) for e in entrants]
            for (entrant, _), fit in runner.as_completed(_time, tasks, lambda task: task[0].open):
                fits[entrant.name].append(_stopped(samples, fit) if isinstance(fit, Fault) else fit)
            entrants = [entrant for entrant in entrants if not _is_settled(fits[entrant.name])]
            samples *= 2
    return Race(n, family, options.fit_timeout, options.seed, fits)


def _time(learner: Adapter, task: tuple[Entrant, Cell]) -> TimedFit:
    _, cell = task
    trial = Trial(learner, cell, 0)
    trial.run(min(_WARM_UP, cell.most_samples - 1))
    run = trial.run(cell.most_samples)
    status: Literal["learnt", "missed"] = "learnt" if run.excess <= EPSILON else "missed"
    return TimedFit(run.samples, status, round(run.seconds, 5), round(float(run.excess), 4))


def _stopped(samples: int, fault: Fault) -> TimedFit:
    status: Literal["timeout", "error"] = "timeout" if fault.kind == "hang" else "error"
    return TimedFit(samples, status, reason=f"in {fault.stage}, {fault.message}")


def _is_settled(fits: list[TimedFit]) -> bool:
    latest = {fit.status for fit in fits[-_ENOUGH:]}
    return len(fits) >= _ENOUGH and len(latest) == 1 and latest != {"missed"}
