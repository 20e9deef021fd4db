"""Theorems of the kinds that courses teach, in the several styles in which people write them."""

# ruff: noqa: B905 (zip is written as people write it)

import math
from fractions import Fraction
from math import comb
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, Lt, MinLen

from halfspec.extend import Size, assume, claim
from halfspec.spec.arithmetic import exp, ln, log2, sqrt

Count = Annotated[int, Ge(0)]
Dimension = Annotated[int, Ge(1)]
Index = Annotated[int, Ge(0), Lt("n")]
Positive = Annotated[Fraction, Gt(0)]
Share = Annotated[Fraction, Ge(0), Le(1)]
Rate = Annotated[Fraction, Gt(0), Lt(1)]
Label = Literal[-1, 1]
Vector = Annotated[list[Fraction], Size("n")]
Bits = Annotated[list[Literal[0, 1]], Size("n")]
Shares = Annotated[list[Share], Size("n")]


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


# Perceptrons


def perceptron_in_place(examples, n):
    w, mistakes = [0] * n, 0
    for x, y in examples:
        if y * sum(w[i] * x[i] for i in range(len(w))) <= 0:
            for i, xi in enumerate(x):
                w[i] += y * xi
            mistakes += 1
    return mistakes


@claim(
    "theorem.margin",
    invariants={
        perceptron_in_place: lambda w, mistakes, u, r, gamma: (
            dot(w, u) >= mistakes * gamma and dot(w, w) <= mistakes * r**2
        )
    },
)
def margin_bound(
    n: Dimension, u: Vector, examples: list[tuple[Vector, Label]], r: Positive, gamma: Positive
):
    assume(dot(u, u) <= 1)
    for x, y in examples:
        assume(y * dot(u, x) >= gamma)
        assume(dot(x, x) <= r**2)
    return perceptron_in_place(examples, n) <= (r / gamma) ** 2


def first_mistake(w, zs):
    for z in zs:
        if dot(w, z) <= 0:
            return z
    return None


def perceptron_to_the_end(zs, n):
    w, updates = [Fraction(0)] * n, 0
    while (z := first_mistake(w, zs)) is not None:
        w = [a + b for a, b in zip(w, z)]
        updates += 1
    return w, updates


@claim(
    "theorem.converges",
    invariants={
        perceptron_to_the_end: lambda w, updates, u, r2: (
            dot(w, u) >= updates and dot(w, w) <= updates * r2 and updates <= r2 * dot(u, u)
        )
    },
)
def perceptron_converges(n: Dimension, u: Vector, zs: list[Vector], r2: Positive):
    assume(all(dot(u, z) >= 1 and dot(z, z) <= r2 for z in zs))
    w, updates = perceptron_to_the_end(zs, n)
    return all(dot(w, z) > 0 for z in zs) and updates <= r2 * dot(u, u)


class Perceptron:
    def __init__(self, n):
        self.w = [Fraction(0) for _ in range(n)]
        self.mistakes = 0

    def predict(self, x):
        return 1 if dot(self.w, x) > 0 else -1

    def learn(self, x, y):
        if self.predict(x) != y:
            self.mistakes += 1
            for i in range(len(x)):
                self.w[i] = self.w[i] + y * x[i]


def train(xs, ys, n):
    learner = Perceptron(n)
    for t in range(len(xs)):
        learner.learn(xs[t], ys[t])
    return learner


@claim(
    "theorem.object",
    invariants={
        train: lambda learner, u, r2: (
            dot(learner.w, u) >= learner.mistakes
            and dot(learner.w, learner.w) <= learner.mistakes * r2
        )
    },
)
def perceptron_as_an_object(
    n: Dimension,
    m: Count,
    u: Vector,
    xs: Annotated[list[Vector], Size("m")],
    ys: Annotated[list[Label], Size("m")],
    r2: Positive,
):
    assume(all(y * dot(u, x) >= 1 for x, y in zip(xs, ys)))
    assume(all(dot(x, x) <= r2 for x in xs))
    return train(xs, ys, n).mistakes <= r2 * dot(u, u)


