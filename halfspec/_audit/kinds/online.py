"""A mistake bound. One sequence refutes it, so nothing here is statistical."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from halfspec._audit.guarantee import MOST_MISTAKES, Guarantee, claim_kind
from halfspec._audit.lookup import LookupNote
from halfspec._audit.model import Challenge, Model, Pass, Record, Round, Run
from halfspec._audit.options import AuditOptions
from halfspec._audit.result import GuaranteeReport
from halfspec._audit.scenarios import Refuting, Rows, Saved, Spot, load_examples
from halfspec._audit.spaces.base import DenseSpace, Explorer, Region
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import (
    REPLAYED,
    Example,
    Json,
    Member,
    Point,
    as_text,
    field_of,
    marked,
    read_whole,
    wrap,
)
from halfspec._audit.trial import Outcome, recording
from halfspec._core.naming import OptionError, named
from halfspec._learners.adapter import OnlineAdapter, Setting, stated_bound
from halfspec._learners.batch import Batch, seed_globals
from halfspec._learners.opening import open_online
from halfspec._run.faults import TargetError
from halfspec.oracles._arrays import Array

if TYPE_CHECKING:
    from halfspec._audit.session import Session

_GAMES, _REMATCHES, _REPLAYS = 182, 78, 20
_MOST_POINTS_TO_LIST = 256
_STEPS_FOR_A_RUN = 50
_CANDIDATES, _SEARCHES = 256, 4
_LULL, _LULLS = 3, (10, 40, 150)
"""The most right examples between two mistakes, and how many follow once none can be found."""
_PROBED_STEPS = (1, 2, 4, 16)


@claim_kind
@dataclass(frozen=True, kw_only=True)
class Online(Guarantee):
    model, keyword, subject = "online", "mistakes", "sequence"
    own_fields, refuses = ("mistakes",), ("samples", "noise", "data", "erm")
    is_realizable = True
    opener = staticmethod(open_online)

    mistakes: int | None
    """None until the learner has stated its own."""

    def __post_init__(self) -> None:
        if not isinstance(self.space, DenseSpace):
            needs = "needs a class over the cube or over rows of numbers"
            raise OptionError(f"{named('mistakes')} {needs}, not {self.audited.name}")
        read_whole("the mistake bound", self.mistakes or 0, 0, MOST_MISTAKES)

    @classmethod
    def made(cls, options: AuditOptions, **shared: Any) -> list[Guarantee]:
        return [cls(mistakes=None if options.mistakes == "own" else options.mistakes, **shared)]

    def prepared(self, session: "Session") -> "Online":
        own = session.runners[0].call(stated_bound, self.setting, self.mistakes is None)
        if self.mistakes is None and own is None:
            name = session.target.name
            raise TargetError(f"{name} states no mistake_bound: give {named('mistakes')} a number")
        return self if own is None else replace(self, mistakes=own)

    def open_model(self, rng: Random, effort: float) -> "OnlineModel":
        return OnlineModel(self, rng, effort)

    def load(self, fields: Json, witness: Member) -> "SequenceScenario":
        seed = read_whole('"seed"', field_of(fields, "seed", int), 0, 2**31 - 1)
        return SequenceScenario(self, witness, tuple(load_examples(self, fields, "sequence")), seed)

    def statement(self, learner: str) -> str:
        most = "its own number of" if self.mistakes is None else f"{self.mistakes:,}"
        promise = f"  On every sequence that a member labels, it makes at most {most} mistakes."
        return wrap(f"Claim: {learner} learns {self.audited} online.") + "\n" + promise

    def tried(self, report: GuaranteeReport) -> str:
        most = f"The most mistakes were {report.most_mistakes:,}."
        if REPLAYED in report.families:
            return f"Tried: the saved sequence, with {report.runs:,} seeds. {most}"
        broken = f" {report.broken_runs:,} games broke down." if report.broken_runs else ""
        return (
            f"Tried: {report.runs:,} games, each until no error was found. {most}{broken} "
            "A target or an order that was not tried may force more."
        )

    def lookup_note(self) -> LookupNote | None:
        if (self.mistakes or 0) < self.space.size:
            return None
        return LookupNote(int(min(self.space.size, self.space.most_points)))

    def summary(self, report: GuaranteeReport) -> dict[str, object]:
        return {"n": self.n, "bound": self.mistakes, "most mistakes": report.most_mistakes}


@dataclass(frozen=True)
class SequenceScenario(Saved):
    """Examples in order, which the witness labels."""

    guarantee: Online
    sequence: tuple[Example, ...]
    seed: int
    """The learner's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_points(self.sequence)
        for x, y in self.sequence:
            if self.witness(x) != y:
                raise ValueError(f"the witness does not give {as_text(x)} the label {y:+}")

    def input_json(self) -> Json:
        return {"sequence": self.examples_json(self.sequence), "seed": self.seed}


