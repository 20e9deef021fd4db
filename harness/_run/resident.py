"""The worker's side: build one object, and call functions on it as they arrive."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from traceback import extract_tb, format_exception_only

from halfspec._run.faults import Fault, TargetError

_listeners: list[Callable[[object], None]] = []


@dataclass(frozen=True)
class Stage:
    """A call to the code under test begins. Each has the whole timeout."""

    name: str


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Wrap a call to the code under test. Whatever that raises becomes a `Fault`."""
    for listener in _listeners:
        listener(Stage(name))
    try:
        yield
    except (Fault, TargetError):
        raise
    except SystemExit as error:
        raise Fault("quit", name, f"it called exit({error.code!r})") from error
    except BaseException as error:
        raise Fault("crash", name, summary(error), place(error)) from error


def summary(error: BaseException) -> str:
    return format_exception_only(error)[-1 if isinstance(error, SyntaxError) else 0].strip()[:1000]


def place(error: BaseException) -> str:
    frame = extract_tb(error.__traceback__)[-1]
    file, line = frame.filename, frame.lineno
    if isinstance(error, SyntaxError) and error.filename:
        file, line = error.filename, error.lineno
    return f"{type(error).__name__} at {Path(file).name}, line {line}"


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    channel = Connection(descriptor)
    _listeners.append(channel.send)
    sys.path[:] = channel.recv()
    sys.argv[1:] = []
    resident = None
    while True:
        function, arguments = pickle.loads(channel.recv_bytes())
        try:
            if resident is None:
                resident, reply = function(*arguments), None
            else:
                reply = function(resident, *arguments)
        except (Fault, TargetError) as error:
            reply = error
        channel.send(reply)
