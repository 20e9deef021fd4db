"""Other solvers, each in a process of its own that is killed after some CPU time."""

import multiprocessing
import resource
import signal
import time
from functools import partial
from importlib import import_module
from itertools import product

import halfspec
from halfspec import spec
from halfspec.oracles._val.by_rc2 import disjunctions

_MOST_BYTES = 12 * 2**30


def toulbar2(phi):
    import pytoulbar2

    network = pytoulbar2.CFN(len(phi.clauses) + 1)
    for v in range(phi.n):
        network.AddVariable(f"x{v}", [0, 1])
    for clause in phi.clauses:
        corners = product(*((-abs(i), abs(i)) for i in clause))
        table = [int(not spec.satisfies(corner, clause, phi.kind)) for corner in corners]
        network.AddFunction([abs(i) - 1 for i in clause], table)
    return round(network.Solve()[1])


def rc2(phi):
    return halfspec.val(phi, engine="rc2").cost


def z3_optimize(phi):
    import z3

    solver = z3.Optimize()
    for clause in phi.clauses:
        literals = [z3.Bool(f"x{i}") if i > 0 else z3.Not(z3.Bool(f"x{-i}")) for i in clause]
        goal = solver.add_soft(z3.AtLeast(*literals, 2) if phi.kind == "maj" else z3.Or(literals))
    solver.check()
    return goal.value().as_long()


def cp_sat(phi):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    x = [model.new_bool_var(f"x{v}") for v in range(phi.n + 1)]
    fails = [model.new_bool_var(f"f{c}") for c in range(len(phi.clauses))]
    for clause, fail in zip(phi.clauses, fails, strict=True):
        for literals in disjunctions(clause, phi.kind):
            model.add_bool_or([fail, *(x[i] if i > 0 else ~x[-i] for i in literals)])
    model.minimize(sum(fails))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return round(solver.objective_value)


def z3_erm(problem):
    return halfspec.erm(*problem, engine="z3").cost


def z3_optimize_erm(problem):
    import z3

    hypotheses, sample = problem
    bias, *w = z3.Reals([f"w{i}" for i in range(hypotheses.n + 1)])
    solver = z3.Optimize()
    for x, y in sample:
        margin = bias + sum(spec.sign(i) * w[abs(i) - 1] for i in x)
        goal = solver.add_soft(margin >= 0 if y > 0 else margin <= -1)
    solver.check()
    return goal.value().as_long()


def e01loss(variant, problem):
    solve = getattr(
        import_module("e01loss.exact_classify01loss"), f"exact_classify01loss_{variant}"
    )
    return int(solve(*problem, max_margin=False)[1])


def big_m(problem):
    """The usual program: standardized features, weights within ±1, and a small fixed margin."""
    import numpy as np
    from scipy import optimize, sparse

    X, y = problem
    rows = y[:, None] * np.column_stack([(X - X.mean(0)) / X.std(0), np.ones(len(y))])
    margin = 1e-4
    matrix = sparse.hstack([rows, sparse.diags(abs(rows).sum(1) + margin)])
    is_mistake = np.r_[np.zeros(rows.shape[1]), np.ones(len(y))]
    result = optimize.milp(
        is_mistake,
        constraints=optimize.LinearConstraint(matrix, lb=margin),
        integrality=is_mistake,
        bounds=optimize.Bounds(is_mistake - 1, 1),
    )
    return round(result.fun)


class PeerError(Exception):
    """It crashed, or gave another cost."""


PEERS = {
    **{
        f"e01loss {variant}": (partial(e01loss, variant), "e01loss.exact_classify01loss")
        for variant in ("cell", "comb", "purge")
    },
    "big-M": (big_m, "scipy.optimize"),
    "toulbar2": (toulbar2, "pytoulbar2"),
    "RC2": (rc2, "pysat.examples.rc2"),
    "Z3": (z3_optimize, "z3"),
    "CP-SAT": (cp_sat, "ortools.sat.python.cp_model"),
    "the z3 engine": (z3_erm, "z3"),
    "Z3's Optimize": (z3_optimize_erm, "z3"),
}


def _run(name, problem, cap, pipe):
    solve, library = PEERS[name]
    import_module(library)
    resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, cap)
    cost = solve(problem)
    pipe.send((time.process_time() - started, cost))


def peer_seconds(name, problem, cost, cap):
    """The CPU time that the peer takes to prove the same cost, or None if that is over the cap."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(name, problem, cap, theirs))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGPROF:
        return None
    if process.exitcode:
        raise PeerError(f"{name} failed with exit code {process.exitcode}")
    seconds, their_cost = ours.recv()
    if their_cost != cost:
        raise PeerError(f"{name} gives {their_cost} in {seconds:.1f} s, and halfspec {cost}")
    return seconds
