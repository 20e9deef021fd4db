import bz2
import gzip
import lzma
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfspec import InputError, InputWarning, read_dimacs, spec, strategies
from halfspec._read import source

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "p cnf 3 2\n1 -2 0\n2 3 0\n"
PHI = spec.Formula(3, [[1, -2], [2, 3]])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN + "%\n0\n\n",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", " \t ").replace("\n", " \n\n  "),
        CLEAN.upper(),
        "\ufeff" + CLEAN,
        "My formula, 2026\n\n" + CLEAN,
        CLEAN + "0\n",
        "p cnf 3 2\n1\n-2 0 2\n+3 0",
        "c p cnf 1 1\np cnf 3 2 c header\n1\nc 7 0\n-2 0 c 9 0\nc---\n2 3 0\nC end",
        b"c \xff\x00\x0c\x1c\xc2\x85\xe2\x80\xa8 1 0" + b"x" * 10**6 + b"\n" + CLEAN.encode(),
    ],
    ids=range(11),
)
def test_the_same_formula_as_people_save_it(write, content):
    assert read_dimacs(write("a.cnf", content)) == PHI


@pytest.mark.parametrize(
    ("content", "phi"),
    [
        ("p cnf 0 0", spec.Formula(0, [])),
        ("p cnf 2 5\n0\n1 -1 0\n2 2 0\n1 0 1 0", spec.Formula(2, [[], [1, -1], [2, 2], [1], [1]])),
        ("p wcnf 1 2\n99 1 0\n0 -1 0", spec.Formula(1, [[1], [-1]], weights=[99, 0])),
        ("p wcnf 1 3 5\n4 1 0\n5 -1 0\n6\n0", spec.Formula(1, [[1]], weights=[4], hard=[[-1], []])),
        (
            f"H 1 2 0\n{2**70} -2 0 h -1 0",
            spec.Formula(2, [[-2]], weights=[2**70], hard=[[1, 2], [-1]]),
        ),
        ("3 1 0\n", spec.Formula(1, [[1]], weights=[3])),
        ("0.5 1 0\n2.0 1 0 1e1 -1 0", spec.Formula(1, [[1], [1], [-1]], weights=[0.5, 2, 10])),
        ("p wcnf 1 2\n0 1 0 0\n0", spec.Formula(1, [[1], []], weights=[0, 0])),
    ],
)
def test_corners_and_dialects(write, content, phi):
    assert read_dimacs(write("a.wcnf", content)) == phi


def test_too_few_variables_in_the_header_cannot_change_the_answer(write):
    with pytest.warns(InputWarning, match="variable 3 is past"):
        assert read_dimacs(write("a.txt", CLEAN.replace("3 2", "2 2"))) == PHI


WEIGHED = spec.Formula(2, [[1], [-2]], weights=[5, 3])


