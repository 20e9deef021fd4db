"""A tree over the variables, whose leaves hold conflicts that unit propagation finds.

The compiled searches reach further, but by steps that the checker would have to trust.
"""

from collections import defaultdict
from typing import Any

from halfspec.oracles._engine import Found, Reporter
from halfspec.oracles._errors import OracleError
from halfspec.oracles._provers import Goal, by_learning

_MOST_WORK, _BRIEF_WORK = 2 * 10**8, 3 * 10**6
"""In visits to a demand."""
_MOST_MEMBERS = 5 * 10**6


def prove(goal: Goal, report: Reporter) -> None:
    if cores := by_learning.leaf(goal):
        report(Found({"method": "tree", "scale": 1, "nodes": [cores]}))
        return
    search = _Assumptions(goal)
    budget = _BRIEF_WORK if goal.is_brief else _MOST_WORK
    nodes: list[Any] = []
    path: list[int] = []
    closed_share, members = 0.0, 0
    # A tree that has closed almost nothing by a tenth of its budget will not end in time.
    while search.work < budget * min(1, 0.1 + 20 * closed_share) and members < _MOST_MEMBERS:
        leaf = search.conflicts()
        if leaf is None:
            fact = search.branch()
            nodes.append(fact)
        else:
            nodes.append(leaf)
            closed_share += 0.5 ** len(path)
            members += sum(len(core) for _, core in leaf)
            while path and path[-1] < 0:
                search.retract(path.pop())
            if not path:
                report(Found({"method": "tree", "scale": 1, "nodes": nodes}))
                return
            search.retract(path[-1])
            fact = -path.pop()
        path.append(fact)
        search.assume(fact)


class _Assumptions:
    def __init__(self, goal: Goal) -> None:
        self.work = 0
        self._goal = goal
        self._literals = [literals for literals, _ in goal.items]
        self._missing = [needed for _, needed in goal.items]
        """How many more true literals each demand needs."""
        self._spare = [len(literals) - needed for literals, needed in goal.items]
        """How many more false literals it can bear."""
        self._true: set[int] = set()
        self._holding: dict[int, list[int]] = defaultdict(list)
        for c, literals in enumerate(self._literals):
            for literal in literals if goal.weights[c] else ():
                self._holding[literal].append(c)
        self._open: list[int] = []
        self._gap = goal.bound

    def assume(self, literal: int, step: int = 1) -> None:
        self._true ^= {literal}
        for c in self._holding[literal]:
            self._missing[c] -= step
        for c in self._holding[-literal]:
            self._spare[c] -= step

    def retract(self, literal: int) -> None:
        self.assume(literal, -1)

    def conflicts(self) -> list[Any] | None:
        """Amounts and cores that reach the bound, if they can be found."""
        left = list(self._goal.weights)
        self.work += len(left)
        unmet = [c for c, missing in enumerate(self._missing) if missing > 0 and left[c]]
        leaf = [[left[c], [c + 1]] for c in unmet if self._spare[c] < 0]
        self._open = [c for c in unmet if self._spare[c] >= 0]
        gap = self._gap = self._goal.bound - sum(left[c] for c in unmet if self._spare[c] < 0)
        units = [c for c in self._open if self._spare[c] == 0]
        while gap > 0:
            core = self._conflict(units, left)
            if not core:
                return None
            amount = min(left[c] for c in core)
            for c in core:
                left[c] -= amount
            gap -= amount
            leaf.append([amount, [c + 1 for c in core]])
        return leaf

    def _conflict(self, units: list[int], left: list[int]) -> list[int]:
        """The demands of a conflict, in the order in which they propagate."""
        spare, true = list(self._spare), self._true
        reasons: dict[int, int] = {}
        for unit in units:
            queue = [unit] if left[unit] else []
            for c in queue:
                for literal in self._literals[c]:
                    if literal in reasons or literal in true or -literal in reasons:
                        continue
                    if -literal in true:
                        continue
                    reasons[literal] = c
                    self.work += 4 + len(self._holding[-literal])
                    for hit in self._holding[-literal]:
                        spare[hit] -= 1
                        if spare[hit] == 0 and left[hit] and self._missing[hit] > 0:
                            queue.append(hit)
                        elif spare[hit] == -1 and left[hit]:
                            return self._traced(hit, reasons)
        return []

    def _traced(self, conflict: int, reasons: dict[int, int]) -> list[int]:
        core, wanted = [conflict], {-i for i in self._literals[conflict]}
        for literal, c in reversed(reasons.items()):
            if literal in wanted and c != core[-1]:
                core.append(c)
                wanted.update(-i for i in self._literals[c])
        return core[::-1]

    def branch(self) -> int:
        """The variable in the most tight demands, on both sides."""
        pressure: dict[int, float] = defaultdict(float)
        for c in self._open:
            weight, spare = self._goal.weights[c], self._spare[c]
            share = 0.3 ** max(spare, 1) * (min(weight, self._gap) / self._gap)
            if spare == 0 and weight >= self._gap:  # Its literals are forced.
                share = 1e9
            for literal in self._literals[c]:
                pressure[literal] += share
        self.work += 3 * len(self._open)
        free = {abs(i) for i in pressure if i not in self._true and -i not in self._true}
        if not free:
            raise OracleError("the prover found a witness that beats the lower bound")
        return max(sorted(free), key=lambda v: (pressure[v] + 1e-3) * (pressure[-v] + 1e-3))
