"""From the flags of a command to the claims that they make."""

from collections.abc import Iterable
from inspect import signature
from itertools import product
from typing import Any, Literal

from halfspec._audit.classes.base import at_size, class_named
from halfspec._audit.data import Data
from halfspec._audit.guarantee import MOST_MISTAKES, Guarantee, read_factor
from halfspec._audit.noise import Noise
from halfspec._audit.terms import read_probability, read_whole
from halfspec._read.reading import Reading
from halfspec.spec.arithmetic import Number

_MOST_SIZES = 100


def claims(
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
    bound: str = "opt",
    uniform: bool = False,
    mistakes: int | Literal["own"] | None = None,
    data: object = None,
    **reading: Any,
) -> tuple[list[Guarantee], Data | None]:
    """One for each n and ε, and the user's data if there is any."""
    kind, own = class_named(hypotheses), None
    reading = {name: value for name, value in reading.items() if value is not None}
    if data is not None:
        own = Data.read(data, kind, **reading)
        kind = own.kind
    elif reading:
        signature(Reading.of).bind("linear", **reading)  # An unknown name is a TypeError.
        raise ValueError(f"--{min(reading).replace('_', '-')} says how to read --data")
    given = {"n": n, "k": k, "size": size, "term_length": term_length, "margin": margin}
    parameters: dict[str, Any] = {"n": kind.default_n, **(own.needs if own else {})}
    parameters |= {name: value for name, value in given.items() if value is not None}
    dimensions = dict.fromkeys(read_whole("n", n, 1, 10**18) for n in _listed(parameters.pop("n")))
    accuracies = dict.fromkeys(read_probability("epsilon", e) for e in _listed(epsilon))
    if not 1 <= len(dimensions) * len(accuracies) <= _MOST_SIZES:
        raise ValueError(f"n and epsilon must make from 1 to {_MOST_SIZES} pairs")
    claim: dict[str, Any] = {
        "delta": read_probability("delta", delta),
        "realizable": realizable,
        "noise": None if noise is None else Noise.read(noise),
        "factor": read_factor(factor),
        "bound": bound,
        "uniform": uniform,
        "is_online": mistakes is not None,
        "mistakes": read_mistakes(mistakes),
    }
    classes = {n: at_size(kind, n, parameters) for n in dimensions}
    guarantees = [
        Guarantee.about(classes[n], n, epsilon=accuracy, **claim)
        for n, accuracy in product(dimensions, accuracies)
    ]
    if own:
        for g in guarantees:
            own.weights(g)
    return [g if samples is None else g.with_samples(samples, "given") for g in guarantees], own


def read_mistakes(mistakes: object) -> int | None:
    """None stands for the learner's own."""
    if mistakes is None or mistakes == "own":
        return None
    return read_whole("the mistake bound", mistakes, 0, MOST_MISTAKES)


def _listed(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [values]
