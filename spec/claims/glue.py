"""Lemma A.4: learners for the parts of a domain, glued into one.

The steps of its proof write L for C(d + ln(k/δ)), α_i for the mass of part i, m̂_i for the number
of examples that fall in it, and m_i for max(L, m̂_i). Their constants are arguments, so that a
mutant can change one and still run the same predicate.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import ceil as round_up
from typing import Annotated, Any, TypeAlias

from annotated_types import Ge, Gt, Le, Lt

from halfspec.spec.arithmetic import Rational, ceil, exp, ln, sqrt
from halfspec.spec.chance import Few, Masses, Part, Potential, probability
from halfspec.spec.claim import UnderTest, claim, lemma, paper, step
from halfspec.spec.claims.common import PacTest
from halfspec.spec.claims.drawing import AnyFunction, AnyLearner
from halfspec.spec.claims.quantified import Count, Index, Positive, Probability, Share, Sign
from halfspec.spec.distributions import Distribution, Example, Sample, err
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner
from halfspec.spec.quantifiers import Size, assume
from halfspec.spec.vectors import Vector

Partition: TypeAlias = Callable[[Vector], Hashable]
"""From a point to the name of its part."""
Glue: TypeAlias = Callable[[Partition, Mapping[Hashable, Learner]], Learner]
GluedSize: TypeAlias = Callable[[Rational, int, Rational, Fraction, Fraction], int]
Padding: TypeAlias = Callable[[Rational, int], Rational]
NonNegative: TypeAlias = Annotated[Fraction, Ge(0)]
_Part: TypeAlias = Annotated[int, Ge(0), Lt("k")]
_ForEach: TypeAlias = Annotated[list[Fraction], Size("parts")]


def on_part(i: int, parts: Sequence[int], values: Sequence[Fraction]) -> Fraction:
    return Fraction(sum(v for part, v in zip(parts, values, strict=True) if part == i))


def parts_add_up(
    k: Positive, parts: list[_Part], xs: _ForEach, ys: _ForEach, slope: Fraction, most: Fraction
) -> bool:
    """If Σ x − slope·Σ y ≤ `most` on each part, it is at most k times that on the whole."""
    if any(on_part(i, parts, xs) - slope * on_part(i, parts, ys) > most for i in range(k)):
        return True
    terms = [x - slope * y for x, y in zip(xs, ys, strict=True)]
    by_term = [sum(t for i in range(k) if p == i) for p, t in zip(parts, terms, strict=True)]
    by_part = [sum(t for p, t in zip(parts, terms, strict=True) if p == i) for i in range(k)]
    return (
        all(subtotal <= most for subtotal in by_part)
        and sum(by_part) <= k * most
        and by_term == terms
        and sum(terms) == sum(by_term)
        and sum(by_term) == sum(by_part)
        and sum(xs) - slope * sum(ys) <= k * most
    )


def is_well_served(m: int, need: Fraction, alpha: Fraction, count: int, gap: Fraction) -> bool:
    """A part's learner did as promised, and it got half its share unless the part is light."""
    did_well = gap <= 0 or count * gap**2 <= need * alpha**2
    return did_well and (alpha * m < need or 2 * count >= alpha * m)


def part_adds_little(
    k: Positive,
    m: Positive,
    epsilon: Annotated[Fraction, Gt(0)],
    need: Fraction,
    alpha: NonNegative,
    count: Count,
    gap: Annotated[Fraction, Le("alpha")],
) -> bool:
    """α_i ε_i ≤ √(α_i ε²/k), which is at most the mean of α_i ε and ε/k."""
    if 2 * k * need > m * epsilon**2 or not is_well_served(m, need, alpha, count, gap):
        return True
    is_small = gap <= 0 or k * gap**2 <= alpha * epsilon**2
    return is_small and gap - epsilon / 2 * alpha <= epsilon / (2 * k)


@lemma(lemmas=[parts_add_up, part_adds_little])
def served_parts_add_little(
    k: Positive,
    m: Positive,
    epsilon: Annotated[Fraction, Gt(0)],
    need: Fraction,
    parts: list[_Part],
    masses: _ForEach,
    regrets: _ForEach,
    served: Annotated[list[tuple[Count, Fraction]], Size("k")],
) -> bool:
    """If each part is well served, given its count and its α_i ε_i, then Σ α_i ε_i ≤ ε."""
    alphas = [on_part(i, parts, masses) for i in range(k)]
    assume(sum(masses) == 1 and 2 * k * need <= m * epsilon**2)
    assume(all(mass >= 0 and r <= mass for mass, r in zip(masses, regrets, strict=True)))
    assume(all(on_part(i, parts, regrets) == served[i][1] for i in range(k)))
    assume(all(is_well_served(m, need, alphas[i], *served[i]) for i in range(k)))
    return (
        all(alphas[i] >= 0 for i in range(k))
        and all(on_part(i, parts, regrets) <= alphas[i] for i in range(k))
        and all(part_adds_little(k, m, epsilon, need, alphas[i], *served[i]) for i in range(k))
        and parts_add_up(k, parts, regrets, masses, epsilon / 2, epsilon / (2 * k))
        and sum(regrets) <= epsilon
    )


