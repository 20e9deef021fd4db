"""That the code takes what a claim's premises allow, in each form, and refuses the rest.

Each function gives a few checks and mutants, which a claim's plan takes in.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, cycle, islice, product, repeat
from math import ceil, comb
from typing import Any

import numpy as np

from halfspec import impl, spec
from halfspec.evidence.classifiers import rows_of
from halfspec.extend import Case, Exhaustive, Mutant, Plan, grid
from halfspec.impl._confidence import blocks
from halfspec.spec.degree import dnf_degree, intersection_degree, monomial_count
from halfspec.spec.formulas import Kind
from halfspec.spec.lecture_bounds import ellipsoid_mistake_bound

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


def a_short_sample_is_read_again(n: int, winnow: Any) -> bool:
    """Winnow needs several passes to fit a few examples. On a contradiction it stops once it has
    read them all and is past its mistake bound."""
    X, y = np.array([[1] + [-1] * (n - 1), [-1] * n]), [1, -1]
    fitted = winnow(size=1).fit(X, y)
    torn = winnow(size=1).fit(np.tile(X, (300, 1)), [1, 1, -1, -1] * 150)
    return bool(fitted.predict(X).tolist() == y and torn.examples_ == 600 and not torn.guaranteed_)


def cube_classifiers() -> Plan:
    from halfspec.impl.learners import EliminationLearner, WinnowLearner

    class ReadsOnce(WinnowLearner):
        def _learn(self, points: Any, y: Any) -> None:
            super()._learn(points[:1], y[:1])

    class ZeroIsTrue(EliminationLearner):
        @staticmethod
        def _points(X: Any) -> Any:
            return np.asarray(X) >= 0

    class AlwaysSure(EliminationLearner):
        def _learn(self, points: Any, y: Any) -> None:
            super()._learn(points, y)
            self.guaranteed_ = True

    return Plan(
        parts={"eliminating": EliminationLearner, "winnow": WinnowLearner},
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
            Exhaustive(
                a_short_sample_is_read_again,
                "a sample is read again until it is fitted, or the mistake bound is passed",
                lambda: grid(n=(8, 40)),
            ),
        ],
        mutants=[
            Mutant("only the first example is read", winnow=ReadsOnce),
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


def _scripted(script: Iterator[Any]) -> Any:
    """A learner whose fits take their answers from the script in turn. x is a row's number."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Scripted(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
        def __init__(self, random_state: Any = None) -> None:
            self.random_state = random_state

        def fit(self, X: Any, y: Any) -> Any:
            np.random.RandomState(self.random_state)  # It raises on a seed that is out of range.
            self.answers_ = next(script)
            return self

        def predict(self, X: Any) -> Any:
            return self.answers_[X[:, 0]]

    return Scripted()


def the_vote_counts_both_kinds_of_mistake(place: int, voting: Any) -> bool:
    """The round that is always right wins, against those that only say +1 or only say −1."""
    X, y = np.arange(400)[:, None], np.tile((1, -1), 200)
    script = chain(islice(cycle((np.ones(400), -np.ones(400))), place), [y], repeat(-y))
    model = voting(_scripted(script), delta=Fraction(1, 10**4), random_state=0).fit(X, y)
    return bool((model.predict(X) == y).all())


def the_booster_covers_weaker_requests(delta: Fraction, voting: Any) -> bool:
    """Made for δ = 1/100, it states a sample size for each δ that needs no more rounds."""
    from halfspec.impl.learners import MajorityTable

    sample_size = voting(MajorityTable(), delta=Fraction(1, 100)).sample_size
    return _is_refused(sample_size, 3, 2, Fraction(1, 5), delta) == (delta < Fraction(2, 1000))


def confidence_vote() -> Plan:
    from halfspec.impl.learners import ConfidenceBooster

    class KeepsTheFirst(ConfidenceBooster):
        def _plan(self) -> tuple[int, int | None]:
            return 1, None

    return Plan(
        parts={"voting": ConfidenceBooster},
        checks=[
            Exhaustive(
                the_vote_counts_both_kinds_of_mistake,
                "the vote picks the round with the fewest mistakes of either kind",
                lambda: grid(place=range(4)),
            ),
            Exhaustive(
                the_booster_covers_weaker_requests,
                "the booster states a sample size only where its rounds are enough",
                lambda: grid(delta=[Fraction(1, d) for d in (2, 20, 100, 500, 501, 10**6)]),
            ),
        ],
        mutants=[Mutant("the first round always wins", voting=KeepsTheFirst)],
    )


def the_planted_value_is_exact(value: Fraction, kind: Kind, plant: Any) -> bool:
    """ψ satisfies ⌈value·m⌉ of the m clauses, for any value from 0 to 1 and no other."""
    arguments = (5, 7, kind, np.random.default_rng(0), value)
    if _is_refused(plant, *arguments):
        return not 0 <= value <= 1
    phi, psi = plant(*arguments)
    return 0 <= value <= 1 and len(phi.clauses) == 7 and phi.cost(psi) == 7 - ceil(7 * value)


def planted_values() -> Plan:
    values = [Fraction(tenths, 10) for tenths in range(-1, 12)]
    return Plan(
        parts={"plant": impl.planted_formula},
        checks=[
            Exhaustive(
                the_planted_value_is_exact,
                "a planted formula has the value that was asked for",
                lambda: grid(value=values, kind=("cnf", "maj")),
            )
        ],
        mutants=[Mutant("the value is always 1", plant=lambda *a: impl.planted_formula(*a[:4]))],
    )


