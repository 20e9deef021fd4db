"""Proofs for real-valued samples: boxes, a tree of cores, a pool of cores, or parts with those."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import Found, Reporter
from halfspec.oracles._linear import by_boxes, cores, parts
from halfspec.oracles._linear.boxes import Boxes, StuckBox
from halfspec.oracles._linear.boxes_layout import CITED, IS_STUCK, TRIED
from halfspec.oracles._linear.descent import descend
from halfspec.oracles._linear.few_mistakes import FEW, FewMistakes
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.race import Over
from halfspec.oracles._linear.rows import Progress, Rows
from halfspec.oracles._provers import Goal
from halfspec.oracles._provers.for_examples import as_proof, written_out

_Json: TypeAlias = dict[str, Any]
_Attempts: TypeAlias = Iterator[tuple[int, list[_Json]]]
"""Each step's work, and the proved parts that it leaves."""

_MOST_DIMENSIONS = 11
_MOST_WORK_OF_BOXES = 10**9
"""The checker is some hundred times as slow as the compiled search."""
_MOST_NODES = 4 * 10**6
_MOST_WORK_OF_A_POOL = 3 * 10**10
_MOST_WORK_FOR_PARTS = 6 * 10**10
_CORES_ARE_SHORTER = 12
"""Than boxes, up to so many mistakes."""


def prove(goal: Goal, report: Reporter) -> None:
    values = np.array([row for row, _ in goal.items], dtype=object)
    rows = Rows(values, np.array(goal.weights, dtype=object))
    frame = Frame.centred(rows).isotropic()
    if goal.is_partial:
        _prove_as_much_as_possible(frame, goal.bound, report)
        return
    mistakes = goal.bound // min(goal.weights)
    if frame.dimension > _MOST_DIMENSIONS:
        provers = [_by_a_pool, _by_cores] if mistakes <= FEW else [_by_cores]
    elif frame.dimension > 5 and mistakes <= _CORES_ARE_SHORTER:
        provers = [_by_cores, _by_boxes]
    else:
        provers = [_by_boxes, _by_cores]
    for prover in provers:
        if proof := prover(frame, goal.bound):
            report(Found(proof))
            return


def _by_cores(frame: Frame, bound: int) -> _Json | None:
    search = cores.search(frame, Progress(frame.rows, ceiling=bound), lambda work: None)
    return written_out(search, bound)


def _by_boxes(frame: Frame, bound: int) -> _Json | None:
    return _Lemmas(frame.rows).proof(bound)


def _by_a_pool(frame: Frame, bound: int) -> _Json | None:
    progress = Progress(frame.rows, ceiling=bound)
    search, spent = FewMistakes(frame, progress), 0
    for work in search.prove(bound):
        spent += work
        if spent > _MOST_WORK_OF_A_POOL:
            return None
    return _pool(search) if progress.lower >= bound else None


def _pool(search: FewMistakes) -> _Json:
    listed = [[[j + 1 for j, _ in core], [t for _, t in core]] for core in search.cores]
    return {"method": "pool", "cores": listed}


def _prove_as_much_as_possible(frame: Frame, bound: int, report: Reporter) -> None:
    """Several kinds of proof take turns, and each that beats the others so far is reported."""
    spent = {_trees_of_parts(frame): 0, _trees_of_all(frame.rows): 0}
    is_narrow = frame.dimension <= _MOST_DIMENSIONS
    spent[_ladder_of_boxes(frame.rows, bound) if is_narrow else _pools(frame, bound)] = 0
    best = total_work = 0
    while spent and best < bound and total_work < _MOST_WORK_FOR_PARTS:
        attempts = min(spent, key=spent.__getitem__)
        work, proved = next(attempts, (None, []))
        if work is None:
            del spent[attempts]
            continue
        spent[attempts] += work
        total_work += work
        if (lower := sum(part["bound"] for part in proved)) > best:
            best = lower
            report(Found({"method": "parts", "parts": proved}))


def _part(members: Array, bound: int, proof: _Json) -> _Json:
    return {"members": (members + 1).tolist(), "bound": bound, "proof": proof}


def _trees_of_parts(frame: Frame) -> _Attempts:
    is_wrong = frame.may_be_wrong(descend(frame.floats, frame.rows.shares))
    for work, best in parts.rounds(frame.rows, frame.dimension, is_wrong, _stopped_tree, 1):
        yield work, [_part(each.members, each.outcome.lower, each.outcome.proof) for each in best]


def _trees_of_all(rows: Rows) -> _Attempts:
    budget = 3 * 10**8
    while True:
        outcome = _stopped_tree(rows, budget)
        yield outcome.work, [_part(np.arange(len(rows)), outcome.lower, outcome.proof)]
        if outcome.is_settled:
            return
        budget *= 3


def _stopped_tree(rows: Rows, budget: int) -> parts.Outcome:
    """The leaves that are still open hold true packings too, so the least of them is proved."""
    progress, spent = Progress(rows), 0

    def count(work: int) -> None:
        nonlocal spent
        spent += work
        if spent > budget:
            raise Over

    search = cores.search(Frame.centred(rows).isotropic(), progress, count)
    with suppress(Over):
        for _ in search.nodes():
            pass
    proof = as_proof(search.root, progress.lower)
    return parts.Outcome(progress.lower, progress.is_settled, spent + 10**6, proof)


