"""What the annealing shares with its kernel."""

from typing import NamedTuple

from halfspec.oracles._arrays import Array

SHIFT = 20
"""Less its last 20 bits, a 32-bit float has 8 values between one power of 2 and the next."""
FIRST_BIN = 127 - 14 << 23 - SHIFT
"""The leading bits of 2^−14."""
BINS = 18 << 23 - SHIFT
"""On each side of 0. They reach to 2^4."""
MEMORIES = 32


class Walk(NamedTuple):
    """A direction is held as its products with the rows, followed by its coordinates."""

    rows: Array
    shares: Array
    lines: Array
    """The last MEMORIES directions visited, and then some to search along."""
    here: Array
    best: Array
    """Only the coordinates."""
    line: Array
    crossings: Array
    crossing_bits: Array
    """The same memory, as integers."""
    changes: Array
    edges: Array
    """The far edge of each bin."""
    lots: Array
    """Gumbel's noise. The least of cost + heat·noise is a draw from Boltzmann's distribution."""


class Moves(NamedTuple):
    """Each step searches along lines[first] + mix·lines[second], with the lots from some place."""

    firsts: Array
    seconds: Array
    mixes: Array
    heats: Array
    lots: Array
