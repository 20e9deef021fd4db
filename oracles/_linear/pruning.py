"""Good witnesses in many dimensions: give up rows one at a time, until the rest are separable.

The row to give up is that whose absence lowers the hinge loss most, after Chinneck. Later rounds
take back a random part of the rows that the best witness gave up, and choose again.
"""

from collections.abc import Iterator

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress
from halfspec.oracles._linear.simplex import equations

_CANDIDATES = 6
_VIOLATED_FOR_EACH_GIVEN_UP = 40


def rounds(frame: Frame, progress: Progress) -> Iterator[int]:
    """Yield the work of each step, without end."""
    hinge, rng = _Hinge(frame), np.random.default_rng(0)
    shares = frame.rows.shares
    given_up = best = np.zeros(len(shares), dtype=bool)
    least = np.inf
    while True:
        while True:
            _, direction = hinge.minimize(given_up)
            is_wrong = frame.may_be_wrong(direction)
            if shares @ is_wrong < least:
                progress.offer(frame.witness(direction))
            if shares @ is_wrong <= least:
                best, least = is_wrong, float(shares @ is_wrong)
            yield hinge.take_work()
            if not (is_wrong & ~given_up).any() or shares @ given_up >= least:
                break
            given_up = given_up.copy()
            given_up[_worst(hinge, frame.floats @ direction, given_up, shares, rng)] = True
        given_up = best & (rng.random(len(best)) < rng.random())
        # A row that is given up for no reason leads the round to another valley.
        near = np.argsort(np.where(best, np.inf, frame.floats @ direction))[: 2 * frame.dimension]
        given_up[rng.choice(near)] = True


def _worst(
    hinge: "_Hinge", products: Array, given_up: Array, shares: Array, rng: np.random.Generator
) -> Array:
    """The rows to give up next. While very many are violated, they go several at a time."""
    violations = np.where(given_up, 0, 1 - products) * rng.uniform(0.5, 1, len(products))
    violated = np.argsort(-violations, kind="stable")[: max(1, np.sum(violations > 1e-6))]
    if len(violated) > 2 * _VIOLATED_FOR_EACH_GIVEN_UP:
        return violated[: len(violated) // _VIOLATED_FOR_EACH_GIVEN_UP]
    loss, _ = hinge.minimize(given_up)

    def gain(j: int) -> float:
        without = hinge.minimize(given_up | (np.arange(len(given_up)) == j))[0]
        return float((loss - without) / max(shares[j], 1e-100))

    return np.array([max(violated[:_CANDIDATES], key=gain)])


class _Hinge:
    """The dual of the hinge loss, which has a row for each coordinate and not for each example."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._work: list[int] = []
        self._program = equations(frame.floats.T, self._work.append)
        self._program.set_costs(-np.ones(len(frame.rows)))

    def minimize(self, given_up: Array) -> tuple[float, Array]:
        """The least loss on the other rows, and its direction."""
        self._program.set_highs(self._frame.rows.shares * ~given_up)
        if not self._program.solve():
            return 1e100, np.zeros(self._frame.dimension)
        return float(self._program.values.sum()), -self._program.duals

    def take_work(self) -> int:
        work = sum(self._work)
        self._work.clear()
        return work
