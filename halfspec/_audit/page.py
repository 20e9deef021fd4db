"""What an audit's page shows: each counterexample as a table, and drawn if it lies in a plane."""

from functools import partial
from itertools import islice
from math import isinf
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from halfspec._audit import text
from halfspec._audit.report import GuaranteeReport
from halfspec._audit.scenarios import Counterexample, Saved, SequenceCounterexample
from halfspec._audit.spaces.rows import RowSpace
from halfspec._audit.terms import Point
from halfspec._core.codec import to_json
from halfspec._core.figures import COLOURS, for_page, rendered

_MOST_ROWS, _MOST_DRAWN, _GRID = 50, 2000, 160
_SIDES = ((1, COLOURS[1], "P"), (-1, COLOURS[0], "o"))


def section(learner: str, size: GuaranteeReport, words: str) -> dict[str, Any]:
    found, g = size.counterexample, size.guarantee
    fields: dict[str, Any] = {"claim": text.claim(learner, g), "text": words}
    fields |= {"rows": [], "picture": None}
    if isinstance(found, Counterexample):
        rows = [
            {"x": g.space.describe(x), "y": y, "mass": mass}
            | {"learner": found.answers[x], "witness": found.witness(x)}
            for (x, y), mass in islice(found.distribution.items(), _MOST_ROWS)
        ]
        fields |= {"rows": rows, "witness": text.witness_in_words(found)}
        fields |= {"allowed": to_json(found.allowed_error)}
        fields["picture"] = _picture(found, _commoner_labels(found))
    elif isinstance(found, SequenceCounterexample):
        steps = zip(found.sequence, found.answers, strict=True)
        fields["picture"] = _picture(found, [(x, y, 1.0, said == -y) for (x, y), said in steps])
    return size.to_json() | fields


_Mark = tuple[Point, int, float, bool]
"""A point, its label, its mass, and whether the learner gave the other label."""


def _commoner_labels(found: Counterexample) -> list[_Mark]:
    marks = []
    for x, answer in found.answers.items():
        plus, minus = (float(found.distribution.get((x, y), 0)) for y in (1, -1))
        y = found.witness(x) if plus == minus else 1 if plus > minus else -1
        marks.append((x, y, plus + minus, answer != y))
    return marks


def _picture(found: Saved, marks: list[_Mark]) -> str | None:
    """None unless the points are rows that differ in at most two coordinates."""
    space = found.guarantee.space
    if not isinstance(space, RowSpace) or len(marks) > _MOST_DRAWN:
        return None
    rows = space.to_array([x for x, *_ in marks])
    varying = np.flatnonzero(np.ptp(rows, axis=0)).tolist()
    if len(varying) > 2:
        return None
    axes = sorted(list(dict.fromkeys([*varying, *range(space.width)]))[:2])
    return for_page(rendered(partial(_draw, found, marks, rows, axes), (5.4, 4)))


def _draw(found: Saved, marks: list[_Mark], rows: Any, shown: list[int], figure: Figure) -> None:
    axes = figure.subplots()
    across, up = rows[:, shown[0]], rows[:, shown[1]] if shown[1:] else np.zeros(len(rows))
    labels, masses, is_wrong = (np.array(column) for column in list(zip(*marks, strict=True))[1:])
    areas = 15 + (120 if len(rows) <= 30 else 15) * masses / masses.max()
    for y, colour, marker in _SIDES:
        has = labels == y
        axes.scatter(
            across[has], up[has], areas[has], colour, marker=marker, label=f"label {y:+}", zorder=2
        )
    ring = {"facecolors": "none", "edgecolors": "black", "label": "the learner is wrong"}
    axes.scatter(across[is_wrong], up[is_wrong], 3 * areas[is_wrong], zorder=3, **ring)  # type: ignore[arg-type]
    axes.margins(0.12)
    axes.set(xlabel=f"x{shown[0] + 1}", ylabel=f"x{shown[1] + 1}" if shown[1:] else "")
    if not shown[1:]:
        axes.set_yticks([])
    if isinf(found.guarantee.space.size):
        xs, ys = np.linspace(*axes.get_xlim(), _GRID), np.linspace(*axes.get_ylim(), _GRID)
        grid = np.tile(rows[0], (_GRID * _GRID, 1))
        for j, values in zip(shown, np.meshgrid(xs, ys), strict=False):
            grid[:, j] = values.ravel()
        sides = np.reshape([found.witness(tuple(x)) for x in grid.tolist()], (_GRID, _GRID))
        axes.contourf(xs, ys, sides, [-2, 0, 2], colors=COLOURS[:2], alpha=0.12)
        axes.set_title("The shading is the witness's, and area is mass.", loc="left", fontsize=9)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, markerscale=0.7)
