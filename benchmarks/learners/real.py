"""Learners of halfspaces over ℝⁿ: sound ones, and ones with a fault that only real numbers show.

Each faulty one is exact ERM on a careless copy of the data, so the copy is its only fault.
"""

from fractions import Fraction

import numpy as np

from halfspec import ExactLinearClassifier


class Exact:
    def prepare(self, X):
        """Learn how to transform the rows, from the sample."""

    def transform(self, X):
        return X

    def fit(self, X, y):
        with np.errstate(all="ignore"):
            self.prepare(X)
        self.model = ExactLinearClassifier().fit(self._finite(X), y)
        return self

    def predict(self, X):
        return self.model.predict(self._finite(X))

    def _finite(self, X):
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.transform(X).astype(float))


class Mirrored(Exact):
    def transform(self, X):
        return -X[:, ::-1]


class WithCopies(Exact):
    def transform(self, X):
        return np.column_stack([X, X[:, 0], np.ones(len(X))])


class HoldsOutAQuarter(Exact):
    def fit(self, X, y):
        return super().fit(X[len(y) // 4 :], y[len(y) // 4 :])


class Float32(Exact):
    def transform(self, X):
        return X.astype(np.float32)


class SixDecimals(Exact):
    def transform(self, X):
        return X.round(6)


class EightDigits(Exact):
    def transform(self, X):
        rows, positions = np.unique(X, axis=0, return_inverse=True)
        return np.char.mod("%.8g", rows).astype(float)[positions.ravel()]


class FlushesTinyValues(Exact):
    def transform(self, X):
        return np.where(np.abs(X) < 1e-12, 0, X)


class ClipsHugeValues(Exact):
    def transform(self, X):
        return X.clip(-1e12, 1e12)


class Winsorizes(Exact):
    def prepare(self, X):
        self.centre = np.median(X, axis=0)
        self.reach = 20 * np.median(np.abs(X - self.centre), axis=0) + 1e-300

    def transform(self, X):
        return X.clip(self.centre - self.reach, self.centre + self.reach)


class Bins(Exact):
    def prepare(self, X):
        self.low, self.step = X.min(axis=0), np.ptp(X, axis=0) / 2**16 + 1e-300

    def transform(self, X):
        return np.floor((X - self.low) / self.step)


class DropsFlatFeatures(Exact):
    def prepare(self, X):
        self.is_kept = X.var(axis=0) > 1e-16

    def transform(self, X):
        return X * self.is_kept


class DropsNearlyConstantFeatures(Exact):
    def prepare(self, X):
        self.is_kept = np.ptp(X, axis=0) > 1e-7 * np.abs(X).max(axis=0)

    def transform(self, X):
        return X * self.is_kept


class DropsCorrelatedFeatures(Exact):
    def prepare(self, X):
        correlations = np.abs(np.atleast_2d(np.corrcoef(X.T)))
        is_copy = (correlations > 1 - 1e-9) & (correlations < 1)
        self.is_kept = ~np.tril(is_copy, -1).any(axis=1)

    def transform(self, X):
        return X * self.is_kept


class DropsSmallFeatures(Exact):
    """Those that vary a billion times less than another, as a truncated SVD would."""

    def prepare(self, X):
        self.is_kept = np.ptp(X, axis=0) >= 1e-9 * np.ptp(X, axis=0).max()

    def transform(self, X):
        return X * self.is_kept


class SquaresOverflow(Exact):
    """It scales by a power of two near the root mean square, which is exact while it is finite."""

    def prepare(self, X):
        self.scale = 2.0 ** np.round(np.log2(np.sqrt((X**2).mean()) + 5e-324))

    def transform(self, X):
        return X / self.scale


class NormalizesRows(Exact):
    def transform(self, X):
        return X / np.maximum(np.abs(X).max(axis=1, keepdims=True) / 1000, 1)


class Rounded(Exact):
    """It finds the best halfspace, and then keeps a careless copy of that."""

    def predict(self, X):
        if len(self.model.classes_) == 1:
            return super().predict(X)
        h = self.model.halfspace_
        largest = max(map(abs, h.weights)) or 1
        *w, b = (float(Fraction(t) / largest) for t in (*h.weights, h.bias))
        with np.errstate(all="ignore"):
            return np.where(self.score(X, np.array(w), b) >= 0, 1, -1)


class ThreeDecimalWeights(Rounded):
    def score(self, X, w, b):
        return X @ w.round(3) + b


class BoundedBias(Rounded):
    def score(self, X, w, b):
        return X @ w + np.clip(b, -1e7, 1e7)


class ToleratesTinyScores(Rounded):
    def score(self, X, w, b):
        return X @ w + b + 1e-9


class Memorizes(Exact):
    """It gives −1 to every point that it has not seen."""

    def fit(self, X, y):
        self.seen = set(map(tuple, X.tolist()))
        return super().fit(X, y)

    def predict(self, X):
        is_seen = [tuple(row) in self.seen for row in X.tolist()]
        return np.where(is_seen, super().predict(X), -1)


class Perceptron:
    """The textbook's: no bias, and sign(0) = +1. It is for --margin and --mistakes."""

    w = 0.0

    def partial_fit(self, X, y):
        for x, label in zip(X, y, strict=True):
            if self.predict(x[None])[0] != label:
                self.w = self.w + label * x

    def predict(self, X):
        return np.where((X * self.w).sum(axis=1) >= 0, 1, -1)

    def mistake_bound(self, n, margin):
        return 1 / margin**2


SOUND = [Exact, Mirrored, WithCopies, HoldsOutAQuarter]
FAULTY = [
    Float32,
    SixDecimals,
    EightDigits,
    FlushesTinyValues,
    ClipsHugeValues,
    Winsorizes,
    Bins,
    DropsFlatFeatures,
    DropsNearlyConstantFeatures,
    DropsCorrelatedFeatures,
    DropsSmallFeatures,
    SquaresOverflow,
    NormalizesRows,
    ThreeDecimalWeights,
    BoundedBias,
    ToleratesTinyScores,
    Memorizes,
]
