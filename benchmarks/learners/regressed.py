"""Releases that are worse than the one before, each in a way of a kind that trackers report.

`REGRESSIONS` pairs each with its reference. All are small and quick, and all are ours.
"""

import numpy as np


def _distinct(X):
    """The distinct rows, and which of them each row is. `np.unique` is several times slower."""
    order = np.lexsort(X.T)
    is_new = np.r_[True, (X[order[1:]] != X[order[:-1]]).any(axis=1)]
    cell = np.empty(len(X), int)
    cell[order] = is_new.cumsum() - 1
    return X[order[is_new]], cell


class Logistic:
    """Newton's method on standardized features, in steps that a regression replaces."""

    penalty, steps = 1e-6, 30

    def fit(self, X, y):
        X, y = self.examples(self.numbers(X), y)
        rows, cell = _distinct(np.c_[X, y])
        X, y = rows[:, :-1], rows[:, -1]
        mass = self.masses(np.bincount(cell) / len(cell), y)
        self.centre_, self.scale_ = self.units(X, mass)
        Z = self.features(X)
        self.w_ = np.zeros(Z.shape[1])
        for _ in range(self.steps):
            wrong = 1 / (1 + np.exp(np.clip(y * (Z @ self.w_), -30, 30)))
            slope = Z.T @ (mass * y * wrong) - self.penalty * self.w_
            curve = (Z.T * (mass * wrong * (1 - wrong))) @ Z + self.penalty * np.eye(len(slope))
            self.w_ += np.linalg.lstsq(curve, slope)[0]
            if np.abs(slope).max() < 1e-7:
                break
        return self

    def predict(self, X):
        return np.where(self.score(self.numbers(X)) > 0, 1, -1)

    def numbers(self, X):
        return X

    def examples(self, X, y):
        return X, y

    def masses(self, mass, y):
        return mass

    def units(self, X, mass):
        centre = mass @ X
        spread = np.abs(X - centre).max(axis=0)
        return centre, np.where(np.ptp(X, axis=0) > 0, spread, 1)

    def features(self, X):
        return np.c_[(X - self.centre_) / self.scale_, np.ones(len(X))]

    def score(self, X):
        return self.features(X) @ self.w_


class CastsToFloat32(Logistic):
    def numbers(self, X):
        with np.errstate(over="ignore"):
            return np.nan_to_num(X.astype(np.float32)).astype(float)


class CastsToIntegers(Logistic):
    def numbers(self, X):
        return np.trunc(X)


class StrongerDefaultPenalty(Logistic):
    penalty = 1e-3


class StopsEarly(Logistic):
    steps = 2


class ForgetsTheIntercept(Logistic):
    def score(self, X):
        return self.features(X)[:, :-1] @ self.w_[:-1]


class MovedThreshold(Logistic):
    """It says +1 from a probability of 0.6."""

    def score(self, X):
        return super().score(X) - np.log(1.5)


class BalancesClasses(Logistic):
    def masses(self, mass, y):
        balanced = mass / np.where(y == 1, mass[y == 1].sum(), mass[y == -1].sum())
        return balanced / balanced.sum()


class DropsDuplicates(Logistic):
    def masses(self, mass, y):
        return np.full(len(mass), 1 / len(mass))


class AbsoluteTolerance(Logistic):
    """A feature that varies by less than 1e-8 counts as constant."""

    def units(self, X, mass):
        centre, scale = super().units(X, mass)
        return centre, np.where(scale < 1e-8, 1, scale)


class RescalesAtPrediction(Logistic):
    def score(self, X):
        self.centre_ = X.mean(axis=0)
        return super().score(X)


class DropsRowsOfZeros(Logistic):
    def examples(self, X, y):
        kept = X.any(axis=1)
        return (X[kept], y[kept]) if kept.any() else (X, y)


