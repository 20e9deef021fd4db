"""`halfspec gap` and `halfspec tradeoff`."""

from pathlib import Path
from typing import Any

import click

from halfspec._cli.command import OUTPUTS, NoVerdict, command
from halfspec._cli.common import (
    finish,
    html_option,
    json_option,
    junit_option,
    progress_bar,
    scheduler_option,
    writing,
)
from halfspec._cli.flags import flag, flags
from halfspec._cli.learner_options import learner_from, program_flags
from halfspec._learners.options import LEARNER
from halfspec._measure.options import GapOptions, TradeoffOptions
from halfspec._read.options import SampleReading


@command(
    "Exit codes: 0 done, 1 a learner broke down, 2 bad usage or input, "
    "3 the optimum is only bounded."
)
@click.argument("file")
@click.argument("targets", metavar="TARGET...", nargs=-1)
@flag(
    "--command",
    "commands",
    heading=LEARNER,
    metavar="'PROGRAM ARGS'",
    multiple=True,
    help="A program that speaks the JSON-lines protocol. It may be repeated.",
)
@flags(GapOptions, SampleReading)
@scheduler_option
@json_option
@junit_option
@html_option
def gap(
    file: str,
    targets: tuple[str, ...],
    commands: tuple[str, ...],
    as_json: bool,
    junit: Path | None,
    html: Path | None,
    **options: Any,
) -> None:
    """Set learners' mistakes beside those of the best halfspace.

    FILE is a table or an svmlight file of labelled examples. Each TARGET is package.module:Name,
    path/to/file.py:Name or a built-in learner. A time limit holds for each search for a best
    halfspace. The page draws data with two features.
    """
    from halfspec._learners.targets import Command
    from halfspec._measure.gap import gap

    if not (targets or commands):
        raise click.UsageError("name a learner, such as sklearn.svm:LinearSVC")
    learners = [*targets, *map(Command, commands)]
    with progress_bar() as show:
        result = gap(file, learners, on_progress=show, stop_on_interrupt=True, **options)
    finish(result, as_json=as_json, junit=junit, html=html)


@command()
@flag(
    "--learner",
    "targets",
    heading=LEARNER,
    metavar="TARGET",
    multiple=True,
    help="Measure this one too.",
)
@program_flags
@flag("--only", heading=LEARNER, is_flag=True, help="Leave out the five standard learners.")
@flags(TradeoffOptions)
@flag(
    "--at",
    heading=TradeoffOptions.heading,
    type=int,
    metavar="N",
    help="Draw seconds against examples at this one n, as the paper does, and not their growth.",
)
@flag(
    "--out",
    heading=OUTPUTS,
    type=click.Path(file_okay=False, path_type=Path),
    default="halfspec-tradeoff",
    help="The folder for the picture and the finished cells. Default: halfspec-tradeoff.",
)
@scheduler_option
@json_option
@html_option
def tradeoff(
    targets: tuple[str, ...],
    only: bool,
    at: int | None,
    out: Path,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how examples trade against time, and draw it."""
    from halfspec._measure.curves import Tradeoff
    from halfspec._measure.race import Race, race
    from halfspec._measure.tradeoff import tradeoff

    learners: list[object] = [*targets]
    program = {name: options.pop(name) for name in ("command", "train", "predict")}
    if any(value is not None for value in program.values()):
        learners.append(learner_from({**program, "target": None}))
    if at is not None:
        family, *others = options.pop("families", ["parity"])
        if others or "n" in options or options.pop("profile", "quick") != "quick":
            raise click.UsageError("--at takes one --family, and neither --n nor --profile")

    result: Tradeoff | Race
    with writing(out), progress_bar() as show:
        options |= {"standard": not only, "on_progress": show}
        if at is not None:
            out.mkdir(parents=True, exist_ok=True)
            result = race(at, learners, family=family, **options)
        else:
            try:
                result = tradeoff(learners, out=out, **options)
            except KeyboardInterrupt:
                raise NoVerdict(f"interrupted: the finished cells are kept in {out}") from None

    def write_pictures() -> None:
        with writing(out):
            click.echo(f"The picture is {result.save(out)}.\n", err=True)

    finish(result, as_json=as_json, html=html, first=write_pictures)
