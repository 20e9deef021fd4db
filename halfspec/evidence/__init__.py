"""The plan of each claim: its hard cases, the code and oracles under it, and its mutants.

Each file has the plans for the file of the same name in `halfspec.spec.claims`.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
