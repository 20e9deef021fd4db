"""The commands on the exact oracles: val, erm, check, degree, refute and generate."""

import atexit
import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, NoReturn

import click

from halfspec._cli.command import OUTPUTS, NoVerdict, command, exit_codes
from halfspec._cli.common import finish, json_option, scheduler_option, write_whole
from halfspec._cli.flags import flag, flags, together
from halfspec._cli.learner_options import learner_from, program_flags
from halfspec._cli.outputs import OUTPUT
from halfspec._core.text import printable
from halfspec._learners.options import LEARNER
from halfspec._read.options import AnyReading, DataReading, FormulaReading
from halfspec._solve.options import (
    CLASSES,
    KINDS,
    PROBLEM,
    ErmOptions,
    GenerateOptions,
    RefuteOptions,
    ValOptions,
)

if TYPE_CHECKING:
    from halfspec._solve.solving import Solution

_QUIET_SECONDS = 2
_EXIT_CODES = "Exit codes: 0 solved, 2 bad usage or input, 3 stopped early or not certified."
_solver_flags = together(
    scheduler_option,
    flag(
        "--certificate",
        heading=OUTPUTS,
        type=OUTPUT,
        metavar="OUT",
        help="Write the witness and a proof of the bound, for `halfspec check`.",
    ),
    json_option,
)


@command(epilog=_EXIT_CODES)
@click.argument("file")
@flags(ValOptions, FormulaReading)
@_solver_flags
@flag(
    "--mse",
    heading=OUTPUTS,
    is_flag=True,
    help="Follow the MaxSAT Evaluation's rules of 2024: one core by default, and exit with 30 for "
    "an optimum, 20 if the hard clauses cannot hold, 10 for any other solution, and 0 for none.",
)
def val(file: str, mse: bool, as_json: bool, **options: Any) -> None:
    """Find the exact value of a formula.

    FILE is DIMACS CNF or WCNF. It may be compressed, or - for standard input.
    """
    from halfspec._solve import solving

    if not mse:
        finish(_watch(solving.val, file, options), as_json=as_json)
    if as_json:
        raise click.UsageError("--mse and --json are two forms of output: give one")
    try:
        solution = _watch(solving.val_for_the_evaluation, file, options)
    except NoVerdict as error:
        error.show()
        click.echo("s UNKNOWN")
    else:
        _finish_as_a_solver(solution)


@command(epilog=_EXIT_CODES)
@click.argument("file")
@flags(ErmOptions, DataReading)
@_solver_flags
def erm(file: str, as_json: bool, **options: Any) -> None:
    """Find the hypothesis with the fewest mistakes.

    FILE is a table or an svmlight file of labelled examples. For rankings, it is a table of games,
    PrefLib ballots or a LOLIB matrix. It may be compressed, or - for standard input.
    """
    from halfspec._solve import solving

    finish(_watch(solving.erm, file, options), as_json=as_json)


def _watch(solve: Callable[..., "Solution"], file: str, options: dict[str, Any]) -> "Solution":
    atexit.register(gc.freeze)  # A last search for garbage would be a twentieth of a short run.
    with exit_codes(file), _status_line("searching") as say:

        def show(lower: object, cost: object) -> None:
            words = f"lower {lower}, " + ("no witness yet" if cost is None else f"cost {cost}")
            is_proving = options["certificate"] and lower == cost
            say("proving the bound, for the certificate" if is_proving else words)

        solution = solve(file, on_progress=show, stop_on_interrupt=True, **options)
    if solution.certificate_note:
        click.echo(printable(f"Warning: {solution.certificate_note}"), err=True)
    if solution.certificate_error:
        click.echo(printable(f"Error: {solution.certificate_error}"), err=True)
    return solution


def _finish_as_a_solver(solution: Any) -> NoReturn:
    if solution.assignment is None:
        status, code = ("UNSATISFIABLE", 20) if solution.status == "infeasible" else ("UNKNOWN", 0)
        click.echo(f"s {status}")
        raise click.exceptions.Exit(code)
    status, code = ("OPTIMUM FOUND", 30) if solution.status == "optimal" else ("SATISFIABLE", 10)
    bits = bytearray(b"0") * solution.problem.phi.n
    for literal in solution.assignment:
        if literal > 0:
            bits[literal - 1] = ord("1")
    click.echo(f"c lower bound {solution.lower}\no {solution.cost}\ns {status}\nv ", nl=False)
    click.echo(bits)
    raise click.exceptions.Exit(code)


