# ruff: noqa
# fmt: off
"""Four algorithms as lecture notes would have them. Claims about these should need no rewriting to be tested."""
import math
from itertools import combinations
import numpy as np

def perceptron(xs, ys):
    w = np.zeros(len(xs[0])); mistakes = 0
    for x, y in zip(xs, ys):
        if y * np.dot(w, x) <= 0:
            w = w + y * np.array(x); mistakes += 1
    return mistakes

def halving(H, target, xs):
    V = list(H); mistakes = 0
    for x in xs:
        votes = sum(h[x] for h in V)
        guess = 1 if 2 * votes >= len(V) else 0
        if guess != target[x]:
            mistakes += 1
        V = [h for h in V if h[x] == target[x]]
    return mistakes

def hedge(losses, eta):
    w = [1.0] * len(losses[0]); total = 0.0
    for l in losses:
        W = sum(w)
        total += sum(wi * li for wi, li in zip(w, l)) / W
        w = [wi * math.exp(-eta * li) for wi, li in zip(w, l)]
    return total

def vc(H, n):
    return max(k for k in range(n + 1) for S in combinations(range(n), k)
               if len({tuple(h[i] for i in S) for h in H}) == 2 ** k)

def adaboost(margins):
    """margins[t][i] = y_i h_t(x_i). Returns training error and the eps_t."""
    m = len(margins[0]); D = [1 / m] * m; F = [0.0] * m; es = []
    for u in margins:
        e = sum(d for d, ui in zip(D, u) if ui < 0)
        if not 1e-9 < e < 1 - 1e-9: continue
        a = 0.5 * math.log((1 - e) / e); es.append(e)
        D = [d * math.exp(-a * ui) for d, ui in zip(D, u)]
        Z = sum(D); D = [d / Z for d in D]
        F = [f + a * ui for f, ui in zip(F, u)]
    return sum(f <= 0 for f in F) / m, es
