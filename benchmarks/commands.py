"""The oracles on public files, on one core, as whole commands.

    HALFSPEC_CORPUS=FOLDER HALFSPEC_DATA=FOLDER python benchmarks/commands.py PART [GLOB]

PART is start, files or certificates. GLOB picks files by their names, such as 'lolib/*'. A whole
command is timed by the clock, once its kernels are compiled. Each answer is held to the known one.
"""

import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path
from statistics import median

LIMIT = 60
HALFSPEC = [sys.executable, "-m", "halfspec"]


def timed(command):
    started = time.perf_counter()
    output = subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout
    return time.perf_counter() - started, output


def run(*arguments):
    seconds, output = timed([*HALFSPEC, *arguments, "--json"])
    return seconds, json.loads(output)


def known(variable):
    folder = Path(os.environ[variable])
    lines = (folder / "answers.tsv").read_text(encoding="utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        is_formula = row["file"].startswith(("cnf", "wcnf", "maxsat"))
        command = ["val" if is_formula else "erm", folder / row["file"]]
        yield row, [*command, *shlex.split(row.get("flags", "")), "--jobs", 1]


def files(pattern="*"):
    beyond = [case for case in known("HALFSPEC_CORPUS") if case[0]["grade"] == "beyond"]
    for row, command in [*known("HALFSPEC_DATA"), *beyond]:
        if not fnmatch(row["file"], pattern) or row["file"].startswith(("ballots", "matches")):
            continue
        run(*command, "--time-limit", 10)
        seconds, result = run(*command, "--time-limit", LIMIT)
        if not result["lower"] <= int(row["cost"]) <= result["cost"]:
            sys.exit(f"{row['file']}: {result} does not fit the known cost {row['cost']}")
        bounds = f"[{result['lower']}, {result['cost']}]"
        print(f"{row['file']:40} {bounds:20} {seconds:6.2f} s", flush=True)


def certificates(pattern="*"):
    cases = [
        (row, command)
        for row, command in known("HALFSPEC_CORPUS")
        if command[0] == "val" and row["grade"] in ("easy", "medium")
    ]
    samples = ("samples/haberman.csv", "samples/transfusion.csv", "samples/iris.csv")
    cases += [case for case in known("HALFSPEC_DATA") if case[0]["file"] in samples]
    for row, command in cases:
        if fnmatch(row["file"], pattern):
            with tempfile.TemporaryDirectory() as scratch:
                proof = Path(scratch, "proof.json")
                writing, _ = run(*command, "--certificate", proof, "--time-limit", LIMIT)
                checking, verdict = run("check", command[1], proof)
                size = proof.stat().st_size / 1000
            line = f"{row['file']:55} {row.get('grade', ''):7} {verdict['status']:8}"
            print(
                f"{line} {writing:5.1f} s, checked in {checking:5.1f} s, {size:,.0f} kB", flush=True
            )


def start():
    with tempfile.TemporaryDirectory() as scratch:
        formula = Path(scratch, "formula.cnf")
        timed([*HALFSPEC, "generate", "--kind", "maj", "--n", 32, "--m", 1024, "--out", formula])
        sample = Path(os.environ["HALFSPEC_DATA"], "samples/haberman.csv")
        commands = {
            "import numpy": [sys.executable, "-c", "import numpy"],
            "val, 3MAJ 32/1024": [*HALFSPEC, "val", formula, "--kind", "maj", "--jobs", 1],
            "erm, haberman": [*HALFSPEC, "erm", sample, "--jobs", 1],
        }
        rounds = [[timed(command)[0] for command in commands.values()] for _ in range(11)]
    medians = [median(seconds[1:]) for seconds in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, medians, strict=True):
        print(f"{name}: {seconds:.2f} s, {seconds / medians[0]:.1f} times NumPy's import")


if __name__ == "__main__":
    {"start": start, "files": files, "certificates": certificates}[sys.argv[1]](*sys.argv[2:])
