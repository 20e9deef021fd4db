import errno
import json
import random
import re
import signal
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

import psutil
import pytest

from halfspec import read_dimacs

TINY = "p cnf 2 3\n1 0\n1 0\n-1 0\n"


def dense_formula():
    rng = random.Random(0)
    rows = (
        " ".join(str(v * rng.choice((1, -1))) for v in rng.sample(range(1, 61), 3))
        for _ in range(3000)
    )
    return "p cnf 60 3000\n" + "".join(f"{row} 0\n" for row in rows)


@pytest.mark.parametrize("engine", ["rc2", "z3", "enumeration"])
def test_val_as_json(cli, write, engine):
    run = cli("val", write("a.cnf", TINY), "--json", "--engine", engine)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.json == {
        "status": "optimal",
        "cost": 1,
        "lower": 1,
        "value": "2/3",
        "assignment": [1, -2],
        "engine": engine,
    }


def test_val_as_text_from_standard_input(cli):
    run = cli("val", "-", stdin=TINY)
    assert "value       2/3 (about 0.6667)\nassignment  1 -2\n" in run.stdout


def test_majority_clauses(cli, write):
    file = write("a.cnf", "p cnf 4 3\n1 2 3 0\n1 2 -3 0\n-1 -2 4 0\n")
    assert cli("val", file, "--kind", "maj", "--json").json["value"] == "2/3"
    assert cli("val", file, "--json").json["value"] == 1


def test_infeasible_is_an_answer(cli, write):
    run = cli("val", write("a.wcnf", "h 1 0\nh -1 0\n3 1 0\n"), "--json")
    assert (run.returncode, run.json["status"]) == (0, "infeasible")
    assert [run.json[field] for field in ("cost", "lower", "value", "assignment")] == [None] * 4


@pytest.mark.parametrize(("weight", "printed"), [(2**53, 2**53), (2**53 + 1, str(2**53 + 1))])
def test_large_numbers_are_strings(cli, write, weight, printed):
    run = cli("val", write("a.wcnf", f"h 1 0\n{weight} -1 0\n"), "--json")
    assert run.json["cost"] == run.json["lower"] == printed


def test_warnings_stay_off_standard_output(cli, write):
    run = cli("val", write("a.cnf", "p cnf 1 2\n1 0\n-1 2 0\n"), "--json")
    assert (run.returncode, run.json["cost"]) == (0, 0)
    assert run.stderr.startswith("Warning: ")


def test_the_time_limit(cli, write):
    file = write("a.cnf", dense_formula())
    run = cli("val", file, "--time-limit", 3, "--json")
    assert re.fullmatch(r"(\d+ s: (searching|lower \d+, cost \d+)\n)+", run.stderr)
    assert (run.returncode, run.json["status"]) == (3, "bounded")
    assert run.json["lower"] < run.json["cost"] == read_dimacs(file).cost(run.json["assignment"])
    assert Fraction(run.json["value"]) == 1 - Fraction(run.json["cost"], 3000)


@pytest.fixture
def start_search(write, planted):
    """Start Python on a formula that RC2 never finishes. Whatever the test does, it is ended."""
    announce = "    print('searching', flush=True); wcnf = _encode(phi)"
    site = planted("oracles/_val/by_rc2.py", "    wcnf = _encode(phi)", announce)
    started = []

    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, *arguments, write("a.cnf", dense_formula())],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=site,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(psutil.Process(process.pid))
        is_command = "-m" in arguments
        # A command's worker prints to standard error, among the lines of progress.
        assert b"searching\n" in iter(process.stderr if is_command else process.stdout)
        started.extend(started[-1].children(recursive=True))
        return process

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_command(start_search, stop):
    command = start_search("-m", "halfspec", "val", "--engine", "rc2", "--json")
    command.send_signal(stop)
    # The worker shares standard error, which ends only when both processes are gone.
    output, errors = command.communicate(timeout=120)
    assert [line for line in errors.splitlines() if b" s: " not in line] == []
    if stop != signal.SIGKILL:
        assert (command.returncode, json.loads(output)["status"]) == (3, "bounded")


@pytest.mark.slow
def test_ctrl_c_stops_rc2_in_python(start_search):
    program = start_search("-c", "import halfspec, sys; halfspec.val(sys.argv[1], engine='rc2')")
    with pytest.raises(subprocess.TimeoutExpired):
        program.wait(2)
    program.send_signal(signal.SIGINT)
    assert program.communicate(timeout=120)[1].splitlines()[-1] == b"KeyboardInterrupt"


@pytest.mark.parametrize(
    ("content", "code", "lines"),
    [
        ("h 2 0\n3 1 0\n5 -1 0\n", 30, ["o 3", "s OPTIMUM FOUND", "v 01"]),
        ("c nothing to satisfy\n", 30, ["o 0", "s OPTIMUM FOUND", "v "]),
        ("h 1 0\nh -1 0\n3 1 0\n", 20, ["s UNSATISFIABLE"]),
    ],
)
def test_val_as_a_maxsat_solver(cli, write, content, code, lines):
    run = cli("val", write("a.wcnf", content), "--mse")
    printed = [line for line in run.stdout.splitlines() if not line.startswith("c")]
    assert (run.returncode, sorted(printed)) == (code, lines)


