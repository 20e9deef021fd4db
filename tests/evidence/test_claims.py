"""The built-in claims and their plans."""

from fractions import Fraction
from pkgutil import iter_modules

import pytest

import halfspec
from halfspec import evidence
from halfspec._registry import plan_of
from halfspec._verify.judge import run_check
from halfspec._verify.plan import PLANNERS, Profile
from halfspec.spec import claims as statements
from halfspec.spec.claim import CLAIMS, STEPS, is_built_in
from halfspec.spec.signatures import signature

HOLDING = """
    reduction.correspondence reduction.err-val reduction.real-weights matrix.tensor
    matrix.submatrix matrix.triangular matrix.staircase matrix.realization glue.bound
    glue.proof-steps pac.occam pac.online-to-batch domain.slice-restriction vc.halfspaces
    ranking.inclusion learn.erm learn.realizable learn.table learn.matrix learn.sparse
    learn.confidence random.unsatisfiable refute.soundness refute.completeness
    refute.amplification pac.confidence uniform.error conjunction.bogus conjunction.learner
    dnf.truncation winnow.mistakes dnf.coupling dnf.learner table.decision-trees table.dnf
    table.intersections ptf.majority-degree learn.lower-bound learn.parities
    domain.slice-extension matrix.five-sets refute.monotone
"""
IDS = {
    "holds": HOLDING,
    "erratum": "matrix.staircase-submatrix domain.size domain.slices vc.rankings random.value "
    "dnf.term-length",
    "open": "ptf.questions hardness.r3sat tradeoff.conjecture",
    "cited": "hardness.majority hardness.proper refute.feige-ofek",
}
STATUSES = {claim_id: status for status, ids in IDS.items() for claim_id in ids.split()}
RUNNING = [claim_id for claim_id, status in STATUSES.items() if status in ("holds", "erratum")]
every_claim = pytest.mark.parametrize("claim_id", RUNNING)


def quick_plan(claim_id):
    return plan_of(claim_id, Profile("quick"))


def test_the_public_ids_and_their_statuses():
    built_in = {claim.id: claim.status for claim in CLAIMS.values() if is_built_in(claim.predicate)}
    assert built_in == STATUSES


def test_each_plan_is_in_the_file_that_is_named_as_its_claims_is():
    for claim_id in RUNNING:
        subject = CLAIMS[claim_id].predicate.__module__.rpartition(".")[2]
        assert PLANNERS[claim_id].__module__ == f"halfspec.evidence.{subject}"
    files = {module.name for module in iter_modules(evidence.__path__)}
    assert files == {"common", *statements.__all__}


def test_every_predicate_is_a_claim_or_a_step_of_spec_and_every_step_is_checked():
    steps = {step for claim_id in RUNNING for step in STEPS.get(claim_id, {}).values()}
    checked = set()
    for claim_id in RUNNING:
        plan, predicate = quick_plan(claim_id), CLAIMS[claim_id].predicate
        predicates = {check.predicate for check in plan.checks}
        assert predicate in predicates
        assert predicates - {predicate} <= steps
        checked |= predicates
        parameters = signature(predicate).parameters
        marked = {name for name, p in parameters.items() if "under test" in repr(p.annotation)}
        assert set(parameters) & set(plan.parts) <= marked
        assert not any(check.is_optional for check in plan.checks if check.evidence == "proved")
    assert steps <= checked
    assert all(step.__doc__ for step in steps)


@pytest.mark.parametrize("profile", ["quick", "full"])
def test_a_whole_run_rarely_raises_a_false_alarm(profile):
    checks = [check for claim_id in RUNNING for check in plan_of(claim_id, Profile(profile)).checks]
    total = sum(check.false_alarm for check in checks if check.evidence == "statistical")
    assert 0 < total < Fraction(1, 10**6)


@pytest.mark.slow
def test_the_case_that_explains_occams_bound_has_bad_concepts_and_can_fail():
    worked = halfspec.explain("pac.occam").worked
    values = {line.expression: line.value for line in worked.lines}
    assert worked.holds
    assert values["m"] == "2"
    assert values["chance"] == "1/16"


@pytest.mark.slow
@every_claim
def test_a_claim_keeps_its_status_and_says_what_it_shows(claim_id):
    [listed], explanation = halfspec.claims([claim_id]), halfspec.explain(claim_id)
    result = explanation.result
    assert result.status == STATUSES[claim_id], result.details()
    assert result.mutants_caught == result.mutants == listed.mutants
    assert result.evidence == listed.evidence
    assert (result.counterexample is not None) == (result.status == "erratum")
    assert [check.scope for check in result.checks if check.left_out] == []
    assert all(check.sensitivity for check in result.checks if check.evidence == "statistical")
    assert listed.untested or "proved" in listed.evidence
    assert explanation.worked.holds
    assert explanation.worked.lines


@pytest.mark.slow
@every_claim
def test_each_check_can_fail_and_no_mutant_is_caught_only_by_luck(claim_id):
    plan, known = quick_plan(claim_id), {}

    def catches(check, mutant):
        key = id(check), mutant.fault
        if key not in known:
            parts = {**plan.parts, **mutant.changes}
            known[key] = (
                mutant.reaches(check) and run_check(CLAIMS[claim_id], check, parts, 0).catches
            )
        return known[key]

    certain = [check for check in plan.checks if check.evidence != "randomized"]
    assert [m.fault for m in plan.mutants if not any(catches(c, m) for c in certain)] == []
    assert [c.scope for c in plan.checks if not any(catches(c, m) for m in plan.mutants)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim_id", "file", "right", "wrong"),
    [
        ("table.intersections", "_polynomials.py", "self.sums_ += ", "self.sums_ = "),
        (
            "table.decision-trees",
            "../_mistake_driven.py",
            "self._accepts(points[part]) for",
            "self._accepts(points[: len(points[part])]) for",
        ),
        (
            "learn.sparse",
            "_matrix/learner.py",
            "        self.gap_: float | None = None\n",
            "        self.gap_ = None\n"
            "        seen = {x for x, plus, minus in rows.tallies(y) if minus > plus}\n"
            "        self._label = lambda asked: asked.map(lambda x: -1 if x in seen else 1)\n",
        ),
    ],
    ids=[
        "only the last batch counts",
        "each batch is the first",
        "a lookup table stands behind predict",
    ],
)
def test_a_fault_that_only_users_would_meet_is_noticed(
    real_cli, planted, claim_id, file, right, wrong
):
    site = planted(f"impl/learners/{file}", right, wrong)
    run = real_cli("verify", claim_id, "--json", "--jobs", 1, PYTHONPATH=site)
    assert (run.returncode, run.json["claims"][0]["status"]) == (1, "refuted")
