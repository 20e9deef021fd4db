"""The plan for the Ω(n/ε²) lower bound."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from halfspec import spec
from halfspec.extend import Exhaustive, Mutant, Plan, Profile, grid, plan_for
from halfspec.spec.claims import learning as claim


def _through_the_axes(labels: Sequence[spec.Label]) -> spec.Halfspace:
    return spec.Halfspace(tuple(2 * y for y in labels[1:]), labels[0])


@plan_for("learn.lower-bound")
def lower_bound(profile: Profile) -> Plan:
    most, least = profile.pick(quick=(30, 32), full=(60, 40))
    return Plan(
        parts={"vote": claim.wrong_vote, "constant": 160, "witness": _through_the_axes},
        checks=[
            Exhaustive(
                claim.few_examples_fail,
                f"the exact chance of a wrong vote, for n up to {most} and ε down to 1/{least}",
                lambda: grid(
                    n=(1, 2, 4, 10, most), epsilon=[Fraction(1, k) for k in (8, 15, least)]
                ),
            ),
            Exhaustive(
                claim.no_learner_beats_the_vote,
                "no guess beats the vote, over every sample of up to 3 examples on up to 3 points",
                lambda: grid(d=(1, 2, 3), m=range(4), lead=(Fraction(1, 2), Fraction(1, 5))),
            ),
            Exhaustive(
                claim.axes_are_shattered,
                "the origin and the axes get every labelling, for n ≤ 6",
                lambda: grid(labels=(y for d in range(2, 8) for y in product((1, -1), repeat=d))),
            ),
        ],
        mutants=[
            Mutant("16 stands for 160", constant=16),
            Mutant(
                "a point gets all m examples", vote=lambda d, m, lead: claim.wrong_vote(1, m, lead)
            ),
            Mutant(
                "the bias outweighs an axis",
                witness=lambda labels: spec.Halfspace(tuple(labels[1:]), labels[0]),
            ),
        ],
        worked={"n": 4, "epsilon": Fraction(1, 8)},
        untested="Other n and ε rest on Pinsker's inequality, by which the vote is wrong with "
        "probability at least 1/3. No check runs that step.",
    )
