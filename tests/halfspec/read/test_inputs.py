"""Small files of the kinds that are easily misread, each with its right result."""

from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"
ARENA = "arena.csv --columns model_a,model_b"
LEAGUE = "two-scores.csv --columns HomeTeam,AwayTeam"
CHESS = "--columns White,Black --score Result"


@pytest.fixture
def solve(cli):
    def run(words):
        name, *flags = words.split()
        if name.endswith("cnf"):
            return cli("val", INPUTS / name, *flags, "--json")
        ranking = [] if name.endswith(".svm") else ["--class", "ranking"]
        return cli("erm", INPUTS / name, *ranking, *flags, "--json")

    return run


@pytest.mark.parametrize(
    ("words", "cost", "warning"),
    [
        ("weight-column.csv", 2, None),
        (ARENA, 2, "add --score winner"),
        (f"{ARENA} --score winner", 1, None),
        ("joined.csv", 0, None),
        ("joined-swapped.csv", 0, None),
        ("cut-short.cnf", 1, "no closing 0"),
        ("winner-by-name.csv --columns team1,team2 --score winner", 0, None),
        (f"{LEAGUE} --score FTHG,FTAG", 1, None),
        (f"{LEAGUE} --score FTR", 1, None),
        (f"chess.csv {CHESS}", 1, None),
        (f"chess-forfeit.csv {CHESS}", 0, None),
        ("ballots.soc", 8, None),
        ("fractional-counts.csv", "1/2", None),
        ("self-battle.csv", 0, "line 3: 'owl' is on both sides"),
        ("cp1252.csv --encoding cp1252", 0, None),
        ("lolib-trailer.mat --format lolib", 6, None),
        ("instance-weights.svm", 2, None),
        ("bare-indices.svm", 0, None),
        ("space-after-colon.svm", 0, None),
        ("decimal-weights.wcnf", "7/10", None),
    ],
)
def test_the_right_cost(solve, words, cost, warning):
    run = solve(words)
    assert (run.returncode, run.json["status"], run.json["cost"]) == (0, "optimal", cost)
    assert warning in run.stderr if warning else run.stderr == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("arena.csv", "--columns model_a,model_b --score winner"),
        ("literal-zero.wcnf", "variables start at 1"),
        ("cp1252.csv", "--encoding cp1252"),
    ],
)
def test_a_refusal_names_its_cause(solve, words, cause):
    run = solve(words)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_a_later_header_is_no_game(solve):
    assert solve("joined.csv").json["ranking"] == ["Ann", "Bob", "Cy"]


def test_the_index_base_can_be_given(solve):
    assert len(solve("zero-based.svm --index-base 0").json["weights"]) == 3
    assert len(solve("zero-based.svm").json["weights"]) == 2


def test_games_do_not_become_a_sample_of_words(cli):
    for name in ("arena.csv", "weight-column.csv", "chess.csv", "ballots.soc"):
        run = cli("erm", INPUTS / name)
        assert run.returncode == 2
        assert "--class ranking" in run.stderr
