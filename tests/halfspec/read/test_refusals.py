"""Tables that another reading would change are refused, and plain ones that look alike are not."""

import ast
import random
import re
from fractions import Fraction

import pandas as pd
import pytest

from halfspec import InputError, read_data, read_games

pytestmark = pytest.mark.filterwarnings("error")

ROWS = 30
DOSES = [Fraction(7 * i % 11, 2) for i in range(ROWS)]
LABELS = [1 if i % 3 else -1 for i in range(ROWS)]
EXAMPLES = [((dose,), y) for dose, y in zip(DOSES, LABELS, strict=True)]
DOSE, ILL = list(map(float, DOSES)), ["yes" if y > 0 else "no" for y in LABELS]
COUNTING = list(range(1, ROWS + 1))
SHUFFLED = random.Random(0).sample(COUNTING, ROWS)
WITH_GAPS = sorted(random.Random(0).sample(range(100, 250), ROWS))


@pytest.fixture
def save(write):
    def save_columns(columns, header=True):
        return write("a.csv", pd.DataFrame(columns).to_csv(index=False, header=header))

    return save_columns


def advised(read, path, **options):
    """The options that a refusal advises, by keyword."""
    with pytest.raises(InputError) as refusal:
        read(path, **options)
    found = re.findall(r"(\w+)=('[^']*'|True|False)", str(refusal.value))
    return {keyword: ast.literal_eval(value) for keyword, value in found}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", SHUFFLED),
        ("customerID", [i * 7919 % 100_003 for i in COUNTING]),
        ("Patient No.", WITH_GAPS),
        ("#", COUNTING),
        ("subject", [*COUNTING[:-2], 1, 2]),
        ("Lfd", [i + 1000 for i in COUNTING]),
        ("Lfd", [f"{i}.0" for i in COUNTING]),
        ("Lfd", SHUFFLED),
        ("Lfd", COUNTING[::-1]),
        ("Lfd", sorted(random.Random(0).sample(range(100, 180), ROWS))),
        (None, WITH_GAPS),
        (None, SHUFFLED),
        ("code", [f"P-{i:03}" for i in SHUFFLED]),
        ("email", [f"p{i}@example.org" for i in COUNTING]),
        ("visit", [f"{i}/1/2024" for i in COUNTING]),
        ("visit", [f"{i:02}.01.2024" for i in COUNTING]),
        ("visit", [f"{i}-Jan-24" for i in COUNTING]),
    ],
    ids=range(17),
)
def test_a_column_that_tells_the_rows_apart(save, name, cells):
    path = save({name: cells, "dose": DOSE, "ill": ILL}, header=name is not None)
    data = read_data(path, **advised(read_data, path))
    assert (list(data.sample), data.ignored) == (EXAMPLES, (name or "1",))


def test_a_rising_column_in_a_table_that_is_sorted_by_its_label(save):
    path = save({"Lfd": WITH_GAPS, "dose": DOSE, "ill": sorted(ILL)})
    assert advised(read_data, path) == {"ignore": "Lfd"}


@pytest.mark.parametrize("name", ["Class", "y", "outcome"])
def test_a_label_that_stands_first(save, name):
    path = save({name: ILL, "dose": DOSE, "smokes": [i % 2 for i in COUNTING]})
    assert list(read_data(path, **advised(read_data, path)).sample.labels) == LABELS


def test_a_first_feature_may_be_called_class(save):
    path = save({"class": [i % 2 for i in COUNTING], "dose": DOSE, "survived": ILL})
    assert read_data(path).label == "survived"


def test_a_column_that_may_count_the_games_beside_their_year(write):
    path = write("games.csv", "winner,loser,year,repeats\nAnn,Bob,2020,3\nBob,Ann,2021,1\n")
    assert advised(read_games, path) == {"weight": "repeats", "ignore": "repeats"}


def test_ids_that_are_named_as_features_are_read(save):
    path = save({"id": COUNTING, "dose": DOSE, "ill": ILL})
    assert read_data(path, features="id,dose").sample.n == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"dose": COUNTING},
        {"mg": COUNTING},
        {"weight": [50 + i for i in SHUFFLED], "dose": DOSE},
        {"year": [1990 + i for i in COUNTING], "dose": DOSE},
        {"platelets": [i * 7919 % 100_003 for i in COUNTING], "dose": DOSE},
        {"body mass index": [15 + i % 17 for i in COUNTING], "dose": DOSE},
        {"clinic_id": [i % 3 for i in COUNTING], "count": [i % 4 for i in COUNTING]},
        {"cholesterol": WITH_GAPS, "dose": DOSE},
    ],
    ids=range(8),
)
def test_plain_columns_are_features(save, columns):
    data = read_data(save(columns | {"ill": ILL}))
    assert (data.features, data.sample.weights, data.how.notes) == (tuple(columns), None, ())


@pytest.mark.parametrize("code", ["-", "--", ".", "none", "n.a.", "#DIV/0!", "n.d.", "k. A."])
@pytest.mark.parametrize("gaps", [1, 50])
def test_a_code_for_missing_cells(save, code, gaps):
    path = save({"dose": DOSE + [code] * gaps, "ill": ILL + ["no"] * gaps})
    data = read_data(path, **advised(read_data, path))
    assert (list(data.sample), data.dropped) == (EXAMPLES, gaps)


def test_a_number_can_mark_missing_cells(save):
    path = save({"dose": [*DOSE, -999.0], "ill": [*ILL, "no"]})
    assert advised(read_data, path, missing=-999) == {"drop_missing": True}
    assert list(read_data(path, missing=-999, drop_missing=True).sample) == EXAMPLES


