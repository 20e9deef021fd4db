"""A claim's sample size or mistake bound: the one given, the learner's own, or a default."""

from dataclasses import replace
from math import ceil, log

from halfspec._audit.guarantee import Guarantee, Origin
from halfspec._learners.adapter import stated_size
from halfspec._learners.batch import MOST_ENTRIES
from halfspec._learners.online import stated_bound
from halfspec._learners.targets import PythonTarget, Target
from halfspec._run.faults import TargetError
from halfspec._run.runner import Runner
from halfspec.spec.bounds import table_sample_size

MOST_DEFAULT_SAMPLES = 10**6
"""A sample size that nobody typed must not start a run of many hours."""
MULTIPLE = 8
"""Of (VC + ln(1/δ))/ε². It is several times what ERM needs on the audit's distributions."""
_WHOSE = {"learner": "the learner's", "table": "the majority table's", "dimension": "the default"}


def sized(runner: Runner, target: Target, g: Guarantee, has_data: bool = False) -> Guarantee:
    """It loads the learner, so it may raise a `Fault`."""
    if g.is_online:
        own = runner.call(stated_bound, g.setting, g.mistakes is None)
        if g.mistakes is None and own is None:
            raise TargetError(f"{target.name} states no mistake_bound: give --mistakes a number")
        return g if own is None else replace(g, mistakes=own)
    asks = g.samples_from == "learner"
    g = replace(g, stated=runner.call(stated_size, g.setting, asks))
    if asks and g.stated is not None:
        g = _unless_huge(g, g.stated, "learner")
    elif not g.samples:
        g = _unless_huge(g, *_default(g, has_data))
    elif asks:
        g = g.with_samples(g.samples, "given")
    check_entries(target, g)
    return g


def check_entries(target: Target, g: Guarantee) -> None:
    if _entries(target, g) > MOST_ENTRIES:
        advice = ", or --sparse" if _is_dense(target) and g.k < g.space.width else ""
        raise ValueError(
            f"a sample would have {_entries(target, g):,} entries, past the limit of "
            f"{MOST_ENTRIES:,}: give fewer --samples{advice}"
        )


def workers_that_fit(target: Target, g: Guarantee) -> int:
    """Allow for a few copies of the sample in each."""
    import psutil

    needed = 2**27 + 32 * _entries(target, g) + 64 * g.samples * min(g.k, g.space.width)
    return max(1, psutil.virtual_memory().available // needed)


def _default(g: Guarantee, has_data: bool) -> tuple[int, Origin]:
    if g.audited.defaults_to_table:
        samples = table_sample_size(int(g.space.size), g.epsilon, g.delta)
        if samples <= MOST_DEFAULT_SAMPLES or not has_data:
            return samples, "table"
    complexity = g.audited.dimension + log(1 / g.delta)
    return ceil(MULTIPLE * complexity / float(g.epsilon) ** 2), "dimension"


def _unless_huge(g: Guarantee, samples: int, origin: Origin) -> Guarantee:
    if samples > MOST_DEFAULT_SAMPLES:
        amount = f"{samples:,}" if samples < 10**15 else "over 10^15"
        raise (TargetError if origin == "learner" else ValueError)(
            f"at n = {g.n}, {_WHOSE[origin]} sample size is {amount}, which is too large to run "
            f"by default (the limit is {MOST_DEFAULT_SAMPLES:,}): give --samples"
        )
    return g.with_samples(samples, origin)


def _is_dense(target: Target) -> bool:
    return isinstance(target, PythonTarget) and not target.sparse


def _entries(target: Target, g: Guarantee) -> int:
    return g.samples * (g.space.width if _is_dense(target) else min(g.k, g.space.width))
