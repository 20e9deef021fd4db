"""`Runner`, for callers that hold a worker themselves."""

from collections.abc import Callable, Generator, Iterable
from typing import Any

from halfspec._core.options import RunOptions
from halfspec._run.runner import Runner


class Pool(Runner):
    def __init__(
        self, build: Callable[[], object], size: int, timeout: float, deadline: float
    ) -> None:
        super().__init__(RunOptions(jobs=size, timeout=timeout), build)
        self._deadline = deadline

    def map(self, task: Callable[..., Any], jobs: Iterable[Any]) -> Generator[Any, None, None]:
        return self._in_order(
            lambda job: self._on_worker(self._build, lambda worker: task(worker, job)), jobs
        )
