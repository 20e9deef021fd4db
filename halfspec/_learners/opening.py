"""From a target to its adapter. This runs the user's code, so it belongs in a worker."""

from halfspec._core.naming import named
from halfspec._learners.adapter import Adapter, OnlineAdapter
from halfspec._learners.options import PLAIN, Conventions
from halfspec._learners.program import FileAdapter, OnlineProgram, ProgramAdapter
from halfspec._learners.python import OnlinePython, PythonAdapter
from halfspec._learners.targets import Command, Target, TrainPredict
from halfspec._run.faults import TargetError


def open_adapter(target: Target, conventions: Conventions = PLAIN) -> Adapter:
    if isinstance(target, Command):
        return ProgramAdapter(target, conventions)
    if isinstance(target, TrainPredict):
        return FileAdapter(target, conventions)
    return PythonAdapter(target, conventions)


def open_online(target: Target, conventions: Conventions = PLAIN) -> OnlineAdapter:
    if conventions.one_label == "constant":
        raise TargetError(f"{named('one_label')} is about samples, and an online learner gets none")
    if isinstance(target, Command):
        return OnlineProgram(target, conventions)
    if isinstance(target, TrainPredict):
        raise TargetError("commands that train and predict cannot learn online")
    return OnlinePython(target, conventions)
