"""The options of `audit`, `replay`, `samples` and `compare`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from halfspec._core.naming import OptionError, named
from halfspec._core.options import (
    Options,
    Unfit,
    ValueCheck,
    listed,
    listed_integers,
    option,
    whole,
)
from halfspec._core.running import (
    RUNNING,
    Effortful,
    Limited,
    Parallel,
    Seeded,
    Watched,
    timeout_option,
)
from halfspec._learners.options import params_option, python_option

MOST_SAMPLES = 10**7
LAWS = ("weights", "sparse", "labels", "order", "scores")
CLAIM, COMPARING = "The claim", "In place of the guarantee"


def _number(value: object) -> Fraction:
    from halfspec._audit.terms import read_number

    with suppress(ValueError):
        return read_number("it", value)
    raise Unfit("a number such as 0.1 or 1/10")


def _probability(value: object) -> Fraction:
    number = _number(value)
    if not 0 < number < 1 or number.denominator > 10**20:
        raise Unfit("a number strictly between 0 and 1, with up to 20 decimals")
    return number


def _factor(value: object) -> Fraction:
    number = _number(value)
    if not 1 <= number <= 10**6 or number.denominator > 10**6:
        raise Unfit("from 1 to 1,000,000, with up to 6 decimals")
    return number


def _one_or_more(check: ValueCheck) -> ValueCheck:
    def check_each(given: Any) -> tuple[Any, ...]:
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        if not (values := tuple(dict.fromkeys(map(check, given if is_list else [given])))):
            raise Unfit("at least one value")
        return values

    return check_each


def _own_or_number(text: str) -> int | str:
    return "own" if text.strip().lower() == "own" else int(text)


def _mistake_bound(value: object) -> object:
    return value if value == "own" else whole(0)(value)


def _laws(given: object) -> tuple[str, ...]:
    names = {name.lower() for name in listed(_one_or_more(str)(given))}
    if not names <= {*LAWS, "all"}:
        raise Unfit(f"all, or some of {', '.join(LAWS)}")
    return tuple(law for law in LAWS if law in names or "all" in names)


def _whole_option(help: str, metavar: str) -> Any:
    """The class checks it."""
    return option(None, help, metavar=metavar, parse=int)


@dataclass(frozen=True, kw_only=True)
class GuaranteeOptions(Options):
    heading = CLAIM
    hypotheses: str = option(
        "halfspace",
        "Over sparse vectors: halfspace, binary or ranking. Over real vectors: linear. Over the "
        "cube: conjunction, disjunction, dnf, decision-list, tree, weighted-halfspace, "
        "intersection or ptf. Or a class of your own.",
        metavar="CLASS",
    )
    n: tuple[int, ...] | None = option(
        None,
        "The dimension, or a list of them. Default: 6, or 2 for linear.",
        check=_one_or_more(whole(1)),
        metavar="N[,N...]",
        parse=listed_integers,
        is_repeated=True,
    )
    k: int | None = _whole_option("The most nonzeros in a sparse point. Default: 2.", "K")
    size: int | None = _whole_option(
        "Over the cube: the most literals, terms, leaves, weight or degree.", "S"
    )
    term_length: int | None = _whole_option("For dnf: the most literals in a term.", "R")
    margin: object = option(
        None, "For linear: points are in the unit ball, this far from the boundary.", metavar="G"
    )
    epsilon: tuple[Fraction, ...] = option(
        0.1,
        "The accuracy, or a list of them.",
        check=_one_or_more(_probability),
        metavar="E[,E...]",
        parse=listed,
        is_repeated=True,
    )
    delta: Fraction = option(
        0.1, "The failure probability allowed.", check=_probability, metavar="D"
    )
    realizable: bool = option(False, "Claim it only where OPT = 0.")
    noise: str | None = option(
        None,
        "Labels are a member's, flipped with probability ETA (random:ETA), "
        "or with each point's own of at most ETA (massart:ETA).",
        metavar="KIND:ETA",
    )
    factor: Fraction = option(
        1, "Allow this multiple of OPT, plus epsilon.", check=_factor, metavar="C"
    )
    bound: str = option("opt", "With eta, allow ETA + epsilon.", choices=["opt", "eta"])
    uniform: bool = option(
        False, "Claim it only for the uniform distribution, over the cube or a list."
    )


@dataclass(frozen=True, kw_only=True)
class CheckOptions(Options):
    heading = CLAIM
    proper: bool = option(False, "Check too that each hypothesis is in the class.")
    erm: bool = option(False, "Check too that no member of the class has a lower training error.")


@dataclass(frozen=True, kw_only=True)
class ComparingOptions(Options):
    heading = COMPARING
    laws: tuple[str, ...] | None = option(
        None,
        f"Claim that the form of the data makes no difference: all, or some of {', '.join(LAWS)}.",
        check=_laws,
        metavar="all|NAME,...",
        parse=listed,
        is_repeated=True,
    )
    against: object = option(
        None,
        "Claim that the mean error is at most this reference learner's, plus epsilon.",
        metavar="TARGET",
    )
    against_params: Mapping[str, object] | None = params_option("An argument for the reference.")
    against_python: str | None = python_option("Run the reference in this interpreter.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for keyword in ("against_params", "against_python"):
            if getattr(self, keyword) and self.against is None:
                raise OptionError(
                    f"{named(keyword)} is for a reference, so it needs {named('against')}"
                )


@dataclass(frozen=True, kw_only=True)
class AuditOptions(ComparingOptions, CheckOptions, GuaranteeOptions):
    heading = CLAIM
    samples: int | None = option(
        None,
        "The examples in a sample. Default: the learner's own sample_size, "
        "or else a number that the report states.",
        check=whole(1, MOST_SAMPLES),
        metavar="M",
        parse=int,
    )
    mistakes: int | Literal["own"] | None = option(
        None,
        "Test this mistake bound instead, or the learner's own.",
        check=_mistake_bound,
        metavar="M|own",
        parse=_own_or_number,
    )
    data: object = option(
        None, "Add your own sample or games. It sets the default n and k.", metavar="FILE"
    )


@dataclass(frozen=True, kw_only=True)
class SamplesOptions(CheckOptions, GuaranteeOptions):
    heading = CLAIM
    most: int = option(
        100_000, "The largest sample to try.", check=whole(1, MOST_SAMPLES), metavar="M", parse=int
    )


def _changing(keyword: str, thing: str) -> dict[str, Any]:
    """The declaration of an option of the audit's, for a field that has no default of its own."""
    declared = next(how for each, how in AuditOptions.declarations() if each.name == keyword)
    return {"declaration": replace(declared, help=f"In place of the saved {thing}.")}


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(ComparingOptions, CheckOptions):
    heading = CLAIM
    samples: int | None = field(default=None, metadata=_changing("samples", "sample size"))
    epsilon: object = field(default=None, metadata=_changing("epsilon", "accuracy"))
    delta: object = field(default=None, metadata=_changing("delta", "failure probability"))
    noise: str | None = field(default=None, metadata=_changing("noise", "noise"))
    factor: object = field(default=None, metadata=_changing("factor", "multiple of OPT"))
    bound: str | None = field(default=None, metadata=_changing("bound", "kind of bound"))
    mistakes: object = field(default=None, metadata=_changing("mistakes", "mistake bound"))


@dataclass(frozen=True, kw_only=True)
class AuditRunOptions(Watched, Parallel, Seeded, Limited, Effortful):
    heading = RUNNING
    alpha: Fraction = option(
        0.001, "The chance of refuting a sound learner.", check=_probability, metavar="A"
    )
    fit_timeout: float = timeout_option(60, "For each fit or predict.")
