"""The plans for the sizes of domains and classes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
from hypothesis import strategies as st

from halfspec import impl, oracles, spec, strategies
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Proved,
    Randomized,
    grid,
    plan_for,
)
from halfspec.impl._slices import shifted_bias
from halfspec.oracles import _theorems
from halfspec.oracles._dimension import largest_shattered
from halfspec.spec.claims import domain as claim


@plan_for("domain.size")
def size(profile: Profile) -> Plan:
    most = profile.pick(quick=16, full=60)
    return Plan(
        parts={"size": claim.cubic_size, "domain_size": spec.domain_size},
        checks=[
            Exhaustive(
                claim.domain_has_cubic_size,
                f"the points, counted one by one, for n ≤ {most}",
                lambda: grid(n=range(1, most + 1)),
            ),
            Proved(_theorems.domain_outgrows_the_cube, "n³ ≤ the formula ≤ 3n³, for every n"),
        ],
        mutants=[
            Mutant("the origin is left out", size=lambda n: claim.cubic_size(n) - 1),
            Mutant(
                "only exactly 3-sparse points count", size=lambda n: 4 * n * (n - 1) * (n - 2) / 3
            ),
            Mutant("k counts from 0", domain_size=lambda n, k: spec.domain_size(n, k - 1)),
        ],
        printed=Exhaustive(claim.domain_is_below_the_cube, "n ≤ 6", lambda: grid(n=range(1, 7))),
    )


@plan_for("domain.slices")
def slices(profile: Profile) -> Plan:
    most = profile.pick(quick=9, full=20)
    return Plan(
        parts={"part": impl.slice_part},
        checks=[
            Exhaustive(
                claim.slices_and_remainder_partition,
                f"every point, for 2 ≤ n ≤ {most}",
                lambda: grid(n=range(2, most + 1)),
            )
        ],
        mutants=[
            Mutant("a slice ignores b", part=lambda n, x: abs(impl.slice_part(n, x))),
            Mutant("the last nonzero decides", part=lambda n, x: impl.slice_part(n, x[::-1])),
            Mutant("i runs to n − 3", part=lambda n, x: impl.slice_part(n - 1, x)),
        ],
        printed=Exhaustive(
            claim.slices_cover_as_printed, "n = 3", lambda: grid(n=[3], x=spec.sparse_vectors(3, 3))
        ),
    )


@plan_for("domain.slice-restriction")
def slice_restriction(profile: Profile) -> Plan:
    most = profile.pick(quick=3, full=5)

    def small() -> Iterator[Case]:
        for n in range(3, most + 1):
            numbers = product(product((0, 1, -1), repeat=n), (0, 1, -1, 2, -2))
            yield from grid(h=[spec.Halfspace(w, b) for w, b in numbers])

    return Plan(
        parts={
            "point": impl.slice_point,
            "restrict": impl.restrict_to_slice,
            "shifted_bias": shifted_bias,
        },
        checks=[
            Exhaustive(
                claim.slice_is_two_sparse,
                f"every halfspace with |w_i| ≤ 1, |b| ≤ 2 whole, and 3 ≤ n ≤ {most}",
                small,
            ),
            Proved(
                _theorems.slice_restriction, "each point keeps its margin, for every n, w and b"
            ),
            Randomized(
                claim.slice_is_two_sparse,
                "rational halfspaces with n ≤ 6",
                st.fixed_dictionaries({"h": st.integers(3, 6).flatmap(strategies.halfspaces)}),
                profile.pick(quick=30, full=500),
            ),
        ],
        mutants=[
            Mutant(
                "the bias stays as it is",
                restrict=lambda h, part: h,
                shifted_bias=lambda bias, b, weight: bias,
            ),
            Mutant(
                "the bias moves by w_i, whatever b is",
                restrict=lambda h, part: impl.restrict_to_slice(h, abs(part)),
                shifted_bias=lambda bias, b, weight: bias + weight,
            ),
            Mutant("the last nonzero is dropped", point=lambda part, x: x[:-1] if part else x),
        ],
    )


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
            Exhaustive(
                claim.halfspaces_have_dimension,
                f"by the rank of the domain, for n ≤ {most} and k ≤ 3",
                lambda: grid(n=range(1, most + 1), k=(1, 2, 3)),
            ),
            Exhaustive(
                claim.listed_halfspaces_agree,
                f"by listing the class and its shattered sets, for n ≤ 3 and k ≤ {listed}",
                lambda: grid(n=(1, 2, 3), k=range(1, listed + 1)),
            ),
        ],
        mutants=[
            Mutant("the dimension is n", extra=0),
            Mutant("the dimension is n + 2", extra=2),
            Mutant("there is no bias", functions=lambda n, k: _whole_halfspaces(n, k, False)),
            Mutant("h and −h count once", count=lambda h: Fraction(oracles.count_hypotheses(h), 2)),
        ],
    )


@plan_for("vc.rankings")
def rankings(profile: Profile) -> Plan:
    most = profile.pick(quick=6, full=7)
    return Plan(
        parts={"vc": oracles.vc_dimension},
        checks=[
            Exhaustive(
                claim.rankings_have_dimension,
                f"every set of games, for 2 ≤ n ≤ {most}",
                lambda: grid(n=range(2, most + 1)),
            )
        ],
        mutants=[
            Mutant("the dimension is n − 2", fewer=2),
            Mutant("it is log₂ of the class's size", vc=lambda h: len(list(h)).bit_length() - 1),
        ],
        printed=Exhaustive(
            claim.rankings_have_dimension_as_printed, "2 ≤ n ≤ 4", lambda: grid(n=(2, 3, 4))
        ),
    )


@plan_for("ranking.inclusion")
def inclusion(profile: Profile) -> Plan:
    most = profile.pick(quick=5, full=7)
    return Plan(
        parts={"halfspace": impl.ranking_halfspace},
        checks=[
            Exhaustive(
                claim.ranking_is_a_halfspace,
                f"every ranking of up to {most} players",
                lambda: grid(ranking=[r for n in range(2, most + 1) for r in spec.Rankings(n)]),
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
    )
