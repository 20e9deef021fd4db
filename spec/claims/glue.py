"""Lemma A.4: learners for the parts of a domain, glued into one.

The steps of its proof write L for C(d + ln(k/δ)), α_i for the mass of part i, m̂_i for the number
of examples that fall in it, and m_i for max(L, m̂_i). Their constants are arguments, so that a
mutant can change one and still run the same predicate.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import ceil as round_up
from typing import Any, TypeAlias

from halfspec.spec.arithmetic import Rational, at_most, ceil, exp, ln, real, sqrt
from halfspec.spec.claim import UnderTest, claim, paper, step
from halfspec.spec.distributions import Distribution, Sample, err
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.laws import at_most_heads
from halfspec.spec.models import Learner
from halfspec.spec.vectors import Vector

Part: TypeAlias = Callable[[Vector], Hashable]
Glue: TypeAlias = Callable[[Part, Mapping[Hashable, Learner]], Learner]
SampleSize: TypeAlias = Callable[[Rational, int, Rational, Fraction, Fraction], int]
PacTest: TypeAlias = Callable[[Learner, Distribution, int, Rational, Fraction, Fraction], bool]
"""Whether Pr[Err(h) > OPT + ε] ≤ δ survives a test, given the learner, D, m, OPT, ε and δ."""
Padding: TypeAlias = Callable[[Rational, int], Rational]


@claim("glue.bound", source=paper("Lemma A.4"))
def glued_learner_learns(
    part: UnderTest[Part],
    learners: Mapping[Hashable, Learner],
    c: Rational,
    d: Rational,
    distribution: Distribution,
    opt: Rational,
    epsilon: Fraction,
    delta: Fraction,
    glue: UnderTest[Glue],
    sample_size: UnderTest[SampleSize],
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
def each_part_gets_its_own(sample: Sample, x: Vector, part: Part, k: int, glue: Glue) -> bool:
    """x is answered by the learner of its part, which saw just that part's examples, in order."""

    def hypothesis(i: int, share: Sample, point: Vector) -> Any:
        return i, share, point

    def learner(i: int, share: Sample) -> Any:
        return partial(hypothesis, i, share)

    answer: Any = glue(part, {i: partial(learner, i) for i in range(k)})(sample)(x)
    return bool(answer == (part(x), [(z, y) for z, y in sample if part(z) == part(x)], x))


@step("glue.bound")
def size_is_the_lemmas(
    c: Fraction, k: int, d: Fraction, epsilon: Fraction, delta: Fraction, sample_size: SampleSize
) -> bool:
    stated = real(2 * c * k) * (real(d) + ln(2 * k / delta)) / real(epsilon**2)
    return sample_size(c, k, d, epsilon, delta) == ceil(stated)


@step("glue.bound")
def glued_tables_take_majorities(
    sample: Sample, x: Vector, part: Part, parts: Sequence[Hashable], glue: Glue, table: Learner
) -> bool:
    """With a majority table on each part, x gets its commoner label, and +1 on a tie."""
    h = glue(part, dict.fromkeys(parts, table))(sample)
    return h(x) == (1 if sample.count((x, 1)) >= sample.count((x, -1)) else -1)


@claim("glue.proof-steps", source=paper("proof of Lemma A.4"))
def excess_errors_add_up(
    masses: Sequence[Fraction],
    luck: Sequence[Fraction],
    c: Rational,
    d: Rational,
    epsilon: Fraction,
    delta: Fraction,
    sample_size: UnderTest[SampleSize],
) -> bool:
    """Each inequality in the proof of Lemma A.4 holds, and together they give Σ α_i ε_i ≤ ε once
    every part has at least half of its expected examples.

    Only these steps notice a dropped factor 2. It takes k = 16 parts, 15 of them at half their
    expected count, which no simulation will draw.
    """
    k = len(masses)
    m = sample_size(c, k, d, epsilon, delta)
    need = real(c) * (real(d) + ln(k / (delta / 2)))
    counts = [round_up(share * alpha * m) for alpha, share in zip(masses, luck, strict=True)]
    excess = [1 if at_most(count, need) else sqrt(need / count) for count in counts]
    total = sum(real(alpha) * e for alpha, e in zip(masses, excess, strict=True))
    return min(luck) < Fraction(1, 2) or at_most(total, epsilon)


