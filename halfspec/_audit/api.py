"""`audit` and `replay`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any, Literal

from halfspec._audit.claiming import claims, read_mistakes
from halfspec._audit.data import ORACLE_SECONDS
from halfspec._audit.guarantee import Guarantee, read_factor
from halfspec._audit.loop import Auditor
from halfspec._audit.noise import Noise
from halfspec._audit.result import Audit
from halfspec._audit.saved import read_scenario
from halfspec._audit.scenarios import Saved
from halfspec._audit.session import Session
from halfspec._audit.terms import read_probability
from halfspec._core.running import Progress, RunOptions
from halfspec._learners.conventions import Conventions
from halfspec._learners.targets import as_target
from halfspec._read.source import PathLike
from halfspec.spec.arithmetic import Number


def audit(
    learner: object,
    *,
    hypotheses: str = "halfspace",
    n: int | Iterable[int] | None = None,
    k: int | None = None,
    size: int | None = None,
    term_length: int | None = None,
    margin: Number | None = None,
    samples: int | None = None,
    epsilon: Number | Iterable[Number] = 0.1,
    delta: Number = 0.1,
    realizable: bool = False,
    noise: str | None = None,
    factor: Number = 1,
    bound: Literal["opt", "eta"] = "opt",
    uniform: bool = False,
    mistakes: int | Literal["own"] | None = None,
    data: object = None,
    format: str | None = None,
    columns: Sequence[str] | str | None = None,
    score: str | None = None,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    labels: str = "pm1",
    one_label: str = "ask",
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
    **reading: Any,
) -> Audit:
    """Test the claim that Pr[Err(h) > OPT + ε] ≤ δ on every distribution.

    The learner is a class, a factory, an estimator, a TARGET as the command takes it, a `Command`
    or a `TrainPredict`. The options are the command's flags, with `hypotheses` for `--class`.
    `data` is anything that `read_data` takes, and `reading` holds that function's options.
    """
    given = dict(locals())
    del given["learner"], given["reading"]
    claim, running = split_options(given | reading)
    guarantees, own = claims(**claim)
    seconds = ORACLE_SECONDS if time_limit is None else min(ORACLE_SECONDS, time_limit / 2)

    def work(auditor: Auditor[Any]) -> None:
        first: list[Any] = []
        if own:
            auditor.activity = "solving your data"
            auditor.data, first = own.measure(auditor.recorder, seconds / len(guarantees))
        auditor.audit(first)

    session = open_session(learner, guarantees[0], **running)
    return session.run("audit", guarantees, work, has_data=own is not None)


def replay(
    saved: PathLike | Saved,
    learner: object,
    *,
    samples: int | None = None,
    epsilon: Number | None = None,
    delta: Number | None = None,
    noise: str | None = None,
    factor: Number | None = None,
    bound: Literal["opt", "eta"] | None = None,
    mistakes: int | Literal["own"] | None = None,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    labels: str = "pm1",
    one_label: str = "ask",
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
    _, running = split_options(dict(locals()))
    scenario = saved if isinstance(saved, Saved) else read_scenario(saved)
    changes: dict[str, Any] = {
        "epsilon": None if epsilon is None else read_probability("epsilon", epsilon),
        "delta": None if delta is None else read_probability("delta", delta),
        "noise": None if noise is None else Noise.read(noise),
        "factor": None if factor is None else read_factor(factor),
        "bound": bound,
    }
    g = replace(scenario.guarantee, **{k: v for k, v in changes.items() if v is not None})
    if g != scenario.guarantee and g.samples_from in ("table", "dimension"):
        g = replace(g, samples_from="given")
    if noise is not None:
        replace(scenario, guarantee=g)  # It checks that the distribution is within that model.
    if mistakes is not None:
        if not g.is_online:
            raise ValueError("--mistakes is for a saved sequence, and this is a distribution")
        g = replace(g, mistakes=read_mistakes(mistakes))
    g = g if samples is None else g.with_samples(samples, "given")
    session = open_session(learner, g, **running)
    return session.run("replay", [g], lambda auditor: auditor.replay(scenario))


def open_session(
    learner: object,
    guarantee: Guarantee,
    /,
    *,
    params: Mapping[str, object] | None = None,
    sparse: bool = False,
    labels: str = "pm1",
    one_label: str = "ask",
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
) -> Session:
    options = RunOptions(
        seed=seed,
        jobs=jobs,
        effort=effort,
        timeout=fit_timeout,
        time_limit=time_limit,
        on_progress=on_progress,
        stop_on_interrupt=stop_on_interrupt,
    )
    conventions, share = Conventions(labels, one_label), read_probability("alpha", alpha)
    target = as_target(learner, params or {}, sparse, guarantee.space.form)
    return Session(target, conventions, share, proper, erm, options)


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that make the claim, and those that say how to run the learner."""
    names = list(signature(open_session).parameters)[2:]
    running = {name: value for name, value in options.items() if name in names}
    return {name: value for name, value in options.items() if name not in names}, running
