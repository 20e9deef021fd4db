"""The edges of the definitions, which the claims rely on but do not state."""

import dataclasses
import importlib
import pkgutil
from fractions import Fraction

import pytest

from halfspec import impl, spec
from halfspec.spec import claim, decomposability, hypotheses


@pytest.mark.parametrize("package", [spec, impl])
def test_values_are_immutable(package):
    names = [info.name for info in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    found = [value for name in names for value in vars(importlib.import_module(name)).values()]
    classes = [value for value in found if dataclasses.is_dataclass(value)]
    assert classes
    # Runs stands for a randomized program, whose calls must give different answers.
    assert {c.__name__ for c in classes if not c.__dataclass_params__.frozen} <= {"Runs"}


def test_the_domains_of_the_classes():
    sizes = {"halfspace": 9 + 24, "binary": 9 + 24, "ranking": 12}
    for name, size in sizes.items():
        members = hypotheses.class_named(name, 4, 2)
        assert len(hypotheses.domain(members)) == size
        assert [members.has_point(x) for x in [(1, -4), (1, -5), (1, -2, 3, -4)]] == [1, 0, 0]
    assert [type(hypotheses.class_named(name, 4, 2)) for name in sizes] == [
        spec.Halfspaces,
        spec.BinaryHalfspaces,
        spec.Rankings,
    ]
    assert spec.BinaryHalfspaces(4).k == 3
    with pytest.raises(ValueError, match="class must be"):
        hypotheses.class_named("other", 4, 2)


def test_the_members_of_the_classes():
    for n in (1, 2, 3):
        assert (spec.Halfspace((1, -1)) in spec.Halfspaces(n, 2)) == (n == 2)
        assert (spec.Halfspace((1, -1)) in spec.BinaryHalfspaces(n)) == (n == 2)
        assert (spec.Ranking((2, 1)) in spec.Rankings(n)) == (n == 2)
    for weights, bias in [((1, 0), 0), ((1, 2), 0), ((1, -2), 0), ((1, 1), 1), ((1, 1), -1)]:
        assert spec.Halfspace(weights, bias) not in spec.BinaryHalfspaces(2)
    assert [h.weights for h in spec.BinaryHalfspaces(2)] == [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    assert [h.order for h in spec.Rankings(2)] == [(1, 2), (2, 1)]
    assert spec.Halfspace((1, 0.5, "2/3")).weights == (1, Fraction(1, 2), Fraction(2, 3))
    assert [spec.Ranking((3, 1, 2))(x) for x in [(1, -2), (-1, 2), (1, -3)]] == [1, -1, -1]
    for order in [(0, 1), (1, 1), (1, 3)]:
        with pytest.raises(ValueError, match="each of the players"):
            spec.Ranking(order)


def test_a_dual_bound_is_checked_in_every_part():
    w, half = ((3,),), Fraction(1, 2)

    def bounds(q=((half,),), d=(half, half), beta=3 * half):
        return spec.is_lower_bound(spec.DualBound(q, d), w, beta)

    assert (bounds(), bounds(beta=1), bounds(beta=Fraction(8, 5))) == (True, True, False)
    assert bounds(d=(1, Fraction(1, 4)), beta=Fraction(6, 5))
    assert decomposability.dual_value(spec.DualBound(((2, 5),), (1, 2, 4)), ((3, -1),)) * 7 == 1
    for d in [(half,), (half,) * 3, (0, 0), (half, half / 2), (-1, -1)]:
        assert not bounds(d=d, beta=0)
    assert not bounds(q=((half, 0),), beta=0)
    assert not bounds(q=((0,),), d=(0, 0), beta=0)


def test_a_claim_takes_its_statement_from_its_docstring(monkeypatch):
    monkeypatch.setattr(claim, "CLAIMS", {})

    def predicate():
        """One
        line.

        A note.
        """

    assert claim.claim("a", source="b")(predicate) is predicate
    assert claim.CLAIMS["a"] == claim.Claim("a", "b", "holds", "One line.", "A note.", predicate)
    with pytest.raises(ValueError, match="already a claim"):
        claim.claim("a", source="b")(lambda: True)
