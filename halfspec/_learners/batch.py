"""Points, in the forms that learners take them."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import as_vectors
from halfspec.spec.vectors import Vector, sign

MOST_ENTRIES = 2**28
"""In a sample."""
MOST_ENTRIES_AT_ONCE = 2**24
"""In a call to `predict`."""


@dataclass(frozen=True)
class Batch:
    """Row i is `points[rows[i]]`, so that repeats cost little."""

    n: int
    points: Sequence[Vector]
    rows: Array

    @classmethod
    def of(cls, n: int, points: Sequence[Any]) -> "Batch":
        return cls(n, points, np.arange(len(points)))

    def __len__(self) -> int:
        return len(self.rows)

    def each(self, form: Callable[[Vector], str]) -> list[str]:
        forms = [form(x) for x in self.points]
        return [forms[row] for row in self.rows.tolist()]

    def protocol_field(self) -> dict[str, str]:
        """The name under which the protocol sends the points, and their JSON."""
        return {"x": _json_list(self.each(lambda point: _json_list(map(str, point))))}

    def svmlight_features(self) -> list[str]:
        """For each point, what follows its label."""
        return self.each(lambda point: "".join(f" {abs(i)}:{sign(i)}" for i in point))

    def matrix(self, sparse: bool) -> Any:
        """A new float64 array, or a CSR matrix."""
        rows, columns, values = self._entries
        if sparse:
            from scipy.sparse import csr_matrix

            places = (rows.astype(np.int32), columns.astype(np.int32))
            return csr_matrix((values.copy(), places), shape=(len(self), self.n))
        dense = np.zeros((len(self), self.n))
        dense[rows, columns] = values
        return dense

    @cached_property
    def _entries(self) -> tuple[Array, Array, Array]:
        padded = self._padded()
        width = padded.shape[1]
        indices = padded.take(self.rows, axis=0).ravel()
        places = np.flatnonzero(indices)
        signed = indices[places]
        return places // (width or 1), np.abs(signed) - 1, np.sign(signed).astype(float)

    def _padded(self) -> Array:
        width = max(map(len, self.points))
        return np.array([x + (0,) * (width - len(x)) for x in self.points], dtype=np.int32)


@dataclass(frozen=True)
class IndexBatch(Batch):
    """Points of one size as rows of signed indices, which become tuples only for a program."""

    indices: Array

    @classmethod
    def of_rows(cls, n: int, indices: Array) -> "IndexBatch":
        return cls(n, (), np.arange(len(indices)), indices)

    def each(self, form: Callable[[Vector], str]) -> list[str]:
        return [form(tuple(x)) for x in self.indices.tolist()]

    def _padded(self) -> Array:
        return self.indices


@dataclass(frozen=True)
class CubeBatch(Batch):
    """Points of the cube as rows of ±1, which become tuples only for a program."""

    signs: Array

    @classmethod
    def of_rows(cls, signs: Array) -> "CubeBatch":
        return cls(signs.shape[1], (), np.arange(len(signs)), signs)

    def each(self, form: Callable[[Vector], str]) -> list[str]:
        return list(map(form, as_vectors(self.signs)))

    def matrix(self, sparse: bool) -> Any:
        if not sparse:
            return self.signs.astype(float)
        from scipy.sparse import csr_matrix

        return csr_matrix(self.signs.astype(float))


@dataclass(frozen=True)
class RowBatch(Batch):
    """Points that are rows of n numbers each. A learner gets the nearest floats."""

    points: Sequence[Any]

    def protocol_field(self) -> dict[str, str]:
        return {"rows": _json_list(self.each(lambda row: _json_list(map(_decimal, row))))}

    def svmlight_features(self) -> list[str]:
        return self.each(
            lambda row: "".join(f" {i}:{_decimal(v)}" for i, v in enumerate(row, 1) if v)
        )

    def matrix(self, sparse: bool) -> Any:
        dense = self._floats.take(self.rows, axis=0)
        if not sparse:
            return dense
        from scipy.sparse import csr_matrix

        return csr_matrix(dense)

    @cached_property
    def _floats(self) -> Array:
        return np.asarray(self.points, dtype=float)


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
