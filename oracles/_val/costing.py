"""A formula as one cost function in machine words, for the compiled searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube.cubic import CORNERS, Cubic, shift_to_fit
from halfspec.spec.formulas import Clause, Formula


@dataclass(frozen=True)
class Cost:
    """The exact cost, where a hard clause weighs `forbidden`: more than all the soft ones."""

    forbidden: int
    n: int
    needed: int
    literals: Array
    owners: Array
    weights: Array

    @classmethod
    def of(cls, phi: Formula) -> "Cost":
        clauses = phi.clauses + phi.hard
        forbidden = sum(phi.whole_weights) + 1
        return cls(
            forbidden,
            phi.n,
            2 if phi.kind == "maj" else 1,
            np.fromiter(chain.from_iterable(clauses), dtype=np.int64),
            np.repeat(np.arange(len(clauses)), np.fromiter(map(len, clauses), dtype=np.int64)),
            np.array(phi.whole_weights + (forbidden,) * len(phi.hard), dtype=object),
        )

    def __call__(self, true: Sequence[int]) -> int:
        is_true = np.isin(np.arange(self.n + 1), true)
        holds = is_true[np.abs(self.literals)] == (self.literals > 0)
        support = np.bincount(self.owners[holds], minlength=len(self.weights))
        return int(self.weights[support < self.needed].sum())


def narrowed(phi: Formula, copies: int = 1) -> tuple[int, list[int], int]:
    """A shift, the soft weights without that many low bits, and a weight for the hard clauses.

    The weights fit a `Cubic` even if each clause is there `copies` times.
    """
    total = sum(phi.whole_weights)
    shift = shift_to_fit((total + 1) * (len(phi.hard) + 1) * copies)
    return shift, [weight >> shift for weight in phi.whole_weights], (total >> shift) + 1


def plain(clause: Clause) -> Clause | None:
    """A disjunction without repeats, or None if it always holds."""
    if len(set(map(abs, clause))) == len(clause):
        return clause
    literals = dict.fromkeys(clause)
    return None if any(-literal in literals for literal in literals) else tuple(literals)


def padded(clauses: Sequence[Clause]) -> Array:
    """Clauses of up to three literals as rows, filled up with 0."""
    rows = chain.from_iterable((*clause, 0, 0, 0)[:3] for clause in clauses)
    return np.fromiter(rows, dtype=np.int64).reshape(-1, 3)


def failed_weight(n: int, rows: Array, weights: Sequence[int], needed: int) -> Cubic:
    """The weight of the rows that have fewer than `needed` true literals."""
    support = (np.sign(rows)[:, None] == CORNERS).sum(axis=2)
    tables = (support < needed) * np.array(weights, dtype=np.int64).reshape(-1, 1)
    return Cubic.of_tables(n, np.abs(rows), tables)


def short_part(phi: Formula, soft_weights: list[int], hard_weight: int) -> Cubic:
    """The failed weight of the clauses that have up to three literals."""
    weights = soft_weights + [hard_weight] * len(phi.hard)
    clauses = phi.clauses + phi.hard
    plain_clauses = clauses if phi.kind == "maj" else map(plain, clauses)
    short = [
        (clause, weight)
        for clause, weight in zip(plain_clauses, weights, strict=True)
        if clause is not None and len(clause) <= 3
    ]
    rows = padded([clause for clause, _ in short])
    needed = 2 if phi.kind == "maj" else 1
    return failed_weight(phi.n, rows, [weight for _, weight in short], needed)
