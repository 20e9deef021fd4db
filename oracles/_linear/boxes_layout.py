"""What the search over boxes shares with its kernel."""

from typing import NamedTuple

from halfspec.oracles._arrays import Array

CUBE_BITS = 28
"""The cube of directions reaches from −2^28 to 2^28 on each axis."""
ROW_BITS = 29
"""A row is scaled so that the sizes of its entries sum to 2^29, and then rounded towards zero."""
NARROWEST = 2**10
"""Halving a side of this length would tell less than the rounding hides."""
LANES = 16
"""The kernel works on so many rows at once."""

# A box is a row of integers: these fields, the low end of each axis, and then each high end.
FLOOR = 0
"""No direction in the box has a lower cost, by an argument that the kernel does not repeat."""
TRIED = 1
"""How many rows were undecided when the box, or one around it, was last handed over."""
IS_STUCK = 2
"""1 from when the kernel hands the box over, until its caller has dealt with it."""
ENDS = 3


class RoundedRows(NamedTuple):
    """The rows in machine integers."""

    entries: Array
    weights: Array
    """Rounded down, if they had to be rounded."""
    rounding: int
    """1 if they had to be, and otherwise 0."""


class Floors(NamedTuple):
    """Sets of rows, of which every direction gets at least some weight wrong."""

    weights: Array
    """That weight, for each set."""
    holds: Array
    """Whether the set k holds the row j, at [j, k]."""
    overlap: Array
    """Whether two sets share a row."""


class Stack(NamedTuple):
    """The boxes that wait, and what is known about each.

    A sheet lists the rows that were undecided in some box, and serves the boxes inside that one.
    Its number is the place that the box had on the stack.
    """

    boxes: Array
    states: Array
    """For each box, the fields from SHEET on."""
    sheets: Array
    """For each sheet, the fields from FIRST on."""
    plans: Array
    """For each sheet, the axis to halve at each level, and by how many bits that shifts a row."""
    unpaid: Array
    """For each sheet and floor: what is left of it, after the wrong rows that the sheet omits."""
    vectors: Array
    """A sheet is a stretch of these for each axis, one of weights, and one of the rows' numbers."""
    cells: Array
    """The same memory, lane by lane."""


SHEET = 0
"""−1 if the box has none yet."""
LEVEL = 1
"""How many splits lie between the sheet's box and this one."""
HIGHEST = 2
"""Where a stretch starts that has, for each row, at least its largest product in the box."""
FREE = 3
"""Where the unused vectors start."""
WRONG = 4
"""The weight of the rows that are wrong throughout the box."""
PUSHED = 5
"""The work that had been done when the box was made."""

FIRST, COUNT = 0, 1
"""The sheet's first vector, and how many rows it has."""
OMITTED = 2
"""The weight of the wrong rows that it omits."""
PLANNED = 3
"""For how many levels it has a plan."""
STALLS = 4
"""For how many splits no row had been decided, when it was made."""


class Notes(NamedTuple):
    """What the kernel writes for its caller, and its scratch space."""

    centre: Array
    """The best direction found."""
    trace: Array
    """Unless it is empty: ±(i + 1) for a split of the axis i, which is positive if the upper half
    comes first, and 0 for a closed box, after CITED + k for each floor k that closed it."""
    kept: Array
    gains: Array
    shifts: Array
    spreads: Array
    gram: Array


CITED = 100
