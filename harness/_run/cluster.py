"""A Dask cluster as joblib's back end. Each job asks joblib where its work should go."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from joblib import cpu_count, parallel_config
from joblib.parallel import get_active_backend

from halfspec._run import residents
from halfspec._run.faults import TargetError
from halfspec._run.worker import Stopped

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 30
_alone = threading.RLock()


class ClusterError(RuntimeError):
    """The cluster cannot be reached, or lost the work."""


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Within this block, send the work to the Dask scheduler at this address."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ValueError("a scheduler needs Dask: install halfspec[cluster]") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise ValueError(f"the scheduler at {address} has no workers") from error
        _check_workers(client)
        try:
            with parallel_config(backend="dask"):
                yield
        except (KilledWorker, *_lost()) as error:
            raise ClusterError(f"the cluster lost the work: {error}") from error


def _lost() -> tuple[type[BaseException], ...]:
    from concurrent.futures import CancelledError

    from distributed.comm import CommClosedError

    return CancelledError, CommClosedError


def _check_workers(client: Any) -> None:
    from importlib.metadata import version

    for worker, found in client.run(version, "halfspec", on_error="return").items():
        if found != version("halfspec"):
            raise TargetError(f"the worker {worker} needs halfspec {version('halfspec')}")


def active_client() -> Any:
    """The Dask client behind joblib, or None if the work stays on this machine."""
    return getattr(get_active_backend()[0], "client", None)


def cores() -> int:
    """Of this machine, or of the cluster."""
    client = active_client()
    return int(cpu_count() if client is None else max(1, sum(client.nthreads().values())))


def alone(function: Callable[..., Any], *arguments: object) -> Any:
    """Z3 and Hypothesis keep global state, and a Dask worker may run tasks in several threads."""
    with _alone:
        return function(*arguments)


def end_everywhere(client: Any, job: str) -> None:
    residents.end(job)
    if client is not None:
        with suppress(OSError):
            client.run(residents.end, job, on_error="ignore")


class RemoteWorker:
    """A `Worker` on whichever machine is free. If that one dies, Dask runs the call again."""

    def __init__(
        self, client: Any, resident: residents.Resident, must_stop: Callable[[], bool]
    ) -> None:
        self._client, self._resident, self._must_stop = client, resident, must_stop
        self._output = ""

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        # In a closure, since Dask would otherwise walk through every point of the arguments.
        resident = self._resident
        future = self._client.submit(lambda: resident.reply(function, *arguments), pure=False)
        while not self._must_stop():
            with suppress(TimeoutError):
                result, self._output = residents.unwrapped(future.result(timeout=0.2))
                return result
        raise Stopped

    def output(self) -> str:
        return self._output

    def close(self) -> None:
        end_everywhere(self._client, self._resident.job)
