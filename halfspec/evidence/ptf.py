"""The plan for the PTF degree of MAJ_n ∧ MAJ_n."""

from dataclasses import replace
from functools import cache

from halfspec import oracles
from halfspec.evidence.common import on_grid
from halfspec.extend import Certified, Mutant, Plan, Profile, grid, plan_for
from halfspec.spec.claims import ptf as claim
from halfspec.spec.degree import both_majorities, is_dual_witness

_RANGES = [(1, 1), (3, 21), (23, 211), (213, 1863), (1865, 1865)]
"""As the claim states them, for the degrees from 1 on."""

_oracle = cache(oracles.majority_degree)


def _in_doubles(n: int) -> oracles.MajorityDegree:
    """Masses that add up to 1 in doubles, and are read back exactly."""
    exact = _oracle(n)
    total = sum(exact.dual.values())
    return replace(exact, dual={x: int(m / total * 2.0**200) for x, m in exact.dual.items()})


@plan_for("ptf.majority-degree")
def majority_degree(profile: Profile) -> Plan:
    ranges, small = profile.pick(quick=(_RANGES[:3], (1, 3)), full=(_RANGES, (1, 3, 5)))
    return Plan(
        parts={
            "oracle": _oracle,
            "table_oracle": oracles.ptf_degree,
            "of_sums": both_majorities,
            "is_witness": is_dual_witness,
        },
        checks=[
            Certified(
                claim.degree_is_certified,
                f"a polynomial and a dual witness, for every odd n ≤ {ranges[-1][1]:,}",
                lambda: (
                    {"first": first, "last": last, "degree": degree}
                    for degree, (first, last) in enumerate(ranges, 1)
                ),
            ),
            Certified(
                claim.symmetrizing_loses_nothing,
                f"the program over the whole cube gives the same degree, for n ≤ {small[-1]}",
                lambda: grid(n=small),
            ),
            on_grid(claim.sums_decide_both_majorities, n=(1, 3)),
        ],
        mutants=[
            Mutant("the grid stops one step short", oracle=lambda n: _oracle(max(1, n - 2))),
            Mutant("the grid goes one step too far", oracle=lambda n: _oracle(n + 2)),
            Mutant("the dual witness is kept in doubles", oracle=_in_doubles),
            Mutant(
                "the degree is one too low",
                oracle=lambda n: replace(_oracle(n), degree=_oracle(n).degree - 1),
            ),
            Mutant("one majority is enough", of_sums=lambda a, b: 1 if max(a, b) > 0 else -1),
            Mutant(
                "the top degree is not checked",
                is_witness=lambda masses, f, n, degree: is_dual_witness(masses, f, n, degree - 1),
            ),
        ],
        worked={"first": 3, "last": 21, "degree": 2},
        untested="" if profile.name == "full" else "The quick profile stops at n = 211.",
    )
