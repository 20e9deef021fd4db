"""The one scheduler. It runs work in local workers, on the cluster, or in this process."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from typing import Any, Self, TypeVar

from halfspec._core.running import RunOptions
from halfspec._run import cluster
from halfspec._run.cluster import Posting, RemoteWorker
from halfspec._run.faults import Fault, InternalError, PlatformError, TargetError
from halfspec._run.resident import OUTSIDE, Build, build_resident, place, summary
from halfspec._run.shipping import pack
from halfspec._run.worker import Stopped, Worker, can_start_workers
from halfspec.oracles._worker import dask_client

Job = TypeVar("Job")
Result = TypeVar("Result")
_QUEUED = 6
_NEEDS_POSIX = "this cannot run on Windows, where it could not stop other people's code: use WSL"


class Runner:
    """Use it in a `with` block. Workers start when first needed, and never outlive this process.

    With a `build`, each worker keeps what that makes, and work is called as `work(resident, job)`.
    Without one it is `work(job)`. Past the time limit, every call raises `Stopped`.

    The resident's work must call the code under test within a `stage`. An exception anywhere else
    is an `InternalError`, and is never held against that code.

    Work that is `trusted` needs no process of its own, so with one job, or where workers cannot be
    started, it runs in this one. No timeout can stop it there. Work that is `local` never goes to
    the cluster, so with one worker each call finds the resident as the last one left it.
    """

    def __init__(
        self,
        options: RunOptions,
        build: Build = None,
        *,
        most_workers: float = math.inf,
        trusted: bool = False,
        local: bool = False,
    ) -> None:
        self._build, self._timeout, self._deadline = build, options.timeout, options.deadline()
        self._tests_resident = build is not None and not trusted
        self._client = None if local else dask_client()
        if self._client is None and not can_start_workers():
            if not trusted:
                raise PlatformError(_NEEDS_POSIX)
            most_workers = 1
        is_alone = most_workers <= 1
        self.size = 1 if is_alone else int(min(options.jobs or cluster.cores(), most_workers))
        self._is_in_process = trusted and self._client is None and self.size == 1
        self.width = self.size
        """How many workers `map` uses at once. Lower it to save memory."""
        self._threads = ThreadPoolExecutor(self.size)
        self._lock = threading.Lock()
        self._idle: list[tuple[Build, _AnyWorker]] = []
        self._worker_count = 0
        self._postings: dict[Build, Posting] = {}

    def map(
        self, work: Callable[..., Result], jobs: Iterable[Job]
    ) -> Generator[tuple[Job, Result | Fault], None, None]:
        """Each job with its result, in order. It works a little ahead of a caller who may stop.

        What was done ahead is then thrown away, so what the caller sees is the same at any width.
        """
        return self._in_order(partial(self._attempt, self._build, work), jobs)

    def as_completed(
        self,
        work: Callable[..., Result],
        jobs: Iterable[Job],
        build_for: Callable[[Job], Build] | None = None,
    ) -> Generator[tuple[Job, Result | Fault], None, None]:
        """As `map`, but as they finish. Jobs with one `build_for` should come together."""
        calls = [
            partial(self._attempt, build_for(job) if build_for else self._build, work, job)
            for job in jobs
        ]
        if self._is_in_process:
            yield from (call() for call in calls)
            return
        begun = [self._threads.submit(call) for call in calls]
        try:
            yield from (future.result() for future in futures.as_completed(begun))
        finally:
            for future in begun:
                future.cancel()

    def call(
        self, function: Callable[..., Result], *arguments: object, build: Build = None
    ) -> Result:
        """One call, on any worker, or on one with another `build`. A `Fault` is raised."""
        result: Result = self._with_worker(
            build or self._build, lambda worker: worker.call(function, *arguments)
        )
        return result

    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline = -math.inf
        self._threads.shutdown(cancel_futures=True)
        for _build, worker in self._idle:
            worker.close()
        for posting in self._postings.values():
            posting.end(self._client)

    def _in_order(
        self, run: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Generator[Result, None, None]:
        waiting = iter(jobs)
        if self._is_in_process:
            yield from map(run, waiting)
            return
        begun: deque[Future[Result]] = deque()
        # A queue keeps the other workers busy while a slow job holds up the results.
        ahead = _QUEUED * self.width if 1 < self.width == self.size else self.width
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

    def _attempt(self, build: Build, work: Callable[..., Any], job: Job) -> tuple[Job, Any]:
        try:
            return job, self._on_worker(build, lambda worker: worker.call(work, job))
        except Fault as fault:
            return job, fault

    def _with_worker(self, build: Build, use: Callable[["_AnyWorker"], Any]) -> Any:
        """Through the threads, since they are what keeps the number of workers down."""
        if self._is_in_process:
            return self._on_worker(build, use)
        return self._threads.submit(self._on_worker, build, use).result()

    def _on_worker(self, build: Build, use: Callable[["_AnyWorker"], Any]) -> Any:
        if self.is_late():
            raise Stopped
        with self._lock:
            worker = self._take(build)
        try:
            return use(worker)
        except Fault as fault:
            if fault.stage == OUTSIDE and self._tests_resident:
                cause = f"{fault.message} ({fault.where})"
                raise InternalError(f"there is no verdict, since halfspec broke: {cause}") from None
            raise
        finally:
            with self._lock:
                self._idle.append((build, worker))

    def _take(self, build: Build) -> "_AnyWorker":
        """The last idle worker with this resident, or a new one, perhaps in another's place."""
        for i in reversed(range(len(self._idle))):
            if self._idle[i][0] is build:
                return self._idle.pop(i)[1]
        worker = self._new_worker(build)
        if self._worker_count == self.size:
            self._idle.pop(0)[1].close()
        else:
            self._worker_count += 1
        return worker

    def _new_worker(self, build: Build) -> "_AnyWorker":
        if self._is_in_process:
            return _ThisProcess(build)
        if self._client is None:
            return Worker(pack(build), self._timeout, self.is_late)
        if build not in self._postings:
            self._postings[build] = Posting(pack(build), self._timeout)
        return RemoteWorker(self._client, self._postings[build], self.is_late)


class _ThisProcess:
    def __init__(self, build: Build) -> None:
        self._resident = cache(partial(build_resident, build))

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*self._resident(), *arguments)
        except (Fault, TargetError):
            raise
        except (Exception, SystemExit) as error:
            raise Fault("crash", OUTSIDE, summary(error), place(error)) from error

    def close(self) -> None:
        pass


_AnyWorker = Worker | RemoteWorker | _ThisProcess
