"""Cases from quantifiers: the smallest in order, and others as Hypothesis draws them."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Any, TypeAlias

from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from halfspec.spec.quantifiers import (
    BuiltDomain,
    ChoiceDomain,
    Domain,
    Excluded,
    ListDomain,
    NumberDomain,
    Quantifiers,
    Span,
    TupleDomain,
    assume,
    domains_in,
)

Case: TypeAlias = Mapping[str, Any]
UNMET = (Excluded, UnsatisfiedAssumption)
"""What our `assume` and Hypothesis's raise."""

_SHORT, _LONG = 8, 32
_FINEST_GRID = 100


@dataclass(frozen=True)
class Reach:
    """How far a number may lie from the one of its range that is nearest to 0."""

    free: float
    bounded: float
    """For a range with two ends. If it is infinite, floats are of every size too."""


class _Source(ABC):
    """It makes the choices from which a case is built."""

    def case(self, quantifiers: Quantifiers, shared: Case) -> Case:
        case = dict(shared)
        for name, domain in quantifiers.items():
            case[name] = self.value(domain, case, name)
        return case

    def value(self, domain: Domain, earlier: Case, name: str = "") -> Any:
        match domain:
            case NumberDomain():
                return self.number(Span.of(domain.kind, domain.limits, earlier), name)
            case ChoiceDomain():
                return self.choice(domain.values)
            case TupleDomain():
                return tuple(self.value(item, earlier) for item in domain.items)
            case ListDomain():
                return domain.kind(self.items(domain.lengths(earlier), domain.item, earlier))
            case BuiltDomain():
                shared = {name: earlier[name] for name in domain.shared}
                return domain.function(**self.case(domain.quantifiers, shared))
        return self.drawn(domain.strategy)

    @abstractmethod
    def number(self, span: Span, name: str) -> Any: ...

    @abstractmethod
    def choice(self, values: Sequence[Any]) -> Any: ...

    @abstractmethod
    def items(self, lengths: Span, item: Domain, earlier: Case) -> list[Any]: ...

    def drawn(self, strategy: st.SearchStrategy[Any]) -> Any:
        raise Excluded


class _Counting(_Source):
    """It takes the options with these ranks, and the first of any further ones."""

    def __init__(self, ranks: tuple[int, ...], largest: float) -> None:
        self.ranks, self.largest = ranks, largest
        self.has_next: list[bool] = []

    def number(self, span: Span, name: str) -> Any:
        # Powers of two, so that the cache holds few lists.
        enough = 2 ** (self._rank() + 1).bit_length()
        return self.choice(_smallest_numbers(span, self.largest, enough))

    def choice(self, values: Sequence[Any]) -> Any:
        assume(values)
        rank = self._rank()
        self.has_next.append(rank + 1 < len(values))
        return values[rank]

    def items(self, lengths: Span, item: Domain, earlier: Case) -> list[Any]:
        return [self.value(item, earlier) for _ in range(self.number(lengths, ""))]

    def _rank(self) -> int:
        place = len(self.has_next)
        return self.ranks[place] if place < len(self.ranks) else 0


@lru_cache(maxsize=4096)
def _smallest_numbers(span: Span, largest: float, most: int) -> tuple[Any, ...]:
    if span.kind is int or span.width == 0:
        offsets: Iterator[Any] = islice(count(), int(min(span.width, largest, most)) + 1)
    else:
        # Every fraction, by the sum of its numerator and denominator.
        terms = ((p, total - p) for total in range(1, most + 4) for p in range(total))
        offsets = (Fraction(p, q) for p, q in terms if math.gcd(p, q) == 1 and p <= largest * q)
    signed = (sign * offset for offset in offsets for sign in ((1, -1) if offset else (1,)))
    numbers = (span.kind(span.origin + offset * span.unit) for offset in signed)
    return tuple(islice(filter(span.contains, numbers), most))


def smallest_cases(quantifiers: Quantifiers, largest: float = math.inf) -> Iterator[Case | None]:
    """Every case, by the sum of its choices' ranks. One that cannot be built gives None."""
    waiting: deque[Iterator[tuple[int, ...]]] = deque([iter([()])])
    while waiting:
        for ranks in waiting.popleft():
            source, case = _Counting(ranks, largest), None
            with suppress(*UNMET):
                case = source.case(quantifiers, {})
            waiting.append(_successors(ranks, source.has_next))
            yield case


def _successors(ranks: tuple[int, ...], has_next: list[bool]) -> Iterator[tuple[int, ...]]:
    """Only the last raised rank and those after it may rise, so no case comes twice."""
    padded = ranks + (0,) * (len(has_next) - len(ranks))
    for place in range(max(len(ranks) - 1, 0), len(has_next)):
        if has_next[place]:
            yield (*padded[:place], padded[place] + 1)


@dataclass
class _Drawing(_Source):
    draw: st.DrawFn
    reach: Reach
    longest: float
    sizes: set[Any]
    """The arguments that give lists their lengths."""

    def number(self, span: Span, name: str) -> Any:
        reach = self.reach.free if span.width == math.inf else self.reach.bounded
        if span.kind is float and self.reach.bounded == math.inf:
            ends = float(span.low), float(span.high)
            number = self.draw(st.floats(*ends, allow_infinity=False))
        else:
            step = span.unit
            if span.kind is not int:
                step /= self.draw(st.integers(1, int(min(3 * reach + 2, _FINEST_GRID))))
            least, most = span.steps(step, self.longest if name in self.sizes else reach)
            number = span.kind(span.origin + step * self.draw(st.integers(least, most)))
        assume(span.contains(number))
        return number

    def choice(self, values: Sequence[Any]) -> Any:
        return values[self.draw(st.integers(0, len(values) - 1))]

    def items(self, lengths: Span, item: Domain, earlier: Case) -> list[Any]:
        least, most = lengths.low, min(lengths.high, lengths.low + int(self.longest))
        if self.longest > _SHORT:  # Left to itself, Hypothesis rarely draws a long list.
            least = most = self.draw(st.integers(least, most))
        if least == most:
            return [self.value(item, earlier) for _ in range(least)]
        return self.draw(st.lists(_item(self, item, earlier), min_size=least, max_size=most))

    def drawn(self, strategy: st.SearchStrategy[Any]) -> Any:
        return self.draw(strategy)


@st.composite
def _item(draw: st.DrawFn, source: _Drawing, domain: Domain, earlier: Case) -> Any:
    return _Drawing(draw, source.reach, source.longest, source.sizes).value(domain, earlier)


def drawn_cases(quantifiers: Quantifiers, reach: Reach) -> st.SearchStrategy[Case | None]:
    """One that cannot be built gives None."""
    lists = [each for each in domains_in(quantifiers.values()) if isinstance(each, ListDomain)]
    is_nested = any(isinstance(inner, ListDomain) for e in lists for inner in domains_in([e.item]))
    # Long lists are slow to draw, so they go with neither large numbers nor other lists.
    longest = min(reach.free, _SHORT if is_nested or reach.free > _LONG else _LONG)
    sizes = {limit.end for each in lists for limit in each.limits if limit.relation == "≥"}

    @st.composite
    def cases(draw: st.DrawFn) -> Case | None:
        with suppress(Excluded):
            return _Drawing(draw, reach, longest, sizes).case(quantifiers, {})
        return None

    return cases()
