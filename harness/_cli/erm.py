"""`halfspec erm`."""

from typing import Any

from halfspec._cli.common import class_option, exit_codes
from halfspec._cli.reading_options import reading_options
from halfspec._cli.solve import finish, oracle_command, solve


@oracle_command(
    "z3, cores (halfspace), polynomial or enumeration (binary), subsets or cuts (ranking)"
)
@class_option("class_name")
@reading_options
def erm(
    file: str,
    class_name: str,
    format: str | None,
    columns: str | None,
    score: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the hypothesis with the fewest mistakes.

    FILE is an svmlight file of vectors with entries -1, 0 and 1. For rankings, it is a CSV file
    with the columns winner and loser and perhaps count, or a LOLIB matrix. It may be compressed,
    or - for standard input.
    """
    from halfspec._formats.reading import Reading

    with exit_codes(file):
        reading = Reading.of(class_name, format, columns, score)
        data, result, extras = solve(file, reading, **options)
    if class_name == "ranking":
        witness = {"ranking": [data.players[i - 1] for i in result.hypothesis.order]}
    else:
        witness = {**vars(result.hypothesis), "index_base": data.index_base}
    bounds = {name: getattr(result, name) for name in ("status", "cost", "lower", "error")}
    finish({**bounds, **witness, "engine": result.engine, **extras}, as_json)
