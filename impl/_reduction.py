"""The reductions to halfspaces: from 3MAJ formulas, and from rankings."""

from collections import defaultdict

from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Distribution, Example
from halfspec.spec.formulas import Assignment, Clause, Formula, has_three_variables
from halfspec.spec.hypotheses import Halfspace, Ranking
from halfspec.spec.vectors import Label, scale, sign, vector


def clause_example(clause: Clause, b: Label) -> Example:
    """b·(x, 1), where x has each literal's sign at its variable."""
    if not has_three_variables(clause) or b not in (1, -1):
        raise ValueError("a majority clause has three distinct variables, and b is +1 or -1")
    return scale(b, vector(clause)), b


def formula_distribution(phi: Formula) -> Distribution:
    """D_φ: draw a clause by its weight, and then one of its two examples."""
    if phi.kind != "maj" or phi.hard:
        raise ValueError("D_phi is defined for 3MAJ formulas without hard clauses")
    weights: dict[Example, Rational] = defaultdict(int)
    for clause, weight in zip(phi.clauses, phi.weights, strict=True):
        for b in (1, -1):
            weights[clause_example(clause, b)] += weight
    return Distribution(weights)


def assignment_halfspace(psi: Assignment) -> Halfspace:
    """h_ψ(x) = sign⟨ψ, x⟩."""
    literals = vector(psi)
    if literals and abs(literals[-1]) != len(literals):
        raise ValueError("the assignment must give a value to each of the variables 1..n")
    return Halfspace(tuple(map(sign, literals)))


def ranking_halfspace(ranking: Ranking) -> Halfspace:
    """w_i = σ(i), where the best of n players has the rank n."""
    ranks = {player: rank for rank, player in enumerate(reversed(ranking.order), 1)}
    return Halfspace(tuple(ranks[player] for player in sorted(ranks)))
