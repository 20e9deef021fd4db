"""`halfspec audit`, `replay`, `samples` and `compare`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

import halfspec
from halfspec._audit.options import (
    COMPARING,
    AuditOptions,
    AuditRunOptions,
    ReplayOptions,
    SamplesOptions,
)
from halfspec._cli.command import OUTPUTS, command
from halfspec._cli.common import (
    finish,
    html_option,
    json_option,
    junit_option,
    progress_bar,
    scheduler_option,
    write_whole,
    writing,
)
from halfspec._cli.flags import flag, flags, together
from halfspec._cli.learner_options import learner_from, program_flags
from halfspec._cli.loading import load_option
from halfspec._cli.outputs import OUTPUT
from halfspec._core.text import printable
from halfspec._learners.options import LEARNER, LearnerOptions
from halfspec._read.options import DataReading

_LEARNERS = """\b
TARGET is package.module:Name, path/to/file.py:Name or a built-in learner,
such as table, erm, exact or lp. It is a class in scikit-learn's or river's
style, or a function learn(X, y) that returns a predictor. For any other
program, give --command, or --train and --predict.

\b
Exit codes: 0 passed, 1 refuted or faulty, 2 bad usage or input, 3 no verdict."""

_reference_flags = together(
    *(
        flag(
            f"--against-{name}",
            heading=COMPARING,
            metavar=metavar,
            help=f"As --{name}, for the reference.",
        )
        for name, metavar in (
            ("command", "'PROGRAM ARGS'"),
            ("train", "TEMPLATE"),
            ("predict", "TEMPLATE"),
        )
    )
)
_one_learner = together(
    click.argument("target", required=False),
    program_flags,
    flag("--save", heading=OUTPUTS, type=OUTPUT, help="Write the counterexample, for replay."),
)
_running = together(
    flags(LearnerOptions, AuditRunOptions),
    load_option,
    scheduler_option,
    json_option,
    junit_option,
    html_option,
)


@command(epilog=_LEARNERS)
@flags(AuditOptions, DataReading)
@_reference_flags
@_one_learner
@_running
def audit(**options: Any) -> None:
    """Test a learner's guarantee, and look for a small counterexample.

    The claim is that on every distribution, Pr[Err(h) > OPT + epsilon] <= delta. For a learner
    that promises nothing, --against and --laws look for a regression or a bug instead.
    """
    _run_one(halfspec.audit, **_with_reference(options))


@command(epilog=_LEARNERS)
@click.argument("file")
@flags(ReplayOptions)
@_reference_flags
@_one_learner
@_running
def replay(file: str, **options: Any) -> None:
    """Test a learner on a saved counterexample, with fresh randomness."""
    _run_one(partial(halfspec.replay, file), **_with_reference(options))


@command(epilog="Exit codes: 0 some size passed, 1 none did, 2 bad usage or input, 3 no verdict.")
@flags(SamplesOptions)
@_one_learner
@_running
def samples(**options: Any) -> None:
    """Find how many examples a learner needs.

    It gives the largest size that it can refute, and the least above that at which the whole audit
    passes. TARGET is as for audit. With a list for --n or --epsilon, --html plots the curve.
    """
    _run_one(halfspec.samples, **options)


@command(epilog="Exit codes: 0 all passed, 1 some did not, 2 bad usage or input, 3 no verdict.")
@click.argument("targets", metavar="TARGET...", nargs=-1)
@flags(AuditOptions, DataReading)
@_reference_flags
@flag(
    "--command",
    heading=LEARNER,
    metavar="'PROGRAM ARGS'",
    multiple=True,
    help="A program that speaks the protocol. It may be repeated.",
)
@flag("--csv", heading=OUTPUTS, type=OUTPUT, help="Write the table too, for a spreadsheet.")
@_running
def compare(
    targets: tuple[str, ...],
    command: tuple[str, ...],
    csv: Path | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Audit many learners under one claim, in one table.

    Each TARGET is as for audit. One that does not load, hangs or crashes gets its row, and the rest
    go on. --alpha and --time-limit hold for each learner.
    """
    from halfspec._learners.targets import Unchecked

    if not (targets or command):
        raise click.UsageError("name the learners, such as table lp mine.py:Mine")
    learners, options = [*targets, *map(Unchecked, command)], _with_reference(options)
    with progress_bar() as show:
        result = halfspec.compare(learners, **options, on_progress=show, stop_on_interrupt=True)

    def write_table() -> None:
        if csv:
            write_whole(csv, result.to_csv())

    finish(result, as_json=as_json, junit=junit, html=html, first=write_table)


def _with_reference(options: dict[str, Any]) -> dict[str, Any]:
    """The flags that name a reference become the one keyword `against`."""
    ways = {way: options.pop(f"against_{way}") for way in ("command", "train", "predict")}
    if any(value is not None for value in ways.values()):
        try:
            options["against"] = learner_from({"target": options.get("against"), **ways})
        except click.UsageError:
            flags = "--against, --against-command, or --against-train and --against-predict"
            raise click.UsageError(f"name one reference: {flags}") from None
    return options


def _run_one(
    job: Callable[..., Any],
    save: Path | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    learner = learner_from(options)
    with progress_bar() as show:
        result = job(learner, **options, on_progress=show, stop_on_interrupt=True)

    def write_counterexample() -> None:
        if save:
            with writing(save):
                words = f"Saved as {save}." if result.save(save) else "There is nothing to save."
            click.echo(printable(words), err=True)

    finish(result, as_json=as_json, junit=junit, html=html, first=write_counterexample)
