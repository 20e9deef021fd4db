"""The plans for Theorems A.1 and 4.1."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from math import prod
from typing import Any

import numpy as np

from halfspec import spec
from halfspec._adapters.built_in import learner as built_in
from halfspec.evidence import classifiers as shared
from halfspec.extend import Case, Exhaustive, Mutant, Plan, Profile, Statistical, grid, plan_for
from halfspec.spec import guarantees
from halfspec.spec.arithmetic import ceil
from halfspec.spec.bounds import least_triangular_beta
from halfspec.spec.claims import learning as claim
from halfspec.spec.hypotheses import HypothesisClass, domain

_Move = tuple[claim.Cell, spec.Label]


@cache
def _staircases(n: int) -> list[spec.Matrix]:
    steps = product(range(n + 1), repeat=n)
    orders = product(map(spec.staircase, steps), permutations(range(n)))
    return sorted({spec.submatrix(w, range(n), order) for w, order in orders})


def contradicts(player: claim.MatrixPlayer, n: int, t: int) -> _Move:
    """The label that the learner thinks less likely, in each cell in turn."""
    cell = divmod(t % (n * n), n)
    return cell, -1 if player.predict(*cell) >= 0 else 1


def finds_the_weakest_cell(player: claim.MatrixPlayer, n: int, t: int) -> _Move:
    """T_n's label, where the learner is furthest from it."""
    moves = [((i, j), 1 if i <= j else -1) for i in range(n) for j in range(n)]
    return min(moves, key=lambda move: move[1] * player.predict(*move[0]))


def changes_its_mind(player: claim.MatrixPlayer, n: int, t: int) -> _Move:
    return (0, n - 1), 1 if t < 40 else -1


def _player(rate: float = 1, rounded: Callable[[float], float] = float) -> Callable[..., Any]:
    def make(*arguments: Any) -> Any:
        from halfspec.impl.learners import OnlineMatrix

        class Changed(OnlineMatrix):
            def predict(self, row: int, column: int) -> float:
                return rounded(super().predict(row, column))

        player = Changed(*arguments)
        player.rate *= rate
        return player

    return make


def _threshold(scored: Sequence[tuple[Fraction, spec.Label]]) -> float:
    from halfspec.impl.learners._matrix.learner import best_threshold

    return best_threshold(*np.array(scored, dtype=float).T)


def _objectives(n: int, m: int, shrink: float = 1) -> tuple[Fraction, Fraction, Fraction]:
    """On a noisy triangular matrix."""
    from halfspec.impl.learners._matrix.low_rank import solve_low_rank
    from halfspec.impl.learners._matrix.program import Cells, solve_sdp

    rng = np.random.default_rng([n, m])
    i, j = rng.integers(n, size=(2, m))
    cells = Cells.of((n, n), i, j, np.where((i <= j) != (rng.random(m) < 0.3), 1, -1))
    gamma = 2 * float(least_triangular_beta(n).b)
    fit = solve_low_rank(cells, shrink * gamma, rng, 0.005)
    bounds = (fit.objective - (fit.gap or 0), solve_sdp(cells, gamma).objective, fit.objective)
    return Fraction(bounds[0]), Fraction(bounds[1]), Fraction(bounds[2])


def _matrix_learner(solver: str = "low-rank") -> claim.LearnerFor:
    return shared.as_learner(
        lambda h: built_in(
            "matrix", hypotheses=shared.NAMES[type(h)], solver=solver, random_state=0
        )
    )


