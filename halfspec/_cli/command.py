"""What holds for every command: its help, its signals, and the exit code of each error."""

import signal
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from halfspec._cli.outputs import check_outputs
from halfspec._core.naming import naming_flags
from halfspec._core.text import printable
from halfspec.spec.errors import HalfspecError

OUTPUTS = "Output"
_LAST_HEADINGS = ["Reading the file", "Running", OUTPUTS]


class BadInput(click.ClickException):
    exit_code = 2


class NoVerdict(click.ClickException):
    exit_code = 3


class Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        with naming_flags(), _sigterm_as_interrupt(), exit_codes():
            check_outputs(context)
            return super().invoke(context)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """What the command is about comes first, and what all commands share comes last."""
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(context):
            record = isinstance(parameter, click.Option) and parameter.get_help_record(context)
            if record:
                sections.setdefault(getattr(parameter, "heading", OUTPUTS), []).append(record)
        first = [heading for heading in sections if heading not in _LAST_HEADINGS]
        for heading in first + [heading for heading in _LAST_HEADINGS if heading in sections]:
            with formatter.section(heading):
                formatter.write_dl(sections[heading])


def command(epilog: str | None = None) -> Callable[[Callable[..., None]], Command]:
    return click.command(cls=Command, epilog=epilog)


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(number: int, frame: object) -> None:
        # It often comes twice, to the process and then to its group, and the second would lose the
        # report. SIG_IGN would do, but children inherit that.
        signal.signal(signal.SIGTERM, lambda *_: None)
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def exit_codes(file: str | None = None) -> Iterator[None]:
    """Turn warnings into lines on standard error, and exceptions into one message and a code.

    No exception gives 1, which would say that the user's subject is wrong.
    """
    from halfspec._read.source import InputError, InputWarning

    def message(error: BaseException) -> str:
        subject = "" if file is None or isinstance(error, InputError) else f"{file}: "
        return printable(f"{subject}{error}", keep_lines=True)

    def show(*arguments: Any, **_: Any) -> None:
        click.echo(printable(f"Warning: {arguments[0]}", keep_lines=True), err=True)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        try:
            yield
        except (click.ClickException, click.exceptions.Exit):
            raise
        except ValueError as error:
            raise BadInput(message(error)) from error
        except HalfspecError as error:
            raise NoVerdict(message(error)) from error
        except KeyboardInterrupt:
            raise NoVerdict("interrupted before there was anything to report") from None
        except MemoryError:
            raise NoVerdict("there is not enough memory for this") from None
        except Exception as error:
            click.echo(printable(traceback.format_exc(), keep_lines=True), err=True, nl=False)
            raise NoVerdict("there is no verdict, because of a fault in halfspec") from error
