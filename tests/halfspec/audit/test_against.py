"""`--against`: a learner is held to a reference's mean error."""

import json
import shutil
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

import halfspec
from halfspec._audit.kinds.against import BettingTest
from halfspec._audit.model import Record, Run
from halfspec._audit.trial import Outcome

VERSION_4 = Path(__file__).with_name("version-4-against.json")
SHORT = ("--n", 2, "--samples", 200, "--effort", 0.05, "--jobs", 1)
CONSTANT = "def predict(self, X): return np.ones(len(X))"


def says_plus(X, y):
    return lambda X: np.ones(len(X))


def test_the_evidence_can_be_checked_from_outside_and_the_page_shows_both(zoo, quick):
    audit = quick(zoo("faulty").DropsRepeats, against=zoo("sound").Table, samples=200)
    found = audit.to_json()["counterexample"]
    rows = found["distribution"]

    def error(answers):
        return sum(Fraction(r["p"]) for r, a in zip(rows, answers, strict=True) if a != r["y"])

    assert error(found["answers"]) == Fraction(found["error"])
    assert error(found["reference_answers"]) == Fraction(found["reference_error"])
    assert Fraction(found["excess"]) > Fraction(1, 10)
    assert len(rows) <= 4
    assert all(Fraction(row["p"]).denominator <= 1000 for row in rows)
    assert "<th>learner</th><th>reference</th>" in halfspec.html_report(audit)


def test_a_better_learner_passes_in_a_few_lines(zoo, quick):
    audit = quick(zoo("sound").Table, against=says_plus)
    assert audit, str(audit)
    assert len(str(audit).splitlines()) <= 10
    assert audit.to_json()["sizes"][0]["families"]


def test_a_learner_that_often_differs_from_itself_passes_against_itself(quick):
    def coin(X, y, salt, random_state):
        label = np.random.default_rng([salt, random_state]).choice([1, -1])
        return lambda X: np.full(len(X), label)

    audit = quick(coin, params={"salt": 1}, against=coin, against_params={"salt": 2}, samples=20)
    assert audit, str(audit)
    assert audit.sizes[0].largest_excess > 0.5
    assert "coin with salt=1 is no worse than coin with salt=2" in str(audit)


def is_refuted(differences, alpha):
    test = BettingTest(Fraction(1, 10), Fraction(1), alpha, most_runs=60, patience=20)
    for difference in differences:
        record = Record.of(Run(None, None, Outcome(is_finished=True), Fraction(difference)))
        if (decision := test.decide(record)) is not None:
            return decision
    return False


@pytest.mark.parametrize(
    ("values", "odds"), [((1, 0), (1, 9)), ((1, -1), (11, 9)), (("1/10",), (1,))]
)
def test_a_mean_of_exactly_epsilon_is_seldom_refuted(values, odds):
    rng, alpha = Random(0), Fraction(1, 5)
    assert sum(is_refuted(rng.choices(values, odds, k=60), alpha) for _ in range(200)) <= 40


def test_a_larger_mean_is_refuted():
    rng, alpha = Random(0), Fraction(1, 1000)
    assert sum(is_refuted(rng.choices((1, 0), k=60), alpha) for _ in range(50)) >= 40


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        {"hypotheses": "binary", "noise": "random:0.2"},
        {"hypotheses": "ranking"},
        {"hypotheses": "linear", "noise": "massart:0.3"},
        {"hypotheses": "linear", "margin": 0.2, "realizable": True},
        {"hypotheses": "dnf"},
    ],
    ids=str,
)
def test_it_works_for_every_class_and_noise(zoo, quick, claim):
    audit = quick(says_plus, against=zoo("sound").Table, samples=100, **claim)
    assert audit.verdict == "refuted"
    assert len(audit.counterexample.answers) <= 2


def test_your_own_data_gives_both_errors(zoo, quick):
    data = np.array([[0.5, 1], [1.5, -1], [2.5, -1], [3.5, -1]])
    audit = quick(says_plus, against=zoo("sound").Table, data=data, n=None, samples=200)
    assert (audit.sizes[0].data.error, audit.sizes[0].data.reference_error) == (0.75, 0)
    assert audit.sizes[0].confirmations[0].family == "your data"


def test_a_reference_may_speak_the_protocol(cli, learner, root):
    program = f"{sys.executable} {root / 'examples/table.py'}"
    run = cli("audit", learner(CONSTANT), "--against-command", program, *SHORT)
    assert (run.returncode, "table.py" in run.stdout) == (1, True)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("liblinear-train"), reason="needs liblinear-tools")
