"""A LOLIB matrix: the size n and n rows of n numbers in any layout, perhaps between titles."""

import re
from itertools import chain

from halfspec._read.decimals import PLAIN, exact
from halfspec._read.games import Games, game
from halfspec._read.source import MOST_DIGITS, PathLike, Source, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Example

MOST_PLAYERS = 2000
_WHOLE = re.compile(rf"[-+]?[0-9]{{1,{MOST_DIGITS}}}")


def read_lolib(path: PathLike, *, encoding: str | None = None) -> Games:
    """Read a matrix whose entry (i, j) is how often i beat j. The players are "1" to "n"."""
    return parse_lolib(Source(path, encoding))


def parse_lolib(source: Source) -> Games:
    lines = ((line, words) for line, text in source.lines() if (words := text.split()))
    size_line, first = next((row for row in lines if all(map(_WHOLE.fullmatch, row[1]))), (1, []))
    if not first:
        raise source.error(1, "expected the size of the matrix, and found no line of numbers")
    n = int(first[0])
    if not 1 <= n <= MOST_PLAYERS:
        raise source.error(size_line, f"the size must be from 1 to {MOST_PLAYERS}, found {n}")

    counts: dict[Example, Rational] = {}
    seen = 0
    for line, words in chain([(size_line, first[1:])], lines):
        odd = next((word for word in words if not PLAIN.fullmatch(word)), None)
        if odd is not None:
            if seen == n * n:  # LOLIB's own files may end with their title.
                continue
            raise source.error(line, f"expected a number, found {quoted(odd)}")
        for word in words:
            row, column = divmod(seen, n)
            seen += 1
            if row == n:
                raise source.error(line, f"there are more than the {n * n} entries of size {n}")
            if row != column and word != "0" and (entry := exact(word)):
                if entry < 0:
                    raise source.error(line, f"the entry {word} is negative")
                counts[game(row + 1, column + 1)] = entry
    if seen < n * n:
        raise source.error(
            size_line, f"size {n} needs {n * n} entries, found {seen}: it is probably cut short"
        )
    numbers = tuple(range(1, n + 1))
    return Games(tuple(map(str, numbers)), counts, numbers, "lolib")
