"""The plans for ERM, the linear program and the majority table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import Any

from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec._learners.built_in import learner as built_in
from halfspec.evidence import classifiers as shared
from halfspec.evidence import numerics, premises
from halfspec.evidence.joining import together_with
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Randomized,
    Statistical,
    grid,
    plan_for,
)
from halfspec.oracles._pac_test import draw
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass, domain

_GRID: Case = {
    "members": [spec.Halfspaces(1, 1), spec.Halfspaces(3, 2)],
    "epsilon": [Fraction(1, 2), Fraction(1, 10)],
    "delta": [Fraction(1, 10), Fraction(1, 10**9)],
}
_COIN = Exhaustive(
    claim.a_coin_is_learnt,
    "the exact failure probability on one point, whose label leads by ε, down to δ = 10⁻⁹",
    lambda: grid(**_GRID),
)
_HALFSPACES = [spec.Halfspaces(n, k) for n, k in [(3, 0), (1, 1), (7, 2), (5, 9), (10**6, 4)]]
_CHAINED = spec.Halfspaces(10**1400, 3)
"""So large that 56√(n + 1) is the smaller capacity."""


def _short_samples(members: HypothesisClass, size: int) -> Iterator[Case]:
    examples = list(product(domain(members), (1, -1)))
    return grid(members=[members], sample=combinations_with_replacement(examples, size))


def _size_mutants(size: claim.SampleSize) -> list[Mutant]:
    return [
        Mutant("ln(1/δ) is dropped", sample_size=lambda h, e, d: size(h, e, Fraction(9, 10))),
        Mutant("n is dropped", sample_size=lambda h, e, d: size(replace(h, n=1), e, d)),
        Mutant("a factor 1/ε is dropped", sample_size=shared.scaled(size, lambda e: e)),
    ]


def _swapped_names(parts: dict[str, Any]) -> Mutant:
    def predict(members: HypothesisClass, sample: spec.Sample, names: tuple[Any, Any]) -> Any:
        return parts["predict"](members, sample, names if names[0] == -1 else names[::-1])

    return Mutant("of two names, the first is taken for +1", predict=predict)


def _by_trying_all(members: HypothesisClass, d: spec.Distribution) -> Fraction:
    if not isinstance(members, spec.Halfspaces):
        return spec.least_err(members, d)
    return spec.least_err((spec.Halfspace((w,), b) for w in (0, 2, -2) for b in (1, -1)), d)


@cache
def _erm_cases() -> list[Case]:
    wide, binary, games = spec.Halfspaces(10, 4), spec.BinaryHalfspaces(10), spec.Rankings(6)
    signs, order = spec.Halfspace((1, -1) * 5), spec.Ranking((3, 1, 6, 2, 5, 4))
    return [
        shared.noisy(binary, signs, domain(binary), Fraction(1, 10), Fraction(1, 5)),
        shared.noisy(wide, shared.gaussian(10), domain(wide), Fraction(0), Fraction(1, 4)),
        shared.noisy(games, order, domain(games), Fraction(1, 5), Fraction(1, 10)),
        shared.four_points(),
        shared.many_axes(100),
    ]


def _in_runs(d: spec.Distribution, m: int, rng: Any) -> spec.Sample:
    return sorted(draw(d, m, rng))


@plan_for("learn.erm")
def erm(profile: Profile) -> Plan:
    runs = profile.pick(quick=11, full=90)
    parts = shared.parts_of(lambda h: built_in("erm", hypotheses=shared.NAMES[type(h)]))
    smallest = (spec.Halfspaces(1, 1), spec.BinaryHalfspaces(2, 1), spec.Rankings(2))
    others: list[HypothesisClass] = [spec.BinaryHalfspaces(9), spec.Rankings(9), _CHAINED]
    tenths = [Fraction(i, 10) for i in range(6)]
    uneven = spec.Distribution({((), 1): 1, ((1,), 1): 2, ((1,), -1): 7})
    return Plan(
        parts={**parts, "opt": _by_trying_all, "accurate": spec.is_accurate, "draw": draw},
        checks=[
            Exhaustive(
                claim.erm_size_is_as_stated,
                "the size is the stated one, for each kind of class and for both capacities",
                lambda: grid(members=[*_HALFSPACES, *others], **shared.ACCURACIES),
            ),
            shared.barrier(*_HALFSPACES[1:], *others),
            _COIN,
            Exhaustive(
                claim.erm_minimizes,
                "against every member, on each 3 examples, for the smallest class of each kind",
                lambda: (case for members in smallest for case in _short_samples(members, 3)),
            ),
            shared.predictions(spec.Halfspaces(3, 3), spec.BinaryHalfspaces(3), spec.Rankings(3)),
            Exhaustive(
                claim.accuracy_is_as_defined,
                "the tests call a run a failure just when Err > OPT + ε, on a grid of tenths",
                lambda: grid(wrong=tenths, opt=tenths, epsilon=tenths),
            ),
            Statistical(
                claim.examples_are_independent,
                "the tests' examples are independent, with the distribution's masses",
                lambda: [{"distribution": uneven}],
                runs=50_000,
            ),
            Statistical(
                claim.erm_learns,
                f"`ProperERM` at its own sample size and δ = {shared.DELTA}, with exact errors: on "
                "H_{10,4} and on noisy binary weights, where the table fails, on noisy games, on "
                "four points that defeat convex losses, and on 100 axes",
                _erm_cases,
                runs=runs,
            ),
        ],
        mutants=[
            shared.TABLE,
            Mutant(
                "repeats are ignored",
                learner=shared.on_changed_sample(parts["learner"], shared.without_repeats),
            ),
            Mutant("least squares stands for ERM", learner=shared.least_squares),
            *_size_mutants(spec.erm_sample_size),
            _swapped_names(parts),
            Mutant(
                "an error of 2·OPT + ε counts as accurate",
                accurate=lambda h, d, opt, e: spec.is_accurate(h, d, 2 * opt, e),
            ),
            Mutant("equal examples are drawn together", draw=_in_runs),
        ],
        worked=shared.four_points(),
        untested="ERM takes exponential time, so noise is tried only up to n = 10. The capacity "
        "56√(n + 1) applies only to astronomical n, where it is only held to the lower bound.",
    )


def _fibonacci_chain(n: int) -> Case:
    """Only weights that grow like the Fibonacci numbers fit it."""
    weights = [1, 1]
    while len(weights) < n:
        weights.append(weights[-1] + weights[-2] + 1)
    chain = [(1,), (2,), *((2 - i, 1 - i, i) for i in range(3, n + 1))]
    points = [tuple(b * i for i in x) for x in chain for b in (1, -1)]
    return {"target": spec.Halfspace(tuple(weights)), "points": points}


def _noiseless(members: spec.Halfspaces, points: list[spec.Vector], epsilon: Fraction) -> Case:
    target = replace(shared.gaussian(members.n), bias=100)
    accuracy = {"epsilon": epsilon, "delta": shared.DELTA}
    return {"members": members, "target": target, "points": points, **accuracy}


@plan_for("learn.realizable")
@together_with(numerics.linear_program)
def realizable(profile: Profile) -> Plan:
    runs = profile.pick(quick=11, full=90)
    parts = shared.parts_of(lambda _: built_in("lp"))
    small, wide = spec.Halfspaces(2, 2), spec.Halfspaces(12, 3)

    def separable() -> Iterator[Case]:
        points, numbers = domain(small), product(product(range(-2, 3), repeat=2), range(-2, 3))
        targets = {tuple(map(h, points)): h for h in (spec.Halfspace(*pair) for pair in numbers)}
        yield from grid(target=targets.values(), points=[points])
        yield from map(_fibonacci_chain, (10, 100))
        chain = _fibonacci_chain(80)
        shifted = replace(chain["target"], bias=Fraction(-1, 2))
        yield {"target": shifted, "points": [(), *chain["points"]]}

    def clipped(members: HypothesisClass) -> spec.Learner:
        def learn(sample: spec.Sample) -> spec.Hypothesis:
            h = parts["learner"](members)(sample)
            assert isinstance(h, spec.Halfspace)
            return replace(h, weights=tuple(max(-(10**6), min(10**6, w)) for w in h.weights))

        return learn

    return Plan(
        parts=parts,
        checks=[
            Exhaustive(
                claim.realizable_size_is_as_stated,
                "the size is the stated one, for n up to 10⁶",
                lambda: grid(members=_HALFSPACES, **shared.ACCURACIES),
            ),
            Exhaustive(
                claim.a_rare_point_is_seen,
                "the exact chance of missing a point of mass ε, down to δ = 10⁻⁹",
                lambda: grid(**_GRID),
            ),
            Exhaustive(
                claim.rare_axes_are_seen,
                "the size is above the Ω(n/ε) that rare axes force on every learner",
                lambda: grid(members=_HALFSPACES[1:], epsilon=(Fraction(1, 5), Fraction(1, 10**6))),
            ),
            Exhaustive(
                claim.program_is_consistent,
                "it fits whole weights and bias up to 2 on C_{2,2}, and Fibonacci chains up to "
                "n = 100",
                separable,
            ),
            shared.predictions(spec.Halfspaces(3, 3)),
            Statistical(
                claim.program_learns,
                f"`LinearProgram` at its own sample size and δ = {shared.DELTA}, with exact "
                "errors: on C_{12,3}, where the table fails, and on 200 axes",
                lambda: [
                    _noiseless(wide, domain(wide), Fraction(1, 5)),
                    _noiseless(
                        spec.Halfspaces(200, 1), [(i,) for i in range(1, 201)], Fraction(1, 4)
                    ),
                ],
                runs=runs,
            ),
            Randomized(
                claim.program_is_consistent,
                "it fits rational halfspaces on C_{4,3}",
                st.fixed_dictionaries(
                    {
                        "target": strategies.halfspaces(4),
                        "points": st.just(list(spec.sparse_vectors(4, 3))),
                    }
                ),
                profile.pick(quick=40, full=1000),
            ),
        ],
        mutants=[
            shared.TABLE,
            Mutant("least squares stands for the program", learner=shared.least_squares),
            Mutant("weights are kept within 10⁶", learner=clipped),
            *_size_mutants(spec.realizable_sample_size),
            _swapped_names(parts),
        ],
        worked=_noiseless(small, domain(small), Fraction(1, 10)),
        untested="No check measures the running time.",
    )


def _parity(n: int, k: int) -> Case:
    """No halfspace comes near these labels."""
    members = spec.Halfspaces(n, k)
    noise, epsilon = Fraction(1, 5), Fraction(1, 5)
    return shared.noisy(members, lambda x: prod(map(spec.sign, x)), domain(members), noise, epsilon)


@plan_for("learn.table")
@together_with(premises.sparse_rows)
def table(profile: Profile) -> Plan:
    runs = profile.pick(quick=22, full=200)
    parts = shared.parts_of(lambda _: built_in("table"))
    tiny = spec.Halfspaces(1, 1)
    return Plan(
        parts={**parts, "table": impl.majority_table},
        checks=[
            Exhaustive(
                claim.table_size_is_as_stated,
                "the size is the stated one, and above the lower bound for all functions",
                lambda: grid(members=_HALFSPACES, **shared.ACCURACIES),
            ),
            _COIN,
            Exhaustive(
                claim.table_minimizes,
                "`MajorityTable` against every function, on each sample of 4 examples from C_{1,1}",
                lambda: _short_samples(tiny, 4),
            ),
            Exhaustive(
                claim.both_tables_agree,
                "`majority_table` is the same function, on those samples",
                lambda: _short_samples(tiny, 4),
            ),
            shared.predictions(spec.Halfspaces(3, 3)),
            Statistical(
                claim.table_learns,
                f"`MajorityTable` at its own sample size and δ = {shared.DELTA}, with exact "
                "errors: on four points that defeat convex losses, on noisy parities with "
                "k = 4, and on "
                "300 axes",
                lambda: [shared.four_points(), _parity(4, 4), shared.many_axes(300)],
                runs=runs,
            ),
        ],
        mutants=[
            shared.CONSTANT,
            Mutant(
                "repeats are ignored",
                learner=shared.on_changed_sample(parts["learner"], shared.without_repeats),
            ),
            Mutant(
                "each point keeps its last label",
                learner=shared.on_changed_sample(parts["learner"], lambda s: list(dict(s).items())),
            ),
            *_size_mutants(parts["sample_size"]),
            _swapped_names(parts),
        ],
        worked=shared.four_points(),
        untested="Other distributions, and k past 4 but for the formula.",
    )
