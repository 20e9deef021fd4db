# ruff: noqa
# fmt: off
"""False: len() raises ValueError when __len__ is negative."""
from dataclasses import dataclass

from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@dataclass(frozen=True)
class Rest:
    used: int

    def __len__(self):
        return 10 - self.used


@claim("false.len", source="notes")
def adds_up(used: int) -> bool:
    """What is used and what is left add up to 10."""
    return used + len(Rest(used)) == 10


def inputs(some: Some):
    return {"used": some.integer("used", least=0)}


COUNTEREXAMPLE = {"used": 11}


@plan_for("false.len")
def plan(profile):
    return Plan(
        checks=[Symbolic(adds_up, "every input", inputs)],
        mutants=[Mutant("always false", adds_up=lambda: False)],
    )
