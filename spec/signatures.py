"""A function's parameters, without running its annotations."""

import inspect
import sys
from collections.abc import Callable
from typing import Any


def signature(function: Callable[..., Any], *, follow_wrapped: bool = True) -> inspect.Signature:
    """From 3.14, `inspect.signature` fails on a name that is imported only for type checkers."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF
        )
    return inspect.signature(function, follow_wrapped=follow_wrapped)
