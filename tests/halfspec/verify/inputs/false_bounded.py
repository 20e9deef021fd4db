# ruff: noqa
# fmt: off
"""False at n = 10, which the inputs cannot build. verify still says 'for every size'."""
from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


@claim("false.bounded", source="notes")
def square_is_small(n: int) -> bool:
    """For every n, n * n < 100."""
    return n * n < 100


def inputs(some: Some):
    return {"n": some.integer("n", least=0, most=9)}


COUNTEREXAMPLE = {"n": 10}


@plan_for("false.bounded")
def plan(profile):
    return Plan(
        checks=[Symbolic(square_is_small, "every input", inputs)],
        mutants=[Mutant("always false", square_is_small=lambda: False)],
    )
