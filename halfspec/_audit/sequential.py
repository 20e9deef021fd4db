"""A test of "a run fails with probability at most δ" that may stop whenever it likes.

After f failures in t runs, take the mean, over a few rates q > δ, of the likelihood ratios
(q/δ)^f ((1 − q)/(1 − δ))^(t − f). If runs fail with probability at most δ, this mean is a
nonnegative supermartingale that starts at 1. By Ville's inequality it ever reaches 1/α with
probability at most α. Giving up early only lowers that, so floats may decide when to.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np

_RATES = 8


def shares(alpha: Fraction) -> Iterator[Fraction]:
    """α/2, α/6, α/12, …, which add up to α however many are used."""
    return (alpha / (j * (j + 1)) for j in count(1))


class SequentialTest:
    def __init__(self, delta: Fraction, alpha: Fraction, most_runs: int, patience: int) -> None:
        """It gives up at odds of `patience` to 1 against the least rate that it could refute."""
        self.delta, self.alpha, self._patience = delta, alpha, patience
        needed = math.log(_RATES / alpha)
        # A learner that always fails must have the time to show it.
        self.most_runs = max(most_runs, 2 * math.ceil(needed / math.log(1 / delta)))
        rates = np.linspace(float(delta), 1, 1001)[1:-1]
        self._steps = np.log(rates / float(delta)), np.log((1 - rates) / float(1 - delta))
        gains = rates * self._steps[0] + (1 - rates) * self._steps[1]
        self._faintest = min(int(np.searchsorted(gains, needed / self.most_runs)), len(rates) - 1)

    def refutes(self, runs: int, failures: int) -> bool:
        """Decided in whole numbers: the rates are δ + (1 − δ)/2^i, over one denominator."""
        whole = self.delta.denominator << _RATES
        null = self.delta.numerator << _RATES

        def likelihood(rate: int) -> int:
            return int(rate**failures * (whole - rate) ** (runs - failures))

        total = sum(likelihood(null + ((whole - null) >> i)) for i in range(_RATES))
        return total * self.alpha.numerator >= _RATES * likelihood(null) * self.alpha.denominator

    def gives_up(self, runs: int, failures: int) -> bool:
        up, down = (steps[self._faintest] for steps in self._steps)
        odds = failures * up + (runs - failures) * down
        return runs >= self.most_runs or bool(odds <= -math.log(self._patience))

    def power(self, rate: float) -> float:
        """The probability of a refutation, if each run fails with this probability."""
        alive, refuted = np.ones(1), 0.0
        for too_few, enough in self._boundaries:
            alive = np.convolve(alive, [1 - rate, rate])
            refuted += alive[enough:].sum()
            alive = alive[:enough]
            alive[:too_few] = 0
        return float(refuted)

    def detectable(self, power: float) -> float:
        """The least failure rate, in thousandths, that is refuted with at least this power."""
        low, high = math.floor(1000 * self.delta), 1000
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self.power(middle / 1000) >= power else (middle, high)
        return high / 1000

    @cached_property
    def _boundaries(self) -> list[tuple[int, int]]:
        """After each run: the least failures that keep the test going, and that refute."""
        boundaries, too_few, enough = [], 0, 0
        for runs in range(1, self.most_runs + 1):
            while enough <= runs and not self.refutes(runs, enough):
                enough += 1
            while too_few <= runs and self.gives_up(runs, too_few):
                too_few += 1
            boundaries.append((too_few, enough))
        return boundaries
