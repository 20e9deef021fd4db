"""Novikoff's bound on the perceptron's mistakes, in every dimension.

    halfspec verify examples/proofs/novikoff.py

Each z is an example times its label, so that u separates the examples when every ⟨u, z⟩ ≥ 1.
"""

from fractions import Fraction
from typing import Annotated

from annotated_types import Ge

from halfspec.extend import Size, assume, claim

Vector = Annotated[list[Fraction], Size("n")]


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def perceptron(zs, n):
    w = [Fraction(0)] * n
    mistakes = 0
    for z in zs:
        if dot(w, z) <= 0:
            w = [wi + zi for wi, zi in zip(w, z, strict=True)]
            mistakes += 1
    return mistakes


def progress(w, mistakes, u, r2):
    """Each mistake moves w along u by at least 1, and adds at most R² to its squared length."""
    return dot(w, u) >= mistakes and dot(w, w) <= mistakes * r2


@claim("example.novikoff", prove=True, invariants={perceptron: progress})
def novikoff(
    n: Annotated[int, Ge(1)], u: Vector, zs: list[Vector], r2: Annotated[Fraction, Ge(0)]
) -> bool:
    """The perceptron makes at most R²·|u|² mistakes."""
    assume(all(dot(u, z) >= 1 and dot(z, z) <= r2 for z in zs))
    return perceptron(zs, n) <= r2 * dot(u, u)
