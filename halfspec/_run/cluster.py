"""A Dask cluster as joblib's back end, and workers on it.

Those stay loaded, beside a Dask worker, between the calls of one job.
"""

import logging
import os
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from halfspec._run.faults import Fault, TargetError
from halfspec._run.shipping import pack
from halfspec._run.worker import Stopped, Worker
from halfspec.oracles._errors import LostWorkError
from halfspec.oracles._worker import dask_client
from halfspec.spec.errors import HalfspecError

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 30
_IDLE_SECONDS = 30
"""A client that died cannot say that its job is over."""

# These are the Dask worker's.
_lock = threading.Lock()
_idle: dict[str, list[tuple[Worker, threading.Timer]]] = {}
_ended: set[str] = set()


class ClusterError(HalfspecError, RuntimeError):
    """The cluster cannot be reached, or lost the work."""


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Within this block, send the work to the Dask scheduler at this address."""
    from joblib import parallel_config

    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise ValueError("a scheduler needs Dask: install halfspec[cluster]") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {address}") from error
    with _closed_quietly(client):
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise ValueError(f"the scheduler at {address} has no workers") from error
        _check_workers(client)
        try:
            with parallel_config(backend="dask"):
                yield
        except LostWorkError as error:
            raise ClusterError(str(error)) from error
        except (KilledWorker, CancelledError, CommClosedError) as error:
            raise ClusterError(f"the cluster lost the work: {error}") from error


@contextmanager
def _closed_quietly(client: Any) -> Iterator[None]:
    """Dask logs a traceback if it is closed while it tries to reach a scheduler that is gone."""
    from distributed.utils import silence_logging_cmgr

    try:
        yield
    finally:
        with silence_logging_cmgr(logging.CRITICAL):
            client.close()


def _check_workers(client: Any) -> None:
    from importlib.metadata import version

    for worker, found in client.run(version, "halfspec", on_error="return").items():
        if found != version("halfspec"):
            raise TargetError(f"the worker {worker} needs halfspec {version('halfspec')}")


def cores() -> int:
    """Of this machine, or of the cluster."""
    from joblib import cpu_count

    client = dask_client()
    return int(cpu_count() if client is None else max(1, sum(client.nthreads().values())))


@dataclass(frozen=True)
class Posting:
    """How to get a worker on any machine. Those of one `job` can stand in for each other."""

    build: bytes
    timeout: float
    job: str = field(default_factory=lambda: uuid.uuid4().hex)
    folder: str = field(default_factory=os.getcwd)

    def answer(self, request: bytes) -> tuple[bytes | Exception, str]:
        """The result or the fault, and what was printed. Faults travel better as values."""
        worker = self._take()
        try:
            return worker.answer(request), worker.output()
        except (Fault, TargetError, Stopped) as error:
            return error.with_traceback(None), ""
        finally:
            self._put_back(worker)

    def end(self, client: Any) -> None:
        """Stop the job's workers everywhere, busy or idle."""
        with suppress(OSError):
            client.run(_end, self.job, on_error="ignore")

    def _take(self) -> Worker:
        with _lock:
            if _idle.get(self.job):
                worker, timer = _idle[self.job].pop()
                timer.cancel()
                return worker
        return Worker(self.build, self.timeout, lambda: self.job in _ended, self.folder)

    def _put_back(self, worker: Worker) -> None:
        timer = threading.Timer(_IDLE_SECONDS, _close_idle, [self.job])
        timer.daemon = True
        with _lock:
            _idle.setdefault(self.job, []).append((worker, timer))
            timer.start()
        if self.job in _ended:
            _close_idle(self.job)


class RemoteWorker:
    """A `Worker` on whichever machine is free. If that one dies, Dask runs the call again."""

    def __init__(self, client: Any, posting: Posting, must_stop: Callable[[], bool]) -> None:
        self._client, self._posting, self._must_stop = client, posting, must_stop
        self._output = ""

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        task = partial(self._posting.answer, pack((function, arguments)))
        future = self._client.submit(task, pure=False)
        while not self._must_stop():
            with suppress(TimeoutError):
                reply, self._output = future.result(timeout=0.2)
                if isinstance(reply, Exception):
                    raise reply
                return pickle.loads(reply)
        raise Stopped

    def output(self) -> str:
        return self._output

    def close(self) -> None:
        """Its process is shared, and ends with its `Posting`."""


def _end(job: str) -> None:
    _ended.add(job)
    _close_idle(job)


def _close_idle(job: str) -> None:
    with _lock:
        closing = _idle.pop(job, [])
    for worker, timer in closing:
        timer.cancel()
        worker.close()
