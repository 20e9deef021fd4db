"""Sums of any number of terms.

A symbol stands for the partial sums of each term. Z3 is told what follows about them by induction
on the number of terms, once it has proved the step: that two terms are equal, for example.
"""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import z3

from halfspec.oracles._symbolic.items import each, holds_throughout, in_turn
from halfspec.oracles._symbolic.numbers import Kind, Number, calculate, kind_of, term_of
from halfspec.oracles._symbolic.paths import current, explore, fresh, fresh_index, learn, refuse
from halfspec.oracles._symbolic.solver import TRUE, Term, all_of, mentions
from halfspec.oracles._symbolic.values import (
    Items,
    Loop,
    Shuffled,
    When,
    is_plain,
    leaves,
    rebuilt,
)

_INDEX = z3.Int("index!")


@dataclass(frozen=True, eq=False)
class _Series:
    """symbol(parameters, length) is the sum of the term over the indices below the length."""

    symbol: Any
    parameters: tuple[Term, ...]
    term: Term

    def term_at(self, arguments: list[Term], index: Term) -> Term:
        return z3.substitute(
            self.term, (_INDEX, index), *zip(self.parameters, arguments, strict=True)
        )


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
    if is_plain(items):
        return reduce(lambda a, b: calculate(operator.add, a, b), items, start)
    kinds = set(map(kind_of, leaves(items)))
    if Kind.REAL in kinds:
        refuse("a sum of any number of intervals")
    kind = Kind.INT if max(kinds) <= Kind.INT else Kind.RATIONAL
    return calculate(operator.add, start, Number(_sum(items, kind), kind))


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
                refuse("a sum or count whose items come from a set, or in an unknown order")
            case _:
                summands.append((TRUE, term_of(piece, kind)))
    return summands


def _add_up_to_one(loop: Loop, summands: list[tuple[Term, Term]]) -> bool:
    if all(guard.eq(TRUE) for guard, _ in summands):
        return False
    is_one = z3.Sum([_guarded(guard, term) for guard, term in summands]) == 1
    return _is_always(loop, is_one)


def _is_always(loop: Loop, condition: Term) -> bool:
    bare = Loop(loop.length, loop.index, ())
    return holds_throughout(bare, lambda turn: z3.substitute(condition, (loop.index, turn.index)))


def _over(loop: Loop, guard: Term, term: Term) -> Term:
    """The sum of the term over the turns at which the guard holds."""
    if not mentions(guard, loop.index) and not mentions(term, loop.index):
        is_one = z3.is_int_value(term) and term.as_long() == 1
        return _guarded(guard, loop.length if is_one else loop.length * term)
    if z3.is_to_real(term):
        return z3.ToReal(_over(loop, guard, term.arg(0)))
    if (z3.is_mul(term) or z3.is_div(term)) and term.num_args() == 2:
        left, right = term.children()
        if not mentions(right, loop.index):
            return term.decl()(_over(loop, guard, left), right)
        if z3.is_mul(term) and not mentions(left, loop.index):
            return left * _over(loop, guard, right)
    for note in current().notes:
        if isinstance(note, Tally) and (regrouped := _regrouped(note, loop, guard, term)):
            return _sum(regrouped, Kind.INT if z3.is_int(term) else Kind.RATIONAL)
    return _series(loop, _guarded(guard, term))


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


def _series(loop: Loop, term: Term) -> Term:
    path = current()
    arguments = [index for index in path.indices if mentions(term, index)]
    parameters = tuple(z3.Int(f"parameter!{i}") for i in range(len(arguments)))
    general = z3.substitute(term, (loop.index, _INDEX), *zip(arguments, parameters, strict=True))
    symbol = z3.Function(
        f"sum!{len(path.proof.series)}", *[z3.IntSort()] * (len(arguments) + 1), term.sort()
    )
    series = path.proof.series.setdefault(general.get_id(), _Series(symbol, parameters, general))
    result = series.symbol(*arguments, loop.length)

    nonzero = fresh("nonzero", z3.IntSort())
    learn(
        z3.Implies(result != 0, z3.And(loop.has(nonzero), series.term_at(arguments, nonzero) != 0))
    )
    if _is_always(loop, term >= 0):
        index = fresh_index()
        learn(result >= 0)
        learn(z3.Implies(loop.has(index), series.term_at(arguments, index) <= result), index)
    earlier = [note for note in path.notes if isinstance(note, _Series)]
    if series in earlier:
        last = loop.length - 1
        before = series.symbol(*arguments, last)
        learn(z3.Implies(last >= 0, result == before + series.term_at(arguments, last)))
        learn(series.symbol(*arguments, 0) == 0)
    else:
        path.notes.append(series)
    for other in dict.fromkeys(earlier):
        is_alike = len(other.parameters) == len(arguments) and other.term.sort() == term.sort()
        if other is series or not is_alike:
            continue
        if _is_always(loop, term == other.term_at(arguments, loop.index)):
            learn(result == other.symbol(*arguments, loop.length))
            break
    return result
