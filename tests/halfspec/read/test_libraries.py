"""ARFF, xlsx and Parquet files, and the binary files that are refused."""

import gzip
import io
import pickle
import sys
import zipfile
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest

from halfspec import InputError, read_data, read_dimacs, read_games

pytestmark = pytest.mark.filterwarnings("error")

ARFF = """% A comment
@RELATION 'a trial'
@ATTRIBUTE\t'the dose'\tREAL % in mg
@attribute visits integer [0,9]
@attribute town {Köln, 'St. Gallen'}
@attribute ill {no,yes}
@data
0.12345678901234567890, 2, 'St. Gallen', yes
% Another
{1 1700000000000000001}
"""


def test_arff_is_read_exactly(write):
    data = read_data(write("a.txt.gz", gzip.compress(ARFF.encode())))
    assert data.features == ("the dose", "visits", "town=Köln", "town=St. Gallen")
    first = (Fraction("0.12345678901234567890"), 2, 0, 1)
    assert list(data.sample) == [(first, 1), ((0, 1700000000000000001, 1, 0), -1)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("?,1,Köln,no", "is missing"), ("1,1,Bern,no", "not valid ARFF"), ("1,1", "not valid ARFF")],
)
def test_a_bad_row_of_arff(write, row, cause):
    with pytest.raises(InputError, match=f"line 11: .*{cause}"):
        read_data(write("a.arff", ARFF + row))


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for i, rows in enumerate(sheets):
        sheet = book.create_sheet() if i else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_the_first_sheet_is_scanned_as_a_text_file_is(write):
    rows = [["A title"], [], [None, "dose", "ill"], [None, 1.234, True], [None, "1,5", False]]
    data = read_data(write("a.xlsx", workbook(rows, [["notes"]])))
    assert list(data.sample) == [((Fraction("1.234"),), 1), ((1.5,), -1)]
    assert "only the first sheet" in str(data)
    with pytest.raises(InputError, match=r"row 6: column 2 \('dose'\) is missing"):
        read_data(write("a.xlsx", workbook([*rows, [None, None, True]])))


def test_games_in_a_workbook_and_in_parquet(write):
    frame = pd.DataFrame({"winner": ["A", "B"], "loser": ["B", "A"], "count": [3, 0.5]})
    sheet = workbook([list(frame), *frame.to_numpy().tolist()])
    for content in (sheet, frame.to_parquet()):
        assert read_games(write("a", content)).counts == {((1, -2), 1): 3, ((-1, 2), 1): 0.5}


def test_parquet_keeps_its_numbers_and_loses_the_index_of_pandas(write):
    columns = {
        "dose": np.array([0.1, 2.5, 1], dtype=np.float32),
        "t": pd.array([2**60 + 1, 3, None], dtype="Int64"),
        "ill": pd.Categorical(["no", "yes", "no"]),
    }
    frame = pd.DataFrame(columns, index=[7, 3, 4])
    examples = [((Fraction(1, 10), 2**60 + 1), -1), ((2.5, 3), 1)]
    for data in (write("a.parquet", frame.to_parquet()), frame):
        assert list(read_data(data, drop_missing=True).sample) == examples


def test_parquet_without_its_library(write, monkeypatch):
    path = write("a.parquet", pd.DataFrame({"a": [1], "y": [0]}).to_parquet())
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"install halfspec\[parquet\]"):
        read_data(path)


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (saved(lambda file: np.save(file, np.eye(2))), "a NumPy array"),
        (saved(lambda file: np.savez(file, np.eye(2))), "a zip archive"),
        (saved(lambda file: zipfile.ZipFile(file, "w").close()), "a zip archive"),
        (pickle.dumps([1]), "a Python pickle"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "an old Office file"),
        (b"%PDF-1.7\n", "a PDF"),
        (workbook([[1]])[:-50], "workbook"),
        (b"PAR1\x15\x04", "Parquet"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("read", [read_data, read_games, read_dimacs])
def test_another_binary_file_is_refused_by_its_kind(write, read, content, kind):
    with pytest.raises(InputError, match=kind):
        read(write("a.csv", content))
