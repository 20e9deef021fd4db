"""The pictures of `tradeoff` and `race`."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from halfspec._core.figures import COLOURS, MARKERS, for_page, label, number_plainly, rendered
from halfspec._core.output import write_whole
from halfspec._core.report import Report
from halfspec._measure.curves import growth

PANELS = ("examples", "time")
_LEAST_SECONDS = 1e-5


def save(result: Report, picture: Callable[..., bytes], folder: Path) -> Path:
    document, stem = result.to_json(), Path(folder, result.job)
    write_whole(stem.with_suffix(".json"), json.dumps(document) + "\n")
    for form in ("svg", "png"):
        write_whole(stem.with_suffix(f".{form}"), picture(document, form))
    return stem.with_suffix(".png")


def families_of(document: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(curve["family"] for curve in document["curves"]))


def curves_picture(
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
                _draw_curves(axes, curves, panel)

    return rendered(draw, (5 * len(panels), 4.3 * len(families)), form)


def charts(document: dict[str, Any]) -> list[tuple[str, str]]:
    """For a page, words and an image. One image a panel, so that they can stack."""
    return [
        (
            f"{panel}, on {family} labels",
            for_page(curves_picture(document, "svg", [family], [panel])),
        )
        for family in families_of(document)
        for panel in PANELS
    ]


def _draw_curves(axes: Axes, curves: list[dict[str, Any]], panel: str) -> None:
    across, up = ("n", "samples") if panel == "examples" else ("samples", "seconds")
    for number, curve in enumerate(curves):
        points = [point for point in curve["points"] if point["samples"]]
        name = label(curve["learner"])
        shows_growth = panel == "examples" or not points
        axes.plot(
            [point[across] for point in points],
            [max(point[up], _LEAST_SECONDS) for point in points],
            color=COLOURS[number % len(COLOURS)],
            marker=MARKERS[number % len(MARKERS)] if points else "x",
            linestyle="-" if points else "",
            markersize=4,
            # Matplotlib hides a label that starts with an underscore.
            label=fill(f" {name}: {growth(curve)}" if shows_growth else f" {name}", 42),
        )
        for point in points[-1:] if panel == "time" else ():
            place = (point[across], max(point[up], _LEAST_SECONDS))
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


def race_picture(document: dict[str, Any], form: Literal["png", "svg"]) -> bytes:
    """Seconds against examples, at one n."""
    return rendered(partial(_draw_race, document), (7, 4.2), form)


def _draw_race(document: dict[str, Any], figure: Figure) -> None:
    axes, n, limit = figure.subplots(), document["n"], document["fit_timeout"]
    for number, learner in enumerate(document["learners"]):
        _draw_learner(axes, learner, COLOURS[number % len(COLOURS)], limit)
    axes.set(xscale="log", yscale="log", xlabel="examples", ylabel="seconds to fit")
    axes.set_title(f"{document['family']} labels on 3-sparse points, n = {n}", loc="left")
    number_plainly(axes.xaxis)
    number_plainly(axes.yaxis)
    axes.secondary_xaxis("top").set_xticks([n, n**2, n**3], ["n", "n²", "n³"], minor=False)
    axes.child_axes[0].minorticks_off()
    axes.grid(alpha=0.25)

    mark = partial(Line2D, [], [], color="grey", linestyle="")
    key = [
        mark(marker="o", label="within ε of the best halfspace"),
        mark(marker="o", markerfacecolor="white", markersize=4, label="not within ε"),
        mark(marker="x", markeredgewidth=2, label=f"stopped after {limit:g} s"),
    ]
    figure.legend(loc="outside right center", frameon=False)
    figure.legend(handles=key, loc="outside lower center", ncols=3, frameon=False)


def _draw_learner(axes: Axes, learner: dict[str, Any], colour: str, limit: float) -> None:
    def points(*statuses: str) -> tuple[list[int], list[float]]:
        fits = [fit for fit in learner["fits"] if fit["status"] in statuses]
        seconds = [limit if fit["seconds"] is None else fit["seconds"] for fit in fits]
        return [fit["samples"] for fit in fits], [max(s, _LEAST_SECONDS) for s in seconds]

    # Matplotlib hides a label that starts with an underscore.
    name = f" {label(learner['learner'])}"
    axes.plot(*points("missed", "learnt", "timeout"), color=colour, linewidth=1, label=name)
    axes.plot(*points("missed"), "o", color=colour, markerfacecolor="white", markersize=4)
    axes.plot(*points("learnt"), "o", color=colour, markersize=7)
    axes.plot(*points("timeout"), "x", color=colour, markersize=8, markeredgewidth=2)
