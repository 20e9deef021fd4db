import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

# The tests already fill every core, so spinning threads in each would only slow them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# They start hundreds of interpreters, which should not each compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


class Run(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def cli(tmp_path, real_cli):
    """Run the command in an empty folder, in this process. An exception fails the test."""

    def run(*arguments, stdin=None, **environment):
        if environment:  # Python reads its variables only as it starts.
            return real_cli(*arguments, stdin=stdin, **environment)
        from halfspec._cli import main

        words = list(map(str, arguments))
        # A command may set variables and extend the path, which a real one would take with it.
        with chdir(tmp_path), patch.dict(os.environ), patch.object(sys, "path", list(sys.path)):
            done = CliRunner().invoke(
                main, words, input=stdin, catch_exceptions=False, prog_name="halfspec"
            )
        assert "a fault in halfspec" not in done.stderr, done.stderr
        return Run(words, done.exit_code, done.stdout, done.stderr)

    return run


@pytest.fixture
def real_cli(tmp_path):
    """As `cli`, in a new process: for variables, start-up, real streams and `--load`."""

    def run(*arguments, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "halfspec", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **environment},
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Run(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def planted(tmp_path):
    """Copy the package as it installs, with one edit. Return the folder to put on PYTHONPATH."""

    def plant(file, old, new):
        site = tmp_path / "site"
        shutil.copytree(ROOT / "halfspec", site / "halfspec")
        target = site / "halfspec" / file
        source = target.read_text(encoding="utf-8")
        assert old in source
        target.write_text(source.replace(old, new, 1), encoding="utf-8")
        return str(site)

    return plant
