"""How a user names a learner. Each target pickles, and opens as an `Adapter` in a worker."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from halfspec._core.naming import named
from halfspec._core.text import printable
from halfspec._learners.batch import Batch, RowBatch
from halfspec._learners.built_in import BUILT_IN, FOR_ROWS
from halfspec._learners.guest import is_estimator
from halfspec._run.faults import TargetError
from halfspec._run.shipping import pack


class Command:
    """A program that speaks the JSON-lines protocol. It is never passed to a shell."""

    def __init__(self, command: str | Sequence[str]) -> None:
        self.arguments = _arguments(command)
        self.name = _shown(shlex.join(self.arguments))


@dataclass(frozen=True)
class Unchecked:
    """A command that is looked for only when its turn comes, so that the others can go on."""

    name: str


class TrainPredict:
    """Two command templates, for a program that reads svmlight files and writes labels."""

    def __init__(self, train: str | Sequence[str], predict: str | Sequence[str]) -> None:
        self.train, self.predict = _arguments(train), _arguments(predict)
        self.name = _shown(" ".join(self.train))
        for template, places in [(self.train, ["{train}"]), (self.predict, ["{test}", "{out}"])]:
            for place in places:
                if not any(place in argument for argument in template):
                    raise TargetError(f"the command {' '.join(template)!r} has no {place}")


@dataclass(frozen=True)
class PythonTarget:
    name: str
    pickled: bytes
    """The learner, or `module:Name` or `file.py:Name` for it, and its parameters."""
    sparse: bool


@dataclass(frozen=True)
class GuestTarget(PythonTarget):
    """One that runs in another interpreter."""

    python: str


Target: TypeAlias = Command | TrainPredict | PythonTarget


def as_target(
    learner: object,
    params: Mapping[str, object] | None,
    sparse: bool,
    form: type[Batch] | None = None,
    python: str | None = None,
) -> Target:
    """`form` is that of the points, which a built-in name may depend on."""
    if isinstance(learner, Unchecked):
        learner = Command(learner.name)
    if isinstance(learner, Command | TrainPredict):
        for keyword, value in {"params": params, "sparse": sparse, "python": python}.items():
            if value:
                raise TargetError(f"{named(keyword)} is for Python learners only")
        return learner
    if not isinstance(learner, str):
        if python:
            raise TargetError(
                "another interpreter cannot be sent an object: "
                "name the learner as package.module:Name or path/to/file.py:Name"
            )
        if not (callable(learner) or is_estimator(learner)):
            raise TargetError(f"{learner!r} is not a class, a function or an estimator")
        name = getattr(learner, "__name__", type(learner).__name__)
        return PythonTarget(_shown(name), _pickled((learner, dict(params or {}))), sparse)

    built_in = BUILT_IN | FOR_ROWS if form is RowBatch else BUILT_IN
    source, told = built_in.get(learner, (learner, {}))
    if not all(source.rpartition(":")):
        raise TargetError(
            f"{learner!r} is not package.module:Name, path/to/file.py:Name, "
            f"or a built-in learner ({', '.join(BUILT_IN)})"
        )
    pickled = _pickled((source, {**told, **(params or {})}))
    if python:
        return GuestTarget(_shown(learner), pickled, sparse, _interpreter(python))
    return PythonTarget(_shown(learner), pickled, sparse)


def fill(text: str, values: Mapping[str, object]) -> str:
    """Fill in `{n}` and its like. Other braces stay as they are, and so do those in a value."""
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), text)


def _shown(name: str) -> str:
    return printable(name, keep_lines=True)


def _interpreter(path: str) -> str:
    """An environment's folder stands for its interpreter. A link must stay one, to find that."""
    path = os.path.expanduser(path)
    found = shutil.which(os.path.join(path, "bin", "python")) or shutil.which(path)
    if not found:
        raise TargetError(f"there is no Python interpreter at {path!r}")
    return os.path.abspath(found)


def _pickled(value: object) -> bytes:
    try:
        return pack(value)
    except Exception as error:
        raise TargetError(f"the learner cannot be sent to a worker process: {error}") from error


def _arguments(command: str | Sequence[str]) -> tuple[str, ...]:
    try:
        words = shlex.split(command) if isinstance(command, str) else [*map(os.fspath, command)]
    except ValueError as error:
        raise TargetError(f"the command {command!r} cannot be split: {error}") from error
    if not words:
        raise TargetError("the command is empty")
    if "{" not in words[0] and not shutil.which(words[0]):
        cause = "cannot be run" if "/" in words[0] and Path(words[0]).exists() else "was not found"
        raise TargetError(f"the program {words[0]!r} {cause}")
    return tuple(words)
