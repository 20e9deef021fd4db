"""Theorem 4.1's second part: C_{n,3} as copies of C_{n,2}."""

from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.vectors import Vector, sign

REMAINDER = 0
"""The points on the last two coordinates, which the paper's slices miss."""


def slice_part(n: int, x: Vector) -> int:
    """b·i if x is in D_{n,i,b}, and 0 for the remainder."""
    return x[0] if x and abs(x[0]) <= n - 2 else REMAINDER


def slice_point(part: int, x: Vector) -> Vector:
    """ψ_n(x), which is in C_{n,2}: x without its first nonzero. The remainder needs no change."""
    return x if part == REMAINDER else x[1:]


def restrict_to_slice(h: Halfspace, part: int) -> Halfspace:
    """The member of H_{n,2} that labels ψ_n(x) as h labels x, throughout this part."""
    if part == REMAINDER:
        return h
    return Halfspace(h.weights, h.bias + sign(part) * h.weights[abs(part) - 1])
