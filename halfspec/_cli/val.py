"""`halfspec val`."""

from typing import TYPE_CHECKING, Any, NoReturn

import click

from halfspec._cli.command import NoVerdict, exit_codes
from halfspec._cli.solve import finish, oracle_command, solve

if TYPE_CHECKING:
    from halfspec.oracles import ValResult


@oracle_command("polynomial, propagation, semidefinite, enumeration, rc2 or z3")
@click.option(
    "--kind",
    type=click.Choice(["cnf", "maj"]),
    default="cnf",
    help="With maj, each clause is the majority of its three literals.",
)
@click.option(
    "--mse",
    is_flag=True,
    help="Print and exit as the MaxSAT Evaluation's rules of 2024 ask: with 30 for an optimum, 20 "
    "if the hard clauses cannot hold, 10 for any other solution, and 0 for none.",
)
def val(file: str, kind: str, mse: bool, as_json: bool, **options: Any) -> None:
    """Find the exact value of a formula.

    FILE is DIMACS CNF or WCNF. It may be compressed, or - for standard input.
    """
    from halfspec import oracles, spec
    from halfspec._read.dimacs import EmptyFormula
    from halfspec._read.reading import Reading

    if mse and as_json:
        raise click.UsageError("--mse and --json are two forms of output: give one")
    try:
        with exit_codes(file):
            try:
                phi, result, extras = solve(file, Reading(kind), **options)
            except EmptyFormula:
                if not mse:
                    raise
                phi, extras = spec.Formula(0, ()), {}
                result = oracles.val(phi)
    except NoVerdict as error:
        if not mse:
            raise
        error.show()
        click.echo("s UNKNOWN")
        return
    if mse:
        _finish_as_a_solver(phi.n, result, extras)
    finish({**vars(result), **extras}, as_json)


def _finish_as_a_solver(n: int, result: "ValResult", extras: dict[str, Any]) -> NoReturn:
    if "certificate_error" in extras:
        click.echo(f"Warning: {extras['certificate_error']}", err=True)
    if result.assignment is None:
        status, code = ("UNSATISFIABLE", 20) if result.status == "infeasible" else ("UNKNOWN", 0)
        click.echo(f"s {status}")
        raise click.exceptions.Exit(code)
    status, code = ("OPTIMUM FOUND", 30) if result.status == "optimal" else ("SATISFIABLE", 10)
    bits = bytearray(b"0" * n)
    for literal in result.assignment:
        if literal > 0:
            bits[literal - 1] = ord("1")
    click.echo(f"c lower bound {result.lower}\no {result.cost}\ns {status}\nv {bits.decode()}")
    raise click.exceptions.Exit(code)
