"""A mistake bound. One sequence refutes it, so nothing here is statistical."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from random import Random
from typing import Any, TypeAlias

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.models.base import Model, Outcome, Pass, Round, Run
from halfspec._audit.models.online.game import STYLES, Match, Transcript, play
from halfspec._audit.scenarios import SequenceCounterexample, SequenceScenario
from halfspec._audit.spaces.base import DenseSpace
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import Example, Member, Point

_GAMES, _REMATCHES, _REPLAYS = 182, 78, 20
_MOST_POINTS_TO_LIST = 256
_STEPS_FOR_A_RUN = 50


@dataclass(frozen=True, eq=False)
class Game:
    """A target, and an adversary by its number or else a sequence of points."""

    target: Member
    seed: int
    style: int = 0
    points: Sequence[Point] = ()


_Latest: TypeAlias = Callable[[], Run[Game]]


class Online(Model[Game]):
    perform = staticmethod(play)
    is_certain = True
    leaders_kept = 6
    space: DenseSpace

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._bound, self._most_mistakes = guarantee.mistakes or 0, 0

    def rounds(self) -> Iterator[Round[Game]]:
        """Fresh targets first. Then those that drew the most mistakes meet every adversary."""
        draft, styles = Draft(self.guarantee, self.rng), len(STYLES)
        fresh, total = self.scaled(_GAMES), self.scaled(_GAMES) + self.scaled(_REMATCHES)
        for start in range(0, fresh, styles):
            turns = range(start, min(fresh, start + styles))
            games = [Game(draft.member(turn), self._seed(), turn % styles) for turn in turns]
            if start == 0:
                # In the simplest target nothing is relevant, which is hardest for some learners.
                simplest = self.audited.simplest(games[0].target, ())
                games[2:2] = [Game(simplest, 0, style) for style in (0, 1)]
            yield Round(games, range(0, len(games), 4), start / total)
        hardest = [record.subject.target for record in self.closest_calls()]
        for target, start in zip(hardest, range(fresh, total, styles), strict=False):
            games = [Game(target, self._seed(), i) for i in range(min(styles, total - start))]
            yield Round(games, (), start / total)

    def family(self, subject: Game) -> str:
        return STYLES[subject.style].name

    def job(self, subject: Game, seeds: np.random.SeedSequence, is_thorough: bool) -> Match:
        rng, points = Random(subject.seed), subject.points
        script = (
            (self.space.to_array(points), np.array([*map(subject.target, points)]))
            if points
            else None
        )
        probe = self.space.probe(rng, ()) if is_thorough else []
        return Match(
            setting=self.guarantee.setting,
            bound=self._bound,
            seed=subject.seed,
            batch=self.space.batch,
            style=subject.style,
            opponent=script or self.audited.explorer(subject.target, rng),
            is_small=self.space.size <= _MOST_POINTS_TO_LIST,
            probe=probe,
            probe_rows=self.space.to_array(probe) if probe else None,
        )

    def judge(self, subject: Game, job: Any, outcome: Outcome) -> Run[Game]:
        """A game that shows something becomes the sequence that was played."""
        transcript: Transcript = outcome.evidence or Transcript()
        self._most_mistakes = max(self._most_mistakes, transcript.mistakes)
        excess = Fraction(transcript.mistakes - self._bound)
        if transcript.rows and (excess > 0 or outcome.faults or outcome.probed):
            subject = replace(subject, points=self.space.from_array(np.array(transcript.rows)))
        return Run(subject, job, outcome, excess, excess > 0)

    def witness(self, subject: Game) -> Member:
        return subject.target

    def passes(self) -> Sequence[Pass[Game]]:
        shrinking = (self._shorter, self._simpler_target, self._plainer)
        return [Pass(candidates, is_sweep=True) for candidates in shrinking]

    def _shorter(self, latest: _Latest) -> Iterator[Game]:
        game, transcript = latest().subject, latest().outcome.evidence
        is_wrong = np.array(transcript.answers) != transcript.labels
        yield replace(game, points=list(compress(game.points, is_wrong)))
        width = len(latest().subject.points)
        while width := width // 2:
            for end in range(len(latest().subject.points), 0, -width):
                points = latest().subject.points
                yield replace(game, points=[*points[: max(0, end - width)], *points[end:]])

    def _simpler_target(self, latest: _Latest) -> Iterator[Game]:
        game = latest().subject
        for f in self.audited.simpler(self.audited.simplest(game.target, game.points)):
            yield replace(game, target=f)
            if latest().subject is not game:
                return

    def _plainer(self, latest: _Latest) -> Iterator[Game]:
        for move in self.space.moves(latest().subject.points):
            game = latest().subject
            moved = [move(x) for x in game.points]
            if self._complexity(moved) < self._complexity(game.points):
                yield replace(game, points=moved)

    def _complexity(self, points: Sequence[Point]) -> int:
        return sum(map(self.space.complexity, points))

    def is_simpler(self, subject: Game, than: Game) -> bool:
        """Each pass makes only simpler games, but some are too short or leave the claim."""
        is_new = self.key(subject) != self.key(than)
        covered = (
            x in self.space and self.audited.covers(subject.target, x) for x in subject.points
        )
        return is_new and len(subject.points) > self._bound and all(covered)

    def key(self, subject: Game) -> Hashable:
        return str(self.audited.dump(subject.target)), hash(tuple(subject.points))

    def size(self, subject: Game) -> int:
        return len(subject.points)

    def cost(self, run: Run[Game]) -> float:
        return len(run.subject.points) / _STEPS_FOR_A_RUN - 0.9

    def replayed(self, saved: SequenceScenario) -> Iterable[Game]:
        """With the saved seed, and then with fresh ones."""
        seeds = [saved.seed, *(self._seed() for _ in range(self.scaled(_REPLAYS)))]
        return [Game(saved.witness, seed, points=[x for x, _ in saved.sequence]) for seed in seeds]

    def counterexample(self, last: Run[Game], runs: int, failures: int) -> SequenceCounterexample:
        game, answers = last.subject, tuple(last.outcome.evidence.answers)
        target = self.audited.simplest(game.target, game.points)
        return SequenceCounterexample(
            self.guarantee, target, self._sequence(game), game.seed, answers
        )

    def input_of(self, run: Run[Game]) -> tuple[dict[Example, int] | None, SequenceScenario | None]:
        """A process that died took its transcript with it."""
        game = run.subject
        if not (sequence := self._sequence(game)):
            return None, None
        return dict(Counter(sequence)), SequenceScenario(
            self.guarantee, game.target, sequence, game.seed
        )

    def report_fields(self) -> dict[str, Any]:
        return {"most_mistakes": self._most_mistakes}

    def _sequence(self, game: Game) -> tuple[Example, ...]:
        return tuple((self.space.exact(x), game.target(x)) for x in game.points)

    def _seed(self) -> int:
        return self.rng.getrandbits(31)
