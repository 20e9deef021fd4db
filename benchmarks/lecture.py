"""The lecture's figures: the table's learners, the large DNF, and the audits."""

import argparse
import sys
import time
from pathlib import Path
from statistics import median_low

import numpy as np

import halfspec
from halfspec import oracles, spec
from halfspec.impl import learners
from halfspec.oracles._truth_tables import labels_of, numbered_rows

sys.path.insert(0, str(Path(__file__).with_name("learners")))
import faulty_cube

EPSILON = DELTA = 0.1
MOST_EXAMPLES = 200_000


def random_dnf(rng, n, s, length):
    signed = lambda: (rng.choice(n, length, replace=False) + 1) * rng.choice((1, -1), length)  # noqa: E731
    return spec.Dnf([signed() for _ in range(s)])


def random_tree(rng, free, size):
    if size == 1:
        return spec.Leaf(int(rng.choice((1, -1))))
    variable, *rest = rng.permutation(free).tolist()
    return spec.Branch(variable, *(random_tree(rng, rest, size // 2) for _ in range(2)))


def random_intersection(rng, n, weight):
    def halfspace():
        signs = np.zeros(n, dtype=int)
        signs[rng.choice(n, weight, replace=False)] = rng.choice((1, -1), weight)
        return spec.Halfspace(signs.tolist())

    return spec.Intersection(halfspace(), halfspace())


def online(model, f, n, rng):
    """Show a random point that it gets wrong, until there is none."""
    X = numbered_rows(np.arange(2**n), n)
    y, wrong = labels_of(f, X), [0]
    while len(wrong):
        i = rng.choice(wrong)
        model.partial_fit(X[[i]], y[[i]], classes=[-1, 1])
        wrong = np.flatnonzero(model.predict(X) != y)
    return model.mistakes_


def batch(model, f, n, rng, p, epsilon=EPSILON):
    """Examples read, seconds and exact error, where each variable is true with probability p."""
    m = min(model.sample_size(n, n, epsilon, DELTA), MOST_EXAMPLES)
    X = np.where(rng.random((m, n)) < p, 1, -1).astype(np.int8)
    y, started = labels_of(f, X), time.process_time()
    model.fit(X, y)
    seconds = time.process_time() - started
    if p == 0.5:
        error = oracles.uniform_error(model.hypothesis_, f, n)
    else:
        cube = numbered_rows(np.arange(2**n), n)
        masses = np.where(cube > 0, p, 1 - p).prod(axis=1)
        error = masses[model.predict(cube) != labels_of(f, cube)].sum()
    return getattr(model, "examples_", m), seconds, float(error)


def table(targets):
    n = 10
    rows = [
        (
            "trees, s = 8",
            lambda rng: random_tree(rng, range(1, n + 1), 8),
            lambda: learners.TreeLearner(8),
            lambda: learners.TreeLearner(8),
        ),
        (
            "DNF, s = 2",
            lambda rng: random_dnf(rng, n, 2, 3),
            lambda: learners.PolynomialLearner("dnf", 2),
            lambda: learners.DnfLearner(2),
        ),
        (
            "intersections, W = 3",
            lambda rng: random_intersection(rng, n, 3),
            lambda: learners.PolynomialLearner(degree=2),
            lambda: learners.LowDegreeLearner(3),
        ),
    ]
    print("| Class | Model | Bound | Measured | Seconds | Largest error |")
    for name, plant, general, uniform in rows:
        rng = np.random.default_rng(0)
        concepts = [plant(rng) for _ in range(targets)]
        started = time.process_time()
        mistakes = median_low(online(general(), f, n, rng) for f in concepts)
        seconds = (time.process_time() - started) / targets
        bound = general().mistake_bound(n)
        print(f"| {name} | online | {bound:,} | {mistakes:,} | {seconds:.2f} | 0 |")
        for model, make, p in (("PAC", general, 0.3), ("uniform", uniform, 0.5)):
            read, times, errors = zip(*(batch(make(), f, n, rng, p) for f in concepts), strict=True)
            size = make().sample_size(n, n, EPSILON, DELTA)
            measured = f"{median_low(read):,} | {np.mean(times):.2f} | {max(errors):.3f}"
            print(f"| {name} | {model} | {size:,} | {measured} |", flush=True)


def large_dnf(targets):
    for seed in range(targets):
        rng, started = np.random.default_rng(seed), time.process_time()
        model = learners.DnfLearner(8, 4, epsilon=0.05)
        read, seconds, error = batch(model, random_dnf(rng, 30, 8, 4), 30, rng, 0.5, 0.05)
        print(
            f"{model.mistakes_} mistakes, {read:,} examples, {seconds:.1f} s to fit, error "
            f"{error:.4f}, {time.process_time() - started:.1f} s with the exact count",
            flush=True,
        )


SOUND = [
    ("conjunction", "conjunction", {"n": 10}, ["uniform"]),
    ("elimination", "conjunction", {"n": 10}, ["online", "pac"]),
    ("winnow", "disjunction", {"n": 16, "size": 2}, ["online", "pac"]),
    ("dnf", "dnf", {"n": 4, "size": 2}, ["uniform"]),
    ("dnf", "dnf", {"n": 6, "size": 2, "term_length": 2}, ["online", "pac"]),
    ("tree", "tree", {"n": 4, "size": 4}, ["online", "pac", "uniform"]),
    ("ptf", "dnf", {"n": 3, "size": 2}, ["online", "pac"]),
    ("ptf", "intersection", {"n": 3, "size": 3}, ["online", "pac"]),
    ("low-degree", "intersection", {"n": 6, "size": 4}, ["uniform"]),
]
MODELS = {"online": {"mistakes": "own"}, "pac": {}, "uniform": {"uniform": True}}


def audits(seeds):
    def run(name, learner, **claim):
        results = [halfspec.audit(learner, **claim, seed=seed, jobs=1) for seed in range(seeds)]
        size = results[0].to_json()["sizes"][0]
        figures = {key: size[key] for key in ("samples", "mistakes", "most_mistakes", "runs")}
        print(name, claim, [result.verdict for result in results], figures, flush=True)

    for learner, claim in faulty_cube.FAULTS:
        run(learner.__name__, learner, **claim, params=faulty_cube.params(learner, claim))
    bound = learners.WinnowLearner(2).mistake_bound(64)
    claim = {"hypotheses": "disjunction", "n": 64, "size": 2, "mistakes": bound}
    for name in ("sklearn.linear_model:Perceptron", "winnow"):
        run(name, name, **claim)
    for name, hypotheses, sizes, models in SOUND:
        for model in models:
            run(name, name, hypotheses=hypotheses, **sizes, **MODELS[model])


def main():
    parts = {"table": table, "dnf": large_dnf, "audits": audits}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--repeats", type=int, default=5, help="targets, or seeds for the audits")
    options = parser.parse_args()
    parts[options.part](options.repeats)


if __name__ == "__main__":
    main()
