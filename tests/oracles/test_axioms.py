"""Each axiom against Python's own arithmetic, which here uses neither Z3 nor mpmath."""

import decimal
import itertools
import math
import operator
import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Annotated

import pytest
import z3
from annotated_types import Ge
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec.oracles._symbolic import Statement, axioms, binders, evaluation, terms
from halfspec.oracles._symbolic.axioms import AXIOMS
from halfspec.oracles._symbolic.binders import INDEX, bind
from halfspec.oracles._symbolic.polynomials import polynomial
from halfspec.spec import arithmetic
from halfspec.spec.quantifiers import quantifiers_of

SAMPLES = 150
WHOLES = [-2, -1, 0, 0, 1, 1, 2, 2, 3, 4, 5, 9]
POSITIVES = [Fraction(1, 10**9), Fraction(1, 3), Fraction(1, 2), 1, Fraction(101, 100), 2, 3, 30]
REALS = [0, 0, 1, *POSITIVES, *POSITIVES, *(-number for number in POSITIVES)]

n, k, m, j = z3.Ints("n k m j")
x, y, z = z3.Reals("x y z")
f, g = (z3.Function(name, z3.IntSort(), z3.RealSort()) for name in "fg")
h = z3.Function("h", z3.IntSort(), z3.IntSort())


def over(binder, body, length=n):
    return bind(binder, body, INDEX, length)


def sums():
    return [over("sum", body) for body in (f(INDEX), f(INDEX) * f(INDEX) + x, h(INDEX) - INDEX)]


def pairs():
    return [(over("sum", f(INDEX)), over("sum", z3.Abs(h(INDEX)), length)) for length in (n, m)]


def products():
    return [over("product", body) for body in (f(INDEX), z3.Abs(f(INDEX)), h(INDEX))]


def searches():
    return [over("found", body) for body in (f(INDEX) > x, h(INDEX) == k)]


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([f(INDEX), g(INDEX), z3.ToReal(INDEX), x, y, z3.Q(-3, 2)])
    a, b, c = (random_term(rng, depth - 1) for _ in range(3))
    tests = [a > b, z3.And(a > 0, b <= c), z3.Not(a == c), z3.Or(a > 0, b > 0)]
    return rng.choice([a + b, a - b, -a, a * b, a * b, a / b, z3.If(rng.choice(tests), b, c)])


def expansions():
    bodies = [random_term(random.Random(seed), depth=2) for seed in range(12)]
    return [(over("sum", body), polynomial(body)) for body in bodies]


def nested_sums():
    inner = bind("sum", f(INDEX + 2 * j) * g(j), j, m)
    return [(over("sum", body), inner) for body in (inner.term, (g(INDEX) + x) * inner.term)]


