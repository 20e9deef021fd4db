import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from xml.etree import ElementTree

import psutil
import pytest

import halfspec


@pytest.mark.slow
def test_the_json_is_the_same_for_any_number_of_jobs(cli, tmp_path):
    ids = ["reduction.corr*", "domain.*", "refute.comp*"]
    one, two = (cli("verify", *ids, "--json", "--seed", 7, "--jobs", jobs) for jobs in (1, 2))
    assert (one.returncode, two.returncode) == (0, 0)
    assert one.stdout == two.stdout
    fields = {
        "id",
        "source",
        "status",
        "evidence",
        "cases",
        "mutants",
        "mutants_caught",
        "counterexample",
    }
    assert all(fields <= set(claim) for claim in one.json["claims"])
    assert [claim["id"] for claim in one.json["claims"]] == [
        claim.id for claim in halfspec.claims(ids)
    ]
    assert list(tmp_path.iterdir()) == []


def test_the_table_progress_and_junit(cli, tmp_path):
    run = cli("verify", "matrix.staircase-*", "*.occam", "--junit", "out.xml", "--jobs", 1)
    assert run.returncode == 0
    assert "[2/2]" in run.stderr
    assert "false as printed" in run.stdout
    assert "halfspec explain matrix.staircase-submatrix" in run.stdout
    names = [case.get("name") for case in ElementTree.parse(tmp_path / "out.xml").iter("testcase")]
    assert names == ["matrix.staircase-submatrix", "pac.occam"]


def test_a_terminal_without_unicode(cli):
    assert cli("verify", "matrix.staircase-*", PYTHONIOENCODING="ascii").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "claim"),
    [
        ("spec/vectors.py", "t >= 0", "t > 0", "matrix.realization"),
        ("spec/formulas.py", "2 if kind", "3 if kind", "reduction.correspondence"),
        ("spec/bounds.py", "ceil(2 * c * k", "ceil(c * k", "glue.proof-steps"),
        ("spec/matrices.py", "pivot < 0 or", "pivot <= 0 or", "matrix.staircase"),
        ("impl/_reduction.py", "] += weight", "] = weight", "reduction.err-val"),
        ("impl/_decompositions.py", "height + j", "j", "matrix.submatrix"),
        ("impl/_table.py", "] > counts", "] >= counts", "glue.bound"),
        ("impl/_conversion.py", ">= self.needed", ">= self.needed - 1", "pac.online-to-batch"),
        ("oracles/_val/by_enumeration.py", "2 if phi", "1 if phi", "reduction.err-val"),
        ("spec/claims/domain.py", "return h(x)", "return True or h(x)", "domain.slice-extension"),
    ],
)
def test_a_fault_in_the_source_fails_the_run(cli, planted, file, old, new, claim):
    run = cli("verify", claim, "--json", PYTHONPATH=planted(file, old, new))
    assert run.returncode == 1
    assert run.json["claims"][0]["status"] in ("refuted", "error")


@pytest.mark.slow
def test_a_failure_prints_a_small_case_and_a_command_that_repeats_it(cli, planted):
    # No listed case reaches a variable past 9.
    site = planted(
        "impl/_reduction.py",
        "vector(clause)), b",
        "vector(clause)), b if max(map(abs, clause)) < 10 else -b",
    )
    first = cli("verify", "reduction.c*", "--seed", 3, PYTHONPATH=site)
    assert first.returncode == 1
    lines = first.stdout.splitlines()
    (case,) = (line for line in lines if line.startswith("  clause = "))
    assert max(abs(int(i)) for i in case.split("[")[1].rstrip("]").split(",")) == 10
    (command,) = (line.removeprefix("Repeat with: ") for line in lines if line.startswith("Repeat"))
    again = cli(*shlex.split(command)[1:], PYTHONPATH=site)
    assert again.returncode == 1
    assert case in again.stdout.splitlines()


@pytest.mark.slow
def test_a_worker_that_dies_is_an_error(cli, planted):
    site = planted("impl/_occam.py", "    examples = set(sample)", "    __import__('os')._exit(0)")
    run = cli("verify", "pac.occam", "ranking.*", "--json", "--jobs", 2, PYTHONPATH=site)
    statuses = {claim["id"]: claim["status"] for claim in run.json["claims"]}
    assert (run.returncode, statuses) == (1, {"pac.occam": "error", "ranking.inclusion": "holds"})


ENDLESS = """
import os, pathlib, tempfile
from halfspec.extend import Exhaustive, Plan, claim, grid, plan_for

def endless(n):
    tempfile.mkdtemp()
    pathlib.Path(f"{os.getpid()}.pid").touch()
    while True:
        pass

for name in ("mine.a", "mine.b"):
    claim(name, source="nowhere")(endless)
    plan_for(name)(lambda profile: Plan(checks=[Exhaustive(endless, "", lambda: grid(n=[0]))]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_killed_run_leaves_no_workers_and_no_folders(write, tmp_path, name):
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def is_running(file):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(file.stem)).status() != psutil.STATUS_ZOMBIE
        return False

    scratch = tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["verify", "mine.*", "--load", write("mine.py", ENDLESS), "--jobs", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "halfspec", *arguments],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        # A shell leaves Ctrl-C ignored in what it starts in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            wait_for(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        finally:
            run.send_signal(getattr(signal, name))
    assert run.returncode not in (0, 1)
    wait_for(lambda: not any(map(is_running, tmp_path.glob("*.pid"))))
    wait_for(lambda: not list(scratch.iterdir()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "pac.occam", "nope*"], "no claim matches 'nope*'"),
        (["claims", "nope"], "no claim matches"),
        (["verify", "--junit", "missing/out.xml"], "folder does not exist"),
        (["verify", "--jobs", "0"], "--jobs"),
        (["verify", "--seed", "-1"], "--seed"),
        (["verify", "--profile", "slow"], "--profile"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    run = cli(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_claims_lists_statements(cli):
    listed = cli("claims", "--json").json["claims"]
    text = " ".join(cli("claims").stdout.split())
    assert len(listed) == len(halfspec.claims())
    assert all(claim["id"] in text and claim["statement"] in text for claim in listed)
