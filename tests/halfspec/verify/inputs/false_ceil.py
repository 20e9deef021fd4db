# ruff: noqa
# fmt: off
"""False of the code: spec's ceil is one too many when an inexact interval holds a whole number."""
from fractions import Fraction

from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for
from halfspec.spec.arithmetic import ceil, real


@claim("false.ceil", source="notes")
def is_least(d: int, epsilon: Fraction) -> bool:
    """m = ceil(d / epsilon) is the least m with m * epsilon >= d."""
    m = ceil(real(d) / real(epsilon))
    return (m - 1) * epsilon < d <= m * epsilon


def inputs(some: Some):
    epsilon = some.fraction("epsilon", least=0, most=Fraction(7, 10))
    some.assume(epsilon > 0)
    return {"d": some.integer("d", least=1), "epsilon": epsilon}


COUNTEREXAMPLE = {"d": 1, "epsilon": Fraction(1, 10)}


@plan_for("false.ceil")
def plan(profile):
    return Plan(
        checks=[Symbolic(is_least, "every input", inputs)],
        mutants=[Mutant("always false", is_least=lambda: False)],
    )