def test_a_stopped_maxsat_solver_does_not_claim_an_optimum(cli, write):
    run = cli("val", write("a.cnf", dense_formula()), "--mse", "--time-limit", 1)
    assert (run.returncode, "s SATISFIABLE" in run.stdout.splitlines()) == (10, True)


@pytest.mark.parametrize(("name", "cost"), [("halfspace", 1), ("binary", 2)])
def test_erm_on_exclusive_or(cli, write, name, cost):
    rows = {(1, 1): -1, (1, -1): 1, (-1, 1): 1, (-1, -1): -1, (0, 0): -1}
    file = write("a.svm", "".join(f"{y} 0:{a} 1:{b}\n" for (a, b), y in rows.items()))
    result = cli("erm", file, "--class", name, "--json").json
    (u, v), bias = map(Fraction, result["weights"]), Fraction(result["bias"])
    wrong = sum((u * a + v * b + bias >= 0) != (y > 0) for (a, b), y in rows.items())
    assert (result["status"], result["index_base"]) == ("optimal", 0)
    assert result["cost"] == result["lower"] == wrong == cost
    assert result["error"] == f"{cost}/5"


def test_a_very_wide_halfspace_lists_only_the_weights_in_use(cli, write):
    run = cli("erm", write("a.svm", "1 1:1\n-1 200000:1\n"))
    assert re.search(
        r"(?m)^rule +\+1 where [-+ *\d]*x(1|200000)([-+ *\d]*x200000)? >= -?\d+$", run.stdout
    )


def test_erm_on_games(cli, write):
    file = write("a.csv", "winner,loser,count\nNA,007,3\n007,[b]Zoë,2\n[b]Zoë,NA,1\n")
    result = cli("erm", file, "--class", "ranking", "--json").json
    assert (result["cost"], result["error"], result["ranking"]) == (
        1,
        "1/6",
        ["NA", "007", "[b]Zoë"],
    )
    assert "3. [b]Zoë" in cli("erm", file, "--class", "ranking").stdout


def test_erm_on_scores_and_on_a_matrix(cli, write):
    season = write("a.csv", "Home,FT,Away\nA,2-1,B\nC,0-1,B\nC,3-0,A\nA,1-0,C\nD,1-1,A\n")
    reading = ["--class", "ranking", "--columns", "Home,Away", "--score", "FT"]
    result = cli("erm", season, *reading, "--json").json
    # D only drew, so D stands above C, who lost more than won.
    assert (result["error"], result["ranking"]) == ("1/4", ["A", "B", "D", "C"])
    run = cli("erm", "-", "--class", "ranking", "--format", "lolib", "--json", stdin="2\n9 1\n5 9")
    assert (run.json["cost"], run.json["ranking"]) == (1, ["2", "1"])


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        (["val"], "p cnf 1 1\n\n1 X 0\n", "input, line 3: expected a literal, found 'X'"),
        (["erm"], "1 1:1\n1 2:x\n", "input, line 2: index 2 has the value 'x'"),
        (["val"], None, "input: No such file"),
        (["val", "--engine", "cores"], TINY, "no engine 'cores'"),
        (["erm", "--engine", "rc2"], "1 1:1", "choose from auto, z3, cores"),
        (["val", "--engine", "enumeration"], dense_formula(), "up to 36 variables"),
        (["val", "--time-limit", "nan"], TINY, "at least 0 seconds"),
        (["erm", "--format", "lolib"], "1 0", "add --class ranking"),
        (["erm", "--score", "FT"], "1 1:1", "add --class ranking"),
        (["erm", "--class", "ranking", "--columns", "A"], "A,B", "two columns"),
        (["val", "--certificate", "input"], TINY, "it is the input"),
        (["val", "--certificate", "no/such/file"], TINY, "folder does not exist"),
    ],
    ids=range(12),
)
def test_bad_input(cli, write, arguments, content, message):
    if content:
        write("input", content)
    run = cli(*arguments, "input", "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_decimal_weights_are_exact_and_certified(cli, write):
    file = write("a.wcnf", "h 1 2 0\n0.7 -1 0\n1.25 -2 0\n0.3 1 -2 0\n")
    run = cli("val", file, "--certificate", "proof", "--json")
    assert [run.json[name] for name in ("cost", "lower", "value")] == ["7/10", "7/10", "31/45"]
    assert cli("check", file, "proof", "--json").json["lower"] == "7/10"
    tenfold = write("b.wcnf", "h 1 2 0\n7 -1 0\n12.5 -2 0\n3 1 -2 0\n")
    assert cli("check", tenfold, "proof").returncode == 1


@pytest.mark.parametrize(("command", "content"), [("val", TINY), ("erm", "1 1:1\n-1 1:1\n")])
def test_the_answer_outlives_a_certificate_that_cannot_be_written(
    cli, write, monkeypatch, command, content
):
    def refuse(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("halfspec._solve.certificates.writing.write_whole", refuse)
    run = cli(command, write("input", content), "--certificate", "proof", "--json")
    assert (run.returncode, run.json["cost"], run.json["certified"]) == (2, 1, False)
    assert "proof: No space left on device" in run.stderr
