"""One game against an online learner, inside its worker."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from halfspec._adapters.batch import CubeBatch, seed_globals
from halfspec._adapters.online import OnlineAdapter
from halfspec._audit.cube.points import Points
from halfspec._audit.guarantee import Guarantee
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import labels_of
from halfspec.spec.concepts import Concept

_MOST_N_TO_LIST = 8
_CANDIDATES, _SEARCHES = 256, 4
_LULL, _LULLS = 3, (10, 40, 150)
"""The most right examples between two mistakes, and how many follow once none can be found."""


@dataclass
class Transcript:
    rows: list[Array] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    answers: list[int | None] = field(default_factory=list)
    mistakes: int = 0
    faults: list[Fault] = field(default_factory=list)
    is_finished: bool = False


@dataclass(frozen=True)
class Style:
    """An adversary: where it looks, and which of the learner's errors it likes best."""

    name: str
    points: Callable[[Points, int], Array]
    score: Callable[[Array, Array, Transcript], Array]
    """Of the rows and their labels."""
    is_patient: bool = False
    """Whether it also shows examples that the learner gets right."""


def _any(rows: Array, y: Array, past: Transcript) -> Array:
    return np.zeros(len(y))


def _alternating(rows: Array, y: Array, past: Transcript) -> Array:
    return np.asarray(y != past.labels[-1])


def _nearest(rows: Array, y: Array, past: Transcript) -> Array:
    """To the first example of the same label, since a small change teaches little."""
    firsts = {b: past.rows[past.labels.index(b) if b in past.labels else 0] for b in (1, -1)}
    shared = {b: (rows == first).sum(axis=1) for b, first in firsts.items()}
    return np.asarray(np.where(y == 1, shared[1], shared[-1]))


def _undoing(rows: Array, y: Array, past: Transcript) -> Array:
    """An additive learner's last updates are most nearly cancelled by these."""
    recent = np.array(past.labels[-50:]) @ np.array(past.rows[-50:], dtype=int)
    return np.asarray(-y * (rows @ recent))


STYLES: tuple[Style, ...] = (
    Style("the nearest error", Points.sparse, _nearest),
    Style("errors at the boundary", Points.dense, _any),
    Style("errors that undo the last ones", Points.mixed, _undoing),
    Style("errors among right examples", Points.mixed, _any, is_patient=True),
    Style("alternating labels", Points.mixed, _alternating),
    Style("positive errors first", Points.mixed, lambda rows, y, past: y),
    Style("negative errors first", Points.mixed, lambda rows, y, past: -y),
    Style("the fewest true variables", Points.mixed, lambda rows, y, past: -rows.sum(axis=1)),
    Style("the most true variables", Points.mixed, lambda rows, y, past: rows.sum(axis=1)),
    Style("random errors", Points.biased, _any),
    Style("nearest errors among right examples", Points.sparse, _nearest, is_patient=True),
)
STYLES += STYLES[:2]  # Thirteen turns, which is coprime to the periods of the targets.


@dataclass(frozen=True)
class Game:
    """Against an adversary by its number, or else along the given rows."""

    guarantee: Guarantee
    target: Concept
    seed: int
    style: int = 0
    rows: Array | None = None


class _Over(Exception):
    """The learner is past its bound."""


def play(learner: OnlineAdapter, game: Game) -> Transcript:
    transcript = Transcript()
    learner.breaches = transcript.faults

    def show(row: Array, y: int) -> None:
        x = CubeBatch.of_rows(row[None])
        transcript.rows.append(row.copy())
        transcript.labels.append(y)
        answer = int(learner.predict(x)[0]) if transcript.answers else learner.first_answer(x)
        transcript.answers.append(answer)
        transcript.mistakes += answer == -y
        if transcript.mistakes > (game.guarantee.mistakes or 0):
            raise _Over
        learner.update(x, np.array([y]))

    try:
        seed_globals(game.seed)
        learner.start(game.guarantee, game.seed)
        if game.rows is None:
            _oppose(learner, game, transcript, show)
        else:
            for row, y in zip(game.rows, labels_of(game.target, game.rows).tolist(), strict=True):
                show(row, y)
        transcript.is_finished = True
    except _Over:
        transcript.is_finished = True
    except Fault as fault:
        if fault.is_fatal:
            raise
        transcript.faults.append(fault)
    return transcript


def _oppose(
    learner: OnlineAdapter, game: Game, past: Transcript, show: Callable[[Array, int], None]
) -> None:
    n, style, rng = game.guarantee.n, STYLES[game.style], np.random.default_rng(game.seed)
    points, is_small = Points(game.target, n, rng), n <= _MOST_N_TO_LIST

    def candidates(search: int) -> tuple[Array, Array]:
        """The style's own at first, and then others, so that no error goes unseen for long."""
        draw = style.points if search < 2 else Points.mixed
        rows = points.whole() if is_small and search else draw(points, _CANDIDATES)
        return rows, labels_of(game.target, rows)

    def show_some(count: int) -> None:
        """Fresh ones, or one of them over and over."""
        is_repeated = rng.random() < 1 / 3
        for i in np.resize(rng.integers(len(y), size=1 if is_repeated else count), count):
            show(rows[i], int(y[i]))

    rows, y = candidates(0)
    show(rows[0], int(y[0]))
    searches, lulls, slips = 0, list(_LULLS) * style.is_patient, 0
    while slips < _CANDIDATES:  # A slip is an error that was gone when its point came alone.
        wrong = np.flatnonzero(learner.predict(CubeBatch.of_rows(rows)) != y)
        if len(wrong):
            i = wrong[np.argmax(style.score(rows[wrong], y[wrong], past) + rng.random(len(wrong)))]
            show(rows[i], int(y[i]))
            searches, slips = 0, slips + (past.answers[-1] == y[i])
            show_some(int(rng.integers(_LULL + 1)) * style.is_patient)
        elif searches < (1 if is_small else _SEARCHES):
            searches += 1
            rows, y = candidates(searches)
        elif lulls:
            made = past.mistakes
            show_some(lulls[0])
            still_errs = (learner.predict(CubeBatch.of_rows(rows)) != y).any()
            lulls = lulls if still_errs or past.mistakes > made else lulls[1:]
        else:
            return
