"""`halfspec claims`, `halfspec verify` and `halfspec explain`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from halfspec._cli.command import command
from halfspec._cli.common import (
    finish,
    html_option,
    json_option,
    junit_option,
    progress_bar,
    scheduler_option,
)
from halfspec._cli.flags import flags
from halfspec._cli.loading import load_option
from halfspec._core.running import Seeded
from halfspec._core.text import printable
from halfspec._verify.options import VerifyOptions

if TYPE_CHECKING:
    from halfspec._verify.results import ClaimResult

_patterns = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")


@command()
@_patterns
@load_option
@json_option
@click.option("--markdown", is_flag=True, help="Print the manual's page, with checks and mutants.")
def claims(patterns: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """List the claims, without checking them.

    A PATTERN is a glob over their ids, such as 'matrix.*', or a .py file of your own claims.
    """
    from halfspec import _registry
    from halfspec._verify.manual import claims_page

    if as_json and markdown:
        raise click.UsageError("choose one of --json and --markdown")
    # Here and below, what a user's code prints must not land in the command's JSON.
    with redirect_stdout(sys.stderr):
        listed = _registry.claims(patterns)
    if markdown:
        click.echo(claims_page(listed))
    else:
        finish(listed, as_json=as_json)


@command()
@_patterns
@load_option
@flags(VerifyOptions)
@scheduler_option
@json_option
@junit_option
@html_option
def verify(
    patterns: tuple[str, ...], as_json: bool, junit: Path | None, html: Path | None, **options: Any
) -> None:
    """Check the claims of the sources, and your own.

    A PATTERN is a glob over their ids, such as 'matrix.*', or a .py file of your own claims.
    """
    from halfspec import _registry

    with redirect_stdout(sys.stderr):
        ids = _registry.select(patterns)
        with _progress(len(ids)) as advance:
            run = _registry.verify(ids, on_result=advance, **options)
    finish(run, as_json=as_json, junit=junit, html=html)


@command()
@click.argument("claim")
@load_option
@flags(Seeded)
@json_option
@html_option
def explain(claim: str, as_json: bool, html: Path | None, **options: Any) -> None:
    """Show what a claim says, and on what evidence.

    It gives the statement as printed and as corrected, the predicate's code and one small case
    worked. It runs the claim's quick checks, and lists what is proved, what is tested and what is
    not. CLAIM is an id from `halfspec claims`.
    """
    from halfspec import _registry

    with redirect_stdout(sys.stderr):
        explanation = _registry.explain(claim, **options)
    finish(explanation, as_json=as_json, html=html)


@contextmanager
def _progress(total: int) -> Iterator[Callable[["ClaimResult"], None]]:
    """On standard error, a bar if that is a terminal, and else a line for each claim."""
    done = count(1)
    with progress_bar() as show:
        show("checking claims", 0)

        def advance(result: "ClaimResult") -> None:
            number = next(done)
            words = f"[{number}/{total}] {result.id} {result.status} ({result.seconds:.1f} s)"
            show(words, number / total)
            if not sys.stderr.isatty():
                click.echo(printable(words), err=True)

        yield advance
