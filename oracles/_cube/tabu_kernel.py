"""The walk of the tabu search, compiled."""

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import kernel


@kernel
def walk(
    rows: Array,
    starts: Array,
    x: Array,
    best: Array,
    slopes: Array,
    frozen_until: Array,
    steps: int,
    noise: int,
) -> None:
    """slopes[v] is the sum of the terms that hold x_v, so a flip lowers the value by twice that."""
    n = len(x) - 1
    for v in range(1, n + 1):
        slopes[v] = 0
        for row in range(starts[v], starts[v + 1]):
            slopes[v] += rows[row, 3]
    value = lowest = 0
    for step in range(1, steps + 1 if n else 0):
        noise = (noise * 1103515245 + 12345) & 0x7FFFFFFF
        chosen = offset = 1 + (noise >> 8) % n
        # A run of random flips now and then, which leaves a valley that the tenure cannot.
        if step % (32 * n) > n // 3:
            steepest = -(2**62)
            for turn in range(n):
                v = offset + turn - (n if offset + turn > n else 0)
                is_open = (frozen_until[v] <= step) | (value - slopes[v] < lowest)
                if is_open & (slopes[v] > steepest):
                    chosen, steepest = v, slopes[v]
        value -= slopes[chosen]
        slopes[chosen] = -slopes[chosen]
        x[chosen] = -x[chosen]
        twice = 2 * x[chosen]
        for row in range(starts[chosen], starts[chosen + 1]):
            a, b = np.uint64(rows[row, 1]), np.uint64(rows[row, 2])
            change = twice * rows[row, 3] * x[a] * x[b]
            slopes[a] += change
            slopes[b] += change
        frozen_until[chosen] = step + 2 + n // 16 + (noise >> 20) % (2 + min(n // 4, 12))
        if value < lowest:
            lowest = value
            for v in range(n + 1):
                best[v] = x[v]
