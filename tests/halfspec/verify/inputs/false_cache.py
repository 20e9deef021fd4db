# ruff: noqa
# fmt: off
"""False: the cached generator is empty the second time."""
from functools import cache

from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@cache
def excesses(x):
    return (max(0, x - limit) for limit in (10, 100))


@claim("false.cache", source="notes")
def twice_the_same(x: int) -> bool:
    """Adding up the excesses twice gives the same total."""
    return sum(excesses(x)) == sum(excesses(x))


def inputs(some: Some):
    return {"x": some.integer("x")}


COUNTEREXAMPLE = {"x": 11}


@plan_for("false.cache")
def plan(profile):
    return Plan(
        checks=[Symbolic(twice_the_same, "every input", inputs)],
        mutants=[Mutant("always false", twice_the_same=lambda: False)],
    )
