import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import halfspec
from halfspec import oracles, spec
from halfspec._measure.families import FAMILIES

LEARNER = """
import numpy as np
class Mine:
    def fit(self, X, y):
        open("fits", "a").write(".")
        {}
    def predict(self, X):
        return np.where(X @ self.w >= 0, 1, -1)
"""
MINE = ("tradeoff", "--only", "--learner", "mine.py:Mine", "--n", "6,9", "--jobs", 1, "--json")


@pytest.mark.parametrize("family", FAMILIES)
def test_the_witness_is_optimal_on_every_triple(family):
    instance = FAMILIES[family](6, np.random.default_rng(0))
    x = instance.every_point()
    assert {tuple(row) for row in x.tolist()} == {
        p for p in spec.sparse_vectors(6, 3) if len(p) == 3
    }
    for support in combinations(range(1, 7), 3):
        rows = x[(np.abs(x) == support).all(axis=1)]
        plus = np.rint(100 * instance.chance_of_plus(rows)).astype(int)
        pairs = zip(map(tuple, rows.tolist()), plus.tolist(), strict=True)
        weights = {(p, y): w for p, c in pairs for y, w in ((1, c), (-1, 100 - c))}
        lost = np.where(instance.witness(rows) == 1, 100 - plus, plus).sum()
        assert lost == oracles.erm(spec.Halfspaces(6, 3), weights).cost


@pytest.mark.slow
def test_the_table_needs_cubic_samples_and_the_spectral_learner_far_fewer():
    options = {"standard": False, "families": ["parity"], "jobs": 1}
    table = halfspec.tradeoff(["table"], n=[12, 24], **options).to_json()["curves"][0]
    spectral = halfspec.tradeoff(["spectral"], n=[40, 200], **options).to_json()["curves"][0]
    assert table["interval"][0] < table["exponent"] == pytest.approx(3.2, abs=0.2)
    assert spectral["exponent"] == pytest.approx(1.45, abs=0.2)
    # The table errs on half the unseen points, and reaches 0.35 once it has seen about 0.4 of all.
    assert table["points"][1]["samples"] == pytest.approx(0.42 * 16192, rel=0.15)
    small, large = table["points"]
    assert (small["exact"], Fraction(small["optimum"]), large["exact"]) == (
        True,
        Fraction(11, 40),
        False,
    )
    assert large["error_interval"][0] < Fraction(large["error"]) < large["error_interval"][1]


@pytest.mark.slow
def test_a_run_resumes_until_the_learner_changes(cli, write, tmp_path):
    write("mine.py", LEARNER.format("self.w = y @ X"))
    first = cli(*MINE, "--out", "out")
    statuses = {c["family"]: (c["status"], c["exponent"] is None) for c in first.json["curves"]}
    assert statuses["majority"] == ("learnt", False)
    assert statuses["parity"][1]
    assert (tmp_path / "out/tradeoff.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "fits").unlink()
    assert cli(*MINE, "--out", "out").json == first.json
    assert not (tmp_path / "fits").exists()

    write("mine.py", LEARNER.format("raise KeyError('oops')"))
    broken = cli(*MINE, "--out", "out")
    assert (broken.returncode, {c["status"] for c in broken.json["curves"]}) == (1, {"error"})


def test_a_cell_of_version_1_opens_and_a_damaged_one_is_measured_again(tmp_path):
    from halfspec._measure.store import Store

    stored = Path(__file__).with_name("tradeoff-cell-1.json").read_text()
    saved, store = json.loads(stored), Store(tmp_path)
    store.save(saved["key"], saved["point"])
    (path,) = (tmp_path / "cells").iterdir()
    for text, point in ((stored, saved["point"]), (stored[:-20], None), ("[]", None)):
        path.write_text(text)
        assert store.load(saved["key"]) == point


@pytest.mark.slow
def test_the_spectral_learner_is_not_agnostic():
    assert halfspec.audit("spectral", k=3, n=4, samples=5000, jobs=1).verdict == "refuted"


@pytest.mark.slow
def test_a_race_marks_what_learnt_and_what_ran_out_of_time(cli, write, tmp_path):
    slow = "len(y) > 40 and __import__('time').sleep(100); self.w = 0 * X[0]"
    write("mine.py", LEARNER.format("self.w = y @ X"))
    write("slow.py", LEARNER.format(slow))
    learners = ["--learner", "mine.py:Mine", "--learner", "slow.py:Mine", "--family", "majority"]
    flags = ["--at", 8, "--fit-timeout", 1, "--out", "out", "--html", "page.html", "--json"]
    run = cli("tradeoff", "--only", *learners, *flags)
    fits = (learner["fits"] for learner in run.json["learners"])
    mine, slow = ([(fit["samples"], fit["status"]) for fit in each] for each in fits)
    assert (run.returncode, mine[0], mine[-1][1]) == (0, (4, "missed"), "learnt")
    assert slow[-4:] == [(32, "missed"), (64, "timeout"), (128, "timeout"), (256, "timeout")]
    assert (tmp_path / "out/race.png").read_bytes().startswith(b"\x89PNG")
    assert "ran out of its 1 s on 64 examples" in (tmp_path / "page.html").read_text("utf-8")