def margin_perceptron(zs, n):
    w, updates, t = [Fraction(0)] * n, 0, 0
    while t < len(zs):
        if dot(w, zs[t]) < 1:
            w = [w[i] + zs[t][i] for i in range(n)]
            updates += 1
        t += 1
    return updates


@claim(
    "theorem.margin-perceptron",
    invariants={
        margin_perceptron: lambda w, updates, u, r2: (
            dot(w, u) >= updates and dot(w, w) <= updates * (r2 + 2)
        )
    },
)
def margin_perceptron_bound(n: Dimension, u: Vector, zs: list[Vector], r2: Positive):
    assume(all(dot(u, z) >= 1 and dot(z, z) <= r2 for z in zs))
    return margin_perceptron(zs, n) <= (r2 + 2) * dot(u, u)


# Regret


def gradient_descent(gradients, n, eta):
    w, loss = [Fraction(0)] * n, 0
    for g in gradients:
        loss += dot(w, g)
        w = [wi - eta * gi for wi, gi in zip(w, g)]
    return loss


def distance(u, v):
    return sum((a - b) ** 2 for a, b in zip(u, v))


@claim(
    "theorem.gradient-descent",
    invariants={
        gradient_descent: lambda w, loss, turns, gradients, u, eta, g2: (
            2 * eta * (loss - sum(dot(u, g) for g in gradients[:turns]))
            <= dot(u, u) - distance(w, u) + eta**2 * g2 * turns
        )
    },
)
def gradient_descent_regret(
    n: Dimension, u: Vector, gradients: list[Vector], eta: Positive, g2: Positive
):
    assume(all(dot(g, g) <= g2 for g in gradients))
    regret = gradient_descent(gradients, n, eta) - sum(dot(u, g) for g in gradients)
    return regret <= dot(u, u) / (2 * eta) + eta * g2 * len(gradients) / 2


def randomized_majority(errors, n, beta):
    w, expected = [Fraction(1)] * n, Fraction(0)
    for wrong in errors:
        expected += sum(wi for wi, e in zip(w, wrong) if e) / sum(w)
        w = [wi * beta if e else wi for wi, e in zip(w, wrong)]
    return expected


@claim(
    "theorem.randomized-majority",
    invariants={
        randomized_majority: lambda w, expected, turns, errors, n, beta, i: (
            w[i] == beta ** sum(wrong[i] for wrong in errors[:turns])
            and sum(w) <= n * exp(-(1 - beta) * expected)
        )
    },
)
def randomized_majority_bound(n: Dimension, errors: list[Bits], beta: Rate, i: Index):
    k = sum(wrong[i] for wrong in errors)
    return randomized_majority(errors, n, beta) <= (k * ln(1 / beta) + ln(n)) / (1 - beta)


def multiplicative_weights(losses, n, eta):
    w, paid = [Fraction(1)] * n, 0
    for loss in losses:
        total = sum(w)
        p = [wi / total for wi in w]
        paid += dot(p, loss)
        for j in range(n):
            w[j] *= 1 - eta * loss[j]
    return paid


@claim(
    "theorem.multiplicative-weights",
    invariants={
        multiplicative_weights: lambda w, paid, turns, losses, n, eta, i: (
            ln(w[i]) >= -(eta + eta**2) * sum(loss[i] for loss in losses[:turns])
            and ln(sum(w)) <= ln(n) - eta * paid
        )
    },
)
def multiplicative_weights_regret(
    n: Dimension,
    losses: list[Shares],
    eta: Annotated[Fraction, Gt(0), Le(Fraction(1, 2))],
    i: Index,
):
    best = sum(loss[i] for loss in losses)
    return multiplicative_weights(losses, n, eta) <= (1 + eta) * best + ln(n) / eta


# Mistake bounds


def winnow(examples, n):
    w, promotions, demotions = [Fraction(1)] * n, 0, 0
    for x, y in examples:
        says_yes = dot(w, x) >= n
        if y and not says_yes:
            w = [2 * wi if xi else wi for wi, xi in zip(w, x)]
            promotions += 1
        elif says_yes and not y:
            w = [wi / 2 if xi else wi for wi, xi in zip(w, x)]
            demotions += 1
    return promotions, demotions


