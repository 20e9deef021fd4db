"""Examples whose points are signed indices, which a caller may have meant as rows of numbers."""

import warnings
from collections.abc import Mapping

from halfspec.spec.arithmetic import Rational
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.distributions import Example, Examples, weighted
from halfspec.spec.hypotheses import HypothesisClass
from halfspec.spec.vectors import vector

FOR_ROWS = (
    "For rows of numbers, call halfspec.ExactLinearClassifier().fit(X, y), "
    "or erm(spec.RealHalfspaces(n), zip(X, y))."
)


def on_the_domain(
    hypotheses: HypothesisClass | ConceptClass, examples: Examples
) -> dict[Example, Rational]:
    """The weight of each example, once its point is known to be in the class's domain."""
    if not isinstance(examples, Mapping):
        examples = list(examples)
    points = [tuple(x) for x, _ in examples]
    could_be_rows = all(len(x) == hypotheses.n for x in points)
    advice = f". A point is read as signed indices. {FOR_ROWS}" if could_be_rows else ""
    reordered = None
    for x in dict.fromkeys(points):
        try:
            in_order = vector(x)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{error}{advice}") from None
        if not hypotheses.has_point(in_order):
            raise ValueError(f"{list(in_order)} is outside the domain of {hypotheses}{advice}")
        if in_order != x:
            reordered = x
    if could_be_rows and reordered and isinstance(hypotheses, HypothesisClass):
        warnings.warn(f"{list(reordered)} looks like a row{advice}", stacklevel=4)
    return weighted(examples)
