"""`halfspec degree`."""

from typing import Any

import click

from halfspec._cli.command import command, exit_codes
from halfspec._cli.common import echo_json, json_option

_MOST_SHOWN = 40


@command()
@click.argument("file", required=False)
@click.option(
    "--majority", type=int, metavar="N", help="In place of FILE: MAJ_N and MAJ_N, for odd N."
)
@json_option
def degree(file: str | None, majority: int | None, as_json: bool) -> None:
    """Find the least degree of a polynomial with a function's sign, and prove it both ways.

    FILE is a truth table, with the inputs and then the output on each row, or the outputs alone.
    Or it is a DNF in DIMACS style, with the header `p dnf VARIABLES TERMS`.
    """
    if (file is None) == (majority is None):
        raise click.UsageError("give either a FILE or --majority")
    from halfspec._core.codec import to_json

    with exit_codes(file):
        fields = _of_file(file) if file is not None else _of_majorities(majority or 0)
    if as_json:
        echo_json(to_json(fields))
    else:
        click.echo(_in_words(fields))


def _of_file(file: str) -> dict[str, Any]:
    from halfspec import oracles
    from halfspec._read.functions import read_function

    read = read_function(file)
    result = oracles.ptf_degree(read.function, read.n)
    return {
        "degree": result.degree,
        "n": read.n,
        "polynomial": [
            {"monomial": s, "coefficient": c} for s, c in result.polynomial.coefficients
        ],
        "dual": [{"x": x, "y": read.function(x), "mass": m} for x, m in result.dual.items()],
    }


def _of_majorities(n: int) -> dict[str, Any]:
    from halfspec import oracles
    from halfspec.spec.degree import both_majorities

    result = oracles.majority_degree(n)
    terms = sorted(result.polynomial.items(), key=lambda term: (sum(term[0]), term[0][1]))
    return {
        "degree": result.degree,
        "n": n,
        "polynomial": [{"powers": powers, "coefficient": c} for powers, c in terms],
        "dual": [{"sums": x, "y": both_majorities(*x), "mass": m} for x, m in result.dual.items()],
    }


def _in_words(fields: dict[str, Any]) -> str:
    d, is_symmetrized = fields["degree"], "powers" in fields["polynomial"][0]
    reading = "a and b are the two sums" if is_symmetrized else "true is +1 and false is -1"
    parts = [
        f"The PTF degree is {d}.",
        f"At most {d}: it is the sign of this polynomial, where {reading}.\n"
        + _listed([(f"{term['coefficient']:+}", _monomial(term)) for term in fields["polynomial"]]),
    ]
    if fields["dual"]:
        parts.append(
            f"At least {d}: under these masses it is uncorrelated with each lower monomial.\n"
            + _listed([(str(row["mass"]), _point(row)) for row in fields["dual"]])
        )
    return "\n\n".join(parts)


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
