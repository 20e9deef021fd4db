"""The proofs by boxes and by learnt clauses show the optimum, and no alteration shows more."""

import json
import random
from copy import deepcopy
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import halfspec
from halfspec import spec
from halfspec._solve.certificates import Rejected
from halfspec._solve.certificates.checking import _MALFORMED
from halfspec._solve.certificates.proofs import is_refutation
from halfspec.oracles._provers import Goal, by_learning


def noisy_grid(seed, m=40, n=2):
    """Small whole coordinates, so that points repeat and lie on common lines."""
    rng = random.Random(seed)
    rows = [tuple(rng.randint(-4, 4) for _ in range(n)) for _ in range(m)]
    return spec.RealHalfspaces(n), [(x, 1 if sum(x) > rng.gauss(0, 4) else -1) for x in rows]


def pigeons(holes):
    def sits(pigeon, hole):
        return pigeon * holes + hole + 1

    somewhere = [[sits(p, h) for h in range(holes)] for p in range(holes + 1)]
    pairs = list(combinations(range(holes + 1), 2))
    apart = [[-sits(p, h), -sits(q, h)] for h in range(holes) for p, q in pairs]
    return spec.Formula(holes * (holes + 1), somewhere + apart)


def certified(state, subject, path):
    """The statement, the proof, and the bound that it must show."""
    result = halfspec.erm(*subject)
    assert halfspec.certify(subject, result, path)
    assert halfspec.check(subject, path) == halfspec.CheckResult("optimal", *[result.cost] * 2)
    statement = state(subject)
    return statement, json.loads(path.read_text())["proof"], result.cost - statement.unavoidable


def altered(proof, rng):
    """One number changed, or one entry of a list dropped."""
    copy = parent = deepcopy(proof)
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        item = parent[key]
        if isinstance(item, dict | list) and item and rng.random() < 0.9:
            parent = item
            continue
        if isinstance(item, int):
            parent[key] = rng.choice([-item, 0, item + 1, 2 * item])
        else:
            del parent[key]
        return copy


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.integers(1, 3))
def test_boxes_show_the_optimum_and_no_more(state, verify, tmp_path_factory, seed, n):
    statement, proof, bound = certified(
        state, noisy_grid(seed, n=n), tmp_path_factory.mktemp("p") / "p"
    )
    with pytest.raises(Rejected):
        verify(statement, proof, bound + 1)


def test_no_alteration_of_boxes_shows_more(state, verify, tmp_path):
    statement, proof, bound = certified(state, noisy_grid(0), tmp_path / "proof")
    assert proof["method"] == "boxes"
    proof["lemmas"][-1]["bound"] += 1
    rng = random.Random(0)
    for _ in range(300):
        with pytest.raises((Rejected, *_MALFORMED)):
            verify(statement, altered(proof, rng), bound + 1)


def test_a_basis_must_reach_every_weight(state, verify, tmp_path):
    statement, proof, bound = certified(state, noisy_grid(0), tmp_path / "proof")
    proof["lemmas"][-1]["basis"].pop()
    with pytest.raises(Rejected, match="leaves some weights out"):
        verify(statement, proof, bound)


def test_learnt_clauses_must_follow():
    square = [((a, b), 1) for a in (1, -1) for b in (2, -2)]
    assert is_refutation(square, [(1,)])
    assert not is_refutation(square, [])
    for satisfiable in combinations(square, 3):
        for clauses in ([(1,)], [(1,), (-1,)], [()], [(2,), (1, -1), (-2,)]):
            assert not is_refutation(satisfiable, clauses)


def test_learnt_clauses_do_not_refute_a_satisfiable_part(state, verify):
    statement = state(pigeons(4))
    leaf = by_learning.leaf(Goal("demands", statement.items, statement.weights, 1, False))
    proof, bound = {"method": "tree", "scale": 1, "nodes": [leaf]}, 1
    verify(statement, proof, bound)
    ((_, members, _),) = leaf
    members.pop()
    with pytest.raises(Rejected, match="not contradictory"):
        verify(statement, proof, bound)
