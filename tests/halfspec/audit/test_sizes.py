"""What a pass means at a sample size, and how many examples a learner needs."""

import re
from base64 import b64decode

import numpy as np
import pytest

import halfspec


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        {"n": 300, "samples": 800, "epsilon": 0.45},
        {"n": 60, "samples": 200, "epsilon": 0.9, "realizable": True},
        {"hypotheses": "ranking", "n": 40, "samples": 500, "epsilon": 0.3},
        {"hypotheses": "conjunction", "n": 30, "samples": 500, "epsilon": 0.45},
        {"hypotheses": "linear", "samples": 500, "epsilon": 0.45},
    ],
)
def test_a_table_is_refuted_where_the_points_outnumber_the_examples(claim):
    assert halfspec.audit("table", effort=0.05, jobs=1, **claim).verdict == "refuted"


@pytest.mark.slow
def test_a_pass_that_a_table_would_earn_says_so_and_names_sizes_where_it_would_not():
    claim = {"n": 3, "effort": 0.1, "jobs": 1}
    result = halfspec.audit("table", samples=500, **claim)
    note = result.to_json()["table_would_pass"]
    assert "a lookup table would pass too" in str(result)
    assert not halfspec.audit("table", samples=note["fails_at_samples"], **claim)
    assert not halfspec.audit("table", samples=500, **claim | {"n": note["fails_at_n"]})


def test_a_pass_that_a_table_would_not_earn_has_no_such_note():
    result = halfspec.audit("conjunction", hypotheses="conjunction", n=20, effort=0.05, jobs=1)
    assert (result.verdict, result.to_json()["table_would_pass"]) == ("passed", None)


def worst_failure_rate(points, samples, epsilon=0.1, runs=4000):
    """Of the table, on uniform marginals with equal noise and the target −1, by simulation."""
    rng, rates = np.random.default_rng(0), []
    for noise in np.arange(0, 0.45, 0.01):
        counts = rng.multinomial(samples, np.full(points, 1 / points), runs)
        wrong = (2 * rng.binomial(counts, noise) >= counts).mean(axis=1)
        rates.append(np.mean(wrong * (1 - 2 * noise) > epsilon))
    return max(rates)


@pytest.mark.slow
def test_samples_refutes_the_table_within_15_percent_of_its_worst_case():
    result = halfspec.samples("table", n=8, k=2, jobs=1)
    assert result.refuted_at < result.passed_at <= 1.5 * result.refuted_at
    assert worst_failure_rate(129, round(result.refuted_at / 0.85)) < 0.1
    assert not halfspec.replay(result.counterexample, "table", jobs=1)


@pytest.mark.slow
def test_samples_gives_a_curve_for_a_list(cli, tmp_path):
    short = ("--k", 1, "--epsilon", 0.3, "--realizable", "--effort", 0.2, "--jobs", 1)
    run = cli("samples", "table", "--n", "2,8", *short, "--json", "--html", "page.html")
    small, large = run.json["sizes"]
    assert run.returncode == 0
    assert small["refuted_at"] < small["passed_at"] <= large["refuted_at"] < large["stated_samples"]
    assert large["counterexample"]["samples"] == run.json["refuted_at"]
    (image,) = re.findall(r"base64,([^\"]+)", (tmp_path / "page.html").read_text())
    picture = b64decode(image).decode()
    assert "its own sample_size" in picture
    assert "mathdefault" not in picture


def test_samples_fails_if_no_size_passes(cli, learner):
    constant = learner("def predict(self, X): return np.ones(len(X))")
    run = cli("samples", constant, "--most", 50, "--jobs", 1, "--json")
    assert (run.returncode, run.json["refuted_at"], run.json["passed_at"]) == (1, 50, None)


def test_samples_reports_a_learner_that_breaks_down(learner):
    result = halfspec.samples(learner("def fit(self, X, y): 1 / 0"), n=2, effort=0.05, jobs=1)
    assert (result.verdict, result.refuted_at, result.passed_at) == ("error", None, None)
    assert "ZeroDivisionError" in str(result)


@pytest.mark.slow
def test_samples_passes_no_size_that_its_own_counterexample_refutes():
    result = halfspec.samples("table", n=3, jobs=1)
    assert all(each["failures"] < 0.1 * each["runs"] for each in result.to_json()["cleared"])
    assert result.to_json()["cleared"]
    assert halfspec.replay(result.counterexample, "table", samples=result.passed_at, jobs=1)
