"""One game against an online learner, inside its worker."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from halfspec._audit.spaces.base import Explorer, Region
from halfspec._audit.terms import Point
from halfspec._audit.trial import Outcome, recording
from halfspec._learners.adapter import OnlineAdapter, Setting
from halfspec._learners.batch import Batch, seed_globals
from halfspec.oracles._arrays import Array

_CANDIDATES, _SEARCHES = 256, 4
_LULL, _LULLS = 3, (10, 40, 150)
"""The most right examples between two mistakes, and how many follow once none can be found."""
_PROBED_STEPS = (1, 2, 4, 16)


@dataclass
class Transcript:
    rows: list[Array] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    answers: list[int | None] = field(default_factory=list)
    mistakes: int = 0


@dataclass(frozen=True)
class Style:
    """An adversary: where it looks, and which of the learner's errors it likes best."""

    name: str
    region: Region
    score: Callable[[Array, Array, Transcript, Explorer], Array]
    """Of the rows and their labels."""
    is_patient: bool = False
    """Whether it also shows examples that the learner gets right."""


def _any(rows: Array, y: Array, *_: object) -> Array:
    return np.zeros(len(y))


def _alternating(rows: Array, y: Array, past: Transcript, explorer: Explorer) -> Array:
    return np.asarray(y != past.labels[-1])


def _nearest(rows: Array, y: Array, past: Transcript, explorer: Explorer) -> Array:
    return explorer.familiarity(rows, y, np.array(past.rows), np.array(past.labels))


def _undoing(rows: Array, y: Array, past: Transcript, explorer: Explorer) -> Array:
    """An additive learner's last updates are most nearly cancelled by these."""
    recent = np.array(past.labels[-50:]) @ np.array(past.rows[-50:], dtype=float)
    return np.asarray(-y * (rows @ recent))


STYLES: tuple[Style, ...] = (
    Style("the nearest error", "nearby", _nearest),
    Style("errors at the boundary", "boundary", _any),
    Style("errors that undo the last ones", "mixed", _undoing),
    Style("errors among right examples", "mixed", _any, is_patient=True),
    Style("alternating labels", "mixed", _alternating),
    Style("positive errors first", "mixed", lambda rows, y, *_: y),
    Style("negative errors first", "mixed", lambda rows, y, *_: -y),
    Style("the lowest points first", "mixed", lambda rows, *_: -rows.sum(axis=1)),
    Style("the highest points first", "mixed", lambda rows, *_: rows.sum(axis=1)),
    Style("random errors", "uniform", _any),
    Style("nearest errors among right examples", "nearby", _nearest, is_patient=True),
)
STYLES += STYLES[:2]  # Thirteen turns, which is coprime to the periods of the targets.


@dataclass(frozen=True)
class Match:
    """Against the adversary with this number, or else along a script of rows and their labels."""

    setting: Setting
    bound: int
    seed: int
    batch: Callable[[Array], Batch]
    style: int
    opponent: Explorer | tuple[Array, Array]
    is_small: bool
    """Whether the adversary can try every point."""
    probe: Sequence[Point]
    probe_rows: Array | None

    def run(self, learner: OnlineAdapter) -> Outcome:
        return _play(learner, self)

    def shorter(self) -> Sequence["Match"]:
        return ()


class _Over(Exception):
    """The learner is past its bound."""


def _play(learner: OnlineAdapter, match: Match) -> Outcome:
    transcript = Transcript()

    def probe() -> None:
        if match.probe_rows is not None:
            outcome.probed.append(learner.predict(match.batch(match.probe_rows)))

    def show(row: Array, y: int) -> None:
        x = match.batch(row[None])
        transcript.rows.append(row.copy())
        transcript.labels.append(y)
        answer = int(learner.predict(x)[0]) if transcript.answers else learner.first_answer(x)
        transcript.answers.append(answer)
        transcript.mistakes += answer == -y
        if transcript.mistakes > match.bound:
            raise _Over
        learner.update(x, np.array([y]))
        if len(transcript.rows) in _PROBED_STEPS:
            probe()

    with recording(learner) as outcome:
        outcome.evidence = transcript
        with suppress(_Over):
            seed_globals(match.seed)
            learner.start(match.setting, match.seed)
            if isinstance(match.opponent, Explorer):
                _oppose(learner, match, match.opponent, transcript, show)
            else:
                for row, y in zip(*match.opponent, strict=True):
                    show(row, int(y))
            probe()
        outcome.is_finished = True
    return outcome


def _oppose(
    learner: OnlineAdapter,
    match: Match,
    explorer: Explorer,
    past: Transcript,
    show: Callable[[Array, int], None],
) -> None:
    style, rng = STYLES[match.style], np.random.default_rng(match.seed)

    def candidates(search: int) -> tuple[Array, Array]:
        """The style's own at first, and then others, so that no error goes unseen for long."""
        if match.is_small and search:
            return explorer.whole()
        return explorer.draw(style.region if search < 2 else "mixed", _CANDIDATES, rng)

    def show_some(count: int) -> None:
        """Fresh ones, or one of them over and over."""
        is_repeated = rng.random() < 1 / 3
        for i in np.resize(rng.integers(len(y), size=1 if is_repeated else count), count):
            show(rows[i], int(y[i]))

    rows, y = candidates(0)
    show_some(1)
    searches, slips = 0, 0  # A slip is an error that was gone when its point came alone.
    lulls = list(_LULLS) if style.is_patient else []
    while slips < _CANDIDATES:
        wrong = np.flatnonzero(learner.predict(match.batch(rows)) != y)
        if len(wrong):
            scores = style.score(rows[wrong], y[wrong], past, explorer)
            i = rng.choice(wrong[~(scores < scores.max())])
            show(rows[i], int(y[i]))
            searches, slips = 0, slips + (past.answers[-1] == y[i])
            if style.is_patient:
                show_some(int(rng.integers(_LULL + 1)))
        elif searches < (1 if match.is_small else _SEARCHES):
            searches += 1
            rows, y = candidates(searches)
        elif lulls:
            made = past.mistakes
            show_some(lulls[0])
            still_errs = (learner.predict(match.batch(rows)) != y).any()
            lulls = lulls if still_errs or past.mistakes > made else lulls[1:]
        else:
            return
