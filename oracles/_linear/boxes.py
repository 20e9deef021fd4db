"""Boxes of directions, and the depth-first search below some of them.

The faces of a cube hold a multiple of every direction. In a box on a face, the rows that are wrong
throughout give a lower bound. Where many rows vanish together, no box decides them, and the kernel
hands the box over to be closed by an argument about those rows alone.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._compiled.vectors import vectors
from halfspec.oracles._cube.split import Step
from halfspec.oracles._errors import OracleError
from halfspec.oracles._linear.boxes_layout import (
    CUBE_BITS,
    ENDS,
    IS_STUCK,
    LANES,
    NARROWEST,
    PUSHED,
    ROW_BITS,
    SHEET,
    STALLS,
    Floors,
    Notes,
    RoundedRows,
    Stack,
)
from halfspec.oracles._linear.frame import Frame, null_space
from halfspec.oracles._linear.problem import Witness
from halfspec.oracles._linear.rows import Rows

_search = Kernel("halfspec.oracles._linear.boxes_kernel", "search")
_WEIGHT_BITS = 61
_BLUR = 1e-6
_TRACE_LENGTH = 2**16
_MOST_FLOORS, _MOST_FLOORS_TIMES_ROWS = 256, 4 * 10**6
_LEVELS_FOR_AN_AXIS = 3
"""A sheet serves for so many halvings of each axis, on average."""


class Boxes:
    """A `SearchTree`. It can be told of floors: sets of rows that cost at least some weight."""

    floor = 0

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        sizes = np.abs(frame.exact)
        scaled = ((sizes << ROW_BITS) // sizes.sum(axis=1, keepdims=True)).astype(np.int32)
        entries = np.ascontiguousarray(np.where(frame.exact < 0, -scaled, scaled))
        self.shift = max(0, int(frame.rows.weights.sum()).bit_length() - _WEIGHT_BITS)
        """The kernel's weights are the rows', less this many bits."""
        weights = (frame.rows.weights >> self.shift).astype(np.int64)
        self.rounded = RoundedRows(entries, weights, int(self.shift > 0))
        self.floors = Floors(
            np.zeros(0, np.int64), np.zeros((len(weights), 0), bool), np.zeros((0, 0), bool)
        )
        self.floor_names: list[Hashable] = []

    @property
    def root(self) -> Array:
        """The faces of the cube. The last is searched first."""
        dimension, reach = self.frame.dimension, 2**CUBE_BITS
        cube = [0, len(self.frame.rows) + 1, 0, *[-reach] * dimension, *[reach] * dimension]
        faces = np.array([cube] * (2 * dimension), dtype=np.int64)
        for axis in range(dimension):
            faces[2 * axis, ENDS + axis] = reach
            faces[2 * axis + 1, ENDS + dimension + axis] = -reach
        return faces[::-1].copy()

    def add_floor(self, name: Hashable, members: Array, weight: int) -> None:
        """It replaces one of the same name or, if there are too many, a small and old one."""
        weights, holds, overlap = self.floors
        kept = np.array([other != name for other in self.floor_names], dtype=bool)
        if kept.sum() > min(_MOST_FLOORS, _MOST_FLOORS_TIMES_ROWS // len(holds)):
            kept[holds[:, : 1 + len(kept) // 2].sum(axis=0).argmin()] = False
        holds = np.pad(holds[:, kept], ((0, 0), (0, 1)))
        holds[members, -1] = True
        overlap = np.pad(overlap[kept][:, kept], (0, 1))
        overlap[-1] = overlap[:, -1] = holds[members].any(axis=0)
        weights = np.append(weights[kept], weight >> self.shift)
        self.floors = Floors(weights, *map(np.ascontiguousarray, (holds, overlap)))
        self.floor_names = [*(self.floor_names[k] for k in np.flatnonzero(kept)), name]

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        """Depth first, until the budget is spent or the last box is stuck."""
        return self.traced(nodes, ceiling, budget, most_entries=0)[0]

    def traced(
        self, nodes: Array, ceiling: int, budget: int, most_entries: int = _TRACE_LENGTH
    ) -> tuple[Step, list[int]]:
        """As `explore`, with the trace that `Notes` describes."""
        if nodes[-1, IS_STUCK]:
            return Step(None, nodes, 0), []
        stack, notes = self._stack(nodes), self._notes(most_entries)
        coarse_ceiling = -(-ceiling >> self.shift)  # It is rounded up.
        size, reached, work, traced = _search(
            self.rounded, self.floors, stack, notes, len(nodes), coarse_ceiling, budget
        )
        witness = None
        if reached < coarse_ceiling:
            witness = list(self.frame.basis @ notes.centre.astype(object))
            work += 100 * self.frame.exact.size
            if self.frame.rows.cost(witness) > reached << self.shift:
                raise OracleError("a box's centre costs more than the kernel found")
        return Step(witness, stack.boxes[:size].copy(), work), notes.trace[:traced].tolist()

    def _stack(self, nodes: Array) -> Stack:
        height, dimension = self.rounded.entries.shape
        deepest = len(nodes) + dimension * CUBE_BITS
        levels = _LEVELS_FOR_AN_AXIS * dimension
        # Narrow lanes are twice as quick.
        lane = np.int32 if self.rounded.weights.sum() < 2**31 else np.int64
        sheet_of_all = (dimension + 3 + levels) * (1 + height // LANES)
        room = vectors(3 * sheet_of_all + min(10 * sheet_of_all, 10**4), lane, LANES)
        stack = Stack(
            boxes=np.empty((deepest, nodes.shape[1]), dtype=np.int64),
            states=np.empty((deepest, PUSHED + 1), dtype=np.int64),
            sheets=np.empty((deepest, STALLS + 1), dtype=np.int64),
            plans=np.empty((deepest, levels, 2), dtype=np.int64),
            unpaid=np.empty((deepest, len(self.floor_names)), dtype=np.int64),
            vectors=room,
            cells=room.view(lane),
        )
        stack.boxes[: len(nodes)] = nodes
        stack.states[:, SHEET] = -1
        return stack

    def _notes(self, trace_length: int) -> Notes:
        height, dimension = self.rounded.entries.shape
        return Notes(
            centre=np.empty(dimension, dtype=np.int64),
            trace=np.empty(trace_length, dtype=np.int32),
            kept=np.empty(height, dtype=np.int64),
            gains=np.empty(len(self.floor_names), dtype=np.int64),
            shifts=np.empty(dimension, dtype=np.int64),
            spreads=np.empty(dimension),
            gram=np.empty((dimension, dimension)),
        )

    def stuck(self, box: Array) -> "StuckBox":
        low, high = box[ENDS:].reshape(2, -1).copy()
        entries = self.rounded.entries
        # Twice the product at the centre, and twice how far it can be from that.
        middle = entries @ (low + high)
        radius = np.abs(entries) @ (high - low) + (len(low) << CUBE_BITS + 1)
        sides = np.where(np.abs(middle) < radius, 0, np.sign(middle))
        return StuckBox(self.frame, low, high, sides)


@dataclass(frozen=True)
class StuckBox:
    """A box that the kernel could not close."""

    frame: Frame
    low: Array
    high: Array
    sides: Array
    """For each row: 1 if it is right throughout, −1 if it is wrong throughout, and otherwise 0."""

    @cached_property
    def undecided(self) -> Array:
        return np.flatnonzero(self.sides == 0)

    def wrong_outside(self, members: Array) -> int:
        """The weight of the other rows that are wrong throughout."""
        is_counted = self.sides < 0
        is_counted[members] = False
        return int(self.frame.rows.weights[is_counted].sum())

    @cached_property
    def null_space(self) -> Array:
        """A matrix, whose columns span the directions in which every undecided row vanishes."""
        return null_space(self.frame.exact[self.undecided])

    @cached_property
    def _nearly_null_space(self) -> Array:
        """Likewise, for the directions in which they vanish as far as the kernel can tell."""
        floats = self.frame.floats[self.undecided]
        squares, axes = np.linalg.eigh(floats.T @ floats)
        return axes[:, squares <= _BLUR**2 * squares[-1]]

    @cached_property
    def is_blurred(self) -> bool:
        """Whether only their last digits can tell how many of the undecided rows can be right."""
        if self.nudged_centre is not None:
            return False
        return bool(self._nearly_null_space.shape[1] > self.null_space.shape[1])

    @cached_property
    def nudged_centre(self) -> Witness | None:
        """Near the centre, with every undecided row right, if floats plainly see a way there."""
        floats, centre = self.frame.floats[self.undecided], (self.low + self.high) / 2
        nudge = np.linalg.lstsq(floats, np.ones(len(floats)), rcond=1e-3)[0]
        rises = floats @ nudge
        if rises.min(initial=1) < 0.1:
            return None
        distance = (-(floats @ centre) / rises).max(initial=0)
        return self.frame.witness(centre + (distance + 1) * nudge)

    @property
    def can_be_split(self) -> bool:
        """Whether more splits can decide more rows."""
        is_wide = (self.high - self.low).max() > NARROWEST
        return bool(len(self.undecided) and is_wide and not self.is_blurred)

    def flat(self) -> Array:
        """The positions of all the rows that vanish wherever the undecided ones do, or nearly."""
        if self.is_blurred:
            sizes = np.linalg.norm(self.frame.floats @ self._nearly_null_space, axis=1)
            return np.flatnonzero((sizes <= 10 * _BLUR) | (self.sides == 0))
        return np.flatnonzero((self.frame.exact @ self.null_space == 0).all(axis=1))

    def witness_from(self, inner: Witness) -> Witness:
        """One that labels the flat as `inner` does, and the other rows as near the box's centre."""
        from flint import fmpz_mat

        spanning = fmpz_mat(self.null_space.tolist())
        centre = fmpz_mat((self.low + self.high)[:, None].tolist())
        across = spanning.transpose()
        solution: Any = (across * spanning).solve(across * centre)
        nearest, _ = solution.numer_denom()
        direction = np.array([int(t) for t in (spanning * nearest).entries()], dtype=object)
        nudge = np.array(inner, dtype=object)
        scale = 1 + np.abs(self.frame.rows.values @ nudge).max()
        return list(scale * (self.frame.basis @ direction) + nudge)

    def with_walls(self, wall_weight: int) -> Rows:
        """The undecided rows in the frame's coordinates, and then the box's walls."""
        walls, frame = self._walls(), self.frame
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
