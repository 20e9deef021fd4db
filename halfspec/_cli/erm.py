"""`halfspec erm`."""

from typing import TYPE_CHECKING, Any

import click

from halfspec._cli.command import exit_codes
from halfspec._cli.common import class_option
from halfspec._cli.reading_options import reading_flags
from halfspec._cli.solve import finish, oracle_command, solve

if TYPE_CHECKING:
    from halfspec._read.dataset import Dataset
    from halfspec._read.games import Games
    from halfspec._solve.ranking import RankResult
    from halfspec.spec.hypotheses import Halfspace


@oracle_command(
    "z3, boxes or cores (halfspace), polynomial, semidefinite or enumeration (binary), "
    "subsets or cuts (ranking)"
)
@click.option(
    "--places",
    is_flag=True,
    help="For a ranking, take the time to find each player's range over all the best ones.",
)
@class_option("class_name")
@reading_flags
def erm(file: str, class_name: str, reading: dict[str, Any], as_json: bool, **options: Any) -> None:
    """Find the hypothesis with the fewest mistakes.

    FILE is a CSV or svmlight file of labelled examples. For rankings, it is a CSV file of games,
    PrefLib ballots or a LOLIB matrix. It may be compressed, or - for standard input.
    """
    from halfspec._read.reading import Reading

    if class_name != "ranking" and options.pop("places"):
        raise click.UsageError("--places is for --class ranking")
    with exit_codes(file):
        data, result, extras = solve(file, Reading.of(class_name, **reading), **options)
    if class_name == "ranking":
        witness = _ranking(result, data, as_json, options["places"])
    elif as_json:
        witness = {**vars(result.hypothesis), **data.description()}
    else:
        witness = _halfspace_in_words(result.hypothesis, data)
    bounds = {name: getattr(result, name) for name in ("status", "cost", "lower", "error")}
    finish({**bounds, **witness, "engine": result.engine, **extras}, as_json)


def _ranking(result: "RankResult", games: "Games", as_json: bool, asked: bool) -> dict[str, Any]:
    if as_json:
        places = {"places": result.places} if asked else {}
        return {"ranking": result.ranking, "unique": result.unique, **places, "note": games.note}
    lines = []
    for place, player in enumerate(result.ranking, 1):
        best, worst = result.places[player] if result.places else (place, place)
        name = player if player.isprintable() else repr(player)
        lines.append(f"{place}. {name}" + (f" (from {best} to {worst})" if best < worst else ""))
    unique = {
        True: "yes",
        False: "no (other rankings are as good, and --places gives each player's range)",
        None: "unknown (it could not be settled in time)",
    }[result.unique]
    return {
        "ranking": "\n".join(lines),
        "unique": "no" if asked and result.unique is False else unique,
        "places": "unknown (the search was stopped)" if asked and not result.places else None,
        "note": games.note,
    }


def _halfspace_in_words(h: "Halfspace", data: "Dataset") -> dict[str, Any]:
    from halfspec._core.text import table

    if data.features is None:  # There are too many to list.
        used = [f"{data.feature(i)}:{w}" for i, w in enumerate(h.weights) if w]
        return {"weights": [*used, "(the others are 0)"], "bias": h.bias, "data": str(data)}
    if data.names is None:
        return {**vars(h), "index_base": data.index_base, "data": str(data)}
    rows = [*zip(h.weights, data.names, strict=True), (h.bias, "(the bias)")]
    return {
        "rule": "+1 where the weighted sum is at least 0\n" + table(rows, right=[0]),
        "data": str(data),
    }
