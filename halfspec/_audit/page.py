"""What the pages show beyond the text: tables, points in a plane, and the curve of `samples`."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from math import isinf
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from halfspec._audit.result import GuaranteeReport
from halfspec._audit.samples import Threshold
from halfspec._audit.scenarios import Refuting
from halfspec._audit.spaces.rows import RowSpace
from halfspec._core.figures import COLOURS, for_page, number_plainly, rendered

_MOST_ROWS, _MOST_DRAWN, _GRID = 50, 2000, 160
_SIDES = ((1, COLOURS[1], "P"), (-1, COLOURS[0], "o"))


def section(learner: str, size: GuaranteeReport, alpha: Fraction) -> dict[str, Any]:
    found = size.counterexample
    return {
        "report": size,
        "claim": size.guarantee.statement(learner),
        "headline": size.headline(alpha),
        "parts": found.parts(_MOST_ROWS) if found else [],
        "picture": _picture(found) if found else None,
    }


def _picture(found: Refuting) -> str | None:
    """None unless the points are rows that differ in at most two coordinates."""
    space, spots = found.guarantee.space, list(found.spots())
    if not (isinstance(space, RowSpace) and 0 < len(spots) <= _MOST_DRAWN):
        return None
    rows = space.to_array([x for x, *_ in spots])
    varying = np.flatnonzero(np.ptp(rows, axis=0)).tolist()
    if len(varying) > 2:
        return None
    shown = sorted(list(dict.fromkeys([*varying, *range(space.width)]))[:2])
    return for_page(rendered(partial(_draw_points, found, rows, shown), (5.4, 4)))


def _draw_points(found: Refuting, rows: Any, shown: list[int], figure: Figure) -> None:
    g, axes = found.guarantee, figure.subplots()
    across, up = rows[:, shown[0]], rows[:, shown[1]] if shown[1:] else np.zeros(len(rows))
    labels, masses, is_wrong = map(np.array, list(zip(*found.spots(), strict=True))[1:])
    areas = 15 + (120 if len(rows) <= 30 else 15) * masses / masses.max()
    for y, colour, marker in _SIDES:
        has = labels == y
        style = {"marker": marker, "label": f"label {y:+}", "zorder": 2}
        axes.scatter(across[has], up[has], areas[has], colour, **style)  # type: ignore[arg-type]
    ring = {"facecolors": "none", "edgecolors": "black", "label": f"{g.sides[0]}: wrong"}
    axes.scatter(across[is_wrong], up[is_wrong], 3 * areas[is_wrong], zorder=3, **ring)  # type: ignore[arg-type]
    axes.margins(0.12)
    axes.set(xlabel=f"x{shown[0] + 1}", ylabel=f"x{shown[1] + 1}" if shown[1:] else "")
    if not shown[1:]:
        axes.set_yticks([])
    if isinf(g.space.size) and g.uses_optimum:
        xs, ys = np.linspace(*axes.get_xlim(), _GRID), np.linspace(*axes.get_ylim(), _GRID)
        grid = np.tile(rows[0], (_GRID * _GRID, 1))
        for j, values in zip(shown, np.meshgrid(xs, ys), strict=False):
            grid[:, j] = values.ravel()
        sides = np.reshape([found.witness(tuple(x)) for x in grid.tolist()], (_GRID, _GRID))
        axes.contourf(xs, ys, sides, [-2, 0, 2], colors=COLOURS[:2], alpha=0.12)
        axes.set_title("The shading is the witness's, and area is mass.", loc="left", fontsize=9)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, markerscale=0.7)


def curve(sizes: Sequence[Threshold]) -> str | None:
    """The examples that a learner needs, against n or ε, beside the number that it states."""
    if len(sizes) == 1 or not any(size.refuted_at or size.passed_at for size in sizes):
        return None
    return for_page(rendered(partial(_draw_curve, sizes), (6.4, 4)))


def _draw_curve(sizes: Sequence[Threshold], figure: Figure) -> None:
    is_by_n = len({size.guarantee.n for size in sizes}) > 1
    lines: dict[str, dict[float, Threshold]] = {}
    for size in sizes:
        g = size.guarantee
        name, place = (f"ε = {g.epsilon}", g.n) if is_by_n else (f"n = {g.n}", float(g.epsilon))
        lines.setdefault(name, {})[place] = size
    axes = figure.subplots()
    for (name, line), colour in zip(lines.items(), cycle(COLOURS), strict=False):
        for words, style, count in (
            ("its own sample_size", ":s", attrgetter("guarantee.stated")),
            ("passed", "--^", attrgetter("passed_at")),
            ("refuted", "-v", attrgetter("refuted_at")),
        ):
            if known := sorted((place, count(size)) for place, size in line.items() if count(size)):
                axes.loglog(
                    *zip(*known, strict=True), style, color=colour, label=f"{words}, {name}"
                )
    places = sorted({place for line in lines.values() for place in line})
    axes.set_xticks(places, [f"{place:g}" for place in places])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(bottom=axes.get_ylim()[0] / 1.5, top=axes.get_ylim()[1] * 1.5)
    number_plainly(axes.yaxis)
    axes.set(xlabel="n" if is_by_n else "ε", ylabel="examples")
    figure.legend(loc="outside right upper", frameon=False)
