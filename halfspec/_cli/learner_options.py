"""The options that hand over a learner."""

from collections.abc import Callable
from typing import Any

import click

from halfspec._cli.flags import flag, together
from halfspec._learners.options import LEARNER

program_flags = together(
    flag(
        "--command",
        heading=LEARNER,
        metavar="'PROGRAM ARGS'",
        help="A program that speaks the JSON-lines protocol.",
    ),
    flag(
        "--train",
        heading=LEARNER,
        metavar="TEMPLATE",
        help="A command with {train} and {model}, and perhaps {seed}.",
    ),
    flag(
        "--predict",
        heading=LEARNER,
        metavar="TEMPLATE",
        help="A command with {test}, {model} and {out}.",
    ),
)


def parameters(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    from halfspec._learners.options import literal

    pairs = [text.partition("=") for text in given]
    for key, equals, _ in pairs:
        if not (equals and key.strip().isidentifier()):
            raise click.BadParameter(f"expected KEY=VALUE, found {key + equals!r}")
    return {key.strip(): literal(value) for key, _, value in pairs}


def python_options(function: Callable[..., None]) -> Callable[..., None]:
    params = click.option(
        "--param",
        "params",
        metavar="KEY=VALUE",
        multiple=True,
        callback=parameters,
        help="An argument for TARGET. VALUE may be "
        "{n}, {k}, {epsilon}, {delta}, {class}, {size} or {margin}.",
    )
    sparse = click.option("--sparse", is_flag=True, help="Pass scipy.sparse matrices to TARGET.")
    return params(sparse(function))


def learner_options(function: Callable[..., None]) -> Callable[..., None]:
    return program_flags(python_options(function))


def convention_options(function: Callable[..., None]) -> Callable[..., None]:
    labels = click.option(
        "--labels",
        type=click.Choice(["pm1", "01"]),
        default="pm1",
        help="The labels that the learner gets and gives: +1 and -1 (the default), or 0 and 1.",
    )
    one_label = click.option(
        "--one-label",
        type=click.Choice(["ask", "constant"]),
        default="ask",
        help="For a sample with one label: ask the learner (the default), or answer that label.",
    )
    return labels(one_label(function))


def learner_from(options: dict[str, Any], default: str | None = None) -> object:
    """It takes the options that name the learner out of `options`."""
    from halfspec._learners.targets import Command, TrainPredict

    target, command, train, predict = map(options.pop, ("target", "command", "train", "predict"))
    if (train is None) != (predict is None):
        raise click.UsageError("--train and --predict go together")
    named = [name for name in (target, command, train) if name is not None]
    if len(named) > 1 or not (named or default):
        raise click.UsageError("name one learner: a TARGET, --command, or --train and --predict")
    if train is not None:
        return TrainPredict(train, predict)
    return Command(command) if command is not None else named[0] if named else default
