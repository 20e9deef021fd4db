"""`halfspec erm`."""

from typing import TYPE_CHECKING, Any

from halfspec._cli.common import class_option, exit_codes
from halfspec._cli.reading_options import reading_flags
from halfspec._cli.solve import finish, oracle_command, solve

if TYPE_CHECKING:
    from halfspec._formats.dataset import Dataset
    from halfspec._formats.games import Games
    from halfspec.spec.hypotheses import Halfspace, Ranking


@oracle_command(
    "z3, cores (halfspace), polynomial or enumeration (binary), subsets or cuts (ranking)"
)
@class_option("class_name")
@reading_flags
def erm(file: str, class_name: str, reading: dict[str, Any], as_json: bool, **options: Any) -> None:
    """Find the hypothesis with the fewest mistakes.

    FILE is a CSV or svmlight file of labelled examples. For rankings, it is a CSV file of games,
    PrefLib ballots or a LOLIB matrix. It may be compressed, or - for standard input.
    """
    from halfspec._formats.reading import Reading

    with exit_codes(file):
        data, result, extras = solve(file, Reading.of(class_name, **reading), **options)
    if class_name == "ranking":
        witness = _ranking(result.hypothesis, data)
    elif as_json:
        witness = {**vars(result.hypothesis), **data.description()}
    else:
        witness = _halfspace_in_words(result.hypothesis, data)
    bounds = {name: getattr(result, name) for name in ("status", "cost", "lower", "error")}
    finish({**bounds, **witness, "engine": result.engine, **extras}, as_json)


def _ranking(h: "Ranking", games: "Games") -> dict[str, Any]:
    return {"ranking": [games.players[i - 1] for i in h.order], "note": games.note}


def _halfspace_in_words(h: "Halfspace", data: "Dataset") -> dict[str, Any]:
    from halfspec._core.text import table

    if data.names is None:
        return {**vars(h), "index_base": data.index_base, "data": str(data)}
    rows = [*zip(h.weights, data.names, strict=True), (h.bias, "(the bias)")]
    return {
        "rule": "+1 where the weighted sum is at least 0\n" + table(rows, right=[0]),
        "data": str(data),
    }
