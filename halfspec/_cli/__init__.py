"""The `halfspec` command. Each subcommand imports what it needs when it runs."""

import click

from halfspec._cli.audit import audit, compare, replay, samples
from halfspec._cli.check import check
from halfspec._cli.degree import degree
from halfspec._cli.erm import erm
from halfspec._cli.formulas import generate, refute
from halfspec._cli.gap import gap
from halfspec._cli.gate import gate, serve, vectors
from halfspec._cli.streams import Commands
from halfspec._cli.tradeoff import tradeoff
from halfspec._cli.val import val
from halfspec._cli.verify import claims, explain, verify


@click.group(
    cls=Commands,
    commands=[
        *(claims, verify, explain, val, erm, gap, check, degree, audit, replay),
        *(samples, compare, refute, generate, gate, vectors, serve, tradeoff),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 done, 1 refuted or faulty, 2 bad usage or input, 3 no verdict in time.",
)
@click.version_option(package_name="halfspec")
def main() -> None:
    """Learning theory as checks that run."""
