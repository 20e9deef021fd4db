"""Whether a lookup table would pass. If so, a pass does not show that a learner generalizes."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.spaces.families import unseen_share
from halfspec.spec.bounds import table_sample_size

_LEAST_POINTS_TO_FAIL = 6


@dataclass(frozen=True)
class LookupNote:
    points: int
    """The most that a distribution of the audit can have."""
    fails_at_samples: int | None = None
    """With so few examples, a table would fail."""
    fails_at_n: int | None = None
    """And so it would with the same examples at this n."""

    def in_words(self, g: Guarantee) -> str:
        where = f"on a domain of {self.points:,} points"
        if self.points < g.space.size:
            where = f"as the audit's distributions have at most {self.points:,} points"
        sizes = [f"--samples {self.fails_at_samples}"] if self.fails_at_samples else []
        if self.fails_at_n:
            sizes.append(f"--n {self.fails_at_n} --samples {g.samples}")
        advice = f" A table would fail at {', or at '.join(sizes)}." if sizes else ""
        return (
            f"Note: a lookup table would pass too, {where}, so this does not show that the learner "
            f"generalizes.{advice}"
        )


def lookup_note(g: Guarantee, points: int, is_spread: bool) -> LookupNote | None:
    """None if a table would fail. With `is_spread`, the mass is always even over all the points."""
    space, tolerance = g.space, float(g.tolerance)
    if tolerance >= 1:
        return LookupNote(points)
    is_short = g.samples < table_sample_size(points, g.epsilon, g.delta)
    if is_short and _would_fail(g, points, is_spread):
        return None
    # Of N points, a sample of m misses about exp(−m/N).
    examples_per_point = -log(unseen_share(tolerance))
    needed = max(ceil(g.samples / examples_per_point), _LEAST_POINTS_TO_FAIL)
    samples = floor(points * examples_per_point) if points >= _LEAST_POINTS_TO_FAIL else 0
    can_list = is_spread or needed <= space.most_points
    return LookupNote(points, samples or None, space.n_with(needed) if can_list else None)


def _would_fail(g: Guarantee, points: int, is_spread: bool) -> bool:
    """On some uniform marginal with equal noise, if ties go against it. Counts are Poisson."""
    from scipy.stats import binom, skellam

    eta = float(g.noise.eta) if g.noise else 0.5
    if g.realizable or (is_spread and not g.noise):
        rates = np.zeros(1)
    elif g.noise and g.noise.kind == "random":
        rates = np.array([eta])
    else:
        rates = np.arange(50) * eta / 50
    baselines = np.array([float(g.baseline(Fraction(rate))) for rate in rates])
    shares = (baselines + float(g.epsilon) - rates) / (1 - 2 * rates)
    supports = [points] if is_spread else np.unique(np.geomspace(1, points, 12).round())
    for support in supports:
        seen = g.samples / support
        is_wrong = skellam.cdf(0, seen * (1 - rates), seen * rates + 1e-12)
        if (binom.sf(shares * support, support, is_wrong) > float(g.delta)).any():
            return True
    # With one heavy point beside them, N/(e·m) of the mass goes unseen.
    return not is_spread and points / (np.e * g.samples) > float(g.tolerance)
