"""A good first direction: minimize the logistic loss, and then ever sharper sigmoids."""

from collections.abc import Iterator

import numpy as np

from halfspec.oracles._arrays import Array

_LOGISTIC_STEPS = 30
_STEPS_AT_A_SHARPNESS = 3
_SHARPENING = 1.6
_MOST_SHARPENINGS = 14


def descend(rows: Array, shares: Array) -> Array:
    """The direction with the least share of wrong rows among those visited."""
    best, least = np.zeros(rows.shape[1]), np.inf
    for direction, products in _path(rows, shares):
        if (cost := float(shares @ (products <= 1e-9))) < least:
            best, least = direction, cost
            if not cost:
                break
    return best


def _path(rows: Array, shares: Array) -> Iterator[tuple[Array, Array]]:
    """Each direction, with its products."""
    w, products = np.zeros(rows.shape[1]), np.zeros(len(rows))
    for _ in range(_LOGISTIC_STEPS):
        doubt = _sigmoid(-products)
        step = _solve(rows, shares * doubt * (1 - doubt), shares * doubt)
        w = w + step / max(1, np.linalg.norm(step) / (10 + np.linalg.norm(w)))
        products = rows @ w
        yield w, products
        if np.linalg.norm(step) < 0.02 * np.linalg.norm(w):
            break

    length = float(np.linalg.norm(w))
    for _ in range(_MOST_SHARPENINGS if length else 0):
        for _ in range(_STEPS_AT_A_SHARPNESS):
            doubt = _sigmoid(-products)
            slopes = shares * doubt * (1 - doubt)
            if np.count_nonzero(np.abs(products) < 3) < len(w):
                return
            # The step is across w, since a longer w is the next sharpness.
            across = rows - np.outer(products, w / length**2)
            w = w + 1.5 * _solve(across, slopes, slopes)
            w *= length / np.linalg.norm(w)
            products = rows @ w
            yield w, products
        w, products, length = w * _SHARPENING, products * _SHARPENING, length * _SHARPENING


def _sigmoid(t: Array) -> Array:
    return 1 / (1 + np.exp(-t.clip(-30, 30)))  # type: ignore[no-any-return]


def _solve(rows: Array, curvatures: Array, slopes: Array) -> Array:
    """Newton's step, for a loss with these derivatives at the rows' products."""
    hessian = (rows.T * curvatures) @ rows
    hessian.flat[:: len(hessian) + 1] += 1e-9 * hessian.trace() + 1e-100
    return np.linalg.solve(hessian, slopes @ rows)
