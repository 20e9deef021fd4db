"""`generate`, `refute`, and the built-in learners under audit."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chisquare

import halfspec
from halfspec import impl, spec
from halfspec.spec.claims import refuting


def test_random_clauses_are_uniform():
    counts = Counter(impl.random_formula(5, 16_000, "cnf", np.random.default_rng(0)).clauses)
    assert len(counts) == 80
    assert chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize("kind", ["cnf", "maj"])
def test_the_planted_assignment_has_the_value_asked_for(kind):
    phi, psi = impl.planted_formula(9, 200, kind, np.random.default_rng(0), "0.74")
    assert phi.cost(psi) == 52


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "answer"), [([], "typical"), (["--planted"], "exceptional")])
def test_the_refuter_tells_planted_from_random(cli, flags, answer):
    text = cli("generate", "--kind", "maj", "--n", 6, "--m", 50_000, *flags).stdout
    run = cli("refute", "-", "--json", stdin=text)
    assert (run.returncode, run.json["answer"], run.json["guaranteed"]) == (0, answer, False)
    assert (Fraction(run.json["error"]) <= Fraction(3, 8)) == (answer == "exceptional")


@pytest.mark.slow
def test_a_small_formula_is_not_guaranteed(cli):
    cli("generate", "--kind", "maj", "--n", 5, "--m", 40, "-o", "small.cnf")
    assert "the formula is too small" in cli("refute", "small.cnf", "--learner", "table").stdout


@pytest.mark.slow
def test_the_guarantee_starts_at_the_learners_sample_size():
    class Modest(type(halfspec.learner("table"))):
        def sample_size(self, n, k, epsilon, delta):
            assert (k, epsilon, delta) == (3, 0.01, 0.25)
            return 3

    formulas = [spec.Formula(3, [(1, 2, 3)] * m, "maj") for m in (200, 201)]
    assert [halfspec.refute(phi, Modest).guaranteed for phi in formulas] == [False, True]


def test_a_crash_and_a_weighted_formula_give_no_answer(cli, write):
    write("f.cnf", "p cnf 3 1\n1 2 3 0\n")
    write("f.wcnf", "p wcnf 3 1\n5 1 2 3 0\n")
    crash = cli("refute", "f.cnf", "--train", "false {train}", "--predict", "true {test} {out}")
    assert (crash.returncode, crash.stdout, "failed in fit" in crash.stderr) == (1, "", True)
    assert cli("refute", "f.wcnf").returncode == 2


def test_the_definition_of_refuting_tells_an_exact_algorithm_from_a_lazy_one():
    def exact(phi):
        return Fraction(spec.val(phi) == 1)

    size = (3, 2, Fraction(0), Fraction(9, 10))
    assert refuting.refutes_majorities(exact, *size)
    assert not refuting.refutes_majorities(lambda phi: Fraction(0), *size)
    assert not refuting.refutes_majorities(lambda phi: Fraction(1), *size)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("erm", {"n": 4, "proper": True, "erm": True}),
        ("erm", {"n": 4, "hypotheses": "ranking", "proper": True}),
        ("lp", {"realizable": True, "proper": True}),
        ("matrix", {"n": 5, "k": 3, "samples": 20_000}),
    ],
    ids=str,
)
def test_a_built_in_learner_passes_a_short_audit(name, options):
    audit = halfspec.audit(name, effort=0.05, jobs=1, **options)
    assert audit, str(audit)
    assert ("that it states" in " ".join(str(audit).split())) == (name == "matrix")
