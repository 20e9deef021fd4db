# ruff: noqa
# fmt: off
"""Two true claims. Both are proved on one job, and both are an `error` on two."""
from halfspec.extend import Mutant, Plan, Symbolic, claim, plan_for


@claim("true.square", source="notes")
def square(n, least=0):
    """A square is not negative."""
    return n * n >= least


@claim("true.size", source="notes")
def size(n, least=0):
    """Nor is an absolute value."""
    return abs(n) >= least


def inputs(some):
    return {"n": some.integer("n")}


for name, predicate in ("true.square", square), ("true.size", size):
    plan_for(name)(lambda _, p=predicate: Plan(checks=[Symbolic(p, "every n", inputs)], mutants=[Mutant("1", least=1)]))
