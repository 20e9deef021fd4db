"""Fit one learner on a sample, in a process of its own, and count its mistakes."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from halfspec._core.naming import named
from halfspec._core.running import RunOptions
from halfspec._learners.adapter import Adapter, Form, Setting
from halfspec._learners.batch import MOST_ENTRIES, Batch, RowBatch, seed_globals
from halfspec._learners.opening import open_adapter
from halfspec._learners.options import Conventions
from halfspec._learners.targets import Target
from halfspec._measure.options import GapOptions
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.linear import Column, RealHalfspace, RealSample

_GRID_SIDE = 250
_ACCURACY = Fraction(1, 10)
"""The protocol tells a learner some ε and δ, though nothing here depends on them."""
_FLOAT_PRECISION = 10**15
_MOST_REPEATED_ENTRIES = 10**7


@dataclass(frozen=True)
class Fit:
    """How one learner did on its own training examples."""

    learner: str
    mistakes: Rational | None = None
    """None if it broke down, or the run was interrupted first."""
    seconds: float | None = None
    """To fit."""
    error: str | None = None
    """How it broke down."""
    cv_error: Fraction | None = None
    """Its error on the examples that were held out, over all the folds."""
    halfspace: RealHalfspace | None = field(default=None, repr=False)
    """Its own, in the data's units, if it has `coef_` and `intercept_`."""
    answers: Array | None = field(default=None, repr=False, compare=False)
    """Its label for each example."""
    on_grid: Array | None = field(default=None, repr=False, compare=False)
    """For data in a plane, its answers on `Points.grid`."""

    @property
    def has_run(self) -> bool:
        return self.mistakes is not None or self.error is not None


class Fold(NamedTuple):
    train: Array
    test: Array


