"""What the checks over the cube share: concepts, adversaries, and classifiers on fresh samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from halfspec import oracles, spec
from halfspec.evidence.common import DELTA
from halfspec.extend import Case, Mutant
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import as_vectors, labels_of, numbered_rows, truth_table
from halfspec.spec.claims.dnf import OnlineRun
from halfspec.spec.concepts import Concept, Tree

SHORT_SAMPLE = {"sample_size": lambda *_: 500}
"""For a mutant that no sample could mend. It would read a whole one to the end."""
counted = partial(oracles.uniform_error, engine="bdd")
enumerated = partial(oracles.uniform_error, engine="enumeration")


def dnf(*terms: tuple[int, ...]) -> spec.Dnf:
    return spec.Dnf(tuple(map(frozenset, terms)))


def every_dnf(n: int, most_terms: int) -> Iterator[spec.Dnf]:
    for s in range(1, most_terms + 1):
        yield from (dnf(*terms) for terms in combinations(spec.sparse_vectors(n, n), s))


def every_tree(n: int, size: int) -> Iterator[Tree]:
    """With exactly so many leaves. A variable may be asked twice."""
    if size == 1:
        yield from map(spec.Leaf, (1, -1))
    for left in range(1, size):
        parts = product(range(1, n + 1), every_tree(n, left), every_tree(n, size - left))
        yield from (spec.Branch(*part) for part in parts)


def parity_tree(variables: tuple[int, ...], label: spec.Label = 1) -> Tree:
    if not variables:
        return spec.Leaf(label)
    first, rest = variables[0], variables[1:]
    return spec.Branch(first, parity_tree(rest, -label), parity_tree(rest, label))


def concepts(n: int) -> st.SearchStrategy[Concept]:
    """Of every kind, with empty and contradictory terms, and ties."""
    variables, labels, small = st.integers(1, n), st.sampled_from((1, -1)), st.integers(-4, 4)
    terms = st.frozensets(st.builds(int.__mul__, variables, labels), max_size=4)
    halfspaces = st.builds(spec.Halfspace, st.tuples(*[small] * n), small)
    monomials = st.frozensets(variables).map(lambda s: tuple(sorted(s)))
    leaf: st.SearchStrategy[Tree] = st.builds(spec.Leaf, labels)
    return st.one_of(
        st.builds(spec.Conjunction, terms),
        st.builds(spec.Disjunction, terms),
        st.builds(spec.Dnf, st.lists(terms, max_size=4)),
        st.builds(spec.DecisionList, st.lists(st.tuples(terms, labels), max_size=4), labels),
        st.recursive(leaf, lambda t: st.builds(spec.Branch, variables, t, t), max_leaves=8),
        halfspaces,
        st.builds(spec.Intersection, halfspaces, halfspaces),
        st.builds(spec.PolynomialThreshold, st.dictionaries(monomials, small, max_size=6)),
    )


def by_sat(learner: Any, f: Concept, n: int, most: int) -> spec.Sample:
    """The worse of two searches: next to the point where all is false, and next to random ones."""
    rng = np.random.default_rng(n)
    anchors: list[Callable[[], spec.Vector]] = [
        lambda: tuple(range(-1, -n - 1, -1)),
        lambda: as_vectors(rng.choice((1, -1), (1, n)))[0],
    ]
    return max((oracles.forced_mistakes(learner, f, n, most, near=a) for a in anchors), key=len)


def by_listing(learner: Any, f: Concept, n: int, most: int) -> spec.Sample:
    """Go round the cube, stopping at each mistake, until a whole round has none."""
    rows, truth = numbered_rows(np.arange(2**n), n), truth_table(f, n)
    points, sequence, place = as_vectors(rows), list[spec.Example](), 0
    while len(sequence) <= most and len(wrong := np.flatnonzero(learner.labels(rows > 0) != truth)):
        place = int(wrong[np.searchsorted(wrong, place, side="right") % len(wrong)])
        sequence.append((points[place], int(truth[place])))
        learner = learner.update(*sequence[-1])
    return sequence


def fitted(model: Any, f: Concept, draw: Callable[[int], Array], epsilon: Fraction) -> Any:
    """The classifier, after `fit` on its own sample size at this ε."""
    n = draw(0).shape[1]
    rows = draw(model.sample_size(n, n, epsilon, DELTA))
    return model.fit(rows, labels_of(f, rows))


def uniformly(n: int, rng: np.random.Generator) -> Callable[[int], Array]:
    return lambda m: 2 * rng.integers(2, size=(m, n), dtype=np.int8) - 1


def drawn_from(d: spec.Distribution, rng: np.random.Generator) -> Callable[[int], Array]:
    rows, masses = np.sign([x for x, _ in d]).astype(np.int8), [float(p) for p in d.values()]
    return lambda m: rows.take(rng.choice(len(rows), size=m, p=masses), axis=0)


def pac_cases(f: Concept, n: int, epsilon: Fraction) -> Iterator[Case]:
    """The uniform distribution, and one where each variable is true with probability 1/3."""
    for odds in (1, 2):
        masses = {x: odds ** sum(i < 0 for i in x) for x in spec.cube(n)}
        d = spec.Distribution.labelled_by(f, masses)
        yield {"target": f, "distribution": d, "epsilon": epsilon, "delta": DELTA}


@dataclass(frozen=True)
class Memorizer:
    """The trivial online learner: +1, except where it has been told otherwise."""

    n: int
    negatives: int = 0
    """A bit for each point of the cube."""

    def __call__(self, x: spec.Vector) -> spec.Label:
        return -1 if self.negatives >> self._number(x) & 1 else 1

    def update(self, x: spec.Vector, y: spec.Label) -> "Memorizer":
        return Memorizer(self.n, self.negatives | (y < 0) << self._number(x))

    def labels(self, points: Array) -> Array:
        """For the whole cube, in its order."""
        data = np.frombuffer(self.negatives.to_bytes(2**self.n // 8 + 1, "little"), np.uint8)
        return 1 - 2 * np.unpackbits(data, count=len(points), bitorder="little").astype(np.int8)

    @staticmethod
    def _number(x: spec.Vector) -> int:
        return sum(1 << (i - 1) for i in x if i > 0)


class RowMemorizer:
    """The same for a sample, at the sample size of the classifier that it stands in for."""

    def __init__(self, original: Any) -> None:
        self.sample_size = original.sample_size

    def fit(self, rows: Array, y: Array) -> "RowMemorizer":
        self.negatives = self._numbers(rows[y < 0])
        return self

    def predict(self, rows: Array) -> Array:
        return np.where(np.isin(self._numbers(rows), self.negatives), -1, 1)

    @staticmethod
    def _numbers(rows: Array) -> Array:
        return np.asarray((rows > 0) @ (1 << np.arange(rows.shape[1])))


def classifier(name: str, **settings: Any) -> Any:
    from halfspec.impl import learners

    return getattr(learners, name)(**settings)


def shipped(name: str, f: Concept, n: int, state: Any, bound: int, **settings: Any) -> Case:
    """A case for `classifier_is_the_online_learner`: part of the cube, in a fixed disorder."""
    points = as_vectors(numbered_rows(np.arange(2**n), n))
    order = np.random.default_rng(n).permutation(2**n)[: 3 * 2**n // 4]
    sequence = [(points[i], f(points[i])) for i in order]
    model = partial(classifier, name, **settings)
    return {"model": model, "state": state, "points": points, "sequence": sequence, "most": bound}


def run_online(make: Callable[[], Any], sequence: spec.Sample) -> OnlineRun:
    """Feed a classifier through `partial_fit`, in two calls."""
    model, n, middle = make(), len(sequence[0][0]), len(sequence) // 2
    for half in (sequence[:middle], sequence[middle:]):
        model.partial_fit(np.sign([x for x, _ in half]), [y for _, y in half], classes=[-1, 1])
    labels = model.predict(numbered_rows(np.arange(2**n), n)).tolist()
    by_hypothesis = truth_table(model.hypothesis_, n).tolist()
    return OnlineRun(model.mistakes_, labels, by_hypothesis, model.mistake_bound(n))


FORGETFUL = Mutant(
    "`partial_fit` remembers only two examples",
    run=lambda model, sequence: run_online(model, sequence[-2:]),
)
