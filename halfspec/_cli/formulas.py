"""`halfspec refute` and `halfspec generate`."""

from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any, Literal

import click

from halfspec._cli.command import BadInput, command, exit_codes
from halfspec._cli.common import echo_json, json_option, seed_option, write_whole
from halfspec._cli.learner_options import learner_from, learner_options
from halfspec._cli.outputs import OUTPUT

if TYPE_CHECKING:
    from halfspec._solve.refuting import Refutation


@command()
@click.argument("file")
@click.option("--learner", "target", metavar="TARGET", help="As for audit. Default: matrix.")
@learner_options
@click.option("--amplify", is_flag=True, help="Repeat, so that a miss has probability 2^-n.")
@click.option("--fit-timeout", type=float, default=600, metavar="SECONDS", help="Default: 600.")
@seed_option
@json_option
def refute(file: str, amplify: bool, as_json: bool, **options: Any) -> None:
    """Tell a random 3MAJ formula from one of high value, with a learner.

    FILE is DIMACS, and each clause is read as the majority of its three literals.
    """
    from halfspec._read.dimacs import read_dimacs
    from halfspec._solve import refuting
    from halfspec.spec.refutation import repetitions

    with exit_codes(file):
        learner = learner_from(options, default="matrix")
        phi = read_dimacs(file, "maj")
        runs = repetitions(len(phi.variables)) if amplify else 1
        try:
            result = refuting.refute(phi, learner, repetitions=runs, **options)
        except refuting.LearnerError as error:
            raise click.ClickException(str(error)) from error
    if as_json:
        echo_json(result.to_json())
    else:
        click.echo("\n\n".join(fill(paragraph, 96) for paragraph in _in_words(result)))


def _in_words(r: "Refutation") -> list[str]:
    side = "at most" if r.answer == "exceptional" else "above"
    answer = (
        f"{r.answer}: {r.learner} learnt from {r.subsample:,} of the {r.clauses:,} clauses, and "
        f"its error on all of them is {r.error} (about {float(r.error):.4f}), which is {side} 3/8."
    )
    if r.guaranteed:
        miss = "1/4" if r.repetitions == 1 else f"4^-{r.repetitions}"
        soundness = (
            "Guaranteed: a formula of value 0.74 or more is called typical with probability at "
            f"most {miss}, if the learner meets its sample size."
        )
    elif r.sample_size is None:
        soundness = "Not guaranteed: the learner states no sample size."
    else:
        soundness = (
            f"Not guaranteed: the formula is too small. The learner needs {r.sample_size:,} "
            f"examples, which takes {100 * r.sample_size - 99:,} clauses."
        )
    if not r.guaranteed and r.answer == "typical":
        soundness += ' So "typical" does not show that the value is low.'
    chance = f"{float(r.false_alarm):.2g}"
    return [
        answer,
        soundness,
        f"A random formula this long is exceptional with probability at most about {chance}.",
    ]


@command()
@click.option("--kind", type=click.Choice(["cnf", "maj"]), default="cnf", help="Default: cnf.")
@click.option("--n", type=click.IntRange(3, 10**6), required=True, help="The number of variables.")
@click.option(
    "--m", type=click.IntRange(0, 5 * 10**6), required=True, help="The number of clauses."
)
@click.option("--planted", is_flag=True, help="Hide an assignment that satisfies the clauses.")
@click.option("--value", metavar="V", help="Plant one that satisfies this share of them.")
@click.option("--out", "-o", type=OUTPUT, help="Default: print it.")
@seed_option
def generate(
    kind: Literal["cnf", "maj"],
    n: int,
    m: int,
    planted: bool,
    value: str | None,
    out: Path | None,
    seed: int,
) -> None:
    """Write a random or planted 3CNF or 3MAJ formula, as DIMACS."""
    from numpy.random import default_rng

    from halfspec import impl
    from halfspec._audit.terms import read_number
    from halfspec._read.dimacs import dimacs_text

    comments = [f"3{kind.upper()} from halfspec generate, seed {seed}"]
    if planted or value is not None:
        try:
            share = read_number("the value", 1 if value is None else value)
            phi, psi = impl.planted_formula(n, m, kind, default_rng(seed), share)
        except ValueError as error:
            raise BadInput(str(error)) from error
        comments.append(f"planted, at cost {phi.cost(psi)}: {' '.join(map(str, psi))}")
    else:
        phi = impl.random_formula(n, m, kind, default_rng(seed))
    text = dimacs_text(phi, comments)
    if out:
        write_whole(out, text)
    else:
        click.echo(text, nl=False)
