"""Examples against n, and time against examples."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from halfspec._core.figures import COLOURS, MARKERS, for_page, label, number_plainly, rendered
from halfspec._measure.tradeoff.words import growth

PANELS = ("examples", "time")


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

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(families), len(panels), squeeze=False)
        for row, family in zip(grid, families, strict=True):
            curves = [curve for curve in document["curves"] if curve["family"] == family]
            for axes, panel in zip(row, panels, strict=True):
                _draw(axes, curves, panel)

    return rendered(draw, (5 * len(panels), 4.3 * len(families)), form)


def charts(document: dict[str, Any]) -> list[tuple[str, str]]:
    """For a page, words and an image. One image a panel, so that they can stack."""
    return [
        (f"{panel}, on {family} labels", for_page(picture(document, "svg", [family], [panel])))
        for family in families_of(document)
        for panel in PANELS
    ]


def _draw(axes: Axes, curves: list[dict[str, Any]], panel: str) -> None:
    across, up = ("n", "samples") if panel == "examples" else ("samples", "seconds")
    for number, curve in enumerate(curves):
        points = [point for point in curve["points"] if point["samples"]]
        name = label(curve["learner"])
        shows_growth = panel == "examples" or not points
        axes.plot(
            [point[across] for point in points],
            [max(point[up], 1e-5) for point in points],
            color=COLOURS[number % len(COLOURS)],
            marker=MARKERS[number % len(MARKERS)] if points else "x",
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
        number_plainly(axes.xaxis)
        number_plainly(axes.yaxis)
    words = {"n": "n", "samples": "examples to come within ε of OPT", "seconds": "seconds to fit"}
    axes.set(title=f"{curves[0]['family']} labels", xlabel=words[across], ylabel=words[up])
    axes.margins(0.08)
    axes.grid(alpha=0.25)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2, frameon=False, fontsize=8)
