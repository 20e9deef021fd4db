"""No command's output replaces what it reads."""

import stat
import subprocess
import sys

import pytest

from halfspec._core.output import OutputError, write_whole

FILES = ["a.py", "b.py", "learn.sh", "data.csv", "found.json", "claims.txt", "model.bin"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "--csv", "a.py", "b.py:X"],
        ["audit", "a:X", "--html", "a.py"],
        ["audit", "table", "--junit", "link"],
        ["audit", "--command", "./learn.sh", "--save", "learn.sh"],
        ["audit", "--command", "sh -c './learn.sh --from=model.bin'", "--save", "model.bin"],
        ["audit", "--train", "sh learn.sh {train} {model}", "--predict", "x", "--html", "learn.sh"],
        ["audit", "a.py:X", "--param", "path=model.bin", "--html", "./model.bin"],
        ["audit", "table", "--data", "data.csv", "--save", "data.csv"],
        ["replay", "found.json", "table", "--save", "found.json"],
        ["verify", "--load", "claims.txt", "--junit", "claims.txt"],
        ["explain", "pac.occam", "--html", "a.py"],
        ["gate", "--maxsat", "./learn.sh {file}", "--junit", "learn.sh"],
        ["gate", "a.py", "--baseline", "found.json", "--html", "found.json"],
        ["erm", "data.csv", "--certificate", "data.csv"],
        ["gap", "data.csv", "a.py:X", "--html", "b.py"],
        ["generate", "--n", "3", "--m", "1", "--out", "a.py"],
        ["tradeoff", "--command", "./learn.sh", "--html", "learn.sh"],
    ],
    ids=" ".join,
)
def test_an_input_is_never_an_output(cli, write, tmp_path, arguments):
    files = [write(name, "# mine\n") for name in FILES]
    (tmp_path / "link").symlink_to("a.py")
    run = cli(*arguments)
    assert (run.returncode, "writing to it would lose" in run.stderr) == (2, True)
    assert {file.read_text() for file in files} == {"# mine\n"}


def test_nor_is_redirected_input(write, tmp_path):
    file = write("a.cnf", "p cnf 1 1\n1 0\n")
    with file.open() as redirected:
        command = [sys.executable, "-m", "halfspec", "val", "-", "--certificate", file]
        run = subprocess.run(command, stdin=redirected, cwd=tmp_path, capture_output=True)
    assert (run.returncode, file.read_text()) == (2, "p cnf 1 1\n1 0\n")


def test_two_outputs_are_two_files(cli):
    run = cli("verify", "--junit", "out", "--html", "./out")
    assert (run.returncode, "named twice" in run.stderr) == (2, True)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode(write, tmp_path, mode):
    file = write("report.html", "old")
    file.chmod(mode)
    write_whole(file, "new")
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", mode)
    assert list(tmp_path.iterdir()) == [file]


def test_python_is_refused_in_python_too(write):
    with pytest.raises(OutputError, match="Python code"):
        write_whole(write("mine.PY", "pass"), "{}")
