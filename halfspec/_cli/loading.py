"""`--load`, for the commands that take users' own claims and classes."""

import os
import sys
from contextlib import redirect_stdout

import click

from halfspec._cli.command import BadInput
from halfspec._cli.flags import flag
from halfspec._core.running import RUNNING
from halfspec._core.text import printable


def _load(context: click.Context, option: click.Parameter, files: tuple[str, ...]) -> None:
    from platformdirs import user_cache_path

    from halfspec._core.extensions import LoadError, load, load_installed

    # Checks draw cases with Hypothesis, which would leave its caches in the user's folder.
    hypothesis_cache = user_cache_path("halfspec") / "hypothesis"
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(hypothesis_cache))
    try:
        # What a file prints must not land in the command's JSON.
        with redirect_stdout(sys.stderr):
            load_installed()
            for file in files:
                load(file)
    except LoadError as error:
        raise BadInput(printable(str(error), keep_lines=True)) from error


load_option = flag(
    "--load",
    heading=RUNNING,
    multiple=True,
    metavar="FILE.py",
    callback=_load,
    # First, so that other options can name what the files define.
    is_eager=True,
    expose_value=False,
    help="Run this file first, for its claims and classes. It may be repeated.",
)
