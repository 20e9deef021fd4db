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
from typing import TypeAlias

from halfspec._run.faults import Fault, TargetError
from halfspec._run.shipping import pack

Build: TypeAlias = Callable[[], object] | None
"""It makes the resident: an object that stays in the worker, such as a loaded learner."""

OUTSIDE = "work"
"""The stage of a fault that came from no call to the code under test."""
_SHOWN_BYTES = 2000
_listeners: list[Callable[[object], None]] = []


@dataclass(frozen=True)
class Stage:
    """A call to the code under test begins. Each has the whole timeout."""

    name: str


_latest = [Stage("load")]


def current_stage() -> str:
    return _latest[0].name


@contextmanager
def ending_forks() -> Iterator[None]:
    """A process that is forked inside this block ends with it, so that it cannot answer too."""
    process, status = os.getpid(), 0
    try:
        yield
    except SystemExit as error:
        status = error.code if isinstance(error.code, int) else int(error.code is not None)
        raise
    except BaseException:
        status = 1
        raise
    finally:
        if os.getpid() != process:
            os._exit(status)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Wrap a call to the code under test. Whatever that raises becomes a `Fault`."""
    _latest[0] = Stage(name)
    for listener in _listeners:
        listener(_latest[0])
    try:
        with ending_forks():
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


def printed(descriptor: int = 2) -> str:
    """The end of a worker's log, which holds what it printed during its latest call."""
    size = os.fstat(descriptor).st_size
    if not size:  # Outside a worker, this may be a pipe or a terminal.
        return ""
    tail = os.pread(descriptor, _SHOWN_BYTES, max(0, size - _SHOWN_BYTES))
    return tail.decode(errors="replace").strip()


def build_resident(build: Build) -> tuple[object, ...]:
    """What goes before the arguments of each call."""
    return () if build is None else (build(),)


def serve(descriptor: int) -> None:
    """The first request is a `Build`. Each later one is a function and its arguments."""
    os.set_inheritable(descriptor, False)
    channel = Connection(descriptor)
    _listeners.append(channel.send)
    sys.path[:] = channel.recv()
    sys.argv[1:] = []
    resident = None
    while True:
        request = channel.recv_bytes()
        try:
            with ending_forks():
                if resident is None:
                    resident, result = build_resident(pickle.loads(request)), None
                else:
                    function, arguments = pickle.loads(request)
                    result = function(*resident, *arguments)
            channel.send(pack(result))
        except (Fault, TargetError) as error:
            channel.send(error)
        except Exception as error:
            channel.send(Fault("crash", OUTSIDE, summary(error), place(error), is_fatal=True))
