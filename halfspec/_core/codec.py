"""Values as JSON, with every number exact."""

import math
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from halfspec.spec.distributions import Distribution

_SAFE_INTEGER = 2**53


def to_json(value: object) -> Any:
    """Whole numbers up to 2⁵³ stay numbers. Other rationals become strings such as "7/8"."""
    match value:
        case None | bool() | str():
            return value
        case float():  # JSON has no NaN and no infinity.
            return float(value) if math.isfinite(value) else str(value)
        case int() | Fraction():
            if value.denominator == 1 and abs(value.numerator) <= _SAFE_INTEGER:
                return int(value)
            # `str` refuses an integer of over 4,300 digits, and `Decimal` does not.
            above, below = Decimal(int(value.numerator)), Decimal(int(value.denominator))
            return f"{above}/{below}".removesuffix("/1")
        case Distribution():
            return [{"x": to_json(x), "y": y, "p": to_json(p)} for (x, y), p in value.items()]
        case Mapping() if all(isinstance(key, str) for key in value):
            return {key: to_json(item) for key, item in value.items()}
        case Mapping():
            return to_json(list(value.items()))
        case Set():
            return to_json(sorted(value))
        case list() | tuple() | range():
            return [to_json(item) for item in value]
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        plain = value.tolist()  # A long double stays one, since Python has no such number.
        return str(value) if type(plain) is type(value) else to_json(plain)
    if isinstance(value, Decimal):
        return str(value)
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    return getattr(value, "__name__", type(value).__name__)
