"""Learning theory as checks that run.

Importing `halfspec.spec` runs this file, so it loads each name only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfspec._audit.api import audit as audit
    from halfspec._audit.api import replay as replay
    from halfspec._audit.comparing import Comparison as Comparison
    from halfspec._audit.comparing import compare as compare
    from halfspec._audit.findings import Finding as Finding
    from halfspec._audit.result import Audit as Audit
    from halfspec._audit.samples.api import samples as samples
    from halfspec._audit.samples.result import SampleSizes as SampleSizes
    from halfspec._audit.scenarios import Counterexample as Counterexample
    from halfspec._classifier import ExactLinearClassifier as ExactLinearClassifier
    from halfspec._gate.api import gate as gate
    from halfspec._gate.maxsat import MaxSat as MaxSat
    from halfspec._gate.result import Gate as Gate
    from halfspec._gate.serving import serve as serve
    from halfspec._gate.testing import assert_learns as assert_learns
    from halfspec._gate.testing import gate_tests as gate_tests
    from halfspec._gate.vectors import write_vectors as write_vectors
    from halfspec._learners.built_in import learner as learner
    from halfspec._learners.targets import Command as Command
    from halfspec._learners.targets import TrainPredict as TrainPredict
    from halfspec._measure.gap.api import gap as gap
    from halfspec._measure.gap.result import Gap as Gap
    from halfspec._measure.tradeoff.api import tradeoff as tradeoff
    from halfspec._measure.tradeoff.race import Race as Race
    from halfspec._measure.tradeoff.race import race as race
    from halfspec._measure.tradeoff.result import Tradeoff as Tradeoff
    from halfspec._pages.pages import html_report as html_report
    from halfspec._read.dataset import Dataset as Dataset
    from halfspec._read.dimacs import read_dimacs as read_dimacs
    from halfspec._read.functions import BooleanFunction as BooleanFunction
    from halfspec._read.functions import read_function as read_function
    from halfspec._read.games import Games as Games
    from halfspec._read.games import read_games as read_games
    from halfspec._read.given import read_data as read_data
    from halfspec._read.lolib import read_lolib as read_lolib
    from halfspec._read.preflib import read_preflib as read_preflib
    from halfspec._read.source import InputError as InputError
    from halfspec._read.source import InputWarning as InputWarning
    from halfspec._read.svmlight import SvmlightFile as SvmlightFile
    from halfspec._read.svmlight import read_svmlight as read_svmlight
    from halfspec._registry import claims as claims
    from halfspec._registry import explain as explain
    from halfspec._registry import verify as verify
    from halfspec._run.cluster import ClusterError as ClusterError
    from halfspec._run.cluster import cluster as cluster
    from halfspec._run.faults import TargetError as TargetError
    from halfspec._solve.certificates.checking import CheckResult as CheckResult
    from halfspec._solve.certificates.checking import check as check
    from halfspec._solve.certificates.writing import certify as certify
    from halfspec._solve.ranking import RankResult as RankResult
    from halfspec._solve.ranking import rank as rank
    from halfspec._solve.refuting import LearnerError as LearnerError
    from halfspec._solve.refuting import Refutation as Refutation
    from halfspec._solve.refuting import refute as refute
    from halfspec._verify.explanation import Explanation as Explanation
    from halfspec._verify.report import Verification as Verification
    from halfspec._verify.results import ClaimInfo as ClaimInfo
    from halfspec._verify.results import ClaimResult as ClaimResult
    from halfspec.oracles import erm as erm
    from halfspec.oracles import val as val

_HOMES = {
    "Audit": "_audit.result",
    "BooleanFunction": "_read.functions",
    "CheckResult": "_solve.certificates.checking",
    "ClaimInfo": "_verify.results",
    "ClaimResult": "_verify.results",
    "ClusterError": "_run.cluster",
    "Command": "_learners.targets",
    "Comparison": "_audit.comparing",
    "Counterexample": "_audit.scenarios",
    "Dataset": "_read.dataset",
    "ExactLinearClassifier": "_classifier",
    "Explanation": "_verify.explanation",
    "Finding": "_audit.findings",
    "Games": "_read.games",
    "Gap": "_measure.gap.result",
    "Gate": "_gate.result",
    "InputError": "_read.source",
    "InputWarning": "_read.source",
    "LearnerError": "_solve.refuting",
    "MaxSat": "_gate.maxsat",
    "Race": "_measure.tradeoff.race",
    "Refutation": "_solve.refuting",
    "SampleSizes": "_audit.samples.result",
    "SvmlightFile": "_read.svmlight",
    "TargetError": "_run.faults",
    "Tradeoff": "_measure.tradeoff.result",
    "TrainPredict": "_learners.targets",
    "Verification": "_verify.report",
    "assert_learns": "_gate.testing",
    "audit": "_audit.api",
    "certify": "_solve.certificates.writing",
    "check": "_solve.certificates.checking",
    "claims": "_registry",
    "cluster": "_run.cluster",
    "compare": "_audit.comparing",
    "erm": "oracles",
    "explain": "_registry",
    "gap": "_measure.gap.api",
    "gate": "_gate.api",
    "gate_tests": "_gate.testing",
    "html_report": "_pages.pages",
    "learner": "_learners.built_in",
    "rank": "_solve.ranking",
    "RankResult": "_solve.ranking",
    "race": "_measure.tradeoff.race",
    "read_data": "_read.given",
    "read_dimacs": "_read.dimacs",
    "read_function": "_read.functions",
    "read_games": "_read.games",
    "read_lolib": "_read.lolib",
    "read_preflib": "_read.preflib",
    "read_svmlight": "_read.svmlight",
    "refute": "_solve.refuting",
    "replay": "_audit.api",
    "samples": "_audit.samples.api",
    "serve": "_gate.serving",
    "tradeoff": "_measure.tradeoff.api",
    "val": "oracles",
    "verify": "_registry",
    "write_vectors": "_gate.vectors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
