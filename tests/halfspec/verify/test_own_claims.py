"""Users' claims, from a file, an installed package and a notebook."""

import shlex
import subprocess
import sys

import pytest

DOUBLING = '''
from halfspec.extend import Exhaustive, Mutant, Plan, claim, grid, plan_for

print("loading")

@claim("mine.{name}", source="my notes")
def doubles(n, double):
    """Doubling is adding."""
    return double(n) == n + {other}

@plan_for("mine.{name}")
def plan(profile):
    return Plan(
        parts={{"double": lambda n: 2 * n}},
        checks=[Exhaustive(doubles, "n < 5", lambda: grid(n=range(5)))],
        mutants=[Mutant("squares", double=lambda n: n * n)],
    )
'''
TRUE, FALSE = DOUBLING.format(name="true", other="n"), DOUBLING.format(name="false", other="1")


def statuses(run):
    return {claim["id"]: claim["status"] for claim in run.json["claims"]}


def test_files_load_on_two_jobs_and_a_failure_can_be_repeated(real_cli, write, root):
    files = [write("true.py", TRUE), write("my claim.py", FALSE), root / "examples/claim.py"]
    loads = [word for file in files for word in ("--load", file)]
    run = real_cli("verify", "mine.*", "table.beats-*", *loads, "--jobs", 2, "--json")
    assert run.returncode == 1
    assert statuses(run) == {
        "mine.true": "holds",
        "mine.false": "refuted",
        "table.beats-halfspaces": "holds",
    }
    again = real_cli(*shlex.split(run.json["claims"][1]["repeat"])[1:], "--json")
    assert again.json["claims"][0]["counterexample"] == {"n": 0}


def test_claims_and_explain_load_too(real_cli, write):
    write("true.py", TRUE)
    assert statuses(real_cli("claims", "mine.*", "--load", "true.py", "--json")) == {
        "mine.true": "holds"
    }
    explained = real_cli("explain", "mine.true", "--load", "true.py", "--json").json
    assert int(explained["worked"]["quantified"]["n"]) >= 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1\ndef f(:\n", "mine.py, line 2: SyntaxError"),
        ("def f():\n    return 1 / 0\n\nf()\n", "mine.py, line 2: ZeroDivisionError"),
        ("import sys\nsys.exit(0)\n", "mine.py, line 2: SystemExit"),
        ("import nowhere\n", "mine.py, line 1: ModuleNotFoundError"),
        (TRUE.replace("mine.true", "pac.occam"), "line 6: ValueError: there is already a claim"),
        (None, "mine.py: No such file"),
    ],
)
def test_a_file_that_does_not_load(cli, write, text, cause):
    if text:
        write("mine.py", text)
    run = cli("verify", "pac.occam", "--load", "mine.py")
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.slow
def test_a_plan_without_its_claim_or_with_a_crash_is_named(real_cli, write):
    write("typo.py", TRUE.replace('@plan_for("mine.true")', '@plan_for("mine.ture")'))
    write("crash.py", TRUE.replace("    return Plan(", "    1 / 0\n    return Plan("))
    typo = real_cli("verify", "mine.*", "--load", "typo.py", "--json")
    assert (typo.returncode, statuses(typo)) == (1, {"mine.true": "error"})
    crash = real_cli("claims", "--load", "crash.py")
    assert crash.returncode == 2
    assert "mine.true: its plan crashed with ZeroDivisionError" in crash.stderr


@pytest.mark.slow
def test_an_installed_package_comes_in_by_its_entry_point(real_cli, write, tmp_path):
    (tmp_path / "site/mine-1.dist-info").mkdir(parents=True)
    write("site/my_claims.py", TRUE)
    write("site/mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write("site/mine-1.dist-info/entry_points.txt", "[halfspec]\nmine = my_claims\n")
    run = real_cli("verify", "mine.*", "pac.occam", "--jobs", 2, "--json", PYTHONPATH="site")
    assert statuses(run) == {"pac.occam": "holds", "mine.true": "holds"}


@pytest.mark.slow
def test_a_notebook_cell_may_run_again(tmp_path):
    cells = [FALSE, FALSE.replace("n + 1", "n + n")]
    notebook = f"""
import halfspec
for number, cell in enumerate({cells!r}):
    exec(compile(cell, f"<cell {{number}}>", "exec"))
    run = halfspec.verify(["mine.*", "hardness.r3sat"], jobs=2)
    print(bool(run), run.claims[-1].status)
print(halfspec.explain("mine.false").worked.holds)
"""
    printed = subprocess.check_output([sys.executable, "-c", notebook], cwd=tmp_path, text=True)
    assert printed.split("\n") == ["loading", "False refuted", "loading", "True holds", "True", ""]
