"""Two more proofs for real-valued samples: by a pool of cores, and by parts of the sample."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from operator import mul, or_

from msgspec import Struct

from halfspec._core.stored import Whole
from halfspec._solve.certificates import Statement, require
from halfspec._solve.certificates.boxes import Boxes
from halfspec._solve.certificates.proofs import CaseTree, Proof, Watcher

_CORES_TO_COMPARE = 30


class CancellingRows(Struct, array_like=True):
    """With these positive multipliers the rows sum to 0, so no weights get them all right."""

    members: list[int]
    multipliers: list[Whole]


class Pool(Proof, tag="pool"):
    """The wrong rows meet every core, and no set of rows that is lighter than the bound does.

    The checker tries all such sets itself. Sets of rows, and sets of cores, are bits of integers.
    """

    cores: list[CancellingRows]

    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        require(statement.has_rows, "the method of proof is unknown")
        cores = [_as_bits(statement, core) for core in self.cores]
        weights = statement.weights
        holding = [
            sum(1 << k for k, core in enumerate(cores) if core >> j & 1)
            for j in range(len(weights))
        ]
        sorted_weights = sorted(weights)
        by_weight = sorted(range(len(weights)), key=weights.__getitem__)
        lightest = [0, *accumulate((1 << j for j in by_weight), or_)]

        # Each case: the cores that the wrong rows miss, how far their weight is below the bound,
        # the other rows that may be wrong, and the case's share of the whole.
        waiting = [((1 << len(cores)) - 1, bound, lightest[-1], 1.0)] if bound > 0 else []
        done = 0.0
        while waiting:
            missed, room, others, share = waiting.pop()
            require(missed > 0, "rows that weigh less than the lower bound meet every core")
            others &= lightest[bisect_left(sorted_weights, room)]
            choices = _choices(cores, missed, others, rows_left=(room - 1) // sorted_weights[0])
            for j in sorted(_places(choices), key=lambda j: -(holding[j] & missed).bit_count()):
                others ^= 1 << j
                part = share / choices.bit_count()
                waiting.append((missed & ~holding[j], room - weights[j], others, part))
            if not choices:
                done += share
                watcher(done)


def _as_bits(statement: Statement, core: CancellingRows) -> int:
    require(all(1 <= j <= len(statement.items) for j in core.members), "a core names no such item")
    rows = [statement.items[j - 1][0] for j in core.members]
    is_positive = len(rows) == len(core.multipliers) and min(core.multipliers, default=0) > 0
    sums = (sum(map(mul, column, core.multipliers)) for column in zip(*rows, strict=True))
    require(is_positive and not any(sums), "a core is not contradictory")
    return sum(1 << j - 1 for j in set(core.members))


def _choices(cores: list[int], missed: int, others: int, rows_left: int) -> int:
    """Few of the other rows, of which one more must be wrong if every core is to be met."""
    choices, looks = others, 0
    while missed and choices and (rows_left <= 1 or looks < _CORES_TO_COMPARE * rows_left**2):
        k = missed.bit_length() - 1
        missed ^= 1 << k
        if rows_left <= 1:  # The last row must be in all of them.
            choices &= cores[k]
        else:
            choices = min(choices, cores[k] & others, key=int.bit_count)
        looks += 1
    return choices


def _places(bits: int) -> list[int]:
    places = []
    while bits:
        places.append(bits.bit_length() - 1)
        bits ^= 1 << places[-1]
    return places


class Part(Struct):
    members: list[int]
    """The items, from 1. The part's own proof numbers them by their places here."""
    bound: Whole
    proof: CaseTree | Boxes | Pool


class Parts(Proof, tag="parts"):
    """The bounds of disjoint sets of items add up."""

    parts: list[Part]

    def verify(self, statement: Statement, bound: int, watcher: Watcher) -> None:
        require(statement.has_rows, "the method of proof is unknown")
        members = [j for part in self.parts for j in part.members]
        require(all(1 <= j <= len(statement.items) for j in members), "a part names no such item")
        require(len(set(members)) == len(members), "the parts share an item")
        is_enough = sum(part.bound for part in self.parts) >= bound
        require(is_enough, "the parts fall short of the lower bound")
        for place, part in enumerate(self.parts):
            items = [statement.items[j - 1] for j in part.members]
            weights = [statement.weights[j - 1] for j in part.members]

            def watch_part(share: float, place: int = place) -> None:
                watcher((place + share) / len(self.parts))

            if part.bound > 0:
                within = replace(statement, items=items, weights=weights)
                part.proof.verify(within, part.bound, watch_part)
