"""Proofs that there are more than a few mistakes, in any number of dimensions.

The wrong rows meet every core. So take a core, try each of its members as wrong, and go on with a
core that the chosen rows miss. A pool of a thousand cores serves a million such steps, each of
which is a few operations on sets of bits, and only a step that finds none there needs a program.
"""

from bisect import bisect_left
from itertools import accumulate
from operator import or_

import numpy as np

from halfspec.oracles._erm.hitting import Core
from halfspec.oracles._linear.cores import RowGeometry
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress, Steps

FEW = 9
"""Each further mistake multiplies the work by up to the dimension."""
_CORES_TO_COMPARE = 30
_WORK_OF_A_CHOICE, _WORK_OF_A_LOOK = 3000, 350
_WORK_OF_A_STEP = 10**7


class FewMistakes:
    """Sets of rows, and sets of cores, are the bits of integers."""

    def __init__(self, frame: Frame, progress: Progress) -> None:
        self.cores: list[Core] = []
        self._progress, self._weights = progress, frame.rows.weights.tolist()
        self._geometry = RowGeometry(frame, progress, self._count)
        self._work = 0
        self._members: list[int] = []
        self._holding = [0] * len(self._weights)
        """For each row, the cores that it is in."""
        by_weight = sorted(range(len(self._weights)), key=self._weights.__getitem__)
        self._sorted_weights = sorted(self._weights)
        self._lightest = [0, *accumulate((1 << j for j in by_weight), or_)]

    def steps(self) -> Steps:
        """Raise the bound by one row of the usual weight at a time, up to FEW of them."""
        progress, usual = self._progress, self._sorted_weights[len(self._weights) // 2]
        while not progress.is_settled and progress.lower < FEW * usual:
            for work in self.prove(progress.lower + usual):
                yield work
                if progress.lower >= FEW * usual:
                    return

    def prove(self, rung: int) -> Steps:
        """Prove the rung, or else find the least cost below it."""
        progress = self._progress
        # Each case: the rows that are wrong, their weight, and the rows that may be wrong too.
        waiting: list[tuple[tuple[int, ...], int, int]] = [((), 0, self._lightest[-1])]
        while waiting and progress.lower < min(rung, progress.cost):
            wrong, weight, others = waiting.pop()
            room = min(rung, progress.cost) - weight
            if room <= 0:
                continue
            others &= self._lightest[bisect_left(self._sorted_weights, room)]
            cases = []
            for j in self._choices(wrong, others, room):
                others ^= 1 << j
                cases.append(((*wrong, j), weight + self._weights[j], others))
            waiting += reversed(cases)
            if self._work > _WORK_OF_A_STEP:
                work, self._work = self._work, 0
                yield work
        progress.prove(min(rung, progress.cost))

    def _choices(self, wrong: tuple[int, ...], others: int, room: int) -> list[int]:
        """Some of the other rows, of which a witness that has room must get one wrong too."""
        missed = (1 << len(self.cores)) - 1
        for j in wrong:
            missed &= ~self._holding[j]
        if not missed:
            if not self._add_core(wrong):
                return []
            missed = 1 << len(self.cores) - 1

        # With room for just one more row, that must be in every core that has been missed.
        rows_left = (room - 1) // self._sorted_weights[0]
        looks, most_looks = 0, _CORES_TO_COMPARE * rows_left**2
        choices = others
        while missed and choices and (rows_left <= 1 or looks < most_looks):
            newest = missed.bit_length() - 1
            missed ^= 1 << newest
            if rows_left <= 1:
                choices &= self._members[newest]
            elif (members := self._members[newest] & others).bit_count() < choices.bit_count():
                choices = members
            looks += 1
        self._count(_WORK_OF_A_CHOICE + _WORK_OF_A_LOOK * looks)
        return sorted(_bits(choices), key=lambda j: -self._holding[j].bit_count())

    def _add_core(self, wrong: tuple[int, ...]) -> bool:
        """One without these rows. If there is none, a witness for all the others is offered."""
        # A core is of most use later if it avoids the rows that are in many.
        costs = np.array([cores.bit_count() for cores in self._holding]) / (1 + len(self.cores))
        core = self._geometry.core_without(list(wrong), costs)
        if core is None:
            return False
        for j, _ in core:
            self._holding[j] |= 1 << len(self.cores)
        self._members.append(sum(1 << j for j, _ in core))
        self.cores.append(core)
        return True

    def _count(self, work: int) -> None:
        self._work += work


def _bits(number: int) -> list[int]:
    places = []
    while number:
        places.append(number.bit_length() - 1)
        number ^= 1 << places[-1]
    return places
