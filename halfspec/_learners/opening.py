"""From a target to its adapter. This runs the user's code, so it belongs in a worker."""

from halfspec._learners.adapter import Adapter
from halfspec._learners.conventions import PLAIN, Conventions
from halfspec._learners.files import FileAdapter
from halfspec._learners.protocol import ProtocolAdapter
from halfspec._learners.python import PythonAdapter
from halfspec._learners.targets import Command, Target, TrainPredict


def open_adapter(target: Target, conventions: Conventions = PLAIN) -> Adapter:
    if isinstance(target, Command):
        return ProtocolAdapter(target, conventions)
    if isinstance(target, TrainPredict):
        return FileAdapter(target, conventions)
    return PythonAdapter(target, conventions)
