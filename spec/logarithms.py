"""Logarithms to base 2."""

from math import ceil

from halfspec.spec.arithmetic import Rational
from halfspec.spec.arithmetic import log2 as log2


def ceil_log2(value: Rational) -> int:
    """⌈log₂ value⌉, for a value of at least 1, in whole numbers."""
    return (ceil(value) - 1).bit_length()
