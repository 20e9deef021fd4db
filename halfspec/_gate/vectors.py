"""Writing the vector files anew, from the oracles."""

import json
from pathlib import Path

from halfspec._core.output import write_whole
from halfspec._gate import schema
from halfspec._gate.cases import VECTORS, Case, VectorFile
from halfspec._gate.operation import Question
from halfspec._gate.registry import OPERATIONS
from halfspec._learners.messages import Json
from halfspec._read.source import PathLike


def write_vectors(folder: PathLike) -> dict[Path, int]:
    """Solve each vector anew, and write a file for each operation beside `schema.json`.

    Return how many vectors each of those files has.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    questions = [each for each in OPERATIONS.values() if isinstance(each, Question)]
    counts = {}
    for question in questions:
        path = folder / f"{question.name}.json"
        cases = [
            question.case(f"{question.name}.{end}", hunts, fields)
            for end, hunts, fields in question.recipes()
        ]
        write_whole(path, _document(question, cases))
        counts[path] = len(cases)
    write_whole(folder / "schema.json", json.dumps(_schema(questions), indent=1) + "\n")
    return counts


def _document(question: Question, cases: list[Case]) -> str:
    """A vector a line, so that a change makes a short diff."""
    head = VECTORS.document(VectorFile(question.name, question.rule, tuple(cases)))
    rows = ",\n".join(json.dumps(case, separators=(",", ":")) for case in head.pop("vectors"))
    return f'{json.dumps(head).removesuffix("}")}, "vectors": [\n{rows}\n]}}\n'


def _schema(questions: list[Question]) -> Json:
    def file_of(question: Question) -> Json:
        op = schema.record({"op": {"const": question.name}})
        fields = {
            "id": {"type": "string", "pattern": f"^{question.name}(\\.[a-z0-9-]+)+$"},
            "hunts": {"type": "string", "description": "The kind of bug that it looks for."},
            "request": {"allOf": [op, question.request_schema]},
            "expected": question.expected_schema,
        }
        return {"if": op, "then": schema.record({"vectors": schema.listing(schema.record(fields))})}

    head = {
        "format": {"const": VECTORS.name},
        "version": {"const": VECTORS.newest},
        "op": {"enum": [question.name for question in questions]},
        "rule": {"type": "string", "description": "When a reply passes."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A file of halfspec's test vectors",
        **schema.record(head),
        "allOf": [file_of(question) for question in questions],
        "$defs": schema.DEFINITIONS,
    }
