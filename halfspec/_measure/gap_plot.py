"""Data in a plane, with the best halfspace's boundary and a learner's."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from halfspec._core.figures import COLOURS, for_page, label, rendered
from halfspec._measure.fitting import Fit, Points
from halfspec._read.dataset import Dataset
from halfspec.oracles import ErmResult
from halfspec.oracles._arrays import Array
from halfspec.spec.linear import RealHalfspace

_MOST_POINTS = 2000
_MINUS, _PLUS, _LEARNER = COLOURS[:3]


def charts(data: Dataset, best: ErmResult, fits: Sequence[Fit]) -> list[tuple[str, str]]:
    """Words and an image for each learner that answered all over the plane."""
    if data.sample.n != 2:
        return []
    points = Points.of(data.sample)
    drawable: list[Fit | None] = [fit for fit in fits if fit.on_grid is not None]
    return [
        (
            "the data and the best halfspace" + (f", with {fit.learner}" if fit else ""),
            for_page(rendered(partial(_draw, data, points, best, fit), (5, 4.6))),
        )
        for fit in drawable or [None]
    ]


def _draw(data: Dataset, points: Points, best: ErmResult, fit: Fit | None, figure: Figure) -> None:
    axes = figure.subplots()
    across, up = points.grid()
    labels = np.array(data.sample.labels)
    shown = np.random.default_rng(0).permutation(len(labels))[:_MOST_POINTS]
    plus = label(data.positive or "+1")
    for y, colour, marker, name in ((1, _PLUS, "+", plus), (-1, _MINUS, ".", f"not {plus}")):
        first, second = points.matrix[shown[labels[shown] == y]].T
        # Matplotlib hides a label that starts with an underscore.
        axes.scatter(first, second, s=22, c=colour, marker=marker, linewidths=0.9, label=f" {name}")

    def boundary(scores: Array, colour: str, style: str, words: str) -> None:
        if scores.min() < 0 <= scores.max():
            axes.contour(across, up, scores, [0], colors=colour, linestyles=style, linewidths=1.5)
        else:
            words += " (one label throughout)"
        axes.plot([], [], color=colour, linestyle=style, label=f" {words}")

    name = "the best halfspace" + ("" if best.status == "optimal" else " found")
    boundary(_scores(best.hypothesis, across, up), "black", "-", f"{name}: {best.cost} mistakes")
    if fit and fit.on_grid is not None:
        short = label(fit.learner.rpartition(":")[2])
        boundary(fit.on_grid, _LEARNER, "--", f"{short}: {fit.mistakes} mistakes")
    if len(shown) < len(labels):
        axes.set_title(f"{len(shown):,} of the {len(labels):,} examples, drawn at random")
    axes.set(xlim=(across.min(), across.max()), ylim=(up.min(), up.max()))
    axes.set(xlabel=label(data.feature(0), 50), ylabel=label(data.feature(1), 50))
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=8)


def _scores(h: RealHalfspace, across: Array, up: Array) -> Array:
    """⟨w, x⟩ + b up to a positive factor, from the corners, since w may not fit in a float."""
    left, bottom, right, top = map(Fraction, (across.min(), up.min(), across.max(), up.max()))
    a, b = h.weights
    terms = (a * left + b * bottom + h.bias, a * (right - left), b * (top - bottom))
    unit = max(map(abs, terms)) or 1
    corner, over_width, over_height = (float(term / unit) for term in terms)
    steps = np.linspace(0, 1, len(across))
    scores: Array = corner + over_width * steps[None, :] + over_height * steps[:, None]
    return scores
