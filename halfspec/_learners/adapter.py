"""What every way of calling a learner comes down to."""

import math
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from reprlib import repr as brief
from typing import Any

import numpy as np

from halfspec._learners.batch import Batch
from halfspec._learners.options import Conventions
from halfspec._learners.script import UNKNOWN_LEARNER
from halfspec._run.faults import Fault
from halfspec._run.resident import printed
from halfspec.oracles._arrays import Array

SIGNS, ZERO_ONE = (-1, 1), (0, 1)
SCORING = ("decision_function", "predict_proba")
_ASTRONOMICAL = 10**18
_SHORT_NUMBER = re.compile(r"[0-9./]{1,40}(e[-+]?[0-9]{1,2})?")
_ASKS_FOR_01 = re.compile(
    r"(label|class|target|\by\b).*([\[{(]0,? 1[\]})]|\b0 (and|or) 1\b|negative| -1\b)", re.I | re.S
)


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


@dataclass(frozen=True)
class Form:
    """How a sample is put to a learner. `Adapter.rules_out` says which it cannot take."""

    weights: Array | None = None
    sparse: bool | None = None
    """None is as the target says."""
    names: tuple[Any, Any] | None = None
    """What −1 and +1 are called. None is as the conventions say."""


_USUAL = Form()


@dataclass(frozen=True)
class Labels:
    """Between +1 and −1, and what a learner calls them."""

    names: tuple[Any, Any]

    def for_learner(self, y: Array) -> Array:
        return np.array(self.names).take(y > 0)

    def from_learner(self, given: object, count: int) -> Array:
        """Its answers for `count` points as +1 or −1, if they are labels."""
        answers = given if isinstance(given, np.ndarray) else np.array(given, dtype=object)
        if answers.shape not in ((count,), (count, 1)):
            found = f"answers of shape {answers.shape}" if answers.ndim else brief(answers.item())
            raise Fault("labels", "predict", f"it gave {found} for {count} points")
        answers = np.asarray(answers).reshape(count)
        distinct = np.unique(answers) if answers.dtype.kind in "iufbU" else answers
        for value in distinct.tolist():
            if value not in self:
                could_be_01 = self.names == SIGNS and value in Labels(ZERO_ONE)
                advice = " (for a learner of 0 and 1, give --labels 01)" if could_be_01 else ""
                raise self.no_label(f"the label {brief(value)}", advice)
        return np.where(answers == self.names[1], np.int8(1), np.int8(-1))

    def no_label(self, found: str, advice: str = "") -> Fault:
        allowed = "+1 or -1" if self.names == SIGNS else " or ".join(map(repr, self.names))
        return Fault("labels", "predict", f"it gave {found}, not {allowed}{advice}")

    def __contains__(self, value: object) -> bool:
        if isinstance(value, bool | np.bool_):
            return set(self.names) == {0, 1}
        return isinstance(value, int | float | np.number | str) and value in self.names


