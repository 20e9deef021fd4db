"""The plans for Winnow, and for the steps of Theorem 1."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from halfspec import impl, oracles, spec
from halfspec.evidence.common import ACCURACIES, DELTA, cube, on_grid
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Quantified,
    Statistical,
    grid,
    plan_for,
)
from halfspec.impl._features import holding
from halfspec.oracles._arrays import Array
from halfspec.oracles._laws import worst_sequence
from halfspec.spec import lecture_bounds as bounds
from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.claims import dnf as claim
from halfspec.spec.logarithms import ceil_log2


def _at_the_cutoff(most: int) -> Iterator[Case]:
    """τ is the least, to 1 part in 10⁶, at which terms of this length are still dropped."""
    for s, length in product(range(1, 7), range(4, most + 1)):
        tau = Fraction(2 * s, 2**length) * Fraction(10**6 + 1, 10**6)
        for r in (length, length - 1):
            yield {"f": claim.disjoint_terms(s, r), "n": s * r, "tau": tau}


@plan_for("dnf.truncation")
def truncation(profile: Profile) -> Plan:
    n, s = profile.pick(quick=(3, 2), full=(4, 2))
    cutoff = bounds.truncation_length
    return Plan(
        parts={"cutoff": cutoff, "error": oracles.uniform_error},
        checks=[
            Exhaustive(
                claim.counted_difference_is_small,
                f"every DNF of up to {s} terms with n = {n}",
                lambda: grid(f=cube.every_dnf(n, s), n=[n], tau=(Fraction(3, 10), Fraction(3, 5))),
            ),
            Exhaustive(
                claim.counted_difference_is_small,
                "up to 6 disjoint terms on either side of the cutoff, with n up to 60",
                lambda: _at_the_cutoff(10),
            ),
            Quantified(claim.long_terms_matter_little, largest=4, smallest=0, examples=60),
        ],
        mutants=[
            Mutant("the logarithm is natural", cutoff=lambda s, tau: ceil(ln(2 * s / tau)) - 1),
            Mutant("the cutoff has no 2", cutoff=lambda s, tau: cutoff(s, 2 * tau)),
            Mutant("the cutoff has no s", cutoff=lambda s, tau: cutoff(1, tau)),
        ],
        worked={"n": 5, "terms": ((1, -1, 0, 0, 0), (0, 1, 1, -1, 1)), "tau": Fraction(1, 2)},
    )


class _Additive(impl.Winnow):
    def _correct(self, point: Array, y: spec.Label) -> None:
        self.weights = self.weights + y * holding(self.features, point)[:, 0]


class _NeverEliminates(impl.Winnow):
    def _correct(self, point: Array, y: spec.Label) -> None:
        if y == 1:
            super()._correct(point, y)


class _PromotesEverything(impl.Winnow):
    def _correct(self, point: Array, y: spec.Label) -> None:
        if y == 1:
            self.weights = 2 * self.weights
        else:
            self.weights = np.where(holding(self.features, point)[:, 0], 1.0, self.weights)


def _disjunctions(n: int, k: int) -> list[spec.Disjunction]:
    return [spec.Disjunction(frozenset(x)) for x in spec.sparse_vectors(n, k)]


def _shipped_winnow(n: int, k: int | None) -> Case:
    target = spec.Disjunction(frozenset((1, -2, n)[:k]))
    bound = bounds.winnow_mistake_bound(2 * n + 1, k or n)
    return cube.shipped("WinnowLearner", target, n, impl.LiteralWinnow.start(n), bound, size=k)


def _spread_out(sizes: tuple[int, ...], widths: tuple[int, ...] = (1, 2, 6)) -> Iterator[Case]:
    for n, k in product(sizes, widths):
        literals = [n - 2 * i if i % 3 < 2 else 2 * i - n for i in range(k)]
        yield {"target": spec.Disjunction(frozenset(literals)), "n": n}


@plan_for("winnow.mistakes")
def winnow(profile: Profile) -> Plan:
    small, sizes = profile.pick(quick=(2, (15, 40)), full=(3, (15, 40, 127, 255)))
    bound = bounds.winnow_mistake_bound
    return Plan(
        parts={
            "winnow": impl.LiteralWinnow.start,
            "bound": bound,
            "adversary": worst_sequence,
            "searcher": cube.by_sat,
            "optimum": oracles.littlestone_dimension,
            "run": cube.run_online,
        },
        checks=[
            Exhaustive(
                claim.winnow_survives_a_search,
                "going round the cube at n = 10, where a memorizer errs ten times as often",
                lambda: (
                    {**case, "searcher": cube.by_listing} for case in _spread_out((10,), (1, 2))
                ),
            ),
            on_grid(claim.winnow_bound_is_as_stated, features=range(2, 71), k=(0, 1, 5)),
            Exhaustive(
                claim.winnow_follows_its_rule,
                "each prediction is that of Winnow's rule, along sequences with n ≤ 6, also in the "
                "form that `DnfLearner` runs",
                lambda: (
                    {"n": n, "sequence": _shipped_winnow(n, k)["sequence"], **which}
                    for n, k in [(3, 1), (4, 2), (6, 3)]
                    for which in ({}, {"winnow": impl.Winnow})
                ),
            ),
            Exhaustive(
                claim.classifier_is_the_online_learner,
                "`WinnowLearner` is that learner, with that bound",
                lambda: [_shipped_winnow(6, 3), _shipped_winnow(4, None)],
            ),
            Exhaustive(
                claim.winnow_survives_every_order,
                f"every target and every order of the examples, with n ≤ {small}",
                lambda: (
                    {"target": target, "n": n}
                    for n in range(1, small + 1)
                    for target in _disjunctions(n, n)
                ),
            ),
            Exhaustive(
                claim.no_bound_beats_the_optimum,
                "the bound is no less than the class's Littlestone dimension, with n ≤ 5",
                lambda: (
                    {"targets": _disjunctions(n, k), "n": n}
                    for n, k in product(range(1, 6), (1, 5))
                ),
            ),
            Exhaustive(
                claim.winnow_survives_a_search,
                f"a SAT adversary, until Winnow is exact, with k ≤ 6 and n up to {sizes[-1]}",
                lambda: _spread_out(sizes),
            ),
            Quantified(claim.winnow_errs_rarely, largest=12, smallest=0, examples=150),
        ],
        mutants=[
            Mutant("a memorizer stands for it", winnow=cube.Memorizer),
            cube.FORGETFUL,
            Mutant("the updates add, as the perceptron's do", winnow=_Additive),
            Mutant("a false positive changes nothing", winnow=_NeverEliminates),
            Mutant("terms that do not hold are promoted too", winnow=_PromotesEverything),
            Mutant("the bound has no k", bound=lambda features, k: bound(features, min(k, 1))),
            Mutant("the bound has no log N", bound=lambda features, k: bound(2, k)),
            Mutant("the bound is log N alone", bound=lambda features, k: features.bit_length()),
            Mutant(
                "eliminations are not counted",
                bound=lambda features, k: k * ceil_log2(features) + 1,
            ),
        ],
        worked={
            "n": 3,
            "literals": (1, 2, -3),
            "occurs": (True, False, True),
            "points": [(1, 2, 3), (-1, 2, 3), (-1, -2, -3), (-1, 2, 3)],
        },
        untested="The proof is of the learner that `WinnowLearner` runs. `DnfLearner` follows the "
        "same rule in NumPy, which is only tested.",
    )


def _sizes(most: int) -> Iterator[Case]:
    accuracies = [Fraction(i, 4) for i in (1, 2, 3)] + [Fraction(99, 100), Fraction(1, 1000)]
    return ({"s": s, "n": 2**s, "epsilon": e} for s in (*range(2, most), 1) for e in accuracies)


@plan_for("dnf.term-length")
def term_length(profile: Profile) -> Plan:
    most = profile.pick(quick=20, full=500)
    return Plan(
        parts={"length": bounds.printed_term_length, "term_length": spec.dnf_term_length},
        checks=[
            Exhaustive(
                claim.printed_length_suffices,
                f"s below {most}, with the largest n and five values of ε",
                lambda: _sizes(most),
            ),
            on_grid(claim.length_is_as_printed, s=(1, 2, 5), doublings=(3, 4, 9)),
            on_grid(claim.learner_keeps_the_printed_length, n=(20, 100), doublings=(3, 9)),
        ],
        mutants=[
            Mutant("s/ε ≥ 2 is enough", least_ratio=2),
            Mutant("5 stands for 10", length=lambda s, e: bounds.printed_term_length(s, e) / 2),
            Mutant("20 stands for 10", length=lambda s, e: bounds.printed_term_length(s, e) * 2),
            Mutant("the learner stops at 10 literals", term_length=lambda n, *_: min(n, 10)),
        ],
        printed=Exhaustive(claim.length_suffices_as_printed, "the same", lambda: _sizes(most)),
        worked={"s": 3, "n": 8, "epsilon": Fraction(1, 4)},
    )


@plan_for("dnf.coupling")
def coupling(profile: Profile) -> Plan:
    sizes = profile.pick(quick=(2, 5, 8), full=tuple(range(2, 25)))
    accuracies, deltas = (Fraction(1, 2), Fraction(1, 20)), (Fraction(1, 100), Fraction(1, 10**6))
    one_term = [((1, -1) * half + (0, 0) * (4 - half),) for half in range(5)]
    return Plan(
        parts={
            "cutoff": bounds.truncation_length,
            "term_length": spec.dnf_term_length,
            "error": cube.counted,
        },
        checks=[
            on_grid(claim.disjoint_terms_are_coupled, s=sizes, n=(4, 256), epsilon=accuracies),
            on_grid(
                claim.learners_sample_is_coupled, s=sizes, n=[256], epsilon=accuracies, delta=deltas
            ),
            on_grid(claim.samples_coincide, n=[8], terms=one_term, m=[1]),
        ],
        mutants=[
            Mutant("10 stands for 100", share=Fraction(1, 10)),
            Mutant("the cutoff has no s", cutoff=lambda s, tau: bounds.truncation_length(1, tau)),
            Mutant(
                "the learner keeps to the printed r",
                term_length=lambda n, s, e, d: ceil(bounds.printed_term_length(s, e)),
            ),
        ],
        worked={"n": 8, "terms": one_term[-1], "m": 1},
    )


def _classifier(s: int, r: int | None, epsilon: Fraction, delta: Fraction) -> Any:
    return cube.classifier("DnfLearner", size=s, term_length=r, epsilon=epsilon, delta=delta)


def _learn(
    f: spec.Dnf,
    n: int,
    r: int | None,
    epsilon: Fraction,
    delta: Fraction,
    rng: np.random.Generator,
    **faults: Any,
) -> Any:
    model = _classifier(len(f.terms), r, epsilon, delta)
    vars(model).update(faults)
    return cube.fitted(model, f, cube.uniformly(n, rng), epsilon)


def _faulty(**faults: Any) -> Any:
    """With these methods replaced. It is a function, so that the check hands it `rng`."""
    return lambda f, n, r, e, d, rng: _learn(f, n, r, e, d, rng, **cube.SHORT_SAMPLE, **faults)


def _monotone_winnow(n: int, length: int) -> impl.Winnow:
    learner = impl.Winnow(n, length)
    learner.weights = (learner.features >= 0).all(axis=1).astype(float)
    return learner


def _theorem_cases(n: int) -> Iterator[Case]:
    accuracy = {"epsilon": Fraction(1, 10), "delta": DELTA}
    f = cube.dnf((1, -2, 3), (-1, 4, -5), (2, 5, -6), (-3, -4, 6))
    yield {"f": f, "n": 6, "r": None, **accuracy}
    yield {"f": cube.dnf((1, -2, 8), (-3, 4, -5), (2, 6, -7)), "n": 8, "r": 3, **accuracy}
    yield {"f": cube.dnf((1, -n), (-3, 4)), "n": n, "r": 2, **accuracy}


def _memorize(
    f: spec.Dnf, n: int, r: int | None, e: Fraction, d: Fraction, rng: np.random.Generator
) -> Any:
    original = _classifier(len(f.terms), r, e, d)
    return cube.fitted(cube.RowMemorizer(original), f, cube.uniformly(n, rng), e)


def _sample_size(n: int, s: int, r: int, epsilon: Fraction, delta: Fraction) -> int:
    return int(_classifier(s, r, epsilon, delta).sample_size(n, n, epsilon, delta))


def _shipped_dnf(n: int, r: int) -> Case:
    bound = bounds.winnow_mistake_bound(spec.domain_size(n, r), 2)
    f, state = cube.dnf((1, -2), (3, n)), impl.Winnow(n, r)
    return cube.shipped("DnfLearner", f, n, state, bound, size=2, term_length=r)


@plan_for("dnf.learner")
def dnf_learner(profile: Profile) -> Plan:
    n, runs = profile.pick(quick=(16, 6), full=(20, 40))
    accuracies = (Fraction(1, 2), Fraction(1, 100))
    return Plan(
        parts={
            "learn": _learn,
            "error": cube.enumerated,
            "term_length": spec.dnf_term_length,
            "sample_size": _sample_size,
            "run": cube.run_online,
        },
        checks=[
            Exhaustive(
                claim.dnf_size_is_as_stated,
                "the classifier's and spec's sample size is the stated one",
                lambda: (
                    {**case, **which}
                    for case in grid(n=(3, 40), s=(1, 7), r=(1, 3), **ACCURACIES)
                    for which in ({}, {"sample_size": bounds.dnf_sample_size})
                ),
            ),
            Exhaustive(
                claim.classifier_is_the_online_learner,
                "`DnfLearner` is Winnow over the short terms",
                lambda: [_shipped_dnf(5, 2), _shipped_dnf(6, 3)],
            ),
            Statistical(
                claim.dnf_is_learnt,
                "the exact errors of `predict`: with the theorem's r at n = 6, with r = 3 at "
                f"n = 8, and with r = 2 at n = {n}, where a memorizer fails",
                lambda: _theorem_cases(n),
                runs=runs,
            ),
            on_grid(claim.expansion_is_quasipolynomial, s=(8, 20, 40), epsilon=accuracies),
        ],
        mutants=[
            Mutant("a memorizer stands for it", learn=_memorize),
            cube.FORGETFUL,
            Mutant(
                "Fact 3 gets all of ε",
                sample_size=lambda n, s, r, e, d: _sample_size(n, s, r, 2 * e, d),
            ),
            Mutant("the terms are one too short", learn=_faulty(_length=lambda n: 2)),
            Mutant(
                "the terms have no negative literals",
                learn=_faulty(_start=partial(_monotone_winnow, length=3)),
            ),
            Mutant("every term is kept", term_length=lambda n, s, e, d: n),
        ],
        untested="At each size that can run, the theorem's own r is n, and a memorizer would pass. "
        "So the lead over it is shown with a shorter r. No check measures the running time.",
    )
