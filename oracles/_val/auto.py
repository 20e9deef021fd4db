"""The default engine for Val, which picks among the others.

RC2 goes first unless the formula is dense, so that an easy formula never waits for numba. Then the
search that suits the formula takes over. Structure that favours RC2 is hard to see in advance, so
it keeps a share of the work.
"""

from collections.abc import Generator
from contextlib import closing, suppress
from importlib import import_module

from halfspec.oracles._engine import Reporter, Using
from halfspec.oracles._val import by_rc2, shape
from halfspec.oracles._val.by_rc2 import Effort
from halfspec.spec.formulas import Formula

_MOST_FOR_A_SEARCH_TO_LEAD = 150
"""With more variables, RC2 is the likelier to finish."""


class _LeaveRc2(Exception):
    pass


def solve(phi: Formula, report: Reporter, jobs: int | None) -> None:
    name = shape.best_search(phi)
    if name is None:
        by_rc2.solve(phi, report)
        return
    if not shape.skips_rc2(phi):
        with suppress(_LeaveRc2):
            by_rc2.solve(phi, report, _leave_unless_easy, is_thorough=False)
            return
    report(Using(name))
    engine = import_module(f"halfspec.oracles._val.by_{name}")
    if name == "enumeration":
        engine.solve(phi, report)
    elif phi.n <= _MOST_FOR_A_SEARCH_TO_LEAD and not phi.hard and shape.is_dense(phi):
        engine.solve(phi, report, jobs)
    else:
        rc2_share = 3 if phi.n > _MOST_FOR_A_SEARCH_TO_LEAD else 1 / 3
        _race(phi, report, engine.waves(phi, report, jobs), rc2_share)


def _leave_unless_easy(effort: Effort) -> None:
    """A cost of 0 or 1 is a matter for a SAT solver. Past that, the cores must come cheaply."""
    is_slow = effort.cores > 1 and (effort.conflicts > 300 or effort.work > 3 * 10**7)
    if is_slow or effort.work > 10**9:
        raise _LeaveRc2


def _race(
    phi: Formula, report: Reporter, waves: Generator[int, None, None], rc2_share: float
) -> None:
    """Take turns until one finishes. RC2 gets `rc2_share` times the search's work."""
    searched = 0

    def catch_up(effort: Effort) -> None:
        nonlocal searched
        while searched * rc2_share <= effort.work:
            work = next(waves, None)
            if work is None:
                raise _LeaveRc2
            searched += work

    with closing(waves), suppress(_LeaveRc2):
        catch_up(Effort(0, 0, 0))
        by_rc2.solve(phi, report, catch_up)
        report(Using("rc2"))
