"""The plans for the rows of the lecture's table."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import isqrt
from typing import Any

import numpy as np

from halfspec import impl, oracles, spec
from halfspec.evidence.common import ACCURACIES, DELTA, cube, on_grid
from halfspec.extend import (
    Case,
    Certified,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Statistical,
    grid,
    plan_for,
)
from halfspec.impl._features import holding, parities
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import numbered_rows, truth_table, values
from halfspec.spec import degree as degrees
from halfspec.spec import lecture_bounds as bounds
from halfspec.spec.claims import table as claim
from halfspec.spec.claims.dnf import classifier_is_the_online_learner
from halfspec.spec.claims.ptf import two_majorities
from halfspec.spec.concepts import Concept, Tree, leaves
from halfspec.spec.lecture_bounds import tree_rank

_EPSILON = Fraction(1, 10)
_certified = cache(oracles.ptf_degree)


def _fit(name: str, params: Callable[[Any], dict[str, Any]], **faults: Any) -> Any:
    """The classifier of this name, with any faults in place of its methods."""

    def fit(
        f: Concept, d: spec.Distribution, e: Fraction, delta: Fraction, rng: Any
    ) -> spec.Hypothesis:
        model = cube.classifier(name, **params(f), epsilon=e, delta=delta)
        vars(model).update(faults)
        points = [x for x, _ in d]
        labels = cube.fitted(model, f, cube.drawn_from(d, rng), e).predict(np.sign(points))
        return dict(zip(points, labels.tolist(), strict=True)).__getitem__

    return fit


def _conversion(f: Concept, n: int, runs: int) -> Statistical:
    return Statistical(
        claim.conversion_learns,
        "exact errors after `fit`, under the uniform distribution and a skewed one",
        lambda: cube.pac_cases(f, n, _EPSILON),
        runs=runs,
    )


_HASTY = {"sample_size": lambda *_: 1}


class _DemotesBothLabels(impl.LevelledRules):
    def _correct(self, point: Array, y: spec.Label) -> None:
        self.places = self.places + 2 * holding(self.features, point)


def _in_order_of_leaves(tree: Tree) -> spec.DecisionList:
    *rules, (_, default) = leaves(tree)
    return spec.DecisionList(tuple((frozenset(path), y) for path, y in rules), default)


def _trees(n: int) -> Iterator[Case]:
    path: Tree = spec.Leaf(1)
    for i in range(n, 0, -1):
        path = spec.Branch(i, spec.Leaf((-1) ** (n + i + 1)), path)
    uneven = spec.Branch(1, cube.parity_tree((2, n)), spec.Branch(3, spec.Leaf(1), spec.Leaf(-1)))
    return grid(tree=(cube.parity_tree((1, n)), uneven, path, cube.parity_tree((1, 2, n))), n=[n])


def _shipped_tree(n: int, s: int) -> Case:
    state, most = impl.LevelledRules(n, tree_rank(s)), bounds.tree_mistake_bound(n, s)
    return cube.shipped("TreeLearner", cube.parity_tree((2, n)), n, state, most, size=s)


@plan_for("table.decision-trees")
def decision_trees(profile: Profile) -> Plan:
    size, n, runs = profile.pick(quick=(4, 5, 6), full=(5, 10, 30))

    def sized(tree: Tree) -> dict[str, Any]:
        return {"size": len(list(leaves(tree)))}

    return Plan(
        parts={
            "to_list": impl.tree_to_list,
            "most_rank": tree_rank,
            "learner": lambda n, s: impl.LevelledRules(n, tree_rank(s)),
            "searcher": cube.by_listing,
            "fit": _fit("TreeLearner", sized),
            "bound": bounds.tree_mistake_bound,
            "run": cube.run_online,
        },
        checks=[
            on_grid(claim.tree_bound_is_as_stated, n=(2, 9), size=range(1, 18)),
            Exhaustive(
                classifier_is_the_online_learner,
                "`TreeLearner` is that learner, with that bound, also where `predict` takes the "
                "cube in two batches",
                lambda: [_shipped_tree(5, 4), _shipped_tree(10, 16)],
            ),
            Exhaustive(
                claim.tree_is_a_short_list,
                f"every tree of up to {size} leaves with n = 3 equals its list",
                lambda: grid(
                    tree=(t for s in range(1, size + 1) for t in cube.every_tree(3, s)), n=[3]
                ),
            ),
            Exhaustive(
                claim.trees_are_learnt_online,
                f"an adversary, until the learner is exact, on trees of rank 1 to 3 with n = {n}, "
                "and on one with n = 13, where a memorizer passes the bound",
                lambda: [*_trees(n), {"tree": cube.parity_tree((2, 13)), "n": 13}],
            ),
            _conversion(cube.parity_tree((1, 4)), 4, runs),
        ],
        mutants=[
            Mutant("a memorizer stands for it", learner=lambda n, s: cube.Memorizer(n)),
            cube.FORGETFUL,
            Mutant("the bound has no s", bound=lambda n, s: bounds.tree_mistake_bound(n, s) // s),
            Mutant("each leaf's whole path is its rule", to_list=_in_order_of_leaves),
            Mutant("the rank is below log₂ s", most_rank=lambda s: tree_rank(s) - (s > 1)),
            Mutant(
                "the terms are one too short",
                learner=lambda n, s: impl.LevelledRules(n, tree_rank(s) - 1),
            ),
            Mutant(
                "rules that were right fall too",
                learner=lambda n, s: _DemotesBothLabels(n, tree_rank(s)),
            ),
            Mutant(
                "the conversion stops after one example", fit=_fit("TreeLearner", sized, **_HASTY)
            ),
        ],
        untested="Larger trees. Through Fact 3 the learner runs only at n = 4, where a memorizer "
        "would pass too.",
    )


class _Perceptron(impl.Ellipsoid):
    def _correct(self, point: Array, y: spec.Label) -> None:
        self.weights = self.weights + y * parities(self.features, point)[:, 0]


def _odd_first_bit(n: int) -> spec.Dnf:
    """The first true variable is an odd one. This is a halfspace, of exponential weight."""
    return cube.dnf(*((*range(-2, -i, -2), i) for i in range(1, n + 1, 2)))


def _threshold_parts(learner_name: str) -> dict[str, Any]:
    return {
        "oracle": _certified,
        "learner": impl.Ellipsoid,
        "searcher": cube.by_listing,
        "fit": _fit("PolynomialLearner", lambda f: {"hypotheses": learner_name}),
        "run": cube.run_online,
    }


def _threshold_mutants(name: str) -> list[Mutant]:
    hasty = _fit("PolynomialLearner", lambda f: {"hypotheses": name}, **_HASTY)
    return [
        Mutant("a memorizer stands for it", learner=lambda n, d: cube.Memorizer(n)),
        cube.FORGETFUL,
        Mutant("the degree is one too low", learner=lambda n, d: impl.Ellipsoid(n, max(1, d - 1))),
        Mutant("the conversion stops after one example", fit=hasty),
    ]


def _shipped_polynomial(f: Concept, n: int, degree: int, norm: int | None, /, **given: Any) -> Case:
    """`degree` and `norm` are what the classifier should work out from what it is given."""
    most = bounds.ellipsoid_mistake_bound(degrees.monomial_count(n, degree), norm)
    return cube.shipped("PolynomialLearner", f, n, impl.Ellipsoid(n, degree), most, **given)


def _linear_bound(features: int, length: int | None) -> int:
    return bounds.ellipsoid_mistake_bound(features, length) // (features + 1)


_ONLY_LOW_DEGREES = (
    "The theorem's degree is n at each size that can run. The mistake bound is below the cube's "
    "size only at degree 1, so that is where the lead over a memorizer is shown."
)


@plan_for("table.dnf")
def dnf(profile: Profile) -> Plan:
    longest, runs = profile.pick(quick=(30, 6), full=(300, 30))
    targets = [(cube.dnf((1, 2), (-1, -2)), 3), (_odd_first_bit(10), 10)]
    targets += [(cube.dnf((1,), (2, -13)), 13)]
    xor = targets[0][0]
    targets += profile.pick(
        quick=[(cube.dnf((1, 2, -3), (3, 4, 5), (-1, -5, 6)), 6)],
        full=[(cube.dnf((1, 2, 3), (4, 5, 6), (7, 8, 9)), 9), (_odd_first_bit(15), 15)],
    )
    return Plan(
        parts={
            **_threshold_parts("dnf"),
            "degree": lambda t: degrees.chebyshev_degree(t, 1),
            "enough": degrees.dnf_degree,
            "bound": bounds.ellipsoid_mistake_bound,
        },
        checks=[
            on_grid(claim.chebyshev_separates, t=range(1, longest + 1), s=(1, 5)),
            on_grid(
                claim.dnf_degree_is_as_stated, n=(3, 400, 10**4, 10**7 + 1), s=(2, 9, 5000, 10**6)
            ),
            on_grid(claim.ellipsoid_bound_is_as_stated, features=(2, 7, 40), length=(1, 9, None)),
            Exhaustive(
                classifier_is_the_online_learner,
                "`PolynomialLearner` is that learner, at its own degree or at a given one",
                lambda: [
                    _shipped_polynomial(xor, 5, 2, 50),
                    _shipped_polynomial(xor, 3, 3, 1, size=4),
                    _shipped_polynomial(xor, 5, 3, None, degree=3),
                    _shipped_polynomial(xor, 5, 2, 3, degree=2, norm=3),
                ],
            ),
            Certified(
                claim.dnfs_are_learnt_online,
                "an adversary, until the learner is exact, at each DNF's certified degree, and at "
                "n = 13, where a memorizer passes the bound",
                lambda: ({"f": f, "n": n} for f, n in targets),
            ),
            _conversion(targets[0][0], 3, runs),
        ],
        mutants=[
            Mutant("Chebyshev's degree is ⌊√t/2⌋", degree=lambda t: isqrt(t) // 2),
            Mutant("degree s − 1 is enough", enough=lambda n, s: s - 1),
            Mutant("the perceptron stands for the ellipsoid", learner=_Perceptron),
            Mutant("the bound has N for N(N + 1)", bound=_linear_bound),
            *_threshold_mutants("dnf"),
        ],
        untested=_ONLY_LOW_DEGREES,
    )


def _tails(f: Concept, n: int) -> list[Fraction]:
    """The Fourier weight from each degree on."""
    # Reversing both sides turns the evaluation of a polynomial into its transpose.
    sums = values(truth_table(f, n)[::-1].astype(float))[::-1].astype(np.int64)
    sizes = np.bitwise_count(np.arange(2**n))
    return [Fraction(int((sums[sizes >= d] ** 2).sum()), 4**n) for d in range(n + 1)]


_low_degree = partial(cube.classifier, "LowDegreeLearner")


def _polynomials(hypotheses: str, size: int, degree: int | None, norm: int | None = None) -> Any:
    settings = {"hypotheses": hypotheses, "size": size, "degree": degree, "norm": norm}
    return cube.classifier("PolynomialLearner", **settings)


def _from_the_cube(f: Concept, n: int, degree: int, first_row: int = 0) -> Any:
    rows = numbered_rows(np.arange(first_row, 2**n), n)
    return _low_degree(degree=degree).fit(rows, truth_table(f, n)[first_row:])


def _estimate(wrap: Callable[[Any], Any] = lambda model: model, **faults: Any) -> Any:
    def estimate(f: Concept, n: int, d: int, e: Fraction, delta: Fraction, rng: Any) -> Any:
        model = _low_degree(degree=d, epsilon=e)
        vars(model).update(faults)
        return cube.fitted(wrap(model), f, cube.uniformly(n, rng), e)

    return estimate


def _sizes(n: int, weight: int, epsilon: Fraction, delta: Fraction) -> Sequence[int]:
    model = _low_degree(degree=2, epsilon=epsilon)
    m = model.sample_size(n, n, epsilon, delta)
    return degrees.intersection_degree(n, weight), bounds.fourier_degree(n, epsilon), m


def _padded(n: int, *rows: tuple[int, ...]) -> spec.Intersection:
    first, second = (spec.Halfspace(row + (0,) * (n - len(row))) for row in rows)
    return spec.Intersection(first, second)


@plan_for("table.intersections")
def intersections(profile: Profile) -> Plan:
    weight, majority, runs = profile.pick(quick=(16, 3, 6), full=(128, 5, 30))
    slab = spec.Intersection(spec.Halfspace((1, 1, 0)), spec.Halfspace((-1, -1, 0)))
    targets = [(slab, 3), (two_majorities(majority), 2 * majority)]
    targets += [(_padded(13, (1,), (0, -1)), 13)]
    fourier = [(slab, 3), (two_majorities(3), 6), (_padded(16, (1, 1), (-1, -1)), 16)]
    accuracy = {"epsilon": Fraction(1, 5), "delta": DELTA}
    return Plan(
        parts={
            **_threshold_parts("intersection"),
            "approximation": degrees.sign_approximation,
            "tails": _tails,
            "estimate": _estimate(),
            "error": cube.enumerated,
            "sizes": _sizes,
            "low_degree": _low_degree,
            "polynomials": _polynomials,
            "from_the_cube": _from_the_cube,
        },
        checks=[
            on_grid(
                claim.intersection_sizes_are_as_stated,
                n=(3, 2000),
                heaviest=(1, 4, 16, 500),
                **ACCURACIES,
            ),
            on_grid(claim.default_degree_is_as_stated, n=(3, 9), size=(None, 1, 3)),
            on_grid(
                claim.norm_is_assumed_only_where_known,
                hypotheses=("dnf", "intersection"),
                n=(3, 7),
                size=(1, 2, 3, 6),
                degree=(None, 2, 4),
            ),
            Exhaustive(
                classifier_is_the_online_learner,
                "`PolynomialLearner` is that learner, at its own degree",
                lambda: [
                    _shipped_polynomial(
                        _padded(5, (1,), (0, 1)), 5, 2, 1, hypotheses="intersection", size=1
                    )
                ],
            ),
            on_grid(claim.two_signs_make_a_polynomial, heaviest=range(1, weight + 1)),
            on_grid(claim.sign_is_exact_at_powers_of_two, levels=range(1, 13)),
            Exhaustive(
                claim.whole_cube_gives_exact_coefficients,
                "from the whole cube at n = 13, which `fit` and `predict` take in three batches, "
                "the low-degree algorithm is exact",
                lambda: [{"f": _padded(13, (1, 1), (0,) * 11 + (-1, -1)), "n": 13}],
            ),
            Certified(
                claim.intersections_are_learnt_online,
                "an adversary, until the learner is exact, at each target's certified degree, and "
                "at n = 13, where a memorizer passes the bound",
                lambda: ({"f": f, "n": n} for f, n in targets),
            ),
            _conversion(slab, 3, runs),
            Statistical(
                claim.low_degree_learns,
                "the low-degree algorithm's exact errors, at a degree below n, up to n = 16, where "
                "a memorizer fails",
                lambda: ({"f": f, "n": n, **accuracy} for f, n in fourier),
                runs=runs,
            ),
        ],
        mutants=[
            Mutant(
                "the approximation has half the levels",
                approximation=lambda t, levels: degrees.sign_approximation(t, levels // 2),
            ),
            Mutant(
                "a level is lost",
                approximation=lambda t, levels: degrees.sign_approximation(t, levels - 1),
            ),
            *_threshold_mutants("intersection"),
            Mutant("the expansion stops at degree 1", estimate=_estimate(_degree=lambda n: 1)),
            Mutant("a memorizer stands for the expansion", estimate=_estimate(cube.RowMemorizer)),
            Mutant(
                "only the last batch counts",
                from_the_cube=partial(_from_the_cube, first_row=2**13 - 512),
            ),
            Mutant(
                "the degree is W",
                low_degree=lambda size=None, degree=None: _low_degree(degree=degree or size or 1),
            ),
            Mutant("every norm is 1", polynomials=partial(_polynomials, norm=1)),
            Mutant("δ is ignored", sizes=lambda n, w, e, d: _sizes(n, w, e, Fraction(1, 2))),
        ],
        untested=f"{_ONLY_LOW_DEGREES} The degree 86/ε² is only cited.",
    )
