"""The plans for the uniform distribution, and for conjunctions under it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from math import comb
from typing import Any

import numpy as np
from hypothesis import strategies as st

from halfspec import impl, oracles, spec
from halfspec.evidence.common import ACCURACIES, on_grid
from halfspec.evidence.common.cube import (
    classifier,
    concepts,
    counted,
    dnf,
    enumerated,
    every_dnf,
    parity_tree,
)
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Randomized,
    grid,
    plan_for,
)
from halfspec.impl._conjunctions import NEVER, common_literals
from halfspec.oracles._truth_tables import labels_of, numbered_rows
from halfspec.spec import lecture_bounds as bounds
from halfspec.spec.claims import uniform as claim
from halfspec.spec.claims.dnf import disjoint_terms
from halfspec.spec.claims.ptf import two_majorities
from halfspec.spec.concepts import Concept, Tree, variables

_FALSE = spec.Leaf(-1)


def _pairs() -> Iterator[Case]:
    tied = spec.Halfspace((1, 1, -2))
    others: list[Concept] = [
        spec.Conjunction(frozenset({1, -3})),
        spec.Disjunction(frozenset({-2, 3})),
        spec.DecisionList(((frozenset({1}), -1), (frozenset({2, -3}), 1)), -1),
        parity_tree((3, 1)),
        tied,
        spec.Intersection(tied, spec.Halfspace((-1, 0, 3), 2)),
        spec.PolynomialThreshold((((1, 2, 3), 2), ((2,), -1), ((), -1))),
    ]
    return grid(h=[*every_dnf(3, 1), *others], f=others, n=[3])


def _known_counts() -> Iterator[Case]:
    """Each denominator is past 2⁵³, where a count in floating point goes wrong."""
    path: Tree = spec.Leaf(1)
    for i in range(60, 0, -1):
        path = spec.Branch(i, spec.Leaf((-1) ** i), path)
    rules = tuple((frozenset({-i}), (-1) ** i) for i in range(1, 61))
    alternating = sum(Fraction(1, 2**i) for i in range(2, 61, 2)) + Fraction(1, 2**60)
    known: list[tuple[Concept, Concept, Fraction]] = [
        (disjoint_terms(12, 5), _FALSE, 1 - Fraction(31, 32) ** 12),
        (dnf(tuple(range(1, 61))), dnf((1,)), Fraction(1, 2) - Fraction(1, 2**60)),
        (path, _FALSE, alternating),
        (spec.DecisionList(rules, 1), path, Fraction(0)),
        (two_majorities(30), _FALSE, Fraction(2**29 + comb(30, 15) // 2, 2**30) ** 2),
    ]
    return ({"h": h, "f": f, "n": 60, "known": error} for h, f, error in known)


class _AsClassifier:
    def __init__(self, h: Concept) -> None:
        self.predict = partial(labels_of, h)


def _far_pairs() -> Iterator[Case]:
    """They turn on the variables 17 to 19, which lie beyond a block of the truth table."""
    far: list[Concept] = [
        dnf((1, 17), (-18, 19), (-2, -17, 18)),
        spec.DecisionList(((frozenset({19}), -1), (frozenset({3, -17}), 1)), -1),
        spec.Branch(18, parity_tree((17, 4)), spec.Leaf(1)),
        spec.Halfspace((1, *[0] * 14, 2, -3, 1, 5), -1),
        spec.PolynomialThreshold((((1, 17), 2), ((18, 19), -3), ((17,), 1), ((2,), 1))),
    ]
    yield from grid(h=far, f=far, n=[19], wrap=[lambda h: h])
    yield {"h": far[0], "f": far[2], "n": 19, "wrap": _AsClassifier}


def _one_block(h: Any, f: Concept, n: int) -> Fraction:
    """As if every variable past 16 were false."""
    rows = numbered_rows(np.arange(2 ** min(n, 16)), n)
    labels = h.predict(rows) if hasattr(h, "predict") else labels_of(h, rows)
    return Fraction(int((labels != labels_of(f, rows)).sum()), len(rows))


def _reuses_a_coin(f: spec.Hypothesis, n: int, coins: Iterable[int]) -> Iterator[spec.Example]:
    tosses = list(coins)
    return spec.example_oracle(f, n, [*tosses[:-1], tosses[0]])


def _one_sided(h: Concept, f: Concept, n: int) -> Fraction:
    return Fraction(sum(h(x) > f(x) for x in spec.cube(n)), 2**n)


def _misses_false_negatives(h: Concept, f: Concept, n: int) -> spec.Vector | None:
    return next((x for x in spec.cube(n) if h(x) > f(x)), None)


@plan_for("uniform.error")
def uniform_error(profile: Profile) -> Plan:
    n, examples = profile.pick(quick=(6, 40), full=(9, 1500))
    random = st.fixed_dictionaries({"h": concepts(n), "f": concepts(n), "n": st.just(n)})
    return Plan(
        parts={
            "enumerated": enumerated,
            "counted": counted,
            "oracle": spec.example_oracle,
            "counterexample": oracles.counterexample,
        },
        checks=[
            on_grid(claim.oracle_is_uniform, n=(1, 2, 3), draws=(1, 2, 3), f=[parity_tree((1,))]),
            Exhaustive(claim.errors_agree, "pairs of concepts of every kind, with n = 3", _pairs),
            Exhaustive(claim.solver_finds_a_difference, "SAT tells those same pairs apart", _pairs),
            Exhaustive(
                claim.count_is_the_known_one,
                "DNFs, a tree, a list and two majorities at n = 60, against closed forms",
                _known_counts,
            ),
            Exhaustive(claim.large_tables_agree, "concepts of five kinds, with n = 19", _far_pairs),
            Randomized(claim.errors_agree, f"pairs of concepts with n = {n}", random, examples),
        ],
        mutants=[
            Mutant("the oracle uses one coin twice", oracle=_reuses_a_coin),
            Mutant("only false positives count", enumerated=_one_sided),
            Mutant("only the first 16 variables vary", enumerated=_one_block),
            Mutant(
                "the count is over the variables that occur, and the share over all",
                counted=lambda h, f, n: (
                    counted(h, f, n) / 2 ** (n - len({*variables(h), *variables(f)}))
                ),
            ),
            Mutant("the count is a double", counted=lambda *pair: Fraction(float(counted(*pair)))),
            Mutant("SAT looks only for false positives", counterexample=_misses_false_negatives),
        ],
        worked={"h": dnf((1, -2)), "f": dnf((1,), (2, 3)), "n": 3},
        untested="Enumeration past n = 19, and decision diagrams past n = 60.",
    )


def _targets(most: int) -> Iterator[Case]:
    for n in range(1, most + 1):
        for literals in spec.sparse_vectors(n, n):
            yield {"target": spec.Conjunction(frozenset(literals)), "n": n}


@plan_for("conjunction.bogus")
def bogus(profile: Profile) -> Plan:
    most = profile.pick(quick=4, full=5)

    def samples() -> Iterator[Case]:
        return ({**case, "k": k} for case in _targets(3) for k in range(1, most + 1))

    return Plan(
        parts={
            "bound": lambda n, k: Fraction(n, 2 ** (k - 1)),
            "common": common_literals,
            "positives": bounds.positives_needed,
        },
        checks=[
            Exhaustive(
                claim.survival_is_as_counted,
                f"the exact probability, for every target and sample with n ≤ 3 and k ≤ {most}",
                samples,
            ),
            on_grid(
                claim.enough_positives, n=(1, 10, 1000), delta=(Fraction(1, 25), Fraction(1, 10**6))
            ),
            on_grid(claim.count_is_below_the_bound, n=(1, 2, 10), k=(1, 2, 9)),
        ],
        mutants=[
            Mutant("the bound is n/2^k", bound=lambda n, k: Fraction(n, 2**k)),
            Mutant("the bound has no n", bound=lambda n, k: Fraction(2, 2**k)),
            Mutant("k is one smaller", positives=lambda n, d: bounds.positives_needed(n, d) - 1),
            Mutant("the last example is ignored", common=lambda xs: common_literals(xs[:-1] or xs)),
            Mutant(
                "negative literals are dropped",
                common=lambda xs: common_literals([tuple(i for i in x if i > 0) for x in xs]),
            ),
        ],
        worked={"n": 2, "signs": [0, -1], "k": 3},
    )


@plan_for("conjunction.learner")
def conjunction_learner(profile: Profile) -> Plan:
    m, least = profile.pick(quick=(4, Fraction(1, 9)), full=(7, Fraction(1, 33)))

    def size(n: int, epsilon: Fraction, delta: Fraction) -> int:
        model = classifier("ConjunctionLearner", epsilon=epsilon)
        return int(model.sample_size(n, n, epsilon, delta))

    def predictions(sample: spec.Sample, epsilon: Fraction) -> list[int]:
        model = classifier("ConjunctionLearner", epsilon=epsilon)
        model.fit(np.sign([x for x, _ in sample]), [y for _, y in sample])
        return list(model.predict(np.sign(list(spec.cube(3)))).tolist())

    def samples() -> Iterator[Case]:
        points = list(spec.cube(3))
        for literals, count in product([(), (1,), (-2, 3), (1, 2, -3)], (2, 5, 8)):
            sample = [(x, spec.Conjunction(frozenset(literals))(x)) for x in points[:count]]
            yield from grid(sample=[sample], epsilon=(Fraction(1, 5), Fraction(1, 2)))

    def small() -> Iterator[Case]:
        accuracies = (Fraction(1, 5), Fraction(3, 5), Fraction(9, 10))
        for case, count, epsilon in product(_targets(2), range(1, m + 1), accuracies):
            yield {**case, "m": count, "epsilon": epsilon}

    def without_the_branch(sample: spec.Sample, epsilon: Fraction) -> spec.Conjunction:
        return impl.learn_conjunction(sample, Fraction(1, 10**9))

    return Plan(
        parts={"learner": impl.learn_conjunction, "sample_size": size, "predictions": predictions},
        checks=[
            on_grid(claim.conjunction_size_is_as_stated, n=(1, 10**40), **ACCURACIES),
            Exhaustive(
                claim.classifier_is_the_learner,
                "`ConjunctionLearner` predicts as the learner does, with n = 3",
                samples,
            ),
            Exhaustive(
                claim.failure_is_the_learners,
                f"the exact failure is the learner's, over all samples with n ≤ 2 and m ≤ {m}",
                small,
            ),
            on_grid(
                claim.conjunctions_are_learnt,
                n=(6, 100),
                literals=range(7),
                epsilon=(Fraction(49, 100), least),
                delta=(Fraction(1, 10), Fraction(1, 10**4)),
            ),
        ],
        mutants=[
            Mutant("a constant stands for it", learner=lambda sample, epsilon: NEVER),
            Mutant("there is no branch for h ≡ 0", learner=without_the_branch),
            Mutant(
                "it gives up below ε, not ε/2",
                learner=lambda s, e: impl.learn_conjunction(s, min(2 * e, Fraction(99, 100))),
            ),
            Mutant(
                "the sample size counts positive examples as examples",
                sample_size=lambda n, e, d: bounds.positives_needed(n, d / 4),
            ),
            Mutant(
                "the sample size ignores ε", sample_size=lambda n, e, d: size(n, Fraction(9, 10), d)
            ),
        ],
        worked={"n": 6, "literals": 2, "epsilon": Fraction(1, 2), "delta": Fraction(1, 10)},
        untested="Targets of more than 6 literals, whose mass is below every ε that is tried.",
    )
