"""The predicates about Lemma A.4, at their edges."""

from fractions import Fraction as F
from math import ceil, exp, log, sqrt

from halfspec import spec
from halfspec.spec.claims import glue

from .edges import TINY, answer, falls_at, gives, sides

X, PLUS = (1,), spec.Table(frozenset())


def test_the_steps_of_gluing():
    masses, luck, need = [F(1, 100), F(99, 100)], [F(3, 4), F(1, 2)], 9 * (5 + log(2 / 0.15))

    def adds_up(epsilon, luck=luck):
        return glue.excess_errors_add_up(masses, luck, 9, 5, epsilon, F(3, 10), gives(1000))

    assert falls_at(lambda e: not adds_up(e), 0.01 + 0.99 * sqrt(need / 495))
    assert sides(lambda share: adds_up(TINY, [share, 1]), F(1, 2)) == "-FF"
    assert sides(lambda d: glue.parts_succeed_together(3, d, gives(F(1, 3))), F(19, 27)) == "FTT"
    for need, count, most in [(F(3), 7, 7), (F(5), 2, 5), (F(3), 0, 3)]:
        keeps = [glue.padding_keeps_the_guarantee(need, count, gives(most + i)) for i in (-1, 0, 1)]
        assert keeps == [True, True, False]
    d = spec.Distribution([(X, 1), (X, -1)])
    assert sides(lambda m: glue.error_splits_over_parts(PLUS, d, len, gives(m)), 1) == "FTF"
    assert [glue.cauchy_schwarz([F(1, 2)] * 2, [1, 1], power) for power in (1, 2)] == [True, False]
    assert sides(lambda e: glue.light_part_is_harmless(e, 9, 0, gives(5)), 5) == "TTF"
    assert sides(lambda e: glue.light_part_is_harmless(e, 9, 0, gives(5)), 9) == "F--"
    starved = 0.7**11 + 11 * 0.3 * 0.7**10
    assert falls_at(lambda rate: glue.chernoff(11, F(3, 10), rate), -log(starved) / 3.3)
    assert glue.chernoff.__defaults__ == (F(1, 8),)


def test_heavy_parts_and_the_load():
    for c, d, k in [(c, d, k) for c in range(1, 10) for d in (0, 1, 3) for k in (1, 5, 40)]:
        holds = exp(-ceil(c * (d + log(k / 0.3))) / 8) <= 0.3 / k
        expected = "-" if c < 4 else "T" if holds else "F"
        assert answer(glue.heavy_part_rarely_starves, c, d, k, F(3, 10), 4) == expected
        assert answer(glue.heavy_part_rarely_starves, c, d, k, F(3, 10)) == ("-" if c < 8 else "T")

    def loaded(counts, need, factor):
        return glue.load_is_bounded(list(zip([F(4), F(6)], counts, strict=True)), need, factor)

    assert sides(lambda factor: loaded([2, 8], 1, factor), F(11, 8)) == "FTT"
    assert sides(lambda need: loaded([1, 9], need, 0), 2) == "-FF"
    assert sides(lambda factor: loaded([3, 7], 5, factor), F(29, 35)) == "FTT"
    for label in (1, -1):
        sample, wrong = [(X, label)], gives(gives(gives(-label)))
        assert not glue.glued_tables_take_majorities(sample, X, wrong, None)
