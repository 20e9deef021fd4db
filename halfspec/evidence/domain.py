"""The plans for the size of C_{n,3}, and for its slices."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from halfspec import impl, spec
from halfspec.evidence.common import on_grid
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Symbolic, grid, plan_for
from halfspec.spec.claim import Predicate
from halfspec.spec.claims import domain as claim


def _with_its_points(n: int) -> Case:
    points = list(spec.sparse_vectors(n, 3))
    return {"n": n, "points": points, "count": len(points), "n_cubed": n**3}


@plan_for("domain.size")
def size(profile: Profile) -> Plan:
    return Plan(
        parts={
            "size": claim.cubic_size,
            "domain_size": spec.domain_size,
            "has_point": spec.Halfspaces.has_point,
        },
        checks=[
            on_grid(claim.domain_has_cubic_size, n=range(1, profile.pick(quick=17, full=61))),
            on_grid(claim.class_has_that_domain, n=range(1, 6)),
            Symbolic(claim.domain_outgrows_the_cube),
        ],
        mutants=[
            Mutant("the origin is left out", size=lambda n: claim.cubic_size(n) - 1),
            Mutant(
                "only exactly 3-sparse points count",
                size=lambda n: Fraction(4 * n * (n - 1) * (n - 2), 3),
            ),
            Mutant("k counts from 0", domain_size=lambda n, k: spec.domain_size(n, k - 1)),
            Mutant("any short vector will do", has_point=lambda members, x: len(x) <= members.n),
        ],
        printed=Exhaustive(
            claim.domain_is_below_the_cube, "n ≤ 6", lambda: map(_with_its_points, range(1, 7))
        ),
        worked={"n": 4},
    )


_IGNORES_B = Mutant("a slice ignores b", part=lambda n, x: abs(impl.slice_part(n, x)))
_DROPS_THE_LAST = Mutant("the last nonzero is dropped", point=lambda part, x: x[:-1] if part else x)
_WORKED = spec.Halfspace((3, -2, 1, 4), -1)


@plan_for("domain.slices")
def slices(profile: Profile) -> Plan:
    most = profile.pick(quick=6, full=12)

    def points_and_sets() -> Iterator[Case]:
        for n in range(2, most + 1):
            yield from grid(n=[n], x=spec.sparse_vectors(n, 3), s=range(-n, n + 1))

    return Plan(
        parts={"part": impl.slice_part},
        checks=[
            Exhaustive(
                claim.slices_and_remainder_partition,
                f"every point and set, for 2 ≤ n ≤ {most}",
                points_and_sets,
            )
        ],
        mutants=[
            _IGNORES_B,
            Mutant("the last nonzero decides", part=lambda n, x: impl.slice_part(n, x[::-1])),
            Mutant("i runs to n − 3", part=lambda n, x: impl.slice_part(n - 1, x)),
        ],
        printed=Exhaustive(
            claim.slices_cover_as_printed,
            "n = 3",
            lambda: grid(n=[3], x=sorted(spec.sparse_vectors(3, 3), key=len, reverse=True)),
        ),
        worked={"n": 5, "x": (-2, 3, 5), "s": -2},
    )


def _on_small_halfspaces(predicate: Predicate, name: str, profile: Profile) -> Exhaustive:
    most = profile.pick(quick=3, full=5)

    def cases() -> Iterator[Case]:
        for n in range(3, most + 1):
            numbers = product(product((0, 1, -1), repeat=n), (0, 1, -1, 2, -2))
            for (w, b), x in product(numbers, spec.sparse_vectors(n, 3)):
                yield {"n": n, name: spec.Halfspace(w, b), "x": x}

    scope = f"every point, and every halfspace with |w_i| ≤ 1, |b| ≤ 2 whole, for 3 ≤ n ≤ {most}"
    return Exhaustive(predicate, scope, cases)


@plan_for("domain.slice-restriction")
def slice_restriction(profile: Profile) -> Plan:
    return Plan(
        parts={
            "part": impl.slice_part,
            "point": impl.slice_point,
            "restrict": impl.restrict_to_slice,
        },
        checks=[_on_small_halfspaces(claim.slice_is_two_sparse, "h", profile)],
        mutants=[
            Mutant("the bias stays as it is", restrict=lambda h, part: h),
            Mutant(
                "the bias moves by w_i, whatever b is",
                restrict=lambda h, part: impl.restrict_to_slice(h, abs(part)),
            ),
            _DROPS_THE_LAST,
        ],
        worked={"n": 4, "h": _WORKED, "x": (-1, 2, 4)},
    )


@plan_for("domain.slice-extension")
def slice_extension(profile: Profile) -> Plan:
    return Plan(
        parts={"part": impl.slice_part, "point": impl.slice_point},
        checks=[_on_small_halfspaces(claim.slice_has_every_halfspace, "g", profile)],
        mutants=[_DROPS_THE_LAST, _IGNORES_B],
        worked={"n": 4, "g": _WORKED, "x": (-1, 2, 4)},
    )
