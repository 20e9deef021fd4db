"""Seconds against examples, at one n."""

from functools import partial
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from halfspec._core.figures import COLOURS, label, number_plainly, rendered

_LEAST_SECONDS = 1e-4


def picture(document: dict[str, Any], form: Literal["png", "svg"]) -> bytes:
    return rendered(partial(_draw, document), (7, 4.2), form)


def _draw(document: dict[str, Any], figure: Figure) -> None:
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
