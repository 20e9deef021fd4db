"""The options of `gap`, `tradeoff` and `race`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from halfspec._core.options import Unfit, listed_integers, option, whole
from halfspec._core.running import Limited, Parallel, Seeded, Watched, timeout_option
from halfspec._learners.options import Conventions, PythonOptions, SparseOption

FAMILY_NAMES = ("parity", "majority", "gaussian", "mixture", "blocks")
MOST_N = 10_000
_MOST_FOLDS = 1000


@dataclass(frozen=True, kw_only=True)
class GapOptions(Seeded, Parallel, Limited, Watched, Conventions, SparseOption):
    heading = "The comparison"

    standardize: bool = option(False, "Give the learners columns of mean 0 and variance 1.")
    cv: int | None = option(
        None,
        "Add each one's error on held-out examples, over the same K folds.",
        check=whole(2, _MOST_FOLDS),
        metavar="K",
        parse=int,
    )
    timeout: float = timeout_option(300, "For each fit of a learner.")


@dataclass(frozen=True, kw_only=True)
class TimingOptions(Seeded, Parallel, Watched, PythonOptions):
    """What `tradeoff` and `race` share."""

    heading = "The measurement"

    standard: bool = option(
        True, "Whether to measure the five standard learners too.", has_flag=False
    )
    fit_timeout: float = timeout_option(60, "For each fit or predict.")


def _families(names: Any) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys([names] if isinstance(names, str) else names))
    if not distinct or not set(distinct) <= set(FAMILY_NAMES):
        raise Unfit(f"some of {', '.join(FAMILY_NAMES)}")
    return distinct


@dataclass(frozen=True, kw_only=True)
class TradeoffOptions(TimingOptions):
    families: Iterable[str] = option(
        FAMILY_NAMES[:2],
        "The kinds of labels. Default: the first two.",
        choices=FAMILY_NAMES,
        check=_families,
        parse=tuple,
        is_repeated=True,
    )
    n: Iterable[int] = option(
        (),
        "The dimensions, in place of the profile's.",
        check=lambda sizes: tuple(sorted(set(map(whole(4, MOST_N), sizes)))),
        metavar="N,N...",
        parse=listed_integers,
        is_repeated=True,
    )
    profile: Literal["quick", "full"] = option(
        "quick",
        "quick takes minutes. full has larger n and more trials.",
        choices=("quick", "full"),
    )
