import importlib
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest

import halfspec

LEARNERS = Path(__file__).parents[3] / "benchmarks/learners"


@pytest.fixture(scope="session")
def zoo():
    """The benchmark's modules `sound` and `faulty`."""
    sys.path.insert(0, str(LEARNERS))
    yield importlib.import_module
    sys.path.remove(str(LEARNERS))


@pytest.fixture
def learner(write):
    """Write a subclass of the sound table with this body, and return its TARGET."""

    def write_learner(body="pass", name="mine.py"):
        head = (
            "import ctypes, os, subprocess, sys, time\nimport numpy as np\n"
            f"sys.path.insert(0, {str(LEARNERS)!r})\nfrom sound import Table\nclass Mine(Table):\n"
        )
        return f"{write(name, head + indent(dedent(body), '    '))}:Mine"

    return write_learner


@pytest.fixture
def quick():
    """A short audit, at a size where the table is sound."""

    def run(target, **options):
        return halfspec.audit(
            target, **{"n": 3, "samples": 2000, "effort": 0.05, "jobs": 1, **options}
        )

    return run
