"""Winnow for disjunctions, and Theorem 1's learner of DNF."""

from halfspec.impl._features import check_terms_fit
from halfspec.impl._winnow import LiteralWinnow, Winnow
from halfspec.impl.learners._cube import OnlineClassifier, State, whole
from halfspec.spec.arithmetic import Number, probability
from halfspec.spec.lecture_bounds import dnf_term_length, term_count, winnow_mistake_bound


class WinnowLearner(OnlineClassifier):
    """Disjunctions of `size` literals, or else of up to n. Only the bound depends on the size."""

    def __init__(self, size: int | None = None, epsilon: Number = 0.1, delta: Number = 0.1) -> None:
        self.size, self.epsilon, self.delta = size, epsilon, delta

    def mistake_bound(self, n: int) -> int:
        size = n if self.size is None else whole("size", self.size)
        return winnow_mistake_bound(term_count(n, 1), size)

    def _start(self, n: int) -> State:
        return LiteralWinnow.start(n)


class DnfLearner(OnlineClassifier):
    """Theorem 1: Winnow over the terms of length at most r, for a DNF of `size` terms.

    By default r is the theorem's, and it learns every such DNF under the uniform distribution.
    With r = `term_length` it learns those whose terms are that short, under every distribution
    and online. Of longer terms it then promises nothing.
    """

    def __init__(
        self,
        size: int = 8,
        term_length: int | None = None,
        epsilon: Number = 0.1,
        delta: Number = 0.1,
    ) -> None:
        self.size, self.term_length, self.epsilon, self.delta = size, term_length, epsilon, delta

    def mistake_bound(self, n: int) -> int:
        """For terms of length at most r."""
        return winnow_mistake_bound(term_count(n, self._length(n)), whole("size", self.size))

    def _length(self, n: int) -> int:
        if self.term_length is None:
            length = dnf_term_length(n, whole("size", self.size), self.epsilon, self.delta)
        else:
            length = whole("term_length", self.term_length)
        check_terms_fit(n, length)
        return length

    def _accuracy(self) -> tuple[Number, Number]:
        return probability("epsilon", self.epsilon) / 2, probability("delta", self.delta) / 2

    def _start(self, n: int) -> State:
        return Winnow(n, self._length(n))
