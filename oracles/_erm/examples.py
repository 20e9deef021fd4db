"""Examples whose points are signed indices, which a caller may have meant as rows of numbers."""

from collections.abc import Mapping, Sized

from halfspec.spec.arithmetic import Rational
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.distributions import Example, Examples, weighted
from halfspec.spec.hypotheses import BinaryHalfspaces, Halfspaces, HypothesisClass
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
    could_be_rows = all(isinstance(x, Sized) and len(x) == hypotheses.n for x, _ in examples)
    advice = f". A point is read as signed indices. {FOR_ROWS}" if could_be_rows else ""
    try:
        weights = weighted(examples)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{error}{advice}") from None
    for x, _ in weights:
        if not hypotheses.has_point(x):
            raise ValueError(f"{list(x)} is outside the domain of {hypotheses}{advice}")
    unsorted = (list(x) for x, _ in examples if vector(x) != tuple(x))
    is_linear = isinstance(hypotheses, Halfspaces | BinaryHalfspaces)
    if could_be_rows and is_linear and (row := next(unsorted, None)):
        raise ValueError(
            f"{row} looks like a row{advice} If signed indices are meant, give each point by "
            f"rising coordinate, as spec.vector does: {list(vector(row))}."
        )
    return weights
