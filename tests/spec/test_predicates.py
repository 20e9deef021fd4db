"""Each predicate at the edge of its statement: true on one side, and false on the other.

The claims' own checks give them true cases and planted faults, which seldom come near an edge.
"""

from fractions import Fraction as F
from math import ceil, log, sqrt

from halfspec import impl, spec
from halfspec.spec import guarantees
from halfspec.spec.arithmetic import real
from halfspec.spec.claims import confidence, learning, matrix_learning, refuting, sparse_learning

from .edges import falls_at, gives, sides

X, Y = (1,), (2,)
PLUS, MINUS = spec.Table(frozenset()), spec.Table(frozenset({X, Y}))
ONE_CLAUSE = spec.Formula(3, [(1, 2, 3)], "maj")
MEMBERS = spec.Halfspaces(2, 1)


class Test:
    """It stands for `is_rare`, and keeps the event's value and the probability allowed."""

    __test__ = False

    def __call__(self, event, probability):
        self.saw = event(), probability
        return True


def test_the_edges_of_the_sample_sizes():
    assert (
        sides(lambda d: learning.a_coin_is_learnt(MEMBERS, F(1, 3), d, gives(5)), F(17, 81))
        == "FTT"
    )
    assert (
        sides(lambda d: learning.a_rare_point_is_seen(MEMBERS, F(1, 3), d, gives(3)), F(8, 27))
        == "FTT"
    )

    def boosted(delta):
        return confidence.booster_fails_rarely(F(2, 3), delta, gives(3), gives(5))

    assert sides(boosted, F(1, 1000) + 3 * F(17, 81)) == "FTT"

    def grows(scaled):
        def size(members, epsilon, delta):
            assert (members, epsilon, delta) == (spec.Halfspaces(7, 3), F(1, 3), F(1, 10))
            return scaled * 9 * 49

        return sparse_learning.size_grows_as_stated(7, 3, F(1, 3), size)

    assert falls_at(lambda scaled: not grows(scaled), 30 * log(7) ** 2)
    assert falls_at(grows, 20_000 * log(7) ** 3)
    c = float(guarantees.matrix_capacity(5, guarantees.least_triangular_beta(5)))
    least = (c + sqrt(2 * log(1 / 0.3))) ** 2 / 8 - log(1 / 0.3)

    def covers(d):
        return matrix_learning.dimension_covers_both_solvers(5, F(3, 10), gives(real(d)))

    assert falls_at(lambda d: not covers(d), least)


def test_learners_are_held_to_their_class_and_their_sample():
    sample, h = [(X, 1), (X, -1)], spec.Halfspace((1, -1))
    assert (
        sides(lambda e: learning.erm_minimizes(MEMBERS, sample, gives(gives(h)), gives(e)), F(1, 2))
        == "FTF"
    )
    for is_proper in (False, True):
        predict = gives((["yes"] * 5, PLUS))
        agrees = learning.predictions_are_the_hypothesis(
            MEMBERS, sample, ("no", "yes"), is_proper, predict
        )
        assert agrees != is_proper
    for wrong in [spec.Halfspace((1, 1)), spec.Halfspace((-1, -1))]:
        assert not learning.program_is_consistent(h, [X, Y], gives(gives(wrong)))
    for label, wrong in [(1, MINUS), (-1, PLUS)]:
        assert not learning.table_minimizes(MEMBERS, [(X, label)], gives(gives(wrong)))

    def holds(n, mistakes):
        table = spec.Table(frozenset((i,) for i in range(1, mistakes + 1)))
        h, points = spec.Halfspace((0,) * n), list(spec.sparse_vectors(n, 1))
        return sparse_learning.parts_can_hold_a_halfspace(None, h, points, 1, gives(gives(table)))

    assert [holds(19, 1), holds(20, 1), holds(20, 2)] == [False, True, False]
    scored = [(F(1, 3), 1), (F(-1, 2), -1), (F(1, 6), -1)]
    beats = [
        matrix_learning.threshold_beats_random_rounding(scored, gives(t))
        for t in (-1, F(-1, 2), 0, 1, F(1, 3))
    ]
    assert beats == [False, False, False, False, True]
    for score in (F(-1), F(-9, 10), F(1, 5)):
        assert matrix_learning.threshold_beats_random_rounding([(score, 1)], gives(min(score, 0)))
        assert not matrix_learning.threshold_beats_random_rounding([(score, 1)], gives(1))


def test_the_regret(monkeypatch):
    class Player:
        predict, update = gives(0.25), gives(None)

    def bounded(bound):
        monkeypatch.setattr(guarantees, "regret_bound", gives(bound))
        staircases = gives([((1,),), ((-1,),)])
        return matrix_learning.regret_is_bounded(
            (1, 1), 5, lambda _, n, t: ((0, 0), 1 if t < 2 else -1), gives(Player()), staircases
        )

    assert sides(bounded, 2 * F(3, 8) + 3 * F(5, 8) - 2) == "FTT"


