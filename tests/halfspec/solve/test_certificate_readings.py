"""A certificate is about one reading of one input, and `check` says which."""

import json
from pathlib import Path

import numpy as np
import pytest

import halfspec
from halfspec import spec
from halfspec._solve.certificates import digest

STORED = Path(__file__).with_name("certificates")
SEASON = STORED / "season.csv"
TABLE = "a,b,y,z\n0.5,1,no,1\n1.5,0,yes,0\n?,1,no,0\n2.5,1,yes,1\n"
TABLE_FLAGS = ["--label", "y", "--positive", "no", "--features", "a,b", "--drop-missing"]


@pytest.mark.parametrize(
    ("name", "status", "cost"),
    [
        ("weight-column.csv", "optimal", 1),
        ("joined.csv", "optimal", 0),
        ("joined-swapped.csv", "optimal", 1),
        ("literal-zero.wcnf", "infeasible", None),
    ],
)
def test_version_1_checks_under_its_own_reading_and_says_so(cli, name, status, cost):
    run = cli("check", STORED / name, STORED / f"{name}.version-1.json", "--json")
    assert (run.returncode, run.json["status"], run.json["cost"]) == (0, status, cost)
    assert "by the rules of version 1" in run.json["caveats"][0]


def test_version_2_counts_a_weight_column(cli):
    file = STORED / "weight-column.csv"
    cli("erm", file, "--class", "ranking", "--certificate", "c")
    run = cli("check", file, "c", "--json")
    assert (run.json["status"], run.json["cost"], run.stderr) == ("optimal", 2, "")


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(
    ("name", "flags", "code"),
    [
        ("majority.cnf", [], 0),
        ("majority.cnf", ["--kind", "maj"], 0),
        ("majority.cnf", ["--kind", "cnf"], 1),
        ("majority.cnf", ["--class", "binary"], 1),
        ("majority.cnf", ["--columns", "A,B"], 1),
        ("xor.svm", ["--class", "halfspace", "--index-base", 1, "--encoding", "utf-8"], 0),
        ("xor.svm", ["--class", "binary"], 1),
        ("xor.svm", ["--index-base", 0], 1),
        ("xor.svm", ["--positive", "-1"], 1),
        ("season.csv", ["--class", "ranking", "--columns", "home, AWAY", "--score", "ft"], 0),
        ("season.csv", ["--columns", "Away,Home"], 1),
        ("season.csv", ["--score", "HT"], 1),
        ("season.csv", ["--format", "lolib"], 1),
    ],
)
def test_a_certificate_is_held_to_the_flags(cli, name, flags, code, version):
    run = cli("check", STORED / name, STORED / f"{name}.version-{version}.json", *flags, "--json")
    assert (run.returncode, run.json["status"]) == (code, ["optimal", "rejected"][code])
    assert run.json["reading"]["problem"] in ("maj", "halfspace", "ranking")
    assert run.stderr == ""


def test_the_reading_is_printed(cli):
    run = cli("check", SEASON, f"{SEASON}.version-2.json")
    assert "--class ranking --format csv --columns Home,Away --score FT" in run.stdout
    assert cli("check", SEASON, "c", "--kind", "maj", "--class", "binary").returncode == 2


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 0),
        (TABLE_FLAGS, 0),
        (["--label", "3", "--header"], 0),
        (["--label", "z"], 1),
        (["--positive", "yes"], 1),
        (["--features", "b,a"], 1),
        (["--words", "b"], 1),
        (["--no-header"], 1),
    ],
)
def test_every_flag_of_a_table_is_recorded(cli, write, flags, code):
    file = write("a.csv", TABLE.encode("utf-16"))
    made = cli("erm", file, *TABLE_FLAGS, "--encoding", "utf-16", "--certificate", "c", "--json")
    assert made.json["certified"]
    run = cli("check", file, "c", *flags, "--json")
    assert (run.returncode, run.json["reading"]["encoding"]) == (code, "utf-16")
    assert cli("check", "absent.csv", "c", "--words", "b").returncode == 2


def test_data_in_memory_shares_a_certificate_with_its_file(write):
    pandas = pytest.importorskip("pandas")
    file, path = write("a.csv", "a,b,y\n0.50,1,-1\n1.5,0,1\n2.5,1,1\n"), write("c", "")
    frame, dataset = pandas.read_csv(file), halfspec.read_data(file)
    table = frame.to_numpy()
    forms = [file, frame, dataset, table[::-1], (table[:, :2], table[:, 2]), dataset.subject()]
    result = halfspec.erm(*dataset.subject())
    for made_from in forms:
        assert halfspec.certify(made_from, result, path)
        assert all(halfspec.check(form, path, problem="halfspace") for form in forms)
    assert "another input" in halfspec.check(table * np.array([2, 1, 1]), path).reason
    assert "another reading" in halfspec.check(dataset, path, label="a").reason
    with pytest.raises(TypeError, match="colums"):
        halfspec.check(file, path, colums="a,b")


def test_games_and_formulas_in_any_form(write):
    path, rows = write("c", ""), [("A", "B"), ("B", "C"), ("C", "A")]
    file = write("a.csv", "winner,loser\nA,B\nB,C\nC,A\n")
    assert halfspec.certify(
        rows, halfspec.erm(spec.Rankings(3), halfspec.read_games(file).counts), path
    )
    assert halfspec.check(file, path)
    assert halfspec.check(np.array(rows), path)
    file = STORED / "majority.cnf"
    result = halfspec.val(halfspec.read_dimacs(file, "maj"))
    assert halfspec.certify(file, result, path, problem="maj")
    assert halfspec.check(file, path).reading["problem"] == "maj"
    with pytest.raises(ValueError, match="not for this input"):
        halfspec.certify(rows, result, path, problem="ranking")


ODD = [
    "x" * 200_000,
    ["x" * 200_000, "y"],
    ["a"] * 10**5,
    "\ud800,\0",
    "\x1b[2J,b",
    10**400,
    [],
    {},
]
ODD += [
    [[]],
    [None, 1],
    True,
    2.5,
    float("inf"),
    "",
    "idna",
    "undefined",
    "rot13",
    "unicode_escape",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["season.csv", "xor.svm"])
def test_no_malformed_field_gives_a_traceback(cli, write, name):
    original = json.loads((STORED / f"{name}.version-2.json").read_text(encoding="utf-8"))
    del original["sha256"]
    options = ["problem", "format", "columns", "score", "label", "positive", "features", "words"]
    options += ["drop_missing", "index_base", "header", "decimal", "encoding", "cls"]
    for odd in ODD:
        bodies = [{**original, "reading": {**original["reading"], key: odd}} for key in options]
        for body in bodies + [{**original, key: odd} for key in original]:
            forged = write("c", json.dumps({**body, "sha256": digest(body)}))
            run = cli("check", STORED / name, forged)
            assert run.returncode in (1, 2) or f"cost        {original['cost']}" in run.stdout
            assert len(run.stdout + run.stderr) < 2000
            assert "\x1b" not in run.stdout + run.stderr
