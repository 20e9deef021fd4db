"""One look for every plot."""

import io
from base64 import b64encode
from collections.abc import Callable
from typing import Any, Literal

from matplotlib import rc_context
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from halfspec._core.text import printable

COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "osD^vPX*"
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "halfspec",
}


def rendered(
    draw: Callable[[Figure], None], inches: tuple[float, float], form: Literal["png", "svg"] = "svg"
) -> bytes:
    file = io.BytesIO()
    with rc_context(_STYLE):
        figure = Figure(figsize=inches, layout="constrained")
        draw(figure)
        figure.savefig(file, format=form, dpi=130, metadata={"Date": None})
    return file.getvalue()


def number_plainly(axis: Axis) -> None:
    """For a logarithmic axis, whose own labels need the TeX that users' names must not get."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 50 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def for_page(svg: bytes) -> str:
    """The `src` of an image."""
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"


def label(name: str, most: int = 28) -> str:
    """A user's name for something, short enough for a plot."""
    name = printable(name)
    return name if len(name) <= most else "…" + name[1 - most :]
