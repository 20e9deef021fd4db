"""The executor, on programs whose truth is known."""

import os
from fractions import Fraction

import pytest

from halfspec.oracles._symbolic import Budget, Statement

FAR = 987_654
SMALL = Budget(work=20_000_000, paths=2000, steps=100_000)


def two_integers(some):
    return {"a": some.integer("a"), "b": some.integer("b")}


def any_list(some):
    return {"xs": [some.integer("x", i) for i in range(some.integer("m", least=0))]}


def any_n(some):
    return {"n": some.integer("n", least=0)}


def triangle_inequality(a, b):
    return abs(a + b) <= abs(a) + abs(b)


def division_rounds_down(a, b):
    return a == 3 * (a // 3) + a % 3 and 0 <= a % 3 < 3


def remainder_is_never_negative(a, b):
    return a % -3 >= 0


def divides_without_looking(a, b):
    return a // b == a // b


def halves_add_up(a, b):
    return Fraction(a, 2) + Fraction(b, 2) == Fraction(a + b, 2)


def or_gives_an_operand(a, b):
    return (a or b) == (a if a != 0 else b)


def comparisons_chain(a, b):
    return (a < b < a + 2) == (b == a + 1)


def fails_far_away(a, b):
    return a != FAR or b != -FAR


def returns_a_number(a, b):
    return 1


def raises_on_one_path(a, b):
    if a == b + FAR:
        raise ValueError
    return True


def doubling_doubles_the_sum(xs):
    return sum(2 * x for x in xs) == 2 * sum(xs)


def doubling_but_at_one_index(xs):
    return sum((3 if i == FAR else 2) * x for i, x in enumerate(xs)) == 2 * sum(xs)


def squares_are_not_negative(xs):
    return all(x * x >= 0 for x in xs)


def squares_are_positive(xs):
    return all(x * x > 0 for x in xs)


def has_a_first_item(xs):
    return xs[0] == xs[0]


def last_item_is_at_minus_one(xs):
    return not xs or xs[-1] == xs[len(xs) - 1]


def a_loop_keeps_the_length(xs):
    copy = []
    for x in xs:
        copy.append(x + 1)
    return len(copy) == len(xs)


def a_filter_keeps_the_length(xs):
    return len([x for x in xs if x != FAR]) == len(xs)


def powers_outgrow_n(n):
    return 2**n > n


def false_only_at_the_base(n):
    return n > 0


def false_only_at_a_far_step(n):
    return n < FAR


TRUE = [
    (triangle_inequality, two_integers),
    (division_rounds_down, two_integers),
    (halves_add_up, two_integers),
    (or_gives_an_operand, two_integers),
    (comparisons_chain, two_integers),
    (doubling_doubles_the_sum, any_list),
    (squares_are_not_negative, any_list),
    (last_item_is_at_minus_one, any_list),
    (a_loop_keeps_the_length, any_list),
]
FALSE = [
    (remainder_is_never_negative, two_integers),
    (divides_without_looking, two_integers),
    (fails_far_away, two_integers),
    (returns_a_number, two_integers),
    (raises_on_one_path, two_integers),
    (doubling_but_at_one_index, any_list),
    (squares_are_positive, any_list),
    (has_a_first_item, any_list),
    (a_filter_keeps_the_length, any_list),
]


@pytest.mark.parametrize(("predicate", "inputs"), TRUE)
def test_a_true_program_is_proved_and_python_agrees(predicate, inputs):
    statement = Statement(predicate, inputs)
    attempt = statement.attempt()
    assert attempt.is_proved, attempt.refusals
    assert attempt.runs > 100
    assert predicate in statement.followed


@pytest.mark.parametrize(("predicate", "inputs"), FALSE)
def test_a_false_program_is_not_proved(predicate, inputs):
    assert not Statement(predicate, inputs).attempt(budget=SMALL).is_proved


def test_the_solvers_suspect_is_a_real_counterexample():
    assert Statement(fails_far_away, two_integers).attempt().counterexample == {"a": FAR, "b": -FAR}


def test_induction_needs_its_base_and_every_step():
    assert Statement(powers_outgrow_n, any_n, induction="n").attempt().is_proved
    for predicate in (false_only_at_the_base, false_only_at_a_far_step):
        assert not Statement(predicate, any_n, induction="n").attempt().is_proved


def catches(n):
    try:
        return n >= 0
    except ValueError:
        return False


def asks_the_system(n):
    return os.getpid() > -n


def rounds(n):
    return n * 0.1 >= 0


def loops_for_ever(n):
    while n >= 0:
        n += 1
    return True


@pytest.mark.parametrize("predicate", [catches, asks_the_system, rounds, loops_for_ever])
def test_what_cannot_be_followed_is_refused(predicate):
    attempt = Statement(predicate, any_n).attempt(budget=SMALL)
    assert not attempt.is_proved
    assert attempt.refusals