def the_guarantee_covers_weaker_requests(epsilon: Fraction, delta: Fraction, built: Any) -> bool:
    """A learner made for ε = δ = 1/10 states its sample size for larger ones, and no smaller."""
    tenth = Fraction(1, 10)
    sample_size = built(epsilon=tenth, delta=tenth).sample_size
    return _is_refused(sample_size, 4, 4, epsilon, delta) == (min(epsilon, delta) < tenth)


def a_large_expansion_is_refused(n: int, length: int, expansions: Any) -> bool:
    """There are Σ C(n, j)·2^j terms and Σ C(n, j) monomials, and too many are refused by number."""
    for base, check in zip((2, 1), expansions, strict=True):
        count = sum(comb(n, j) * base**j for j in range(length + 1))
        try:
            check(n, length)
        except ValueError as error:
            if count < 10**6 or f" {count:,} " not in str(error):
                return False
        else:
            if count * length > 2**30:  # The indices alone would take 4 GiB.
                return False
    return True


def expansion_learners() -> Plan:
    from halfspec.impl._features import check_monomials_fit, check_terms_fit
    from halfspec.impl.learners import EliminationLearner

    class PromisesAnything(EliminationLearner):
        def _check_built_for(self, **asked: Any) -> None:
            pass

    accuracies = (Fraction(1, 20), Fraction(1, 10), Fraction(1, 5))
    return Plan(
        parts={"built": EliminationLearner, "expansions": (check_terms_fit, check_monomials_fit)},
        checks=[
            Exhaustive(
                the_guarantee_covers_weaker_requests,
                "a sample size is stated only for the ε and δ that the learner was made for",
                lambda: grid(epsilon=accuracies, delta=accuracies),
            ),
            Exhaustive(
                a_large_expansion_is_refused,
                "an expansion that cannot fit in memory is refused, with its true size",
                lambda: grid(n=(10, 50, 200), length=(2, 7)),
            ),
        ],
        mutants=[
            Mutant("any accuracy is promised", built=PromisesAnything),
            Mutant("terms are counted as monomials", expansions=(check_monomials_fit,) * 2),
        ],
    )


def a_majority_has_three_variables(clause: spec.Clause, formula: Any) -> bool:
    """A 3MAJ clause has three literals, of distinct variables from 1 to n."""
    variables = set(map(abs, clause))
    is_clause = len(clause) == len(variables) == 3 and variables <= {1, 2, 3, 4}
    return _is_refused(formula, 4, [clause], "maj") != is_clause


def only_soft_majorities_have_a_distribution(kind: Kind, hard: int, reduce: Any) -> bool:
    """D_φ is defined for 3MAJ formulas without hard clauses, and refused for the others."""
    phi = spec.Formula(3, ((1, 2, 3),), kind, hard=((1, -2, 3),) * hard)
    return _is_refused(reduce, phi) == (kind != "maj" or hard > 0)


def majority_clauses() -> Plan:
    def as_majorities(phi: spec.Formula) -> spec.Distribution:
        return impl.formula_distribution(spec.Formula(phi.n, phi.clauses, "maj"))

    literals = (0, 1, -1, 2, -3, 4, 5)
    return Plan(
        parts={"formula": spec.Formula, "reduce": impl.formula_distribution},
        checks=[
            Exhaustive(
                a_majority_has_three_variables,
                "nothing but three distinct variables makes a majority clause",
                lambda: grid(clause=[c for k in range(5) for c in product(literals, repeat=k)]),
            ),
            Exhaustive(
                only_soft_majorities_have_a_distribution,
                "no other formula is reduced to a distribution",
                lambda: grid(kind=("maj", "cnf"), hard=(0, 1)),
            ),
        ],
        mutants=[
            Mutant("any clause will do", formula=lambda n, cs, kind: spec.Formula(n, cs)),
            Mutant("any formula is reduced", reduce=as_majorities),
        ],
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


def a_short_polynomial_is_assumed_only_where_known(
    hypotheses: str, n: int, size: int, degree: int | None, polynomials: Any
) -> bool:
    """The ellipsoid starts in a ball of radius 1 only if f is itself a polynomial of the degree.

    Otherwise a DNF at degree s has the radius 2n^s, and the rest get the bound for any weights.
    """
    enough = dnf_degree if hypotheses == "dnf" else intersection_degree
    d = degree or enough(n, size)
    norm = None
    if d >= n or (degree, hypotheses, d) == (None, "intersection", 2 * size):
        norm = 1
    elif (degree, hypotheses, d) == (None, "dnf", size):
        norm = 2 * n**size
    stated = polynomials(hypotheses, size, degree).mistake_bound(n)
    return bool(stated == ellipsoid_mistake_bound(monomial_count(n, d), norm))


def polynomial_norms() -> Plan:
    from halfspec.impl.learners import PolynomialLearner

    def cases() -> Iterator[Case]:
        classes = ("dnf", "intersection")
        return grid(hypotheses=classes, n=(3, 7), size=(1, 2, 3, 6), degree=(None, 2, 4))

    return Plan(
        parts={"polynomials": PolynomialLearner},
        checks=[
            Exhaustive(
                a_short_polynomial_is_assumed_only_where_known,
                "`PolynomialLearner` states the mistake bound for the norm that is known",
                cases,
            )
        ],
        mutants=[Mutant("every norm is 1", polynomials=partial(PolynomialLearner, norm=1))],
    )
