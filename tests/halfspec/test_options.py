"""An option is declared once, and is a keyword in Python and a flag in a command."""

import inspect
import json
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import click
import numpy as np
import pytest
from click.testing import CliRunner

import halfspec
import halfspec.extend
import halfspec.oracles
from halfspec._cli import main
from halfspec._cli.command import command
from halfspec._cli.flags import flags
from halfspec._core.codec import to_json
from halfspec._core.naming import named
from halfspec._core.options import keywords, option, whole
from halfspec._core.running import Seeded


@dataclass(frozen=True, kw_only=True)
class Brewing(Seeded):
    heading = "The tea"
    cups_wanted: int = option(2, "How many.", check=whole(1), parse=int)
    milk: bool = option(False, "Add milk.")


@keywords
def brew(leaves, *, options: Brewing):
    """Make tea."""
    if leaves == "green" and options.milk:
        raise ValueError(f"leave out {named('milk', True)}")
    return [leaves][options.seed], options.cups_wanted, options.milk


@command()
@click.argument("leaves")
@flags(Brewing)
def brew_command(leaves, **options):
    click.echo(brew(leaves, **options))


def run(*arguments):
    return CliRunner().invoke(brew_command, arguments)


def test_the_keywords_and_the_flags_agree():
    assert run("black").stdout == f"{brew('black')}\n" == "('black', 2, False)\n"
    assert run("black", "--cups-wanted", "3", "--milk").stdout == "('black', 3, True)\n"
    assert list(inspect.signature(brew).parameters) == ["leaves", "seed", "cups_wanted", "milk"]
    assert "cups_wanted: How many." in brew.__doc__
    with pytest.raises(TypeError, match="sugar"):
        brew("black", sugar=1)


def test_an_error_names_the_option_as_it_was_given():
    with pytest.raises(halfspec.OptionError, match=r"^cups_wanted must be a whole number"):
        brew("black", cups_wanted=0)
    with pytest.raises(ValueError, match="leave out milk=True"):
        brew("green", milk=True)
    assert "Error: --cups-wanted must be" in run("black", "--cups-wanted", "0").stderr
    assert "leave out --milk\n" in run("green", "--milk").stderr


def test_the_help_puts_the_subject_first():
    lines = run("--help").stdout.splitlines()
    assert [line for line in lines if line.endswith(":")] == ["The tea:", "Running:", "Output:"]


def test_a_fault_of_our_own_is_no_verdict():
    result = run("black", "--seed", "1")
    assert (result.exit_code, "a fault in halfspec" in result.stderr) == (3, True)


def test_a_mistyped_command_gets_a_suggestion(real_cli):
    run = real_cli("verfy")
    assert run.returncode == 2
    assert "'verify'" in run.stderr


def test_the_three_jobs_lead_the_help(cli):
    listed = [line.split()[0] for line in cli("--help").stdout.splitlines() if line.strip()]
    commands = [word for word in listed if word in main.commands]
    assert len(set(commands)) == len(main.commands) == 18
    assert commands.index("verify") < commands.index("audit") < commands.index("gate")
    assert commands.index("gate") < commands.index("erm")


@pytest.mark.parametrize("name", sorted(set(filter(str.islower, halfspec.__all__)) - {"learner"}))
def test_no_public_function_hides_its_keywords(name):
    """Those of `learner` are the learner's own."""
    kinds = [p.kind for p in inspect.signature(getattr(halfspec, name)).parameters.values()]
    assert inspect.Parameter.VAR_KEYWORD not in kinds


def test_the_errors_share_a_base_class():
    modules = [halfspec, halfspec.oracles, halfspec.extend]
    errors = [getattr(m, name) for m in modules for name in m.__all__ if name.endswith("Error")]
    assert len(errors) > 5
    assert all(issubclass(error, halfspec.HalfspecError) for error in errors)


def test_json_keeps_every_digit():
    assert to_json([10**5000, Fraction(-1, 10**5000)]) == ["1" + "0" * 5000, "-1/1" + "0" * 5000]


def test_json_keeps_floats():
    values = [0.25, np.float32(0.5), np.int64(3), np.True_, np.eye(1), Decimal("0.1"), float("nan")]
    assert json.dumps(to_json(values)) == '[0.25, 0.5, 3, true, [[1.0]], "0.1", "nan"]'
