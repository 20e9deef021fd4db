"""The engines that start from a heuristic: `boxes`, `cores`, and `auto`, which runs both.

Their work is counted and not timed, so the answer is the same on any machine and for any `jobs`.
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from math import inf

from halfspec.oracles._engine import Report, Using
from halfspec.oracles._linear import by_boxes
from halfspec.oracles._linear.descent import descend
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.problem import Problem
from halfspec.oracles._linear.rows import Progress, Rows

_BOXES_ALONE, _BOXES_FIRST, _BOXES_TOO = 4, 7, 11
"""In up to so many dimensions: the independent features, and the bias."""
_HEAD_START = 3 * 10**7
_MOST_WORK_TO_WHITEN = 5 * 10**7
_MANY_MISTAKES = 60
"""Past this many, the core search seldom finishes."""


def by_boxes_alone(problem: Problem, report: Report, jobs: int | None) -> None:
    progress = Progress(Rows.of(problem), report)
    frame = _start(problem, progress, must_whiten=True)
    if frame:
        for _ in by_boxes.waves(frame, progress, jobs):
            pass


def by_cores_alone(problem: Problem, report: Report) -> None:
    progress = Progress(Rows.of(problem), report)
    if frame := _start(problem, progress):
        _race(frame, progress, [])


def auto(problem: Problem, report: Report, jobs: int | None) -> None:
    progress = Progress(Rows.of(problem), report)
    frame = _start(problem, progress)
    if not frame:
        return
    if frame.dimension > _BOXES_TOO:
        report(Using("cores"))
        _race(frame, progress, [])
        return
    report(Using("boxes"))
    with closing(by_boxes.waves(frame, progress, jobs)) as waves:
        boxes = _Rival(waves, _share_of_boxes(frame, progress))
        if frame.dimension <= _BOXES_ALONE:
            # With few mistakes, boxes are slow only on rows that floats can barely tell apart.
            boxes.run_to(_HEAD_START if _mistakes(frame, progress) <= _MANY_MISTAKES else inf)
        elif frame.dimension <= _BOXES_FIRST:
            boxes.run_to(_HEAD_START * boxes.share)
        if not progress.is_settled and _race(frame, progress, [boxes]):
            report(Using("cores"))


def _start(problem: Problem, progress: Progress, must_whiten: bool = False) -> Frame | None:
    """A frame that is turned to a good witness, or None if that witness makes no mistake."""
    rows = progress.rows
    for guess in problem.guesses:
        progress.offer(guess)
    if progress.is_settled:
        return None
    frame = Frame.centred(rows)
    is_narrow = rows.width <= _BOXES_TOO or must_whiten
    if is_narrow or rows.width**2 * (len(rows) + 30 * rows.width) <= _MOST_WORK_TO_WHITEN:
        frame = by_boxes.start(frame.isotropic(), progress)
    else:
        progress.offer(frame.witness(descend(frame.floats, rows.shares)))
    return None if progress.is_settled else frame


def _mistakes(frame: Frame, progress: Progress) -> int:
    assert progress.witness is not None
    return int(frame.rows.is_wrong(progress.witness).sum())


def _share_of_boxes(frame: Frame, progress: Progress) -> float:
    """Boxes gain on cores with the number of mistakes, and lose with the dimension."""
    mistakes = _mistakes(frame, progress)
    if mistakes > _MANY_MISTAKES:
        return (mistakes / 20) ** 2 if frame.dimension <= _BOXES_FIRST + 1 else 1
    return 1 if frame.dimension <= _BOXES_FIRST + 1 else 1 / 4


@dataclass
class _Rival:
    """A search that gets `share` times the work of the core search."""

    steps: Iterator[int]
    share: float
    work: int = 0

    def run_to(self, work: float) -> None:
        while self.work < work and (step := next(self.steps, None)) is not None:
            self.work += step


class _Settled(Exception):
    pass


def _race(frame: Frame, progress: Progress, rivals: list[_Rival]) -> bool:
    """Run the core search, and the rivals between its steps. Return whether it finished first."""
    from halfspec.oracles._linear import cores, pruning

    if frame.dimension > _BOXES_FIRST:
        rivals = [_Rival(pruning.rounds(frame, progress), 1 / 3), *rivals]
    done = 0

    def catch_up(work: int) -> None:
        nonlocal done
        done += work
        for rival in rivals:
            rival.run_to(done * rival.share)
            if progress.is_settled:
                raise _Settled

    with suppress(_Settled):
        cores.settle(frame, progress, catch_up)
        return True
    return False
