"""Match results and ballots."""

import csv
import os
import shlex
from fractions import Fraction
from pathlib import Path

import pytest

from halfspec import InputError, read_games, read_preflib

pytestmark = pytest.mark.filterwarnings("error")


def wins(games):
    def name(x, sign):
        return games.players[next(abs(i) for i in x if i * sign > 0) - 1]

    return {name(x, 1) + name(x, -1): count for (x, _), count in games.counts.items()}


@pytest.mark.parametrize(
    ("sides", "score", "cells"),
    [
        ("model_a,model_b", "winner", ["model_a", "model_b", "tie (bothbad)"]),
        ("model_a,model_b", "winner", ["A", "B", "tie"]),
        ("left,right", "winner", ["LEFT", "right", "tie"]),
        ("HomeTeam,AwayTeam", "FTR", ["H", "A", "D"]),
        ("team1,team2", "winner", ["P", "Z", ""]),
        ("White,Black", "Result", ["1-0", "0-1", "1/2-1/2"]),
        ("White,Black", "Result", ["1 - 0", "0-1", "½-½"]),
        ("White,Black", "Result", ["1-0", "0-1", "1F-0F"]),
        ("home,away", "hg,ag", ["10,9", "0,1", "2,2"]),
        ("home,away", "hg,ag", ["1.0,0.0", "2,11", "NA,NA"]),
    ],
)
def test_what_decides_a_game(write, sides, score, cells):
    rows = [f"{pair},{cell}\n" for pair, cell in zip(["P,Q", "Q,Z", "Z,P"], cells, strict=True)]
    path = write("a.csv", f"{sides},{score}\n{''.join(rows)}")
    assert wins(read_games(path, columns=sides, score=score)) == {"PQ": 1, "ZQ": 1}
    with pytest.raises(InputError, match=f"decides with score='{score}'"):
        read_games(path, columns=sides)


def test_a_code_that_the_header_does_not_explain_is_spelled_out(write):
    path = write("a.csv", "one,other,result\nP,Q,1\nQ,R,0\nR,P,0.5\n")
    games = read_games(path, columns="one,other", score="result")
    assert wins(games) == {"PQ": 1, "RQ": 1}
    assert "'0' is a win for 'other', '0.5' is a draw" in games.note


@pytest.mark.parametrize("codes", [("0", "1"), ("1.0", "0.0"), ("-1", "1"), ("red", "blue")])
def test_the_first_sides_code_can_be_given(write, codes):
    path = write("a.csv", "one,other,choice\nP,Q,{}\nQ,R,{}\nR,P,tie\n".format(*codes))
    with pytest.raises(InputError, match="positive"):
        read_games(path, columns="one,other", score="choice")
    games = read_games(path, columns="one,other", score="choice", positive=codes[0])
    assert wins(games) == {"PQ": 1, "RQ": 1}


@pytest.mark.parametrize(("column", "cells"), [("draw", "01"), ("result", ["KO", "draw"])])
def test_a_row_that_is_marked_as_a_draw_is_left_out(write, column, cells):
    games = read_games(write("a.csv", "winner,loser,{}\nP,Q,{}\nQ,R,{}\n".format(column, *cells)))
    assert (wins(games), games.note) == ({"PQ": 1}, "rows left out: 1 drawn or unplayed")


def test_a_weight_is_a_count(write):
    path = write("a.csv", "winner,loser,Weight\nP,Q,2.5\nP,Q,1\n")
    assert wins(read_games(path)) == {"PQ": Fraction(7, 2)}


@pytest.mark.parametrize(
    ("names", "first", "second"),
    [
        ("year", "2023", "2024"),
        ("edition", "2023", "2024"),
        ("round", "1", "2"),
        ("match_id", "17", "18"),
        ("attendance", "1200", "950"),
        ("date,venue", "2024-01-02,Bern", "2024-01-09,Oslo"),
        ("weight", "heavy", "light"),
        ("votes", "1", "1"),
        ("winner_score,loser_score", "3,1", "2,0"),
        ("winner_seed,winner_rank,loser_rank,aces", "1,5,1,7", "2,2,9,3"),
    ],
)
def test_other_columns_of_a_plain_file_do_no_harm(write, names, first, second):
    path = write("a.csv", f"winner,loser,{names}\nP,Q,{first}\nQ,R,{second}\n")
    assert wins(read_games(path)) == {"PQ": 1, "QR": 1}


def test_joined_exports_keep_their_own_columns(write):
    content = "winner,loser\nP,Q\n\ufeffdate,Loser,Winner,count\nMay,R,Q,2\n"
    assert wins(read_games(write("a.csv", content))) == {"PQ": 1, "QR": 2}


NAMES = "".join(f"# ALTERNATIVE NAME {i}: {name}\n" for i, name in enumerate("PQR", 1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.toi", f"# NUMBER VOTERS: 3\n{NAMES}2: 1,{{2,3}}\n1: 3,2\n"),
        ("a.txt", f"\ufeff{NAMES}\n2: 1, {{3, 2}}\n1: 3, 2".replace("\n", "\r\n")),
        ("old.toi", "3\n1,P \n2,Q \n3,R \n3,3,2\n2,1,{2,3}\n1,3,2\n"),
    ],
)
def test_ties_and_unranked_names_give_no_game(write, name, content):
    assert wins(read_preflib(write(name, content))) == {"PQ": 2, "PR": 2, "RQ": 1}


@pytest.mark.parametrize(
    ("ballots", "cause"),
    [
        ("1: 1,4", "line 4: no line above names the alternative 4"),
        ("1: 1,2,1", "ranks 1 twice"),
        ("1: 1,{2", "expected a ballot"),
        ("", "no ballots"),
        ("# NUMBER VOTERS: 5\n1: 1,2", "cut short"),
    ],
)
def test_bad_ballots(write, ballots, cause):
    with pytest.raises(InputError, match=cause):
        read_preflib(write("a.soi", NAMES + ballots))


def real_files():
    folder = os.environ.get("HALFSPEC_DATA")
    lines = Path(folder, "answers.tsv").read_text(encoding="utf-8").splitlines() if folder else []
    return [
        pytest.param(Path(folder, row["file"]), row["flags"], int(row["cost"]), id=row["file"])
        for row in csv.DictReader(lines, delimiter="\t")
        if row["file"].startswith(("ballots/", "matches/"))
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "flags", "cost"), real_files())
def test_real_files_give_the_known_cost(cli, path, flags, cost):
    run = cli("erm", path, *shlex.split(flags), "--json")
    assert (run.json["status"], run.json["cost"]) == ("optimal", cost)
    assert [line for line in run.stderr.splitlines() if " s: " not in line] == []