@claim("glue.bound", source=paper("Lemma A.4"), prove=True, lemmas=[served_parts_add_little])
def glued_learner_learns(
    n: Positive,
    masses: Masses,
    examples: Annotated[list[tuple[Index, Sign]], Size("n")],
    k: Positive,
    parts: Annotated[list[_Part], Size("n")],
    learners: Annotated[list[AnyLearner], Size("k")],
    best: AnyFunction,
    c: Annotated[Fraction, Ge(8)],
    d: NonNegative,
    epsilon: Probability,
    delta: Probability,
    m: Positive,
    glue: UnderTest[Glue],
    sample_size: UnderTest[GluedSize],
) -> bool:
    """If each of k parts of the domain can be learnt from C(d + ln(1/δ))/ε² examples, with C ≥ 8,
    then learning each part from its own examples learns the whole from 2Ck(d + ln(2k/δ))/ε².

    The predicate compares with any one hypothesis, `best`. Of the premise, it assumes what the
    paper's proof uses: from j examples of its part, a learner is worse than `best` there by more
    than √(C(d + ln(2k/δ))/j) with probability at most δ/2k. From fewer examples than the lemma
    asks, the predicate has the accuracy that the paper's proof gives for them.

    Ordinary learners do so much better than the premise that no wrong constant would show. The
    tests' learners meet it with equality: from m̂ examples, their excess error is
    min(1, √(C(d + E)/m̂)), with E drawn from Exp(1).
    """
    need: Any = c * (d + ln(2 * k / delta))  # A lemma about fractions covers real numbers too.
    risk = delta / (2 * k)
    assert need >= 8 * ln(2 * k / delta)
    assert exp(-need / 8) <= risk
    is_enough = m >= sample_size(c, k, d, epsilon, delta)
    assert not is_enough or 2 * k * need <= m * epsilon**2
    accuracy: Any = epsilon if is_enough else sqrt(2 * k * need / m)
    assert accuracy > 0
    law = [(((i,), y), mass) for (i, y), mass in zip(examples, masses, strict=True)]

    def part(x: Vector) -> int:
        return parts[x[0] - 1]

    def is_in(i: int, example: Example) -> bool:
        return part(example[0]) == i

    homes = [part(x) for (x, _), _ in law]
    alphas = [on_part(i, homes, masses) for i in range(k)]

    def regrets(h: Hypothesis) -> list[Fraction]:
        return [mass * ((h(x) != y) - (best(x) != y)) for (x, y), mass in law]

    def service(i: int, share: Sample) -> tuple[int, Fraction]:
        """m̂_i, and α_i times the learner's excess error on its part."""
        return len(share), on_part(i, homes, regrets(learners[i](share)))

    def is_unlucky(i: int, share: Sample) -> bool:
        count, gap = service(i, share)
        return gap > 0 and count * gap**2 > need * alphas[i] ** 2

    unlucky = [Part(partial(is_in, i), partial(is_unlucky, i), risk) for i in range(k)]
    assume(all(event.keeps_its_bound(law, m) for event in unlucky))
    learn = glue(part, {i: learners[i] for i in range(k)})

    def fails(sample: Sample) -> bool:
        return bool(sum(regrets(learn(sample))) > accuracy)

    def adds_up(sample: Sample) -> bool:
        served = [service(i, [e for e in sample if is_in(i, e)]) for i in range(k)]
        excess = regrets(learn(sample))
        return served_parts_add_little(k, m, accuracy, need, homes, masses, excess, served)

    starved = [
        Few(partial(is_in, i), alphas[i], alphas[i] * m / 2, Fraction(1, 2))
        for i in range(k)
        if alphas[i] * m >= need
    ]
    reasons: list[Potential | Part] = [*unlucky, *starved]
    return probability(fails, law, m, because=reasons, each_at_most=risk, steps=adds_up) <= delta


@step("glue.bound")
def tight_learners_are_glued(
    part: Partition,
    learners: Mapping[Hashable, Learner],
    c: Annotated[Fraction, Ge(8)],
    d: NonNegative,
    distribution: Distribution,
    opt: Rational,
    epsilon: Probability,
    delta: Probability,
    glue: Glue,
    sample_size: GluedSize,
    is_pac: PacTest,
) -> bool:
    """The bound survives a test, at sizes where the samples cannot be listed."""
    m = sample_size(c, len(learners), d, epsilon, delta)
    return is_pac(glue(part, learners), distribution, m, opt, epsilon, delta)


@step("glue.bound")
def glued_size_is_as_stated(
    c: Annotated[Fraction, Ge(8)],
    k: Positive,
    d: NonNegative,
    epsilon: Probability,
    delta: Probability,
    sample_size: GluedSize,
) -> bool:
    """The shipped sample size is the lemma's."""
    stated = 2 * c * k * (d + ln(2 * k / delta)) / epsilon**2
    return sample_size(c, k, d, epsilon, delta) == ceil(stated)


