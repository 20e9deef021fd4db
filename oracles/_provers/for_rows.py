"""Proofs for real-valued samples: boxes in few dimensions, and otherwise the tree of cores."""

from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import Found, Report
from halfspec.oracles._linear import by_boxes, cores
from halfspec.oracles._linear.boxes import Boxes, Descent
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress, Rows
from halfspec.oracles._provers import Goal
from halfspec.oracles._provers.for_examples import written_out

_MOST_DIMENSIONS = 7
_MOST_WORK = 3 * 10**9
"""The checker is some hundred times as slow as the compiled search."""
_MOST_NODES = 4 * 10**6
_FEW_MISTAKES = 30
"""Up to here, cores give the shorter proof."""


class _TooLong(Exception):
    pass


def prove(goal: Goal, report: Report) -> None:
    values = np.array([row for row, _ in goal.items], dtype=object)
    rows = Rows(values, np.array(goal.weights, dtype=object))
    frame = Frame.centred(rows).isotropic()
    provers = [_by_cores, _by_boxes] if frame.dimension <= _MOST_DIMENSIONS else [_by_cores]
    if goal.bound > _FEW_MISTAKES * min(goal.weights) or frame.dimension <= 5:
        provers.reverse()
    for prover in provers:
        if proof := prover(frame, goal.bound):
            report(Found(proof))
            return


def _by_cores(frame: Frame, bound: int) -> dict[str, Any] | None:
    search = cores.search(frame, Progress(frame.rows, ceiling=bound), lambda work: None)
    return written_out(search, bound)


def _by_boxes(frame: Frame, bound: int) -> dict[str, Any] | None:
    lemmas = _Lemmas(frame.rows)
    try:
        place = lemmas.place(np.arange(len(frame.rows)), bound, frame.dimension + 1)
    except _TooLong:
        return None
    return None if place is None else {"method": "boxes", "lemmas": lemmas.proved}


class _Lemmas:
    def __init__(self, rows: Rows) -> None:
        self.proved: list[dict[str, Any]] = []
        self._rows, self._work, self._nodes = rows, 0, 0
        self._places: dict[tuple[bytes, int], int | None] = {}

    def place(self, members: Array, bound: int, outer_dimension: int) -> int | None:
        """That of a lemma that these rows cost at least the bound, in fewer dimensions."""
        key = members.tobytes(), bound
        if key not in self._places:
            self._places[key] = None
            if lemma := self._prove(members, bound, outer_dimension):
                self._places[key] = len(self.proved)
                self.proved.append(lemma)
        return self._places[key]

    def _prove(self, members: Array, bound: int, outer_dimension: int) -> dict[str, Any] | None:
        rows = self._rows[members]
        if rows.weights.sum() < bound:
            return None
        frame, progress = Frame.centred(rows).isotropic(), Progress(rows, ceiling=bound)
        if frame.dimension >= outer_dimension:
            return None
        if len(rows) > by_boxes.MANY_ROWS:
            frame = by_boxes.start(frame, progress)
        nodes = None if progress.cost < bound else self._tree(frame, members, bound)
        if nodes is None:
            return None
        basis = frame.basis.T.tolist()
        return {"members": (members + 1).tolist(), "bound": bound, "basis": basis, "nodes": nodes}

    def _tree(self, frame: Frame, members: Array, bound: int) -> list[Any] | None:
        boxes, nodes = Boxes.of(frame), list[Any]()
        descent = Descent(boxes, boxes.faces, bound, nodes.extend)
        while len(descent.waiting):
            before = descent.work, len(nodes)
            stuck = descent.run(descent.work + 10**7)
            self._work += descent.work - before[0]
            self._nodes += len(nodes) - before[1]
            if self._work > _MOST_WORK or self._nodes > _MOST_NODES:
                raise _TooLong
            if descent.witness is not None:
                return None
            if stuck is None:
                continue
            needed = bound - stuck.wrong
            cited = (
                self.place(members[stuck.undecided], needed, frame.dimension) if needed > 0 else 0
            )
            if cited is not None:
                nodes.append([cited] if needed > 0 else 0)
                descent.close()
            elif stuck.can_be_split(frame):
                descent.release(0)
            else:
                return None
        return nodes