def _pools(frame: Frame, bound: int) -> _Attempts:
    progress = Progress(frame.rows, ceiling=bound)
    search = FewMistakes(frame, progress)
    everything, shown = np.arange(len(frame.rows)), 0
    for work in chain(search.steps(), [0]):
        is_new, shown = progress.lower > shown, progress.lower
        yield work, [_part(everything, shown, _pool(search))] if is_new else []


def _ladder_of_boxes(rows: Rows, bound: int) -> _Attempts:
    """The rungs close in on the bound, until a proof is too long."""
    rung = 0
    while rung < bound:
        rung += 1 + max((bound - rung) // 4, bound // 20)
        rung, lemmas = min(rung, bound), _Lemmas(rows)
        proof = lemmas.proof(rung)
        if proof is None:
            return
        yield lemmas.work, [_part(np.arange(len(rows)), rung, proof)]


class _Lemmas:
    """A proof by boxes. A box that is stuck cites a lemma about the rows that it cannot decide."""

    def __init__(self, rows: Rows) -> None:
        self.work = 0
        self._rows, self._nodes = rows, 0
        self._proved: list[_Json] = []
        self._places: dict[bytes, int] = {}
        """That of the strongest lemma about each set of rows."""
        self._too_high: dict[bytes, int] = {}
        """For a set of rows, a bound that could not be proved."""

    def proof(self, bound: int) -> _Json | None:
        with suppress(Over):
            if self._prove(np.arange(len(self._rows)), bound):
                return {"method": "boxes", "lemmas": self._proved}
        return None

    def _prove(self, members: Array, bound: int) -> bool:
        boxes = Boxes(Frame.for_boxes(self._rows[members]))
        nodes = self._tree(boxes, members, bound)
        if nodes is None:
            return False
        self._places[members.tobytes()] = len(self._proved)
        basis, numbers = boxes.frame.basis.T.tolist(), (members + 1).tolist()
        self._proved.append({"members": numbers, "bound": bound, "basis": basis, "nodes": nodes})
        return True

    def _tree(self, boxes: Boxes, members: Array, bound: int) -> list[Any] | None:
        nodes: list[Any] = []
        waiting = boxes.root
        while len(waiting):
            step, trace = boxes.traced(waiting, bound, 10**7)
            nodes += _with_citations(trace, boxes.floor_names)
            self.work += step.work
            self._nodes += len(trace)
            if self.work > _MOST_WORK_OF_BOXES or self._nodes > _MOST_NODES:
                raise Over
            if step.point is not None and boxes.frame.rows.cost(step.point) < bound:
                return None
            waiting = step.nodes
            if len(waiting) and waiting[-1, IS_STUCK]:
                stuck = boxes.stuck(waiting[-1])
                if (leaf := self._leaf(boxes, stuck, members, bound)) is not None:
                    nodes.append(leaf)
                    waiting = waiting[:-1]
                elif stuck.can_be_split:
                    waiting[-1, TRIED], waiting[-1, IS_STUCK] = len(stuck.undecided), 0
                else:
                    return None
        return nodes

    def _leaf(self, boxes: Boxes, stuck: StuckBox, members: Array, bound: int) -> Any:
        """One that closes the box, or else None."""
        inner = stuck.undecided
        if stuck.wrong_outside(inner) >= bound:
            return 0
        if not (stuck.null_space.size or stuck.is_blurred):
            return None
        if len(inner) > by_boxes.MANY_ROWS:
            inner = stuck.flat()
        if not 0 < len(inner) < len(members):
            return None
        place = self._place(members[inner], bound - stuck.wrong_outside(inner))
        if place is None:
            return None
        boxes.add_floor(place, inner, self._proved[place]["bound"])
        return [place]

    def _place(self, members: Array, needed: int) -> int | None:
        """That of a lemma that these rows cost at least so much."""
        key = members.tobytes()
        if key in self._places and self._proved[self._places[key]]["bound"] >= needed:
            return self._places[key]
        if needed >= self._too_high.get(key, needed + 1):
            return None
        # The engine's bound is often higher than this box needs, and then closes many more.
        progress = Progress(self._rows[members])
        if len(members) > by_boxes.MANY_ROWS:
            steps = by_boxes.steps(Frame.for_boxes(progress.rows), progress, 1)
            while progress.lower < needed <= progress.cost:
                self.work += next(steps, 0) // 10
                if self.work > _MOST_WORK_OF_BOXES:
                    raise Over
        if needed <= progress.cost and self._prove(members, max(needed, progress.lower)):
            return self._places[key]
        self._too_high[key] = needed
        return None


def _with_citations(trace: list[int], places: list[Any]) -> list[Any]:
    """The kernel's trace as nodes, in which a leaf lists the places of the lemmas that it cites."""
    nodes: list[Any] = []
    cited: list[int] = []
    for entry in trace:
        if entry >= CITED:
            cited.append(places[entry - CITED])
        elif cited:
            nodes.append(cited)
            cited = []
        else:
            nodes.append(entry)
    return nodes
