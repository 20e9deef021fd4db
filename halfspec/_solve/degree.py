"""The PTF degree of a function in a file, or of two majorities, with both of its proofs."""

from dataclasses import dataclass
from typing import Any

from halfspec import oracles
from halfspec._core.codec import to_json
from halfspec._core.naming import OptionError, named
from halfspec._core.report import Report
from halfspec._read.functions import BooleanFunction, read_function
from halfspec._read.source import PathLike
from halfspec.spec.degree import both_majorities

_MOST_SHOWN = 40


@dataclass(frozen=True)
class Degree(Report):
    """The least degree of a polynomial with a function's sign. The fields are as in the JSON."""

    job = "degree"
    verdict = "done"

    degree: int
    n: int
    polynomial: list[dict[str, Any]]
    """Its terms. It has the function's sign everywhere."""
    dual: list[dict[str, Any]]
    """Points with masses, under which the function is uncorrelated with each lower monomial."""

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    def __str__(self) -> str:
        d, is_symmetrized = self.degree, "powers" in self.polynomial[0]
        reading = "a and b are the two sums" if is_symmetrized else "true is +1 and false is -1"
        terms = [(f"{term['coefficient']:+}", _monomial(term)) for term in self.polynomial]
        parts = [
            f"The PTF degree is {d}.",
            f"At most {d}: it is the sign of this polynomial, where {reading}.\n{_listed(terms)}",
        ]
        if self.dual:
            parts.append(
                f"At least {d}: under these masses it is uncorrelated with each lower monomial.\n"
                + _listed([(str(row["mass"]), _point(row)) for row in self.dual])
            )
        return "\n\n".join(parts)


def degree(
    file: PathLike | BooleanFunction | None = None, *, majority: int | None = None
) -> Degree:
    """The PTF degree of a truth table or DNF, or of MAJ_N ∧ MAJ_N for an odd `majority` N."""
    if majority is not None and file is None:
        found = oracles.majority_degree(majority)
        terms = sorted(found.polynomial.items(), key=lambda term: (sum(term[0]), term[0][1]))
        polynomial = [{"powers": powers, "coefficient": c} for powers, c in terms]
        dual = [{"sums": x, "y": both_majorities(*x), "mass": m} for x, m in found.dual.items()]
        return Degree(found.degree, majority, polynomial, dual)
    if majority is not None or file is None:
        raise OptionError(f"give either a file or {named('majority')}")
    f = file if isinstance(file, BooleanFunction) else read_function(file)
    result = oracles.ptf_degree(f.function, f.n)
    polynomial = [{"monomial": s, "coefficient": c} for s, c in result.polynomial.coefficients]
    dual = [{"x": x, "y": f.function(x), "mass": m} for x, m in result.dual.items()]
    return Degree(result.degree, f.n, polynomial, dual)


def _monomial(term: dict[str, Any]) -> str:
    if "monomial" in term:
        return " ".join(f"x{i}" for i in term["monomial"])
    powers = zip("ab", term["powers"], strict=True)
    return " ".join(name if power == 1 else f"{name}^{power}" for name, power in powers if power)


def _point(row: dict[str, Any]) -> str:
    if "x" in row:
        where = "".join("+" if i > 0 else "-" for i in row["x"])
    else:
        where = "a = {}, b = {}".format(*row["sums"])
    return f"on {where}, where it is {row['y']:+}"


def _listed(rows: list[tuple[str, str]]) -> str:
    width = max(len(number) for number, _ in rows[:_MOST_SHOWN])
    lines = [f"  {number:>{width}} {words}".rstrip() for number, words in rows[:_MOST_SHOWN]]
    if len(rows) > _MOST_SHOWN:
        lines.append(f"  and {len(rows) - _MOST_SHOWN:,} more, which --json lists")
    return "\n".join(lines)
