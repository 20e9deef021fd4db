"""Plans for Propositions A.5 to A.8."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

from hypothesis import strategies as st

from halfspec import impl, oracles, spec, strategies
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
from halfspec.oracles._submatrix import find_submatrix
from halfspec.spec import bounds
from halfspec.spec.arithmetic import Real, ln, pi, real, sin
from halfspec.spec.claims import matrix as claim
from halfspec.spec.decomposability import dual_value
from halfspec.spec.matrices import diagonal, difference, matrix


@cache
def beta_bounds(w: spec.Matrix) -> tuple[Fraction, Fraction]:
    result = oracles.least_beta(w)
    return result.lower, result.upper


def split_in_half(w: spec.Matrix) -> spec.Decomposition:
    """P = sym(W)/2 and N = −P: right in everything but being positive semidefinite."""
    half = spec.tensor(spec.sym(w), ((Fraction(1, 2),),))
    return spec.Decomposition(half, spec.tensor(half, ((-1,),)))


def _sign_matrices(*shapes: tuple[int, int]) -> Iterator[tuple[spec.Matrix, spec.Decomposition]]:
    """Every sign matrix of these shapes, decomposed as W·I."""
    for height, width in shapes:
        for w in product(product((1, -1), repeat=width), repeat=height):
            rows = [dict[object, int](enumerate(row)) for row in w]
            yield w, from_factors(rows, [{j: 1} for j in range(width)])


def _small_squares() -> Iterator[spec.Matrix]:
    yield from product(product((-1, 0, 1, 2), repeat=2), repeat=2)
    for a, b, c in product([Fraction(halves, 2) for halves in (0, 2, 5)], repeat=3):
        for s, t, u in product([Fraction(thirds, 3) for thirds in (-3, 0, 2)], repeat=3):
            yield (a, s, t), (s, b, u), (t, u, c)
    for top, corner, last in product((0, 2, 3), (-2, 1, 2), (1, 2, 5)):
        yield (top, 0, 0, 0), (0, 3, 1, corner), (0, 1, 2, 1), (0, corner, 1, last)
        yield (3, 1, 2, corner), (1, top, 1, 1), (2, 1, 4, -1), (corner, 1, -1, last)


def _whatever_n_is(d: spec.Decomposition, w: spec.Matrix, beta: Fraction) -> bool:
    differs = difference(d.positive, d.negative) == spec.sym(w)
    return spec.is_psd(d.positive) and differs and d.beta <= beta


@plan_for("matrix.tensor")
def tensor(profile: Profile) -> Plan:
    shapes = profile.pick(quick=[(1, 1), (1, 3), (2, 2)], full=[(1, 1), (1, 3), (2, 2), (3, 2)])
    squares = [((a, b), (b, c)) for a, b, c in product((0, 1, 4), (-1, 0, 2), (0, 1, 4))]

    def small() -> Iterator[Case]:
        for (w, d), a in product(_sign_matrices(*shapes), filter(spec.is_psd, squares)):
            yield {"w": w, "d": d, "a": a}

    def with_sum(w: spec.Matrix, d: spec.Decomposition, a: spec.Matrix) -> bool:
        beta = d.beta + max(row[i] for i, row in enumerate(a))
        return spec.is_decomposition(impl.decompose_tensor(d, a), spec.tensor(w, a), beta)

    return Plan(
        parts={
            "decompose_tensor": impl.decompose_tensor,
            "psd": spec.is_psd,
            "accepts": spec.is_decomposition,
        },
        checks=[
            Exhaustive(
                claim.psd_goes_by_the_minors,
                "`is_psd` accepts and rejects as the minors say, on small matrices up to 4 × 4",
                lambda: grid(a=_small_squares()),
            ),
            Exhaustive(
                claim.decompositions_are_as_defined,
                "`is_decomposition` rejects each way of breaking the definition, on 1 × 1 matrices",
                lambda: grid(w=(1, -1), p=squares, n=squares, beta=(1, 3, 4)),
            ),
            Exhaustive(
                claim.tensor_is_decomposable,
                f"every sign matrix with a shape in {shapes}, by a grid of 2 × 2 PSD matrices",
                small,
            ),
            Randomized(
                claim.tensor_is_decomposable,
                "rational matrices up to 3 × 3, of every rank",
                st.builds(
                    lambda pair, a: {"w": pair[0], "d": pair[1], "a": a},
                    strategies.decomposed_matrices(),
                    strategies.psd_matrices(),
                ),
                profile.pick(quick=80, full=1000),
            ),
        ],
        mutants=[
            Mutant("the bound is α + β", tensor_is_decomposable=with_sum),
            Mutant("only the diagonal is looked at", psd=lambda a: min(diagonal(a)) >= 0),
            Mutant("N need not be positive semidefinite", accepts=_whatever_n_is),
            Mutant(
                "the factors are swapped, as A ⊗ P",
                decompose_tensor=lambda d, a: spec.Decomposition(
                    spec.tensor(a, d.positive), spec.tensor(a, d.negative)
                ),
            ),
            Mutant(
                "J stands in for A",
                decompose_tensor=lambda d, a: impl.decompose_tensor(d, spec.ones(len(a))),
            ),
        ],
        untested="Larger matrices, and irrational entries.",
    )


@plan_for("matrix.submatrix")
def submatrix(profile: Profile) -> Plan:
    shapes = profile.pick(quick=[(1, 2), (2, 2), (2, 3)], full=[(1, 2), (2, 2), (2, 3), (3, 3)])

    def kept(count: int) -> list[tuple[int, ...]]:
        return [c for size in range(1, count + 1) for c in combinations(range(count), size)]

    def small() -> Iterator[Case]:
        for w, d in _sign_matrices(*shapes):
            yield from grid(w=[w], d=[d], rows=kept(len(w)), columns=kept(len(w[0])))

    @st.composite
    def random(draw: st.DrawFn) -> Case:
        w, d = draw(strategies.decomposed_matrices(5))
        rows, columns = (draw(st.sampled_from(kept(count))) for count in (len(w), len(w[0])))
        return {"w": w, "d": d, "rows": rows, "columns": columns}

    def with_smaller_beta(
        w: spec.Matrix, d: spec.Decomposition, rows: Sequence[int], columns: Sequence[int]
    ) -> bool:
        smaller = impl.decompose_submatrix(d, len(w), rows, columns)
        beta = d.beta * Fraction(len(rows), len(w))
        return spec.is_decomposition(smaller, spec.submatrix(w, rows, columns), beta)

    return Plan(
        parts={"decompose_submatrix": impl.decompose_submatrix},
        checks=[
            Exhaustive(
                claim.submatrix_is_decomposable,
                f"every submatrix of every sign matrix with a shape in {shapes}",
                small,
            ),
            Randomized(
                claim.submatrix_is_decomposable,
                "rational matrices up to 5 × 5",
                random(),
                profile.pick(quick=80, full=1000),
            ),
        ],
        mutants=[
            Mutant(
                "β shrinks with the share of rows kept", submatrix_is_decomposable=with_smaller_beta
            ),
            Mutant(
                "column j is looked up at j, not after the rows",
                decompose_submatrix=lambda d, height, rows, columns: impl.decompose_submatrix(
                    d, 0, rows, columns
                ),
            ),
            Mutant(
                "the last rows are deleted, whichever were asked for",
                decompose_submatrix=lambda d, height, rows, columns: impl.decompose_submatrix(
                    d, height, range(len(rows)), columns
                ),
            ),
        ],
        untested="Larger matrices, and irrational entries.",
    )


@plan_for("matrix.triangular")
def triangular(profile: Profile) -> Plan:
    explicit, solved, summed = profile.pick(quick=(20, 10, 64), full=(65, 32, 512))

    def without_last_term(n: int) -> Real:
        return bounds.least_triangular_beta(n) - 1 / sin(pi / (2 * n)) / (2 * n)

    return Plan(
        parts={
            "decompose_triangular": impl.decompose_triangular,
            "beta": bounds.triangular_beta,
            "closed_form": bounds.least_triangular_beta,
            "least_beta": beta_bounds,
            "accepts": spec.is_lower_bound,
        },
        checks=[
            Exhaustive(
                claim.duals_are_as_defined,
                "`is_lower_bound` rejects each way of breaking the definition, on 1 × 1 matrices",
                lambda: grid(
                    w=(1, -2),
                    q=range(-2, 3),
                    d=product((-1, 0, 1, 4), repeat=2),
                    beta=[Fraction(i, 10) for i in (0, 2, 4, 5, 9)],
                ),
            ),
            Exhaustive(
                claim.beta_is_attained,
                "β is (1 + ⌈log₂ n⌉)/2, and the construction has just that, for n ≤ 17",
                lambda: grid(n=range(1, 18)),
            ),
            Certified(
                claim.triangular_is_decomposable,
                f"an explicit P and N for every n ≤ {explicit}",
                lambda: grid(n=range(1, explicit + 1)),
            ),
            Certified(
                claim.closed_form_is_least,
                f"the closed form is the least β to within 10⁻⁶, for every n ≤ {solved}",
                lambda: grid(n=range(1, solved + 1)),
            ),
            Exhaustive(
                claim.closed_form_is_logarithmic,
                f"the closed form is (ln n)/π plus between 0 and 1/2, for 2 ≤ n ≤ {summed}",
                lambda: grid(n=range(2, summed + 1)),
            ),
        ],
        mutants=[
            Mutant(
                "a dual need not be positive semidefinite",
                accepts=lambda dual, w, beta: (
                    sum(dual.diagonal) > 0 and beta <= dual_value(dual, w)
                ),
            ),
            Mutant("β is the constant 1", beta=lambda n: Fraction(1)),
            Mutant("log₂ n is rounded down", beta=lambda n: Fraction(n.bit_length(), 2)),
            Mutant(
                "P and N need not be positive semidefinite",
                decompose_triangular=lambda n: split_in_half(spec.triangular(n)),
            ),
            Mutant(
                "β is the whole max-norm", closed_form=lambda n: 2 * bounds.least_triangular_beta(n)
            ),
            Mutant("the sum stops at n − 1", closed_form=without_last_term),
            Mutant(
                "the least β is 1/2 + (ln n)/π",
                closed_form=lambda n: real(Fraction(1, 2)) + ln(n) / pi,
            ),
        ],
        worked={"n": 3},
        untested="Larger n. The closed form of the least β is an observation, with no proof.",
    )


def _sorted_staircases(most: int) -> Iterator[Case]:
    for n in range(1, most + 1):
        yield from grid(steps=combinations_with_replacement(range(n + 1), n))


def _any_sorted_staircase(some: Some) -> Case:
    n = some.integer("n", least=1)
    steps = tuple(some.integer("step", i, least=0, most=n) for i in range(n))
    some.assume(all(steps[i - 1] <= steps[i] for i in range(1, n)))
    return {"steps": steps}


@plan_for("matrix.staircase-submatrix")
def staircase_submatrix(profile: Profile) -> Plan:
    most, searched = profile.pick(quick=(6, 6), full=(7, 7))

    def misplaced(fault: str, cell: Callable[[int, int, int, int], tuple[int, int]]) -> Mutant:
        def embed(steps: Sequence[int]) -> tuple[Sequence[int], ...]:
            return tuple(
                zip(*(cell(len(steps), i, step, i) for i, step in enumerate(steps)), strict=True)
            )

        return Mutant(fault, embed=embed)

    def with_matrices(case: Case) -> Case:
        n = len(case["steps"])
        whole = spec.tensor(spec.triangular(n), spec.ones(n))
        return {"n": n, **case, "staircase": spec.staircase(case["steps"]), "tensor": whole}

    def backwards(w: spec.Matrix, whole: spec.Matrix) -> claim.Selection | None:
        return find_submatrix(matrix(len(w), len(w), lambda i, j: w[i][-1 - j]), whole)

    return Plan(
        parts={
            "embed": impl.embed_staircase,
            "find_submatrix": find_submatrix,
        },
        checks=[
            Exhaustive(
                claim.staircase_is_a_submatrix,
                f"the rows and columns of every sorted staircase with n ≤ {most}",
                lambda: _sorted_staircases(most),
            ),
            Symbolic(
                claim.staircase_is_a_submatrix,
                "every sorted staircase, for every n",
                _any_sorted_staircase,
            ),
            Exhaustive(
                claim.printed_misses_one_staircase,
                f"T_n ⊗ J misses j(i) = i and no other staircase, for n ≤ {searched}",
                lambda: _sorted_staircases(searched),
            ),
        ],
        printed=Exhaustive(
            claim.staircase_is_a_submatrix_as_printed,
            "the statement as printed",
            lambda: map(with_matrices, _sorted_staircases(searched)),
        ),
        mutants=[
            misplaced("equal rows share one row of T ⊗ J", lambda n, i, step, j: (step * n, j * n)),
            misplaced(
                "columns lie one block too far", lambda n, i, step, j: (step * n + i, (j + 1) * n)
            ),
            Mutant("the search reads the columns backwards", find_submatrix=backwards),
        ],
        worked={"steps": (1, 2)},
    )


@plan_for("matrix.staircase")
def staircase(profile: Profile) -> Plan:
    most, solved, largest = profile.pick(quick=(4, 3, 12), full=(5, 5, 24))

    def every_staircase() -> Iterator[Case]:
        for n in range(1, most + 1):
            yield from grid(steps=product(range(n + 1), repeat=n))

    return Plan(
        parts={
            "decompose_staircase": impl.decompose_staircase,
            "beta": bounds.staircase_beta,
            "closed_form": bounds.least_triangular_beta,
            "least_beta": beta_bounds,
        },
        checks=[
            Exhaustive(
                claim.staircase_is_decomposable,
                f"an explicit P and N for every staircase with n ≤ {most}",
                every_staircase,
            ),
            Certified(
                claim.staircase_is_no_worse_than_triangular,
                f"the least β is at most T_{{n+1}}'s, for every sorted staircase with n ≤ {solved}",
                lambda: _sorted_staircases(solved),
            ),
            Randomized(
                claim.staircase_is_decomposable,
                f"staircases with n ≤ {largest}",
                st.fixed_dictionaries({"steps": strategies.staircases(largest)}),
                profile.pick(quick=60, full=600),
            ),
        ],
        mutants=[
            Mutant(
                "the rows are sorted and never put back",
                decompose_staircase=lambda steps: impl.decompose_staircase(sorted(steps)),
            ),
            Mutant(
                "the decomposition is cut from T_n",
                decompose_staircase=lambda steps: impl.decompose_staircase(
                    [min(step, len(steps) - 1) for step in steps]
                ),
            ),
            Mutant(
                "P and N need not be positive semidefinite",
                decompose_staircase=lambda steps: split_in_half(spec.staircase(steps)),
            ),
            Mutant("every staircase is as easy as J", closed_form=lambda n: real(Fraction(1, 2))),
        ],
        worked={"steps": (2, 0)},
        untested="Larger staircases.",
    )
