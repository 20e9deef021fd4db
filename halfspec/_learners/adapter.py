"""What every way of calling a learner comes down to."""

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

from halfspec._learners.batch import Batch
from halfspec._learners.conventions import Conventions
from halfspec._run.faults import Fault
from halfspec._run.resident import printed
from halfspec.oracles._arrays import Array
from halfspec.spec import signatures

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
    margin: Fraction | None = field(default=None, kw_only=True)

    @property
    def sizes(self) -> dict[str, int | None]:
        return {"size": self.size, "term_length": self.term_length}

    @property
    def task(self) -> dict[str, object]:
        """The class, as the protocol names it."""
        given = {name: value for name, value in self.sizes.items() if value is not None}
        margin = {"margin": str(self.margin)} if self.margin else {}
        return {"class": self.hypotheses, "n": self.n, **given, **margin}

    @property
    def placeholders(self) -> dict[str, object]:
        margin = self.margin and float(self.margin)
        return {**self.numbers, **self.sizes, "margin": margin, "class": self.hypotheses}

    @property
    def numbers(self) -> dict[str, int | float]:
        """Floats, since that is what most programs and NumPy take."""
        accuracy = {"epsilon": float(self.epsilon), "delta": float(self.delta)}
        return {"n": self.n, "k": self.k, **accuracy}


class Adapter(ABC):
    """A learner inside a worker. Each method raises a `Fault` if the learner goes wrong."""

    takes_seed: bool

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.breaches: list[Fault] = []
        """Faults that did not keep the learner from answering."""
        self._constant: int | None = None

    def sample_size(self, setting: Setting) -> object:
        """What the learner says that it needs, or None if it does not say."""
        return None

    def fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        """The labels are +1 or −1, whatever the learner takes."""
        self._constant = self.conventions.constant_for(y)
        if self._constant is None:
            with self.conventions.advising(y):
                self._fit(setting, x, self.conventions.for_learner(y), seed)

    def predict(self, x: Batch) -> Array:
        """+1 or −1 for each point."""
        if self._constant is not None:
            return np.full(len(x), self._constant, dtype=np.int8)
        return self._predict(x)

    @abstractmethod
    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        """These labels are the learner's own."""

    @abstractmethod
    def _predict(self, x: Batch) -> Array: ...

    def _changed_input(self, stage: str, name: str) -> None:
        self.breaches.append(Fault("modified-input", stage, f"it changed {name}", output=printed()))


def call_with_size(method: Callable[..., object], setting: Setting, *arguments: object) -> object:
    """The target's size, or its margin, goes only to a method with a parameter of that name."""
    known = {"size": setting.size, "margin": setting.margin}
    given = {name: value for name, value in known.items() if value is not None}
    takes = signatures.signature(method).parameters if given else ()
    return method(*arguments, **{name: value for name, value in given.items() if name in takes})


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
