"""That the code takes what a claim's premises allow, in each form, and refuses the rest.

Each function gives a few checks and mutants, which a claim's plan takes in.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from halfspec import spec
from halfspec.evidence.classifiers import rows_of
from halfspec.extend import Exhaustive, Mutant, Plan, grid
from halfspec.impl._confidence import blocks

_NAMES = [(-1, 1), (0, 1), (0.0, 1.0), (False, True), (2, 7), ("no", "yes")]


def _is_refused(function: Callable[..., Any], *arguments: Any) -> bool:
    try:
        function(*arguments)
    except ValueError:
        return True
    return False


def any_encoding_is_learnt(false: int, names: tuple[Any, Any], eliminating: Any) -> bool:
    """x₁ ∧ ¬x₃ is learnt whatever stands for false, in the points and in the labels."""
    truth = np.array(list(product((False, True), repeat=3)))
    X, y = np.where(truth, 1, false), np.array(names)[1 * (truth[:, 0] & ~truth[:, 2])]
    model = eliminating().fit(np.tile(X, (30, 1)), np.tile(y, 30))
    answers = model.predict(X)
    is_learnt = model.hypothesis_.literals == {1, -3} and answers.tolist() == y.tolist()
    # From negative examples alone it must still know both names, where they are the usual ones.
    unseen = eliminating().fit(X[:2], y[:2]).classes_.tolist()
    knows_both = unseen == list(names) or names[0] in (2, "no")
    is_outside = _is_refused(model.predict, [[1, 2, 1]]) and _is_refused(
        model.predict, [[1, 0, -1]]
    )
    return is_learnt and answers.dtype == y.dtype and knows_both and is_outside


def a_short_sample_has_no_guarantee(labels: Sequence[int], eliminating: Any) -> bool:
    """`fit` counts its mistakes, and reads again only until it is right on the whole sample."""
    X = [[1, 1], [1, -1], [-1, -1]][: len(labels)]
    model, m = eliminating().fit(X, labels), len(labels)
    mistakes = labels.count(1)  # Each positive example here removes a literal.
    is_counted = model.mistakes_ == mistakes and m <= model.examples_ <= 2 * m
    return is_counted and not model.guaranteed_ and model.predict(X).tolist() == list(labels)


def cube_classifiers() -> Plan:
    from halfspec.impl.learners import EliminationLearner

    class ZeroIsTrue(EliminationLearner):
        @staticmethod
        def _points(X: Any) -> Any:
            return np.asarray(X) >= 0

    class AlwaysSure(EliminationLearner):
        def _learn(self, points: Any, y: Any) -> None:
            super()._learn(points, y)
            self.guaranteed_ = True

    return Plan(
        parts={"eliminating": EliminationLearner},
        checks=[
            Exhaustive(
                any_encoding_is_learnt,
                "`fit` takes ±1 or 0 and 1, with any names for the labels, and nothing else",
                lambda: grid(false=(-1, 0), names=_NAMES),
            ),
            Exhaustive(
                a_short_sample_has_no_guarantee,
                "a sample shorter than a streak is fitted, without the guarantee",
                lambda: grid(labels=[(-1, -1), (1, -1), (1, 1, -1), (-1, 1, -1)]),
            ),
        ],
        mutants=[
            Mutant("0 is read as true", eliminating=ZeroIsTrue),
            Mutant("a short sample keeps the guarantee", eliminating=AlwaysSure),
        ],
    )


def the_blocks_divide_the_sample(m: int, rounds: int, fresh: int | None, split: Any) -> bool:
    """The rounds get equal shares, and the vote at least its own. Too few examples are refused."""
    if m < rounds + (1 if fresh is None else fresh):
        return _is_refused(split, m, rounds, fresh)
    if _is_refused(split, m, rounds, fresh):
        return False
    *training, vote = (list(range(m))[block] for block in split(m, rounds, fresh))
    share = m // (rounds + 1) if fresh is None else (m - fresh) // rounds
    in_order = [i for block in (*training, vote) for i in block]
    return list(map(len, training)) == [share] * rounds and in_order == list(range(m))


def confidence_blocks() -> Plan:
    return Plan(
        parts={"split": blocks},
        checks=[
            Exhaustive(
                the_blocks_divide_the_sample,
                "the blocks divide any sample of up to 14 examples that is long enough",
                lambda: grid(m=range(15), rounds=(1, 2, 3), fresh=(None, 1, 4)),
            )
        ],
        mutants=[Mutant("the vote's size is ignored", split=lambda m, t, fresh: blocks(m, t))],
    )


def a_majority_has_three_variables(clause: spec.Clause, formula: Any) -> bool:
    """A 3MAJ clause has three literals, of distinct variables from 1 to n."""
    variables = set(map(abs, clause))
    is_clause = len(clause) == len(variables) == 3 and variables <= {1, 2, 3, 4}
    return _is_refused(formula, 4, [clause], "maj") != is_clause


def majority_clauses() -> Plan:
    literals = (0, 1, -1, 2, -3, 4, 5)
    return Plan(
        parts={"formula": spec.Formula},
        checks=[
            Exhaustive(
                a_majority_has_three_variables,
                "nothing but three distinct variables makes a majority clause",
                lambda: grid(clause=[c for k in range(5) for c in product(literals, repeat=k)]),
            )
        ],
        mutants=[Mutant("any clause will do", formula=lambda n, cs, kind: spec.Formula(n, cs))],
    )


def the_table_tells_all_points_apart(n: int, k: int, tabulating: Any) -> bool:
    """It learns any labels on C_{n,k}, and refuses a row that is outside."""
    points = list(spec.sparse_vectors(n, k))
    X, y = rows_of(n, points), np.random.default_rng(0).choice((1, -1), len(points))
    model = tabulating(k=k).fit(X, y)
    outside = ([2] + [0] * (n - 1), [1] * (k + 1) + [0] * (n - k - 1))
    refuses = all(_is_refused(model.predict, [row]) for row in outside)
    return refuses and model.predict(X).tolist() == y.tolist()


def sparse_rows() -> Plan:
    from halfspec.impl.learners import MajorityTable

    return Plan(
        parts={"tabulating": MajorityTable},
        checks=[
            Exhaustive(
                the_table_tells_all_points_apart,
                "random labels on a whole domain are learnt, and rows outside it are refused",
                lambda: grid(n=(5, 8, 11), k=(1, 2, 3)),
            )
        ],
        mutants=[Mutant("k is not held to", tabulating=lambda k: MajorityTable())],
    )


def the_default_degree_is_as_stated(n: int, size: int | None, low_degree: Any) -> bool:
    """It is 2W for two halfspaces of weight W, and n without a weight, while 86/ε² is larger."""
    from halfspec.impl.learners import LowDegreeLearner

    d = n if size is None else min(n, 2 * size)
    own, given = low_degree(size=size), LowDegreeLearner(degree=d)
    accuracy = (n, n, Fraction(1, 10), Fraction(1, 10))
    return bool(own.sample_size(*accuracy) == given.sample_size(*accuracy))


def default_degree() -> Plan:
    from halfspec.impl.learners import LowDegreeLearner

    return Plan(
        parts={"low_degree": LowDegreeLearner},
        checks=[
            Exhaustive(
                the_default_degree_is_as_stated,
                "`LowDegreeLearner` takes the stated degree by default",
                lambda: grid(n=(3, 9), size=(None, 1, 3)),
            )
        ],
        mutants=[
            Mutant("the degree is W", low_degree=lambda size: LowDegreeLearner(degree=size or 1))
        ],
    )
