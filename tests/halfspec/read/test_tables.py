"""Real-valued samples, from CSV and svmlight files and from Python."""

import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from halfspec import Dataset, InputError, read_data
from halfspec._read import source

pytestmark = pytest.mark.filterwarnings("error")

X = [[0.1, -20], [2.5, 0], [3, 1500]]
Y = ["no", "yes", "no"]
EXAMPLES = [((Fraction(1, 10), -20), -1), ((Fraction(5, 2), 0), 1), ((3, 1500), -1)]
BODY = "0.1,-20,no\n2.5,0,yes\n3,1500,no\n"
CLEAN = "age,dose,ill\n" + BODY


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", ",\n,,,\n"),
        "Trial of 2026, second arm\n\n" + CLEAN,
        "Trial,,\n,,\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "# " + CLEAN,
        'age,dose,ill\n"0,1",\u221220,no\n"2,50",-0,yes\n3,1.5E+03,no',
        "age;dose;ill\n0,1;-20;no\n2,5;0;yes\n3;1.500,00;no\n",
        "age,dose,ill\n0.1,-20,no\n\ufeffAGE,DOSE,ILL\n2.5,0,yes\nill,age,dose\nno,3,1500\n",
    ],
    ids=range(15),
)
def test_the_same_table_as_people_save_it(write, content):
    data = read_data(write("a.csv", content))
    assert list(data.sample) == EXAMPLES
    assert (data.features, data.label, data.positive) == (("age", "dose"), "ill", "yes")
    assert data.header


@pytest.mark.parametrize("content", [BODY, "My data\n\n" + BODY, BODY.replace(",", " ")])
def test_a_table_without_a_header(write, content):
    data = read_data(write("a.txt", content))
    assert (list(data.sample), data.header, data.features) == (EXAMPLES, False, ("1", "2"))


def test_a_header_of_numbers_can_be_declared(write):
    path = write("a.csv", "2020,2021,7\n1,2,0\n3,4,1\n")
    assert read_data(path, header=True).features == ("2020", "2021")


def test_whole_numbers_between_spaces_are_a_table_and_not_bare_indices(write):
    data = read_data(write("a.txt", "1 2 3\n1 5 4\n2 6 3\n"))
    assert list(data.sample) == [((1, 2), -1), ((1, 5), 1), ((2, 6), -1)]
    with pytest.raises(InputError, match="format='csv' or format='svmlight'"):
        read_data(write("a.svm", "1 2 3\n1 5 4\n2 6 3\n"))


def test_the_label_and_the_features_can_be_chosen(write):
    path = write("a.csv", "kind,a,b\nx,1,2\ny,3,4\nz,5,6\n")
    for label in ("KIND", 1):
        data = read_data(path, label=label, positive="y", features="b,a")
        assert list(data.sample) == [((2, 1), -1), ((4, 3), 1), ((6, 5), -1)]
    with pytest.raises(InputError, match=r"line 4: 'z' is a third label.*with positive"):
        read_data(path, label="kind")
    with pytest.raises(InputError, match="no example has the label 'w'"):
        read_data(path, label="kind", positive="w")


@pytest.mark.parametrize(
    ("low", "high"),
    [("9", "10"), ("-1", "+1"), ("0", "1.0"), ("benign", "Malignant"), ("\uff4eo", "yes")],
)
def test_the_larger_or_later_label_is_positive(write, low, high):
    data = read_data(write("a.csv", f"x,y\n1,{high}\n2,{low}\n"))
    assert (list(data.sample.labels), data.positive) == ([1, -1], high)


def test_a_column_of_words_becomes_a_feature_for_each(write):
    data = read_data(write("a.csv", "colour,size,y\nred,1,0\nblue,2,1\nred,3,1\n"))
    assert (data.features, data.words) == (("colour=blue", "colour=red", "size"), ("colour",))
    assert [x for x, _ in data.sample] == [(0, 1, 1), (1, 0, 2), (0, 1, 3)]


def test_words_that_look_alike_are_one(write):
    data = read_data(write("a.csv", "town,y\nLa Coruña,0\nLa\xa0Corun\u0303a,1\nVigo,1\n"))
    assert data.features == ("town=La Coruña", "town=Vigo")
    path = write("a.csv", "town,y\nVigo,0\nvigo,1\nLugo,1\n")
    assert read_data(path).features == ("town=Lugo", "town=Vigo")
    assert "'vigo' read as 'Vigo'" in str(read_data(path))
    assert len(read_data(path, words="town").features) == 3


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "NaN", "null"])
def test_a_missing_cell(write, cell):
    path = write("a.csv", CLEAN + f"7,{cell},yes\n")
    with pytest.raises(InputError, match=r"line 5: column 2 \('dose'\) is missing"):
        read_data(path)
    data = read_data(path, drop_missing=True)
    assert (list(data.sample), data.dropped) == (EXAMPLES, 1)
    assert len(read_data(path, features="age").sample) == 4


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,high,yes", r"column 2 \('dose'\) has 'high' among numbers"),
        ("7,5%,yes", "column 2 .* not a plain number"),
        ("inf,5,yes", "column 1 .* not a plain number"),
        ("1e999999,5,yes", "column 1 .* within the limits"),
        ("7,5,yes,1", "more cells than the header"),
        ("7,5", r"column 3 \('ill'\) is missing"),
    ],
)
def test_a_bad_row_is_named(write, row, cause):
    with pytest.raises(InputError, match=f"line 5: .*{cause}"):
        read_data(write("a.csv", f"{CLEAN}{row}\n"))


