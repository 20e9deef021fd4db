"""The search over boxes from start to finish: a ladder of bounds, and the boxes that are stuck."""

from collections.abc import Generator
from dataclasses import dataclass, field
from fractions import Fraction
from math import log

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube.split import Objective, Waves
from halfspec.oracles._erm.separation import Separator, separate_rows
from halfspec.oracles._linear.boxes import Boxes, StuckBox
from halfspec.oracles._linear.boxes_layout import FLOOR, IS_STUCK, TRIED
from halfspec.oracles._linear.descent import descend
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress, Rows, Steps

MANY_ROWS = 30
"""Up to so many rows go to the core search."""
_FIRST_WAVE, _LONGEST_WAVE = 3 * 10**6, 2 * 10**9
_WORK_BEFORE_THE_LADDER = 3 * 10**7
_GROWTH = 3
"""Each rung should take this many times the work of the last."""
_EXTRA_FOR_A_FLAT = 8
"""A flat's search goes on past the bound that one box needs, for this many times as long."""


def offer_descent(frame: Frame, progress: Progress) -> None:
    progress.offer(frame.witness(descend(frame.floats, frame.rows.shares)))


def steps(frame: Frame, progress: Progress, jobs: int | None) -> Steps:
    """Go on until the problem is settled. The frame must be isotropic."""
    return _BoxSearch(Boxes(frame), progress, jobs, np.arange(len(frame.rows))).steps()


@dataclass
class _Inner:
    """The search of a smaller problem, which is taken up again whenever a box needs more of it."""

    progress: Progress
    steps: Steps = field(default_factory=lambda: iter(()))
    work: int = 0

    def step(self) -> int:
        work = next(self.steps, 0)
        self.work += work
        return work


