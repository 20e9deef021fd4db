"""What every problem for the oracles has."""

from halfspec.spec.arithmetic import Rational


def share_in_words(part: Rational, total: Rational) -> str:
    """As in "7 of 1,372"."""
    return " of ".join(f"{int(n):,}" if n.denominator == 1 else str(n) for n in (part, total))
