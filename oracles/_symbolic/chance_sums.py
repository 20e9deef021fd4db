"""A weighted sum over a law, grouped by the tests that its terms make of an outcome.

A potential looks at a draw through a test or two, such as whether a hypothesis errs on it. So its
mean is a short sum of values times weights, on which the solver does well.
"""

import operator
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from halfspec.oracles._symbolic.numbers import calculate, compare
from halfspec.oracles._symbolic.paths import learn, trust
from halfspec.oracles._symbolic.sums import total
from halfspec.oracles._symbolic.terms import (
    COMPARISONS,
    FALSE,
    TRUE,
    Node,
    Term,
    all_of,
    any_of,
    choice,
    mentions,
    negation,
    node_of,
)
from halfspec.oracles._symbolic.values import (
    Items,
    Kind,
    Loop,
    Number,
    When,
    is_plain,
    kind_of,
    rebuilt,
    term_of,
)

_MOST_TESTS = 3


def weighted_sum(pairs: Items) -> Any:
    """Of each weight, which is not negative, times its value."""
    match pairs:
        case [Loop(body=body) as loop] if is_plain(body):
            if (grouped := _grouped(loop)) is not None:
                return grouped
    return total(rebuilt(pairs, lambda pair: (calculate(operator.mul, *pair),)))


def _grouped(loop: Loop) -> Any:
    """A case gives an answer to each test. All the terms must have one value in each case."""
    kind = max(Kind.INT, *(kind_of(value) for _, value in loop.body))
    terms = [node_of(term_of(value, kind)) for _, value in loop.body]
    tests = [list(dict.fromkeys(_tests_in(term, loop.index))) for term in terms]
    count = len(tests[0])
    if count > _MOST_TESTS or any(len(own) != count for own in tests):
        return None
    values = {}
    for case in product((True, False), repeat=count):
        first, *others = (
            _in_case(term, dict(zip(own, case, strict=True)), loop.index)
            for term, own in zip(terms, tests, strict=True)
        )
        if mentions(first, loop.index) or not all(map(first.eq, others)):
            return None
        values[case] = Number(first, kind)

    def weight_of(answers: Mapping[int, bool]) -> Any:
        def holds(own: list[Node]) -> Term:
            return all_of(
                own[i].term if yes else negation(own[i].term) for i, yes in answers.items()
            )

        kept = (When(holds(own), pair[:1]) for own, pair in zip(tests, loop.body, strict=True))
        return total((Loop(loop.length, loop.index, tuple(kept)),))

    trust("linearity")
    weights = {case: weight_of(dict(enumerate(case))) for case in values}
    learn(all_of(compare(operator.ge, weight, 0) for weight in weights.values()))
    for answers in ({}, *({i: yes} for i in range(count) for yes in (True, False))):
        inside = (w for case, w in weights.items() if all(case[i] == answers[i] for i in answers))
        learn(compare(operator.eq, weight_of(answers), total(tuple(inside))))
    return total(tuple(calculate(operator.mul, weights[case], values[case]) for case in values))


def _tests_in(node: Node, index: Term) -> Iterator[Node]:
    if not mentions(node.term, index):
        return
    if node.sort == "Bool" and node.operator in ("apply", *COMPARISONS):
        yield node
    else:
        for child in node.children:
            yield from _tests_in(child, index)


def _in_case(node: Node, case: Mapping[Node, bool], index: Term) -> Term:
    if node in case:
        return TRUE if case[node] else FALSE
    if not node.children or not mentions(node.term, index):
        return node.term
    parts = [_in_case(child, case, index) for child in node.children]
    match node.operator:
        case "ite":
            return choice(*parts)
        case "and":
            return all_of(parts)
        case "or":
            return any_of(parts)
        case "not":
            return negation(*parts)
    return node.term.decl()(*parts)
