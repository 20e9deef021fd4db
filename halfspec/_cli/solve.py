"""What `halfspec val` and `halfspec erm` share."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from halfspec._cli.bounds_display import BoundsDisplay
from halfspec._cli.command import BadInput, NoVerdict, command
from halfspec._cli.common import echo_json, jobs_option, json_option, scheduler_option, write_whole
from halfspec._cli.outputs import OUTPUT

if TYPE_CHECKING:
    from halfspec._read.reading import Reading, Subject


def _check_seconds(
    context: click.Context, option: click.Parameter, value: float | None
) -> float | None:
    if value is not None and (math.isnan(value) or value < 0):
        raise click.BadParameter("it must be at least 0 seconds")
    return value


def oracle_command(engines: str) -> Callable[[Callable[..., None]], click.Command]:
    def decorate(function: Callable[..., None]) -> click.Command:
        for decorator in (
            json_option,
            click.option(
                "--certificate",
                type=OUTPUT,
                metavar="OUT",
                help="Write the witness and a proof of the bound, for `halfspec check`.",
            ),
            scheduler_option,
            jobs_option,
            click.option(
                "--time-limit",
                type=float,
                callback=_check_seconds,
                metavar="SECONDS",
                help="Stop the search then, print both bounds, and exit with 3. "
                "So do Ctrl-C and SIGTERM.",
            ),
            click.option(
                "--engine",
                default="auto",
                metavar="NAME",
                help=f"auto (the default), {engines}.",
            ),
            click.argument("file"),
        ):
            function = decorator(function)
        return command()(function)

    return decorate


def solve(
    file: str,
    reading: "Reading",
    certificate: Path | None,
    time_limit: float | None,
    **options: Any,
) -> tuple[Any, Any, dict[str, Any]]:
    """The file's content, the oracle's result, and further fields to print."""
    from halfspec import oracles
    from halfspec.spec.formulas import Formula

    data = reading.read(file)
    subject = reading.subject(data)
    started = time.monotonic()
    with BoundsDisplay() as display:
        options |= {
            "time_limit": time_limit,
            "stop_on_interrupt": True,
            "on_progress": display.show,
        }
        result: oracles.ValResult | oracles.ErmResult
        if isinstance(subject, Formula):
            result = oracles.val(subject, **options)
        elif isinstance(subject, tuple):
            result = oracles.erm(*subject, **options)
        else:
            from halfspec._solve.ranking import rank

            result = rank(subject, **options)
        if not certificate:
            return data, result, {}
        display.say("proving the bound, for the certificate")
        left = None if time_limit is None else max(0, time_limit + started - time.monotonic())
        return data, result, _certify(certificate, subject, reading.as_used(data), result, left)


def _certify(
    path: Path, subject: "Subject", reading: "Reading", result: Any, time_limit: float | None
) -> dict[str, Any]:
    """The fields to print. A failure is one of them, so that it cannot lose the answer."""
    from halfspec._solve.certificates.inputs import state
    from halfspec._solve.certificates.writing import certificate_text
    from halfspec.oracles import OracleError

    try:
        text, is_proved = certificate_text(
            subject, state(subject), reading, result, time_limit, stop_on_interrupt=True
        )
        write_whole(path, text)
    except BadInput as error:
        return {"certified": False, "certificate_error": error.message}
    except (OracleError, ValueError, KeyboardInterrupt) as error:
        cause = str(error) or "interrupted"
        return {"certified": False, "certificate_error": f"{path} was not written: {cause}"}
    if not is_proved:
        click.echo(f"Warning: {path} has no proof of the lower bound", err=True)
    return {"certified": is_proved}


def finish(fields: dict[str, Any], as_json: bool) -> None:
    from halfspec._core.codec import to_json

    if as_json:
        echo_json(to_json(fields))
    else:
        for name, value in fields.items():
            if value is not None and name != "certificate_error":
                click.echo(f"{name.replace('_', ' '):<11} {_in_words(name, value)}")
    if "certificate_error" in fields:
        raise BadInput(fields["certificate_error"])
    if fields["status"] == "bounded":
        raise click.exceptions.Exit(NoVerdict.exit_code)


def _in_words(name: str, value: Any) -> str:
    match name:
        case "status" if value == "bounded":
            return "bounded (the search was stopped, so a better answer may exist)"
        case "status" if value == "infeasible":
            return "infeasible (the hard clauses cannot all hold)"
        case "value" | "error" if value.denominator > 1:
            return f"{value} (about {float(value):.4f})"
        case "assignment" | "weights":
            return " ".join(map(str, value))
        case "certified":
            return "yes" if value else "no (no proof of the lower bound was written)"
        case "index_base":
            return f"{value} (the first weight is for the file's index {value})"
    return str(value).replace("\n", f"\n{'':<12}")
