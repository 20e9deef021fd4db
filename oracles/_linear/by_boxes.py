"""The search over boxes from start to finish, with the core search for the boxes that are stuck."""

from collections.abc import Generator
from dataclasses import dataclass, field

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube.branching import Ladder
from halfspec.oracles._cube.split import Goal, Step, Waves
from halfspec.oracles._erm.separation import Core, separate_rows
from halfspec.oracles._linear.boxes import Boxes, Descent, Stuck
from halfspec.oracles._linear.descent import descend
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress, Rows

_FIRST_WAVE, _LONGEST_WAVE = 3 * 10**6, 2 * 10**9
_WAVE_FOR_A_LADDER = 3 * 10**7
_LADDER_SHARE = 12
_LONGEST_INNER_SEARCH = 10**9
_MOST_FLOORS = 10**5
MANY_ROWS = 30
"""More undecided rows than this go to a search over boxes in fewer dimensions."""


def start(frame: Frame, progress: Progress) -> Frame:
    """Offer a good witness, and turn the first axis to it."""
    direction = descend(frame.floats, frame.rows.shares)
    progress.offer(frame.witness(direction))
    return frame.turned_to(direction) if progress.cost else frame


def waves(frame: Frame, progress: Progress, jobs: int | None) -> Generator[int, None, None]:
    """Yield the work of each wave, until the problem is settled. The frame must be isotropic.

    A depth-first search proves nothing until it ends. So a share of the work goes to a ladder of
    easier searches, each of which shows that no witness costs less than its rung.
    """
    tree = _Tree(Boxes.of(frame))
    with Waves(Goal(tree, 0, frame.rows.cost), jobs) as runner:

        def advance(boxes: Array, ceiling: int, budget: int) -> tuple[Array, int]:
            witness, boxes, work = runner.run(boxes, min(ceiling, progress.cost), budget)[1]
            if witness is not None:
                progress.offer(witness)
            return boxes, work

        ladder = Ladder(tree.root, 0, progress.cost)
        boxes, budget = tree.root, _FIRST_WAVE
        while not progress.is_settled:
            boxes, work = advance(boxes, progress.cost, budget)
            if not len(boxes):
                progress.prove(progress.cost)
                return
            if len(frame.rows) <= MANY_ROWS:
                # So few rows last a whole wave only if floats can barely tell them apart.
                yield work + _settle_by_cores(progress)
                return
            allowance = work // _LADDER_SHARE if budget > _WAVE_FOR_A_LADDER else 0
            while allowance > 0 and not progress.is_settled:
                ladder.nodes, spent = advance(ladder.nodes, ladder.rung, allowance)
                allowance -= spent + 10**5
                if ladder.climb(spent, progress.cost):
                    progress.prove(ladder.proved)
            yield work
            budget = min(2 * budget, _LONGEST_WAVE)


@dataclass(frozen=True)
class _Tree:
    boxes: Boxes
    _floors: dict[tuple[bytes, int], int] = field(default_factory=dict)
    """The same rows are undecided all along the directions in which they vanish."""

    @property
    def root(self) -> Array:
        return self.boxes.faces

    @property
    def floor(self) -> int:
        return 0

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        descent = Descent(self.boxes, nodes, ceiling)
        while stuck := descent.run(budget):
            self._resolve(stuck, descent)
        return Step(descent.witness, descent.waiting, descent.work)

    def _resolve(self, stuck: Stuck, descent: Descent) -> None:
        """The undecided rows cost at least as much inside the box as they do anywhere."""
        frame, needed = self.boxes.frame, descent.ceiling - stuck.wrong
        floor = self._floor(stuck.undecided, needed) if needed > 0 else 0
        if floor >= needed:
            descent.close()
        elif stuck.can_be_split(frame):
            descent.release(stuck.wrong + floor)
        else:
            progress = Progress(stuck.with_walls(frame, needed), ceiling=needed)
            descent.work += _settle_by_cores(progress)
            if progress.witness is not None:
                descent.offer(progress.witness)
            descent.close()

    def _floor(self, members: Array, ceiling: int) -> int:
        key = members.tobytes(), ceiling
        floor = self._floors.get(key)
        if floor is None:
            if len(self._floors) > _MOST_FLOORS:
                self._floors.clear()
            frame = self.boxes.frame
            floor = self._floors[key] = _least_cost(frame.rows[members], ceiling, frame.dimension)
        return floor


def _least_cost(rows: Rows, ceiling: int, outer_dimension: int) -> int:
    """Capped at the ceiling. It is 0 where finding out would take long."""
    if not len(rows):
        return 0
    if ceiling <= min(rows.weights) and len(rows) <= MANY_ROWS:
        return ceiling if isinstance(separate_rows(rows.values), Core) else 0
    progress = Progress(rows, ceiling=ceiling)
    if len(rows) <= MANY_ROWS:
        _settle_by_cores(progress)
        return progress.cost
    frame = Frame.centred(rows).isotropic()
    if frame.dimension == outer_dimension:
        return 0
    tree = _Tree(Boxes.of(start(frame, progress)))
    witness, left, _ = tree.explore(tree.root, progress.cost, _LONGEST_INNER_SEARCH)
    if witness is not None:
        progress.offer(witness)
    return 0 if len(left) else progress.cost


def _settle_by_cores(progress: Progress) -> int:
    """Return the work."""
    from halfspec.oracles._linear import cores

    work: list[int] = []
    cores.settle(Frame.centred(progress.rows).isotropic(), progress, work.append)
    return sum(work)
