"""Exact answers, each with a witness that spec has re-evaluated.

Each name in `__init__.pyi` is loaded when it is first used, so that one oracle does not wait for
another's imports.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