@claim(
    "theorem.winnow",
    invariants={
        winnow: lambda w, promotions, demotions, n: (
            sum(w) <= n + n * promotions - Fraction(n, 2) * demotions
        )
    },
)
def winnow_demotes_rarely(n: Dimension, examples: list[tuple[Bits, bool]]):
    promotions, demotions = winnow(examples, n)
    return demotions < 2 * (promotions + 1)


def elimination(xs, target, n):
    kept, mistakes = [1] * n, 0
    for x in xs:
        truth = any(t and xi for t, xi in zip(target, x))
        guess = any(k and xi for k, xi in zip(kept, x))
        if guess != truth:
            mistakes += 1
            kept = [0 if xi else k for k, xi in zip(kept, x)]
    return mistakes


@claim(
    "theorem.elimination",
    invariants={
        elimination: lambda kept, target, mistakes, n: (
            all(k >= t for k, t in zip(kept, target)) and mistakes + sum(kept) <= n
        )
    },
)
def elimination_bound(n: Dimension, target: Bits, xs: list[Bits]):
    return elimination(xs, target, n) <= n


def halving_by_flags(rounds, n):
    alive, mistakes = [True] * n, 0
    for advice, y in rounds:
        ones = sum(1 for i in range(n) if alive[i] and advice[i] == 1)
        zeros = sum(1 for i in range(n) if alive[i] and advice[i] == 0)
        if int(ones >= zeros) != y:
            mistakes += 1
        for i in range(n):
            if advice[i] != y:
                alive[i] = False
    return mistakes


@claim(
    "theorem.flags",
    invariants={
        halving_by_flags: lambda alive, mistakes, n, best: (
            alive[best] and sum(alive) * 2**mistakes <= n
        )
    },
)
def halving_with_flags(n: Dimension, rounds: list[tuple[Bits, Literal[0, 1]]], best: Index):
    assume(all(advice[best] == y for advice, y in rounds))
    return 2 ** halving_by_flags(rounds, n) <= n


def halving_by_indices(rounds, n):
    experts, mistakes = list(range(n)), 0
    for advice, y in rounds:
        yes = [i for i in experts if advice[i]]
        no = [i for i in experts if not advice[i]]
        guess = 1 if len(yes) >= len(no) else 0
        mistakes += guess != y
        experts = yes if y else no
    return mistakes


@claim(
    "theorem.indices",
    invariants={
        halving_by_indices: lambda experts, mistakes, n, best: (
            all(0 <= i < n for i in experts)
            and best in experts
            and len(experts) <= Fraction(n, 2**mistakes)
        )
    },
)
def halving_with_indices(n: Dimension, rounds: list[tuple[Bits, Literal[0, 1]]], best: Index):
    assume(all(advice[best] == y for advice, y in rounds))
    return halving_by_indices(rounds, n) <= log2(n)


def consistent_learner(hypotheses, target, xs):
    alive, mistakes = hypotheses, 0
    for x in xs:
        if alive[0][x] != target[x]:
            mistakes += 1
            alive = [h for h in alive if h[x] == target[x]]
    return mistakes


@claim(
    "theorem.consistent",
    invariants={
        consistent_learner: lambda alive, mistakes, hypotheses, target: (
            target in alive and len(alive) + mistakes <= len(hypotheses)
        )
    },
)
def consistent_bound(n: Dimension, hypotheses: list[Bits], target: Bits, xs: list[Index]):
    assume(target in hypotheses)
    return consistent_learner(hypotheses, target, xs) <= len(hypotheses) - 1


# Sums


def mean(xs):
    return sum(xs) / len(xs)


def variance(xs):
    centre = mean(xs)
    return mean([(x - centre) ** 2 for x in xs])


Sample = Annotated[list[Fraction], MinLen(1)]


@claim("theorem.markov")
def markov(n: Dimension, p: Shares, xs: Vector, a: Positive):
    assume(min(xs) >= 0)
    return sum(pi for pi, x in zip(p, xs) if x >= a) <= dot(p, xs) / a


