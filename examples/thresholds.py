"""halfspec audit thresholds.py:Leftmost --load thresholds.py --class threshold --realizable"""

from halfspec.extend import finite_class


@finite_class("threshold", points=lambda n: [(i,) for i in range(n)])
def thresholds(n):
    return [lambda x, t=t: 1 if x[0] >= t else -1 for t in range(n + 1)]


class Leftmost:
    """It puts the threshold at the least positive example, which only works without noise."""

    def fit(self, X, y):
        self.threshold = min(X[y == 1, 0], default=float("inf"))

    def predict(self, X):
        return [1 if x >= self.threshold else -1 for x in X[:, 0]]