def test_a_reference_may_be_two_commands(cli, learner):
    train = ("--against-train", "liblinear-train -q -B 1 {train} {model}")
    predict = ("--against-predict", "liblinear-predict -q {test} {model} {out}")
    assert "Refuted" in cli("audit", learner(CONSTANT), *train, *predict, *SHORT).stdout


def test_two_interpreters_run_one_target_with_the_same_parameters(write, quick):
    """The newer "release" is the one without the variable."""
    learner = write(
        "release.py",
        "import os\ndef learn(X, y, sign):\n"
        "    return lambda x: sign * (y[0] if 'OLD_RELEASE' in os.environ else 1)\n",
    )
    old = Path(write("old", f'#!/bin/sh\nOLD_RELEASE=1 exec {sys.executable} "$@"\n'))
    old.chmod(0o755)
    audit = quick(
        f"{learner}:learn",
        against=f"{learner}:learn",
        params={"sign": 1},
        python=sys.executable,
        against_python=old,
        samples=20,
    )
    assert (audit.verdict, audit.findings, audit.sizes[0].lost_runs) == ("refuted", (), 0)


@pytest.mark.parametrize(
    ("breaks", "verdict"), [("len(set(y)) == 1", "passed"), ("True", "inconclusive")]
)
def test_a_reference_that_breaks_down_is_counted_apart(learner, quick, breaks, verdict):
    reference = learner(
        f"def fit(self, X, y):\n    assert not ({breaks})\n    return super().fit(X, y)", "old.py"
    )
    audit = quick(learner(), against=reference, samples=200)
    assert (audit.verdict, audit.findings) == (verdict, ())
    assert "Counted apart" in str(audit)


def test_a_new_crash_is_a_finding(learner, quick):
    crashing = learner("def fit(self, X, y): 1 / 0", "new.py")
    audit = quick(crashing, against=learner(), samples=20)
    assert (audit.verdict, audit.findings[0].kind) == ("error", "crash")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--against", "missing.py:Old"], "the reference: missing.py"),
        (["--against-param", "C=1"], "needs --against"),
        (["--against", "table", "--against-command", "true"], "name one reference"),
        (["--against", "table", "--laws", "all"], "--against takes no --laws"),
        (["--against", "table", "--factor", 2], "--against takes no --factor"),
    ],
)
def test_a_bad_reference_is_no_fault_of_the_learner(cli, learner, flags, cause):
    run = cli("audit", learner(), *flags, *SHORT)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_a_file_of_version_4_opens_whole_and_needs_its_reference_again(zoo):
    table, faulty = zoo("sound").Table, zoo("faulty").DropsRepeats
    with pytest.raises(ValueError, match="nothing that a file names is run"):
        halfspec.replay(VERSION_4, faulty, jobs=1)
    found = halfspec.replay(VERSION_4, faulty, against=table, jobs=1).counterexample.to_json()
    saved = json.loads(VERSION_4.read_text())
    assert found | {"runs": saved["runs"]} == saved
    assert halfspec.replay(VERSION_4, table, against=table, jobs=1)


def test_assert_learns_takes_a_reference(zoo):
    with pytest.raises(AssertionError, match="is no worse than Table"):
        halfspec.assert_learns(says_plus, against=zoo("sound").Table, n=2, samples=50, jobs=1)


@pytest.mark.slow
def test_a_seed_fixes_the_report_whatever_the_jobs(zoo, quick):
    faulty, table = zoo("faulty").OftenWrong, zoo("sound").Table
    one, two = (quick(faulty, against=table, samples=99, jobs=jobs) for jobs in (1, 2))
    assert one.to_json() == two.to_json()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["CastsToFloat32", "DropsDuplicates", "NeedsAGain"])
def test_a_regression_is_refuted_on_a_few_points(zoo, name):
    new, old = next(pair for pair in zoo("regressed").REGRESSIONS if pair[0].__name__ == name)
    audit = halfspec.audit(new, against=old, hypotheses="linear", jobs=1)
    assert len(audit.counterexample.answers) <= 8


@pytest.mark.slow
def test_a_regression_that_needs_many_points_is_shrunk_in_few_runs_to_round_masses(zoo):
    pair = zoo("regressed").LosesTheLastChunk, zoo("regressed").Logistic
    audit = halfspec.audit(pair[0], against=pair[1], hypotheses="linear", jobs=1)
    assert audit.sizes[0].runs < 1000
    assert all(mass.denominator <= 10**6 for mass in audit.counterexample.distribution.values())
