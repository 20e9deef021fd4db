"""Claims with no plan, written as a lecturer would."""

import random
import shlex

import pytest

import halfspec
from halfspec.extend import LoadError


@pytest.mark.slow
def test_a_true_claim_is_tested_and_proved(checked):
    result = checked("""
        @claim("my.means")
        def means(a: Fraction, b: Annotated[Fraction, Ge(0)]) -> bool:
            assume(a != b)
            return 2 * a * b < a * a + b * b
    """)
    assert (result.status, result.evidence) == ("holds", ("proved", "exhaustive", "randomized"))
    assert [word in " ".join(result.for_all) for word in ("≥ 0", "a != b")] == [True, True]
    assert (result.bounded, result.unproved, result.values) == ((), None, None)


@pytest.mark.parametrize(
    "body",
    [
        "return n * n <= 2 * n",
        "return n >= 0 and bool(np.int64(n * n) <= 2 * n)",
        "return all([k * n <= 2 * n for k in (n, 0)])",
        "return (np.int64(n * n) <= 2 * n).all()",
        "return True if n == 0 else n * n <= 2 * n",
        "return is_small(n)\ndef is_small(n):\n    return n * n <= 2 * n",
        "return sum(n for _ in range(n)) <= 2 * n",
        "is_small = n * n <= 2 * n\n    return is_small",
        "if n * n > 2 * n:\n        return False\n    return True",
    ],
)
def test_a_failure_has_the_smallest_case_and_both_sides(checked, body):
    result = checked(f'@claim("my.square")\ndef square(n: Annotated[int, Ge(0)]):\n    {body}')
    assert (result.status, result.counterexample) == ("refuted", {"n": 3})
    assert [side.value for side in result.values] == [9, 6]
    assert "  2 * n = 6" in result.details()
    assert "((" not in result.details()


@pytest.mark.slow
def test_the_line_that_repeats_a_failure_does(cli, stated):
    stated("""
        @claim("my.sorted")
        def spread(xs: Annotated[list[int], MinLen(1)]):
            xs.sort(reverse=True)
            return xs.pop() < 7
    """)
    (first,) = cli("verify", "mine.py", "--json", "--seed", 5).json["claims"]
    assert first["counterexample"] == {"xs": [7]}
    assert first["values"] == [{"source": "xs.pop()", "value": 7}, {"source": "7", "value": 7}]
    assert cli(*shlex.split(first["repeat"])[1:], "--json").json["claims"] == [first]


@pytest.mark.parametrize(
    ("signature", "body", "case"),
    [
        ("n: int", "n < 50_000", {"n": 50_000}),
        ("n: Annotated[int, Ge(0), Le(2000)]", "n != 1777", {"n": 1777}),
        ("n: Annotated[int, Ge(0), Le(10**12)]", "n < 10**10", {"n": 10**10}),
        ("xs: list[bool]", "sum(xs) < 12", {"xs": [True] * 12}),
        ("s: Annotated[str, st.text('ab')]", "'bb' not in s", {"s": "bb"}),
    ],
)
@pytest.mark.slow
def test_tests_alone_reach_past_the_small_cases(checked, signature, body, case):
    result = checked(f'@claim("my.far", prove=False)\ndef far({signature}): return {body}')
    assert (result.status, result.counterexample) == ("refuted", case)


@pytest.mark.slow
def test_a_counterexample_that_only_the_solver_finds_refutes(checked):
    result = checked("""
        @claim("my.needle")
        def needle(a: int, b: int):
            return 3 * a != 10**40 + 2 or b != a + 1
    """)
    a = (10**40 + 2) // 3
    assert (result.status, result.counterexample) == ("refuted", {"a": str(a), "b": str(a + 1)})
    assert result.values


@pytest.mark.slow
def test_the_solver_supplies_cases_that_meet_narrow_assumptions(checked):
    result = checked("""
        @claim("my.narrow", prove=False)
        def narrow(a: int, b: int):
            assume(7 * a == b + 123_456_789)
            return np.mod(b + 123_456_789, 7) == 0
    """)
    assert result.status == "holds"
    assert "the solver supplied" in result.checks[-1].scope


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "2 * sum(range(n + 1)) == n * (n + 1)",
        "len(list(product((0, 1), repeat=n))) == 2**n",
        "2 * sum(sum(x) for x in product((0, 1), repeat=n)) == n * 2**n",
        "depth(n) == n",
        "sum(math.comb(n, i) for i in range(n + 1)) <= math.e**n",
    ],
)
def test_an_integer_grows_only_while_its_cases_are_cheap(checked, body):
    result = checked(f"""
        from itertools import product

        def depth(n):
            return 0 if n == 0 else 1 + depth(n - 1)

        @claim("my.costly", prove=False)
        def costly(n: Annotated[int, Ge(0)]):
            return {body}
    """)
    assert (result.status, result.evidence) == ("holds", ("exhaustive", "randomized"))


