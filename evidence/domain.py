"""The plans for the size of C_{n,3}, and for its slices."""

from collections.abc import Iterator
from itertools import product

from hypothesis import strategies as st

from halfspec import impl, spec, strategies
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
