import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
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
def cli(tmp_path):
    """Run the real command in an empty folder."""

    def run(*arguments, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "halfspec", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **environment},
        )
        assert "Traceback" not in done.stderr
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
        shutil.copytree(ROOT / "harness", site / "halfspec")
        for folder in ("spec", "impl", "oracles", "evidence"):
            shutil.copytree(ROOT / folder, site / "halfspec" / folder)
        target = site / "halfspec" / file
        source = target.read_text(encoding="utf-8")
        assert old in source
        target.write_text(source.replace(old, new, 1), encoding="utf-8")
        return str(site)

    return plant
