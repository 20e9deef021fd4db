"""Certificates for real-valued samples: pools of cores, parts, and leaves that cite two lemmas."""

import json
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.stored import from_json
from halfspec._solve.certificates import Rejected
from halfspec._solve.certificates.parts import Parts
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Rows
from halfspec.oracles._provers import Goal, for_rows
from halfspec.spec import RealHalfspaces, RealSample


def noisy(size, n, seed=0, values=100, heaviest=1):
    rng = np.random.default_rng(seed)
    points = rng.integers(values, size=(size, n)).tolist()
    weights = rng.integers(1, heaviest + 1, size).tolist()
    return RealHalfspaces(n), RealSample.of(points, rng.choice([1, -1], size).tolist(), weights)


def rows_of(statement):
    values = np.array([row for row, _ in statement.items], dtype=object)
    return Rows(values, np.array(statement.weights, dtype=object))


def whole(statement, proof, bound):
    members = list(range(1, len(statement.items) + 1))
    return {"method": "parts", "parts": [{"members": members, "bound": bound, "proof": proof}]}


def verify(statement, proof, bound):
    stored = json.loads(json.dumps(to_json(proof)))
    from_json(stored, Parts).verify(statement, bound, lambda share: None)


def partial_proofs(statement, bound):
    found = []
    goal = Goal("rows", statement.items, statement.weights, bound, is_partial=True)
    for_rows.prove(goal, lambda event: found.append(event.witness))
    return [(sum(part["bound"] for part in proof["parts"]), proof) for proof in found]


@pytest.mark.parametrize("prover", [for_rows._by_a_pool, for_rows._by_boxes])
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), values=st.sampled_from([3, 100]), heaviest=st.integers(1, 3))
def test_a_proof_shows_the_optimum_and_no_more(state, prover, seed, values, heaviest):
    subject = noisy(16, 3, seed, values, heaviest)
    statement = state(subject)
    least = oracles.erm(*subject, engine="z3").cost - statement.unavoidable
    frame = Frame.centred(rows_of(statement)).isotropic()
    assert prover(frame, least + 1) is None
    if least:
        proof = prover(frame, least)
        verify(statement, whole(statement, proof, least), least)
        for lemma in proof.get("lemmas", [])[-1:]:
            lemma["bound"] += 1
        with pytest.raises(Rejected):
            verify(statement, whole(statement, proof, least + 1), least + 1)


@pytest.mark.parametrize(("size", "n", "bound"), [(100, 3, 25), (70, 12, 3)])
def test_the_proofs_of_a_stopped_run_rise_to_its_bound(state, size, n, bound):
    statement = state(noisy(size, n))
    proofs = partial_proofs(statement, bound)
    assert [lower for lower, _ in proofs] == sorted({lower for lower, _ in proofs})
    assert proofs[-1][0] >= bound
    for lower, proof in proofs:
        verify(statement, proof, lower)


def test_false_parts_are_rejected(state):
    statement = state(noisy(60, 2))
    _, parts = next(for_rows._trees_of_parts(Frame.centred(rows_of(statement)).isotropic()))
    bound = sum(part["bound"] for part in parts)
    verify(statement, {"method": "parts", "parts": parts}, bound)
    first, *others = parts
    for changed, stated, reason in [
        (parts, bound + 1, "parts fall short"),
        ([first, *parts], bound + 1, "share an item"),
        ([{**first, "bound": first["bound"] + 1}, *others], bound + 1, "cores fall short"),
        ([{**first, "members": [0, *first["members"][1:]]}, *others], bound, "no such item"),
    ]:
        with pytest.raises(Rejected, match=reason):
            verify(statement, {"method": "parts", "parts": changed}, stated)


def test_a_pool_with_a_false_core_is_rejected(state):
    statement = state(noisy(20, 3))
    proof = for_rows._by_a_pool(Frame.centred(rows_of(statement)).isotropic(), 2)
    members, multipliers = proof["cores"][0]
    for core in ([], []), (members, [0] * len(members)), (members[1:], multipliers[1:]):
        with pytest.raises(Rejected, match="not contradictory"):
            verify(statement, whole(statement, {**proof, "cores": [core]}, 2), 2)


def test_a_leaf_may_cite_several_lemmas_only_if_they_are_disjoint(state):
    """Each half of a line of alternating labels costs 1, so a cover by whole faces proves 2."""
    statement = state((RealHalfspaces(1), RealSample.of([(x,) for x in range(6)], [1, -1] * 3)))
    rows, lemmas = rows_of(statement), []
    for half in np.arange(6).reshape(2, 3):
        lemma = deepcopy(for_rows._Lemmas(rows[half]).proof(1)["lemmas"][-1])
        assert all(isinstance(node, int) for node in lemma["nodes"])
        lemmas.append({**lemma, "members": (half + 1).tolist()})

    def citing(places):
        last = {"members": [*range(1, 7)], "bound": 2, "basis": [[1, 0], [0, 1]]}
        proof = {"method": "boxes", "lemmas": [*lemmas, {**last, "nodes": [places] * 4}]}
        return whole(statement, proof, 2)

    verify(statement, citing([0, 1]), 2)
    with pytest.raises(Rejected, match="share an item"):
        verify(statement, citing([0, 0]), 2)
