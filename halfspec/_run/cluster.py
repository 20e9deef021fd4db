"""A Dask cluster as joblib's back end. Each job asks joblib where its work should go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from halfspec._run.faults import TargetError
from halfspec.spec.errors import HalfspecError

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 30


class ClusterError(HalfspecError, RuntimeError):
    """The cluster cannot be reached, or lost the work."""


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Within this block, send the work to the Dask scheduler at this address."""
    from joblib import parallel_config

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
    joblib = sys.modules.get("joblib")
    return joblib and getattr(joblib.parallel.get_active_backend()[0], "client", None)


def cores() -> int:
    """Of this machine, or of the cluster."""
    from joblib import cpu_count

    client = active_client()
    return int(cpu_count() if client is None else max(1, sum(client.nthreads().values())))
