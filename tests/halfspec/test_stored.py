"""The one codec, and text for a terminal."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import pytest

from halfspec._core.stored import Exact, StoredFormat, Whole, from_json
from halfspec._core.text import table


@dataclass
class Masses:
    masses: list[Fraction]


FORMAT = StoredFormat("masses", "a list of masses", {1: Masses})
HEAD = {"format": "masses", "version": 1}


def test_numbers_are_read_and_written_exactly():
    read = FORMAT.read({**HEAD, "masses": [3, "7/8", 0.1, Decimal("0.1"), 2**60]})
    assert FORMAT.document(read) == {**HEAD, "masses": [3, "7/8", "1/10", "1/10", str(2**60)]}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ([], "not a list of masses"),
        ({**HEAD, "version": 2}, "version is 2, and this halfspec reads 1"),
        ({**HEAD, "version": True}, "version is True"),
        (HEAD, "missing required field `masses`"),
        ({**HEAD, "masses": [1, "1e999999999"]}, r"not a number .* `\$.masses\[1\]`"),
        ({**HEAD, "masses": [True]}, "not a number"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(document, words):
    with pytest.raises(ValueError, match=words):
        FORMAT.read(document)


def test_the_protocol_takes_no_float():
    assert from_json(["4/2", "1/2", 3], list[Exact]) == [2, Fraction(1, 2), 3]
    for value, kind in [(1.0, Exact), (True, Whole), ("1/2", Whole)]:
        with pytest.raises(ValueError, match="is not"):
            from_json(value, kind)


def test_a_table_lines_up_wide_letters_and_cannot_steer_the_terminal():
    rows = [("学生", 5), ("a\x1b[2J\n", 100)]
    assert table(rows, right={1}) == "学生      5\na?[2J   100"
