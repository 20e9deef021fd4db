"""Both bounds of a long search, on standard error."""

import sys
import time
from threading import Event, Thread

import click

_QUIET_SECONDS = 2


class BoundsDisplay:
    """A terminal gets one line that is rewritten. A log gets a line for each second with news."""

    def __init__(self) -> None:
        self._words = "searching"
        self._is_over = Event()
        self._thread = Thread(target=self._run, daemon=True)

    def __enter__(self) -> "BoundsDisplay":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._thread.join()

    def show(self, lower: object, cost: object) -> None:
        self.say(f"lower {lower}, " + ("no witness yet" if cost is None else f"cost {cost}"))

    def say(self, words: str) -> None:
        self._words = words

    def _run(self) -> None:
        started, is_terminal = time.monotonic(), sys.stderr.isatty()
        shown = None
        while not self._is_over.wait(1 if shown else _QUIET_SECONDS):
            words = self._words
            line = f"{time.monotonic() - started:.0f} s: {words}"
            if is_terminal:
                click.echo(f"\r{line}\x1b[K", err=True, nl=False)
            elif words != shown:
                click.echo(line, err=True)
            shown = words
        if is_terminal and shown:
            click.echo("\r\x1b[K", err=True, nl=False)