@step("glue.proof-steps")
def parts_succeed_together(
    k: int, delta: Fraction, share: Callable[[Fraction, int], Fraction] = lambda p, k: p / k
) -> bool:
    """If k independent learners each fail with probability δ/k, one does with at most δ."""
    return 1 - (1 - share(delta, k)) ** k <= delta


@step("glue.proof-steps")
def padding_keeps_the_guarantee(need: Rational, count: int, pad: Padding = max) -> bool:
    """An excess error is at most 1, so its bound √(L/m̂_i) may be replaced by √(L/m_i)."""
    squared_excess = min(Fraction(1), Fraction(need, count)) if count else Fraction(1)
    return squared_excess <= Fraction(need, pad(need, count))


@step("glue.proof-steps")
def error_splits_over_parts(
    h: Hypothesis,
    distribution: Distribution,
    part: Part,
    mass: Callable[[Distribution, Callable[[Vector], bool]], Fraction] = Distribution.probability,
) -> bool:
    """Err_D(h) = Σ α_i Err_{D_i}(h)."""

    def term(i: Hashable) -> Fraction:
        def inside(x: Vector) -> bool:
            return part(x) == i

        return mass(distribution, inside) * err(h, distribution.given(inside))

    return err(h, distribution) == sum(map(term, {part(x) for x, _ in distribution}))


@step("glue.proof-steps")
def cauchy_schwarz(masses: Sequence[Fraction], excess: Sequence[Fraction], power: int = 1) -> bool:
    """Σ α_i ε_i ≤ √(Σ α_i ε_i²)."""
    terms = list(zip(masses, excess, strict=True))
    return bool(sum(a * e for a, e in terms) ** 2 <= sum(a**power * e**2 for a, e in terms))


@step("glue.proof-steps")
def light_part_is_harmless(
    expected: Rational, need: Rational, count: int, pad: Padding = max
) -> bool:
    """If α_i m < L, then α_i m / m_i ≤ 1."""
    return expected >= need or expected <= pad(need, count)


@step("glue.proof-steps")
def chernoff(m: int, alpha: Fraction, rate: Fraction = Fraction(1, 8)) -> bool:
    """Pr[m̂_i < α_i m / 2] ≤ exp(−α_i m / 8), with the left side summed exactly."""
    starved = at_most_heads(round_up(alpha * m / 2) - 1, m, alpha)
    return at_most(starved, exp(-rate * alpha * m))


@step("glue.proof-steps")
def heavy_part_rarely_starves(
    c: int, d: Rational, k: int, delta: Fraction, least_c: int = 8
) -> bool:
    """If α_i m ≥ L and C ≥ 8, then exp(−α_i m / 8) ≤ δ/k."""
    expected = ceil(c * (real(d) + ln(k / delta)))
    return c < least_c or at_most(exp(Fraction(-expected, 8)), delta / k)


@step("glue.proof-steps")
def load_is_bounded(
    masses: Sequence[Fraction], counts: Sequence[int], need: Rational, factor: int = 2
) -> bool:
    """If no part with α_i m ≥ L has m_i < α_i m / 2, then Σ α_i m / m_i ≤ 2k."""
    m = sum(counts)
    parts = [(alpha * m, max(need, count)) for alpha, count in zip(masses, counts, strict=True)]
    starved = any(expected >= need and padded < expected / 2 for expected, padded in parts)
    return starved or sum(expected / padded for expected, padded in parts) <= factor * len(parts)
