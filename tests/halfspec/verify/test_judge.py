"""The rules of evidence, on a toy claim."""

import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import z3
from hypothesis import strategies as st

from halfspec._verify.judge import Hearing
from halfspec._verify.report import Verification
from halfspec.extend import Exhaustive, Mutant, Plan, Proved, Randomized, Theorem, grid
from halfspec.spec.claim import Claim


def doubles(n, double):
    return double(n) == n + n


def is_small(n):
    return n < 3


CLAIM = Claim("toy", "nowhere", "holds", "Doubling is adding.", "", doubles)
SMALL = Exhaustive(doubles, "n < 5", lambda: grid(n=range(5)))
RANDOM = Randomized(doubles, "n < 90", st.fixed_dictionaries({"n": st.integers(0, 89)}), 50)
PLAN = Plan(
    {"double": lambda n: 2 * n}, [SMALL, RANDOM], [Mutant("squares", double=lambda n: n * n)]
)


def verdict(status="holds", seed=0, **changes):
    return Hearing(replace(CLAIM, status=status), replace(PLAN, **changes), seed).verdict()


def test_a_true_claim_holds():
    result = verdict()
    assert (result.status, result.cases, result.mutants_caught) == ("holds", 55, 1)
    assert result.evidence == ("exhaustive", "randomized")


@pytest.mark.parametrize("seed", range(3))
def test_a_counterexample_is_shrunk(seed):
    result = verdict(seed=seed, parts={"double": lambda n: 2 * min(n, 16)})
    assert (result.status, result.counterexample, result.evidence) == (
        "refuted",
        {"n": 17},
        ("exhaustive",),
    )


def test_the_seed_picks_the_cases():
    def drawn(seed):
        seen = []
        verdict(seed=seed, parts={"double": lambda n: seen.append(n) or 2 * n})
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mutants": [Mutant("harmless", double=lambda n: n * 2)]}, "no check caught"),
        ({"mutants": [Mutant("misspelt", duble=lambda n: 0)]}, "no check caught"),
        ({"mutants": [Mutant("broken", double=None)]}, "'broken' crashed"),
        ({"mutants": [Mutant("half misspelt", double=abs, duble=abs)]}, "none uses duble"),
        ({"parts": {**PLAN.parts, "triple": abs}}, "no check uses the part triple"),
        ({"printed": SMALL}, "is no erratum"),
        ({"checks": []}, "never ran"),
        ({"parts": {"double": sys.exit}}, "SystemExit"),
        ({"checks": [SMALL, replace(SMALL, cases=list)]}, "ran no case"),
        ({"checks": [replace(SMALL, cases=lambda: 1 / 0)]}, "ZeroDivisionError"),
        ({"checks": [replace(RANDOM, cases=st.nothing())]}, "ran no case"),
        ({"checks": [replace(SMALL, predicate=lambda n: "yes")]}, "not True or False"),
        ({"parts": {"double": lambda n: 2 * n * (n - 3) // (n - 3)}}, "ZeroDivisionError"),
    ],
)
def test_a_claim_without_working_checks_is_an_error(changes, cause):
    result = verdict(**changes)
    assert (result.status, result.passed) == ("error", False)
    assert cause in result.reason


def doubles_from_zero(n, double):
    return doubles(n, double) and double(0) == 0


def doubles_or_not(n, double):
    return doubles(n, lambda n: -1) or double(n) == 2 * n


def adds_alone(n, double):
    return double(n) == 2 * n


@pytest.mark.parametrize(
    ("predicate", "status", "cause"),
    [
        (doubles_from_zero, "holds", None),
        (doubles_or_not, "error", "the checks passed, though doubles did not return True"),
        (adds_alone, "error", "the claim's predicate, doubles, never ran"),
    ],
)
def test_some_check_must_run_the_claims_own_predicate(predicate, status, cause):
    result = verdict(checks=[replace(SMALL, predicate=predicate)])
    assert (result.status, result.reason) == (status, cause)


def test_a_part_cannot_stand_in_for_the_claims_predicate():
    result = verdict(parts={**PLAN.parts, "doubles": adds_alone})
    assert "never ran" in result.reason


def doubling_theorems(double):
    n = z3.Int("n")
    yield Theorem("doubling", [], double(n) == n + n)


def test_a_theorem_beside_the_predicate_is_only_a_lemma():
    result = verdict(checks=[SMALL, Proved(doubling_theorems, "every n")])
    assert (result.evidence, result.proof, result.proved) == (
        ("lemma", "exhaustive"),
        "lemma",
        False,
    )
    assert verdict(checks=[Proved(doubling_theorems, "every n")]).status == "error"


def test_a_verification_is_true_only_if_it_passed():
    assert Verification((verdict(),), "quick", 0)
    assert not Verification((verdict(), verdict(parts={"double": abs})), "quick", 0)
    assert not Verification((verdict(checks=[]),), "quick", 0)


def test_a_mutant_may_replace_the_statement():
    assert verdict(mutants=[Mutant("triples", doubles=lambda n: 2 * n == 3 * n)]).status == "holds"


def test_an_erratum_needs_a_computed_counterexample():
    printed = replace(SMALL, predicate=is_small)
    result = verdict("erratum", printed=printed)
    assert (result.status, result.counterexample) == ("erratum", {"n": 3})
    assert verdict("erratum", printed=SMALL).status == "error"
    assert verdict("erratum").status == "error"
    assert verdict("erratum", printed=printed, parts={"double": abs}).status == "refuted"


@pytest.mark.parametrize("status", ["open", "cited"])
def test_conjectures_and_citations_need_no_cases(status):
    result = verdict(status, checks=[], mutants=[])
    assert (result.status, result.passed) == (status, True)


def test_junit_keeps_text_as_text():
    results = [
        verdict(),
        verdict(parts={"double": abs}),
        verdict(mutants=[Mutant("<b>&\x1b\udc80", double=lambda n: n + n)]),
        verdict("open"),
    ]
    suite = ElementTree.fromstring(Verification(tuple(results), "quick", 0).to_junit())[0]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "4",
        "1",
        "1",
        "1",
    ]
    assert [case[0].tag for case in suite] == ["system-out", "failure", "error", "skipped"]
    assert "<b>&" in suite[2][0].text
