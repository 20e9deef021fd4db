"""The curves, their exponents, and a table of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from halfspec._core.report import Report
from halfspec._core.text import table
from halfspec._measure.families import NOISE
from halfspec._measure.trials import EPSILON, Point


@dataclass(frozen=True)
class Curve:
    learner: str
    family: str
    points: list[Point]

    @property
    def learnt(self) -> list[Point]:
        return [point for point in self.points if point["status"] == "learnt"]

    @property
    def status(self) -> str:
        statuses = {point["status"] for point in self.points}
        if "error" in statuses:
            return "error"
        return statuses.pop() if len(statuses) == 1 else "partial" if self.learnt else "timeout"

    def fitted(self) -> tuple[float, list[float]] | tuple[None, None]:
        """The slope of ln m against ln n over every trial, with a 95% interval by Student's t."""
        from scipy import stats

        pairs = [(point["n"], m) for point in self.learnt for m in point["trials"]]
        if len(self.learnt) < 2 or len(pairs) < 3:
            return None, None
        line = stats.linregress(*np.log(pairs).T)
        margin = np.nan_to_num(line.stderr) * stats.t.ppf(0.975, len(pairs) - 2)
        slope, *interval = (round(float(line.slope + s * margin), 2) + 0.0 for s in (0, -1, 1))
        return slope, interval

    def to_json(self) -> dict[str, Any]:
        exponent, interval = self.fitted()
        fit = {"status": self.status, "exponent": exponent, "interval": interval}
        return {"learner": self.learner, "family": self.family, **fit, "points": self.points}


@dataclass(frozen=True)
class Tradeoff(Report):
    """The curves that `tradeoff` measured."""

    job = "tradeoff"

    curves: tuple[Curve, ...]
    profile: str
    seed: int

    @property
    def verdict(self) -> str:
        """It is "done", unless a learner broke down or ran out of time."""
        statuses = {point["status"] for curve in self.curves for point in curve.points}
        if "error" in statuses:
            return "error"
        return "inconclusive" if "timeout" in statuses else "done"

    def save(self, folder: Path) -> Path:
        """Write the JSON and the picture into this folder. It returns the path of the PNG."""
        from halfspec._measure.tradeoff_plot import curves_picture, save

        return save(self, curves_picture, folder)

    def page_fields(self) -> dict[str, Any]:
        from halfspec._measure.tradeoff_plot import charts

        return {"charts": charts(self.to_json()), "growth": growth}

    def to_json(self) -> dict[str, Any]:
        return {
            "curves": [curve.to_json() for curve in self.curves],
            "profile": self.profile,
            "seed": self.seed,
            "epsilon": str(EPSILON),
            "noise": str(NOISE),
        }

    def __str__(self) -> str:
        rows = [("family", "learner", "examples grow as", "at the largest n")]
        for curve in self.to_json()["curves"]:
            last = next((p for p in reversed(curve["points"]) if p["samples"]), curve["points"][-1])
            cost = last["reason"] or f"{last['samples']:,} examples, {last['seconds']:.3f} s"
            rows.append(
                (curve["family"], curve["learner"], growth(curve), f"n = {last['n']}: {cost}")
            )
        return table(rows)


def growth(curve: dict[str, Any]) -> str:
    """A curve in a few words, for the table, the page and the picture."""
    if curve["exponent"] is not None:
        low, high = curve["interval"]
        part = "" if curve["status"] == "learnt" else ", where it got there"
        return f"n^{curve['exponent']:.2f} ({low:.2f} to {high:.2f}){part}"
    words = {"never": "never learns", "timeout": "ran out of time", "error": "broke down"}
    return words.get(curve["status"], "too few points")
