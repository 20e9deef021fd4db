"""The habits of real libraries that are no fault in learning, and how to meet them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from reprlib import repr as brief

import numpy as np

from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array

_WORDS = {"pm1": {1: "+1", -1: "-1"}, "01": {0: "0", 1: "1"}}
_ASKS_FOR_01 = re.compile(
    r"(label|class|target|\by\b).*([\[{(]0,? 1[\]})]|\b0 (and|or) 1\b|negative| -1\b)", re.I | re.S
)


@dataclass(frozen=True)
class Conventions:
    labels: str = "pm1"
    """With "01", the learner gets and gives 0 in place of −1."""
    one_label: str = "ask"
    """With "constant", a sample with one label is answered by that label, without the learner."""

    def __post_init__(self) -> None:
        if self.labels not in ("pm1", "01"):
            raise ValueError(f'labels must be "pm1" or "01", not {brief(self.labels)}')
        if self.one_label not in ("ask", "constant"):
            raise ValueError(f'one_label must be "ask" or "constant", not {brief(self.one_label)}')

    def to_json(self) -> dict[str, str]:
        return asdict(self)

    def flags(self) -> list[str]:
        """The words that ask for these on a command line."""
        labels = ["--labels", "01"] if self.labels == "01" else []
        return labels + (["--one-label", "constant"] if self.one_label == "constant" else [])

    @property
    def words(self) -> dict[int, str]:
        """The learner's two labels, and how a file has them."""
        return _WORDS[self.labels]

    def constant_for(self, y: Array) -> int | None:
        """The answer to everything, if the learner is not to be asked about this sample."""
        return int(y[0]) if self.one_label == "constant" and _has_one_label(y) else None

    def for_learner(self, y: Array) -> Array:
        return np.maximum(y, 0) if self.labels == "01" else y

    def from_learner(self, given: object, count: int) -> Array:
        """Its answers for `count` points as +1 or −1, if they are labels."""
        answers = given if isinstance(given, np.ndarray) else np.array(given, dtype=object)
        if answers.shape not in ((count,), (count, 1)):
            found = f"answers of shape {answers.shape}" if answers.ndim else brief(given)
            raise Fault("labels", "predict", f"it gave {found} for {count} points")
        answers = np.asarray(answers).reshape(count)
        for value in (np.unique(answers) if answers.dtype.kind in "iufb" else answers).tolist():
            if not self._is_label(value):
                could_be_01 = self.labels == "pm1" and Conventions("01")._is_label(value)
                advice = " (for a learner of 0 and 1, give --labels 01)" if could_be_01 else ""
                raise self.no_label(f"the label {brief(value)}", advice)
        return np.where(answers == 1, np.int8(1), np.int8(-1))

    def no_label(self, found: str, advice: str = "") -> Fault:
        allowed = " or ".join(self.words.values())
        return Fault("labels", "predict", f"it gave {found}, not {allowed}{advice}")

    @contextmanager
    def advising(self, y: Array) -> Iterator[None]:
        """If a fit on these labels crashes, name the flag that may be all that it lacks."""
        try:
            yield
        except Fault as fault:
            if (
                fault.kind == "crash"
                and self.labels == "pm1"
                and _ASKS_FOR_01.search(fault.message)
            ):
                fault.message += " (if it needs labels of 0 and 1, give --labels 01)"
            elif fault.kind == "crash" and _has_one_label(y):
                fault.message += " (if it needs both labels, give --one-label constant)"
            raise

    def _is_label(self, value: object) -> bool:
        if isinstance(value, bool | np.bool_):
            return self.labels == "01"
        return isinstance(value, int | float | np.number) and value in self.words


PLAIN = Conventions()


def _has_one_label(y: Array) -> bool:
    return len(y) > 0 and bool(y.min() == y.max())
