"""What the search over boxes shares with its kernel."""

from typing import NamedTuple

from halfspec.oracles._arrays import Array

CUBE_BITS = 28
"""The cube of directions reaches from −2^28 to 2^28 on each axis."""
ROW_BITS = 29
"""A row is scaled so that the sizes of its entries sum to 2^29, and then rounded towards zero."""
NARROWEST = 2**10
"""Halving a side of this length would tell less than the rounding hides."""

# A box is a row of integers: these fields, the low end of each axis, and then each high end.
FLOOR = 0
"""No direction in the box has a lower cost, by an argument that the kernel does not repeat."""
TRIED = 1
"""How many rows were undecided when the box, or one around it, was last handed over."""
ENDS = 2


class Table(NamedTuple):
    """The rows in machine integers."""

    by_axis: Array
    by_row: Array
    weights: Array
    """Rounded down, if they had to be rounded."""
    rounding: int
    """1 if they had to be, and otherwise 0."""


class Stack(NamedTuple):
    """The boxes that wait, and each one's undecided rows as a stretch of the last three arrays."""

    boxes: Array
    states: Array
    """For each box, the fields below."""
    members: Array
    highest: Array
    """At least the largest product of the row with a direction in the box."""
    lowest: Array


START, COUNT, FREE = range(3)
"""The box's stretch, and where the unused room starts. A START of −1 says that nothing is known."""
WRONG = 3
"""The weight of the rows that are wrong throughout the box."""
AT_CENTRE = 4
"""The weight of those that are wrong at its centre, or that rounding leaves in doubt."""
STALLS = 5
"""For how many splits no row has been decided."""


class Notes(NamedTuple):
    """What the kernel writes for its caller, and its scratch space."""

    centre: Array
    """The best direction found."""
    trace: Array
    """Unless it is empty: 0 for a closed box, and ±(i + 1) for a split of the axis i, which is
    positive if the upper half comes first."""
    spreads: Array
    gram: Array
