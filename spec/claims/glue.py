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

from annotated_types import Ge, Gt, Lt, MinLen

from halfspec.spec.arithmetic import Rational, ceil, exp, ln, sqrt
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.claims.common import PacTest
from halfspec.spec.claims.quantified import Count, Positive, Probability, Share, Sign
from halfspec.spec.distributions import Distribution, Sample, err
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


@claim("glue.bound", source=paper("Lemma A.4"), prove=False)
def glued_learner_learns(
    part: Partition,
    learners: Mapping[Hashable, Learner],
    c: Annotated[Fraction, Ge(8)],
    d: NonNegative,
    distribution: Distribution,
    opt: Rational,
    epsilon: Probability,
    delta: Probability,
    glue: UnderTest[Glue],
    sample_size: UnderTest[GluedSize],
    is_pac: PacTest,
) -> bool:
    """If each of k parts of the domain can be learnt from C(d + ln(1/δ))/ε² examples, with C ≥ 8,
    then learning each part from its own examples learns the whole from 2Ck(d + ln(2k/δ))/ε².

    Ordinary learners do so much better than the premise that no wrong constant would show. The
    check's learners meet it with equality: from m̂ examples, their excess error is
    min(1, √(C(d + E)/m̂)), with E drawn from Exp(1).
    """
    m = sample_size(c, len(learners), d, epsilon, delta)
    return is_pac(glue(part, learners), distribution, m, opt, epsilon, delta)


@step("glue.bound")
def each_part_gets_its_own(
    k: Positive,
    parts: Annotated[list[Annotated[int, Ge(0), Lt("k")]], MinLen(1)],
    numbered: list[tuple[Annotated[int, Ge(0), Lt("parts")], Sign]],
    asked: Annotated[int, Ge(0), Lt("parts")],
    glue: Glue,
) -> bool:
    """A point is answered by the learner of its part, which saw just that part's examples, in
    order. Gluing looks at a point only through its part, so the points may as well be numbered."""

    def part(x: Vector) -> int:
        return parts[x[0] - 1]

    def hypothesis(i: int, share: Sample, point: Vector) -> Any:
        return i, share, point

    def learner(i: int, share: Sample) -> Any:
        return partial(hypothesis, i, share)

    sample, x = [((number + 1,), y) for number, y in numbered], (asked + 1,)
    answer: Any = glue(part, {i: partial(learner, i) for i in range(k)})(sample)(x)
    return bool(answer == (part(x), [(z, y) for z, y in sample if part(z) == part(x)], x))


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
