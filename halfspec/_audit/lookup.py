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
    fails_at_samples: int | None
    """With so few examples, a table would fail."""
    fails_at_n: int | None
    """And so it would with the same examples at this n."""


def lookup_note(g: Guarantee) -> LookupNote | None:
    """None if a table would fail."""
    space, tolerance = g.space, float(g.tolerance)
    if g.uniform and space.size > 10**9:
        return None
    points = int(space.size if g.uniform else min(space.size, space.most_points))
    if g.is_online:
        would_pass = (g.mistakes or 0) >= space.size
        return LookupNote(points, None, None) if would_pass else None
    if tolerance >= 1:
        return LookupNote(points, None, None)
    if g.samples < table_sample_size(points, g.epsilon, g.delta) and _would_fail(g, points):
        return None
    # Of N points, a sample of m misses about exp(−m/N).
    examples_per_point = -log(unseen_share(tolerance))
    needed = max(ceil(g.samples / examples_per_point), _LEAST_POINTS_TO_FAIL)
    samples = floor(points * examples_per_point) if points >= _LEAST_POINTS_TO_FAIL else 0
    can_list = g.uniform or needed <= space.most_points
    return LookupNote(points, samples or None, space.n_with(needed) if can_list else None)


def _would_fail(g: Guarantee, points: int) -> bool:
    """On some uniform marginal with equal noise, if ties go against it. Counts are Poisson."""
    from scipy.stats import binom, skellam

    eta = float(g.noise.eta) if g.noise else 0.5
    if g.realizable or (g.uniform and not g.noise):
        rates = np.zeros(1)
    else:
        rates = (
            np.array([eta]) if g.noise and g.noise.kind == "random" else np.arange(50) * eta / 50
        )
    baselines = np.array([float(g.baseline(Fraction(rate))) for rate in rates])
    shares = (baselines + float(g.epsilon) - rates) / (1 - 2 * rates)
    supports = [points] if g.uniform else np.unique(np.geomspace(1, points, 12).round())
    for support in supports:
        seen = g.samples / support
        is_wrong = skellam.cdf(0, seen * (1 - rates), seen * rates + 1e-12)
        if (binom.sf(shares * support, support, is_wrong) > float(g.delta)).any():
            return True
    # With one heavy point beside them, N/(e·m) of the mass goes unseen.
    return not g.uniform and points / (np.e * g.samples) > float(g.tolerance)
