"""Ways to put a predicate at the edge of its statement."""

from fractions import Fraction as F

from halfspec.spec.quantifiers import Excluded

TINY = F(1, 10**9)


def gives(value):
    return lambda *_: value


def answer(predicate, *arguments):
    """T or F, or a dash if the case does not meet the predicate's assumptions."""
    try:
        return "T" if predicate(*arguments) else "F"
    except Excluded:
        return "-"


def sides(predicate, edge, step=TINY):
    """Its answers just below the edge, on it, and just above it."""
    return "".join(answer(predicate, edge + side * step) for side in (-1, 0, 1))


def falls_at(predicate, edge):
    """For an irrational edge, which is known only as a float."""
    return sides(predicate, F(edge), F(edge) / 10**6)[::2] == "TF"
