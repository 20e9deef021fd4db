"""The plans for the lower bound, ERM, the linear program and the majority table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod

from halfspec import impl, spec, strategies
from halfspec._learners.built_in import learner as built_in
from halfspec.evidence.common import ACCURACIES, DELTA, on_grid
from halfspec.evidence.common import sparse as shared
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Quantified,
    Randomized,
    Statistical,
    grid,
    plan_for,
)
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass, domain

_GRID: Case = {
    "members": [spec.Halfspaces(1, 1), spec.Halfspaces(3, 2)],
    "epsilon": [Fraction(1, 2), Fraction(1, 10)],
    "delta": [Fraction(1, 10), Fraction(1, 10**9)],
}
_COIN = on_grid(claim.a_coin_is_learnt, **_GRID)
_HALFSPACES = [spec.Halfspaces(n, k) for n, k in [(3, 0), (1, 1), (7, 2), (5, 9), (10**6, 4)]]
_POINTS = list(spec.sparse_vectors(4, 3))
_CHAINED = spec.Halfspaces(10**100, 40)
"""So large that 56√(n + 1) is the smaller capacity."""


def _through_the_axes(labels: Sequence[spec.Label]) -> spec.Halfspace:
    return spec.Halfspace(tuple(2 * y for y in labels[1:]), labels[0])


@plan_for("learn.lower-bound")
def lower_bound(profile: Profile) -> Plan:
    most, least = profile.pick(quick=(30, 32), full=(60, 40))
    accuracies = [Fraction(1, k) for k in (8, 15, least)]
    leads = (Fraction(1, 2), Fraction(1, 5))
    return Plan(
        parts={"vote": claim.wrong_vote, "witness": _through_the_axes},
        checks=[
            on_grid(claim.few_examples_fail, n=(1, 2, 4, 10, most), epsilon=accuracies),
            on_grid(claim.no_learner_beats_the_vote, d=(1, 2, 3), m=range(4), lead=leads),
            Quantified(claim.axes_are_shattered, largest=5, examples=0, prove=True),
        ],
        mutants=[
            Mutant("16 stands for 160", constant=16),
            Mutant(
                "a point gets all m examples", vote=lambda d, m, lead: claim.wrong_vote(1, m, lead)
            ),
            Mutant(
                "the bias outweighs an axis",
                witness=lambda labels: spec.Halfspace(tuple(labels[1:]), labels[0]),
            ),
        ],
        worked={"n": 9, "epsilon": Fraction(1, 16)},
        untested="Other n and ε rest on Pinsker's inequality, by which the vote is wrong with "
        "probability at least 1/3. No check runs that step.",
    )


def _short_samples(members: HypothesisClass, size: int) -> Iterator[Case]:
    examples = list(product(domain(members), (1, -1)))
    return grid(members=[members], sample=combinations_with_replacement(examples, size))


def _size_mutants(size: claim.ClassSize) -> list[Mutant]:
    return [
        Mutant("ln(1/δ) is dropped", sample_size=lambda h, e, d: size(h, e, Fraction(9, 10))),
        Mutant("n is dropped", sample_size=lambda h, e, d: size(replace(h, n=1), e, d)),
        Mutant("a factor 1/ε is dropped", sample_size=shared.times_epsilon(size)),
    ]


def _on_changed_sample(
    learner: claim.LearnerFor, change: Callable[[spec.Sample], spec.Sample]
) -> claim.LearnerFor:
    def changed(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
        return lambda sample: learner(members, points)(change(sample))

    return changed


def _ignoring_repeats(learner: claim.LearnerFor) -> Mutant:
    distinct = _on_changed_sample(learner, lambda sample: list(dict.fromkeys(sample)))
    return Mutant("repeats are ignored", learner=distinct)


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


@plan_for("learn.erm")
def erm(profile: Profile) -> Plan:
    runs = profile.pick(quick=11, full=90)
    parts = shared.parts_of(lambda h: built_in("erm", hypotheses=shared.NAMES[type(h)]))
    smallest = (spec.Halfspaces(1, 1), spec.BinaryHalfspaces(2, 1), spec.Rankings(2))
    others: list[HypothesisClass] = [spec.BinaryHalfspaces(9), spec.Rankings(9), _CHAINED]
    return Plan(
        parts={**parts, "opt": _by_trying_all},
        checks=[
            on_grid(claim.erm_size_is_as_stated, members=[*_HALFSPACES, *others], **ACCURACIES),
            shared.barrier(*_HALFSPACES[1:], *others),
            _COIN,
            Exhaustive(
                claim.erm_minimizes,
                "against every member, on each 3 examples, for the smallest class of each kind",
                lambda: (case for members in smallest for case in _short_samples(members, 3)),
            ),
            shared.predictions(
                spec.Halfspaces(3, 3), spec.BinaryHalfspaces(3), spec.Rankings(3), is_proper=True
            ),
            Statistical(
                claim.erm_learns,
                f"`ProperERM` at its own sample size and δ = {DELTA}, with exact errors: on "
                "H_{10,4} and on noisy binary weights, where the table fails, on noisy games, on "
                "four points that defeat convex losses, and on 100 axes",
                _erm_cases,
                runs=runs,
            ),
        ],
        mutants=[
            shared.TABLE,
            _ignoring_repeats(parts["learner"]),
            Mutant("least squares stands for ERM", learner=shared.least_squares),
            *_size_mutants(spec.erm_sample_size),
            shared.swapped_names(parts),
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
    accuracy = {"epsilon": epsilon, "delta": DELTA}
    return {"members": members, "target": target, "points": points, **accuracy}


def _clipped(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
    def learn(sample: spec.Sample) -> spec.Hypothesis:
        h: spec.Halfspace = shared.fitted(built_in("lp"), members.n, sample).hypothesis_
        return replace(h, weights=tuple(max(-(10**6), min(10**6, w)) for w in h.weights))

    return learn


@plan_for("learn.realizable")
def realizable(profile: Profile) -> Plan:
    runs = profile.pick(quick=11, full=90)
    parts = shared.parts_of(lambda _: built_in("lp"))
    small, wide = spec.Halfspaces(2, 2), spec.Halfspaces(12, 3)
    accuracies = (Fraction(1, 5), Fraction(1, 10**6))

    def separable() -> Iterator[Case]:
        points, numbers = domain(small), product(product(range(-2, 3), repeat=2), range(-2, 3))
        targets = {tuple(map(h, points)): h for h in (spec.Halfspace(*pair) for pair in numbers)}
        yield from grid(target=targets.values(), points=[points])
        yield from map(_fibonacci_chain, (10, 100))
        chain = _fibonacci_chain(80)
        shifted = replace(chain["target"], bias=Fraction(-1, 2))
        yield {"target": shifted, "points": [(), *chain["points"]]}

    return Plan(
        parts=parts,
        checks=[
            on_grid(claim.realizable_size_is_as_stated, members=_HALFSPACES, **ACCURACIES),
            on_grid(claim.a_rare_point_is_seen, **_GRID),
            on_grid(claim.rare_axes_are_seen, members=_HALFSPACES[1:], epsilon=accuracies),
            Exhaustive(
                claim.program_is_consistent,
                "it fits whole weights and bias up to 2 on C_{2,2}, and Fibonacci chains up to "
                "n = 100",
                separable,
            ),
            shared.predictions(spec.Halfspaces(3, 3), is_proper=True),
            Statistical(
                claim.program_learns,
                f"`LinearProgram` at its own sample size and δ = {DELTA}, with exact "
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
                strategies.halfspaces(4).map(lambda h: {"target": h, "points": _POINTS}),
                profile.pick(quick=40, full=1000),
            ),
        ],
        mutants=[
            shared.TABLE,
            Mutant("least squares stands for the program", learner=shared.least_squares),
            Mutant("weights are kept within 10⁶", learner=_clipped),
            *_size_mutants(spec.realizable_sample_size),
            shared.swapped_names(parts),
        ],
        worked=_noiseless(small, domain(small), Fraction(1, 10)),
        untested="No check measures the running time.",
    )


def _parity(n: int, k: int) -> Case:
    """No halfspace comes near these labels."""
    members = spec.Halfspaces(n, k)
    noise, epsilon = Fraction(1, 5), Fraction(1, 5)
    return shared.noisy(members, lambda x: prod(map(spec.sign, x)), domain(members), noise, epsilon)


def _the_commoner_label(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
    return lambda sample: spec.Halfspace((0,) * members.n, sum(y for _, y in sample))


@plan_for("learn.table")
def table(profile: Profile) -> Plan:
    runs = profile.pick(quick=22, full=200)
    parts = shared.parts_of(lambda _: built_in("table"))
    tiny = spec.Halfspaces(1, 1)
    return Plan(
        parts={**parts, "table": impl.majority_table},
        checks=[
            on_grid(claim.table_size_is_as_stated, members=_HALFSPACES, **ACCURACIES),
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
                f"`MajorityTable` at its own sample size and δ = {DELTA}, with exact "
                "errors: on four points that defeat convex losses, on noisy parities with k = 4, "
                "and on 300 axes",
                lambda: [shared.four_points(), _parity(4, 4), shared.many_axes(300)],
                runs=runs,
            ),
        ],
        mutants=[
            Mutant("a constant stands for it", learner=_the_commoner_label),
            _ignoring_repeats(parts["learner"]),
            Mutant(
                "each point keeps its last label",
                learner=_on_changed_sample(parts["learner"], lambda s: list(dict(s).items())),
            ),
            *_size_mutants(parts["sample_size"]),
            shared.swapped_names(parts),
        ],
        worked=shared.four_points(),
        untested="Other distributions, and k past 4 but for the formula.",
    )
