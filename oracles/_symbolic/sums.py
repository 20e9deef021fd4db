"""Sums and products of any number of terms. `sum_rules` has what follows about them."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import z3

from halfspec.oracles._symbolic.binders import bind
from halfspec.oracles._symbolic.items import each, in_turn, is_nonempty
from halfspec.oracles._symbolic.numbers import calculate
from halfspec.oracles._symbolic.paths import (
    current,
    explore,
    learn_fact,
    proves,
    refuse,
    soon_proves,
    trust,
)
from halfspec.oracles._symbolic.sum_rules import plain_facts
from halfspec.oracles._symbolic.terms import FALSE, TRUE, Term, all_of, mentions
from halfspec.oracles._symbolic.values import (
    Items,
    Kind,
    Loop,
    Number,
    Shuffled,
    When,
    is_no_int,
    is_plain,
    kind_of,
    leaves,
    rebuilt,
    term_of,
)

_UNORDERED = "a sum or count whose items come from a set, or in an unknown order"


@dataclass(frozen=True, eq=False)
class Tally:
    """A dict that adds up the amounts of some (key, amount) pairs, key by key."""

    count: Term
    key: tuple[Any, ...]
    """A function of the position in the dict, for each number in a key."""
    amount: Any
    entries: Items
    """The pairs, with each key as a flat tuple of its numbers."""


def total(items: Items, start: Any = 0) -> Any:
    _check_start(items, start)
    if is_plain(items):
        return reduce(lambda a, b: calculate(operator.add, a, b), items, start)
    kind = _kind_of_result(items)
    return calculate(operator.add, start, _typed(_sum(items, kind), kind, items, 0))


def product(items: Items, start: Any = 1) -> Any:
    _check_start(items, start)
    if is_plain(items):
        return reduce(lambda a, b: calculate(operator.mul, a, b), items, start)
    kind = _kind_of_result(items)
    return calculate(operator.mul, start, _typed(_product(items, kind), kind, items, 1))


def _check_start(items: Items, start: Any) -> None:
    """With no items the result would stay a bool."""
    if kind_of(start) == Kind.BOOL and not is_plain(items):
        refuse("a sum or a product that starts from True or False", "Start from an int.")


def _kind_of_result(items: Items) -> Kind:
    kind = max(map(kind_of, leaves(items)))
    return Kind.INT if kind <= Kind.INT else Kind.REAL if kind == Kind.REAL else Kind.RATIONAL


def _typed(term: Term, kind: Kind, items: Items, if_empty: int) -> Number:
    """A sum of Fractions is one too, unless there are none."""
    if not all(is_no_int(item).eq(TRUE) for item in leaves(items)):
        return Number(term, kind, FALSE)
    if all(isinstance(piece, Loop) and is_plain(piece.body) for piece in items):
        if proves(has_items := is_nonempty(items)):
            return Number(term, max(kind, Kind.FRACTION), TRUE)
        return Number(term, kind, z3.Or(has_items, term != if_empty))
    return Number(term, kind, term != if_empty)


def _product(items: Items, kind: Kind) -> Term:
    factors = []
    for piece in items:
        match piece:
            case Loop(length, index, body):
                factors.append(bind("product", _product(body, kind), index, length).term)
            case When(condition, body):
                factors.append(z3.If(condition, _product(body, kind), 1))
            case Shuffled():
                refuse(_UNORDERED)
            case _:
                factors.append(term_of(piece, kind))
    return reduce(operator.mul, factors)


def size(items: Items) -> Term:
    if is_plain(items):
        return z3.IntVal(len(items))
    return _sum(rebuilt(items, lambda _: (1,)), Kind.INT)


def _sum(items: Items, kind: Kind) -> Term:
    terms = [_guarded(guard, term) for guard, term in _summands(items, kind)]
    return reduce(operator.add, terms) if terms else term_of(0, kind)


def _guarded(guard: Term, term: Term) -> Term:
    return term if guard.eq(TRUE) else z3.If(guard, term, 0)


def _summands(items: Items, kind: Kind) -> list[tuple[Term, Term]]:
    """Terms, each with the condition under which it counts. Nothing here branches."""
    summands = []
    for piece in items:
        match piece:
            case Loop():
                turn, outcomes = in_turn(piece, lambda turn: _summands(turn.body, kind))
                inner = [summand for _, found in outcomes for summand in found]
                if kind == Kind.INT and _add_up_to_one(turn, inner):
                    inner = [(TRUE, z3.IntVal(1))]
                summands += [(TRUE, _over(turn, guard, term)) for guard, term in inner]
            case When(condition, body):
                for _, found in explore(lambda: _summands(body, kind), condition):
                    summands += [(all_of([condition, guard]), term) for guard, term in found]
            case Shuffled():
                refuse(_UNORDERED)
            case _:
                summands.append((TRUE, term_of(piece, kind)))
    return summands


def _add_up_to_one(loop: Loop, summands: list[tuple[Term, Term]]) -> bool:
    if all(guard.eq(TRUE) for guard, _ in summands) or len(summands) == 1:
        return False
    is_one = z3.Sum([_guarded(guard, term) for guard, term in summands]) == 1
    return _is_always(loop, is_one)


def _is_always(loop: Loop, condition: Term) -> bool:
    def holds(turn: Loop) -> bool:
        return soon_proves(
            z3.substitute(condition, (loop.index, turn.index)), "it is so throughout"
        )

    _, outcomes = in_turn(Loop(loop.length, loop.index, ()), holds)
    return all(is_proved for _, is_proved in outcomes)


def _over(loop: Loop, guard: Term, term: Term) -> Term:
    """The sum of the term over the turns at which the guard holds."""
    if not mentions(guard, loop.index) and not mentions(term, loop.index):
        is_one = z3.is_int_value(term) and term.as_long() == 1
        return _guarded(guard, loop.length if is_one else loop.length * term)
    tallies = [note for note in current().notes if isinstance(note, Tally)]
    if any(loop.length.eq(tally.count) for tally in tallies):
        if z3.is_to_real(term):
            return z3.ToReal(_over(loop, guard, term.arg(0)))
        if (z3.is_mul(term) or z3.is_div(term)) and term.num_args() == 2:
            left, right = term.children()
            if not mentions(right, loop.index):
                return term.decl()(_over(loop, guard, left), right)
            if z3.is_mul(term) and not mentions(left, loop.index):
                return left * _over(loop, guard, right)
    for tally in tallies:
        if regrouped := _regrouped(tally, loop, guard, term):
            trust("tally")
            return _sum(regrouped, Kind.INT if z3.is_int(term) else Kind.RATIONAL)
    bound = bind("sum", _guarded(guard, term), loop.index, loop.length)
    for fact in plain_facts(bound):
        learn_fact(fact)
    return bound.term


def _regrouped(tally: Tally, loop: Loop, guard: Term, term: Term) -> Items | None:
    """A tally's totals, over the keys of some kind, add up to its entries of that kind."""
    if not (loop.length.eq(tally.count) and term.eq(tally.amount(loop.index))):
        return None
    key = [number(loop.index) for number in tally.key]
    by_key = z3.substitute(guard, (term, term.sort().cast(1)))
    without_key = z3.substitute(by_key, *((number, z3.IntVal(0)) for number in key))
    if mentions(without_key, loop.index):
        return None
    if not _is_always(loop, z3.Or(term == 0, by_key == guard)):
        return None

    def kept(entry: Any) -> Items:
        pairs = zip(key, map(term_of, entry[0]), strict=True)
        return (When(z3.substitute(by_key, *pairs), (entry[1],)),)

    return each(tally.entries, kept)
