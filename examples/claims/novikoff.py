"""Novikoff's mistake bound: halfspec verify examples/claims/novikoff.py"""

from typing import Annotated

import numpy as np
from annotated_types import Ge, MinLen

from halfspec.extend import Size, assume, claim

Vector = Annotated[list[int], Size("n")]


def perceptron(xs, ys):
    w, mistakes = np.zeros(len(xs[0])), 0
    for x, y in zip(xs, ys, strict=True):
        if y * (w @ x) <= 0:
            w, mistakes = w + y * x, mistakes + 1
    return mistakes


@claim("example.novikoff")
def novikoff(n: Annotated[int, Ge(1)], u: Vector, points: Annotated[list[Vector], MinLen(1)]):
    """If u labels points of length at most R with margin γ, the perceptron errs at most (R/γ)²
    times, however often it passes over them."""
    xs, u = np.array(3 * points, dtype=float), np.array(u, dtype=float)
    assume(np.all(xs @ u != 0))
    radius, margin = np.linalg.norm(xs, axis=1).max(), np.abs(xs @ u).min() / np.linalg.norm(u)
    return perceptron(xs, np.sign(xs @ u)) <= (radius / margin) ** 2 + 1e-9
