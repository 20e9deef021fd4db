"""`halfspec claims`, `halfspec verify` and `halfspec explain`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from halfspec._cli.command import BadInput, NoVerdict, command
from halfspec._cli.common import (
    echo_json,
    finish,
    html_option,
    jobs_option,
    json_option,
    junit_option,
    scheduler_option,
    seed_option,
)
from halfspec._cli.loading import load_option

if TYPE_CHECKING:
    from halfspec._verify.results import ClaimResult

_COLOURS = {"holds": "green", "erratum": "yellow", "refuted": "bold red", "error": "bold red"}

_patterns = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")


@command()
@_patterns
@load_option
@json_option
@click.option("--markdown", is_flag=True, help="Print the manual's page, with checks and mutants.")
def claims(patterns: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """List the claims, without checking them.

    A PATTERN is a glob over their ids, such as 'matrix.*'.
    """
    if as_json and markdown:
        raise click.UsageError("choose one of --json and --markdown")
    with _running_claims():
        from halfspec import _registry
        from halfspec._core.codec import to_json
        from halfspec._verify import manual, text

        listed = _registry.claims(patterns)
    if as_json:
        echo_json({"claims": to_json(listed)})
    else:
        click.echo(manual.claims_page(listed) if markdown else text.listing(listed))


@command()
@_patterns
@click.option(
    "--profile",
    type=click.Choice(["quick", "full"]),
    default="quick",
    help="quick (the default) takes a minute or two. full tries larger and more cases.",
)
@load_option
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
    """Check the claims of the sources, and your own.

    A PATTERN is a glob over their ids, such as 'matrix.*'.
    """
    with _running_claims():
        from halfspec import _registry

        ids = _registry.select(patterns)
        with _progress(len(ids)) as advance:
            run = _registry.verify(ids, profile=profile, seed=seed, jobs=jobs, on_result=advance)
    finish(run, as_json=as_json, junit=junit, html=html)


@command()
@click.argument("claim")
@load_option
@seed_option
@json_option
@html_option
def explain(claim: str, seed: int, as_json: bool, html: Path | None) -> None:
    """Show what a claim says, and on what evidence.

    It gives the statement as printed and as corrected, the predicate's code and one small case
    worked. It runs the claim's quick checks, and lists what is proved, what is tested and what is
    not. CLAIM is an id from `halfspec claims`.
    """
    with _running_claims():
        from halfspec import _registry

        explanation = _registry.explain(claim, seed=seed)
    finish(explanation, as_json=as_json, html=html)


@contextmanager
def _running_claims() -> Iterator[None]:
    try:
        # What a user's predicate prints must not land in the command's JSON.
        with redirect_stdout(sys.stderr):
            yield
    except ValueError as error:
        raise BadInput(str(error)) from error
    except KeyboardInterrupt:
        raise NoVerdict("interrupted: only the claims listed above were checked") from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[["ClaimResult"], None]]:
    """A line for each finished claim on standard error, under a bar if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
    from rich.text import Text

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = ("Checking claims", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=total)

        def advance(result: "ClaimResult") -> None:
            bar.advance(task)
            done = f"[{bar.tasks[0].completed:>{len(str(total))}}/{total}]"
            status = Text(result.status, _COLOURS.get(result.status, ""))
            console.print(done, result.id, status, f"({result.seconds:.1f} s)")

        yield advance
