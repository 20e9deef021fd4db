"""A Python learner, whatever its style, behind scikit-learn's methods.

This file also runs alone, in an interpreter that has no halfspec and may be as old as Python 3.8.
So it imports only NumPy and the standard library.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import importlib
import inspect
import io
import os
import pickle
import random
import sys
import traceback
import zlib
from fractions import Fraction
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

_TOLD = ("n", "k", "epsilon", "delta", "size", "term_length", "margin")
"""A function whose first parameter has such a name makes a learner, and takes no sample."""
_CHUNK = 2**16


class UnusableLearner(Exception):
    """The learner cannot be loaded or called in the way that was asked."""


def is_estimator(source: object) -> bool:
    return any(hasattr(source, method) for method in ("fit", "partial_fit", "learn_one"))


class Guest:
    """It makes a new model for each run. Its methods take and give only arrays and plain data."""

    def load(self, name: str, source: Any, params: dict[str, Any]) -> tuple[str, list[str]]:
        """The learner's style, and its parameters that take a seed."""
        self.name = name
        self.source = _imported(name, source) if isinstance(source, str) else source
        if is_estimator(self.source) and not inspect.isclass(self.source):
            self.style = "instance"
            listed = getattr(self.source, "get_params", getattr(self.source, "_get_params", dict))
            accepted = list(listed())
            for unknown in sorted(set(params).difference(accepted)):
                raise UnusableLearner(f"{name} has no parameter {unknown!r}")
        else:
            self.style = "function" if _takes_a_sample(self.source, params) else "factory"
            accepted = self._checked_parameters(params)
        seed = "seed" if hasattr(self.source, "learn_one") else "random_state"
        return self.style, [each for each in accepted if each.rpartition("__")[2] == seed]

    def seed_globals(self, seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)

    def renew(self, params: dict[str, Any], needed: tuple[str, ...]) -> bool:
        """Make a new model, which must have these methods. Whether it is one of river's."""
        model = self._made(copy.deepcopy(params))
        is_river = hasattr(model, "learn_one") and not hasattr(model, "fit")
        self.model = FromRiver(model) if is_river else model
        for method in needed:
            if not hasattr(self.model, method):
                raise UnusableLearner(f"what {self.name} makes has no {method} method")
        return is_river

    def call(self, method: str, arrays: dict[str, Any], keywords: dict[str, Any]) -> Any:
        """Its answer, and the names of the arrays that it changed. Only weights go by name."""
        before = {name: _checksum(array) for name, array in arrays.items()}
        positional = [array for name, array in arrays.items() if name != "sample_weight"]
        if "sample_weight" in arrays:
            keywords = {**keywords, "sample_weight": arrays["sample_weight"]}
        answer = getattr(self.model, method)(*positional, **keywords)
        changed = [name for name, array in arrays.items() if _checksum(array) != before[name]]
        return None if method.endswith("fit") else _as_array(answer), changed

    def stated(self, name: str, arguments: list[Any], offered: dict[str, Any]) -> Any:
        """What a method or an attribute says. What is offered goes to a parameter of its name."""
        method = getattr(self.model, name, None)
        if not callable(method):
            return method
        taken = _parameters(method)
        return method(*arguments, **{key: offered[key] for key in offered if key in taken})

    def attribute(self, name: str) -> Any:
        value = getattr(self.model, name, None)
        return None if value is None else _as_array(value)

    def has(self, name: str) -> bool:
        return hasattr(self.model, name)

    def takes(self, method: str, parameter: str) -> bool:
        if isinstance(self.model, (FromFunction, FromRiver)):
            return self.model.takes(parameter)
        return parameter in _parameters(getattr(self.model, method))

    def tags(self) -> dict[str, bool]:
        """What scikit-learn's tags say, from its release 1.6."""
        try:
            tags = self.model.__sklearn_tags__()
        except AttributeError:
            return {}
        return {"sparse": tags.input_tags.sparse, "classifier": tags.estimator_type == "classifier"}

    def definition(self) -> bytes:
        made = self.source if callable(self.source) else type(self.source)
        with contextlib.suppress(TypeError, OSError):
            return Path(inspect.getfile(made)).read_bytes()
        return b""

    def _made(self, params: dict[str, Any]) -> Any:
        if self.style == "function":
            return FromFunction(self.source, params)
        if self.style == "factory":
            return self.source(**params)
        if hasattr(self.source, "set_params"):
            from sklearn.base import clone

            model = clone(self.source)
            model.set_params(**params)
            return model
        if hasattr(self.source, "learn_one") and hasattr(self.source, "clone"):
            return self.source.clone(params)
        return copy.deepcopy(self.source)

    def _checked_parameters(self, params: dict[str, Any]) -> list[str]:
        try:
            signature = _signature(self.source)
            sample = [None, None] if self.style == "function" else []
            seed = {"random_state": 0} if "random_state" in signature.parameters else {}
            signature.bind(*sample, **{**seed, **params})
        except TypeError as error:
            raise UnusableLearner(f"{self.name} cannot be called: {error}") from error
        except ValueError:  # A class from a compiled extension may have no signature.
            return []
        return list(signature.parameters)


