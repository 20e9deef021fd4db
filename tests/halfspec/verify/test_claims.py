"""The registry itself, under pytest."""

import inspect
from fractions import Fraction

import pytest

import halfspec
from halfspec._registry import plan_of
from halfspec._verify.checks import Randomized, Statistical
from halfspec._verify.explanation import _on_one_case, _work
from halfspec._verify.judge import _Trial
from halfspec._verify.plan import PLANNERS, Profile
from halfspec.spec.claim import CLAIMS as STATEMENTS

CLAIMS = halfspec.claims()
every_claim = pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)


class Recorded(_Trial):
    """It runs each check once on each set of parts, so that the three questions share the work."""

    def __init__(self, claim, plan):
        super().__init__(claim, plan, seed=0)
        self.outcomes = {}

    def run(self, check, parts):
        key = self.key(check, parts)
        if key not in self.outcomes:
            self.outcomes[key] = super().run(check, parts)
        return self.outcomes[key]

    def key(self, check, parts):
        return id(check), tuple((name, id(part)) for name, part in parts.items())

    def any_catch(self, checks, mutants):
        pairs = [
            (c, {**self.plan.parts, **m.changes}) for c in checks for m in mutants if m.reaches(c)
        ]
        pairs.sort(key=lambda pair: self.key(*pair) not in self.outcomes)
        return any(self.run(*pair).refutes for pair in pairs)


@every_claim
def test_a_claim_marks_its_steps_and_its_code_under_test(claim):
    plan, predicate = plan_of(claim.id, Profile("quick")), STATEMENTS[claim.id].predicate
    steps = {check.predicate for check in plan.checks} - {predicate}
    in_spec = [step for step in steps if step.__module__.startswith("halfspec.spec")]
    assert [step.__name__ for step in in_spec if not hasattr(step, "step_of")] == []
    if plan.printed:
        assert plan.printed.predicate.printed_form_of == claim.id
        assert claim.printed
    parameters = inspect.signature(predicate).parameters
    marked = {name for name, p in parameters.items() if "under test" in repr(p.annotation)}
    assert set(parameters) & set(plan.parts) <= marked


@pytest.mark.slow
@every_claim
def test_a_claim_has_a_worked_case_and_says_what_is_untested(claim):
    if claim.status in ("holds", "erratum"):
        plan, statement = plan_of(claim.id, Profile("quick")), STATEMENTS[claim.id]
        worked = _work(statement, _on_one_case(statement, plan), plan, seed=0)
        assert worked.holds
        assert worked.lines
        assert claim.untested or "proved" in claim.evidence
    else:
        assert "proved" not in claim.evidence
    assert all(check.sensitivity for check in claim.checks if check.evidence == "statistical")


@pytest.mark.slow
@every_claim
def test_claim(claim):
    plan = plan_of(claim.id, Profile("quick"))
    trial = Recorded(STATEMENTS[claim.id], plan)
    result = trial.verdict()
    assert result.status == claim.status, result.details()
    assert result.mutants_caught == result.mutants == claim.mutants
    assert result.evidence == claim.evidence
    assert (result.counterexample is not None) == (claim.status == "erratum")

    cannot_fail = [c.scope for c in plan.checks if not trial.any_catch([c], plan.mutants)]
    listed = [check for check in plan.checks if not isinstance(check, Randomized)]
    caught_only_by_luck = [m.fault for m in plan.mutants if not trial.any_catch(listed, [m])]
    assert (cannot_fail, caught_only_by_luck) == ([], [])


@pytest.mark.parametrize("profile", ["quick", "full"])
def test_a_whole_run_rarely_raises_a_false_alarm(profile):
    checks = [check for claim in CLAIMS for check in plan_of(claim.id, Profile(profile)).checks]
    assert 0 < sum(c.false_alarm for c in checks if isinstance(c, Statistical)) < Fraction(1, 10**6)


def test_the_public_ids_and_their_statuses():
    holds = """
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
    errata = "matrix.staircase-submatrix domain.size domain.slices vc.rankings random.value"
    expected = dict.fromkeys(holds.split(), "holds") | dict.fromkeys(errata.split(), "erratum")
    expected |= {
        "dnf.term-length": "erratum",
        "ptf.questions": "open",
        "hardness.r3sat": "open",
        "hardness.majority": "cited",
        "hardness.proper": "cited",
        "refute.feige-ofek": "cited",
        "tradeoff.conjecture": "open",
    }
    assert {claim.id: claim.status for claim in CLAIMS} == expected
    assert set(PLANNERS) <= set(expected)
