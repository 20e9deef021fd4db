from random import Random

import pytest
from hypothesis import Phase, find, settings

from halfspec import spec, strategies

CNF = strategies.formulas("cnf", weighted=True, hard=True)
SAMPLES = strategies.samples(30, 3)

CORNERS = {
    "no variables": (CNF, lambda phi: phi.n == 0),
    "no clauses": (CNF, lambda phi: not phi.clauses),
    "an empty clause": (CNF, lambda phi: () in phi.clauses),
    "a tautology": (CNF, lambda phi: any(-i in c for c in phi.clauses for i in c)),
    "a repeated literal": (CNF, lambda phi: any(len(set(c)) < len(c) for c in phi.clauses)),
    "weight 0": (CNF, lambda phi: 0 in phi.weights),
    "a weight past 2^64": (CNF, lambda phi: max(phi.weights, default=0) > 2**64),
    "infeasible": (CNF, lambda phi: spec.val(phi) is None),
    "a repeated majority": (
        strategies.formulas(),
        lambda phi: len(set(phi.clauses)) < len(phi.clauses),
    ),
    "an empty sample": (SAMPLES, lambda sample: not sample),
    "the origin": (SAMPLES, lambda sample: ((), -1) in sample),
    "both labels": (
        SAMPLES,
        lambda sample: any(len(x) == 3 and (x, -y) in sample for x, y in sample),
    ),
    "a repeated example": (
        SAMPLES,
        lambda sample: any(len(e[0]) == 3 and sample.count(e) > 1 for e in sample),
    ),
    "tied weights": (strategies.halfspaces(2), lambda h: h.weights[0] == h.weights[1] != 0),
    "a point on the boundary": (strategies.halfspaces(2), lambda h: h.weights[0] == -h.bias != 0),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_a_short_run_reaches(corner):
    strategy, is_corner = CORNERS[corner]
    short = settings(max_examples=200, phases=[Phase.generate], database=None)
    assert is_corner(find(strategy, is_corner, settings=short, random=Random(0)))