class FromFunction:
    """`learn(X, y)` returns an estimator, a function of a matrix, or a function of one row."""

    def __init__(self, learn: Any, params: dict[str, Any]) -> None:
        self.learn, self.params, self.learned = learn, params, None

    def fit(self, X: Any, y: Any, **weights: Any) -> None:
        self.learned = self.learn(X, y, **self.params, **weights)
        if not (hasattr(self.learned, "predict") or callable(self.learned)):
            raise TypeError(f"it returned {type(self.learned).__name__}, which is no predictor")
        self.predictor: Any = getattr(self.learned, "predict", self.learned)
        self.is_by_row = not hasattr(self.learned, "predict") and self._takes_one_row(X)

    def predict(self, X: Any) -> Any:
        return [self.predictor(row) for row in X] if self.is_by_row else self.predictor(X)

    def takes(self, parameter: str) -> bool:
        return parameter in _parameters(self.learn)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.learn if self.learned is None else self.learned, name)

    def _takes_one_row(self, X: Any) -> bool:
        count = 3 if X.shape[1] == 2 else 2  # A square matrix could pass for either.
        with contextlib.suppress(Exception):
            if np.size(self.predictor(X[[0] * count])) == count:
                return False
        with contextlib.suppress(Exception):
            return np.ndim(self.predictor(X[0].copy())) == 0
        return False


class FromRiver:
    """A classifier of river's, which takes one dict at a time, and labels of False and True."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> None:
        for i, row in enumerate(self._rows(X)):
            weight = {} if sample_weight is None else {"w": float(sample_weight[i])}
            self.model.learn_one(row, bool(y[i] == 1), **weight)

    partial_fit = fit

    def predict(self, X: Any) -> Any:
        return [self.model.predict_one(row) for row in self._rows(X)]

    @property
    def predict_proba(self) -> Any:
        """Only for one that has probabilities."""
        try:
            self.model.predict_proba_one({})
        except NotImplementedError:
            raise AttributeError("predict_proba") from None
        except Exception:  # It misses the features.
            pass
        return self._probabilities

    def takes(self, parameter: str) -> bool:
        return parameter == "sample_weight" and "w" in _parameters(self.model.learn_one)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.model, name)

    def _probabilities(self, X: Any) -> Any:
        chances = map(self.model.predict_proba_one, self._rows(X))
        return [[chance.get(False, 0), chance.get(True, 0)] for chance in chances]

    def _rows(self, X: Any) -> list[dict[str, float]]:
        if not isinstance(X, np.ndarray):
            raise TypeError("a classifier of river's takes no sparse matrix")
        return [{f"x{i}": value for i, value in enumerate(row)} for row in X.tolist()]


def _run_file(path: Path) -> ModuleType:
    path = path.expanduser()
    if not path.is_file():
        raise UnusableLearner(f"{path}: there is no such file")
    is_taken = path.stem in sys.modules or path.stem in getattr(sys, "stdlib_module_names", ())
    module = ModuleType(f"_learner_{path.stem}" if is_taken else path.stem)
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.absolute().parent))
    # Compiled anew, since a cached copy can miss a repair made within the same second.
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


def is_file(home: str) -> bool:
    return home.lower().endswith(".py") or os.sep in home


def module_at(home: str | Path, target: str) -> ModuleType:
    """A file or a module by its name. `target` is what the user called it."""
    try:
        if isinstance(home, Path) or is_file(home):
            return _run_file(Path(home))
        return importlib.import_module(home)
    except UnusableLearner:
        raise
    except Exception as error:
        summary, place = described(error)
        where = "" if isinstance(error, ImportError) else f" ({place})"
        raise UnusableLearner(f"{target} cannot be loaded: {summary}{where}") from error


def _imported(target: str, source: str) -> Any:
    home, _, name = source.rpartition(":")
    module = module_at(home, target)
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        raise UnusableLearner(f"{home} has no {name!r}") from None


def _signature(function: Any) -> inspect.Signature:
    """From Python 3.14, annotations would be run, and may name what only type checkers import."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(_signature(function).parameters)
    except (TypeError, ValueError):
        return {}


