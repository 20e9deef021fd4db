"""The theory of powers, logarithms and their kin: which axioms to state, at which terms."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations

import z3

from halfspec.oracles._symbolic import axioms
from halfspec.oracles._symbolic.axioms import (
    BITS,
    COMB,
    EXP,
    FLOOR,
    LN,
    POWER,
    SHIFT,
    SQRT,
    WHOLE_POWER,
)
from halfspec.oracles._symbolic.binders import PLACE, bound_at
from halfspec.oracles._symbolic.polynomials import constant_in, factors_of, gap, polynomial, tidied
from halfspec.oracles._symbolic.reasoning import Question, rule
from halfspec.oracles._symbolic.terms import Fact, Node, Term, as_real, mentions, node_of, walk

_BASICS: dict[z3.FuncDeclRef, Callable[..., Fact]] = {
    FLOOR: axioms.floor,
    BITS: axioms.bit_length,
    SHIFT: axioms.shift_edges,
    COMB: axioms.comb_edges,
    WHOLE_POWER: axioms.whole_power,
    POWER: axioms.power_signs,
    SQRT: axioms.square_root,
    LN: axioms.ln_tangent,
    EXP: axioms.exp_tangent,
}
_WIDEST_GAP = 16
"""Between two exponents that are related by repeated multiplication."""
_MOST_PAIRED = 14


def basic_facts(node: Node) -> list[Fact]:
    """What is always stated of a function's value. Other terms have none."""
    function = next((function for function in _BASICS if node.applies(function)), None)
    if function is None:
        return []
    facts = [_BASICS[function](*node.arguments)]
    x, n = node.arguments[0], node.arguments[-1]
    first, last = (constant_in(polynomial(node.arguments[end])) for end in (0, -1))
    if function is POWER and first is not None:
        facts += [axioms.power_value(x, n, k) for k in range(2, _WIDEST_GAP + 1)]
        facts.append(axioms.bernoulli(x, n))
    elif function is POWER and last is not None and 2 <= last <= _WIDEST_GAP:
        facts.append(axioms.power_value(x, n, int(last)))
    elif function is COMB and last is not None and 2 <= last <= _WIDEST_GAP:
        facts.append(axioms.comb_formula(x, int(last)))
    elif first is not None and (first > 0 if function is LN else function is EXP and first < 100):
        facts.append(axioms.known_value(function, first))
    return facts


@rule("always")
def _basics(question: Question) -> Iterator[Fact]:
    """A bit length brings two powers and all their facts, so it waits until powers are wanted."""
    wants_powers = "estimates" in question.ideas or any(
        map(question.uses, (POWER, WHOLE_POWER, LN))
    )
    for function in _BASICS:
        for node in question.uses(function) if wants_powers or function is not BITS else ():
            if question.is_new("basics", node):
                yield from question.kept(basic_facts, node)


@rule("always")
def _powers(question: Question) -> Iterator[Fact]:
    powers = question.uses(POWER)[:_MOST_PAIRED]
    for low, high in permutations(powers, 2):
        (x, k), (y, m) = low.arguments, high.arguments
        step = question.kept(gap, m, k)
        if question.kept(gap, x, y) == 0 and (step is None or 0 < step <= _WIDEST_GAP):
            yield from question.state(axioms.power_step, x, k, m, int(step or 1))
        if step is None or step == 0 or not x.eq(y):
            yield from question.state(axioms.power_order, x, k, y, m)


@rule("always")
def _quotients(question: Question) -> Iterator[Fact]:
    given = [node for node in question.nodes if node in question.original]
    products = [node for node in given if node.operator == "*" and len(node.children) == 2]
    for n, m in (node.children for node in given if node.operator == "div"):
        for k, same in (product.children for product in products):
            if same is m and m.symbols:
                yield from question.state(axioms.whole_turns, n.term, k.term, m.term)


@rule("always")
def _shifts(question: Question) -> Iterator[Fact]:
    for low, high in permutations(question.uses(SHIFT)[:_MOST_PAIRED], 2):
        (n, k), (same, m) = low.arguments, high.arguments
        if n.eq(same) and question.kept(gap, m, k) == 1:
            yield from question.state(axioms.shift_step, n, k, m)


@rule("always")
def _binomials(question: Question) -> Iterator[Fact]:
    for high, low in permutations(question.uses(COMB)[:_MOST_PAIRED], 2):
        is_given = question.round <= 2 or high in question.original
        if is_given and question.kept(gap, high.arguments[0], low.arguments[0]) == 1:
            yield from question.state(axioms.pascal, *high.arguments)


@rule("always")
def _exponentials(question: Question) -> Iterator[Fact]:
    uses = question.uses(EXP)[:_MOST_PAIRED]
    exponents = [node.arguments[0] for node in uses]
    for x, y in combinations(exponents, 2):
        yield from question.state(axioms.exp_rises, x, y)
    for x, y in combinations_with_replacement(exponents, 2):
        for z in (z3.RealVal(0), *exponents):
            if not (z.eq(x) or z.eq(y)) and question.kept(_may_add_up, x, y, z):
                yield from question.state(axioms.exp_of_sum, x, y, z)
    for x in exponents:
        match list(polynomial(x).items()):
            case [((factor,), ratio)] if factor.applies(LN) and _height(ratio) <= 4:
                yield from question.state(axioms.exp_of_ln, x, *factor.arguments, ratio)


def _may_add_up(x: Term, y: Term, z: Term) -> bool:
    """By algebra, at least under some conditions."""
    monomials = polynomial(x + y - z)
    unconditional = Counter[tuple[Node, ...]]()
    for monomial in monomials:
        unconditional[tuple(factor for factor in monomial if factor.sort != "Bool")] += 1
    return all(count > 1 for count in unconditional.values())


