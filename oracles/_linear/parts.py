"""Lower bounds from parts of the sample: those of disjoint parts add up.

The rows are put in one order, and a part is a stretch of it. Each round cuts the order into fewer
and longer parts. The bound is that of the best disjoint parts from all the rounds so far.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube.split import run_all
from halfspec.oracles._linear.rows import Rows

_FIRST_ROWS_FOR_A_DIMENSION = 5
"""Twice as many rows as dimensions can mostly be separated, whatever their labels."""
_FIRST_BUDGET = 10**8
_LENGTHENING = 1.3
_PARTS_AT_ONCE = 8
_FEW_VALUES = 10
_FILL_VALUE_GAP = 2**12


class Outcome(NamedTuple):
    """Of the search of one part."""

    lower: int
    is_settled: bool
    work: int
    proof: Any = None


class Stretch(NamedTuple):
    start: int
    end: int
    members: Array
    outcome: Outcome


def rounds(
    rows: Rows,
    dimension: int,
    is_wrong: Array,
    search: Callable[[Rows, int], Outcome],
    jobs: int | None,
) -> Iterator[tuple[int, list[Stretch]]]:
    """Yield each step's work, with the best parts so far, until one part would hold all the rows.

    `is_wrong` marks the mistakes of a good witness. `search` takes a part and a budget of work.
    """
    features = [column * rows.values[:, -1] for column in rows.values.T[:-1]]
    patterns = _fill_patterns(features, len(rows))
    order = np.lexsort([_spread(rows, is_wrong), *_few_valued(features), patterns])
    groups = list(pairwise([0, *np.cumsum(np.bincount(patterns)).tolist()]))
    searched: list[Stretch] = []
    count, budget = len(rows) // (_FIRST_ROWS_FOR_A_DIMENSION * dimension), _FIRST_BUDGET
    while count > 1:
        ends = list(pairwise(len(rows) * k // count for k in range(count + 1)))
        if len(groups) > 1:  # Fill values do no harm among rows that all have the same ones.
            done = {(part.start, part.end) for part in searched if part.outcome.is_settled}
            ends = [group for group in groups if group not in done] + ends
        settled = 0
        for first in range(0, len(ends), _PARTS_AT_ONCE):
            some = ends[first : first + _PARTS_AT_ONCE]
            outcomes = run_all(search, [(rows[order[a:b]], budget) for a, b in some], jobs)
            for (start, end), outcome in zip(some, outcomes, strict=True):
                searched.append(Stretch(start, end, order[start:end], outcome))
                settled += outcome.is_settled
            yield sum(outcome.work for outcome in outcomes), _best_disjoint(searched)
        if 2 * settled < len(ends):
            budget *= 4
        else:
            count, budget = int(count / _LENGTHENING), 2 * budget


def _fill_patterns(features: list[Array], height: int) -> Array:
    """For each row, a number that tells on which side it is of each feature's vast gap, if any."""
    sides = [np.zeros(height, dtype=bool)]
    for feature in features:
        values = np.unique(feature)
        gaps = np.diff(values)
        if len(gaps) > 1 and gaps.max() > _FILL_VALUE_GAP * (gaps.sum() - gaps.max()):
            sides.append(feature > values[gaps.argmax()])
    return np.unique(np.column_stack(sides), axis=0, return_inverse=True)[1].ravel()


def _few_valued(features: list[Array]) -> list[Array]:
    """Keys that put together the rows that agree in these features, as those span fewer dimensions.

    The last key counts most. It is the feature whose commonest value is the rarest.
    """
    few_valued = [feature for feature in features if len(set(feature)) <= _FEW_VALUES]
    codes = [np.unique(feature, return_inverse=True)[1] for feature in few_valued]
    return sorted(codes, key=lambda code: -np.bincount(code).max())


def _spread(rows: Rows, is_wrong: Array) -> Array:
    """A key that gives each stretch its share of each label, and of the witness's mistakes."""
    rng = np.random.default_rng(0)
    kinds = 2 * is_wrong + (rows.values[:, -1] > 0)
    places = np.zeros(len(rows))
    for kind in np.unique(kinds):
        size = np.count_nonzero(kinds == kind)
        places[kinds == kind] = (rng.permutation(size) + 0.5) / size
    return places


def _best_disjoint(stretches: list[Stretch]) -> list[Stretch]:
    """Those with the greatest sum of bounds, by dynamic programming along the order."""
    ending_at: dict[int, list[Stretch]] = {}
    for stretch in stretches:
        ending_at.setdefault(stretch.start, [])
        ending_at.setdefault(stretch.end, []).append(stretch)
    # For each place: the greatest sum before it, and the last stretch in that sum.
    best: dict[int, tuple[int, Stretch | None]] = {}
    most, last = 0, None
    for place in sorted(ending_at):
        for stretch in ending_at[place]:
            if (total := best[stretch.start][0] + stretch.outcome.lower) > most:
                most, last = total, stretch
        best[place] = most, last
    chosen = []
    while last:
        chosen.append(last)
        _, last = best[last.start]
    return chosen
