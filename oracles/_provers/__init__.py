"""Proofs of lower bounds, as a certificate holds them. The checker trusts none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from halfspec.oracles._engine import Engine, Event, Found
from halfspec.oracles._search import Cutoff
from halfspec.oracles._worker import run_in_worker


@dataclass(frozen=True)
class Goal:
    """Show that every witness fails items that weigh at least `bound`."""

    problem: str
    items: Sequence[tuple[tuple[int, ...], int]]
    """Examples, rows for "linear", or else literals and how many of them must be true."""
    weights: Sequence[int]
    bound: int
    is_brief: bool = False
    """Whether to give up early."""


_PROVERS = {"halfspace": "for_examples", "ranking": "for_examples", "linear": "for_rows"}


def find_proof(
    goal: Goal, time_limit: float | None, stop_on_interrupt: bool
) -> dict[str, Any] | None:
    """None if the prover gives up, or is stopped."""
    prover = Engine(f"_provers.{_PROVERS.get(goal.problem, 'for_demands')}", "prove")
    cutoff = Cutoff(time_limit, stop_on_interrupt)
    proofs = []

    def keep(event: Event) -> None:
        assert isinstance(event, Found)
        proofs.append(event.witness)

    if cutoff.is_possible:
        try:
            run_in_worker([prover], goal, keep, cutoff.deadline)
        except KeyboardInterrupt:
            if not stop_on_interrupt:
                raise
    else:
        prover(goal, keep)
    return proofs[0] if proofs else None
