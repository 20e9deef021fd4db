"""The implementation under test, in a worker, and started again whenever it breaks down."""

import sys
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from halfspec._core.running import RunOptions
from halfspec._gate.maxsat import MaxSat, RunningSolver
from halfspec._gate.messages import Json, Unsupported, has
from halfspec._gate.serving import LOAD_ERROR
from halfspec._learners.program import RunningProgram, check_answered
from halfspec._learners.targets import Command
from halfspec._read.source import PathLike
from halfspec._run.faults import Fault, TargetError
from halfspec._run.resident import printed
from halfspec._run.runner import Runner

Implementation: TypeAlias = PathLike | Command | MaxSat


class Candidate:
    """The `Respondent` that a user hands over."""

    def __init__(self, implementation: Implementation, options: RunOptions) -> None:
        self._is_adapter = not isinstance(implementation, Command | MaxSat)
        if not isinstance(implementation, Command | MaxSat):
            implementation = _hosted(Path(implementation))
        self.command, self.name, self.options = implementation, implementation.name, options
        self.ops: list[str] = []
        self.remarks: Counter[str] = Counter()
        """Where a MaxSAT solver strayed from the rules, and how often."""
        self._output = ""
        self._cleanup = ExitStack()

    def start(self) -> None:
        """Say hello, and learn what it offers."""
        build = partial(_Resident, self.command)
        runner = Runner(self.options, build, most_workers=1, local=True)
        self._runner = self._cleanup.enter_context(runner)
        hello = runner.call(_Resident.start)
        if self._is_adapter and LOAD_ERROR in hello:
            raise TargetError(hello[LOAD_ERROR])
        self.ops = hello["ops"]

    def ask(self, request: Json) -> Json:
        reply, self._output = self._runner.call(_Resident.ask, request)
        if isinstance(self.command, MaxSat):
            self.remarks.update(reply.pop("remarks", ()))
        if has(reply, "unsupported"):
            raise Unsupported(str(reply["unsupported"])[:200])
        try:
            check_answered(request["op"], reply)
        except Fault as fault:
            raise replace(fault, output=self._output) from None
        return reply

    def output(self) -> str:
        return self._output

    def close(self) -> None:
        self._cleanup.close()


class _Resident:
    """It outlives a program that breaks down, which is quicker to replace than a worker."""

    def __init__(self, command: Command | MaxSat) -> None:
        self._command = command
        self._is_running = False

    def start(self) -> Json:
        import psutil

        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        if isinstance(self._command, MaxSat):
            self._program: RunningSolver | RunningProgram = RunningSolver(self._command)
        else:
            self._program = RunningProgram(self._command.arguments)
        self._is_running = True
        return self._program.hello

    def ask(self, request: Json) -> tuple[Json, str]:
        """The reply, and what the program printed on the way."""
        if not self._is_running:
            self.start()
        fields = dict(request)
        try:
            return self._program.ask(fields.pop("op"), fields), printed()
        except Fault as fault:
            self._is_running = False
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
