"""Halfspaces over ℝⁿ, noise, and the habits of real libraries."""

import json
from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import halfspec
from halfspec import spec
from halfspec._audit.kinds import claims
from halfspec._audit.options import AuditOptions
from halfspec._audit.scenarios import Scenario

VERSION_3 = Path(__file__).with_name("version-3.json")
FIFTH = Fraction(1, 5)


def audit(learner, **claim):
    return halfspec.audit(learner, **{"hypotheses": "linear", "jobs": 1} | claim)


@pytest.mark.parametrize(
    "claim",
    [
        {"hypotheses": "linear", "n": 1},
        {"hypotheses": "linear", "n": 3, "noise": "massart:0.3"},
        {"hypotheses": "linear", "n": 5, "margin": "0.3", "noise": "random:1/7"},
        {"hypotheses": "linear", "margin": 1, "realizable": True},
        {"hypotheses": "ranking", "n": 4, "noise": "massart:0.2"},
        {"hypotheses": "dnf", "n": 4, "noise": "random:0.1"},
    ],
)
def test_every_distribution_of_the_search_is_one_that_the_claim_speaks_of(claim):
    (g,) = claims(AuditOptions(samples=50, **claim))
    rounds = islice(g.open_model(Random(0), effort=1).rounds(), 7)
    cases = [case for batch in rounds for case in batch.subjects]
    assert cases
    for case in cases:
        assert Scenario.of(g, case.weights, case.witness).witness_error == case.witness_error


@pytest.mark.parametrize("learner", ["linear_model:LogisticRegression", "svm:LinearSVC"])
def test_noise_is_the_cause_where_a_convex_loss_fails(learner):
    result = audit(f"sklearn.{learner}", noise="random:0.2", one_label="constant")
    found = result.counterexample
    assert len(found.answers) <= 8
    assert found.witness_error == FIFTH
    assert result.sizes[0].without_noise.failures == 0
    assert "<img" in halfspec.html_report(result)


def test_a_stored_file_of_version_3_opens_whole_and_the_fault_is_real():
    stored = json.loads(VERSION_3.read_text())
    found = halfspec.replay(VERSION_3, LogisticRegression, jobs=1).counterexample
    assert (found.to_json() | {"version": 3, "runs": 5, "failures": 5}).items() >= stored.items()
    X = np.array(list(found.answers) * 500, dtype=float)
    y = np.array([spec.RealHalfspace(**stored["witness"])(x) for x in X])
    assert LogisticRegression().fit(X, y).score(X, y) == 1
    assert halfspec.replay(VERSION_3, "exact", effort=0.05, jobs=1).passed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"noise": "random:1/4"}, "outside the noise model"),
        ({"noise": "massart:1/10"}, "outside the noise model"),
        ({"witness": {"weights": [0, 1], "bias": 0}}, "outside the noise model"),
        ({"margin": "1/5"}, "not a member"),
        ({"factor": "1/2"}, "factor must be"),
        ({"distribution": [{"row": ["1/3", 0], "y": 1, "p": 1}]}, "outside the domain"),
    ],
)
def test_replay_holds_a_file_to_its_claim(write, change, cause):
    path = write("saved.json", json.dumps(json.loads(VERSION_3.read_text()) | change))
    with pytest.raises(halfspec.InputError, match=cause):
        halfspec.replay(path, "exact")


@pytest.mark.slow
def test_a_looser_bound_forgives_the_same_distribution():
    options = {"effort": 0.05, "jobs": 1}
    assert halfspec.replay(VERSION_3, LogisticRegression, factor=2, **options).passed
    loose = halfspec.replay(
        VERSION_3, LogisticRegression, noise="massart:0.4", bound="eta", **options
    )
    assert loose.passed
    assert "Pr[Err(h) > 2/5 + 1/10] <= 1/10" in str(loose)


def test_a_counterexample_to_a_factor_is_past_that_factor():
    found = audit("sklearn.linear_model:RidgeClassifier", factor=3).counterexample
    assert found.error > 3 * found.witness_error + Fraction(1, 10)


def test_a_fault_of_floats_is_shrunk_to_two_points_that_floats_hold(zoo):
    found = audit(zoo("real").Float32).counterexample
    first, second = (np.array(x, dtype=float) for x in found.answers)
    assert (first != second).any()
    assert (first.astype(np.float32) == second.astype(np.float32)).all()
    assert all(Fraction(repr(float(t))) == t for x in found.answers for t in x)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(17))
def test_each_fault_of_real_numbers_is_refuted(zoo, number):
    assert audit(zoo("real").FAULTY[number], jobs=2).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim", [{}, {"noise": "random:0.2"}, {"n": 3, "margin": 0.1, "realizable": True}]
)
def test_exact_passes(claim):
    result = audit("exact", effort=0.4, proper="margin" not in claim, erm=True, **claim)
    assert result.passed, result


@pytest.mark.slow
def test_the_perceptron_makes_one_over_the_margin_squared_mistakes(zoo):
    claim = {"n": 30, "margin": "1/5"}
    result = audit(zoo("real").Perceptron, mistakes="own", effort=0.1, **claim)
    assert (result.verdict, result.sizes[0].guarantee.mistakes) == ("passed", 25)
    found = audit(zoo("real").Perceptron, mistakes=24, **claim).counterexample
    assert (found.mistakes, len(found.sequence)) == (25, 25)


def test_real_valued_data_needs_no_sample_size():
    X, y = np.array([[0.5], [1.5], [2.5], [3.5], [90.0]]), np.array([0, 0, 1, 1, 0])
    result = halfspec.audit("sklearn.svm:LinearSVC", data=(X, y), jobs=1)
    assert result.to_json()["class"] == "linear"
    assert (result.verdict, result.sizes[0].data.optimum) == ("refuted", FIFTH)


def test_findings_name_the_flags_that_a_library_needs(learner):
    picky = learner("""
        def fit(self, X, y):
            assert set(y) <= {0, 1}, "Expected the classes [0 1]"
            assert len(set(y)) == 2, "there is one class"
            return super().fit(X, 2 * y - 1)
        def predict(self, X):
            return super().predict(X) > 0
    """)
    claim = {"n": 2, "samples": 2000, "effort": 0.05, "jobs": 1}
    assert "--labels 01" in str(halfspec.audit(picky, **claim))
    assert "--one-label constant" in str(halfspec.audit(picky, labels="01", **claim))
    halfspec.assert_learns(picky, labels="01", one_label="constant", **claim)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ({"noise": "random:0.5"}, "below 1/2"),
        ({"noise": "0.2"}, "random:ETA or massart:ETA"),
        ({"noise": "random:0.1", "realizable": True}, "takes no realizable"),
        ({"noise": "random:0.1", "mistakes": 3}, "mistakes takes no noise"),
        ({"bound": "eta"}, "needs noise"),
        ({"factor": 2, "realizable": True}, "which is 0 here"),
        ({"margin": 2}, "the margin must be"),
        ({"margin": 0.1, "hypotheses": "halfspace"}, "margin is for the class linear"),
        ({"uniform": True}, "uniform needs"),
        ({"label": "y"}, "says how to read data"),
    ],
)
def test_bad_usage(claim, cause):
    with pytest.raises(ValueError, match=cause):
        audit("exact", **claim)
