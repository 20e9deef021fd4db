"""The plan for Fact 2."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from halfspec import impl, spec
from halfspec.evidence import unknowns
from halfspec.evidence.classifiers import ACCURACIES
from halfspec.evidence.concepts import every_class, learning_problems, points
from halfspec.extend import (
    Case,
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
from halfspec.oracles._laws import law_of_answer
from halfspec.spec.arithmetic import ceil, ln, real
from halfspec.spec.claims import pac as claim


@dataclass(frozen=True)
class _Member:
    """Any function of numbered points."""

    some: Some
    number: int

    def __call__(self, x: spec.Vector) -> spec.Label:
        return unknowns.label(self.some, "label", self.number, x[0])


def _any_class_and_sample(some: Some) -> Case:
    size, m = some.integer("size", least=1), some.integer("m", least=0)
    target = _Member(some, some.integer("target", least=0, most=size - 1))
    drawn = [(some.integer("point", t, least=1),) for t in range(m)]
    concepts = [_Member(some, number) for number in range(size)]
    return {"concepts": concepts, "sample": [(x, target(x)) for x in drawn]}


@plan_for("pac.occam")
def occam(profile: Profile) -> Plan:
    count, bits, examples = profile.pick(quick=(3, 3, 80), full=(3, 4, 1500))
    epsilon, delta = Fraction(1, 5), Fraction(1, 10)
    # Points just heavier than ε are the easiest to miss among those that matter.
    marginals = [(21, 21, 58), *profile.pick(quick=[], full=[(1, 1, 1), (11, 11, 78), (1, 21, 78)])]

    def small_classes() -> Iterator[Case]:
        for (concepts, target), weights in product(every_class(count), marginals):
            masses = dict(zip(points(count), weights, strict=True))
            yield {
                "concepts": concepts,
                "target": target,
                "points": masses,
                "epsilon": epsilon,
                "delta": delta,
            }

    def short_samples() -> Iterator[Case]:
        for (concepts, target), size in product(every_class(2), range(4)):
            samples = product([(x, target(x)) for x in points(2)], repeat=size)
            yield from grid(concepts=[concepts], sample=samples)

    return Plan(
        parts={"occam": impl.occam, "sample_size": spec.occam_sample_size, "law": law_of_answer},
        checks=[
            Exhaustive(
                claim.occam_is_consistent,
                "the learner fits every sample of up to 3 examples, for every class on 2 points",
                short_samples,
            ),
            Exhaustive(
                claim.tight_failure_is_the_learners,
                f"the tight family's formula is the learner's exact failure, for up to {bits} bits",
                lambda: grid(
                    size=range(2, bits + 2), p=(Fraction(1, 10), Fraction(1, 3)), m=(1, 5, 20)
                ),
            ),
            Exhaustive(
                claim.tight_family_is_learnt,
                "the tight family, on a grid up to |C| = 10⁶ and down to ε = δ = 0.001",
                lambda: grid(
                    size=(2, 11, 1001, 10**6),
                    epsilon=(Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000)),
                    delta=(Fraction(1, 2), Fraction(1, 20), Fraction(1, 1000)),
                ),
            ),
            Exhaustive(
                claim.consistent_learner_learns,
                f"the exact failure probability, for every class and target on {count} points, "
                f"with masses as {marginals}, ε = {epsilon} and δ = {delta}",
                small_classes,
            ),
            Exhaustive(
                claim.occam_size_is_as_stated,
                "the size is the stated one, for |C| up to 10⁶",
                lambda: grid(size=(1, 3, 10**6), **ACCURACIES),
            ),
            Symbolic(
                claim.answer_fits_the_sample,
                "the learner fits the sample, for every class, target and sample",
                _any_class_and_sample,
            ),
            Symbolic(
                claim.union_bound_is_met,
                "|C|·(1 − ε)^m ≤ δ, for every |C|, ε and δ",
                lambda some: {"size": some.integer("size", least=1)} | unknowns.accuracy(some),
            ),
            Randomized(
                claim.consistent_learner_learns,
                "the exact failure probability, for classes, masses, ε and δ on 5 points",
                learning_problems(5),
                examples,
            ),
        ],
        mutants=[
            Mutant(
                "5% fewer examples will do",
                sample_size=lambda *arguments: ceil(
                    real(Fraction(19, 20) * spec.occam_sample_size(*arguments))
                ),
            ),
            Mutant(
                "ln|C| is dropped", sample_size=lambda size, e, d: spec.occam_sample_size(1, e, d)
            ),
            Mutant("ln(1/δ) is dropped", sample_size=lambda size, e, d: ceil(ln(size) / real(e))),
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
        untested="The union bound that joins the two lemmas is checked only on small classes.",
    )
