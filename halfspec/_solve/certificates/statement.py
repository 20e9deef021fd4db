"""For boxes.py and real.py, until they have moved."""

from typing import Any

from halfspec._solve.certificates import digest as digest
from halfspec._solve.certificates import require as require

Statement = Any


def whole(value: Any) -> int:
    return int(value)
