"""The audit of a mistake bound. One sequence refutes it, so nothing here is statistical."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from halfspec._audit.cube.examiner import Examiner, Means
from halfspec._audit.cube.game import STYLES, Game, Transcript, play
from halfspec._audit.cube.scenarios import SequenceCounterexample, SequenceScenario
from halfspec._audit.cube.targets import plant, simpler
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.report import REPLAYED, GuaranteeReport
from halfspec._run.faults import Fault
from halfspec._run.worker import Worker
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import as_vectors, labels_of
from halfspec.spec.distributions import Example

_GAMES, _REMATCHES, _REPLAYS = 182, 78, 20
_STEPS_TO_SHRINK = 8000


def _attempt(worker: Worker, game: Game) -> tuple[Game, Transcript]:
    try:
        transcript = worker.call(play, game)
    except Fault as fault:
        return game, Transcript(faults=[fault])
    for breach in transcript.faults:
        breach.output = worker.output()
    return game, transcript


def _sequence(transcript: Transcript) -> tuple[Example, ...]:
    points = as_vectors(np.array(transcript.rows)) if transcript.rows else []
    return tuple(zip(points, transcript.labels, strict=True))


def _with_input(game: Game, transcript: Transcript, finding: Finding) -> Finding:
    """A process that died took its transcript with it."""
    if not (sequence := _sequence(transcript)):
        return finding
    scenario = SequenceScenario(game.guarantee, game.target, sequence, game.seed)
    return replace(finding, sample=dict(Counter(sequence)), seed=game.seed, scenario=scenario)


class OnlineAuditor(Examiner):
    def __init__(self, guarantee: Guarantee, means: Means) -> None:
        super().__init__(guarantee, means)
        self._found: tuple[Game, Transcript] | None = None
        self._most_mistakes = 0
        self._steps_left = _STEPS_TO_SHRINK

    def audit(self) -> None:
        """Fresh targets first. Then those that drew the most mistakes meet every adversary."""
        g, rng, count = self.guarantee, self._means.rng, self._scaled(_GAMES)
        fresh = [Game(g, plant(g, rng, t), self._seed(), t % len(STYLES)) for t in range(count)]
        # With a constant target nothing is relevant, which is the hardest case for some learners.
        constant = fresh[0].target
        while (smaller := next(simpler(constant), None)) is not None:
            constant = smaller
        fresh[2:2] = [Game(g, constant, seed=0, style=style) for style in (0, 1)]
        played = self._search(fresh, len(fresh))
        if not self._found:
            hardest = sorted(played, key=lambda result: result[1], reverse=True)
            rematches = [
                Game(g, hardest[turn // len(STYLES)][0].target, self._seed(), turn % len(STYLES))
                for turn in range(self._scaled(_REMATCHES))
            ]
            self._search(rematches, len(fresh) + len(rematches))
        if self._found:
            self._shrink()
        self._is_complete = True

    def replay(self, scenario: SequenceScenario) -> None:
        """With the saved seed, and then with fresh ones."""
        rows = np.sign([x for x, _ in scenario.sequence]).astype(np.int8)
        seeds = [scenario.seed, *(self._seed() for _ in range(self._scaled(_REPLAYS)))]
        self._tried[REPLAYED] += 1
        self._refutes(Game(self.guarantee, scenario.witness, seed, rows=rows) for seed in seeds)
        self._is_complete = True

    def report(self) -> GuaranteeReport:
        report = replace(super().report(), most_mistakes=self._most_mistakes)
        if not self._found:
            return report
        game, transcript = self._found
        evidence = (_sequence(transcript), game.seed, tuple(transcript.answers))
        found = SequenceCounterexample(self.guarantee, game.target, *evidence)
        return replace(report, counterexample=found)

    def _seed(self) -> int:
        return self._means.rng.getrandbits(31)

    def _play(self, games: Iterable[Game]) -> Iterator[tuple[Game, Transcript]]:
        """It stops at the first game that refutes the bound, and keeps that."""
        for game, transcript in self._means.pool.map(_attempt, games):
            self._most_mistakes = max(self._most_mistakes, transcript.mistakes)
            if is_past := transcript.mistakes > (self.guarantee.mistakes or 0):
                self._found = game, transcript
            describe = partial(_with_input, game, transcript)
            self._record(transcript.faults, transcript.is_finished, describe)
            yield game, transcript
            if is_past:
                return

    def _search(self, games: list[Game], total: int) -> list[tuple[Game, int]]:
        played = []
        for game, transcript in self._play(games):
            self._tried[STYLES[game.style].name] += 1
            self.progress = self._tried.total() / total
            played.append((game, transcript.mistakes))
        return played

    def _refutes(self, games: Iterable[Game]) -> bool:
        before = self._found
        for _, transcript in self._play(games):
            self._steps_left -= len(transcript.rows)
        return self._found is not before

    def _shrink(self) -> None:
        """Drop examples, simplify the target, and make coordinates false. Each step is replayed."""
        self.activity = "shrinking"
        assert self._found is not None
        transcript = self._found[1]
        self._try(self._rows()[np.array(transcript.answers) != transcript.labels])
        width = len(self._rows()) // 2
        while width:
            for end in range(len(self._rows()), 0, -width):
                self._try(np.delete(self._rows(), slice(max(0, end - width), end), axis=0))
            width //= 2
        while self._simplify_target():
            pass
        width = self.guarantee.n
        while width:
            for start in range(0, self.guarantee.n, width):
                rows = self._rows()
                rows[:, start : start + width] = -1
                self._try(rows)
            width //= 2

    def _rows(self) -> Array:
        assert self._found is not None
        return np.array(self._found[1].rows)

    def _try(self, rows: Array) -> None:
        assert self._found is not None
        is_long_enough = len(rows) > (self.guarantee.mistakes or 0)
        if self._steps_left > 0 and is_long_enough and not np.array_equal(rows, self._rows()):
            self._refutes([replace(self._found[0], rows=rows)])

    def _simplify_target(self) -> bool:
        assert self._found is not None
        (game, transcript), rows = self._found, self._rows()
        for f in simpler(game.target):
            if labels_of(f, rows).tolist() == transcript.labels:
                self._found = replace(game, target=f), transcript
                return True
            if self._steps_left > _STEPS_TO_SHRINK // 2 and self._refutes(
                [replace(game, target=f, rows=rows)]
            ):
                return True
        return False
