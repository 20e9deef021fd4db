"""Section 3: from majority clauses to examples."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.distributions import Distribution, Example, err
from halfspec.spec.formulas import Assignment, Clause, Formula, satisfies
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace, Halfspaces, HypothesisClass
from halfspec.spec.vectors import Label, sign

ExampleOf: TypeAlias = Callable[[Clause, Label], Example]
DistributionOf: TypeAlias = Callable[[Formula], Distribution]
ValOracle: TypeAlias = Callable[[Formula], Fraction]
ErmOracle: TypeAlias = Callable[[HypothesisClass, Distribution], Fraction]


@claim("reduction.correspondence", source=paper("Section 3"))
def right_iff_satisfied(
    clause: Clause,
    psi: Assignment,
    example: UnderTest[ExampleOf],
    halfspace: UnderTest[Callable[[Assignment], Halfspace]],
) -> bool:
    """h_ψ is right on each of a majority clause's two examples exactly when ψ satisfies it.

    The paper's definition of a clause gives the third literal the sign j₁. It means j₃.
    """
    h = halfspace(psi)
    examples = {example(clause, b) for b in (1, -1)}
    return (
        h in BinaryHalfspaces(len(psi))
        and {y for _, y in examples} == {1, -1}
        and all((h(x) == y) == satisfies(psi, clause, "maj") for x, y in examples)
    )


@step("reduction.correspondence")
def gives_the_papers_example(example: ExampleOf) -> bool:
    """MAJ(−x₂, x₃, x₆) with b = −1 gives ((0, 1, −1, 0, 0, −1), −1)."""
    return example((-2, 3, 6), -1) == ((2, -3, -6), -1)


@claim("reduction.err-val", source=paper("Section 3"))
def err_is_one_minus_val(
    phi: Formula,
    psi: Assignment,
    distribution: UnderTest[DistributionOf],
    halfspace: UnderTest[Callable[[Assignment], Halfspace]],
) -> bool:
    """Err = 1 − Val, assignment by assignment: h_ψ has ψ's signs as its weights, and errs on D_φ
    exactly as often as ψ fails φ.

    Those h_ψ are all the binary halfspaces, so the best of them errs with 1 − Val(φ).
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


@claim("reduction.real-weights", source=paper("proof of Theorem 3.1"))
def real_weights_do_no_worse(
    phi: Formula,
    distribution: UnderTest[DistributionOf],
    val: UnderTest[ValOracle],
    erm: UnderTest[ErmOracle],
) -> bool:
    """With real weights, the best halfspace errs on D_φ at most 1 − Val(φ), and sometimes less.

    The proof needs only this inequality. MAJ(1, 2, 3), MAJ(1, 2, −3), MAJ(−1, −2, 4) has value
    2/3, yet w = (1, 1, 0, 3) makes no error on it.
    """
    return erm(Halfspaces(phi.n, 3), distribution(phi)) <= 1 - val(phi)


@step("reduction.real-weights")
def real_weights_do_better(
    phi: Formula, h: Halfspace, distribution: DistributionOf, val: ValOracle, erm: ErmOracle
) -> bool:
    """h beats every assignment of φ, and the oracle finds a halfspace that is as good as h."""
    d = distribution(phi)
    return erm(Halfspaces(phi.n, 3), d) <= err(h, d) < 1 - val(phi)
