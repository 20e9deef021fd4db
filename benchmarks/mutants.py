"""How many of Cosmic Ray's mutants `verify` kills, without the unit tests. `make mutants` runs it.

The mutants are those of the functions in spec/ and impl/ that some claim's checks call, apart from
the predicates. Each is put in a copy of the project, and meets the quick checks that reach its
line, the quickest first. A check that fails, crashes or hangs would fail `verify`.
"""

import argparse
import ast
import difflib
import importlib
import os
import pickle
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import coverage
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

ROOT = Path(__file__).resolve().parent.parent
PRELOADED = "cvxpy hypothesis.strategies scipy.stats sklearn.utils.estimator_checks z3"
TARGET = 0.9


class Mutant(NamedTuple):
    file: str
    operator: str
    occurrence: int
    line: int


def annotations(source):
    """The spans of type annotations. Python rejects most mutants there, which proves nothing."""
    for node in ast.walk(ast.parse(source)):
        parts = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
            parts.append(node.value)
        for part in filter(None, parts):
            yield (part.lineno, part.col_offset), (part.end_lineno, part.end_col_offset)


def mutants_of(file):
    source = (ROOT / file).read_text(encoding="utf-8")
    nodes, skipped = list(ast_nodes(get_ast(source))), list(annotations(source))
    for name in sorted(plugins.operator_names()):
        if not (kind := plugins.get_operator(name)).arguments():
            operator = kind()
            starts = [start for node in nodes for start, _ in operator.mutation_positions(node)]
            for occurrence, start in enumerate(starts):
                if not any(first <= start < last for first, last in skipped):
                    yield Mutant(file, name, occurrence, start[0])


def passes(work, seconds):
    """Run it in a fork, so that the libraries are loaded once and halfspec each time."""
    sys.stdout.flush()
    if not (child := os.fork()):
        try:
            os.setsid()
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (int(seconds),) * 2)
            signal.alarm(20 * int(seconds))
            os._exit(work())
        finally:
            os._exit(1)
    try:
        return os.waitpid(child, 0)[1] == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)


def checks():
    """Each quick check by its claim and its place, as a function that says whether it passes."""
    import halfspec
    from halfspec._registry import plan_of
    from halfspec._verify.judge import run_check
    from halfspec._verify.plan import Profile
    from halfspec.spec.claim import CLAIMS

    def holds(claim, check, parts):
        outcome = run_check(claim, check, parts, seed=0)
        return outcome.cases and outcome.failing is None and outcome.crash is None

    plans = {claim.id: plan_of(claim.id, Profile("quick")) for claim in halfspec.claims()}
    return {
        f"{name} {place}": partial(holds, CLAIMS[name], check, plan.parts)
        for name, plan in plans.items()
        for place, check in enumerate(plan.checks)
    }


def proved_lines():
    """The proofs that run each line. They interpret the code, so no tracer sees them do it."""
    from halfspec._verify.checks import Symbolic

    found = defaultdict(lambda: defaultdict(set))
    for name, run in checks().items():
        _, check, parts = run.args
        if isinstance(check, Symbolic):
            statement = check.statement(parts)
            statement.prove()
            for function in statement.followed:
                for *_, line in function.__code__.co_lines():
                    found[function.__code__.co_filename][line].add(name)
    return found


def survey(package, result):
    """Store which checks reach each line, and how long each takes."""
    folders = [str(package / folder) for folder in ("spec", "impl")]
    tracer, seconds = coverage.Coverage(data_file=None, source=folders), {}
    tracer.start()
    for name, check in checks().items():
        tracer.switch_context(name)
        started = time.process_time()
        if not check():
            return 1
        seconds[name] = time.process_time() - started
    tracer.stop()
    data, proved, reached = tracer.get_data(), proved_lines(), {}
    for path in data.measured_files():
        file = str(Path(path).relative_to(package))
        reached[file] = reaching(file, data.contexts_by_lineno(path), proved[path])
    result.write_bytes(pickle.dumps((seconds, reached)))
    return 0


def reaching(file, lines, proved):
    """For each line of a function that a check calls, the checks that reach its statement."""
    found = {}
    for function in ast.walk(ast.parse((ROOT / file).read_text(encoding="utf-8"))):
        if isinstance(function, ast.FunctionDef):
            body = range(function.body[0].lineno, function.end_lineno + 1)
            callers = {check for line in body for check in lines.get(line, ())} - {""}
            proofs = {check for line in body for check in proved[line]}
            for line in body if callers or proofs else ():
                found[line] = (set(lines.get(line, callers)) - {""} or callers) | proofs
    return found


def survives(names, seconds):
    def run():
        known = checks()
        return not all(known[name]() for name in sorted(names, key=seconds.get))

    return passes(run, 20 + sum(map(seconds.get, names)))


def prepare(scratch):
    package = shutil.copytree(ROOT / "halfspec", scratch / "halfspec")
    os.chdir(scratch)
    sys.path.insert(0, str(scratch))
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PYTHONPATH=str(scratch))
    for name in PRELOADED.split():
        importlib.import_module(name)
    sys.dont_write_bytecode = False
    if not passes(lambda: survey(package, scratch / "survey"), 3600):
        sys.exit("The checks fail without any mutant.")
    sys.dont_write_bytecode = True
    return package, *pickle.loads((scratch / "survey").read_bytes())


def is_killed(mutant, package, names, seconds):
    path = package / mutant.file
    source = path.read_text(encoding="utf-8")
    mutated = mutate_code(source, plugins.get_operator(mutant.operator)(), mutant.occurrence)
    Path(importlib.util.cache_from_source(path)).unlink(missing_ok=True)
    path.write_text(mutated, encoding="utf-8")
    is_alive = survives(names, seconds)
    path.write_text(source, encoding="utf-8")
    if is_alive:
        changes = difflib.ndiff(source.splitlines(), mutated.splitlines())
        print(f"{mutant.file}:{mutant.line}", *(c for c in changes if c[0] in "+-"), sep="\n  ")
    return not is_alive


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="Only these folders or files.")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        package, seconds, reached = prepare(Path(scratch))
        files = [f for f in sorted(reached) if f.startswith(tuple(options.prefixes) or "")]
        lines = {f: reached[f] for f in files if not f.startswith("spec/claim")}
        every = [m for file in lines for m in mutants_of(file) if m.line in lines[file]]
        if not every:
            parser.error("there is no such mutant")
        chosen = random.Random(options.seed).sample(every, min(options.sample, len(every)))
        print(f"Running {len(chosen)} of {len(every)} mutants. These survive:")
        killed = 0
        for number, mutant in enumerate(chosen, 1):
            killed += is_killed(mutant, package, lines[mutant.file][mutant.line], seconds)
            print(f"{killed} of {number}", end="\r", file=sys.stderr)
    print(f"Killed {killed} of {len(chosen)}: {killed / len(chosen):.1%}.")
    sys.exit(killed < TARGET * len(chosen))


if __name__ == "__main__":
    main()
