"""Programs that break down, fresh cases, and the baseline."""

import json
import sys
from pathlib import Path

import pytest

import halfspec

PAPER = 'r["clause"] == [-2, 3, 6] and r["b"] == 1'
WRONG = f'if {PAPER}: reply["y"] = 0'


def kinds(run):
    return {failure["id"]: failure["kind"] for failure in run["failures"]}


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("os.abort()", "crash"),
        ("sys.exit(0)", "quit"),
        ("time.sleep(1000)", "hang"),
        ("print('rubbish')", "protocol"),
        ("reply = [1]", "protocol"),
        ("reply = {'error': 'no'}", "crash"),
        ("reply['y'] = float('nan')", "wrong"),
    ],
)
def test_a_breakdown_fails_one_case_and_the_run_goes_on(program, quick, action, kind):
    body = f"print('at', r['clause'], file=sys.stderr, flush=True)\nif {PAPER}: {action}"
    only = ["example.order-*", "example.paper", "example.signs-*"]
    run = quick(program(body), only=only, timeout=3 if kind == "hang" else 60)
    assert (kinds(run), run["passed"]) == ({"example.paper.plus": kind}, 29)
    assert run["failures"][0]["stderr"] == "at [-2, 3, 6]"
    json.dumps(run, allow_nan=False)


def test_an_operation_that_keeps_hanging_is_given_up(program, quick):
    run = quick(program("time.sleep(1000)"), timeout=0.1)
    assert (run["verdict"], len(run["failures"]), len(run["skipped"])) == ("failed", 3, 44)


def test_a_program_that_does_not_start_fails_and_records_nothing(quick, tmp_path):
    command = halfspec.Command([sys.executable, "-c", "raise SystemExit('no licence')"])
    run = quick(command, baseline=tmp_path / "b.json", update_baseline=True)
    assert (kinds(run), run["failures"][0]["stderr"]) == ({"hello": "crash"}, "no licence")
    assert not (tmp_path / "b.json").exists()


@pytest.mark.parametrize(
    ("body", "ops", "only"),
    [
        ("pass", [], ()),
        ("pass", ["example"], "val"),
        ("reply = {'unsupported': 'no'}", ["example"], ()),
    ],
)
def test_a_run_that_checked_nothing_never_passes(program, body, ops, only):
    run = halfspec.gate(program(body, ops), only=only, effort=0.05)
    assert (run.verdict, bool(run)) == ("inconclusive", False)
    assert 'errors="1"' in run.to_junit()


def test_fit_needs_predict(program, quick):
    assert kinds(quick(program(ops=["example", "fit"]))) == {"hello": "protocol"}


def test_a_fresh_case_is_shrunk_and_repeats_under_its_seed(program, quick):
    command = program('if 40 <= r["n"] <= 60: reply["y"] = 0')
    first, second = (quick(command, effort=1, seed=3) for _ in range(2))
    (failure,) = first["failures"]
    assert (failure["id"], failure["request"]["n"]) == ("example.fresh", 40)
    assert (sorted(failure["request"]["clause"]), first) == ([1, 2, 3], second)


def test_shrinking_drops_every_clause_that_does_not_matter(write, quick):
    adapter = write(
        "mine.py",
        "def val(r):\n    return {} if len(r['clauses']) > 7 else {'unsupported': 'short'}\n",
    )
    (failure,) = quick(adapter, only="val.maj.fresh", effort=1)["failures"]
    assert len(failure["request"]["clauses"]) == 8


def test_the_life_of_a_baseline(program, quick, tmp_path):
    def run(body="pass", ops=("example",), **options):
        return quick(program(body, ops), baseline=tmp_path / "b.json", **options)

    assert run(WRONG, update_baseline=True)["verdict"] == "passed"
    known = run(WRONG)
    assert [case["id"] for case in known["known_failures"]] == ["example.paper.plus"]
    assert [case["id"] for case in known["skipped"]] == ["example.fresh"]
    assert known["verdict"] == "passed"

    assert kinds(run()) == {"example.paper.plus": "now-passes"}
    assert kinds(run('if r["n"] == 6: reply["y"] = 0')) == {"example.paper.minus": "wrong"}
    declined = run('if r["n"] == 6: reply = {"unsupported": "no"}')
    assert list(kinds(declined).values()) == ["now-unsupported"] * 2
    assert list(kinds(run(ops=[])).values()) == ["now-unsupported"] * 46

    run(only="example.signs-*", update_baseline=True)
    assert run(WRONG)["verdict"] == "passed"
    assert run(update_baseline=True)["operations"][0]["fresh"] > 0
    assert json.loads((tmp_path / "b.json").read_text())["known_failures"] == []


def test_a_fresh_failure_is_not_recorded(program, quick, tmp_path):
    command = program('if 40 <= r["n"] <= 60: reply["y"] = 0')
    run = quick(command, effort=1, baseline=tmp_path / "b.json", update_baseline=True)
    assert (kinds(run), run["known_failures"]) == ({"example.fresh": "wrong"}, [])


def test_a_version_1_baseline_opens_however_it_was_saved(program, quick, write):
    text = Path(__file__).with_name("baseline-1.json").read_text()
    saved = write(
        "b.json", "\ufeff\r\n" + text.replace("\n", "\r\n").replace("example", " Example")
    )
    run = quick(program(WRONG), baseline=saved)
    assert (run["verdict"], len(run["known_failures"])) == ("passed", 1)
    with pytest.warns(halfspec.InputWarning, match="not the id of a fixed case"):
        run = quick(program(WRONG), baseline=write("b.json", text.replace("plus", "pluss")))
    assert run["verdict"] == "failed"
