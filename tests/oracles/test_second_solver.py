"""The script that has cvc5 check the proofs' obligations."""

import runpy
import subprocess
import sys

import pytest


def script(assertion):
    head = "; a title\n(set-logic QF_NIA)\n(set-info :status unsat)\n(declare-fun n () Int)\n"
    return f"{head}(assert {assertion}) ; by an axiom\n(check-sat)\n"


TRUE = script("(< (* n n) 0)")
FALSE = script("(= n 987654)")
NOT_STANDARD = [script("(< m 0)"), script("(< (^ n 2) 0)"), TRUE.replace("(check-sat)", "")]


@pytest.fixture
def program(root):
    return root / "benchmarks" / "second_solver.py"


@pytest.fixture
def judged(program, tmp_path):
    def judge(*scripts):
        (tmp_path / "my.claim").mkdir()
        for number, text in enumerate(scripts):
            (tmp_path / "my.claim" / f"{number}.smt2").write_text(text)
        return subprocess.run([sys.executable, program, tmp_path], capture_output=True, text=True)

    return judge


def test_a_refuted_or_unreadable_obligation_fails_the_run(judged):
    done = judged(FALSE, *NOT_STANDARD, *[TRUE] * 96)
    assert done.returncode == 1
    assert "confirms 96 of 100" in done.stdout
    assert "It refutes 1, and cannot read 3" in done.stderr


def test_confirmed_obligations_pass(judged):
    assert judged(TRUE).returncode == 0


def test_an_empty_folder_is_no_pass(judged):
    assert judged().returncode == 1


def test_one_in_twenty_may_stay_undecided(program):
    objection_to = runpy.run_path(program)["objection_to"]
    assert objection_to(["undecided"] + ["confirmed"] * 19) is None
    assert "less than 95%" in objection_to(["undecided"] + ["confirmed"] * 18)
