# ruff: noqa
# fmt: off
"""False: 41 * 41 > 2**0 + 1000. The path that never asks for n assumes its own goal."""
from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@claim("false.induction", source="notes")
def is_small(n: int, x: int) -> bool:
    """x * x <= 2 ** n + 1000."""
    return x * x <= 2**n + 1000


def inputs(some: Some):
    if some.boolean("positive n"):
        return {"n": some.integer("n", least=1), "x": 0}
    return {"n": 0, "x": some.integer("x")}


COUNTEREXAMPLE = {"n": 0, "x": 41}


@plan_for("false.induction")
def plan(profile):
    return Plan(
        checks=[Symbolic(is_small, "every input", inputs, induction="n")],
        mutants=[Mutant("always false", is_small=lambda: False)],
    )
