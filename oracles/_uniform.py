"""error(h, f) under the uniform distribution, exactly."""

import os
from fractions import Fraction
from functools import cache
from typing import Any

from halfspec.oracles._circuits import Circuit, check_variables
from halfspec.oracles._errors import TooLargeError
from halfspec.spec.concepts import Concept, PolynomialThreshold, variables

MOST_N_FOR_ANY, MOST_N_FOR_CONCEPTS = 24, 32
_SMALL_N = 20
_MOST_NODES = 2**24


def uniform_error(h: Any, f: Any, n: int, *, engine: str = "auto") -> Fraction:
    """The share of {±1}ⁿ on which they differ.

    Each is a concept of `spec`, a fitted classifier, or any function from points to labels. The
    engine "enumeration" takes all of those, and "bdd" takes concepts.
    """
    if engine not in ("auto", "enumeration", "bdd"):
        raise ValueError(f"the engine must be auto, enumeration or bdd, not {engine!r}")
    check_variables(h, n)
    check_variables(f, n)
    are_concepts = isinstance(h, Concept) and isinstance(f, Concept)
    most = MOST_N_FOR_CONCEPTS if are_concepts else MOST_N_FOR_ANY
    if engine == "auto":
        has_polynomial = any(isinstance(g, PolynomialThreshold) for g in (h, f))
        is_listed = not are_concepts or n <= (most if has_polynomial else _SMALL_N)
        try:
            return uniform_error(h, f, n, engine="enumeration" if is_listed else "bdd")
        except TooLargeError:
            if n > most:
                raise
        engine = "enumeration"
    if engine == "bdd":
        if not are_concepts:
            raise ValueError("the engine bdd takes only the concepts of halfspec.spec")
        return _counted(h, f)
    if n > most:
        raise TooLargeError(
            f"enumeration takes n up to {MOST_N_FOR_ANY}, or {MOST_N_FOR_CONCEPTS} for the "
            f"concepts of halfspec.spec, and n is {n}"
        )
    from halfspec.oracles._truth_tables import blocks

    pairs = zip(blocks(h, n), blocks(f, n), strict=True)
    return Fraction(sum((a ^ b).bit_count() for a, b in pairs), 2**n)


@cache
def _manager(nodes: int, process: int) -> Any:
    """One for each process. It reserves a gigabyte for a thread, and gives that back only later."""
    from oxidd.bdd import BDDManager

    return BDDManager(nodes, nodes >> 6, 1)


def _counted(h: Concept, f: Concept) -> Fraction:
    from oxidd.util import DDMemoryError

    # In order of appearance, which keeps the variables of a term together.
    order = {i: level for level, i in enumerate(dict.fromkeys(variables(f) + variables(h)))}
    manager = _manager(_MOST_NODES, os.getpid())
    manager.gc()
    manager.add_vars(max(0, len(order) - manager.num_vars()))
    circuit = Circuit(lambda i: manager.var(order[i]), manager.true())
    try:
        return Fraction((circuit(h) ^ circuit(f)).sat_count(len(order)), 2 ** len(order))
    except DDMemoryError:
        raise TooLargeError(f"the decision diagram has over {_MOST_NODES:,} nodes") from None
