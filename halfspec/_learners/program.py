"""A program that takes one JSON request a line, and gives one JSON reply a line."""

import json
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from reprlib import repr as brief

from halfspec._learners.adapter import Adapter, OnlineAdapter, Setting
from halfspec._learners.batch import Batch
from halfspec._learners.messages import Json, Wrong, has, read
from halfspec._learners.options import Conventions
from halfspec._learners.targets import Command
from halfspec._read.source import MOST_BYTES, quoted
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import stage
from halfspec.oracles._arrays import Array

VERSION = 1


class Program:
    """The running program, which has said hello."""

    def __init__(self, arguments: Sequence[str]) -> None:
        try:
            self._process = subprocess.Popen(
                arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            raise TargetError(f"{arguments[0]} cannot be run: {error.strerror}") from error
        self.hello = self.ask("hello", {"protocol": VERSION})
        check_answered("hello", self.hello)
        try:
            self.ops = read(self.hello, "ops", list[str])
        except Wrong:
            raise violation("hello", 'its reply has no list of "ops"') from None

    def ask(self, op: str, fields: dict[str, object], **encoded: str) -> Json:
        """`encoded` holds further fields, whose values are JSON already."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        start = json.dumps({"op": op, **fields}, separators=(",", ":")).removesuffix("}")
        request = start + "".join(f',"{name}":{text}' for name, text in encoded.items()) + "}\n"
        with stage(op):
            with suppress(BrokenPipeError):
                self._process.stdin.write(request.encode())
                self._process.stdin.flush()
            while (line := self._process.stdout.readline(MOST_BYTES)).isspace():
                pass
            if not line:
                raise ended(op, self._process.wait())
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        text = line[:200].decode(errors="surrogateescape").strip()
        raise violation(op, f"it printed {quoted(text)}, which is not a JSON object")


def check_answered(op: str, reply: Json) -> None:
    for field, kind in (("unsupported", "unsupported"), ("error", "crash")):
        if has(reply, field):
            raise Fault(kind, op, f'it replied "{field}": {json.dumps(reply[field])[:1000]}')


def violation(op: str, message: str) -> Fault:
    """Its replies may now be out of step with the requests, so it has to start again."""
    return Fault("protocol", op, message, is_fatal=True)


class ProgramAdapter(Adapter):
    """A learner behind the protocol's `sample_size`, `fit` and `predict`."""

    takes_seed = True
    needed: tuple[str, ...] = ("fit", "predict")

    def __init__(self, target: Command, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._program = Program(target.arguments)
        for op in self.needed:
            if op not in self._program.ops:
                raise TargetError(f'{target.name} does not list "{op}" among its operations')

    def sample_size(self, setting: Setting) -> object:
        accuracy = {"epsilon": str(setting.epsilon), "delta": str(setting.delta)}
        return self._stated("sample_size", {**_domain(setting), **accuracy}, "samples")

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        fields = {**_domain(setting), "seed": seed, "y": y.tolist()}
        check_answered("fit", self._program.ask("fit", fields, **x.protocol_field()))

    def _predict(self, x: Batch) -> object:
        return _field("predict", self._program.ask("predict", {}, **x.protocol_field()), "y")

    def _stated(self, op: str, fields: dict[str, object], name: str) -> object:
        """A number that the program need not give."""
        if op not in self._program.ops:
            return None
        reply = self._program.ask(op, fields)
        return None if "unsupported" in reply else _field(op, reply, name)


class OnlineProgram(ProgramAdapter, OnlineAdapter):
    needed = ("online", "guess", "update")

    def start(self, setting: Setting, seed: int) -> None:
        check_answered("online", self._program.ask("online", {**setting.task, "seed": seed}))

    def _update(self, x: Batch, y: Array) -> None:
        reply = self._program.ask("update", {"y": y.tolist()}, **x.protocol_field())
        check_answered("update", reply)

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        self.start(setting, seed)
        self._update(x, y)

    def _predict(self, x: Batch) -> object:
        return _field("guess", self._program.ask("guess", {}, **x.protocol_field()), "y")

    def mistake_bound(self, setting: Setting) -> object:
        return self._stated("mistake_bound", setting.task, "mistakes")


def _domain(setting: Setting) -> dict[str, object]:
    named = {} if setting.hypotheses == "halfspace" else {"class": setting.hypotheses}
    sizes = setting.task if setting.size or setting.margin else {}
    return {**named, **sizes, "n": setting.n, "k": setting.k}


def _field(op: str, reply: Json, name: str) -> object:
    check_answered(op, reply)
    if not has(reply, name):
        raise violation(op, f'its reply {brief(reply)} has no "{name}"')
    return reply[name]
