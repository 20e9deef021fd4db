"""The plans for Facts 2 and 3."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, product
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec.evidence.common import ACCURACIES, DELTA, cube, on_grid
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Randomized,
    Statistical,
    grid,
    plan_for,
)
from halfspec.impl._conversion import Streak
from halfspec.oracles._laws import law_of_answer, law_of_stopping, worst_sequence
from halfspec.spec import bounds
from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.claims import pac as claim
from halfspec.spec.claims.drawing import Listed

_T = TypeVar("_T")
_TWO_POINTS: dict[str, Any] = {"n": 2, "masses": [Fraction(1, 4), Fraction(3, 4)]}
_TWO_POINTS |= {"epsilon": Fraction(7, 10), "delta": Fraction(1, 2)}


def _subsets(items: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    """Smallest first, from the empty one."""
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def _points(count: int) -> list[spec.Vector]:
    return [(i,) for i in range(1, count + 1)]


def _all_functions(count: int) -> list[spec.Table]:
    return [spec.Table(frozenset(negatives)) for negatives in _subsets(_points(count))]


def _every_class(count: int) -> Iterator[tuple[tuple[spec.Table, ...], spec.Table]]:
    """Every class on so many points, with each member as the target. The target comes last."""
    for concepts in _subsets(_all_functions(count)):
        for target in concepts:
            yield (*(h for h in concepts if h != target), target), target


@st.composite
def _learning_problems(draw: st.DrawFn, count: int) -> Case:
    """A class with its target, masses for the points, a sample, and ε and δ."""
    concepts = draw(
        st.lists(st.sampled_from(_all_functions(count)), min_size=1, max_size=8, unique=True)
    )
    target = draw(st.sampled_from(concepts))
    sample = draw(st.lists(st.sampled_from(_points(count)), min_size=1, max_size=8))
    return {
        "concepts": concepts,
        "target": target,
        "points": dict(zip(_points(count), draw(strategies.masses(count)), strict=True)),
        "sample": [(x, target(x)) for x in sample],
        "epsilon": Fraction(draw(st.integers(3, 19)), 20),
        "delta": Fraction(draw(st.integers(1, 19)), 20),
    }


@plan_for("pac.occam")
def occam(profile: Profile) -> Plan:
    count, bits, examples = profile.pick(quick=(3, 3, 80), full=(3, 4, 1500))
    epsilon, delta = Fraction(1, 5), Fraction(1, 10)
    masses = (Fraction(1, 10), Fraction(1, 3))
    # Points just heavier than ε are the easiest to miss among those that matter.
    marginals = [(21, 21, 58), *profile.pick(quick=[], full=[(1, 1, 1), (11, 11, 78), (1, 21, 78)])]

    def small_classes() -> Iterator[Case]:
        for (concepts, target), weights in product(_every_class(count), marginals):
            marginal = dict(zip(_points(count), weights, strict=True))
            accuracy = {"epsilon": epsilon, "delta": delta}
            yield {"concepts": concepts, "target": target, "points": marginal, **accuracy}

    def short_samples() -> Iterator[Case]:
        for (concepts, target), size in product(_every_class(2), range(4)):
            samples = product([(x, target(x)) for x in _points(2)], repeat=size)
            yield from grid(concepts=[concepts], sample=samples)

    return Plan(
        parts={"occam": impl.occam, "sample_size": spec.occam_sample_size, "law": law_of_answer},
        checks=[
            Exhaustive(
                claim.occam_is_consistent,
                "the learner fits every sample of up to 3 examples, for every class on 2 points",
                short_samples,
            ),
            on_grid(
                claim.tight_failure_is_the_learners, size=range(2, bits + 2), p=masses, m=(1, 5, 20)
            ),
            on_grid(
                claim.tight_family_is_learnt,
                size=(2, 11, 1001, 10**6),
                epsilon=(Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000)),
                delta=(Fraction(1, 2), Fraction(1, 20), Fraction(1, 1000)),
            ),
            Exhaustive(
                claim.occam_keeps_the_bound,
                f"the exact failure probability, for every class and target on {count} points, "
                f"with masses as {marginals}, ε = {epsilon} and δ = {delta}",
                small_classes,
            ),
            on_grid(claim.occam_size_is_as_stated, size=(1, 3, 10**6), **ACCURACIES),
            Randomized(
                claim.occam_keeps_the_bound,
                "the exact failure probability, for classes, masses, ε and δ on 5 points",
                _learning_problems(5),
                examples,
            ),
        ],
        mutants=[
            Mutant(
                "5% fewer examples will do",
                sample_size=lambda *given: ceil(Fraction(19, 20) * spec.occam_sample_size(*given)),
            ),
            Mutant(
                "ln|C| is dropped", sample_size=lambda size, e, d: spec.occam_sample_size(1, e, d)
            ),
            Mutant("ln(1/δ) is dropped", sample_size=lambda size, e, d: ceil(ln(size) / e)),
            Mutant(
                "the learner looks only at positive examples",
                occam=lambda concepts, sample: impl.occam(
                    concepts, [e for e in sample if e[1] > 0]
                ),
            ),
            Mutant(
                "the learner skips the last example",
                occam=lambda concepts, sample: impl.occam(concepts, sample[:-1]),
            ),
            Mutant("a constant stands for it", occam=lambda concepts, sample: concepts[0]),
        ],
        worked=_TWO_POINTS | {"concepts": [Listed((1, -1)), Listed((1, 1))], "target": 1},
    )


_RARE, _COMMON = _points(2)


@dataclass(frozen=True)
class Stubborn:
    """Wrong on the rare point until it has spent its mistakes: M bad hypotheses in a row."""

    mistakes_left: int

    def __call__(self, x: spec.Vector) -> spec.Label:
        return -1 if self.mistakes_left and x == _RARE else 1

    def update(self, x: spec.Vector, y: spec.Label) -> "Stubborn":
        return Stubborn(self.mistakes_left - (self(x) != y))


@dataclass(frozen=True)
class Fickle:
    """Right at first, wrong once it has seen `patience` examples, and right after that mistake."""

    patience: int

    def __call__(self, x: spec.Vector) -> spec.Label:
        return -1 if self.patience == 0 else 1

    def update(self, x: spec.Vector, y: spec.Label) -> "Fickle":
        return Fickle(max(self.patience - 1, -1))


class _EagerStreak(Streak):
    def update(self, x: spec.Vector, y: spec.Label) -> Streak:
        length = self.length + 1 if self.learner(x) == y else 0
        return replace(self, learner=self.learner.update(x, y), length=length)


class _ForgivingStreak(Streak):
    def update(self, x: spec.Vector, y: spec.Label) -> Streak:
        if self.learner(x) == y:
            return replace(self, length=self.length + 1)
        return replace(self, learner=self.learner.update(x, y))


class _FirstConcept(impl.Halving):
    def __call__(self, x: spec.Vector) -> spec.Label:
        return self.concepts[0](x)

    def update(self, x: spec.Vector, y: spec.Label) -> impl.Halving:
        return _FirstConcept(super().update(x, y).concepts)


class _Forgetful(impl.Elimination):
    def update(self, x: spec.Vector, y: spec.Label) -> impl.Elimination:
        return _Forgetful(self.n, spec.Conjunction(frozenset(x))) if y > 0 else self


def _case(
    learner: spec.OnlineLearner, bound: int, d: spec.Distribution, e: Fraction, delta: Fraction
) -> Case:
    return {
        "learner": learner,
        "mistake_bound": bound,
        "distribution": d,
        "epsilon": e,
        "delta": delta,
    }


def _adversarial(most: int) -> Iterator[Case]:
    for epsilon, delta in product(
        (Fraction(2, 5), Fraction(1, 10)), (Fraction(1, 10), Fraction(1, 2))
    ):
        rare = epsilon + Fraction(1, 100)
        d = spec.Distribution({(_RARE, 1): rare, (_COMMON, 1): 1 - rare})
        yield _case(Fickle(spec.streak_length(1, epsilon, delta)), 1, d, epsilon, delta)
        for bound in range(most + 1):
            yield _case(Stubborn(bound), bound, d, epsilon, delta)


def _conjunctions(most: int) -> Iterator[tuple[int, spec.Conjunction]]:
    for n in range(1, most + 1):
        for literals in [*spec.sparse_vectors(n, n), (1, -1)]:
            yield n, spec.Conjunction(frozenset(literals))


def _real_learners(most: int) -> Iterator[Case]:
    epsilon, delta = Fraction(1, 5), Fraction(1, 20)
    halving = impl.Halving(tuple(_all_functions(3)))
    for target in halving.concepts:
        d = spec.Distribution.labelled_by(target, dict(zip(_points(3), (21, 21, 58), strict=True)))
        yield _case(halving, halving.mistake_bound, d, epsilon, delta)
    for n, target in _conjunctions(most):
        d = spec.Distribution.labelled_by(target, dict.fromkeys(spec.cube(n), 1))
        yield _case(impl.Elimination(n), impl.Elimination(n).mistake_bound, d, epsilon, delta)


def _with_halving(problem: Case) -> Case:
    learner = impl.Halving(problem["concepts"])
    d = spec.Distribution.labelled_by(problem["target"], problem["points"])
    case = _case(learner, learner.mistake_bound, d, problem["epsilon"], problem["delta"])
    return {**case, "sample": problem["sample"]}


_N, _EPSILON, _DELTA = 3, Fraction(1, 7), Fraction(1, 30)
_FIRST_GUESSES = {
    "EliminationLearner": -1,
    "WinnowLearner": -1,
    "DnfLearner": -1,
    "TreeLearner": 1,
    "PolynomialLearner": 1,
}


def _classifier(name: str, epsilon: Fraction, delta: Fraction, haste: int) -> Any:
    """With its streak cut short by the factor `haste`."""
    model = cube.classifier(name, epsilon=epsilon, delta=delta)
    accuracy = model._accuracy()
    if haste > 1:
        model._accuracy = lambda: (min(haste * accuracy[0], Fraction(99, 100)), accuracy[1])
    return model


def _fit(name: str, short: int, haste: int = 1) -> claim.StreakRun:
    model = _classifier(name, _EPSILON, _DELTA, haste)
    share = 2 if name == "DnfLearner" else 1  # Half of ε and δ pays for its long terms.
    streak = spec.streak_length(model.mistake_bound(_N), _EPSILON / share, _DELTA / share)
    model.fit(np.ones((streak - short, _N)), np.full(streak - short, _FIRST_GUESSES[name]))
    return claim.StreakRun(model.mistakes_, model.examples_, model.guaranteed_, streak)


def _misses(epsilon: Fraction, delta: Fraction, rng: np.random.Generator, haste: int = 1) -> bool:
    model = _classifier("EliminationLearner", epsilon, delta, haste)
    m = model.sample_size(1, 1, epsilon, delta)
    y = np.where(rng.random(m) < 1.01 * epsilon, 1, -1)
    return bool(model.fit(y[:, None], y).predict([[1]])[0] == -1)


@plan_for("pac.online-to-batch")
def online_to_batch(profile: Profile) -> Plan:
    stubborn, n, examples = profile.pick(quick=(4, 3, 40), full=(12, 4, 600))
    right = Listed((1, 1))
    wrong_at_first = claim.Machine([Listed((1, -1))], [[(0, 0), (0, 0)]], right, 1)
    fickle = claim.Machine([right, Listed((1, -1))], [[(1, 1), (1, 1)]] * 2, right, 1)

    def late_mistakes() -> Iterator[Case]:
        accuracy = {"epsilon": Fraction(2, 5), "delta": Fraction(1, 10)}
        for wait in range(10):
            sample = [(_COMMON, 1)] * wait + [(_RARE, 1)]
            yield {"learner": Stubborn(1), "mistake_bound": 1, "sample": sample, **accuracy}
        sample = [((1,), 1), ((2,), 1)]
        yield {"learner": fickle, "mistake_bound": 1, "sample": sample, **accuracy}

    def updated_once_more(*given: Any) -> Any:
        survivor: Any = impl.online_to_pac(*given)
        return survivor.update((1,), 1)

    return Plan(
        parts={
            "convert": Streak,
            "online_to_pac": impl.online_to_pac,
            "streak": spec.streak_length,
            "sample_size": spec.online_sample_size,
            "fit": _fit,
            "misses": _misses,
            "adversary": worst_sequence,
            "stopping_law": law_of_stopping,
            "halving": impl.Halving,
            "elimination": impl.Elimination,
        },
        checks=[
            Exhaustive(
                claim.chain_keeps_the_bound,
                f"the exact Markov chain, for learners built to be worst, with M ≤ {stubborn}",
                lambda: _adversarial(stubborn),
            ),
            Exhaustive(
                claim.chain_keeps_the_bound,
                "the exact Markov chain, for halving on 3 points, and for elimination with every "
                f"conjunction on n ≤ {n}",
                lambda: _real_learners(n),
            ),
            Exhaustive(
                claim.halving_keeps_its_bound,
                "halving errs at most log₂|C| times, for every class, target and order on 3 points",
                lambda: (
                    {"concepts": concepts, "target": target, "points": _points(3)}
                    for concepts, target in _every_class(3)
                ),
            ),
            Exhaustive(
                claim.elimination_keeps_its_bound,
                f"elimination errs at most n + 1 times, for every target and order with n ≤ {n}",
                lambda: ({"n": size, "target": target} for size, target in _conjunctions(n)),
            ),
            Exhaustive(
                claim.conversion_returns_the_survivor,
                "the conversion returns the survivor, wherever in the streak the one mistake comes",
                late_mistakes,
            ),
            on_grid(claim.sizes_are_as_stated, mistake_bound=(0, 5, 10**6), **ACCURACIES),
            on_grid(claim.fit_waits_for_a_streak, name=_FIRST_GUESSES, short=(-9, 0, 1)),
            Statistical(
                claim.classifier_rarely_misses,
                "`EliminationLearner` at its own sample size, where δ is within a factor 2 of the "
                "truth",
                lambda: [{"epsilon": Fraction(1, 10), "delta": DELTA}],
                runs=45,
            ),
            Randomized(
                claim.chain_keeps_the_bound,
                "the exact Markov chain, for halving with classes, masses, ε and δ on 4 points",
                _learning_problems(4).map(_with_halving),
                examples,
            ),
        ],
        mutants=[
            Mutant(
                "the logarithm is to base 10",
                streak=lambda m, e, d: ceil(bounds.unrounded_streak(m, e, d) / ln(10)),
            ),
            Mutant("the streak ignores M", streak=lambda m, e, d: spec.streak_length(0, e, d)),
            Mutant(
                "the sample size has no ceiling",
                sample_size=lambda m, e, d: spec.online_sample_size(m, e, d) - 1,
            ),
            Mutant(
                "the sample size leaves out the M mistakes",
                sample_size=lambda m, e, d: spec.online_sample_size(m, e, d) - m,
            ),
            Mutant("the learner is updated on every example", convert=_EagerStreak),
            Mutant("a mistake does not end the streak", convert=_ForgivingStreak),
            Mutant(
                "the conversion stops at half the streak",
                online_to_pac=lambda learner, m, examples, e, d: impl.online_to_pac(
                    learner, m, examples, 2 * e, d
                ),
            ),
            Mutant("halving follows one concept, not the majority", halving=_FirstConcept),
            Mutant("elimination remembers one positive example", elimination=_Forgetful),
            Mutant(
                "`fit` stops at a tenth of the streak",
                fit=lambda name, short: _fit(name, short, haste=10),
                misses=lambda epsilon, delta, rng: _misses(epsilon, delta, rng, haste=10),
            ),
            Mutant(
                "the conversion updates the learner once more before it answers",
                online_to_pac=updated_once_more,
            ),
        ],
        worked=_TWO_POINTS | {"target": right, "mistake_bound": 1, "learner": wrong_at_first},
    )
