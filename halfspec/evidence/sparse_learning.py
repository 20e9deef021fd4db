"""The plans for Theorem 4.1, and for the spectral learner."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import ceil, log
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

from halfspec import spec
from halfspec._learners.batch import Batch
from halfspec._learners.built_in import learner as built_in
from halfspec.evidence.common import ACCURACIES, DELTA, on_grid
from halfspec.evidence.common import sparse as shared
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Statistical, plan_for
from halfspec.impl._random_formulas import random_triples
from halfspec.spec.claims import sparse_learning as claim
from halfspec.spec.claims.learning import ClassSize, LearnerFor
from halfspec.spec.hypotheses import HypothesisClass, domain

_NOISE = Fraction(1, 20)


def _classifier(members: HypothesisClass, **settings: Any) -> Any:
    settings = {"hypotheses": shared.NAMES[type(members)], "random_state": 0, **settings}
    return built_in("matrix", **settings)


def _observed_size(matrices: Fraction) -> ClassSize:
    """n ln n/2ε² examples for each copy of C_{n,2} that the distribution fills."""
    return lambda members, e, d: ceil(matrices * members.n * log(members.n) / (2 * e**2))


@cache
def _at_the_rate(members: HypothesisClass, epsilon: Fraction, *slices: int) -> Case:
    """A Gaussian halfspace under 5% noise, on the whole domain or on these slices of C_{n,3}."""
    n, pairs = members.n, list(spec.sparse_vectors(members.n, 2))
    sliced = [(s, *x) for s in slices for x in pairs if all(abs(i) > abs(s) for i in x)]
    case = shared.noisy(members, shared.gaussian(n), sliced or domain(members), _NOISE, epsilon)
    copies = Fraction(len(sliced or domain(members)), len(pairs))
    return {**case, "sample_size": _observed_size(copies)}


def _rate_cases(profile: Profile) -> Iterator[Case]:
    yield _at_the_rate(spec.Halfspaces(60, 2), Fraction(1, 6))
    yield _at_the_rate(spec.Halfspaces(50, 3), Fraction(1, 5), 1, -2)
    yield _at_the_rate(spec.Rankings(80), Fraction(1, 5))
    yield _at_the_rate(spec.Halfspaces(30, 2), Fraction(1, 12))
    if profile.name == "full":
        yield _at_the_rate(spec.Halfspaces(200, 2), Fraction(1, 6))
        yield _at_the_rate(spec.Halfspaces(40, 3), Fraction(1, 5))


def _blurred(blur: Callable[[spec.Vector], spec.Vector]) -> LearnerFor:
    def learner(members: HypothesisClass, points: Sequence[spec.Vector]) -> spec.Learner:
        original = shared.as_learner(_classifier)(members, list(map(blur, points)))

        def learn(sample: spec.Sample) -> spec.Hypothesis:
            h = original([(blur(x), y) for x, y in sample])
            return lambda x: h(blur(x))

        return learn

    return learner


def _flat_fit(cells: Any, score: float) -> Any:
    from halfspec.impl.learners._matrix.program import MatrixFit

    height, width = cells.shape
    return MatrixFit(np.full((height, 1), score), np.ones((width, 1)), 0)


def _with_solver(solve: Any) -> Any:
    """Inside this block, `MatrixLearner` hands its programs to `solve`."""
    return patch("halfspec.impl.learners._matrix.low_rank.solve_low_rank", solve)


def _request(n: int, copies: int) -> claim.SolverRequest:
    asked, games = [], spec.Rankings(n)

    def solve(cells: Any, gamma: float, rng: Generator, tolerance: float) -> Any:
        examples = round(2 * copies / (cells.plus + cells.minus).max())
        asked.append(claim.SolverRequest(max(cells.shape), examples, gamma, tolerance))
        return _flat_fit(cells, 0)

    with _with_solver(solve):
        shared.fitted(_classifier(games, holdout=0), n, [(x, 1) for x in domain(games)] * copies)
    return asked[0]


def _held_out(m: int, rng: Generator, seed: int | None = None) -> frozenset[int]:
    """Example i is e_{i+1}. The solver scores 1 on what it saw, and the rest get 0."""
    members, points = spec.Halfspaces(m, 1), [(i,) for i in range(1, m + 1)]
    model = _classifier(members, random_state=rng.integers(2**31) if seed is None else seed)
    with _with_solver(lambda cells, *_: _flat_fit(cells, 1)):
        h = shared.fitted(model, m, [(x, 1) for x in points]).hypothesis_
    return frozenset(i for i, x in enumerate(points) if h.score(x) == 0)


def _rounded(score: Fraction, y: spec.Label, **settings: Any) -> Any:
    model = _classifier(spec.Halfspaces(2, 2), **settings)
    with _with_solver(lambda cells, *_: _flat_fit(cells, float(score))):
        return model.fit([[1, -1]] * 10, [y] * 10).predict([[1, -1]]).item()


def _size_with_holdout(members: HypothesisClass, e: Fraction, d: Fraction, share: Fraction) -> Any:
    k = getattr(members, "k", 2)
    return _classifier(members, holdout=share).sample_size(members.n, k, e, d)


def _other_solvers() -> Iterator[Case]:
    games = spec.Rankings(2)
    duel = shared.noisy(games, spec.Ranking((2, 1)), domain(games), _NOISE, Fraction(1, 5))
    for solver in ("sdp", "online"):
        learner = shared.as_learner(partial(_classifier, solver=solver))
        yield {**duel, "learner": learner, "sample_size": lambda *_: 16}


def _halfspaces_to_fit(most: int) -> Iterator[Case]:
    for n, k in [(3, 2), (4, 3), (4 * most, 2), (most, 3)]:
        members = spec.Halfspaces(n, k)
        weights = [tuple((-1) ** i * (i + 1) for i in range(n)), tuple(range(-n, n, 2))]
        for h in (spec.Halfspace(w, b) for w in weights for b in (0, -3)):
            yield {"members": members, "h": h, "points": domain(members), "copies": 40}
    # The solver changes its way for a matrix of over a million cells, of which few are seen.
    n = 1100
    games = [spec.vector((i + 1, -((i + gap) % n + 1))) for i in range(n) for gap in (1, 37, 400)]
    h = spec.Halfspace(tuple(np.random.default_rng(n).permutation(n).tolist()))
    yield {"members": spec.Rankings(n), "h": h, "points": games, "copies": 8}


@plan_for("learn.sparse")
def sparse(profile: Profile) -> Plan:
    most, runs = profile.pick(quick=(8, 8), full=(24, 45))
    parts = shared.parts_of(_classifier)
    classes: list[HypothesisClass] = [
        spec.Rankings(9),
        *(spec.Halfspaces(n, k) for n, k in [(9, 1), (9, 2), (3, 3), (21, 3)]),
    ]
    holdouts, accuracies = (Fraction(1, 5), Fraction(1, 10**6)), (Fraction(1, 2), Fraction(1, 1000))
    scores = [Fraction(halves, 2) for halves in range(-4, 5)]
    return Plan(
        parts={
            **parts,
            "opt": shared.exact_opt,
            "size_with_holdout": _size_with_holdout,
            "request": _request,
            "held_out": _held_out,
            "rounded": _rounded,
        },
        checks=[
            on_grid(
                claim.size_pays_for_both_shares, members=classes, holdout=holdouts, **ACCURACIES
            ),
            on_grid(claim.size_grows_as_stated, n=(4, 30, 300), k=(2, 3), epsilon=accuracies),
            shared.barrier(*classes),
            on_grid(claim.solver_gets_the_proofs_program, n=(2, 5, 12), copies=(1, 30)),
            on_grid(claim.threshold_mends_the_scores, score=scores, y=(1, -1)),
            Statistical(
                claim.holdout_is_a_random_fifth,
                "the held-out examples are a random fifth",
                lambda: [{}],
                runs=profile.pick(quick=300, full=5000),
            ),
            shared.predictions(spec.Halfspaces(4, 3), spec.Rankings(3)),
            Exhaustive(
                claim.parts_can_hold_a_halfspace,
                f"it fits halfspaces on all of C_{{{4 * most},2}} and C_{{{most},3}}, and a few "
                "games each of 1,100 players",
                lambda: _halfspaces_to_fit(most),
            ),
            Statistical(
                claim.glued_matrices_learn,
                f"`MatrixLearner` at δ = {DELTA}, with exact errors under 5% noise, from "
                "n ln n/2ε² examples for each copy of C_{n,2}, where the table fails: on H_{n,2}, "
                f"slices of H_{{n,3}} and rankings, for n up to {profile.pick(quick=80, full=200)}",
                lambda: _rate_cases(profile),
                runs=runs,
            ),
            Statistical(
                claim.glued_matrices_learn,
                "the same at the proved size, on four points that defeat convex losses, and the "
                "solvers `sdp` and `online` on noisy games",
                lambda: [shared.four_points(Fraction(1, 4)), *_other_solvers()],
                runs=runs,
            ),
        ],
        mutants=[
            shared.TABLE,
            shared.swapped_names(parts),
            Mutant("a linear model stands for it", learner=shared.least_squares),
            Mutant(
                "a slice ignores b",
                learner=_blurred(lambda x: (abs(x[0]), *x[1:]) if len(x) == 3 else x),
            ),
            Mutant(
                "the remainder is left out", learner=_blurred(lambda x: x if len(x) > 1 else ())
            ),
            Mutant(
                "the slices are not counted",
                sample_size=lambda h, e, d: spec.sparse_sample_size(spec.Halfspaces(h.n, 2), e, d),
            ),
            Mutant("ε stands for ε²", sample_size=shared.times_epsilon(spec.sparse_sample_size)),
            Mutant(
                "the threshold's examples are not paid for",
                size_with_holdout=lambda h, e, d, share: spec.sparse_sample_size(h, e, d),
            ),
            Mutant(
                "the max-norm is that of a matrix half the size",
                request=lambda n, c: _request(n, c)._replace(
                    max_norm=_request(n // 2 + 1, c).max_norm
                ),
            ),
            Mutant(
                "the same example is always held out", held_out=lambda m, rng: _held_out(m, rng, 0)
            ),
            Mutant("the scores are rounded at 0", rounded=lambda *case: _rounded(*case, holdout=0)),
        ],
        worked=shared.four_points(Fraction(1, 4)),
        untested="Past n = 2 the proved size runs to millions, at which a table would pass. So the "
        "rate is tested at far smaller sizes, with a constant that is measured and not proved, and "
        "under random noise alone. No check measures the running time.",
    )


def _errors(model: Any, n: int, noise: Fraction, m: int, rng: Generator) -> list[bool]:
    """On 1,000 fresh examples, without their noise."""
    psi = rng.choice((1, -1), n)

    def examples(count: int) -> tuple[Any, Any]:
        variables, signs = random_triples(n, count, rng), rng.choice((1, -1), (count, 3))
        rows = Batch.of(n, variables * signs).matrix(sparse=True)
        return rows, (signs * psi[variables - 1]).prod(axis=1)

    (rows, labels), (fresh, truth) = examples(m), examples(1000)
    model.fit(rows, labels * np.where(rng.random(m) < float(noise), -1, 1))
    return list((model.predict(fresh) != truth).tolist())


def _from_a_quarter(model: Any, n: int, noise: Fraction, m: int, rng: Generator) -> list[bool]:
    return _errors(model, n, noise, m // 4, rng)


def _from_a_blind_start(model: Any, n: int, noise: Fraction, m: int, rng: Generator) -> list[bool]:
    from halfspec.impl.learners._spectral import _top_direction

    def unsigned(own: Any, pairs: Any, values: Any, n: int) -> Any:
        return _top_direction(own, pairs, np.abs(values), n)

    with patch("halfspec.impl.learners._spectral._top_direction", unsigned):
        return _errors(model, n, noise, m, rng)


def _parities(n: int) -> Case:
    return {"n": n, "noise": _NOISE, "m": ceil(0.8 * n**1.5)}


@plan_for("learn.parities")
def parities(profile: Profile) -> Plan:
    sizes, runs = profile.pick(quick=((200, 800), 11), full=((200, 800, 3200), 45))
    return Plan(
        parts={"learner": lambda: built_in("spectral"), "errors": _errors},
        checks=[
            Statistical(
                claim.parities_are_recovered,
                f"`SpectralLearner` from 0.8·n^1.5 examples with 5% noise, n up to {sizes[-1]:,}",
                lambda: map(_parities, sizes),
                runs=runs,
            )
        ],
        mutants=[
            Mutant("the majority table stands for it", learner=lambda: built_in("table")),
            Mutant("the start ignores the labels", errors=_from_a_blind_start),
            Mutant("only a quarter of the entries is read", errors=_from_a_quarter),
        ],
        worked=_parities(200),
        untested="The constant is measured, and nothing is proved.",
    )
