"""A class over ℝⁿ: boxes with sides along the axes, with a sound learner and a faulty one.

    halfspec audit boxes.py:Tightest --load boxes.py --class box --realizable
    halfspec audit boxes.py:InFloat32 --load boxes.py --class box --realizable

A point of `Reals` is a tuple of floats. The audit finds a box's faces from its labels.
"""

from dataclasses import dataclass

import numpy as np

from halfspec.extend import AuditClass, Reals, audit_class


@dataclass(frozen=True)
class Box:
    low: tuple[float, ...]
    high: tuple[float, ...]

    def __call__(self, x):
        sides = zip(self.low, x, self.high, strict=True)
        return 1 if all(low <= t <= high for low, t, high in sides) else -1


@audit_class("box")
class Boxes(AuditClass):
    default_n = 2

    def __init__(self, n):
        self.n, self.space, self.dimension = n, Reals(n), 2 * n

    def __str__(self):
        return f"boxes in R^{self.n}"

    def __contains__(self, h):
        return isinstance(h, Box) and len(h.low) == len(h.high) == self.n

    def member(self, turn):
        ends = [sorted(round(turn.rng.gauss(0, 1.5), 1) for _ in range(2)) for _ in range(self.n)]
        low, high = zip(*ends, strict=True)
        return Box(low, high)

    def dump(self, h):
        return {"low": h.low, "high": h.high}

    def load(self, fields):
        return Box(tuple(fields["low"]), tuple(fields["high"]))


class Tightest:
    """The least box around the positive examples."""

    def fit(self, X, y):
        self.low = X[y == 1].min(axis=0, initial=np.inf)
        self.high = X[y == 1].max(axis=0, initial=-np.inf)
        return self

    def predict(self, X):
        return np.where(((self.low <= X) & (self.high >= X)).all(axis=1), 1, -1)


class InFloat32(Tightest):
    """It rounds to single precision, and so cannot tell the two sides of a face apart."""

    def fit(self, X, y):
        return super().fit(X.astype(np.float32), y)

    def predict(self, X):
        return super().predict(X.astype(np.float32))
