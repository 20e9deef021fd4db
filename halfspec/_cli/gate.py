"""`halfspec gate`, `halfspec vectors` and `halfspec serve`."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from halfspec._cli.command import BadInput, command
from halfspec._cli.common import (
    finish,
    html_option,
    json_option,
    junit_option,
    progress_bar,
    writing,
)
from halfspec._cli.flags import flag, flags
from halfspec._cli.outputs import check_writable
from halfspec._core.naming import named
from halfspec._gate.options import DIALECTS, IMPLEMENTATION, GateOptions, SolverLimits

_FILE = click.Path(dir_okay=False, path_type=Path)
_WAYS_IN = """\b
FILE.py has a function for each operation that it offers, from a request dict to
a reply dict: val, weighted_val, example, erm, real_erm, realize, decompose,
sample_size, fit, predict, or those of an online learner. No command is passed
to a shell.

\b
Exit codes: 0 passed, 1 failed, 2 bad usage or input, 3 nothing checked or stopped."""


@command(epilog=_WAYS_IN)
@click.argument("adapter", metavar="[FILE.py]", required=False, type=_FILE)
@flag(
    "--command",
    heading=IMPLEMENTATION,
    metavar="'PROGRAM ARGS'",
    help="A program that speaks the protocol.",
)
@flag(
    "--maxsat",
    heading=IMPLEMENTATION,
    metavar="'SOLVER {file}'",
    help="A solver with MaxSAT Evaluation output.",
)
@flag(
    "--wcnf",
    heading=IMPLEMENTATION,
    type=click.Choice(DIALECTS),
    help="The solver's dialect. Default: classic, with p wcnf.",
)
@flags(SolverLimits, GateOptions)
@json_option
@junit_option
@html_option
def gate(junit: Path | None, html: Path | None, as_json: bool, **options: Any) -> None:
    """Judge another implementation, on fixed vectors and fresh cases."""
    updated = options.get("update_baseline") and options.get("baseline")
    if updated:
        check_writable(Path(updated))

    saving = writing(updated) if updated else nullcontext()
    with saving, progress_bar() as show, TemporaryDirectory() as scratch:
        # Hypothesis would otherwise leave its caches in the user's folder.
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
        from halfspec._gate import api

        implementation = _implementation_from(options)
        result = api.gate(implementation, **options, on_progress=show, stop_on_interrupt=True)

    if updated and not result.baseline_updated:
        click.echo(f"{updated} is left as it was, since this run has nothing to record.", err=True)
    finish(result, as_json=as_json, junit=junit, html=html)


def _implementation_from(options: dict[str, Any]) -> Any:
    """It takes the options that name the implementation out of `options`."""
    from halfspec._gate.maxsat import MaxSat
    from halfspec._learners.targets import Command

    adapter, program, solver = map(options.pop, ("adapter", "command", "maxsat"))
    if [adapter, program, solver].count(None) != 2:
        raise BadInput("give exactly one of FILE.py, --command and --maxsat")
    names = ["wcnf", *(field.name for field, _ in SolverLimits.declarations())]
    given = {name: value for name in names if (value := options.pop(name, None)) is not None}
    if solver is not None:
        return MaxSat(solver, **given)
    if given:
        raise BadInput(f"{named(next(iter(given)))} goes with --maxsat")
    return adapter or Command(program)


@command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@json_option
def vectors(folder: Path, as_json: bool) -> None:
    """Write the gate's fixed vectors, with their JSON Schema."""
    from halfspec._gate.vectors import write_vectors

    with writing(folder):
        written = write_vectors(folder)
    finish(written, as_json=as_json)


@command()
@click.argument("adapter", metavar="[FILE.py]", required=False, type=_FILE)
def serve(adapter: Path | None) -> None:
    """Speak the protocol, for halfspec's own code or for an adapter file.

    It reads one JSON request a line, and prints one reply a line.
    """
    with writing("standard output"), suppress(BrokenPipeError, KeyboardInterrupt):
        from halfspec._gate import serving

        serving.serve(adapter)
