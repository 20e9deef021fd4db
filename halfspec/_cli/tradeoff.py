"""`halfspec tradeoff`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from halfspec._cli import common
from halfspec._cli.command import NoVerdict, command, exit_codes
from halfspec._cli.learner_options import learner_from, learner_options

if TYPE_CHECKING:
    from halfspec._core.report import Report

_WithPicture: TypeAlias = tuple["Report", Callable[..., bytes]]
_FAMILIES = ["parity", "majority", "gaussian", "mixture", "blocks"]


def _sizes(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[int]:
    words = " ".join(given).replace(",", " ").split()
    return [click.INT(word, option, context) for word in words]


@command()
@click.option(
    "--learner", "learners", metavar="TARGET", multiple=True, help="Measure this one too."
)
@learner_options
@click.option("--only", is_flag=True, help="Leave out the five standard learners.")
@click.option(
    "--family",
    "families",
    type=click.Choice(_FAMILIES),
    multiple=True,
    help="Default: the first two.",
)
@click.option(
    "--n", metavar="N,N...", multiple=True, callback=_sizes, help="In place of the profile's."
)
@click.option(
    "--at",
    type=int,
    metavar="N",
    help="Draw seconds against examples at this one n, as the paper does, and not their growth.",
)
@click.option(
    "--profile",
    type=click.Choice(["quick", "full"]),
    default="quick",
    help="quick (the default) takes minutes. full has larger n and more trials.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="halfspec-tradeoff",
    help="The folder for the picture and the finished cells. Default: halfspec-tradeoff.",
)
@click.option("--fit-timeout", type=float, default=60, metavar="SECONDS", help="Default: 60.")
@common.seed_option
@common.jobs_option
@common.scheduler_option
@common.json_option
@common.html_option
def tradeoff(
    learners: tuple[object, ...],
    only: bool,
    families: tuple[str, ...],
    at: int | None,
    out: Path,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how examples trade against time, and draw it."""
    from halfspec._core.output import write_whole

    with exit_codes(), common.writing(out), common.progress_bar() as show:
        program = {name: options.pop(name) for name in ("command", "train", "predict")}
        if any(value is not None for value in program.values()):
            learners += (learner_from({**program, "target": None}),)
        options |= {"learners": learners, "standard": not only, "on_progress": show}
        result, picture = (
            _curves(families, out, **options) if at is None else _race(at, families, out, **options)
        )

    document = result.to_json()
    with common.writing(out):
        write_whole(out / f"{result.job}.json", json.dumps(document) + "\n")
        write_whole(out / f"{result.job}.svg", picture(document, "svg"))
        write_whole(out / f"{result.job}.png", picture(document, "png"))
    click.echo(f"The picture is {out / f'{result.job}.png'}.\n", err=True)
    common.finish(result, as_json=as_json, html=html)


def _curves(families: tuple[str, ...], out: Path, **options: Any) -> _WithPicture:
    from halfspec._measure.tradeoff import api, plot

    given = {**options, "families": families} if families else options
    try:
        return api.tradeoff(out=out, **given), plot.picture
    except KeyboardInterrupt:
        raise NoVerdict(f"interrupted: the finished cells are kept in {out}") from None


def _race(
    at: int, families: tuple[str, ...], out: Path, n: list[int], profile: str, **options: Any
) -> _WithPicture:
    from halfspec._measure.tradeoff import race, race_plot

    if n or len(families) > 1 or profile != "quick":
        raise click.UsageError("--at takes one --family, and neither --n nor --profile")
    out.mkdir(parents=True, exist_ok=True)
    try:
        return race.race(at, family=(*families, "parity")[0], **options), race_plot.picture
    except KeyboardInterrupt:
        raise NoVerdict("interrupted") from None
