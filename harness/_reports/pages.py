"""From a result's JSON to its page."""

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any, Protocol

from jinja2 import Environment, PackageLoader, StrictUndefined

from halfspec import impl, spec
from halfspec._core.report import Report

_MOST_CHARACTERS, _MOST_ROWS = 4000, 50


class _Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def html_report(result: _Result) -> str:
    """The page for a result of `verify`, `audit`, `replay`, `gate` or `tradeoff`."""
    document = result.to_json()
    marks = {"claims": "verify", "sizes": "audit"}
    job = next((job for field, job in marks.items() if field in document), None)
    job = result.job if isinstance(result, Report) else job
    if job is None:
        raise ValueError(f"there is no page for a {type(result).__name__}")
    environment = Environment(
        loader=PackageLoader("halfspec._reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data": _data, "share": _share, "count": "{:,}".format}
    helpers = {"staircase": _staircase}
    fields = {"sizes": lambda: _sizes(result), **helpers}
    fields |= result.page_fields() if isinstance(result, Report) else {}
    page = environment.get_template(f"{job}.html").render(job=job, report=document, **fields)
    # What a learner printed may hold bytes that are no text.
    return page.encode(errors="replace").decode()


def _data(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    more = len(text) - _MOST_CHARACTERS
    return text if more <= 0 else f"{text[:_MOST_CHARACTERS]} … and {more:,} more characters"


def _share(value: str | int) -> float:
    return float(Fraction(value))


def _sizes(audit: Any) -> Iterator[dict[str, Any]]:
    """For each size its JSON and its words, and a distribution's examples with both answers."""
    from halfspec._audit import text
    from halfspec._audit.counterexample import Counterexample

    for size in audit.sizes:
        found, rows, witness = size.counterexample, [], ""
        if isinstance(found, Counterexample):
            witness = text.witness_in_words(found)
            for (x, y), mass in islice(found.distribution.items(), _MOST_ROWS):
                answers = {"learner": found.answers[x], "witness": found.witness(x)}
                point = text.point_in_words(x, size.guarantee)
                rows.append({"x": point, "y": y, "mass": mass, **answers})
        claim = text.claim(audit.learner, size.guarantee)
        words = {"claim": claim, "text": text.describe(audit.learner, size, audit.alpha)}
        yield {**size.to_json(), **words, "rows": rows, "witness": witness}


def _staircase(steps: tuple[int, ...] = (1, 2, 3)) -> dict[str, Any]:
    rows, columns = impl.embed_staircase(steps)
    whole = spec.tensor(spec.triangular(len(steps) + 1), spec.ones(len(steps)))
    part = spec.submatrix(whole, rows, columns)
    return {"whole": whole, "part": part, "rows": rows, "columns": columns}
