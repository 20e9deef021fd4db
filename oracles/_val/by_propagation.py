"""Val of a sparse formula, by the search in `propagation_kernel`."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._compiled.vectors import vectors
from halfspec.oracles._cube.branching import minimize
from halfspec.oracles._cube.split import Objective, Step
from halfspec.oracles._engine import Event, Found, Reporter
from halfspec.oracles._val.costing import Cost, failed_weight, narrowed, padded, plain
from halfspec.spec.formulas import Clause, Formula

_explore = Kernel("halfspec.oracles._val.propagation_kernel", "explore")


def solve(phi: Formula, report: Reporter, jobs: int | None) -> None:
    for _ in waves(phi, report, jobs):
        pass


def waves(phi: Formula, report: Reporter, jobs: int | None) -> Generator[int, None, None]:
    longest = max(map(len, phi.clauses + phi.hard), default=0)
    shift, weights, hard_weight = narrowed(phi, copies=longest + 1)
    n, short = _shortened(phi, weights + [hard_weight] * len(phi.hard))
    rows, weights = padded([clause for clause, _ in short]), [weight for _, weight in short]
    cost = Cost.of(phi)
    tree = _ClauseTree.of(n, rows, weights, is_exact=shift == 0)

    def report_own(event: Event) -> None:
        if isinstance(event, Found):
            event = Found([v for v in event.witness if v <= phi.n])
        report(event)

    cubic = failed_weight(n, rows, weights, 1)
    return minimize(Objective(tree, shift, cost), cubic, cost.forbidden, report_own, jobs)


def _shortened(phi: Formula, weights: list[int]) -> tuple[int, list[tuple[Clause, int]]]:
    """Disjunctions of up to three literals with the same least cost, and their variables.

    A long clause becomes a chain, joined by new variables. If it fails, just one link need fail.
    """
    n = phi.n
    short: list[tuple[Clause, int]] = []
    for given, weight in zip(phi.clauses + phi.hard, weights, strict=True):
        if phi.kind == "maj":
            a, b, c = given
            # If the majority fails, exactly one of these does.
            short += [((a, b), weight), ((a, -b, c), weight), ((-a, b, c), weight)]
        elif (clause := plain(given)) is not None:
            while len(clause) > 3:
                n += 1
                short.append(((*clause[:2], n), weight))
                clause = (-n, *clause[2:])
            short.append((clause, weight))
    return n, short


@dataclass(frozen=True)
class _ClauseTree:
    n: int
    clauses: Array
    weights: Array
    holding: Array
    """For each literal, the set of clauses that hold it."""
    is_exact: bool
    """Whether the weights have all their bits."""
    floor = 0

    @classmethod
    def of(cls, n: int, rows: Array, weights: list[int], is_exact: bool) -> "_ClauseTree":
        clauses = 2 * np.abs(rows) + (rows < 0)
        holds = np.zeros((2 * n + 2, len(rows)), dtype=bool)
        holds[clauses, np.arange(len(rows))[:, None]] = True
        return cls(
            n, clauses.astype(np.int16), np.array(weights, dtype=np.int64), _sets(holds), is_exact
        )

    @property
    def root(self) -> Array:
        return np.zeros((1, self.n + 1), dtype=np.int8)

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        padding = (self.clauses == 0).sum(axis=1)
        by_shortness = [padding >= k for k in range(4)]
        kinds = [*by_shortness, self.weights > 0, self.weights >= ceiling]
        stack = np.concatenate([nodes, np.zeros((self.n + 1, self.n + 1), dtype=np.int8)])
        words = self.holding["lanes"].shape[1]
        why = vectors(self.n + 1, np.int64, words)
        marks = np.zeros((2, 2 * self.n + 2), dtype=np.int64)
        is_unweighted = (self.weights == 1).all()
        is_found, height, work = _explore(
            self.clauses,
            self.weights,
            self.holding,
            _sets(np.array(kinds)),
            is_unweighted,
            self.is_exact,
            stack,
            len(nodes),
            why,
            marks,
            self.weights.copy(),
            ceiling,
            budget * 16 // words + 1,
        )
        work = work * words // 16
        point = np.flatnonzero(stack[height] > 0).tolist() if is_found else None
        return Step(point, stack[:height], work)


def _sets(members: Array) -> Array:
    """Rows of booleans as vectors of bits. Each width is compiled apart, so there are few."""
    words = 16 if members.shape[1] <= 1024 else 64
    bits = np.zeros((len(members), 64 * words), dtype=bool)
    bits[:, : members.shape[1]] = members
    sets = vectors(len(members), np.int64, words)
    sets["lanes"] = np.packbits(bits, axis=1, bitorder="little").view("<i8")
    return sets
