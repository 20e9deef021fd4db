"""What every way of calling a learner comes down to."""

import inspect
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from reprlib import repr as brief
from typing import NoReturn

import numpy as np

from halfspec._adapters.batch import Batch
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array

_ASTRONOMICAL = 10**18


@dataclass(frozen=True)
class Setting:
    """What a learner may be told about its task."""

    hypotheses: str
    n: int
    k: int
    epsilon: Fraction
    delta: Fraction
    size: int | None = field(default=None, kw_only=True)
    """Of the target, for a class over the cube. There k is n."""
    term_length: int | None = field(default=None, kw_only=True)

    @property
    def sizes(self) -> dict[str, int | None]:
        return {"size": self.size, "term_length": self.term_length}

    @property
    def task(self) -> dict[str, object]:
        """A class over the cube, as the protocol names it."""
        given = {name: value for name, value in self.sizes.items() if value is not None}
        return {"class": self.hypotheses, "n": self.n, **given}

    @property
    def numbers(self) -> dict[str, int | float]:
        """Floats, since that is what most programs and NumPy take."""
        accuracy = {"epsilon": float(self.epsilon), "delta": float(self.delta)}
        return {"n": self.n, "k": self.k, **accuracy}


class Adapter(ABC):
    """A learner inside a worker. Each method raises a `Fault` if the learner goes wrong."""

    takes_seed: bool

    def __init__(self) -> None:
        self.breaches: list[Fault] = []
        """Faults that did not keep the learner from answering."""

    def sample_size(self, setting: Setting) -> object:
        """What the learner says that it needs, or None if it does not say."""
        return None

    @abstractmethod
    def fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None: ...

    @abstractmethod
    def predict(self, x: Batch) -> Array:
        """+1 or −1 for each point."""


def call_with_size(method: Callable[..., object], setting: Setting, *arguments: object) -> object:
    """The target's size goes only to a method that has a parameter of that name."""
    if setting.size is not None and "size" in inspect.signature(method).parameters:
        return method(*arguments, size=setting.size)
    return method(*arguments)


def labels(given: object, count: int) -> Array:
    """The learner's answers for `count` points, if they are labels."""

    def fault(message: str) -> Fault:
        return Fault("labels", "predict", message)

    answers = given if isinstance(given, np.ndarray) else np.array(given, dtype=object)
    if answers.shape not in ((count,), (count, 1)):
        found = f"answers of shape {answers.shape}" if answers.ndim else brief(given)
        raise fault(f"it gave {found} for {count} points")
    answers = np.asarray(answers).reshape(count)
    for value in np.unique(answers).tolist() if answers.dtype.kind in "iuf" else answers.tolist():
        is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
        if not (is_number and value in (1, -1)):
            raise fault(f"it gave the label {brief(value)}, not +1 or -1")
    return answers.astype(np.int8)


def stated_size(learner: Adapter, setting: Setting, is_needed: bool) -> int | None:
    """The learner's sample size. If nothing depends on it, a learner may fail to give one."""
    try:
        stated = learner.sample_size(setting)
        if stated is None:
            return None
        if isinstance(stated, int | float) and stated > _ASTRONOMICAL:
            return _ASTRONOMICAL
        with suppress(ValueError, ZeroDivisionError):
            if re.fullmatch(r"[0-9./]{1,40}(e[-+]?[0-9]{1,2})?", text := str(stated)):
                return math.ceil(Fraction(text)) or _no_size(stated)
        _no_size(stated)
    except Fault as fault:
        if is_needed or fault.is_fatal:
            raise
        return None


def _no_size(stated: object) -> NoReturn:
    raise Fault("sample-size", "sample_size", f"it gave {brief(stated)}, not a positive number")
