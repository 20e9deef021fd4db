"""`halfspec claims` and `halfspec verify`."""

import os
import tempfile
import time
from pathlib import Path
from typing import Literal

import click

from halfspec._cli.common import (
    BadInput,
    NoVerdict,
    check_distinct,
    check_writable,
    echo_json,
    html_option,
    jobs_option,
    json_option,
    junit_option,
    scheduler_option,
    seed_option,
    write_html,
    write_whole,
)

_patterns = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")


def _select(patterns: tuple[str, ...]) -> list[str]:
    from halfspec._registry import select

    try:
        return select(patterns)
    except ValueError as error:
        raise BadInput(str(error)) from error


@click.command()
@_patterns
@json_option
@click.option("--markdown", is_flag=True, help="Print the manual's page, with checks and mutants.")
def claims(patterns: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """List the claims, without checking them.

    A PATTERN is a glob over their ids, such as 'matrix.*'.
    """
    from halfspec import _registry
    from halfspec._cli import manual, tables
    from halfspec._core.codec import to_json

    if as_json and markdown:
        raise click.UsageError("choose one of --json and --markdown")
    listed = _registry.claims(_select(patterns))
    if as_json:
        echo_json({"claims": to_json(listed)})
    elif markdown:
        click.echo(manual.claims_page(listed), nl=False)
    else:
        tables.print_claims(listed)


@click.command()
@_patterns
@click.option(
    "--profile",
    type=click.Choice(["quick", "full"]),
    default="quick",
    help="quick (the default) takes seconds. full tries larger and more cases.",
)
@seed_option
@jobs_option
@scheduler_option
@json_option
@junit_option
@html_option
def verify(
    patterns: tuple[str, ...],
    profile: Literal["quick", "full"],
    seed: int,
    jobs: int | None,
    as_json: bool,
    junit: Path | None,
    html: Path | None,
) -> None:
    """Check the claims of the sources.

    A PATTERN is a glob over their ids, such as 'matrix.*'.
    """
    check_distinct([junit, html])
    if junit:
        check_writable(junit)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        # Hypothesis would otherwise leave its caches in the user's folder.
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
        try:
            from halfspec import _registry
            from halfspec._cli import tables

            ids = _select(patterns)
            with tables.progress(len(ids)) as advance:
                run = _registry.verify(
                    ids, profile=profile, seed=seed, jobs=jobs, on_result=advance
                )
        except KeyboardInterrupt:
            raise NoVerdict("interrupted: only the claims listed above were checked") from None

    if as_json:
        echo_json(run.to_json())
    else:
        tables.print_verification(run, time.monotonic() - started)
    if junit:
        write_whole(junit, run.to_junit())
    write_html(html, run)
    if not run.passed:
        raise click.exceptions.Exit(1)
