# ruff: noqa
# fmt: off
"""False by a factor of 85: the probability is 0.028, and the bound is 0.00034."""
import math

from halfspec.extend import Mutant, Plan, Statistical, claim, grid, plan_for


@claim("false.tail", source="notes")
def tail(m, rng, is_rare, p=0.5):
    """Of m fair coins, three fifths or more are heads with probability at most exp(-0.08 m)."""
    return is_rare(lambda: 5 * rng.binomial(m, p) >= 3 * m, math.exp(-0.08 * m))


@plan_for("false.tail")
def plan(profile):
    return Plan(checks=[Statistical(tail, "m = 100", lambda: grid(m=[100]))], mutants=[Mutant("a biased coin", p=0.7)])
