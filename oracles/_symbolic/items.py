"""Going through items, however many there are."""

from collections.abc import Callable, Sequence
from typing import Any

import z3

from halfspec.oracles._symbolic.numbers import integer
from halfspec.oracles._symbolic.paths import (
    current,
    decide,
    explore,
    fresh,
    fresh_index,
    learn,
    proves,
    proves_at,
)
from halfspec.oracles._symbolic.solver import (
    FALSE,
    TRUE,
    Term,
    all_of,
    any_of,
    mentions,
    negation,
)
from halfspec.oracles._symbolic.values import (
    Items,
    Loop,
    Shuffled,
    Unmergeable,
    When,
    merged,
)

_FEW = 4
"""A range that is certain to be this short is written out, on a path for each length."""


def positions(length: Term) -> Items:
    """0, 1, … up to the length, which must not be negative."""
    if z3.is_int_value(length):
        return tuple(range(length.as_long()))
    if proves(length <= _FEW):
        return tuple(range(next((n for n in range(_FEW) if decide(length == n)), _FEW)))
    index = fresh_index()
    return (Loop(length, index, (integer(index),)),)


def in_turn(loop: Loop, work: Callable[[Loop], Any]) -> tuple[Loop, list[tuple[Term, Any]]]:
    """Explore `work` at an arbitrary turn of the loop. It returns the loop with that index too."""
    turn = loop.renamed()
    return turn, explore(lambda: work(turn), turn.has(turn.index), turn.index)


def each(items: Items, work: Callable[[Any], Items]) -> Items:
    """All that `work` gives for each item, in order."""
    return tuple(result for piece in items for result in _each_of_piece(piece, work))


def _each_of_piece(piece: Any, work: Callable[[Any], Items]) -> Items:
    match piece:
        case Loop():
            turn, outcomes = in_turn(piece, lambda turn: each(turn.body, work))
            body = _gathered(outcomes)
            return (Loop(turn.length, turn.index, body),) if body else ()
        case When():
            return when(piece.condition, lambda: each(piece.body, work))
        case Shuffled():
            body = each(piece.body, work)
            return (Shuffled(body),) if body else ()
    return work(piece)


def when(condition: Term, produce: Callable[[], Items]) -> Items:
    if condition.eq(TRUE) or condition.eq(FALSE):
        return produce() if condition.eq(TRUE) else ()
    body = _gathered(explore(produce, condition))
    return (When(condition, body),) if body else ()


def _gathered(outcomes: Sequence[tuple[Term, Items]]) -> Items:
    try:
        return tuple(merged(outcomes)) if outcomes else ()
    except Unmergeable:
        return tuple(When(condition, items) for condition, items in outcomes if items)


def exists(items: Items, test: Callable[[Any], Term]) -> Term:
    """Whether some item passes the test."""
    return any_of([_exists_in_piece(piece, test) for piece in items])


def _exists_in_piece(piece: Any, test: Callable[[Any], Term]) -> Term:
    def unless_impossible(body: Items) -> Term:
        result = exists(body, test)
        is_settled = result.eq(TRUE) or result.eq(FALSE)
        return FALSE if not is_settled and proves(z3.Not(result)) else result

    match piece:
        case Loop():
            turn, outcomes = in_turn(piece, lambda turn: unless_impossible(turn.body))
            passes = any_of(map(all_of, outcomes))
            if not mentions(passes, turn.index):
                return all_of([turn.length > 0, passes])
            return first_position(turn, passes)[1]
        case When():
            outcomes = explore(lambda: exists(piece.body, test), piece.condition)
            return all_of([piece.condition, any_of(map(all_of, outcomes))])
        case Shuffled():
            return exists(piece.body, test)
    return test(piece)


def every(items: Items, test: Callable[[Any], Term]) -> Term:
    return negation(exists(items, lambda item: negation(test(item))))


def is_nonempty(items: Items) -> Term:
    return exists(items, lambda _: TRUE)


def first_position(loop: Loop, condition: Term) -> tuple[Term, Term]:
    """The first position where a condition on the loop's index holds, and whether one exists."""
    position = fresh("first", z3.IntSort())
    holds = z3.And(loop.has(loop.index), condition)
    is_found = z3.substitute(holds, (loop.index, position))
    learn(z3.Implies(holds, z3.And(is_found, position <= loop.index)), loop.index)
    current().positions.append(position)
    return position, is_found


def first(items: Items, missing: Any) -> Any:
    """The first item, or `missing` if there is none."""
    for piece in items:
        match piece:
            case Loop():
                turn, outcomes = in_turn(piece, lambda turn: is_nonempty(turn.body))
                position, is_found = first_position(turn, any_of(map(all_of, outcomes)))
                if not decide(is_found):
                    continue
                learn(is_found)
                item = first(turn.body_at(position), missing)
            case When():
                item = first(piece.body, missing) if decide(piece.condition) else missing
            case Shuffled():
                item = _any_one(piece.body, missing)
            case _:
                item = piece
        if item is not missing:
            return item
    return missing


def _any_one(items: Items, missing: Any) -> Any:
    """Any item may come first, so an unknown choice lets some of them through."""
    if not decide(is_nonempty(items)):
        return missing
    offered = each(items, lambda item: (When(fresh("offered", z3.BoolSort()), (item,)),))
    learn(is_nonempty(offered))
    return first(offered, missing)


def holds_throughout(loop: Loop, test: Callable[[Loop], Term]) -> bool:
    """Whether the test is proved at an arbitrary turn."""
    _, outcomes = in_turn(loop, lambda turn: proves_at(turn.index, test(turn)))
    return all(is_proved for _, is_proved in outcomes)
