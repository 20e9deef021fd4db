"""The options that say how a file of examples or games is to be read."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from halfspec._cli.flags import Decorator

_OPTIONS: dict[str, Decorator] = {
    "format": click.option(
        "--format",
        type=click.Choice(["svmlight", "csv", "lolib", "preflib"]),
        help="csv is any table. Default: told from the file, but for lolib.",
    ),
    "label": click.option(
        "--label",
        metavar="COLUMN",
        help="The column of labels, by its name or its number from 1. Default: the last.",
    ),
    "positive": click.option(
        "--positive",
        metavar="VALUE",
        help="The label that is +1. Default: the larger of two, or the later in the alphabet.",
    ),
    "features": click.option(
        "--features", metavar="A,B,...", help="The columns to learn from. Default: all the others."
    ),
    "words": click.option(
        "--words", metavar="A,B,...", help="Columns that hold words, even where those are numbers."
    ),
    "drop_missing": click.option(
        "--drop-missing",
        is_flag=True,
        default=None,
        help="Leave out the rows with a missing cell, which are otherwise refused.",
    ),
    "index_base": click.option(
        "--index-base",
        type=click.IntRange(0, 1),
        metavar="0|1",
        help="An svmlight file's first index. Default: 1, unless the index 0 appears.",
    ),
    "header": click.option(
        "--header/--no-header",
        default=None,
        help="Whether a table of examples starts with its columns' names. Default: told from it.",
    ),
    "columns": click.option(
        "--columns", metavar="A,B", help="The CSV columns of the players. Default: winner,loser."
    ),
    "score": click.option(
        "--score",
        metavar="COLUMN",
        help="What decides between them: a column of scores such as 2-1, of winners or of sides, "
        "or two columns of points, as in FTHG,FTAG. Draws and unplayed games are left out.",
    ),
    "decimal": click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        help="The decimal mark, for a table that leaves a number such as 1,250 in doubt.",
    ),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="Such as cp1252 or utf-16. Default: utf-8."
    ),
}


def _flags(names: Iterable[str]) -> Decorator:
    """Add these flags, and hand the command those that were given as one dict, `reading`."""
    chosen = list(names)

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def command(**options: Any) -> None:
            values = {name: options.pop(name) for name in chosen}
            given = {name: value for name, value in values.items() if value is not None}
            function(reading=given, **options)

        decorated: Callable[..., None] = command
        for name in reversed(chosen):
            decorated = _OPTIONS[name](decorated)
        return decorated

    return decorate


reading_flags = _flags(_OPTIONS)
"""For a file of examples or of games."""
sample_flags = _flags(name for name in _OPTIONS if name not in ("columns", "score"))
"""For a file of examples."""
encoding_flag = _flags(["encoding"])
"""For a formula."""
