"""The executor against Python on seeded programs, and the faults that this would notice."""

import inspect
import textwrap
from contextlib import contextmanager
from importlib import import_module
from operator import attrgetter

import pytest

from .differential import Mismatch, is_followed
from .grammar import TOPICS
from .writing import write_program

ROUNDS = 3
"""The long test writes each statement of each topic so many times."""


def programs_on(topic):
    return [write_program(topic, number) for number in range(ROUNDS * len(TOPICS[topic]))]


@pytest.mark.parametrize("topic", TOPICS)
def test_a_few_programs(topic):
    count = len(TOPICS[topic])
    numbers = [ROUNDS * count + quarter * count // 4 for quarter in range(4)]
    followed = [is_followed(write_program(topic, number)) for number in numbers]
    assert any(followed)


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_many_programs(topic):
    """Some crash, and some are written to be refused. But refusing them all is no way to pass."""
    followed = list(map(is_followed, programs_on(topic)))
    least_share = 1 / 3 if topic in ("generators", "iterators") else 3 / 5
    assert sum(followed) >= least_share * len(followed)


FAULTS = {
    "a remainder is never negative": (
        "divmod(",
        "numbers:_divided",
        "-(-top % -bottom)",
        "top % bottom",
    ),
    "int rounds down": ("int(", "library:_int", "_ceil(value))", "round_down(value))"),
    "a divisor is never 0": ("c = sum(xs) //", "numbers:calculate", "is_nonzero(b)", "TRUE"),
    "a quotient's logarithm is a sum": ("ln(Fraction(", "polynomials:factors_of", "-k)", "k)"),
    "a negative index counts from the start": (
        "xs[a]",
        "sequences:position_in",
        "tidied(position + length)",
        "-position - 1",
    ),
    "a slice is not clipped": ("xs = xs[", "sequences:sliced", "z3.If(t > length, length, t)", "t"),
    "a sum ignores its filter": (
        "c = len([",
        "sums:_summands",
        "all_of([condition, guard])",
        "guard",
    ),
    "any multiple of a square is positive": (
        " x * x for",
        "sum_rules:plain_facts",
        "coefficient > 0 and ",
        "",
    ),
    "a loop adds what it subtracts": (
        "c -= x",
        "loops:run_accumulation",
        "negated(value)",
        "value",
    ),
    "a turn may read what others write": ("+= xs[0]", "loops:_is_own", "return", "return True or"),
    "an invariant need not be kept": (
        "INVARIANTS[",
        "invariants:_Induction.end_of_turn",
        "self.prove(",
        "False and self.prove(",
    ),
    "a guess need not be kept": ("streak(", "state:State.check", "if refuted:", "if False:"),
    "+= copies a list": (
        "zs += ",
        "statements:_update",
        "extend(old, ",
        "old = combine(node.op, old, ",
    ),
    "any special method is harmless": ("Hooked(", "classes:flaw_of", "if is_special", "if False"),
    "private names are plain": (
        "Private(",
        "functions:_obstacles",
        'name.startswith("__")',
        "False",
    ),
    "a length may be negative": ("Bag(", "interpreter:length_of", "whole(length) >= 0", "TRUE"),
    "a generator keeps step with its list": (
        "lagging(",
        "interpreter:later",
        " and iterable.keeps_step",
        "",
    ),
    "yield from gives one item": (
        "generated(",
        "statements:_yield",
        '"append", items',
        '"append", items[:1]',
    ),
    "an iterator starts afresh": (
        "iter(",
        "interpreter:taken_over",
        "produce, None",
        "produce, stream.produce",
    ),
    "map is eager": (
        "items = map(",
        "iterators:_map",
        "Stream(produce)",
        "Stream(lambda ready=produce(): ready)",
    ),
    "closures bind early": ("lambda: x", "scopes:Scope.close", "self.names =", "_ ="),
    "a later clause reads the outer name": (
        "for b in (b",
        "expressions:_comprehension",
        "dict.fromkeys(targets, UNSET)",
        "{}",
    ),
}
"""For each: a piece of the programs to try, a function, and a change to that function's text."""


@contextmanager
def planted(place, right, wrong):
    module, name = place.split(":")
    outer = attrgetter(name)(import_module(f"halfspec.oracles._symbolic.{module}"))
    function = inspect.unwrap(outer)
    source, original = textwrap.dedent(inspect.getsource(function)), function.__code__
    assert right in source
    compiled = compile(source.replace(right, wrong, 1), place, "exec").co_consts
    forget = getattr(outer, "cache_clear", lambda: None)
    function.__code__ = next(c for c in compiled if getattr(c, "co_name", "") == original.co_name)
    forget()
    try:
        yield
    finally:
        function.__code__ = original
        forget()


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_noticed(fault):
    piece, *change = FAULTS[fault]
    programs = [text for topic in TOPICS for text in programs_on(topic) if piece in text]
    with planted(*change), pytest.raises(Mismatch) as noticed:
        list(map(is_followed, programs))
    assert "broke down" not in str(noticed.value)
