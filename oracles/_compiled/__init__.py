"""Kernels: functions that numba compiles once, and that are then called without importing numba.

A kernel stands in a module of its own, under `compiler.kernel`, and callers name it by a `Kernel`.
"""

from halfspec.oracles._compiled.calling import Kernel

__all__ = ["Kernel"]
