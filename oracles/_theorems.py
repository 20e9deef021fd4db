"""Steps of arithmetic for Z3. They restate an argument by hand, so each gives only a lemma."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import z3

from halfspec.oracles._proofs import Theorem

Term: TypeAlias = Any


def glue_inductions(power: int = 1, factor: int = 2) -> Iterator[Theorem]:
    """The two sums in Lemma A.4's proof, one part at a time. Each starts at 0."""
    s0, s1, s2, alpha, e = z3.Reals("mass excess squared_excess alpha epsilon")
    premises = [s0 >= 0, s2 >= 0, alpha >= 0, s1 * s1 <= s0 * s2]
    grown = (s1 + alpha * e) ** 2 <= (s0 + alpha) * (s2 + z3.Product([alpha] * power) * e * e)
    yield Theorem("Cauchy-Schwarz with one more part", premises, grown)

    load, k, expected, count, need = z3.Reals("load k expected count need")
    padded = z3.If(count > need, count, need)
    is_fed = z3.Or(expected < need, 2 * padded >= expected)
    premises = [need > 0, expected >= 0, is_fed, load <= factor * k]
    yield Theorem(
        "the load with one more part", premises, load + expected / padded <= factor * (k + 1)
    )


def printed_length_suffices(least_ratio: int, factor: int) -> Iterator[Theorem]:
    """2^r = u^factor covers 200 s² r log₂ n / ε, for u = s/ε. It uses only that log₂ u ≤ u."""
    s, u, r, log_n = z3.Reals("s u r log_n")
    premises = [u >= least_ratio, s >= 1, s <= u, log_n >= 0, log_n <= s, r >= 0, r <= factor * u]
    yield Theorem("the term length", premises, 200 * s * u * r * log_n <= u**factor)


def winnow_counts_add_up(count: Callable[[Term, Term], Term]) -> Iterator[Theorem]:
    """From the promotions of k weights, and the total weight, to the number of mistakes."""
    features, k, doublings, promotions, eliminations = z3.Reals("N k log_N promotions eliminations")
    total = features + promotions * features - eliminations * features
    premises = [features >= 1, promotions >= 0, promotions <= k * doublings, total >= 0]
    yield Theorem("the mistakes", premises, promotions + eliminations <= count(k, doublings))
