"""Good witnesses in few dimensions: short rounds of annealing, by searches along whole lines."""

from fractions import Fraction
from itertools import count

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._linear.annealing_layout import BINS, FIRST_BIN, MEMORIES, SHIFT, Moves, Walk
from halfspec.oracles._linear.frame import Frame, at_length_one
from halfspec.oracles._linear.problem import Witness
from halfspec.oracles._linear.rows import Progress, Steps

_anneal = Kernel("halfspec.oracles._linear.annealing_kernel", "anneal")
_FIRST_HEATS, _LAST_HEAT = (0.25, 2.5), 0.12
"""In rows of the usual weight."""
_ROWS_FOR_THOSE_HEATS = 200
"""With more, the ridges between valleys grow as the square root, like any sum of chance terms."""
_STEPS_FOR_A_DIMENSION = 200
_LONGEST_ROUND = 5 * 10**8
_TURNS_FOR_A_FEATURE = 4


def rounds(progress: Progress) -> Steps:
    """Without end. Each starts from the best witness, or from where the last one ended."""
    rng = np.random.default_rng(0)
    frame = Frame.centred(progress.rows)
    whitening = _whitening(frame.floats)
    unwhitening = np.linalg.pinv(whitening)
    rows = at_length_one(frame.floats @ whitening)
    shares, (height, dimension) = frame.rows.shares, rows.shape
    walk = _walk(rows, shares, at_length_one(_turns(frame, rng) @ unwhitening.T), rng)
    work_of_a_step = 400 + 3 * height
    unit_of_heat = np.median(shares) * max(1, height / _ROWS_FOR_THOSE_HEATS) ** 0.5

    known = None
    for number in count(1):
        if progress.witness is not None and progress.witness is not known:
            known = progress.witness
            best = at_length_one(_direction(frame, known)[None] @ unwhitening.T)[0]
            least = shares @ (rows @ best <= 0)
        start = best if number == 1 or rng.random() < 0.5 else walk.here[height:]
        walk.here[:] = np.append(rows @ start, start)
        # Half of the rounds are short, a quarter twice as long, and so on.
        steps = _STEPS_FOR_A_DIMENSION * dimension * min(number & -number, 64)
        steps = min(steps, 100 + _LONGEST_ROUND // work_of_a_step)
        first_heat = np.exp(rng.uniform(*np.log(_FIRST_HEATS)))
        heats = unit_of_heat * np.geomspace(first_heat, _LAST_HEAT, steps)
        cost = _anneal(walk, _moves(walk, heats, rng))
        if cost < least:
            progress.offer(frame.witness(whitening @ walk.best))
        if cost <= least:
            best, least, known = walk.best.copy(), cost, progress.witness
        yield steps * work_of_a_step


def _whitening(rows: Array) -> Array:
    """Axes along which the rows spread evenly, without those in which floats see no spread."""
    _, spreads, axes = np.linalg.svd(rows, full_matrices=False)
    is_seen = spreads > 1e-9 * spreads[0]
    return axes[is_seen].T / spreads[is_seen]  # type: ignore[no-any-return]


def _direction(frame: Frame, witness: Witness) -> Array:
    """A centred frame scales each weight, and moves only the bias."""
    *weights, bias = witness
    scaled = [Fraction(w, frame.basis[i, i]) for i, w in enumerate(weights)]
    moved = bias - sum(w * frame.basis[-1, i] for i, w in enumerate(scaled))
    exact = [*scaled, Fraction(moved, frame.basis[-1, -1])]
    largest = max(map(abs, exact)) or 1
    return np.array([float(entry / largest) for entry in exact])


def _turns(frame: Frame, rng: np.random.Generator) -> Array:
    """Changes of one weight, with the bias moved so that some row keeps its product.

    So do all the rows that share its value of that feature, which matters where values are few.
    """
    turns = np.zeros((_TURNS_FOR_A_FEATURE * frame.dimension, frame.dimension))
    for number, turn in enumerate(turns):
        feature, row = number % frame.dimension, rng.choice(frame.floats)
        turn[-1] = -row[feature]
        turn[feature] = row[-1]
    return turns


def _walk(rows: Array, shares: Array, turns: Array, rng: np.random.Generator) -> Walk:
    height, dimension = rows.shape
    given = np.vstack([np.identity(dimension), turns])
    lines = np.zeros((MEMORIES + len(given), height + dimension))
    lines[MEMORIES:] = np.hstack([given @ rows.T, given])
    crossings = np.empty(height, dtype=np.float32)
    edge_bits = (FIRST_BIN + 1 + np.arange(BINS, dtype=np.int32)) << SHIFT
    edges = edge_bits.view(np.float32).astype(float)
    return Walk(
        rows=np.ascontiguousarray(rows),
        shares=shares,
        lines=lines,
        here=np.empty(height + dimension),
        best=np.zeros(dimension),
        line=np.empty(height + dimension),
        crossings=crossings,
        crossing_bits=crossings.view(np.int32),
        changes=np.empty(2 * BINS),
        edges=np.append(edges, -edges),
        lots=-rng.gumbel(size=2**14),
    )


def _moves(walk: Walk, heats: Array, rng: np.random.Generator) -> Moves:
    """A line is a given one, a mix of two, or that between two directions visited lately.

    The last kind runs along a narrow valley, whichever way that lies.
    """
    steps = len(heats)
    is_remembered = rng.random(steps) < 0.4
    remembered = rng.integers(MEMORIES, size=(2, steps))
    given = rng.integers(MEMORIES, len(walk.lines), size=(2, steps))
    mixes = rng.uniform(-1, 1, steps) * (rng.random(steps) < 0.4)
    firsts, seconds = np.where(is_remembered, remembered, given)
    lots = rng.integers(len(walk.lots) - 2 * BINS, size=steps)
    return Moves(firsts, seconds, np.where(is_remembered, -1, mixes), heats, lots)
