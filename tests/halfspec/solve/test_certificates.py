"""The checker accepts what the provers write, and nothing that is false."""

import json
import random
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import halfspec
from halfspec import spec, strategies
from halfspec._solve.certificates import Rejected, digest, writing

STORED = Path(__file__).with_name("certificates")
CYCLE = "winner,loser,count\nA,B,3\nB,C,2\nC,A,1\nB,A,1\n"

formulas = st.sampled_from(["cnf", "maj"]).flatmap(
    lambda kind: strategies.formulas(kind, weighted=True, hard=True)
)
subjects = formulas | st.one_of(
    st.tuples(st.just(hypotheses), strategies.weighted_samples(sample))
    for hypotheses, sample in [
        (spec.Halfspaces(3, 3), strategies.samples(3, 3, min_size=8, max_size=25)),
        (spec.BinaryHalfspaces(5, 4), strategies.samples(5, 4, max_size=20)),
        (spec.Rankings(5), strategies.games(5, max_size=20)),
    ]
)


def solve(subject):
    if isinstance(subject, spec.Formula):
        return halfspec.val(subject)
    return halfspec.erm(*subject)


def resealed(document):
    body = {name: value for name, value in document.items() if name != "sha256"}
    return json.dumps({**body, "sha256": digest(body)})


@pytest.mark.parametrize("quick_enumeration", [0, 2**34], ids=["tree", "enumeration"])
@settings(max_examples=150)
@given(subject=subjects)
def test_a_proof_shows_the_optimum_and_no_more(
    state, verify, tmp_path_factory, quick_enumeration, subject
):
    path, result = tmp_path_factory.getbasetemp() / "proof", solve(subject)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "_QUICK_ENUMERATION", quick_enumeration)
        assert halfspec.certify(subject, result, path)
    checked = halfspec.check(subject, path)
    assert checked == halfspec.CheckResult(result.status, result.cost, result.lower)
    if result.cost is not None:
        statement = state(subject)
        too_high = int(result.cost * statement.unit) - statement.unavoidable + 1
        proof = json.loads(path.read_text())["proof"]
        assert proof or result.cost == 0
        with pytest.raises(Rejected):
            verify(statement, proof or {"method": "tree", "scale": 1, "nodes": [[]]}, too_high)


def test_enumeration_past_one_block(state, verify):
    rng = random.Random(0)
    clauses = [[v * rng.choice((1, -1)) for v in rng.sample(range(1, 19), 3)] for _ in range(90)]
    phi = spec.Formula(18, clauses, "maj", [rng.randint(1, 99) for _ in clauses])
    cost = halfspec.val(phi).cost
    verify(state(phi), {"method": "enumeration"}, cost)
    with pytest.raises(Rejected, match="beats"):
        verify(state(phi), {"method": "enumeration"}, cost + 1)


EITHER = spec.Formula(2, [[1, 2], [-1, 2], [-2]])
LINE = (spec.Halfspaces(1, 1), [((1,), 1), ((), -1), ((-1,), 1)])
SEPARABLE = (spec.Halfspaces(1, 1), [((1,), 1), ((-1,), 1)])
GAMES = (spec.Rankings(3), [((1, -2), 1), ((2, -3), 1), ((1, -3), 1)])
CORE = [1, [3, 1, 2]]


@pytest.mark.parametrize(
    ("subject", "bound", "scale", "nodes", "fault"),
    [
        (EITHER, 1, 1, [[CORE]], None),
        (EITHER, 1, 1, [1, [CORE], [CORE]], None),
        (EITHER, 2, 1, [[CORE]], "fall short"),
        (EITHER, 2, 1, [[CORE, CORE]], "pays too much"),
        (EITHER, 2, 1, [[[2, [3, 1, 2]], [-1, [3, 1, 2, 3, 1, 2]]]], "negative"),
        (EITHER, 9, -1, [[]], "scale"),
        (EITHER, 1, 1, [[[1, [3, 1]]]], "not contradictory"),
        (EITHER, 1, 1, [[[1, []]]], "not contradictory"),
        (EITHER, 2, 1, [[CORE, [1, [0, -2, -1]]]], "no such item"),
        (EITHER, 1, 1, [], "open"),
        (EITHER, 1, 1, [2, [[1, [3]]]], "open"),
        (EITHER, 1, 1, [-2, [CORE]], "bad split"),
        (EITHER, 1, 1, [2, 2, [CORE], [CORE], [CORE]], "bad split"),
        (EITHER, 1, 1, [[CORE], [CORE]], "past its end"),
        (EITHER, 1, 1, [2, [[1, [3]]], [[1, [3]]]], "not contradictory"),
        (EITHER, 1, 1, [[[1.0, [3, 1, 2]]]], "not an integer"),
        (LINE, 1, 1, [[[1, [1, 2, 3], [2, 1, 1]]]], None),
        (LINE, 1, 1, [[[1, [1, 2, 3], [1, 1, 1]]]], "not contradictory"),
        (LINE, 1, 1, [[[1, [1], [0]]]], "not contradictory"),
        (LINE, 1, 1, [[[1, [], []]]], "not contradictory"),
        (LINE, 2, 1, [1, [[2, [1, 2, 3], [2, 1, 1]]], [[2, [1], [1]]]], "pays too much"),
        (SEPARABLE, 1, 1, [[[1, [1, 2], [1, 1]]]], "not contradictory"),
        (SEPARABLE, 1, 1, [1, [[1, [1], [1]]], [[1, [1], [1]]]], "not contradictory"),
        (GAMES, 1, 1, [[[1, [1, 2, 3], [-1, 1, -1]]]], "not contradictory"),
    ],
)
def test_each_rule_of_a_tree(state, verify, subject, bound, scale, nodes, fault):
    proof = {"method": "tree", "scale": scale, "nodes": nodes}
    if fault is None:
        assert verify(state(subject), proof, bound) is None
    else:
        with pytest.raises((Rejected, ValueError), match=fault):
            verify(state(subject), proof, bound)


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


