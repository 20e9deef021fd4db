"""Which label is +1."""

from collections.abc import Hashable, Sequence
from decimal import Decimal

from halfspec._read.cells import folded, listed
from halfspec._read.decimals import either_plain
from halfspec._read.source import Origin, quoted
from halfspec.spec.vectors import Label


def read_labels(
    origin: Origin,
    cells: Sequence[str],
    lines: Sequence[int],
    positive: str | None,
    advice: str = "",
) -> tuple[list[Label], str | None]:
    """Each cell's label, and the spelling of +1.

    Of two numbers the larger is +1, and of two words the later in the alphabet. A lone label is +1
    unless it is a number of at most 0. `advice` ends the refusal of a third label.
    """
    spellings = list(dict.fromkeys(cells))
    meanings = _meanings(origin, spellings)
    labels: dict[Hashable, str] = {}
    for spelling in spellings:
        labels.setdefault(meanings[spelling], spelling)

    chosen: str | None
    if positive is not None:
        chosen = _find(positive.strip(), spellings)
        if chosen is None:
            cause = f"no example has the label {quoted(positive)}"
            raise origin.error(None, f"{cause}: the labels are {listed(list(labels.values()))}")
    elif len(labels) > 2:
        first, second, third, *_ = labels.values()
        cause = f"{quoted(third)} is a third label, after {quoted(first)} and {quoted(second)}"
        fix = f"Say which of the {len(labels):,} is +1 with --positive{advice}"
        raise origin.error(lines[cells.index(third)], f"{cause}. {fix}")
    else:
        chosen = max(labels.values(), key=_order)
        if len(labels) == 1 and (value := _number(chosen)) is not None and value <= 0:
            chosen = None
    plus = None if chosen is None else meanings[chosen]
    signs = {spelling: 1 if meanings[spelling] == plus else -1 for spelling in spellings}
    return list(map(signs.__getitem__, cells)), None if chosen is None else labels[plus]


def _number(spelling: str) -> Decimal | None:
    return Decimal(text) if (text := either_plain(spelling)) else None


def _order(spelling: str) -> tuple[bool, Decimal, str, str]:
    value = _number(spelling)
    return value is None, value or Decimal(0), folded(spelling), spelling


def _meanings(origin: Origin, spellings: list[str]) -> dict[str, Hashable]:
    """1 and 1.0 are one label. So are Yes and yes, unless they are the only two."""
    meanings: dict[str, Hashable] = {}
    first_spelling: dict[str, str] = {}
    for spelling in spellings:
        value = _number(spelling)
        if value is not None:
            meanings[spelling] = value
            continue
        other = first_spelling.setdefault(folded(spelling), spelling)
        meanings[spelling] = other if len(spellings) > 2 else spelling
        if other != spelling:
            count = "one label" if len(spellings) > 2 else "two labels"
            origin.warn(None, f"{quoted(other)} and {quoted(spelling)} count as {count}")
    return meanings


def _find(wanted: str, spellings: list[str]) -> str | None:
    if wanted in spellings:
        return wanted
    if (value := _number(wanted)) is not None:
        return next((spelling for spelling in spellings if _number(spelling) == value), None)
    return next((spelling for spelling in spellings if folded(spelling) == folded(wanted)), None)