def test_the_booster_and_the_two_solvers():
    fresh = [(X, 1), (Y, 1)]
    assert confidence.booster_keeps_the_best([MINUS, PLUS], fresh, impl.boost_confidence)
    assert not confidence.booster_keeps_the_best([MINUS, PLUS], fresh, gives(gives(PLUS)))

    def keeps_the_worst(learner, rounds):
        return lambda sample: impl.boost_confidence(learner, rounds)(sample) and MINUS

    assert not confidence.booster_keeps_the_best([MINUS, PLUS], fresh, keeps_the_worst)

    def agree(sdp, upper=F(305, 1000)):
        return matrix_learning.objectives_agree(1, 1, gives((F(3, 10), sdp, upper)))

    assert (sides(agree, F(299, 1000)), sides(agree, F(306, 1000))) == ("FTT", "TTF")
    assert sides(lambda upper: agree(F(3, 10), upper), F(31, 100)) == "TTF"


def test_random_formulas():
    def moment(value, size=15):
        return lambda n, m: value if (n, m) == (3, size) else None

    assert sides(lambda v: refuting.first_moment_vanishes(3, moment(v), 5), F(729, 1000)) == "TFF"
    assert sides(lambda v: refuting.first_moment_is_the_mean(3, 1, moment(v, 1)), 7) == "FTF"
    assert len(refuting.every_formula(4, 1, "maj")) == 32
    assert refuting.ratio_for_value(F(1, 10)) == ceil(log(2) * 1600)
    test, draw = Test(), lambda n, m, kind: {(3, 15, "cnf"): ONE_CLAUSE}[n, m, kind]
    assert refuting.rarely_satisfiable(3, draw, bool, test, 5)
    assert test.saw == (True, F(729, 1000))

    def is_high(value):
        refuting.value_is_rarely_high(3, F(1, 10), gives(5), draw, gives(value), test)
        return test.saw == (True, F(1, 8))

    assert sides(is_high, F(9, 10)) == "FFT"
    assert sides(lambda v: refuting.value_has_a_floor(ONE_CLAUSE, gives(v)), F(7, 8)) == "FTT"
    assert (
        sides(lambda v: refuting.value_is_low_as_printed(ONE_CLAUSE, F(1, 5), gives(v)), F(4, 5))
        == "TTF"
    )


def test_the_refuter():
    def fails(value):
        return refuting.high_value_is_exceptional(
            ONE_CLAUSE, None, None, gives(value), gives(False)
        )

    assert sides(fails, F(74, 100)) == "-FF"
    test = Test()
    for answer in ("typical", "exceptional"):
        refuting.high_value_is_exceptional(ONE_CLAUSE, None, gives(answer), gives(1), test)
        assert test.saw == (answer == "typical", F(1, 4))
        refuting.random_formula_is_typical(3, 9, None, gives(0), gives(answer), test)
        assert test.saw == (answer == "exceptional", spec.refuter_false_alarm(9))
    for errors in [set(), {F(1, 3)}, {F(1, 3), F(1, 2)}]:
        shows = refuting.best_assignment_shows_the_value(ONE_CLAUSE, gives(errors), gives(F(2, 3)))
        assert shows == (len(errors) == 1)
    assert (
        sides(lambda p: refuting.short_formulas_keep_the_bound(2, None, gives(p)), F(1, 2)) == "TTF"
    )
    for n, t in [(n, t) for n in range(1, 9) for t in range(1, 5)]:
        assert refuting.repetition_amplifies(n, F(3, 4), gives(t), impl.amplify) == (
            t == ceil(n / 2)
        )
    assert not refuting.repetition_amplifies(2, F(1, 100), gives(1), gives("exceptional"))


def test_what_it_is_to_refute():
    def refutes(p=F(3, 4), value=F(1, 2), false_alarm=1):
        def exceptional(phi):
            return 1 if spec.val(phi) == 1 else p

        return refuting.refutes(exceptional, "maj", 3, 2, value, false_alarm)

    assert sides(refutes, F(3, 4)) == "FTT"
    assert sides(lambda value: refutes(0, value), F(1, 2)) == "FFT"
    assert sides(lambda rate: refutes(0, 1, rate), F(7, 8)) == "FTT"


def test_the_hardness_claims_ask_for_the_right_refutation(monkeypatch):
    monkeypatch.setattr(refuting, "refutes", lambda *arguments: arguments[1:])
    assert refuting.epsilon_refutes(None, 3, 5, F(3, 10), 0) == ("cnf", 3, 15, F(7, 10), 0)
    assert refuting.refutes_majorities(None, 3, 5, F(1, 5), 0) == ("maj", 3, 5, F(11, 20), 0)


def test_the_true_side_of_the_claims_about_learners():
    h = spec.Halfspace((2, -1, 3, -4), -1)
    assert learning.program_is_consistent(h, [X, Y], gives(gives(h)))
    assert learning.table_minimizes(MEMBERS, [(X, -1), (Y, 1)], gives(impl.majority_table))
    assert refuting.first_moment(5, 3) == F(32 * 343, 512)
    parts = [gives("learner"), gives("m"), gives("opt"), lambda *arguments: arguments]
    for learns in (learning.erm_learns, sparse_learning.glued_matrices_learn):
        d = spec.Distribution([(X, 1)])
        assert learns(MEMBERS, d, 1, 2, *parts) == ("learner", d, "m", "opt", 1, 2)
