"""Sound implementations of the gate's operations, each with other choices than halfspec's own."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from halfspec import impl, oracles, spec
from halfspec.spec.vectors import with_support


def strings(value):
    """Every number as a string."""
    return [strings(item) for item in value] if isinstance(value, list | tuple) else str(value)


class Solver:
    """It gives costs only. A subclass can change the formula on its way to the oracle."""

    def val(self, request):
        return self.weighted_val({"weights": [1] * len(request["clauses"]), "hard": [], **request})

    def weighted_val(self, request):
        soft = list(zip(request["clauses"], map(int, request["weights"]), strict=True))
        return self.solve(request["n"], request.get("kind", "cnf"), soft, request["hard"])

    def solve(self, n, kind, soft, hard):
        best = oracles.val(spec.Formula(n, [c for c, _ in soft], kind, [w for _, w in soft], hard))
        return {"infeasible": True} if best.cost is None else self.reply(best.cost, best.assignment)

    def reply(self, cost, assignment):
        return {"cost": str(cost)}


class LastOptimum(Solver):
    """By enumeration, with the variables that occur listed backwards."""

    def solve(self, n, kind, soft, hard):
        phi = spec.Formula(n, [c for c, _ in soft], kind, [w for _, w in soft], hard)
        if len(phi.variables) > 7:
            return {"unsupported": "more than 7 variables"}
        costs = {psi[::-1]: phi.cost(psi) for psi in with_support(phi.variables)}
        feasible = [psi for psi in reversed(costs) if costs[psi] is not None]
        if not feasible:
            return {"infeasible": True, "cost": None}
        best = min(feasible, key=costs.get)
        return {"cost": str(costs[best]), "assignment": best, "infeasible": False, "note": "extra"}


class Reversed:
    def example(self, request):
        return {"y": request["b"], "x": [request["b"] * i for i in reversed(request["clause"])]}


class Erm:
    """Weights are scaled down to fractions, and a ranking is found with the players renamed."""

    def erm(self, request):
        sample = [(tuple(x), y) for x, y in zip(request["x"], request["y"], strict=True)]
        return self.fit_best(request["class"], request["n"], sample)

    def fit_best(self, name, n, sample):
        if name == "ranking":
            mirrored = [(tuple(spec.sign(i) * (n + 1) - i for i in x), y) for x, y in sample]
            best = oracles.erm(spec.Rankings(n), mirrored)
            return {"cost": best.cost, "ranking": [n + 1 - i for i in best.hypothesis.order]}
        if name == "binary":
            best = oracles.erm(spec.BinaryHalfspaces(n), sample)
            return {"cost": best.cost, "weights": best.hypothesis.weights}
        best = oracles.erm(spec.Halfspaces(n, 3), [(spec.vector(x), y) for x, y in sample])
        *weights, bias = (Fraction(w, 7) for w in (*best.hypothesis.weights, best.hypothesis.bias))
        return {"cost": best.cost, "weights": strings(weights), "bias": str(bias)}


class Matrices:
    """The identity is added to P and N as far as β allows, and each realization is transposed."""

    def decompose(self, request):
        given = request.get("given", {})
        exact = {name: self.read(rows) for name, rows in given.items()}
        d = given and spec.Decomposition(exact["positive"], exact["negative"])
        if request["kind"] == "tensor":
            d = self.tensor(d, self.read(request["factor"]))
        elif request["kind"] == "submatrix":
            kept = ([i - 1 for i in request[side]] for side in ("rows", "columns"))
            d = impl.decompose_submatrix(d, len(given["matrix"]), *kept)
        else:
            d = self.staircase([row.count(-1) for row in request["matrix"]], request["kind"])
        return self.padded(d, Fraction(request["beta"]) - d.beta)

    def realize(self, request):
        n, realizations = request["n"], []
        swapped = [*range(n, 2 * n), *range(n)]
        for given in request["halfspaces"]:
            w, d = impl.realize(self.halfspace(given["weights"], given["bias"]), request["r"])
            d = spec.Decomposition(*(spec.submatrix(m, swapped, swapped) for m in vars(d).values()))
            realizations.append({"matrix": list(zip(*w, strict=True)), **self.padded(d, 0)})
        cells = [impl.realization_cell(tuple(x)) for x in request["x"]]
        return {"cells": [[j + 1, i + 1] for i, j in cells], "realizations": realizations}

    halfspace, tensor = staticmethod(spec.Halfspace), staticmethod(impl.decompose_tensor)

    def staircase(self, steps, kind):
        if kind == "triangular":
            return impl.decompose_triangular(len(steps))
        return impl.decompose_staircase(steps)

    def read(self, rows):
        return tuple(tuple(map(Fraction, row)) for row in rows)

    def padded(self, d, extra):
        return {
            name: [[str(e + extra * (i == j)) for j, e in enumerate(r)] for i, r in enumerate(half)]
            for name, half in vars(d).items()
        }


class Table:
    """Ties and unseen points get −1. It states a size of its own."""

    def sample_size(self, request):
        points = sum(
            sum(map(abs, x)) <= request["k"] for x in product((-1, 0, 1), repeat=request["n"])
        )
        epsilon, delta = Fraction(request["epsilon"]), Fraction(request["delta"])
        return {"samples": math.ceil((points + 2 * math.log(1 / delta)) / epsilon**2)}

    def fit(self, request):
        self.votes = Counter()
        for x, y in zip(request["x"], request["y"], strict=True):
            self.votes[self.key(x)] += y
        return {}

    def predict(self, request):
        return {"y": [1 if self.votes[self.key(x)] > 0 else -1 for x in request["x"]]}

    key = staticmethod(tuple)


class Hyperplanes:
    """Some best boundary passes through n of the points, and those on it are a smaller problem."""

    number = staticmethod(Fraction)
    sides = (1, -1)

    def real_erm(self, request):
        rows = [tuple(map(self.number, map(Fraction, row))) for row in request["rows"]]
        return {"cost": self.least(Counter(zip(rows, request["y"], strict=True)), request["n"])}

    def least(self, counts, n):
        best = min(sum(c for (_, y), c in counts.items() if y == label) for label in (1, -1))
        points = list(dict.fromkeys(x for x, _ in counts))
        if n == 0 or best == 0:
            return best
        # Where the points span fewer dimensions, some column adds nothing.
        for j in range(n) if self.rank(points) < n else ():
            if self.rank([without(j, x) for x in points]) == self.rank(points):
                return self.least(projected(j, counts.items()), n - 1)
        for corners in combinations(points, n):
            edges = [minus(x, corners[0]) for x in corners[1:]]
            normal = [(-1) ** j * determinant([without(j, e) for e in edges]) for j in range(n)]
            if any(normal):
                best = min(best, self.along(normal, corners[0], counts, best))
        return best

    def along(self, normal, origin, counts, best):
        sides = {}
        for x, _ in counts:
            score = sum(w * t for w, t in zip(normal, minus(x, origin), strict=True))
            sides[x] = 0 if self.is_zero(score) else 1 if score > 0 else -1
        off = min(sum(c for (x, y), c in counts.items() if s * sides[x] == -y) for s in self.sides)
        on = [((x, y), c) for (x, y), c in counts.items() if not sides[x]]
        j = next(j for j, w in enumerate(normal) if w)
        return off + self.on_boundary(projected(j, on), len(normal) - 1) if off < best else best

    def on_boundary(self, counts, n):
        return self.least(counts, n)

    def is_zero(self, value):
        return value == 0

    def rank(self, points):
        rows, rank = [minus(x, points[0]) for x in points], 0
        for j in range(len(points[0])):
            if pivot := next((row for row in rows if not self.is_zero(row[j])), None):
                rows = [minus(row, [row[j] / pivot[j] * t for t in pivot]) for row in rows]
                rank += 1
        return rank


def minus(x, origin):
    return tuple(a - b for a, b in zip(x, origin, strict=True))


def without(j, x):
    return x[:j] + x[j + 1 :]


def projected(j, counts):
    merged = Counter()
    for (x, y), count in counts:
        merged[without(j, x), y] += count
    return merged


def determinant(rows):
    if not rows:
        return 1
    minors = (determinant([without(j, row) for row in rows[1:]]) for j in range(len(rows)))
    return sum((-1) ** j * rows[0][j] * minor for j, minor in enumerate(minors))


ALL = [Solver, LastOptimum, Reversed, Erm, Hyperplanes, Matrices, Table]