@pytest.mark.slow
def test_a_claim_whose_first_cases_cost_too_much_says_where_it_stopped(cli, stated):
    stated("""
        from itertools import product

        @claim("my.functions", prove=False)
        def functions(n: Annotated[int, Ge(0)]):
            return sum(1 for _ in product((0, 1), repeat=2**n)) == 2 ** 2**n
    """)
    run = cli("verify", "mine.py")
    assert (run.returncode, "too much work at {'n': 5}" in run.stdout) == (0, True)


@pytest.mark.slow
def test_a_float_that_overflows_leaves_its_case_out(checked):
    result = checked("""
        @claim("my.exp", prove=False)
        def tangent(x: float): return 1 + x <= math.exp(x) + 1e-9
    """)
    assert result.status == "holds"
    assert list(result.checks[-1].left_out) == ["a number too large for a float"]
    always = checked("""
        @claim("my.exp", prove=False)
        def huge(x: Annotated[float, Ge(1000)]): return math.exp(x) < 0
    """)
    assert (always.status, "too large for a float" in always.reason) == ("inconclusive", True)


@pytest.mark.parametrize(("body", "is_said"), [("a + 1 - 1 == a", True), ("a < 0.5", False)])
def test_a_failure_that_may_be_rounding_says_so(checked, body, is_said):
    result = checked(f'@claim("my.f")\ndef f(a: Annotated[float, Ge(0), Le(1)]): return {body}')
    assert (result.status, "rounding" in result.details()) == ("refuted", is_said)


@pytest.mark.parametrize("draw", ["random.random", "np.random.rand"])
def test_the_seed_fixes_the_global_generators_and_leaves_them_as_they_were(checked, draw):
    text = f"""
        import random

        @claim("my.f")
        def f(is_rare): return is_rare(lambda: {draw}() < 0.3, 0.1)
    """
    before = random.getstate()
    first, again, other = (checked(text, seed=seed).values for seed in (1, 1, 2))
    assert first == again != other
    assert random.getstate() == before


def test_proofs_are_counted_against_the_claims_that_ran(cli, stated):
    stated(NUMPY.format(False) + '\n@claim("my.open", status="open")\ndef hard(): return True')
    assert "Proved: 0 of 1 that ran." in cli("verify", "mine.py", "--jobs", 1).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("invariant", "proof"), [("s >= turns", "proved"), ("s <= turns", None)])
def test_an_invariant_and_another_claim_serve_a_proof(checked, invariant, proof):
    result = checked(f"""
        Counts = list[Annotated[int, Ge(1)]]

        def total(xs):
            s = 0
            for x in xs:
                s += x
            return s

        @claim("my.lemma", invariants={{total: lambda s, turns: {invariant}}})
        def at_least_its_length(xs: Counts):
            return total(xs) >= len(xs)

        @claim("my.total", lemmas=[at_least_its_length])
        def both(xs: Counts, ys: Counts):
            return at_least_its_length(xs) and at_least_its_length(ys)
    """)
    assert (result.status, result.proof) == ("holds", proof)
    assert proof or invariant in result.unproved


@pytest.mark.parametrize("assume", ["assume", "hypothesis.assume"])
@pytest.mark.filterwarnings("error")
def test_a_case_that_is_assumed_away_is_not_counted(checked, assume):
    text = '@claim("my.odd", prove=False)\ndef odd(n: Small):\n    {}({})\n    return n % 2 == 1'
    assert checked(text.format(assume, "n in (1, 5)")).cases == 2
    unreached = checked(text.format(assume, "n > 5"))
    assert (unreached.status, bool(unreached)) == ("inconclusive", False)


NUMPY = '@claim("my.abs", prove={})\ndef size(n: Small):\n    return np.abs(n) >= 0'


def test_a_missing_proof_is_explained_and_is_an_error_only_if_it_was_required(checked):
    tried, required, untried = (checked(NUMPY.format(prove)) for prove in (None, True, False))
    assert [r.status for r in (tried, required, untried)] == ["holds", "error", "holds"]
    assert "mine.py:15" in tried.unproved == required.unproved
    assert (tried.proof, tried.for_all, untried.unproved) == (None, (), None)


