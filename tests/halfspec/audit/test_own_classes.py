"""A user's class, from a file outside the checkout."""

import shutil

import pytest

import halfspec
from halfspec import oracles
from halfspec.extend import finite_class

CLASS = ("--load", "thresholds.py", "--class", "threshold", "--n", 50)
SHORT = ("--effort", 0.05, "--jobs", 2, "--json")


@finite_class("interval", points=lambda n: [(i / 10,) for i in range(n)])
def intervals(n):
    ends = [(a / 10, b / 10) for a in range(n) for b in range(a, n + 1)]
    return [lambda x, a=a, b=b: 1 if a <= x[0] < b else -1 for a, b in ends]


class Halving:
    """Among the intervals on 8 points."""

    def __init__(self):
        self.alive = intervals(8)

    def partial_fit(self, X, y):
        self.alive = [h for h in self.alive if h(X[0]) == y[0]]

    def predict(self, X):
        return [1 if sum(h(x) for h in self.alive) >= 0 else -1 for x in X]


def audit(learner, **claim):
    return halfspec.audit(
        learner, **{"hypotheses": "interval", "n": 8, "effort": 0.05, "jobs": 1} | claim
    )


@pytest.fixture
def examples(root, tmp_path):
    for name in ("thresholds.py", "parities.py"):
        shutil.copy(root / "examples" / name, tmp_path)


@pytest.mark.slow
def test_the_short_example_is_searched_shrunk_saved_and_replayed(real_cli, examples, tmp_path):
    assert len((tmp_path / "thresholds.py").read_text().splitlines()) < 20
    learner = "thresholds.py:Leftmost"
    found = real_cli("audit", learner, *CLASS, *SHORT, "--save", "saved.json").json[
        "counterexample"
    ]
    assert (found["version"], len(found["distribution"])) == (3, 2)
    assert set(found["distribution"][0]) == {"row", "y", "p"}
    assert real_cli("replay", "saved.json", learner, *CLASS[:2], *SHORT).returncode == 1
    unloaded = real_cli("replay", "saved.json", learner)
    assert (unloaded.returncode, "needs --load" in unloaded.stderr) == (2, True)
    sound = real_cli("audit", learner, *CLASS, *SHORT, "--realizable", "--proper", "--erm")
    assert sound.json["verdict"] == "passed"


@pytest.mark.slow
def test_the_example_of_the_full_protocol(real_cli, examples):
    claim = ("--load", "parities.py", "--class", "parity", "--n", 24, "--samples", 200, *SHORT)
    assert real_cli("audit", "parities.py:Elimination", *claim, "--proper").returncode == 0
    found = real_cli("audit", "sklearn.linear_model:Perceptron", *claim, "--uniform").json
    assert len(found["counterexample"]["witness"]["variables"]) in (2, 3)


@pytest.mark.slow
def test_a_table_passes_and_is_neither_proper_nor_general():
    result = audit("table", proper=True)
    assert [finding.kind for finding in result.findings] == ["improper"]
    assert audit("table", n=40, samples=30).verdict == "refuted"


def test_the_adversary_forces_the_littlestone_dimension_and_no_more_than_halving_allows():
    least = oracles.littlestone_dimension(intervals(8))
    assert audit(Halving, mistakes=least - 1, effort=1).verdict == "refuted"
    assert audit(Halving, mistakes=5).passed


def test_the_oracles_take_it_too():
    assert oracles.vc_dimension(intervals(8)) == 2
    sample = [((0.1,), 1), ((0.2,), -1), ((0.3,), 1)]
    assert oracles.erm(intervals(8), sample).cost == 1


@pytest.mark.parametrize(
    ("points", "members", "cause"),
    [
        ("[(0,)]", "[]", "is empty"),
        ("[]", "[lambda x: 1]", "no point"),
        ("[(0,)]", "[lambda x: 0]", "the label 0, not +1 or -1"),
        ("[(0,)]", "[lambda x: True]", "the label True"),
        ("[(0,)]", "[lambda x: x[5]]", "broke at mine.py, line 4: IndexError"),
        ("[(0,), (1, 2)]", "[lambda x: 1]", "some points have 1 numbers"),
        ("[('a',)]", "[lambda x: 1]", "not a row of finite numbers"),
        ("[(i,) for i in range(999)]", "iter(lambda: abs, None)", "too large to list"),
    ],
)
def test_a_bad_class_is_refused_with_the_cause(cli, write, points, members, cause, request):
    name = f"bad{request.node.callspec.indices['cause']}"
    head = f"import halfspec.extend as e\n@e.finite_class({name!r}, points=lambda n: {points})"
    write("mine.py", f"{head}\ndef members(n):\n    return {members}\n")
    run = cli("audit", "table", "--load", "mine.py", "--class", name)
    assert run.returncode == 2
    assert cause in run.stderr
