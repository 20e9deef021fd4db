"""How many of Cosmic Ray's mutants `verify` kills, alone and with the tests. See `make mutants`.

The mutants are those of the functions in spec/ and impl/ that some claim's checks call, apart from
the claims themselves. Each is put in a copy of the project, and meets the quick checks that reach
its line, the quickest first. If it survives, it meets the quick tests that do. One that fails,
crashes or hangs kills it.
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
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import coverage
import pytest
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

ROOT = Path(__file__).resolve().parent.parent
PRELOADED = "cvxpy hypothesis.strategies numba scipy.stats sklearn.utils.estimator_checks z3"
STATEMENTS = ("spec/claim", "spec/quantifiers.py", "spec/signatures.py")
"""The claims, and what reads their annotations. They are not the code under test."""
PYTEST = ["-x", "-p", "no:cacheprovider", "-p", "no:xdist"]
TARGET = 0.95


class Survey(NamedTuple):
    """Of the checks, or of the tests."""

    seconds: dict[str, float]
    reach: dict[str, dict[int, set[str]]]
    """For each file and line, those that run it."""

    def trials(self, mutant, most_seconds):
        """Those that reach it and fit in the time, quickest first, and whether that is all."""
        names = sorted(self.reach.get(mutant.file, {}).get(mutant.line, ()))
        names.sort(key=self.seconds.get)
        fitting = sum(spent <= most_seconds for spent in accumulate(map(self.seconds.get, names)))
        return {name: self.seconds[name] for name in names[:fitting]}, fitting == len(names)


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


def mutants_of(package, file):
    source = (package / file).read_text(encoding="utf-8")
    nodes, skipped = list(ast_nodes(get_ast(source))), list(annotations(source))
    for name in sorted(plugins.operator_names()):
        if not (kind := plugins.get_operator(name)).arguments():
            operator = kind()
            starts = [start for node in nodes for start, _ in operator.mutation_positions(node)]
            for occurrence, start in enumerate(starts):
                if not any(first <= start < last for first, last in skipped):
                    yield Mutant(file, name, occurrence, start[0])


def in_a_fork(work):
    """Its exit code. The libraries are loaded once, and halfspec anew each time."""
    sys.stdout.flush()
    if not (child := os.fork()):
        try:
            os.setsid()
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)
            signal.alarm(3600)
            os._exit(work())
        finally:
            os._exit(1)
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)


def allow(usual_seconds):
    """End this process if what comes next hangs. Only CPU time counts, so load does not matter."""
    signal.setitimer(signal.ITIMER_PROF, 10 + 3 * usual_seconds)


@cache
def quick_plan(claim_id):
    from halfspec._registry import plan_of
    from halfspec._verify.plan import Profile

    return plan_of(claim_id, Profile("quick"))


def run_check(name):
    """A check's name is its claim and its place. This gives None if it would fail `verify`."""
    from halfspec._verify import judge
    from halfspec.spec.claim import CLAIMS

    claim_id, place = name.split()
    plan = quick_plan(claim_id)
    check = plan.checks[int(place)]
    run = judge.run_check(CLAIMS[claim_id], check, plan.parts, seed=0)
    is_enough = run.is_evidence or run.too_rare or check.is_optional
    return run if is_enough and not run.has_failed else None


def run_checks(trials):
    allow(0)
    importlib.import_module("halfspec.evidence")
    for name, seconds in trials.items():
        allow(seconds)
        if run_check(name) is None:
            return 1
    return 0


def run_tests(trials):
    allow(sum(trials.values()))
    return pytest.main([*PYTEST, *trials]) if trials else 0


class Tracer:
    """Notes the lines that each check or test runs, and its time. It is a plugin of pytest too."""

    def __init__(self, package):
        self.package, self.seconds, self.followed = package, {}, defaultdict(set)
        folders = [str(package / folder) for folder in ("spec", "impl")]
        self.coverage = coverage.Coverage(data_file=None, config_file=False, source=folders)
        self.coverage.start()

    @contextmanager
    def watching(self, name):
        self.coverage.switch_context(name)
        started = time.process_time()
        yield
        self.seconds[name] = time.process_time() - started
        self.coverage.switch_context("")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        with self.watching(item.nodeid):
            return (yield)

    def store(self, file):
        self.coverage.stop()
        data = self.coverage.get_data()
        reach = {
            str(path.relative_to(self.package)): self._reach(
                path, data.contexts_by_lineno(str(path))
            )
            for path in map(Path, data.measured_files())
        }
        file.write_bytes(pickle.dumps((self.seconds, reach)))

    def _reach(self, path, lines):
        """A proof interprets the code, so it counts for every line of the functions it follows."""
        module = ".".join(path.relative_to(self.package.parent).with_suffix("").parts)
        found = {}
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(function, ast.FunctionDef):
                body = range(function.body[0].lineno, function.end_lineno + 1)
                callers = {name for line in body for name in lines.get(line, ())} - {""}
                proofs = {
                    proof
                    for followed, names in self.followed.items()
                    if followed.startswith(f"{module}.") and followed.endswith(f".{function.name}")
                    for proof in names
                }
                for line in body if callers or proofs else ():
                    found[line] = (set(lines.get(line, ())) - {""} or callers) | proofs
        return found


