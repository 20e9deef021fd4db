"""The plans for the rows of the lecture's table."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import Any

import numpy as np

from halfspec import impl, oracles, spec
from halfspec.evidence import cube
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
from halfspec.oracles._truth_tables import truth_table, values
from halfspec.spec import degree as degrees
from halfspec.spec.claims import table as claim
from halfspec.spec.claims.ptf import two_majorities
from halfspec.spec.concepts import Concept, Tree, leaves
from halfspec.spec.lecture_bounds import tree_rank

_EPSILON = Fraction(1, 10)
_certified = cache(oracles.ptf_degree)


def _fit(name: str, params: Callable[[Any], dict[str, Any]], **faults: Any) -> Any:
    """The classifier of this name, with any faults in place of its methods."""

    def fit(f: Concept, d: spec.Distribution, e: Fraction, delta: Fraction, rng: Any) -> Concept:
        from halfspec.impl import learners

        model = getattr(learners, name)(**params(f), epsilon=e, delta=delta)
        vars(model).update(faults)
        return cube.fitted(model, f, cube.drawn_from(d, rng), e)

    return fit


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
        },
        checks=[
            Exhaustive(
                claim.tree_is_a_short_list,
                f"every tree of up to {size} leaves with n = 3 equals its list",
                lambda: grid(
                    tree=(t for s in range(1, size + 1) for t in cube.every_tree(3, s)), n=[3]
                ),
            ),
            Exhaustive(
                claim.trees_are_learnt_online,
                f"an adversary, until the learner is exact, on trees of rank 1 to 3 with n = {n}",
                lambda: _trees(n),
            ),
            Statistical(
                claim.conversion_learns,
                "exact errors, under the uniform distribution and a skewed one",
                lambda: cube.pac_cases(cube.parity_tree((1, 4)), 4, _EPSILON),
                runs=runs,
            ),
        ],
        mutants=[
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
    }


def _threshold_mutants(name: str) -> list[Mutant]:
    hasty = _fit("PolynomialLearner", lambda f: {"hypotheses": name}, **_HASTY)
    return [
        Mutant("the degree is one too low", learner=lambda n, d: impl.Ellipsoid(n, max(1, d - 1))),
        Mutant("the conversion stops after one example", fit=hasty),
    ]


def _conversion(f: Concept, n: int, runs: int) -> Statistical:
    return Statistical(
        claim.conversion_learns,
        "exact errors through Fact 3, under the uniform distribution and a skewed one",
        lambda: cube.pac_cases(f, n, _EPSILON),
        runs=runs,
    )


@plan_for("table.dnf")
def dnf(profile: Profile) -> Plan:
    longest, runs = profile.pick(quick=(30, 6), full=(300, 30))
    targets = [(cube.dnf((1, 2), (-1, -2)), 3), (_odd_first_bit(10), 10)]
    targets += profile.pick(
        quick=[(cube.dnf((1, 2, -3), (3, 4, 5), (-1, -5, 6)), 6)],
        full=[(cube.dnf((1, 2, 3), (4, 5, 6), (7, 8, 9)), 9), (_odd_first_bit(15), 15)],
    )
    return Plan(
        parts={
            **_threshold_parts("dnf"),
            "degree": lambda t: degrees.chebyshev_degree(t, 1),
            "enough": degrees.dnf_degree,
        },
        checks=[
            Exhaustive(
                claim.chebyshev_separates,
                f"Chebyshev's polynomial tells a true term from false ones, to length {longest}",
                lambda: grid(t=range(1, longest + 1), s=(1, 5)),
            ),
            Certified(
                claim.dnf_degree_is_enough,
                "the learner's default degree is at least the certified one",
                lambda: ({"f": f, "n": n} for f, n in targets),
            ),
            Certified(
                claim.thresholds_are_learnt_online,
                "an adversary, until the learner is exact, at each DNF's certified degree",
                lambda: ({"f": f, "n": n} for f, n in targets),
            ),
            _conversion(targets[0][0], 3, runs),
        ],
        mutants=[
            Mutant("Chebyshev's degree is ⌊√t/2⌋", degree=lambda t: isqrt(t) // 2),
            Mutant("degree s − 1 is enough", enough=lambda n, s: s - 1),
            Mutant("the perceptron stands for the ellipsoid", learner=_Perceptron),
            *_threshold_mutants("dnf"),
        ],
    )


def _tails(f: Concept, n: int) -> list[Fraction]:
    """The Fourier weight from each degree on."""
    # Reversing both sides turns the evaluation of a polynomial into its transpose.
    sums = values(truth_table(f, n)[::-1].astype(float))[::-1].astype(np.int64)
    sizes = np.bitwise_count(np.arange(2**n))
    return [Fraction(int((sums[sizes >= d] ** 2).sum()), 4**n) for d in range(n + 1)]


def _estimate(**faults: Any) -> Any:
    def estimate(f: Concept, n: int, d: int, e: Fraction, delta: Fraction, rng: Any) -> Concept:
        from halfspec.impl.learners import LowDegreeLearner

        model: Any = LowDegreeLearner(degree=d, epsilon=e)
        vars(model).update(faults)
        return cube.fitted(model, f, cube.uniformly(n, rng), e)

    return estimate


@plan_for("table.intersections")
def intersections(profile: Profile) -> Plan:
    weight, majority, runs = profile.pick(quick=(16, 3, 6), full=(128, 5, 30))
    slab = spec.Intersection(spec.Halfspace((1, 1, 0)), spec.Halfspace((-1, -1, 0)))
    targets = [(slab, 3), (two_majorities(majority), 2 * majority)]
    accuracy = {"epsilon": Fraction(1, 5), "delta": cube.DELTA}
    return Plan(
        parts={
            **_threshold_parts("intersection"),
            "approximation": degrees.sign_approximation,
            "tails": _tails,
            "estimate": _estimate(),
            "error": cube.enumerated,
        },
        checks=[
            Exhaustive(
                claim.two_signs_make_a_polynomial,
                f"the polynomial has the right sign at every pair of values, for W ≤ {weight}",
                lambda: grid(weight=range(1, weight + 1)),
            ),
            Certified(
                claim.thresholds_are_learnt_online,
                "an adversary, until the learner is exact, at each target's certified degree",
                lambda: ({"f": f, "n": n} for f, n in targets),
            ),
            _conversion(slab, 3, runs),
            Statistical(
                claim.low_degree_learns,
                "the low-degree algorithm's exact errors, at a degree below n",
                lambda: (
                    {"f": f, "n": n, **accuracy} for f, n in [(slab, 3), (two_majorities(3), 6)]
                ),
                runs=runs,
            ),
        ],
        mutants=[
            Mutant(
                "the approximation has half the levels",
                approximation=lambda t, levels: degrees.sign_approximation(t, levels // 2),
            ),
            *_threshold_mutants("intersection"),
            Mutant("the expansion stops at degree 1", estimate=_estimate(_degree=lambda n: 1)),
        ],
    )
