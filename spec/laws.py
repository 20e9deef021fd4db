"""Exact probabilities of coin tosses."""

from fractions import Fraction


def at_most_heads(most: int, tosses: int, p: Fraction) -> Fraction:
    """Pr[Bin(tosses, p) ≤ most]."""
    if p == 1:
        return Fraction(most >= tosses)
    # With p = hit/(hit + miss), the ways to get h heads are C(tosses, h)·hit^h·miss^(tosses − h).
    hit, miss = p.numerator, p.denominator - p.numerator
    ways, total = miss**tosses, 0
    for heads in range(min(most, tosses) + 1):
        total += ways
        ways = ways * (tosses - heads) * hit // ((heads + 1) * miss)
    return Fraction(total, p.denominator**tosses)
