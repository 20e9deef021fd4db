"""A user's class, from a file outside the checkout."""

import shutil
from dataclasses import dataclass
from math import dist
from random import Random

import numpy as np
import pytest

import halfspec
from halfspec import oracles
from halfspec._audit.spaces.real_families import Survey
from halfspec.extend import AuditClass, Reals, Turn, audit_class, finite_class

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
    for name in ("thresholds.py", "parities.py", "boxes.py"):
        shutil.copy(root / "examples" / name, tmp_path)


@pytest.mark.slow
def test_the_short_example_is_searched_shrunk_saved_and_replayed(real_cli, examples, tmp_path):
    assert len((tmp_path / "thresholds.py").read_text().splitlines()) < 20
    learner = "thresholds.py:Leftmost"
    found = real_cli("audit", learner, *CLASS, *SHORT, "--save", "saved.json").json[
        "counterexample"
    ]
    assert (found["version"], len(found["distribution"])) == (4, 2)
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


BOX = ("--load", "boxes.py", "--class", "box", "--n", 6, "--realizable", "--jobs", 1, "--json")
OPEN = """
class Open(Tightest):
    def predict(self, X):
        return np.where(((X > self.low) & (X < self.high)).all(1), 1, -1)
"""


@pytest.mark.slow
def test_boxes_are_audited_saved_and_replayed(real_cli, examples, tmp_path):
    with (tmp_path / "boxes.py").open("a") as file:
        file.write(OPEN)
    assert real_cli("audit", "boxes.py:Tightest", *BOX, "--effort", 0.1).returncode == 0
    for faulty in ["boxes.py:Open", "boxes.py:InFloat32"]:
        found = real_cli("audit", faulty, *BOX, "--save", "saved.json").json
        assert len(found["counterexample"]["distribution"]) <= 4
        assert real_cli("replay", "saved.json", faulty, *BOX[:2]).returncode == 1
    assert (
        real_cli("replay", "saved.json", "boxes.py:Tightest", *BOX[:2], "--effort", 0.1).returncode
        == 0
    )


@dataclass(frozen=True)
class Shape:
    kind: str
    numbers: tuple

    def __call__(self, x):
        *centre, size = self.numbers
        if self.kind == "disc":
            return 1 if dist(x, centre) <= size else -1
        if self.kind == "stump":
            return 1 if x[-1] > centre[-1] else -1
        return 1 if centre[0] <= x[0] < centre[0] + size else -1


def shapes(kind, offset):
    class Shapes(AuditClass):
        def __init__(self, n):
            self.n, self.space, self.dimension = n, Reals(n), n + 1

        def __str__(self):
            return f"{kind}s"

        def __contains__(self, h):
            return isinstance(h, Shape) and h.kind == kind

        def member(self, turn):
            centre = [round(offset + turn.rng.gauss(0, 3), 1) for _ in range(self.n)]
            return Shape(kind, (*centre, turn.pick([0.01, 0.5, 2.0])))

        def dump(self, h):
            return {"centre": h.numbers[:-1], "size": h.numbers[-1]}

        def load(self, fields):
            return Shape(kind, (*fields["centre"], fields["size"]))

    return audit_class(f"my-{kind}")(Shapes)


@pytest.mark.parametrize("offset", [0, 10**4])
@pytest.mark.parametrize(("kind", "n"), [("disc", 2), ("disc", 9), ("slab", 1), ("stump", 4)])
def test_a_boundary_is_found_from_labels_however_small_or_far_the_member(kind, n, offset):
    audited = shapes(kind, offset)(n)
    for number in range(3):
        h = audited.member(Turn(number, Random(number), 0.1))
        survey = Survey(audited, h, Random(0))
        labels = list(map(h, survey.points(40)))
        assert (labels.count(1), labels.count(-1)) == (20, 20)
        below, above = survey.across((-1e-6, 1e-6))
        assert (h(below) != h(above), dist(below, above) < 0.1) == (True, True)


def stump(X, y, digits=None):
    """The threshold is the largest negative value."""
    threshold = X[y == -1, -1].max(initial=-np.inf)
    threshold = threshold if digits is None else round(threshold, digits) + 10.0**-digits
    return lambda X: np.where(X[:, -1] > threshold, 1, -1)


@pytest.mark.slow
def test_a_stump_that_rounds_its_threshold_is_refuted():
    shapes("stump", 500)
    claim = {"hypotheses": "my-stump", "n": 3, "realizable": True, "jobs": 1, "effort": 0.3}
    assert halfspec.audit(stump, **claim).passed
    assert halfspec.audit(stump, **claim, params={"digits": 6}).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "flags", "cause"),
    [
        ("boxes.py", "return 1 if all", "return x[9] if all", [], "broke at boxes.py, line"),
        ("boxes.py", "else -1\n", "else 0\n", [], "the label 0, not +1 or -1"),
        ("boxes.py", "member(self, turn)", "member(self)", [], "member(self, turn)"),
        ("boxes.py", "return Box(low, high)", "return low", [], "must be a function"),
        ("boxes.py", "return Box(low, high)", "raise SystemExit(1)", [], "SystemExit"),
        ("boxes.py", "Reals(n), 2 * n", "Reals(n), None", [], "`dimension`"),
        (
            "parities.py",
            "return (-1) **",
            "return 1 // (x[0] + x[1] != 3) * (-1) **",
            ["--uniform", "--n", 12, "--samples", 50],
            "ZeroDivisionError",
        ),
    ],
)
def test_a_flaw_in_a_class_is_bad_input(real_cli, examples, tmp_path, file, old, new, flags, cause):
    path = tmp_path / file
    path.write_text(path.read_text().replace(old, new))
    name = {"boxes.py": "box", "parities.py": "parity"}[file]
    run = real_cli("audit", "table", "--load", file, "--class", name, "--jobs", 1, *flags)
    assert (run.returncode, cause in run.stderr) == (2, True), run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("false", [0, -1])
def test_data_gives_the_cube_a_distribution(false):
    X = np.where(np.random.default_rng(0).random((60, 4)) < 0.7, 1, false)
    y = np.where((X[:, 0] == 1) & (X[:, 2] == false), 1, -1)
    claim = {"hypotheses": "conjunction", "jobs": 1, "effort": 0.05}
    result = halfspec.audit("conjunction", data=(X, y), **claim).to_json()
    assert (result["n"], result["data"]["optimum"], result["data"]["error"]) == (4, 0, 0)
    with pytest.raises(ValueError, match="only 1 and -1, or only 1 and 0"):
        halfspec.audit("conjunction", data=(X + 2, y), **claim)


@pytest.mark.slow
def test_data_needs_no_best_member():
    shapes("stump", 0)
    X = np.random.default_rng(0).normal(0, 3, (30, 2))
    y = np.where(X[:, 1] > 1, 1, -1)
    claim = {"hypotheses": "my-stump", "realizable": True, "jobs": 1, "effort": 0.05}
    result = halfspec.audit(stump, data=(X, y), **claim).to_json()
    assert (result["n"], result["data"]["optimum"], result["verdict"]) == (2, 0, "passed")
