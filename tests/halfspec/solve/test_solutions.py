"""The Python functions do what the commands do, and their results are reports."""

import json
import pickle
import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import halfspec
from halfspec import oracles, spec
from halfspec._solve.words import rule_in_words, share_in_words

FORMULA = "p cnf 3 3\n1 2 3 0\n-1 -2 3 0\n-1 -2 -3 0\n"
TABLE = "a,b,y\n0,0,no\n1,1,no\n0,1,yes\n1,0,yes\n"
GAMES = "winner,loser\nA,B\nB,C\nC,A\n"
NO_PROOF = "halfspec.oracles._provers.for_examples._MOST_NODES"


@pytest.mark.parametrize(
    ("command", "content", "flags", "options"),
    [
        ("val", FORMULA, ["--kind", "maj"], {"kind": "maj"}),
        ("val", FORMULA.encode("utf-16"), ["--encoding", "utf-16"], {"encoding": "utf-16"}),
        ("erm", TABLE, ["--positive", "no"], {"positive": "no"}),
        ("erm", TABLE, ["--class", "binary"], {"hypotheses": "binary"}),
        (
            "erm",
            GAMES,
            ["--class", "ranking", "--places"],
            {"hypotheses": "ranking", "places": True},
        ),
        ("degree", "0110", [], {}),
    ],
)
def test_a_function_gives_what_its_command_prints(cli, write, command, content, flags, options):
    file = write("input", content)
    result = getattr(halfspec, command)(file, **options)
    assert isinstance(result, halfspec.Report)
    assert result
    assert result.to_json() == cli(command, file, *flags, "--json").json
    assert f"{result}\n" == cli(command, file, *flags).stdout
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_oracles_own_input_gives_its_own_result():
    phi, pairs = spec.Formula(1, [[1], [-1]]), [((1,), 1), ((), -1), ((-1,), 1)]
    assert vars(halfspec.val(phi=phi)).items() >= vars(oracles.val(phi)).items()
    for hypotheses in (spec.Halfspaces(1, 1), [lambda x: 1]):
        result = halfspec.erm(hypotheses=hypotheses, examples=iter(pairs))
        assert isinstance(result, oracles.ErmResult)
        assert vars(result).items() >= vars(oracles.erm(hypotheses, pairs)).items()
        assert "1 of 3" in str(result)
        assert json.loads(json.dumps(result.to_json()))["error"] == "1/3"
    assert halfspec.erm(([[0], [1], [2]], [1, -1, 1])).cost == 1
    assert halfspec.erm(spec.Rankings(2), [((1, -2), -1)]).to_json()["ranking"] == [2, 1]


def test_only_an_optimum_is_true(write):
    assert not halfspec.val(spec.Formula(1, [], hard=[[1], [-1]]))
    assert not halfspec.val(write("a.cnf", "p cnf 1 2\n1 0\n-1 0\n"), time_limit=0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda file: halfspec.erm(file, hypotheses="tree"), "hypotheses must be"),
        (lambda file: halfspec.erm(file, places=True), "places is for hypotheses='ranking'"),
        (lambda file: halfspec.erm(file, certificate=file), "it is the input"),
        (lambda file: halfspec.erm(), "give either data"),
        (lambda file: halfspec.erm(spec.Halfspaces(1, 1)), "together with its examples"),
        (lambda file: halfspec.erm(spec.Halfspaces(1, 1), [], label="y"), "no options for reading"),
        (lambda file: halfspec.val(spec.Formula(1, [[1]]), kind="maj"), "for cnf, not for maj"),
        (lambda file: halfspec.generate(n=3), "give n and m"),
    ],
)
def test_a_wrong_call_is_refused(write, call, message):
    file = write("a.csv", TABLE)
    with pytest.raises(ValueError, match=message):
        call(file)
    assert file.read_text() == TABLE


def test_an_answer_without_its_proof_exits_with_3(cli, write, monkeypatch):
    monkeypatch.setattr("halfspec._solve.certificates.writing.find_proof", lambda *_: None)
    run = cli("erm", write("a.csv", GAMES), "--class", "ranking", "--certificate", "c", "--json")
    assert (run.returncode, run.json["status"], run.json["certified"]) == (3, "optimal", False)


def test_a_proof_is_never_replaced_by_less(write, tmp_path, monkeypatch):
    file, path = write("a.csv", GAMES), tmp_path / "proof"
    assert halfspec.rank(file, certificate=path).certified
    proof = path.read_text()
    monkeypatch.setattr(NO_PROOF, 0)
    for result in (
        halfspec.rank(file, certificate=path),
        halfspec.rank(file, certificate=path, time_limit=0),
    ):
        assert (bool(result), result.certified, path.read_text()) == (False, False, proof)
        assert "is left as it was" in str(result)
    assert not halfspec.certify(file, result, path)
    assert path.read_text() == proof

    other = write("b.csv", GAMES + "A,B\n")
    assert not halfspec.rank(other, certificate=path)
    assert halfspec.check(other, path).status == "bounded"
    monkeypatch.undo()
    assert halfspec.rank(other, certificate=path)
    assert halfspec.check(other, path)


