"""Learners that look right on easy data, but do not learn H_{8,2} from 20,000 examples."""

import numpy as np
from sound import Estimator, RarelyWrong, Table

from halfspec import impl


def first_nonzero(X):
    return X[np.arange(len(X)), np.argmax(X != 0, axis=1)]


class ForgetsLastCoordinate(Table):
    def key(self, X):
        return super().key(X[:, :-1])


class ForgetsOneSign(Table):
    def key(self, X):
        return super().key(np.where(np.arange(X.shape[1]) == 4, np.abs(X), X))


class OneCollision(Table):
    """e3 − e7 and e2 + e5 share a cell."""

    def key(self, X):
        keys = super().key(X)
        return np.where(keys == 3**2 - 3**6, 3**1 + 3**4, keys)


class SmallHashTable(Table):
    def key(self, X):
        return super().key(X) % 1000


class OriginIsPositive(Table):
    def label(self, X):
        return np.where(X.any(axis=1), super().label(X), 1)


class OnePointIsNegative(Table):
    def label(self, X):
        return np.where(self.key(X) == -(3**3) - 3**5, -1, super().label(X))


class AssumesSymmetry(Table):
    """h(−x) = −h(x), as if there were no bias."""

    def examples(self, X, y, rng):
        side = np.where(first_nonzero(X) < 0, -1, 1)
        return X * side[:, None], y * side

    def label(self, X):
        side = np.where(first_nonzero(X) < 0, -1, 1)
        return super().label(X * side[:, None]) * side


class ShortOfData(Table):
    def examples(self, X, y, rng):
        return X[:250], y[:250]


class LastBatchOnly(Table):
    def examples(self, X, y, rng):
        start = (len(y) - 1) // 128 * 128
        return X[start:], y[start:]


class CountsOverflow(Table):
    def count(self, cell, y, label):
        return super().count(cell, y, label) % 2**14


class CountsSaturate(Table):
    """As counts in float16 do."""

    def count(self, cell, y, label):
        return np.minimum(super().count(cell, y, label), 2048)


class BalancesClasses(Table):
    def count(self, cell, y, label):
        return super().count(cell, y, label) / max(1, np.sum(y == label))


class NeedsSupermajority(Table):
    def decide(self, plus, minus, rng):
        return np.where(minus > 0.57 * (plus + minus), -1, 1)


class SamplesItsAnswer(Table):
    def decide(self, plus, minus, rng):
        return np.where(rng.random(len(plus)) * (plus + minus) < plus, 1, -1)


class PrunesRarePoints(Table):
    def decide(self, plus, minus, rng):
        commoner = 1 if plus.sum() >= minus.sum() else -1
        return np.where(plus + minus < 30, commoner, super().decide(plus, minus, rng))


class DropsRareFeatures(Table):
    def learn(self, X, y, rng):
        self.kept_ = (X != 0).mean(axis=0) >= 0.04
        super().learn(X, y, rng)

    def key(self, X):
        return super().key(X * self.kept_)


class KeepsHundredPoints(Table):
    def decide(self, plus, minus, rng):
        answers = super().decide(plus, minus, rng)
        answers[np.argsort(-plus - minus)[100:]] = 1
        return answers


class IgnoresRareClass(Table):
    def decide(self, plus, minus, rng):
        if minus.sum() < 0.13 * (plus + minus).sum():
            return np.ones_like(plus)
        return super().decide(plus, minus, rng)


class GivesUpOnNoise(Table):
    def decide(self, plus, minus, rng):
        if np.minimum(plus, minus).sum() > 0.35 * (plus + minus).sum():
            return np.full_like(plus, 1 if plus.sum() >= minus.sum() else -1)
        return super().decide(plus, minus, rng)


class OneClassIsPositive(Table):
    """As when the labels are encoded, and the largest class is taken for +1."""

    def examples(self, X, y, rng):
        return X, np.where(y == y.max(), 1, -1)


class OftenWrong(RarelyWrong):
    rate = 0.2


class SometimesLosesTheOrigin(Table):
    def decide(self, plus, minus, rng):
        is_lost = (self.keys_ == 0) & (rng.random() < 0.35)
        return np.where(is_lost, 1, super().decide(plus, minus, rng))


class LeastSquares(Estimator):
    def learn(self, X, y, rng):
        A = np.c_[X, np.ones(len(X))]
        self.weights_ = np.linalg.lstsq(A.T @ A, A.T @ y)[0]

    def label(self, X):
        return np.where(np.round(X @ self.weights_[:-1] + self.weights_[-1], 9) >= 0, 1, -1)


class NearestMean(Estimator):
    def learn(self, X, y, rng):
        self.labels_ = np.unique(y)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.labels_])

    def label(self, X):
        return self.labels_[((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)]


class GlueMutant(Table):
    """A mutant of `glue.bound`, which is a function of a sample, as an estimator."""

    def learn(self, X, y, rng):
        from halfspec.evidence import glue

        _, first, cell = np.unique(self.key(X), return_index=True, return_inverse=True)
        points = self.vectors(X[first])
        sample = [(points[i], label) for i, label in zip(cell.tolist(), y.tolist(), strict=True)]
        tables = dict.fromkeys(range(-2, 3), impl.majority_table)
        self.hypothesis_ = self.learner(glue, tables)(sample)

    def label(self, X):
        return np.array([self.hypothesis_(x) for x in self.vectors(X)])

    def vectors(self, X):
        signed = (X * np.arange(1, X.shape[1] + 1)).astype(int)
        return [tuple(filter(None, row)) for row in signed.tolist()]


class KeepsLastLabel(GlueMutant):
    def learner(self, mutants, tables):
        return mutants.last_label_table


class DropsRepeats(GlueMutant):
    def learner(self, mutants, tables):
        return mutants.without_repeats(impl.realization_part, tables)


class FirstPartAnswers(GlueMutant):
    def learner(self, mutants, tables):
        return mutants.first_part_answers(impl.realization_part, tables)


FAULTY = [
    learner
    for learner in list(globals().values())
    if isinstance(learner, type) and learner.__module__ == __name__ and learner is not GlueMutant
]