class LosesTheLastChunk(Logistic):
    """It predicts 1,024 rows at a time, and leaves the rest at −1."""

    def score(self, X):
        scores = super().score(X)
        if len(X) > 1024:
            scores[len(X) // 1024 * 1024 :] = -1
        return scores


class SometimesSwapsLabels(Logistic):
    """As when the classes come from a set, whose order changes from run to run."""

    def examples(self, X, y):
        return X, -y if np.random.random() < 0.3 else y


class Tree:
    """Greedy splits by Gini's impurity."""

    depth, least_gain = 6, -1.0

    def fit(self, X, y):
        rows, cell = _distinct(X)
        plus, minus = (self.count(cell, y == label) for label in (1, -1))
        self.root_ = self.grow(rows, plus, minus, self.depth)
        return self

    def predict(self, X):
        return self.descend(self.root_, X)

    def count(self, cell, has_label):
        return np.bincount(cell, weights=has_label)

    def columns(self, X):
        return range(X.shape[1])

    def threshold(self, below, above):
        middle = below / 2 + above / 2
        return middle if middle < above else below

    def goes_left(self, values, threshold):
        return values <= threshold

    def grow(self, X, plus, minus, depth):
        leaf = 1 if plus.sum() > minus.sum() else -1
        if not (depth and plus.any() and minus.any()):
            return leaf
        gain, j, threshold = max(self.split(X, j, plus, minus) for j in self.columns(X))
        if gain <= self.least_gain:
            return leaf
        left = X[:, j] <= threshold
        sides = (self.grow(X[side], plus[side], minus[side], depth - 1) for side in (left, ~left))
        return j, threshold, *sides

    def split(self, X, j, plus, minus):
        order = np.argsort(X[:, j])
        values, p, m = X[order, j], plus[order].cumsum(), minus[order].cumsum()
        cuts = np.flatnonzero(values[:-1] < values[1:])
        if not len(cuts):
            return -1.0, j, 0.0
        after = _gini(p[cuts], m[cuts]) + _gini(p[-1] - p[cuts], m[-1] - m[cuts])
        cut = cuts[np.argmin(after)]
        gain = (_gini(p[-1], m[-1]) - after.min()) / (p[-1] + m[-1])
        return gain, j, self.threshold(values[cut], values[cut + 1])

    def descend(self, node, X):
        if not isinstance(node, tuple):
            return np.full(len(X), node)
        j, threshold, *sides = node
        left, labels = self.goes_left(X[:, j], threshold), np.empty(len(X), int)
        for side, rows in zip(sides, (left, ~left), strict=True):
            labels[rows] = self.descend(side, X[rows])
        return labels


def _gini(plus, minus):
    return plus * minus / np.maximum(plus + minus, 1)


class DepthOffByOne(Tree):
    depth = 2


class TreeOfDepth3(Tree):
    depth = 3


class SkipsTheLastFeature(Tree):
    def columns(self, X):
        return range(max(1, X.shape[1] - 1))


class NeedsAGain(Tree):
    """A split that gains next to nothing at once is no longer made, so XOR is lost."""

    least_gain = 1e-3


class CountsOverflow(Tree):
    def count(self, cell, has_label):
        return super().count(cell, has_label) % 1024


class ExportsRoundedThresholds(Tree):
    def goes_left(self, values, threshold):
        return values <= float(f"{threshold:.6g}")


class Bayes:
    """Gaussian naive Bayes."""

    smoothing = 1e-9

    def fit(self, X, y):
        self.scale_ = np.abs(X).max() or 1
        X, self.classes_ = X / self.scale_, np.unique(y)
        floor = self.smoothing * X.var(axis=0).max() + 1e-300
        groups = [X[y == label] for label in self.classes_]
        self.moments_ = [(rows.mean(axis=0), self.variance(rows) + floor) for rows in groups]
        self.priors_ = self.priors(np.array([len(rows) for rows in groups]) / len(y))
        return self

    def predict(self, X):
        X = X / self.scale_
        with np.errstate(all="ignore"):
            fits = [-(np.log(v) + (X - mean) ** 2 / v).sum(axis=1) / 2 for mean, v in self.moments_]
            return self.classes_[np.argmax(np.transpose(fits) + np.log(self.priors_), axis=1)]

    def variance(self, rows):
        return rows.var(axis=0)

    def priors(self, shares):
        return shares


class OnePassVariance(Bayes):
    def variance(self, rows):
        return np.maximum((rows**2).mean(axis=0) - rows.mean(axis=0) ** 2, 0)


class IgnoresThePriors(Bayes):
    def priors(self, shares):
        return np.ones(len(shares))


class Centroids:
    def fit(self, X, y):
        self.scale_, self.classes_ = np.abs(X).max() or 1, np.unique(y)
        self.centres_ = [X[y == label].mean(axis=0) / self.scale_ for label in self.classes_]
        return self

    def predict(self, X):
        with np.errstate(over="ignore", invalid="ignore"):
            distances = [self.distance(X / self.scale_, centre) for centre in self.centres_]
        return self.classes_[np.argmin(distances, axis=0)]

    def distance(self, X, centre):
        return ((X - centre) ** 2).sum(axis=1)


class ExpandsTheSquare(Centroids):
    """|x|² − 2⟨x, c⟩ + |c|² is quicker, and cancels far from the origin."""

    def distance(self, X, centre):
        return (X**2).sum(axis=1) - 2 * X @ centre + centre @ centre


class ChangedMetric(Centroids):
    def distance(self, X, centre):
        return np.abs(X - centre).sum(axis=1)


REGRESSIONS = [
    *((new, Logistic) for new in Logistic.__subclasses__()),
    (DepthOffByOne, TreeOfDepth3),
    *((new, Tree) for new in (SkipsTheLastFeature, NeedsAGain, CountsOverflow)),
    (ExportsRoundedThresholds, Tree),
    *((new, Bayes) for new in Bayes.__subclasses__()),
    *((new, Centroids) for new in Centroids.__subclasses__()),
]
