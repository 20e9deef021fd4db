"""The plans for the VC dimensions, and for rankings as halfspaces."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np

from halfspec import impl, oracles, spec
from halfspec.evidence.common import on_grid
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, grid, plan_for
from halfspec.oracles._dimension import largest_shattered
from halfspec.spec.claims import dimension as claim
from halfspec.spec.hypotheses import domain


@cache
def _whole_halfspaces(n: int, k: int, has_bias: bool = True) -> set[tuple[int, ...]]:
    """The functions with small whole weights. The count shows that none is missing."""
    weights = np.array(list(product(range(-4 * n, 4 * n + 1), repeat=n)))
    points = [[(i in x) - (-i in x) for i in range(1, n + 1)] for x in spec.sparse_vectors(n, k)]
    scores, bits = weights @ np.array(points).T, 1 << np.arange(len(points))
    biases = range(-4 * n * k - 1, 4 * n * k + 1) if has_bias else [0]
    codes = np.unique([(scores + bias >= 0) @ bits for bias in biases])
    return {tuple(np.where(code & bits, 1, -1).tolist()) for code in codes}


@plan_for("vc.halfspaces")
def halfspaces(profile: Profile) -> Plan:
    most, listed = profile.pick(quick=(7, 2), full=(10, 3))
    return Plan(
        parts={
            "vc": oracles.vc_dimension,
            "count": oracles.count_hypotheses,
            "functions": _whole_halfspaces,
            "largest_shattered": largest_shattered,
        },
        checks=[
            on_grid(claim.halfspaces_have_dimension, n=range(1, most + 1), k=(1, 2, 3)),
            on_grid(claim.listed_halfspaces_agree, n=(1, 2, 3), k=range(1, listed + 1)),
        ],
        mutants=[
            Mutant("the dimension is n", extra=0),
            Mutant("the dimension is n + 2", extra=2),
            Mutant("there is no bias", functions=lambda n, k: _whole_halfspaces(n, k, False)),
            Mutant("h and −h count once", count=lambda h: Fraction(oracles.count_hypotheses(h), 2)),
        ],
        worked={"n": 3, "k": 2},
        untested="Larger n and k.",
    )


def _three_games() -> Case:
    """Three players have only these, but for the order in which a game names its two."""
    cycle = [(1, -2), (2, -3), (-1, 3)]
    return {"n": 3, "choices": [cycle], "no_ranking_gives": claim.impossible_outcomes(3, cycle)}


@plan_for("vc.rankings")
def rankings(profile: Profile) -> Plan:
    most = profile.pick(quick=6, full=7)
    return Plan(
        parts={"vc": oracles.vc_dimension},
        checks=[on_grid(claim.rankings_have_dimension, n=range(2, most + 1))],
        mutants=[
            Mutant("the dimension is n − 2", fewer=2),
            Mutant("it is log₂ of the class's size", vc=lambda h: len(list(h)).bit_length() - 1),
        ],
        printed=Exhaustive(
            claim.rankings_have_dimension_as_printed, "n = 3", lambda: [_three_games()]
        ),
        worked={"n": 4},
        untested="Larger n, where the argument about cycles is not run.",
    )


@plan_for("ranking.inclusion")
def inclusion(profile: Profile) -> Plan:
    most = profile.pick(quick=5, full=7)

    def rankings_and_games() -> Iterator[Case]:
        for n in range(2, most + 1):
            yield from grid(n=[n], ranking=spec.Rankings(n), x=domain(spec.Rankings(n)))

    return Plan(
        parts={"halfspace": impl.ranking_halfspace},
        checks=[
            Exhaustive(
                claim.ranking_is_a_halfspace,
                f"every ranking of up to {most} players",
                rankings_and_games,
            )
        ],
        mutants=[
            Mutant(
                "the best player has the least weight",
                halfspace=lambda r: impl.ranking_halfspace(spec.Ranking(r.order[::-1])),
            ),
            Mutant(
                "σ⁻¹ stands for σ", halfspace=lambda r: spec.Halfspace(tuple(-i for i in r.order))
            ),
        ],
        worked={"n": 3, "ranking": spec.Ranking((3, 1, 2)), "x": (1, -3)},
    )
