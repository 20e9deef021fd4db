"""Three bounds on a probability, for every finite distribution.

    halfspec verify examples/proofs/probabilities.py

The points are 0, …, n − 1, and a law lists each with its mass.
"""

from fractions import Fraction
from functools import partial
from typing import Annotated

from annotated_types import Ge, Gt, Lt

from halfspec.extend import Size, assume, claim
from halfspec.spec.arithmetic import exp
from halfspec.spec.chance import Few, Masses, Tracking, probability, weight

Points = Annotated[int, Ge(1)]
Draws = Annotated[int, Ge(0)]
Subset = Annotated[list[bool], Size("n")]
Share = Annotated[Fraction, Gt(0), Lt(1)]


@claim("example.net", prove=True)
def sample_is_a_net(
    n: Points, masses: Masses, sets: list[Subset], epsilon: Share, m: Draws
) -> bool:
    """m draws hit each of some sets of mass ε or more, except with chance |sets|·(1 − ε)^m."""
    law = list(enumerate(masses))
    assume(all(sum(mass for x, mass in law if s[x]) >= epsilon for s in sets))

    def misses_one(sample):
        return any(not any(s[x] for x in sample) for s in sets)

    def missed(s, drawn, left):
        return 0 if any(s[x] for x in drawn) else (1 - epsilon) ** left

    chance = probability(misses_one, law, m, because=[partial(missed, s) for s in sets])
    return chance <= len(sets) * (1 - epsilon) ** m


@claim("example.chernoff", prove=True)
def chernoff(n: Points, masses: Masses, s: Subset, gamma: Share, m: Draws) -> bool:
    """A set of mass p gets at most (1 − γ)pm of m draws with probability at most exp(−γ²pm/2)."""
    law = list(enumerate(masses))
    p = weight(lambda x: s[x], law)
    most = (1 - gamma) * p * m

    def is_starved(sample):
        return sum(1 for x in sample if s[x]) <= most

    chance = probability(is_starved, law, m, because=[Few(lambda x: s[x], p, most, gamma)])
    return chance <= exp(-(gamma**2) * p * m / 2)


def is_ruined(stake, goal, tosses):
    for toss in tosses:
        stake += toss
        if stake == 0 or stake == goal:
            break
    return stake == 0


def is_playing(stake, goal, turns, states):
    return stake == states[turns] and 0 < stake < goal


@claim("example.ruin", prove=True, invariants={is_ruined: is_playing})
def gamblers_ruin(
    goal: Annotated[int, Ge(2)], start: Annotated[int, Ge(1), Lt("goal")], m: Draws
) -> bool:
    """In a fair game, ruin comes before the goal with probability at most 1 − start/goal."""

    def bet(stake, toss):
        return stake + toss if 0 < stake < goal else stake

    def risk(stake, left):
        assume(0 <= stake <= goal)
        return 1 - Fraction(stake, goal)

    coin = [(1, 1), (-1, 1)]
    chance = probability(
        partial(is_ruined, start, goal), coin, m, because=Tracking(start, bet, risk)
    )
    return chance <= 1 - Fraction(start, goal)
