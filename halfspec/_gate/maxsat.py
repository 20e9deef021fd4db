"""A solver with the MaxSAT Evaluation's input and output, as an implementation of `val`."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from halfspec._core.codec import to_json
from halfspec._core.options import keywords
from halfspec._gate.messages import Json
from halfspec._gate.ops.val import formula
from halfspec._gate.options import DIALECTS, SolverLimits
from halfspec._learners.program import violation
from halfspec._learners.targets import Command, fill
from halfspec._read.source import MOST_BYTES, quoted
from halfspec._run.faults import Fault, TargetError, ended
from halfspec._run.resident import stage
from halfspec.spec.formulas import Formula

_ORDINARY_EXITS = (0, 10, 20, 30, 40)
_EXITS = {"OPTIMUM FOUND": 30, "UNSATISFIABLE": 20, "SATISFIABLE": 10}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")


class MaxSat:
    """A command template with `{file}`. It is never passed to a shell."""

    @keywords
    def __init__(
        self, command: str | Sequence[str], wcnf: str | int = "classic", *, limits: SolverLimits
    ) -> None:
        """A case past one of the limits is not run, and counts as unsupported."""
        self.arguments, self.limits = Command(command).arguments, limits
        self.name, self.wcnf = " ".join(self.arguments), str(wcnf)
        if not any("{file}" in argument for argument in self.arguments):
            raise TargetError(f"the command {self.name!r} has no {{file}}")
        if self.wcnf not in DIALECTS:
            raise TargetError(f"the WCNF dialect is {' or '.join(DIALECTS)}, not {wcnf!r}")

    def declines(self, phi: Formula) -> str | None:
        """Why the solver is not to be given this formula."""
        if phi.kind != "cnf":
            return "WCNF has no majority clauses"
        # The classic dialect needs room for its top weight.
        bits = 64 if self.wcnf == "2022" else 63
        if sum(phi.weights) >= 2**bits - 1:
            return f"WCNF keeps the sum of the weights below 2^{bits} - 1"
        if max(phi.weights, default=0) >= 2**63:
            return "WCNF keeps each weight below 2^63"
        sizes = [
            (phi.n, self.limits.max_variables, "variables"),
            (len(phi.clauses) + len(phi.hard), self.limits.max_clauses, "clauses"),
            (sum(phi.weights), self.limits.max_weight, "in total weight"),
        ]
        for size, most, what in sizes:
            if most is not None and size > most:
                return f"it is past the limit of {most:,} {what}"
        return None


class RunningSolver:
    """It stands where a `RunningProgram` would, inside a worker."""

    def __init__(self, target: MaxSat) -> None:
        self.hello: Json = {"ops": ["val", "weighted_val"]}
        self._target = target
        self._file = Path(tempfile.mkdtemp(), "formula.wcnf")

    def ask(self, op: str, fields: Json) -> Json:
        phi = formula(fields)
        if reason := self._target.declines(phi):
            return {"unsupported": reason}
        self._file.write_text(wcnf(phi, self._target.wcnf), encoding="ascii")
        arguments = [fill(word, {"file": self._file}) for word in self._target.arguments]
        with stage(op):
            try:
                solver = subprocess.Popen(arguments, stdout=subprocess.PIPE)
            except OSError as error:
                raise TargetError(f"{arguments[0]} cannot be run: {error.strerror}") from error
            assert solver.stdout is not None
            with solver:
                output = solver.stdout.read(MOST_BYTES).decode("utf-8-sig", "surrogateescape")
        try:
            if solver.returncode not in _ORDINARY_EXITS:
                raise ended(op, solver.returncode)
            reply = read_answer(op, output, phi)
            return {**reply, "remarks": _remarks(output, reply, solver.returncode)}
        except Fault:
            # Some solvers say what went wrong on standard output.
            print(*output[-500:].splitlines(), sep="\n", file=sys.stderr)
            raise


def wcnf(phi: Formula, dialect: str) -> str:
    rows: list[tuple[object, tuple[int, ...]]] = list(zip(phi.weights, phi.clauses, strict=True))
    if dialect == "2022":
        header, rows = "", [("h", clause) for clause in phi.hard] + rows
    else:  # This dialect has no weight of 0.
        top = sum(phi.weights) + 1
        rows = [(top, clause) for clause in phi.hard] + [row for row in rows if row[0]]
        header = f"p wcnf {phi.n} {len(rows)} {top}\n"
    return header + "".join(" ".join(map(str, (w, *clause, 0))) + "\n" for w, clause in rows)


def read_answer(op: str, output: str, phi: Formula) -> Json:
    """The last status, cost and model. Other lines are taken for comments."""
    status = _status(output)
    reply: Json = {}
    models: list[list[list[str]]] = [[]]
    for kind, *words in filter(None, map(str.split, output.splitlines())):
        if kind == "o":
            reply["cost"] = to_json(_integer(op, words[0] if words else ""))
            models.append([])
        elif kind == "v":
            models[-1].append(words)
    if status == "UNSATISFIABLE":
        return {"infeasible": True}
    if status not in ("OPTIMUM FOUND", "SATISFIABLE"):
        found = 'no "s" line' if status is None else f"the status {quoted(status)}"
        raise violation(op, f"it printed {found}")
    if printed := [model for model in models if model]:
        reply["assignment"] = [i for i in _literals(op, printed[-1], phi.n) if abs(i) <= phi.n]
        if "cost" not in reply:
            true = set(reply["assignment"])
            soft = zip(phi.clauses, phi.weights, strict=True)
            reply["cost"] = to_json(sum(w for clause, w in soft if true.isdisjoint(clause)))
    if "cost" not in reply:
        raise violation(op, 'it printed neither an "o" line nor a "v" line')
    return reply


def _status(output: str) -> str | None:
    lines = (words for words in map(str.split, reversed(output.splitlines())) if words[:1] == ["s"])
    return next((" ".join(words[1:]).upper() for words in lines), None)


def _remarks(output: str, reply: Json, exit_code: int) -> list[str]:
    """What the rules ask for, but the verdict does not rest on."""
    remarks, status = [], str(_status(output))
    if "cost" in reply and "assignment" not in reply:
        remarks.append('it printed no "v" line, so no model was checked')
    if exit_code != _EXITS[status]:
        wanted = _EXITS[status]
        remarks.append(f"it exited with {exit_code} after {status}, which calls for {wanted}")
    return remarks


def _literals(op: str, lines: list[list[str]], n: int) -> list[int]:
    """A model is bits, which may have spaces between them, or literals that may end in 0."""
    words = [word for line in lines for word in line]
    is_one_literal = n == 1 and words == ["1", "0"]
    if not "".join(words).strip("01") and not is_one_literal:
        return [v if bit == "1" else -v for v, bit in enumerate("".join(words), 1)]
    literals = [_integer(op, word) for word in words]
    return literals[:-1] if literals[-1:] == [0] else literals


def _integer(op: str, word: str) -> int:
    if not _INTEGER.fullmatch(word):
        raise violation(op, f"it printed {quoted(word)} where an integer belongs")
    return int(word)
