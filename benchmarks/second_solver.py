"""Has cvc5 check the obligations that `halfspec verify --smt DIR` wrote.

    python benchmarks/second_solver.py DIR...

It fails if cvc5 refutes one, cannot read one as standard SMT-LIB, or confirms less than 95%.
Work is counted, and not timed by the clock, so that a busy machine gives the same figures.
"""

import multiprocessing
import os
import re
import resource
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cvc5

LEAST_PERCENT = 95
VERDICTS = ("confirmed", "undecided", "refuted", "unreadable")

WAYS = (
    {},
    {"arith-rewrite-equalities": "true"},
    {"nl-ext-tplanes": "true", "nl-cov": "false", "enum-inst": "true"},
    {"nl-cov": "true", "nl-ext": "light", "mbqi": "true"},
)
"""cvc5's options. No one set wins every time, so each gets a short turn before any a long one."""

EFFORTS = (30_000, 600_000)
"""In cvc5's own count of work."""

MOST_CPU_SECONDS = 10
"""For one turn. cvc5 does not count its work on algebraic numbers, which may never end."""


def ask(script, options):
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in {"strict-parsing": "true", "incremental": "false", **options}.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    try:
        while not (command := parser.nextCommand()).isNull():
            if "error" in command.invoke(solver, symbols):
                return "unreadable"
    except RuntimeError:
        return "unreadable"
    result = solver.checkSat()
    return "confirmed" if result.isUnsat() else "refuted" if result.isSat() else "undecided"


def send_answer(pipe, script, options):
    pipe.send(ask(script, options))


def ask_apart(script, options):
    """In a process of its own, which the limit on CPU time may end."""
    processes = multiprocessing.get_context("forkserver")
    answers, pipe = processes.Pipe(duplex=False)
    process = processes.Process(target=send_answer, args=(pipe, script, options))
    process.start()
    pipe.close()
    try:
        return answers.recv()
    except EOFError:
        return "undecided"
    finally:
        process.join()


def judge(script):
    if "(set-logic " not in script or not script.endswith("(check-sat)"):
        return "unreadable"
    # cvc5 must not be told the answer: it would abort where it disagrees.
    question = script.removesuffix("(check-sat)").replace("(set-info :status unsat)", "")
    for effort in EFFORTS:
        for way in WAYS:
            verdict = ask_apart(question, {"rlimit-per": str(effort), **way})
            if verdict != "undecided":
                return verdict
    return "undecided"


def script_in(file):
    """Without its comments, so that a question that many proofs share is asked once."""
    return re.sub(r";.*", "", file.read_text(encoding="utf-8")).strip()


def row(name, cells, width):
    return f"{name:{width}}" + "".join(f"{cell:>12}" for cell in cells)


def report(verdicts):
    by_claim = {}
    for file, verdict in verdicts.items():
        by_claim.setdefault(file.parent.name, Counter())[verdict] += 1
    by_claim["all"] = Counter(verdicts.values())
    width = max(map(len, ["claim", *by_claim]))
    print(row("claim", VERDICTS, width))
    for claim, counts in by_claim.items():
        print(row(claim, [counts[verdict] for verdict in VERDICTS], width))
    for file, verdict in verdicts.items():
        if verdict != "confirmed":
            print(f"{verdict}: {file}")
    confirmed, total = by_claim["all"]["confirmed"], len(verdicts)
    print(f"cvc5 {cvc5.__version__} confirms {confirmed} of {total}: {confirmed / total:.1%}.")


def objection_to(verdicts):
    counts = Counter(verdicts)
    if counts["refuted"] or counts["unreadable"]:
        return f"It refutes {counts['refuted']}, and cannot read {counts['unreadable']}."
    if 100 * counts["confirmed"] < LEAST_PERCENT * counts.total():
        return f"That is less than {LEAST_PERCENT}%."
    return None


def main(folders):
    files = sorted(file for folder in folders for file in Path(folder).rglob("*.smt2"))
    if not files:
        sys.exit("There is no obligation to check. Run `halfspec verify --smt DIR`, and give DIR.")
    scripts = {file: script_in(file) for file in files}
    distinct = list(dict.fromkeys(scripts.values()))
    multiprocessing.set_forkserver_preload(["__main__", "cvc5"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = dict(zip(distinct, pool.map(judge, distinct), strict=True))
    verdicts = {file: answers[script] for file, script in scripts.items()}
    report(verdicts)
    sys.exit(objection_to(verdicts.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
