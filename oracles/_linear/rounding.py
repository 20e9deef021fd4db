"""Short whole numbers for a halfspace, in the sample's own units."""

from bisect import bisect_left
from math import lcm

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._linear.problem import Problem, Witness


def shortened(problem: Problem, denominators: list[int], witness: Witness) -> Witness:
    """A witness that gets right every row that this one does, with the bias halfway between them.

    A row's entry i is the sample's feature times `denominators[i]`.
    """
    *found, _ = witness
    products = problem.products(witness)
    labels = problem.values[problem.starts[1:] - 1]
    positive, negative = (products > 0) & (labels > 0), (products > 0) & (labels < 0)
    if not (positive.any() and negative.any()):
        return [0] * len(found) + [-1 if negative.any() else 1]
    units = np.array(denominators, dtype=object)
    unit = lcm(*denominators)
    weights = np.array(found, dtype=object) * units
    largest = np.abs(weights).max()

    def rounded(step: int) -> Witness | None:
        """With weights of up to 1, 2, 5, 10, 20, … in the sample's units, if those will do."""
        size = (1, 2, 5)[step % 3] * 10 ** (step // 3)
        short: Array = (2 * size * weights + largest) // (2 * largest)
        scaled = list(short * (unit // units))
        scores = problem.products([*scaled, 0]) * labels
        above, below = scores[positive].min(), scores[negative].max()
        whole = (above + below + unit) // (2 * unit) * unit
        if below < whole < above:
            return [*scaled, -whole]
        return None

    most = largest.bit_length()  # Each step multiplies the size by more than 2, on average.
    low, high = 0, 4
    while high < most and rounded(high) is None:
        low, high = high, 2 * high
    least = bisect_left(range(high), True, low, key=lambda step: bool(rounded(step)))
    return rounded(least) or witness
