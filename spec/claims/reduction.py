"""Section 3: from majority clauses to examples."""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, TypeAlias

from annotated_types import Ge

from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import ErmOracle
from halfspec.spec.claims.quantified import AnyAssignment, AnyClause, MajorityFormula
from halfspec.spec.distributions import Distribution, Example, err
from halfspec.spec.formulas import Assignment, Clause, Formula, satisfies
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace, Halfspaces
from halfspec.spec.vectors import Label, sign

ExampleOf: TypeAlias = Callable[[Clause, Label], Example]
DistributionOf: TypeAlias = Callable[[Formula], Distribution]
HalfspaceOf: TypeAlias = Callable[[Assignment], Halfspace]
ValOracle: TypeAlias = Callable[[Formula], Fraction]


@claim("reduction.correspondence", source=paper("Section 3"), prove=True)
def right_iff_satisfied(
    n: Annotated[int, Ge(3)],
    clause: AnyClause,
    psi: AnyAssignment,
    example: UnderTest[ExampleOf],
    halfspace: UnderTest[HalfspaceOf],
) -> bool:
    """h_ψ is right on each of a majority clause's two examples exactly when ψ satisfies it.

    The paper's definition of a clause gives the third literal the sign j₁. It means j₃.
    """
    h = halfspace(psi)
    examples = {example(clause, b) for b in (1, -1)}
    return (
        h in BinaryHalfspaces(n)
        and {y for _, y in examples} == {1, -1}
        and all((h(x) == y) == satisfies(psi, clause, "maj") for x, y in examples)
    )


@step("reduction.correspondence")
def gives_the_papers_example(example: ExampleOf) -> bool:
    """MAJ(−x₂, x₃, x₆) with b = −1 gives ((0, 1, −1, 0, 0, −1), −1)."""
    return example((-2, 3, 6), -1) == ((2, -3, -6), -1)


@claim("reduction.err-val", source=paper("Section 3"), prove=True)
def err_is_one_minus_val(
    n: Annotated[int, Ge(3)],
    phi: MajorityFormula,
    psi: AnyAssignment,
    distribution: UnderTest[DistributionOf],
    halfspace: UnderTest[HalfspaceOf],
) -> bool:
    """The best halfspace with weights ±1 and no bias errs on D_φ with probability 1 − Val(φ).

    The predicate says this assignment by assignment: h_ψ has ψ's signs as its weights, and errs on
    D_φ exactly as often as ψ fails φ. Those h_ψ are all the halfspaces of that kind.
    """
    cost, h = phi.cost(psi), halfspace(psi)
    has_the_signs = h.weights == tuple(map(sign, psi)) and h.bias == 0
    return has_the_signs and cost is not None and err(h, distribution(phi)) == 1 - phi.value(cost)


@step("reduction.err-val")
def the_optima_agree(
    phi: Formula, distribution: DistributionOf, val: ValOracle, erm: ErmOracle
) -> bool:
    """The best binary halfspace errs on D_φ exactly as often as the best assignment fails φ."""
    return erm(BinaryHalfspaces(phi.n), distribution(phi)) == 1 - val(phi)


@claim("reduction.real-weights", source=paper("proof of Theorem 3.1"), prove=True)
def real_weights_do_no_worse(
    n: Annotated[int, Ge(3)],
    phi: MajorityFormula,
    psi: AnyAssignment,
    distribution: UnderTest[DistributionOf],
    halfspace: UnderTest[HalfspaceOf],
) -> bool:
    """The best member of H_{n,3} errs on D_φ with probability at most 1 − Val(φ).

    The predicate gives, for each assignment, a member that does as well. Equality can fail, by our
    own example: MAJ(1, 2, 3), MAJ(1, 2, −3), MAJ(−1, −2, 4) has value 2/3, yet w = (1, 1, 0, 3)
    makes no error on it. The paper's proof needs only the inequality.
    """
    cost, h = phi.cost(psi), halfspace(psi)
    is_member = h in Halfspaces(n, 3)
    return is_member and cost is not None and err(h, distribution(phi)) <= 1 - phi.value(cost)


@step("reduction.real-weights")
def the_real_optimum_is_no_worse(
    phi: Formula, distribution: DistributionOf, val: ValOracle, erm: ErmOracle
) -> bool:
    """The oracles' optima are in that order."""
    return erm(Halfspaces(phi.n, 3), distribution(phi)) <= 1 - val(phi)


@step("reduction.real-weights")
def real_weights_do_better(
    phi: Formula, h: Halfspace, distribution: DistributionOf, val: ValOracle, erm: ErmOracle
) -> bool:
    """h beats every assignment of φ, and the oracle finds a halfspace that is as good as h."""
    d = distribution(phi)
    return erm(Halfspaces(phi.n, 3), d) <= err(h, d) < 1 - val(phi)
