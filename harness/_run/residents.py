"""Workers that stay loaded between the tasks of one job, in whichever process runs those tasks."""

import os
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from halfspec._run.faults import Fault, TargetError
from halfspec._run.worker import Stopped, Worker

_IDLE_SECONDS = 30
"""A client that died cannot say that its job is over."""

_lock = threading.Lock()
_idle: dict[str, list[tuple[Worker, threading.Timer]]] = {}
_ended: set[str] = set()


@dataclass(frozen=True)
class Resident:
    """How to get a worker. It pickles, so a task can take it to another machine."""

    build: Callable[[], object]
    timeout: float
    job: str = field(default_factory=lambda: uuid.uuid4().hex)
    folder: str = field(default_factory=os.getcwd)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return unwrapped(self.reply(function, *arguments))[0]

    def reply(self, function: Callable[..., Any], *arguments: object) -> tuple[Any, str]:
        """The result or the fault, and what was printed. Faults travel better as values."""
        worker = self._take()
        try:
            return worker.call(function, *arguments), worker.output()
        except (Fault, TargetError, Stopped) as error:
            return error.with_traceback(None), ""
        finally:
            self._put_back(worker)

    def _take(self) -> Worker:
        with _lock:
            if _idle.get(self.job):
                worker, timer = _idle[self.job].pop()
                timer.cancel()
                return worker
        return Worker(self._build_in_folder, self.timeout, lambda: self.job in _ended)

    def _build_in_folder(self) -> object:
        with suppress(OSError):  # Another machine may not have it.
            os.chdir(self.folder)
        return self.build()

    def _put_back(self, worker: Worker) -> None:
        timer = threading.Timer(_IDLE_SECONDS, _close_idle, [self.job])
        timer.daemon = True
        with _lock:
            _idle.setdefault(self.job, []).append((worker, timer))
            timer.start()
        if self.job in _ended:
            _close_idle(self.job)


def unwrapped(reply: tuple[Any, str]) -> tuple[Any, str]:
    if isinstance(reply[0], Fault | TargetError | Stopped):
        raise reply[0]
    return reply


def end(job: str) -> None:
    """Stop this process's workers for the job, busy or idle."""
    _ended.add(job)
    _close_idle(job)


def _close_idle(job: str) -> None:
    with _lock:
        closing = _idle.pop(job, [])
    for worker, timer in closing:
        timer.cancel()
        worker.close()
