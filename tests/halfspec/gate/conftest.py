import sys
from textwrap import dedent, indent

import pytest

import halfspec

PROGRAM = """\
import json, os, sys, time
for line in sys.stdin:
    r = json.loads(line)
    if r["op"] == "hello":
        reply = {{"name": "mine", "ops": {ops!r}}}
    else:
        reply = {{"x": [r["b"] * i for i in r["clause"]], "y": r["b"]}}
{body}
    print(json.dumps(reply), flush=True)
"""


@pytest.fixture
def program(write):
    """A sound program for `example`. The body runs before each reply, and may change it."""

    def write_program(body="pass", ops=("example",)):
        source = PROGRAM.format(ops=list(ops), body=indent(dedent(body), " " * 8))
        return halfspec.Command([sys.executable, "-S", write("program.py", source)])

    return write_program


@pytest.fixture
def quick():
    """The JSON of a run with few fresh cases."""

    def run(implementation, **options):
        return halfspec.gate(implementation, **{"effort": 0.05, "jobs": 1, **options}).to_json()

    return run
