"""A class that is too large to list: the 2ⁿ parities, and their learner by Gaussian elimination.

    halfspec audit parities.py:Elimination --load parities.py --class parity --n 40 --proper

A point of `Cube` is the literals that hold, such as (1, -2, 3). A learner gets it as [1, -1, 1].
"""

from dataclasses import dataclass

import numpy as np

from halfspec.extend import AuditClass, Cube, audit_class


@dataclass(frozen=True)
class Parity:
    variables: frozenset[int]

    def __call__(self, x):
        return (-1) ** sum(-i in self.variables for i in x)

    def __str__(self):
        return " ".join(f"x{i}" for i in sorted(self.variables)) or "1"


@audit_class("parity")
class Parities(AuditClass):
    is_realizable = True

    def __init__(self, n):
        self.n, self.space, self.dimension = n, Cube(n), n

    def __str__(self):
        return f"parities over {self.n} variables"

    def __contains__(self, h):
        return isinstance(h, Parity) and all(1 <= i <= self.n for i in h.variables)

    def member(self, turn):
        size = turn.pick([self.n, 1, 0, turn.rng.randint(0, self.n)])
        return Parity(frozenset(turn.rng.sample(range(1, self.n + 1), size)))

    def dump(self, h):
        return {"variables": sorted(h.variables)}

    def load(self, fields):
        return Parity(frozenset(fields["variables"]))

    # The rest is optional. `simpler` shrinks a target, and `fits` makes --proper work.

    def simpler(self, h):
        return [Parity(h.variables - {i}) for i in sorted(h.variables)]

    def fits(self, examples):
        points, labels = zip(*examples, strict=True)
        X, y = np.sign(points), np.array(labels)
        return bool((Elimination().fit(X, y).predict(X) == y).all())


class Elimination:
    """Each example is a linear equation over GF(2), with 1 in the place of −1."""

    def fit(self, X, y):
        rows = np.unique(np.column_stack([X, y]) < 0, axis=0)
        pivots = {}
        for j in range(X.shape[1]):
            free = [i for i in np.flatnonzero(rows[:, j]) if i not in pivots.values()]
            if free:
                pivots[j], pivot = free[0], rows[free[0]].copy()
                rows[rows[:, j]] ^= pivot
                rows[free[0]] = pivot
        self.variables = [j for j, i in pivots.items() if rows[i, -1]]
        return self

    def predict(self, X):
        return X[:, self.variables].prod(axis=1)

    def sample_size(self, n, k, epsilon, delta):
        """Occam's razor, for 2ⁿ hypotheses."""
        return int((n * np.log(2) + np.log(1 / delta)) / epsilon) + 1
