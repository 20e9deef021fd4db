"""The plan for Lemma A.3."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec.evidence import unknowns
from halfspec.evidence.decompositions import beta_bounds, split_in_half
from halfspec.extend import (
    Case,
    Certified,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Randomized,
    Some,
    Symbolic,
    grid,
    plan_for,
)
from halfspec.impl._decompositions import from_factors
from halfspec.impl._realization import margin
from halfspec.spec import bounds
from halfspec.spec.claims import matrix as claim

Realized = tuple[spec.Matrix, spec.Decomposition]


def _ties_go_down(h: spec.Halfspace, r: int) -> Realized:
    return impl.realize(replace(h, bias=h.bias - Fraction(1, 1000)), r)


def _not_semidefinite(h: spec.Halfspace, r: int) -> Realized:
    w, _ = impl.realize(h, r)
    return w, split_in_half(w)


def _any_halfspace_and_point(some: Some) -> Case:
    n = some.integer("n", least=1)
    return {"h": unknowns.halfspace(some, n), "x": unknowns.point(some, n, 2)}


def _any_two_columns(some: Some) -> Case:
    r = 0 if some.boolean("is_zero") else 2 if some.boolean("is_positive") else -2
    row, left, right, bias = map(some.fraction, ("row", "left", "right", "bias"))
    return {"r": r, "row": row, "left": left, "right": right, "bias": bias}


@plan_for("matrix.five-sets")
def five_sets(profile: Profile) -> Plan:
    return Plan(
        parts={"part": impl.realization_part},
        checks=[
            Symbolic(
                claim.five_sets_partition, "every point, for every n", _any_halfspace_and_point
            )
        ],
        mutants=[
            Mutant("parts go by the number of nonzeros", part=len),
            Mutant("the sets −r and r are one", part=lambda x: abs(impl.realization_part(x))),
        ],
        worked={"x": (-2, -5)},
    )


@plan_for("matrix.realization")
def realization(profile: Profile) -> Plan:
    most, largest, solved = profile.pick(quick=(3, 9, 5), full=(4, 16, 10))

    def small() -> Iterator[Case]:
        for n in range(1, most + 1):
            numbers = product(product((0, 1, -1), repeat=n), (0, 1, -1, 2, -2))
            yield from grid(h=[spec.Halfspace(w, b) for w, b in numbers], r=(0, 1, -1, 2, -2))

    return Plan(
        parts={
            "part": impl.realization_part,
            "cell": impl.realization_cell,
            "margin": margin,
            "sign": spec.sign,
            "realize": impl.realize,
            "beta": bounds.realization_beta,
            "least_beta": beta_bounds,
        },
        checks=[
            Exhaustive(
                claim.betas_are_as_stated,
                "β is 3/2 in Case 3 and a staircase's elsewhere, for n ≤ 64",
                lambda: grid(n=range(1, 65), r=range(-2, 3)),
            ),
            Exhaustive(
                claim.the_boundary_is_positive,
                "the sign is +1 from 0 on, and −1 just below",
                lambda: grid(t=(0, Fraction(1, 10**9), Fraction(-1, 10**9), 1, -1)),
            ),
            Exhaustive(
                claim.part_is_realized,
                f"every part and halfspace with |w_i| ≤ 1, |b| ≤ 2 whole, and n ≤ {most}",
                small,
            ),
            Symbolic(
                claim.cell_holds_the_label,
                "each point's cell holds its label, for every n, w and b",
                _any_halfspace_and_point,
                skipping=(from_factors, impl.decompose_staircase, impl.decompose_submatrix),
            ),
            Symbolic(
                claim.one_order_makes_a_staircase,
                "Cases 1 and 2 are staircases, for all weights",
                _any_two_columns,
            ),
            Certified(
                claim.case_three_is_loose,
                f"Case 3 needs β = 3/2 − 2/n to within 10⁻⁶, for 3 ≤ n ≤ {solved}",
                lambda: grid(n=range(3, solved + 1)),
            ),
            Randomized(
                claim.part_is_realized,
                f"rational halfspaces with n ≤ {largest}",
                st.fixed_dictionaries(
                    {
                        "h": st.integers(1, largest).flatmap(strategies.halfspaces),
                        "r": st.integers(-2, 2),
                    }
                ),
                profile.pick(quick=100, full=1500),
            ),
        ],
        mutants=[
            Mutant("Case 3 has a staircase's β", beta=lambda n, r: bounds.staircase_beta(n)),
            Mutant("a cell holds the product of two weights", margin=lambda r, u, v, b: u * v + b),
            Mutant(
                "e_i − e_j is read at (j, i)",
                cell=lambda x: impl.realization_cell(x)[::-1],
            ),
            Mutant(
                "the origin is read off the diagonal",
                cell=lambda x: impl.realization_cell(x) if x else (0, 1),
            ),
            Mutant(
                "the bias is dropped",
                realize=lambda h, r: impl.realize(replace(h, bias=0), r),
            ),
            Mutant("sign(0) is −1 everywhere", sign=lambda t: -spec.sign(-t)),
            Mutant("sign(0) is −1", realize=_ties_go_down),
            Mutant(
                "part −r uses the matrix of part r", realize=lambda h, r: impl.realize(h, abs(r))
            ),
            Mutant("P and N need not be positive semidefinite", realize=_not_semidefinite),
            Mutant("Case 3 needs the printed β = 3", worst=lambda n: Fraction(3)),
        ],
        worked={"h": spec.Halfspace((2, -1), 1), "r": 0},
        untested="That the matrices decompose is checked only at the listed sizes.",
    )
