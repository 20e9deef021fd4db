"""`halfspec gate`, `halfspec vectors` and `halfspec serve`."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from halfspec._cli.command import BadInput, command, exit_codes
from halfspec._cli.common import (
    echo_json,
    finish,
    html_option,
    jobs_option,
    json_option,
    junit_option,
    progress_bar,
    seed_option,
    writing,
)
from halfspec._cli.outputs import check_writable

_FILE = click.Path(dir_okay=False, path_type=Path)
_WAYS_IN = """\b
FILE.py has a function for each operation that it offers, from a request dict to
a reply dict: val, weighted_val, example, erm, realize, decompose, sample_size,
fit or predict. No command is passed to a shell.

\b
Exit codes: 0 passed, 1 failed, 2 bad usage or input, 3 nothing checked or stopped."""


@command(epilog=_WAYS_IN)
@click.argument("adapter", metavar="[FILE.py]", required=False, type=_FILE)
@click.option("--command", metavar="'PROGRAM ARGS'", help="A program that speaks the protocol.")
@click.option("--maxsat", metavar="'SOLVER {file}'", help="A solver with MaxSAT Evaluation output.")
@click.option(
    "--wcnf", type=click.Choice(["classic", "2022"]), help="Its dialect. Default: classic, p wcnf."
)
@click.option("--baseline", type=_FILE, help="Your file of known failures.")
@click.option("--update-baseline", is_flag=True, help="Record this run's failures in it.")
@click.option("--only", metavar="PATTERN", multiple=True, help="An operation, or a glob over ids.")
@click.option("--timeout", metavar="SECONDS", default=30.0, help="For each request. Default: 30.")
@click.option(
    "--effort", metavar="X", default=1.0, help="Scales fresh cases and audits. Default: 1."
)
@seed_option
@jobs_option
@json_option
@junit_option
@html_option
def gate(
    adapter: Path | None,
    command: str | None,
    maxsat: str | None,
    wcnf: str | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Judge another implementation, on fixed vectors and fresh cases."""
    if [adapter, command, maxsat].count(None) != 2:
        raise BadInput("give exactly one of FILE.py, --command and --maxsat")
    if wcnf and maxsat is None:
        raise BadInput("--wcnf goes with --maxsat")
    updated = options["baseline"] if options["update_baseline"] else None
    if updated:
        check_writable(updated)

    saving = writing(updated) if updated else nullcontext()
    with exit_codes(), saving, progress_bar() as show, TemporaryDirectory() as scratch:
        # Hypothesis would otherwise leave its caches in the user's folder.
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
        from halfspec._gate import api
        from halfspec._gate.maxsat import MaxSat
        from halfspec._learners.targets import Command

        implementation = adapter or (
            Command(command or "") if maxsat is None else MaxSat(maxsat, wcnf or "classic")
        )
        show("starting it", 0)
        result = api.gate(implementation, **options, on_progress=show, stop_on_interrupt=True)

    if updated and not result.baseline_updated:
        click.echo(f"{updated} is left as it was, since this run has nothing to record.", err=True)
    finish(result, as_json=as_json, junit=junit, html=html)


@command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@json_option
def vectors(folder: Path, as_json: bool) -> None:
    """Write the gate's fixed vectors, with their JSON Schema."""
    with exit_codes(), writing(folder):
        from halfspec._gate.vectors import write_vectors

        counts = write_vectors(folder)
    if as_json:
        echo_json({"files": [{"path": str(path), "vectors": n} for path, n in counts.items()]})
    else:
        click.echo("\n".join(f"{path}: {n} vectors" for path, n in counts.items()))
        click.echo(f"{folder / 'schema.json'}: their schema")


@command()
@click.argument("adapter", metavar="[FILE.py]", required=False, type=_FILE)
def serve(adapter: Path | None) -> None:
    """Speak the protocol, for halfspec's own code or for an adapter file.

    It reads one JSON request a line, and prints one reply a line.
    """
    with exit_codes(), writing("standard output"), suppress(BrokenPipeError, KeyboardInterrupt):
        from halfspec._gate import serving

        serving.serve(adapter)
