"""Why a long term rarely holds: each of its literals halves the chance, as the coins are tossed."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal, TypeAlias

from annotated_types import MinLen

from halfspec.spec.chance import probability
from halfspec.spec.claims.quantified import Count, Positive, Probability, Sign, assignment
from halfspec.spec.concepts import Dnf
from halfspec.spec.quantifiers import Size
from halfspec.spec.vectors import Vector

Cutoff: TypeAlias = Callable[[int, Fraction], int]
"""For s and τ, the length of the longest term that is kept."""
Pattern: TypeAlias = Annotated[tuple[Literal[0, 1, -1], ...], Size("n")]
"""A term, by the sign that it asks of each variable, or 0 if it asks for none."""
Patterns: TypeAlias = Annotated[tuple[Pattern, ...], MinLen(1)]

_COIN = ((1, 1), (-1, 1))
"""The law of a uniform point's coordinate."""
_MOST_DRAWS = 8 * 2**8
"""Python lists the points up to n = 8, the least at which the coupling drops a term."""


def dnf_of(patterns: Sequence[Pattern]) -> Dnf:
    terms = ([i if b > 0 else -i for i, b in enumerate(p, 1) if b] for p in patterns)
    return Dnf(tuple(map(frozenset, terms)))


def truncated(f: Dnf, length: int) -> Dnf:
    """f′: f without the terms that are longer."""
    return Dnf(tuple(t for t in f.terms if len(t) <= length))


def chance_of_a_difference(
    n: int, terms: Patterns, tau: Fraction, m: int, cutoff: Cutoff
) -> Fraction:
    """That f and f′ differ on one of m uniform points. A proof finds it to be at most m·τ/2."""
    f, s = dnf_of(terms), len(terms)
    longest = cutoff(s, tau)
    shorter = truncated(f, longest)

    def points(coins: Sequence[Sign]) -> list[Vector]:
        return [assignment(n, tuple(coins[j * n + i] for i in range(n))) for j in range(m)]

    def differ(coins: Sequence[Sign]) -> bool:
        return any(f(x) != shorter(x) for x in points(coins))

    def no_long_term_holds(coins: Sequence[Sign]) -> bool:
        return all(cutoff_is_as_stated(s, tau, len(t), cutoff) for t in f.terms) and all(
            len(t) <= longest or not t.issubset(x) for x in points(coins) for t in f.terms
        )

    reasons = [partial(may_hold, t, tau / (2 * s), j * n) for j in range(m) for t in terms]
    return probability(
        differ, _COIN, m * n, because=reasons, steps=no_long_term_holds, most_draws=_MOST_DRAWS
    )


def cutoff_is_as_stated(s: Positive, tau: Probability, length: Count, cutoff: Cutoff) -> bool:
    """A term is dropped just when it is longer than log₂(2s/τ)."""
    return bool((length > cutoff(s, tau)) == (tau / (2 * s) * 2**length > 1))


def may_hold(
    pattern: Pattern, share: Fraction, start: int, coins: Sequence[Sign], left: int
) -> Fraction:
    """A potential for the term at the point whose coins begin at `start`.

    It is `share` at first, doubles with each literal that comes true, and is 0 once one is false.
    """
    seen = len(coins) - start
    assert seen + left >= len(pattern)
    if seen < 0:
        return share
    if seen >= len(pattern):
        seen = len(pattern)
    if any(pattern[i] == -coins[start + i] for i in range(seen)):
        return Fraction(0)
    doubling: int = 2 ** sum(1 for i in range(seen) if pattern[i])
    return share * doubling
