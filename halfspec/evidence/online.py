"""The plan for Fact 3."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from halfspec import impl, spec
from halfspec.evidence import conversion, premises
from halfspec.evidence.classifiers import ACCURACIES
from halfspec.evidence.concepts import all_functions, every_class, learning_problems, points
from halfspec.evidence.joining import together_with
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Randomized, grid, plan_for
from halfspec.impl._conversion import Streak
from halfspec.oracles._laws import law_of_stopping, worst_sequence
from halfspec.spec import bounds
from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.claims import pac as claim

_RARE, _COMMON = points(2)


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
    halving = impl.Halving(tuple(all_functions(3)))
    for target in halving.concepts:
        d = spec.Distribution.labelled_by(target, dict(zip(points(3), (21, 21, 58), strict=True)))
        yield _case(halving, halving.mistake_bound, d, epsilon, delta)
    for n, target in _conjunctions(most):
        d = spec.Distribution.labelled_by(target, dict.fromkeys(spec.cube(n), 1))
        yield _case(impl.Elimination(n), impl.Elimination(n).mistake_bound, d, epsilon, delta)


def _with_halving(problem: Case) -> Case:
    learner = impl.Halving(problem["concepts"])
    d = spec.Distribution.labelled_by(problem["target"], problem["points"])
    case = _case(learner, learner.mistake_bound, d, problem["epsilon"], problem["delta"])
    return {**case, "sample": problem["sample"]}


def halving_keeps_its_bound(
    concepts: tuple[spec.Table, ...], target: spec.Table, halving: type[impl.Halving]
) -> bool:
    learner, examples = halving(concepts), [(x, target(x)) for x in points(3)]
    return claim.keeps_its_mistake_bound(learner, learner.mistake_bound, examples, worst_sequence)


def elimination_keeps_its_bound(
    n: int, target: spec.Conjunction, elimination: type[impl.Elimination]
) -> bool:
    learner, examples = elimination(n), [(x, target(x)) for x in spec.cube(n)]
    return claim.keeps_its_mistake_bound(learner, learner.mistake_bound, examples, worst_sequence)


@plan_for("pac.online-to-batch")
@together_with(premises.cube_classifiers)
def online_to_batch(profile: Profile) -> Plan:
    stubborn, n, examples = profile.pick(quick=(4, 3, 40), full=(12, 4, 600))

    def late_mistakes() -> Iterator[Case]:
        epsilon, delta = Fraction(2, 5), Fraction(1, 10)
        for wait in range(10):
            sample = [(_COMMON, 1)] * wait + [(_RARE, 1)]
            yield {
                "learner": Stubborn(1),
                "mistake_bound": 1,
                "sample": sample,
                "epsilon": epsilon,
                "delta": delta,
            }

    return Plan(
        parts={
            "convert": Streak,
            "online_to_pac": impl.online_to_pac,
            "streak": spec.streak_length,
            "sample_size": spec.online_sample_size,
            **conversion.PARTS,
            "stopping_law": law_of_stopping,
            "halving": impl.Halving,
            "elimination": impl.Elimination,
        },
        checks=[
            Exhaustive(
                claim.streak_survivor_learns,
                f"the exact Markov chain, for learners built to be worst, with M ≤ {stubborn}",
                lambda: _adversarial(stubborn),
            ),
            Exhaustive(
                claim.streak_survivor_learns,
                "the exact Markov chain, for halving on 3 points, and for elimination with every "
                f"conjunction on n ≤ {n}",
                lambda: _real_learners(n),
            ),
            Exhaustive(
                halving_keeps_its_bound,
                "halving errs at most log₂|C| times, for every class, target and order on 3 points",
                lambda: ({"concepts": c, "target": target} for c, target in every_class(3)),
            ),
            Exhaustive(
                elimination_keeps_its_bound,
                f"elimination errs at most n + 1 times, for every target and order with n ≤ {n}",
                lambda: ({"n": size, "target": target} for size, target in _conjunctions(n)),
            ),
            Exhaustive(
                claim.conversion_returns_the_survivor,
                "the conversion returns the survivor, wherever in the streak the one mistake comes",
                late_mistakes,
            ),
            Exhaustive(
                claim.sizes_are_as_stated,
                "the streak and the sample size are the stated ones, for M up to 10⁶",
                lambda: grid(mistake_bound=(0, 5, 10**6), **ACCURACIES),
            ),
            *conversion.CHECKS,
            Randomized(
                claim.streak_survivor_learns,
                "the exact Markov chain, for halving with classes, masses, ε and δ on 4 points",
                learning_problems(4).map(_with_halving),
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
            *conversion.MUTANTS,
        ],
        untested="The union bound that joins the lemmas is checked only on small Markov chains.",
    )
