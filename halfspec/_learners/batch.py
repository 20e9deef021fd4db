"""Points, in the forms that learners take them."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.spec.vectors import Vector, sign

MOST_ENTRIES = 2**28
"""In a sample."""
MOST_ENTRIES_AT_ONCE = 2**24
"""In a call to `predict`."""


@dataclass(frozen=True)
class Batch:
    """Row i is `points[rows[i]]`, so that repeats cost little."""

    n: int
    points: Any
    """Tuples of signed indices, or an array of them if all have one length."""
    rows: Array

    @classmethod
    def of(cls, n: int, points: Any) -> "Batch":
        return cls(n, points, np.arange(len(points)))

    def __len__(self) -> int:
        return len(self.rows)

    def each(self, form: Callable[[Vector], str]) -> list[str]:
        points = self.points.tolist() if isinstance(self.points, np.ndarray) else self.points
        forms = [form(x) for x in points]
        return [forms[row] for row in self.rows.tolist()]

    def protocol_field(self) -> dict[str, str]:
        """The name under which the protocol sends the points, and their JSON."""
        return {"x": _json_list(self.each(lambda point: _json_list(map(str, point))))}

    def svmlight_features(self) -> list[str]:
        """For each point, what follows its label."""
        return self.each(lambda point: "".join(f" {abs(i)}:{sign(i)}" for i in point))

    def matrix(self, sparse: bool) -> Any:
        """A new float64 array, or a CSR matrix."""
        indices = self._padded.take(self.rows, axis=0)
        is_full = indices.shape[1] == self.n and (abs(self._padded) == np.r_[1 : self.n + 1]).all()
        if is_full and not sparse:  # Such as points of the cube, which need no scattering.
            return np.sign(indices).astype(float)
        rows, places = np.nonzero(indices)
        signed = indices[rows, places]
        columns, values = abs(signed) - 1, np.sign(signed).astype(float)
        if sparse:
            return _csr((values, (rows.astype(np.int32), columns.astype(np.int32))), self)
        dense = np.zeros((len(self), self.n))
        dense[rows, columns] = values
        return dense

    @cached_property
    def _padded(self) -> Array:
        if isinstance(self.points, np.ndarray):
            return self.points
        width = max(map(len, self.points))
        return np.array([x + (0,) * (width - len(x)) for x in self.points], dtype=np.int32)


class RowBatch(Batch):
    """Points that are rows of n numbers each. A learner gets the nearest floats."""

    def protocol_field(self) -> dict[str, str]:
        return {"rows": _json_list(self.each(lambda row: _json_list(map(_decimal, row))))}

    def svmlight_features(self) -> list[str]:
        return self.each(
            lambda row: "".join(f" {i}:{_decimal(v)}" for i, v in enumerate(row, 1) if v)
        )

    def matrix(self, sparse: bool) -> Any:
        dense = self._floats.take(self.rows, axis=0)
        return _csr(dense, self) if sparse else dense

    @cached_property
    def _floats(self) -> Array:
        return np.asarray(self.points, dtype=float)


def _csr(entries: Any, batch: Batch) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix(entries, shape=(len(batch), batch.n))


def _decimal(number: float) -> str:
    """The shortest text that reads back as the same float. A whole number has no point."""
    return repr(float(number)).removesuffix(".0")


def _json_list(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def answers_for(
    predict: Callable[[Batch], Array], n: int, points: Sequence[Any], form: type[Batch] = Batch
) -> Array:
    step = max(1, MOST_ENTRIES_AT_ONCE // n)
    parts = (points[start : start + step] for start in range(0, len(points), step))
    return np.concatenate([predict(form.of(n, part)) for part in parts])


def seed_globals(seed: int) -> None:
    """For a learner that takes no seed of its own."""
    random.seed(seed)
    np.random.seed(seed)
