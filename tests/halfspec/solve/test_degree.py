"""`halfspec degree`, and the files that it reads."""

from math import prod

import pytest

import halfspec
from halfspec import spec

ROWS = "0 0 0\n0 1 0\n1 0 1\n1 1 0\n"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "My function\r\n\r\nA;B;Out\r\n" + ROWS.replace(" ", ";").replace("\n", "\r\n") + ";;\r\n",
        "| a | b | f |\n|---|---|---|\n|T|T|F|\n|T|F|T|\n|F|T|F|\n|F|F|F|\n",
        "-1,-1,-1\n-1,+1,-1\n1,-1,1\n1,1,-1",
        "00 0\n01 0\n10 1\n11 0\n",
        "out,a,b\n0,0,0\n0,0,1.0\n1e0,1,0\n0,1,1\n",
        "0010\n",
        "f\n0\n0\n1\n0\n",
        "c one term\nP DNF 2 1\n1 -2 0\n",
    ],
)
def test_every_form_gives_the_same_function(write, text):
    read = halfspec.read_function(write("f.txt", text))
    assert (read.n, spec.uniform_error(read.function, spec.Conjunction({1, -2}), 2)) == (2, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row"),
        (ROWS[6:], "no row for the inputs 0 0"),
        (ROWS + "1 1 1\n", "line 5: an earlier row"),
        (ROWS + "1 1\n", "line 5: there are 1 inputs"),
        (ROWS + "1 x 1\n", "line 5: expected 0 or 1, found 'x'"),
        ("0 nan 0\n" + ROWS, "line 1: expected 0 or 1, found 'nan'"),
        ("011", "not a power of 2"),
        ("1 -2 0\n", "needs a `p dnf` header"),
        ("p cnf 2 1\n1 0\n", "expected `p dnf"),
        ("p dnf 2 2\n1 0\n", "announces 2 terms"),
        ("p dnf 2 1\n1 3 0\n", "line 2: expected a literal from -2 to 2"),
        ("p dnf 2 1\n1 2", "cut short"),
    ],
)
def test_a_bad_file_is_named(write, text, message):
    with pytest.raises(halfspec.InputError, match=message):
        halfspec.read_function(write("f.txt", text))


def test_the_json_holds_certificates(cli, write):
    f, found = (
        spec.Dnf([(1, 2), (3, 5)]),
        cli("degree", "-", "--json", stdin="p dnf 5 2\n1 2 0 3 5 0"),
    )
    terms = {tuple(term["monomial"]): term["coefficient"] for term in found.json["polynomial"]}
    dual = {tuple(row["x"]): row["mass"] for row in found.json["dual"]}
    assert found.json["degree"] == 2 == spec.PolynomialThreshold(terms).degree
    assert spec.sign_represents(spec.PolynomialThreshold(terms), f, 5)
    assert spec.is_dual_witness(dual, f, 5, 2)


def test_majorities(cli):
    assert cli("degree", "--majority", 23).stdout.startswith("The PTF degree is 3.")
    dual = cli("degree", "--majority", 23, "--json").json["dual"]
    assert sum(row["y"] * int(row["mass"]) * prod(row["sums"]) for row in dual) == 0


@pytest.mark.parametrize("arguments", [[], ["--majority", 4], ["--majority", 10**9 + 1], ["none"]])
def test_bad_usage(cli, arguments):
    assert cli("degree", *arguments).returncode == 2