def test_the_report_is_short(cli, stated):
    stated(NUMPY.format(None))
    table, legend, remark, last = cli("verify", "mine.py").stdout.split("\n\n")
    assert table.splitlines()[1].split() == ["my.abs", "holds", "-", "6", "exhaustive"]
    assert [line.split()[0] for line in legend.splitlines()] == ["holds", "exhaustive"]
    assert (remark.count("\n"), last.count("\n")) == (0, 1)


def test_a_bounded_proof_is_not_said_to_be_for_every_size(cli, stated):
    stated('@claim("my.small")\ndef small(n: Small): return n * n < 100')
    for command in "verify", "explain":
        printed = cli(command, "mine.py").stdout
        assert "n ≤ 5" in printed
        assert "every size" not in printed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def f(n): return True", "has no annotation"),
        ("def f(n: Small): assert n >= 0", "returned None"),
        ("def f(n: Small): return n + 1", "returned 1"),
        ("def f(n: Small): return np.ones(2) > 0", "returned array"),
        ("def f(n: Small): return (k >= 0 for k in range(n))", "returned <generator"),
        ("def f(n: Small): return 1 / (n - 2) < 5", "division by zero (mine.py, line 14)"),
        ("def f(n: Small): return f(n)", "RecursionError"),
        ("def f(n: Small): return True\n@step('my.g')\ndef g(): return True", "my.g, which is no"),
        ("def f(): return True\n@plan_for('my.f')\ndef p(_): return Plan(checks=[f])", "no check"),
        ("def f(): return True\n@plan_for('my.f')\ndef p(_): return Plan({'g': 1})", "the part g"),
        ("def f(rng, is_rare): return is_rare(rng.random() < 0.1, 0.5)", "draws afresh"),
        ("def f(rng, is_rare): return is_rare(rng.random, 0.5)", "the event returned"),
        ("def f(rng, is_rare): return is_rare(bool, math.nan)", "NaN"),
    ],
)
def test_wrong_use_is_an_error(checked, text, cause):
    result = checked(f'@claim("my.f")\n{text}')
    assert result.status == "error"
    assert cause in result.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@claim\ndef f(): return True", "takes the id"),
        ("@claim('my.f')\nclass F: pass", "must be a function"),
        ("@claim('my.f', prove='yes')\ndef f(): return True", "True, False or None"),
        ("@claim('my.f', prove=False, induction='n')\ndef f(): return True", "tries no proof"),
        ("@claim('my.f', invariants=abs)\ndef f(): return True", "maps each function"),
        ("@claim('my.f')\ndef f(): return False\n@claim('my.f')\ndef f(): return True", "already"),
        ("@plan_for\ndef p(_): return Plan()", "takes the id"),
    ],
)
def test_a_wrong_decorator_is_refused_at_its_line(checked, text, cause):
    with pytest.raises(LoadError, match=rf"mine.py, line \d+: .*{cause}"):
        checked(text)


def test_advice_on_types_is_given_once(checked):
    reason = checked('@claim("my.f")\ndef f(a: set[int], b: str): return True').reason
    assert [reason.count(words) for words in ("has the type", "Use int")] == [2, 1]


def test_a_file_without_claims_is_refused(checked):
    with pytest.raises(ValueError, match="no function that is marked"):
        checked("def f(n: int): return True")


DOUBLING = """
@claim("my.double")
def doubles(n: Annotated[int, Ge(0)], double: UnderTest[object]):
    return double(n) == n + n

@plan_for("my.double")
def plan(profile):
    return Plan({{"double": lambda n: 2 * n}}, [{check}], [Mutant("odd", double={mutant})])
"""


@pytest.mark.parametrize(
    ("check", "evidence", "cases"),
    [
        ("Quantified(doubles, largest=9, prove=False)", ("exhaustive", "randomized"), 20),
        ("Quantified(doubles, within={'n': [1, 7]}, prove=False)", ("exhaustive",), 2),
        ("Symbolic(doubles)", ("proved",), 1),
    ],
)
def test_a_plan_takes_its_cases_from_the_annotations(checked, check, evidence, cases):
    result = checked(DOUBLING.format(check=check, mutant="lambda n: n * n"))
    assert (result.status, result.evidence, result.mutants_caught) == ("holds", evidence, 1)
    assert result.cases == cases


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("Exhaustive(doubles)", "ran no case"),
        ("Quantified(doubles, within={'m': [1]})", "has no argument m"),
        ("Quantified(doubles, largest=-1)", "largest"),
    ],
)
def test_a_check_that_the_annotations_cannot_fill_is_an_error(checked, check, cause):
    result = checked(DOUBLING.format(check=check, mutant="abs"))
    assert (result.status, cause in result.reason) == ("error", True)


