"""The engines that start from a heuristic: `boxes`, `cores`, and `auto`, which runs every search.

Their work is counted and not timed, so the answer is the same on any machine and for any `jobs`.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import inf

from halfspec.oracles._engine import Reporter, Using
from halfspec.oracles._linear import by_boxes, parts
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.problem import Problem
from halfspec.oracles._linear.race import Over, Race, Rival
from halfspec.oracles._linear.rows import Progress, Rows, Steps

_SHARES_OF_BOXES = {4: 100, 8: 16, 9: 8, 10: 2, 11: 1, 14: 1 / 3}
"""In up to so many dimensions, which are the independent features and the bias. Cores get 1."""
_BOXES_FIRST = 10
"""In up to so many, the core search waits for them."""
_PRUNING_FROM = 10
_MANY_MISTAKES = 60
"""Past this many, the core search seldom finishes."""
_REACH_OF_PARTS = Fraction(3, 4)
"""Parts seldom show more of the cost than this, so they stop there."""
_HEAD_START = 2 * 10**8
"""A problem that takes less work than this loads no search but the first."""
_MOST_WORK_TO_WHITEN = 5 * 10**7
_MOST_FEATURES_TO_ANNEAL = 200
_MOST_ROWS_AS_BITS = 20_000


def by_boxes_alone(problem: Problem, report: Reporter, jobs: int | None) -> None:
    progress = _from_guesses(problem, report)
    if not progress.is_settled:
        frame = Frame.for_boxes(progress.rows)
        by_boxes.offer_descent(frame, progress)
        rivals = [Rival("boxes", by_boxes.steps(frame, progress, jobs), 8)]
        rivals.append(Rival("annealing", _annealing(progress), 1, _HEAD_START / 8, finds_only=True))
        Race(progress, rivals).head_start(inf)


def by_cores_alone(problem: Problem, report: Reporter) -> None:
    progress = _from_guesses(problem, report)
    if not progress.is_settled:
        frame = _frame_for_cores(progress.rows)
        by_boxes.offer_descent(frame, progress)
        rivals = _finders(lambda: frame, frame.dimension, progress, 1, _HEAD_START)
        rivals.append(Rival("cores", _few_mistakes(lambda: frame, progress), 1, _HEAD_START))
        _host(lambda: frame, progress, Race(progress, rivals))


def auto(problem: Problem, report: Reporter, jobs: int | None) -> None:
    progress = _from_guesses(problem, report)
    if not progress.is_settled:
        race = _run_all(progress, report, jobs)
        if race.leader in ("boxes", "cores"):
            report(Using(race.leader))


def _from_guesses(problem: Problem, report: Reporter) -> Progress:
    progress = Progress(Rows.of(problem), report)
    for guess in problem.guesses:
        progress.offer(guess)
    return progress


def _run_all(progress: Progress, report: Reporter, jobs: int | None, budget: float = inf) -> Race:
    """With a budget, the rows are a part of a sample, and only their lower bound is wanted."""
    rows = progress.rows
    for_cores = cache(lambda: _frame_for_cores(rows))
    frame = Frame.for_boxes(rows) if rows.width <= max(_SHARES_OF_BOXES) else for_cores()
    by_boxes.offer_descent(frame, progress)
    dimension = frame.dimension
    report(Using("boxes" if dimension <= _BOXES_FIRST else "cores"))

    assert progress.witness is not None
    share = next((share for most, share in _SHARES_OF_BOXES.items() if dimension <= most), 0)
    has_many_mistakes = rows.is_wrong(progress.witness).sum() > _MANY_MISTAKES
    if has_many_mistakes:
        share *= 3
    head_start = (_HEAD_START + 2 * frame.work_to_make) / max(share, 1)
    rivals = []
    if share:
        first_turn = 0 if dimension <= _BOXES_FIRST else head_start
        rivals.append(Rival("boxes", by_boxes.steps(frame, progress, jobs), share, first_turn))
    if dimension > _BOXES_FIRST:
        rivals.append(Rival("cores", _few_mistakes(for_cores, progress), 2, head_start))
    if budget == inf:
        rivals += _finders(for_cores, dimension, progress, max(1, share), head_start / 4)
        of_parts = max(share / 2, 2 if has_many_mistakes else 1 / 3)
        rivals.append(Rival("parts", _parts(progress, dimension, jobs), of_parts, 2 * head_start))
    race = Race(progress, rivals, budget)
    if dimension <= _BOXES_FIRST:
        race.head_start(head_start)
    _host(for_cores, progress, race)
    return race


def _frame_for_cores(rows: Rows) -> Frame:
    work_to_whiten = rows.width**2 * (len(rows) + 30 * rows.width)
    is_narrow = rows.width <= max(_SHARES_OF_BOXES)
    frame = Frame.centred(rows)
    return frame.isotropic() if is_narrow or work_to_whiten <= _MOST_WORK_TO_WHITEN else frame


def _host(frame: Callable[[], Frame], progress: Progress, race: Race) -> None:
    if not race.is_over:
        from halfspec.oracles._linear import cores

        with suppress(Over):
            cores.settle(frame(), progress, race.after_cores)
            race.after_cores(0)


def _finders(
    frame: Callable[[], Frame], dimension: int, progress: Progress, share: float, first_turn: float
) -> list[Rival]:
    """Annealing finds the better witnesses in few dimensions, and pruning in many."""
    finders = []
    if progress.rows.width <= _MOST_FEATURES_TO_ANNEAL:
        finders.append(Rival("annealing", _annealing(progress), share, first_turn, finds_only=True))
    if dimension >= _PRUNING_FROM:
        finders.append(Rival("pruning", _pruning(frame, progress), 1, finds_only=True))
    return finders


# These import their searches only when their first turn comes.


def _annealing(progress: Progress) -> Steps:
    from halfspec.oracles._linear import annealing

    yield from annealing.rounds(progress)


def _pruning(frame: Callable[[], Frame], progress: Progress) -> Steps:
    from halfspec.oracles._linear import pruning

    yield from pruning.rounds(frame(), progress)


def _few_mistakes(frame: Callable[[], Frame], progress: Progress) -> Steps:
    from halfspec.oracles._linear.few_mistakes import FewMistakes

    if len(progress.rows) <= _MOST_ROWS_AS_BITS:
        yield from FewMistakes(frame(), progress).steps()


def _parts(progress: Progress, dimension: int, jobs: int | None) -> Steps:
    assert progress.witness is not None
    is_wrong = progress.rows.is_wrong(progress.witness)
    rounds = parts.rounds(progress.rows, dimension, is_wrong, _search_part, jobs)
    while progress.lower < _REACH_OF_PARTS * progress.cost and (step := next(rounds, None)):
        work, best = step
        progress.prove(sum(stretch.outcome.lower for stretch in best))
        yield work


def _search_part(rows: Rows, budget: int) -> parts.Outcome:
    progress = Progress(rows)
    work = _run_all(progress, lambda event: None, 1, budget).work
    return parts.Outcome(progress.lower, progress.is_settled, work + 10**4 * len(rows))
