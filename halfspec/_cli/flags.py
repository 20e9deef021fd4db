"""A command's flags, made from the classes that declare its options, and its help."""

from collections.abc import Callable
from dataclasses import Field
from functools import wraps
from inspect import get_annotations
from typing import Any, TypeAlias

import click

from halfspec._core.naming import flag_for
from halfspec._core.options import Declaration, Options

Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]


class Flag(click.Option):
    """An option that knows where in the help it stands."""

    def __init__(self, *arguments: Any, heading: str, **details: Any) -> None:
        super().__init__(*arguments, **details)
        self.heading = heading


def flag(*names: str, heading: str, help: str, **details: Any) -> Decorator:
    """One that only the command has, such as a file to write. The others come from `flags`."""
    return click.option(*names, cls=Flag, heading=heading, help=help, **details)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def flags(*groups: type[Options]) -> Decorator:
    """Add a flag for each option. The command gets a keyword for each one that was given."""
    made = {
        each.name: _flag(each, declared, _heading(group, each.name))
        for group in groups
        for each, declared in group.declarations()
        if declared.has_flag
    }

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def command(**values: Any) -> None:
            left_out = {name for name in made if values[name] is None}
            function(**{name: value for name, value in values.items() if name not in left_out})

        return together(*made.values())(command)

    return decorate


def _heading(group: type[Options], keyword: str) -> str:
    declarer: type[Options] = next(c for c in group.__mro__ if keyword in get_annotations(c))
    return declarer.heading


def _flag(field: "Field[Any]", declared: Declaration, heading: str) -> Decorator:
    name, help = flag_for(field.name), declared.help
    if field.default is False:
        return flag(name, field.name, heading=heading, help=help, is_flag=True, default=None)
    if declared.parse is bool:
        names = f"{name}/{flag_for(f'no_{field.name}')}"
        return flag(names, field.name, heading=heading, help=help, default=None)
    if isinstance(field.default, str | int | float):
        help += f" Default: {field.default}."

    def parse(context: click.Context, option: click.Parameter, given: Any) -> Any:
        try:
            return None if given in (None, ()) else declared.parse(given)
        except ValueError as error:
            raise click.BadParameter(str(error)) from error

    numbers: dict[object, click.ParamType[Any]] = {int: click.INT, float: click.FLOAT}
    choices = declared.choices and click.Choice(declared.choices, case_sensitive=False)
    return flag(
        name,
        field.name,
        heading=heading,
        help=help,
        metavar=declared.metavar,
        type=choices or numbers.get(declared.parse),
        multiple=declared.is_repeated,
        callback=parse,
    )