@dataclass(frozen=True)
class SequenceCounterexample(SequenceScenario, Refuting):
    """A sequence on which the learner made more mistakes than it may."""

    answers: tuple[int | None, ...]
    """Its prediction before each label. The first is None if it had no hypothesis yet."""
    is_certain = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.guarantee.mistakes is None or self.mistakes <= self.guarantee.mistakes:
            raise AssertionError("the answers are within the mistake bound")

    @property
    def mistakes(self) -> int:
        return sum(is_wrong for *_, is_wrong in self.spots())

    def spots(self) -> Iterator[Spot]:
        for (x, y), answer in zip(self.sequence, self.answers, strict=True):
            yield x, y, 1.0, answer == -y

    def to_json(self) -> Json:
        return {**super().to_json(), "answers": list(self.answers), "mistakes_made": self.mistakes}

    @property
    def shows(self) -> str:
        return f"on this sequence it makes {self.mistakes:,} mistakes"

    @property
    def evidence(self) -> str:
        return f"{self.mistakes:,} mistakes in {len(self.sequence):,} steps"

    def parts(self, most_rows: int) -> list[str | Rows]:
        g = self.guarantee
        rows: Rows = [("step", "x", "y", "learner")]
        for step, ((x, y), answer) in enumerate(zip(self.sequence, self.answers, strict=True), 1):
            said = "no answer yet" if answer is None else marked(answer, y)
            rows.append((step, g.space.describe(x), f"{y:+}", said))
        if len(rows) > most_rows + 2:
            rows[most_rows:-1] = [("...", f"{len(rows) - most_rows - 1:,} more", "", "")]
        target = g.audited.describe(self.witness, ())
        return [rows, wrap(f"The target is {target}, and the learner's seed is {self.seed}.")]


@dataclass(frozen=True, eq=False)
class Game(Challenge):
    """The witness is the target. It has an adversary by its number, or a sequence of points."""

    guarantee: Online
    seed: int
    style: int
    points: Sequence[Point] = ()

    @property
    def key(self) -> Hashable:
        return str(self.guarantee.audited.dump(self.witness)), hash(tuple(self.points))

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def cost(self) -> float:
        return len(self.points) / _STEPS_FOR_A_RUN - 0.9

    def is_simpler(self, than: "Game") -> bool:
        """Each pass makes only simpler games, but some are too short or leave the claim."""
        g = self.guarantee
        covered = (x in g.space and g.audited.covers(self.witness, x) for x in self.points)
        return self.key != than.key and self.size > (g.mistakes or 0) and all(covered)

    @property
    def sequence(self) -> tuple[Example, ...]:
        return tuple((self.guarantee.space.exact(x), self.witness(x)) for x in self.points)


_Latest: TypeAlias = Callable[[], Run[Game]]