@command(epilog="Exit codes: 0 proved, 1 rejected, 2 bad usage or input, 3 only bounds checked.")
@click.argument("file")
@click.argument("certificate")
@flag(
    "--kind", heading=PROBLEM, type=click.Choice(KINDS), help="The kind of formula that you mean."
)
@flag(
    "--class", "name", heading=PROBLEM, type=click.Choice(CLASSES), help="The class that you mean."
)
@flags(AnyReading)
@json_option
def check(
    file: str, certificate: str, kind: str | None, name: str | None, as_json: bool, **reading: Any
) -> None:
    """Check a certificate from val or erm, without a solver.

    The certificate records which problem it solves, and how FILE was read. Both are printed. It is
    rejected if they differ from a flag that you give. A flag that you leave out is taken from the
    certificate, and not from its default.
    """
    from halfspec._solve.certificates import checking

    if kind and name:
        raise click.UsageError("--kind is for a formula and --class for examples: give one")
    with _status_line("starting") as say:

        def show(words: str, share: float) -> None:
            say(f"{words}, {share:.0%}" if share else words)

        result = checking.check(
            file, certificate, problem=kind or name, on_progress=show, **reading
        )
    finish(result, as_json=as_json)


@command()
@click.argument("file", required=False)
@flag(
    "--majority",
    heading=PROBLEM,
    type=int,
    metavar="N",
    help="In place of FILE: MAJ_N and MAJ_N, for odd N.",
)
@json_option
def degree(file: str | None, majority: int | None, as_json: bool) -> None:
    """Find the least degree of a polynomial with a function's sign, and prove it both ways.

    FILE is a truth table, with the inputs and then the output on each row, or the outputs alone.
    Or it is a DNF in DIMACS style, with the header `p dnf VARIABLES TERMS`.
    """
    from halfspec._solve.degree import degree

    with exit_codes(file):
        result = degree(file, majority=majority)
    finish(result, as_json=as_json)


@command()
@click.argument("file")
@flag(
    "--learner", "target", heading=LEARNER, metavar="TARGET", help="As for audit. Default: matrix."
)
@program_flags
@flags(RefuteOptions, FormulaReading)
@json_option
def refute(file: str, as_json: bool, **options: Any) -> None:
    """Tell a random 3MAJ formula from one of high value, with a learner.

    FILE is DIMACS, and each clause is read as the majority of its three literals.
    """
    from halfspec._solve import refuting

    with exit_codes(file):
        try:
            result = refuting.refute(file, learner_from(options, default="matrix"), **options)
        except refuting.LearnerError as error:
            raise click.ClickException(printable(str(error), keep_lines=True)) from error
    finish(result, as_json=as_json)


@command()
@flags(GenerateOptions)
@flag("--out", "-o", heading=OUTPUTS, type=OUTPUT, help="Default: print it.")
def generate(out: Path | None, **options: Any) -> None:
    """Write a random or planted 3CNF or 3MAJ formula, as DIMACS."""
    from halfspec._solve import refuting

    text = str(refuting.generate(**options))
    if out:
        write_whole(out, text)
    else:
        click.echo(text, nl=False)


@contextmanager
def _status_line(words: str) -> Iterator[Callable[[str], None]]:
    """A terminal gets one line that is rewritten. A log gets a line for each second with news."""
    is_over = Event()

    def say(news: str) -> None:
        nonlocal words
        words = news

    def keep_showing() -> None:
        started, is_terminal = time.monotonic(), sys.stderr.isatty()
        shown = None
        while not is_over.wait(1 if shown else _QUIET_SECONDS):
            is_news, shown = words != shown, words
            line = f"{time.monotonic() - started:.0f} s: {shown}"
            if is_terminal:
                click.echo(f"\r{line}\x1b[K", err=True, nl=False)
            elif is_news:
                click.echo(line, err=True)
        if is_terminal and shown:
            click.echo("\r\x1b[K", err=True, nl=False)

    thread = Thread(target=keep_showing, daemon=True)
    thread.start()
    try:
        yield say
    finally:
        is_over.set()
        thread.join()
