"""The predicates about Facts 2 and 3, at their edges."""

from fractions import Fraction as F

from halfspec import impl, spec
from halfspec.spec.claims import pac

from .edges import TINY, gives, sides

X, Y = (1,), (2,)
PLUS, MINUS = spec.Table(frozenset()), spec.Table(frozenset({X, Y}))


def test_the_lectures_facts():
    law, points = [(PLUS, F(3, 4)), (MINUS, F(1, 4))], {X: 1, (3,): 9}
    d = spec.Distribution.labelled_by(PLUS, points)

    def occam(delta):
        return pac.occam_keeps_the_bound(
            [], PLUS, points, TINY, delta, gives(0), gives(1), gives(law)
        )

    def survivor(delta, law=law):
        one = gives(1)
        return pac.chain_keeps_the_bound(None, 1, d, TINY, delta, one, one, one, gives(law))

    assert sides(occam, F(1, 4)) == sides(survivor, F(1, 4)) == "FTT"
    assert sides(lambda p: survivor(F(1, 4), [(PLUS, p)]), 1) == "FTF"
    assert pac.tight_failure(4, F(1, 3), 2) == 1 - F(5, 9) ** 3
    assert not pac.occam_is_consistent([PLUS], [(X, -1)], gives(MINUS))
    for h, label in [(PLUS, -1), (MINUS, 1)]:
        assert not pac.occam_is_consistent([h], [(X, label)], gives(h))
    for h in [spec.Conjunction(frozenset({1, -1})), PLUS]:
        assert not pac.tight_failure_is_the_learners(2, F(1, 3), 2, gives(0), gives([(h, 1)]))
    twice = gives([((1, 2), 1), ((1, -2), 1)])
    assert pac.keeps_its_mistake_bound(impl.Elimination(1), [], twice)
    assert not pac.keeps_its_mistake_bound(impl.Elimination(0), [], twice)

    def converts(count, h=PLUS, sample=((X, 1),)):
        def convert(learner, bound, examples, epsilon, delta):
            return [next(examples) for _ in range(count)] and h

        return pac.conversion_returns_the_survivor(None, 1, sample, 0.4, 0.1, convert)

    assert (sides(converts, 8, 1), sides(converts, 16, 1)) == ("FTT", "TTF")
    assert sides(lambda m: converts(m, sample=[(X, -1), *[(X, 1)] * 20]), 9, 1) == "FTT"
    assert not converts(8, MINUS)
