# ruff: noqa
# fmt: off
"""False: map is lazy, so the steps add up. The executor runs every step from self.at == 0."""
from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


class Walk:
    def __init__(self, steps):
        self.at = 0
        for place in map(self.moved, steps):
            self.at = place

    def moved(self, step):
        return self.at + step


@claim("false.lazy", source="notes")
def stays_near(a: int, b: int, c: int) -> bool:
    """Three steps of at most 10 end within 25 of the start."""
    return abs(Walk((a, b, c)).at) <= 25


def inputs(some: Some):
    return {name: some.integer(name, least=-10, most=10) for name in ("a", "b", "c")}


COUNTEREXAMPLE = {"a": 10, "b": 10, "c": 10}


@plan_for("false.lazy")
def plan(profile):
    return Plan(
        checks=[Symbolic(stays_near, "every input", inputs)],
        mutants=[Mutant("always false", stays_near=lambda: False)],
    )
