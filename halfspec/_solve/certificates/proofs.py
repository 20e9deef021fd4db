"""The proofs that every witness fails items of at least some weight. Only integers are used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product, zip_longest
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct

from halfspec._core.stored import Whole, from_json
from halfspec._solve.certificates import Item, Statement, require

T = TypeVar("T")
Watcher: TypeAlias = Callable[[float], None]
"""It gets the share of a proof that has been verified."""

MOST_ENUMERATION = 2**40
_BLOCK_VARIABLES = 14


class StoredWitness(Struct):
    """It has the fields for its problem."""

    assignment: tuple[Whole, ...] = ()
    weights: tuple[Whole, ...] = ()
    bias: Whole = 0
    ranking: tuple[int | str, ...] = ()


class Proof(Struct, tag_field="method"):
    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        """Raise `Rejected` unless this shows that the failed items weigh at least `bound`."""
        raise NotImplementedError


def watched(steps: Iterable[T], watcher: Watcher, done: int, total: int) -> Iterator[T]:
    for count, step in enumerate(steps, done):
        if count % 64 == 0:
            watcher(count / total)
        yield step


class PaidCore(Struct, array_like=True):
    """Some items, of which one must fail. Each pays the amount out of its weight."""

    amount: Whole
    members: list[int]
    reason: list[Any] | None = None
    """For demands, any clauses that were learnt. For examples, multipliers that cancel them."""


class CaseTree(Proof, tag="tree"):
    scale: Whole
    nodes: list[int | str | list[PaidCore]]
    """In preorder. A number i splits on a fact: first i holds, and then −i.

    With demands, i says that variable i is true. With examples, it says that item i is right.
    """

    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        require(self.scale > 0, "the scale must be positive")
        assumed: set[int] = set()
        path: list[int] = []
        for position, node in enumerate(watched(self.nodes, watcher, 0, len(self.nodes))):
            require(position == 0 or bool(path), "the tree goes on past its end")
            if not isinstance(node, list):
                fact = int(node)
                require(fact > 0 and not {fact, -fact} & assumed, "the tree has a bad split")
            else:
                is_enough = self._packed_weight(statement, node, assumed) > (bound - 1) * self.scale
                require(is_enough, "a leaf's cores fall short of the lower bound")
                while path and path[-1] < 0:
                    assumed.remove(path.pop())
                if not path:
                    continue
                fact = -path.pop()
                assumed.remove(-fact)
            path.append(fact)
            assumed.add(fact)
        require(bool(self.nodes) and not path, "the tree leaves a case open")

    def _packed_weight(self, statement: Statement, leaf: list[PaidCore], assumed: set[int]) -> int:
        """Each core has an item that fails, and no item that can fail pays more than its weight."""
        paid: Counter[int] = Counter()
        for core in leaf:
            require(core.amount >= 0, "a core has a negative amount")
            is_known = all(1 <= j <= len(statement.items) for j in core.members)
            require(is_known, "a core names no such item")
            require(_is_contradictory(statement, core, assumed), "a core is not contradictory")
            for j in core.members:
                paid[j] += core.amount
        for j, amount in paid.items():
            is_right = not statement.has_demands and j in assumed
            is_covered = amount <= statement.weights[j - 1] * self.scale
            require(is_right or is_covered, "an item pays too much")
        return sum(core.amount for core in leaf)


def _is_contradictory(statement: Statement, core: PaidCore, assumed: set[int]) -> bool:
    items = [statement.items[j - 1] for j in core.members]
    if not statement.has_demands:
        is_given_up = any(-j in assumed for j in core.members)
        return is_given_up or _cancels(statement, items, from_json(core.reason, list[Whole]))
    if core.reason is None:
        return _propagates_to_conflict(items, assumed)
    return is_refutation(items, from_json(core.reason, list[tuple[Whole, ...]]))


def _cancels(statement: Statement, examples: list[Item], times: list[int]) -> bool:
    """Whether Σ t·y·(x, 1) = 0 with each t > 0, or Σ t·y·x = 0 for games.

    A hypothesis that got them all right would make each term's product with it at least 0, and
    some positive: that of a label −1, which the bias shows there to be, or that of any game.
    """
    sums: Counter[int] = Counter()
    for (x, y), t in zip(examples, times, strict=True):
        if statement.has_rows:
            sums.update({i: t * entry for i, entry in enumerate(x)})
            continue
        if statement.item_kind == "points":
            sums[0] += t * y
        for i in x:
            sums[abs(i)] += t * y if i > 0 else -t * y
    return min(times, default=0) > 0 and not any(sums.values())


def _propagates_to_conflict(demands: Iterable[Item], assumed: set[int]) -> bool:
    """In order, each demand that has no literal to spare makes its literals true."""
    implied: set[int] = set()
    for literals, needed in demands:
        possible = [i for i in literals if -i not in assumed and -i not in implied]
        if len(possible) < needed:
            return True
        if len(possible) == needed:
            implied.update(possible)
    return False


def is_refutation(demands: Sequence[Item], clauses: Iterable[tuple[int, ...]]) -> bool:
    """Whether each clause follows from the demands and the earlier clauses, and so does a conflict.

    A clause follows if making its literals false propagates to a conflict.
    """
    known = _Known()
    for demand in demands:
        known.add(demand)
    for clause in clauses:
        if not known.implies(clause):
            return False
        known.add((tuple(dict.fromkeys(clause)), 1))
    return known.implies(())


class _Known:
    """Each demand watches its first literals, one more than it needs, and sleeps while they last.

    The watches only say when to look. Every conclusion comes from `_conflicts`, on a whole demand.
    """

    def __init__(self) -> None:
        self._tight: list[tuple[list[int], int]] = []
        self._watching: dict[int, list[tuple[list[int], int]]] = defaultdict(list)

    def add(self, demand: Item) -> None:
        literals, needed = entry = list(demand[0]), demand[1]
        if len(literals) <= needed:
            self._tight.append(entry)
        else:
            for literal in literals[: needed + 1]:
                self._watching[literal].append(entry)

    def implies(self, clause: tuple[int, ...]) -> bool:
        false, queue = set(clause), list(set(clause))
        if any(_conflicts(*entry, false, queue) for entry in self._tight):
            return True
        for literal in queue:
            staying = [e for e in self._watching[literal] if not self._moves(e, literal, false)]
            self._watching[literal] = staying
            if any(_conflicts(*entry, false, queue) for entry in staying):
                return True
        return False

    def _moves(self, entry: tuple[list[int], int], literal: int, false: set[int]) -> bool:
        """Whether the demand found another literal to watch in place of this false one."""
        literals, needed = entry
        for place in range(needed + 1, len(literals)):
            if (other := literals[place]) not in false:
                literals[literals.index(literal)], literals[place] = other, literal
                self._watching[other].append(entry)
                return True
        return False


def _conflicts(literals: list[int], needed: int, false: set[int], queue: list[int]) -> bool:
    """Whether too few literals are left. If just enough are, their negations become false."""
    possible = [i for i in literals if i not in false]
    if len(possible) == needed:
        forced = [-i for i in possible if -i not in false]
        false.update(forced)
        queue += forced
    return len(possible) < needed


class Enumeration(Proof, tag="enumeration"):
    """Try every assignment. A long integer holds one bit for each assignment of a block."""

    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        require(statement.has_demands, "the method of proof is unknown")
        require(enumeration_work(statement) <= MOST_ENUMERATION, "it is too large to enumerate")
        variables = _variables(statement)
        inner, outer = variables[:_BLOCK_VARIABLES], variables[_BLOCK_VARIABLES:]
        everywhere = (1 << 2 ** len(inner)) - 1
        true = {v: everywhere // (2**2**place + 1) for place, v in enumerate(inner)}
        settings = product((0, everywhere), repeat=len(outer))
        for setting in watched(settings, watcher, 0, 2 ** len(outer)):
            true.update(zip(outer, setting, strict=True))
            true.update({-v: everywhere ^ true[v] for v in variables})
            failing = []
            for literals, needed in statement.items:
                at_least = [everywhere] + [0] * needed
                for i in literals:
                    for count in range(needed, 0, -1):
                        at_least[count] |= at_least[count - 1] & true[i]
                failing.append(everywhere ^ at_least[needed])
            # With 2^top − bound added, the sum's bit `top` says that the rest reaches the bound.
            top = (sum(statement.weights) + bound).bit_length()
            addends = [*zip(failing, statement.weights, strict=True), (everywhere, 2**top - bound)]
            require(_bit_of_sum(addends, top) == everywhere, "a witness beats the lower bound")


def _variables(statement: Statement) -> list[int]:
    return sorted({abs(i) for literals, _ in statement.items for i in literals})


def enumeration_work(statement: Statement) -> int:
    """About how many operations on single bits the enumeration takes."""
    steps = sum(len(literals) * needed for literals, needed in statement.items)
    steps += 2 * sum(weight.bit_count() for weight in statement.weights)
    return steps << min(max(len(_variables(statement)), _BLOCK_VARIABLES), 64)


def _bit_of_sum(addends: list[tuple[int, int]], top: int) -> int:
    """Column addition in binary, of each weight at the places where its mask is set."""
    carries: list[int] = []
    for place in range(top + 1):
        column = carries + [mask for mask, weight in addends if weight >> place & 1]
        digit, carries = 0, []
        for a, b in zip_longest(column[::2], column[1::2], fillvalue=0):
            either = a ^ b
            carries.append(a & b | digit & either)
            digit ^= either
    return digit
