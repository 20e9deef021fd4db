"""What a certificate is about: a list of weighted items, of which a witness fails some.

For a formula or binary weights, an item is a demand: some signed variables, and how many of them
must be true. For real weights or rankings, it is an example. For a sample of real numbers, it is
the row y·(x, 1) in whole numbers.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from halfspec._core.codec import to_json
from halfspec._read.games import Games
from halfspec._read.reading import as_sample
from halfspec.spec.distributions import Example, mistakes, weighted
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspace, Ranking, Rankings
from halfspec.spec.vectors import scale


class Rejected(Exception):
    """Why a certificate is not accepted."""


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


def whole(value: object) -> int:
    """A whole number from JSON, where the large ones are strings."""
    if type(value) is int:
        return value
    require(isinstance(value, str), "a whole number was expected")
    return int(str(value))


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Statement:
    problem: str
    fingerprint: str
    """Of the input as it was read, so that its layout and compression do not matter."""
    items: list[tuple[tuple[int, ...], int]]
    weights: list[int]
    cost: Callable[[Any], Fraction | int | None]
    """A witness's cost according to spec, or None if it is not a witness at all."""
    forbidden: int | None = None
    """The weight of a hard clause: one more than all the soft ones."""
    unavoidable: int = 0
    unit: int = 1
    """The cost is at least (unavoidable + the weight of the failed items) / unit."""

    @property
    def has_demands(self) -> bool:
        return self.problem in ("cnf", "maj", "binary")


def state_formula(phi: Formula) -> Statement:
    needed, forbidden = 2 if phi.kind == "maj" else 1, sum(phi.whole_weights) + 1
    weights = [weight if isinstance(weight, int) else str(weight) for weight in phi.weights]
    return Statement(
        phi.kind,
        digest([phi.kind, phi.n, phi.clauses, weights, phi.hard]),
        [(tuple(dict.fromkeys(clause)), needed) for clause in phi.clauses + phi.hard],
        [*phi.whole_weights, *[forbidden] * len(phi.hard)],
        lambda witness: phi.cost(tuple(map(whole, witness["assignment"]))),
        forbidden,
        unit=phi.unit,
    )


def state_sample(subject: Games | tuple[Any, Any]) -> Statement:
    hypotheses, examples = as_sample(subject)
    given = dict(sorted(weighted(examples).items()))
    if not all(hypotheses.has_point(x) for x, _ in given):
        raise ValueError(f"an example is outside the domain of {hypotheses}")
    unit = lcm(*(weight.denominator for weight in given.values()))
    weights = {example: int(weight * unit) for example, weight in given.items()}
    names = subject.players if isinstance(subject, Games) else None
    problem = {Rankings: "ranking", BinaryHalfspaces: "binary"}.get(type(hypotheses), "halfspace")

    def cost(witness: Any) -> Fraction | int | None:
        h: Halfspace | Ranking
        if problem == "ranking":
            number = {name: i for i, name in enumerate(names or range(1, hypotheses.n + 1), 1)}
            h = Ranking(tuple(number[name] for name in witness["ranking"]))
        else:
            h = Halfspace(tuple(map(whole, witness["weights"])), whole(witness["bias"]))
        return mistakes(h, given) if h in hypotheses else None

    items = _demands(weights) if problem == "binary" else _leads(weights, problem == "ranking")
    return Statement(
        problem,
        digest([problem, hypotheses.n, names, to_json(list(given.items()))]),
        list(items),
        list(items.values()),
        cost,
        unavoidable=(sum(weights.values()) - sum(items.values())) // 2,
        unit=unit,
    )


def _demands(weights: Mapping[Example, int]) -> Counter[Example]:
    """⟨w, x⟩ ≥ 0 takes half of its terms to be +1, and ⟨w, x⟩ < 0 takes over half to be −1."""
    demands: Counter[Example] = Counter()
    for (x, y), weight in weights.items():
        demands[scale(y, x), (len(x) + 1) // 2 if y > 0 else len(x) // 2 + 1] += weight
    return demands


def _leads(weights: Mapping[Example, int], is_ranking: bool) -> Counter[Example]:
    """Of two opposite examples, one is wrong. Keep the heavier, with its lead as its weight."""
    ahead: Counter[Example] = Counter()
    behind: Counter[Example] = Counter()
    for (x, y), weight in weights.items():
        ahead[(scale(y, x), 1) if is_ranking else (x, y)] += weight
        behind[(scale(-y, x), 1) if is_ranking else (x, -y)] += weight
    return ahead - behind
