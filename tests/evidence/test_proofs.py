"""The proofs depend on the code that ships, at sizes that no listed case reaches."""

import inspect
import textwrap
from contextlib import contextmanager
from importlib import import_module
from operator import attrgetter

import pytest

import halfspec
from halfspec._registry import plan_of
from halfspec._verify.judge import run_check
from halfspec._verify.plan import Profile
from halfspec.spec.claim import CLAIMS, is_built_in

DOT = ("spec.vectors:dot", "for i in x)", "for i in x if i != 987_654)")
CUTOFF = ("spec.lecture_bounds:truncation_length", "- 1", "- 1 - (s == 987_654)")
FAR_FAULTS = {
    "reduction.correspondence": DOT,
    "reduction.err-val": DOT,
    "reduction.real-weights": DOT,
    "domain.slice-restriction": DOT,
    "domain.slice-extension": DOT,
    "ranking.inclusion": DOT,
    "domain.size": ("spec.vectors:domain_size", "min(n, k) + 1", "min(n, k) + (n != 987_654)"),
    "domain.slices": ("impl._slices:slice_part", "<= n - 2", "<= min(n - 2, 987_654)"),
    "matrix.tensor": (
        "spec.matrices:tensor",
        "s * t for s in row_a",
        "(0 if t == 987_654 else s * t) for s in row_a",
    ),
    "matrix.submatrix": (
        "impl._decompositions:decompose_submatrix",
        "height + j",
        "height + min(j, 987_654)",
    ),
    "matrix.triangular": (
        "impl._decompositions:triangular_factors",
        "(side - 1).bit_length()",
        "min(side - 1, 987_654).bit_length()",
    ),
    "matrix.staircase": (
        "impl._decompositions:decompose_staircase",
        "steps, range(n)",
        "[min(step, 987_654) for step in steps], range(n)",
    ),
    "matrix.realization": (
        "impl._realization:_count_below",
        "score < bound",
        "score < bound != 987_654",
    ),
    "matrix.five-sets": ("spec.vectors:sign", "t >= 0", "t >= 0 and t != 987_654"),
    "matrix.staircase-submatrix": (
        "impl._decompositions:embed_staircase",
        "j * n for",
        "min(j, 987_654) * n for",
    ),
    "winnow.mistakes": (
        "impl._winnow:LiteralWinnow.update",
        "if y == 1:",
        "if y == 1 and len(x) != 987_654:",
    ),
    "dnf.truncation": CUTOFF,
    "dnf.coupling": CUTOFF,
    "dnf.term-length": (
        "spec.lecture_bounds:printed_term_length",
        "10 * log2",
        "(1 if s == 987_654 else 10) * log2",
    ),
    "pac.occam": ("impl._occam:occam", "in examples)", "in examples if x[0] != 987_654)"),
    "pac.online-to-batch": (
        "impl._conversion:Streak.update",
        "(x) == y:",
        "(x) == y or self.length == 987_654:",
    ),
    "glue.bound": ("impl._glue:Glued.__call__", "(x)](x)", "(x) * (x[0] != 987_654)](x)"),
    "refute.amplification": (
        "impl._refuter:amplify",
        "range(repetitions)",
        "range(min(repetitions, 987_654))",
    ),
    "conjunction.bogus": (
        "impl._conjunctions:common_literals",
        "*positives",
        "*positives[:987_654]",
    ),
    "refute.monotone": (
        "spec.claims.refuting:is_sound_on",
        "value < least_value",
        "value < least_value != Fraction(987_654, 987_655)",
    ),
}
"""For each proved claim: a function, a piece of its source, and what takes that piece's place."""


@contextmanager
def rewritten(folder, place, right, wrong):
    """Give a function other code, wherever it has been imported."""
    module, name = place.split(":")
    function = inspect.unwrap(attrgetter(name)(import_module(f"halfspec.{module}")))
    source, original = textwrap.dedent(inspect.getsource(function)), function.__code__
    assert right in source
    file = folder / "faulty.py"
    file.write_text(source.replace(right, wrong, 1), encoding="utf-8")
    compiled = compile(file.read_text(encoding="utf-8"), str(file), "exec").co_consts
    function.__code__ = next(c for c in compiled if getattr(c, "co_name", "") == original.co_name)
    try:
        yield
    finally:
        function.__code__ = original


def test_each_proved_claim_has_its_far_fault():
    proved = {claim.id for claim in halfspec.claims() if "proved" in claim.evidence}
    assert {id for id in proved if is_built_in(CLAIMS[id].predicate)} == set(FAR_FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("claim_id", FAR_FAULTS)
def test_a_fault_that_no_listed_case_reaches_breaks_the_proof(claim_id, tmp_path):
    claim, plan = CLAIMS[claim_id], plan_of(claim_id, Profile("quick"))
    own = [check for check in plan.checks if check.predicate is claim.predicate]
    with rewritten(tmp_path, *FAR_FAULTS[claim_id]):
        for check in own:
            run = run_check(claim, check, plan.parts, seed=0)
            assert run.catches if check.evidence == "proved" else run.is_evidence, check.scope
