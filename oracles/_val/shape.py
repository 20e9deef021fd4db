"""What can be told about a formula at a glance: which engines take it, and which suit it."""

from collections import Counter
from math import log, sqrt

from halfspec.spec.formulas import Formula

MOST_TO_ENUMERATE = 36
MOST_IN_POLYNOMIAL = 63
MOST_IN_SEMIDEFINITE = 1000
MOST_CLAUSES = 4096
"""For the propagation engine, as `short_clauses` counts them."""
_QUICK_TO_ENUMERATE = 25
"""Up to here, enumeration takes less time than importing numba."""


def short_clauses(phi: Formula) -> int:
    """How many disjunctions of up to three literals the formula makes, at most."""
    clauses = phi.clauses + phi.hard
    return 3 * len(clauses) if phi.kind == "maj" else sum(max(1, len(c) - 2) for c in clauses)


def _failing(phi: Formula) -> tuple[float, float]:
    """The mean and variance of how many soft clauses a random assignment fails."""
    lengths = Counter(map(len, phi.clauses))
    chances = [(0.5 ** (1 if phi.kind == "maj" else k), count) for k, count in lengths.items()]
    return sum(p * m for p, m in chances), sum(p * (1 - p) * m for p, m in chances)


def is_dense(phi: Formula) -> bool:
    """Whether many clauses must fail, by the first moment. RC2 takes a round for each."""
    mean, variance = _failing(phi)
    return mean - sqrt(2 * phi.n * log(2) * variance) > 2


def skips_rc2(phi: Formula) -> bool:
    """Mixed weights can hide a structure, such as heavy clauses that stand for hard ones."""
    return is_dense(phi) and len(set(phi.weights)) == 1


def is_enumerated_at_once(phi: Formula) -> bool:
    """Whether the default engine needs no solver, and only a fraction of a second."""
    return phi.n <= 22 and len(phi.clauses) <= 2000 and not phi.hard and skips_rc2(phi)


def suits_semidefinite(phi: Formula) -> bool:
    """Clauses of two, and so many that propagation would find few of their conflicts."""
    is_quadratic = phi.kind == "cnf" and all(len(c) <= 2 for c in phi.clauses) and not phi.hard
    return is_quadratic and phi.n <= MOST_IN_SEMIDEFINITE and len(phi.clauses) >= 5 * phi.n


def best_search(phi: Formula) -> str | None:
    """The engine for a formula that RC2 finds hard, if any takes it."""
    if phi.n <= _QUICK_TO_ENUMERATE:
        return "enumeration"
    is_short = all(len(clause) <= 3 for clause in phi.clauses + phi.hard)
    # The compiled searches drop the low bits of huge weights, and so may not see the light ones.
    is_blurred = sum(phi.weights) * (len(phi.hard) + 1) > 2**50 * min(phi.weights, default=1)
    is_crowded = _failing(phi)[0] >= 1.7 * phi.n
    fits_polynomial = phi.n <= MOST_IN_POLYNOMIAL and is_short
    fits_propagation = short_clauses(phi) <= MOST_CLAUSES and phi.n <= 1000
    if suits_semidefinite(phi) and not is_blurred:
        return "semidefinite"
    suits_enumeration = phi.n <= MOST_TO_ENUMERATE and is_dense(phi)
    defeats_the_others = is_blurred or (is_crowded and not is_short)
    if suits_enumeration and defeats_the_others:
        return "enumeration"
    if fits_polynomial and (not fits_propagation or (is_crowded and len(phi.hard) < phi.n)):
        return "polynomial"
    if fits_propagation:
        return "propagation"
    return "enumeration" if suits_enumeration else None
