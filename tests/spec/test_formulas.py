from fractions import Fraction

import pytest

from halfspec import spec


@pytest.mark.parametrize(
    ("phi", "value"),
    [
        (spec.Formula(0, []), 1),
        (spec.Formula(0, [[]]), 0),
        (spec.Formula(1, [[1, -1]]), 1),
        (spec.Formula(1, [[1], [1], [-1]]), Fraction(2, 3)),
        (spec.Formula(1, [[1], [-1]], weights=[0, 0]), 1),
        (spec.Formula(1, [[1], [-1]], weights=[3, 5], hard=[[1]]), Fraction(3, 8)),
        (spec.Formula(1, [], hard=[[1], [-1]]), None),
        (spec.Formula(3, [[1, 2, 3], [-1, -2, -3]]), 1),
        (spec.Formula(3, [[1, 2, 3], [-1, -2, -3]], "maj"), Fraction(1, 2)),
        (spec.Formula(4, [[1, 2, 3], [1, 2, -3], [-1, -2, 4]], "maj"), Fraction(2, 3)),
    ],
)
def test_val(phi, value):
    assert spec.val(phi) == value


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1, [[2]]), "outside"),
        ((1, [[0]]), "outside"),
        ((3, [[1, -1, 2]], "maj"), "distinct"),
        ((3, [[1, 2, 3, 3]], "maj"), "distinct"),
        ((1, [[1]], "dnf"), "kind"),
        ((1, [[1]], "cnf", [-1]), "weight"),
        ((1, [[1]], "cnf", [1, 1]), "weight"),
    ],
)
def test_bad_formulas(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        spec.Formula(*arguments)


@pytest.mark.parametrize("psi", [(1, -1, 2), (1,)])
def test_a_witness_gives_each_variable_one_value(psi):
    with pytest.raises(ValueError, match=r"not a vector|without a value"):
        spec.Formula(2, [[1], [-1], [2]]).cost(psi)


def test_weights_are_read_exactly_and_whole_ones_stay_whole():
    phi = spec.Formula(1, ((1,), (-1,)), weights=(0.7, Fraction(4, 2)))
    assert [type(weight) for weight in phi.weights] == [Fraction, int]
    assert phi.cost((-1,)) == Fraction(7, 10)
    assert spec.val(phi) == Fraction(20, 27)
