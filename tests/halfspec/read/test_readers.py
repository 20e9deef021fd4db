"""The svmlight, CSV and LOLIB readers."""

import gzip
import io
import warnings
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfspec import Dataset, Games, InputError, read_data, read_games, read_lolib
from halfspec._read import source

pytestmark = pytest.mark.filterwarnings("error")

SAMPLE = (((1, -3), 1), ((), -1), ((2,), -1))


def read_svmlight(path):
    data = read_data(path)
    return data.sample.n, data.k, data.signed_examples(), data.index_base


@pytest.mark.parametrize(
    "content",
    [
        "+1 1:1 3:-1\n-1\n-1 2:1\n",
        "1 3:-1.0 1:1.0\r\n0 \r\n0.0 2:+1e0",
        "\ufeff# title\n\n2 qid:7 1:1 2:0 3:-1 # why\n1\t3:-0.0\n\n1\t2:1.\n",
        b"0 1:1 3:-1 #\xff\r-1\r-1 2:1\r",
    ],
)
def test_the_same_sample_as_people_save_it(write, content):
    assert read_svmlight(write("a.svm", content)) == (3, 2, SAMPLE, 1)


def test_indices_start_at_zero_if_any_does(write):
    assert read_svmlight(write("a.svm", "1 0:1 2:-1\n-1\n-1 1:1\n")) == (3, 2, SAMPLE, 0)


@pytest.mark.parametrize(("label", "y"), [("1", 1), ("2", 1), ("0", -1), ("-1", -1)])
def test_a_lone_label(write, label, y):
    assert read_svmlight(write("a.svm", label)) == (0, 0, (((), y),), 1)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *((f"1 1:{value}", "index 1 is missing") for value in ("nan", "")),
        *((f"1 1:{value}", "not a number") for value in ("inf", "1,0", "1e999")),
        ("1 2:1 2:1", "repeated"),
        ("1 2:0 02:1", "repeated"),
        ("2 1:1", "'2' is a third label, after '1' and '0'"),
        ("NaN 1:1", "the label is missing"),
        ("yes 1:1", "the label has the value 'yes'"),
        ("1:1 2:1", "a row without a label"),
        ("1 -1:1", "INDEX:VALUE"),
        ("1 x", "INDEX:VALUE"),
    ],
)
def test_bad_rows(write, row, cause):
    with pytest.raises(InputError, match=rf"a\.svm, line 4: .*{cause}"):
        read_svmlight(write("a.svm", f"1 1:1\n\n0\n{row}\n"))


def test_the_limit_on_indices(write):
    with pytest.raises(InputError, match="index 10000001 is past the limit"):
        read_data(write("a.svm", "1 10000001:1\n"))


def test_a_file_without_examples(write):
    with pytest.raises(InputError, match="empty"):
        read_svmlight(write("a.svm", "# nothing\n"))


@pytest.mark.parametrize(
    "content",
    [
        'winner,loser\nNA,007\nNA,007\n"Zoë, Jr",NA\n',
        "\ufeffSpring, 2026\r\n Loser ; WINNER ;Count\r\n007; NA ;2.0\r\n;;\r\nNA;Zoë, Jr;1",
        "id\twinner\tloser\t\n1\tNA\t007\n\nid\twinner\tloser\t\n2\tNA\t007\n3\tZoë, Jr\tNA\t\n",
        "winner|loser|count\nNA|007|2E+00\nZoë, Jr|NA|1\nZoe\u0308,\xa0Jr|NA|0\n",
        'sep=,\n"winner" , "loser"\n"NA" , "007" \nNA,007\n "Zoë, Jr" ,NA\n',
    ],
)
def test_the_same_games_as_people_save_them(write, content):
    games = Games(("007", "NA", "Zoë, Jr"), {((-1, 2), 1): 2, ((-2, 3), 1): 1})
    assert read_games(write("a.csv", content)) == games


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("home,away\na,b\n", "expected a header .* found 'home,away'"),
        ("winner,loser\n", "no games"),
        ("winner,loser,Winner\na,b,c\n", "two winner columns"),
        ("t\nwinner,loser\n\na,\n", "line 4: the loser's name is missing"),
        ("winner,loser\na\n", "line 2: the loser's name is missing"),
        ("winner,loser\nZoë, Jr,a\n", "line 2: .* more cells"),
        ('winner,loser\na,"b\nc,d\n', "line 2: .* not valid CSV"),
        ("winner,loser\nZoë,a\n".encode("cp1252"), "line 2: .* not UTF-8"),
        *(
            (f"winner,loser,count\na,b,{count}\n", "line 2: .* no count")
            for count in ("", "-1", "many")
        ),
        ("winner,loser,count\na,b,1.000\n", "line 2: .* ambiguous .* decimal='point'"),
    ],
)
def test_bad_games(write, content, message):
    with pytest.raises(InputError, match=message):
        read_games(write("a.csv", content))


