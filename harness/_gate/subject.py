"""The implementation under test, in a worker, and started again whenever it breaks down."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import psutil

from halfspec._adapters.program import Program, check_answered
from halfspec._adapters.targets import Command
from halfspec._formats.source import PathLike
from halfspec._gate.maxsat import MaxSat, Solver
from halfspec._gate.operation import Json, Unsupported
from halfspec._gate.serving import LOAD_ERROR
from halfspec._run.faults import Fault, TargetError
from halfspec._run.shipping import pack
from halfspec._run.worker import Worker

Implementation: TypeAlias = PathLike | Command | MaxSat


@dataclass(frozen=True)
class Options:
    timeout: float
    seed: int
    effort: float
    jobs: int | None

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise ValueError(f"the timeout must be above 0 seconds, not {self.timeout}")
        if not 0 < self.effort <= 100:
            raise ValueError(f"the effort must be above 0 and at most 100, not {self.effort}")
        if self.seed < 0 or (self.jobs is not None and self.jobs < 1):
            raise ValueError("the seed must be at least 0, and jobs at least 1")


class Subject:
    def __init__(self, implementation: Implementation, options: Options) -> None:
        self._is_adapter = not isinstance(implementation, Command | MaxSat)
        if not isinstance(implementation, Command | MaxSat):
            implementation = _hosted(Path(implementation))
        self.command, self.name, self.options = implementation, implementation.name, options
        self.ops: list[str] = []
        start: Callable[[], Program | Solver] = (
            partial(Solver, implementation)
            if isinstance(implementation, MaxSat)
            else partial(Program, implementation.arguments)
        )
        self._worker = Worker(pack(partial(_Resident, start)), options.timeout, lambda: False)
        self._is_running = False

    def start(self) -> None:
        """Say hello, and learn what it offers."""
        hello = self._worker.call(_Resident.start, loads=True)
        if self._is_adapter and LOAD_ERROR in hello:
            raise TargetError(hello[LOAD_ERROR])
        self.ops = hello["ops"]
        self._is_running = True

    def ask(self, request: Json) -> Json:
        """Its reply, unless that is `Unsupported` or there is a `Fault`."""
        if not self._is_running:
            self._worker.call(_Resident.start, loads=True)
        self._is_running = False
        reply: Json = self._worker.call(_Resident.ask, request)
        self._is_running = True
        if reply.get("unsupported") is not None:
            raise Unsupported(str(reply["unsupported"])[:200])
        try:
            check_answered(request["op"], reply)
        except Fault as fault:
            raise replace(fault, output=self.output()) from None
        return reply

    def output(self) -> str:
        """The end of its standard error, during the last request."""
        return self._worker.output() if self._is_running else ""

    def close(self) -> None:
        self._worker.close()
        self._is_running = False


class _Resident:
    """It outlives a program that breaks down, which is quicker to replace than a worker."""

    def __init__(self, start: Callable[[], Program | Solver]) -> None:
        self._start = start

    def start(self) -> Json:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._program = self._start()
        return self._program.hello

    def ask(self, request: Json) -> Json:
        fields = dict(request)
        try:
            return self._program.ask(fields.pop("op"), fields)
        except Fault as fault:
            raise replace(fault, is_fatal=False) from None


def _hosted(path: Path) -> Command:
    """An adapter file runs as a program, so the gate and the audit have one way to call it."""
    if not path.is_file():
        raise TargetError(f"{path}: there is no such file")
    code = (
        f"import sys; sys.path[:] = {[str(folder) for folder in sys.path]!r}; "
        "from halfspec._gate.serving import host; host(sys.argv.pop())"
    )
    command = Command([sys.executable, "-c", code, str(path.absolute())])
    command.name = str(path)
    return command
