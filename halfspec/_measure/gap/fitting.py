"""Fit one learner on a sample, in a process of its own, and count its mistakes."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from halfspec._core.running import RunOptions
from halfspec._learners.adapter import Adapter, Setting
from halfspec._learners.batch import MOST_ENTRIES, Batch, RowBatch, seed_globals
from halfspec._learners.conventions import Conventions
from halfspec._learners.opening import open_adapter
from halfspec._learners.targets import Target
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import RealSample

_GRID_SIDE = 250
_ACCURACY = Fraction(1, 10)
"""The protocol tells a learner some ε and δ, though nothing here depends on them."""


@dataclass(frozen=True)
class Fit:
    """How one learner did on its own training examples."""

    learner: str
    mistakes: Rational | None = None
    """None if it broke down."""
    seconds: float | None = None
    """To fit."""
    error: str | None = None
    """How it broke down."""
    on_grid: Array | None = field(default=None, repr=False, compare=False)
    """For data in a plane, its answers on `Points.grid`."""


@dataclass(frozen=True)
class Points:
    """A sample as learners take it: by the nearest floats."""

    sample: RealSample
    matrix: Any
    """An array, or a CSR matrix."""

    @classmethod
    def of(cls, sample: RealSample, sparse: bool = False) -> "Points":
        from scipy.sparse import csr_matrix

        if not sparse and len(sample) * sample.n > MOST_ENTRIES:
            size = f"{len(sample):,} examples of {sample.n:,} features"
            raise ValueError(f"{size} are too many for a dense array: add --sparse")
        rows: list[int] = []
        columns: list[int] = []
        values: list[float] = []
        for i, column in sample.columns.items():
            rows += range(len(sample)) if column.positions is None else column.positions
            columns += [i] * len(column.numerators)
            try:
                values += [numerator / column.denominator for numerator in column.numerators]
            except OverflowError:
                raise ValueError(f"feature {i + 1} has a number too large for a float") from None
        matrix = csr_matrix((values, (rows, columns)), shape=(len(sample), sample.n), dtype=float)
        matrix.eliminate_zeros()
        return cls(sample, matrix if sparse and sample.n != 2 else matrix.toarray())

    def batch(self) -> Batch:
        form = RowBatch if isinstance(self.matrix, np.ndarray) else _SparseRows
        return form(self.sample.n, self.matrix, np.arange(len(self.sample)))

    def grid(self) -> tuple[Array, Array]:
        """Both coordinates of a square of points, which reaches a little past a plane sample."""
        low, high = self.matrix.min(axis=0), self.matrix.max(axis=0)
        room = np.where(high > low, (high - low) / 20, np.maximum(1, abs(low)) / 2)
        across, up = np.meshgrid(*np.linspace(low - room, high + room, _GRID_SIDE).T)
        return across, up


class _SparseRows(RowBatch):
    """Its points are a CSR matrix, which only a Python learner with `sparse` gets."""

    points: Any

    def matrix(self, sparse: bool) -> Any:
        return self.points.copy()

    def is_in(self, matrix: Any) -> bool:
        return bool(matrix.shape == self.points.shape and (matrix != self.points).nnz == 0)


def fit(
    name: str, target: Target, points: Points, conventions: Conventions, options: RunOptions
) -> Fit:
    sample = points.sample
    labels = np.array(sample.labels, dtype=np.int8)
    build = partial(open_adapter, target, conventions)
    with Runner(options, build, most_workers=1, local=True) as runner:
        try:
            seconds, answers = runner.call(_train, points.batch(), labels, options.seed)
        except Fault as fault:
            return Fit(name, error=f"in {fault.stage}, {fault.message}")
        on_grid = None
        if sample.n == 2:
            across, up = points.grid()
            everywhere = RowBatch.of(2, np.column_stack([across.ravel(), up.ravel()]))  # type: ignore[arg-type]
            with suppress(Fault):  # It need not answer points that are not in the data.
                on_grid = runner.call(Adapter.predict, everywhere).reshape(across.shape)
    wrong = np.flatnonzero(answers != labels).tolist()
    mistakes = len(wrong) if sample.weights is None else sum(sample.weights[i] for i in wrong)
    return Fit(name, mistakes, seconds, on_grid=on_grid)


def _train(learner: Adapter, x: Batch, y: Array, seed: int) -> tuple[float, Array]:
    """The seconds that the fit took, and the answers on the same points."""
    seed %= 2**31
    seed_globals(seed)
    started = time.perf_counter()
    learner.fit(Setting("linear", x.n, x.n, _ACCURACY, _ACCURACY), x, y, seed)
    return time.perf_counter() - started, learner.predict(x)
