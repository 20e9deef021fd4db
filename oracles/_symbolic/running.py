"""One run of the real predicate by Python, within a number of steps."""

import gc
import sys
import time
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from inspect import CO_GENERATOR
from types import CodeType, FrameType, ModuleType
from typing import Any, Literal

from halfspec.oracles._symbolic import domains
from halfspec.oracles._symbolic.draws import Picks
from halfspec.oracles._symbolic.inputs import Some
from halfspec.spec.arithmetic import Real, Undecided
from halfspec.spec.quantifiers import Excluded

_MOST_RETURNS = 50
_LIBRARIES = {"fractions", "mpmath", "numbers", "abc", "random", "z3"}
"""Only their calls are steps, and none is cut short, which could spoil what they keep."""
_HELPERS = {
    Real.__module__,
    Excluded.__module__,
    Some.__module__,
    Picks.__module__,
    domains.__name__,
}
"""Only their calls are steps, however many lines they run."""
_SECONDS_PER_STEP = 1e-4
"""One line can be slow, as a product of huge numbers is. So a run is also stopped at this rate."""
UNSEEN = object()
"""In a copy, what is not a number, a list, a tuple or an object with fields."""


class _TooLong(BaseException):
    """No `except Exception` in the predicate may swallow this."""


@dataclass
class Run:
    picks: Picks
    verdict: Literal["true", "false", "crashed", "excluded", "unbuilt", "unfinished"] = "unfinished"
    crash: str | None = None
    steps: int = 0
    is_cut_short: bool = False
    returns: dict[CodeType, list[dict[str, Any]]] = field(default_factory=dict)
    """For each watched function, its variables and its result at the end of each call."""

    @property
    def refutes(self) -> bool:
        return self.verdict in ("false", "crashed")


def run(
    build: Callable[[Some], Mapping[str, Any]],
    predicate: Callable[[Mapping[str, Any]], Any],
    picks: Picks,
    steps: int,
    watched: Collection[CodeType] = (),
    is_wanted: Callable[[], bool] = lambda: True,
) -> Run:
    """`is_wanted` is asked once the inputs are built, and before the predicate is run."""
    result, is_built = Run(picks), False
    trace = _tracer(result, steps, watched)
    try:
        case = _traced(trace, result, build, Some(picks))
        result.returns.clear()
        is_built = True
        if not is_wanted():
            return result
        answer = _traced(trace, result, predicate, case)
    except (_TooLong, MemoryError, OverflowError, RecursionError, Undecided):
        return result
    except Exception as error:
        if isinstance(error, Excluded) or type(error).__name__ == "UnsatisfiedAssumption":
            result.verdict = "excluded"
        else:
            result.verdict = "crashed" if is_built else "unbuilt"
            result.crash = f"{type(error).__name__}: {error}"
        return result
    if type(answer).__name__ in ("bool", "bool_"):  # NumPy's too.
        result.verdict = "true" if answer else "false"
    else:
        result.verdict = "crashed"
        result.crash = f"the predicate returned {answer!r}, not True or False"
    return result


def _traced(trace: Any, result: Run, function: Callable[[Any], Any], argument: Any) -> Any:
    before, was_collecting = sys.gettrace(), gc.isenabled()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Hypothesis warns of its assume outside its tests.
        gc.disable()  # Its callbacks would count as steps, and would swallow the stop.
        sys.settrace(trace)
        try:
            return function(argument)
        finally:
            sys.settrace(before)
            if was_collecting:
                gc.enable()
            if result.is_cut_short:
                # A bare `except` may have swallowed it, and what the code did next means nothing.
                raise _TooLong


def _tracer(result: Run, steps: int, watched: Collection[CodeType]) -> Callable[..., Any]:
    deadline = time.process_time() + max(2, min(steps * _SECONDS_PER_STEP, 300))
    codes = {id(code) for code in watched}

    unclocked = 0

    def trace(frame: FrameType, event: str, value: Any) -> Any:
        nonlocal unclocked
        result.steps += 1
        module = str(frame.f_globals.get("__name__")) if event == "call" else ""
        if module.partition(".")[0] in _LIBRARIES:
            return None
        unclocked = (unclocked + 1) % 8
        is_late = result.steps > steps or (not unclocked and time.process_time() > deadline)
        # A generator that is being closed runs no line, and Python would swallow the exception.
        if is_late and (event == "line" or not frame.f_code.co_flags & CO_GENERATOR):
            result.is_cut_short = True
            raise _TooLong
        is_watched = id(frame.f_code) in codes
        if module in _HELPERS and not is_watched:
            return None
        if event == "return" and is_watched:
            seen = result.returns.setdefault(frame.f_code, [])
            if len(seen) <= _MOST_RETURNS:
                values = {**frame.f_locals, "return": value}
                seen.append({name: _copied(part) for name, part in values.items()})
        return trace

    return trace


def is_complete(returns: list[dict[str, Any]]) -> bool:
    return len(returns) <= _MOST_RETURNS


def _copied(value: Any, depth: int = 3) -> Any:
    if value is None or type(value) in (bool, int, Fraction, float, Real):
        return value
    if depth and type(value) in (list, tuple) and len(value) <= 1000:
        return type(value)([_copied(item, depth - 1) for item in value])
    if depth and not isinstance(value, type | ModuleType) and hasattr(value, "__dict__"):
        return {name: _copied(part, depth - 1) for name, part in vars(value).items()}
    return UNSEEN
