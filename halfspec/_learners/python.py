"""A Python learner, in the worker's own interpreter or in another."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Pipe
from reprlib import repr as brief
from typing import Any, cast

import numpy as np

from halfspec._core.text import printable
from halfspec._learners import guest
from halfspec._learners.adapter import SCORING, Adapter, Form, OnlineAdapter, Setting
from halfspec._learners.batch import Batch
from halfspec._learners.options import Conventions, literal
from halfspec._learners.script import SEED, script
from halfspec._learners.targets import GuestTarget, PythonTarget, fill
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import current_stage, printed, stage, summary
from halfspec.impl._features import ExpansionTooLargeError
from halfspec.oracles._arrays import Array

# The working folder comes last in the path, so that a library's checkout cannot hide its release.
_START = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "import runpy; runpy.run_path(sys.argv.pop(), run_name='__main__')"
)


class PythonAdapter(Adapter):
    needed = ("fit", "predict")

    def __init__(self, target: PythonTarget, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._sparse = target.sparse
        sys.path.append(os.getcwd())
        with _calling("load"):
            try:
                self._source, self._params = pickle.loads(target.pickled)
            except Exception as error:
                raise TargetError(f"{target.name} cannot be loaded: {summary(error)}") from error
            self._guest = guest.Guest()
            if isinstance(target, GuestTarget):
                self._guest = cast(guest.Guest, _OtherInterpreter(target.python))
            self._style, seeds = self._guest.load(target.name, self._source, self._params)
        self.takes_seed = bool(seeds)
        self._seeds = [name for name in seeds if name not in self._params]

    def sample_size(self, setting: Setting) -> object:
        return self._stated("sample_size", setting, [*setting.numbers.values()])

    def takes_weights(self, setting: Setting) -> bool:
        with _calling("fit"):
            self._renew(setting, seed=0)
            return self._guest.takes("fit", "sample_weight")

    def rules_out(self, law: str, setting: Setting, x: Batch, y: Array) -> str | None:
        if law == "weights":
            return None if self.takes_weights(setting) else "its fit takes no sample_weight"
        with _calling("fit"):
            self._renew(setting, seed=0)
            tags = self._guest.tags()
        if law == "sparse" and tags:
            return None if tags["sparse"] else "its tags say that it takes no sparse matrix"
        if not self._can_learn(setting, x, y, Form(sparse=False if law == "sparse" else None)):
            return None  # The law's runs will show what is wrong.
        if law == "sparse" and not self._can_learn(setting, x, y, Form(sparse=True)):
            return "it refuses a sparse matrix"
        with _calling("fit"):
            if law == "labels" and not (tags.get("classifier") or self._guest.has("classes_")):
                return "it has no classes_"
            if law == "scores" and not any(map(self._guest.has, SCORING)):
                return "it has neither decision_function nor predict_proba"
        return None

    def scores(self, x: Batch) -> dict[str, Array]:
        if self._only_label is not None:
            return {}
        scores = {}
        for method in SCORING:
            with _calling(method):
                if self._guest.has(method):
                    given = self._call(method, {"X": self._matrix(x)})
                    scores[method] = self._sign(method) * _leaning(method, given, len(x))
        return scores

    def linear(self) -> tuple[Array, float] | None:
        if self._only_label is not None:
            return None
        with _calling("coef_"):
            weights, bias = map(self._guest.attribute, ("coef_", "intercept_"))
            if weights is None or bias is None or bias.size != 1:
                return None
            sign = self._sign("coef_")
            return sign * weights.astype(float).ravel(), sign * float(bias.item())

    def script(self, setting: Setting) -> str:
        with _calling("load"):
            is_river = self._renew(setting, seed=0)
        return script(self._source, self._style, is_river, self._arguments(setting, SEED))

    def definition(self) -> bytes:
        with _calling("load"):
            return self._guest.definition()

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        arrays = {"X": self._matrix(x), "y": y}
        if self._form.weights is not None:
            arrays["sample_weight"] = self._form.weights.astype(float)
        with _calling("fit"):
            self._renew(setting, seed)
            self._call("fit", arrays)

    def _predict(self, x: Batch) -> object:
        matrix = self._matrix(x)
        with _calling("predict"):
            return self._call("predict", {"X": matrix})

    def _matrix(self, x: Batch) -> Any:
        return x.matrix(self._sparse if self._form.sparse is None else self._form.sparse)

    def _call(self, method: str, arrays: dict[str, Any], **keywords: object) -> Any:
        answer, changed = self._guest.call(method, arrays, keywords)
        for name in changed:
            self._changed_input(method, name)
        return answer

    def _renew(self, setting: Setting, seed: int) -> bool:
        is_river = self._guest.renew(self._arguments(setting, seed), self.needed)
        if is_river:
            self.label_names = (False, True)
        return is_river

    def _arguments(self, setting: Setting, seed: object) -> dict[str, object]:
        told = {name: _filled(value, setting) for name, value in self._params.items()}
        return told | dict.fromkeys(self._seeds, seed)

    def _stated(self, name: str, setting: Setting, arguments: list[object]) -> object:
        known = {"size": setting.size, "margin": setting.margin}
        offered = {key: value for key, value in known.items() if value is not None}
        with _calling(name):
            self._renew(setting, seed=0)
            return self._guest.stated(name, arguments, offered)

    def _can_learn(self, setting: Setting, x: Batch, y: Array, form: Form) -> bool:
        try:
            self.fit(setting, x, y, 0, form)
            self.predict(x)
        except Fault as fault:
            if fault.is_fatal:
                raise
            return False
        return True

    def _sign(self, method: str) -> int:
        """+1 if the learner's second class, for which its scores speak, is the label +1."""
        names = self._labels.names
        listed = self._guest.attribute("classes_")
        classes = sorted(names) if listed is None else listed.tolist()
        if classes not in ([*names], [*reversed(names)]):
            raise Fault("labels", method, f"its classes_ are {brief(classes)}, not {[*names]}")
        return 1 if classes[1] == names[1] else -1


