"""`halfspec gap`."""

from pathlib import Path
from typing import Any

import click

from halfspec._cli.command import command, exit_codes
from halfspec._cli.common import (
    finish,
    html_option,
    jobs_option,
    json_option,
    junit_option,
    progress_bar,
    scheduler_option,
    seed_option,
)
from halfspec._cli.learner_options import convention_options
from halfspec._cli.reading_options import sample_flags


@command(
    epilog="Exit codes: 0 done, 1 a learner broke down, 2 bad usage or input, "
    "3 the optimum is only bounded."
)
@click.argument("file")
@click.argument("targets", metavar="TARGET...", nargs=-1)
@click.option(
    "--command",
    "commands",
    metavar="'PROGRAM ARGS'",
    multiple=True,
    help="A program that speaks the JSON-lines protocol. It may be repeated.",
)
@sample_flags
@convention_options
@click.option("--sparse", is_flag=True, help="Pass scipy.sparse matrices to each TARGET.")
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help="Stop the search for the best halfspace then, and print both bounds. So does Ctrl-C.",
)
@click.option(
    "--timeout", type=float, default=300, metavar="SECONDS", help="For each learner. Default: 300."
)
@seed_option
@jobs_option
@scheduler_option
@json_option
@junit_option
@html_option
def gap(
    file: str,
    targets: tuple[str, ...],
    commands: tuple[str, ...],
    reading: dict[str, Any],
    as_json: bool,
    junit: Path | None,
    html: Path | None,
    **options: Any,
) -> None:
    """Set learners' training mistakes beside those of the best halfspace.

    FILE is a CSV or svmlight file of labelled examples. Each TARGET is package.module:Name,
    path/to/file.py:Name or a built-in learner. The page draws data with two features.
    """
    from halfspec._learners.targets import Command
    from halfspec._measure.gap import api

    if not (targets or commands):
        raise click.UsageError("name a learner, such as sklearn.svm:LinearSVC")
    with exit_codes(), progress_bar() as show:
        learners = [*targets, *map(Command, commands)]
        result = api.gap(
            file, learners, on_progress=show, stop_on_interrupt=True, **options, **reading
        )
    finish(result, as_json=as_json, junit=junit, html=html)
