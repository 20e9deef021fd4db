"""The VC dimensions of the classes, and how one fits inside another."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Annotated, TypeAlias

from annotated_types import Ge

from halfspec.spec.arithmetic import ln
from halfspec.spec.claim import UnderTest, as_printed, claim, paper, step
from halfspec.spec.claims.quantified import AnyGame, AnyRanking, Positive
from halfspec.spec.guarantees import log_size
from halfspec.spec.hypotheses import Halfspace, Halfspaces, HypothesisClass, Ranking, Rankings
from halfspec.spec.vectors import Vector

ClassOracle: TypeAlias = Callable[[HypothesisClass], int]


@claim("vc.halfspaces", source=paper("Section 1"), prove=False)
def halfspaces_have_dimension(
    n: Positive, k: Positive, vc: UnderTest[ClassOracle], extra: int = 1
) -> bool:
    """VC(H_{n,k}) = n + 1.

    The paper says this for k = 1, 2 and 3. By our count, H_{3,k} then has 54, 1,006 and 2,702
    members. H_{4,k} has 162, 24,434 and 353,234, and 797,682 at k = 4.
    """
    return vc(Halfspaces(n, k)) == n + extra


@step("vc.halfspaces")
def listed_halfspaces_agree(
    n: Positive,
    k: Positive,
    functions: Callable[[int, int], set[tuple[int, ...]]],
    count: ClassOracle,
    largest_shattered: Callable[[set[tuple[int, ...]]], int],
    extra: int = 1,
) -> bool:
    """A list of the class matches the count and Sauer's bound, and shatters n + 1 points."""
    listed, members = functions(n, k), Halfspaces(n, k)
    return (
        len(listed) == count(members)
        and ln(len(listed)) <= log_size(members)
        and largest_shattered(listed) == n + extra
    )


@claim("vc.rankings", source=paper("Section 1"), status="erratum", prove=False)
def rankings_have_dimension(
    n: Annotated[int, Ge(2)], vc: UnderTest[ClassOracle], fewer: int = 1
) -> bool:
    """VC(P_n) = n − 1.

    The paper has n. But n games among n players contain a cycle, and no ranking has each player on
    a cycle beat the next. The sample complexity is Θ(n/ε²) all the same.
    """
    return vc(Rankings(n)) == n - fewer


@as_printed("vc.rankings")
def rankings_have_dimension_as_printed(n: int, choices: Sequence[Sequence[Vector]]) -> bool:
    """VC(P_n) = n.

    Then one of the choices of n games has each of its outcomes under some ranking.
    """
    return any(impossible_outcomes(n, games) == [] for games in choices)


def impossible_outcomes(n: int, games: Sequence[Vector]) -> list[tuple[int, ...]]:
    possible = {tuple(map(ranking, games)) for ranking in Rankings(n)}
    return [labels for labels in product((1, -1), repeat=len(games)) if labels not in possible]


@claim("ranking.inclusion", source=paper("Section 1"), prove=True)
def ranking_is_a_halfspace(
    n: Annotated[int, Ge(2)],
    ranking: AnyRanking,
    x: AnyGame,
    halfspace: UnderTest[Callable[[Ranking], Halfspace]],
) -> bool:
    """P_n ⊂ H_{n,2}: a ranking is the halfspace without bias whose weights are its ranks."""
    h = halfspace(ranking)
    return h in Halfspaces(n, 2) and h.bias == 0 and h(x) == ranking(x)
