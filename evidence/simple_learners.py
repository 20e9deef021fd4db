"""The plans for ERM, the linear program and the majority table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product

from hypothesis import strategies as st

from halfspec import spec, strategies
from halfspec._adapters.built_in import learner as built_in
from halfspec.evidence import classifiers as shared
from halfspec.extend import (
    Case,
    Check,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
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
_COIN = Exhaustive(
    claim.a_coin_is_learnt,
    "the exact failure probability on one point, whose label leads by ε, down to δ = 10⁻⁹",
    lambda: grid(**_GRID),
)


def _short_samples(members: HypothesisClass, size: int) -> Iterator[Case]:
    examples = list(product(domain(members), (1, -1)))
    return grid(members=[members], sample=combinations_with_replacement(examples, size))


def _on_samples(profile: Profile, words: str, *cases: Case) -> Check:
    runs = profile.pick(quick=8, full=60)
    return Statistical(
        claim.learns,
        f"up to {runs} runs at the stated size and δ = {shared.DELTA}, on {words}",
        lambda: cases,
        runs=runs,
    )


def _size_mutants(size: claim.SampleSize) -> list[Mutant]:
    return [
        Mutant("ln(1/δ) is dropped", sample_size=lambda h, e, d: size(h, e, Fraction(9, 10))),
        Mutant("n is dropped", sample_size=lambda h, e, d: size(replace(h, n=1), e, d)),
        Mutant("a factor 1/ε is dropped", sample_size=shared.scaled(size, lambda e: e)),
    ]


@plan_for("learn.erm")
def erm(profile: Profile) -> Plan:
    learner = shared.as_learner(lambda h: built_in("erm", hypotheses=shared.NAMES[type(h)]))

    def by_trying_all(members: HypothesisClass, d: spec.Distribution) -> Fraction:
        if not isinstance(members, spec.Halfspaces):
            return spec.least_err(members, d)
        return spec.least_err((spec.Halfspace((w,), b) for w in (0, 2, -2) for b in (1, -1)), d)

    classes = (spec.Halfspaces(1, 1), spec.BinaryHalfspaces(2, 1), spec.Rankings(2))
    return Plan(
        parts={"learner": learner, "sample_size": spec.erm_sample_size, "opt": by_trying_all},
        checks=[
            Exhaustive(
                claim.erm_minimizes,
                "against every member, on each 3 examples, for the smallest class of each kind",
                lambda: (case for members in classes for case in _short_samples(members, 3)),
            ),
            _COIN,
            _on_samples(
                profile,
                "four points that defeat convex losses, and on 600 axes",
                shared.four_points(),
                shared.many_axes(600),
            ),
        ],
        mutants=[
            Mutant(
                "repeats are ignored",
                learner=shared.on_changed_sample(learner, shared.without_repeats),
            ),
            Mutant("least squares stands for ERM", learner=shared.least_squares),
            *_size_mutants(spec.erm_sample_size),
        ],
    )


def _fibonacci_chain(n: int) -> Case:
    """Only weights that grow like the Fibonacci numbers fit it."""
    weights = [1, 1]
    while len(weights) < n:
        weights.append(weights[-1] + weights[-2] + 1)
    chain = [(1,), (2,), *((2 - i, 1 - i, i) for i in range(3, n + 1))]
    points = [tuple(b * i for i in x) for x in chain for b in (1, -1)]
    return {"target": spec.Halfspace(tuple(weights)), "points": points}


@plan_for("learn.realizable")
def realizable(profile: Profile) -> Plan:
    learner = shared.as_learner(lambda _: built_in("lp"))
    points = list(spec.sparse_vectors(2, 2))

    def separable() -> Iterator[Case]:
        numbers = product(product(range(-2, 3), repeat=2), range(-2, 3))
        targets = {tuple(map(h, points)): h for h in (spec.Halfspace(*pair) for pair in numbers)}
        yield from grid(target=targets.values(), points=[points])
        yield from map(_fibonacci_chain, (10, 100))

    def clipped(members: HypothesisClass) -> spec.Learner:
        def learn(sample: spec.Sample) -> spec.Hypothesis:
            h = learner(members)(sample)
            assert isinstance(h, spec.Halfspace)
            return replace(h, weights=tuple(max(-(10**6), min(10**6, w)) for w in h.weights))

        return learn

    return Plan(
        parts={"learner": learner, "sample_size": spec.realizable_sample_size},
        checks=[
            Exhaustive(
                claim.program_is_consistent,
                "whole weights and bias up to 2 on C_{2,2}, and Fibonacci chains up to n = 100",
                separable,
            ),
            Exhaustive(
                claim.a_rare_point_is_seen,
                "the exact chance of missing a point of mass ε, down to δ = 10⁻⁹",
                lambda: grid(**_GRID),
            ),
            _on_samples(profile, "400 axes", shared.many_axes(400)),
            Randomized(
                claim.program_is_consistent,
                "rational halfspaces on C_{4,3}",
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
            Mutant("least squares stands for the program", learner=shared.least_squares),
            Mutant("weights are kept within 10⁶", learner=clipped),
            *_size_mutants(spec.realizable_sample_size),
        ],
    )


@plan_for("learn.table")
def table(profile: Profile) -> Plan:
    learner = shared.as_learner(lambda _: built_in("table"))

    def size(members: HypothesisClass, epsilon: Fraction, delta: Fraction) -> int:
        assert isinstance(members, spec.Halfspaces)
        return spec.table_sample_size(spec.domain_size(members.n, members.k), epsilon, delta)

    return Plan(
        parts={"learner": learner, "sample_size": size},
        checks=[
            Exhaustive(
                claim.table_minimizes,
                "against every function, on each sample of 4 examples from C_{1,1}",
                lambda: _short_samples(spec.Halfspaces(1, 1), 4),
            ),
            _COIN,
            _on_samples(
                profile,
                "four points that defeat convex losses, and on 900 axes",
                shared.four_points(),
                shared.many_axes(900),
            ),
        ],
        mutants=[
            Mutant(
                "repeats are ignored",
                learner=shared.on_changed_sample(learner, shared.without_repeats),
            ),
            Mutant(
                "each point keeps its last label",
                learner=shared.on_changed_sample(learner, lambda s: list(dict(s).items())),
            ),
            *_size_mutants(size),
        ],
    )