def test_a_code_for_missing_labels(save):
    path = save({"dose": [*DOSE, 1], "ill": [*ILL, "-"]})
    assert list(read_data(path, **advised(read_data, path)).sample) == EXAMPLES


@pytest.mark.parametrize(
    "form", ["${}", "£ {}", "{} €", "R${}", "₹{}", "CHF {}", "{} zł", "{} kg", "{}mg", "{}°C"]
)
def test_numbers_that_share_a_unit(save, form):
    data = read_data(save({"dose": [form.format(dose) for dose in DOSE], "ill": ILL}))
    assert list(data.sample) == EXAMPLES
    assert "read as numbers" in str(data)


def test_signs_and_percentages(write):
    data = read_data(write("a.csv", 'a,b,y\n-$5,12.5%,0\n"$1,200.50",-3 %,1\n'))
    assert [x for x, _ in data.sample] == [(-5, Fraction(1, 8)), (1200.5, Fraction(-3, 100))]


@pytest.mark.parametrize("cells", [["$5", "€7", "$9"], ["5%", "0.07", "9%"], ["(5)", "7", "9"]])
def test_odd_numbers_are_never_advised_to_be_words_or_missing(save, cells):
    assert advised(read_data, save({"price": cells * 10, "ill": ILL})) == {"ignore": "price"}


def test_numbers_among_categories(save):
    path = save({"doors": ["2", "4", "5more"] * 10, "ill": ILL})
    data = read_data(path, words=advised(read_data, path)["words"])
    assert data.features == ("doors=2", "doors=4", "doors=5more")


def test_short_codes_that_differ_in_case(save):
    path = save({"gene": ["AA", "Aa", "aa"] * 10, "ill": ILL})
    assert read_data(path, **advised(read_data, path)).sample.n == 3


@pytest.mark.parametrize(
    "cells", [["checked"] * ROWS, [2024] * ROWS, [""] * ROWS, [i / 4 for i in SHUFFLED]]
)
def test_a_last_column_that_is_no_label(save, cells):
    path = save({"dose": DOSE, "ill": ILL, "remark": cells})
    data = read_data(path, **advised(read_data, path))
    assert (data.label, list(data.sample.labels)) == ("ill", LABELS)


def test_a_column_that_is_named_as_the_label(save):
    path = save({"target": ILL, "dose": DOSE, "smokes": [0, 1] * 15})
    assert advised(read_data, path) == {"label": "target"}


def test_the_report_lists_the_labels_that_are_negative(save):
    data = read_data(save({"dose": DOSE, "kind": ["a", "b", "c"] * 10}), positive="b")
    assert data.negative == ("a", "c")
    assert "-1 is for 'a', 'c'" in str(data)


@pytest.mark.parametrize("name", ["sample_weight", "Sample Weights", "instance_weight", "w"])
def test_weights(save, name):
    weights = [Fraction(i % 4, 2) for i in COUNTING]
    path = save({"dose": DOSE, name: list(map(float, weights)), "ill": ILL})
    options = {"sample_weight": {}, "w": {"weight": "w"}}.get(name)
    data = read_data(path, **(advised(read_data, path) if options is None else options))
    assert (list(data.sample), data.sample.weights, data.weight) == (EXAMPLES, weights, name)
    assert read_data(path, ignore=name).sample.weights is None


def test_weights_may_come_last(save):
    assert read_data(save({"dose": DOSE, "ill": ILL, "sample_weight": COUNTING})).label == "ill"


@pytest.mark.parametrize("name", ["n", "Frequency", "num_wins", "times played", "Anzahl"])
def test_another_name_for_the_counts_of_games(write, name):
    path = write("a.csv", f"winner,loser,{name}\nP,Q,100\nQ,P,1\n")
    advice = advised(read_games, path)
    assert sorted(read_games(path, weight=advice["weight"]).counts.values()) == [1, 100]
    assert sorted(read_games(path, ignore=advice["ignore"]).counts.values()) == [1, 1]


@pytest.mark.parametrize("scores", ["x,y", "pts1,pts2", "Tore Heim,Tore Gast"])
def test_other_names_for_the_scores_of_games(write, scores):
    path = write("a.csv", f"date,p,q,{scores}\nMay,A,B,0,3\nMay,B,C,1,2\n")
    score = advised(read_games, path, columns="p,q")["score"]
    assert set(read_games(path, columns="p,q", score=score).counts) == {((-1, 2), 1), ((-2, 3), 1)}


def test_sides_that_are_named_against_the_order_of_a_score(write):
    path = write("a.csv", "home,away,ft\nA,B,2-0\n")
    columns = advised(read_games, path, columns="away,home", score="ft")["columns"]
    assert set(read_games(path, columns=columns, score="ft").counts) == {((1, -2), 1)}


def test_all_the_faults_come_in_one_message(save):
    columns = {
        "id": [*COUNTING, 31, 32],
        "name": [f"pupil{i}" for i in range(ROWS + 2)],
        "dose": [*DOSE, "-", ""],
        "ill": [*ILL, "no", "no"],
    }
    with pytest.raises(InputError) as refusal:
        read_data(save(columns))
    for cause in ("is missing", "seems to number the rows", "31 words", "'-' among numbers"):
        assert cause in str(refusal.value)


def test_a_flood_of_faults_is_cut_short(write):
    with pytest.raises(InputError, match="more faults") as refusal:
        read_data(write("a.csv", "a,y\n" + "1,0\n2,1\n" * 200 + "1,2,3\n" * 100))
    assert len(str(refusal.value).splitlines()) == 21