INSTANCES = {
    axioms.search_succeeds: lambda: [(found,) for found in searches()],
    axioms.search_is_thorough: lambda: [(found, m) for found in searches()],
    axioms.empty_sum: lambda: [(s,) for s in sums()],
    axioms.last_term: lambda: [(s, before) for s in sums() for before in (m, n - 1)],
    axioms.linearity: expansions,
    axioms.single_term: lambda: [
        (over("sum", z3.If(k == INDEX, f(INDEX), 0)), at) for at in (k, m)
    ],
    axioms.equal_terms: lambda: [
        (over("sum", z3.Abs(h(INDEX))), over("sum", z3.ToReal(h(INDEX)), length))
        for length in (n, m)
    ],
    axioms.term_by_term: lambda: [(*pair, strict) for pair in pairs() for strict in (False, True)],
    axioms.gap_within_gap: lambda: [(*pair, k) for pair in pairs()],
    axioms.sum_of_squares: lambda: [
        (over("sum", f(INDEX) * f(INDEX)), False),
        (over("sum", z3.If(f(INDEX) > 0, 1, 0)), True),
    ],
    axioms.largest_term: lambda: [
        ([(x, over("sum", f(INDEX))), (y, over("sum", h(INDEX), length))], True)
        for length in (n, m)
    ],
    axioms.term_within_sum: lambda: [(s, k) for s in sums()],
    axioms.longer_sum: lambda: [(s, m) for s in sums()],
    axioms.order_of_summation: nested_sums,
    axioms.last_factor: lambda: [(p, before) for p in products() for before in (m, n - 1)],
    axioms.product_sign: lambda: [(p,) for p in products()],
    axioms.floor: lambda: [(x,)],
    axioms.bit_length: lambda: [(n,), (n * n * n + k,)],
    axioms.whole_turns: lambda: [(n, k, m * m + 1), (n * n * n, k, m * m + 2)],
    axioms.shift_edges: lambda: [(n, k * k)],
    axioms.shift_step: lambda: [(n * n * n, k * k, k * k + 1), (n, k * k, m * m)],
    axioms.shift_divides: lambda: [(n * n * n, k * k)],
    axioms.comb_edges: lambda: [(n, k)],
    axioms.comb_formula: lambda: [(n, order) for order in (0, 2, 3, 7)],
    axioms.pascal: lambda: [(n, k)],
    axioms.comb_ratios: lambda: [(n, k)],
    axioms.comb_bounds: lambda: [(n, k)],
    axioms.whole_power: lambda: [(n, k)],
    axioms.power_signs: lambda: [(x, k)],
    axioms.power_value: lambda: [(x, k, order) for order in (0, 2, 5)],
    axioms.power_step: lambda: [(x, k, m, 1), (x, k, k + 3, 3)],
    axioms.power_of_sum: lambda: [(x, k, m)],
    axioms.power_order: lambda: [(x, k, y, m), (x, k, x, m), (x, k, y, k)],
    axioms.bernoulli: lambda: [(x, k)],
    axioms.square_root: lambda: [(x,)],
    axioms.known_value: lambda: [
        *((axioms.LN, Fraction(number)) for number in POSITIVES),
        *((axioms.EXP, Fraction(number)) for number in set(REALS)),
    ],
    axioms.ln_tangent: lambda: [(x,)],
    axioms.ln_is_concave: lambda: [(x, y)],
    axioms.ln_rises: lambda: [(x, y)],
    axioms.ln_of_product: lambda: [(x * y / z,), (z3.Q(340, 27) * x,), (z3.ToReal(n * k) / x,)],
    axioms.ln_of_power: lambda: [(x, k), (x / y * z3.Q(4, 3), k)],
    axioms.ln_of_root: lambda: [(x,)],
    axioms.ln_of_exp: lambda: [(x,)],
    axioms.exp_tangent: lambda: [(x,)],
    axioms.exp_above_tangent: lambda: [(x, y)],
    axioms.exp_rises: lambda: [(x, y)],
    axioms.exp_of_sum: lambda: [(x, y, z), (x, y, x + y)],
    axioms.exp_of_ln: lambda: [
        (z3.RealVal(ratio) * axioms.LN(y), y, ratio) for ratio in map(Fraction, ("2", "-1", "-3/4"))
    ],
    axioms.exp_is_convex: lambda: [(x, y)],
    axioms.second_order: lambda: [(x,)],
    axioms.ln_second_order: lambda: [(x,)],
}
"""For each axiom that is a formula, arguments such as the rules give it."""


def in_decimals(name):
    @cache
    def function(number):
        with decimal.localcontext(prec=250):
            exact = decimal.Decimal(number.numerator) / number.denominator
            if name == "ln" and exact == 0:
                raise ValueError
            return Fraction(getattr(exact, name)())

    return function


def with_ties(relation):
    """Rounding must not part two sides that are equal, such as ln 4 and 2 ln 2."""

    def compare(a, b):
        gap = a - b
        return relation(0 if abs(gap) * 10**220 <= max(1, abs(a)) else gap, 0)

    return compare


@pytest.fixture
def decimals(monkeypatch):
    for function, name in ((axioms.LN, "ln"), (axioms.EXP, "exp"), (axioms.SQRT, "sqrt")):
        monkeypatch.setitem(evaluation._FUNCTIONS, function.name(), in_decimals(name))
    for sign in terms.COMPARISONS:
        monkeypatch.setitem(evaluation._OPERATORS, sign, with_ties(evaluation._OPERATORS[sign]))
    yield
    terms.forget_nodes()
    binders.forget_binders()


def at_random(rng):
    """An evaluator with a value for each symbol, at each of its arguments."""
    values = {}

    def look_up(node, arguments):
        choices = WHOLES if node.sort == "Int" else REALS
        return values.setdefault((node.value, arguments), rng.choice(choices))

    return evaluation.Evaluator(look_up)


def premises_met(evaluate, node):
    """The implications in a true formula whose conclusions are put to the test here."""
    if node.operator == "and":
        for child in node.children:
            yield from premises_met(evaluate, child)
    elif node.operator == "ite":
        condition, yes, no = node.children
        yield from premises_met(evaluate, yes if evaluate.value(condition, {}) else no)
    elif node.operator == "=>" and evaluate.value(node.children[0], {}):
        yield node
        yield from premises_met(evaluate, node.children[1])


def check(formula):
    """It must be true at each sample, and each of its premises must be met at some."""
    rng, root, met = random.Random(0), terms.node_of(formula), set()
    for _ in range(SAMPLES if root.symbols - {"ln!", "exp!"} else 1):
        evaluate = at_random(rng)
        assert evaluate(formula), formula
        met.update(premises_met(evaluate, root))
    return [node in met for node in terms.walk([root]) if node.operator == "=>"]


def name_of(axiom):
    return axiom.__name__.replace("_", "-")


@pytest.mark.usefixtures("decimals")
@pytest.mark.parametrize("axiom", INSTANCES, ids=name_of)
def test_an_axiom_is_true(axiom):
    met = [check(axiom(*arguments).body) for arguments in INSTANCES[axiom]()]
    assert all(map(any, itertools.zip_longest(*met))), "a premise was never met"


