"""The proofs that every witness fails items of at least some weight. Only integers are used."""

from collections import Counter
from collections.abc import Sequence
from itertools import product, zip_longest
from typing import Any

from halfspec._solve.certificates.boxes import verify_boxes
from halfspec._solve.certificates.propagation import is_refutation, propagates_to_conflict
from halfspec._solve.certificates.statement import Statement, require, whole

MOST_ENUMERATION = 2**40
_BLOCK_VARIABLES = 14


def verify(statement: Statement, proof: Any, bound: int) -> None:
    """Raise `Rejected` unless the proof shows that the failed items weigh at least `bound`."""
    if bound <= 0:
        return
    require(proof is not None, "the lower bound has no proof")
    if proof["method"] == "enumeration" and statement.has_demands:
        require(enumeration_work(statement) <= MOST_ENUMERATION, "it is too large to enumerate")
        _verify_by_enumeration(statement, bound)
    elif proof["method"] == "boxes" and statement.problem == "linear":
        verify_boxes(statement, proof["lemmas"], bound)
    else:
        require(proof["method"] == "tree", "the method of proof is unknown")
        _verify_tree(statement, proof["nodes"], whole(proof["scale"]), bound)


def _verify_tree(statement: Statement, nodes: Sequence[Any], scale: int, bound: int) -> None:
    """The nodes are in preorder. A number i splits on a fact: first i holds, and then −i.

    With demands, i says that variable i is true. With examples, it says that item i is right.
    """
    require(scale > 0, "the scale must be positive")
    assumed: set[int] = set()
    path: list[int] = []
    for position, node in enumerate(nodes):
        require(position == 0 or bool(path), "the tree goes on past its end")
        if not isinstance(node, list):
            fact = whole(node)
            require(fact > 0 and not {fact, -fact} & assumed, "the tree has a bad split")
        else:
            packed = _packed_weight(statement, node, assumed, scale)
            require(packed > (bound - 1) * scale, "a leaf's cores fall short of the lower bound")
            while path and path[-1] < 0:
                assumed.remove(path.pop())
            if not path:
                continue
            fact = -path.pop()
            assumed.remove(-fact)
        path.append(fact)
        assumed.add(fact)
    require(bool(nodes) and not path, "the tree leaves a case open")


def _packed_weight(statement: Statement, leaf: list[Any], assumed: set[int], scale: int) -> int:
    """Each core has an item that fails, and no item that can fail pays more than its weight."""
    paid: Counter[int] = Counter()
    total = 0
    for amount, members, *reason in leaf:
        amount, members = whole(amount), list(map(whole, members))
        require(amount >= 0, "a core has a negative amount")
        require(all(1 <= j <= len(statement.items) for j in members), "a core names no such item")
        core = [statement.items[j - 1] for j in members]
        if not statement.has_demands:
            is_given_up = any(-j in assumed for j in members)
            holds = is_given_up or _cancels(statement.problem, core, list(map(whole, *reason)))
        elif reason:
            holds = is_refutation(core, [tuple(map(whole, clause)) for clause in reason[0]])
        else:
            holds = propagates_to_conflict(core, assumed)
        require(holds, "a core is not contradictory")
        total += amount
        for j in members:
            paid[j] += amount
    for j, amount in paid.items():
        is_right = not statement.has_demands and j in assumed
        require(is_right or amount <= statement.weights[j - 1] * scale, "an item pays too much")
    return total


def _cancels(problem: str, examples: list[tuple[tuple[int, ...], int]], times: list[int]) -> bool:
    """Whether Σ t·y·(x, 1) = 0 with each t > 0, or Σ t·y·x = 0 for a ranking.

    A hypothesis that got them all right would make each term's product with it at least 0, and
    some positive: that of a label −1, which the bias shows there to be, or that of any game.
    """
    sums: Counter[int] = Counter()
    for (x, y), t in zip(examples, times, strict=True):
        if problem == "linear":
            sums.update({i: t * entry for i, entry in enumerate(x)})
            continue
        sums[0] += t * y * (problem == "halfspace")
        for i in x:
            sums[abs(i)] += t * y if i > 0 else -t * y
    return min(times, default=0) > 0 and not any(sums.values())


def _variables(statement: Statement) -> list[int]:
    return sorted({abs(i) for literals, _ in statement.items for i in literals})


def enumeration_work(statement: Statement) -> int:
    """About how many operations on single bits the enumeration takes."""
    steps = sum(len(literals) * needed for literals, needed in statement.items)
    steps += 2 * sum(weight.bit_count() for weight in statement.weights)
    return steps << min(max(len(_variables(statement)), _BLOCK_VARIABLES), 64)


def _verify_by_enumeration(statement: Statement, bound: int) -> None:
    """Try every assignment. A long integer holds one bit for each assignment of a block."""
    variables = _variables(statement)
    inner, outer = variables[:_BLOCK_VARIABLES], variables[_BLOCK_VARIABLES:]
    everywhere = (1 << 2 ** len(inner)) - 1
    true = {v: everywhere // (2**2**place + 1) for place, v in enumerate(inner)}
    for setting in product((0, everywhere), repeat=len(outer)):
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
