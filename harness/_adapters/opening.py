"""From a target to its adapter. This runs the user's code, so it belongs in a worker."""

from halfspec._adapters.adapter import Adapter
from halfspec._adapters.conventions import PLAIN, Conventions
from halfspec._adapters.files import FileAdapter
from halfspec._adapters.protocol import ProtocolAdapter
from halfspec._adapters.python import PythonAdapter
from halfspec._adapters.targets import Command, Target, TrainPredict


def open_adapter(target: Target, conventions: Conventions = PLAIN) -> Adapter:
    if isinstance(target, Command):
        return ProtocolAdapter(target, conventions)
    if isinstance(target, TrainPredict):
        return FileAdapter(target, conventions)
    return PythonAdapter(target, conventions)
