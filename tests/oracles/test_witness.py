"""Python as a witness: what it runs, what it compares, and what it lets the solver refute."""

import gc
import sys
from fractions import Fraction
from itertools import product
from typing import Annotated

import pytest
from annotated_types import Ge

from halfspec.oracles._symbolic import Budget, Statement, draws, interpreter, paths, running
from halfspec.oracles._symbolic.numbers import boolean, compare
from halfspec.oracles._symbolic.values import term_of
from halfspec.spec.arithmetic import ln
from halfspec.spec.quantifiers import assume, quantifiers_of

Natural = Annotated[int, Ge(0)]


def attempt_at(predicate, **options):
    return Statement(predicate, quantifiers_of(predicate)).attempt(**options)


def ignored(value):
    """Python calls what a test puts here, and the executor takes the call for no more than 0."""
    return 0


@pytest.fixture
def misread(monkeypatch):
    """Make `ignored` one function to Python, and another to the executor."""

    def install(in_python, meaning=lambda *_: 0):
        monkeypatch.setitem(globals(), "ignored", in_python)
        monkeypatch.setitem(interpreter.MEANINGS, in_python, meaning)

    return install


@pytest.fixture
def seen(misread):
    """The arguments of each real call of `ignored`."""
    calls = []
    misread(lambda *values: calls.append(values) or 0)
    return calls


def has_constants(n: int, x: Fraction, xs: list[int]):
    ignored(n, x, xs)
    return min(n, 4321, 55_555, 10**25) <= n and max(x, Fraction(22, 7)) >= x - len(xs[1024:])


@pytest.mark.slow
def test_a_proof_runs_on_hundreds_of_inputs_tiny_huge_and_beside_each_constant(seen):
    attempt = attempt_at(has_constants)
    assert attempt.is_proved
    assert 300 <= attempt.runs <= len(set(map(repr, seen)))
    wholes, fractions, lists = zip(*seen, strict=True)
    assert {c + step for c in (0, 4321, 55_555, 10**25) for step in (-1, 0, 1)} <= set(wholes)
    assert {1023, 1024, 1025, 0, 1} <= set(map(len, lists))
    assert min(wholes) < -(10**30)
    assert max(wholes) > 10**30
    assert any(0 < abs(x) < Fraction(1, 10**30) for x in fractions)
    near = {x - Fraction(22, 7) for x in fractions if abs(x - Fraction(22, 7)) < 1e-6}
    assert min(near) < 0 < max(near)
    assert 0 in near


def has_few_inputs(xs: list[Annotated[int, Ge(1)]]):
    assume(sum(xs) <= 3)
    return len(xs) <= 3


def test_each_input_counts_once():
    assert attempt_at(has_few_inputs).runs == len([[], 1, 2, 3, 11, 12, 21, 111])


def has_four_inputs(a: bool, b: bool):
    return ignored(a, b) == 0


def test_an_input_is_run_once_before_the_proof_and_once_after(seen):
    assert attempt_at(has_four_inputs).runs == 4
    assert len(seen) == 8


def has_rare_paths(a: int, b: int):
    ignored(a, b)
    if 7 * a + 3 == 13 * b and a > 100 * 1000 + b:
        return b > 0
    if a == b * b and 3 * b == 3003 + 6 * 111:
        return a > 0
    return True


def test_python_takes_each_path_however_rare(seen):
    assert attempt_at(has_rare_paths).is_proved
    assert any(7 * a + 3 == 13 * b and a > 100_000 + b for a, b in seen)
    assert (1223**2, 1223) in seen


def test_the_inputs_follow_the_seed(seen):
    runs = []
    for seed in (1, 1, 2):
        attempt_at(has_rare_paths, seed=seed)
        runs.append(list(seen))
        seen.clear()
    assert runs[0] == runs[1] != runs[2]


def keeps_a_value(n: int):
    unused = [ignored(n)]  # noqa: F841
    return n != 77_777 or n > 0


@pytest.mark.parametrize(
    "in_python",
    [lambda n: int(n == 77_778), lambda n: int(n > 10**30), lambda n: Fraction(0), lambda n: False],
    ids=["beside a constant", "at huge inputs", "a Fraction for an int", "a bool for an int"],
)
def test_a_wrong_value_stops_a_proof_though_the_claim_is_true(misread, in_python):
    misread(in_python)
    attempt = attempt_at(keeps_a_value)
    assert not attempt.is_proved
    assert attempt.counterexample is None
    assert "Python disagree: they differ on unused" in attempt.refusals[0].cause


def looks_at_each_item(xs: list[int]):
    for x in xs:
        ignored(x)
    return True


