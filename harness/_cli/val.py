"""`halfspec val`."""

from typing import Any

import click

from halfspec._cli.common import exit_codes
from halfspec._cli.solve import finish, oracle_command, solve


@oracle_command("polynomial, propagation, semidefinite, enumeration, rc2 or z3")
@click.option(
    "--kind",
    type=click.Choice(["cnf", "maj"]),
    default="cnf",
    help="With maj, each clause is the majority of its three literals.",
)
def val(file: str, kind: str, as_json: bool, **options: Any) -> None:
    """Find the exact value of a formula.

    FILE is DIMACS CNF or WCNF. It may be compressed, or - for standard input.
    """
    from halfspec._formats.reading import Reading

    with exit_codes(file):
        _, result, extras = solve(file, Reading(kind), **options)
    finish({**vars(result), **extras}, as_json)