@plan_for("learn.matrix")
def matrix(profile: Profile) -> Plan:
    sides, rounds, runs = profile.pick(quick=((2,), 200, 7), full=((2, 3, 4), 600, 20))
    scores = list(product((Fraction(-1), Fraction(-1, 4), Fraction(1, 4), Fraction(1)), (1, -1)))
    games = spec.Rankings(2)
    duel = shared.noisy(games, spec.Ranking((2, 1)), domain(games), Fraction(1, 10), Fraction(1, 5))
    return Plan(
        parts={
            "player": _player(),
            "staircases": _staircases,
            "threshold": _threshold,
            "objectives": _objectives,
            "dimension": guarantees.matrix_dimension,
            "learner": _matrix_learner(solver="online"),
            "sample_size": lambda *_: 60,
        },
        checks=[
            Exhaustive(
                claim.regret_is_bounded,
                f"{rounds} rounds against three adaptive adversaries, for n in {list(sides)}",
                lambda: grid(
                    n=sides,
                    rounds=[rounds],
                    adversary=[contradicts, changes_its_mind, finds_the_weakest_cell],
                ),
            ),
            Exhaustive(
                claim.threshold_beats_random_rounding,
                "the chosen threshold, on each sample of 3 examples with scores ±1 and ±1/4",
                lambda: grid(scored=combinations_with_replacement(scores, 3)),
            ),
            Exhaustive(
                claim.dimension_covers_both_solvers,
                "the sample size covers the proof's terms, on a grid up to n = 300",
                lambda: grid(n=(1, 2, 10, 300), delta=(Fraction(1, 2), Fraction(1, 10**9))),
            ),
            Exhaustive(
                claim.objectives_agree,
                "the low-rank solver against the SDP, on noisy samples of T_4 and T_12",
                lambda: grid(n=(4, 12), m=(200,)),
            ),
            Statistical(
                claim.learns,
                f"up to {runs} runs of the online-to-batch conversion, on 60 noisy games",
                lambda: [duel],
                runs=runs,
            ),
        ],
        mutants=[
            Mutant(
                "the prediction is its sign", player=_player(rounded=lambda p: 1 if p >= 0 else -1)
            ),
            Mutant("η has 1/T for 1/√T", player=_player(rate=rounds**-0.5)),
            Mutant("the update goes up the gradient", player=_player(rate=-1)),
            Mutant("the threshold is always 0", threshold=lambda scored: 0),
            Mutant("d is β²n", dimension=lambda n, beta: ceil(beta**2 * n)),
            Mutant(
                "the max-norm is kept to β, not 2β", objectives=lambda n, m: _objectives(n, m, 0.5)
            ),
            Mutant(
                "a game is read from the loser's side",
                learner=shared.on_changed_sample(
                    _matrix_learner(), lambda sample: [(x, -y) for x, y in sample]
                ),
            ),
        ],
    )


def _parity(n: int) -> Case:
    points = [x for x in spec.sparse_vectors(n, 3) if len(x) == 3]
    labels: dict[spec.Vector, int] = {x: -prod(map(spec.sign, x)) for x in points}
    return shared.noisy(
        spec.Halfspaces(n, 3), labels.__getitem__, points, Fraction(1, 20), Fraction(1, 10)
    )


def _blurred(blur: Callable[[spec.Vector], spec.Vector]) -> claim.LearnerFor:
    def learner(members: HypothesisClass) -> spec.Learner:
        def learn(sample: spec.Sample) -> spec.Hypothesis:
            h = _matrix_learner()(members)([(blur(x), y) for x, y in sample])
            return lambda x: h(blur(x))

        return learn

    return learner


@plan_for("learn.sparse")
def sparse(profile: Profile) -> Plan:
    most, runs = profile.pick(quick=(8, 8), full=(24, 60))

    def halfspaces() -> Iterator[Case]:
        for n, k in [(3, 2), (4, 3), (4 * most, 2), (most, 3)]:
            weights = [tuple((-1) ** i * (i + 1) for i in range(n)), tuple(range(-n, n, 2))]
            yield from grid(h=[spec.Halfspace(w, b) for w in weights for b in (0, -3)], k=[k])

    return Plan(
        parts={
            "learner": _matrix_learner(),
            "proved_size": spec.sparse_sample_size,
            "sample_size": lambda *_: 4000,
        },
        checks=[
            Exhaustive(
                claim.parts_can_hold_a_halfspace,
                f"it fits halfspaces on all of C_{{{4 * most},2}} and C_{{{most},3}}, "
                "but for the 1/40 that its duality gap allows",
                halfspaces,
            ),
            Exhaustive(
                claim.size_grows_as_stated,
                "the proved size's growth, on a grid up to n = 1,000",
                lambda: grid(
                    n=(4, 30, 1000), k=(2, 3), epsilon=(Fraction(1, 2), Fraction(1, 1000))
                ),
            ),
            Statistical(
                claim.learns,
                f"up to {runs} runs on 4,000 examples, of four points that defeat convex losses, "
                "and of noisy parities with n = 3",
                lambda: [shared.four_points(), _parity(3)],
                runs=runs,
            ),
        ],
        mutants=[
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
                proved_size=lambda h, e, d: spec.sparse_sample_size(spec.Halfspaces(h.n, 2), e, d),
            ),
            Mutant(
                "ε stands for ε²", proved_size=shared.scaled(spec.sparse_sample_size, lambda e: e)
            ),
        ],
    )
