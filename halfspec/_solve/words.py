"""Answers as text."""

from collections.abc import Mapping

from halfspec._core.text import printable
from halfspec._read.dataset import Dataset
from halfspec.spec.arithmetic import Rational
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.linear import RealHalfspace

_WIDTH = 80


def share_in_words(part: Rational, total: Rational) -> str:
    """As in "7 of 1,372"."""
    return " of ".join(f"{int(n):,}" if n.denominator == 1 else str(n) for n in (part, total))


def labelled(lines: Mapping[str, object]) -> str:
    """Each value beside its heading, unless it is None. Nothing in it can steer a terminal."""
    texts = ((heading, str(value)) for heading, value in lines.items() if value is not None)
    rows = (f"{heading:<12}" + text.replace("\n", "\n" + " " * 12) for heading, text in texts)
    return printable("\n".join(rows), keep_lines=True)


def rule_in_words(h: Halfspace | RealHalfspace, data: Dataset | None = None) -> str:
    """As in "+1 where 3*hours - attendance >= 150". A long rule takes several lines."""
    used = [(i, weight) for i, weight in enumerate(h.weights) if weight]
    if not used:
        return "+1 everywhere" if h.bias >= 0 else "-1 everywhere"
    lines = ["+1 where"]
    for place, (i, weight) in enumerate(used):
        term = _variable(data.feature(i) if data is not None else str(i + 1))
        if abs(weight) != 1:
            term = f"{abs(weight)}*{term}"
        if place > 0:
            term = f"+ {term}" if weight > 0 else f"- {term}"
        elif weight < 0:
            term = f"-{term}"
        if place > 0 and len(lines[-1]) + len(term) >= _WIDTH:
            lines.append(" ")
        lines[-1] += f" {term}"
    return "\n".join(lines) + f" >= {-h.bias}"


def _variable(name: str) -> str:
    """Quotes keep a name apart from the arithmetic, and escape what could steer a terminal."""
    if name.isdecimal():
        return f"x{name}"
    return name if name.isidentifier() and name.isprintable() else repr(name)