def test_the_other_columns_settle_the_decimal_mark(write):
    data = read_data(write("a.csv", f'{CLEAN}7,"1,250",yes\n'))
    assert list(data.sample)[-1] == ((7, 1250), 1)
    assert "'1,250' in column 2 ('dose') read as 1250" in str(data)


def test_the_decimal_mark_can_be_given(write):
    path = write("a.csv", 'x,y\n"1,250",0\n2,1\n')
    with pytest.raises(InputError, match="ambiguous"):
        read_data(path)
    values = [next(iter(read_data(path, decimal=mark).sample))[0] for mark in ("point", "comma")]
    assert values == [(1250,), (Fraction(5, 4),)]


def test_the_row_names_that_pandas_writes_are_no_feature(write):
    frame = pd.DataFrame(X, columns=["age", "dose"]).assign(ill=Y)
    data = read_data(write("a.csv", frame.to_csv()))
    assert (list(data.sample), data.ignored) == (EXAMPLES, ("1",))


def test_the_limit_on_cells(write, monkeypatch):
    monkeypatch.setattr(source, "MOST_ENTRIES", 8)
    with pytest.raises(InputError, match="limit of 8 cells"):
        read_data(write("a.csv", CLEAN))


def test_any_svmlight_file(write):
    data = read_data(write("a", "0 1:.1 2:-2e1\n1 qid:3 1:2.5\n0 2:1500 1:3 # why\n"))
    assert (list(data.sample), data.index_base, data.sample.weights) == (EXAMPLES, 1, None)


def test_a_sparse_matrix_takes_the_options_of_an_svmlight_file(write):
    rows = csr_matrix([[1, 5, 0.5], [0, np.nan, 2], [0, 7, 0], [1, -9, 3]])
    path = write("a.svm", "1 2:5 3:0.5\n0 2:nan 3:2\n0 2:7\n1 2:-9 3:3\n")
    gaps = {"missing": -9, "drop_missing": True}
    for data in (read_data(rows, label=1, **gaps), read_data(path, features="2,3", **gaps)):
        assert (list(data.sample), data.dropped) == ([((5, 0.5), 1), ((7, 0), -1)], 2)
    assert [x for x, _ in read_data(path, ignore=2).sample] == [(0, 0, t) for t in (0.5, 2, 0, 3)]


def test_a_far_index_costs_no_memory(write):
    data = read_data(write("a.svm", "1 10000000:0.5\n0 1:1\n"))
    assert (data.sample.n, len(data.sample.columns), data.features) == (10**7, 2, None)


@pytest.mark.parametrize(
    "data",
    [
        (X, Y),
        (np.array(X), np.array(Y)),
        (np.array(X, dtype=np.float32), [False, True, False]),
        (csr_matrix(X), [0, 1, 0]),
        csr_matrix(np.column_stack([X, [0, 1, 0]])),
        (pd.DataFrame(X), pd.Series(Y)),
        pd.DataFrame(X, columns=["age", "dose"], index=[7, 3, 5]).assign(ill=Y),
        [[*x, y] for x, y in EXAMPLES],
    ],
    ids=range(8),
)
def test_a_float_counts_as_the_decimal_that_it_prints_as(data):
    assert list(read_data(data).sample) == EXAMPLES


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((np.array([[1.0], [np.nan]]), [0, 1]), "row 2: column 1 is missing"),
        ((csr_matrix([[1.0], [np.inf]]), [0, 1]), "row 2: index 1 has the value 'inf'"),
        ((X, [0, 1]), "X has 3 rows"),
        ([[1, 2], [3]], "rows of one length"),
        (7, "expected a path"),
    ],
)
def test_bad_data_from_python(data, cause):
    with pytest.raises(InputError, match=cause):
        read_data(data)


FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(FLOATS, FLOATS, st.sampled_from([1, -1])), min_size=1, max_size=5))
def test_any_floats_come_back_from_a_file_and_an_array(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "floats.csv"
    path.write_text("a,b,y\n" + "".join(f"{a!r},{b!r},{y}\n" for a, b, y in rows))
    expected = [((Fraction(repr(a)), Fraction(repr(b))), y) for a, b, y in rows]
    assert list(read_data(path).sample) == list(read_data(np.array(rows)).sample) == expected


PIECES = st.sampled_from([*'012-:,,;" \t\n\n\r#ab.e?\0\xff', "1,5", "1:1", "a,b", "1,2\n"])


@given(st.lists(PIECES, max_size=25).map("".join), st.sampled_from([None, True, False]))
def test_any_bytes_give_data_or_an_input_error(tmp_path_factory, text, header):
    path = tmp_path_factory.getbasetemp() / "fuzz"
    path.write_bytes(text.encode("latin-1"))
    try:
        with warnings.catch_warnings(action="ignore"):
            outcome = read_data(path, header=header, format=None if header is None else "csv")
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, Dataset) or outcome.startswith(str(path))


def test_the_command_says_how_it_read_the_file(cli, write):
    write("a.csv", "colour,size,ill\nred,0.5,no\nblue,1.5,yes\nred,2.5,yes\nred,?,no\n")
    answer = cli("erm", "a.csv", "--drop-missing", "--json").json
    read = {name: answer[name] for name in ("positive", "header", "words", "dropped", "cost")}
    assert read == {"positive": "yes", "header": True, "words": ["colour"], "dropped": 1, "cost": 0}
    weights = dict(zip(answer["features"], answer["weights"], strict=True))
    red = weights["colour=red"] + answer["bias"]
    assert red + weights["size"] * 0.5 < 0 <= red + weights["size"] * 2.5
    text = cli("erm", "a.csv", "--drop-missing").stdout
    for words in ("below a header", "'yes' in the column 'ill' is +1", "each word of 'colour'"):
        assert words in text
