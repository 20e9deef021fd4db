"""A statistical check is strong enough, or says so."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from halfspec.oracles._pac_test import measure_rate, rate_margin


def verdicts(p, bound, repeats, **options):
    coin = random.Random(0).random
    options = {"runs": 16, "false_alarm": Fraction(1, 10**8), **options}
    rates = [measure_rate(lambda: coin() < p, bound, **options) for _ in range(repeats)]
    return Counter(rate.verdict for rate in rates)


@pytest.mark.parametrize("bound", [1 / 500, 1 / 25, 1 / 20, 1 / 5])
def test_four_times_the_bound_is_caught_nine_times_in_ten(bound):
    assert verdicts(4 * bound, bound, 200)["refuted"] >= 180


@pytest.mark.parametrize("bound", [0, 1 / 100, 1 / 4, 9 / 10])
def test_a_true_bound_is_refuted_as_rarely_as_stated(bound):
    assert verdicts(bound, bound, 400, false_alarm=Fraction(1, 20))["passed"] >= 372


def test_a_large_bound_is_held_to_the_margin_of_its_runs():
    assert verdicts(1 / 2 + rate_margin(8), 1 / 2, 400, runs=8)["passed"] <= 40


@pytest.mark.parametrize("runs", [1, 8, 45])
@pytest.mark.parametrize("bound", [0, Fraction(1, 3)])
def test_an_event_that_never_happens_is_tried_as_often_as_asked(runs, bound):
    rate = measure_rate(bool, bound, runs=runs, false_alarm=Fraction(1, 9))
    assert (rate.runs, rate.verdict) == (runs, "passed")


def test_a_bound_that_needs_too_many_runs_is_still_run_and_never_passes():
    assert verdicts(0, 1e-9, 1, most_runs=500) == {"inconclusive": 1}
    assert verdicts(0.1, 1e-9, 20, most_runs=500) == {"refuted": 20}
    assert verdicts(0, 1.1e-5, 1) == {"passed": 1}


@pytest.mark.parametrize(("bound", "verdict"), [(1, "passed"), (7, "passed"), (-0.1, "refuted")])
def test_a_bound_that_is_no_probability_needs_no_run(bound, verdict):
    assert measure_rate(None, bound, runs=1, false_alarm=Fraction(1, 9)).verdict == verdict


TAIL = """
@claim("my.tail")
def tail(m: Annotated[int, Ge(1)], rng, is_rare):
    return is_rare(lambda: 5 * rng.binomial(m, 0.5) >= 3 * m, math.exp(-{} * m))
"""


def test_a_probability_needs_no_plan(cli, stated):
    stated(TAIL.format(0.02))
    run = cli("verify", "mine.py")
    assert run.returncode == 0
    assert all(word in run.stdout for word in ("statistical (rate ", " runs, bound "))
    stated(TAIL.format(0.08))
    (claim,) = cli("verify", "mine.py", "--json").json["claims"]
    rate, bound = (side["value"] for side in claim["values"])
    assert (claim["status"], rate > bound) == ("refuted", True)


RARE = """
@claim("my.rare")
def rare(k: int, is_rare):
    return is_rare(bool, 2.0**-k)

@plan_for("my.rare")
def plan(profile):
    return Plan(checks=[Statistical(rare, "powers", lambda: grid(k={}), most_runs=1000)])
"""


@pytest.mark.parametrize(
    ("powers", "status", "code"),
    [([30], "inconclusive", 3), ([0, 30], "inconclusive", 3), ([3, 30], "holds", 0)],
)
def test_a_case_with_too_few_runs_is_no_evidence(cli, stated, tmp_path, powers, status, code):
    stated(RARE.format(powers))
    run = cli("verify", "mine.py", "--json", "--junit", "out.xml", "--html", "page.html")
    (claim,) = run.json["claims"]
    assert (claim["status"], run.returncode, run.json["passed"]) == (status, code, not code)
    assert claim["evidence"] == ([] if code else ["statistical"])
    assert claim["checks"][0]["rates"][-1]["runs"] == 1000
    assert ("<error" in (tmp_path / "out.xml").read_text()) == bool(code)
    assert cli("explain", "mine.py").returncode == code


def test_a_failure_outranks_an_inconclusive_claim(cli, stated):
    stated(RARE.format([30]) + "@claim('my.false')\ndef false(): return False")
    assert cli("verify", "mine.py", "--jobs", 1).returncode == 1


def test_a_predicate_that_draws_for_itself_is_run_many_times(checked):
    result = checked("@claim('my.coin')\ndef coin(rng): return rng.random() < 0.9")
    assert (result.status, result.values[0].value >= 0.9) == ("refuted", True)


@pytest.mark.parametrize(("delta", "status"), [("1 / 2", "holds"), ("1 / 10", "refuted")])
def test_a_learner_that_fails_half_of_the_time(checked, delta, status):
    result = checked(f"""
        from halfspec import impl, spec

        @claim("my.table")
        def table(is_pac):
            d = spec.Distribution([((1,), -1), ((2,), 1)])
            return is_pac(impl.majority_table, d, 1, 0, Fraction(1, 4), {delta})
    """)
    assert result.status == status


@pytest.mark.parametrize(
    ("chance", "shown"), [("1, 4", "runs, by the law 0."), ("9, 10", "the law of ")]
)
def test_a_law_has_its_rate_shown_too(cli, stated, chance, shown):
    stated(f"""
        @claim("my.both")
        def both(rng, has_law):
            p = Fraction({chance})
            return has_law(iter(lambda: int(rng.random() < 0.25), None), {{0: 1 - p, 1: p}})
    """)
    assert shown in cli("verify", "mine.py").stdout


@pytest.mark.parametrize("bound", ["0", "1e-09"])
def test_the_smallest_bounds_have_their_rates_shown(cli, stated, bound):
    stated(f"@claim('my.never')\ndef never(is_rare): return is_rare(bool, {bound})")
    assert f"runs, bound {bound})" in " ".join(cli("verify", "mine.py").stdout.split())
