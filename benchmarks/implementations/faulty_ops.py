"""Implementations with one plausible fault each."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
from sound_ops import Erm, Hyperplanes, Matrices, Reversed, Solver, Table

from halfspec import impl, spec

ALL = []


def faulty(kind):
    ALL.append(kind)
    return kind


def reading(change):
    """A solver that reads its soft and hard clauses wrongly."""

    def solve(self, n, kind, soft, hard):
        return Solver.solve(self, n, kind, *(change(soft, hard) if kind == "cnf" else (soft, hard)))

    return faulty(type(change.__name__, (Solver,), {"solve": solve}))


def replying(change):
    """A solver that spoils a right answer."""
    return faulty(type(change.__name__, (Solver,), {"reply": staticmethod(change)}))


def learning(change):
    """An ERM that gets its class or its sample wrong, and gives the cost only."""

    def fit_best(self, name, n, sample):
        name, sample = change(name, sample)
        return {"cost": Erm.fit_best(self, name, n, sample)["cost"]}

    return faulty(type(change.__name__, (Erm,), {"fit_best": fit_best}))


@reading
def skips_empty_clauses(soft, hard):
    return [(c, w) for c, w in soft if c], hard


@reading
def skips_empty_hard_clauses(soft, hard):
    return soft, [c for c in hard if c]


@reading
def merges_repeated_clauses(soft, hard):
    return list({tuple(c): w for c, w in soft}.items()), hard


@reading
def keeps_one_sign_of_a_variable(soft, hard):
    return [(list({abs(i): i for i in c}.values()), w) for c, w in soft], hard


@reading
def cuts_clauses_at_eight(soft, hard):
    return [(c[:8], w) for c, w in soft], hard


@reading
def masks_have_64_bits(soft, hard):
    return [([spec.sign(i) * ((abs(i) - 1) % 64 + 1) for i in c], w) for c, w in soft], hard


@reading
def counts_have_16_bits(soft, hard):
    counts = Counter((tuple(c), w) for c, w in soft)
    return [(c, w * (count % 2**16)) for (c, w), count in counts.items()], hard


@reading
def weights_are_floats(soft, hard):
    return [(c, int(float(w))) for c, w in soft], hard


@reading
def zero_weight_is_one(soft, hard):
    return [(c, w or 1) for c, w in soft], hard


@reading
def heavy_means_hard(soft, hard):
    return [(c, w) for c, w in soft if w < 10**9], hard + [c for c, w in soft if w >= 10**9]


@reading
def hard_means_heavy(soft, hard):
    return soft + [(c, 1 + sum(w for _, w in soft)) for c in hard], []


@replying
def cost_has_8_bits(cost, assignment):
    return {"cost": cost % 256}


@replying
def cost_has_64_bits(cost, assignment):
    return {"cost": str(cost % 2**64)}


@replying
def last_variable_is_false(cost, assignment):
    return {
        "cost": str(cost),
        "assignment": [*assignment[:-1], *(-abs(i) for i in assignment[-1:])],
    }


@replying
def lists_true_variables_only(cost, assignment):
    return {"cost": str(cost), "assignment": [i for i in assignment if i > 0]}


@faulty
class MajorityIsOr(Solver):
    def solve(self, n, kind, soft, hard):
        return super().solve(n, "cnf", soft, hard)


@faulty
class ClimbsFrom50Starts(Solver):
    weighted_val = None

    def val(self, request):
        counts = Counter(map(tuple, request["clauses"]))
        phi = spec.Formula(request["n"], list(counts), request["kind"], list(counts.values()))
        rng = random.Random(0)

        def climb():
            psi = [rng.choice((v, -v)) for v in phi.variables]
            while True:
                near = [[-i if i == flipped else i for i in psi] for flipped in psi]
                if (best := min([psi, *near], key=phi.cost)) is psi:
                    return phi.cost(psi)
                psi = best

        return {"cost": min(climb() for _ in range(50))}


@faulty
class CachesWithoutTheKind(Solver):
    def __init__(self):
        self.cache = {}

    def solve(self, n, kind, soft, hard):
        return self.cache.setdefault(str((n, soft, hard)), super().solve(n, kind, soft, hard))


@faulty
class ThirdSignIsTheFirst(Reversed):
    def example(self, request):
        i, j, k = request["clause"]
        return super().example({**request, "clause": [i, j, spec.sign(i) * abs(k)]})


@faulty
class SortsWithoutSigns(Reversed):
    def example(self, request):
        pairs = zip(request["clause"], sorted(map(abs, request["clause"])), strict=True)
        return super().example({**request, "clause": [spec.sign(i) * v for i, v in pairs]})


@faulty
class IndicesHave16Bits(Reversed):
    def example(self, request):
        clause = [(i + 2**15) % 2**16 - 2**15 for i in request["clause"]]
        return super().example({**request, "clause": clause})


@learning
def drops_the_origin(name, sample):
    return name, [(x, y) for x, y in sample if x]


@learning
def drops_repeats(name, sample):
    return name, list(set(sample))


@learning
def binary_weights_may_be_real(name, sample):
    return name.replace("binary", "halfspace"), sample


@learning
def players_may_tie(name, sample):
    return name.replace("ranking", "halfspace"), sample


@learning
def every_game_is_a_win(name, sample):
    return name, [(x, 1 if name == "ranking" else y) for x, y in sample]


@faulty
class WeightsUpToAMillion(Erm):
    def fit_best(self, name, n, sample):
        reply = super().fit_best(name, n, sample)
        sizes = [abs(Fraction(w)) for w in reply.get("weights", []) if Fraction(w)]
        return {"cost": reply["cost"] + bool(sizes and max(sizes) > 10**6 * min(sizes))}


@faulty
class WeightsPassThroughFloats(Erm):
    def fit_best(self, name, n, sample):
        reply = super().fit_best(name, n, sample)
        if name == "halfspace":
            reply["weights"] = [f"{float(Fraction(w) * 7):.12g}" for w in reply["weights"]]
            reply["bias"] = str(Fraction(reply["bias"]) * 7)
        return reply


@faulty
class ZeroIsNegative(Erm):
    def fit_best(self, name, n, sample):
        if name != "binary" or n > 8:
            return super().fit_best(name, n, sample)
        members = map(spec.Halfspace, product((1, -1), repeat=n), [Fraction(-1, 2)] * 2**n)
        return {"cost": min(sum(h(x) != y for x, y in sample) for h in members)}


@faulty
class GivesPlacesForPlayers(Erm):
    def fit_best(self, name, n, sample):
        reply = super().fit_best(name, n, sample)
        if order := reply.get("ranking"):
            reply["ranking"] = [order.index(player) + 1 for player in range(1, n + 1)]
        return reply


@faulty
class StaircaseFromTheSmallerTriangle(Matrices):
    def staircase(self, steps, kind):
        return super().staircase([min(step, len(steps) - 1) for step in steps], kind)


@faulty
class LeavesStepsSorted(Matrices):
    def staircase(self, steps, kind):
        return super().staircase(sorted(steps), kind)


@faulty
class BetaGrowsLikeN(Matrices):
    def padded(self, d, extra):
        return super().padded(d, max(0, Fraction(len(d.positive), 4) - d.beta) * bool(extra))


@faulty
class JustOutsideTheCone(Matrices):
    def padded(self, d, extra):
        return super().padded(d, Fraction(-1, 10**15))


@faulty
class TensorsInTheOtherOrder(Matrices):
    def tensor(self, d, a):
        return spec.Decomposition(spec.tensor(a, d.positive), spec.tensor(a, d.negative))


@faulty
class RealizesInFloats(Matrices):
    def halfspace(self, weights, bias):
        return spec.Halfspace([Fraction(float(Fraction(w))) for w in weights], bias)


@faulty
class CellsFollowTheFirstHalfspace(Matrices):
    def realize(self, request):
        reply = super().realize(request)
        w = reply["realizations"][0]["matrix"]
        first = spec.Halfspace(**request["halfspaces"][0])
        places = {e: [i, j] for i, row in enumerate(w, 1) for j, e in enumerate(row, 1)}
        return {**reply, "cells": [places[first(tuple(x))] for x in request["x"]]}


@faulty
class AssumesGeneralPosition(Hyperplanes):
    def on_boundary(self, counts, n):
        return 0


@faulty
class GivesTheBoundaryOneLabel(Hyperplanes):
    def on_boundary(self, counts, n):
        return self.least(counts, 0)


@faulty
class SettlesTheBoundaryPointByPoint(Hyperplanes):
    def on_boundary(self, counts, n):
        return sum(min(c, counts[x, -1]) for (x, y), c in counts.items() if y == 1)


@faulty
class TriesOneOrientation(Hyperplanes):
    sides = (1,)


@faulty
class MergesRepeatedRows(Hyperplanes):
    def least(self, counts, n):
        return super().least(Counter(set(counts)), n)


@faulty
class NeedsFullRank(Hyperplanes):
    def rank(self, points):
        return len(points[0])


@faulty
class RoundsToFloat32(Hyperplanes):
    number = staticmethod(lambda t: Fraction(float(np.float32(t if abs(t) < 1e38 else 1e38))))


@faulty
class RoundsToFloat64(Hyperplanes):
    number = staticmethod(lambda t: Fraction(float(t)))


@faulty
class HasATolerance(Hyperplanes):
    def is_zero(self, value):
        return abs(value) < 1e-9


@faulty
class WitnessThroughThePoints(Hyperplanes):
    """Its cost is right, but the boundary stays on the points that defined it."""

    def real_erm(self, request):
        if request["n"] != 1 or not request["rows"]:
            return {"unsupported": "only thresholds"}
        rows = [(Fraction(x), y) for (x,), y in zip(request["rows"], request["y"], strict=True)]
        cuts = [(w, -w * t) for t, _ in rows for w in (1, -1)]
        w, b = min(cuts, key=lambda h: sum((h[0] * t + h[1] >= 0) != (y > 0) for t, y in rows))
        return {**super().real_erm(request), "weights": [w], "bias": str(b)}


@faulty
class DeclaresTooFewSamples(Table):
    def sample_size(self, request):
        return {"samples": super().sample_size(request)["samples"] // 40}


@faulty
class ForgetsTheThirdIndex(Table):
    def key(self, x):
        return tuple(x[:2])


@faulty
class SlicesMissTheLastCoordinates(Table):
    def fit(self, request):
        self.n = request["n"]
        return super().fit(request)

    def key(self, x):
        return tuple(x) if impl.slice_part(self.n, tuple(x)) else ()
