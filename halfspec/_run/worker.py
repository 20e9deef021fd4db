"""The caller's side of a worker process."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import Stage, printed
from halfspec._run.shipping import pack

START_SECONDS = 15
"""What loading may take beyond the timeout of a call."""

_MOST_LOG_BYTES = 2**24
# Threads would fight the other workers for cores, and can change the order of a sum.
_DEFAULTS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"), "1")


class Stopped(Exception):
    """The time limit came, or nobody wants the result any more."""


def can_start_workers() -> bool:
    """The keeper needs POSIX's sessions and descriptors, which Windows lacks."""
    try:
        import fcntl  # noqa: F401
    except ImportError:
        return False
    return True


class Worker:
    """A process that is replaced as needed. `build` is a packed `Build`, for its resident."""

    def __init__(
        self, build: bytes, timeout: float, must_stop: Callable[[], bool], folder: str = "."
    ) -> None:
        self._folder = folder if os.path.isdir(folder) else "."  # Another machine may not have it.
        self._build, self._timeout, self._must_stop = build, timeout, must_stop
        self._keeper: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """`function(the resident, *arguments)`."""
        return pickle.loads(self.answer(pack((function, arguments))))

    def answer(self, request: bytes) -> bytes:
        """`call`, for one who only passes the request and the result along."""
        if self._keeper is None:
            self._start()
        self._log.truncate(0)
        return self._exchange(request)

    def output(self) -> str:
        return printed(self._log.fileno())

    def close(self) -> None:
        if self._keeper is not None:
            with self._channel, self._log, self._keeper:
                self._keeper = None

    def _start(self) -> None:
        import fcntl

        self._channel, theirs = Pipe()
        self._log = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        # The mode alone does not set this, and a truncated log would then start with a hole.
        fcntl.fcntl(self._log, fcntl.F_SETFL, os.O_APPEND)
        descriptor = theirs.fileno()
        home = str(Path(sys.modules["halfspec"].__path__[0]).parent)
        code = (
            f"import sys; sys.path.insert(0, {home!r}); "
            f"from halfspec._run.resident import serve; serve({descriptor})"
        )
        keeper = [sys.executable, "-P", str(Path(__file__).with_name("keeper.py")), str(descriptor)]
        with theirs:
            self._keeper = subprocess.Popen(
                [*keeper, sys.executable, "-Pu", "-c", code],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=[descriptor],
                cwd=self._folder,
                env={**_DEFAULTS, **os.environ},
                start_new_session=True,  # Ctrl-C is for the caller to handle.
            )
        try:
            self._channel.send(sys.path)
            self._exchange(self._build)
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: bytes) -> bytes:
        stage = "load"
        try:
            with suppress(ConnectionError):
                self._channel.send_bytes(request)
            while isinstance(reply := self._receive(stage), Stage):
                stage = reply.name
            if isinstance(reply, Fault | TargetError):
                raise reply
        except Fault as fault:
            fault.output = self.output()
            if fault.is_fatal:
                self.close()
            raise
        except Stopped:
            self.close()
            raise
        assert isinstance(reply, bytes)
        return reply

    def _receive(self, stage: str) -> object:
        timeout = self._timeout + (START_SECONDS if stage in ("load", "hello") else 0)
        deadline = time.monotonic() + timeout
        try:
            while not self._must_stop():
                if self._channel.poll(0.05):
                    return self._channel.recv()
                if time.monotonic() > deadline:
                    message = f"it gave no answer in {timeout:g} s"
                    raise Fault("hang", stage, message, is_fatal=True)
                if os.fstat(self._log.fileno()).st_size > _MOST_LOG_BYTES:
                    self._log.truncate(0)
        except (EOFError, ConnectionError):
            raise ended(stage, self._exit_status()) from None
        raise Stopped

    def _exit_status(self) -> int:
        assert self._keeper is not None
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(1)
        return int(self._keeper.communicate()[0] or self._keeper.returncode)