@dataclass(frozen=True)
class Points:
    """A sample as learners take it: by the nearest floats."""

    sample: RealSample
    """Each of its numbers is the decimal that its float prints as."""
    matrix: Any
    """An array, or a CSR matrix."""
    rounded: tuple[int, ...]
    """The features that had more digits than that."""

    @classmethod
    def of(cls, sample: RealSample, sparse: bool = False) -> "Points":
        from scipy.sparse import csr_matrix

        if not sparse and len(sample) * sample.n > MOST_ENTRIES:
            size = f"{len(sample):,} examples of {sample.n:,} features"
            raise ValueError(f"{size} are too many for a dense array: add {named('sparse', True)}")
        rows: list[int] = []
        columns: list[int] = []
        values: list[float] = []
        rounded = {}
        for i, column in sample.columns.items():
            try:
                floats = [numerator / column.denominator for numerator in column.numerators]
            except OverflowError:
                raise ValueError(f"feature {i + 1} has a number too large for a float") from None
            if not _are_exact(floats, column):
                rounded[i] = Column.of(floats, column.positions)
            rows += range(len(sample)) if column.positions is None else column.positions
            columns += [i] * len(floats)
            values += floats
        matrix = csr_matrix((values, (rows, columns)), shape=(len(sample), sample.n), dtype=float)
        matrix.eliminate_zeros()
        return cls(
            replace(sample, columns={**sample.columns, **rounded}),
            matrix if sparse and sample.n != 2 else matrix.toarray(),
            tuple(sorted(rounded)),
        )

    @cached_property
    def labels(self) -> Array:
        return np.array(self.sample.labels, dtype=np.int8)

    @cached_property
    def weights(self) -> Array | None:
        return None if self.sample.weights is None else np.array(self.sample.weights, dtype=float)

    def mistakes(self, answers: Array) -> Rational:
        wrong = np.flatnonzero(answers != self.labels).tolist()
        weights = self.sample.weights
        return len(wrong) if weights is None else sum(weights[i] for i in wrong)

    def error(self, answers: Array) -> Fraction:
        return Fraction(self.mistakes(answers)) / (self.sample.total or 1)

    def repeated(self, rows: Array) -> Array:
        """Each row, as often as its weight says. Weights that are not whole are scaled up."""
        weights = [(self.sample.weights or ())[i] for i in rows]
        unit = lcm(*(weight.denominator for weight in weights))
        counts = [int(weight * unit) for weight in weights]
        most = max(len(rows), _MOST_REPEATED_ENTRIES // max(1, self.sample.n))
        if sum(counts) > most:
            common = gcd(*counts)
            counts = [count // common for count in counts]
        if sum(counts) > most:
            cause = f"it takes no sample_weight, and the weights come to over {most:,} repeats"
            raise Fault("weights", "fit", cause)
        return np.repeat(rows, counts)

    def grid(self) -> tuple[Array, Array]:
        """Both coordinates of a square of points, which reaches a little past a plane sample."""
        low, high = self.matrix.min(axis=0), self.matrix.max(axis=0)
        room = np.where(high > low, (high - low) / 20, np.maximum(1, abs(low)) / 2)
        across, up = np.meshgrid(*np.linspace(low - room, high + room, _GRID_SIDE).T)
        return across, up


def _are_exact(floats: Sequence[float], column: Column) -> bool:
    digits = max(map(abs, column.numerators), default=0)
    scale, rest = divmod(10**20, column.denominator)
    while not rest and scale % 10 == 0:
        scale //= 10
    if not rest and digits * scale < _FLOAT_PRECISION:
        return True
    pairs = zip(floats, column.numerators, strict=True)
    return all(rational(x) * column.denominator == numerator for x, numerator in pairs)


class _SparseRows(RowBatch):
    """Its points are a CSR matrix, which only a Python learner with `sparse` gets."""

    points: Any

    def matrix(self, sparse: bool) -> Any:
        return self.points.copy()


def _batch(matrix: Any) -> Batch:
    form = RowBatch if isinstance(matrix, np.ndarray) else _SparseRows
    return form(matrix.shape[1], matrix, np.arange(matrix.shape[0]))


class _Trained:
    """A learner in its worker, fitted on some of the rows. It takes points in the data's units."""

    def __init__(self, runner: Runner, points: Points, rows: Array, options: GapOptions) -> None:
        self._runner, self._scaler = runner, None
        n = points.sample.n
        setting = Setting("linear", n, n, _ACCURACY, _ACCURACY)
        weights = None if points.weights is None else points.weights[rows]
        if options.standardize:
            from sklearn.preprocessing import StandardScaler

            # Moving a sparse column to the mean 0 would fill it.
            self._scaler = StandardScaler(with_mean=isinstance(points.matrix, np.ndarray))
            self._scaler.fit(points.matrix[rows], sample_weight=weights)
        if weights is not None and not runner.call(_takes_weights, setting):
            rows, weights = points.repeated(rows), None
        x, y = self._given(points.matrix[rows]), points.labels[rows]
        self.seconds = runner.call(_train, setting, x, y, options.seed % 2**31, weights)

    def predict(self, matrix: Any) -> Array:
        return self._runner.call(Adapter.predict, self._given(matrix))

    def halfspace(self) -> RealHalfspace | None:
        linear = self._runner.call(_linear)
        if linear is None:
            return None
        w, b = linear
        if self._scaler:
            w = w / self._scaler.scale_
            b -= w @ self._scaler.mean_ if self._scaler.with_mean else 0
        is_finite = np.isfinite(w).all() and np.isfinite(b)
        return RealHalfspace(tuple(w.tolist()), rational(b)) if is_finite else None

    def _given(self, matrix: Any) -> Batch:
        return _batch(self._scaler.transform(matrix) if self._scaler else matrix)


def fit(
    name: str, target: Target, points: Points, folds: Sequence[Fold], options: GapOptions
) -> Fit:
    build = partial(open_adapter, target, Conventions.of(options))
    running = RunOptions.of(options, time_limit=None)
    with Runner(running, build, most_workers=1, local=True) as runner:
        try:
            held_out = np.zeros_like(points.labels)
            for fold in folds:
                learner = _Trained(runner, points, fold.train, options)
                held_out[fold.test] = learner.predict(points.matrix[fold.test])
            learner = _Trained(runner, points, np.arange(len(points.sample)), options)
            answers = learner.predict(points.matrix)
        except Fault as fault:
            return Fit(name, error=f"in {fault.stage}, {fault.message}")
        halfspace = on_grid = None
        # It need not show its weights, or answer points that are not in the data.
        with suppress(Fault):
            halfspace = learner.halfspace()
            if points.sample.n == 2:
                across, up = points.grid()
                everywhere = np.column_stack([across.ravel(), up.ravel()])
                on_grid = learner.predict(everywhere).reshape(across.shape)
    return Fit(
        name,
        points.mistakes(answers),
        learner.seconds,
        cv_error=points.error(held_out) if folds else None,
        halfspace=halfspace,
        answers=answers,
        on_grid=on_grid,
    )


def _takes_weights(learner: Adapter, setting: Setting) -> bool:
    return learner.takes_weights(setting)


def _linear(learner: Adapter) -> tuple[Array, float] | None:
    return learner.linear()


def _train(
    learner: Adapter, setting: Setting, x: Batch, y: Array, seed: int, weights: Array | None
) -> float:
    """The seconds that the fit took."""
    seed_globals(seed)
    started = time.perf_counter()
    learner.fit(setting, x, y, seed, Form(weights=weights))
    return time.perf_counter() - started