class OnlineModel(Model[Game]):
    is_certain = True
    leaders_kept = 6
    guarantee: Online
    space: DenseSpace

    def __init__(self, guarantee: Online, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._bound, self.report.most_mistakes = guarantee.mistakes or 0, 0

    def rounds(self) -> Iterator[Round[Game]]:
        """Fresh targets first. Then those that drew the most mistakes meet every adversary."""
        draft, styles = Draft(self.guarantee, self.rng), len(STYLES)
        fresh, total = self.scaled(_GAMES), self.scaled(_GAMES) + self.scaled(_REMATCHES)
        for start in range(0, fresh, styles):
            turns = range(start, min(fresh, start + styles))
            games = [self._game(draft.member(turn), turn % styles) for turn in turns]
            if start == 0:
                # In the simplest target nothing is relevant, which is hardest for some learners.
                simplest = self.audited.simplest(games[0].witness, ())
                games[2:2] = [self._game(simplest, style, seed=0) for style in (0, 1)]
            yield Round(games, range(0, len(games), 4), start / total)
        hardest = [record.subject.witness for record in self.closest_calls()]
        for target, start in zip(hardest, range(fresh, total, styles), strict=False):
            games = [self._game(target, style) for style in range(min(styles, total - start))]
            yield Round(games, (), start / total)

    def job(self, subject: Game, seeds: np.random.SeedSequence, is_thorough: bool) -> "Match":
        rng, points, script = Random(subject.seed), subject.points, None
        if points:
            script = self.space.to_array(points), np.array([*map(subject.witness, points)])
        probe = self.space.probe(rng, ()) if is_thorough else []
        return Match(
            setting=self.guarantee.setting,
            bound=self._bound,
            seed=subject.seed,
            batch=self.space.batch,
            style=subject.style,
            opponent=script or self.audited.explorer(subject.witness, rng),
            is_small=self.space.size <= _MOST_POINTS_TO_LIST,
            probe=probe,
            probe_rows=self.space.to_array(probe) if probe else None,
        )

    def judge(self, subject: Game, job: Any, outcome: Outcome) -> Run[Game]:
        """A game that shows something becomes the sequence that was played."""
        transcript: Transcript = outcome.evidence or Transcript()
        self.report.most_mistakes = max(self.report.most_mistakes or 0, transcript.mistakes)
        excess = Fraction(transcript.mistakes - self._bound)
        if transcript.rows and (excess > 0 or outcome.faults or outcome.probed):
            subject = replace(subject, points=self.space.from_array(np.array(transcript.rows)))
        return Run(subject, job, outcome, excess, excess > 0)

    def passes(self) -> Sequence[Pass[Game]]:
        shrinking = (self._shorter, self._simpler_target, self._plainer)
        return [Pass(candidates, is_sweep=True) for candidates in shrinking]

    def _shorter(self, latest: _Latest) -> Iterator[Game]:
        game, transcript = latest().subject, latest().outcome.evidence
        is_wrong = np.array(transcript.answers) != transcript.labels
        yield replace(game, points=list(compress(game.points, is_wrong)))
        width = latest().subject.size
        while width := width // 2:
            for end in range(latest().subject.size, 0, -width):
                points = latest().subject.points
                yield replace(game, points=[*points[: max(0, end - width)], *points[end:]])

    def _simpler_target(self, latest: _Latest) -> Iterator[Game]:
        game = latest().subject
        for f in self.audited.simpler(self.audited.simplest(game.witness, game.points)):
            yield replace(game, witness=f)
            if latest().subject is not game:
                return

    def _plainer(self, latest: _Latest) -> Iterator[Game]:
        complexity = self.space.complexity
        for move in self.space.moves(latest().subject.points):
            game = latest().subject
            moved = [move(x) for x in game.points]
            if sum(map(complexity, moved)) < sum(map(complexity, game.points)):
                yield replace(game, points=moved)

    def replayed(self, saved: SequenceScenario) -> list[Game]:
        """With the saved seed, and then with fresh ones."""
        games = [self._game(saved.witness, 0, saved.seed)]
        games += [self._game(saved.witness, 0) for _ in range(self.scaled(_REPLAYS))]
        return [replace(game, points=[x for x, _ in saved.sequence]) for game in games]

    def counterexample(self, record: Record[Game]) -> SequenceCounterexample:
        game, answers = record.subject, tuple(record.last.outcome.evidence.answers)
        target = self.audited.simplest(game.witness, game.points)
        return SequenceCounterexample(self.guarantee, target, game.sequence, game.seed, answers)

    def input_of(self, run: Run[Game]) -> tuple[dict[Example, int] | None, SequenceScenario | None]:
        """A process that died took its transcript with it."""
        game = run.subject
        if not game.points:
            return None, None
        scenario = SequenceScenario(self.guarantee, game.witness, game.sequence, game.seed)
        return dict(Counter(scenario.sequence)), scenario

    def _game(self, target: Member, style: int, seed: int | None = None) -> Game:
        seed = self.rng.getrandbits(31) if seed is None else seed
        return Game(self.guarantee, STYLES[style].name, target, seed, style)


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
        transcript = Transcript()

        def probe() -> None:
            if self.probe_rows is not None:
                outcome.probed.append(learner.predict(self.batch(self.probe_rows)))

        def show(row: Array, y: int) -> None:
            x = self.batch(row[None])
            transcript.rows.append(row.copy())
            transcript.labels.append(y)
            answer = int(learner.predict(x)[0]) if transcript.answers else learner.first_answer(x)
            transcript.answers.append(answer)
            transcript.mistakes += answer == -y
            if transcript.mistakes > self.bound:
                raise _Over
            learner.update(x, np.array([y]))
            if len(transcript.rows) in _PROBED_STEPS:
                probe()

        with recording(learner) as outcome:
            outcome.evidence = transcript
            with suppress(_Over):
                seed_globals(self.seed)
                learner.start(self.setting, self.seed)
                if isinstance(self.opponent, Explorer):
                    self._oppose(learner, self.opponent, transcript, show)
                else:
                    for row, y in zip(*self.opponent, strict=True):
                        show(row, int(y))
                probe()
            outcome.is_finished = True
        return outcome

    def _oppose(
        self,
        learner: OnlineAdapter,
        explorer: Explorer,
        past: Transcript,
        show: Callable[[Array, int], None],
    ) -> None:
        style, rng = STYLES[self.style], np.random.default_rng(self.seed)

        def candidates(search: int) -> tuple[Array, Array]:
            """The style's own at first, and then others, so that no error goes unseen for long."""
            if self.is_small and search:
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
            wrong = np.flatnonzero(learner.predict(self.batch(rows)) != y)
            if len(wrong):
                scores = style.score(rows[wrong], y[wrong], past, explorer)
                i = rng.choice(wrong[~(scores < scores.max())])
                show(rows[i], int(y[i]))
                searches, slips = 0, slips + (past.answers[-1] == y[i])
                if style.is_patient:
                    show_some(int(rng.integers(_LULL + 1)))
            elif searches < (1 if self.is_small else _SEARCHES):
                searches += 1
                rows, y = candidates(searches)
            elif lulls:
                made = past.mistakes
                show_some(lulls[0])
                still_errs = (learner.predict(self.batch(rows)) != y).any()
                lulls = lulls if still_errs or past.mistakes > made else lulls[1:]
            else:
                return


class _Over(Exception):
    """The learner is past its bound."""
