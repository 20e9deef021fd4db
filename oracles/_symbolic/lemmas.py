"""The lemmas that rules may use. Each is proved, as any claim is, by the proof that uses it."""

from fractions import Fraction
from typing import Annotated

from annotated_types import Ge

from halfspec.oracles._symbolic.sum_rules import CAUCHY_SCHWARZ
from halfspec.spec.quantifiers import Size, assume

_Vector = Annotated[list[Fraction], Size("n")]


def cauchy_schwarz(n: Annotated[int, Ge(0)], xs: _Vector, ys: _Vector, zs: _Vector) -> bool:
    """With x = u², y = uv and z = v², this is ⟨u, v⟩² ≤ |u|²·|v|². It allows weights too."""
    assume(all(x >= 0 and z >= 0 and y * y <= x * z for x, y, z in zip(xs, ys, zs, strict=True)))
    return sum(xs) >= 0 and sum(zs) >= 0 and sum(ys) * sum(ys) <= sum(xs) * sum(zs)


LEMMAS = {CAUCHY_SCHWARZ: (cauchy_schwarz, "n")}
"""Each one's predicate, and the variable of its induction."""
