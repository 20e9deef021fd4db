"""Branch and bound over boxes of directions, as a tree that waves of tasks can search.

The faces of a cube hold a multiple of every direction. In a box on a face, the rows that are wrong
throughout give a lower bound. Where many rows vanish together, no box decides them, and the kernel
hands the box over to be closed by an argument about those rows alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._errors import OracleError
from halfspec.oracles._linear.boxes_layout import (
    COUNT,
    CUBE_BITS,
    ENDS,
    FLOOR,
    NARROWEST,
    ROW_BITS,
    STALLS,
    START,
    TRIED,
    Notes,
    Stack,
    Table,
)
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.problem import Witness
from halfspec.oracles._linear.rows import Rows

_search = Kernel("halfspec.oracles._linear.boxes_kernel", "search")
_WEIGHT_BITS = 61
_TRACE_LENGTH = 2**16


@dataclass(frozen=True)
class Boxes:
    frame: Frame
    table: Table
    shift: int
    """The table's weights are the rows', less this many bits."""

    @classmethod
    def of(cls, frame: Frame) -> "Boxes":
        sizes = np.abs(frame.exact)
        scaled = ((sizes << ROW_BITS) // sizes.sum(axis=1, keepdims=True)).astype(np.int32)
        by_row = np.ascontiguousarray(np.where(frame.exact < 0, -scaled, scaled))
        shift = max(0, int(frame.rows.weights.sum()).bit_length() - _WEIGHT_BITS)
        weights = (frame.rows.weights >> shift).astype(np.int64)
        return cls(frame, Table(by_row.T.copy(), by_row, weights, int(shift > 0)), shift)

    @property
    def faces(self) -> Array:
        """The first to be searched is the last: that which the first axis points to."""
        dimension, reach = self.frame.dimension, 2**CUBE_BITS
        cube = [0, len(self.frame.rows) + 1, *[-reach] * dimension, *[reach] * dimension]
        faces = np.array([cube] * (2 * dimension), dtype=np.int64)
        for axis in range(dimension):
            faces[2 * axis, ENDS + axis] = reach
            faces[2 * axis + 1, ENDS + dimension + axis] = -reach
        return faces[::-1].copy()


class Stuck(NamedTuple):
    """A box that the kernel could not close."""

    low: Array
    high: Array
    undecided: Array
    """The positions of the rows that may be right or wrong in it."""
    wrong: int
    """The weight of those that are wrong throughout."""

    def can_be_split(self, frame: Frame) -> bool:
        """Whether more splits can help: not if only the last digits keep its rows independent."""
        from flint import fmpz_mat

        if not len(self.undecided) or (self.high - self.low).max() <= NARROWEST:
            return False
        rank = fmpz_mat(frame.rows.values[self.undecided].tolist()).rank()
        return bool(rank == np.linalg.matrix_rank(frame.floats[self.undecided], rtol=1e-6))

    def with_walls(self, frame: Frame, wall_weight: int) -> Rows:
        """The undecided rows in the frame's coordinates, and then the box's walls."""
        walls = self._walls()
        weights = [*frame.rows.weights[self.undecided], *[wall_weight] * len(walls)]
        return Rows(np.vstack([frame.exact[self.undecided], walls]), np.array(weights, object))

    def _walls(self) -> Array:
        """Rows that a direction gets all right just if it points through the box's inside."""
        low, high = self.low.tolist(), self.high.tolist()
        face = next(i for i, end in enumerate(low) if end == high[i])
        axes = np.identity(len(low), dtype=object)
        reach, outward = abs(low[face]), axes[face] * (1 if low[face] > 0 else -1)
        others = [i for i in range(len(low)) if i != face]
        above = [reach * axes[i] - low[i] * outward for i in others]
        below = [high[i] * outward - reach * axes[i] for i in others]
        return np.array([outward, *above, *below])


class Descent:
    """A depth-first search below some boxes. It keeps the best witness under the ceiling."""

    def __init__(
        self,
        boxes: Boxes,
        waiting: Array,
        ceiling: int,
        on_trace: Callable[[list[int]], None] | None = None,
    ) -> None:
        self._boxes, self._on_trace = boxes, on_trace
        self.ceiling, self.work = ceiling, 0
        self.witness: Witness | None = None
        dimension, rows = boxes.table.by_axis.shape
        self._size = len(waiting)
        deepest = len(waiting) + dimension * CUBE_BITS
        stretches = np.empty((3, (4 + 3 * dimension) * rows + 10_000), dtype=np.int32)
        self._stack = Stack(
            np.empty((deepest, waiting.shape[1]), dtype=np.int64),
            np.empty((deepest, STALLS + 1), dtype=np.int64),
            stretches[0].view(np.uint32),
            *stretches[1:],
        )
        self._stack.boxes[: len(waiting)] = waiting
        self._stack.states[:, START] = -1
        self._notes = Notes(
            centre=np.empty(dimension, dtype=np.int64),
            trace=np.empty(_TRACE_LENGTH if on_trace else 0, dtype=np.int8),
            spreads=np.empty(dimension, dtype=np.int64),
            gram=np.empty((dimension, dimension)),
        )

    @property
    def waiting(self) -> Array:
        return self._stack.boxes[: self._size].copy()

    def run(self, budget: int) -> Stuck | None:
        """Go on until `work` reaches the budget. A stuck box must be closed or released first."""
        table, shift = self._boxes.table, self._boxes.shift
        while self._size and self.work < budget:
            ceiling = -(-self.ceiling >> shift)
            is_stuck, self._size, reached, work, traced = _search(
                table, self._stack, self._notes, self._size, ceiling, budget - self.work
            )
            self.work += work
            if self._on_trace:
                self._on_trace(self._notes.trace[:traced].tolist())
            if reached < ceiling:
                self.offer(self._notes.centre.tolist())
                if self.ceiling > reached << shift:
                    raise OracleError("a box's centre costs more than the kernel found")
            if is_stuck:
                return self._stuck()
        return None

    def offer(self, direction: list[int]) -> None:
        frame = self._boxes.frame
        witness = list(frame.basis @ np.array(direction, dtype=object))
        self.work += 50 * frame.exact.size
        if (cost := frame.rows.cost(witness)) < self.ceiling:
            self.witness, self.ceiling = witness, cost

    def close(self) -> None:
        """The stuck box holds no cost below the ceiling."""
        self._size -= 1

    def release(self, floor: int) -> None:
        """The stuck box holds no cost below the floor, and is to be split further."""
        top, (boxes, states, *_) = self._size - 1, self._stack
        boxes[top, FLOOR] = max(boxes[top, FLOOR], floor >> self._boxes.shift)
        boxes[top, TRIED] = states[top, COUNT]

    def _stuck(self) -> Stuck:
        low, high = self._stack.boxes[self._size - 1, ENDS:].reshape(2, -1).copy()
        rows = self._boxes.table.by_row
        # Twice the product at the centre, and twice how far it can be from that.
        middle = rows @ (low + high)
        radius = np.abs(rows) @ (high - low) + (len(low) << CUBE_BITS + 1)
        self.work += 500_000 + 5 * rows.size
        wrong = self._boxes.frame.rows.weights[middle + radius <= 0].sum()
        return Stuck(low, high, np.flatnonzero(np.abs(middle) < radius), int(wrong))