@step("glue.bound")
def glued_tables_take_majorities(sample: Sample, x: Vector, glue: Glue, table: Learner) -> bool:
    """With a majority table for each number of nonzeros, x gets its commoner label, or +1."""
    h = glue(len, dict.fromkeys(range(3), table))(sample)
    return h(x) == (1 if sample.count((x, 1)) >= sample.count((x, -1)) else -1)


@claim("glue.proof-steps", source=paper("proof of Lemma A.4"), prove=False)
def excess_errors_add_up(
    masses: Sequence[Fraction],
    luck: Sequence[Fraction],
    c: Annotated[Fraction, Ge(8)],
    d: NonNegative,
    epsilon: Probability,
    delta: Probability,
    sample_size: UnderTest[GluedSize],
) -> bool:
    """Each inequality in the proof of Lemma A.4 holds, and together they give Σ α_i ε_i ≤ ε once
    every part has at least half of its expected examples.

    Only these steps notice a dropped factor 2. It takes k = 16 parts, 15 of them at half their
    expected count, which no simulation will draw. A part's `luck` is its count over that mean.
    """
    assume(min(luck) >= Fraction(1, 2))
    k = len(masses)
    m = sample_size(c, k, d, epsilon, delta)
    need = c * (d + ln(k / (delta / 2)))
    counts = [round_up(share * alpha * m) for alpha, share in zip(masses, luck, strict=True)]
    excess = [1 if count <= need else sqrt(need / count) for count in counts]
    return bool(sum(alpha * e for alpha, e in zip(masses, excess, strict=True)) <= epsilon)


@step("glue.proof-steps")
def parts_succeed_together(
    k: Positive, delta: Probability, share: Callable[[Fraction, int], Fraction] = lambda p, k: p / k
) -> bool:
    """If k independent learners each fail with probability δ/k, one does with at most δ."""
    return 1 - (1 - share(delta, k)) ** k <= delta


@step("glue.proof-steps")
def padding_keeps_the_guarantee(
    need: Annotated[Fraction, Gt(0)], count: Count, pad: Padding = max
) -> bool:
    """An excess error is at most 1, so its bound √(L/m̂_i) may be replaced by √(L/m_i)."""
    squared_excess = min(Fraction(1), need / count) if count else Fraction(1)
    return squared_excess <= need / pad(need, count)


@step("glue.proof-steps")
def error_splits_over_parts(
    h: Hypothesis,
    distribution: Distribution,
    part: Partition = len,
    mass: Callable[[Distribution, Callable[[Vector], bool]], Fraction] = Distribution.probability,
) -> bool:
    """Err_D(h) = Σ α_i Err_{D_i}(h)."""

    def term(i: Hashable) -> Fraction:
        def inside(x: Vector) -> bool:
            return part(x) == i

        return mass(distribution, inside) * err(h, distribution.given(inside))

    return err(h, distribution) == sum(map(term, {part(x) for x, _ in distribution}))


@step("glue.proof-steps")
def cauchy_schwarz(
    masses: list[Share], excess: Annotated[list[Fraction], Size("masses")], power: int = 1
) -> bool:
    """(Σ α_i ε_i)² ≤ Σ α_i · Σ α_i ε_i², and the masses add up to 1."""
    mean = sum(alpha * e for alpha, e in zip(masses, excess, strict=True))
    mean_square = sum(alpha**power * e * e for alpha, e in zip(masses, excess, strict=True))
    return bool(mean * mean <= sum(masses) * mean_square)


@step("glue.proof-steps")
def light_part_is_harmless(
    expected: NonNegative, need: Annotated[Fraction, Gt(0)], count: Count, pad: Padding = max
) -> bool:
    """If α_i m < L, then α_i m / m_i ≤ 1."""
    assume(expected < need)
    return expected / pad(need, count) <= 1


@step("glue.proof-steps")
def chernoff(m: Positive, alpha: Probability, rate: Fraction = Fraction(1, 8)) -> bool:
    """Pr[m̂_i < α_i m / 2] ≤ exp(−α_i m / 8), with the left side summed exactly."""
    starved = at_most_heads(round_up(alpha * m / 2) - 1, m, alpha)
    return starved <= exp(-rate * alpha * m)


@step("glue.proof-steps")
def heavy_part_rarely_starves(
    c: Positive, d: NonNegative, k: Positive, delta: Probability, least_c: int = 8
) -> bool:
    """If α_i m ≥ L and C ≥ 8, then exp(−α_i m / 8) ≤ δ/k."""
    assume(c >= least_c)
    expected = ceil(c * (d + ln(k / delta)))
    return exp(Fraction(-expected, 8)) <= delta / k


@step("glue.proof-steps")
def load_is_bounded(
    parts: list[tuple[NonNegative, Count]], need: Annotated[Fraction, Gt(0)], factor: int = 2
) -> bool:
    """If no part with α_i m ≥ L has m_i < α_i m / 2, then Σ α_i m / m_i ≤ 2k. Each part is given
    by α_i m and m̂_i."""
    padded = [(expected, need if count < need else count) for expected, count in parts]
    assume(all(expected < need or 2 * m_i >= expected for expected, m_i in padded))
    return sum(expected / m_i for expected, m_i in padded) <= factor * len(parts)