@pytest.mark.parametrize(
    ("mutant", "status"),
    [
        ("lambda n: 2 * n + (n == 10**30)", "holds"),
        ("lambda n: 2 * n + 0 // (n - 10**30)", "holds"),
        ("lambda n: int(np.int64(2)) * n if np.isfinite(1.0) else 0", "error"),
    ],
)
def test_a_proof_catches_a_mutant_that_it_rejects_but_not_one_that_it_cannot_read(
    checked, mutant, status
):
    assert checked(DOUBLING.format(check="Symbolic(doubles)", mutant=mutant)).status == status


def test_steps_and_misprints_need_no_plan(checked):
    text = """
        @claim("my.count", status="erratum", prove=False)
        def corrected(n: Small): return len(range(n + 1)) == n + 1

        @as_printed("my.count")
        def printed(n: Small): return len(range(n + 1)) == n

        @step("my.count")
        def small(n: Small): return n <= {}
    """
    result = checked(text.format(5))
    assert (result.status, result.proof, result.counterexample) == ("erratum", "lemma", {"n": 0})
    result = checked(text.format(4))
    assert (result.status, result.reason) == ("refuted", "the predicate small failed")


@pytest.mark.slow
def test_a_step_takes_its_hints_from_the_decorator_of_lemmas(checked):
    result = checked("""
        @claim("my.outer", prove=False)
        def outer(): return True

        @step("my.outer")
        @lemma(induction="m")
        def bernoulli(m: Annotated[int, Ge(0)], x: Annotated[Fraction, Ge(0)]):
            return (1 + x) ** m >= 1 + m * x
    """)
    assert (result.proof, "induction" in result.axioms) == ("lemma", True)


def test_explain_works_a_case_that_is_not_degenerate(stated):
    file = stated("""
        @claim("my.total", prove=False)
        def total(xs: Annotated[list[Small], MaxLen(3)]):
            return max(xs, default=0) <= sum(xs)
    """)
    worked = halfspec.explain(file).worked
    xs = eval(worked.quantified["xs"])
    assert len(xs) == 3
    assert 1 < max(xs) < sum(xs)


def test_explain_works_a_case_of_a_claim_that_is_only_proved(stated):
    file = stated(DOUBLING.format(check="Symbolic(doubles)", mutant="abs"))
    assert halfspec.explain(file).worked.holds


def test_escape_codes_in_a_claim_do_not_reach_the_terminal(cli, stated, tmp_path):
    stated("""
        @claim("../my\\x1b[2J", source="\\x1b]0;title\\x07")
        def loud(word: Literal["\\x1b[31m"]):
            "\\x1b[1m<script>"
            raise ValueError(word)
    """)
    for words in ["verify", "--html", "p.html"], ["explain"], ["claims"], ["claims", "--markdown"]:
        run = cli(*words, "mine.py")
        assert "../my" in run.stdout
        assert not {"\x1b", "\x07"} & set(run.stdout + run.stderr)
    assert "<script>" not in (tmp_path / "p.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("claim_id", ["my.square", "../..", ".."])
def test_the_obligations_are_written_inside_their_folder(checked, tmp_path, claim_id):
    import z3

    folder = tmp_path / "out/smt"
    checked(f'@claim("{claim_id}")\ndef square(n: Small): return n * n >= n', smt=folder)
    files = list(tmp_path.rglob("*.smt2"))
    assert {file.resolve().parent.parent for file in files} == {folder}
    for file in files:
        solver = z3.Solver()
        solver.from_file(str(file))
        assert solver.check() == z3.unsat


@pytest.mark.slow
def test_the_json_is_the_same_on_any_number_of_jobs(real_cli, stated):
    file = stated("""
        Vector = Annotated[list[Annotated[float, Ge(-1), Le(1)]], Size("n")]

        @claim("my.floats")
        def floats(n: Annotated[int, Ge(1)], u: Vector, k: Annotated[int, st.integers(0, 10**6)]):
            return np.dot(u, u) <= 17 or k < 1000

        @claim("my.square")
        def square(n: int): return n * n >= 0
    """)
    file.write_text("from __future__ import annotations\n" + file.read_text())
    one, two = (real_cli("verify", "mine.py", "--json", "--jobs", jobs) for jobs in (1, 2))
    assert one.stdout == two.stdout
    assert one.json["claims"][1]["proof"] == "proved"
