"""Examples against n, and time against examples."""

import io
from base64 import b64encode
from collections.abc import Sequence
from textwrap import fill
from typing import Any, Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from halfspec._core.text import printable
from halfspec._tradeoff.words import growth

PANELS = ("examples", "time")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9")
_MARKERS = "osD^vPX*"
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "halfspec",
}


def families_of(document: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(curve["family"] for curve in document["curves"]))


def picture(
    document: dict[str, Any],
    form: Literal["png", "svg"],
    families: Sequence[str] = (),
    panels: Sequence[str] = PANELS,
) -> bytes:
    """A row for each family, and a column for each panel."""
    families = families or families_of(document)
    with rc_context(_STYLE):
        figure = Figure(figsize=(5 * len(panels), 4.3 * len(families)), layout="constrained")
        grid = figure.subplots(len(families), len(panels), squeeze=False)
        for row, family in zip(grid, families, strict=True):
            curves = [curve for curve in document["curves"] if curve["family"] == family]
            for axes, panel in zip(row, panels, strict=True):
                _draw(axes, curves, panel)
        file = io.BytesIO()
        figure.savefig(file, format=form, dpi=130, metadata={"Date": None})
    return file.getvalue()


def charts(document: dict[str, Any]) -> list[tuple[str, str]]:
    """For a page, words and an SVG in base 64. One image a panel, so that they can stack."""
    return [
        (
            f"{panel}, on {family} labels",
            b64encode(picture(document, "svg", [family], [panel])).decode(),
        )
        for family in families_of(document)
        for panel in PANELS
    ]


def _draw(axes: Axes, curves: list[dict[str, Any]], panel: str) -> None:
    across, up = ("n", "samples") if panel == "examples" else ("samples", "seconds")
    for number, curve in enumerate(curves):
        points = [point for point in curve["points"] if point["samples"]]
        name = printable(curve["learner"])
        name = name if len(name) <= 28 else "…" + name[-27:]
        shows_growth = panel == "examples" or not points
        axes.plot(
            [point[across] for point in points],
            [max(point[up], 1e-5) for point in points],
            color=_COLOURS[number % len(_COLOURS)],
            marker=_MARKERS[number % len(_MARKERS)] if points else "x",
            linestyle="-" if points else "",
            markersize=4,
            # Matplotlib hides a label that starts with an underscore.
            label=fill(f" {name}: {growth(curve)}" if shows_growth else f" {name}", 42),
        )
        for point in points[-1:] if panel == "time" else ():
            place = (point[across], max(point[up], 1e-5))
            axes.annotate(
                f"n = {point['n']}", place, (0, 5), textcoords="offset points", ha="center"
            )
    if any(point["samples"] for curve in curves for point in curve["points"]):
        axes.set(xscale="log", yscale="log")
        for axis in (axes.xaxis, axes.yaxis):
            is_narrow = axis.get_view_interval()[1] < 30 * axis.get_view_interval()[0]
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_narrow else (1,)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            axis.set_minor_formatter(NullFormatter())
    words = {"n": "n", "samples": "examples to come within ε of OPT", "seconds": "seconds to fit"}
    axes.set(title=f"{curves[0]['family']} labels", xlabel=words[across], ylabel=words[up])
    axes.margins(0.08)
    axes.grid(alpha=0.25)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2, frameon=False, fontsize=8)