versions = pytest.mark.parametrize("version", [1, 2, 3])
stored = pytest.mark.parametrize(
    ("name", "cost"), [("formula.wcnf", 5), ("majority.cnf", 1), ("xor.svm", 1), ("season.csv", 2)]
)


@stored
@versions
def test_a_stored_certificate_checks(name, cost, version):
    result = halfspec.check(STORED / name, STORED / f"{name}.version-{version}.json")
    assert (result, result.version) == (halfspec.CheckResult("optimal", cost, cost), version)


@stored
@versions
@pytest.mark.filterwarnings("ignore::halfspec.InputWarning")
def test_no_alteration_passes_and_no_forgery_proves_a_falsehood(tmp_path, name, cost, version):
    original = json.loads((STORED / f"{name}.version-{version}.json").read_text(encoding="utf-8"))

    def check(text):
        (tmp_path / "altered").write_text(text)
        try:
            return halfspec.check(STORED / name, tmp_path / "altered")
        except halfspec.InputError:
            return halfspec.CheckResult("rejected")

    for position, _ in enumerate(places(original)):
        for odd in (None, 0, cost + 1, -1, "1/0", "x", [], [[7]], {}, 2.5):
            document = deepcopy(original)
            holder, key = list(places(document))[position]
            if holder[key] != odd:
                holder[key] = odd
                assert check(json.dumps(document)).status == "rejected"
                forged = check(resealed(document))
                assert forged.status == "rejected" or forged.lower <= cost <= forged.cost


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"witness": {"ranking": ["C", "B", "A"]}}, "stated cost"),
        ({"witness": {"ranking": ["C", "B", "A"]}, "cost": 5, "lower": 5}, "fall short"),
        ({"witness": {"ranking": ["A", "B"]}}, "outside the class"),
        ({"proof": None}, "no proof"),
        ({"proof": {"method": "enumeration"}}, "unknown"),
        ({"proof": None, "lower": 0}, "stated status"),
        ({"witness": None, "cost": None, "lower": None, "status": "infeasible"}, "only a formula"),
    ],
)
def test_forged_claims(write, changes, reason):
    file, path = write("a.csv", CYCLE), write("proof", "")
    games = halfspec.read_games(file)
    halfspec.certify(games, halfspec.erm(spec.Rankings(3), games.counts), path)
    forged = write("forged", resealed({**json.loads(path.read_text()), **changes}))
    assert reason in halfspec.check(file, forged).reason


def test_a_distribution_and_a_result_for_another_input(tmp_path):
    d = spec.Distribution({((), -1): 5, ((1,), 1): 2, ((2,), 1): 2, ((-1, -2), 1): 2})
    subject, path = (spec.Halfspaces(2, 2), d), tmp_path / "proof"
    halfspec.certify(subject, solve(subject), path)
    assert halfspec.check(subject, path).lower == Fraction(2, 11)
    with pytest.raises(ValueError, match="not for this input"):
        halfspec.certify(EITHER, halfspec.val(spec.Formula(2, [[1], [2]])), path)


def test_the_commands(cli, write):
    file = write("a.csv", CYCLE)
    assert cli("erm", file, "--class", "ranking", "--certificate", "c", "--json").json["certified"]
    run = cli("check", "-", "c", "--json", stdin=CYCLE.replace(",", ";"))
    assert (run.returncode, run.json["status"], run.json["lower"]) == (0, "optimal", 2)
    for other in (CYCLE.replace("3", "4"), CYCLE.replace("C", "D")):
        run = cli("check", write("b.csv", other), "c")
        assert (run.returncode, "another input" in run.stdout) == (1, True)
    run = cli("check", file, file)
    assert (run.returncode, "not a certificate" in run.stderr) == (2, True)


def test_a_bound_without_a_proof_is_never_called_checked(cli, write):
    file = write("a.cnf", "p cnf 1 2\n1 0\n-1 0\n")
    run = cli("val", file, "--time-limit", 0, "--certificate", "c", "--json")
    assert (run.returncode, run.json["certified"], "no proof" in run.stderr) == (3, False, True)
    run = cli("check", file, "c", "--json")
    assert run.returncode == 3
    assert run.json.items() >= {"status": "bounded", "cost": 1, "lower": 0, "reason": None}.items()


def test_a_prover_that_gives_up_leaves_the_witness(tmp_path, monkeypatch):
    monkeypatch.setattr("halfspec.oracles._provers.for_examples._MOST_NODES", 0)
    assert not halfspec.certify(LINE, solve(LINE), tmp_path / "proof")
    assert halfspec.check(LINE, tmp_path / "proof") == halfspec.CheckResult("bounded", 1, 0)


def test_the_checker_loads_no_solver_or_engine():
    file = str(STORED / "xor.svm")
    code = f"import sys, halfspec; assert halfspec.check({file!r}, {file!r} + '.version-1.json')"
    loaded = subprocess.check_output([sys.executable, "-c", code + "; print(*sys.modules)"])
    solvers = {b"halfspec.oracles", b"highspy", b"numba", b"numpy", b"pysat", b"z3"}
    assert not solvers & set(loaded.split())
