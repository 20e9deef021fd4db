"""`explain`, and the working of one case."""

from dataclasses import replace
from fractions import Fraction

import pytest

import halfspec
from halfspec._verify.checks import Exhaustive, grid
from halfspec._verify.explanation import explanation
from halfspec._verify.plan import Mutant, Plan
from halfspec._verify.working import Working, show
from halfspec.spec import Halfspace
from halfspec.spec.arithmetic import at_most, ln
from halfspec.spec.claim import Claim


def worked(predicate, **arguments):
    working = Working()
    holds = working.watching(predicate)(**arguments)
    return holds, [(line.depth, line.expression, line.value) for line in working.lines]


def test_both_sides_of_a_comparison_and_of_a_call_are_shown():
    offset = 1

    def predicate(n, half=Fraction(1, 2)):
        total = sum(range(n + offset))
        return total == half * n * (n + 1) and at_most(ln(n), n - 1)

    assert worked(predicate, n=3) == (
        True,
        [
            (0, "total", "6"),
            (0, "half * n * (n + 1)", "6"),
            (0, "total == half * n * (n + 1)", "True"),
            (0, "ln(n)", "about 1.09861"),
            (0, "n - 1", "2"),
            (0, "at_most(ln(n), n - 1)", "True"),
        ],
    )


def squares_are_small(n):
    return all(i * i < 20 for i in range(n) if i % 2)


def squares_are_small_by_a_loop(n):
    for i in range(1, n, 2):  # noqa: SIM110
        if not i * i < 20:
            return False
    return True


@pytest.mark.parametrize("predicate", [squares_are_small, squares_are_small_by_a_loop])
def test_a_loop_shows_its_first_turn_and_the_one_that_decided(predicate):
    assert worked(predicate, n=100) == (
        False,
        [
            (0, "for i", "1"),
            (1, "i * i", "1"),
            (1, "i * i < 20", "True"),
            (0, "for i", "5"),
            (1, "i * i", "25"),
            (1, "i * i < 20", "False"),
        ],
    )


def test_a_predicate_without_source_still_runs():
    assert worked(eval("lambda n: n < 3"), n=5) == (False, [])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Halfspace((1, Fraction(1, 2)), 0), "Halfspace(weights=(1, 1/2), bias=0)"),
        (Fraction(1, 3**40), "about 8.22526e-20"),
        ([len, lambda: 0, object()], "[len, a function, some object]"),
    ],
)
def test_values_read_as_mathematics(value, text):
    assert show(value) == text


def doubles(n, double):
    return double(n) == n + n


CLAIM = Claim("toy", "<b>nowhere</b>\x1b[2J", "holds", "Doubling is adding.", "", doubles)
PLAN = Plan(
    {"double": lambda n: 2 * n},
    [Exhaustive(doubles, "n < 5", lambda: grid(n=range(5)))],
    [Mutant("squares", double=lambda n: n * n)],
    worked={"n": 3},
    untested="Nothing is tried past n = 4.",
)


def test_a_tested_claim_is_not_called_proved():
    explained = explanation(CLAIM, PLAN, 0)
    document = explained.to_json()
    assert document["worked"]["quantified"] == {"n": "3"}
    assert list(document["worked"]["under_test"]) == ["double"]
    assert (document["proved"], [check["scope"] for check in document["tested"]]) == ([], ["n < 5"])
    assert "not proved" in document["untested"]
    assert "past n = 4" in document["untested"]
    assert "double(n) = 6\n    n + n = 6\n" in str(explained)
    assert "\x1b" not in str(explained)
    assert "<b>nowhere" not in halfspec.html_report(explained)


def test_a_failed_run_shows_no_evidence():
    explained = explanation(CLAIM, replace(PLAN, mutants=[Mutant("harmless")]), 0)
    assert (bool(explained), explained.exit_code, explained.tested) == (False, 1, [])


def test_an_erratum_shows_both_statements_and_the_counterexample(cli, tmp_path):
    run = cli("explain", "vc.rankings", "--json", "--html", "page.html")
    assert run.returncode == 0
    assert run.json["corrected"] == "VC(P_n) = n − 1."
    assert run.json["printed"] != run.json["corrected"]
    assert (run.json["worked"]["holds"], run.json["against_printed"]["holds"]) == (True, False)
    assert run.json["code"].startswith('@claim("vc.rankings"')
    assert "As corrected" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_conjecture_has_nothing_to_show(cli):
    run = cli("explain", "hardness.r3sat")
    assert run.returncode == 0
    assert "No check can settle" in run.stdout


@pytest.mark.parametrize(("name", "cause"), [("nope", "no claim matches"), ("vc.*", "Name one")])
def test_bad_usage(cli, name, cause):
    run = cli("explain", name)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
