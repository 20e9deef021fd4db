"""The problems that the oracles solve. A new one is a `Problem`, listed here."""

from collections.abc import Sequence
from typing import Any

from halfspec._read.options import Reading
from halfspec._read.source import RULES
from halfspec._solve.problems.base import Problem
from halfspec._solve.problems.formulas import BestAssignment, BestForMajorities
from halfspec._solve.problems.halfspaces import BestHalfspace, BestRealHalfspace, BestSigns
from halfspec._solve.problems.rankings import BestOrder, BestRanking

FOR_FORMULAS = (BestAssignment, BestForMajorities)
FOR_EXAMPLES = (BestHalfspace, BestRealHalfspace, BestSigns, BestOrder, BestRanking)
ALL: Sequence[type[Problem]] = (*FOR_FORMULAS, *FOR_EXAMPLES)
BY_NAME = {problem.name: problem for problem in ALL}


def pose(
    data: Any,
    reading: Reading,
    name: str | None,
    among: Sequence[type[Problem]],
    rules: int = RULES,
) -> Problem:
    """The problem that the data states by itself, or else the named one, or else the first."""
    asked = among[0] if name is None else BY_NAME[name]
    stated = next((problem for problem in among if problem.is_stated_by(data)), asked)
    if name is not None and stated.asked_by != asked.asked_by:
        raise ValueError(f"this is an input for {stated.name}, not for {name}")
    return stated.read(data, reading, rules)