@pytest.mark.parametrize(
    ("first", "second", "players"),
    [
        ("Al", "al", 2),
        ("St. Louis", "ST LOUIS", 2),
        ("gpt-4", "GPT4", 2),
        ("C", "C++", 3),
        ("llama-3.1", "llama-31", 3),
    ],
)
def test_which_spellings_are_one_player(write, first, second, players):
    games = read_games(write("a.csv", f"winner,loser\n{first},b\nb,{second}\n"))
    assert (len(games.players), first in games.players) == (players, True)
    assert games.note == (f"'{second}' read as '{first}'" if players == 2 else None)


read_season = partial(read_games, columns="Home, Away", score="FT")
SEASON = Games(("A", "B", "C"), {((1, -2), 1): 2})


@pytest.mark.parametrize(
    "content",
    [
        "Home,FT,Away\nA,10-9,B\nB,0-1,A\nA,1-1,C\nC,,B\n",
        "League\r\n away ;HOME; ft\r\nB;A; 2 : 1\r\n;;\r\nA;B;0\u20133\r\nC;A;P-P\r\nC;B",
        "Home,Away,FT,Count\nA,B,1-0,2\nC,A,postponed,\n",
    ],
)
def test_the_same_season_as_people_save_it(write, content):
    assert read_season(write("a.csv", content)) == SEASON


@pytest.mark.parametrize(
    "score", ["2", "02-Jan", "2-1-0", "1-1 (4-3)", "2.1", "-1-0", "2026-02-01"]
)
def test_a_score_that_could_mean_something_else_is_refused(write, score):
    with pytest.raises(InputError, match="line 2: expected a score"):
        read_season(write("a.csv", f"Home,Away,FT\nA,B,{score}\n"))


def test_named_columns(write):
    file = write("a.csv", 'title\n"Won, by",Lost\nA,B\n')
    assert read_games(file, columns='"won, by",lost').counts == {((1, -2), 1): 1}
    assert read_games(file, columns=["Lost", "Won, by"]).counts == {((-1, 2), 1): 1}
    with pytest.raises(InputError, match="columns lost and drew"):
        read_games(file, columns="Lost,Drew")
    with pytest.raises(ValueError, match="different names"):
        read_games(file, columns="Lost,LOST")


@pytest.mark.parametrize(
    "content",
    ["3\n7 2 0\n0 -1 0\n0 0 0\n", "\ufeffTable 1959\r\n\r\n 3\r\n7\t2 0 0\r\n-1 0 0 0 +0"],
)
def test_a_lolib_matrix_in_any_layout(write, content):
    assert read_lolib(write("a", content)) == Games(("1", "2", "3"), SEASON.counts)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title", "line 1: expected the size"),
        ("2\n0 1\n1", "line 1: .* cut short"),
        ("2\n0 1\n1 0\n5", "line 4: there are more"),
        ("2\n0 -1\n1 0", "line 2: .* negative"),
        ("2\n0 x\n1 0", "line 2: expected a number"),
        ("99999999\n0", "line 1: the size must be"),
    ],
)
def test_bad_matrices(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lolib(write("a", content))


def test_compressed_standard_input(monkeypatch):
    packed = gzip.compress(b"Home,Away,FT\nA,B,1-0\nA,B,1-0\nC,A,\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert read_season("-") == SEASON


@pytest.mark.parametrize(
    ("read", "content"), [(read_data, "1\n" * 3), (read_games, "winner,loser\n" + "a,b\n" * 3)]
)
def test_the_limit_on_rows(write, monkeypatch, read, content):
    monkeypatch.setattr(source, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="past the limit of 2 "):
        read(write("a", content))


def test_the_audit_reads_them_too(cli, write):
    write("a.csv", "Home,Away,FT\nB,A,0-1\n")
    run = cli("audit", "table", "--class", "ranking", "--data", "a.csv")
    assert run.returncode == 2
    assert "--columns Home,Away --score FT" in run.stderr


PIECES = st.sampled_from([*'012-:,;" \n\n\r#ab.e\0\xff', "2-1", "1:1", "a,b", " 0 "])


@pytest.mark.parametrize(
    ("read", "start"),
    [
        (read_data, "1 "),
        (read_games, "winner,loser,count\n"),
        (read_season, "Home,Away,FT\n"),
        (read_lolib, "2\n"),
    ],
)
@given(text=st.lists(PIECES, max_size=20).map("".join), noise=st.binary(max_size=8) | st.just(b""))
def test_any_bytes_give_data_or_an_input_error(tmp_path_factory, read, start, text, noise):
    path = tmp_path_factory.getbasetemp() / "fuzz"
    path.write_bytes((start + text).encode("latin-1") + noise)
    try:
        with warnings.catch_warnings(action="ignore"):
            outcome = read(path)
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, Games | Dataset) or outcome.startswith(str(path))