def survey_checks(package, file):
    import halfspec

    tracer = Tracer(package)
    for claim in halfspec.claims():
        for place in range(len(quick_plan(claim.id).checks)):
            with tracer.watching(name := f"{claim.id} {place}"):
                run = run_check(name)
            if run is None:
                file.write_text(f"The check {name} fails without any mutant.", encoding="utf-8")
                return 1
            for function in run.attempt.followed if run.attempt else ():
                tracer.followed[function].add(name)
    tracer.store(file)
    return 0


def survey_tests(tests, package, file):
    tracer = Tracer(package)
    if pytest.main([*PYTEST, "-m", "not slow", *tests], [tracer]):
        last = [*tracer.seconds][-1:]
        file.write_text(f"The tests fail without any mutant: {last}", encoding="utf-8")
        return 1
    tracer.store(file)
    return 0


def surveyed(survey, package):
    file = package.with_name("survey")
    file.write_text("The survey crashed.", encoding="utf-8")
    if in_a_fork(partial(survey, package, file)):
        sys.exit(file.read_text(encoding="utf-8"))
    return Survey(*pickle.loads(file.read_bytes()))


def copy_into(scratch):
    """The project, as it is now. Later edits to the checkout do not change the run."""
    for folder in ("halfspec", "tests"):
        shutil.copytree(ROOT / folder, scratch / folder)
    shutil.copy(ROOT / "pyproject.toml", scratch)
    os.chdir(scratch)
    sys.path.insert(0, str(scratch))
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PYTHONPATH=str(scratch))
    for name in PRELOADED.split():
        importlib.import_module(name)
    return scratch / "halfspec"


@contextmanager
def planted(mutant, package):
    """It gives the lines that changed."""
    path = package / mutant.file
    source = path.read_text(encoding="utf-8")
    mutated = mutate_code(source, plugins.get_operator(mutant.operator)(), mutant.occurrence)
    Path(importlib.util.cache_from_source(path)).unlink(missing_ok=True)
    path.write_text(mutated, encoding="utf-8")
    yield [c for c in difflib.ndiff(source.splitlines(), mutated.splitlines()) if c[0] in "+-"]
    path.write_text(source, encoding="utf-8")


def fate_of(mutant, checks, tests, most_seconds):
    is_whole = True
    for killer, survey, run in (("verify", checks, run_checks), ("the tests", tests, run_tests)):
        trials, are_all = survey.trials(mutant, most_seconds)
        if code := in_a_fork(partial(run, trials)):
            return f"{'stopped' if code < 0 else 'killed'} by {killer}"
        is_whole &= are_all
    return "survived" if is_whole else "survived what there was time for"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="Only these folders or files.")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tests", nargs="+", default=["tests/spec", "tests/impl"])
    parser.add_argument(
        "--seconds",
        type=float,
        default=20,
        help="The CPU time of a mutant's checks, and its tests.",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        package = copy_into(Path(scratch).resolve())
        sys.dont_write_bytecode = False
        tests = surveyed(partial(survey_tests, options.tests), package)
        checks = surveyed(survey_checks, package)
        sys.dont_write_bytecode = True
        every = [
            mutant
            for file, lines in sorted(checks.reach.items())
            if file.startswith(tuple(options.prefixes) or "") and not file.startswith(STATEMENTS)
            for mutant in mutants_of(package, file)
            if mutant.line in lines
        ]
        if not every:
            parser.error("there is no such mutant")
        chosen = random.Random(options.seed).sample(every, min(options.sample, len(every)))
        print(f"Running {len(chosen)} of {len(every):,} mutants. These fail no check of `verify`:")
        fates = Counter()
        for number, mutant in enumerate(chosen, 1):
            with planted(mutant, package) as changes:
                fate = fate_of(mutant, checks, tests, options.seconds)
            fates[fate] += 1
            if fate != "killed by verify":
                print(f"{number}. {mutant.file}:{mutant.line} {fate}", *changes, sep="\n  ")
    print(*(f"{count} {fate}" for fate, count in fates.most_common()), sep=", ")
    alone = fates["killed by verify"] + fates["stopped by verify"]
    together = alone + fates["killed by the tests"] + fates["stopped by the tests"]
    print(f"Of {len(chosen)}, `verify` kills {alone}, and with the tests {together}.")
    sys.exit(together < TARGET * len(chosen))


if __name__ == "__main__":
    main()
