"""Small files of the kinds that are easily misread, each with its right result."""

import re
import shlex
from pathlib import Path

import pytest

import halfspec

INPUTS = Path(__file__).parent / "inputs"
CERTIFICATES = Path(__file__).parent / "certificates"
ARENA = "arena.csv --class ranking --columns model_a,model_b"
GOALS = "games-goals.csv --class ranking --columns home,away"
LEAGUE = "two-scores.csv --class ranking --columns HomeTeam,AwayTeam"
CHESS = "--class ranking --columns White,Black --score Result"


@pytest.fixture
def solve(cli):
    def run(words):
        name, *flags = shlex.split(words)
        if name.endswith("cnf") or name == "no-header.txt":
            return cli("val", INPUTS / name, *flags, "--jobs", 1, "--json")
        return cli("erm", INPUTS / name, *flags, "--jobs", 1, "--json")

    return run


@pytest.mark.parametrize(
    ("words", "cost"),
    [
        ("weight-column.csv --class ranking", 2),
        ("joined.csv --class ranking", 0),
        ("joined-swapped.csv --class ranking", 0),
        ("winner-by-name.csv --class ranking --columns team1,team2 --score winner", 0),
        (f"{LEAGUE} --score FTHG,FTAG", 1),
        (f"{LEAGUE} --score FTR", 1),
        (f"chess.csv {CHESS}", 1),
        (f"chess-forfeit.csv {CHESS}", 0),
        ("ballots.soc --class ranking", 8),
        ("fractional-counts.csv --class ranking", "1/2"),
        ("self-battle.csv --class ranking", 0),
        ("games-letter-case.csv --class ranking", 1),
        ("lolib-trailer.mat --class ranking --format lolib", 6),
        ("instance-weights.svm", 2),
        ("bare-indices.svm", 0),
        ("space-after-colon.svm", 0),
        ("decimal-weights.wcnf", "7/10"),
        ("r-write-table.txt", 3),
        ("trailing-dot.data --positive >50K", 3),
        ("weights.csv", 4),
        ("currency.csv", 3),
        ("comment.arff", 3),
        ("nominal-codes.arff", 0),
        ("book.xlsx", 3),
        ("table.parquet", 3),
    ],
)
def test_the_right_cost(solve, words, cost):
    run = solve(words)
    assert (run.returncode, run.json["status"], run.json["cost"]) == (0, "optimal", cost)
    assert "Warning" not in run.stderr


@pytest.mark.parametrize(
    ("words", "costs"),
    [
        ("id-column.csv", {"--ignore PassengerId": 9}),
        ("index-noheader.csv", {"--ignore 1": 3}),
        ("names.csv", {"--ignore name": 9}),
        ("dates.csv", {"--ignore visit": 3}),
        ("remarks-last.csv", {"--label result": 1}),
        ("dashes.csv", {"--missing - --drop-missing": 3}),
        ("games-bad-weight.csv --class ranking", {"--ignore weight": 1}),
        ("games-votes.csv --class ranking", {"--weight votes": 2, "--ignore votes": 1}),
        (GOALS, {"--score hg,ag": 0, "--ignore hg,ag": 0}),
        (ARENA, {"--score winner": 1, "--ignore winner": 2}),
        ("arena.csv --class ranking", {"--columns model_a,model_b --score winner": 1}),
        ("no-header.txt", {"--format wcnf": 4, "--format cnf": 0}),
        ("weights-under-cnf.cnf", {"--format wcnf": 3, "--format cnf": 0}),
        ("cut-short.cnf", {"--format cnf": 1}),
    ],
)
def test_each_advice_of_a_refusal_gives_the_right_cost(solve, words, costs):
    refusal = solve(words)
    assert (refusal.returncode, refusal.stdout) == (2, "")
    advised = re.findall(r"--\w+ [-\w,]*[-\w](?: --score \w+| --drop-missing)?", refusal.stderr)
    assert {flags: solve(f"{words} {flags}").json["cost"] for flags in advised} == costs


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("literal-zero.wcnf", "variables start at 1"),
        ("cp1252.csv --class ranking", "--encoding cp1252"),
    ],
)
def test_a_refusal_names_its_cause(solve, words, cause):
    run = solve(words)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_what_the_output_says_of_the_reading(solve):
    assert solve(f"{GOALS} --score hg,ag").json["ranking"] == ["C", "B", "A"]
    assert sorted(solve("games-letter-case.csv --class ranking").json["ranking"])[0] == "Ann"
    assert solve("cp1252.csv --class ranking --encoding cp1252").json["ranking"][0] == "Málaga"
    assert solve("nominal-codes.arff").json["words"] == ["colour"]
    assert solve("weights.csv").json["weight"] == "sample_weight"
    assert solve("names.csv --ignore name").json["ignored"] == ["name"]
    assert solve("trailing-dot.data --positive >50K").json["negative"] == ["<=50K"]


@pytest.mark.parametrize(
    ("name", "cost", "caveat"),
    [
        ("id-column.csv", 0, "seems to number the rows"),
        ("index-noheader.csv", 0, "seems to number the rows"),
        ("names.csv", 0, "64 words in 64 rows"),
        ("dates.csv", 0, "12 dates"),
        ("weights.csv", 2, "'sample_weight' is not the weights"),
        ("remarks-last.csv", 0, "the same in every row"),
        ("dashes.csv", 10, "'-' among numbers"),
        ("r-write-table.txt", 0, "--no-header"),
        ("trailing-dot.data", 2, "'<=50K.' is not '<=50K'"),
        ("currency.csv", 0, "--words 2"),
        ("games-bad-weight.csv", 1, "does not count the games"),
        ("games-votes.csv", 1, "may count the games"),
        ("games-letter-case.csv", 0, "'ann' is not 'Ann'"),
        ("games-goals.csv", 0, "a win for 'home'"),
        ("no-header.txt", 4, "no `p cnf` header"),
        ("weights-under-cnf.cnf", 0, "may be its weight"),
        ("cut-short.cnf", 1, "no closing 0"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is past the header")
def test_a_certificate_of_version_2_checks_under_its_own_reading(name, cost, caveat):
    result = halfspec.check(INPUTS / name, CERTIFICATES / f"{Path(name).stem}.json")
    assert (result.status, result.cost, result.version) == ("optimal", cost, 2)
    assert caveat in str(result).splitlines()[0]


def test_a_later_header_is_no_game(solve):
    assert solve("joined.csv --class ranking").json["ranking"] == ["Ann", "Bob", "Cy"]


def test_the_index_base_can_be_given(solve):
    assert len(solve("zero-based.svm --index-base 0").json["weights"]) == 3
    assert len(solve("zero-based.svm").json["weights"]) == 2


def test_games_do_not_become_a_sample_of_words(cli):
    for name in ("arena.csv", "weight-column.csv", "chess.csv", "ballots.soc"):
        run = cli("erm", INPUTS / name)
        assert run.returncode == 2
        assert "--class ranking" in run.stderr
