"""Values that meet some facts, as the solver suggests them. Nothing here counts towards a proof."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from operator import add, mul
from typing import Any

import z3

from halfspec.oracles._symbolic import axioms
from halfspec.oracles._symbolic.binders import Bound, bound_at
from halfspec.oracles._symbolic.evaluation import Evaluator, Undefined
from halfspec.oracles._symbolic.function_rules import basic_facts
from halfspec.oracles._symbolic.paths import Proof, current
from halfspec.oracles._symbolic.terms import Fact, Node, Term, node_of, walk

_SMALL = (1, 2, 3, 5)
_MOST_FACTS = 1500
_HIGHEST_POWER = 8


def size_symbols(proof: Proof) -> set[str]:
    """Those on which the cost of a real run depends."""
    return {symbol for size in proof.sizes.values() for symbol in node_of(size).symbols}


def value_in(model: z3.ModelRef, term: Term) -> Any:
    return plain_value(model.eval(term, model_completion=True))


def plain_value(value: Term) -> Any:
    if z3.is_bool(value):
        return z3.is_true(value)
    if z3.is_int_value(value):
        return value.as_long()
    if z3.is_algebraic_value(value):
        value = value.approx(9)
    if not z3.is_rational_value(value):
        raise Undefined
    return Fraction(value.as_string())


def small_models(
    proof: Proof, facts: Sequence[Fact], is_full: bool = False, seed: int = 0
) -> Iterator[z3.ModelRef]:
    """Models in which every list is short, so that sums and quantifiers can be written out.

    `is_full` asks that the lists be no shorter than they may be.
    """
    sizes = size_symbols(proof)
    for most in _SMALL:
        ground = _written_out(facts, most)
        nodes = walk(node_of(fact.body) for fact in ground)
        counts = [n.term for n in nodes if n.value in sizes and _is_a_count(n, proof)]
        limits = [Fact(n == most if is_full else z3.And(n >= -most, n <= most)) for n in counts]
        if (model := proof.notebook.solver.candidate([*ground, *limits], seed)) is not None:
            yield model


def _is_a_count(node: Node, proof: Proof) -> bool:
    is_unknown = node.operator == "apply" and node.sort == "Int"
    return is_unknown and (node.value in proof.unknowns or node.value.startswith("len("))


def large_models(proof: Proof, ground: Sequence[Fact]) -> Iterator[z3.ModelRef]:
    """Models of any size, the shorter first. They may break the facts about every index."""
    sizes = size_symbols(proof)
    nodes = walk(node_of(fact.body) for fact in ground)
    counts = [node.term for node in nodes if node.value in sizes and _is_a_count(node, proof)]
    for most in (12, 300, 30_000, 2_000_000) if counts else ():
        limits = [Fact(z3.And(count >= -most, count <= most)) for count in counts]
        if (model := proof.notebook.solver.candidate([*ground, *limits])) is not None:
            yield model
    if (model := proof.notebook.solver.candidate(ground)) is not None:
        yield model


def _written_out(facts: Sequence[Fact], most: int) -> list[Fact]:
    ground = []
    for fact in (fact for fact in facts if not fact.is_routine):
        for values in islice(product(map(z3.IntVal, range(most)), repeat=len(fact.indices)), 130):
            pairs = list(zip(fact.indices, values, strict=True))
            ground.append(Fact(z3.substitute(fact.body, *pairs) if pairs else fact.body))
    seen: set[Node] = set()
    for fact in ground:
        for node in walk([node_of(fact.body)], seen) if len(ground) < _MOST_FACTS else ():
            if bound := bound_at(node):
                ground.append(Fact(z3.And(bound.length <= most, node.term == _listed(bound, most))))
            elif node.applies(axioms.POWER):
                (x, k), orders = node.arguments, range(_HIGHEST_POWER + 1)
                ground += [axioms.power_value(x, k, order) for order in orders]
                ground.append(Fact(k <= _HIGHEST_POWER))
            elif node.operator == "apply":
                ground += basic_facts(node)
    return ground


def _listed(bound: Bound, most: int) -> Term:
    turns = [(bound.length > i, bound.at(z3.IntVal(i))) for i in range(most)]
    match bound.definition.binder:
        case "sum":
            return reduce(add, [z3.If(is_there, term, 0) for is_there, term in turns])
        case "product":
            return reduce(mul, [z3.If(is_there, term, 1) for is_there, term in turns])
        case "found":
            return z3.Or([z3.And(turn) for turn in turns])
    position = z3.IntVal(0)
    for i in reversed(range(most)):
        position = z3.If(z3.And(turns[i]), i, position)
    return position


def _about_values(facts: Sequence[Fact]) -> list[Fact]:
    """The goal's denial, and the other facts in which the solver may have guessed a function."""
    guessed = {function.name() for function in (axioms.LN, axioms.EXP, axioms.SQRT)}
    plain = [fact for fact in facts[:-1] if not fact.indices and not fact.is_routine]
    return [facts[-1], *(fact for fact in plain if node_of(fact.body).symbols & guessed)]


def illustration(facts: Sequence[Fact], shown: Mapping[str, Any]) -> str:
    """These variables' values, in a small state that meets the facts."""
    for model in small_models(current().proof, facts):

        def look_up(node: Node, arguments: tuple[Any, ...], model: Any = model) -> Any:
            return value_in(model, node.term.decl()(*arguments))

        evaluator = Evaluator(look_up)
        with suppress(Undefined):
            # The solver only approximates logarithms, so its state may not be a true one.
            if all(evaluator(fact.body) for fact in _about_values(facts)):
                values = [f"{name} = {evaluator.written(v, {})}" for name, v in shown.items()]
                return f", such as from {', '.join(values)}"
    return ", though no small state was found that breaks it"
