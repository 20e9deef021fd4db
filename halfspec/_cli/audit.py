"""`halfspec audit`, `replay`, `samples` and `compare`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from halfspec._cli.command import command, exit_codes
from halfspec._cli.common import (
    finish,
    html_option,
    jobs_option,
    json_option,
    junit_option,
    progress_bar,
    scheduler_option,
    seed_option,
    write_whole,
    writing,
)
from halfspec._cli.flags import Decorator
from halfspec._cli.learner_options import (
    convention_options,
    learner_from,
    learner_options,
    python_options,
)
from halfspec._cli.loading import load_option
from halfspec._cli.outputs import OUTPUT
from halfspec._cli.reading_options import reading_flags

_LEARNERS = """\b
TARGET is package.module:Name, path/to/file.py:Name or a built-in learner,
such as table, erm, exact or lp. It is a class or factory in scikit-learn's
style, with predict(X) and fit(X, y), or partial_fit(X, y) for --mistakes. For
any other program, give --command, or --train and --predict.

\b
Exit codes: 0 passed, 1 refuted or faulty, 2 bad usage or input, 3 stopped early."""


def _split(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """A list is written with commas or spaces, or by giving the option again."""
    words = [word for text in given for word in text.replace(",", " ").split() or [text]]
    if option.name == "n":
        return [click.INT(word, option, context) for word in words] or None
    return words or None


def _bound(context: click.Context, option: click.Parameter, given: str | None) -> Any:
    if given is None:
        return None
    return "own" if given.strip().lower() == "own" else click.INT(given, option, context)


def _flag(name: str, words: str) -> Decorator:
    return click.option(name, is_flag=True, help=words)


def _value(name: str, metavar: str, words: str, **details: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=words, **details)


def _together(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_noise_options = _together(
    _value(
        "--noise",
        "KIND:ETA",
        "Labels are a member's, flipped with probability ETA (random:ETA), "
        "or with each point's own of at most ETA (massart:ETA).",
    ),
    _value("--factor", "C", "Allow C OPT + epsilon."),
    click.option(
        "--bound",
        type=click.Choice(["opt", "eta"], case_sensitive=False),
        help="With eta, allow ETA + epsilon.",
    ),
)
_claim_options = _together(
    click.option(
        "--class",
        "hypotheses",
        metavar="CLASS",
        default="halfspace",
        help="Over sparse vectors: halfspace (the default), binary or ranking. Over real vectors: "
        "linear. Over the cube: conjunction, disjunction, dnf, decision-list, tree, "
        "weighted-halfspace, intersection or ptf. Or your own, with --load.",
    ),
    _value(
        "--n",
        "N[,N...]",
        "The dimension. Default: 6, or 2 for linear.",
        multiple=True,
        callback=_split,
    ),
    _value("--k", "K", "The most nonzeros in a sparse point. Default: 2.", type=int),
    _value(
        "--size",
        "S",
        "Over the cube: the most literals, terms, leaves, weight or degree.",
        type=int,
    ),
    _value("--term-length", "R", "For dnf: the most literals in a term.", type=int),
    _value(
        "--margin", "G", "For linear: points are in the unit ball, G or more from the boundary."
    ),
    _value("--epsilon", "E[,E...]", "The accuracy. Default: 0.1.", multiple=True, callback=_split),
    _value("--delta", "D", "The failure probability allowed. Default: 0.1."),
    _flag("--realizable", "Claim it only where OPT = 0."),
    _noise_options,
    _flag("--uniform", "Claim it only for the uniform distribution, over the cube or a list."),
)
_input_options = _together(
    _value(
        "--samples",
        "M",
        "Default: its own sample_size, or else a number that the report states.",
        type=int,
    ),
    _value("--mistakes", "M|own", "Test this mistake bound instead.", callback=_bound),
    _value("--data", "FILE", "Add your own sample or games. It sets the default n and k."),
    reading_flags,
)
_run_options = _together(
    convention_options,
    _flag("--proper", "Check too that each hypothesis is in the class."),
    _flag("--erm", "Check too that no member of the class has a lower training error."),
    _value("--alpha", "A", "The chance of refuting a sound learner. Default: 0.001."),
    _value("--effort", "X", "Scales the number of runs. Default: 1.", type=float),
    _value("--time-limit", "SECONDS", "Stop then, as Ctrl-C does.", type=float),
    _value("--fit-timeout", "SECONDS", "For each fit or predict. Default: 60.", type=float),
    load_option,
    seed_option,
    jobs_option,
    json_option,
    junit_option,
    html_option,
    scheduler_option,
)
_one_learner = _together(
    click.argument("target", required=False),
    learner_options,
    click.option("--save", type=OUTPUT, help="Write the counterexample, for replay."),
)


@command(epilog=_LEARNERS)
@_claim_options
@_input_options
@_one_learner
@_run_options
def audit(**options: Any) -> None:
    """Test a learner's guarantee, and look for a small counterexample.

    The claim is that on every distribution, Pr[Err(h) > OPT + epsilon] <= delta.
    """
    _run_one("audit", [], **options)


@command(epilog=_LEARNERS)
@click.argument("file")
@_value("--samples", "M", "In place of the saved number.", type=int)
@_value("--epsilon", "E", "In place of the saved accuracy.")
@_value("--delta", "D", "In place of the saved failure probability.")
@_value("--mistakes", "M|own", "In place of the saved mistake bound.", callback=_bound)
@_noise_options
@_one_learner
@_run_options
def replay(file: str, **options: Any) -> None:
    """Test a learner on a saved counterexample, with fresh randomness."""
    _run_one("replay", [file], **options)


@command(
    epilog="Exit codes: 0 some size passed, 1 none did, 2 bad usage or input, 3 stopped early."
)
@_claim_options
@_value("--most", "M", "The largest sample to try. Default: 100000.", type=int)
@_one_learner
@_run_options
def samples(**options: Any) -> None:
    """Find how many examples a learner needs.

    It gives the largest size that it can refute, and the least above that at which the whole audit
    passes. TARGET is as for audit. With a list for --n or --epsilon, --html plots the curve.
    """
    _run_one("samples", [], **options)


@command(epilog="Exit codes: 0 all passed, 1 some did not, 2 bad usage or input, 3 stopped early.")
@click.argument("targets", metavar="TARGET...", nargs=-1)
@_value(
    "--command",
    "'PROGRAM ARGS'",
    "A program that speaks the protocol. It may be repeated.",
    multiple=True,
)
@_claim_options
@_input_options
@python_options
@click.option("--csv", type=OUTPUT, help="Write the table too, for a spreadsheet.")
@_run_options
def compare(
    targets: tuple[str, ...],
    command: tuple[str, ...],
    csv: Path | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Audit many learners under one claim, in one table.

    Each TARGET is as for audit. One that does not load, hangs or crashes gets its row, and the rest
    go on. --alpha and --time-limit hold for each learner.
    """
    if not (targets or command):
        raise click.UsageError("name the learners, such as table lp mine.py:Mine")
    with exit_codes(), progress_bar() as show:
        from halfspec._audit import comparing
        from halfspec._learners.targets import Unchecked

        learners = [*targets, *map(Unchecked, command)]
        result = comparing.compare(learners, **_given(options), on_progress=show)

    def write_table() -> None:
        if csv:
            write_whole(csv, result.to_csv())

    finish(result, as_json=as_json, junit=junit, html=html, first=write_table)


def _run_one(
    job: str,
    files: list[str],
    save: Path | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    with exit_codes(), progress_bar() as show:
        import halfspec

        learner = learner_from(options)
        result = getattr(halfspec, job)(*files, learner, **_given(options), on_progress=show)

    def write_counterexample() -> None:
        if save:
            with writing(save):
                words = f"Saved as {save}." if result.save(save) else "There is nothing to save."
            click.echo(words, err=True)

    finish(result, as_json=as_json, junit=junit, html=html, first=write_counterexample)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {**options.pop("reading", {}), **options, "stop_on_interrupt": True}
    return {name: value for name, value in given.items() if value is not None}
