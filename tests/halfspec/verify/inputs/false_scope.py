# ruff: noqa
# fmt: off
"""False: the second 'row' is the comprehension's own variable, so Python raises UnboundLocalError."""
from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@claim("false.scope", source="notes")
def repeats(n: int, a: int) -> bool:
    """Each of the copies past the tenth is a."""
    row = (a,)
    return all(row == a for _ in range(10, n) for row in row)


def inputs(some: Some):
    return {"n": some.integer("n", least=0), "a": some.integer("a")}


COUNTEREXAMPLE = {"n": 11, "a": 0}


@plan_for("false.scope")
def plan(profile):
    return Plan(
        checks=[Symbolic(repeats, "every input", inputs)],
        mutants=[Mutant("always false", repeats=lambda: False)],
    )