def _height(ratio: Fraction) -> int:
    return max(abs(ratio.numerator), ratio.denominator)


@rule("always")
def _logarithms(question: Question) -> Iterator[Fact]:
    waiting = question.uses(LN)
    for node in waiting:
        if question.is_new("logarithm", node):
            yield from question.kept(_taken_apart, node.children[0])
            waiting += question.uses(LN)[len(waiting) :]  # Those of its factors.
    arguments = [node.children[0] for node in waiting[: 2 * _MOST_PAIRED]]
    for x, y in combinations(arguments, 2):
        if x.symbols or y.symbols:
            yield from question.state(axioms.ln_rises, x.term, y.term)


def _taken_apart(x: Node) -> list[Fact]:
    if x.applies(POWER):
        return [axioms.ln_of_power(*x.arguments)]
    if x.applies(EXP):
        return [axioms.ln_of_exp(*x.arguments)]
    if x.applies(SQRT):
        return [axioms.ln_of_root(*x.arguments)]
    if x.operator == "to_real" and x.children[0].applies(WHOLE_POWER):
        base, exponent = x.children[0].arguments
        return [axioms.ln_of_power(as_real(base), exponent)]
    (first, _), *others = factors_of(x)
    return [axioms.ln_of_product(x.term)] if others or not first.eq(x.term) else []


@rule("logarithms")
def _take_logarithms(question: Question) -> Iterator[Fact]:
    """Of both sides of each comparison in which one is a product with a power or an exponential,
    or with a factor whose logarithm is spoken of."""
    logged = {node.children[0] for node in question.uses(LN) if node in question.original}

    def is_wanted(x: Node) -> bool:
        factors = [node_of(y) for y, _ in factors_of(x)]
        return _has_a_power(x) or (len(factors) > 1 and logged.issuperset(factors))

    for node in list(question.nodes) if question.round <= 2 else ():
        if node in question.original and node.is_comparison and any(map(is_wanted, node.children)):
            for side in node.arguments:
                yield from question.state(axioms.ln_tangent, as_real(side))
    for node in question.uses(POWER):
        if _is_at_an_index(node):
            yield from question.state(axioms.ln_tangent, node.term)
    for node in question.uses(EXP):
        if node in question.original:
            yield from question.state(axioms.ln_of_exp, *node.arguments)


def _has_a_power(x: Node) -> bool:
    factors = (node_of(y.arg(0) if z3.is_to_real(y) else y) for y, _ in factors_of(x))
    return any(y.applies(function) for y in factors for function in (POWER, WHOLE_POWER, EXP))


@rule("tangents")
def _tangents(question: Question) -> Iterator[Fact]:
    """From each value in the goal to each that was known, as from a potential to the one before."""
    in_goal = set(walk([question.goal]))
    for function, axiom in ((EXP, axioms.exp_above_tangent), (LN, axioms.ln_is_concave)):
        uses = [node for node in question.uses(function) if node in question.original]
        for new, old in permutations(uses[:_MOST_PAIRED], 2):
            (x,), (y,) = new.children, old.children
            is_a_step = new in in_goal and old not in in_goal and _state_in(x) & _state_in(y)
            are_alike = x.symbols and x.symbols == y.symbols and {new, old} & in_goal
            are_of_one_term = function is LN and mentions(x.term, PLACE) and mentions(y.term, PLACE)
            if is_a_step or are_alike or are_of_one_term:
                yield from question.state(axiom, x.term, y.term)


def _state_in(node: Node) -> set[str]:
    """The loop's variables in its argument, inside sums too."""
    shapes = (bound.definition.shape for part in walk([node]) if (bound := bound_at(part)))
    names = node.symbols.union(*(shape.symbols for shape in shapes))
    return {name for name in names if name.rpartition("!")[2].isdigit()}


@rule("estimates")
def _estimates(question: Question) -> Iterator[Fact]:
    """Bounds that are not linear, which would slow the solver where they are not needed."""

    def given(function: z3.FuncDeclRef) -> list[Node]:
        uses = question.uses(function)
        return [node for node in uses if question.round <= 2 or node in question.original]

    for x, k in (node.arguments for node in given(POWER)):
        yield from question.state(axioms.bernoulli, x, k)
        if question.round == 1 or node_of(k) in question.original:
            yield from question.state(axioms.power_step, x, tidied(k - 1), k, 1)
        if z3.is_add(k) and k.num_args() == 2:
            yield from question.state(axioms.power_of_sum, x, *k.children())
    for node in given(SHIFT):
        yield from question.state(axioms.shift_divides, *node.arguments)
    for node in given(COMB):
        if node in question.original or question.round <= 2:
            for axiom in (axioms.pascal, axioms.comb_ratios, axioms.comb_bounds):
                yield from question.state(axiom, *node.arguments)
    for (x,) in (
        node.children for node in given(EXP) if question.round == 1 or _is_at_an_index(node)
    ):
        yield from question.state(axioms.second_order, x.term)
        for a, b in permutations(x.arguments) if z3.is_mul(x.term) and len(x.children) == 2 else ():
            yield from question.state(axioms.exp_is_convex, a, b)
    for (x,) in (node.children for node in given(LN) if node.children[0].symbols):
        yield from question.state(axioms.ln_is_concave, z3.RealVal(1), x.term)
        yield from question.state(axioms.ln_tangent, z3.RealVal(1))
        if x.operator in ("+", "-"):
            yield from question.state(axioms.ln_second_order, x.term)


def _is_at_an_index(node: Node) -> bool:
    return any(name.startswith(("largest!", "first!")) for name in node.symbols)
