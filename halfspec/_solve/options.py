"""The options of `val`, `erm`, `rank`, `refute` and `generate`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from halfspec._core.options import Unfit, option, whole
from halfspec._core.running import Limited, Parallel, Seeded, timeout_option
from halfspec._learners.options import PythonOptions

KINDS = ("cnf", "maj")
CLASSES = ("halfspace", "binary", "ranking")
PROBLEM = "The problem"


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Parallel, Limited):
    heading = PROBLEM
    engine: str = option(
        "auto",
        "For val: polynomial, propagation, semidefinite, enumeration, rc2 or z3. For erm: z3, "
        "boxes or cores (halfspace), polynomial, semidefinite or enumeration (binary), subsets "
        "or cuts (ranking).",
        metavar="NAME",
    )
    on_progress: Callable[[Any, Any], None] | None = option(
        None, "It gets the lower bound and the best cost whenever either moves.", has_flag=False
    )


@dataclass(frozen=True, kw_only=True)
class ValOptions(SearchOptions):
    kind: str | None = option(
        None,
        "With maj, each clause is the majority of its three literals. Default: cnf.",
        choices=KINDS,
    )


@dataclass(frozen=True, kw_only=True)
class RankOptions(SearchOptions):
    places: bool = option(
        False, "For a ranking, take the time to find each player's range over all the best ones."
    )


def _class(value: object) -> object:
    """In Python it may be a class itself, so it cannot be declared by its choices."""
    if isinstance(value, str) and value not in CLASSES:
        raise Unfit("halfspace, binary or ranking")
    return value


@dataclass(frozen=True, kw_only=True)
class ErmOptions(RankOptions):
    hypotheses: Any = option(
        None,
        "Real weights with a bias, weights of +1 or -1, or rankings. Default: halfspace.",
        check=_class,
        metavar=f"[{'|'.join(CLASSES)}]",
    )


@dataclass(frozen=True, kw_only=True)
class RefuteOptions(Seeded, PythonOptions):
    heading = PROBLEM
    amplify: bool = option(False, "Repeat, so that a miss has probability 2^-n.")
    repetitions: int = option(1, "The runs, unless amplified.", check=whole(1), has_flag=False)
    fit_timeout: float = timeout_option(600, "For each call to the learner.")


def _number(value: object) -> Fraction:
    from halfspec._core.stored import from_json

    try:
        return from_json(str(value), Fraction)
    except ValueError:
        raise Unfit("a number such as 0.9 or 9/10") from None


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(Seeded):
    heading = "The formula"
    kind: Literal["cnf", "maj"] = option("cnf", "Its kind of clause.", choices=KINDS)
    n: int | None = option(None, "The number of variables.", check=whole(3, 10**6), parse=int)
    m: int | None = option(None, "The number of clauses.", check=whole(0, 5 * 10**6), parse=int)
    planted: bool = option(False, "Hide an assignment that satisfies the clauses.")
    value: Fraction | None = option(
        None, "Plant one that satisfies this share of them.", check=_number, metavar="V"
    )
