"""The families that need coordinates and an origin."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, cast

from halfspec import impl
from halfspec._audit.spaces import families
from halfspec._audit.spaces.families import Draft, Family, Planted, either_label, labelled, uniform
from halfspec._audit.terms import Example, Member, Point
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.vectors import scale, vector

if TYPE_CHECKING:
    from halfspec._audit.spaces.sparse import Sparse


def _shape(draft: Draft) -> tuple["Sparse", int, int]:
    """The space, its n, and its k."""
    space = cast("Sparse", draft.space)
    return space, space.width, min(space.k, space.width)


def _first_member(draft: Draft, points: Sequence[Point], *halfspaces: Halfspace) -> Member:
    """One of the halfspaces, if the class has any."""
    return next((h for h in halfspaces if h in draft.audited), None) or draft.plant(points)


def _assignment(draft: Draft) -> Halfspace:
    return Halfspace(tuple(draft.rng.choices((1, -1), k=draft.space.width)))


def _coordinates(draft: Draft, turn: int) -> Planted:
    """One coordinate decides the label, from either end inwards. Or all the axes at once."""
    rng, (space, n, k) = draft.rng, _shape(draft)
    if turn % 3 == 2:
        width = min(n, max(150, draft.samples // 20), 2000)
        start = turn // 6 * width
        axes = [(s * ((start + i) % n + 1),) for i in range(width) for s in (1, -1)]
        h = draft.plant(axes)
        return labelled(uniform([(), *axes]), h), h
    step = (turn - turn // 3) % n
    i = n - step // 2 if step % 2 == 0 else 1 + step // 2
    others = [j for j in space.coordinates(rng, k + 1) if j != i]
    around = [x for x in space.points_over(rng, 40, [i, *others]) if i in x or -i in x]
    around = [(i,), (-i,), *([()] if turn % 2 else around[:4])]
    weights = [0] * n
    weights[i - 1] = rng.choice((2, -2))
    h = _first_member(draft, around, Halfspace(tuple(weights), rng.choice((1, -1))))
    return labelled(uniform(around), h), h


def _heavy_against_the_rest(draft: Draft, turn: int) -> Planted:
    """One heavy point, often the origin, and light ones that all have the other label."""
    size = 1 + turn // 2 % min(_shape(draft)[2], 3)
    points = draft.broad()
    heavy = () if turn % 4 < 3 and () in draft.space else points[0]
    h = draft.plant([heavy, *points], positive=0.5)
    rest = [x for x in points if h(x) != h(heavy)]
    rest = [x for x in rest if len(x) <= size] or rest
    share = draft.past_epsilon(turn, 0.5)
    return labelled({heavy: 1 - share, **uniform(rest, share)}, h), h


def _sparsity(draft: Draft, turn: int) -> Planted:
    """Points with one number of nonzeros, or one sign throughout, and the origin beside them."""
    rng, (space, _, k) = draft.rng, _shape(draft)
    size, side = k - turn // 3 % min(k, 4), turn % 3 - 1
    supports = [space.coordinates(rng, size) for _ in range(rng.choice((6, 40, draft.broad_size)))]
    points = [vector(side * i for i in s) if side else space.signed(rng, s) for s in supports]
    marginal = uniform(points) | {(): rng.choice((0, 0.3, 1))}
    h = draft.plant(list(marginal))
    return labelled(marginal, h, rng.choice((0, 0, draft.noise_rate(turn)))), h


def _formula(draft: Draft, turn: int) -> Planted:
    """D_φ, for φ planted or random. Below k = 3, its analogue with shorter clauses."""
    rng, (space, n, k) = draft.rng, _shape(draft)
    width = min(k, 3)
    variables = space.coordinates(rng, rng.randint(width, 12))
    count = rng.choice((4, 12, 6 * len(variables)))
    clauses = [space.signed(rng, rng.sample(variables, width)) for _ in range(count)]
    h = _first_member(draft, clauses, _assignment(draft))
    fidelity = (1, 0.5, 0.9, 0.75)[turn % 4]
    clauses = [scale(h(x) if rng.random() < fidelity else -h(x), x) for x in clauses]
    if width < 3:
        return Counter((scale(b, x), b) for x in clauses for b in (1, -1)), h
    d = impl.formula_distribution(Formula(n, tuple(clauses), "maj"))
    return {example: float(mass) for example, mass in d.items()}, h


def _parity(draft: Draft, turn: int) -> Planted:
    """y = ∓∏ ψ_i x_i. Linear statistics show nothing, yet a halfspace errs on only a quarter."""
    rng, (space, _, k) = draft.rng, _shape(draft)
    width = min(k, 3)
    variables = space.coordinates(rng, (width, width + 1, 6, 12)[turn % 4])
    supports = [rng.sample(variables, width) for _ in range(draft.broad_size)]
    psi, side = _assignment(draft), -1 if width == 3 else either_label(turn // 4)
    rate = rng.choice((0, 0.05, 0.2))
    points = list(dict.fromkeys(space.signed(rng, support) for support in supports))
    masses: defaultdict[Example, float] = defaultdict(float)
    for x in points:
        y = side * prod(psi((i,)) for i in x)
        masses[x, y], masses[x, -y] = 1 - rate, rate
    shifted = Halfspace(psi.weights, -side if width == 2 else 0)
    return masses, _first_member(draft, points, shifted, psi)


AGAINST_THE_REST = Family("one point against the rest", _heavy_against_the_rest)
FORMULAS = Family("formulas", _formula)
PARITIES = Family("parity labels", _parity, needs_noise=True)
FAMILIES: Sequence[Family] = (
    families.WHOLE_DOMAIN,
    families.TINY,
    families.INSEPARABLE,
    Family("each coordinate and the origin", _coordinates),
    families.EACH_POINT,
    families.NEAR_TIES,
    families.SKEWED,
    families.UNIFORM_NOISE,
    families.UNEVEN_NOISE,
    families.HEAVY_AND_RARE,
    AGAINST_THE_REST,
    families.BOUNDARY,
    Family("one sparsity or sign", _sparsity),
    families.MIDDLING,
    FORMULAS,
    PARITIES,
)
