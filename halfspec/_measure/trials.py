"""One cell: how many examples one learner needs, on one family at one n. It runs in a worker."""

import math
import statistics
import time
import zlib
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypedDict

import numpy as np

from halfspec._learners.adapter import Adapter, Setting
from halfspec._learners.batch import MOST_ENTRIES_AT_ONCE, Batch, seed_globals
from halfspec._measure.families import FAMILIES, NOISE, domain_size
from halfspec._run.faults import Fault

EPSILON = Fraction(3, 40)
TEST_POINTS = 10_000
"""A domain of up to this size is listed. Of a larger one, so many points are drawn."""
_BISECTIONS = 2
_MISS = 0.05
"""The chance that an error lies outside its interval."""


@dataclass(frozen=True)
class Cell:
    family: str
    n: int
    hypotheses: str
    trials: int
    most_samples: int
    seed: int


class Point(TypedDict):
    """What came of a cell, as the JSON has it."""

    n: int
    status: Literal["learnt", "never", "timeout", "error"]
    samples: int | None
    seconds: float | None
    trials: list[float]
    error: str | None
    optimum: str | None
    exact: bool | None
    error_interval: list[float] | None
    reason: str | None


@dataclass(frozen=True)
class Run:
    samples: int
    error: Fraction
    excess: Fraction
    seconds: float


class Trial:
    """One instance and one long sample, whose prefixes the learner gets."""

    def __init__(self, learner: Adapter, cell: Cell, number: int) -> None:
        self._learner, self._cell = learner, cell
        rng = np.random.default_rng([cell.seed, zlib.crc32(cell.family.encode()), cell.n, number])
        instance = FAMILIES[cell.family](cell.n, rng)
        self.is_exact = domain_size(cell.n) <= TEST_POINTS
        test = instance.every_point() if self.is_exact else instance.points(TEST_POINTS, rng)
        parts = np.array_split(test, math.ceil(len(test) * cell.n / MOST_ENTRIES_AT_ONCE))
        self._test = [Batch.of(cell.n, part) for part in parts]
        self._labels = instance.rule(test)
        self.opt = self._error(instance.witness(test))
        self._x, self._y = instance.draw(cell.most_samples, rng)
        self._seed = int(rng.integers(2**31))

    def crossing(self, guess: int) -> tuple[float, Run] | None:
        """Where the excess error falls to ε, and the least run that got there. None if none did."""
        low: Run | None = None
        high: Run | None = None
        m = guess
        while not (low and high):
            run = self.run(m)
            if run.excess <= EPSILON:
                high, m = run, m // 2
                low = low or (None if m else Run(0, Fraction(1), Fraction(1), 0))
            elif m == self._cell.most_samples:
                return None
            else:
                low, m = run, min(2 * m, self._cell.most_samples)
        for _ in range(_BISECTIONS):
            if low.samples < (m := round(math.sqrt(low.samples * high.samples))) < high.samples:
                run = self.run(m)
                low, high = (low, run) if run.excess <= EPSILON else (run, high)
        share = float((low.excess - EPSILON) / (low.excess - high.excess))
        return max(1, low.samples + share * (high.samples - low.samples)), high

    def run(self, m: int) -> Run:
        n = self._cell.n
        setting = Setting(self._cell.hypotheses, n, 3, EPSILON, Fraction(1, 2))
        x = Batch.of(n, self._x[:m])
        seed_globals(self._seed)
        try:
            started = time.perf_counter()
            self._learner.fit(setting, x, self._y[:m], self._seed)
            seconds = time.perf_counter() - started
            error = self._error(np.concatenate(list(map(self._learner.predict, self._test))))
        except Fault as fault:
            # Many learners raise on a short sample, which may have one label. That is a miss.
            if fault.is_fatal or m == self._cell.most_samples:
                raise
            return Run(m, Fraction(1), Fraction(1), 0)
        return Run(m, error, error - self.opt, seconds)

    def _error(self, answers: Any) -> Fraction:
        agreement = Fraction(int(answers @ self._labels), len(answers))
        return Fraction(1, 2) - (Fraction(1, 2) - Fraction(str(NOISE))) * agreement


def measure(learner: Adapter, cell: Cell) -> Point:
    crossings: list[float] = []
    runs = []
    for number in range(cell.trials):
        trial = Trial(learner, cell, number)
        guess = round(statistics.geometric_mean(crossings)) if crossings else cell.n
        if (found := trial.crossing(min(guess, cell.most_samples))) is None:
            return _missed(cell, "never", f"not within ε after {cell.most_samples:,} examples")
        crossings.append(found[0])
        runs.append((found[1], trial.opt))
    middle, opt = sorted(runs, key=lambda pair: pair[0].error)[len(runs) // 2]
    # Hoeffding's bound, for all the runs of a trial at once.
    fits = 2 * math.log2(cell.most_samples)
    margin = 0 if trial.is_exact else math.sqrt(math.log(2 * fits / _MISS) / (2 * TEST_POINTS))
    return {
        "n": cell.n,
        "status": "learnt",
        "samples": round(statistics.geometric_mean(crossings)),
        "seconds": round(statistics.median(run.seconds for run, _ in runs), 5),
        "trials": [round(m, 1) for m in crossings],
        "error": str(middle.error),
        "optimum": str(opt),
        "exact": trial.is_exact,
        "error_interval": [round(float(middle.error) + s * margin, 4) for s in (-1, 1)],
        "reason": None,
    }


def missed_by(cell: Cell, fault: Fault) -> Point:
    reason = f"in {fault.stage}, {fault.message}"
    return _missed(cell, "timeout" if fault.kind == "hang" else "error", reason)


def _missed(cell: Cell, status: Literal["never", "timeout", "error"], reason: str) -> Point:
    return Point(
        n=cell.n,
        status=status,
        samples=None,
        seconds=None,
        trials=[],
        error=None,
        optimum=None,
        exact=None,
        error_interval=None,
        reason=reason,
    )
