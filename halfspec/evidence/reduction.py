"""The plans for Section 3's reduction."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations

from halfspec import impl, oracles, spec, strategies
from halfspec.evidence.common import on_grid
from halfspec.extend import (
    Case,
    Certified,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Quantified,
    Randomized,
    grid,
    plan_for,
)
from halfspec.oracles import _erm, _val
from halfspec.spec.claim import Predicate
from halfspec.spec.claims import reduction as claim
from halfspec.spec.hypotheses import HypothesisClass


def _clauses(n: int) -> list[spec.Clause]:
    return [x for x in spec.sparse_vectors(n, 3) if len(x) == 3]


def _with_first_sign_twice(clause: spec.Clause, b: int) -> spec.Example:
    first, second, third = clause
    return impl.clause_example((first, second, spec.sign(first) * abs(third)), b)


def _with_fixed_point(clause: spec.Clause, b: int) -> spec.Example:
    return spec.vector(clause), b


_NEGATED = Mutant(
    "true is read as −1", halfspace=lambda psi: impl.assignment_halfspace(tuple(-i for i in psi))
)


@plan_for("reduction.correspondence")
def correspondence(profile: Profile) -> Plan:
    most = profile.pick(quick=4, full=6)

    def every_clause() -> Iterator[Case]:
        for n in range(3, most + 1):
            orders = [order for clause in _clauses(n) for order in permutations(clause)]
            yield from grid(n=[n], clause=orders, psi=spec.cube(n))

    return Plan(
        parts={"example": impl.clause_example, "halfspace": impl.assignment_halfspace},
        checks=[
            Exhaustive(
                claim.right_iff_satisfied,
                f"every clause and assignment with n ≤ {most}",
                every_clause,
            ),
            on_grid(claim.gives_the_papers_example),
            Quantified(claim.right_iff_satisfied, largest=27, smallest=0, examples=60),
        ],
        mutants=[
            Mutant(
                "the third literal takes the sign j₁, as printed", example=_with_first_sign_twice
            ),
            Mutant("b flips the label but not the point", example=_with_fixed_point),
            Mutant("b is ignored", example=lambda clause, b: impl.clause_example(clause, 1)),
            Mutant("b is negated", example=lambda clause, b: impl.clause_example(clause, -b)),
            _NEGATED,
        ],
        worked={"n": 4, "clause": (1, -2, 4), "psi": (1, 2, -3, 4)},
    )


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
_WITH_A_GAP = spec.Formula(4, ((1, 2, 3), (1, 2, -3), (-1, -2, 4)), "maj")
_WORKED = {"n": 4, "phi": _WITH_A_GAP, "psi": (1, 2, -3, 4)}


def _small_formulas(*sizes: tuple[int, int]) -> Iterator[spec.Formula]:
    """Every formula of each (n, m), up to renaming and negating: one clause is MAJ(1, 2, 3)."""
    for n, m in sizes:
        for rest in combinations_with_replacement(_clauses(n), m - 1):
            yield spec.Formula(n, ((1, 2, 3), *rest), "maj")


def _on_every_assignment(predicate: Predicate) -> Exhaustive:
    weighted = spec.Formula(3, ((1, 2, 3), (1, -2, -3)), "maj", (Fraction(2, 3), Fraction(5, 2)))
    return Exhaustive(
        predicate,
        "every assignment of each formula with n = 3 and up to 3 clauses, up to symmetry, and of "
        "one with weights",
        lambda: grid(
            n=[3], phi=[*_small_formulas((3, 1), (3, 2), (3, 3)), weighted], psi=spec.cube(3)
        ),
    )


def _on_random_formulas(predicate: Predicate, max_n: int, examples: int) -> Randomized:
    formulas = strategies.formulas("maj", max_n=max_n, min_size=1, max_size=12, weighted=True)
    cases = formulas.filter(lambda phi: any(phi.weights)).map(lambda phi: {"phi": phi})
    scope = f"the two optima, by every engine, for weighted formulas with n ≤ {max_n}"
    return Randomized(predicate, scope, cases, examples)


@plan_for("reduction.err-val")
def err_val(profile: Profile) -> Plan:
    sizes = profile.pick(
        quick=[(3, 1), (3, 2), (3, 3), (4, 2)], full=[(3, 1), (5, 2), (4, 3), (3, 5)]
    )

    def with_fixed_points(phi: spec.Formula) -> spec.Distribution:
        return spec.Distribution(_with_fixed_point(c, b) for c in phi.clauses for b in (1, -1))

    return Plan(
        parts=_FORMULA_PARTS,
        checks=[
            _on_every_assignment(claim.err_is_one_minus_val),
            Exhaustive(
                claim.the_optima_agree,
                f"the two optima, by every engine, for each formula with (n, m) in {sizes}",
                lambda: grid(phi=_small_formulas(*sizes)),
            ),
            _on_random_formulas(
                claim.the_optima_agree, *profile.pick(quick=(7, 20), full=(9, 600))
            ),
        ],
        mutants=[
            Mutant(
                "a repeated clause counts once in D_φ",
                distribution=lambda phi: spec.Distribution(set(impl.formula_distribution(phi))),
            ),
            Mutant(
                "D_φ ignores the weights",
                distribution=lambda phi: impl.formula_distribution(replace(phi, weights=())),
            ),
            _NEGATED,
            Mutant("b flips the label but not the point", distribution=with_fixed_points),
            Mutant(
                "Val reads the clauses as disjunctions",
                val=lambda phi: spec.val(replace(phi, kind="cnf")),
            ),
            Mutant(
                "ERM returns the all-ones halfspace without searching",
                erm=lambda hypotheses, d: spec.err(spec.Halfspace((1,) * hypotheses.n), d),
            ),
        ],
        worked=_WORKED,
    )


def _without_negative_weights(hypotheses: HypothesisClass, d: spec.Distribution) -> Fraction:
    unsigned = (tuple(int(i > 0) for i in x) for x in spec.cube(hypotheses.n))
    return spec.least_err(map(spec.Halfspace, unsigned), d)


@plan_for("reduction.real-weights")
def real_weights(profile: Profile) -> Plan:
    sizes = profile.pick(quick=[(3, 1), (3, 2), (3, 3)], full=[(3, 1), (4, 2), (4, 3)])
    return Plan(
        parts=_FORMULA_PARTS,
        checks=[
            _on_every_assignment(claim.real_weights_do_no_worse),
            Exhaustive(
                claim.the_real_optimum_is_no_worse,
                f"the two optima, for the formula with a gap and each with (n, m) in {sizes}",
                lambda: grid(phi=[_WITH_A_GAP, *_small_formulas(*sizes)]),
            ),
            Certified(
                claim.real_weights_do_better,
                "w = (1, 1, 0, 3) beats every assignment of the formula with a gap",
                lambda: [{"phi": _WITH_A_GAP, "h": spec.Halfspace((1, 1, 0, 3))}],
            ),
            _on_random_formulas(
                claim.the_real_optimum_is_no_worse, *profile.pick(quick=(6, 15), full=(8, 400))
            ),
        ],
        mutants=[
            _NEGATED,
            Mutant(
                "the two sides are equal, as for H^d",
                the_real_optimum_is_no_worse=lambda phi, distribution, val, erm: (
                    erm(spec.Halfspaces(phi.n, 3), distribution(phi)) == 1 - val(phi)
                ),
            ),
            Mutant(
                "ERM tries only binary weights",
                erm=lambda hypotheses, d: spec.least_err(spec.BinaryHalfspaces(hypotheses.n), d),
            ),
            Mutant("ERM tries only the weights 0 and 1", erm=_without_negative_weights),
        ],
        worked=_WORKED,
    )
