"""A script that runs a worker, and then ends every process that descends from it.

It does so when the worker ends, or when its own standard input closes. That happens however its
parent dies, and needs no help from the worker, which may be stuck in C code. It prints the
worker's exit status.
"""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread

_PR_SET_CHILD_SUBREAPER = 36


def keep(channel: int, command: list[str]) -> None:
    if sys.platform == "linux":
        # A process that detaches itself then becomes our child, and so stays in sight.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    endings: SimpleQueue[int] = SimpleQueue()
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: endings.put(-received))

    with TemporaryDirectory(prefix="halfspec-", ignore_cleanup_errors=True) as scratch:
        worker = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=[channel],
            env={**os.environ, "TMPDIR": scratch},
            start_new_session=True,
        )
        os.close(channel)

        def await_worker() -> None:
            with suppress(ChildProcessError):
                while (child := os.wait())[0] != worker.pid:
                    pass
                endings.put(os.waitstatus_to_exitcode(child[1]))

        def await_parent() -> None:
            os.read(0, 1)
            endings.put(-signal.SIGKILL)

        for wait in (await_worker, await_parent):
            Thread(target=wait, daemon=True).start()
        status = endings.get()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
        _end_descendants()
    with suppress(BrokenPipeError):
        os.write(1, str(status).encode())


def _end_descendants() -> None:
    import psutil

    while descendants := psutil.Process().children(recursive=True):
        for process in descendants:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(descendants, timeout=0.1)


if __name__ == "__main__":
    keep(int(sys.argv[1]), sys.argv[2:])
