# ruff: noqa
# fmt: off
"""False: a dataclass's __init__ goes through __setattr__. The executor's does not."""
from dataclasses import dataclass

from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@dataclass
class Percent:
    value: int

    def __setattr__(self, name, value):
        object.__setattr__(self, name, min(value, 100))


@claim("false.setattr", source="notes")
def keeps_its_value(x: int) -> bool:
    """Percent(x) holds x."""
    return Percent(x).value == x


def inputs(some: Some):
    return {"x": some.integer("x", least=0)}


COUNTEREXAMPLE = {"x": 101}


@plan_for("false.setattr")
def plan(profile):
    return Plan(
        checks=[Symbolic(keeps_its_value, "every input", inputs)],
        mutants=[Mutant("always false", keeps_its_value=lambda: False)],
    )
