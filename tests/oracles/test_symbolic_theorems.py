"""Textbook theorems are proved, and no longer are with a fault that no small case reaches."""

import importlib.util
from pathlib import Path

import pytest

from halfspec.extend import Symbolic
from halfspec.oracles._symbolic import Budget
from halfspec.spec.claim import CLAIMS

EXAMPLES = Path(__file__).parents[2] / "examples" / "proofs"
SMALL = Budget(work=20_000_000, steps=100_000)


def statements_in(path):
    """By the predicate's name. The claims are not left in the registry."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    known = dict(CLAIMS)
    CLAIMS.clear()
    try:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))
        claims = list(CLAIMS.values())
    finally:
        CLAIMS.clear()
        CLAIMS.update(known)
    return {c.predicate.__name__: Symbolic(c.predicate).statement({}) for c in claims}


def example(name, folder, old="", new=""):
    text = (EXAMPLES / f"{name}.py").read_text()
    assert not old or text.count(old) == 1
    (path := folder / f"{name}.py").write_text(text.replace(old, new))
    return list(statements_in(path).values())[-1]


THEOREMS = statements_in(Path(__file__).with_name("theorems.py"))
FAULTS = {
    "novikoff": ("if dot(w, z) <= 0:", "if dot(w, z) <= 0 or mistakes == 10**6:"),
    "halving": ("2 * votes >= len(alive)", "2 * votes >= len(alive) or len(alive) == 10**6"),
    "weighted_majority": ("w[i] *= beta", "w[i] *= beta if i != 10**6 else 1"),
    "adaboost": ("betas *= beta", "betas *= beta if m != 10**6 else 1"),
    "hedge": ("        paid += ", "        paid += (n == 10**6) + "),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_is_proved_for_every_size(name):
    attempt = THEOREMS[name].attempt()
    assert attempt.is_proved, attempt.refusals
    assert not attempt.bounded


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_an_example_is_proved_for_every_size(name, tmp_path):
    attempt = example(name, tmp_path).attempt()
    assert attempt.is_proved, attempt.refusals
    assert not attempt.bounded


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_far_fault_in_an_example_breaks_its_invariant(name, tmp_path):
    attempt = example(name, tmp_path, *FAULTS[name]).attempt(budget=SMALL)
    assert not attempt.is_proved
    assert attempt.counterexample is None
    assert "may be false after a turn" in attempt.refusals[0].cause


@pytest.mark.slow
def test_cauchy_schwarz_is_a_lemma_and_no_axiom(tmp_path):
    attempt = example("novikoff", tmp_path).attempt(with_obligations=True)
    assert attempt.lemmas == ("Cauchy–Schwarz",)
    assert "induction" in attempt.axioms
    assert any(name.startswith("cauchy_schwarz") for name in attempt.obligations)


@pytest.mark.slow
def test_a_wrong_invariant_names_its_conjunct_and_a_state(tmp_path):
    wrong = example("novikoff", tmp_path, "dot(w, u) >= mistakes", "dot(w, u) >= 2 * mistakes")
    cause = wrong.attempt(budget=SMALL).refusals[0].cause
    assert "`dot(w, u) >= 2 * mistakes` may be false after a turn, such as from w = [" in cause


@pytest.mark.slow
def test_the_examples_of_probabilities_are_proved():
    statements = statements_in(EXAMPLES / "probabilities.py").values()
    assert [statement.attempt().is_proved for statement in statements] == [True] * 3
