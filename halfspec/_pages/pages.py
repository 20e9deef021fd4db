"""From a result's JSON to its page."""

import json
from fractions import Fraction

from jinja2 import Environment, PackageLoader, StrictUndefined

from halfspec._core.report import Report

_MOST_CHARACTERS = 4000


def html_report(result: Report) -> str:
    """The page for the result of any job, such as `verify`, `audit` or `gate`."""
    if not isinstance(result, Report):
        raise ValueError(f"there is no page for a {type(result).__name__}")
    environment = Environment(
        loader=PackageLoader("halfspec._pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"data": _data, "share": _share, "count": "{:,}".format}
    fields = {"job": result.job, "report": result.to_json(), "text": str(result)}
    template = environment.select_template([f"{result.job}.html", "plain.html"])
    page = template.render(fields | result.page_fields())
    # What a learner printed may hold bytes that are no text.
    return page.encode(errors="replace").decode()


def _data(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    more = len(text) - _MOST_CHARACTERS
    return text if more <= 0 else f"{text[:_MOST_CHARACTERS]} … and {more:,} more characters"


def _share(value: str | int) -> float:
    return float(Fraction(value))
