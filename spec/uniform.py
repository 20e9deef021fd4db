"""Definitions 1 to 3 of the lecture: learning under the uniform distribution."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from halfspec.spec.distributions import Example
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.vectors import cube


def example_oracle(f: Hypothesis, n: int, coins: Iterable[int]) -> Iterator[Example]:
    """EX(f). Each example spends n fair coins, which are true or false, one for each variable."""
    unspent = iter(coins)
    while n and len(tosses := list(islice(unspent, n))) == n:
        x = tuple(i if heads > 0 else -i for i, heads in enumerate(tosses, 1))
        yield x, f(x)


def uniform_error(h: Hypothesis, f: Hypothesis, n: int) -> Fraction:
    """error(h, f) = |{x : h(x) ≠ f(x)}| / 2ⁿ, by trying every point."""
    return Fraction(sum(h(x) != f(x) for x in cube(n)), 2**n)