@pytest.mark.parametrize(
    ("options", "words"),
    [({}, None), ({"features": "a"}, "'b'"), ({"ignore": "b"}, "'b'"), ({"label": "a"}, "--label")],
)
def test_the_first_line_of_a_verdict_names_what_the_reading_changed(write, options, words):
    file, path = write("a.csv", TABLE.replace("no", "0").replace("yes", "1")), write("c", "")
    assert halfspec.erm(file, certificate=path, **options)
    first = str(halfspec.check(file, path)).splitlines()[0]
    assert words in first.partition("but only")[2] if words else "but only" not in first


def test_a_check_reports_its_progress(write):
    file, path, seen = write("a.csv", GAMES), write("c", ""), []
    halfspec.rank(file, certificate=path)
    assert halfspec.check(file, path, on_progress=lambda words, share: seen.append(words))
    assert seen[-1] == "checking the proof"


def test_a_report_lists_the_labels_that_are_negative(write):
    result = halfspec.erm(write("a.csv", "x,y\n0.5,cat\n1.5,dog\n4,eel\n"), positive="cat")
    assert re.search("-1.*'dog', 'eel'", str(result))


def test_a_huge_header_is_refused_only_where_each_variable_is_printed(cli, write):
    file = write("a.cnf", f"p cnf {10**10} 1\n1 0\n")
    run = cli("val", file, "--mse")
    assert (run.returncode, "a digit for each variable" in run.stderr) == (2, True)
    assert halfspec.val(file).assignment == (1,)


@pytest.mark.parametrize(("flags", "jobs"), [([], 1), (["--jobs", 2], 2)])
def test_a_maxsat_solver_takes_one_core(cli, write, monkeypatch, flags, jobs):
    asked, val = [], oracles.val
    monkeypatch.setattr(oracles, "val", lambda phi, **given: asked.append(given) or val(phi))
    assert cli("val", write("a.cnf", FORMULA), "--mse", *flags).returncode == 30
    assert asked[0]["jobs"] == jobs


@pytest.mark.parametrize("name", ["\x1b[2Jx", "\x9b2Jx", "\u202ex", "a\nstatus      forged"])
def test_a_name_never_steers_the_terminal(name):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({name: [0.5, 2.5, 7], f"{name}y": [name, name, "z"]})
    for result in (halfspec.erm(frame), halfspec.rank([(name, "B")])):
        lines = str(result).split("\n")
        assert all(map(str.isprintable, lines))
        assert sum(line.startswith("status") for line in lines) == 1


@given(st.lists(st.integers(-3, 3), max_size=40), st.integers(-3, 3), st.randoms())
def test_a_rule_reads_as_the_halfspace(weights, bias, rng):
    h, x = spec.RealHalfspace(weights, bias), [rng.randint(-2, 2) for _ in weights]
    label, _, condition = rule_in_words(h).partition(" ")
    if condition != "everywhere":
        values = {f"x{i}": value for i, value in enumerate(x, 1)}
        label = 1 if eval(f"({condition.removeprefix('where')})", values) else -1
    assert int(label) == h(x)


def test_names_and_counts_in_words(write):
    data = halfspec.read_data(write("a.csv", "hours,net pay,y\n1.5,2,1\n3,1,0\n"))
    rule = rule_in_words(spec.RealHalfspace((3, -1), -150), data)
    assert rule == "+1 where 3*hours - 'net pay' >= 150"
    assert share_in_words(7, 1372) == "7 of 1,372"
    assert share_in_words(Fraction(1, 2), 3) == "1/2 of 3"


def test_a_stopped_search_certifies_its_bound_and_a_weaker_one_cannot_replace_it(tmp_path):
    rng, path = random.Random(0), tmp_path / "proof"
    rows = [(rng.randint(-99, 99), rng.randint(-99, 99)) for _ in range(60)]
    subject = spec.RealHalfspaces(2), [(x, rng.choice((1, -1))) for x in rows]
    best = oracles.erm(*subject)
    for lower, kept in [(best.cost - 4, best.cost - 4), (2, best.cost - 4), (best.cost - 1, None)]:
        assert not halfspec.certify(subject, replace(best, status="bounded", lower=lower), path)
        checked = halfspec.check(subject, path)
        assert checked == halfspec.CheckResult("bounded", best.cost, kept or lower)


def test_ipython_shows_a_result_as_its_report():
    pretty = pytest.importorskip("IPython.lib.pretty").pretty
    solution = halfspec.val(spec.Formula(1, [(1,), (-1,)]))
    assert pretty(solution) == str(solution)
