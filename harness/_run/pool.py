"""Several workers, here or on joblib's cluster, behind results that come in order."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import LifoQueue
from typing import Any, Self, TypeVar

from halfspec._run.cluster import RemoteWorker, active_client
from halfspec._run.residents import Resident
from halfspec._run.worker import Worker

Job = TypeVar("Job")
Result = TypeVar("Result")
_QUEUED = 6


class Pool:
    """Workers start when they are first needed. Past the deadline, their calls raise `Stopped`."""

    def __init__(
        self, build: Callable[[], object], size: int, timeout: float, deadline: float
    ) -> None:
        self._deadline = deadline
        client, resident = active_client(), Resident(build, timeout)
        self._workers: list[Any] = [
            Worker(build, timeout, self.is_late)
            if client is None
            else RemoteWorker(client, resident, self.is_late)
            for _ in range(size)
        ]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)
        self.width = size
        """How many workers to use at once."""

    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def map(
        self, task: Callable[[Worker, Job], Result], jobs: Iterable[Job]
    ) -> Generator[Result, None, None]:
        """Work a little ahead of the caller, who may stop early.

        What was done ahead is then thrown away, so what the caller sees is the same at any width.
        """

        def run(job: Job) -> Result:
            worker = self._idle.get()
            try:
                return task(worker, job)
            finally:
                self._idle.put(worker)

        waiting = iter(jobs)
        begun: deque[Future[Result]] = deque()
        # A queue keeps the other workers busy while a slow job holds up the results.
        ahead = _QUEUED * self.width if 1 < self.width == len(self._workers) else self.width
        try:
            while True:
                for job in islice(waiting, ahead - len(begun)):
                    begun.append(self._threads.submit(run, job))
                if not begun:
                    return
                yield begun.popleft().result()
        finally:
            for future in begun:
                future.cancel()

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """One call, on any worker."""
        return next(self.map(lambda worker, _: worker.call(function, *arguments), [None]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline = -1
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