def test_a_false_fact_about_every_item_stops_a_proof(misread):
    misread(lambda x: 0, lambda x: paths.learn(term_of(x) >= 0))
    assert "the solver was told" in attempt_at(looks_at_each_item).refusals[0].cause


def rests_on_a_misreading(n: int):
    return ignored(n) or n + 1 == 54_321


def test_python_refutes_what_the_executor_would_prove(misread):
    misread(lambda n: n != 54_322, lambda n: boolean(compare(lambda a, b: a == b, n, n)))
    assert attempt_at(rests_on_a_misreading).counterexample == {"n": 54_322}


def fails_at_a_huge_number(n: int):
    return 7 * n + 3 != 7 * 10**400 + 10


def fails_at_a_tiny_fraction(x: Fraction):
    return (x + 1) * 10**60 != 10**60 + 3


def crashes_far_away(a: int, b: int):
    return a // (3 * a - 7 * b - 10**30) * 0 == 0


def fails_after_a_long_loop(n: Natural):
    return sum(1 for i in range(n) if 2 * i == 98_764) == 0


def fails_at_a_long_list(xs: list[int]):
    return 2 * len(xs) != 2 * 9876


def fails_at_a_very_long_list(xs: list[int]):
    return 2 * len(xs) != 2 * 100_000


@pytest.mark.parametrize(
    "predicate",
    [
        fails_at_a_huge_number,
        fails_at_a_tiny_fraction,
        fails_after_a_long_loop,
        fails_at_a_long_list,
        pytest.param(fails_at_a_very_long_list, marks=pytest.mark.slow),
    ],
)
def test_a_counterexample_that_only_the_solver_finds_refutes(predicate):
    assert predicate(**attempt_at(predicate).counterexample) is False


def test_a_crash_that_only_the_solver_finds_refutes():
    attempt = attempt_at(crashes_far_away)
    assert attempt.crash.startswith("ZeroDivisionError")
    with pytest.raises(ZeroDivisionError):
        crashes_far_away(**attempt.counterexample)


def test_a_counterexample_past_the_budget_neither_refutes_nor_lets_a_proof_through():
    attempt = attempt_at(fails_at_a_long_list, budget=Budget(steps=20_000))
    assert not attempt.is_proved
    assert attempt.counterexample is None


def never_ends_far_away(n: int):
    while 3 * n > 10**9:
        ignored(n)
    return True


def test_the_solvers_suspects_share_one_budget(seen):
    assert not attempt_at(never_ends_far_away, budget=Budget(steps=100_000)).is_proved
    assert 0 < len(seen) < 50_000


def is_true_but_beyond_the_solver(x: Annotated[Fraction, Ge(100)]):
    return ln(x) ** 3 <= x


def test_a_suspect_that_python_clears_refutes_nothing():
    attempt = attempt_at(is_true_but_beyond_the_solver, budget=Budget().scaled(1 / 100))
    assert attempt.counterexample is None
    assert not attempt.is_proved


def assumes_the_impossible(n: int):
    assume(n * n == 2)
    return False


def test_assumptions_that_nothing_meets_prove_nothing():
    assert "no input was found" in attempt_at(assumes_the_impossible).refusals[0].cause


def lists_the_cube(n: Natural):
    return len(list(product((0, 1), repeat=n))) == 2**n or n == 100


def test_a_small_number_that_makes_a_huge_size_is_not_run():
    assert attempt_at(lists_the_cube).is_proved


def verdict_of(predicate):
    return running.run(lambda some: {}, predicate, draws.Picks(), steps=1000).verdict


def swallows_everything(case):
    try:
        while True:
            pass
    except:  # noqa: E722
        return False


def test_a_run_that_is_cut_short_refutes_nothing():
    assert verdict_of(swallows_everything) == "unfinished"


@pytest.mark.parametrize("module", ["random_walks", "numbers_game", "abc_conjecture"])
def test_a_run_is_cut_short_whatever_its_module_is_called(module):
    names = {"__name__": module}
    exec("def slow(case):\n    for _ in range(10**4): pass\n    return True", names)
    assert verdict_of(names["slow"]) == "unfinished"


def test_the_garbage_collector_takes_no_step_of_a_run():
    traced = []

    def callback(*_):
        traced.append(sys.gettrace() is not before)

    def litters(case):
        return len([[] for _ in range(10**5)]) > 0

    before = sys.gettrace()
    gc.callbacks.append(callback)
    try:
        run = running.run(lambda some: {}, litters, draws.Picks(None, {}), 10**6)
    finally:
        gc.callbacks.remove(callback)
    assert (run.verdict, any(traced), gc.isenabled()) == ("true", False, True)
