"""A class, a factory or an estimator in scikit-learn's style."""

import copy
import importlib
import inspect
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from halfspec._learners.adapter import Adapter, Setting, call_with_size
from halfspec._learners.batch import Batch
from halfspec._learners.conventions import Conventions
from halfspec._learners.placeholders import fill_parameter
from halfspec._learners.targets import PythonTarget
from halfspec._run.faults import TargetError
from halfspec._run.resident import place, stage, summary
from halfspec.impl._features import ExpansionTooLargeError
from halfspec.oracles._arrays import Array
from halfspec.spec import signatures

_SEED = "random_state"


@contextmanager
def refusing_large_expansions() -> Iterator[None]:
    """That is a size past a stated limit, and no fault of the learner's."""
    try:
        yield
    except ExpansionTooLargeError as error:
        raise TargetError(str(error)) from error


class PythonAdapter(Adapter):
    methods = ("fit", "predict")

    def __init__(self, target: PythonTarget, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._name, self._sparse = target.name, target.sparse
        self._source, self._params = _load(target)
        is_learner = hasattr(self._source, self.methods[0]) or hasattr(self._source, "fit")
        self._is_instance = is_learner and not inspect.isclass(self._source)
        if self._is_instance:
            accepted = list(getattr(self._source, "get_params", dict)())
            if unknown := sorted(set(self._params).difference(accepted)):
                raise TargetError(f"{target.name} has no parameter {unknown[0]!r}")
        else:
            accepted = self._factory_parameters()
        seeds = [name for name in accepted if name.rpartition("__")[2] == _SEED]
        self.takes_seed = bool(seeds)
        self._seeds = [name for name in seeds if name not in self._params]

    def sample_size(self, setting: Setting) -> object:
        with stage("sample_size"), refusing_large_expansions():
            model = self._new(setting, seed=0)
            if not hasattr(model, "sample_size"):
                return None
            return call_with_size(model.sample_size, setting, *setting.numbers.values())

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        matrix, given = x.matrix(self._sparse), y.copy()
        with stage("fit"), refusing_large_expansions():
            self._model = self._new(setting, seed)
            self._model.fit(matrix, given)
            self._check("fit", "X", x.is_in(matrix))
            self._check("fit", "y", np.array_equal(given, y))

    def _predict(self, x: Batch) -> Array:
        matrix = x.matrix(self._sparse)
        with stage("predict"):
            answers = self._model.predict(matrix)
            self._check("predict", "X", x.is_in(matrix))
            return self.conventions.from_learner(answers, len(x))

    def _new(self, setting: Setting, seed: int) -> Any:
        params = {key: fill_parameter(v, setting.placeholders) for key, v in self._params.items()}
        params = copy.deepcopy(params) | dict.fromkeys(self._seeds, seed)
        if not self._is_instance:
            model = self._source(**params)
        elif hasattr(self._source, "set_params"):
            from sklearn.base import clone

            model = clone(self._source)
            model.set_params(**params)
        else:
            model = copy.deepcopy(self._source)
        for method in self.methods:
            if not hasattr(model, method):
                raise TargetError(f"what {self._name} makes has no {method} method")
        return model

    def _factory_parameters(self) -> list[str]:
        try:
            signature = signatures.signature(self._source)
            seed = {_SEED: 0} if _SEED in signature.parameters else {}
            signature.bind(**{**seed, **self._params})
        except TypeError as error:
            raise TargetError(f"{self._name} cannot be called: {error}") from error
        except ValueError:  # A class from a compiled extension may have no signature.
            return []
        return list(signature.parameters)

    def _check(self, method: str, argument: str, is_unchanged: bool) -> None:
        if not is_unchanged:
            self._changed_input(method, argument)


def _load(target: PythonTarget) -> tuple[Any, Mapping[str, object]]:
    sys.path.append(os.getcwd())
    with stage("load"):
        try:
            learner, params = pickle.loads(target.pickled)
            if not isinstance(learner, str):
                return learner, params
            home, _, name = learner.rpartition(":")
            is_file = home.lower().endswith(".py") or os.sep in home
            module = run_file(Path(home)) if is_file else importlib.import_module(home)
        except TargetError:
            raise
        except Exception as error:
            where = "" if isinstance(error, ImportError) else f" ({place(error)})"
            raise TargetError(f"{target.name} cannot be loaded: {summary(error)}{where}") from error
        try:
            return reduce(getattr, name.split("."), module), params
        except AttributeError:
            raise TargetError(f"{home} has no {name!r}") from None


def run_file(path: Path) -> ModuleType:
    path = path.expanduser()
    if not path.is_file():
        raise TargetError(f"{path}: there is no such file")
    is_taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    module = ModuleType(f"_learner_{path.stem}" if is_taken else path.stem)
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.absolute().parent))
    # Compiled anew, since a cached copy can miss a repair made within the same second.
    exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    return module
