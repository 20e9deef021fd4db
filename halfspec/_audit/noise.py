"""Label noise: each label is a member's, flipped with some probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from reprlib import repr as brief
from typing import Any

from halfspec._audit.terms import Example, Member, Point, Weights, read_number

_MOST_DENOMINATOR = 10**6
_LEVELS = 4
"""The search's Massart rates are quarters of η, which keeps a counterexample readable."""


@dataclass(frozen=True)
class Noise:
    kind: str
    """With "random", every rate is η. With "massart", each point has its own, of at most η."""
    eta: Fraction

    @classmethod
    def read(cls, text: object) -> "Noise":
        kind, colon, rate = (part.strip() for part in str(text).lower().partition(":"))
        if kind not in ("random", "massart") or not colon:
            raise ValueError(f"the noise must be random:ETA or massart:ETA, not {brief(text)}")
        eta = read_number("the noise rate", rate)
        if not 0 <= eta < Fraction(1, 2):
            raise ValueError(f"the noise rate must be at least 0 and below 1/2, not {rate}")
        if eta.denominator > _MOST_DENOMINATOR:
            raise ValueError("the noise rate may have up to 6 decimal places")
        return cls(kind, eta)

    def __str__(self) -> str:
        return f"{self.kind}:{self.eta}"

    def allows(self, rate: Fraction) -> bool:
        return rate == self.eta if self.kind == "random" else rate <= self.eta

    def nearest(self, weights: Weights, h: Member) -> dict[Example, int]:
        """The same marginal, with h's labels flipped at the nearest rates that the model allows."""
        noisy, whole = {}, self.eta.denominator * _LEVELS
        for x, (y, right, wrong) in tallies(weights, h).items():
            mass, level = right + wrong, _LEVELS
            if self.kind == "massart" and self.eta:
                level = min(_LEVELS, round(_LEVELS * wrong / mass / float(self.eta)))
            flipped = self.eta.numerator * level
            noisy[x, y], noisy[x, -y] = mass * (whole - flipped), mass * flipped
        return {example: weight for example, weight in noisy.items() if weight}


def tallies(weights: Mapping[Example, Any], h: Member) -> dict[Point, tuple[int, Any, Any]]:
    """For each point: h's label, the weight that it has, and the weight of the other label."""
    labels = {x: h(x) for x in dict.fromkeys(x for x, _ in weights)}
    return {x: (y, weights.get((x, y), 0), weights.get((x, -y), 0)) for x, y in labels.items()}
