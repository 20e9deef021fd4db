"""Python as a witness. It runs the real predicate before a proof counts, and to refute one."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, cycle, islice
from typing import Any

import z3

from halfspec.oracles._symbolic import draws, models, running
from halfspec.oracles._symbolic.agreement import agreement_with, input_in
from halfspec.oracles._symbolic.draws import Picks, Style, Table
from halfspec.oracles._symbolic.evaluation import Evaluator, Undefined
from halfspec.oracles._symbolic.inputs import Some
from halfspec.oracles._symbolic.paths import Path, Proof
from halfspec.oracles._symbolic.results import Budget
from halfspec.oracles._symbolic.running import Run
from halfspec.oracles._symbolic.terms import Fact
from halfspec.oracles._symbolic.values import Kind
from halfspec.spec.arithmetic import Undecided

RUNS = 300
"""Seeded inputs that meet the assumptions, unless the steps run out first."""
_FIRST_RUNS = 30
_RUNS_TO_A_CHECK_OF_FACTS = 10
_VALUES_AT_FIRST, _VALUES_PER_RUN = 10_000, 60
"""So many may be compared. Where a run has more, as with matrices, only some seeded runs are."""
_EXTREMES = (Fraction(10**40), Fraction(-(10**40)), Fraction(1, 10**40))
_LONGEST_BESIDE = 5000
"""A length or an exponent is put beside no larger constant."""
_STEPS_OF_A_RUN = 30_000
_STYLES: tuple[Style, ...] = ("beside", "huge", "beside", "tiny")


class Refuted(Exception):
    """Python found the predicate false."""

    def __init__(self, case: Mapping[str, Any], crash: str | None) -> None:
        self.case, self.crash = case, crash


class Disagreement(Exception):
    """The executor's account of a run is not Python's."""


class Witness:
    def __init__(
        self,
        build: Callable[[Some], Mapping[str, Any]],
        predicate: Callable[[Mapping[str, Any]], Any],
        seed: int,
        budget: Budget,
        is_refuting: bool = True,
    ) -> None:
        self._build, self._predicate, self._budget = build, predicate, budget
        self._rng = random.Random(seed)
        self._is_refuting = is_refuting
        self._steps = self._compared = 0
        self._proof: Proof | None = None
        self._paths: Sequence[Path] = ()
        self._covered: set[Path] = set()
        self._allowed: dict[frozenset[Any], int] = {}
        """The steps that each input has had."""
        self._steps_to_refute = budget.steps
        self.admitted: dict[frozenset[Any], Table] = {}
        """The distinct inputs that met the assumptions."""

    def case_of(self, table: Table) -> Mapping[str, Any]:
        """Built afresh, since the predicate may have changed its arguments."""
        return self._build(Some(Picks(None, table)))

    def first_look(self) -> None:
        """Most false claims are false on tiny inputs, which spares the solver."""
        for _ in range(_FIRST_RUNS):
            self._run(Picks(draws.at_random(self._rng)), _STEPS_OF_A_RUN)

    def look_into(self, proof: Proof, facts: Sequence[Fact], ground: Sequence[Fact]) -> None:
        """Run on the inputs where the solver suspects that a goal is false."""
        for model in chain(models.small_models(proof, facts), models.large_models(proof, ground)):
            before = self._steps
            self._run_model(proof, model, max(self._steps_to_refute, self._budget.steps // 1000))
            self._steps_to_refute -= self._steps - before

    def hold_to_python(self, proof: Proof, paths: Sequence[Path]) -> None:
        """Run on a model of each path and on seeded inputs, and compare the values."""
        self._paths = paths
        earlier, self.admitted, self._allowed = self.admitted, {}, {}
        for table in earlier.values():
            self._run(Picks(None, table), _STEPS_OF_A_RUN)
        self.ask_the_solver(proof, paths)
        self.wander(proof, RUNS)
        self._try_each_constant(proof)

    def ask_the_solver(self, proof: Proof, paths: Sequence[Path]) -> None:
        """For inputs on each path, and for some whose lists are not empty."""
        for path in paths:
            if path not in self._covered:
                ground = [fact for fact in path.known if not fact.indices]
                found = chain(
                    models.small_models(proof, path.known), models.large_models(proof, ground)
                )
                any(self._run_model(proof, model, self._budget.steps // 10) for model in found)
        for path in paths[:2] if proof.sizes else ():
            seed = self._rng.randrange(2**31)
            for model in islice(models.small_models(proof, path.known, True, seed), 3):
                self._run_model(proof, model, _STEPS_OF_A_RUN)

    def wander(self, proof: Proof, count: int) -> None:
        """Fresh inputs, and small changes to admitted ones, which strict assumptions need."""
        constants, sizes = list(proof.constants), _sizes_among_inputs(proof)
        self._proof = proof
        # Where some code was not followed, nobody knows which numbers would be costly.
        is_wary = proof.is_blind or bool(proof.notebook.skipping)
        limit = self._steps + self._budget.steps // 20
        for turn, style in enumerate(islice(cycle(_STYLES), 4 * count)):
            if len(self.admitted) >= count or self._steps > limit:
                break
            pick = draws.at_random(self._rng, "tiny" if is_wary else style, constants, sizes)
            self._run(Picks(pick, self._changed_table() if turn % 3 else {}), _STEPS_OF_A_RUN)

    def _try_each_constant(self, proof: Proof) -> None:
        """Move each unknown of an admitted input in turn to each constant, and to either side."""
        if proof.notebook.skipping:
            return
        sizes = _sizes_among_inputs(proof)
        holders: dict[tuple[Kind, str], list[tuple[Table, Any]]] = {}
        for table in self.admitted.values():
            for key in (key for key in table if key[0] != Kind.BOOL):
                holders.setdefault(key[:2], []).append((table, key))
        tried = {(*key[:2], table[key]) for pairs in holders.values() for table, key in pairs}
        moves = [
            (kind, name, value)
            for constant in (*_EXTREMES, *sorted(proof.constants, key=abs, reverse=True))
            for kind, name in holders
            for value in draws.beside(constant, kind)
            if name not in sizes or abs(value) <= _LONGEST_BESIDE
        ]
        limit = self._steps + self._budget.steps // 20
        for kind, name, value in [m for m in dict.fromkeys(moves) if m not in tried][:RUNS]:
            if self._steps > limit:
                break
            table, key = self._rng.choice(holders[kind, name])
            picks = Picks(draws.at_random(self._rng), table | {key: value})
            self._run(picks, _STEPS_OF_A_RUN + 40 * int(abs(value)) * (name in sizes))

    def _changed_table(self) -> Table:
        tables = list(self.admitted.values())
        if not tables:
            return {}
        longer = max(self._rng.choices(tables, k=2), key=len)
        table = dict(longer)
        for key in self._rng.sample(list(table), min(len(table), self._rng.randint(1, 2))):
            del table[key]
        return table

    def _run_model(self, proof: Proof, model: z3.ModelRef, steps: int) -> bool:
        with suppress(Undefined):
            sizes = (models.value_in(model, size) for size in proof.sizes.values())
            if all(size <= steps // 4 for size in sizes):
                return self._run(Picks(draws.from_model(model)), steps, is_a_model=True)
        return False

    def _run(self, picks: Picks, steps: int, is_a_model: bool = False) -> bool:
        """Whether the inputs met the assumptions."""
        allowed = _VALUES_AT_FIRST + _VALUES_PER_RUN * len(self.admitted)
        paths = self._paths if is_a_model or self._compared <= allowed else ()
        watched = {code for path in paths for _, code, _ in path.observed}
        is_wanted = partial(self._is_wanted, picks.table, steps)
        run = running.run(self._build, self._predicate, picks, steps, watched, is_wanted)
        self._steps += run.steps
        if run.refutes and self._is_refuting:
            raise Refuted(self.case_of(picks.table), run.crash)
        if run.verdict == "unbuilt" and self._paths:
            raise Disagreement(f"building the inputs raised {run.crash}")
        key = frozenset(picks.table.items())
        if run.verdict != "true" and not run.refutes:
            return key in self.admitted
        if paths:
            self._compare(run)
        self.admitted[key] = picks.table
        return True

    def _is_wanted(self, table: Table, steps: int) -> bool:
        key = frozenset(table.items())
        if key in self.admitted or self._allowed.get(key, 0) >= steps:
            return False
        self._allowed[key] = steps
        return self._is_affordable(table, steps)

    def _is_affordable(self, table: Table, steps: int) -> bool:
        """A small n may make a huge size, such as 2ⁿ, and a built-in cannot be cut short."""
        if self._proof is None:
            return True
        evaluate = Evaluator(partial(input_in, table, self._proof))
        for size in self._proof.sizes.values():
            with suppress(Undefined, Undecided):
                if evaluate(size) > steps:
                    return False
        return True

    def _compare(self, run: Run) -> None:
        with_facts = len(self.admitted) % _RUNS_TO_A_CHECK_OF_FACTS == 0
        agreement = agreement_with(self._paths, run, with_facts)
        if agreement.fault is not None:
            case = dict(self.case_of(run.picks.table))
            raise Disagreement(f"{agreement.fault}, at {case!r:.300}")
        self._covered.update(agreement.paths)
        self._compared += agreement.compared


def _sizes_among_inputs(proof: Proof) -> set[str]:
    """If a size depends on a loop's state, then any whole number may be behind it."""
    symbols = models.size_symbols(proof)
    has_state = any(map(_is_state, symbols))
    return {
        unknown.name
        for symbol, unknown in proof.unknowns.items()
        if symbol in symbols or (has_state and unknown.kind == Kind.INT)
    }


def _is_state(symbol: str) -> bool:
    name, _, serial = symbol.rpartition("!")
    return serial.isdigit() and name != "i"
