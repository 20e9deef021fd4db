"""The learners that have a name: where each is, and what the audit tells it."""

from importlib import import_module
from typing import Any

from halfspec._run.faults import TargetError

_HOME = "halfspec.impl.learners"
_TASK = {"hypotheses": "{class}", "k": "{k}"}
_SIZED = {"size": "{size}", "epsilon": "{epsilon}"}
_ONLINE = {**_SIZED, "delta": "{delta}"}

BUILT_IN: dict[str, tuple[str, dict[str, str]]] = {
    "table": (f"{_HOME}:MajorityTable", {}),
    "erm": (f"{__name__}:erm", _TASK),
    "exact": ("halfspec._classifier:ExactLinearClassifier", {}),
    "lp": (f"{_HOME}:LinearProgram", {}),
    "matrix": (f"{__name__}:matrix", _TASK),
    "conjunction": (f"{_HOME}:ConjunctionLearner", {"epsilon": "{epsilon}"}),
    "elimination": (f"{_HOME}:EliminationLearner", {"epsilon": "{epsilon}", "delta": "{delta}"}),
    "winnow": (f"{_HOME}:WinnowLearner", _ONLINE),
    "dnf": (f"{_HOME}:DnfLearner", {**_ONLINE, "term_length": "{term_length}"}),
    "tree": (f"{_HOME}:TreeLearner", _ONLINE),
    "ptf": (f"{_HOME}:PolynomialLearner", {**_ONLINE, "hypotheses": "{class}"}),
    "low-degree": (f"{_HOME}:LowDegreeLearner", _SIZED),
    "spectral": (f"{_HOME}:SpectralLearner", {}),
}
FOR_ROWS: dict[str, tuple[str, dict[str, str]]] = {"table": (f"{_HOME}._table:RowTable", {})}
"""What a name stands for where the points are rows of any numbers."""


def learner(name: str, **params: Any) -> Any:
    """A new built-in learner, as a scikit-learn classifier."""
    if name not in BUILT_IN:
        raise TargetError(f"there is no learner {name!r}: choose from {', '.join(BUILT_IN)}")
    module, _, factory = BUILT_IN[name][0].partition(":")
    return getattr(import_module(module), factory)(**params)


def erm(hypotheses: str = "halfspace", k: int | None = None) -> Any:
    from halfspec import oracles
    from halfspec.impl.learners import ProperERM

    return ProperERM(oracles.erm, hypotheses, k)


def matrix(
    k: int | None = None,
    hypotheses: str = "halfspace",
    solver: str = "low-rank",
    holdout: float = 0.2,
    random_state: int | None = None,
) -> Any:
    from halfspec.impl.learners import MatrixLearner

    if k is not None and k > 3:
        raise TargetError(f"the matrix learner is for k up to 3, not {k}")
    return MatrixLearner(k, hypotheses, solver, holdout, random_state)
