"""`audit` and `replay`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import Any, Literal

from halfspec._adapters.targets import as_target
from halfspec._audit.auditor import Auditor
from halfspec._audit.case import Case
from halfspec._audit.counterexample import Saved, Scenario
from halfspec._audit.data import ORACLE_SECONDS, Data
from halfspec._audit.guarantee import CUBE_CLASSES, Guarantee, read_probability
from halfspec._audit.report import REPLAYED
from halfspec._audit.result import Audit
from halfspec._audit.saved import read_scenario
from halfspec._audit.session import AnyAuditor, Progress, Session
from halfspec._formats.source import PathLike
from halfspec.spec.arithmetic import Number

_MOST_SIZES = 100
_DEFAULT_SIZES = {"dnf": 3, "tree": 4, "intersection": 4}


def audit(
    learner: object,
    *,
    hypotheses: str = "halfspace",
    n: int | Iterable[int] | None = None,
    k: int | None = None,
    samples: int | None = None,
    epsilon: Number | Iterable[Number] = 0.1,
    delta: Number = 0.1,
    realizable: bool = False,
    size: int | None = None,
    term_length: int | None = None,
    uniform: bool = False,
    mistakes: int | Literal["own"] | None = None,
    data: PathLike | None = None,
    format: str | None = None,
    columns: Sequence[str] | str | None = None,
    score: str | None = None,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    proper: bool = False,
    erm: bool = False,
    alpha: Number = 0.001,
    effort: float = 1,
    time_limit: float | None = None,
    fit_timeout: float = 60,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Progress | None = None,
    stop_on_interrupt: bool = False,
) -> Audit:
    """Test the claim that Pr[Err(h) > OPT + ε] ≤ δ on every distribution.

    The learner is a class, a factory, an estimator, a TARGET as the command takes it, a `Command`
    or a `TrainPredict`. n and k default to those of `data`, or else to 6 and 2.

    For a class over the cube, `uniform` narrows the claim to the uniform distribution, and
    `mistakes` replaces it by a mistake bound.
    """
    session = Session(
        as_target(learner, params or {}, sparse),
        read_probability("alpha", alpha),
        *(proper, erm, effort, time_limit, fit_timeout, _whole(seed), jobs),
        *(on_progress, stop_on_interrupt),
    )
    is_cube = hypotheses in CUBE_CLASSES
    if is_cube and (data is not None or k is not None):
        raise ValueError("a class over the cube takes no --data or --k: its parameter is --size")
    if data is None and (format or columns or score):
        raise ValueError("--format, --columns and --score say how to read --data")
    own = None
    if data is not None:
        own = Data.read(data, hypotheses, format=format, columns=columns, score=score)
    n = (own.n if own else 6) if n is None else n
    k = (own.k if own else 2) if k is None else k
    dimensions = dict.fromkeys(map(_whole, _listed(n)))
    accuracies = dict.fromkeys(read_probability("epsilon", e) for e in _listed(epsilon))
    if not 1 <= len(dimensions) * len(accuracies) <= _MOST_SIZES:
        raise ValueError(f"n and epsilon must make from 1 to {_MOST_SIZES} pairs")
    confidence = read_probability("delta", delta)

    def claim(n: int, epsilon: Fraction) -> Guarantee:
        default_size = _DEFAULT_SIZES.get(hypotheses, n) if is_cube else None
        return Guarantee(
            *(
                hypotheses,
                n,
                n if is_cube else _whole(k),
                epsilon,
                confidence,
                realizable or is_cube,
            ),
            size=default_size if size is None else _whole(size),
            term_length=_whole(term_length),
            uniform=uniform,
            is_online=mistakes is not None,
            mistakes=None if mistakes == "own" else _whole(mistakes),
        )

    guarantees = [_with(claim(*pair), samples) for pair in product(dimensions, accuracies)]
    for guarantee in guarantees if own else ():
        assert own is not None
        own.check_fits(guarantee)
    seconds = ORACLE_SECONDS if time_limit is None else min(ORACLE_SECONDS, time_limit / 2)

    def work(auditor: AnyAuditor) -> None:
        if isinstance(auditor, Auditor):
            auditor.audit(own, seconds / len(guarantees))
        else:
            auditor.audit()

    return session.run("audit", guarantees, work)


def replay(
    saved: PathLike | Saved,
    learner: object,
    *,
    samples: int | None = None,
    epsilon: Number | None = None,
    delta: Number | None = None,
    mistakes: int | Literal["own"] | None = None,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    proper: bool = False,
    erm: bool = False,
    alpha: Number = 0.001,
    effort: float = 1,
    time_limit: float | None = None,
    fit_timeout: float = 60,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Progress | None = None,
    stop_on_interrupt: bool = False,
) -> Audit:
    """Test a learner on a counterexample's distribution, with fresh randomness.

    The claim is the saved one, but for what is given here. A sample size that came from the first
    learner's `sample_size` is asked of this one anew, if it has one.
    """
    session = Session(
        as_target(learner, params or {}, sparse),
        read_probability("alpha", alpha),
        *(proper, erm, effort, time_limit, fit_timeout, _whole(seed), jobs),
        *(on_progress, stop_on_interrupt),
    )
    scenario = saved if isinstance(saved, Saved) else read_scenario(saved)
    guarantee = scenario.guarantee
    if epsilon is not None:
        guarantee = replace(guarantee, epsilon=read_probability("epsilon", epsilon))
    if delta is not None:
        guarantee = replace(guarantee, delta=read_probability("delta", delta))
    if guarantee != scenario.guarantee and guarantee.samples_from == "table":
        guarantee = replace(guarantee, samples_from="given")
    if mistakes is not None:
        if not guarantee.is_online:
            raise ValueError("--mistakes is for a saved sequence, and this is a distribution")
        guarantee = replace(guarantee, mistakes=None if mistakes == "own" else _whole(mistakes))
    case = None
    if isinstance(scenario, Scenario):
        case = Case.exactly(guarantee, REPLAYED, scenario.distribution, scenario.witness)

    def work(auditor: Any) -> None:
        auditor.replay(replace(case, guarantee=auditor.guarantee) if case else scenario)

    return session.run("replay", [_with(guarantee, samples)], work)


def _with(guarantee: Guarantee, samples: int | None) -> Guarantee:
    return guarantee if samples is None else guarantee.with_samples(_whole(samples), "given")


def _listed(values: object) -> list[object]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _whole(value: object) -> Any:
    """NumPy's integers as Python's. Anything else is refused later, by name."""
    return int(value) if isinstance(value, Integral) else value
