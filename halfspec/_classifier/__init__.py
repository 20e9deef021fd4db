"""The linear classifier with the fewest training mistakes, for scikit-learn."""

from halfspec._classifier.estimator import ExactLinearClassifier

__all__ = ["ExactLinearClassifier"]
