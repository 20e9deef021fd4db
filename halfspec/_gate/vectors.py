"""Writing the vector files anew, from the oracles."""

import json
from collections import UserDict
from pathlib import Path

from halfspec._core.output import OutputError, check_replaceable, write_whole
from halfspec._core.report import Report
from halfspec._gate.messages import (
    DEFINITIONS,
    Json,
    listing,
    record,
)
from halfspec._gate.operation import VECTORS, GateCase, Question, VectorFile
from halfspec._gate.ops import OPERATIONS
from halfspec._read.source import PathLike

_TITLE = "A file of halfspec's test vectors"


class WrittenVectors(Report, UserDict[Path, int]):
    """Each file of vectors, with how many it has."""

    job = "vectors"
    verdict = "done"

    def to_json(self) -> Json:
        files = [{"path": str(path), "vectors": count} for path, count in self.items()]
        return {"verdict": self.verdict, "files": files}

    def __str__(self) -> str:
        lines = [f"{path}: {count} vectors" for path, count in self.items()]
        return "\n".join([*lines, f"{next(iter(self)).with_name('schema.json')}: their schema"])


def write_vectors(folder: PathLike) -> WrittenVectors:
    """Solve each vector anew, and write a file for each operation beside `schema.json`."""
    questions = [each for each in OPERATIONS.values() if isinstance(each, Question)]
    paths = {question: Path(folder, f"{question.name}.json") for question in questions}
    schema_path = Path(folder, "schema.json")
    for path in [*paths.values(), schema_path]:
        _check_is_ours(path)
    Path(folder).mkdir(parents=True, exist_ok=True)
    written = WrittenVectors()
    for question, path in paths.items():
        cases = [
            question.case(f"{question.name}.{end}", hunts, fields)
            for end, hunts, fields in question.recipes()
        ]
        write_whole(path, _document(question, cases))
        written[path] = len(cases)
    write_whole(schema_path, json.dumps(_schema(questions), indent=1) + "\n")
    return written


def _check_is_ours(path: Path) -> None:
    """The user named only the folder, where `schema.json` may well be another program's."""
    check_replaceable(path)
    if path.exists():
        with path.open("rb") as file:
            start = file.read(1000).decode(errors="replace")
        if start.strip() and f'"{VECTORS.name}"' not in start and _TITLE not in start:
            raise OutputError(f"{path}: halfspec did not write it, and writing to it would lose it")


def _document(question: Question, cases: list[GateCase]) -> str:
    """A vector a line, so that a change makes a short diff."""
    head = VECTORS.document(VectorFile(question.name, question.rule, tuple(cases)))
    rows = ",\n".join(json.dumps(case, separators=(",", ":")) for case in head.pop("vectors"))
    return f'{json.dumps(head).removesuffix("}")}, "vectors": [\n{rows}\n]}}\n'


def _schema(questions: list[Question]) -> Json:
    def file_of(question: Question) -> Json:
        op = record({"op": {"const": question.name}})
        fields = {
            "id": {"type": "string", "pattern": f"^{question.name}(\\.[a-z0-9-]+)+$"},
            "hunts": {"type": "string", "description": "The kind of bug that it looks for."},
            "request": {"allOf": [op, question.request_schema]},
            "expected": question.expected_schema,
        }
        return {"if": op, "then": record({"vectors": listing(record(fields))})}

    head = {
        "format": {"const": VECTORS.name},
        "version": {"const": VECTORS.newest},
        "op": {"enum": [question.name for question in questions]},
        "rule": {"type": "string", "description": "When a reply passes."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": _TITLE,
        **record(head),
        "allOf": [file_of(question) for question in questions],
        "$defs": DEFINITIONS,
    }
