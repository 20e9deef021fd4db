"""Problems too wide to write out: a witness by descent on the sparse rows, and then Z3."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import Found, Reporter
from halfspec.oracles._linear.problem import Problem

_ROUNDS = 8
_STEPS_IN_A_ROUND = 60


def solve(problem: Problem, report: Reporter) -> None:
    sizes = np.ones(problem.width, dtype=object)
    np.maximum.at(sizes, problem.columns, np.abs(problem.values))
    bits = np.array([size.bit_length() for size in sizes], dtype=object)
    entries = (problem.values / (1 << bits)[problem.columns]).astype(float)
    rows = csr_array((entries, problem.columns, problem.starts), (len(problem), problem.width))
    weights = np.array(problem.weights, dtype=object)
    shares = trust = (weights / weights.max(initial=1)).astype(float)

    def logistic_loss(w: Array) -> tuple[float, Array]:
        products = rows @ w
        return trust @ np.logaddexp(0, -products), -(trust * expit(-products)) @ rows

    w, least = np.zeros(problem.width), sum(problem.weights) + 1
    for _ in range(_ROUNDS):
        options = {"maxiter": _STEPS_IN_A_ROUND}
        w = minimize(logistic_loss, w, jac=True, method="L-BFGS-B", options=options).x
        whole = np.rint(w / (np.abs(w).max() or 1) * 2**30).astype(np.int64).astype(object)
        witness = list(whole << bits.max() - bits)
        if (cost := weights[problem.products(witness) <= 0].sum()) < least:
            least = cost
            report(Found(witness))
        if not least:
            return
        trust = shares * (0.01 + expit(rows @ w))  # Rows that are far off count for less.

    from halfspec.oracles._linear import by_z3

    by_z3.solve(problem, report)
