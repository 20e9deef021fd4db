"""A plan that takes in checks from another file."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from halfspec.extend import Plan, Profile

_Planner = Callable[[Profile], Plan]


def together_with(more: Callable[[], Plan]) -> Callable[[_Planner], _Planner]:
    """Add its parts, checks and mutants to those of the decorated plan."""

    def decorate(planner: _Planner) -> _Planner:
        @wraps(planner)
        def joined(profile: Profile) -> Plan:
            plan, added = planner(profile), more()
            assert not plan.parts.keys() & added.parts.keys()
            return replace(
                plan,
                parts={**plan.parts, **added.parts},
                checks=[*plan.checks, *added.checks],
                mutants=[*plan.mutants, *added.mutants],
            )

        return joined

    return decorate
