"""Exact answers, each with a witness that spec has re-evaluated.

Each name is loaded when it is first used, so that one oracle does not wait for another's imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfspec.oracles._beta import BetaResult as BetaResult
    from halfspec.oracles._beta import least_beta as least_beta
    from halfspec.oracles._degree import MajorityDegree as MajorityDegree
    from halfspec.oracles._degree import PtfDegree as PtfDegree
    from halfspec.oracles._degree import majority_degree as majority_degree
    from halfspec.oracles._degree import ptf_degree as ptf_degree
    from halfspec.oracles._dimension import count_hypotheses as count_hypotheses
    from halfspec.oracles._dimension import vc_dimension as vc_dimension
    from halfspec.oracles._equivalence import counterexample as counterexample
    from halfspec.oracles._equivalence import forced_mistakes as forced_mistakes
    from halfspec.oracles._erm import ErmResult as ErmResult
    from halfspec.oracles._erm import erm as erm
    from halfspec.oracles._errors import OracleError as OracleError
    from halfspec.oracles._errors import TooLargeError as TooLargeError
    from halfspec.oracles._littlestone import littlestone_dimension as littlestone_dimension
    from halfspec.oracles._uniform import uniform_error as uniform_error
    from halfspec.oracles._val import ValResult as ValResult
    from halfspec.oracles._val import val as val

_HOMES = {
    "BetaResult": "_beta",
    "ErmResult": "_erm",
    "MajorityDegree": "_degree",
    "OracleError": "_errors",
    "PtfDegree": "_degree",
    "TooLargeError": "_errors",
    "ValResult": "_val",
    "count_hypotheses": "_dimension",
    "counterexample": "_equivalence",
    "erm": "_erm",
    "forced_mistakes": "_equivalence",
    "least_beta": "_beta",
    "littlestone_dimension": "_littlestone",
    "majority_degree": "_degree",
    "ptf_degree": "_degree",
    "uniform_error": "_uniform",
    "val": "_val",
    "vc_dimension": "_dimension",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
