"""Plans for Section 3."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations

from hypothesis import strategies as st

from halfspec import impl, oracles, spec, strategies
from halfspec.evidence import definitions, premises, unknowns
from halfspec.evidence.joining import together_with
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
from halfspec.oracles import _erm, _val
from halfspec.spec.claims import reduction as claim
from halfspec.spec.hypotheses import HypothesisClass


def _clauses(n: int) -> list[spec.Clause]:
    return [x for x in spec.sparse_vectors(n, 3) if len(x) == 3]


def _agreed(answers: dict[str, Fraction | None]) -> Fraction:
    answer, *others = set(answers.values())
    if others or answer is None:
        raise oracles.OracleError(f"the engines disagree: {answers}")
    return answer


@cache
def _val_by_every_engine(phi: spec.Formula) -> Fraction:
    answers = {name: oracles.val(phi, engine=name).value for name in _val.ENGINES}
    return _agreed({"spec": spec.val(phi), **answers})


def _err_by_every_engine(hypotheses: HypothesisClass, d: spec.Distribution) -> Fraction:
    engines = _erm.ENGINES[type(hypotheses)]
    return _agreed({name: oracles.erm(hypotheses, d, engine=name).error for name in engines})


_FORMULA_PARTS = {
    "halfspace": impl.assignment_halfspace,
    "distribution": impl.formula_distribution,
    "val": _val_by_every_engine,
    "erm": _err_by_every_engine,
}


def _small_formulas(*sizes: tuple[int, int]) -> Iterator[Case]:
    """Every formula of each (n, m), up to renaming and negating: one clause is MAJ(1, 2, 3)."""
    for n, m in sizes:
        for rest in combinations_with_replacement(_clauses(n), m - 1):
            yield {"phi": spec.Formula(n, ((1, 2, 3), *rest), "maj")}


def _random_formulas(max_n: int) -> st.SearchStrategy[Case]:
    formulas = strategies.formulas("maj", max_n=max_n, min_size=1, max_size=12, weighted=True)
    return formulas.filter(lambda phi: any(phi.weights)).map(lambda phi: {"phi": phi})


def _with_first_sign_twice(clause: spec.Clause, b: int) -> spec.Example:
    first, second, third = clause
    return impl.clause_example((first, second, spec.sign(first) * abs(third)), b)


def _with_fixed_point(clause: spec.Clause, b: int) -> spec.Example:
    return spec.vector(clause), b


def _negated(psi: spec.Vector) -> spec.Halfspace:
    return impl.assignment_halfspace(tuple(-i for i in psi))


def _any_clause(some: Some) -> Case:
    n = some.integer("n", least=3)
    return {"clause": unknowns.clause(some, n), "psi": unknowns.assignment(some, n)}


def _any_formula(some: Some) -> Case:
    phi = unknowns.majority_formula(some)
    return {"phi": phi, "psi": unknowns.assignment(some, phi.n)}


@plan_for("reduction.correspondence")
@together_with(premises.majority_clauses)
def correspondence(profile: Profile) -> Plan:
    most = profile.pick(quick=4, full=6)

    def every_clause() -> Iterator[Case]:
        for n in range(3, most + 1):
            orders = [order for clause in _clauses(n) for order in permutations(clause)]
            yield from grid(clause=orders, psi=spec.cube(n))

    return Plan(
        parts={"example": impl.clause_example, "halfspace": impl.assignment_halfspace},
        checks=[
            Exhaustive(
                claim.right_iff_satisfied,
                f"every clause and assignment with n ≤ {most}",
                every_clause,
            ),
            Exhaustive(claim.gives_the_papers_example, "the paper's own example", lambda: [{}]),
            Symbolic(
                claim.right_iff_satisfied, "every clause and assignment, for every n", _any_clause
            ),
            Randomized(
                claim.right_iff_satisfied,
                "clauses and assignments with n = 30",
                st.fixed_dictionaries(
                    {"clause": strategies.clauses(30), "psi": strategies.assignments(30)}
                ),
                profile.pick(quick=60, full=1000),
            ),
        ],
        mutants=[
            Mutant(
                "the third literal takes the sign j₁, as printed", example=_with_first_sign_twice
            ),
            Mutant("b flips the label but not the point", example=_with_fixed_point),
            Mutant("b is ignored", example=lambda clause, b: impl.clause_example(clause, 1)),
            Mutant("b is negated", example=lambda clause, b: impl.clause_example(clause, -b)),
            Mutant("true is read as −1", halfspace=_negated),
        ],
    )


@plan_for("reduction.err-val")
@together_with(definitions.weighted_formulas)
def err_val(profile: Profile) -> Plan:
    sizes = profile.pick(
        quick=[(3, 1), (3, 2), (3, 3), (4, 2)], full=[(3, 1), (5, 2), (4, 3), (3, 5)]
    )
    max_n = profile.pick(quick=7, full=9)

    def rebuilt(phi: spec.Formula, example: claim.ExampleOf) -> spec.Distribution:
        return spec.Distribution(example(clause, b) for clause in phi.clauses for b in (1, -1))

    return Plan(
        parts=_FORMULA_PARTS,
        checks=[
            Exhaustive(
                claim.err_is_one_minus_val,
                "every assignment of each formula with n = 3 and up to 3 clauses",
                lambda: (
                    {**case, "psi": psi}
                    for case in _small_formulas((3, 1), (3, 2), (3, 3))
                    for psi in spec.cube(3)
                ),
            ),
            Exhaustive(
                claim.the_optima_agree,
                f"every formula with (n, m) in {sizes}, up to symmetry, by every engine",
                lambda: _small_formulas(*sizes),
            ),
            Randomized(
                claim.the_optima_agree,
                f"weighted formulas with n ≤ {max_n}, by every engine",
                _random_formulas(max_n),
                profile.pick(quick=20, full=600),
            ),
            Symbolic(
                claim.err_is_one_minus_val,
                "every assignment, and every formula with whole weights, of any size",
                _any_formula,
            ),
        ],
        mutants=[
            Mutant(
                "a repeated clause counts once in D_φ",
                distribution=lambda phi: spec.Distribution(set(impl.formula_distribution(phi))),
            ),
            Mutant("true is read as −1", halfspace=_negated),
            Mutant(
                "b flips the label but not the point",
                distribution=lambda phi: rebuilt(phi, _with_fixed_point),
            ),
            Mutant(
                "Val reads the clauses as disjunctions",
                val=lambda phi: spec.val(replace(phi, kind="cnf")),
            ),
            Mutant(
                "ERM returns the all-ones halfspace without searching",
                erm=lambda hypotheses, d: spec.err(spec.Halfspace((1,) * hypotheses.n), d),
            ),
        ],
    )


@plan_for("reduction.real-weights")
def real_weights(profile: Profile) -> Plan:
    sizes = profile.pick(quick=[(3, 1), (3, 2), (3, 3)], full=[(3, 1), (4, 2), (4, 3)])
    max_n = profile.pick(quick=6, full=8)
    gap = spec.Formula(4, ((1, 2, 3), (1, 2, -3), (-1, -2, 4)), "maj")

    def with_equality(
        phi: spec.Formula,
        distribution: claim.DistributionOf,
        val: claim.ValOracle,
        erm: claim.ErmOracle,
    ) -> bool:
        return erm(spec.Halfspaces(phi.n, 3), distribution(phi)) == 1 - val(phi)

    def without_negative_weights(hypotheses: HypothesisClass, d: spec.Distribution) -> Fraction:
        unsigned = (tuple(int(i > 0) for i in x) for x in spec.cube(hypotheses.n))
        return spec.least_err(map(spec.Halfspace, unsigned), d)

    return Plan(
        parts=_FORMULA_PARTS,
        checks=[
            Exhaustive(
                claim.real_weights_do_no_worse,
                f"the formula with a gap, and every one with (n, m) in {sizes}, up to symmetry",
                lambda: [*_small_formulas(*sizes), {"phi": gap}],
            ),
            Certified(
                claim.real_weights_do_better,
                "w = (1, 1, 0, 3) beats every assignment of the formula with a gap",
                lambda: [{"phi": gap, "h": spec.Halfspace((1, 1, 0, 3))}],
            ),
            Randomized(
                claim.real_weights_do_no_worse,
                f"weighted formulas with n ≤ {max_n}, by every engine",
                _random_formulas(max_n),
                profile.pick(quick=15, full=400),
            ),
        ],
        mutants=[
            Mutant("the two sides are equal, as for H^d", real_weights_do_no_worse=with_equality),
            Mutant(
                "ERM tries only binary weights",
                erm=lambda hypotheses, d: spec.least_err(spec.BinaryHalfspaces(hypotheses.n), d),
            ),
            Mutant("ERM tries only the weights 0 and 1", erm=without_negative_weights),
        ],
        untested="It follows from reduction.err-val, since binary halfspaces are halfspaces. No "
        "check takes that step for every n.",
    )
