"""Items by their positions."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import z3

from halfspec.oracles._symbolic.items import each, first, in_turn, positions
from halfspec.oracles._symbolic.numbers import calculate, integer, whole
from halfspec.oracles._symbolic.paths import (
    abandon,
    decide,
    fail,
    fresh,
    learn,
    proves,
    refuse,
    require,
    soon_proves,
    trust,
)
from halfspec.oracles._symbolic.polynomials import tidied
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.terms import INT, Term, all_of, mentions
from halfspec.oracles._symbolic.values import (
    Items,
    Loop,
    Number,
    Shuffled,
    When,
    chosen,
    is_plain,
    substitute,
)

_MISSING = object()


def position_in(items: Items, index: Any) -> Term:
    """Where items[index] is, counted from the start."""
    position, length = whole(index), size(items)
    if is_plain(items) and not isinstance(index, Number):
        if not -len(items) <= index < len(items):
            fail("an index may be out of range")
        return z3.IntVal(index % len(items))
    if not proves(z3.And(position >= 0, position < length)):
        require(z3.And(position >= -length, position < length), "an index may be out of range")
        if not soon_proves(position >= 0, "an index's sign") and decide(position < 0):
            return tidied(position + length)
    return position


def with_item(items: Items, position: Term, item: Any) -> Items:
    """After items[position] = item."""
    if is_plain(items) and z3.is_int_value(position):
        return (*items[: position.as_long()], item, *items[position.as_long() + 1 :])
    return tabulated(size(items), lambda i: item if decide(i == position) else at(items, i))


def at(items: Items, position: Term) -> Any:
    """The item at a position that is known to be in range."""
    if is_plain(items):
        if z3.is_int_value(position) and 0 <= position.as_long() < len(items):
            return items[position.as_long()]
        return chosen([(position == i, item) for i, item in enumerate(items)])
    piece, rest = items[0], items[1:]
    if rest:
        length = size((piece,))
        simpler = _past_whole_turns(position, length)
        if not decide(position < length):
            item = at(rest, tidied(position - length))
            return substitute(item, *simpler) if simpler else item
    match piece:
        case Loop():
            width = _width(piece)
            if width is None:
                return _after_a_filter(piece, position)
            if z3.is_int_value(width) and width.as_long() == 1:
                return at(piece.body_at(position), z3.IntVal(0))
            return at(piece.body_at(position / width), position % width)
        case When():
            return at(piece.body, position) if decide(piece.condition) else abandon()
        case Shuffled():
            refuse("the position of an item that comes in an unknown order")
    return piece


def _past_whole_turns(position: Term, length: Term) -> list[tuple[Term, Term]]:
    """Z3 is slow to divide by an unknown. So each of these terms gives way to its equal."""
    if not z3.is_mul(length) or length.num_args() != 2 or z3.is_int_value(length.arg(1)):
        return []
    turns, width = length.children()
    if not proves(width > 0):
        return []
    trust("whole-turns")
    rest = position - length
    return [(rest / width, position / width - turns), (rest % width, position % width)]


def _after_a_filter(loop: Loop, position: Term) -> Any:
    """The item comes from the turn before which there are at most so many, and after which more."""
    if z3.is_int_value(position) and position.as_long() == 0:
        item = first((loop,), _MISSING)
        return abandon() if item is _MISSING else item
    turn = fresh("turn", INT)
    learn(loop.has(turn))
    offset, body = position - size((Loop(turn, loop.index, loop.body),)), loop.body_at(turn)
    learn(z3.And(offset >= 0, offset < size(body)))
    return at(body, offset)


def _width(loop: Loop) -> Term | None:
    """The number of items in each turn, unless that varies."""
    if is_plain(loop.body):
        return z3.IntVal(len(loop.body))

    def measure(turn: Loop) -> Term:
        width = size(turn.body)
        return z3.IntVal(1) if mentions(width, turn.index) and proves(width == 1) else width

    turn, outcomes = in_turn(loop, measure)
    if len(outcomes) != 1 or mentions(outcomes[0][1], turn.index):
        return None
    return outcomes[0][1]


def tabulated(length: Term, item: Callable[[Term], Any]) -> Items:
    return each(positions(length), lambda position: (item(whole(position)),))


def at_least_zero(term: Term) -> Term:
    plain = tidied(term)
    if z3.is_int_value(plain):
        return z3.IntVal(max(0, plain.as_long()))
    return plain if proves(plain >= 0) else z3.If(plain >= 0, plain, 0)


def counted(start: Any, stop: Any) -> Items:
    """range(start, stop)."""
    length = at_least_zero(whole(stop) - whole(start))
    return each(positions(length), lambda i: (calculate(operator.add, integer(whole(start)), i),))


def sliced(items: Items, start: Any, stop: Any) -> Items:
    """items[start:stop]."""
    if is_plain(items) and all(end is None or type(end) is int for end in (start, stop)):
        return items[start:stop]
    length = size(items)

    def clipped(end: Any) -> Term:
        t = whole(end)
        if proves(z3.And(t >= 0, t <= length)):
            return t
        return z3.If(t < 0, z3.If(t + length < 0, 0, t + length), z3.If(t > length, length, t))

    high = length if stop is None else clipped(stop)
    if start is None:
        return tabulated(high, lambda i: at(items, i))
    low = clipped(start)
    return tabulated(at_least_zero(high - low), lambda i: at(items, low + i))


def backwards(items: Items) -> Items:
    length = size(items)
    return (
        items[::-1] if is_plain(items) else tabulated(length, lambda i: at(items, length - 1 - i))
    )


def zipped(columns: Sequence[Items], strict: bool) -> Items:
    if not columns:
        return ()
    shortest, *others = map(size, columns)
    if all(map(is_plain, columns)) and (not strict or len(set(map(len, columns))) == 1):
        return tuple(zip(*columns, strict=False))
    if strict:
        require(all_of(shortest == other for other in others), "zip's lengths may differ")
    else:
        for other in others:
            shortest = (
                shortest if proves(shortest <= other) else z3.If(other < shortest, other, shortest)
            )
    return tabulated(shortest, lambda i: tuple(at(column, i) for column in columns))


def written_out(items: Items, count: int) -> Items:
    """The items one by one, where there must be so many."""
    if is_plain(items) and len(items) == count:
        return items
    require(size(items) == count, f"there may not be {count} values to unpack")
    return tuple(at(items, z3.IntVal(i)) for i in range(count))
