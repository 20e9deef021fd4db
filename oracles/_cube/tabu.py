"""Tabu search on a cubic. It nearly always finds the optimum, which leaves only the proof."""

import numpy as np

from halfspec.oracles._compiled import Kernel
from halfspec.oracles._cube.cubic import Cubic

_walk = Kernel("halfspec.oracles._cube.tabu_kernel", "walk")


def low_point(cubic: Cubic, steps: int, seed: int) -> list[int]:
    """The variables that are +1 at the best point seen."""
    turns = np.concatenate([np.roll(cubic.terms, turn, axis=1) for turn in range(3)])
    rows = np.column_stack([turns, np.tile(cubic.coefficients, 3)])
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    starts = np.searchsorted(rows[:, 0], np.arange(cubic.n + 2))
    x, best, slopes, frozen_until = np.ones((4, cubic.n + 1), dtype=np.int64)
    _walk(rows, starts, x, best, slopes, frozen_until, steps, seed)
    return [v for v in range(1, cubic.n + 1) if best[v] > 0]
