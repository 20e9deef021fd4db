"""The proofs depend on the code that ships."""

from contextlib import contextmanager

import pytest

import halfspec
from halfspec._registry import plan_of
from halfspec._verify.checks import Symbolic
from halfspec._verify.plan import Profile
from halfspec.oracles._symbolic import Unfinished

WITH_PROOFS = [claim.id for claim in halfspec.claims() if {"proved", "lemma"} & {*claim.evidence}]


def proofs_of(claim):
    plan = plan_of(claim, Profile("quick"))
    return plan.parts, [check for check in plan.checks if isinstance(check, Symbolic)]


@contextmanager
def raising(function, folder):
    """Give the function a body that raises, wherever it has been imported."""
    original = function.__code__
    free = ", ".join(original.co_freevars)
    source = f"def outer({free}):\n    def broken(*_):\n        raise RuntimeError({free})\n"
    file = folder / f"broken{len(original.co_freevars)}.py"
    file.write_text(source)
    outer = compile(source, str(file), "exec").co_consts[0]
    function.__code__ = next(c for c in outer.co_consts if isinstance(c, type(original)))
    try:
        yield
    finally:
        function.__code__ = original


def test_the_central_claims_are_proved():
    proved = {claim.id for claim in halfspec.claims() if "proved" in claim.evidence}
    assert len(proved) >= 12
    assert proved >= {"reduction.correspondence", "reduction.err-val", "domain.slices"}


@pytest.mark.slow
@pytest.mark.parametrize("claim", WITH_PROOFS)
def test_a_proof_fails_when_any_function_that_it_ran_is_broken(claim, tmp_path):
    parts, checks = proofs_of(claim)
    for check in checks:
        statement = check.statement(parts)
        statement.prove()
        shipped = ("halfspec.spec", "halfspec.impl")
        functions = [f for f in statement.followed if f.__module__.startswith(shipped)]
        assert functions
        for function in functions:
            with raising(function, tmp_path), pytest.raises(Unfinished):
                check.statement(parts).prove()


@pytest.mark.slow
def test_a_fault_at_one_far_index_breaks_the_proof(real_cli, planted):
    right = "sum(sign(i) * w[abs(i) - 1] for i in x)"
    wrong = "sum(sign(i) * w[abs(i) - 1] for i in x if i != 987_654)"
    site = planted("spec/vectors.py", right, wrong)
    run = real_cli("verify", "reduction.correspondence", "--json", PYTHONPATH=site)
    (claim,) = run.json["claims"]
    assert (run.returncode, claim["proof"]) == (1, None)
    assert "no proof" in claim["reason"]
