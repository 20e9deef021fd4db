"""Engines in a process of their own, so that they can be stopped at any moment.

A solver that is interrupted in place can mistake "stopped" for "unsatisfiable", and so report a
false bound. A process that is killed reports nothing.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum, auto
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

from halfspec.oracles._engine import Engine, Event, Reporter
from halfspec.oracles._errors import LostWorkError, OracleError


class _Stage(Enum):
    COMPILING = auto()
    SEARCHING = auto()
    FINISHED = auto()


_Message = Event | OracleError | _Stage
_SECONDS_COMPILING = ContextVar("seconds_compiling", default=0.0)
_tell_parent: Callable[[_Message], None] | None = None
"""It is set in a worker."""


def search_clock() -> float:
    """The seconds that time limits go by. It stands still while a worker compiles."""
    return time.monotonic() - _SECONDS_COMPILING.get()


@contextmanager
def compiling() -> Iterator[None]:
    """Stop the parent's clock. Otherwise a short time limit would never let the cache fill."""
    if _tell_parent:
        _tell_parent(_Stage.COMPILING)
    try:
        yield
    finally:
        if _tell_parent:
            _tell_parent(_Stage.SEARCHING)


def run_in_worker(
    engines: Sequence[Engine], problem: object, report: Reporter, deadline: float
) -> bool:
    """Pass on the engines' reports. Return whether they finished before the clock's deadline."""
    messages: SimpleQueue[_Message] = SimpleQueue()
    worker = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is for the caller to handle.
    )
    client = dask_client()
    job = engines, problem, client.scheduler.address if client else None
    courier = Thread(target=_exchange, args=(worker.stdin, worker.stdout, job, messages))
    try:
        courier.start()
        return _pass_on(messages, report, deadline)
    finally:
        worker.kill()
        courier.join()
        with suppress(BrokenPipeError), worker:
            pass


def _pass_on(messages: SimpleQueue[_Message], report: Reporter, deadline: float) -> bool:
    stopped_at = None
    while stopped_at is not None or search_clock() < deadline:
        remaining = 1 if stopped_at is not None else deadline - search_clock()
        try:
            message = messages.get(timeout=max(0, min(remaining, 1)))
        except Empty:
            continue
        if isinstance(message, OracleError):
            raise message
        if not isinstance(message, _Stage):
            report(message)
        elif message is _Stage.FINISHED:
            return True
        elif message is _Stage.COMPILING:
            stopped_at = search_clock()
        elif stopped_at is not None:
            _SECONDS_COMPILING.set(time.monotonic() - stopped_at)
            stopped_at = None
    return False


def dask_client() -> Any:
    """That of joblib's back end, or None if the work stays on this machine."""
    joblib = sys.modules.get("joblib")
    return joblib and getattr(joblib.parallel.get_active_backend()[0], "client", None)


def _exchange(
    to_worker: IO[bytes], from_worker: IO[bytes], job: object, messages: SimpleQueue[_Message]
) -> None:
    try:
        pickle.dump(job, to_worker)
        to_worker.flush()
        while True:
            messages.put(pickle.load(from_worker))
    except (EOFError, OSError, pickle.UnpicklingError):
        messages.put(OracleError("the engine's process died, perhaps for lack of memory"))


def serve() -> None:
    """The worker's side."""
    global _tell_parent
    to_parent, sending = os.fdopen(os.dup(1), "wb"), Lock()
    os.dup2(2, 1)  # Whatever a solver prints must stay out of the messages.

    def send(message: _Message) -> None:
        with sending:
            pickle.dump(message, to_parent)
            to_parent.flush()

    def die_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    _tell_parent = send
    engines, problem, scheduler = pickle.load(sys.stdin.buffer)
    Thread(target=die_with_parent, daemon=True).start()
    try:
        if scheduler:
            from joblib import parallel_config

            parallel_config(backend="dask", scheduler_host=scheduler)
        for engine in engines:
            engine(problem, send)
    except LostWorkError as error:
        send(error)
    except Exception as error:
        send(OracleError(f"the engine failed with {type(error).__name__}: {error}"))
    else:
        send(_Stage.FINISHED)