@dataclass
class _BoxSearch:
    boxes: Boxes
    progress: Progress
    jobs: int | None
    numbers: Array
    """Those of the rows, in the problem that the flats belong to."""
    flats: dict[bytes, _Inner] = field(default_factory=dict)
    """By their rows' numbers. The searches of flats share them, since flats lie in flats."""
    cells: dict[bytes, _Inner] = field(default_factory=dict)
    """By the sides of their walls."""
    walls: frozenset[int] = frozenset()
    """If this is a cell, their positions. A cell in it must have more, so that the nesting ends."""
    own_work: int = 0
    """Without that of inner searches."""

    def steps(self) -> Steps:
        """A depth-first search proves nothing until it ends. So a problem that is not settled soon
        gets a ladder of easier searches, each of which shows that nothing costs less than its rung.
        """
        progress = self.progress
        last_rung = self._prove(progress.cost)
        spent = 0
        for work in last_rung:
            yield work
            spent += work
            if spent > _WORK_BEFORE_THE_LADDER:
                break
        if not progress.is_settled and len(self.numbers) <= MANY_ROWS:
            # So few rows last this long only if floats can barely tell them apart.
            yield from _by_cores(progress)

        rung, stride, previous_work = 0, 1 / 3, 0
        while not progress.is_settled:
            rung = max(rung + int((progress.cost - rung) * Fraction(stride)), progress.lower + 1)
            self.own_work = 0
            yield from last_rung if rung >= progress.cost else self._prove(rung)
            if previous_work > 2 * _FIRST_WAVE:
                growth = min(max(self.own_work / previous_work, _GROWTH**0.5), _GROWTH**2)
                stride = min(1, stride * log(_GROWTH) / log(growth))
            previous_work = self.own_work

    def _prove(self, rung: int) -> Steps:
        """Close every box, and so prove the rung, or else find the least cost below it."""
        boxes, progress = self.boxes, self.progress
        waves = Waves(Objective(boxes, 0, boxes.frame.rows.cost), self.jobs)
        waiting, budget = boxes.root, _FIRST_WAVE
        while progress.lower < min(rung, progress.cost):
            _, (witness, waiting, work) = waves.run(waiting, min(rung, progress.cost), budget)
            if witness is not None:
                progress.offer(witness)
            self.own_work += work
            is_open = np.ones(len(waiting), dtype=bool)
            stuck = np.flatnonzero(waiting[:, IS_STUCK])
            for place in stuck:
                is_closed = yield from self._resolve(waiting[place], rung)
                is_open[place] = not is_closed
            waiting = waiting[is_open]
            if self.cells and len(stuck):
                waiting = waiting[[not self._is_in_a_closed_cell(box, rung) for box in waiting]]
                work += len(waiting) * (30_000 + 5 * boxes.frame.exact.size)
            if not len(waiting):
                progress.prove(min(rung, progress.cost))
            yield work
            # A task ends at a box that is stuck, so waves stay short while those keep coming.
            budget = budget // 2 if len(stuck) else budget * 2
            budget = min(max(budget, _FIRST_WAVE), _LONGEST_WAVE)

    def _resolve(self, box: Array, rung: int) -> Generator[int, None, bool]:
        """Return whether the stuck box is closed. If it is not, it is released to be split."""
        stuck = self.boxes.stuck(box)
        yield 300_000 + 20 * stuck.frame.exact.size
        members = stuck.undecided
        if stuck.nudged_centre is not None:
            self.progress.offer(stuck.nudged_centre)
        if self._needed(stuck, members, rung) <= 0:
            return True
        floor = 0
        if len(members) <= MANY_ROWS:
            floor = yield from self._small_floor(stuck, rung)
        elif stuck.is_blurred or stuck.null_space.size:
            members = stuck.flat()
            if len(members) < len(self.numbers):
                floor = yield from self._flat_floor(stuck, members, rung)

        if floor:
            self.boxes.add_floor(members.tobytes(), members, floor)
        if floor >= self._needed(stuck, members, rung):
            return True
        if stuck.can_be_split:
            least = stuck.wrong_outside(members) + floor
            box[FLOOR] = max(box[FLOOR], least >> self.boxes.shift)
            box[TRIED], box[IS_STUCK] = len(stuck.undecided), 0
            return False
        has_new_walls = len(self.walls.union(members.tolist())) < len(self.numbers)
        if len(members) > MANY_ROWS and stuck.is_blurred and has_new_walls:
            yield from self._search_cell(stuck, members, rung)
            return True
        needed = self._needed(stuck, stuck.undecided, rung)
        if needed > 0:
            inside = Progress(stuck.with_walls(needed), ceiling=needed)
            yield from _by_cores(inside)
            if inside.witness is not None:
                self.progress.offer(list(stuck.frame.basis @ np.array(inside.witness, object)))
        return True

    def _is_in_a_closed_cell(self, box: Array, rung: int) -> bool:
        stuck = self.boxes.stuck(box)
        for key, cell in self.cells.items():
            sides = np.frombuffer(key, stuck.sides.dtype)
            is_inside = ((sides == 0) | (sides == stuck.sides)).all()
            if is_inside and cell.progress.lower >= self._needed(stuck, sides == 0, rung):
                return True
        return False

    def _needed(self, stuck: StuckBox, members: Array, rung: int) -> int:
        """What these rows must cost, for the box to be closed."""
        return min(rung, self.progress.cost) - stuck.wrong_outside(members)

    def _small_floor(self, stuck: StuckBox, rung: int) -> Generator[int, None, int]:
        members, rows = stuck.undecided, self.progress.rows[stuck.undecided]
        if not len(members):
            return 0
        flat = self.flats.setdefault(self.numbers[members].tobytes(), _Inner(Progress(rows)))
        ceiling = min(self._needed(stuck, members, rung), flat.progress.cost)
        if flat.progress.lower < ceiling:
            yield from _settle_up_to(flat.progress, ceiling)
        self._try_witness(flat.progress, stuck, members, rung)
        return flat.progress.lower

    def _flat_floor(self, stuck: StuckBox, members: Array, rung: int) -> Generator[int, None, int]:
        """The flat's rows lie in fewer dimensions, where they get a search of their own."""
        numbers = self.numbers[members]
        if numbers.tobytes() not in self.flats:
            progress = Progress(self.progress.rows[members])
            boxes = Boxes(Frame.for_boxes(progress.rows))
            offer_descent(boxes.frame, progress)
            search = _BoxSearch(boxes, progress, self.jobs, numbers, self.flats)
            self.flats[numbers.tobytes()] = _Inner(progress, search.steps())
            yield boxes.frame.work_to_make
        flat = self.flats[numbers.tobytes()]
        self._try_witness(flat.progress, stuck, members, rung)
        enough = 0
        while not flat.progress.is_settled:
            is_short = flat.progress.lower < self._needed(stuck, members, rung)
            if not is_short and flat.work >= enough:
                break
            yield flat.step()
            self._try_witness(flat.progress, stuck, members, rung)
            if is_short:
                enough = _EXTRA_FOR_A_FLAT * flat.work
        return flat.progress.lower

    def _try_witness(self, flat: Progress, stuck: StuckBox, members: Array, rung: int) -> None:
        """A flat's witness, nudging a direction in which the flat vanishes, may be the best yet."""
        is_cheap = flat.cost < self._needed(stuck, members, rung)
        if is_cheap and flat.witness is not None and stuck.null_space.size:
            self.progress.offer(stuck.witness_from(flat.witness))

    def _search_cell(self, stuck: StuckBox, members: Array, rung: int) -> Steps:
        """Close the box, by searching all the directions that put the other rows on the same sides.

        Those rows become walls, which cost too much to cross. The members are blurred here, so the
        cell gets a frame that is made for them.
        """
        sides = stuck.sides.copy()
        sides[members] = 0
        if sides.tobytes() not in self.cells:
            rows, too_much = self.progress.rows, self.progress.cost
            values = np.where(sides[:, None] < 0, -rows.values, rows.values)
            weights = rows.weights.copy()
            weights[sides != 0] = too_much
            progress = Progress(Rows(values, weights), ceiling=too_much)
            boxes = Boxes(Frame.focused(progress.rows, members))
            offer_descent(boxes.frame, progress)
            walls = self.walls.union(np.flatnonzero(sides).tolist())
            search = _BoxSearch(boxes, progress, self.jobs, np.arange(len(rows)), walls=walls)
            self.cells[sides.tobytes()] = _Inner(progress, search.steps())
            yield boxes.frame.work_to_make
        cell = self.cells[sides.tobytes()]
        while cell.progress.lower < (needed := self._needed(stuck, members, rung)):
            if cell.progress.witness is not None and cell.progress.cost < needed:
                self.progress.offer(cell.progress.witness)
            else:
                yield cell.step()


def _settle_up_to(progress: Progress, ceiling: int) -> Steps:
    """Prove the ceiling, or find the least cost below it."""
    rows = progress.rows
    if ceiling <= min(rows.weights):
        outcome = separate_rows(rows.values)
        if isinstance(outcome, Separator):
            progress.offer([*outcome.weights, outcome.bias])
        else:
            progress.prove(min(rows.weights))
        yield 500_000
        return
    capped = Progress(rows, ceiling=ceiling)
    yield from _by_cores(capped)
    if capped.witness is not None:
        progress.offer(capped.witness)
    progress.prove(capped.cost)


def _by_cores(progress: Progress) -> Steps:
    from halfspec.oracles._linear import cores

    work: list[int] = []
    frame = Frame.centred(progress.rows).isotropic()
    for _ in cores.search(frame, progress, work.append).nodes():
        yield sum(work)
        work.clear()
    yield frame.work_to_make