def _takes_a_sample(source: Any, params: dict[str, Any]) -> bool:
    first = list(_parameters(source).values())[:2]
    unfilled = [
        each
        for each in first
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        and each.default is each.empty
        and each.name not in (*params, *_TOLD, "random_state")
    ]
    return len(unfilled) == 2 and not is_estimator(source)


def _as_array(value: Any) -> Any:
    if hasattr(value, "toarray"):
        return value.toarray()
    return value if isinstance(value, np.ndarray) else np.array(value, dtype=object)


def _checksum(array: Any) -> object:
    """Of the values, so that it takes no second copy to tell whether a learner changed them."""
    if not isinstance(array, np.ndarray):
        tidy = array.copy()
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
        parts = (tidy.data, tidy.indices, tidy.indptr)
        return tidy.shape, [_checksum(part.astype(float)) for part in parts]
    flat, checksum = array.ravel(), 0
    for start in range(0, len(flat), _CHUNK):
        chunk = flat[start : start + _CHUNK]
        # Adding 0 turns −0.0 into 0.0.
        checksum = zlib.crc32((chunk + 0.0 if array.dtype.kind == "f" else chunk).data, checksum)
    return array.shape, checksum


def described(error: BaseException) -> tuple[str, str]:
    """Its message, and where it was raised."""
    is_syntax = isinstance(error, SyntaxError)
    summary = traceback.format_exception_only(type(error), error)[-1 if is_syntax else 0]
    frame = traceback.extract_tb(error.__traceback__)[-1]
    file, line = frame.filename, frame.lineno
    if isinstance(error, SyntaxError) and error.filename:
        file, line = error.filename, error.lineno
    return summary.strip()[:1000], f"{type(error).__name__} at {Path(file).name}, line {line}"


class _ArrayPickler(pickle.Pickler):
    """The pickles of NumPy and SciPy do not open in their other releases."""

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return "scalar", value.item()
        if isinstance(value, np.ndarray):
            data = _plain(value.ravel().tolist()) if value.dtype.hasobject else value.tobytes()
            return "array", data, value.dtype.str, value.shape
        if getattr(value, "format", None) == "csr":
            return "csr", (value.data, value.indices, value.indptr), value.shape
        return None


class _ArrayUnpickler(pickle.Unpickler):
    def persistent_load(self, stored: Any) -> Any:
        kind, data, *details = stored
        if kind == "array":
            dtype, shape = details
            flat = np.frombuffer(data, dtype) if isinstance(data, bytes) else data
            return np.array(flat, dtype).reshape(shape)
        if kind == "csr":
            from scipy.sparse import csr_matrix

            return csr_matrix(data, shape=details[0])
        return data


def _plain(values: list[Any]) -> list[Any]:
    """The other interpreter may lack the class of anything else."""
    kinds = (type(None), int, float, str, Fraction, np.generic)
    return [value if isinstance(value, kinds) else repr(value) for value in values]


def send(channel: Connection, message: object) -> None:
    file = io.BytesIO()
    _ArrayPickler(file, protocol=4).dump(message)
    channel.send_bytes(file.getbuffer())


def receive(channel: Connection) -> Any:
    return _ArrayUnpickler(io.BytesIO(channel.recv_bytes())).load()


def serve(channel: Connection) -> None:
    """Call the methods of one `Guest`, and reply with how each ended."""
    guest, process = Guest(), os.getpid()
    os.set_inheritable(channel.fileno(), False)
    os.register_at_fork(after_in_child=channel.close)
    sys.path.append(os.getcwd())
    send(channel, ("returned", None))
    while True:
        try:
            method, arguments = receive(channel)
            reply = ("returned", getattr(guest, method)(*arguments))
        except UnusableLearner as error:
            reply = ("refused", str(error))
        except Exception as error:
            if os.getpid() != process:
                raise
            reply = ("raised", described(error))
        if os.getpid() != process:  # The learner forked, and only one process may answer.
            os._exit(0)
        send(channel, reply)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):  # The worker has ended.
        serve(Connection(int(sys.argv.pop())))
