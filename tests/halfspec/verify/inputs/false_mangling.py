# ruff: noqa
# fmt: off
"""False: Base and Capped each have their own __limit. The executor does not mangle names."""
from halfspec.extend import Mutant, Plan, Some, Symbolic, claim, plan_for


class Base:
    def __init__(self, limit):
        self.__limit = limit

    def limit(self):
        return self.__limit


class Capped(Base):
    def __init__(self, limit):
        Base.__init__(self, limit)
        self.__limit = min(limit, 10)


@claim("false.mangling", source="notes")
def is_capped(x: int) -> bool:
    """A capped limit is at most 10."""
    return Capped(x).limit() <= 10


def inputs(some: Some):
    return {"x": some.integer("x")}


COUNTEREXAMPLE = {"x": 11}


@plan_for("false.mangling")
def plan(profile):
    return Plan(
        checks=[Symbolic(is_capped, "every input", inputs)],
        mutants=[Mutant("always false", is_capped=lambda: False)],
    )