class OnlinePython(PythonAdapter, OnlineAdapter):
    needed = ("partial_fit", "predict")

    def start(self, setting: Setting, seed: int) -> None:
        with _calling("start"):
            self._renew(setting, seed)
            takes_classes = self._guest.takes("partial_fit", "classes")
        self._first_keywords = {"classes": np.array(self.label_names)} if takes_classes else {}

    def _update(self, x: Batch, y: Array) -> None:
        matrix = self._matrix(x)
        with _calling("partial_fit"):
            self._call("partial_fit", {"X": matrix, "y": y}, **self._first_keywords)
        self._first_keywords = {}

    def first_answer(self, x: Batch) -> int | None:
        try:
            return super().first_answer(x)
        except Fault as fault:  # scikit-learn's estimators raise until they are fitted.
            if fault.is_fatal:
                raise
            return None

    def mistake_bound(self, setting: Setting) -> object:
        return self._stated("mistake_bound", setting, [setting.n])


class _OtherInterpreter:
    """It has the methods of the `Guest` that it runs."""

    def __init__(self, python: str) -> None:
        self._channel, theirs = Pipe()
        try:
            with theirs:
                command = [python, "-u", "-c", _START, str(theirs.fileno()), guest.__file__]
                self._process = subprocess.Popen(command, pass_fds=[theirs.fileno()])
            self._reply()
        except (OSError, Fault) as error:
            ending = error.message if isinstance(error, Fault) else error.strerror
            cause = printed().rpartition("\n")[2] or ending
            needs = "it must be Python 3.8 or later, with NumPy"
            raise TargetError(f"{python} cannot run a learner ({needs}): {cause}") from error

    def renew(self, *arguments: object) -> Any:
        """The first word of NumPy's state is the seed that this worker's generators last got."""
        state: Any = np.random.get_state()
        self._call("seed_globals", int(state[1][0]))
        return self._call("renew", *arguments)

    def __getattr__(self, method: str) -> Any:
        return partial(self._call, method)

    def _call(self, method: str, *arguments: object) -> Any:
        with suppress(ConnectionError):
            guest.send(self._channel, (method, arguments))
        return self._reply()

    def _reply(self) -> Any:
        try:
            ending, content = guest.receive(self._channel)
        except (EOFError, ConnectionError):
            raise ended(current_stage(), self._process.wait()) from None
        if ending == "refused":
            raise guest.UnusableLearner(content)
        if ending == "raised":
            raise Fault("crash", current_stage(), *content)
        return content


@contextmanager
def _calling(name: str) -> Iterator[None]:
    """A size past a stated limit is no fault of the learner's, and nor is a wrong TARGET."""
    with stage(name):
        try:
            yield
        except (guest.UnusableLearner, ExpansionTooLargeError) as error:
            raise TargetError(printable(str(error), keep_lines=True)) from error


def _filled(value: object, setting: Setting) -> object:
    if isinstance(value, str) and (text := fill(value, setting.placeholders)) != value:
        return literal(text)
    return value


def _leaning(method: str, given: Array, count: int) -> Array:
    """One number for each point, which is above 0 where it speaks for the second class."""
    scores: Array = np.asarray(given, dtype=float)
    if scores.shape == (count, 2):
        return np.subtract(scores[:, 1], scores[:, 0])
    if scores.shape not in ((count,), (count, 1)):
        raise Fault("labels", method, f"it gave scores of shape {scores.shape} for {count} points")
    # A lone probability is that of the second class.
    return 2 * scores.ravel() - 1 if method == "predict_proba" else scores.ravel()
