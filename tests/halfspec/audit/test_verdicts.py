"""Faulty learners are refuted, sound ones pass, and the evidence can be checked from outside."""

import shutil
import sys
from fractions import Fraction

import pytest

import halfspec
from halfspec import oracles, spec

SUBTLE = """
    OneCollision ShortOfData CountsOverflow DropsRareFeatures IgnoresRareClass
    SometimesLosesTheOrigin DropsRepeats
"""


def check_from_outside(audit, members, most=6):
    """Recompute the counterexample from its JSON alone."""
    document = audit.to_json()
    assert document["verdict"] == "refuted", str(audit)
    found = document["counterexample"]
    rows = found["distribution"]
    d = spec.Distribution({(tuple(row["x"]), row["y"]): Fraction(row["p"]) for row in rows})
    named = found["witness"]
    witness = spec.Ranking(named["ranking"]) if "ranking" in named else spec.Halfspace(**named)
    error = sum(
        Fraction(row["p"]) for row, a in zip(rows, found["answers"], strict=True) if a != row["y"]
    )
    assert sum(Fraction(row["p"]) for row in rows) == 1
    assert witness in members
    assert all(members.has_point(x) for x, _ in d)
    assert error > spec.err(witness, d) + Fraction(found["epsilon"])
    assert found["failures"] > found["runs"] * Fraction(found["delta"])
    assert len(rows) <= most
    return d, witness


@pytest.mark.parametrize("name", SUBTLE.split())
def test_a_subtle_fault_is_refuted(zoo, name):
    audit = halfspec.audit(getattr(zoo("faulty"), name), n=8, samples=20_000, jobs=1)
    check_from_outside(audit, spec.Halfspaces(8, 2), most=260)
    assert audit.findings == ()


@pytest.mark.slow
def test_a_learner_that_fails_less_often_than_delta_passes(zoo):
    audit = halfspec.audit(zoo("sound").RarelyWrong, n=3, samples=2000, jobs=1)
    assert audit, str(audit)
    assert audit.distributions > 500
    assert "Could have missed: a failure rate below 0.1" in str(audit)


@pytest.mark.parametrize("name", ["linear_model:LogisticRegression", "svm:LinearSVC"])
def test_a_convex_surrogate_is_no_agnostic_learner(name):
    audit = halfspec.audit(f"sklearn.{name}", jobs=1)
    d, witness = check_from_outside(audit, spec.Halfspaces(6, 2))
    assert spec.err(witness, d) == oracles.erm(spec.Halfspaces(6, 2), d).error


@pytest.mark.skipif(not shutil.which("liblinear-train"), reason="needs liblinear-tools")
def test_liblinear_is_no_agnostic_learner():
    commands = halfspec.TrainPredict(
        "liblinear-train -q -B 1 {train} {model}", "liblinear-predict -q {test} {model} {out}"
    )
    check_from_outside(halfspec.audit(commands, jobs=1), spec.Halfspaces(6, 2))


@pytest.mark.parametrize(
    ("hypotheses", "members"),
    [("binary", spec.BinaryHalfspaces(4, 2)), ("ranking", spec.Rankings(4))],
)
def test_the_witness_is_a_member_of_the_audited_class(zoo, quick, hypotheses, members):
    options = {"hypotheses": hypotheses, "n": 4}
    check_from_outside(quick(zoo("faulty").NearestMean, effort=1, **options), members, most=8)
    assert quick(zoo("sound").Table, **options).passed


def test_shrinking_keeps_a_distribution_realizable(zoo, quick):
    audit = quick(zoo("faulty").LeastSquares, realizable=True, effort=1)
    d, witness = check_from_outside(audit, spec.Halfspaces(3, 2))
    assert spec.err(witness, d) == 0


def test_a_learner_that_noise_defeats_passes_as_a_realizable_one(zoo, quick):
    first_label = zoo("faulty").KeepsLastLabel
    assert quick(first_label).verdict == "refuted"
    assert quick(first_label, realizable=True).passed


@pytest.mark.slow
def test_a_large_domain_is_never_listed(quick):
    audit = quick("table", n=1000, k=3, samples=200, sparse=True, effort=0.3)
    check_from_outside(audit, spec.Halfspaces(1000, 3), most=2000)


@pytest.mark.parametrize(
    "options",
    [{"n": 1, "k": 1}, {"n": 1, "k": 5}, {"n": 2, "hypotheses": "ranking"}, {"epsilon": 0.99}],
    ids=str,
)
def test_the_table_passes_at_the_edges(zoo, quick, options):
    assert quick(zoo("sound").Table, **options).passed


@pytest.mark.slow
def test_a_claimed_bound_is_audited_at_each_size(learner, quick):
    target = learner("def sample_size(self, n, k, epsilon, delta): return 2 * n / epsilon**2")
    audit = quick(target, n=[1, 30], epsilon=["1/10", 0.2], samples=None, effort=0.3)
    sizes = [(s["n"], s["samples"], s["verdict"]) for s in audit.to_json()["sizes"]]
    assert [size[:2] for size in sizes] == [(1, 200), (1, 50), (30, 6000), (30, 1500)]
    assert [size[2] for size in sizes[::2]] == ["passed", "refuted"]
    spent = [done.test.alpha for size in audit.sizes for done in size.confirmations]
    assert sum(spent) < Fraction(1, 1000)


def test_a_seed_fixes_the_report_whatever_the_jobs(zoo, quick):
    one, two, other = (
        quick(zoo("faulty").OftenWrong, effort=0.3, seed=seed, jobs=jobs).to_json()
        for seed, jobs in [(1, 1), (1, 2), (2, 1)]
    )
    assert one == two
    assert one["sizes"] != other["sizes"]


def test_a_crash_counts_as_no_failure_and_is_not_dropped(learner, quick):
    """It is wrong whenever it answers, but it answers on only a twentieth of its samples."""
    target = learner("""
        def decide(self, plus, minus, rng):
            assert rng.random() < 0.05
            return np.where(plus >= minus, -1, 1)
    """)
    audit = quick(target, effort=0.3)
    assert (audit.verdict, audit.counterexample) == ("error", None)


def test_your_own_data_gives_the_exact_distance(write, quick):
    path = write("own.svm", "-1\n" * 5 + "1 1:1\n1 2:1\n1 1:-1 2:-1\n" * 2)
    audit = quick("sklearn.linear_model:LogisticRegression", data=path, n=None, samples=5000)
    report = audit.to_json()["data"]
    assert (report["optimum"], report["exact"], audit.verdict) == ("2/11", True, "refuted")
    assert Fraction(report["excess"]) == Fraction(report["error"]) - Fraction(2, 11) > 0.1


def test_a_program_passes_through_the_protocol(root, quick):
    assert quick(halfspec.Command([sys.executable, root / "examples/table.py"])).passed


@pytest.mark.slow
def test_an_estimator_is_cloned_and_seeded(quick):
    from sklearn.pipeline import make_pipeline
    from sklearn.tree import DecisionTreeClassifier

    pipeline = make_pipeline(DecisionTreeClassifier(splitter="random"))
    assert quick(pipeline).passed
    assert quick(pipeline, params={"decisiontreeclassifier__max_depth": 1}).verdict == "refuted"
