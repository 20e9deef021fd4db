"""Learning theory as checks that run.

Importing `halfspec.spec` runs this file, so it loads each name only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfspec._adapters.built_in import learner as learner
    from halfspec._adapters.targets import Command as Command
    from halfspec._adapters.targets import TrainPredict as TrainPredict
    from halfspec._audit.api import audit as audit
    from halfspec._audit.api import replay as replay
    from halfspec._audit.comparing import Comparison as Comparison
    from halfspec._audit.comparing import compare as compare
    from halfspec._audit.findings import Finding as Finding
    from halfspec._audit.result import Audit as Audit
    from halfspec._audit.samples.api import samples as samples
    from halfspec._audit.samples.result import SampleSizes as SampleSizes
    from halfspec._audit.scenarios import Counterexample as Counterexample
    from halfspec._certificates.checking import CheckResult as CheckResult
    from halfspec._certificates.checking import check as check
    from halfspec._certificates.writing import certify as certify
    from halfspec._classifier import ExactLinearClassifier as ExactLinearClassifier
    from halfspec._formats.dataset import Dataset as Dataset
    from halfspec._formats.dimacs import read_dimacs as read_dimacs
    from halfspec._formats.functions import BooleanFunction as BooleanFunction
    from halfspec._formats.functions import read_function as read_function
    from halfspec._formats.games import Games as Games
    from halfspec._formats.games import read_games as read_games
    from halfspec._formats.given import read_data as read_data
    from halfspec._formats.lolib import read_lolib as read_lolib
    from halfspec._formats.preflib import read_preflib as read_preflib
    from halfspec._formats.source import InputError as InputError
    from halfspec._formats.source import InputWarning as InputWarning
    from halfspec._formats.svmlight import SvmlightFile as SvmlightFile
    from halfspec._formats.svmlight import read_svmlight as read_svmlight
    from halfspec._gap.api import gap as gap
    from halfspec._gap.result import Gap as Gap
    from halfspec._gate.api import gate as gate
    from halfspec._gate.maxsat import MaxSat as MaxSat
    from halfspec._gate.result import Gate as Gate
    from halfspec._gate.serving import serve as serve
    from halfspec._gate.testing import assert_learns as assert_learns
    from halfspec._gate.testing import gate_tests as gate_tests
    from halfspec._gate.vectors import write_vectors as write_vectors
    from halfspec._ranking import RankResult as RankResult
    from halfspec._ranking import rank as rank
    from halfspec._refute import LearnerError as LearnerError
    from halfspec._refute import Refutation as Refutation
    from halfspec._refute import refute as refute
    from halfspec._registry import claims as claims
    from halfspec._registry import explain as explain
    from halfspec._registry import verify as verify
    from halfspec._reports.pages import html_report as html_report
    from halfspec._run.cluster import ClusterError as ClusterError
    from halfspec._run.cluster import cluster as cluster
    from halfspec._run.faults import TargetError as TargetError
    from halfspec._tradeoff.api import tradeoff as tradeoff
    from halfspec._tradeoff.race import Race as Race
    from halfspec._tradeoff.race import race as race
    from halfspec._tradeoff.result import Tradeoff as Tradeoff
    from halfspec._verify.explanation import Explanation as Explanation
    from halfspec._verify.report import Verification as Verification
    from halfspec._verify.results import ClaimInfo as ClaimInfo
    from halfspec._verify.results import ClaimResult as ClaimResult
    from halfspec.oracles import erm as erm
    from halfspec.oracles import val as val

_HOMES = {
    "Audit": "_audit.result",
    "BooleanFunction": "_formats.functions",
    "CheckResult": "_certificates.checking",
    "ClaimInfo": "_verify.results",
    "ClaimResult": "_verify.results",
    "ClusterError": "_run.cluster",
    "Command": "_adapters.targets",
    "Comparison": "_audit.comparing",
    "Counterexample": "_audit.scenarios",
    "Dataset": "_formats.dataset",
    "ExactLinearClassifier": "_classifier",
    "Explanation": "_verify.explanation",
    "Finding": "_audit.findings",
    "Games": "_formats.games",
    "Gap": "_gap.result",
    "Gate": "_gate.result",
    "InputError": "_formats.source",
    "InputWarning": "_formats.source",
    "LearnerError": "_refute",
    "MaxSat": "_gate.maxsat",
    "Race": "_tradeoff.race",
    "Refutation": "_refute",
    "SampleSizes": "_audit.samples.result",
    "SvmlightFile": "_formats.svmlight",
    "TargetError": "_run.faults",
    "Tradeoff": "_tradeoff.result",
    "TrainPredict": "_adapters.targets",
    "Verification": "_verify.report",
    "assert_learns": "_gate.testing",
    "audit": "_audit.api",
    "certify": "_certificates.writing",
    "check": "_certificates.checking",
    "claims": "_registry",
    "cluster": "_run.cluster",
    "compare": "_audit.comparing",
    "erm": "oracles",
    "explain": "_registry",
    "gap": "_gap.api",
    "gate": "_gate.api",
    "gate_tests": "_gate.testing",
    "html_report": "_reports.pages",
    "learner": "_adapters.built_in",
    "rank": "_ranking",
    "RankResult": "_ranking",
    "race": "_tradeoff.race",
    "read_data": "_formats.given",
    "read_dimacs": "_formats.dimacs",
    "read_function": "_formats.functions",
    "read_games": "_formats.games",
    "read_lolib": "_formats.lolib",
    "read_preflib": "_formats.preflib",
    "read_svmlight": "_formats.svmlight",
    "refute": "_refute",
    "replay": "_audit.api",
    "samples": "_audit.samples.api",
    "serve": "_gate.serving",
    "tradeoff": "_tradeoff.api",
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
