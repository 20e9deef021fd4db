"""The program's side of the protocol, for our own code or for an adapter file."""

import json
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

from halfspec._core.codec import to_json
from halfspec._gate.messages import Json, Unsupported, Wrong
from halfspec._gate.operation import Handler
from halfspec._gate.ops import handlers
from halfspec._learners.guest import UnusableLearner, module_at
from halfspec._learners.program import VERSION
from halfspec._read.source import PathLike
from halfspec._run.faults import TargetError
from halfspec._run.resident import ending_forks, summary

LOAD_ERROR = "load_error"


def serve(adapter: PathLike | None = None) -> None:
    """Answer requests on standard input until it ends, by our own code or by an adapter file."""
    with _private_streams() as (requests, replies):
        name = "halfspec" if adapter is None else Path(adapter).stem
        functions = handlers() if adapter is None else _load(Path(adapter))
        for line in requests:
            if line.strip():
                replies.write(_reply(name, functions, line, adapter is None).encode() + b"\n")
                replies.flush()


def host(adapter: str) -> None:
    """`serve`, for the gate, which learns from the reply to hello that the file did not load."""
    try:
        serve(adapter)
    except TargetError as error:
        print(json.dumps({"ops": [], LOAD_ERROR: str(error)}), flush=True)


@contextmanager
def _private_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Whatever the code prints, even from C, then goes to standard error."""
    sys.stdout.flush()
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        try:
            with redirect_stdout(sys.stderr):
                yield requests, replies
        finally:
            os.dup2(requests.fileno(), 0)
            os.dup2(replies.fileno(), 1)


def _load(path: Path) -> dict[str, Handler]:
    sys.path.append(os.getcwd())
    try:
        with ending_forks():
            names = vars(module_at(path, str(path)))
    except UnusableLearner as error:
        raise TargetError(str(error)) from error
    found = {op: names[op] for op in handlers() if callable(names.get(op))}
    # An imported `halfspec.val` is a tool of the adapter's, and takes no request.
    homes = {op: getattr(function, "__module__", None) or "" for op, function in found.items()}
    return {op: function for op, function in found.items() if not homes[op].startswith("halfspec.")}


def _reply(name: str, functions: Mapping[str, Handler], line: bytes, is_ours: bool) -> str:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict) or not isinstance(request.get("op"), str):
        return json.dumps({"error": 'a request is a JSON object with an "op", on one line'})
    try:
        reply = _dispatch(name, functions, request)
        return json.dumps(to_json(reply) if is_ours else reply, default=_plain)
    except (Unsupported, NotImplementedError) as error:
        return json.dumps({"unsupported": str(error) or "it is not implemented"})
    except Exception as error:
        if is_ours:
            is_worded = isinstance(error, Wrong | ValueError)
            return json.dumps({"error": str(error) if is_worded else summary(error)})
        traceback.print_exc(limit=-3)
        return json.dumps({"error": summary(error)})


def _dispatch(name: str, functions: Mapping[str, Handler], request: Json) -> object:
    op = request["op"]
    if op == "hello":
        if request.get("protocol", VERSION) != VERSION:
            raise Unsupported(f"this program speaks protocol {VERSION}")
        return {"name": name, "ops": list(functions)}
    if op not in functions:
        raise Unsupported(f"there is no operation {op!r}")
    with ending_forks():
        reply: object = functions[op](request)
    return {} if reply is None else reply


def _plain(value: Any) -> object:
    """What an adapter may return beside JSON's own types."""
    if isinstance(value, Fraction):
        return to_json(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return list(value)
    raise TypeError(f"the reply holds a {type(value).__name__}, which JSON has no form for")
