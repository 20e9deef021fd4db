"""Solvers that we did not write, and the forms that their output takes."""

import shutil
import sys

import pytest

from halfspec import MaxSat, spec
from halfspec._gate.maxsat import read_answer, wcnf
from halfspec._run.faults import Fault

PHI = spec.Formula(2, [[1], [-1], [2]], weights=[3, 5, 0], hard=[[2]])


@pytest.mark.skipif(not shutil.which("clasp"), reason="clasp is not installed")
def test_clasp_is_right_within_its_range(quick):
    only = [
        "val.cnf",
        "weighted_val.random-*",
        "weighted_val.infeasible*",
        "weighted_val.weight-32",
    ]
    run = quick(MaxSat("clasp {file}"), only=only)
    (failure,) = run["failures"]
    assert (failure["id"], failure["kind"]) == ("weighted_val.weight-32", "crash")
    assert "weight out of bounds" in failure["stderr"]
    assert run["passed"] > 60


@pytest.mark.parametrize(("dialect", "flags"), [("classic", []), (2022, ["--vnew"])])
def test_rc2_is_right(quick, dialect, flags):
    solver = MaxSat([sys.executable, "-m", "pysat.examples.rc2", "-vv", *flags, "{file}"], dialect)
    only = ["val.cnf.trap-8", "weighted_val.random-6-*", "weighted_val.infeasible", "*.close-up-53"]
    run = quick(solver, only=only)
    assert (run["verdict"], run["passed"]) == ("passed", 5)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["classic", 2022])
def test_our_own_solver_passes(quick, dialect):
    solver = MaxSat([sys.executable, "-m", "halfspec", "val", "--mse", "{file}"], dialect)
    run = quick(solver, only=["weighted_val.[!fr]*", "val.cnf.[en]*"])
    assert (run["verdict"], run["remarks"]) == ("passed", [])
    assert run["passed"] > 20


def test_the_report_names_an_unchecked_model_and_a_wrong_exit_code(quick, write):
    script = write("solver.py", "print('o 0'); print('s OPTIMUM FOUND'); exit(20)")
    run = quick(MaxSat([sys.executable, str(script), "{file}"]), only="val.cnf.negative-unit")
    no_model, wrong_exit = (entry["remark"] for entry in run["remarks"])
    assert "no model was checked" in no_model
    assert "exited with 20 after OPTIMUM FOUND" in wrong_exit


def test_both_dialects():
    assert wcnf(PHI, "classic") == "p wcnf 2 3 9\n9 2 0\n3 1 0\n5 -1 0\n"
    assert wcnf(PHI, "2022") == "h 2 0\n3 1 0\n5 -1 0\n0 2 0\n"


@pytest.mark.parametrize(
    "output",
    [
        "o 3\ns OPTIMUM FOUND\nv -1 2",
        "c o 1\r\n\r\ns  optimum found\r\no 3\r\nv 01\r\n",
        "v 1 2 0\no 5\nv -1\nv 2 0\no 3\ns OPTIMUM FOUND\n",
        "o 5\nv 11\no 3\nv 011\ns OPTIMUM FOUND\n",
        "s SATISFIABLE\nv -1 2 0\n",
        "o 3\ns OPTIMUM FOUND\nv 0 1\n",
    ],
)
def test_the_last_answer_is_read(output):
    assert read_answer("val", output, PHI) == {"cost": 3, "assignment": [-1, 2]}


@pytest.mark.parametrize(
    "output", ["", "o 3\n", "o 3\ns UNKNOWN", "s OPTIMUM FOUND", "s OPTIMUM FOUND\no three"]
)
def test_output_without_an_answer_is_a_fault(output):
    with pytest.raises(Fault):
        read_answer("val", output, PHI)


@pytest.mark.parametrize(
    ("limit", "past", "words"),
    [
        ("--max-variables", "val.cnf.variable-33", "20 variables"),
        ("--max-clauses", "val.cnf.cost-130", "20 clauses"),
        ("--max-weight", "weighted_val.weight-7", "20 in total weight"),
    ],
)
def test_a_case_past_a_limit_is_not_run(cli, limit, past, words):
    solver = r"printf 'o 0\ns OPTIMUM FOUND\nv 1\n%.0s' {file}"
    only = ["--only", "val.cnf.positive-unit", "--only", past]
    run = cli("gate", "--maxsat", solver, limit, 20, *only, "--json").json
    assert (run["verdict"], run["passed"]) == ("passed", 1)
    assert run["unsupported"] == [{"id": past, "reason": f"it is past the limit of {words}"}]
