"""Learning theory as checks that run.

Importing `halfspec.spec` runs this file, so it loads each name only when it is first used. The
names are listed in `__init__.pyi`, where type checkers find them too.

PYTEST_DONT_REWRITE: pytest would otherwise warn whoever imports this before it starts.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
