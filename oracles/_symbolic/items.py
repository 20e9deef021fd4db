"""Going through items, however many there are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import z3

from halfspec.oracles._symbolic import axioms
from halfspec.oracles._symbolic.binders import Bound, bind, bound_at
from halfspec.oracles._symbolic.numbers import integer
from halfspec.oracles._symbolic.paths import (
    decide,
    explore,
    fresh,
    fresh_index,
    learn,
    learn_fact,
    note_size,
    proves,
    require,
    settles,
)
from halfspec.oracles._symbolic.terms import (
    FALSE,
    INT,
    TRUE,
    Term,
    all_of,
    any_of,
    mentions,
    negation,
    node_of,
)
from halfspec.oracles._symbolic.values import Items, Loop, Shuffled, Unmergeable, When, merged

_FEW = 4
"""A range that is certain to be this short is written out, on a path for each length."""
_MANY = 256
"""A longer range is not written out, even if its length is known."""


def positions(length: Term) -> Items:
    """0, 1, … up to the length, which must not be negative."""
    if z3.is_int_value(length) and length.as_long() <= _MANY:
        return tuple(range(length.as_long()))
    note_size(length)
    if proves(length <= _FEW):
        return tuple(range(next((n for n in range(_FEW) if decide(length == n)), _FEW)))
    index = fresh_index()
    return (Loop(length, index, (integer(index),)),)


def in_turn(loop: Loop, work: Callable[[Loop], Any]) -> tuple[Loop, list[tuple[Term, Any]]]:
    """Explore `work` at an arbitrary turn of the loop. It returns the loop with that index too."""
    turn = loop.renamed()
    return turn, explore(lambda: work(turn), turn.has(turn.index), (turn.index, turn.length))


def each(items: Items, work: Callable[[Any], Items]) -> Items:
    """All that `work` gives for each item, in order."""
    return tuple(result for piece in items for result in _each_of_piece(piece, work))


def _each_of_piece(piece: Any, work: Callable[[Any], Items]) -> Items:
    match piece:
        case Loop():
            turn, outcomes = in_turn(piece, lambda turn: each(turn.body, work))
            body = gathered(outcomes)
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
    body = gathered(explore(produce, condition))
    return (When(condition, body),) if body else ()


def gathered(outcomes: Sequence[tuple[Term, Items]]) -> Items:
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
        return FALSE if not is_settled and settles(z3.Not(result)) else result

    match piece:
        case Loop():
            turn, outcomes = in_turn(piece, lambda turn: unless_impossible(turn.body))
            passes = any_of(map(all_of, outcomes))
            if not mentions(passes, turn.index):
                return all_of([turn.length > 0, passes])
            return search(turn, passes).term
        case When():
            outcomes = explore(lambda: exists(piece.body, test), piece.condition)
            return all_of([piece.condition, any_of(map(all_of, outcomes))])
        case Shuffled():
            return exists(piece.body, test)
    return test(piece)


def every(items: Items, test: Callable[[Any], Term]) -> Term:
    return negation(exists(items, lambda item: negation(test(item))))


def require_throughout(goal: Term, otherwise: str) -> None:
    """If it compares sums at every index, at any one. Rules see no sum that is inside a search."""
    denied = bound_at(node_of(negation(goal)))
    if not denied or not any(name.startswith("sum!") for name in denied.definition.shape.symbols):
        require(goal, otherwise)
        return
    index = fresh("first", INT)  # By that name, the facts about every index are stated at it.
    explore(lambda: require_throughout(negation(denied.at(index)), otherwise), denied.has(index))
    learn(goal)


def is_nonempty(items: Items) -> Term:
    return exists(items, lambda _: TRUE)


def search(loop: Loop, condition: Term) -> Bound:
    """Whether a condition on the loop's index holds anywhere."""
    found = bind("found", condition, loop.index, loop.length)
    learn_fact(axioms.search_succeeds(found))
    learn_fact(replace(axioms.search_is_thorough(found, loop.index), indices=(loop.index,)))
    return found


def first(items: Items, missing: Any) -> Any:
    """The first item, or `missing` if there is none."""
    for piece in items:
        match piece:
            case Loop():
                turn, outcomes = in_turn(piece, lambda turn: is_nonempty(turn.body))
                found = search(turn, any_of(map(all_of, outcomes)))
                if not decide(found.term):
                    continue
                item = first(turn.body_at(found.sibling("first")), missing)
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
