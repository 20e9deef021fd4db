"""Ways to put a predicate at the edge of its statement."""

from fractions import Fraction as F

TINY = F(1, 10**9)


def gives(value):
    return lambda *_: value


def sides(predicate, edge, step=TINY):
    """Its answers just below the edge, on it, and just above it."""
    return "".join("T" if predicate(edge + side * step) else "F" for side in (-1, 0, 1))


def falls_at(predicate, edge):
    """For an irrational edge, which is known only as a float."""
    return sides(predicate, F(edge), F(edge) / 10**6)[::2] == "TF"
