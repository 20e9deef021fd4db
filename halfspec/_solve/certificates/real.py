"""What a certificate states about a sample of real numbers."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from halfspec._solve.certificates.statement import Statement, digest, whole
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample

_MOST_ENTRIES = 10**7


def state_real(hypotheses: RealHalfspaces, examples: Any) -> Statement:
    sample = _as_sample(examples)
    given = [1] * len(sample) if sample.weights is None else sample.weights
    unit = lcm(*{weight.denominator for weight in given})

    # A point lists each feature where it is not 0, followed by its numerator there.
    points: list[list[int]] = [[] for _ in sample.labels]
    denominators = []
    for i, column in sorted(sample.columns.items()):
        common = gcd(column.denominator, *column.numerators)
        if any(column.numerators):
            denominators.append((i, column.denominator // common))
        for j, numerator in column.entries():
            if numerator:
                points[j] += i, int(numerator) // common
    weights: Counter[tuple[tuple[int, ...], int]] = Counter()
    for x, y, weight in zip(points, sample.labels, given, strict=True):
        weights[tuple(x), int(y)] += int(weight * unit)

    def cost(witness: Any) -> Rational | None:
        h = RealHalfspace(tuple(map(whole, witness["weights"])), whole(witness["bias"]))
        return sample.mistakes(h) if h in hypotheses else None

    content = [(x, y, str(Fraction(w, unit))) for (x, y), w in sorted(weights.items()) if w]
    leads = weights - Counter({(x, -y): weight for (x, y), weight in weights.items()})
    places = {i: place for place, (i, _) in enumerate(denominators)}
    # Any lower bound for some of the examples holds for all, and that for none is 0.
    kept = sorted(leads) if len(leads) * len(places) <= _MOST_ENTRIES else []
    return Statement(
        "linear",
        digest(["linear", hypotheses.n, denominators, content]),
        [(_row(x, y, places), 1) for x, y in kept],
        [leads[example] for example in kept],
        cost,
        unavoidable=(weights.total() - leads.total()) // 2,
        unit=unit,
    )


def _row(x: tuple[int, ...], y: int, places: Mapping[int, int]) -> tuple[int, ...]:
    row = [0] * len(places) + [y]
    for i, numerator in zip(x[::2], x[1::2], strict=True):
        row[places[i]] = y * numerator
    return tuple(row)


def _as_sample(examples: Any) -> RealSample:
    if isinstance(examples, RealSample):
        return examples
    pairs = list(examples)
    weights = examples.values() if isinstance(examples, Mapping) else None
    return RealSample.of((x for x, _ in pairs), (y for _, y in pairs), weights)
