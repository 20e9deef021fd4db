"""The audit of the classes over the cube, in its three models."""

import json
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from scipy.stats import binom

import halfspec
from halfspec import impl, spec
from halfspec._audit.kinds import claims, read_scenario
from halfspec._audit.kinds.uniform import Exam, UniformScenario
from halfspec._audit.options import AuditOptions
from halfspec._audit.spaces.families import Draft

HERE = Path(__file__).parent
TENTH = Fraction(1, 10)
CUBE_CLASSES = [
    *("conjunction", "disjunction", "dnf", "tree", "intersection"),
    *("decision-list", "weighted-halfspace", "ptf"),
]


def audit(learner, hypotheses, **claim):
    return halfspec.audit(learner, hypotheses=hypotheses, **{"effort": 0.05, "jobs": 1, **claim})


@pytest.fixture
def program(root):
    return halfspec.Command([sys.executable, root / "examples/elimination.py"])


@pytest.mark.parametrize("name", CUBE_CLASSES)
@pytest.mark.parametrize(("n", "size"), [(1, 1), (1, 5), (7, 2), (12, 8)])
def test_targets_are_members_and_survive_a_file(tmp_path, name, n, size):
    (g,) = claims(AuditOptions(hypotheses=name, n=n, size=size, samples=9, uniform=True))
    targets = [Draft(g, Random(turn)).member(turn) for turn in range(100)]
    assert all(f in g.audited for target in targets for f in (target, *g.audited.simpler(target)))
    assert len(set(targets)) > (1 if size == 1 else 3)
    UniformScenario(g, targets[2]).save(tmp_path / "saved.json")
    assert read_scenario(tmp_path / "saved.json").witness == targets[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("learner", "hypotheses", "claim"),
    [
        ("conjunction", "conjunction", {"n": 20, "uniform": True}),
        ("winnow", "disjunction", {"n": 12, "size": 2}),
        ("dnf", "dnf", {"n": 5, "term_length": 2, "mistakes": "own"}),
        ("ptf", "intersection", {"n": 3, "mistakes": "own"}),
    ],
)
def test_a_sound_learner_passes(learner, hypotheses, claim):
    result = audit(learner, hypotheses, **claim)
    assert result.passed, result


@pytest.mark.parametrize("place", [1, 2])
def test_a_faulty_learner_is_refuted_in_a_report_that_opens(zoo, tmp_path, place):
    faults = zoo("faulty_cube")
    learner, claim = faults.FAULTS[place]
    options = {"params": faults.params(learner, claim), "jobs": 1}
    result = halfspec.audit(learner, **claim, **options)
    assert result.verdict == "refuted"
    assert "Refuted" in str(result)
    (tmp_path / "report.json").write_text(json.dumps(result.to_json()))
    assert read_scenario(tmp_path / "report.json").witness == result.counterexample.witness


@pytest.mark.slow
def test_the_perceptron_is_refuted_at_winnows_bound():
    bound = impl.Winnow(64).mistake_bound(2)
    found = audit("sklearn.linear_model:Perceptron", "disjunction", n=64, size=2, mistakes=bound)
    sequence = found.counterexample.sequence
    assert found.counterexample.witness in spec.Disjunctions(64, 2)
    assert (found.counterexample.mistakes, len(sequence)) == (bound + 1, bound + 2)
    assert halfspec.replay(found.counterexample, "winnow", effort=0.05, jobs=1).passed


def test_the_adversary_reaches_the_optimal_bound(program):
    assert audit(program, "conjunction", n=6, mistakes="own").passed
    one, two = (audit(program, "conjunction", n=6, mistakes=6, effort=1, jobs=j) for j in (1, 2))
    assert one.to_json() == two.to_json()
    assert spec.online_mistakes(impl.Elimination(6), one.counterexample.sequence) == 7


def test_a_crash_comes_with_its_sequence(learner):
    body = """
        def partial_fit(self, X, y):
            assert y[0] == 1
        def predict(self, X):
            return np.ones(len(X))
    """
    result = audit(learner(body), "conjunction", mistakes=7)
    (finding,) = result.to_json()["findings"]
    assert (result.verdict, finding["stage"]) == ("error", "partial_fit")
    assert finding["input"]["sequence"][-1]["y"] == -1


@pytest.mark.parametrize("epsilon", [Fraction(1, 1000), TENTH, Fraction(9, 10)])
def test_random_test_points_are_allowed_for(epsilon):
    (g,) = claims(AuditOptions(hypotheses="dnf", n=40, epsilon=epsilon, size=2, uniform=True))
    exam = Exam.of(g)
    flagged = binom.sf(int(exam.allowed * exam.points), exam.points, float(epsilon))
    assert flagged <= exam.rate - TENTH


@pytest.mark.parametrize("model", ["pac", "uniform", "online"])
def test_a_stored_file_of_version_2_still_refutes(model):
    learner = "sklearn.linear_model:Perceptron"
    assert halfspec.replay(HERE / f"version-2-{model}.json", learner, jobs=1).verdict == "refuted"


def test_a_saved_label_is_not_taken_on_trust(write):
    saved = json.loads((HERE / "version-2-online.json").read_text())
    saved["sequence"][0]["y"] *= -1
    with pytest.raises(halfspec.InputError, match="the witness does not give"):
        read_scenario(write("saved.json", json.dumps(saved)))


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"hypotheses": "binary", "uniform": True}, "uniform needs a class over the cube"),
        ({"k": 2}, "its parameter is size"),
        ({"uniform": True, "mistakes": 3}, "mistakes takes no uniform"),
        ({"mistakes": -1}, "mistakes must be"),
        ({"term_length": 2}, "is for the class dnf"),
    ],
)
def test_bad_usage(claim, message):
    with pytest.raises(ValueError, match=message):
        audit("tree", **{"hypotheses": "tree", **claim})


def test_the_command_refuses_a_large_expansion(cli):
    run = cli("audit", "dnf", "--class", "dnf", "--n", 30, "--mistakes", "own", "--jobs", 1)
    assert (run.returncode, "205,891,132,094,649 terms" in run.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("model", [{}, {"uniform": True}, {"mistakes": 1000}])
def test_proper_over_the_cube(model):
    claim = {
        "n": 5,
        "proper": True,
        **({"samples": 400} | model if "mistakes" not in model else model),
    }
    proper = audit("elimination", "conjunction", **claim | {"size": 10})
    assert proper.passed, proper
    assert proper.sizes[0].hypotheses["checked"] > 0
    if "mistakes" in model:
        improper = audit("winnow", "dnf", **claim | {"size": 1, "params": {"size": 3}})
    else:
        improper = audit("table", "conjunction", **claim | {"samples": 20})
    assert "improper" in {finding.kind for finding in improper.findings}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["decision-list", "weighted-halfspace", "ptf"])
def test_the_newer_classes_tell_a_table_from_a_conjunction(name):
    assert audit("table", name, n=4).passed
    found = audit("conjunction", name, n=4, samples=3000).counterexample
    assert found.witness in found.guarantee.audited


@pytest.mark.slow
def test_random_noise_under_the_uniform_distribution():
    claim = {"n": 5, "uniform": True, "noise": "random:0.2", "samples": 4000}
    assert audit("table", "conjunction", **claim).passed
    found = audit("conjunction", "conjunction", **claim).counterexample
    assert found.error > Fraction(3, 10)
