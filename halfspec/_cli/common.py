"""What the commands share: options, exit codes, JSON and output files."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import click

if TYPE_CHECKING:
    from halfspec._core.report import Report

Option: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
junit_option = click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML too."
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="Fixes every random choice."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Processes to use. Default: every core."
)
html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=lambda context, option, path: path and check_writable(path),
    help="Write a page too, which works offline.",
)


def scheduler_option(function: Callable[..., None]) -> Callable[..., None]:
    """With `--scheduler`, the whole command runs with the cluster as joblib's back end."""

    @wraps(function)
    def command(scheduler: str | None, **options: object) -> None:
        if scheduler is None:
            return function(**options)
        from halfspec._run.cluster import ClusterError, cluster

        try:
            with ExitStack() as stack:
                with exit_codes():
                    stack.enter_context(cluster(scheduler))
                return function(**options)
        except ClusterError as error:
            raise NoVerdict(str(error)) from error

    words = "Run the work on this Dask cluster."
    return click.option("--scheduler", metavar="ADDRESS", help=words)(command)


def class_option(parameter: str) -> Option:
    return click.option(
        "--class",
        parameter,
        type=click.Choice(["halfspace", "binary", "ranking"]),
        default="halfspace",
        help="Real weights with a bias (the default), weights of +1 or -1, or rankings.",
    )


class BadInput(click.ClickException):
    exit_code = 2


class NoVerdict(click.ClickException):
    exit_code = 3


def echo_json(document: object) -> None:
    click.echo(json.dumps(document))


def check_writable(path: Path) -> Path:
    """Refuse before a long run, not after it."""
    folder = path.resolve().parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise BadInput(f"{path}: its folder does not exist or cannot be written to")
    if path.exists() and not path.is_file():
        raise BadInput(f"{path}: it is not a regular file")
    return path


def check_distinct(
    outputs: Iterable[Path | None], inputs: Iterable[Path | str | None] = ()
) -> None:
    taken = [Path(name).resolve() for name in inputs if name]
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise BadInput(f"{path}: it is named twice, and writing to it would lose the other")
        taken.append(path.resolve())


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


@contextmanager
def exit_codes(file: str | None = None) -> Iterator[None]:
    """Turn warnings into lines on standard error, and exceptions into one message and a code."""
    from halfspec._read.source import InputError, InputWarning
    from halfspec.oracles import OracleError

    subject = "" if file is None else f"{file}: "
    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
        try:
            yield
        except InputError as error:
            raise BadInput(str(error)) from error
        except ValueError as error:
            raise BadInput(f"{subject}{error}") from error
        except OracleError as error:
            raise NoVerdict(f"{subject}{error}") from error
        except KeyboardInterrupt:
            raise NoVerdict("interrupted before the search began") from None


def write_html(path: Path | None, result: Any) -> None:
    if path:
        from halfspec._pages.pages import html_report

        write_whole(path, html_report(result))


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
        write_html(html, report)
    finally:
        click.echo(json.dumps(report.to_json()) if as_json else report)
    raise click.exceptions.Exit(report.exit_code)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on standard error, if that is a terminal."""
    from rich.console import Console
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
        yield lambda words, share: bar.update(task, description=words, completed=min(share, 0.99))
