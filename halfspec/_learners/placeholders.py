"""`{n}` and its like, in parameters and command templates."""

import ast
import re
from collections.abc import Mapping

_WORDS = {"true": True, "false": False, "null": None, "inf": float("inf")}


def fill(text: str, values: Mapping[str, object]) -> str:
    """Other braces stay as they are, and so do those inside a value."""
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), text)


def literal(text: str) -> object:
    """A Python or JSON constant, or else the text itself."""
    try:
        return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError):
        return _WORDS.get(text.strip().lower(), text)


def fill_parameter(value: object, values: Mapping[str, object]) -> object:
    if isinstance(value, str) and (filled := fill(value, values)) != value:
        return literal(filled)
    return value
