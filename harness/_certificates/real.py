"""What a certificate states about a sample of real numbers."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from halfspec._certificates.statement import Statement, digest, whole
from halfspec.spec.arithmetic import Rational
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample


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
    return Statement(
        "linear", digest(["linear", hypotheses.n, denominators, content]), [], [], cost, unit=unit
    )


def _as_sample(examples: Any) -> RealSample:
    if isinstance(examples, RealSample):
        return examples
    pairs = list(examples)
    weights = examples.values() if isinstance(examples, Mapping) else None
    return RealSample.of((x for x, _ in pairs), (y for _, y in pairs), weights)
