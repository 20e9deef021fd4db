"""From a target to its adapter. This runs the user's code, so it belongs in a worker."""

from halfspec._adapters.adapter import Adapter
from halfspec._adapters.files import FileAdapter
from halfspec._adapters.protocol import ProtocolAdapter
from halfspec._adapters.python import PythonAdapter
from halfspec._adapters.targets import Command, Target, TrainPredict


def open_adapter(target: Target) -> Adapter:
    if isinstance(target, Command):
        return ProtocolAdapter(target)
    if isinstance(target, TrainPredict):
        return FileAdapter(target)
    return PythonAdapter(target)