class Adapter(ABC):
    """A learner inside a worker. Each method raises a `Fault` if the learner goes wrong.

    Its callers give and get labels of +1 and −1, whatever the learner calls them.
    """

    takes_seed: bool

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.label_names: tuple[Any, Any] = ZERO_ONE if conventions.labels == "01" else SIGNS
        """What the learner calls −1 and +1, unless a `Form` has other names."""
        self.breaches: list[Fault] = []
        """Faults that did not keep the learner from answering."""
        self._form = _USUAL
        self._only_label: int | None = None

    def sample_size(self, setting: Setting) -> object:
        """What the learner says that it needs, or None if it does not say."""
        return None

    def fit(self, setting: Setting, x: Batch, y: Array, seed: int, form: Form = _USUAL) -> None:
        self._form = form
        self._only_label = int(y[0]) if len(y) and y.min() == y.max() else None
        if self._is_constant:
            return
        try:
            self._fit(setting, x, self._labels.for_learner(y), seed)
        except Fault as fault:
            if fault.kind == "crash" and form.names is None:
                fault.message += self._advice(fault.message)
            raise

    def predict(self, x: Batch) -> Array:
        if self._is_constant:
            return np.full(len(x), self._only_label, dtype=np.int8)
        return self._labels.from_learner(self._predict(x), len(x))

    def takes_weights(self, setting: Setting) -> bool:
        return False

    def rules_out(self, law: str, setting: Setting, x: Batch, y: Array) -> str | None:
        """Why the learner cannot be given what this law needs. It may be fitted on the sample."""
        needs = {
            "weights": "weights",
            "sparse": "choice of matrix",
            "labels": "names for the labels",
            "scores": "request for scores",
        }
        return f"a program is sent no {needs[law]}" if law in needs else None

    def scores(self, x: Batch) -> dict[str, Array]:
        """For each method that scores points, numbers that are above 0 where it speaks for +1."""
        return {}

    def linear(self) -> tuple[Array, float] | None:
        """The weights and bias of a fitted linear learner, which are above 0 on the side of +1."""
        return None

    def script(self, setting: Setting) -> str:
        """Python that needs no halfspec, and whose `new(seed)` makes the learner."""
        return UNKNOWN_LEARNER

    def definition(self) -> bytes:
        """The file that defines a Python learner."""
        return b""

    @abstractmethod
    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        """These labels are the learner's own."""

    @abstractmethod
    def _predict(self, x: Batch) -> object:
        """Whatever the learner answers."""

    @property
    def _labels(self) -> Labels:
        return Labels(self._form.names or self.label_names)

    @property
    def _is_constant(self) -> bool:
        return self.conventions.one_label == "constant" and self._only_label is not None

    def _advice(self, crash: str) -> str:
        """The flag that may be all that a fit lacked."""
        if self._labels.names == SIGNS and _ASKS_FOR_01.search(crash):
            return " (if it needs labels of 0 and 1, give --labels 01)"
        if self._only_label is not None:
            return " (if it needs both labels, give --one-label constant)"
        return ""

    def _changed_input(self, stage: str, name: str) -> None:
        self.breaches.append(Fault("modified-input", stage, f"it changed {name}", output=printed()))


class OnlineAdapter(Adapter):
    """A learner that takes one example at a time."""

    @abstractmethod
    def start(self, setting: Setting, seed: int) -> None:
        """Begin afresh, with no example seen."""

    def update(self, x: Batch, y: Array) -> None:
        self._update(x, self._labels.for_learner(y))

    @abstractmethod
    def _update(self, x: Batch, y: Array) -> None:
        """These labels are the learner's own."""

    @abstractmethod
    def mistake_bound(self, setting: Setting) -> object:
        """What the learner says that it keeps to, or None if it does not say."""

    def first_answer(self, x: Batch) -> int | None:
        """The prediction before any example, or None from a learner that makes none."""
        return int(self.predict(x)[0])


def stated_size(learner: Adapter, setting: Setting, is_needed: bool) -> int | None:
    """The learner's sample size. If nothing depends on it, a learner may fail to give one."""
    try:
        stated = learner.sample_size(setting)
        return None if stated is None else _as_size(stated)
    except Fault as fault:
        if is_needed or fault.is_fatal:
            raise
        return None


def _as_size(stated: object) -> int:
    if isinstance(stated, int | float) and stated > _ASTRONOMICAL:
        return _ASTRONOMICAL
    with suppress(ValueError, ZeroDivisionError):
        if _SHORT_NUMBER.fullmatch(str(stated)) and (size := math.ceil(Fraction(str(stated)))):
            return size
    raise Fault("sample-size", "sample_size", f"it gave {brief(stated)}, not a positive number")


def stated_bound(learner: OnlineAdapter, setting: Setting, is_needed: bool) -> int | None:
    """The learner's mistake bound, which is only asked for if something depends on it."""
    stated = learner.mistake_bound(setting) if is_needed else None
    if stated is None:
        return None
    if isinstance(stated, int | float | Fraction | np.number) and 0 <= stated < np.inf:
        return int(stated)
    raise Fault("mistake-bound", "mistake_bound", f"it gave {brief(stated)}, not a number from 0")
