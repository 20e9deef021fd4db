"""`halfspec check`."""

from typing import Any

import click

from halfspec._cli.command import NoVerdict, command, exit_codes
from halfspec._cli.common import echo_json, json_option
from halfspec._cli.reading_options import reading_flags

_EXIT_CODES = {"optimal": 0, "infeasible": 0, "rejected": 1, "bounded": 3}
_MEANINGS = {
    "optimal": "the witness and the lower bound are both checked",
    "infeasible": "checked: the hard clauses cannot all hold",
    "bounded": "the certificate does not prove that its answer is the best",
}


@command(
    epilog="Exit codes: 0 proved, 1 rejected, 2 bad usage or input, 3 only the witness checked."
)
@click.argument("file")
@click.argument("certificate")
@click.option(
    "--kind", type=click.Choice(["cnf", "maj"]), help="The kind of formula that you mean."
)
@click.option(
    "--class",
    "class_name",
    type=click.Choice(["halfspace", "binary", "ranking"]),
    help="The class that you mean.",
)
@reading_flags
@json_option
def check(
    file: str,
    certificate: str,
    kind: str | None,
    class_name: str | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Check a certificate from val or erm, without a solver.

    The certificate records which problem it solves, and how FILE was read. Both are printed. It is
    rejected if they differ from a flag that you give. A flag that you leave out is taken from the
    certificate, and not from its default.
    """
    from halfspec._read.reading import Reading
    from halfspec._solve.certificates import checking, inputs

    if kind and class_name:
        raise click.UsageError("--kind is for a formula and --class for examples: give one")
    with exit_codes():
        try:
            result = checking.check(file, certificate, problem=kind or class_name, **reading)
        except KeyboardInterrupt:
            raise NoVerdict("interrupted before the check was done") from None
    if as_json:
        echo_json(result.to_json())
    else:
        click.echo(f"{'status':<11} {result.status} ({result.reason or _MEANINGS[result.status]})")
        problem = result.reading and inputs.in_words(Reading.of(**result.reading))
        for name, value in (("reading", problem), ("cost", result.cost), ("lower", result.lower)):
            if value is not None:
                click.echo(f"{name:<11} {value}")
    raise click.exceptions.Exit(_EXIT_CODES[result.status])
