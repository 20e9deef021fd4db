"""A program that takes one JSON request a line, and gives one JSON reply a line."""

import json
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from halfspec._learners.messages import Json, Wrong, has, read
from halfspec._read.source import MOST_BYTES, quoted
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import stage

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
