"""Proofs of lower bounds, as a certificate holds them. The checker trusts none."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from halfspec.oracles._engine import Engine, Event, Found
from halfspec.oracles._search import Cutoff
from halfspec.oracles._worker import run_in_worker


@dataclass(frozen=True)
class Goal:
    """Show that every witness fails items that weigh at least `bound`."""

    item_kind: str
    """A key of `_PROVERS`."""
    items: Sequence[tuple[tuple[int, ...], int]]
    weights: Sequence[int]
    bound: int
    is_brief: bool = False
    """Whether to give up early."""
    is_partial: bool = False
    """Whether a proof of a lower bound than `bound` is of use too."""


_PROVERS = {
    "demands": Engine("_provers.for_demands", "prove"),
    "points": Engine("_provers.for_examples", "prove_for_points"),
    "games": Engine("_provers.for_examples", "prove_for_games"),
    "rows": Engine("_provers.for_rows", "prove"),
}


def find_proof(goal: Goal, seconds: float, stop_on_interrupt: bool) -> dict[str, Any] | None:
    """The prover's last proof, which is its best. None if it gives up or is stopped before one."""
    prover = _PROVERS[goal.item_kind]
    cutoff = Cutoff(None if seconds == inf else seconds, stop_on_interrupt)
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
    return proofs[-1] if proofs else None