@pytest.mark.parametrize(
    ("content", "cause", "format", "phi"),
    [
        (CLEAN.replace("3 2", "3 1"), "announces 1 clauses, and the file has 2", "cnf", PHI),
        (CLEAN.replace("3 2", "3 3"), "probably cut short", "cnf", PHI),
        (CLEAN.removesuffix(" 0\n"), "line 3: the last clause has no closing 0", "cnf", PHI),
        ("1 -2 0\n2 3 0\n", "no `p cnf` header", "cnf", PHI),
        ("5 1 0\n3 -2 0\n", "no `p cnf` header", "wcnf", WEIGHED),
        ("p cnf 2 2\n5 1 0\n3 -2 0\n", "may be its weight", "wcnf", WEIGHED),
        ("p cnf 2 2 9\n5 1 0\n3 -2 0\n", "may be its weight", "wcnf", WEIGHED),
        ("p cnf 2 2\n5.0 1 0\n3 -2 0\n", "expected a literal", "wcnf", WEIGHED),
        ("p wcnf 2 1\n-1 2 0\n", "is negative", "cnf", spec.Formula(2, [[-1, 2]])),
    ],
)
def test_the_format_settles_what_is_at_odds_with_the_header(write, content, cause, format, phi):
    path = write("a.txt", content)
    with pytest.raises(InputError, match=f"{cause}.*format='{format}'"):
        read_dimacs(path)
    assert read_dimacs(path, format=format) == phi


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("c only a comment\n", "the file is empty"),
        ("c\np cnf 3 3\n1 0\n2 0\n", "line 2: .* probably cut short"),
        ("1 2 0\n", "no `p cnf` header"),
        ("-1 2 0\n", "line 1: the weight -1 is negative. .* format='cnf'"),
        ("hello\n", "line 1: expected a `p cnf` header, found 'hello'"),
        ("p cnf 3\n", "line 1: expected `p cnf VARIABLES"),
        ("p cnf -3 1\n", "line 1: expected `p cnf VARIABLES"),
        ("p dnf 3 1\n", "line 1: expected `p cnf VARIABLES"),
        (CLEAN + CLEAN, "line 4: a file has one header"),
        ("p cnf 3 1\nh 1 0\n", "line 2: expected a literal, found 'h'"),
        ("p wcnf 1 1\n1,5 1 0\n", "line 2: expected a weight"),
        ("p cnf 2 2\n1 0\n0 -1 0\n", "line 3: .* variables start at 1"),
        ("p wcnf 2 2\n4 0 1 0\n1 -1 0\n", "line 2: .* variables start at 1"),
        ("h 1 0 0\n", "line 1: .* variables start at 1"),
        ("p wcnf 1 2\n1 1 0\n7", "line 3: a weight has no clause"),
        (f"h 1 0\n{'9' * 5000} 1 0", "line 2: .* limit of 100 digits"),
        (CLEAN.encode("utf-16"), "line 1: .* not UTF-8"),
        *(
            (f"p cnf 20 1\n{word} 0\n", "line 2: expected a literal")
            for word in ("1_0", "1.0", "٣", "-0", "--1", "1,2")
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals_name_the_file_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=rf"a\.cnf.*{message}"):
        read_dimacs(write("a.cnf", content))


@pytest.mark.parametrize("clause", ["1 2", "1\n-1 2", "1 2 2", "1 2 3 3", ""])
def test_a_majority_needs_three_variables(write, clause):
    with pytest.raises(InputError, match="line 3: a majority needs three distinct"):
        read_dimacs(write("a.cnf", f"p cnf 3 2\n1 2 3 0\n{clause} 0\n"), "maj")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("XZ", lzma), ("bz2", bz2)])
def test_compressed_files(write, monkeypatch, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read_dimacs(write(f"a.cnf.{suffix}", packed)) == PHI
    for broken in (packed[:-8], packed[:12] + b"\xff" * 30, CLEAN):
        with pytest.raises(InputError, match=suffix):
            read_dimacs(write(f"a.cnf.{suffix}", broken))
    monkeypatch.setattr(source, "MOST_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_dimacs(write(f"a.cnf.{suffix}", module.compress(b" " * 2**21)))


@given(strategies.formulas("cnf", weighted=True, hard=True), st.data())
def test_any_layout_reads_back(tmp_path_factory, phi, data):
    top = sum(phi.weights) + 1
    rows = [*zip(phi.weights, phi.clauses, strict=True), *((top, clause) for clause in phi.hard)]
    gaps = st.sampled_from([" ", "\t", "\n", "\r\n", "\nc 1 0\n", " \n\n"])
    body = "".join(
        f"{word}{data.draw(gaps)}" for weight, clause in rows for word in (weight, *clause, 0)
    )
    path = tmp_path_factory.getbasetemp() / "layout.wcnf"
    path.write_bytes(f"p wcnf {phi.n} {len(rows)} {top}\n{body}".encode())
    assert read_dimacs(path) == phi


WORDS = [
    b"p cnf 2 1",
    b"p wcnf 2 1 3",
    b"p",
    b"h",
    b"c",
    b"%",
    b"0",
    b"1",
    b"-2",
    b"x",
    b"\n",
    b"\xff",
]


@given(st.lists(st.sampled_from(WORDS)).map(b" ".join) | st.binary())
def test_any_bytes_give_a_formula_or_an_input_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzz"
    path.write_bytes(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            outcome = read_dimacs(path)
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, spec.Formula) or outcome.startswith(str(path))
