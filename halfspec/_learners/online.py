"""Online learners: a class with `partial_fit`, or a program with `guess` and `update`."""

from abc import abstractmethod
from fractions import Fraction
from reprlib import repr as brief

import numpy as np

from halfspec._learners.adapter import Adapter, Setting, call_with_size
from halfspec._learners.batch import Batch
from halfspec._learners.conventions import PLAIN, Conventions
from halfspec._learners.program import Program, check_answered
from halfspec._learners.protocol import reply_field
from halfspec._learners.python import PythonAdapter, refusing_large_expansions
from halfspec._learners.targets import Command, PythonTarget, Target
from halfspec._run.faults import Fault, TargetError
from halfspec._run.resident import stage
from halfspec.oracles._arrays import Array
from halfspec.spec import signatures


class OnlineAdapter(Adapter):
    @abstractmethod
    def start(self, setting: Setting, seed: int) -> None:
        """Begin afresh, with no example seen."""

    def update(self, x: Batch, y: Array) -> None:
        self._update(x, self.conventions.for_learner(y))

    @abstractmethod
    def _update(self, x: Batch, y: Array) -> None:
        """These labels are the learner's own."""

    @abstractmethod
    def mistake_bound(self, setting: Setting) -> object:
        """What the learner says that it keeps to, or None if it does not say."""

    def first_answer(self, x: Batch) -> int | None:
        """The prediction before any example, or None from a learner that makes none."""
        return int(self.predict(x)[0])


class OnlinePython(PythonAdapter, OnlineAdapter):
    methods = ("partial_fit", "predict")

    def start(self, setting: Setting, seed: int) -> None:
        with stage("start"):
            self._model = self._new(setting, seed)
            takes_classes = "classes" in signatures.signature(self._model.partial_fit).parameters
        classes = self.conventions.for_learner(np.array([-1, 1]))
        self._classes = {"classes": classes} if takes_classes else {}

    def _update(self, x: Batch, y: Array) -> None:
        matrix, given = x.matrix(self._sparse), y.copy()
        with stage("partial_fit"), refusing_large_expansions():
            self._model.partial_fit(matrix, given, **self._classes)
            self._check("partial_fit", "X", x.is_in(matrix))
            self._check("partial_fit", "y", np.array_equal(given, y))
        self._classes = {}

    def first_answer(self, x: Batch) -> int | None:
        try:
            return super().first_answer(x)
        except Fault:  # scikit-learn's estimators raise until they are fitted.
            return None

    def mistake_bound(self, setting: Setting) -> object:
        with stage("mistake_bound"), refusing_large_expansions():
            stated = getattr(self._new(setting, seed=0), "mistake_bound", None)
            return call_with_size(stated, setting, setting.n) if callable(stated) else stated


class OnlineProgram(OnlineAdapter):
    takes_seed = True

    def __init__(self, target: Command, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._program = Program(target.arguments)
        for op in ("online", "guess", "update"):
            if op not in self._program.ops:
                raise TargetError(f'{target.name} does not list "{op}" among its operations')

    def start(self, setting: Setting, seed: int) -> None:
        check_answered("online", self._program.ask("online", {**setting.task, "seed": seed}))

    def _update(self, x: Batch, y: Array) -> None:
        check_answered(
            "update", self._program.ask("update", {"y": y.tolist()}, **x.protocol_field())
        )

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        self.start(setting, seed)
        self._update(x, y)

    def _predict(self, x: Batch) -> Array:
        reply = self._program.ask("guess", {}, **x.protocol_field())
        return self.conventions.from_learner(reply_field("guess", reply, "y"), len(x))

    def mistake_bound(self, setting: Setting) -> object:
        if "mistake_bound" not in self._program.ops:
            return None
        reply = self._program.ask("mistake_bound", setting.task)
        return None if "unsupported" in reply else reply_field("mistake_bound", reply, "mistakes")


def open_online(target: Target, conventions: Conventions = PLAIN) -> OnlineAdapter:
    """This runs the user's code, so it belongs in a worker."""
    if conventions.one_label == "constant":
        raise TargetError("--one-label is about samples, and an online learner gets none")
    if isinstance(target, Command):
        return OnlineProgram(target, conventions)
    if isinstance(target, PythonTarget):
        return OnlinePython(target, conventions)
    raise TargetError("--train and --predict cannot learn online: give a TARGET or --command")


def stated_bound(learner: OnlineAdapter, setting: Setting, is_needed: bool) -> int | None:
    """The learner's mistake bound, which is only asked for if something depends on it."""
    stated = learner.mistake_bound(setting) if is_needed else None
    if stated is None:
        return None
    if isinstance(stated, int | float | Fraction | np.number) and 0 <= stated < np.inf:
        return int(stated)
    raise Fault("mistake-bound", "mistake_bound", f"it gave {brief(stated)}, not a number from 0")
