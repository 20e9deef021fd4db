"""What the commands share: the flags for their output, progress, and how they end."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from halfspec._cli.command import OUTPUTS, BadInput
from halfspec._cli.flags import flag
from halfspec._cli.outputs import OUTPUT
from halfspec._core.running import RUNNING
from halfspec._core.text import printable

if TYPE_CHECKING:
    from halfspec._core.report import Report

json_option = flag(
    "--json", "as_json", heading=OUTPUTS, is_flag=True, help="Print one JSON document."
)
junit_option = flag("--junit", heading=OUTPUTS, type=OUTPUT, help="Write JUnit XML too.")
html_option = flag(
    "--html", heading=OUTPUTS, type=OUTPUT, help="Write a page too, which works offline."
)


def scheduler_option(function: Callable[..., None]) -> Callable[..., None]:
    """With `--scheduler`, the whole command runs with the cluster as joblib's back end."""

    @wraps(function)
    def command(scheduler: str | None, **options: object) -> None:
        if scheduler is None:
            return function(**options)
        from halfspec._run.cluster import cluster

        with cluster(scheduler):
            return function(**options)

    words = "Run the work on this Dask cluster."
    return flag("--scheduler", heading=RUNNING, metavar="ADDRESS", help=words)(command)


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error


def write_whole(path: Path, text: str) -> None:
    from halfspec._core import output

    with writing(path):
        output.write_whole(path, text)


def finish(
    report: "Report",
    *,
    as_json: bool,
    junit: Path | None = None,
    html: Path | None = None,
    first: Callable[[], None] = lambda: None,
) -> NoReturn:
    """End a command. Its files come first, so that a broken standard output cannot lose them.

    `first` writes those that only this command has.
    """
    try:
        first()
        if junit:
            write_whole(junit, report.to_junit())
        if html:
            from halfspec._pages.pages import html_report

            write_whole(html, html_report(report))
    finally:
        text = json.dumps(report.to_json()) if as_json else str(report)
        click.echo(printable(text, keep_lines=True))
    raise click.exceptions.Exit(report.exit_code)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    with Progress(
        BarColumn(),
        TimeElapsedColumn(),
        "{task.description}",
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("loading the learner", total=1)
        yield lambda words, share: bar.update(
            task, description=escape(printable(words)), completed=min(share, 0.99)
        )
