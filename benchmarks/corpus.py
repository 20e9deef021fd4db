"""`halfspec val` and `halfspec erm` on the corpus, as whole commands on every core.

    HALFSPEC_CORPUS=FOLDER python benchmarks/corpus.py [GRADE...]

The default engine should take at most twice the time of the best one, plus a second. So where it
takes over a second on one core, each other engine gets half of the excess, and should not finish.
"""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import halfspec
from halfspec import spec
from halfspec.oracles import _erm, _val


def command_for(path):
    if path.parent.name != "pairs":
        return ["val", path]
    reading = ["--columns", "Team 1,Team 2", "--score", "FT"]
    reading = reading if path.suffix == ".csv" else ["--format", "lolib"]
    return ["erm", path, "--class", "ranking", *reading]


def run(*arguments):
    """The JSON if there is any, the CPU time and the wall time."""

    def clocks():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, time.perf_counter()

    before = clocks()
    command = [sys.executable, "-m", "halfspec", *map(str, arguments), "--json"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return json.loads(output or "{}"), *(b - a for a, b in zip(before, clocks(), strict=True))


def faster_engines(command, chosen, seconds):
    engines = _val.ENGINES if command[0] == "val" else _erm.ENGINES[spec.Rankings]
    limit = ["--time-limit", (seconds - 1) / 2, "--jobs", 1]
    return [
        engine
        for engine in engines
        if seconds > 1 and engine != chosen
        if run(*command, "--engine", engine, *limit)[0].get("status") == "optimal"
    ]


def measure(path, grade, cost):
    command = command_for(path)
    result, cpu, wall = run(*command)
    if not result["lower"] == cost == result["cost"]:
        sys.exit(f"{path}: {result} does not fit the known cost {cost}")
    line = f"{path.name:42} {grade:7} {result['engine']:12} {cpu:6.2f} s CPU {wall:6.2f} s wall"
    line += f"  [{result['lower']}, {result['cost']}]"
    if grade in ("easy", "medium"):
        line += f"  much faster: {faster_engines(command, result['engine'], cpu) or 'none'}"
    if path.suffix == ".csv":
        with tempfile.TemporaryDirectory() as scratch:
            run(*command, "--certificate", Path(scratch, "proof"))
            verdict, cpu, _ = run("check", path, Path(scratch, "proof"))
        line += f"  checked {verdict['status']} in {cpu:.2f} s"
    print(line, flush=True)


def main():
    corpus = Path(os.environ["HALFSPEC_CORPUS"])
    # Fill numba's cache, for few and many clauses, and for light and heavy weights.
    for copies, weight in [(1, 1), (1000, 1000)]:
        clauses = [[1], [-1], [1]] * copies
        for engine in ("polynomial", "propagation"):
            halfspec.val(spec.Formula(1, clauses, weights=[weight] * len(clauses)), engine=engine)
    lines = (corpus / "answers.tsv").read_text(encoding="utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        if row["grade"] in (sys.argv[1:] or [row["grade"]]):
            measure(corpus / row["file"], row["grade"], int(row["cost"]))


if __name__ == "__main__":
    main()
