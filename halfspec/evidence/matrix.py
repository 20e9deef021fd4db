"""The plans for Propositions A.5 to A.8, and for Lemma A.3."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

from hypothesis import strategies as st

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
from halfspec.impl._decompositions import from_factors, order_factors, triangular_factors
from halfspec.oracles._submatrix import find_submatrix
from halfspec.spec import bounds
from halfspec.spec.arithmetic import Real, ln, pi, real, sin
from halfspec.spec.claims import matrix as claim
from halfspec.spec.matrices import diagonal, matrix

_HALF = Fraction(1, 2)
_FACTORS = {"order_factors": order_factors, "triangular_factors": triangular_factors}


@cache
def _beta_bounds(w: spec.Matrix) -> tuple[Fraction, Fraction]:
    result = oracles.least_beta(w)
    return result.lower, result.upper


def _split_in_half(w: spec.Matrix) -> spec.Decomposition:
    """P = sym(W)/2 and N = −P: right in everything but being positive semidefinite."""
    half = spec.tensor(spec.sym(w), ((_HALF,),))
    return spec.Decomposition(half, spec.tensor(half, ((-1,),)))


def _given(w: spec.Matrix, d: spec.Decomposition) -> Case:
    return {"height": len(w), "width": len(w[0]), "w": w, "d": d}


def _sign_matrices(*shapes: tuple[int, int]) -> Iterator[Case]:
    """Every sign matrix of these shapes, decomposed as W·I."""
    for height, width in shapes:
        units = [[(0, int(j == k)) for k in range(width)] for j in range(width)]
        for w in product(product((1, -1), repeat=width), repeat=height):
            yield _given(w, from_factors([[(0, entry) for entry in row] for row in w], units))


_ROW = _given(((1, -1),), from_factors([[(0, 1)]], [[(0, 1)], [(0, -1)]]))


@plan_for("matrix.tensor")
def tensor(profile: Profile) -> Plan:
    shapes = profile.pick(quick=[(1, 1), (1, 3), (2, 2)], full=[(1, 1), (1, 3), (2, 2), (3, 2)])
    squares = [((a, b), (b, c)) for a, b, c in product((0, 1, 4), (-1, 0, 2), (0, 1, 4))]

    def small() -> Iterator[Case]:
        for given, a in product(_sign_matrices(*shapes), filter(spec.is_psd, squares)):
            yield {**given, "n": 2, "a": a}

    def with_sum(w: spec.Matrix, d: spec.Decomposition, a: spec.Matrix) -> bool:
        beta = d.beta + max(diagonal(a))
        return spec.is_decomposition(impl.decompose_tensor(d, a), spec.tensor(w, a), beta)

    return Plan(
        parts={"decompose_tensor": impl.decompose_tensor},
        checks=[
            Exhaustive(
                claim.tensor_is_decomposable,
                f"every sign matrix with a shape in {shapes}, by a grid of 2 × 2 PSD matrices",
                small,
            ),
            Randomized(
                claim.tensor_is_decomposable,
                "rational matrices up to 3 × 3, of every rank",
                st.builds(
                    lambda pair, a: {**_given(*pair), "n": len(a), "a": a},
                    strategies.decomposed_matrices(),
                    strategies.psd_matrices(),
                ),
                profile.pick(quick=80, full=1000),
            ),
        ],
        mutants=[
            Mutant("the bound is α + β", tensor_is_decomposable=with_sum),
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
        worked={**_ROW, "n": 2, "a": ((2, 1), (1, 1))},
    )


@plan_for("matrix.submatrix")
def submatrix(profile: Profile) -> Plan:
    shapes = profile.pick(quick=[(1, 2), (2, 2), (2, 3)], full=[(1, 2), (2, 2), (2, 3), (3, 3)])

    def kept(count: int) -> list[tuple[int, ...]]:
        return [c for size in range(1, count + 1) for c in combinations(range(count), size)]

    def small() -> Iterator[Case]:
        for given in _sign_matrices(*shapes):
            for cut in grid(rows=kept(given["height"]), columns=kept(given["width"])):
                yield {**given, **cut}

    @st.composite
    def random(draw: st.DrawFn) -> Case:
        w, d = draw(strategies.decomposed_matrices(5))
        rows, columns = (draw(st.sampled_from(kept(count))) for count in (len(w), len(w[0])))
        return {**_given(w, d), "rows": rows, "columns": columns}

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
        worked={**_ROW, "rows": [0], "columns": [1]},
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
            "least_beta": _beta_bounds,
            **_FACTORS,
        },
        checks=[
            on_grid(claim.beta_is_attained, n=range(1, 18)),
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
            on_grid(claim.closed_form_is_logarithmic, n=range(2, summed + 1)),
        ],
        mutants=[
            Mutant("β is the constant 1", beta=lambda n: Fraction(1)),
            Mutant("log₂ n is rounded down", beta=lambda n: Fraction(n.bit_length(), 2)),
            Mutant(
                "P and N need not be positive semidefinite",
                decompose_triangular=lambda n: _split_in_half(spec.triangular(n)),
            ),
            Mutant(
                "β is the whole max-norm", closed_form=lambda n: 2 * bounds.least_triangular_beta(n)
            ),
            Mutant("the sum stops at n − 1", closed_form=without_last_term),
            Mutant("the least β is 1/2 + (ln n)/π", closed_form=lambda n: _HALF + ln(n) / pi),
        ],
        worked={"n": 3},
        untested="The closed form of the least β is an observation, with no proof.",
    )


def _sorted_staircases(most: int) -> Iterator[Case]:
    for n in range(1, most + 1):
        yield from grid(n=[n], steps=combinations_with_replacement(range(n + 1), n))


def _misplaced(cell: Callable[[int, int, int], tuple[int, int]]) -> Callable[..., claim.Selection]:
    """An embedding, from n, i and j(i) to the i-th row and column that it keeps."""

    def embed(steps: Sequence[int]) -> claim.Selection:
        cells = [cell(len(steps), i, step) for i, step in enumerate(steps)]
        return [row for row, _ in cells], [column for _, column in cells]

    return embed


def _with_matrices(case: Case) -> Case:
    whole = spec.tensor(spec.triangular(case["n"]), spec.ones(case["n"]))
    return {**case, "staircase": spec.staircase(case["steps"]), "tensor": whole}


def _backwards(w: spec.Matrix, whole: spec.Matrix) -> claim.Selection | None:
    return find_submatrix(matrix(len(w), len(w), lambda i, j: w[i][-1 - j]), whole)


@plan_for("matrix.staircase-submatrix")
def staircase_submatrix(profile: Profile) -> Plan:
    most = profile.pick(quick=6, full=7)
    return Plan(
        parts={"embed": impl.embed_staircase, "find_submatrix": find_submatrix},
        checks=[
            Exhaustive(
                claim.staircase_is_a_submatrix,
                f"the rows and columns of every sorted staircase with n ≤ {most}",
                lambda: _sorted_staircases(most),
            ),
            Exhaustive(
                claim.printed_misses_one_staircase,
                f"T_n ⊗ J misses j(i) = i and no other staircase, for n ≤ {most}",
                lambda: _sorted_staircases(most),
            ),
        ],
        printed=Exhaustive(
            claim.staircase_is_a_submatrix_as_printed,
            "the statement as printed",
            lambda: map(_with_matrices, _sorted_staircases(most)),
        ),
        mutants=[
            Mutant(
                "equal rows share one row of T ⊗ J",
                embed=_misplaced(lambda n, i, step: (step * n, i * n)),
            ),
            Mutant(
                "columns lie one block too far",
                embed=_misplaced(lambda n, i, step: (step * n + i, (i + 1) * n)),
            ),
            Mutant("the search reads the columns backwards", find_submatrix=_backwards),
        ],
        worked={"n": 2, "steps": (1, 2)},
    )


@plan_for("matrix.staircase")
def staircase(profile: Profile) -> Plan:
    most, solved, largest, examples = profile.pick(quick=(4, 3, 11, 60), full=(5, 5, 23, 600))

    def every_staircase() -> Iterator[Case]:
        for n in range(1, most + 1):
            yield from grid(n=[n], steps=product(range(n + 1), repeat=n))

    return Plan(
        parts={
            "decompose_staircase": impl.decompose_staircase,
            "beta": bounds.staircase_beta,
            "closed_form": bounds.least_triangular_beta,
            "least_beta": _beta_bounds,
            **_FACTORS,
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
            Quantified(
                claim.staircase_is_decomposable, largest=largest, smallest=0, examples=examples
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
                decompose_staircase=lambda steps: _split_in_half(spec.staircase(steps)),
            ),
            Mutant("every staircase is as easy as J", closed_form=lambda n: real(_HALF)),
        ],
        worked={"n": 2, "steps": (2, 0)},
    )


@plan_for("matrix.five-sets")
def five_sets(profile: Profile) -> Plan:
    return Plan(
        parts={"part": impl.realization_part},
        checks=[Quantified(claim.five_sets_partition, largest=5, smallest=200, examples=0)],
        mutants=[
            Mutant("parts go by the number of nonzeros", part=len),
            Mutant("the sets −r and r are one", part=lambda x: abs(impl.realization_part(x))),
        ],
        worked={"n": 5, "x": (-2, -5)},
    )


def _ties_go_down(h: spec.Halfspace, r: int) -> tuple[spec.Matrix, spec.Decomposition]:
    return impl.realize(replace(h, bias=h.bias - Fraction(1, 1000)), r)


def _with_products(h: spec.Halfspace, r: int) -> tuple[spec.Matrix, spec.Decomposition]:
    w = tuple(tuple(spec.sign(u * v + h.bias) for v in h.weights) for u in h.weights)
    return w, impl.realize(h, r)[1]


def _not_semidefinite(h: spec.Halfspace, r: int) -> tuple[spec.Matrix, spec.Decomposition]:
    w, _ = impl.realize(h, r)
    return w, _split_in_half(w)


@plan_for("matrix.realization")
def realization(profile: Profile) -> Plan:
    most, solved, largest, examples = profile.pick(quick=(3, 5, 8, 100), full=(4, 10, 15, 1500))

    def small() -> Iterator[Case]:
        for n in range(1, most + 1):
            numbers = product(product((0, 1, -1), repeat=n), (0, 1, -1, 2, -2))
            yield from grid(n=[n], h=[spec.Halfspace(w, b) for w, b in numbers], r=range(-2, 3))

    return Plan(
        parts={
            "cell": impl.realization_cell,
            "sign": spec.sign,
            "realize": impl.realize,
            "beta": bounds.realization_beta,
            "least_beta": _beta_bounds,
            **_FACTORS,
        },
        checks=[
            on_grid(
                claim.the_boundary_is_positive, t=[Fraction(i, 10**9) for i in (0, 1, -1, 10**9)]
            ),
            Exhaustive(
                claim.part_is_realized,
                f"every part and halfspace with |w_i| ≤ 1, |b| ≤ 2 whole, and n ≤ {most}",
                small,
            ),
            Certified(
                claim.case_three_is_loose,
                f"Case 3 needs β = 3/2 − 2/n to within 10⁻⁶, for 3 ≤ n ≤ {solved}",
                lambda: grid(n=range(3, solved + 1)),
            ),
            Quantified(claim.part_is_realized, largest=largest, smallest=0, examples=examples),
        ],
        mutants=[
            Mutant("Case 3 has a staircase's β", beta=lambda n, r: bounds.staircase_beta(n)),
            Mutant("a cell holds the product of two weights", realize=_with_products),
            Mutant("e_i − e_j is read at (j, i)", cell=lambda x: impl.realization_cell(x)[::-1]),
            Mutant(
                "the origin is read off the diagonal",
                cell=lambda x: impl.realization_cell(x) if x else (0, 1),
            ),
            Mutant("the bias is dropped", realize=lambda h, r: impl.realize(replace(h, bias=0), r)),
            Mutant("sign(0) is −1 everywhere", sign=lambda t: -spec.sign(-t)),
            Mutant("sign(0) is −1", realize=_ties_go_down),
            Mutant(
                "part −r uses the matrix of part r", realize=lambda h, r: impl.realize(h, abs(r))
            ),
            Mutant("P and N need not be positive semidefinite", realize=_not_semidefinite),
            Mutant("Case 3 needs the printed β = 3", worst=lambda n: Fraction(3)),
        ],
        worked={"n": 2, "h": spec.Halfspace((2, -1), 1), "r": 0},
        untested="Case 3's least β is computed only at the listed sizes.",
    )
