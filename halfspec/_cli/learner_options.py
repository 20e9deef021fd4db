"""The flags that hand over a learner that is a program."""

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


def learner_from(options: dict[str, Any], default: str | None = None) -> object:
    """It takes the options that name the learner out of `options`."""
    from halfspec._learners.targets import Command, TrainPredict

    target, command, train, predict = map(options.pop, ("target", "command", "train", "predict"))
    if (train is None) != (predict is None):
        raise click.UsageError("--train and --predict go together")
    count = 3 - [target, command, train].count(None)
    if count > 1 or not (count or default):
        raise click.UsageError("name one learner: a TARGET, --command, or --train and --predict")
    if train is not None:
        return TrainPredict(train, predict)
    if command is not None:
        return Command(command)
    return default if target is None else target
