import json
import re
from pathlib import Path

import jsonschema
import pytest

from halfspec._gate.operation import STORED, read_vectors
from halfspec._gate.ops import OPERATIONS, select

VERSION_1 = Path(__file__).with_name("vectors-1.json")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def test_the_vectors_have_not_drifted(cli, tmp_path):
    assert cli("vectors", "new/folder").returncode == 0
    written, stored = contents(tmp_path / "new/folder"), contents(STORED)
    assert [name for name in written | stored if written.get(name) != stored.get(name)] == []


def test_the_schema_accepts_them_and_rejects_a_float():
    files = {name: json.loads(text) for name, text in contents(STORED).items()}
    schema = files.pop("schema.json")
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for document in files.values():
        document["vectors"] = [v for v in document["vectors"] if len(str(v)) < 20_000]
        validator.validate(document)
    validator.validate(json.loads(VERSION_1.read_text()))
    files["val.json"]["vectors"][0]["expected"]["cost"] = 0.5
    with pytest.raises(jsonschema.ValidationError):
        validator.validate(files["val.json"])


def test_ids_are_distinct_and_numbers_are_safe_in_any_language():
    ids = [case.id for case in select()]
    assert len(set(ids)) == len(ids)
    for text in contents(STORED).values():
        bare = re.sub(r'"(\\.|[^"\\])*"', "", text.decode())
        assert all(int(number) <= 2**53 for number in re.findall(r"[0-9.]+", bare))


def test_a_version_1_file_opens_and_its_vector_is_unchanged():
    assert list(read_vectors(VERSION_1)) == select("val.cnf.tie")


def test_the_manuals_replies_pass(root):
    text = (root / "docs/reference/protocol.md").read_text(encoding="utf-8")
    pairs = re.findall(r"```json\n(.*)\n(.*)\n```", text)
    assert len(pairs) == 2
    for request, reply in (map(json.loads, pair) for pair in pairs):
        operation = OPERATIONS[request["op"]]
        operation.judge(request, operation.expected(request), reply)