@claim("theorem.chebyshev")
def chebyshev(xs: Sample, a: Positive):
    far = [x for x in xs if abs(x - mean(xs)) >= a]
    return Fraction(len(far), len(xs)) <= variance(xs) / a**2


@claim("theorem.variance")
def variance_identity(xs: Sample):
    return variance(xs) == mean([x * x for x in xs]) - mean(xs) ** 2


@claim("theorem.bias-variance")
def bias_and_variance(xs: Sample, y: Fraction):
    return mean([(x - y) ** 2 for x in xs]) == variance(xs) + (mean(xs) - y) ** 2


@claim("theorem.jensen")
def jensen_for_squares(n: Dimension, p: Shares, xs: Vector):
    assume(sum(p) == 1)
    return dot(p, xs) ** 2 <= dot(p, [x**2 for x in xs])


@claim("theorem.triangle")
def triangle_inequality(n: Dimension, u: Vector, v: Vector):
    w = [a + b for a, b in zip(u, v)]
    return sqrt(dot(w, w)) <= sqrt(dot(u, u)) + sqrt(dot(v, v))


@claim("theorem.hoelder")
def hoelder(n: Dimension, u: Vector, v: Vector):
    return abs(dot(u, v)) <= sum(map(abs, u)) * max(abs(b) for b in v)


@claim("theorem.columns")
def rows_and_columns(n: Dimension, rows: Annotated[list[Vector], MinLen(1)]):
    return sum(sum(column) for column in zip(*rows)) == sum(map(sum, rows))


@claim("theorem.least-and-mean")
def mean_is_between(xs: Sample):
    return min(xs) <= mean(xs) <= max(xs)


@claim("theorem.hinge")
def hinge_bounds_the_mistakes(n: Dimension, w: Vector, sample: list[tuple[Vector, Label]]):
    margins = [y * dot(w, x) for x, y in sample]
    return sum(m <= 0 for m in margins) <= sum(max(0, 1 - m) for m in margins)


@claim("theorem.gibbs")
def gibbs(n: Dimension, p: Shares, q: Shares):
    assume(all(a > 0 for a in p + q) and sum(p) == sum(q) == 1)
    total = sum(a * ln(b / a) for a, b in zip(p, q))
    return total <= sum(b - a for a, b in zip(p, q)) and total <= 0


def running_mean(xs):
    average = Fraction(0)
    for t, x in enumerate(xs, start=1):
        average += (x - average) / t
    return average


@claim(
    "theorem.running-mean",
    invariants={running_mean: lambda average, xs, turns: average * turns == sum(xs[:turns])},
)
def running_mean_is_the_mean(xs: Sample):
    return running_mean(xs) == mean(xs)


# Counting and estimates


def growth(m, d):
    return sum(comb(m, i) for i in range(d + 1))


@claim("theorem.sauer", induction="d")
def sauers_recurrence(m: Dimension, d: Dimension):
    return growth(m, d) == growth(m - 1, d) + growth(m - 1, d - 1)


@claim("theorem.geometric", induction="k")
def geometric_series(r: Rate, k: Count):
    return sum(r**i for i in range(k)) == (1 - r**k) / (1 - r)


@claim("theorem.roots", induction="k")
def sum_of_inverse_roots(k: Dimension):
    return sum(1 / sqrt(t) for t in range(1, k + 1)) <= 2 * sqrt(k)


@claim("theorem.harmonic", induction="k")
def harmonic_numbers(k: Dimension):
    return sum(Fraction(1, t) for t in range(1, k + 1)) <= 1 + ln(k)


@claim("theorem.occam")
def enough_examples(size: Dimension, epsilon: Rate, delta: Rate):
    m = math.ceil(ln(size / delta) / epsilon)
    return size * (1 - epsilon) ** m <= delta


@claim("theorem.survival")
def survival(epsilon: Rate, m: Count):
    return (1 - epsilon) ** m <= exp(-epsilon * m)


@claim("theorem.weierstrass", induction="ps")
def weierstrass(ps: list[Share]):
    return math.prod(1 - p for p in ps) >= 1 - sum(ps)
