"""Learners that are programs: one that speaks the protocol, or commands that train and predict."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from reprlib import repr as brief
from typing import Any, TypeAlias

from halfspec._learners.adapter import SIGNS, Adapter, OnlineAdapter, Setting
from halfspec._learners.batch import Batch
from halfspec._learners.options import Conventions
from halfspec._learners.targets import Command, TrainPredict, fill
from halfspec._read.source import MOST_BYTES, quoted
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import stage
from halfspec.oracles._arrays import Array

VERSION = 1
Message: TypeAlias = dict[str, Any]


class RunningProgram:
    """A running program that has said hello. Each request and each reply is a line of JSON."""

    def __init__(self, arguments: Sequence[str]) -> None:
        try:
            self._process = subprocess.Popen(
                arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            raise TargetError(f"{arguments[0]} cannot be run: {error.strerror}") from error
        self.hello = self.ask("hello", {"protocol": VERSION})
        check_answered("hello", self.hello)
        self.ops: Any = self.hello.get("ops")
        if not (isinstance(self.ops, list) and all(isinstance(op, str) for op in self.ops)):
            raise violation("hello", 'its reply has no list of "ops"')

    def ask(self, op: str, fields: dict[str, object], **encoded: str) -> Message:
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


def check_answered(op: str, reply: Message) -> None:
    for field, kind in (("unsupported", "unsupported"), ("error", "crash")):
        if reply.get(field) is not None:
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
        self._program = RunningProgram(target.arguments)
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

    def _predict(self, x: Batch) -> object:
        return _field("guess", self._program.ask("guess", {}, **x.protocol_field()), "y")

    def mistake_bound(self, setting: Setting) -> object:
        return self._stated("mistake_bound", setting.task, "mistakes")


def _domain(setting: Setting) -> dict[str, object]:
    named = {} if setting.hypotheses == "halfspace" else {"class": setting.hypotheses}
    sizes = setting.task if setting.size or setting.margin else {}
    return {**named, **sizes, "n": setting.n, "k": setting.k}


def _field(op: str, reply: Message, name: str) -> object:
    check_answered(op, reply)
    if reply.get(name) is None:
        raise violation(op, f'its reply {brief(reply)} has no "{name}"')
    return reply[name]


class FileAdapter(Adapter):
    """A pair of commands that read svmlight files and write labels, as LIBLINEAR's do."""

    def __init__(self, target: TrainPredict, conventions: Conventions) -> None:
        super().__init__(conventions)
        self._target = target
        self.takes_seed = any("{seed}" in word for word in (*target.train, *target.predict))
        self._folder = Path(tempfile.mkdtemp())
        self._paths = {name: self._folder / name for name in ("train", "model", "test", "out")}

    def _fit(self, setting: Setting, x: Batch, y: Array, seed: int) -> None:
        # A model that an earlier fit left must not answer for this one.
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(exist_ok=True)
        self._values = {**setting.placeholders, **self._paths, "seed": seed}
        self._run("fit", self._target.train, "train", x, y.tolist())

    def _predict(self, x: Batch) -> object:
        self._paths["out"].unlink(missing_ok=True)
        self._run("predict", self._target.predict, "test", x, [1] * len(x))
        if not self._paths["out"].is_file():
            raise Fault("quit", "predict", "it exited with status 0, but did not write {out}")
        with self._paths["out"].open(encoding="utf-8-sig", errors="surrogateescape") as out:
            lines = out.read(MOST_BYTES).splitlines()
        return [self._number(line.strip()) for line in lines if line.strip()]

    def _run(self, name: str, template: Sequence[str], file: str, x: Batch, y: list[int]) -> None:
        sign = "+" if self.label_names == SIGNS else ""
        rows = zip(y, x.svmlight_features(), strict=True)
        data = "".join([f"{label:{sign}}{features}\n" for label, features in rows]).encode()
        path = self._paths[file]
        path.write_bytes(data)
        arguments = [fill(word, self._values) for word in template]
        with stage(name):
            try:
                status = subprocess.call(arguments)
            except OSError as error:
                if "{" in template[0]:  # The learner was to make this program.
                    raise
                raise TargetError(f"{arguments[0]} cannot be run: {error.strerror}") from error
        if status:
            raise replace(ended(name, status), is_fatal=False)
        if not (path.is_file() and path.read_bytes() == data):
            self._changed_input(name, "{" + file + "}")

    def _number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            raise self._labels.no_label(quoted(text)) from None