@pytest.mark.usefixtures("decimals")
@pytest.mark.parametrize(
    "nearly_true",
    [
        lambda: axioms.EXP(x) <= 1 + x + x * x,
        lambda: z3.Implies(x > 0, axioms.LN(x) < x - 1),
        lambda: z3.Implies(k >= 0, axioms.POWER(x, k) >= 1 + z3.ToReal(k) * (x - 1)),
        lambda: over("sum", f(INDEX) + 1).term == over("sum", f(INDEX)).term + z3.ToReal(n),
    ],
)
def test_an_axiom_without_its_premise_would_be_noticed(nearly_true):
    with pytest.raises(AssertionError):
        check(nearly_true())


def test_each_axiom_has_a_test(root):
    texts = (file.read_text(encoding="utf-8") for file in (root / "tests").rglob("test_*.py"))
    own = {name for text in texts for name in re.findall(r"def test_axiom_(\w+)\(", text)}
    tested = {*map(name_of, INSTANCES), *(name.replace("_", "-") for name in own)}
    assert [name for name in AXIOMS if name not in tested] == []


# The axioms that say how code is read


def attempt_at(predicate, **hints):
    return Statement(predicate, quantifiers_of(predicate), **hints).attempt()


LIMIT = 5


def is_below_the_limit(a: int):
    return min(a, 4) < LIMIT


def test_axiom_python(monkeypatch):
    """The random programs test the rest of it."""
    assert "python" in attempt_at(is_below_the_limit).axioms
    monkeypatch.setitem(globals(), "LIMIT", 4)
    assert attempt_at(is_below_the_limit).counterexample["a"] >= 4


def has_its_length(size: Annotated[int, Ge(0)]):
    return len([0] * size) == size


def test_axiom_memory():
    """It is needed: this is proved, and true only as far as there is memory."""
    assert "memory" in attempt_at(has_its_length).axioms
    assert all(map(has_its_length, (0, 1, 10**5)))
    with pytest.raises((MemoryError, OverflowError)):
        has_its_length(10**30)


@settings(max_examples=30)
@given(st.fractions(Fraction(1, 50), 50, max_denominator=50), st.integers(1, 80))
def test_axiom_precision(number, digits):
    for name in ("ln", "exp", "sqrt"):
        value, nearly = getattr(arithmetic, name)(number), in_decimals(name)(number)
        step = max(1, abs(nearly)) * Fraction(1, 10**digits)
        assert nearly - step < value < nearly + step
        assert arithmetic.ceil(value) == math.ceil(nearly)
    with pytest.raises(arithmetic.Undecided):
        arithmetic.at_most(arithmetic.ln(6), arithmetic.ln(2) + arithmetic.ln(3))


def test_axiom_induction():
    for holds in itertools.product([False, True], repeat=8):
        is_passed_on = all(map(operator.le, holds, holds[1:]))
        assert (holds[0] and is_passed_on) == all(holds)


def test_axiom_invariant():
    """For each turn on three states, and each set of states that it keeps."""
    states = range(3)
    for turn, size in itertools.product(itertools.product(states, repeat=3), (1, 2)):
        for invariant in itertools.combinations(states, size):
            if all(turn[state] in invariant for state in invariant):
                run = itertools.accumulate(
                    range(5), lambda s, _, t=turn: t[s], initial=invariant[0]
                )
                assert set(run) <= set(invariant)


@given(st.floats(0, 30).map(Fraction), st.lists(st.floats(1, 5).map(Fraction), min_size=1))
def test_axiom_termination(start, falls):
    measure, turns = start, 0
    while measure >= 0:
        measure, turns = measure - falls[turns % len(falls)], turns + 1
    assert turns <= start + 1


@pytest.mark.parametrize("size", range(6))
def test_axiom_pigeonhole(size):
    numbers = range(1, size + 1)
    distinct = [row for row in itertools.product(numbers, repeat=size) if len(set(row)) == size]
    assert {tuple(sorted(row)) for row in distinct} == {tuple(numbers)}


@given(st.lists(st.tuples(st.integers(0, 4), st.integers())), st.sets(st.integers(0, 4)))
def test_axiom_tally(entries, chosen):
    totals = Counter()
    for key, amount in entries:
        totals[key] += amount
    by_keys = sum(total for key, total in totals.items() if key in chosen)
    assert by_keys == sum(amount for key, amount in entries if key in chosen)


@pytest.mark.parametrize("size", range(6))
def test_axiom_enumeration(size):
    for places in range(5):
        choices = list(itertools.combinations(range(size), places))
        assert len(choices) == math.comb(size, places)
        assert all(a < b for choice in choices for a, b in itertools.pairwise(choice))
        assert len(list(itertools.product(range(size), repeat=places))) == size**places
