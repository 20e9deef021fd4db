"""Sound implementations of the gate's operations, each with other choices than halfspec's own."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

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


ALL = [Solver, LastOptimum, Reversed, Erm, Matrices, Table]
