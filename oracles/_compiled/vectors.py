"""Arrays of the vectors that `simd` works on."""

from typing import Any

import numpy as np

from halfspec.oracles._arrays import Array

LANES = 32
"""For a kernel that puts one node of a search in each lane."""
_ALIGNMENT = 64


def vectors(count: int, dtype: Any, lanes: int) -> Array:
    """Zero vectors, for `load` and `store`. NumPy sees them as `array["lanes"]`."""
    row = np.dtype([("lanes", dtype, (lanes,))])
    memory = np.zeros(count * row.itemsize + _ALIGNMENT, dtype=np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + count * row.itemsize].view(row)
