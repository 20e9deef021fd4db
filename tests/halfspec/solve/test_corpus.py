"""Real files with known answers, from the folder that HALFSPEC_CORPUS names."""

import csv
import os
from pathlib import Path

import pytest

import halfspec
from halfspec import spec

CORPUS = os.environ.get("HALFSPEC_CORPUS")
pytestmark = pytest.mark.skipif(not CORPUS, reason="HALFSPEC_CORPUS is not set")


def files(folders, grades):
    lines = Path(CORPUS, "answers.tsv").read_text(encoding="utf-8").splitlines() if CORPUS else []
    return [
        pytest.param(Path(CORPUS, row["file"]), int(row["cost"]), id=row["file"])
        for row in csv.DictReader(lines, delimiter="\t")
        if row["file"].startswith(folders) and row["grade"] in grades
    ]


@pytest.mark.parametrize(("path", "cost"), files(("cnf/", "wcnf/"), ["easy", "medium"]))
def test_formulas_give_the_known_cost(path, cost):
    phi = halfspec.read_dimacs(path)
    result = halfspec.val(phi)
    assert result.cost == result.lower == phi.cost(result.assignment) == cost


@pytest.mark.parametrize(("path", "cost"), files("cnf/", ["hard", "beyond"]))
def test_other_formulas_give_a_true_interval(path, cost):
    result = halfspec.val(halfspec.read_dimacs(path), time_limit=1.5, jobs=1)
    assert result.lower <= cost <= result.cost


@pytest.mark.parametrize(("path", "cost"), files("pairs/", ["medium"]))
def test_rankings_give_the_known_cost(tmp_path, path, cost):
    is_season = path.suffix == ".csv"
    reading = {"columns": "Team 1,Team 2", "score": "FT"} if is_season else {}
    games = halfspec.read_games(path, **reading) if is_season else halfspec.read_lolib(path)
    result = halfspec.erm(spec.Rankings(len(games.players)), games.counts)
    assert result.cost == result.lower == cost
    if is_season:
        assert halfspec.certify(games, result, tmp_path / "proof", **reading)
        assert halfspec.check(path, tmp_path / "proof").lower == cost
