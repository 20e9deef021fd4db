"""What the plans share."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from halfspec.extend import Exhaustive, grid
from halfspec.spec.claim import Predicate, paragraphs_of

DELTA = Fraction(1, 20)
"""For a statistical check of a learner. About 15 runs tell it from four times as much."""
ACCURACIES = {
    "epsilon": (Fraction(2, 7), Fraction(3, 1000)),
    "delta": (Fraction(3, 10), Fraction(7, 10**9)),
}
"""For a formula. They are far apart, and no slip in it is likely to leave them all alone."""
_LETTERS = {"epsilon": "ε", "delta": "δ", "alpha": "α", "beta": "β", "tau": "τ"}


def on_grid(predicate: Predicate, **axes: Collection[Any]) -> Exhaustive:
    """Every combination of these values. A step's docstring says what is checked."""
    values = "; ".join(_in_words(name, axis) for name, axis in axes.items())
    statement = paragraphs_of(predicate)[0] if hasattr(predicate, "step_of") else ""
    scope = f"{statement} Tried on {values}" if statement and values else statement or values
    return Exhaustive(predicate, scope.removesuffix("."), lambda: grid(**axes))


def _in_words(name: str, values: Collection[Any]) -> str:
    name = _LETTERS.get(name, name)
    if isinstance(values, range) and len(values) > 4:
        return f"{name} = {values[0]} to {values[-1]}"
    if len(values) <= 6 and all(isinstance(value, int | Fraction | str | None) for value in values):
        return f"{name} = {', '.join(map(str, values))}"
    return f"{len(values):,} of `{name}`"
