"""The distributions that are hardest at one sample size, for `samples`.

With λ examples for each point, a vote among its labels goes wrong most expensively when they lean
one way by about 1/√λ. Without noise, the mass that goes unseen peaks at about one example a point.
"""

from collections.abc import Iterator
from itertools import product
from math import ceil, sqrt

from halfspec._audit.models.pac.case import Case
from halfspec._audit.spaces.families import Draft, labelled

FAMILY = "tuned to the sample size"
_MOST_POINTS = 20_000
_STEPS = 200
"""Rates and shares are rounded to so many parts, which keeps a counterexample readable."""


def tuned(draft: Draft) -> Iterator[Case]:
    g, space = draft.guarantee, draft.space
    top = int(min(space.size, 2 * g.samples, space.most_points, _MOST_POINTS))
    supports = {
        top,
        ceil(top / 3),
        ceil(top / 10),
        min(top, ceil(g.audited.dimension)),
        min(top, 2),
    }
    for count, positive in product(sorted(supports, reverse=True), (0, 1, 0.5)):
        points = draft.points(count)
        h = draft.plant(points, positive)
        for share, flips in _shares_and_flips(draft, len(points)):
            marginal = dict.fromkeys(points, share)
            marginal[points[0]] += (_STEPS - share) * len(points)
            masses = {
                example: round(mass * _STEPS)
                for example, mass in labelled(marginal, h, flips / _STEPS).items()
            }
            masses, witness = g.audited.fitted((masses, h))  # type: ignore[assignment]
            if (case := Case.of(g, FAMILY, masses, witness)).weights:
                yield case


def _shares_and_flips(draft: Draft, points: int) -> list[tuple[int, int]]:
    """The mass that is spread over the points, and the rate of noise, each in `_STEPS`."""
    g, seen = draft.guarantee, draft.samples / points
    pairs = []
    if g.realizable or g.noise:
        shares = [*(factor / seen for factor in (0.5, 1, 2)), 2 * draft.epsilon, 4 * draft.epsilon]
        pairs += [(min(1, max(share, 1.2 * draft.epsilon)), 0.0) for share in shares]
    if not g.realizable and not (g.noise and g.noise.kind == "random"):
        leads = [factor / sqrt(seen) for factor in (0.6, 0.8, 1, 1.25, 1.7)]
        pairs += [(1, (1 - min(1, max(lead, 1.2 * draft.epsilon))) / 2) for lead in leads]
        pairs.append((min(1, max(1 / seen, 2 * draft.epsilon)), 0))
    return sorted({(ceil(share * _STEPS), round(rate * _STEPS)) for share, rate in pairs})
